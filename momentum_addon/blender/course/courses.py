"""Gathers what the simulation needs from a scene."""

from dataclasses import replace

import bpy

from ...sim.base.tuning import VehicleKind
from ...sim.road.course import Course
from ..base.curves import world_matrix
from ..props import reading
from ..sync import marker_objects, tracks
from .scenery import read_scenery


def read_course(scene: bpy.types.Scene, curve: bpy.types.Object, on_foot: bool = False) -> Course:
    track = tracks.evaluate(curve)
    origin = world_matrix(curve).translation
    marker_objects.settle(curve, marker_objects.markers_of(curve), track, origin)
    markers = marker_objects.read_markers(scene, curve, track)
    tuning = scene.momentum.car.tuning()
    if on_foot:
        tuning = replace(tuning, handling=VehicleKind.ON_FOOT)
    props = reading.read_props(scene, origin)
    return Course(track, tuning, markers, read_scenery(scene, origin), props)
