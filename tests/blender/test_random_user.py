"""A user who does anything, in any order. Set MOMENTUM_ACTIONS for a longer run."""

import os
import random

import addon_utils
import bpy
import numpy as np
import pytest

from support import scene
from support.scene import addon

ACTIONS = int(os.environ.get("MOMENTUM_ACTIONS", "40"))
PACKAGE = "bl_ext.user_default.momentum"


def tracks():
    return addon("blender.tracks").scene_tracks(bpy.context.scene)


def wait():
    """Timers do not fire in the background, so this is what a moment's pause does."""
    bpy.context.view_layer.update()
    addon("blender.live").catch_up()


class User:
    def __init__(self, seed, folder):
        self.chance, self.file = random.Random(seed), str(folder / "work.blend")

    def take(self, mode):
        curve = self.chance.choice(tracks())
        if bpy.context.mode != "OBJECT" and (mode == "OBJECT" or curve != bpy.context.object):
            bpy.ops.object.editmode_toggle("EXEC_DEFAULT", True)
            wait()
        if bpy.context.mode == "OBJECT":
            scene.activate(curve)
            if mode == "EDIT":
                bpy.ops.object.editmode_toggle("EXEC_DEFAULT", True)
        return curve

    def shift(self):
        return [
            self.chance.uniform(-60, 60),
            self.chance.uniform(-60, 60),
            self.chance.uniform(-9, 9),
        ]

    def edit_points(self):
        curve = self.take("EDIT")
        count = len(curve.data.splines[0].bezier_points) if curve.data.splines else 0
        first = self.chance.randrange(max(count, 1))
        scene.select_points(curve, *range(first, first + self.chance.choice([1, 2, 2])))
        ops = bpy.ops
        operator, options = self.chance.choice(
            [
                (ops.transform.translate, {"value": self.shift()}),
                (ops.transform.tilt, {"value": self.chance.uniform(-1, 1)}),
                (ops.curve.subdivide, {}),
                (ops.curve.delete, {"type": self.chance.choice(["VERT", "SEGMENT"])}),
                (ops.curve.extrude_move, {"TRANSFORM_OT_translate": {"value": self.shift()}}),
                (ops.curve.switch_direction, {}),
                (ops.curve.cyclic_toggle, {}),
                (ops.momentum.split, {}),
                (ops.momentum.add_section, {"kind": self.chance.choice(["GAP", "CAGE", "OPEN"])}),
            ]
        )
        self.run(operator, **options)

    def set_something(self):
        name, values = self.chance.choice(
            [
                ("width", (4, 16, 30)),
                ("tolerance", (0.1, 0.5)),
                ("lod_count", (1, 3)),
                ("use_collision", (False, True)),
                ("profile", ("WALLED", "OPEN", "CAGE", "CUSTOM")),
                ("orientation", ("AUTO", "TRANSPORT", "TOWARD")),
            ]
        )
        setattr(self.take("OBJECT").momentum, name, self.chance.choice(values))
        bpy.ops.ed.undo_push()

    def handle_the_object(self):
        curve, ops = self.take("OBJECT"), bpy.ops
        choices = [
            (ops.transform.translate, {"value": self.shift()}),
            (ops.transform.resize, {"value": [self.chance.choice([0.7, 1.3, -1])] * 3}),
            (
                ops.momentum.place,
                {"kind": self.chance.choice(["PAD", "START", "ANCHOR"]), "location": self.shift()},
            ),
            (ops.momentum.add_repeat, {}),
            (ops.object.duplicate, {}) if len(tracks()) < 3 else (ops.object.delete, {}),
        ]
        curve.name = self.chance.choice(["A", "B", "コース" * 9])
        operator, options = self.chance.choice(choices)
        self.run(operator, **options)

    def undo_and_redo(self):
        steps = self.chance.randint(1, 4)
        for operator in [bpy.ops.ed.undo] * steps + [bpy.ops.ed.redo] * self.chance.randint(
            0, steps
        ):
            if operator.poll():
                operator()
                wait()

    def save_and_reopen(self):
        self.take("OBJECT")
        bpy.ops.wm.save_as_mainfile(filepath=self.file)
        bpy.ops.wm.open_mainfile(filepath=self.file)
        bpy.ops.ed.undo_push()

    def disable_and_enable(self):
        self.take("OBJECT")
        addon_utils.disable(PACKAGE)
        addon_utils.enable(PACKAGE)

    @staticmethod
    def run(operator, **options):
        try:
            operator("EXEC_DEFAULT", True, **options)
        except RuntimeError as refusal:
            assert "Traceback" not in str(refusal)

    def act(self):
        rare = [self.save_and_reopen, self.disable_and_enable]
        common = [self.edit_points] * 3 + [
            self.set_something,
            self.handle_the_object,
            self.undo_and_redo,
        ]
        self.chance.choice(common * 3 + rare)()
        wait()


@pytest.mark.parametrize("seed", range(2))
def test_nothing_crashes_leaks_or_is_lost_and_the_road_stays_right(seed, tmp_path):
    bpy.ops.mesh.primitive_monkey_add()
    angle = np.linspace(0, 2 * np.pi, 12, endpoint=False)
    curve = scene.point_curve(
        [(260 * np.cos(a), 180 * np.sin(a), 0) for a in angle], "BEZIER", True
    )
    curve.momentum.tolerance = 0.1
    scene.make_track(curve)
    bpy.ops.ed.undo_push()
    user = User(seed, tmp_path)
    for _ in range(ACTIONS):
        user.act()
        for curve in tracks():
            if not curve.momentum.error and scene.chunks(curve):
                assert scene.road_is_current(curve)
        assert len(bpy.data.objects["Suzanne"].data.polygons) == 500
        if addon("blender.live").can_create():
            generated = {o for c in tracks() for o in addon("blender.tracks").generated_objects(c)}
            assert {obj for obj in bpy.data.objects if obj.constraints} == generated
            assert all(mesh.users for mesh in bpy.data.meshes if "Momentum" not in mesh.name)
