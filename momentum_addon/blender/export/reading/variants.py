"""Turns a track into one of its variants, in a file that will not be saved, and checks it."""

import bpy

from ....analysis.checks.check import check_course
from ....common.findings import MomentumError
from ....course.track_course import TrackCourse
from ...base.curves import scene_matrix
from ...course.courses import add_what_checks_read
from ...props.reading import kind_of
from ...sync import tracks
from ...world.transforms.mirroring import mirror_scene
from ...world.transforms.reversing import reverse

MAKERS = {"reverse": reverse, "mirror": mirror_scene}


def make_variant(scene: bpy.types.Scene, curve: bpy.types.Object, variant: str) -> list[str]:
    """Reverses or mirrors a track in place. Returns warnings."""
    _make_movable(scene)
    if curve.data.users > 1:
        curve.data = curve.data.copy()
    curve.data.animation_data_clear()
    return MAKERS[variant](scene, curve)


def _make_movable(scene: bpy.types.Scene) -> None:
    """Makes every object local, and removes its constraints and animation, so that it can be
    moved."""
    if any(tracks.is_linked(obj) or (obj.data and obj.data.library) for obj in scene.objects):
        bpy.ops.object.make_local(type="ALL")
    guided = (obj for obj in scene.objects if obj.constraints and kind_of(obj) != "SPRING")
    for obj, matrix in {obj: scene_matrix(obj) for obj in guided}.items():
        obj.constraints.clear()
        obj.matrix_world = matrix
    for obj in scene.objects:
        obj.animation_data_clear()


def checked(scene: bpy.types.Scene, curve: bpy.types.Object, course: TrackCourse) -> list[str]:
    """Checks a track, without the modeled drivers. Returns the warnings, and raises `MomentumError`
    if there is an error."""
    add_what_checks_read(course, scene, curve)
    findings = check_course(course, curve.momentum.check.limits()).findings
    if errors := [finding.message for finding in findings if finding.severity == "error"]:
        raise MomentumError(f"It does not pass Check. {'. '.join(errors)}")
    return [finding.message for finding in findings if finding.severity == "warning"]
