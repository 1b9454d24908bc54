from math import pi, sqrt

import numpy as np
import pytest

from momentum_addon.analysis.check import check_track
from momentum_addon.layouts import ready
from momentum_addon.sim.bot import Bot
from momentum_addon.sim.keyboard import Action, Keyboard
from momentum_addon.sim.laps import Laps
from momentum_addon.sim.playback import Playback
from momentum_addon.sim.road import Road
from momentum_addon.sim.simulation import Simulation
from momentum_addon.sim.tuning import STEP, Tuning
from support import reference
from support.shapes import circle, named, poly, smooth, straight, track_of


@pytest.mark.parametrize("name", [*reference.SMALL, "ready"])
def test_the_bot_laps_cleanly(name):
    report = check_track(track_of(ready.circuit() if name == "ready" else named(name)), Tuning())
    assert (report.lap.completed, report.lap.respawns, report.lap.wall_hits) == (True, 0, 0)
    assert report.passed


def test_the_bot_corners_near_the_limit_of_grip():
    simulation = Simulation(Road(track_of(circle(100))), Tuning())
    bot = Bot(simulation)
    while len(simulation.laps.times) < 2:
        simulation.step(bot())
    limit = 2 * pi * 100 / sqrt(Tuning().grip * 100)
    assert limit < simulation.laps.times[1] < 1.1 * limit


def test_a_flat_crossing_can_be_driven():
    angle = np.linspace(0, 2 * pi, 12, endpoint=False) + 0.3
    eight = np.column_stack([300 * np.sin(angle), 120 * np.sin(2 * angle), 0 * angle])
    lap = check_track(track_of(smooth(eight, closed=True)), Tuning()).lap
    assert (lap.completed, lap.respawns, lap.wall_hits) == (True, 0, 0)


@pytest.mark.parametrize(
    ("spline", "cause"),
    [
        (straight(5), "too short"),
        (straight(200, radius=[1, 0.1]), "narrower than the car"),
        (poly([(0, 0, 0), (0, 200, 0), (0, 20, 0)]), "cannot get past"),
    ],
)
def test_a_lap_that_cannot_be_finished_is_an_error(spline, cause):
    report = check_track(track_of(spline), Tuning())
    assert (report.passed, report.lap.completed, report.lap.time) == (False, False, None)
    assert any(f.code == "lap" and cause in f.message for f in report.findings)


def laps_counted(distances):
    path = Road(track_of(circle(100))).main
    laps = Laps(path, 0.0)
    for distance in np.array(distances) % path.length:
        laps.update(path.locate(path.pose(distance).position, path.row_at(distance)), STEP)
    return len(laps.times)


def test_only_distance_really_covered_makes_a_lap():
    assert laps_counted(range(0, 1300, 5)) == 2
    assert laps_counted([5, -5] * 50) == 0
    assert laps_counted(range(0, -1300, -5)) == 0
    assert laps_counted([*range(0, 100, 5), *range(380, 660, 5)]) == 0


def test_the_path_is_the_same_at_any_redraw_rate_and_is_drawn_smoothly():
    road, paths = Road(track_of(circle(300))), []
    for rate in (5, 30, 60, 144):
        simulation = Simulation(road, Tuning())
        bot, path, drawn = Bot(simulation), [], []

        def driver(bot=bot, path=path, simulation=simulation):
            path.append(simulation.car.pose)
            return bot()

        playback = Playback(simulation, driver)
        for _ in range(4 * rate):
            playback.advance(1 / rate)
            drawn.append(playback.car_pose.position)
        paths.append(path[:470])
        assert np.linalg.norm(np.diff(drawn, 2, axis=0), axis=1).max() * rate**2 < 45  # m/s²
    assert all(path == paths[0] for path in paths)


def test_keys_become_inputs():
    keyboard = Keyboard({"W": Action.THROTTLE, "UP": Action.THROTTLE, "R": Action.RESPAWN})
    for key in ("W", "UP", "R"):
        keyboard.press(key)
    keyboard.release("W")
    keyboard.release("R")
    assert keyboard().respawn, "a tap between two steps counts"
    assert (keyboard().throttle, keyboard().respawn) == (1.0, False)
    keyboard.release_all()
    assert keyboard().throttle == 0.0
