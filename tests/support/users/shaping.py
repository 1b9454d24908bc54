"""What the random user does to a track's shape and sections."""

import re

import bpy
from bpy import ops

from support import scene
from support.scene import addon
from support.users.audited import AuditedUser, points_of


def shape_of(curve):
    """A pattern that takes in its linked duplicates."""
    names = (re.escape(obj.name) for obj in bpy.data.objects if obj.data == curve.data)
    return rf"^({'|'.join(names)})\.shape"


class ShapingUser(AuditedUser):
    def _take_points(self, counts=(1, 2, 2)):
        curve = yield from self._take("EDIT")
        count = len(points_of(curve.data.splines[0])) if curve.data.splines else 1
        first = self.chance.randrange(count)
        scene.select_points(curve, *range(first, first + self.pick(counts)))
        return curve

    def edit(self):
        curve = yield from self._take_points()
        extrusion = {"TRANSFORM_OT_translate": {"value": self._shift()}}
        choices = [
            *[(ops.transform.translate, {"value": self._shift()})] * 3,
            (ops.transform.tilt, {"value": self.chance.uniform(-0.6, 0.6)}),
            (ops.curve.subdivide, {}),
            (ops.curve.delete, {"type": self.pick(["VERT", "SEGMENT"])}),
            (ops.curve.extrude_move, extrusion),
            (ops.curve.switch_direction, {}),
            (ops.curve.cyclic_toggle, {}),
            (ops.momentum.auto_bank, {}),
            (ops.momentum.smooth_corner, {}),
        ]
        self._use([(*choice, shape_of(curve)) for choice in choices])

    def section(self):
        curve = yield from self._take_points()
        sections = rf"^{re.escape(curve.name)}\.sections"
        self._use(
            [
                *[
                    (ops.momentum.add_section, {"kind": k}, None)
                    for k in ("GAP", "TUBE", "CAGE", "OPEN")
                ],
                (ops.momentum.split, {"clear": self.pick([False, True])}, None),
                (ops.momentum.color_section, {}, sections),
                (ops.momentum.move_section, {"offset": -1}, sections),
                (ops.momentum.remove_section, {}, sections),
            ]
        )

    def insert_piece(self):
        curve = yield from self._take_points(counts=(3, 4, 5))
        kinds = addon("analysis.inserting.kinds").KINDS
        side = self.pick(["AUTO", "AUTO", "LEFT", "RIGHT"])
        options = ({"kind": kind, "side": side} for kind in kinds)
        self._use([(ops.momentum.insert_piece, each, shape_of(curve)) for each in options])

    def turn_round(self):
        """Either may move any object, but changes no other curve's shape or settings."""
        curve = yield from self._take(self.pick(["OBJECT", "OBJECT", "EDIT"]))
        changes = rf"^{re.escape(curve.name)}\.|\.place$"
        mirroring = {"use_scenery": self.pick([False, True])}
        self._use([(ops.momentum.reverse, {}, changes), (ops.momentum.mirror, mirroring, changes)])
