"""Bots race an exported game from its command line, as they do in the `race` verb."""

import json
from pathlib import Path

import pytest

from support.game import Game
from support.programs import BLENDER, run
from support.reference import ROOT

WITHOUT_PROPS = ("oval", "cage_run", "mountain_pass", "showcase")
RACE_VERB = """
from bl_ext.user_default.momentum.momentum_addon.cli.main import main

for file, report in {}:
    assert main(["race", file, "--cars", "1", "--laps", "1", "--json", report]) == 0
"""


def by_race_verb(files, folder):
    """One bot's lap of each, by the file's stem."""
    pairs = [(str(file), f"{folder}/{file.stem}.json") for file in files]
    run(*BLENDER, "--python-expr", RACE_VERB.format(pairs))
    return {file.stem: json.loads((folder / f"{file.stem}.json").read_bytes()) for file in files}


@pytest.fixture(scope="module")
def in_blender(tmp_path_factory):
    files = [ROOT / "sample_scenes" / f"{name}.blend" for name in WITHOUT_PROPS]
    return by_race_verb(files, tmp_path_factory.mktemp("races"))


def raced(game, name, cars, folder):
    options = ("--cars", str(cars), "--laps", "1", "--json", folder / "race.json")
    game.godot("--fixed-fps", "60", "--quit-after", "20000", game.scene(name), "--", *options)
    return json.loads((folder / "race.json").read_bytes())


def test_these_are_all_the_samples_without_props(game):
    names = [file.stem for file in ROOT.glob("sample_scenes/*.blend")]
    bare = [name for name in names if not any(game.document(name)["props"].values())]
    assert sorted(bare) == sorted(WITHOUT_PROPS)


@pytest.mark.parametrize("name", WITHOUT_PROPS)
def test_one_bot_takes_the_time_that_the_race_verb_gives(game, in_blender, name, tmp_path):
    found, wanted = raced(game, name, 1, tmp_path), in_blender[name]
    assert found.keys() == wanted.keys()
    assert (found["name"], found["laps"]) == (wanted["name"], wanted["laps"])
    assert found["standings"] == [pytest.approx(wanted["standings"][0], abs=0.05)]


@pytest.mark.parametrize("name", WITHOUT_PROPS)
def test_eight_bots_finish(game, name, tmp_path):
    standings = raced(game, name, 8, tmp_path)["standings"]
    assert [bot["finished"] for bot in standings] == [True] * 8


def test_scenery_acts_through_godots_queries_as_it_does_in_blender(in_blender, tmp_path):
    file = tmp_path / "rough.blend"
    run(*BLENDER, "--python", Path(__file__).with_name("oval_in_scenery.py"), "--", file)
    (wanted,) = by_race_verb([file], tmp_path)["rough"]["standings"]
    (found,) = raced(Game.exported(tmp_path / "game", file), "rough", 1, tmp_path)["standings"]
    assert abs(wanted["time"] - in_blender["oval"]["standings"][0]["time"]) > 0.1
    assert found == pytest.approx(wanted, abs=0.05)
