"""A pool in a race: what its liquid and the bodies in it do to each other.

Places and velocities are in the pool's axes, from the middle of its surface at rest.
"""

from collections.abc import Iterable
from math import copysign, dist, exp, hypot, inf, pi, sqrt

import numpy as np
from numpy.typing import NDArray

from ..sim.base.tuning import GRAVITY, STEP
from ..sim.base.vec import WORLD_UP, ZERO, Vec, add, clamp, cross, length, scale, sub, unit
from . import buoyancy
from .item import Item
from .model import Pool
from .shallow_water import Footprints, ShallowWater
from .spray import Spray
from .volumes import within

CALM = 0.002  # m of wave that counts as none
ROCKING, CURRENT = 0.005, 0.15  # m of wave, and m/s of flow, that wake a body
FRICTION, THICKNESS = 0.2, 0.1  # 1/s on a flow, and the share of the pool's drag that adds to it
MAX_LIFT = 12.0  # g; a balloon would otherwise outrun the step
LEAST_DRAFT = 0.005  # m; anything lighter would bob faster than the step can follow
MAX_GRIP = 3.0  # times the pool's drag, on a light body that is pushed under
BOB_DAMPING = 0.3  # of critical, for the short waves that shallow water leaves out
SPREAD = 2.4  # a footprint's radius, in radii of its body; a narrow one would lift the body itself
MAX_COVER = 0.7  # of the pool's area that one body can take up
RIM_WIDTH, RIM_BRAKE = 0.5, 12.0  # m and m/s² within and by which the sides hold a floater back
# Between these speeds (m/s) along the surface, a body comes to skim it: it then meets the pool as
# if that were still. So a lap's time does not depend on waves, and is the same in the Godot game.
VEHICLE_SKIM, PROP_SKIM = (3.0, 6.0), (12.0, 24.0)
SPLASH, SPLASH_SPEEDS = 0.08, (1.8, 6.0)  # of the water pushed aside, as the speed goes over these

Heights = NDArray[np.float32]  # m over the level at rest; a bake keeps them for every frame


def _wave_share(item: Item, slow: float, fast: float) -> float:
    """Returns how much of the waves a body feels: 1 when it is slow, and 0 once it skims."""
    return clamp((fast - hypot(*item.body.velocity[:2])) / (fast - slow), 0.0, 1.0)


class WetBody:
    """A body in a pool or just over it, with the water that it last met there."""

    def __init__(self, volume: float, area: float, pool_area: float, level: float) -> None:
        """Starts out of the water. `area` is that of the body's widest section, in m²."""
        self.fit = min(MAX_COVER * pool_area / area, 1.0)  # the share of it that the pool holds
        self.volume, self.radius = volume, sqrt(area / pi)
        self.place, self.displaced = ZERO, 0.0  # m³
        self.written = (ZERO, 0.0)  # those two, as the water has them
        self.impulse = ZERO  # m³ of water times m/s, not yet handed on
        self.level = self.awake_level = level  # m, now and when it was last awake
        self.slope = self.flow = ZERO
        self.cover = 0.0  # m of water over its top

    @property
    def disturbance(self) -> float:
        """Roughly the meters by which the body has changed the surface since it was last
        written."""
        place, displaced = self.written
        moved = hypot(self.place[0] - place[0], self.place[1] - place[1]) / self.radius
        return (abs(self.displaced - displaced) + displaced * moved) / (pi * self.radius**2)


class Water:
    def __init__(self, pool: Pool, items: Iterable[Item] = ()) -> None:
        """Fills the pool level, around any of the items that are already in it."""
        self.pool, self._right = pool, cross(pool.pose.forward, WORLD_UP)
        self._surface = pool.pose._replace(position=add(pool.pose.position, WORLD_UP, pool.half[2]))
        self._range = length(pool.half)
        self.grid = grid = ShallowWater(pool.half, FRICTION + THICKNESS * pool.drag)
        self.spray = Spray(grid, pool.half)
        self.is_calm = True
        self.near_at = self._now = 0.0  # s: when it was last stirred up, or had a vehicle near
        self._crest = 0.0  # m
        self._wet_bodies: dict[Item, WetBody] = {}
        # Replaced and never changed, so a snapshot may keep it.
        self.heights: Heights = np.zeros(grid.shape, dtype=np.float32)
        for item in items:
            if item.prop.mass and (wet := self._wet_prop(item)):
                share = buoyancy.of_prop(item, -wet.place[2]).share
                wet.displaced = wet.volume * wet.fit * share
        self._write_bodies()
        grid.depth = np.maximum(grid.depth - grid.displaced, 0.0)

    @property
    def volume(self) -> float:
        """The pool's water in m³, including the spray."""
        return self.grid.volume + self.spray.volume

    @property
    def is_spent(self) -> bool:
        return not len(self.spray.drops) and self.grid.unrest() < CALM

    @property
    def elevation(self) -> float:
        """The height of its surface at rest, in track space."""
        return self._surface.position[2]

    def distance_to(self, point: Vec) -> float:
        offsets = zip(within(self.pool.pose, point), self.pool.half, strict=True)
        return hypot(*(max(abs(offset) - side, 0.0) for offset, side in offsets))

    def rocked(self) -> list[Item]:
        """Returns the bodies that waves have reached since they were last awake."""
        return [
            item
            for item, wet in self._wet_bodies.items()
            if (wet.displaced and length(wet.flow) > CURRENT)
            or (wet.cover <= 0 and abs(wet.level - wet.awake_level) > ROCKING)
        ]

    def holds(self, item: Item) -> bool:
        return item in self._wet_bodies

    def remove(self, item: Item) -> None:
        if (wet := self._wet_bodies.pop(item, None)) and wet.written[1]:
            self._stir()

    def soak_vehicle(self, hull: Item, height: float, volume: float) -> None:
        """Lifts, slows and carries a vehicle. `height` is from its middle to its top."""
        if not (wet := self._wet_body(hull, height, volume, volume / (2 * height) * 1.5)):
            return
        body, wave_share = hull.body, _wave_share(hull, *VEHICLE_SKIM)
        share = buoyancy.of_ball(height, wet.level * wave_share - wet.place[2]).share
        below = buoyancy.of_ball(height, -self.grid.rest_depth - wet.place[2]).share
        lift = min(self.pool.density * volume * share * hull.inverse_mass, MAX_LIFT)
        self._displace(wet, max(share - below, 0.0), self._inward(body.velocity))
        self._carry(hull, wet, lift, self.pool.drag * share, wave_share)

    def soak_prop(self, item: Item) -> float | None:
        """Lifts, slows and carries a prop. Returns its middle's height over the bottom, if it is
        in the pool."""
        if not (wet := self._wet_prop(item)):
            return None
        body, pool, wave_share = item.body, self.pool, _wave_share(item, *PROP_SKIM)
        normal = unit(add(WORLD_UP, self._outward(wet.slope), -wave_share))
        share, gain, moment = buoyancy.of_prop(item, wet.level * wave_share - wet.place[2], normal)
        self._displace(wet, share, self._inward(body.velocity))
        if share:
            ratio = pool.density * wet.volume * item.inverse_mass
            ratio = min(ratio, 2 * min(item.prop.half) / LEAST_DRAFT, MAX_LIFT / share)
            drag = max(pool.drag, FRICTION * wave_share) * clamp(
                ratio * share * wave_share, share, MAX_GRIP
            )
            stiffness = GRAVITY * ratio * gain * wave_share  # 1/s²
            # The second term makes up for the step by which the surface's answer lags.
            damping = 2 * BOB_DAMPING * sqrt(stiffness) + 2 * stiffness * STEP
            rising = body.velocity[2] - item.fall[2]
            body.velocity = add(body.velocity, WORLD_UP, rising * (exp(-damping * STEP) - 1))
            self._carry(item, wet, ratio * share, drag, wave_share)
            if item.is_box:
                spin = scale(body.angular_momentum, exp(-(drag + damping) * STEP))
                body.angular_momentum = add(spin, cross(moment, normal), GRAVITY * ratio * STEP)
            if ratio > 1 and wave_share:
                self._hold_at_rim(item, wet)
        return wet.place[2] + self.grid.rest_depth

    def step(self, now: float) -> None:
        self._now = now
        if self.is_calm:
            return
        grid, wet_bodies = self.grid, self._wet_bodies.values()
        self.spray.land(now)
        if footprints := self._write_bodies():
            grid.push(footprints, np.array([wet.impulse[1::-1] for wet in wet_bodies]))
        grid.advance(STEP)
        heights = grid.heights()
        self.heights, self._crest = heights.astype(np.float32), max(float(heights.max()), 0.0)
        samples = grid.sample(footprints, heights).tolist() if footprints else []
        for wet, (level, slope_y, slope_x, flow_y, flow_x) in zip(wet_bodies, samples, strict=True):
            wet.level, wet.impulse = level, ZERO
            wet.slope, wet.flow = (slope_x, slope_y, 0.0), (flow_x, flow_y, 0.0)

    def settle(self) -> None:
        """Brings the spray down and levels the surface. It then costs nothing until stirred."""
        self.spray.land(inf)
        self.grid.level()
        self.heights, self.is_calm = self.grid.heights().astype(np.float32), True
        level = float(self.heights.min())
        self._crest = max(level, 0.0)
        for wet in self._wet_bodies.values():
            wet.level, wet.slope, wet.flow = level, ZERO, ZERO

    def _stir(self) -> None:
        if self.is_calm:
            self.is_calm, self.near_at = False, self._now

    def _inward(self, vector: Vec) -> Vec:
        return within(self._surface._replace(position=ZERO), vector)

    def _outward(self, level: Vec) -> Vec:
        return add(scale(self._right, level[0]), self.pool.pose.forward, level[1])

    def _wet_prop(self, item: Item) -> WetBody | None:
        if dist(item.body.position, self.pool.pose.position) > (
            self._range + self._crest + item.reach
        ):
            self.remove(item)
            return None
        volume, least = item.prop.volume, min(item.prop.half)
        area = volume / (2 * least) * (1.0 if item.is_box else 1.5)
        return self._wet_body(item, buoyancy.half_height(item), volume, area)

    def _wet_body(self, item: Item, height: float, volume: float, area: float) -> WetBody | None:
        """Updates and returns an item's record, or drops it if the item is out of the water's
        reach."""
        place = x, y, z = within(self._surface, item.body.position)
        wide, long, deep = self.pool.half
        if abs(x) > wide or abs(y) > long or not -2 * deep - height < z < self._crest + height:
            self.remove(item)
            return None
        if not (wet := self._wet_bodies.get(item)):
            level = float(self.heights[self.grid.cell_at(x, y)])
            wet = self._wet_bodies[item] = WetBody(volume, area, 4 * wide * long, level)
        wet.place, wet.awake_level = place, wet.level
        wet.cover = wet.level - z - height
        return wet

    def _displace(self, wet: WetBody, share: float, velocity: Vec) -> None:
        """Sets the water that a body displaces, and throws spray if it is fast and near the
        surface."""
        displaced = wet.volume * wet.fit * share
        nearness = clamp(1 - wet.cover / wet.radius, 0.0, 1.0)
        swept = max(displaced - wet.displaced, 0.0)
        swept += nearness * displaced * hypot(*velocity[:2]) * STEP / (2 * wet.radius)
        wet.displaced = displaced
        if self.is_calm and wet.disturbance > CALM:
            self._stir()
        slow, fast = SPLASH_SPEEDS
        if swept and (force := min((length(velocity) - slow) / (fast - slow), 1.0)) > 0:
            self._stir()
            place = (*wet.place[:2], wet.level)
            self.spray.throw(self._now, SPLASH * force * swept, place, wet.radius, velocity)

    def _carry(self, item: Item, wet: WetBody, lift: float, drag: float, wave_share: float) -> None:
        """Pushes a body square to the surface by `lift` (g), and toward the flow by `drag` (1/s).
        `wave_share` is the share of the slope and the flow that count."""
        body = item.body
        drift = add(sub(body.velocity, item.fall), self._outward(wet.flow), -wave_share)
        lost = 1 - exp(-drag * STEP)
        normal = add(WORLD_UP, self._outward(wet.slope), -wave_share)
        body.velocity = add(add(body.velocity, drift, -lost), normal, GRAVITY * lift * STEP)
        if not self.is_calm:
            dragged = min(1 / (item.inverse_mass * self.pool.density), wet.volume * wet.fit)
            wet.impulse = scale(self._inward(drift), lost * dragged)

    def _hold_at_rim(self, item: Item, wet: WetBody) -> None:
        """Stops a floating body that drifts against a side, but not one that is knocked through."""
        body, margin = item.body, max(wet.radius, RIM_WIDTH)
        for axis, way in enumerate((self._right, self.pool.pose.forward)):
            place, side = wet.place[axis], self.pool.half[axis]
            if abs(place) > max(side - margin, side / 2):
                outward = self._inward(body.velocity)[axis] * copysign(1.0, place)
                braked = clamp(outward, 0.0, RIM_BRAKE * STEP)
                body.velocity = add(body.velocity, way, -copysign(braked, place))

    def _write_bodies(self) -> Footprints | None:
        if not self._wet_bodies:
            self.grid.displaced.fill(0.0)
            return None
        rows = []
        for wet in self._wet_bodies.values():
            wet.written = wet.place, wet.displaced
            rows.append((*wet.place[1::-1], SPREAD * wet.radius, wet.displaced))
        table = np.array(rows)
        footprints = Footprints(self.grid, table[:, :2], table[:, 2])
        self.grid.displace(footprints, table[:, 3])
        return footprints
