"""A game's look, in real Godot, against what Cycles and a drive's rig make of the same files."""

import json
import os
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image

from momentum_addon.sim.base.tuning import VehicleKind
from support.game import Game
from support.programs import BLENDER, run

HERE = Path(__file__).parent / "looks"
THEMES = ("city", "coast", "orbit")
LEVELS = ("bare", *THEMES, "own", "day")
BLOCK = 6  # px on a side that are averaged, since the two renderers smooth edges differently
BOUND = 6.0  # of 255: the mean difference. Most of it is what only Cycles mirrors in the road.
MIRRORED = ("mirrored", "mirrored shader", "mirrored prop", "mirrored copies")
CYAN, PINK = (0.0, 0.7, 1.0), (1.0, 0.04, 0.45)  # of the first two racers


@pytest.fixture(scope="module")
def shown(tmp_path_factory):
    """Godot reports a shader that does not compile as an error, which fails this."""
    home = tmp_path_factory.mktemp("look")
    run(*BLENDER, "--python", HERE / "make_scenes.py", "--", home)
    export = ("export", home, "--out", home / "game", "--target=game", "--json", home / "report")
    run(*BLENDER, "--command", "momentum", *export)
    game = Game(home / "game")
    game.godot("--import")
    pictures = Path(os.environ.get("MOMENTUM_SCREENSHOTS", home)) / "look"
    pictures.mkdir(parents=True, exist_ok=True)
    drive = json.loads((home / "vehicles.json").read_bytes())
    question = json.loads((home / "views.json").read_bytes()) | {
        "levels": {level: game.scene(level, ".look.tscn") for level in LEVELS},
        "folder": str(pictures),
        "glowing": ["pad", "own pattern"],
        "drive": drive,
    }
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GALLIVM_PERF", "nopt")  # Mesa would take longer to optimize than to draw
        answer = game.ask(HERE / "show.gd", question, frames=100, window=True)
    tracks = json.loads((home / "report").read_bytes())["tracks"]
    return SimpleNamespace(
        blender=lambda name: blocks(home / f"{name}.png"),
        godot=lambda name: blocks(pictures / f"{name}.png"),
        plain=answer["plain"],
        vehicles=list(zip(drive["cases"], answer["vehicles"], strict=True)),
        reports={Path(track["file"]).stem: track for track in tracks},
    )


def blocks(path):
    pixels = np.asarray(Image.open(path).convert("RGB"), dtype=float)
    rows, columns, _ = pixels.shape
    return pixels.reshape(rows // BLOCK, BLOCK, columns // BLOCK, BLOCK, 3).mean(axis=(1, 3))


def difference(first, second):
    return np.abs(first - second).mean()


@pytest.mark.parametrize("view", ["bare", *THEMES, "own sky", "own pattern", "own box"])
def test_a_frame_agrees_with_blenders(shown, view):
    frame, wanted = shown.godot(view), shown.blender(view)
    assert difference(frame, wanted) < BOUND
    assert difference(frame[:, ::-1], wanted) > BOUND, "the view is too plain to tell"


@pytest.mark.parametrize("view", ["lamp", *MIRRORED])
def test_a_cube_under_a_sky_texture_is_lit_as_in_cycles(shown, view):
    """Each has the sky's sun on it. The lamp casts shadows, as Blender's do by default."""
    cube = np.s_[4:13, 12:20]
    frame, wanted = shown.godot(view)[cube], shown.blender(view)[cube]
    assert difference(frame, wanted) < BOUND
    assert difference(frame[:, ::-1], wanted) > BOUND, "the view is too plain to tell"


def test_shaders_move_as_in_blender(shown):
    for now, other in (("pad", "pad later"), ("pad later", "pad")):
        frame = shown.godot(now)
        assert difference(frame, shown.blender(now)) < BOUND
        assert difference(frame, shown.blender(other)) > BOUND


def test_neon_glows_only_where_blender_has_bloom(shown):
    assert (shown.godot("pad glowing") - shown.godot("pad")).mean() > 3
    assert difference(shown.godot("own pattern glowing"), shown.godot("own pattern")) == 0


@pytest.mark.parametrize("theme", THEMES)
def test_every_material_of_a_theme_is_compiled(shown, theme):
    assert shown.plain[theme] == []
    assert shown.reports[theme]["warnings"] == []


def test_the_shaded_side_of_a_users_material_is_not_black(shown):
    middle = np.s_[7:11, 14:18]
    assert shown.plain["bare"] == ["Plaster"]
    assert shown.godot("box")[middle].min() > 80


def test_the_report_names_what_could_not_be_translated(shown):
    sky, material = shown.reports["own"]["warnings"][-2:]
    assert "picture of Checks" in sky and "Checker Texture" in sky
    assert material.startswith('Odd "one" is a plain material') and "Brick Texture" in material
    assert shown.plain["own"] == ['Odd "one"']
    assert "Marble" not in str(shown.reports["own"])


def test_a_world_whose_image_is_missing_gives_way_to_the_neon_sky(shown):
    (warning,) = shown.reports["lost"]["warnings"]
    assert warning.startswith("The game has the neon sky") and "lost.hdr is missing" in warning


def test_every_part_of_every_vehicle_is_where_a_drive_puts_it(shown):
    assert {case["kind"] for case, _ in shown.vehicles} == set(VehicleKind)
    for case, found in shown.vehicles:
        assert not found["is_mirrored"], "Godot would light such a part from behind"
        assert found["points"].keys() == case["bounds"].keys()
        for part, points in found["points"].items():
            bounds = np.min(points, axis=0), np.max(points, axis=0)
            slack = 0.1 if part == "Rope" else 0.01  # m; it may be rolled about its own length
            np.testing.assert_allclose(bounds, case["bounds"][part], atol=slack, err_msg=part)


def test_racers_have_their_own_colors(shown):
    first, tenth = shown.vehicles[VehicleKind.HOVER][1]["colors"]
    own = {name for name in first if first[name] != tenth[name]}
    assert own == {"Momentum Paint", "Momentum Light", "Momentum Trail"}
    for name in own:
        np.testing.assert_allclose([first[name], tenth[name]], [CYAN, PINK], atol=1e-4)


def test_a_users_car_keeps_its_paint_and_its_neon_moves(shown):
    for case, found in shown.vehicles:
        has_own = case["has_body"] and case["kind"] != VehicleKind.ON_FOOT
        assert found["plain"] == ["Car Paint"] * has_own
    assert shown.reports["bare"]["left_behind"] == {}
