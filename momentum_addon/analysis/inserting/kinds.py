"""The kinds of piece: the sizes that suit the car's speed, and how each may be bent to fit.

Each starts as the generator lays it on level ground. Its stiffnesses and its goals' weights say
what should give way first.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from math import atan, exp, sin, sqrt, tau
from typing import ClassVar, NamedTuple

import numpy as np

from ...common.arrays import Floats, smoothstep
from ...course.planning import CRESTING, MAX_ROLL_RATE, grip_speeds
from ...layouts.generator import stunts
from ...layouts.generator.generating import headroom_for
from ...layouts.generator.pieces import Piece, node_at, segments_of, spline_of
from ...sim.base.tuning import GRAVITY, Tuning, VehicleKind
from ...sim.road.plans import with_braking
from ...track.build import build_track
from ...track.curve.bezier import ArcLengths
from ...track.ribbon.settings import Section, TrackSettings
from ...track.world.clearway import axes_of
from ..checks.forces import spring_load
from ..checks.limits import Limits
from . import goals, rods
from .clearing import VERGE
from .rods import FORWARD, PITCH, RIGHT, STEPS, TWIST, YAW, Blank, Goal, Rod
from .room import Berth, rates_of

Sizes = dict[str, float]  # m, by name
SPARE = 0.8  # share of the springs' greatest load that a piece may use
PEAK_ROLL = 1.5 * tau  # the peak rad/m of an eased whole turn, times its length
GUARD = 12.0  # m from the last old point to the first new one, which carries on its tilt
UNBANKING = 0.25  # of a piece's length at each end, in which the old road's banking fades
MIN_RADIUS = 1.5  # road widths, of any bend in a piece
MAX_TWIST = 1.6  # rad for each road width of length


class Fitted(NamedTuple):
    """A piece that has been bent to fit its berth."""

    rod: Rod
    strain: float
    gap: tuple[float, float] | None = None  # m along the rod


@dataclass(frozen=True)
class PieceKind(ABC):
    """A kind of piece in one berth. A lower `pace` asks less of it, such as a shorter jump."""

    berth: Berth
    pace: float = 1.0

    label: ClassVar[str]
    size_names: ClassVar[tuple[str, ...]]  # apart from the length, which they all have
    sides: ClassVar[tuple[int, ...]] = (1, -1)  # 1 is left
    paces: ClassVar[tuple[float, ...]] = (1.0,)  # to try in turn
    least_widths: ClassVar[float]  # of length, below which it is not tried
    adds_points: ClassVar[bool] = True
    needs_upright: ClassVar[bool] = False

    @property
    def tuning(self) -> Tuning:
        return self.berth.traffic.tuning

    @property
    def least_length(self) -> float:
        return self.least_widths * self.berth.width

    @abstractmethod
    def length(self, given: Sizes) -> float:
        """Returns the meters of old road that the piece would take, given unlimited room."""

    @abstractmethod
    def sizes(self) -> Sizes:
        """Returns the piece's default sizes, apart from its length."""

    @abstractmethod
    def fit(self, sizes: Sizes, side: int) -> Fitted | None:
        """Bends the piece from one end of the berth to the other. Returns None if it cannot."""

    def doubt(self, fitted: Fitted) -> str:
        """Returns why a car may not get through the piece, or "" if it should."""
        along, (lip, far_side) = fitted.rod.distance, fitted.gap or (0.0, 0.0)
        is_road = (along[1:] <= lip) | (along[:-1] >= far_side)
        rates, width = np.abs(fitted.rod.rates[is_road]), self.berth.width
        if rates[:, [PITCH, YAW]].max() * MIN_RADIUS * width > 1:
            return f"bends at a radius of only {1 / rates[:, [PITCH, YAW]].max():,.0f} m"
        speeds = _speeds(fitted.rod, self.berth.entry_speeds[1], self.tuning)[is_road]
        loads = fitted.rod.rates[is_road, PITCH] * speeds**2
        if self.tuning.handling is VehicleKind.HOVER and loads.max() > self._bearable:
            return f"is too tight for {speeds[loads.argmax()]:.0f} m/s, so the car will bottom out"
        return "twists very sharply" if rates[:, TWIST].max() * width > MAX_TWIST else ""

    def _speed_after(self, meters: float) -> float:
        """Returns the fastest car's speed after so many more meters at full thrust."""
        top, speed = self.tuning.top_speed, self.berth.fastest
        fade = exp(-2 * self.tuning.acceleration * meters / top**2)
        return max(sqrt(max(top**2 - (top**2 - speed**2) * fade, 0.0)), speed)

    @property
    def _bearable(self) -> float:
        """The m/s² at which the car bottoms out, which is lower on the side of a pipe."""
        return spring_load(self.tuning) * (1.0 if self.berth.is_flat else 0.8)

    def _dip_radius(self, speed: float) -> float:
        return speed**2 / min(SPARE * self._bearable, 0.9 * Limits.vertical_g * GRAVITY)

    def _crest(self, speed: float) -> float:
        """Returns the rate of pitch at which a car at this speed would leave the road."""
        return -CRESTING * (1 + self.tuning.adhesion) * GRAVITY / speed**2

    def _blank(self, piece: Piece, easing: float, rolls: int = 0) -> Blank:
        """Makes an unbent rod from a stunt as the generator lays it, with the old road's banking
        faded out and back in."""
        spline = spline_of(piece.nodes)
        section = Section(0, 0, len(piece.nodes) - 1, rolls=rolls)
        road = build_track([spline], TrackSettings(width=1.0), [section]).main
        angles = rates_of(road)[:-1] * road.step[:, None]
        rates = rods.eased_rates(road.distance, angles, easing)
        reach = UNBANKING * sqrt(self.berth.length * road.length)
        fading = np.diff(smoothstep((np.linspace(0, road.length, STEPS + 1) - GUARD / 2) / reach))
        first, last = self.berth.banking
        rates[:, TWIST] += (last * fading[::-1] - first * fading) * STEPS / road.length
        return Blank(rates, road.length, (1.0, 1.0, 1.0, 3.0))

    def _bent(self, blank: Blank, wanted: list[Goal], carry_on: float = 0.5) -> Fitted | None:
        berth = self.berth
        wanted = [*wanted, goals.carrying_on(berth.rates[[0, -1]], carry_on)]
        if berth.is_upright:
            wanted.append(goals.above(berth.rows.position[:, 2].min() - 0.3))
        ends = berth.rows.position[[0, -1]], axes_of(berth.rows)[[0, -1]]
        found = rods.bent(blank, *ends, wanted)
        return Fitted(*found) if found else None


def _start() -> Piece:
    return Piece([node_at((0.0, 0.0, 0.0), 0.0)])


class LoopKind(PieceKind):
    label, size_names, least_widths = "Loop", ("radius",), 4.0
    paces = (1.0, 0.7)  # the lower sets its two ends further apart

    def length(self, given: Sizes) -> float:
        return 3.2 * (self.sizes() | given)["radius"]

    def sizes(self) -> Sizes:
        radius = least = self.berth.width * (3.0 if self.berth.is_enclosed else 2.0)
        for _ in range(3):  # a larger loop gives the car longer to speed up
            radius = max(self._dip_radius(self._speed_after(7 * radius)), least)
        return {"radius": radius}

    def fit(self, sizes: Sizes, side: int) -> Fitted | None:
        berth, radius, piece = self.berth, sizes["radius"], _start()
        stunts.loop(piece, berth.length / 2, radius, 0.0, 0.0)
        blank = self._blank(piece, min(0.9 * berth.length, 3 * radius))
        apart = (berth.width * (1.2 if berth.is_enclosed else 1.0) + 6 * VERGE) / self.pace
        wanted = [
            goals.crossing_itself(-side * berth.middle[1], apart),
            goals.rate_within(PITCH, 0.0, 1 / radius, 12.0),
            goals.square_to(STEPS // 2, FORWARD, berth.middle[1], 1.5),
        ]
        wanted += [goals.through_vertical] * berth.is_level
        return self._bent(replace(blank, stiffness=(1.0, 0.7, 3.0, 3.0)), wanted)


class RollKind(PieceKind):
    """A barrel roll. It changes no point, since its section's `rolls` turn the old road."""

    label, size_names, least_widths = "Barrel Roll", (), PEAK_ROLL / MAX_TWIST
    adds_points = False

    def length(self, given: Sizes) -> float:
        return max(PEAK_ROLL * self.berth.fastest / MAX_ROLL_RATE, 8 * self.berth.width)

    def sizes(self) -> Sizes:
        return {}

    def fit(self, sizes: Sizes, side: int) -> Fitted | None:
        berth, angles = self.berth, np.zeros((STEPS + 1, 3))
        angles[:, TWIST] = -side * tau * smoothstep(np.linspace(0, 1, STEPS + 1))
        turns, steps = rods.turns(angles), np.full(STEPS, berth.length / STEPS)
        rates = (turns @ berth.rates[..., None])[:-1, :, 0] + np.diff(angles, axis=0) / steps[0]
        rod = Rod(rates, steps, berth.rows.position, turns @ axes_of(berth.rows))
        # It rolls into a bend first, so that the car has slowed before it faces out of it.
        return Fitted(rod, float(-rates[:, PITCH].clip(max=0) @ np.linspace(1, 0, STEPS)))


class CorkscrewKind(PieceKind):
    label, size_names, least_widths = "Corkscrew", ("radius",), 6.0
    paces = (1.0, 0.7)
    ON_ITS_SIDE = 0.326  # of its length, where an eased turn is a quarter done

    def length(self, given: Sizes) -> float:
        return max(RollKind(self.berth).length(given), 14 * given.get("radius", 0.0))

    def sizes(self) -> Sizes:
        berth = self.berth
        bearable = (berth.length / PEAK_ROLL) ** 2 / self._dip_radius(berth.fastest)
        radius = self.pace * min(bearable, berth.length / 14)
        return {"radius": max(radius, 0.3 * berth.width)}

    def fit(self, sizes: Sizes, side: int) -> Fitted | None:
        berth, radius, piece = self.berth, sizes["radius"], _start()
        stunts.corkscrew(piece, berth.length, radius, side)
        blank = self._blank(piece, berth.length / 10, rolls=side)
        middle, left, up = berth.middle
        sides = [round(share * STEPS) for share in (self.ON_ITS_SIDE, 1 - self.ON_ITS_SIDE)]
        places = berth.rows.position[sides] + side * radius * np.outer((1, -1), left)
        wanted = [
            goals.passing(STEPS // 2, middle + 2 * radius * up, up),
            goals.rate_within(PITCH, 0.0, 1 / self._dip_radius(berth.fastest), 8.0),
            *(
                goals.passing(step, place, left, 0.15)
                for step, place in zip(sides, places, strict=True)
            ),
            goals.rate_within(YAW, 0.0, 0.0, 2.0),
        ]
        return self._bent(replace(blank, stiffness=(0.5, 1.5, 0.5, 5.0)), wanted)


class HelixKind(PieceKind):
    label, size_names, least_widths = "Helix", ("radius", "height"), 5.0
    paces = (0.6, 0.5, 0.75, 0.42)

    def length(self, given: Sizes) -> float:
        sizes = self.sizes() | given
        return max(2.8 * sizes["radius"], 14 * sizes["height"])

    def sizes(self) -> Sizes:
        berth = self.berth
        radius = (
            self.pace * min(berth.fastest, self.tuning.top_speed)
        ) ** 2 / self.tuning.cornering
        return {
            "radius": max(radius, 5 * self.pace * berth.width),
            "height": max(headroom_for(berth.width, False), 1.8 * berth.width * berth.is_enclosed),
        }

    def fit(self, sizes: Sizes, side: int) -> Fitted | None:
        berth, radius, piece = self.berth, sizes["radius"], _start()
        stunts.helix(piece, (berth.length / 2,) * 2, radius, side * tau, 0.0)
        blank = self._blank(piece, min(0.9 * berth.length, 3 * radius))
        up = berth.middle[2]
        descends = (berth.rows.position[-1] - berth.rows.position[0])[2] * up[2] < -2
        up = goals.SKY * np.sign(up[2]) if berth.is_level else up
        shares = np.array([0.3, 0.5, 0.7])
        rises = sizes["height"] * (1 - shares if descends else shares)
        places = berth.middle[0] + rises[:, None] * up
        climbing = zip((shares * STEPS).astype(int).tolist(), places, strict=True)
        wanted = [
            goals.crossing_itself(-up if descends else up, sizes["height"]),
            goals.rate_within(
                PITCH, self._crest(sqrt(radius * self.tuning.cornering)), np.inf, 5.0
            ),
            *(goals.passing(step, place, up, 0.15) for step, place in climbing),
            goals.rate_within(YAW, -1 / radius, 1 / radius, 5.0),
        ]
        return self._bent(replace(blank, stiffness=(1.5, 4.0, 1.0, 1.5)), wanted)


class ChicaneKind(PieceKind):
    label, size_names, least_widths = "Chicane", ("offset",), 4.0
    paces = (1.0, 0.7)

    def length(self, given: Sizes) -> float:
        radius = max((0.7 * self.berth.fastest) ** 2 / self.tuning.cornering, 4 * self.berth.width)
        return 5 * sqrt(radius * given.get("offset", 1.5 * self.berth.width))

    def sizes(self) -> Sizes:
        return {"offset": self.pace * min(1.5 * self.berth.width, self.berth.length / 8)}

    def fit(self, sizes: Sizes, side: int) -> Fitted | None:
        berth, offset, piece = self.berth, sizes["offset"], _start()
        run = berth.length / 16
        angle = 2 * atan(2 * offset / (berth.length - 2 * run))
        piece.straight(run, 0.0)
        stunts.chicane(piece, (berth.length - 2 * run) / (4 * sin(angle)), side * angle, 2.0, 0.0)
        piece.straight(run, 0.0)
        middle, left, up = berth.middle
        wanted = [
            goals.passing(STEPS // 2, middle + side * offset * left, left),
            goals.passing(STEPS // 2, middle, up),
        ]
        blank = replace(self._blank(piece, 2 * run), stiffness=(2.0, 3.0, 1.0, 3.0))
        return self._bent(blank, wanted, 0.3)


class JumpKind(PieceKind):
    """A jump whose far side lies a little under the slowest car's flight, so that every car lands
    on the road."""

    label, size_names, least_widths, sides = "Jump", ("gap", "height"), 4.0, (1,)
    paces, needs_upright = (1.0, 0.8, 0.64, 0.5), True
    AIR_TIME = 0.55  # s
    SLACK = 0.5  # m from the slowest flight down to the far side
    LINED_UP = 0.3  # s of straight road before the lip, and after the far side
    SETTLING = 1.2  # s of extra run-up, for a car to come down from the side of a pipe

    @property
    def speed(self) -> float:
        """The m/s at the lip that the jump is made for, which a car reaches on its first lap."""
        slowest = self.berth.traffic.slowest[self.berth.spans[STEPS // 2]]
        return float(self.pace * min(slowest, self.tuning.top_speed))

    @property
    def settling(self) -> float:
        return 0.0 if self.berth.is_flat else self.SETTLING * self.berth.fastest

    @property
    def least_length(self) -> float:
        return super().least_length + 2 * self.settling

    def length(self, given: Sizes) -> float:
        ramps = max(2.4 * self.berth.fastest, 60 * given.get("height", 0.0), 8 * self.berth.width)
        return ramps + given.get("gap", 0.0) + 1.5 * self.settling

    def sizes(self) -> Sizes:
        length = self.berth.length - self.settling
        gap = min(self.AIR_TIME * self.speed, 0.3 * length)
        return {"gap": gap, "height": min(length / 75, 4.0)}

    def fit(self, sizes: Sizes, side: int) -> Fitted | None:
        berth, gap, height, piece = self.berth, sizes["gap"], sizes["height"], _start()
        spare = berth.length - gap - self.settling
        if spare < max(berth.length / 4, 8 * height) or not berth.is_upright:
            return None
        run, ramp, landing = 0.1 * spare + self.settling, 0.36 * spare, 0.54 * spare
        fall, grade = GRAVITY * (gap / self.speed) ** 2 / 2, 1.6 * height / ramp
        rise = grade * gap - fall - self.SLACK
        stunts.jump(piece, (run, ramp, gap, landing), (grade, grade - 1.6 * fall / gap), rise)
        blank = self._blank(piece, 0.0)
        along = np.cumsum(ArcLengths(segments_of(piece.nodes)).lengths)
        ends = along[piece.gaps[0] - 1 :][:2] / along[-1]
        shares = (np.arange(STEPS) + 0.5) / STEPS
        outside = np.maximum(ends[0] - self.settling / berth.length - shares, shares - ends[1])
        straight = min(self.LINED_UP * self.speed, spare / 6) / berth.length
        freedom = smoothstep(outside / straight - 0.5)
        lip = round(ends[0] * STEPS)
        wanted = [
            goals.square_to(lip, RIGHT, goals.SKY, 100.0),
            goals.passing(lip, berth.rows.position[lip] + height * goals.SKY, goals.SKY),
            goals.rate_within(
                PITCH, np.where(freedom, self._crest(self.speed), -np.inf), np.inf, 4
            ),
        ]
        blank = replace(blank, stiffness=(1.5, 1.0, 1.0, 4.0), freedom=freedom)
        fitted = self._bent(blank, wanted, 0.1)
        if not fitted:
            return None
        start, stop = np.interp(ends * STEPS, np.arange(STEPS + 1), fitted.rod.distance)
        return fitted._replace(gap=(start, stop))

    def doubt(self, fitted: Fitted) -> str:
        assert fitted.gap
        speed = _speeds(fitted.rod, self.berth.entry_speeds[0], self.tuning)[
            fitted.rod.distance.searchsorted(fitted.gap[0]) - 1
        ]
        if speed < 0.92 * self.speed:
            return f"is made for {self.speed:.0f} m/s, and the car arrives at {speed:.0f} m/s"
        return super().doubt(fitted)


def _speeds(rod: Rod, entry: float, tuning: Tuning) -> Floats:
    """Returns the speed at the end of each step, for a car that keeps to the middle."""
    braking = (2 * tuning.deceleration * rod.steps).tolist()
    limits = with_braking(grip_speeds(rod.rates[:, YAW], tuning).tolist(), braking, closed=False)
    speeds = [entry]
    for limit, step in zip(limits, rod.steps.tolist(), strict=True):
        gained = speeds[-1] ** 2 + 2 * tuning.thrust_at(speeds[-1], 1.0) * step
        speeds.append(min(sqrt(gained), limit))
    return np.array(speeds[1:])


KINDS: dict[str, type[PieceKind]] = {
    "LOOP": LoopKind,
    "CORKSCREW": CorkscrewKind,
    "ROLL": RollKind,
    "JUMP": JumpKind,
    "HELIX": HelixKind,
    "CHICANE": ChicaneKind,
}
