"""What operators share: saying why they are off, and presenting what the core returns."""

from collections.abc import Callable, Iterable
from functools import wraps
from typing import TypeVar

import bpy

from ..momentum_addon.blender import tracks, undo
from ..momentum_addon.blender.properties.track import DATA_VERSION
from ..momentum_addon.track.problems import MomentumError, Problem

Op = TypeVar("Op", bound=bpy.types.Operator)
Execute = Callable[[Op, bpy.types.Context], set[str]]


def reports_errors(execute: Execute[Op]) -> Execute[Op]:
    """Shows a `MomentumError` as the operator's error, and cancels."""

    @wraps(execute)
    def guarded(self: Op, context: bpy.types.Context) -> set[str]:
        try:
            return execute(self, context)
        except MomentumError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}

    return guarded


def report_problems(operator: bpy.types.Operator, problems: Iterable[Problem]) -> None:
    """The track was built, so even its errors are only warnings to the operator."""
    for problem in problems:
        operator.report({"INFO" if problem.severity == "info" else "WARNING"}, problem.message)


def allowed(operator: type[bpy.types.Operator], condition: object, reason: str) -> bool:
    """For `poll`: says why the button is off."""
    if not condition:
        operator.poll_message_set(reason)
    return bool(condition)


class EditsTrack:
    """For operators that change the active track."""

    bl_options = {"REGISTER", "UNDO"}
    report: Callable[[set[str], str], None]

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        curve = tracks.active_track(context)
        if curve is None:
            return allowed(cls, False, "Select a track")
        return allowed(cls, curve.is_editable, "The track is linked from another file") and allowed(
            cls, curve.momentum.data_version <= DATA_VERSION, "The track is from a newer Momentum"
        )

    def finish(self, curve: bpy.types.Object) -> set[str]:
        """The change stands even if the road cannot follow it yet."""
        undo.include_object_data()
        try:
            tracks.rebuild(curve)
        except MomentumError as error:
            self.report({"WARNING"}, str(error))
        return {"FINISHED"}
