"""A user who does anything, in any order, and is audited after each operation.

An operation is a generator. It yields where the user pauses, so that Blender's timers can run,
and what it yields is a key to press, if any.
"""

import re
from collections import Counter
from itertools import cycle
from pathlib import Path

import addon_utils
import bpy
import numpy as np

from support import artist, audit, commands, scene
from support.audit import tracks
from support.bots import enter_lap
from support.refusals import cannot_be_built
from support.scene import PACKAGE, addon
from support.users.sessions import SessionUser, driving
from support.users.shaping import ShapingUser, shape_of

NAMES = ("A", "B", "コース" * 9, 'a "b"/c')
SETTINGS = {
    "width": (4, 16, 30),
    "tolerance": (0.1, 0.5),
    "lod_count": (1, 3),
    "use_collision": (False, True),
    "profile": ("WALLED", "WALLED", "OPEN", "HALF_PIPE", "TUBE", "CAGE", "CUSTOM"),
    "orientation": ("AUTO", "AUTO", "TRANSPORT", "TOWARD"),
    "checkpoint_spacing": (0, 100, 400),
}
ANGLES = np.linspace(0, 2 * np.pi, 10, endpoint=False)
RING = [(170 * np.cos(angle), 120 * np.sin(angle), 0) for angle in ANGLES]
MOST_OBJECTS = 25  # of the user's; beyond, they only delete
ops = bpy.ops


class User(ShapingUser, SessionUser):
    def __init__(self, seed, file):
        super().__init__(seed, file)
        self._kinds = cycle(["NURBS", "BEZIER"] if seed % 2 else ["BEZIER", "NURBS"])
        meddling = [
            self._delete,
            self._duplicate,
            self._hide,
            self._rename,
            self._move_to_collection,
            self._assign_material,
        ]
        self._commands = cycle(self.chance.sample(meddling, len(meddling)))
        self._blenders = cycle(self.chance.sample(commands.COMMANDS, len(commands.COMMANDS)))
        ops.mesh.primitive_monkey_add()
        bpy.context.object.data.materials.append(bpy.data.materials.new("Paint"))
        self._add_track()

    def operations(self, count):
        weights = {
            self.edit: 6,
            self.section: 2,
            self.insert_piece: 3,
            self.turn_round: 2,
            self.set: 4,
            self.move: 1,
            self.add: 3,
            self.command: 2,
            self.duplicate: 1,
            self.delete: 2,
            self.rename: 1,
            self.meddle: 3,
            self.use_blender: 9,
            self.export: 1,
            self.undo_and_redo: 5,
            self.drive: 3,
            self.swap_laps: 1,
            self.reopen: 1,
            self.disable_and_enable: 1,
        }
        pack = []  # dealt like cards, so that even a short run has some of everything
        for _ in range(count):
            if not pack:
                pack = list(Counter(weights).elements())
                self.chance.shuffle(pack)
            operation = pack.pop()
            if not tracks():
                operation = self.start_again
            self._note(operation.__name__)
            yield from operation()
            yield from self._pause()
            assert not addon("blender.sync.drafts.viewport").shown, "A draft was left"
            settled = addon("blender.sync.steps").can_create()
            audit.assert_roads_are_fresh(settled)
            audit.assert_one_road(settled)
            audit.assert_markers_act_where_drawn()
            if settled:
                audit.assert_no_orphans()
        self.tally.assert_fair()

    def _add_track(self):
        curve = scene.point_curve(RING, kind := next(self._kinds), closed=True)
        self._note(kind)
        curve.momentum.tolerance = 0.1
        ops.ed.undo_push()
        self.run(ops.momentum.make_track)
        if kind == "BEZIER":
            addon("blender.edit.sections").add_section(curve, 0, 6, 7).profile = "TUBE"
            self.run(ops.momentum.rebuild)

    def start_again(self):
        if bpy.context.mode != "OBJECT":
            self.run(ops.object.editmode_toggle)
        yield from self._pause()
        self._add_track()

    def set(self):
        curve = yield from self._take(self.pick(["OBJECT", "OBJECT", "EDIT"]))
        settings, monkey = bpy.context.scene.momentum, bpy.data.objects.get("Suzanne")
        group, name, values = self.pick(
            [
                *[(curve.momentum, *setting) for setting in SETTINGS.items()],
                (curve.momentum, "target", (None, monkey)),
                (curve.momentum.look, "palette", ("SUNSET", "EMBER")),
                (settings.car, "body", (None, monkey)),
                (settings.car, "handling", ("HOVER", "HOVER", "ARCADE", "FLYER", "MONOWHEEL")),
                (settings.race, "two_players", (False, True)),
            ]
        )
        self._note(name, value := self.pick(values))
        setattr(group, name, value)
        ops.ed.undo_push()

    def move(self):
        yield from self._take_any()
        if self.pick([False, True]):
            self.run(ops.transform.translate, value=self._shift())
        else:
            self.run(ops.transform.resize, value=[self.pick([0.8, 1.25, -1])] * 3)

    def add(self):
        if self._is_crowded():
            return (yield from self.delete())
        curve = yield from self._take("OBJECT")
        bpy.context.scene.cursor.location = place = self._on_road(curve)
        if monkey := bpy.context.scene.objects.get("Suzanne"):
            monkey.select_set(True)
        marker = self.pick(["PAD", "START", "CHECKPOINT", "ANCHOR"])
        prop = self.pick(sorted(addon("blender.props.adding").READY))
        self._use(
            [
                *[(ops.momentum.place, {"kind": marker, "location": place}, None)] * 2,
                *[(ops.momentum.add_prop, {"kind": prop}, None)] * 2,
                (ops.momentum.add_repeat, {}, None),
            ]
        )
        return None

    def command(self):
        curve = yield from self._take("OBJECT")
        own, momentum = rf"^{re.escape(curve.name)}\.", ops.momentum
        stage = "^scene.stage"
        if floor := bpy.context.scene.momentum.stage.floor:
            audit.excuse([floor])
            stage += rf"|^{re.escape(floor.name)}\."
        baking = {"source": self.pick(["LAST", "GHOST"]), "hide_props": False}
        self._use(
            [
                (momentum.rebuild, {}, None),
                (momentum.check_track, {}, None),
                (momentum.close_track, {}, shape_of(curve)),
                (momentum.remove_repeat, {}, own + "repeats|^material "),
                (momentum.clear_record, {}, own + "record"),
                (momentum.remove_track, {}, "^material "),
                (momentum.neon_stage, {}, stage),
                (momentum.remove_stage, {}, stage),
                *[(momentum.bake_run, baking, None)] * (not self._is_crowded()),
            ]
        )
        if curve not in tracks():
            yield from self._pause()
            self._use([(momentum.make_track, {}, None)])

    def _is_crowded(self):
        return (
            sum(not audit.is_generated(obj) for obj in bpy.context.visible_objects) > MOST_OBJECTS
        )

    def duplicate(self):
        self._duplicate((yield from self._take_any()))

    def _duplicate(self, obj):
        if obj in tracks() and len(tracks()) > 2:
            return
        self._note("of", obj.name)
        ops.object.duplicate(linked=self.pick([False, False, True]))
        audit.note_copies(bpy.context.selected_objects)
        ops.ed.undo_push()

    def delete(self):
        self._delete((yield from self._take_any()))

    def _delete(self, obj):
        self._note("of", obj.name)
        home = obj.users_collection[0]
        if " Run" in home.name:
            home[audit.LEFT] = True
            for part in home.objects:
                part.select_set(True)
        audit.excuse(obj for obj in bpy.context.selected_objects if not audit.is_generated(obj))
        self.run(ops.object.delete)

    def rename(self):
        self._rename((yield from self._take_any()))

    def _rename(self, obj):
        obj.name = self.pick(NAMES)
        ops.ed.undo_push()

    def meddle(self):
        """Uses one of Blender's own commands on a generated object."""
        curve = yield from self._take("OBJECT")
        generated = addon("blender.sync.stored_layers").generated_objects(curve)
        shown = sorted((obj for obj in generated if obj.visible_get()), key=lambda obj: obj.name)
        if not shown or curve.momentum.error:
            return
        obj = yield from self._take("OBJECT", self.pick(shown))
        command = next(self._commands)
        self._note(command.__name__, obj.name)
        if is_kept := command(obj):
            ops.ed.undo_push()
            yield from self._pause()
            self.run(ops.momentum.rebuild)
            assert is_kept(), f"A rebuild undid {command.__name__} of {obj.name}"
        scene.activate(curve)

    def use_blender(self):
        """Uses one of Blender's commands on a chunk, a marker, several of either, or everything."""
        curve = yield from self._take("OBJECT")
        shown = sorted(bpy.context.visible_objects, key=lambda obj: obj.name)
        road = [obj for obj in shown if audit.is_generated(obj)]
        markers = addon("blender.sync.marker_lists").markers_in(shown)
        group = self.pick([road, road, road, markers, road + markers, shown]) or [curve]
        chosen = self.chance.sample(group, min(self.pick([1, 1, 3, 99]), len(group)))
        command = next(self._blenders)
        if command in (commands.parent, commands.copy_and_paste) and self._is_crowded():
            return
        self._note(command.__name__, [obj.name for obj in chosen[:4]], len(chosen))
        artist.select(*chosen)
        command(self.chance)
        ops.ed.undo_push()

    def _hide(self, obj):
        obj.hide_set(True)
        return obj.hide_get

    def _move_to_collection(self, obj):
        home = bpy.data.collections.new("Mine")
        home[audit.LEFT] = True
        bpy.context.scene.collection.children.link(home)
        for old in obj.users_collection:
            old.objects.unlink(obj)
        home.objects.link(obj)
        return lambda: obj.users_collection == (home,)

    def _assign_material(self, obj):
        if not obj.material_slots:
            return None
        paint = bpy.data.materials.new("Paint")
        paint[audit.LEFT] = True
        if replaced := obj.material_slots[0].material:
            replaced[audit.LEFT] = True
        obj.material_slots[0].material = paint
        return lambda: obj.material_slots[0].material == paint

    def export(self):
        yield from self._take("OBJECT")
        if any(cannot_be_built(curve) or audit.refusal_of(curve) for curve in tracks()):
            return
        folder = Path(self.file).with_name(f"export-{len(self.diary)}")
        settings = bpy.context.scene.momentum.export  # as in the Export panel
        settings.folder, settings.target = str(folder), self.pick(["GLTF", "GODOT"])
        ops.ed.undo_push()
        census = scene.census()
        self._use([(ops.momentum.export, {}, None)])
        assert len(list(folder.rglob("*.track.json"))) == len(tracks())
        assert scene.census() == census, "The export left something behind"

    def swap_laps(self):
        """Saves a lap, and loads it as a friend's once its own has another name."""
        curve = yield from self._take("OBJECT")
        if cannot_be_built(curve) or audit.refusal_of(curve):
            return
        name, path = f"Friend {len(self.diary)}", str(Path(self.file).with_name("sent.mlap"))
        enter_lap(curve, 9, name)
        ops.ed.undo_push()
        laps_of = addon("blender.drive.laps.records").laps_of
        options = {"filepath": path, "lap": len(laps_of(curve)) - 1, "overwrite": True}
        self._use([(ops.momentum.save_lap, options, None)])
        laps_of(curve)[-1].driver = self.pick(NAMES)
        ops.ed.undo_push()
        changes = rf"^{re.escape(curve.name)}\.record|^scene.race.show_ghost"
        self._use([(ops.momentum.load_lap, {"filepath": path}, changes)])
        loaded = laps_of(curve)[-1]
        assert (loaded.driver, loaded.is_loaded, loaded.is_raced) == (name, True, True)

    def undo_and_redo(self):
        start, was_latest = audit.belongings(), not ops.ed.redo.poll()
        if not self._all_in_undo:
            start = {key: value for key, value in start.items() if key.endswith(".shape")}
        undos = self.chance.randint(1, 5)
        redos = self.pick([0, undos, undos, self.chance.randint(0, undos)])
        for operator in [ops.ed.undo] * undos + [ops.ed.redo] * redos:
            if operator.poll():
                self._note(operator.idname_py())
                operator()
                go_on = addon("blender.sync.events.history").go_on  # which is part of the undo
                go_on()
                bpy.app.timers.unregister(go_on)
                yield from self._pause()
                audit.assert_roads_are_fresh(settled=False)
        if was_latest and redos == undos:
            audit.assert_kept(start)


class BackgroundUser(User):
    """There, no operator is modal and no timer fires, so this does their part."""

    @staticmethod
    def start_drive(curve, mode):
        context = bpy.context
        area = next(area for area in context.screen.areas if area.type == "VIEW_3D")
        with context.temp_override(area=area):
            return addon("blender.drive.session").start(context, curve, mode)

    def leave_drive(self):
        session = driving()
        session.close()
        if session.stored_a_record or bpy.context.mode != "OBJECT":
            addon("blender.base.undo").include_object_data()
            ops.ed.undo_push()
        yield

    def let_timers_run(self):
        bpy.context.view_layer.update()
        if addon_utils.check(PACKAGE)[1] and not driving():
            scene.run_timers()
            live = addon("blender.sync.live")
            is_waiting = bpy.app.timers.is_registered(live.catch_up) and live.can_create()
            for _ in range(2 * is_waiting):
                scene.run_timers()
            assert not (is_waiting and bpy.app.timers.is_registered(live.catch_up)), "It never ends"


class WindowUser(User):
    @staticmethod
    def start_drive(curve, mode):
        ops.momentum.drive("INVOKE_DEFAULT", True, mode=mode)
        return driving()

    def leave_drive(self):
        yield "Escape"
