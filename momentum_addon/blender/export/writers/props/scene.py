"""Writes the props into a Godot scene, as nodes that need no script."""

from collections import Counter, defaultdict
from math import dist

import numpy as np

from .....common.arrays import norm
from .....common.json_values import Json
from .....props.assemblies import COLUMNS
from .....props.item import GRIP, Item
from .....props.model import PLANE_THICKNESS, Pool, Prop, PropShape, Trigger
from .....props.world import AIR_DRAG, islands_of
from ...level import Level, LevelProp
from ..godot_areas import FreeSpace, box_over
from ..tscn import Properties, SceneFile, metadata, value
from . import joints
from .nodes import PropNodes, number, size_of

# Physics layers. A racer's simulation hits the second, and only props meet the third.
DEFAULT_LAYER, SCENERY_LAYER, POOL_FLOOR_LAYER = 0b001, 0b010, 0b100
ROLLING_DRAG = 0.5  # 1/s off a ball's spin, without which it would never stop
LIMB_DRAG = 3.0  # 1/s off a limb's spin
FLOOR_DEPTH = 1.0  # m, of the slab under a pool
REPLACE = "1"  # a body's damping mode that ignores the project's and the areas'
AREA_REPLACES = "3"  # an area's mode that ignores the project's damping


def add_props(scene: SceneFile, level: Level, document: Json, space: FreeSpace) -> None:
    """Takes a level whose banners and dummies have been cut."""
    if level.props:
        _Writer(scene, level, document["props"], space).write()


class _Writer:
    def __init__(self, scene: SceneFile, level: Level, entries: Json, space: FreeSpace) -> None:
        self._nodes, self._level, self._space = PropNodes(scene, level), level, space
        self._props, self._entries = level.course.props, entries
        self._items = [Item(body) for body in self._props.bodies]
        self._posed = {
            item
            for island in islands_of(self._items, self._props.springs)
            for item in island.items
            if island.at_rest
        }
        self._paths: list[str | None] = [None] * len(self._items)
        self._sleepers: list[str] = []
        self._counts: Counter[str] = Counter()

    def write(self) -> None:
        props, entries = self._props, self._entries
        numbers = defaultdict(list)
        for count, body in enumerate(props.bodies):
            numbers[body.name].append(count)
        named = {prop.name: prop for prop in self._level.props}
        for name, own in numbers.items():
            if len(own) == 1:
                self._add_solid(named[name], own[0])
            else:
                self._add_assembly(named[name], own)
        springs = [spring for spring in props.springs if named[spring.name].kind == "spring"]
        is_loose = [body.mass > 0 for body in props.bodies]
        pairs = joints.guides([(spring.first, spring.second) for spring in springs], is_loose)
        for spring, pair in zip(springs, pairs, strict=True):
            prop, (guide, other) = named[spring.name], (self._paths[end] or "" for end in pair)
            settings = {
                "rest_length": spring.rest,
                "stiffness": spring.stiffness,
                "damping": spring.damping,
            }
            path, load = self._new_path(prop), sum(o.prop.mass for o in self._items[pair[0]].group)
            joints.add_spring(
                self._nodes, path, spring, (guide, other), load, _about(prop, settings)
            )
            self._nodes.carry(path, prop.meshes, moves=True)
            self._nodes.carry_lamps(path, prop.lamps)
        for trigger, entry in zip(props.triggers, entries["triggers"], strict=True):
            self._add_trigger(named[trigger.name], trigger, entry)
        for pool, entry in zip(props.pools, entries["pools"], strict=True):
            self._add_pool(named[pool.name], pool, entry)
        self._nodes.put_to_sleep(self._sleepers)

    def _new_path(self, prop: LevelProp) -> str:
        self._counts[prop.kind] += 1
        return f"Props/{prop.kind.title()}{self._counts[prop.kind]}"

    def _add_solid(self, prop: LevelProp, count: int) -> None:
        body, path = self._props.bodies[count], self._new_path(prop)
        settings = {"fixed": not body.mass, "mass": body.mass, "bounce": round(body.bounce, 4)}
        spin = {} if body.is_box or not body.mass else {"angular_damp": number(ROLLING_DRAG)}
        self._add_body(path, count, spin | _about(prop, settings))
        if body.is_box:
            self._nodes.add_box(f"{path}/Shape", size_of(body.half))
        else:
            self._nodes.add_ball(f"{path}/Shape", body.half[0])
        self._nodes.carry(path, prop.meshes, moves=body.mass > 0)
        self._nodes.carry_lamps(path, prop.lamps)

    def _add_assembly(self, prop: LevelProp, numbers: list[int]) -> None:
        bodies, path = [self._props.bodies[count] for count in numbers], self._new_path(prop)
        pose = bodies[0].pose._replace(position=np.mean([b.pose.position for b in bodies], axis=0))
        settings = {"mass": round(max(body.mass for body in bodies) * len(bodies), 4)}
        self._nodes.add(path, "Node3D", self._nodes.frame_at(pose), _about(prop, settings))
        is_banner = prop.kind == "banner"
        reach = dist(bodies[0].pose.position, bodies[COLUMNS if is_banner else 1].pose.position)
        for part, (count, body) in enumerate(zip(numbers, bodies, strict=True)):
            own = f"{path}/Part{part + 1}"
            meshes = [mesh for mesh, n in zip(prop.meshes, prop.parts, strict=True) if n == part]
            if not body.mass:  # a banner's top edge
                self._nodes.add(own, "Node3D", self._nodes.frame_at(body.pose), {})
            elif is_banner:
                self._add_flap(own, count, reach, is_last=part >= len(bodies) - COLUMNS)
            else:
                self._add_limb(own, count, reach)
            self._nodes.carry(own, meshes, moves=body.mass > 0)
        for lamp in prop.lamps:
            at = np.array(lamp.matrix.translation) - self._level.origin
            part = int(norm(np.array([body.pose.position for body in bodies]) - at).argmin())
            self._nodes.carry_lamps(f"{path}/Part{part + 1}", [lamp])
        parts = [self._paths[count] for count in numbers]
        if is_banner:
            joints.hang_banner(self._nodes, path, parts, reach)
        else:
            joints.join_dummy(self._nodes, path, parts)

    def _add_flap(self, path: str, count: int, height: float, is_last: bool) -> None:
        """On no layer, so that it gives way to everything and holds nothing back."""
        body, drag = self._props.bodies[count], number(AIR_DRAG[PropShape.CLOTH])
        settings = {"collision_layer": "0", "linear_damp": drag, "angular_damp": drag}
        self._add_body(path, count, settings | _inertia(body, height))
        own = height / 2 if is_last else height  # it ends at the banner's edge
        size = np.array([2 * body.half[0], own, PLANE_THICKNESS])
        self._nodes.add_box(f"{path}/Shape", size, (0, (height - own) / 2, 0))

    def _add_limb(self, path: str, count: int, length: float) -> None:
        body = self._props.bodies[count]
        drags = {"linear_damp": AIR_DRAG[PropShape.JOINT], "angular_damp": LIMB_DRAG}
        settings = {name: number(drag) for name, drag in drags.items()}
        self._add_body(path, count, settings | _inertia(body, length))
        self._nodes.add_ball(f"{path}/Shape", body.half[0])

    def _add_body(self, path: str, count: int, settings: Properties) -> None:
        """It sleeps until it is touched, so that nothing rolls off a bank before a car comes. Only
        what hangs from something fixed can safely start to swing."""
        item, nodes = self._items[count], self._nodes
        body, is_posed = item.prop, item in self._posed
        surface = {"friction": number(GRIP), "bounce": number(body.bounce)}
        properties = {"physics_material_override": nodes.scene.resource("PhysicsMaterial", surface)}
        if body.mass:
            properties |= {
                "collision_mask": str(DEFAULT_LAYER | POOL_FLOOR_LAYER),
                "mass": number(body.mass),
                "continuous_cd": "true",
            } | metadata({"hangs": item.hangs, "posed": is_posed}, "hangs", "posed")
            if is_posed or not item.hangs:
                self._sleepers.append(path)
            if item.hangs:  # or the project's damping would soon stop its swing
                properties |= {"linear_damp_mode": REPLACE, "angular_damp_mode": REPLACE}
        else:
            properties["collision_layer"] = str(DEFAULT_LAYER | SCENERY_LAYER)
        kind = "RigidBody3D" if body.mass else "StaticBody3D"
        nodes.add(path, kind, nodes.frame_at(body.pose), properties | settings)
        self._paths[count] = path

    def _add_trigger(self, prop: LevelProp, trigger: Trigger, entry: Json) -> None:
        path = self._add_area(prop, trigger, entry, metadata(entry, "effect", "keep"))
        if launch := entry.get("launch"):
            frame = np.eye(4)
            frame[:3, 3] = launch["position"]
            velocity = {"metadata/velocity": value("Vector3", launch["velocity"])}
            self._nodes.add(f"{path}/Launcher", "Marker3D", frame, velocity)

    def _add_pool(self, prop: LevelProp, pool: Pool, entry: Json) -> None:
        settings = metadata(entry, "density", "drag")
        for kind in ("linear", "angular"):
            settings |= {f"{kind}_damp_space_override": AREA_REPLACES}
            settings |= {f"{kind}_damp": number(pool.drag)}
        path, (width, depth, length) = (
            self._add_area(prop, pool, entry, settings),
            size_of(pool.half),
        )
        layers = {"collision_layer": str(POOL_FLOOR_LAYER), "collision_mask": "0"}
        self._nodes.scene.node(f"{path}/Floor", "StaticBody3D", layers)
        size, middle = np.array([width, FLOOR_DEPTH, length]), (0, -(depth + FLOOR_DEPTH) / 2, 0)
        self._nodes.add_box(f"{path}/Floor/Shape", size, middle)

    def _add_area(
        self, prop: LevelProp, box: Trigger | Pool, entry: Json, settings: Properties
    ) -> str:
        """Its shapes keep clear of the road and the scenery, which would set it off."""
        path, size = self._new_path(prop), size_of(box.half)
        about = _about(prop, {}) | {"metadata/size": value("Vector3", size)}
        frame = self._nodes.frame_at(box.pose)
        self._nodes.add(path, "Area3D", frame, settings | about)
        top = np.add(box.pose.position, np.multiply(box.pose.up, min(box.half[2], 1.0)))
        under = self._level.course.road.below(tuple(top.tolist()))
        # Where it has been sunk into a road, its free space starts at the deck.
        floor = max(-box.half[2], min(box.half[2], 1.0) - under.height if under else -np.inf)
        place = entry | {"position": (frame @ (0, floor, 0, 1))[:3], "path": None}
        whole = box_over(size[0], box.half[2] - floor, box.half[1], box.half[1])
        free = np.clip(np.add(self._space.boxes(place, whole), (0, floor, 0)), -size / 2, size / 2)
        for count, (low, high) in enumerate(free[free[:, 1, 1] > free[:, 0, 1]], 1):
            name = f"{path}/Shape{count if count > 1 else ''}"
            self._nodes.add_box(name, high - low, (low + high) / 2)
        self._nodes.carry(path, prop.meshes, moves=False)
        return path


def _about(prop: LevelProp, settings: Json) -> Properties:
    entry = {"kind": prop.kind, "name": prop.name, "properties": prop.properties} | settings
    return metadata(entry, *entry)


def _inertia(body: Prop, length: float) -> Properties:
    """As of a part that long. With its small shape's own, its joints would not hold it."""
    return {"inertia": value("Vector3", [body.mass * length**2 / 3] * 3, digits=8)}
