"""Chooses the bots' way at each fork, and bakes their plans.

Each choice is made, and each other way is planned, on the stretch round its branch alone. So the
work grows with the length of road, and not with that times the number of branches.
"""

from collections.abc import Generator

import numpy as np

from ..common.arrays import Ints
from ..common.work import to_the_end
from ..sim.base.tuning import VehicleKind
from ..sim.road.plans import Detour, Plans, Waypoint
from ..track.meetings.junctions import Branch
from .lanes import with_lanes
from .line import CUT_END, DrivingLine, best_line
from .planning import Schedule, flown, make_schedule, waypoints_of
from .route import choices, compatible, route_by, skipped_by
from .stretches import LapStretches, are_near
from .swings import excerpt, with_swings
from .track_course import TrackCourse

Work = Generator[None, None, Schedule]


def bake_plans(course: TrackCourse, known: "Strategy | None" = None) -> Generator[None, None, None]:
    """Gives the course its plans, unless it has them. A `known` strategy is reused if it suits the
    vehicle."""
    if not course.plans:
        own = Strategy(course, course.tuning.handling is VehicleKind.HOVER)
        course.plans = yield from (
            known if known and known.use_hook == own.use_hook else own
        ).baking()


class Strategy:
    """Plans laps and stretches of one course, and remembers them. Its generators pause after each
    trial."""

    def __init__(self, course: TrackCourse, use_hook: bool = True) -> None:
        self._course = course
        self.use_hook = use_hook and bool(course.markers.anchors)
        self._laps: dict[tuple[Branch, ...], Schedule] = {}
        # By the lap that they meet, their branches, their first row and their number of rows.
        self._stretches: dict[tuple[Schedule, tuple[Branch, ...], int, int], Schedule] = {}
        self._verdicts: dict[Branch, tuple[bool, bool]] = {}

    def along(self, branches: tuple[Branch, ...]) -> Schedule:
        """Plans a whole lap by these branches."""
        return to_the_end(self.lap(branches))

    def fastest(self) -> Schedule:
        return self._as_driven(self.along(to_the_end(self._choose(contrary=False))))

    def lap(self, branches: tuple[Branch, ...]) -> Work:
        if branches not in self._laps:
            line = best_line(route_by(self._course, branches))
            self._laps[branches] = yield from self._planned(line)
        return self._laps[branches]

    def round_branch(self, main: LapStretches, branch: Branch) -> Work:
        """Plans the way by one branch, on the stretch of the main line round it. If that stretch
        does not come wholly after the grid, it plans a whole lap."""
        (rows,) = main.covering({branch})
        path = self._course.road.main
        grid = path.row_at(self._course.markers.grid[0][0])
        is_whole = rows is None or (grid in rows if path.closed else rows[0] <= grid)
        return self._stretch(main, (branch,), None if is_whole else rows)

    def baking(self) -> Generator[None, None, Plans]:
        course = self._course
        fastest = yield from self._choose(contrary=False)
        contrary = yield from self._choose(contrary=True)
        lap = yield from self.lap(fastest)
        stretches, detours = LapStretches(lap), []
        # Forks close together share a detour, so that a contrary bot can take them all.
        ways = [(contrary, rows) for rows in stretches.covering(set(fastest) ^ set(contrary))]
        for branch, (_, both_work) in self._verdicts.items():
            if both_work and branch not in (*fastest, *contrary):  # it overlaps one of those
                way = compatible(course, (branch, *fastest))
                ways += [(way, rows) for rows in stretches.covering(set(fastest) ^ set(way))]
        for way, rows in ways:
            known = slice(None) if rows is None else slice(CUT_END, -CUT_END)
            spans = stretches.spans(rows)[known]
            waypoints = self._waypoints((yield from self._stretch(stretches, way, rows)))[known]
            detours.append(Detour(int(spans[0]), len(spans), waypoints, way is contrary))
        detours.sort(key=lambda detour: detour.first)
        return Plans(self._waypoints(lap), detours, lap.route.closed)

    def _choose(self, contrary: bool) -> Generator[None, None, tuple[Branch, ...]]:
        """Returns the branches on the fastest lap or, if `contrary`, on the lap that goes the other
        way wherever both can be driven."""
        course = self._course
        if waiting := [branch for branch in choices(course) if branch not in self._verdicts]:
            stretches = LapStretches((yield from self.lap(())))
            for branch in waiting:
                self._verdicts[branch] = yield from self._judge(stretches, branch)
        verdicts = self._verdicts.items()
        return compatible(
            course, [b for b, (wins, both) in verdicts if wins != (contrary and both)]
        )

    def _judge(
        self, main: LapStretches, branch: Branch
    ) -> Generator[None, None, tuple[bool, bool]]:
        """Whether the branch beats the main line, and whether both can be driven. Both ways take
        the branches just before and after it that have won already."""
        course = self._course
        won = [other for other, (wins, _) in self._verdicts.items() if wins]
        near = compatible(course, [branch, *(b for b in won if are_near(course, branch, b))])[1:]
        (rows,) = main.covering({branch, *near})
        by_branch = yield from self._stretch(main, (*near, branch), rows)
        if near or rows is None:
            by_main = yield from self._stretch(main, near, rows)
        else:
            by_main = excerpt(main.lap, rows)
        missed = by_main.route.rows.taken(np.array(by_main.missed_gaps, dtype=np.int64))
        main_works = not np.isin(missed.row[missed.path == 0], skipped_by(course, branch)).any()
        branch_works = branch.path not in by_branch.route.rows.path[by_branch.missed_gaps]
        is_faster = main.time_by(by_branch, rows) < main.time_by(by_main, rows)
        return branch_works and (is_faster or not main_works), branch_works and main_works

    def _stretch(self, of: LapStretches, branches: tuple[Branch, ...], rows: Ints | None) -> Work:
        """Plans these rows by other branches, starting at the lap's line and speed and ending on
        its line. With no rows, it plans a whole lap."""
        if rows is None:
            return (yield from self.lap(branches))
        branches = tuple(b for b in branches if skipped_by(self._course, b)[0] in rows)
        key = of.lap, branches, int(rows[0]), len(rows)
        if key not in self._stretches:
            self._stretches[key] = yield from self._planned(of.line_by(branches, rows))
        return self._stretches[key]

    def _planned(self, line: DrivingLine) -> Work:
        schedule = yield from with_lanes(make_schedule(line))
        return (yield from with_swings(schedule)) if self.use_hook else schedule

    def _waypoints(self, schedule: Schedule) -> list[Waypoint]:
        return waypoints_of(self._as_driven(schedule))

    def _as_driven(self, schedule: Schedule) -> Schedule:
        flies = self._course.tuning.handling is VehicleKind.FLYER
        return flown(schedule.line) if flies else schedule
