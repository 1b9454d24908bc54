"""The modeled drivers: that they are as limited as they claim, how they rank, and their traps."""

from functools import cache
from itertools import groupby, pairwise
from math import dist, pi

import numpy as np
import pytest

from momentum_addon.analysis.checks.check import check_with_drivers
from momentum_addon.analysis.checks.tries import Tries
from momentum_addon.course.anchoring.auto_anchor import find_anchors
from momentum_addon.course.markers import pad_at
from momentum_addon.layouts.generator import ready
from momentum_addon.layouts.generator.generating import GeneratorSettings, generate
from momentum_addon.replay.controls import Action, Controls
from momentum_addon.replay.recording import RecordedRace, Setup
from momentum_addon.sim import STEP, Race
from momentum_addon.sim.base import vec
from momentum_addon.sim.base.tuning import VehicleKind
from momentum_addon.sim.drivers.modeled import ModeledDriver
from momentum_addon.sim.drivers.models import MODELS, NOVICE, SKILLED
from momentum_addon.sim.drivers.racer import Racer, Start
from momentum_addon.sim.drivers.senses import Noise
from momentum_addon.sim.drivers.ways import Ways
from momentum_addon.track.placing import Location, frame_at
from momentum_addon.track.profile.profiles import Profile, ProfileKind
from momentum_addon.track.ribbon.settings import Section
from support.driving import FLAT_OUT, best_plan, course_of
from support.shapes import straight, track_of, turtle

each_model = pytest.mark.parametrize("model", MODELS, ids=lambda model: model.name)


def planned(course):
    best_plan(course)
    return course


@cache
def circuit(anchored=True):
    return planned(course_of(track_of(ready.circuit()), ready.ANCHORS * anchored))


def random_track(seed):
    settings = GeneratorSettings(seed, 2000, vertical=0)
    course = course_of(track_of(generate(settings).spline, width=settings.width))
    list(find_anchors(course))
    return course


def lap(course, model=None, seed=0):
    """The racer after a lap, and its inputs. With no model, it holds W."""
    race, inputs = Race(course), []
    (racer,) = race.racers
    driver = model and ModeledDriver(racer, model, Ways(course, model), seed)
    while not racer.lap_times:
        inputs.append(driver.decide() if driver else FLAT_OUT)
        race.step(inputs[-1:])
        assert race.time < 200
    return racer, inputs


def test_noise_is_slow_of_the_stated_size_and_unrelated_between_seeds():
    noises = [Noise(seed) for seed in range(200)]
    values = np.array([[noise.next() for _ in range(600)] for noise in noises])
    assert np.sqrt((values**2).mean()) == pytest.approx(1, abs=0.05)
    assert abs(values[:, 0].mean()) < 0.25
    assert np.abs(np.diff(values)).max() < 0.1
    assert abs(np.corrcoef(values[:-1].ravel(), values[1:].ravel())[0, 1]) < 0.06


@each_model
def test_it_does_only_what_keys_can_and_no_faster_than_its_fingers(model):
    _, inputs = lap(circuit(), model)
    controls, steers = Controls({"A": Action.LEFT, "D": Action.RIGHT}), [i.steer for i in inputs]
    for before, after in pairwise(steers):
        possible = []
        for key in ("", "A", "D"):
            controls._steer = before
            controls.release_all()
            controls.press(key)
            possible.append(controls().steer)
        assert after in possible
    # From the middle, the steering moves out for as long as the key is down.
    turns = [np.abs(list(run)) for is_over, run in groupby(steers, bool) if is_over][:-1]
    presses = [STEP * (1 + np.argmax(np.diff(turn, append=0) < 0)) for turn in turns]
    for name in ("throttle", "brake", "hook", "left_air_brake", "right_air_brake"):
        held = [getattr(each, name) for each in inputs]
        assert set(held) <= {0, 1}
        assert (1 in held) == (model is SKILLED or name == "throttle")
        presses += [len(list(run)) * STEP for key, run in groupby(held[::-1]) if key][1:]
    assert min(presses) == pytest.approx(model.press + STEP / 2, abs=STEP)


@each_model
def test_it_answers_a_knock_only_after_its_delay(model):
    course = planned(course_of(track_of(straight(2000), width=40)))

    def steering(knock):
        racer = Racer(course, "", Start(0, 100.0, speed=60.0))
        driver = ModeledDriver(racer, model._replace(noise=0.0), Ways(course, model))
        for step in range(240):
            if step == 120:
                body = racer.vehicle.body
                body.velocity = vec.add(body.velocity, body.right, knock)
            racer.step(driver.decide())
            yield racer.inputs.steer

    differs = np.array(list(steering(15.0))) != np.array(list(steering(0.0)))
    assert (differs.argmax() - 120) * STEP == pytest.approx(model.delay, abs=0.02)


def test_the_skilled_driver_brakes_only_for_what_it_can_see():
    course = planned(course_of(track_of(turtle(1200, (25, 180), 100)), brake=8))
    racer = Racer(course, "", Start(0, 300.0, speed=110.0))
    driver = ModeledDriver(racer, SKILLED, Ways(course, SKILLED))
    assert driver.plan.limits[700] < 105  # the bot is braking by then
    apex = 1200 + 25 * pi / 2
    while not racer.inputs.brake:
        racer.step(driver.decide())
    assert apex - racer.last_contact.distance == pytest.approx(SKILLED.sight, abs=25)


@pytest.mark.parametrize("name", ["circuit", "bare circuit", "random"])
def test_skill_beats_a_novice_who_beats_holding_thrust(name):
    course = circuit(name == "circuit") if "circuit" in name else random_track(1)
    bot = RecordedRace(course, Setup(players=0, bots=1))
    while not bot.racers[0].lap_times:
        bot.step()
    skilled, novice, held = (lap(course, model)[0].time for model in (SKILLED, NOVICE, None))
    assert 0.98 * bot.time < skilled < novice < held


def test_on_the_circuit_anchors_help_the_skilled_and_the_novice_stays_on():
    roped, bare = (
        np.mean([lap(circuit(anchored), SKILLED, seed)[0].time for seed in range(3)])
        for anchored in (True, False)
    )
    assert roped < 0.95 * bare
    assert sum(lap(circuit(), NOVICE, seed)[0].respawns > 0 for seed in range(10)) <= 1


@each_model
@pytest.mark.parametrize("profile", [ProfileKind.FLAT, ProfileKind.TUBE], ids=["road", "tube"])
@pytest.mark.parametrize("kind", list(VehicleKind)[:4], ids=lambda kind: kind.name)
def test_it_drives_each_vehicle_cleanly_through_easy_bends(model, profile, kind):
    track = track_of(turtle(150, (250, 60), (250, -60), 100), width=24, profile=Profile(profile))
    racer, _ = lap(planned(course_of(track, handling=kind, top_speed=60)), model)
    assert (racer.wall_hits, racer.respawns) == (0, 0)
    assert racer.time < 1.5 * track.main.length / 60


def test_watching_a_driver_shows_the_lap_that_a_check_records():
    course = course_of(track_of(turtle(200, (60, 120), 200)))
    for model, laps in zip(MODELS, check_with_drivers(course).drivers, strict=True):
        race = RecordedRace(course, Setup(players=0, bots=1, model=model))
        while race.time < laps.telemetry["time_s"][-1] - STEP / 2:
            race.step()
        assert race.racers[0].position == tuple(laps.telemetry[f"{axis}_m"][-1] for axis in "xyz")
        times = [lap(course, model, seed)[0].lap_times[0] for seed in range(3)]
        assert len(set(times)) == 3
        assert laps.time == pytest.approx(np.mean(times))


def open_bend(wall=0.0):
    return course_of(track_of(turtle(500, (70, 90), 300), walls=(wall, wall)))


def boosted_bend(pad_at_y=700.0):
    """Grip holds it at top speed, and not after a pad."""
    track = track_of(turtle(800, (380, 50), 200), walls=(0, 0), width=20)
    pad = pad_at(frame_at(track, Location(0, pad_at_y / 800), on_surface=True))
    return course_of(track, pads=[pad._replace(width=20.0)])


def crest_before_bend(run_out=20):
    spline = turtle(500, 60, 60, run_out, (80, 120), 200)
    spline = spline.moved(np.array([0, 0, 12, 0, 0, 0, 0, 0])[:, None] * (0, 0, 1))
    return course_of(track_of(spline))


def hook_gap(gap=True):
    """A shortcut that goes straight on where the main line bends right."""
    main = turtle(500, (150, -40), (110, 170), (150, -40), 400)
    north, bend = float(track_of(main).main.position[-1, 1]) - 75, (75, 30)
    branch = turtle(north - 480, bend, bend, bend, 150).moved(np.array([0, 480.0, 0]))
    track = track_of(main, branch, sections=[Section(1, 2, 3, gap=gap)])
    return course_of(track, [(-75.0, north, 12.0)])


def jump_between(before, gap, landing):
    """A ramp of 8° that follows the moves `before`. A hairpin follows the landing."""
    lip = len(turtle(*before).points)
    spline = turtle(*before, 60, gap, landing, (40, 170), 200)
    spline = spline.moved((np.arange(len(spline.points)) == lip)[:, None] * (0, 0, 4))
    spline.handles_in[lip, 2] -= 20 * 0.14
    spline.handles_out[lip, 2] += gap / 3 * 0.14
    return course_of(track_of(spline, sections=[Section(0, lip, lip + 1, gap=True)]))


def jump_after_hairpin(gap=175):
    return jump_between([500, (50, 180), 20], gap, 600)


# Words of the cause, where the car leaves the road and within how many meters, the course with
# the trap, and what mends it.
TRAPS = {
    "open edge": ((-7, 530, 0), 20, open_bend, 1.5),
    "m before it makes the car too fast": ((-35, 960, 0), 50, boosted_bend, 100.0),
    "crest": ((0, 560, 12), 20, crest_before_bend, 900),
    "only on the hook": ((-10, 678, 0), 5, hook_gap, False),
    "too fast for the jump": ((0, 460, 4), 5, lambda run=60: jump_between([400], 40, run), 600),
    "too slow for the jump": ((-100, 420, 4), 5, jump_after_hairpin, 60),
}


def traps_of(report):
    return [finding for finding in report.findings if finding.code == "trap"]


@pytest.mark.parametrize("cause", TRAPS)
def test_a_trap_is_found_at_its_place_with_its_cause_and_its_repair_has_none(cause):
    place, within, build, repair = TRAPS[cause]
    report = check_with_drivers(build())
    (trap,) = traps_of(report)
    assert (report.lap.respawns, report.passed, trap.severity) == (0, True, "warning")
    assert cause in trap.message
    assert ("pad" in trap.message) == (build is boosted_bend)
    assert dist(trap.position, place) < within
    assert trap.value > trap.limit == 0.5
    novice = report.drivers[0]
    assert novice.respawns >= 1
    assert novice.time > report.lap.time  # having learned from its fall, it finishes
    assert min(dist(point, place) for point in novice.fall_points) < within
    repaired = check_with_drivers(build(repair))
    assert traps_of(repaired) == []
    assert [len(driver.fall_points) for driver in repaired.drivers] == [0, 0]


def test_a_pad_is_not_blamed_for_a_bend_that_is_a_trap_without_it():
    track = open_bend().track
    pad = pad_at(frame_at(track, Location(0, 0.8), on_surface=True))._replace(width=16.0)
    (trap,) = traps_of(check_with_drivers(course_of(track, pads=[pad])))
    assert "pad" not in trap.message


def test_a_trap_is_found_beyond_a_place_that_nobody_passes():
    spline = turtle(200, 200, 700, (70, 90), 300)
    track = track_of(spline, sections=[Section(0, 1, 2, gap=True)], walls=(0, 0))
    report = check_with_drivers(course_of(track))
    assert [driver.time for driver in report.drivers] == [None, None]
    assert [finding.code for finding in report.findings] == ["gap", "trap"]
    assert dist(report.findings[1].position, (-7, 1130, 0)) < 20


def test_a_check_ends_when_a_respawn_goes_back_past_the_last_place_that_nobody_passes():
    """The road between the gaps is too short for a run-up."""
    gaps = [Section(0, 1, 2, gap=True), Section(0, 3, 4, gap=True)]
    tries = Tries(
        planned(course_of(track_of(turtle(400, 120, 150, 300, 300), sections=gaps))), NOVICE
    )
    run, starts = tries.start(), []
    while run:
        starts.append(run.began_at)
        assert len(starts) < 6
        list(tries.lap(run))
        run = None if run.racer.timing.laps else tries.beyond(run)
    assert len(starts) > 1


def test_a_lap_ends_when_each_respawn_goes_further_back_round_a_circuit():
    """Neither gap has room for a run-up."""
    half = (45, 180), 20, 120, 20
    gaps = [Section(0, 3, 4, gap=True), Section(0, 8, 9, gap=True)]
    course = course_of(track_of(turtle(*half, *half, closed=True), sections=gaps))
    tries = Tries(planned(course), NOVICE)
    run = tries.start()
    for _ in tries.lap(run):
        assert len(run.falls) < 10
    assert run.falls[-1].approach.along < -course.road.main.length
