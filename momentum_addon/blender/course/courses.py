"""Makes the course that the simulation runs on."""

import bpy

from ...sim.road.course import Course
from .inputs import CourseInputs, read_inputs
from .scenery import read_scenery


def read_course(scene: bpy.types.Scene, curve: bpy.types.Object) -> Course:
    return build_course(scene, read_inputs(scene, curve))


def build_course(scene: bpy.types.Scene, inputs: CourseInputs) -> Course:
    """The inputs hold only the scenery's key, so its meshes are read from the scene."""
    scenery = read_scenery(scene, inputs.origin)
    return Course(inputs.track, inputs.tuning, inputs.markers, scenery, inputs.props)
