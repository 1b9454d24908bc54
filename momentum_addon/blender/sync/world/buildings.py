"""The Scenery objects that are too small to be ground, which scattered copies keep out of."""

import bpy
import numpy as np
from mathutils import Vector

from ....track.world.boxes import NO_BOXES, Boxes
from ....track.world.clearway import CORNERS
from ...base.curve_data import column
from ...base.shown import shown_meshes
from ..track_memory import Around
from .ground import in_scenery, terrains_of

LARGEST = 200.0  # m across
ROOF = 1.0  # m over each, so that a copy which would stand on it meets it


def read_buildings(curve: bpy.types.Object, known: Around) -> Boxes:
    """Upright boxes round the buildings, in the world. There are none if no terrain or larger
    object lies under them, since they are then the ground."""
    terrains = terrains_of(curve)
    scenery = in_scenery(bpy.context.scene) - set(terrains)
    known.watched.update(obj.session_uid for obj in scenery)
    bounds, corners, headings = {}, [], []
    for obj, mesh, matrix in shown_meshes(scenery, Vector()):
        if (address := obj.data.as_pointer()) not in bounds:
            vertices = column(mesh.vertices, "co", 3)
            bounds[address] = np.where(CORNERS < 0, vertices.min(axis=0), vertices.max(axis=0))
        corners.append(bounds[address] @ matrix[:3, :3].T + matrix[:3, 3])
        headings.append(np.arctan2(matrix[1, 0], matrix[0, 0]))
    if not corners:
        return NO_BOXES
    cos, sin, zero = np.cos(headings), np.sin(headings), np.zeros(len(headings))
    axes = np.array([[cos, sin, zero], [-sin, cos, zero], [zero, zero, zero + 1]])
    boxes = Boxes.around(np.array(corners), axes.transpose(2, 0, 1))
    across = 2 * boxes.halves[:, :2].max(axis=1)
    small = boxes.taken(np.flatnonzero(across < LARGEST))
    if not terrains:
        lows, highs = (own[across >= LARGEST, :2] for own in boxes.bounds())
        middles = small.centers[:, None, :2]
        is_on_land = np.any(np.all((lows < middles) & (middles < highs), axis=2), axis=1)
        small = small.taken(np.flatnonzero(is_on_land))
    return small._replace(halves=small.halves + np.array([0, 0, ROOF]))
