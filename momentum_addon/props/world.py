"""Simulates the props of one race."""

from collections import Counter
from collections.abc import Iterator, Sequence
from copy import copy
from math import dist, inf, prod, sqrt

from ..sim.base.body import Pose
from ..sim.base.tuning import BOOST_TIME, FIELD_HEIGHT, GRAVITY, STEP, VehicleKind
from ..sim.base.vec import WORLD_UP, ZERO, Vec, add, length, scale
from ..sim.drivers.racer import FALL_DEPTH, Racer
from ..sim.road.course import Course
from ..sim.vehicles.bumps import note_bump
from ..sim.vehicles.vehicle import Vehicle
from . import ground
from .climbable import ClimbableProps, is_climbable
from .collisions import MARGIN, resolve, touches
from .item import Item
from .model import Effect, Prop, Props, PropShape, Spring, Throw, Trigger
from .volumes import crosses
from .water import Water

WAKE_RANGE = 150.0  # m from a car within which props move
LOOK_EVERY = 12  # steps between looks at what is near
LOOK_AHEAD = 45.0  # m; more than a car and a prop close between looks
REST_TIME, FAR_TIME = 0.6, 6.0  # s that an island must be still, or far off, to sleep
STILL = 0.04  # m that an island may stray and still count as still
NUDGE = 0.5  # m/s at which a prop wakes those beside it
AIR_DRAG = {PropShape.CLOTH: 2.5, PropShape.JOINT: 0.3}  # 1/s
SHOTS, SHOT_RADIUS, SHOT_MASS = 8, 0.6, 120.0  # thrown balls; the oldest is used again
FALL = scale(WORLD_UP, -GRAVITY * STEP / 2)

Link = tuple[Item, Item, float, float, float]  # with the rest length, stiffness and damping


class Island:
    """Loose items joined by springs, which wake and sleep together."""

    def __init__(self, items: list[Item], links: list[Link]) -> None:
        self.items, self.links = items, links
        self.at_rest = all(item.prop.posed for item in items)  # else it wakes when a car nears
        self.awake = False
        self.still_since = self.near_at = 0.0
        self.corners: list[Vec] = []  # where its items were then

    def wake(self, now: float) -> None:
        self.awake, self.at_rest, self.near_at = True, False, now
        self.moved(now)
        for item in self.items:
            item.inverse_mass, item.fall = 1 / item.prop.mass, FALL

    def moved(self, now: float) -> None:
        self.still_since, self.corners = now, [_corner(item) for item in self.items]

    def sleep(self, at_rest: bool) -> None:
        self.awake, self.at_rest = False, at_rest
        for item in self.items:
            item.inverse_mass, item.fall, item.before = 0.0, ZERO, item.pose
            item.body.velocity = item.body.angular_momentum = ZERO


class World:
    def __init__(self, course: Course, props: Props) -> None:
        self._course, self._props = course, props
        self.items = [Item(prop) for prop in props.bodies]  # and then the thrown balls
        self.waters = [Water(pool, self.items) for pool in props.pools]
        self._highest_first = sorted(self.waters, key=lambda water: -water.elevation)
        self.fired: Counter[str] = Counter()  # times, by trigger
        self.thrown = 0  # balls so far
        self._fixed = [
            i for i in self.items if not i.prop.mass and i.prop.shape is not PropShape.CLOTH
        ]
        self._islands = islands_of(self.items, props.springs)
        self._island_of = {item: island for island in self._islands for item in island.items}
        self._hulls: dict[Racer, tuple[Vehicle, Item, Vec]] = {}  # and where it was a step ago
        self._near: dict[Racer, list[Item]] = {}
        self._fixed_near: dict[Item, list[Item]] = {}
        self._inside: set[tuple[Racer, int]] = set()
        self._steps = 0

    @property
    def time(self) -> float:
        """Seconds for which the props have run."""
        return self._steps * STEP

    @property
    def awake(self) -> list[Item]:
        return [item for island in self._islands if island.awake for item in island.items]

    def let_walkers_climb(self, racers: Sequence[Racer]) -> None:
        """Lets those on foot climb fixed boxes and planes, as they do the scenery."""
        boxes = list(filter(is_climbable, self.items))
        for racer in racers if boxes else ():
            if racer.kind is VehicleKind.ON_FOOT:
                racer.course = copy(racer.course)
                racer.course.scenery = ClimbableProps(boxes, racer.course.scenery)

    def throw(self, throw: Throw) -> None:
        pose = Pose(throw.position, (0.0, 1.0, 0.0), WORLD_UP)
        ball = Item(Prop("", PropShape.BALL, pose, (SHOT_RADIUS,) * 3, SHOT_MASS))
        ball.body.velocity = throw.velocity
        slot = len(self._props.bodies) + self.thrown % SHOTS
        for old in self.items[slot : slot + 1]:
            self._islands.remove(self._island_of.pop(old))
            self._take_from_pools(old)
        self.items[slot : slot + 1] = [ball]
        self._island_of[ball] = island = Island([ball], [])
        self._islands.append(island)
        island.wake(self.time)
        self.thrown += 1
        self._near.clear()

    def step(self, racers: Sequence[Racer]) -> None:
        if self._steps % LOOK_EVERY == 0:
            vehicles = [racer.vehicle.center for racer in racers]
            self._wake_and_sleep(vehicles)
            self._watch_pools(vehicles)
            self._near.clear()
            self._fixed_near.clear()
        self._steps += 1
        for island in self._islands:
            if island.awake and island.links:
                _pull(island.links)
        for racer in racers:
            self._meet_vehicle(racer)
        if awake := self.awake:
            self._collide(awake)
        for water in self.waters:
            water.step(self.time)

    def _wake_and_sleep(self, vehicles: list[Vec]) -> None:
        now = self.time
        for island in self._islands:
            if island.at_rest:
                continue
            position = island.items[0].body.position
            near = min((dist(position, vehicle) for vehicle in vehicles), default=inf) < WAKE_RANGE
            if not island.awake:
                if near:
                    island.wake(now)
                continue
            if near:
                island.near_at = now
            if max(map(dist, island.corners, map(_corner, island.items))) > STILL:
                island.moved(now)
            lost = position[2] < self._course.floor - 10 * FALL_DEPTH
            # A slow swing or bob strays little too, but is not over.
            patience = REST_TIME * (5 if island.links or self.waters else 1)
            if lost or now - island.still_since > patience:
                island.sleep(at_rest=True)
            elif now - island.near_at > FAR_TIME:
                island.sleep(at_rest=False)

    def _watch_pools(self, vehicles: list[Vec]) -> None:
        """Wakes the props that waves reach, and settles pools that are calm or far from any car."""
        for water in self.waters:
            if water.is_calm:
                continue
            if min(map(water.distance_to, vehicles), default=inf) < WAKE_RANGE:
                water.near_at = self.time
                for item in water.rocked():
                    self._wake(item)
            if self.time - water.near_at > FAR_TIME or water.is_spent:
                water.settle()

    def _pools_to_try(self, item: Item) -> Iterator[Water]:
        """Yields pools from the highest until one takes the item, so that only one lifts it."""
        is_taken = False
        for water in self._highest_first:
            if is_taken:
                water.remove(item)
            else:
                yield water
                is_taken = water.holds(item)

    def _take_from_pools(self, item: Item) -> None:
        for water in self.waters:
            water.remove(item)

    def _wake(self, item: Item) -> None:
        if not item.inverse_mass and (island := self._island_of.get(item)):
            island.wake(self.time)

    def _meet_vehicle(self, racer: Racer) -> None:
        vehicle = racer.vehicle
        known, hull, was = self._hulls.get(racer, (None, ground.EARTH, vehicle.center))
        if known is not vehicle:
            self._take_from_pools(hull)
            hull, was = _hull(vehicle), vehicle.center
            self._near.pop(racer, None)
        self._hulls[racer] = vehicle, hull, vehicle.center
        if racer not in self._near:
            self._near[racer] = [
                item
                for item in self.items
                if dist(item.body.position, vehicle.center) < item.reach + LOOK_AHEAD
                and not (racer.kind is VehicleKind.ON_FOOT and is_climbable(item))
            ]
        reach, inverse_mass = hull.reach + MARGIN + vehicle.speed * STEP, hull.inverse_mass
        for item in self._near[racer] if racer.is_solid else ():
            body = item.body
            near = reach + item.reach + (length(body.velocity) * STEP if item.inverse_mass else 0.0)
            if dist(body.position, vehicle.body.position) < near and (found := touches(hull, item)):
                self._wake(item)
                hull.inverse_mass = 0.0 if item.prop.shape is PropShape.CLOTH else inverse_mass
                impulse, give = resolve(hull, item, found), hull.inverse_mass + item.inverse_mass
                # By the energy that it takes, since a light prop hardly changes the car's speed.
                note_bump(vehicle, impulse * sqrt(hull.inverse_mass * give))
        hull.inverse_mass = inverse_mass
        for water in self._pools_to_try(hull):
            water.soak_vehicle(hull, vehicle.size[2] / 2, prod(vehicle.size) * vehicle.fullness)
        for number, trigger in enumerate(self._props.triggers):
            if not crosses(trigger.pose, trigger.half, was, vehicle.center, min(vehicle.size) / 2):
                self._inside.discard((racer, number))
            elif (racer, number) not in self._inside:
                self._inside.add((racer, number))
                self._fire(trigger, racer)

    def _fire(self, trigger: Trigger, racer: Racer) -> None:
        self.fired[trigger.name] += 1
        if trigger.effect is Effect.BOOST:
            racer.vehicle.boost = BOOST_TIME
        elif trigger.effect is Effect.SLOW:
            racer.vehicle.body.velocity = scale(racer.vehicle.body.velocity, trigger.keep)
            racer.vehicle.boost = 0.0
        elif trigger.effect is Effect.RESPAWN:
            racer.respawn()
        elif trigger.throw:
            self.throw(trigger.throw)

    def _collide(self, awake: list[Item]) -> None:
        """Collides and moves the awake items.

        Fixed things come last, so nothing is pushed through.
        """
        if any(item.prop.shape is not PropShape.CLOTH for item in awake):
            self._collide_loose(
                [i for i in self.items if i.prop.mass and i.prop.shape is not PropShape.CLOTH]
            )
        for item in awake:
            body, shape = item.body, item.prop.shape
            if drag := AIR_DRAG.get(shape):
                body.velocity = scale(body.velocity, 1 - drag * STEP)
            ground.locate(item, self._course)
            contact = item.contact
            held = contact and not item.hangs and contact.height < FIELD_HEIGHT + item.reach
            item.fall = scale(contact.normal, FALL[2]) if contact and held else FALL
            for water in self._pools_to_try(item):
                if (over := water.soak_prop(item)) is not None:
                    item.fall = FALL
                    ground.meet_plane(item, WORLD_UP, over)
            for _ in range(3):  # a bounce off one surface may be into another
                impulse = ground.meet_ground(item, self._course)
                reach = item.reach + MARGIN + length(body.velocity) * STEP
                for other in self._fixed_by(item) if shape is not PropShape.CLOTH else ():
                    if dist(body.position, other.body.position) < reach + other.reach:
                        impulse += resolve(item, other, touches(item, other))
                if impulse * item.inverse_mass < 2.0:
                    break
            item.move()

    def _fixed_by(self, item: Item) -> list[Item]:
        """Returns the fixed props that an item could reach within `LOOK_EVERY` steps."""
        if item not in self._fixed_near:
            position, reach = item.body.position, item.reach + LOOK_AHEAD
            self._fixed_near[item] = [
                other
                for other in self._fixed
                if dist(position, other.body.position) < reach + other.reach
            ]
        return self._fixed_near[item]

    def _collide_loose(self, items: list[Item]) -> None:
        """Collides the loose items with each other, finding near pairs by a sweep along X."""
        spans = []
        for number, item in enumerate(items):
            speed = length(item.body.velocity)
            reach = item.reach + MARGIN + speed * STEP
            spans.append((item.body.position[0] - reach, number, reach, speed, item))
        spans.sort()
        for index, (start, _, reach, speed, first) in enumerate(spans, 1):
            for other_start, _, other_reach, other_speed, second in spans[index:]:
                if other_start > start + 2 * reach:
                    break
                if (
                    (first.inverse_mass or second.inverse_mass)
                    and dist(first.body.position, second.body.position) < reach + other_reach
                    and not (first.group is second.group and first.prop.shape is PropShape.JOINT)
                ):
                    if max(speed, other_speed) > NUDGE:
                        self._wake(first)
                        self._wake(second)
                    resolve(first, second, touches(first, second))


def _hull(vehicle: Vehicle) -> Item:
    """Returns the item that props hit in place of a vehicle: three balls along its longest side."""
    wide, long, high = vehicle.size
    radius = wide / 2
    prop = Prop(
        "", PropShape.JOINT, vehicle.pose, (radius, radius, radius), vehicle.mass, bounce=0.1
    )
    hull, lift = Item(prop, vehicle.body), dist(vehicle.center, vehicle.body.position)
    spine = (0.0, long / 2 - radius, 0.0) if long > high else (0.0, 0.0, high / 2 - radius)
    hull.reshape([(add((0.0, 0.0, lift), spine, along), radius) for along in (-1, 0, 1)])
    hull.inverse_mass, hull.friction = 1 / vehicle.mass, 0.0
    return hull


def _corner(item: Item) -> Vec:
    """Returns a point of an item that moves whenever the item moves or turns."""
    position = item.body.position
    return add(position, item.outward(item.prop.half)) if item.is_box else position


def islands_of(items: list[Item], springs: Sequence[Spring]) -> list[Island]:
    ends = [(items[spring.first], items[spring.second]) for spring in springs]
    for a, b in ends:
        if a.prop.mass and b.prop.mass and a.group is not b.group:
            a.group += b.group
            for item in b.group:
                item.group = a.group
    islands = {i: Island(i.group, []) for i in items if i.prop.mass and i.group[0] is i}
    counts = Counter(item for pair in ends for item in pair)
    for (a, b), spring in zip(ends, springs, strict=True):
        if loose := [item for item in (a, b) if item.prop.mass]:
            # Any stiffer or more damped, and a ball's springs together would outrun the step.
            mass = 1 / sum(counts[item] / item.prop.mass for item in loose)
            stiffness = min(spring.stiffness, 1.5 * mass / STEP**2)
            damping = min(spring.damping, mass / STEP)
            islands[loose[0].group[0]].links.append((a, b, spring.rest, stiffness, damping))
            for item in loose[0].group if len(loose) == 1 else ():
                item.hangs = True
    return list(islands.values())


def _pull(links: list[Link]) -> None:
    """Applies the springs' forces. It is the hottest loop, so vectors are written out."""
    for first, second, rest, stiffness, damping in links:
        a, b = first.body, second.body
        (ax, ay, az), (bx, by, bz) = a.position, b.position
        x, y, z = bx - ax, by - ay, bz - az
        if far := sqrt(x * x + y * y + z * z):
            (ax, ay, az), (bx, by, bz) = a.velocity, b.velocity
            opening = ((bx - ax) * x + (by - ay) * y + (bz - az) * z) / far
            impulse = (stiffness * (far - rest) + damping * opening) * STEP / far
            p, q = impulse * first.inverse_mass, impulse * second.inverse_mass
            a.velocity = (ax + x * p, ay + y * p, az + z * p)
            b.velocity = (bx - x * q, by - y * q, bz - z * q)
