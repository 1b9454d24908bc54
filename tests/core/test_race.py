import random
from itertools import pairwise

import numpy as np
import pytest

from momentum_addon.replay.controls import Action, Controls
from momentum_addon.replay.ghosts import Ghost
from momentum_addon.replay.playback import Playback
from momentum_addon.replay.recording import RecordedRace, Setup
from momentum_addon.sim.base.tuning import STEP, Inputs
from momentum_addon.sim.drivers.bot import Bot
from momentum_addon.sim.drivers.events import EventLog
from momentum_addon.sim.drivers.racer import Racer, Start
from momentum_addon.sim.drivers.timing import Timing
from momentum_addon.sim.race.actors import Actor
from momentum_addon.sim.race.camera import View
from momentum_addon.sim.vehicles.hover import HoverCar
from momentum_addon.track.profile.profiles import Profile, ProfileKind
from support.driving import FLAT_OUT, best_plan, course_of, finished_race, plan_by, run
from support.shapes import branch_beside, circle, named, ribbon_of, straight, track_of

RING = course_of(track_of(circle(100)))


def timed(distances, course=RING, path=0):
    """Carries a car through these places. None is a step in the air."""
    timing, road = Timing(course, 0.0, on_grid=True, log=EventLog(0)), course.road.paths[path]
    for distance in distances:
        if distance is None:
            timing.update(HoverCar(course.tuning, road.pose(0.0)._replace(position=(0, 0, 5))))
        else:
            pose = road.pose(distance % road.length)
            place = road.locate(pose.position, road.row_at(distance % road.length))
            timing.update(HoverCar(course.tuning, pose, place))
    return timing


def test_only_a_lap_through_every_checkpoint_counts():
    assert timed(range(0, 1300, 5)).laps == 2
    assert timed([5, -5] * 50).laps == 0, "shuttling over the line"
    assert timed(range(0, -1300, -5)).laps == 0, "backward"
    cut = timed([*range(0, 150, 5), None, *range(300, 660, 5)])
    assert (cut.laps, cut.missed_gate) == (0, True), "across the infield"
    again = timed([*range(0, 150, 5), None, *range(300, 1300, 5)])
    assert (again.laps, again.missed_gate) == (1, False), "on round, and through the missed gate"


def test_sector_times_are_those_of_a_steady_speed():
    (splits,) = timed(np.arange(1, 640) * 1.0).lap_splits
    gates = [*RING.markers.checkpoints, RING.road.main.length]
    assert splits == pytest.approx(np.array(gates) * STEP, abs=1e-4)


def test_nobody_moves_in_the_countdown_and_players_start_last():
    race = RecordedRace(RING, Setup(players=1, bots=2, laps=1))
    grid = [racer.vehicle.pose for racer in race.racers]
    for _ in range(round(2.9 / STEP)):
        race.step([FLAT_OUT])
    assert [racer.vehicle.pose for racer in race.racers] == grid
    assert race.standings()[-1].name == "Player"


def test_the_field_is_ranked_in_the_order_that_it_crosses_the_line():
    """The line of this ring is the positive X axis, which racers cross toward +Y."""
    race, crossings = RecordedRace(RING, Setup(players=0, bots=5, laps=2)), []
    assert RING.road.main.pose(RING.markers.start).position == pytest.approx((100, 0, 0), abs=1e-6)
    while not race.is_over:
        if race.time > 3 and not race.racers[1].respawns:
            race.racers[1].respawn()  # which mixes the order
        before = [racer.position[1] for racer in race.racers]
        race.step()
        for racer, y in zip(race.racers, before, strict=True):
            if y < 0 <= racer.position[1] and racer.position[0] > 0:
                crossings.append(racer)
                if crossings.count(racer) == 3:  # the first is from the grid
                    assert racer.finish_time == pytest.approx(race.time, abs=1.01 * STEP)
    finishes = [racer for n, racer in enumerate(crossings) if crossings[:n].count(racer) == 2]
    assert race.standings() == finishes
    assert finishes not in (race.racers, race.racers[::-1]), "an order that needs no sorting"


def test_progress_runs_on_through_a_branch_and_under_a_crossing():
    main = named("trefoil")
    track = track_of(main, branch_beside(ribbon_of(main), 2300, 2700, 70))
    course = course_of(track)
    assert track.branches
    racer = Racer(course, "", Start(0, 0.0, on_grid=True))
    bot = Bot(racer, plan_by(course, track.branches))
    progress, moved, paths = [], [], []
    while not racer.timing.laps:
        racer.step(bot.decide())
        progress.append(racer.timing.progress)
        moved.append(racer.vehicle.speed * STEP)
        paths.append(racer.last_contact.path.number)
    gains, moved, changes = np.diff(progress), np.array(moved[1:]), np.diff(paths) != 0
    # Clear of its junctions the branch is a third longer than the road that it bypasses.
    assert 0.7 < (gains / moved)[~changes].min() < (gains / moved)[~changes].max() < 1.05
    # Where it passes from one road to the other, they agree to within a row.
    assert (gains - moved)[changes] == pytest.approx([0, 0], abs=1.0)
    assert progress[-1] == pytest.approx(track.main.length, abs=1)


def test_driving_backward_warns():
    racer = Racer(RING, "", Start(0, 100.0))
    run(racer, 0.5, FLAT_OUT)
    assert not racer.wrong_way
    run(racer, 2.5, Inputs(brake=1.0))
    assert racer.wrong_way


def test_an_open_track_is_a_sprint():
    course = course_of(track_of(straight(400)))
    assert all(racer.timing.laps == 1 for racer in finished_race(course, laps=3).racers)
    free = RecordedRace(course, Setup())
    for _ in range(round(9 / STEP)):
        free.step([FLAT_OUT])
    assert (free.racers[0].vehicle.center[1] < 100, free.racers[0].respawns) == (True, 0)


def test_a_replay_repeats_the_run_exactly():
    chance = random.Random(1)
    course = course_of(track_of(circle(100)), anchors=[(0.0, 0.0, 10.0)])
    race, poses = RecordedRace(course, Setup(players=1, bots=3, laps=2)), []
    for _ in range(40):
        inputs = Inputs(
            chance.random(),
            0.0,
            chance.uniform(-1, 1),
            chance.random() < 0.3,
            chance.random() < 0.1,
        )
        for _ in range(40):
            race.step((inputs,))
            poses.append([racer.vehicle.pose for racer in race.racers])
    assert race.racers[0].wall_hits
    assert [
        [racer.vehicle.pose for racer in again.racers] for again in race.recording.replay()
    ] == poses


def test_the_path_is_the_same_at_any_redraw_rate_and_is_drawn_smoothly():
    course, paths = course_of(track_of(circle(300))), []
    for rate in (5, 30, 60, 144):
        race, path, drawn = RecordedRace(course, Setup()), [], []

        def driver(path=path, race=race):
            path.append(race.racers[0].vehicle.pose)
            return Inputs(throttle=1.0, steer=-len(path) / 2000)

        playback = Playback(race, [driver])
        for _ in range(2 * rate):
            playback.advance(1 / rate)
            drawn.append(playback.actors[0].pose(playback.share).position)
        paths.append(path[:230])
        assert np.linalg.norm(np.diff(drawn, 2, axis=0), axis=1).max() * rate**2 < 45  # m/s²
    assert all(path == paths[0] for path in paths)


def test_a_stored_ghost_follows_the_lap_that_made_it():
    race = RecordedRace(RING, Setup())
    (racer,) = race.racers
    playback, second_lap = Playback(race, [Bot(racer, best_plan(RING)).decide]), []
    while len(playback.laps) < 2:
        playback.advance(0.11)
        if racer.timing.laps == 1:
            second_lap.append((racer.timing.elapsed, racer.vehicle.center))
    assert [lap.time for lap in playback.laps] == racer.timing.times
    text = playback.laps[1].ghost.encode()
    for elapsed, position in second_lap[:-1]:
        assert Ghost.decode(text).state(elapsed).pose.position == pytest.approx(position, abs=0.05)
    assert len(text) < 4000


@pytest.mark.parametrize("width", [6.0, 16.0])
def test_the_chase_camera_stays_inside_a_tube_and_widens_with_speed(width):
    course = course_of(track_of(named("loop"), profile=Profile(ProfileKind.TUBE), width=width))
    racer = Racer(course, "", Start(0, 20.0))
    bot, actor, fields = Bot(racer, best_plan(course)), Actor(racer), []
    while not racer.timing.sprint_over:
        racer.step(bot.decide())
        actor.step()
        shot = actor.shot(View.CHASE)
        fields.append(shot.field_of_view)
        assert course.road.main.locate(shot.pose.position, racer.vehicle.contact.row).height > 0.5
        assert np.dot(shot.pose.up, racer.vehicle.contact.normal) > 0.7
    assert fields[-1] > fields[0] + 0.15


@pytest.mark.parametrize("aspect", [1.0, 16 / 9, 32 / 9])
def test_the_chase_camera_shows_road_behind_the_car_in_any_shape_of_view(aspect):
    racer = Racer(course_of(track_of(straight(500))), "", Start(0, 100.0))
    shot = Actor(racer).shot(View.CHASE)
    eye, forward, up = np.array(shot.pose)
    tail = np.add(racer.vehicle.center, (0, -2, -0.35)) - eye
    assert -0.8 < shot.zoom(aspect) * aspect * (tail @ up) / (tail @ forward) < -0.4


def test_keys_become_inputs():
    controls = Controls({"W": Action.THROTTLE, "UP": Action.THROTTLE, "R": Action.RESPAWN})
    for key in ("W", "UP", "R"):
        controls.press(key)
    controls.release("W")
    controls.release("R")
    assert controls().respawn, "a tap between two steps counts"
    assert (controls().throttle, controls().respawn) == (1.0, False)
    controls.release_all()
    assert controls().throttle == 0.0


def test_keys_steer_gradually_and_the_mouse_holds_a_turn():
    controls = Controls({"D": Action.RIGHT})
    controls.press("D")
    steering = [0.0, *(controls().steer for _ in range(30))]
    assert all(0 <= b - a < 0.06 for a, b in pairwise(steering))
    assert steering[-1] == 1
    mouse = Controls({})
    mouse.stick = -0.54
    assert [mouse().steer for _ in range(3)] == pytest.approx([-0.5] * 3)
    mouse.stick = 0.05
    assert mouse().steer == 0
