"""Gathers what the simulation needs from a scene."""

from dataclasses import replace

import bpy

from ..sim.course import Course
from ..sim.tuning import Handling
from . import things, tracks
from .curves import world_matrix
from .props import reading
from .scenery import read_scenery


def read_course(scene: bpy.types.Scene, curve: bpy.types.Object, on_foot: bool = False) -> Course:
    track = tracks.evaluate(curve)
    origin = world_matrix(curve).translation
    things.settle(curve, things.things_of(curve), track, origin)
    furniture = things.read_furniture(scene, curve, track)
    tuning = scene.momentum.car.tuning()
    if on_foot:
        tuning = replace(tuning, handling=Handling.ON_FOOT)
    props = reading.read_props(scene, origin)
    return Course(track, tuning, furniture, read_scenery(scene, origin), props)
