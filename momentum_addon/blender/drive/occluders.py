"""Tests lines of sight against everything that is drawn in a scene."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property

import bpy
import numpy as np
from mathutils import Matrix, Vector

from ...common.arrays import Floats
from ...sim.base.vec import Vec
from ..base.shown import shown_meshes, triangle_corners
from ..course.scenery import MeshScenery

PATCH = 2000  # triangles at most in one tree, which takes a few milliseconds to build
NEIGHBORHOOD = 120.0  # m around a line, within which the next few lines are likely to lie
PADDING = 0.01  # m around a box, since a flat mesh has one with no depth


class MeshPatch:
    """Neighboring triangles of a mesh. Their tree is built when a line first comes near."""

    def __init__(self, corners: Floats) -> None:
        self.corners = corners
        self.low, self.high = corners.min(axis=(0, 1)), corners.max(axis=(0, 1))

    @cached_property
    def tree(self) -> MeshScenery:
        return MeshScenery(self.corners)


class Occluders:
    """The meshes that can hide a car from a camera. Copies of a mesh share its search trees."""

    def __init__(self, objects: set[bpy.types.Object], origin: Vector) -> None:
        shapes: dict[int, list[MeshPatch]] = {}
        self._patches: list[MeshPatch] = []
        matrices = []
        for obj, mesh, matrix in shown_meshes(objects, origin):
            if (address := obj.data.as_pointer()) not in shapes:
                shapes[address] = _split(triangle_corners(mesh))
            self._patches += shapes[address]
            matrices += [matrix] * len(shapes[address])
        self._matrices = np.array(matrices).reshape(-1, 4, 4)
        self._inverses: dict[int, Matrix] = {}
        low, high = (
            np.array([(p.low, p.high) for p in self._patches]).reshape(-1, 2, 3).swapaxes(0, 1)
        )
        linear = self._matrices[:, :3, :3]
        middle = np.einsum("nij,nj->ni", linear, (low + high) / 2) + self._matrices[:, :3, 3]
        half = np.einsum("nij,nj->ni", np.abs(linear), (high - low) / 2) + PADDING
        self._boxes = np.array([(middle - half).T, (middle + half).T])  # low and high, by axis
        self._gather((0.0, 0.0, 0.0), (0.0, 0.0, 0.0))

    def prepare(self, triangles: int) -> None:
        """Builds trees for up to this many triangles now, so that no frame has to wait for them."""
        for patch in dict.fromkeys(self._patches):
            if (triangles := triangles - len(patch.corners)) < 0:
                return
            _ = patch.tree

    def is_blocked(self, start: Vec, end: Vec) -> bool:
        """Whether a face, seen from either side, lies between two points in track space."""
        ranges = zip(*self._region, start, end, strict=True)
        if not all(low <= a <= high and low <= b <= high for low, high, a, b in ranges):
            self._gather(start, end)
        way = [(b - a) or 1e-9 for a, b in zip(start, end, strict=True)]
        first, second = (self._near_boxes - np.array(start)[:, None]) / np.array(way)[:, None]
        enters = np.minimum(first, second).max(axis=0, initial=0.0)
        leaves = np.maximum(first, second).min(axis=0, initial=1.0)
        for number in self._near[enters <= leaves].tolist():
            if number not in self._inverses:
                self._inverses[number] = Matrix(self._matrices[number].tolist()).inverted_safe()
            inverse = self._inverses[number]
            origin = inverse @ Vector(start)
            line = inverse @ Vector(end) - origin
            if self._patches[number].tree.ray(origin, line, line.length):
                return True
        return False

    def _gather(self, start: Vec, end: Vec) -> None:
        low, high = np.minimum(start, end) - NEIGHBORHOOD, np.maximum(start, end) + NEIGHBORHOOD
        overlaps = (self._boxes[0] <= high[:, None]) & (self._boxes[1] >= low[:, None])
        self._region = low.tolist(), high.tolist()
        self._near = np.flatnonzero(overlaps.all(axis=0))
        self._near_boxes = np.ascontiguousarray(self._boxes[:, :, self._near])


def _split(corners: Floats) -> list[MeshPatch]:
    """Halves a mesh across its longest side until the parts are small."""
    places, patches = np.ascontiguousarray(corners[:, 0].T), []
    parts = [np.arange(len(corners))]
    while parts:
        if len(part := parts.pop()) <= PATCH:
            patches.append(MeshPatch(corners[part]))
        else:
            along = places[np.ptp(places[:, part[::16]], axis=1).argmax(), part]
            parts += np.array_split(part[np.argpartition(along, len(part) // 2)], 2)
    return patches


@contextmanager
def as_rendered(layer: bpy.types.ViewLayer) -> Iterator[set[bpy.types.Object]]:
    """Yields the objects that a render shows.

    Meanwhile the viewport shows them too, since Blender evaluates only what is seen there.
    """
    with ExitStack() as undo:

        def reveal(item: bpy.types.bpy_struct) -> None:
            if item.hide_viewport and item.id_data.is_editable:
                item.hide_viewport = False
                undo.callback(setattr, item, "hide_viewport", True)

        homes = [layer.layer_collection]
        for home in homes:
            homes += [c for c in home.children if not (c.exclude or c.collection.hide_render)]
        for home in homes[1:]:
            reveal(home)
            reveal(home.collection)
        objects = {o for home in homes for o in home.collection.objects if not o.hide_render}
        for obj in objects:
            reveal(obj)
        for obj in [obj for obj in objects if obj.hide_get(view_layer=layer)]:
            obj.hide_set(False, view_layer=layer)
            undo.callback(obj.hide_set, True, view_layer=layer)
        yield objects
