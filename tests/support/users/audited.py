"""How the random user takes hold of things, presses buttons and pauses, under audit."""

import random
from collections import Counter

import addon_utils
import bpy
from bpy import ops

from support import audit, scene
from support.audit import tracks
from support.refusals import Tally
from support.scene import PACKAGE, addon


def points_of(spline):
    return spline.bezier_points or spline.points


class AuditedUser:
    def __init__(self, seed, file):
        self.chance, self.file = random.Random(seed), file
        self.pick = self.chance.choice
        self.done = Counter()
        self.diary = []
        self.tally = Tally()
        self.run = self.tally.run
        self._all_in_undo = True  # or only the points are: Blender's Edit Mode steps hold no more

    def _note(self, what, *details):
        self.done[what] += 1
        self.diary.append(" ".join(map(str, (what, *details))))

    def _pause(self):
        """Momentum catches up, which must change nothing of the user's."""
        if addon_utils.check(PACKAGE)[1]:
            go_on = addon("blender.sync.events.history").go_on
            if bpy.app.timers.is_registered(go_on):  # the rest of the user's own undo or redo
                bpy.app.timers.unregister(go_on)
                go_on()
        before = audit.belongings()
        self._all_in_undo &= bpy.context.mode == "OBJECT"
        is_going = audit.has_unlisted_road()  # a deleted curve's goes now, with its materials
        yield
        audit.assert_kept(before, but="^material " if is_going else None)

    def _take(self, mode, obj=None):
        obj = obj or self.pick(tracks())
        if bpy.context.mode != "OBJECT" and (mode == "OBJECT" or obj != bpy.context.object):
            self.run(ops.object.editmode_toggle)
            yield from self._pause()
        if bpy.context.mode == "OBJECT":
            scene.activate(obj)
            ops.ed.undo_push(message="Select")
            self._all_in_undo = True
            if mode == "EDIT":
                self.run(ops.object.editmode_toggle)
            yield from self._pause()
        return obj

    def _take_any(self):
        """A track, something of the user's, or a piece of road."""
        yield from self._take("OBJECT")
        shown = sorted(bpy.context.visible_objects, key=lambda obj: obj.name)
        own = [obj for obj in shown if not audit.is_generated(obj)]
        return (yield from self._take("OBJECT", self.pick(self.pick([tracks(), own, own, shown]))))

    def _use(self, choices):
        """Each choice is an operator, its options, and a pattern for what it is meant to change."""
        operator, options, changes = self.pick(choices)
        self._note(operator.idname_py(), options)
        before = audit.belongings()
        self.run(operator, **options)
        audit.assert_kept(before, but=changes)

    def _shift(self):
        return [round(self.chance.uniform(-reach, reach)) for reach in (40, 40, 6)]

    def _on_road(self, curve):
        """A control point's place, in the world."""
        points = [point for spline in curve.data.splines for point in points_of(spline)]
        return curve.matrix_world @ self.pick(points).co.xyz if points else curve.location
