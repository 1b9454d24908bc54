"""Props in real Godot, with each of its physics engines: in a bare level, and with the add-on."""

from math import exp, pi, sqrt
from pathlib import Path

import numpy as np
import pytest

from support.game import Game
from support.programs import BLENDER, run

HERE = Path(__file__).parent
G, TICK, CAR = 9.8, 1 / 60, 800  # Godot's gravity and tick, and the car's kg
ROAD = np.array([100, 20, 0, 0, 0, 0])  # where it starts
X, Y, Z, VX, VY, VZ = range(6)  # the road runs along -Z
RESTING = ["ball", "dummy", "banner", "low", "high", "banked", "sunk", "float", "stone"]


def bare(seconds, *watch, **more):
    return {"seconds": seconds, "watch": watch, **more}


def raced(distance, speed, seconds, *watch, **more):
    """The car coasts from there."""
    return bare(seconds, *watch, racer=[distance, speed], **more)


TRIALS = {
    "load": bare(7, *RESTING, "wrecking", "Wrecking Ball Tether", "weight"),
    "ram dummy": bare(5, "dummy", ram=[390, 30]),
    "ram banner": bare(6, "banner", ram=[490, 40]),
    "ram triggers": bare(3, ram=[590, 60]),
    "ball": raced(90, 60, 0.5, "ball"),
    "wall": raced(280, 250, 0.5),
    "dummy": raced(390, 100, 7, "dummy"),
    "banner": raced(490, 100, 6, "banner"),
    "slow": raced(576.2, 250, 0.3),  # it jumps the trigger in a step that also looks around
    "boost": raced(640, 30, 1.2),
    "respawn": raced(690, 30, 0.5),
    "launch": raced(745, 20, 1, "shot"),
    "wade": raced(880, 50, 1),
    "beside": raced(160, 0, 12, "float", "stone", "weight", "coil", "wrecking", "dummy"),
    "swing": raced(1080, 0, 7, "wrecking", "high"),
    "bank": raced(1450, 0, 5, "banked"),
    "restart": raced(90, 60, 1, "ball", restart_at=30),
    "freed": raced(90, 60, 0.5, free_at=5),
}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    home = tmp_path_factory.mktemp("props")
    run(*BLENDER, "--python", HERE / "prop_course.py", "--", home / "course.blend")
    return Game.exported(home / "project", home / "course.blend")


@pytest.fixture(scope="module", params=["GodotPhysics3D", "Jolt Physics"])
def engine(request):
    return request.param


@pytest.fixture(scope="module")
def trials(project, engine):
    (project.folder / "override.cfg").write_text(f'[physics]\n3d/physics_engine="{engine}"\n')
    question = {"scene": project.scene("course", ".tscn"), "trials": TRIALS}
    return project.ask(HERE / "try_props.gd", question)


def bodies(trial, name):
    """By tick and body: the position from the road's start, and the velocity."""
    return np.array([row[name] for row in trial["rows"] if name in row]) - ROAD


def body(trial, name):
    return bodies(trial, name)[:, 0]


def carried(trial, name):
    """By tick and mesh or light: the middle and the size of its bounds."""
    return bodies(trial, f"{name} carries")


def period(values):
    """From the times at which it passes its middle."""
    values = values - (values.max() + values.min()) / 2
    before = np.flatnonzero(np.diff(np.sign(values)))
    times = (before + values[before] / (values[before] - values[before + 1])) * TICK
    return 2 * np.diff(times).mean()


def across_the_hit(car):
    """The tick before the car loses most speed."""
    return np.diff(car[:, VZ]).argmax()


def test_only_the_play_scene_has_a_script(project):
    level, play = (project.folder / f"course/Props{end}" for end in (".tscn", ".play.tscn"))
    assert "RigidBody3D" in level.read_text() and "Script" not in level.read_text()
    assert "res://addons/momentum/props/props.gd" in play.read_text()


def test_nodes_have_their_props_settings_and_custom_properties(trials):
    about = trials["load"]["about"]
    wanted = {
        "ball": {"type": "RigidBody3D", "kind": "ball", "mass": 200, "bounce": 0.5},
        "wall": {"type": "StaticBody3D", "kind": "box", "fixed": True},
        "coil": {"type": "Generic6DOFJoint3D", "rest_length": 5.5, "stiffness": 2000},
        "slow": {"type": "Area3D", "effect": "slow", "keep": 0.25},
        "pool": {"type": "Area3D", "density": 1000, "drag": 2},
        "dummy": {"kind": "dummy", "mass": 75},
    }
    assert {name: {key: about[name][key] for key in wanted[name]} for name in wanted} == wanted
    assert about["ball"]["properties"] == {"points": 3, "said": 'a "hit"\n[node]'}


@pytest.mark.parametrize("name", RESTING)
def test_nothing_moves_before_it_is_touched(trials, name):
    places = bodies(trials["load"], name)[..., :3]
    assert np.abs(places - places[0]).max() < 0.05


def test_a_prop_that_was_placed_in_the_road_stands_on_it(trials):
    for place in (body(trials["load"], "sunk")[-1], carried(trials["load"], "sunk")[-1, 0]):
        assert place[:3] == pytest.approx((5, 1, -1200), abs=0.02)


def test_areas_fire_for_a_games_own_car_and_not_for_the_road(trials):
    assert trials["load"]["entered"] == []
    wanted = [[name, "Ram"] for name in ("slow", "boost", "respawn", "launch")]
    assert trials["ram triggers"]["entered"] == wanted


@pytest.mark.parametrize("trial", ["load", "swing"])
def test_a_wrecking_ball_is_a_pendulum(trials, trial):
    ball, angle = body(trials[trial], "wrecking"), np.arcsin(0.6)
    assert np.linalg.norm(ball[:, :3] - (0, 11, -1100), axis=1) == pytest.approx(9, abs=0.1)
    assert period(ball[:, X]) == pytest.approx(2 * pi * sqrt(9 / G) * (1 + angle**2 / 16), rel=0.02)
    assert ball[-120:, X].max() == pytest.approx(5.4, rel=0.03)


def test_a_bare_spring_pulls_in_jolt_and_holds_in_godot_physics(trials, engine):
    height, sag = body(trials["load"], "weight")[:, Y], 50 * G / 2000
    relaxed = 11 - 5.5
    assert height.min() > relaxed - 0.5 - 2 * sag - 0.05  # the furthest that it could fall
    if engine == "Jolt Physics":
        assert height[-60:].mean() == pytest.approx(relaxed - sag, abs=0.02)


def test_a_spring_has_its_period_and_its_rest_length(trials):
    height = body(trials["beside"], "weight")[:, Y]
    assert period(height) == pytest.approx(2 * pi * sqrt(50 / 2000), rel=0.01)
    assert (height.max() + height.min()) / 2 == pytest.approx(11 - 5.5 - 50 * G / 2000, abs=0.01)


def test_a_springs_mesh_reaches_from_end_to_end(trials):
    rod, weight = carried(trials["beside"], "coil")[:, 0], body(trials["beside"], "weight")
    lowest = rod[:, Y].argmin()
    assert rod[lowest, 3 + Y] == pytest.approx(11 - weight[:, Y].min(), abs=0.02)
    assert rod[:, Y] + rod[:, 3 + Y] / 2 == pytest.approx(11, abs=0.01)
    tether = carried(trials["load"], "Wrecking Ball Tether")[:, 0]
    assert tether[:, X].min() == pytest.approx(-5.4 / 2, abs=0.1)


def test_a_hit_keeps_momentum_and_gives_back_the_balls_bounce(trials):
    car, ball = (body(trials["ball"], name) for name in ("car", "ball"))
    tick = across_the_hit(car)
    before, after, sent = car[tick, VZ], car[tick + 1, VZ], ball[tick + 2, VZ]
    assert CAR * after + 200 * sent == pytest.approx(CAR * before, rel=0.005)
    assert sent - after == pytest.approx(0.5 * before, rel=0.02)
    heard = sqrt((after - before) * -1.5 * before)  # the car's change, and the change between them
    assert (trials["ball"]["bumped"], trials["banner"]["bumped"]) == (pytest.approx(heard, 0.02), 0)


def test_a_prop_carries_its_mesh_and_its_children(trials):
    ball, shown = body(trials["ball"], "ball"), carried(trials["ball"], "ball")
    offsets = np.linalg.norm(shown[:, :, :3] - ball[:, None, :3], axis=2)
    assert ball[-1, Z] < -115
    assert offsets[0] == pytest.approx(
        [0, np.hypot(0.5, 1.5), 2], abs=0.01
    )  # with a hat and a lamp
    assert offsets[-1] == pytest.approx(offsets[0], abs=0.05)


def test_a_thin_fixed_prop_bounces_a_car_at_any_speed(trials):
    car = body(trials["wall"], "car")
    tick = across_the_hit(car)
    assert car[:, Z].min() > -300 + 2 - 0.1
    assert car[tick + 1, VZ] == pytest.approx(-0.25 * car[tick, VZ], rel=0.02)


@pytest.mark.parametrize("trial", ["dummy", "ram dummy"])
def test_a_dummy_is_knocked_down_and_stays_in_one_piece(trials, trial):
    parts, pieces = bodies(trials[trial], "dummy"), carried(trials[trial], "dummy")
    assert parts[0, :, Y].max() > 1.6 and parts[-1, :, Z].max() < -405
    assert 0 < parts[-1, :, Y].mean() < 0.3
    assert np.linalg.norm(np.ptp(parts[-1, :, :3], axis=0)) < 2.5
    assert np.abs(pieces[-1, :, :3].mean(axis=0) - parts[-1, :, :3].mean(axis=0)).max() < 0.3


@pytest.mark.parametrize("trial", ["banner", "ram banner"])
def test_a_banner_gives_way_and_hangs_straight_again(trials, trial):
    flaps, car = bodies(trials[trial], "banner")[..., :3], body(trials[trial], "car")
    assert np.diff(car[:30, VZ]).max() < 0.15  # coasting takes 0.13 m/s a tick
    assert np.abs(flaps - flaps[0]).max() > 1 > 0.2 > np.abs(flaps[-1] - flaps[0]).max()


def test_a_thin_trigger_slows_a_fast_car_once(trials):
    car = body(trials["slow"], "car")
    tick = across_the_hit(car)
    assert trials["slow"]["entered"] == ["slow"]
    assert car[tick + 1, VZ] == pytest.approx(0.25 * car[tick, VZ], rel=0.01)


def test_triggers_boost_and_respawn(trials):
    speed = -body(trials["boost"], "car")[:, VZ]
    assert speed.max() - speed.min() == pytest.approx(0.8 * (30 - 0.08 * speed.mean()), rel=0.03)
    assert (trials["boost"]["respawns"], trials["respawn"]["respawns"]) == (0, 1)


def test_a_launcher_fires_along_its_axis(trials):
    shot, tilt = body(trials["launch"], "shot"), np.radians(5)
    velocity = np.array([0, -30 * np.sin(tilt), 30 * np.cos(tilt)])
    time = (velocity[1] - shot[30, VY]) / G
    assert shot[30, VZ] == pytest.approx(velocity[2], abs=0.01)
    wanted = (0, 6, -810) + velocity * time - (0, G * time**2 / 2, 0)
    assert shot[30, :3] == pytest.approx(wanted, abs=0.06)


def test_a_box_floats_as_deep_as_its_density_says_and_a_stone_sinks(trials):
    surface, bottom = 0.75 + 2, 0.75 - 2
    under = surface - (body(trials["beside"], "float")[-60:, Y].mean() - 0.5)
    assert under == pytest.approx(600 / 1000, abs=0.02)
    assert body(trials["beside"], "stone")[-1, Y] == pytest.approx(bottom + 1, abs=0.03)


def test_a_pool_slows_a_car(trials):
    car = body(trials["wade"], "car")
    wet = car[np.abs(car[:, Z] + 900) < 7.5]
    share = np.clip((1.5 - wet[:, Y] + 0.35) / 0.7, 0, 1)
    drag = 2 * share**2 * (3 - 2 * share) + 0.08
    assert wet[-1, VZ] / wet[0, VZ] == pytest.approx(
        exp(-np.mean(drag) * (len(wet) - 1) * TICK), rel=0.03
    )


def test_props_wake_when_a_car_is_near_and_keep_their_place_on_the_road(trials):
    for far in ("wrecking", "dummy"):
        assert np.ptp(bodies(trials["beside"], far)[..., :3], axis=0).max() < 0.01
    assert body(trials["swing"], "high")[-1, :3] == pytest.approx((0, 3, -1000), abs=0.05)
    ball = body(trials["bank"], "banked")
    assert ball[0, X] > 0.6  # it stands out from a steep bank
    assert np.ptp(ball[:, :3], axis=0).max() < 0.1


def test_a_restart_puts_props_back_and_freeing_them_clears_the_way(trials):
    ball = body(trials["restart"], "ball")
    assert ball[29, Z] < -110 and ball[-1, :3] == pytest.approx((0, 1, -100), abs=0.03)
    car = body(trials["freed"], "car")
    assert car[-1, Z] < -110 and np.diff(car[:, VZ]).max() < 0.15
