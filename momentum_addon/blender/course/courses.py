"""Makes the course that the simulation runs on."""

import bpy

from ...course.track_course import TrackCourse
from ..base.curves import world_matrix
from .buried import buried_findings
from .decks import deck_findings
from .inputs import CourseInputs, read_inputs
from .scenery import read_repeats, read_scenery


def read_course(scene: bpy.types.Scene, curve: bpy.types.Object) -> TrackCourse:
    return build_course(scene, read_inputs(scene, curve))


def add_what_checks_read(
    course: TrackCourse, scene: bpy.types.Scene, curve: bpy.types.Object
) -> None:
    course.repeats = read_repeats(scene, curve, world_matrix(curve).translation)
    course.deck_findings = [
        *deck_findings(curve, course.track),
        *buried_findings(curve, course.track),
    ]


def build_course(scene: bpy.types.Scene, inputs: CourseInputs) -> TrackCourse:
    """Makes the course for these inputs. They hold only the scenery's key, so its meshes are read
    from the scene."""
    scenery = read_scenery(scene, inputs.origin)
    return TrackCourse(inputs.track, inputs.tuning, inputs.markers, scenery, inputs.props)
