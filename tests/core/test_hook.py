from dataclasses import replace
from math import pi, sqrt

import numpy as np
import pytest

from momentum_addon.sim.base import vec
from momentum_addon.sim.base.body import Body, Pose
from momentum_addon.sim.base.tuning import STEP, Inputs, Tuning
from momentum_addon.sim.drivers.bot import Bot
from momentum_addon.sim.drivers.racer import Racer, Start
from momentum_addon.sim.road.sight import Anchor
from momentum_addon.sim.vehicles.hook import Hook
from momentum_addon.sim.vehicles.hover import HoverCar
from momentum_addon.track.layers.mesher.mesh import join
from momentum_addon.track.layers.mesher.meshing import Detail, build_meshes
from momentum_addon.track.ribbon.settings import Section
from support.driving import best_plan, course_of, finished_race, run
from support.shapes import named, poly, straight, track_of, turtle

NORTH = Pose(vec.ZERO, (0.0, 1.0, 0.0), vec.WORLD_UP)
HELD = Inputs(hook=True)


def hook_for(*anchors, **tuning):
    return Hook(replace(Tuning(), **tuning), [Anchor(anchor, []) for anchor in anchors], None)


def hooked(anchor):
    """A car that faces away from the anchor once it has caught it, so that there is no tow."""
    car, hook = HoverCar(Tuning(mass_drop=0.0), NORTH), hook_for(anchor, reel_speed=0.0)
    hook.pull(car, HELD)
    car.body.forward = (0.0, 0.0, -1.0)
    return car, car.body, hook


@pytest.mark.parametrize(
    ("anchors", "caught"),
    [
        ([(0, 119, 0)], (0, 119, 0)),
        ([(0, 121, 0)], None),
        ([(50, -9, 0)], (50, -9, 0)),  # just behind the beam
        ([(50, -11, 0)], None),
        ([(0, 80, 0), (0, 40, 0)], (0, 40, 0)),
        ([(41, 0, 0), (0, 80, 0)], (0, 80, 0)),  # further off, but ahead
        ([(39, 0, 0), (0, 80, 0)], (39, 0, 0)),
    ],
)
def test_an_anchor_abeam_counts_as_twice_as_far_as_one_ahead(anchors, caught):
    for order in (anchors, anchors[::-1]):
        target = hook_for(*order).target(Body((2, 4, 1), NORTH))
        assert (target and target.position) == caught


def test_a_hidden_anchor_gives_way_to_one_in_sight():
    screen = [(-5, -10, -5), (0, -10, 9), (5, -10, -5)]
    anchors = [Anchor((0, 40, 0), [screen]), Anchor((0, 80, 0), [])]
    assert Hook(Tuning(), anchors, None).target(Body((2, 4, 1), NORTH)) is anchors[1]


def test_sight_agrees_with_rays_cast_at_the_roads_triangles():
    track = track_of(named("trefoil"), walls=(6, 6))
    mesh = join(build_meshes(track.chunks(), Detail.LOD2))
    a, b, c = np.moveaxis(mesh.vertices[mesh.triangles], 1, 0)
    chance, seen = np.random.default_rng(1), []
    places = track.main.position[::400]
    places = places + chance.normal(0, 12, places.shape)
    for anchor in course_of(track, anchors=[tuple(place) for place in places]).anchors:
        for ray in chance.normal(0, 35, (60, 3)).clip(-65, 65):
            # Möller and Trumbore's test, against front faces.
            across, start = np.cross(ray, c - a), anchor.position - a
            size, turned = ((b - a) * across).sum(axis=1) + 1e-30, np.cross(start, b - a)
            u, v = (start * across).sum(axis=1) / size, turned @ ray / size
            share = ((c - a) * turned).sum(axis=1) / size
            hits = (size > 0) & (u >= 0) & (v >= 0) & (u + v <= 1) & (share < 1)
            seen.append(anchor.is_seen_from(tuple(anchor.position + ray), None))
            assert seen[-1] != (hits & (share * np.linalg.norm(ray) > 1)).any()
    assert 0.05 < np.mean(seen) < 0.95


def test_a_stretched_rope_obeys_hookes_law():
    car, body, hook = hooked((0.0, 50.0, 0.0))
    body.position = (0.0, -2.0, 0.0)
    assert hook.pull(car, HELD) == pytest.approx((0, 2 * (2 * pi * 1.5) ** 2, 0))


def test_the_rope_never_pushes():
    car, body, hook = hooked((0.0, 50.0, 0.0))
    body.position, body.velocity = (0.0, -0.1, 0.0), (0.0, 80.0, 0.0)
    assert hook.pull(car, HELD) == vec.ZERO
    body.position = (0.0, 20.0, 0.0)
    assert hook.pull(car, HELD) == vec.ZERO


def test_letting_go_frees_the_car():
    car, body, hook = hooked((0.0, 50.0, 0.0))
    body.position = (0.0, -5.0, 0.0)
    assert (hook.pull(car, Inputs()), hook.anchor) == (vec.ZERO, None)


def test_an_unpowered_swing_gains_no_energy():
    car, body, hook = hooked((0.0, 20.0, 20.0))
    radius = sqrt(800)
    energies = []
    for _ in range(round(10 * 2 * pi * sqrt(radius / 9.81) / STEP)):
        body.velocity = vec.add(body.velocity, vec.add(hook.pull(car, HELD), (0, 0, -9.81)), STEP)
        body.position = vec.add(body.position, body.velocity, STEP)
        energies.append(
            vec.length(body.velocity) ** 2 / 2 + 9.81 * (body.position[2] + radius - 20)
        )
    assert max(energies) < 1.01 * energies[0]
    assert energies[-1] > 0.5 * energies[0]


HAIRPIN, PIVOT = track_of(turtle(400, (40, 180), 400)), (-40.0, 400.0, 8.0)


def test_the_hook_beats_the_best_unhooked_run_through_a_hairpin():
    course = course_of(HAIRPIN, anchors=[PIVOT])
    racer = Racer(course, "", Start(0, 5.0))
    bot, times = Bot(racer, best_plan(course)), {}
    while not racer.timing.sprint_over:
        racer.step(bot.decide())
        times.setdefault(
            racer.vehicle.center[0] < -40 and racer.vehicle.center[1] < 400, racer.time
        )
        if racer.vehicle.center[1] > 400:
            times.setdefault("in", racer.time)
    # No car beats a half circle on the inner wall, at the limit of grip with an air brake out.
    # A wider line is longer by more than it is faster.
    best_unhooked = pi * 33 / sqrt(1.4 * 4 * 9.81 * 33)
    assert times[True] - times["in"] < 0.8 * best_unhooked
    assert (racer.wall_hits, racer.respawns) == (0, 0)


def test_reeling_in_raises_the_speed_of_a_swing():
    speeds = []
    for reel_speed in (0.0, 5.0):
        racer = Racer(
            course_of(HAIRPIN, anchors=[PIVOT], reel_speed=reel_speed),
            "",
            Start(0, 390.0, 4.0, 70.0),
        )
        run(racer, 1.5, Inputs(hook=True))
        assert (racer.hook.anchor.position, racer.wall_hits) == (PIVOT, 0)
        speeds.append(racer.vehicle.speed)
    assert speeds[1] > 1.1 * speeds[0]


def test_the_rope_lets_go_when_a_tall_wall_comes_between():
    spline = poly([(0, y, 0) for y in (0, 100, 300)])
    track = track_of(spline, sections=[Section(0, 1, 2, walls=(20, 20), blend=1)])
    racer = Racer(
        course_of(track, anchors=[(30.0, 110.0, 5.0)], reel_speed=0.0),
        "",
        Start(0, 20.0, 0.0, 30.0),
    )
    held = run(
        racer, 3.5, Inputs(hook=True), lambda car: (racer.hook.anchor is not None, car.center[1])
    )
    assert held[0, 0]
    assert held[held[:, 0] > 0, 1].max() == pytest.approx(96, abs=3)
    assert racer.hook.target(racer.vehicle.body) is None


def test_reeling_does_not_pull_the_car_through_a_low_wall():
    course = course_of(track_of(straight(400)), anchors=[(60.0, 200.0, 4.0)], reel_speed=20.0)
    racer = Racer(course, "", Start(0, 195.0))
    assert run(racer, 4, Inputs(hook=True))[:, 0].max() == pytest.approx(8 - 2, abs=0.1), (
        "nose to the wall"
    )
    assert racer.respawns == 0


@pytest.mark.parametrize(("slope", "level_with"), [(0.35, 1), (0.1, -2)])
def test_a_bot_does_not_plan_a_swing_that_only_just_comes_off(slope, level_with):
    """On a falling hairpin, one anchor lifts the car off the road and the other is seen late."""
    spline = turtle(300, (40, 180), 300)
    heights = -slope * np.array([-150, 0, 20 * np.pi, 40 * np.pi, 40 * np.pi + 150])
    slopes = -slope * np.array([0, 1, 1, 1, 0])
    for handles, way in ((spline.handles_in, -1), (spline.handles_out, 1)):
        handles[:, 2] = heights + way * slopes * np.hypot(*(handles - spline.points).T[:2])
    spline.points[:, 2] = heights
    course = course_of(track_of(spline), anchors=[(-40, 300, heights[level_with] + 8)])
    (racer,) = finished_race(course, bots=1).racers
    assert (racer.respawns, racer.wall_hits) == (0, 0)
