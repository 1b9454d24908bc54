"""Props, against theory."""

from itertools import product
from math import dist, tau

import numpy as np
import pytest

from momentum_addon.course.track_course import TrackCourse
from momentum_addon.props import assemblies
from momentum_addon.props.model import Effect, Pool, Prop, Props, PropShape, Spring, Throw, Trigger
from momentum_addon.replay.recording import RecordedRace, Setup
from momentum_addon.sim.base.body import Pose
from momentum_addon.sim.base.tuning import GRAVITY, STEP, Inputs, Tuning, VehicleKind
from momentum_addon.sim.drivers.racer import Start
from momentum_addon.track.profile.profiles import Profile as Profile
from momentum_addon.track.profile.profiles import ProfileKind
from support.driving import finished_race
from support.shapes import TUNNEL, poly, straight, track_of

ROAD = track_of(straight(2000))


def at(x, y, z):
    return Pose((x, y, z), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0))


def ball(x, y, z, radius=0.5, mass=10.0, bounce=0.5):
    return Prop("Ball", PropShape.BALL, at(x, y, z), (radius,) * 3, mass, bounce)


def race_with(*bodies, speed=0.0, **more):
    """The car is 100 m along a road that runs north."""
    course = TrackCourse(ROAD, Tuning(top_speed=300), props=Props(bodies, **more))
    return RecordedRace(course, Setup(start=Start(0, 100.0, speed=speed)))


def run(race, seconds, watch=lambda: 0):
    seen = []
    for _ in range(round(seconds / STEP)):
        race.step([Inputs()])
        seen.append(watch())
    return np.array(seen)


@pytest.mark.parametrize(("bounce", "speed"), [(0.0, 10), (0.4, 10), (1.0, 10), (0.7, 300)])
def test_two_balls_keep_their_momentum_and_bounce_as_set(bounce, speed):
    race = race_with(ball(30, 100, 50, 0.2, 3, bounce), ball(33.1, 100, 50, 0.2, 7, bounce))
    light, heavy = (item.body for item in race.world.items)
    light.velocity = (speed, 0.0, 0.0)
    run(race, 0.5)
    assert 3 * light.velocity[0] + 7 * heavy.velocity[0] == pytest.approx(3 * speed)
    assert heavy.velocity[0] - light.velocity[0] == pytest.approx(bounce * speed, abs=1e-6)


@pytest.mark.parametrize(("height", "rise", "turn"), [(3.0, 40.0, 9.3), (20.0, -40.0, 10.8)])
def test_a_ball_bounces_off_either_side_of_a_tunnels_roof(height, rise, turn):
    track = track_of(straight(300), profile=TUNNEL)
    course = TrackCourse(track, Tuning(), props=Props((ball(0, 150, height),)))
    race = RecordedRace(course, Setup(start=Start(0, 100.0)))
    body = race.world.items[0].body
    body.velocity = (0.0, 0.0, rise)
    heights = run(race, 0.5, lambda: body.position[2])
    short = turn - heights.max() if rise > 0 else heights.min() - turn
    assert -0.01 < short < abs(rise) * STEP  # it turns in the step in which it would touch


def test_fifty_balls_in_a_box_never_gain_energy():
    walls = []
    for axis, side in product(range(3), (-8, 8)):
        middle, half = np.array([50.0, 100, 30]), [8.0] * 3
        middle[axis], half[axis] = middle[axis] + side, 0.05
        walls.append(Prop("Wall", PropShape.PLANE, at(*middle.tolist()), tuple(half), bounce=0.0))
    places = list(product(range(44, 57, 3), range(94, 107, 3), (28, 33)))
    race = race_with(*(ball(*place, bounce=1.0) for place in places), *walls)
    balls = [item.body for item in race.world.items[:50]]
    for body, velocity in zip(balls, np.random.default_rng(1).normal(0, 6, (50, 3)), strict=True):
        body.velocity = tuple(velocity.tolist())

    for item in race.world.items:
        item.friction = 0.0  # which would hide a gain

    def energy():
        return sum(
            dist(b.velocity, (0, 0, 0)) ** 2 / 2 + GRAVITY * (b.position[2] - 22) for b in balls
        )

    start, seen = energy(), run(race, 60, energy)
    assert (seen - np.minimum.accumulate(np.minimum(seen, start))).max() < 1e-3 * start
    assert seen[-1] > 0.9 * start
    assert np.abs(np.array([b.position for b in balls]) - (50, 100, 30)).max() < 7.6


@pytest.mark.parametrize("stiffness", [200.0, 20_000.0])
def test_a_spring_keeps_hookes_period(stiffness):
    ends = ball(30, 100, 50, mass=0), ball(30, 100, 44.5)
    race = race_with(*ends, springs=(Spring("", 0, 1, 5.2, stiffness, 0.0),))
    heights = run(race, 10, lambda: race.world.items[1].body.position[2])
    rises = np.flatnonzero(np.diff(np.sign(heights - heights.mean())) > 0)
    assert np.diff(rises).mean() * STEP == pytest.approx(tau * (10 / stiffness) ** 0.5, rel=0.02)


@pytest.mark.parametrize(
    ("rig", "half", "mass"),
    [(assemblies.banner, (6, 0, 2), 8), (assemblies.dummy, (0.5, 0.2, 0.9), 75)],
)
def test_a_rig_holds_together_after_a_hit_at_150(rig, half, mass):
    bodies, springs = rig("Rig", at(0.2, 110, half[2] + 0.01), half, mass)
    race = race_with(*bodies, springs=tuple(springs), speed=150)
    items = race.world.items

    def stretch():
        return max(
            dist(items[s.first].body.position, items[s.second].body.position) - s.rest
            for s in springs
        )

    seen = run(race, 6, stretch)
    assert 0.2 < seen.max() < 6
    assert seen[-1] < 0.1
    assert race.racers[0].vehicle.center[1] > 600


def test_no_car_slips_between_the_balls_of_a_wide_banner():
    bodies, springs = assemblies.banner("", at(2.5, 110, 2.8), (20, 0, 2), 8)
    race = race_with(*bodies, springs=tuple(springs), speed=30)
    assert run(race, 0.6, lambda: max(i.body.position[1] for i in race.world.items)).max() > 111


@pytest.mark.parametrize(("density", "height"), [(500, 0.0), (156.25, 0.5), (2000, -5.0)])
def test_a_ball_floats_or_sinks_by_its_density_and_makes_ripples(density, height):
    dropped = ball(40, 100, 3, 1.0, density * 2 / 3 * tau, bounce=0.0)
    race = race_with(dropped, pools=(Pool("Pool", at(40, 100, -3), (8, 8, 3)),))
    water = race.world.waters[0]
    far_ripples = run(race, 4, lambda: np.abs(water.heights[3]).max())
    assert far_ripples[:90].max() < 1e-4 < 0.005 < far_ripples.max()
    run(race, 40)
    assert race.world.items[0].body.position[2] == pytest.approx(height, abs=0.03)
    assert water.is_calm


@pytest.mark.parametrize("depth", [0.05, 30.0])
def test_a_trigger_fires_once_for_each_entry_at_300(depth):
    for offset in np.arange(0, 2.5, 0.5).tolist():
        gate = Trigger("Gate", at(0, 150 + offset, 1), (8, depth, 3), Effect.BOOST)
        race = race_with(triggers=(gate,), speed=300)
        assert run(race, 0.6, lambda race=race: race.racers[0].vehicle.boost).max() > 0
        assert race.world.fired["Gate"] == 1
    race.racers[0].start(Start(0, 100.0, speed=300))
    run(race, 0.6)
    assert race.world.fired["Gate"] == 2


def test_triggers_slow_respawn_and_launch():
    def after(effect):
        throw = Throw((0.0, 300.0, 5.0), (0.0, 0.0, 10.0))
        race = race_with(
            triggers=(Trigger("", at(0, 110, 1), (8, 1, 3), effect, 0.25, throw),), speed=40
        )
        run(race, 0.5)
        return (
            round(race.racers[0].vehicle.speed / 10),
            race.racers[0].respawns,
            len(race.world.items),
        )

    assert after(Effect.SLOW) == (1, 0, 0)
    assert after(Effect.RESPAWN) == (0, 1, 0)
    assert after(Effect.LAUNCH) == (4, 0, 1)


@pytest.mark.parametrize("speed", [20.0, 300.0])
def test_a_fixed_plane_stops_a_car_and_a_loose_box_is_knocked_on(speed):
    wall = Prop("", PropShape.PLANE, at(0, 120, 2), (8, 0.05, 2), bounce=0.0)
    race = race_with(wall, speed=speed)
    assert run(race, 2, lambda: race.racers[0].vehicle.center[1]).max() < 118.2
    race = race_with(Prop("", PropShape.BOX, at(0, 120, 1), (1, 1, 1), 200, 0.2), speed=speed)
    box, car = race.world.items[0].body, race.racers[0].vehicle
    assert run(race, 1.5, lambda: box.position[1] - car.center[1]).min() > 2
    assert box.position[1] > 125


def test_a_walker_climbs_fixed_steps_and_a_ramp_and_stops_at_a_fixed_ledge():
    steps = [
        Prop("", PropShape.BOX, at(0, start + 20, 0), (4, 20, top))
        for start, top in ((102, 0.4), (103, 0.8), (110, 2.4))
    ]
    ramp = Pose((0, 105, 0.7), (0.0, 0.96, 0.28), (0.0, -0.28, 0.96))
    props = Props((*steps, Prop("", PropShape.PLANE, ramp, (2, 3, 0.05))))
    course = TrackCourse(ROAD, Tuning(handling=VehicleKind.ON_FOOT), props=props)
    race, path = RecordedRace(course, Setup(start=Start(0, 100.0))), []
    for _ in range(round(8 / STEP)):
        race.step([Inputs(throttle=1.0)])
        path.append(race.racers[0].vehicle.center)
    _, y, z = np.transpose(path)
    feet = np.interp((101.5, 102.5, 104, 107, 109.5), y, z) - 0.9
    assert feet == pytest.approx((0, 0.4, 0.8, 0.7 + (2 * 0.28 + 0.05) / 0.96, 0.8), abs=0.05)
    assert y[-1] == pytest.approx(109.7, abs=0.03)
    assert course.scenery is None  # other races share the course


def test_the_road_and_its_walls_hold_a_ball_at_300():
    race = race_with(ball(0, 130, 1, bounce=0.0))
    body = race.world.items[0].body
    body.velocity = (200.0, 0.0, -220.0)
    path = run(race, 1, lambda: body.position)
    assert path[:, 0].max() < 7.6
    assert path[:, 2].min() > 0.4


def test_a_stack_stands_and_sleeps_and_far_props_never_wake():
    boxes = [Prop("", PropShape.BOX, at(0, 130, z), (1, 1, 1), 50, 0.2) for z in (1.0, 3.05, 5.1)]
    race = race_with(*boxes, ball(0, 900, 3))
    run(race, 0.1)
    assert race.world.awake == race.world.items[:3]
    run(race, 5)
    assert not race.world.awake
    places = [item.body.position for item in race.world.items]
    assert np.allclose(places, [(0, 130, 1), (0, 130, 3), (0, 130, 5), (0, 900, 3)], atol=0.15)


def test_a_replay_is_exact_with_thrown_balls():
    race = race_with(speed=20)
    assert race.world is None
    for number in range(10):
        run(race, 0.2)
        race.throw(Throw((0.1 * number, 160.0, 1.5), (0.0, -40.0, 0.0)))
    run(race, 1)
    *_, again = race.recording.replay()
    assert race.racers[0].vehicle.body.velocity[1] < 0
    assert again.racers[0].vehicle.pose == race.racers[0].vehicle.pose
    assert [item.pose for item in again.world.items] == [item.pose for item in race.world.items]


@pytest.mark.parametrize("speed", [20.0, 200.0])
@pytest.mark.parametrize(
    ("kind", "start", "way", "face"),
    [
        (ProfileKind.FLAT, (2, 100, -6), (0, 0, 1), -0.5),
        (ProfileKind.FLAT, (-11, 100, 0.9), (1, 0, 0), -8.4),
        (ProfileKind.TUBE, (0, 100, 22), (0, 0, -1), -16.5),
    ],
    ids=["underside", "back of a wall", "top of a tube"],
)
def test_a_ball_bounces_off_the_outside_of_a_road(kind, start, way, face, speed):
    track = track_of(straight(400), profile=Profile(kind))
    course = TrackCourse(track, Tuning(), props=Props((ball(*start),)))
    race = RecordedRace(course, Setup(start=Start(0, 50.0)))
    (item,) = race.world.items
    item.body.velocity = tuple(speed * axis for axis in way)
    along = run(race, 0.6, lambda: np.dot(item.body.position, way))
    assert face - 0.5 - speed * STEP < along.max() < face - 0.45
    assert along[-1] < along.max() - 0.5


def test_a_ball_from_the_road_below_bounces_off_a_bridge():
    bridge = poly([(-50, 100, 5), (50, 100, 5)])
    course = TrackCourse(
        track_of(straight(400), bridge), Tuning(), props=Props((ball(0, 100, 0.5),))
    )
    race = RecordedRace(course, Setup(start=Start(0, 50.0)))
    (item,) = race.world.items
    item.body.velocity = (0.0, 0.0, 20.0)
    assert run(race, 1, lambda: item.body.position[2]).max() == pytest.approx(3.9, abs=0.1)


@pytest.mark.parametrize("side", [-1, 1])
@pytest.mark.parametrize("kind", ["box", "ball", "trigger"])
def test_bots_steer_round_what_is_fixed_in_their_way(kind, side):
    place, half = at(3.0 * side, 400, 1), (4.0, 1.0, 1.0)
    props = {
        "box": Props((Prop("", PropShape.BOX, place, half),)),
        "ball": Props((ball(*place.position, radius=4.0, mass=0.0),)),
        "trigger": Props(triggers=(Trigger("", place, half, Effect.RESPAWN),)),
    }[kind]
    road = track_of(straight(700))
    (racer,) = finished_race(TrackCourse(road, Tuning(), props=props), bots=1).racers
    (unhindered,) = finished_race(TrackCourse(road, Tuning()), bots=1).racers
    assert (racer.respawns, racer.wall_hits) == (0, 0)
    assert racer.finish_time < 1.02 * unhindered.finish_time
