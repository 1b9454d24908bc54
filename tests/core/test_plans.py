"""Plans baked for stretches of road, against whole laps planned for each way round."""

from itertools import pairwise, product
from math import dist

import numpy as np
import pytest

from momentum_addon.course import line
from momentum_addon.course.planning import plan_of
from momentum_addon.course.strategy import Strategy
from momentum_addon.sim.drivers.bot import Bot
from momentum_addon.sim.drivers.racer import Racer, Start
from momentum_addon.track.curve.spline import Spline
from momentum_addon.track.ribbon.settings import Section
from support.driving import best_plan, course_of, finished_race
from support.shapes import branch_beside, circle, named, ribbon_of, straight, track_of, turtle


def forked(main, *stretches, sections=(), first=0):
    """The main line then starts at its point `first`."""
    ribbon = ribbon_of(main)
    main = Spline.from_values(np.roll(main.values, -first, axis=0), main.closed)
    branches = [branch_beside(ribbon, *stretch) for stretch in stretches]
    track = track_of(main, *branches, sections=sections)
    assert len(track.branches) == len(stretches)
    return course_of(track)


RING = circle(600)  # 3,770 m; a branch on the left is shorter
SLALOM = [(70, 60), (70, -60)] * 6  # a detour then starts and ends in a bend
COURSES = {
    "apart": lambda: forked(RING, (300, 700, -50), (2000, 2400, 50)),
    "close": lambda: forked(RING, (300, 700, -50), (760, 1100, 50), (1200, 1600, -50)),
    "seam": lambda: forked(RING, (300, 700, -50), (2000, 2400, 50), first=2),
    "small": lambda: forked(circle(150), (100, 400, 45)),
    "overlapping": lambda: forked(RING, (300, 800, -50), (500, 1000, 50)),
    "sprint": lambda: forked(straight(2200), (100, 450, 45), (1800, 2150, -45)),
    "twisty": lambda: forked(turtle(100, *SLALOM, 600, *SLALOM, 100), (1100, 1450, 45)),
    "circuit": lambda: forked(named("circuit-5km"), (900, 1300, 60), (3000, 3400, -60)),
}


def lap_by(course, plan):
    racer = Racer(course, "", Start(0, course.markers.grid[0][0], on_grid=True))
    bot = Bot(racer, plan)
    while not racer.timing.laps and racer.time < 200:
        racer.step(bot.decide())
    assert (racer.respawns, racer.wall_hits) == (0, 0)
    return racer.lap_times[0]


def branches_of(course, plan):
    paths = {point.path.number for point in plan.waypoints}
    return tuple(branch for branch in course.track.branches if branch.path in paths)


@pytest.mark.parametrize("name", COURSES)
def test_the_best_plan_takes_the_fastest_of_all_the_ways_round(name):
    course = COURSES[name]()
    whole, branches = Strategy(course), course.track.branches
    times = [
        whole.along(tuple(b for b, taken in zip(branches, way, strict=True) if taken)).time
        for way in product((False, True), repeat=len(branches))
    ]
    assert whole.along(branches_of(course, best_plan(course))).time < 1.001 * min(times)


@pytest.mark.parametrize("name", COURSES)
def test_a_lap_with_detours_is_as_good_as_one_planned_whole(name):
    course = COURSES[name]()
    best, contrary = best_plan(course), course.plans.plan(contrary=True)
    taken = branches_of(course, contrary)
    assert not set(taken) & set(branches_of(course, best))
    places = [path.rows.position[row] for path, row in contrary.route.places]
    assert max(map(dist, places, places[1:] + places[: course.road.main.closed])) < 6
    assert np.abs(np.diff([point.offset for point in contrary.waypoints])).max() < 0.4
    whole = plan_of(Strategy(course).along(taken))
    assert len(contrary.waypoints) == len(whole.waypoints)
    ends = [
        p for each in course.plans.detours for p in each.waypoints[:200] + each.waypoints[-200:]
    ]
    ours, theirs = (dict(zip(p.route.places, p.limits, strict=True)) for p in (contrary, whole))
    # A kink where two lines meet would slow it.
    for place in {(p.path, p.row) for p in ends} & set(ours):
        assert min(ours[place], 110) == pytest.approx(min(theirs[place], 110), rel=0.1)
    assert lap_by(course, contrary) == pytest.approx(lap_by(course, whole), rel=0.01)


@pytest.mark.parametrize("name", COURSES)
def test_there_is_a_plan_through_every_road(name):
    course = COURSES[name]()
    best_plan(course)
    for path in course.road.paths:
        for row in range(0, path.spans, 97):
            assert (path, row) in course.plans.through(path, row, 1.0).route.places


def test_each_gap_that_cannot_be_jumped_is_bypassed():
    gaps = [Section(0, at, at + 1.1, gap=True) for at in (1.2, 9.2)]
    course = forked(RING, (130, 700, 60), (2015, 2585, 60), sections=gaps)
    assert len(course.track.main.gaps) == 2
    assert branches_of(course, best_plan(course)) == course.track.branches
    assert not any(racer.respawns for racer in finished_race(course, bots=3).racers)


def test_the_road_that_is_planned_grows_with_the_track_and_not_with_its_branches(monkeypatch):
    planned, solve = [], line.least_curvature

    def counted(turns, step, *more):
        planned.append(len(turns) * step)
        return solve(turns, step, *more)

    monkeypatch.setattr(line, "least_curvature", counted)
    starts = np.linspace(0, 18_000, 11)
    course = forked(circle(3000), *((a + 200, a + 500, 45) for a, _ in pairwise(starts)))
    best_plan(course)
    assert 1 < sum(planned) / course.road.main.length < 4
