"""Chooses a bot's branches and swings. Swings are tried out in the simulation itself."""

from collections.abc import Generator, Iterator
from dataclasses import replace
from math import inf

import numpy as np

from ..common import arrays
from ..sim.base.vec import Vec
from ..sim.drivers.bot import Bot
from ..sim.drivers.racer import Racer, Start
from ..sim.road.course import Course
from ..track.ribbon.junctions import Branch
from .line import best_line
from .planning import Plan, Swing, grip_speeds, lined_up, make_plan
from .route import Route, choices

ABEAM = 0.25  # cosine; a rope nearer the car's side than this can carry it round
MIN_SWING = 0.6  # rad
SPEED_GAINS = (2.6, 2.1, 1.7, 1.35, 1.0)  # over the corner's speed without the hook
EARLY_RELEASES = (0.0, 0.08, 0.16)  # s
TRIAL_RUN = 150  # spans before and after a swing that a trial covers
RUN_OFF = 200  # spans beyond that, which it may have to brake for
TRIAL_TIME = 20.0  # s
SWING_ROOM = 1.5  # m from the middle of the car to an edge


class Strategy:
    """Remembers what it has worked out, so a field of bots shares the trials."""

    def __init__(self, course: Course, use_hook: bool = True) -> None:
        self._course = course
        self._use_hook = use_hook
        self._best: dict[tuple[Branch, ...], Plan] = {}

    def plan(self, skill: float = 1.0, contrary: bool = False) -> Plan:
        """The fastest way round or, if `contrary`, the other way at each fork that allows it."""
        taken: tuple[Branch, ...] = ()
        for branch in choices(self._course):
            without, with_it = self.along(taken).time, self.along((*taken, branch)).time
            if (with_it < without) != (contrary and max(without, with_it) < inf):
                taken = (*taken, branch)
        best = self.along(taken)
        return best if skill == 1 else make_plan(self._course, best.line, skill, best.swings)

    def along(self, branches: tuple[Branch, ...]) -> Plan:
        for _ in self.work_out(branches):
            pass
        return self._best[branches]

    def work_out(self, branches: tuple[Branch, ...]) -> Iterator[None]:
        """Prepares `along`, and pauses after each trial."""
        if branches in self._best:
            return
        course = self._course
        plan = make_plan(course, best_line(course, Route(course, branches)))
        for anchor in course.markers.anchors if self._use_hook else ():
            for arc in _arcs_round(plan.route, anchor, course.tuning.hook_range):
                taken = any(s.start < arc[1] and arc[0] < s.stop for s in plan.swings)
                if not taken and (swing := (yield from self._best_swing(plan, anchor, arc))):
                    plan = make_plan(course, lined_up(plan.line, swing), 1.0, (*plan.swings, swing))
        self._best[branches] = plan

    def _best_swing(
        self, plan: Plan, anchor: Vec, arc: tuple[int, int]
    ) -> Generator[None, None, Swing | None]:
        """None if the corner is no faster on the rope."""
        course, route = self._course, plan.route
        first, last = arc[0] - TRIAL_RUN, arc[1] + TRIAL_RUN + RUN_OFF
        if not route.closed:
            first, last = max(first, 0), min(last, len(route))
        line = plan.line.excerpt(route.around(np.arange(first, last)))
        earlier = [_shifted(s, -first) for s in plan.swings if first <= s.start and s.stop <= last]
        speed = plan.speeds[first % len(route)]
        finish = min(arc[1] + TRIAL_RUN, last - 10) - first
        best, to_beat = None, self._trial(make_plan(course, line, 1.0, earlier), speed, finish)
        for swing in self._swings(route, anchor, arc):
            yield
            here = _shifted(swing, -first)
            tried = make_plan(course, lined_up(line, here), 1.0, (*earlier, here))
            if (time := self._trial(tried, speed, finish)) < to_beat:
                best, to_beat = swing, time
            elif best and swing.speed < best.speed:
                break  # slower ones will not do better
        return best

    def _swings(self, route: Route, anchor: Vec, arc: tuple[int, int]) -> Iterator[Swing]:
        tuning, rows = self._course.tuning, route.rows
        spans = np.arange(*arc) % len(route)
        corner = float(grip_speeds(rows.bend[spans] / rows.step[spans], tuning).min())
        # The reel draws the car inward, so it starts wide.
        room = max(float(rows.reach[spans].min()) - 3.0, 0.0)
        side = -float(np.sign(rows.bend[spans].sum()))
        for speed in sorted(
            {min(corner * gain, tuning.top_speed) for gain in SPEED_GAINS}, reverse=True
        ):
            reeled = tuning.reel_speed * rows.step[spans].sum() / speed
            swing = Swing(anchor, *arc, speed, side * min(reeled / 2, room))
            for early in EARLY_RELEASES:
                yield replace(swing, stop=max(arc[1] - round(early * speed), arc[0] + 1))

    def _trial(self, plan: Plan, speed: float, finish: int) -> float:
        """Seconds from the first span to the `finish`; infinite unless the run is clean."""
        start = flying_start(plan, 0)._replace(speed=min(speed, plan.limits[0]))
        racer = Racer(self._course, "", start)
        bot = Bot(racer, plan)
        swung = {span for swing in plan.swings for span in range(swing.start, swing.stop)}
        may_fly = not plan.route.solid.all()
        while racer.time < TRIAL_TIME and not (racer.respawns or racer.wall_hits):
            racer.step(bot())
            place = racer.car.place
            if place and bot.span >= finish:
                return racer.time
            # A run that only just comes off would not in a race.
            if bot.span in swung and not may_fly and not (place and place.wall_gap > SWING_ROOM):
                break
        return inf


def _shifted(swing: Swing, by: int) -> Swing:
    return replace(swing, start=swing.start + by, stop=swing.stop + by)


def flying_start(plan: Plan, span: int) -> Start:
    """On the plan's line, at its speed."""
    path, row = plan.route.places[span]
    distance = float(path.ribbon.distance[row] + path.ribbon.step[row] / 2)
    return Start(path.number, distance, float(plan.line.offsets[span]), plan.speeds[span])


def _arcs_round(route: Route, anchor: Vec, hook_range: float) -> list[tuple[int, int]]:
    """Stretches that bend round the anchor, so that a taut rope would follow the road."""
    rows = route.rows
    offset = anchor - rows.position[:-1]
    distance = arrays.norm(offset)
    inward = arrays.dot(offset, rows.binormal[:-1]) * rows.bend / rows.step  # 1 at the centre
    abeam = np.abs(arrays.dot(offset, rows.forward[:-1])) < ABEAM * distance
    arcs = arrays.runs(abeam & (distance < 0.95 * hook_range) & (inward > 0.5), route.closed)
    return [
        (start, stop)
        for start, stop in arcs
        if abs(np.take(rows.bend, np.arange(start, stop), mode="wrap").sum()) > MIN_SWING
        and stop - start < len(route) / 2
    ]
