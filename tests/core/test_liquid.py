"""A pool's liquid, against the theory of shallow water and Archimedes' principle."""

from math import pi, sqrt

import numpy as np
import pytest

from momentum_addon.course.track_course import TrackCourse
from momentum_addon.props import assemblies, spray
from momentum_addon.props.model import Pool, Prop, Props, PropShape, Throw
from momentum_addon.props.shallow_water import MAX_CELLS, ShallowWater, grid_shape
from momentum_addon.replay.recording import RecordedRace, Setup
from momentum_addon.sim.base.body import Pose
from momentum_addon.sim.base.tuning import GRAVITY, STEP, Inputs, Tuning, VehicleKind
from momentum_addon.sim.drivers.racer import Start
from support.shapes import straight, track_of

ROAD = track_of(straight(2000))
BESIDE = (40.0, 100.0)  # the road, and near the car
NORTH, UP = (0.0, 1.0, 0.0), (0.0, 0.0, 1.0)


def at(x, y, z, forward=NORTH, up=UP):
    """From the middle of a pool's surface."""
    return Pose((BESIDE[0] + x, BESIDE[1] + y, z), forward, up)


def ball(x, y, z, radius, density):
    mass = density * 4 / 3 * pi * radius**3
    return Prop("Ball", PropShape.BALL, at(x, y, z), (radius,) * 3, mass, 0.0)


def race_beside(half, *bodies, springs=(), forward=NORTH, drag=2.0):
    pool = Pool("Pool", at(0, 0, -half[2], forward), half, drag=drag)
    course = TrackCourse(ROAD, Tuning(), props=Props(bodies, tuple(springs), pools=(pool,)))
    return RecordedRace(course, Setup(start=Start(0, 100.0)))


def race_through(kind, start, speed):
    """A pool 1 m deep stands on the road, from 110 m to 130 m along it."""
    pool = Pool("Pool", Pose((0.0, 120.0, 0.5), NORTH, UP), (7.0, 10.0, 0.5))
    course = TrackCourse(ROAD, Tuning(handling=kind), props=Props(pools=(pool,)))
    return RecordedRace(course, Setup(start=Start(0, start, speed=speed)))


def run(race, seconds, watch=lambda: 0, throttle=0.0):
    seen = []
    for _ in range(round(seconds / STEP)):
        race.step([Inputs(throttle=throttle)])
        seen.append(watch())
    return np.array(seen)


def run_until_asleep(race, watch=lambda: 0):
    seen = [run(race, 1, watch)]
    while race.world.awake or not race.world.waters[0].is_calm:
        assert race.time < 60, "It never calms"
        seen.append(run(race, 1, watch))
    return np.concatenate(seen)


def history(water, seconds, watch):
    seen = []
    for _ in range(round(seconds / STEP)):
        water.advance(STEP)
        seen.append(watch(water.heights()))
    return np.array(seen)


@pytest.mark.parametrize("axis", [0, 1])
@pytest.mark.parametrize("depth", [0.1, 0.5, 1.5, 6.0, 40.0])
def test_a_wave_travels_at_the_root_of_g_times_the_depth(depth, axis):
    long = 6.0 if depth < 0.5 else 12.0
    water = ShallowWater((long, 0.5, depth / 2) if axis else (0.5, long, depth / 2), 0.4)
    places, speed = water.centers[axis], sqrt(GRAVITY * depth)
    water.depth += np.expand_dims(0.01 * depth * np.exp(-((places / (long / 12)) ** 2)), 1 - axis)
    gauge = np.searchsorted(places, long / 2)
    seen = history(water, 0.8 * long / speed, lambda heights: heights.mean(1 - axis)[gauge])
    assert places[gauge] / ((seen.argmax() + 1) * STEP) == pytest.approx(speed, rel=0.05)


@pytest.mark.parametrize(("half", "modes"), [((1, 4, 0.75), (1, 0)), ((3, 2, 0.5), (1, 2))])
def test_waves_reflect_into_a_seiche_of_merians_period(half, modes):
    water, sides = ShallowWater(half, 0.4), 2 * np.array(half[1::-1])
    along, across = (
        np.cos(mode * pi * (places / side + 0.5))
        for mode, places, side in zip(modes, water.centers, sides, strict=True)
    )
    water.depth += 0.01 * np.outer(along, across)
    period = 2 / sqrt(GRAVITY * 2 * half[2]) / np.hypot(*(modes / sides))
    corner = history(water, 2.5 * period, lambda heights: heights[0, 0])
    crossings = np.flatnonzero(np.diff(np.sign(corner)))
    assert len(crossings) == 5
    assert 2 * np.diff(crossings).mean() * STEP == pytest.approx(period, rel=0.02)


def test_a_dam_break_has_stokers_depth_behind_its_bore():
    """A linear wave would leave 0.75 m there. The bore runs at 2.96 m/s."""
    water = ShallowWater((0.5, 12.0, 0.25), 0.0)
    water.depth[water.centers[0] < 0] = 1.0
    history(water, 2, np.sum)
    depths = water.depth[:, 0]
    assert depths[water.cell_at(0, 1)[0]] == pytest.approx(0.727, abs=0.005)
    assert water.centers[0][depths > 0.61].max() == pytest.approx(2 * 2.96, rel=0.03)


def test_a_sunk_ball_raises_the_level_by_its_volume_and_its_spray_comes_back():
    race = race_beside((3, 4, 1.5), ball(0.5, -1, 4, 1.0, 3000))
    (water,) = race.world.waters
    seen = run_until_asleep(race, lambda: (water.grid.volume, water.spray.volume))
    assert seen.sum(axis=1) == pytest.approx(6 * 8 * 3, rel=1e-9)
    assert seen[:, 1].max() > 0.02 and seen[-1, 1] == 0
    assert water.heights == pytest.approx(4 / 3 * pi / (6 * 8), rel=1e-3)


def test_where_pools_overlap_only_the_highest_lifts_and_slows():
    def outcome(*tops):
        pools = tuple(Pool("Pool", Pose((0, 120, top - 1), NORTH, UP), (7, 3, 1)) for top in tops)
        floater = ball(-35, 20, 2, 0.4, 500)
        course = TrackCourse(ROAD, Tuning(), props=Props((floater,), pools=pools))
        race = RecordedRace(course, Setup(start=Start(0, 110.0, speed=30.0)))
        run(race, 0.8)
        return race.world.items[0].body.position[2], race.racers[0].vehicle.speed

    assert outcome(1.8, 2.0, 2.0) == outcome(2.0) != outcome(1.8)


def test_a_pool_starts_level_around_what_was_put_in_it():
    race = race_beside((3, 4, 1.5), ball(1, 1, -2, 1.0, 3000), ball(-1, -2, 0, 0.5, 500))
    (water,) = race.world.waters
    assert run(race, 1, lambda: np.abs(water.heights).max()).max() < 0.002


@pytest.mark.parametrize(
    "half",
    [(4, 8, 0.75), (3, 3, 0.05), (0.05, 0.05, 0.5), (1, 1500, 1), (500, 500, 5), (3, 3, 100)],
    ids=["usual", "shallow", "tiny", "long", "huge", "deep"],
)
@pytest.mark.parametrize("velocity", [(0.0, 0.0, -150.0), (0.0, 130.0, -75.0)])
def test_the_liquid_stays_bounded_and_keeps_its_volume_after_a_hit_at_150(half, velocity):
    race = race_beside(half, ball(0, -velocity[1] * STEP * 2, 1.01, 1.0, 8000))
    (water,), (item,) = race.world.waters, race.world.items
    item.body.velocity = velocity
    seen = run(race, 2, lambda: (water.volume, water.grid.depth.min(), abs(water.heights).max()))
    assert np.prod(grid_shape(half)) <= MAX_CELLS
    assert seen[:, 0] == pytest.approx(8 * np.prod(half), rel=1e-9)
    assert seen[:, 1].min() >= 0
    assert 0 < seen[:, 2].max() < 2 * item.prop.half[0]


@pytest.mark.parametrize(
    ("half", "density"), [((1, 1, 1), 6.25), ((1.2, 1.5, 0.4), 600), ((2, 0.5, 0.05), 400)]
)
def test_a_box_that_falls_in_askew_floats_level_at_archimedes_draft(half, density):
    volume, pose = 8 * np.prod(half), at(0, 0, 2, (0.0, 0.96, 0.28), (0.0, -0.28, 0.96))
    race = race_beside((3, 3, 1), Prop("Box", PropShape.BOX, pose, half, density * volume, 0.2))
    run_until_asleep(race)
    body, level = race.world.items[0].body, density * volume / 1000 / 36
    assert race.world.waters[0].heights == pytest.approx(level, abs=0.002)
    draft = level - body.position[2] + half[2]
    assert draft == pytest.approx(2 * half[2] * density / 1000, abs=0.005)
    assert abs(body.up[2]) > 0.999


def test_a_dummy_floats_where_it_displaces_its_own_mass():
    joints, springs = assemblies.dummy("Dummy", at(0, 0, 1.5), (0.9,) * 3, 30)
    race = race_beside((2, 2, 1), *(each._replace(posed=False) for each in joints), springs=springs)
    run_until_asleep(race)
    radii = np.array([joint.half[0] for joint in joints])
    heights = np.array([item.body.position[2] for item in race.world.items])
    caps = (0.03 / 16 - heights + radii).clip(0, 2 * radii)
    assert 1000 * (pi * caps**2 * (radii - caps / 3)).sum() == pytest.approx(30, rel=0.03)


def test_a_liquid_with_no_drag_calms_under_a_crowd_of_floaters():
    balls = [ball(x, y, 1 + x / 2, 0.45, 20 + 300 * (y + 1)) for x in (-1, 0, 1) for y in (-1, 1)]
    race = race_beside((1.6, 1.6, 0.75), *balls, drag=0.0)
    run_until_asleep(race)
    assert min(item.body.position[2] for item in race.world.items) > -0.2


def test_a_wave_wakes_a_floater_as_it_arrives_and_moves_it_as_it_moves_the_water():
    """The pool lies east to west. A long wave of volume V moves water on by V over the section."""
    race = race_beside((1, 16, 0.5), ball(0, 0, 0, 0.2, 500), forward=(1.0, 0.0, 0.0))
    (water,), (item,) = race.world.waters, race.world.items
    run_until_asleep(race)
    hump = 0.1 * np.exp(-(((water.grid.centers[0] + 16) / 2) ** 2))
    water.grid.depth += hump[:, None]
    water.is_calm = False
    awake, x, z = run(race, 7.5, lambda: (len(race.world.awake), *item.body.position[::2])).T
    arrival = 16 / sqrt(GRAVITY)
    assert arrival - 1.2 < awake.argmax() * STEP < arrival
    assert z.argmax() * STEP == pytest.approx(arrival, rel=0.1)
    # Friction has taken the rest.
    reach = hump.sum() * water.grid.cell[0]
    assert 0.3 * reach < x[-1] - BESIDE[0] < reach


def test_the_sides_hold_a_floater_that_drifts_to_them():
    race = race_beside((2, 2, 1), ball(0, 0, 0, 0.4, 500), drag=0.0)
    body = race.world.items[0].body
    body.velocity = (1.5, 0.0, 0.0)
    assert 1.4 < run(race, 3, lambda: body.position[0] - BESIDE[0]).max() < 2


@pytest.mark.parametrize("kind", VehicleKind)
def test_each_vehicle_pushes_up_a_bow_wave_and_leaves_a_wake(kind):
    walks = kind is VehicleKind.ON_FOOT
    race = race_through(kind, *((111.0, 0.0) if walks else (105.0, 25.0)))
    (water,), vehicle = race.world.waters, race.racers[0].vehicle
    while vehicle.center[1] < 116:
        assert race.time < 5
        run(race, STEP, throttle=1.0)
    row, column = water.grid.cell_at(0, -4)
    bow, wake = water.heights[row : row + 4, column], water.heights[: row - 4]
    assert min(bow.max(), np.ptp(wake)) > (0.003 if walks else 0.03)
    assert bool(len(water.spray.drops)) is not walks
    if not walks:  # which outrun their waves
        assert np.abs(water.heights[-8:]).max() < 0.01
    assert water.volume == pytest.approx(14 * 20, rel=1e-9)


def test_a_wave_rocks_a_car_that_stands_in_the_pool():
    def travel(push):
        race = race_through(VehicleKind.HOVER, 120.0, 0.0)
        run(race, 0.1)
        race.world.waters[0].grid.depth[:, :8] += push
        return run(race, 2, lambda: race.racers[0].vehicle.center[0]).max()

    assert travel(0.0) < 0.002 < 0.02 < travel(0.5)


def test_a_drop_falls_back_to_the_surface_inside_the_pool():
    race = race_through(VehicleKind.HOVER, 105.0, 150.0)
    run(race, 0.2)
    drops = race.world.waters[0].spray.drops
    assert 50 < len(drops) <= spray.MAX_DROPS
    for drop in drops[:, None]:
        (place,), (radius,) = spray.flying(drop, drop[0, spray.LANDS])
        assert (np.abs(place[:2]) <= (7, 10)).all() and radius == 0
        assert place[2] == pytest.approx(drop[0, spray.PLACE][2])


def test_a_pool_is_not_stepped_until_it_is_touched_nor_once_everybody_has_left():
    race = race_through(VehicleKind.HOVER, 20.0, 60.0)
    (water,), vehicle = race.world.waters, race.racers[0].vehicle
    still = water.heights
    water.grid._friction = 0.0  # so that only distance can end its waves
    y, untouched, calm = run(
        race, 12, lambda: (vehicle.center[1], water.heights is still, water.is_calm), throttle=1.0
    ).T
    assert untouched[y < 109].all() and not calm[(y > 112) & (y < 280)].any()
    assert calm[y > 280].argmax() * STEP == pytest.approx(6, abs=0.2)
    assert water.grid.volume == pytest.approx(14 * 20, rel=1e-9)


def test_a_replay_has_the_same_waves_and_spray():
    race = race_through(VehicleKind.HOVER, 105.0, 20.0)
    race.throw(Throw((2.0, 118.0, 3.0), (0.0, 3.0, -9.0)))
    run(race, 1, throttle=1.0)
    *_, again = race.recording.replay()
    (first,), (second,) = race.world.waters, again.world.waters
    assert len(first.spray.drops) and np.array_equal(first.spray.drops, second.spray.drops)
    assert np.array_equal(first.heights, second.heights)
