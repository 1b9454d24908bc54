"""What a race allows: respawns, gates, solid undersides, and vehicles of their own size."""

import re
from dataclasses import replace

import numpy as np
import pytest

from momentum_addon.common.findings import MomentumError
from momentum_addon.course.markers import lay_out_markers
from momentum_addon.course.track_course import TrackCourse
from momentum_addon.replay.recording import RecordedRace, Setup
from momentum_addon.sim.base.body import Pose
from momentum_addon.sim.base.tuning import STEP, Inputs, Tuning, VehicleKind
from momentum_addon.sim.drivers.kinds import make_bot
from momentum_addon.sim.drivers.racer import Racer, Start
from momentum_addon.sim.drivers.respawn import way_back
from momentum_addon.sim.vehicles.bumps import bump
from momentum_addon.sim.vehicles.kinds import make_vehicle
from momentum_addon.track.ribbon.settings import Section
from support.driving import COAST, FLAT_OUT, best_plan, course_of, run
from support.faults import Box, bridge
from support.reference import ROOT
from support.shapes import (
    HALF_PIPE,
    TUBE,
    branch_beside,
    circle,
    jump,
    named,
    poly,
    straight,
    track_of,
)

R = Inputs(respawn=True)
ROAD = track_of(straight(1000))


def gapped(*ends, length=2000, **tuning):
    """A level road north, with a gap between each pair of these distances."""
    spline = poly([(0, y, 0) for y in (0, *ends, length)])
    gaps = [Section(0, point, point + 1, gap=True) for point in range(1, len(ends), 2)]
    return course_of(track_of(spline, sections=gaps), **tuning)


def racer_at(course, distance, speed=0.0, path=0):
    return Racer(course, "", Start(path, distance, 0.0, speed))


def drive_until(racer, done, decide=lambda: FLAT_OUT, seconds=60):
    while not done():
        racer.step(decide())
        assert racer.time < seconds


@pytest.mark.parametrize("kind", VehicleKind)
@pytest.mark.parametrize("before", [0.5, 30, 49])
def test_a_respawn_before_a_long_gap_stays_before_it(kind, before):
    racer = racer_at(gapped(900, 1371, handling=kind), 900 - before)
    racer.step(R)
    assert racer.position[1] < 900 - before - 9
    assert (racer.vehicle.speed, racer.vehicle.contact.on_road) == (0, True)


def test_a_flyer_that_respawns_over_a_gap_goes_back():
    racer = racer_at(gapped(900, 1371, handling=VehicleKind.FLYER), 850, 100)
    drive_until(racer, lambda: racer.position[1] > 1300)
    racer.step(R)
    assert racer.position[1] == pytest.approx(890, abs=1)


@pytest.mark.parametrize("kind", [VehicleKind.HOVER, VehicleKind.ARCADE])
@pytest.mark.parametrize("gap", [20, 60, 200])
def test_a_car_that_falls_short_clears_the_gap_from_where_it_is_put(kind, gap):
    track = track_of(jump(gap), sections=[Section(0, 2, 3, gap=True)])
    racer = racer_at(course_of(track, handling=kind), 455.0)
    drive_until(racer, lambda: racer.respawns, lambda: Inputs(throttle=0.3))
    assert racer.position[1] < 450
    drive_until(racer, lambda: racer.last_contact.distance > 500 + gap)
    assert racer.respawns == 1


def test_a_short_gap_does_not_cost_a_long_way_back():
    racer = racer_at(gapped(900, 910), 899)
    racer.step(R)
    # To drop half a meter in 10 m takes 31 m/s, which 25 m/s² gives in 20 m.
    assert 900 - 60 < racer.position[1] < 900 - 20


def test_an_island_too_short_for_a_run_up_sends_a_car_back_over_the_gap_before():
    racer = racer_at(gapped(500, 512, 530, 550), 520)
    drive_until(racer, lambda: racer.respawns)
    assert racer.position[1] < 500
    drive_until(racer, lambda: racer.last_contact.distance > 600)
    assert racer.respawns == 1


def test_a_car_that_has_cleared_a_gap_stays_beyond_it():
    racer = racer_at(gapped(500, 600), 606)
    for inputs in (R, COAST) * 3:
        racer.step(inputs)
        assert 600 < racer.position[1] < 606


def test_a_gap_behind_the_grid_of_a_sprint_is_never_gone_back_over():
    racer = racer_at(gapped(3, 20, 80, 100), 70)
    racer.step(R)
    assert 20 < racer.position[1] < 30


@pytest.mark.parametrize("radius", [60, 300])
@pytest.mark.parametrize("ends", [(0.5, 1.5), (15.5, 0.5), (8, 9)])
def test_going_back_round_a_circuit_loses_all_of_that_road(radius, ends):
    track = track_of(circle(radius), sections=[Section(0, *ends, gap=True)])
    ((lip, landing),) = course_of(track).road.main.gaps
    markers = lay_out_markers(track, start=(lip - 30) % track.main.length, checkpoint_spacing=0)
    racer = racer_at(TrackCourse(track, Tuning(), markers), lip - 5)
    racer.step(R)
    run(racer, 0.5)
    back = (lip - racer.last_contact.distance) % track.main.length
    assert 200 < back < (lip - landing) % track.main.length
    assert racer.timing.progress == pytest.approx(30 - back, abs=0.5)


@pytest.mark.parametrize("kind", VehicleKind)
@pytest.mark.parametrize("radius", [60, 130])
@pytest.mark.parametrize("ends", [(8, 10), (15, 1)])
def test_a_circuit_too_short_for_a_run_up_gives_all_the_deck_that_it_has(kind, radius, ends):
    track = track_of(circle(radius), sections=[Section(0, *ends, gap=True)])
    course = course_of(track, handling=kind, top_speed=300.0)
    ((lip, landing),) = course.road.main.gaps
    racer = racer_at(course, lip - 0.01)
    for over in (0.0, 0.5):  # from the lip itself, and from over the gap
        racer.last_contact.distance = lip + over
        _, put = way_back(course, kind, racer.last_contact, None)
        wheeled = kind not in (VehicleKind.FLYER, VehicleKind.ON_FOOT)
        assert put == pytest.approx(landing + 2 if wheeled else lip - 10)


def test_flying_over_the_line_again_after_a_respawn_is_no_lap():
    track = track_of(circle(300))
    course = TrackCourse(track, Tuning(), lay_out_markers(track, checkpoint_spacing=0))
    racer = racer_at(course, 8.0)
    racer.step(R)
    position, forward, up = course.road.main.pose(track.main.length - 2)
    racer.vehicle = make_vehicle(
        racer.kind, course.tuning, Pose((*position[:2], 9.0), forward, up), None
    )
    racer.vehicle.body.velocity = tuple(30 * np.array(forward))
    run(racer, 0.3)
    assert (racer.position[1] > 5, racer.timing.laps) == (True, 0)


def test_gates_stay_passed_and_are_not_timed_twice():
    track = track_of(jump(150), sections=[Section(0, 2, 3, gap=True)])
    markers = lay_out_markers(track, checkpoints=[440.0], checkpoint_spacing=0)
    racer = racer_at(TrackCourse(track, Tuning(), markers), 430.0)
    drive_until(racer, lambda: racer.respawns)
    (split,) = racer.timing.splits
    assert racer.position[1] < 430
    drive_until(racer, lambda: racer.last_contact.distance > 700)
    assert (racer.timing.splits, racer.timing.missed_gate) == ([split], False)


def test_a_missed_gate_does_not_carry_a_car_up_to_it():
    course = TrackCourse(ROAD, Tuning(), lay_out_markers(ROAD, checkpoints=[500.0]))
    racer = racer_at(course, 100.0)
    run(racer, 0.1)
    racer.vehicle = racer_at(course, 700.0).vehicle  # as if it had dropped from a bridge
    run(racer, 0.1)
    assert racer.timing.missed_gate
    racer.step(R)
    assert (racer.position[1], racer.timing.missed_gate) == (pytest.approx(90), False)


def test_a_run_up_on_a_branch_begins_on_the_road_that_it_leaves():
    branch = branch_beside(ROAD.main, 400, 900, 40)
    course = course_of(track_of(straight(1000), branch, sections=[Section(1, 0.5, 0.6, gap=True)]))
    racer = racer_at(course, course.road.paths[1].gaps[0][0] - 1, path=1)
    racer.step(R)
    assert racer.last_contact.path is course.road.main
    assert racer.timing.along + course.markers.start == pytest.approx(racer.position[1], abs=0.1)
    assert racer.position[1] < 400


def test_a_car_goes_back_the_way_that_it_came():
    """The main line has a gap that cannot be cleared, and another just after the merge."""
    spline = poly([(0, y, 0) for y in (0, 450, 700, 930, 955, 1400)])
    gaps = [Section(0, 1, 2, gap=True), Section(0, 3, 4, gap=True)]
    course = course_of(track_of(spline, branch_beside(ROAD.main, 200, 900, 40), sections=gaps))
    racer = racer_at(course, 400.0, 50.0, path=1)
    bot = make_bot(racer, best_plan(course), [])
    drive_until(racer, lambda: racer.position[1] > 920, bot.decide)
    racer.step(R)
    assert (racer.last_contact.path.number, racer.position[1] < 900) == (1, True)
    drive_until(racer, lambda: racer.position[1] > 920, bot.decide)
    assert racer.respawns == 1


@pytest.mark.parametrize("closed", [True, False])
def test_from_anywhere_a_respawn_is_on_the_deck_and_no_further_on(closed):
    spline = replace(circle(300), closed=closed)
    main = track_of(spline).main
    branches = [branch_beside(main, start, start + 300, 60, 25) for start in (20, 900)]
    ends = [(0, 3.5, 3.7), (0, 3.9, 4), (0, 8.5, 9.5), (0, 14, 14.3), (1, 0.9, 1), (2, 1.2, 1.25)]
    course = course_of(track_of(spline, *branches, sections=[Section(*e, gap=True) for e in ends]))
    assert len(course.road.branches) == 2
    for path in course.road.paths:
        for distance in np.arange(3.0, path.length, 7.0).tolist():
            racer = racer_at(course, distance, path=path.number)
            before = racer.timing.along
            racer.respawn()
            run(racer, 0.05)
            assert racer.vehicle.contact.on_road, (path.number, distance)
            assert racer.timing.along < before + 0.1, (path.number, distance)


def test_bots_that_cannot_clear_a_gap_retire_and_the_race_ends():
    race = RecordedRace(gapped(150, 300, length=500), Setup(0, 2, 1))
    for _ in race.steps():
        assert race.time < 100
    for racer in race.racers:
        assert (racer.has_retired, racer.finish_time, racer.lap_times) == (True, None, [])
        assert racer.stuck_at + race.course.markers.start == pytest.approx(150, abs=3)


def test_a_player_never_retires():
    race = RecordedRace(course_of(ROAD), Setup(1, 0, 1))
    while race.time < 1:
        race.step([R if round(race.time / STEP) % 2 else COAST])
    assert (race.racers[0].respawns > 50, race.is_over) == (True, False)


@pytest.mark.parametrize("extra", [0.0, 1e-4, 0.3])
def test_a_checkpoint_on_another_gate_is_one_gate(extra):
    track = track_of(circle(100))
    places = [200.0, 200 + extra, 50 + extra, 50 - extra]
    assert lay_out_markers(track, 50.0, places, checkpoint_spacing=0).checkpoints == (200,)


@pytest.mark.parametrize("closed", [True, False])
def test_gates_within_one_step_are_all_passed(closed):
    track = track_of(circle(100) if closed else straight(400))
    markers = lay_out_markers(track, 50.0)
    gates = (50.001, 200.0, 200.0, 200.1, markers.finish - 0.001)
    course = TrackCourse(track, Tuning(), markers._replace(checkpoints=gates))
    *_, race = RecordedRace(course, Setup(0, 1, 2)).steps()
    (racer,) = race.racers
    assert (racer.respawns, len(racer.lap_times)) == (0, 1 + closed)
    assert min(racer.lap_times) > racer.timing.lap_length / course.tuning.top_speed
    assert all(len(laps) == 6 and laps == sorted(laps) for laps in racer.timing.lap_splits)


def test_gates_within_one_step_are_passed_in_the_air():
    course = gapped(500, 520)
    course.markers = course.markers._replace(checkpoints=(510.0, 510.0, 510.01, 700.0))
    racer = racer_at(course, 450, 100)
    drive_until(racer, lambda: racer.position[1] > 600)
    assert (len(racer.timing.splits), racer.timing.missed_gate) == (3, False)


@pytest.mark.parametrize("start", [1000.0, 997.0, 990.0])
def test_a_start_line_at_the_end_of_an_open_track_is_refused(start):
    course = TrackCourse(ROAD, Tuning(), lay_out_markers(ROAD, start))
    for setup in (Setup(), Setup(0, 1, 1)):
        with pytest.raises(MomentumError, match="start line"):
            RecordedRace(course, setup)


@pytest.mark.parametrize("kind", [k for k in VehicleKind if k is not VehicleKind.FLYER])
@pytest.mark.parametrize("rising", [25.0, 200.0])
@pytest.mark.parametrize("height", [4.5, 12.0])
def test_the_underside_of_a_bridge_is_solid(kind, rising, height):
    racer = racer_at(course_of(track_of(bridge(height)), handling=kind), 200.0)
    racer.vehicle.body.velocity, racer.vehicle.airborne = (0.0, 0.0, rising + 20), True
    tops = run(racer, 1.0)[:, 2] + racer.vehicle.size[2] / 2
    assert tops.max() == pytest.approx(height - 0.5, abs=0.01)
    assert racer.last_contact.distance < 210


def test_a_flyer_cannot_climb_through_a_bridge():
    racer = racer_at(course_of(track_of(bridge(12.0)), handling=VehicleKind.FLYER), 196.0)
    racer.vehicle.body.velocity = (0.0, 0.0, 90.0)
    assert 10 < run(racer, 1.0)[:, 2].max() < 12 - 0.5


def test_a_car_still_lands_on_a_bridge_from_above():
    course = course_of(track_of(bridge(12.0)))
    racer = racer_at(course, 200.0)
    racer.vehicle = make_vehicle(
        racer.kind, course.tuning, Pose((0, 200, 30), (1, 0, 0), (0, 0, 1)), None
    )
    assert run(racer, 4)[-1, 2] == pytest.approx(13, abs=0.05)


def touch(kind, offset):
    """Whether one vehicle pushes another that stands so far from it."""
    pair = [
        make_vehicle(kind, Tuning(), Pose(place, (0.0, 1.0, 0.0), (0.0, 0.0, 1.0)), None)
        for place in ((0.0, 0.0, 0.0), offset)
    ]
    bump(pair)
    return pair[0].body.position[:2] != (0, 0)


@pytest.mark.parametrize(
    ("kind", "width", "length"),
    [(VehicleKind.HOVER, 2, 4), (VehicleKind.MONOWHEEL, 1, 2), (VehicleKind.ON_FOOT, 0.6, 0.6)],
)
def test_vehicles_meet_each_other_by_their_own_size(kind, width, length):
    assert [touch(kind, (0.0, share * length, 0.0)) for share in (0.97, 1.03)] == [True, False]
    assert [touch(kind, (share * width, 0.0, 0.0)) for share in (0.97, 1.03)] == [True, False]
    assert touch(kind, (0.0, length / 2, 1.5)) == (kind is not VehicleKind.HOVER)


def test_a_monowheel_passes_a_post_that_stops_a_car():
    def stopped(kind):
        post = Box((0.7, 120, -1), (0.8, 120.1, 5))
        racer = racer_at(TrackCourse(ROAD, Tuning(handling=kind), scenery=post), 110, 20)
        return run(racer, 1.5, watch=lambda vehicle: vehicle.wall_impact).any()

    assert (stopped(VehicleKind.ARCADE), stopped(VehicleKind.MONOWHEEL)) == (True, False)


def preset(name):
    source = (ROOT / "momentum_addon/presets/momentum/car" / f"{name}.py").read_text("utf-8")
    values = {key: float(value) for key, value in re.findall(r"car\.(\w+) = ([\d.]+)", source)}
    return values | {"handling": VehicleKind.MONOWHEEL}


def test_monowheel_steady_stays_up_with_no_lean_keys():
    course = course_of(ROAD, **preset("Monowheel_Steady"))
    racer = racer_at(course, 50)
    for seconds, inputs in ((10, FLAT_OUT), (4, Inputs(brake=1.0)), (6, FLAT_OUT), (5, COAST)):
        run(racer, seconds, inputs)
    assert (racer.respawns, racer.top_speed) == (0, pytest.approx(course.tuning.top_speed))


def test_monowheel_stunt_must_be_balanced():
    racer = racer_at(course_of(ROAD, **preset("Monowheel_Stunt")), 50)
    run(racer, 3, FLAT_OUT)
    assert racer.respawns


@pytest.mark.parametrize("profile", [None, HALF_PIPE, TUBE])
def test_sight_is_the_same_at_any_tolerance(profile):
    def blockers(tolerance):
        sections = [Section(0, 1, 4, profile), Section(0, 6, 8, tolerance=tolerance / 2)]
        track = track_of(named("trefoil"), tolerance=tolerance, sections=sections)
        places = [tuple(place + 9) for place in track.main.position[::300]]
        return [anchor.blockers for anchor in course_of(track, places).anchors]

    assert all(fine := blockers(0.02))
    assert fine == blockers(0.2) == blockers(0.5)
