"""Triggers and pools, as areas."""

import numpy as np

from .....common.json_values import Json
from .....props.model import Pool, Trigger
from .....sim.base.vec import add
from .....sim.road.road import Road
from ..godot_areas import FreeSpace, box_over
from ..tscn import Properties, metadata, value
from .nodes import POOL_FLOOR_LAYER, PropNodes, half_sides, number

FLOOR_DEPTH = 1.0  # m, of the slab under a pool
LOOK_FROM = 1.0  # m over an area's middle, at most, from which it looks for the deck
REPLACE = "3"  # an area's damping mode that ignores the project's


class PropAreas:
    """Adds the areas of triggers and pools. `entry` is a prop's entry in the track JSON, and
    `about` is the metadata that every prop has."""

    def __init__(self, nodes: PropNodes, road: Road, space: FreeSpace) -> None:
        self._nodes, self._road, self._space = nodes, road, space

    def add_trigger(self, path: str, trigger: Trigger, entry: Json, about: Properties) -> None:
        self._add(path, trigger, entry, about | metadata(entry, "effect", "keep"))
        if launch := entry.get("launch"):
            frame = np.eye(4)
            frame[:3, 3] = launch["position"]
            velocity = {"metadata/velocity": value("Vector3", launch["velocity"])}
            self._nodes.add(f"{path}/Launcher", "Marker3D", frame, velocity)

    def add_pool(self, path: str, pool: Pool, entry: Json, about: Properties) -> None:
        drag = {
            "linear_damp_space_override": REPLACE,
            "linear_damp": number(pool.drag),
            "angular_damp_space_override": REPLACE,
            "angular_damp": number(pool.drag),
        }
        self._add(path, pool, entry, drag | about | metadata(entry, "density", "drag"))
        layers = {"collision_layer": str(POOL_FLOOR_LAYER), "collision_mask": "0"}
        self._nodes.scene.node(f"{path}/Floor", "StaticBody3D", layers)
        half = half_sides(pool.half)
        self._nodes.add_box(f"{path}/Floor/Shape", -half - (0, FLOOR_DEPTH, 0), half * (1, -1, 1))

    def _add(self, path: str, box: Trigger | Pool, entry: Json, properties: Properties) -> None:
        """Adds an area whose shapes keep clear of the road and the scenery, which would set it
        off."""
        half, frame = half_sides(box.half), self._nodes.frame_at(box.pose)
        size = {"metadata/size": value("Vector3", 2 * half)}
        self._nodes.add(path, "Area3D", frame, properties | size)
        floor, lift = -box.half[2], min(box.half[2], LOOK_FROM)
        if under := self._road.below(add(box.pose.position, box.pose.up, lift)):
            floor = max(floor, lift - under.height)  # it may have been sunk into the road
        place = entry | {"position": (frame @ (0, floor, 0, 1))[:3], "path": None}
        whole = box_over(2 * half[0], half[1] - floor, half[2], half[2])
        free = np.clip(np.add(self._space.boxes(place, whole), (0, floor, 0)), -half, half)
        for count, (low, high) in enumerate(free[free[:, 1, 1] > free[:, 0, 1]], 1):
            self._nodes.add_box(f"{path}/Shape{count if count > 1 else ''}", low, high)
