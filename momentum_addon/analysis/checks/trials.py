"""Short runs of the chosen vehicle, so that a finding says what happens and not what might."""

from collections.abc import Iterator
from functools import cached_property
from math import inf

import numpy as np

from ...common.arrays import Floats
from ...course.line import DrivingLine
from ...course.planning import Schedule, flat_out, flown, plan_of, with_thrust
from ...course.racing_line import standing_speeds
from ...course.route import TrackRoute
from ...sim.base.tuning import VehicleKind
from ...sim.drivers.kinds import make_bot
from ...sim.drivers.racer import Racer, Start

MAX_TIME = 20.0  # s


class Trials:
    """Runs along stretches of one line, by a driver who brakes for corners alone."""

    route: TrackRoute
    schedule: Schedule

    def __init__(self, line: DrivingLine, lap: "Trials | None" = None) -> None:
        """If the line is only a stretch, it is entered at the speeds of the whole `lap`."""
        self.course, self.lap = line.route.course, lap
        if lap:
            self._entry = lap.route.span_near(*line.route.places[0])
            line = line.excerpt(np.arange(len(line.route)), lap.schedule.speeds[self._entry])
        self.route, self.kind = line.route, self.course.tuning.handling
        self.schedule = flown(line) if self.kind is VehicleKind.FLYER else flat_out(line)
        # A flyer has no weight, and a walker no speed.
        self.can_jump = self.kind not in (VehicleKind.FLYER, VehicleKind.ON_FOOT)

    @cached_property
    def standing_speeds(self) -> Floats:
        """The speed in each span on the lap from the grid."""
        if not self.lap:
            return standing_speeds(self.schedule)
        entry = float(self.lap.standing_speeds[self._entry])
        line = self.schedule.line.excerpt(np.arange(len(self.route)), entry)
        return np.array(with_thrust(self.schedule.limits, line))

    def arrivals(self, span: int) -> tuple[float, float]:
        """The speed in a span on the lap from the grid, and on later laps."""
        first = float(self.standing_speeds[span])
        return first, max(first, self.schedule.speeds[span] * self.course.road.main.closed)

    def run(
        self, first: int, count: int, speed: float | None = None
    ) -> Iterator[tuple[Racer, int]]:
        """Drives `count` spans from `first`, or until the racer is lost. After each step it yields
        the racer and the spans covered. A `speed` replaces the schedule's."""
        schedule, route = self.schedule, self.route
        last = first + count + 1
        spans = route.around(np.arange(first, last if route.closed else min(last, len(route))))
        limits = np.array([speed or schedule.limits[span] for span in spans.tolist()])
        # These limits already leave room to brake.
        part = Schedule(schedule.line.excerpt(spans), limits, limits, np.full(len(spans), inf))
        path, row = part.route.places[0]
        distance, lateral = path.rows.distance[row] + path.step_at(row) / 2, part.line.offsets[0]
        entry = speed or schedule.speeds[spans[0]]
        racer = Racer(self.course, "", Start(path.number, distance, float(lateral), entry))
        bot, covered = make_bot(racer, plan_of(part), []), 0
        while racer.time < MAX_TIME and covered < count:
            racer.step(bot.decide())
            if racer.respawns:
                return
            covered, _ = part.route.follow(covered, racer.position, racer.vehicle.contact)
            yield racer, covered
