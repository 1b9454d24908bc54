"""Writes the props into a Godot scene, as nodes that need no script."""

from collections import Counter, defaultdict
from math import dist

import numpy as np

from .....common.arrays import norm
from .....common.json_values import Json
from .....props.assemblies import COLUMNS, ROWS
from .....props.item import GRIP, Item
from .....props.model import PLANE_THICKNESS, Pool, Prop, PropShape, Trigger
from .....props.world import AIR_DRAG, islands_of
from .....sim.base.vec import WORLD_UP, ZERO, Vec, add, scale
from .....sim.road.road import Road
from ...level import Level, LevelProp
from ..godot_areas import AreaBox, FreeSpace
from ..tscn import Properties, SceneFile, metadata, value
from . import joints
from .areas import PropAreas
from .nodes import DEFAULT_LAYER, POOL_FLOOR_LAYER, SCENERY_LAYERS, PropNodes, half_sides, number

ROLLING_DRAG = 0.5  # 1/s off a ball's spin, without which it would never stop
LIMB_DRAG = 3.0  # 1/s off a limb's spin
REPLACE = "1"  # a body's damping mode that ignores the project's and the areas'


def add_props(scene: SceneFile, level: Level, document: Json, space: FreeSpace) -> None:
    """Adds a level's props. Its banners and dummies must have been cut by `cut_assemblies`."""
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
        numbers = defaultdict(list)
        for count, body in enumerate(self._props.bodies):
            numbers[body.name].append(count)
        named = {prop.name: prop for prop in self._level.props}
        for name, own in numbers.items():
            if len(own) == 1:
                self._add_solid(named[name], own[0])
            else:
                self._add_assembly(named[name], own)
        self._add_springs(named)
        self._add_areas(named)
        self._nodes.put_to_sleep(self._sleepers)

    def _add_springs(self, named: dict[str, LevelProp]) -> None:
        props = self._props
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
                self._nodes, path, spring, (guide, other), load, _metadata_of(prop, settings)
            )
            self._nodes.carry(path, prop.meshes, moves=True)
            self._nodes.carry_lamps(path, prop.lamps)

    def _add_areas(self, named: dict[str, LevelProp]) -> None:
        areas = PropAreas(self._nodes, self._level.course.road, self._space)
        entries = self._entries["triggers"] + self._entries["pools"]
        boxes: list[Trigger | Pool] = [*self._props.triggers, *self._props.pools]
        for box, entry in zip(boxes, entries, strict=True):
            prop = named[box.name]
            path = self._new_path(prop)
            if isinstance(box, Trigger):
                areas.add_trigger(path, box, entry, _metadata_of(prop, {}))
            else:
                areas.add_pool(path, box, entry, _metadata_of(prop, {}))
            self._nodes.carry(path, prop.meshes, moves=False)

    def _new_path(self, prop: LevelProp) -> str:
        self._counts[prop.kind] += 1
        return f"Props/{prop.kind.title()}{self._counts[prop.kind]}"

    def _add_solid(self, prop: LevelProp, count: int) -> None:
        body, path = self._props.bodies[count], self._new_path(prop)
        settings = {"fixed": not body.mass, "mass": body.mass, "bounce": round(body.bounce, 4)}
        spin = {} if body.is_box or not body.mass else {"angular_damp": number(ROLLING_DRAG)}
        self._add_body(path, count, spin | _metadata_of(prop, settings))
        if body.is_box:
            self._nodes.add_box(f"{path}/Shape", -half_sides(body.half), half_sides(body.half))
        else:
            self._nodes.add_ball(f"{path}/Shape", body.half[0])
        self._nodes.carry(path, prop.meshes, moves=body.mass > 0)
        self._nodes.carry_lamps(path, prop.lamps)

    def _add_assembly(self, prop: LevelProp, numbers: list[int]) -> None:
        bodies, path = [self._props.bodies[count] for count in numbers], self._new_path(prop)
        pose = bodies[0].pose._replace(position=np.mean([b.pose.position for b in bodies], axis=0))
        settings = {"mass": round(max(body.mass for body in bodies) * len(bodies), 4)}
        self._nodes.add(path, "Node3D", self._nodes.frame_at(pose), _metadata_of(prop, settings))
        is_banner = prop.kind == "banner"
        reach = dist(bodies[0].pose.position, bodies[COLUMNS if is_banner else 1].pose.position)
        for part, (count, body) in enumerate(zip(numbers, bodies, strict=True)):
            own = f"{path}/Part{part + 1}"
            meshes = [mesh for mesh, n in zip(prop.meshes, prop.parts, strict=True) if n == part]
            if not body.mass:  # a banner's top edge
                self._nodes.add(own, "Node3D", self._nodes.frame_at(body.pose), {})
            elif is_banner:
                self._add_flap(own, count, part, reach)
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

    def _add_flap(self, path: str, count: int, part: int, height: float) -> None:
        """Adds one flap of a banner. It is on no physics layer, so it gives way to everything."""
        body, drag = self._props.bodies[count], number(AIR_DRAG[PropShape.CLOTH])
        settings = {"collision_layer": "0", "linear_damp": drag, "angular_damp": drag}
        self._add_body(path, count, settings | _inertia(body, height))
        half, (row, column) = np.array([body.half[0], height / 2, 0]), divmod(part, COLUMNS)
        low = -half * (column > 0, row < ROWS - 1, 0) - (0, 0, PLANE_THICKNESS / 2)
        high = half * (column < COLUMNS - 1, 1, 0) + (0, 0, PLANE_THICKNESS / 2)
        _, up, back, position = self._nodes.frame_of(path)[:3].T
        place = {"position": position, "forward": -back, "up": up}
        # One that hangs into a wall would be thrown out of it.
        is_clear = self._space.is_clear(place, AreaBox(low, high))
        self._nodes.add_box(f"{path}/Shape", low, high, is_disabled=not is_clear)

    def _add_limb(self, path: str, count: int, length: float) -> None:
        body = self._props.bodies[count]
        drags = {"linear_damp": AIR_DRAG[PropShape.JOINT], "angular_damp": LIMB_DRAG}
        settings = {name: number(drag) for name, drag in drags.items()}
        self._add_body(path, count, settings | _inertia(body, length))
        self._nodes.add_ball(f"{path}/Shape", body.half[0])

    def _add_body(self, path: str, count: int, settings: Properties) -> None:
        """Adds a prop's body. It sleeps until it is touched, so that nothing rolls off a bank
        before a car comes. Only a single body that hangs from something fixed starts awake, to
        swing."""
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
            if not (item.hangs and len(item.group) == 1):
                self._sleepers.append(path)
            if item.hangs:  # or the project's damping would soon stop its swing
                properties |= {"linear_damp_mode": REPLACE, "angular_damp_mode": REPLACE}
        else:
            properties["collision_layer"] = str(SCENERY_LAYERS)
        kind = "RigidBody3D" if body.mass else "StaticBody3D"
        is_free = body.mass and not (body.posed or item.hangs)
        shift = _out_of_deck(item, self._level.course.road) if is_free else ZERO
        nodes.add_shifted(path, kind, body.pose, shift, properties | settings)
        self._paths[count] = path


def _metadata_of(prop: LevelProp, settings: Json) -> Properties:
    entry = {"kind": prop.kind, "name": prop.name, "properties": prop.properties} | settings
    return metadata(entry, *entry)


def _out_of_deck(item: Item, road: Road) -> Vec:
    """The shift that lifts a prop out of the road, as a drive does. Godot might otherwise push it
    through."""
    position, half = item.body.position, item.prop.half
    if not (found := road.below(add(position, WORLD_UP, min(item.reach, 1.0)))):
        return ZERO
    contact = road.locate(position, found)
    extent = float(np.abs(item.inward(contact.normal)) @ half) if item.is_box else item.reach
    return scale(contact.normal, max(extent - contact.height, 0.0))


def _inertia(body: Prop, length: float) -> Properties:
    """The inertia of a rod of this length. With that of its own small shape, a body's joints would
    not hold it."""
    return {"inertia": value("Vector3", [body.mass * length**2 / 3] * 3, digits=8)}
