"""Plays the exported game in real Godot, and uses its add-on as a developer would."""

import json
import os
import re
import subprocess
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pytest

from momentum_addon.blender.export.translator import translate
from momentum_addon.sim import Course, Inputs, Race
from momentum_addon.sim.base.tuning import Tuning, VehicleKind
from momentum_addon.sim.drivers.sticks import DEAD_ZONE, live_travel, steering
from support.game import Game
from support.programs import BLENDER, godot_env, run
from support.reference import ROOT

HERE = Path(__file__).parent / "playing"
ODD_NAME = '[b]サーキット"]\n%s {0}'
SHOWN_NAME = ODD_NAME.replace("\n", " ")
# Nothing in it is as Momentum's own project has it, and the player hooks with H.
OWN_PROJECT = """config_version=5
[display]
window/stretch/mode="canvas_items"
[input]
momentum_hook_1={"deadzone": 0.5, "events": [Object(InputEventKey,"physical_keycode":72)]}
[physics]
common/physics_ticks_per_second=30
common/physics_interpolation=true
3d/physics_engine="Jolt Physics"
"""
PRESET = """[preset.0]
name="Pack"
platform="Linux"
runnable=false
export_filter="all_resources"
include_filter=""
exclude_filter=""
[preset.0.options]
binary_format/embed_pck=false
"""
INHERITED = """[gd_scene format=3]
[ext_resource type="PackedScene" path="res://cup/Dash.tscn" id="level"]
[node name="Mine" instance=ExtResource("level")]
"""
SCRIPTS = ROOT / "momentum_addon/blender/export/godot_addon"
DAMAGES = [b"", b'{"splits": [10', b"\xff\xfe\x00\x01", b"[1]", b'{"splits": ["x"], "races": {}}']


def play(game, track, *steps, **options):
    question = {"run": ["open_menu", *steps], "track": track}
    return game.ask(HERE / "player.gd", question, frames=6000, **options)


def clock(seconds):
    return f"0:{seconds:05.2f}"


def names_that_a_game_may_have():
    """Those that the add-on or the simulation gives to a script or a type, with no prefix."""
    texts = [path.read_text("utf-8") for path in SCRIPTS.rglob("*.gd")] + [*translate().values()]
    found = re.findall(
        r"^(?:const|class|enum) (?:Sim|Momentum)?([A-Z][a-z]\w+)", "\n".join(texts), re.M
    )
    assert {"Events", "Tuning", "Racer", "Pause", "Spring"} <= {*found}
    return {*found} - {"Noise"}  # which is one of Godot's own


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    """A user's own project, with two sprints and the manual's scene and weapon."""
    folder = tmp_path_factory.mktemp("own") / "project"
    folder.mkdir()
    manual = (ROOT / "docs/godot-addon.md").read_text("utf-8")
    for name, language in (("main.tscn", "ini"), ("launcher.gd", "gdscript")):
        (folder / name).write_text(re.search(rf"```{language}\n(.*?)```", manual, re.S)[1])
    (folder / "project.godot").write_text(OWN_PROJECT)
    (folder / "export_presets.cfg").write_text(PRESET)
    (folder / "mine").mkdir()
    (folder / "mine/inherited.tscn").write_text(INHERITED)
    for name in names_that_a_game_may_have():
        (folder / f"mine/{name}.gd").write_text(f"class_name {name}\n")
    run(*BLENDER, "--python", HERE / "cup.py", "--", folder.parent / "cup.blend", ODD_NAME)
    return Game.exported(folder, folder.parent / "cup.blend")


def test_keys_drive_from_the_menu_to_the_results_and_a_best_time(game, tmp_path):
    document = game.document("oval")
    noted = play(game, document["name"], "race_by_keys", home=tmp_path)
    assert "No best time yet" in noted["menu"]
    assert (noted["racers"], noted["laps"]) == (2, 1)
    assert noted["counts"][-3:] == [[n, pytest.approx(-n)] for n in (2, 1, 0)]
    assert noted["events"][:2] == ["hooked", "released"]
    assert noted["events"][-2:] == ["lap_completed", "finished"]
    assert noted["anchor"] in [pytest.approx(each["position"]) for each in document["anchors"]]
    assert noted["top_speed"] > 0.9 * document["car"]["top_speed"]
    assert {"Player", "Bot 1", clock(noted["time"]), "New best lap"} <= set(noted["results"])
    best = f"Best lap  {clock(noted['time'])}"
    assert best in noted["menu_after"]
    assert best in play(game, document["name"], home=tmp_path)["menu"]


def test_a_gamepad_works_the_menus_and_the_car(game):
    noted = play(game, game.document("oval")["name"], "race_by_gamepad")
    assert noted["bots"] == 4
    assert noted["speed"] > 25
    resting, half, *rest = noted["steers"]
    assert (resting, rest) == (0, [1, -1, 0])
    assert half == pytest.approx(steering(live_travel(0.5, DEAD_ZONE)), abs=0.01), "as in Blender"
    assert noted["air_brakes"] == [half, 0]
    assert noted["pedals"] == pytest.approx([0, 0.35 / 0.85, 1, 1, 0])
    boosted, other_gamepad, paused = noted["rumbles"]
    assert boosted > other_gamepad == paused == 0
    assert noted["hook"]
    assert noted["respawns"] == 1
    assert noted["camera_distance"] < 2  # in the cockpit
    assert "Resume" in noted["pause"]
    assert noted["paused_for"] == 0 < noted["resumed_for"]
    assert noted["restarted_at"] < 0


def test_two_players_race_a_sprint_in_a_packed_game(own, tmp_path):
    own.godot("--export-pack", "Pack", tmp_path / "game.pck")
    question = {"run": ["open_menu", "race_in_two"], "track": SHOWN_NAME}
    (tmp_path / "question.json").write_text(json.dumps(question))
    log = run(
        *(os.environ["GODOT_EXECUTABLE"], "--headless", "--main-pack", "game.pck"),
        *("--fixed-fps", "60", "--quit-after", "3000", "--script", HERE / "player.gd"),
        *("--", tmp_path / "question.json", tmp_path / "answer.json"),
        cwd=tmp_path,
        env=godot_env(tmp_path),
    )
    assert "ERROR" not in log, log
    noted = json.loads((tmp_path / "answer.json").read_bytes())
    assert noted["menu"].count(SHOWN_NAME) == 2  # in the list, and over its map
    assert "Dash" in noted["menu"]
    assert noted["kinds"] == [VehicleKind.ARCADE] * 8
    assert noted["pedals"] == [[1, 0], [0, 1], [1, 0], [0, 1]]
    chase, cockpit = noted["views"]
    assert (chase["top"], cockpit["top"]) == (0, 1)
    assert cockpit["distance"] < 2 < chase["distance"] < 12
    assert {SHOWN_NAME, "New best time", *map(clock, noted["times"])} <= set(noted["results"])


def test_a_driver_is_told_of_the_start_the_wrong_way_and_a_missed_gate(game):
    question = {"run": ["reverse_from_the_grid"], "scene": game.scene("oval")}
    noted = game.ask(HERE / "player.gd", question)
    assert noted["notices"] == ["3", "2", "1", "GO", "WRONG WAY", "CHECKPOINT MISSED"]


def test_the_signs_lie_on_the_deck_and_face_up(game):
    scene = (game.folder / game.scene("showcase").removeprefix("res://")).read_text("utf-8")
    kinds = re.findall(r"corners = PackedVector3Array\((.*)\)", scene)
    a, b, c = np.array(",".join(kinds).split(","), float).reshape(-1, 3, 3).transpose(1, 0, 2)
    rows = {
        key: np.concatenate([path[key] for path in game.document("showcase")["paths"]])
        for key in ("position", "up", "width")
    }
    offsets = a[:, None] - rows["position"]
    nearest = np.linalg.norm(offsets, axis=-1).argmin(axis=1)
    offsets, up = offsets[np.arange(len(a)), nearest], rows["up"][nearest]
    assert (np.linalg.norm(offsets, axis=-1) < rows["width"][nearest] / 2).all()
    assert np.median(np.abs((offsets * up).sum(-1))) < 0.3
    assert ((np.cross(c - a, b - a) * up).sum(-1) > 0).all()  # Godot's fronts run clockwise


def bot_race(own, home, *arguments):
    command = (os.environ["GODOT_EXECUTABLE"], "--headless", "--fixed-fps", "60", "--path")
    command += (own.folder, "--quit-after", "3000", "res://cup/Dash.play.tscn", "--", *arguments)
    env = godot_env(home) | {"PWD": str(home)}
    return subprocess.run(command, capture_output=True, text=True, cwd=home, env=env, timeout=120)


def test_the_command_line_races_bots_and_saves_no_time(own, tmp_path):
    done = bot_race(own, tmp_path, "--cars", "3", "--laps=2", "--json", "out/race.json")
    assert (done.returncode, done.stderr) == (0, "")
    document = json.loads((own.folder / "cup/Dash.track.json").read_bytes())
    race = Race(Course.from_json(document), players=0, bots=3, laps=2)
    while not race.is_over:
        race.step()
    report = json.loads((tmp_path / "out/race.json").read_bytes())
    assert (report["name"], report["laps"]) == ("Dash", 1)
    assert report["simulated_seconds"] == pytest.approx(race.time)
    assert [(each["name"], each["time"]) for each in report["standings"]] == [
        (racer.name, pytest.approx(racer.finish_time)) for racer in race.standings()
    ]
    assert not list(tmp_path.rglob("best_times"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--cars", "9"], "--cars takes 1 to 8, not 9"),
        (["--laps"], "--laps needs a value"),
        (["--lap", "2"], "unknown argument --lap"),
        (["--json", "."], "is a folder"),
    ],
)
def test_the_command_line_refuses_bad_arguments(own, tmp_path, arguments, message):
    done = bot_race(own, tmp_path, *arguments)
    assert done.returncode == 2
    assert message in done.stderr


def rough_ground():
    """Triangles of hilly ground far from the origin, and points over and under it."""
    random = np.random.default_rng(0)
    x, y = np.meshgrid(*[np.arange(12) * 4.0] * 2)
    grid = np.stack([x + 900, y - 700, random.uniform(-1.5, 1.5, x.shape)], -1)
    a, b, c, d = grid[:-1, :-1], grid[1:, :-1], grid[1:, 1:], grid[:-1, 1:]
    triangles = np.stack([a, b, c, a, c, d], 2).reshape(-1, 3, 3)
    return triangles, random.uniform((895, -705, -4), (950, -650, 12), (200, 3))


def distance_to(triangles, point):
    ends = np.roll(triangles, 1, axis=1)
    edges, offsets = ends - triangles, point - triangles
    shares = ((offsets * edges).sum(-1) / (edges * edges).sum(-1)).clip(0, 1)
    to_edges = np.linalg.norm(offsets - shares[..., None] * edges, axis=-1)
    normals = np.cross(edges[:, 0], edges[:, 1])
    normals /= np.linalg.norm(normals, axis=-1, keepdims=True)
    sides = (np.cross(edges, offsets) * normals[:, None]).sum(-1)
    is_over = (sides > 0).all(1) | (sides < 0).all(1)
    return min([to_edges.min(), *np.abs((offsets[:, 0] * normals).sum(-1))[is_over]])


@pytest.fixture(scope="module", params=["Jolt", "GodotPhysics3D"])
def used(request, own):
    """What `developer.gd` notes, in each of Godot's physics engines."""
    triangles, points = rough_ground()
    question = {
        "run": [
            "fire_the_weapon",
            "cross_thin_areas",
            "hit_a_wall",
            "find_nearest",
            "hit_walls_head_on",
            "meet_a_moving_wall",
        ],
        "level": "res://cup/Dash.tscn",
        "corners": triangles.reshape(-1, 3).tolist(),
        "points": points.tolist(),
        "reach": 10.0,
    }
    override = own.folder / "override.cfg"
    if request.param != "Jolt":
        override.write_text(f'[physics]\n3d/physics_engine="{request.param}"\n')
    try:
        return own.ask(HERE / "developer.gd", question, frames=2000)
    finally:
        override.unlink(missing_ok=True)


@pytest.fixture(scope="module")
def set_up(own):
    steps = ["drive_at_rates", "tune", "warn", "damage_best_times"]
    steps += ["retire_and_restart", "take_over_from_a_player", "load_scripts"]
    steps += ["run_the_play_scene"]
    scripts = [
        f"res://{path.relative_to(own.folder)}" for path in own.folder.glob("addons/**/*.gd")
    ]
    damages = [damage.hex() for damage in DAMAGES]
    question = {
        "run": steps,
        "level": "res://cup/Dash.tscn",
        "damages": damages,
        "scripts": scripts,
    }
    return own.ask(HERE / "developer.gd", question, frames=2000)


def test_the_manual_s_scene_and_weapon_work(used):
    speeds = np.array(used["rival_speeds"])
    (hit,) = np.flatnonzero(np.diff(speeds) < -5)
    assert speeds[hit + 1] == pytest.approx(np.hypot(speeds[hit] / 2, 8), abs=1)
    assert used["boosts"] == [pytest.approx(0.5, abs=0.02)]
    _, above, behind = used["eye"]
    assert 8 < np.hypot(above, behind) < 10  # the boom is 8.5 m long, and 9.7 m in a boost
    assert 0 < above < behind
    assert used["hud_share"] == 1
    assert used["hook_key"] == "H"


def test_a_race_goes_on_without_a_freed_racer_and_can_start_again(used):
    assert used["left"] == 1
    assert used["again"] == [5, pytest.approx(-3, abs=0.15)]


def test_a_racer_sets_off_every_thin_area_at_160_m_s(used):
    assert used["speed_past_areas"] > 160
    assert used["areas"] == list(range(20))


def test_a_body_on_layer_2_stops_a_racer(used):
    speed, off_the_wall = used["hits"][0]
    assert speed > 10
    assert abs(off_the_wall) < 1
    assert used["before_wall"] > 1


def test_a_hit_reports_all_the_speed_that_it_took(used):
    assert used["reported"] == pytest.approx([60] * 4, rel=0.1)


def test_a_moving_body_on_layer_2_pushes_a_racer_back(used):
    assert [0.5 < meters < 6 for meters in used["before_moving_wall"]] == [True, True]


def test_retired_racers_are_gone_until_the_next_start(set_up):
    assert set_up["retired"] == [7, False, 0]
    assert set_up["restarted"] == [8, True, 1]


def test_a_play_scene_races_as_the_race_panel_says(set_up):
    assert set_up["played"] == [2, 8, 2, 0.5]


def test_a_script_can_take_over_from_a_player(set_up):
    assert set_up["taken_over"] == 0.5


def test_every_script_compiles_beside_global_classes_of_the_same_names(own, set_up):
    assert set_up["loaded"] == len([*own.folder.glob("addons/**/*.gd")]) > 70


def test_the_nearest_scenery_is_found_within_2_mm(used):
    triangles, points = rough_ground()
    for point, found in zip(points, used["nearest"], strict=True):
        wanted = distance_to(triangles, point)
        assert (found is None) == (wanted > 10)
        if found:
            assert found[0] == pytest.approx(wanted, abs=0.002)
            assert distance_to(triangles, np.array(found[1:])) < 0.002


def test_any_physics_rate_gives_the_same_drive_drawn_smoothly(own, set_up):
    race = Race(Course.from_json(json.loads((own.folder / "cup/Dash.track.json").read_bytes())))
    for _ in range(120):
        race.step([Inputs(throttle=1.0)])
    for drive in set_up["rates"]:
        assert drive["position"] == pytest.approx(race.racers[0].position, abs=1e-6)
        assert drive["time"] == pytest.approx(1.5, abs=0.06)
        # Under thrust each frame's move is a little longer than the last. A stutter is 0.3 m.
        moves = np.linalg.norm(np.diff(drive["drawn"], axis=0), axis=1)
        assert moves[-1] > 0.5
        assert np.abs(np.diff(moves)).max() < 0.03


def test_a_tuning_has_every_setting_and_keeps_only_changes(set_up):
    assert set_up["settings"] == pytest.approx(asdict(Tuning(top_speed=12)))
    assert set_up["tuned_speed"] == pytest.approx(12, abs=0.1)
    assert [name for name in set_up["settings"] if f"\n{name} =" in set_up["saved_tuning"]] == [
        "top_speed"
    ]


def test_warnings_say_what_is_missing(set_up):
    causes = ["child of a MomentumRace", "Set Racer", "set Level", "racers, not 0", "hit itself"]
    for warning, cause in zip(set_up["warnings"], causes, strict=True):
        assert cause in warning
    assert set_up["warnings_when_whole"] == []


def test_a_damaged_file_loses_no_best_time(set_up):
    assert set_up["after_damage"] == [[20.5, False, True]] * len(DAMAGES)
    assert sum(".damaged" in name for name in set_up["best_files"]) == len(DAMAGES)


def test_best_times_go_by_a_track_s_content_and_the_vehicle(set_up):
    original, renamed, changed = set_up["track_keys"]
    assert original == renamed != changed
    assert not set_up["other_vehicle_has_time"]
