"""Everything in a scene that a course is made from. Drives, checks and records all read this."""

from dataclasses import dataclass, field

import bpy
from mathutils import Matrix, Vector

from ...common.findings import MomentumError
from ...props.model import Props
from ...sim.base.tuning import Tuning
from ...sim.road.markers import Markers
from ...track.build import Track
from ..base.curves import world_matrix
from ..props.reading import read_props
from ..sync import marker_lists, tracks
from ..sync.markers import reading
from . import scenery


@dataclass(frozen=True)
class CourseInputs:
    """All that a course is made from. Equal inputs give the same course, and they hold no reference
    to Blender's data."""

    track: Track
    origin: Vector  # of track space, in the world
    markers: Markers = field(compare=False)  # the next three fields are compared in their place
    marker_places: list[tuple[str, bool, Matrix]]  # kind, whether it is this track's, and matrix
    pad_settings: list[tuple[float, float, str, bool]]  # size, kind, and whether it boosts
    checkpoint_spacing: float
    tuning: Tuning
    props: Props
    scenery_key: str


def read_inputs(scene: bpy.types.Scene, curve: bpy.types.Object) -> CourseInputs:
    """Reads the inputs afresh, and writes nothing."""
    track = tracks.read_as_shown(curve)
    scenery.forget_keys()  # a change of frame moves scenery unheard
    return _inputs(scene, curve, track, reading.read_markers(scene, curve, track))


def inputs_as_built(scene: bpy.types.Scene, curve: bpy.types.Object) -> CourseInputs:
    """Reads the inputs with the track as it was last built. That is quick enough to repeat."""
    bpy.context.evaluated_depsgraph_get()  # so that `last_built` has heard of every change
    built = reading.last_built(scene, curve)
    if built is None:
        raise MomentumError("The track has not been built")
    return _inputs(scene, curve, *built)


def _inputs(
    scene: bpy.types.Scene, curve: bpy.types.Object, track: Track, markers: Markers
) -> CourseInputs:
    origin = world_matrix(curve).translation.copy()
    own = set(marker_lists.markers_of(curve))
    places = [
        (marker_lists.kind_of(obj), obj in own, world_matrix(obj))
        for obj in marker_lists.markers_in(scene.objects)
    ]
    pads = [(pad.width, pad.length, pad.kind, pad.boosts) for pad in markers.pads]
    spacing, tuning = curve.momentum.checkpoint_spacing, scene.momentum.car.tuning()
    props, scenery_key = read_props(scene, origin), scenery.scenery_key(scene, origin)
    return CourseInputs(track, origin, markers, places, pads, spacing, tuning, props, scenery_key)
