"""Where a car driven flat out rolls too fast, is pressed too hard, bottoms out or is thrown off."""

from collections.abc import Iterator
from math import degrees, sqrt, tau

import numpy as np

from ...common.arrays import Bools, Floats, Ints
from ...common.findings import Finding
from ...course.jumps import spans_flown
from ...course.route import TrackRoute
from ...sim.base.tuning import CAR_HEIGHT, GRAVITY, Tuning, VehicleKind
from ...sim.drivers.racer import Racer
from .limits import Limits
from .places import finding, stretches
from .trials import Trials

FELT = 4  # spans each way over which a load is averaged: the springs take up anything shorter
RUN_IN, RUN_OUT = 20, 40  # spans that a trial covers round a stretch
RAMP = 25  # spans before a gap in which leaving the road is the point
SUSPECT = 0.6  # of the springs' load from which a dip is tried, since they overshoot
SCRAPE = 0.5  # m/s that the hull must take in all to count as bottoming out


def spring_load(tuning: Tuning) -> float:
    """The m/s² into the road at which a hover car's hull touches it."""
    return (tau * tuning.spring_frequency) ** 2 * max(tuning.ride_height - CAR_HEIGHT / 2, 0.01)


def force_findings(trials: Trials, limits: Limits) -> Iterator[Finding]:
    """Yields the findings on roll, crests, dips and loads. The worst kinds come first, since one
    cause may show in several ways."""
    if trials.kind is VehicleKind.ON_FOOT:
        return
    has_springs = trials.kind is VehicleKind.HOVER  # the others keep to the road, or fly
    schedule, route, tuning = trials.schedule, trials.route, trials.course.tuning
    rows, speeds = route.rows, np.array(schedule.speeds)
    driven = _on_the_road(trials)
    window = route.around(np.arange(len(route))[:, None] + np.arange(-FELT, FELT + 1))

    def felt(per_meter: Floats) -> Floats:
        return np.where(driven, per_meter[window].mean(axis=1), 0.0)

    def peaks(values: Floats, limit: float) -> Iterator[tuple[int, Ints]]:
        for spans in stretches(route, values > limit):
            if trials.lap and _is_cut_short(route, spans):
                continue  # it is found whole on the main line
            top = spans[values[spans] > max(0.97 * values[spans].max(), limit)]
            yield int(top[len(top) // 2]), spans

    def warning(span: int, code: str, message: str, value: float, limit: float) -> Finding:
        return finding(route.row_at(span), "warning", code, message, float(value), float(limit))

    roll = np.abs(felt(rows.twist / rows.step)) * speeds
    for span, _ in peaks(roll, limits.roll_rate):
        rate, limit = degrees(roll[span]), degrees(limits.roll_rate)
        message = (
            f"The road at {{at}} rolls the car at {rate:,.0f}°/s; the limit is {limit:,.0f}°/s"
        )
        yield warning(span, "roll", message, rate, limit)

    pitch = felt(rows.pitch / rows.step)
    load, hold = pitch * speeds**2, (1 + tuning.adhesion) * GRAVITY  # m/s² into the road
    for span, spans in peaks(-load, hold) if has_springs else ():
        if any(racer.vehicle.contact is None for racer in _through(trials, spans, driven)):
            most = sqrt(hold / -pitch[span])
            message = (
                f"The crest at {{at}} throws the car off; it holds to {most:.0f} m/s, "
                f"and the car arrives at {speeds[span]:.0f}"
            )
            yield warning(span, "crest", message, speeds[span], most)

    springs = spring_load(tuning)
    for span, spans in peaks(load, SUSPECT * springs) if has_springs else ():
        if sum(racer.vehicle.floor_impact for racer in _through(trials, spans, driven)) > SCRAPE:
            radius = 1 / pitch[span]
            need = 1.2 * max(speeds[span] ** 2 / springs, radius)
            message = (
                f"The car bottoms out at {{at}}, where the road curves up at a radius of "
                f"{radius:,.0f} m; at {speeds[span]:.0f} m/s its springs need about {need:,.0f} m"
            )
            yield warning(span, "bottoming", message, radius, need)

    # m/s² across the road. In a pipe the car rides up the wall instead.
    cornering = felt(schedule.line.curvature * ~rows.pipe) * speeds**2
    for way, g, limit in (
        ("vertical", np.abs(1 + load / GRAVITY), limits.vertical_g),
        ("sideways", np.abs(cornering / GRAVITY), limits.sideways_g),
    ):
        for span, _ in peaks(g, limit):
            message = f"The {way} load at {{at}} is {g[span]:.1f} g; the limit is {limit:g} g"
            yield warning(span, "g", message, g[span], limit)


def _is_cut_short(route: TrackRoute, spans: Ints) -> bool:
    """Whether these spans reach an end of a stretch beyond which the road goes on."""
    main = route.course.road.main
    goes_on = main.closed or route.places[-1] != (main, main.spans - 1)
    return bool(spans[0] == 0 or (goes_on and spans[-1] == len(route) - 1))


def _on_the_road(trials: Trials) -> Bools:
    """Marks the spans that the car drives on, and does not fly over."""
    route = trials.route
    driven = np.full(len(route), True)
    for start, stop in route.gaps if trials.can_jump else ():
        flown = spans_flown(
            route, (start, stop), trials.schedule.speeds[start], trials.course.tuning
        )
        driven[route.around(np.arange(start - RAMP, start + flown + FELT))] = False
    return driven


def _through(trials: Trials, spans: Ints, driven: Bools) -> Iterator[Racer]:
    """Drives through these spans, and yields the racer after each step. It stops at a jump or the
    finish."""
    route = trials.route
    first = route.moved(int(spans[0]), -RUN_IN)
    while not driven[first] and first != spans[-1]:
        first = route.moved(first, 1)
    for racer, covered in trials.run(first, len(spans) + RUN_IN + RUN_OUT):
        if racer.timing.sprint_over or not driven[route.moved(first, covered)]:
            return
        yield racer
