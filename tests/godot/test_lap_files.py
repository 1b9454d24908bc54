"""Laps go from Blender to the exported game and back, and Godot refuses what Python refuses."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings

from momentum_addon.common.findings import MomentumError
from momentum_addon.replay.lap_files import load_lap, pack_lap
from momentum_addon.sim.base.tuning import VehicleKind
from momentum_addon.sim.laps.lap_file import MAX_BYTES, MAX_UNPACKED, lap_document
from momentum_addon.sim.race.results import clock
from support.game import Game
from support.lap_files import (
    DAMAGED,
    MISWRITTEN,
    ODD_VALUES,
    TEXT,
    UNFINISHED,
    WHOLE,
    packed,
    with_value,
)
from support.programs import BLENDER, run

HERE = Path(__file__).parent / "laps"
FRIEND, OWN_NAME = "[b]サー %s {0}../", "%d/..:[i]é"
HALF_WIDTH = 8.0  # m
STEPS = [
    *("read_damaged_files", "drop_on_the_menu", "race_the_ghost", "name_and_save_by_keys"),
    *("use_the_table_by_gamepad", "drop_for_another_race", "change_the_track", "use_the_nodes"),
    *("damage_a_kept_lap", "take_turns", "offer_a_track_without_sketches"),
]
REFUSALS = {
    "empty.mlap": "The file is empty",
    "large.mlap": "The file is too large: a lap file has at most 4 MB",
    "project": "A lap file is needed, and this is a folder or does not exist",
    "cup.blend": "The file is not a Momentum lap file",
    "ring.mlap": 'The lap was driven on another track, "Ring", which is not in this game',
    "heavy.mlap": "The lap was driven with another car (a different mass)",
    "old.mlap": "The lap was driven under other rules, those of an earlier release of Momentum",
}


def damaged_files():
    found = [WHOLE + WHOLE, packed("\ufeff" + TEXT.replace(",", ",\r\n"))]
    found += [packed(TEXT.ljust(size)) for size in (MAX_UNPACKED, MAX_UNPACKED + 1)]
    found += [with_value(("name",), json.dumps(name)) for name in (FRIEND, "🏁\0\n\u202e!")]
    found += [with_value(("splits", 1), text) for text in ODD_VALUES]

    @settings(derandomize=True, database=None, deadline=None, max_examples=500)
    @given(DAMAGED | MISWRITTEN | UNFINISHED)
    def collect(data):
        found.append(data)

    collect()
    return found


def write_files(folder):
    """Returns the question for `friend.gd`."""
    lap, own = load_lap(folder / "friend.mlap")
    heavy = own._replace(car=[own.car[0], own.car[1] + 1, *own.car[2:]])
    files = {f"damaged-{number}.mlap": data for number, data in enumerate(damaged_files())}
    damaged = [*files, *REFUSALS, "friend.mlap", "missing.mlap"]
    files |= {"empty.mlap": b"", "large.mlap": WHOLE.ljust(MAX_BYTES + 1), "ring.mlap": WHOLE}
    files["heavy.mlap"] = pack_lap(lap, heavy)
    files["old.mlap"] = pack_lap(lap, own._replace(rules=own.rules - 1))
    for name, data in files.items():
        (folder / name).write_bytes(data)
    question = {"run": STEPS, "folder": str(folder), "name": OWN_NAME}
    return question | {"damaged": damaged, "refused": [*REFUSALS]}


def in_blender(job, folder):
    run(*BLENDER, "--python", HERE / "in_blender.py", "--", job, folder, FRIEND)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """It holds a file with two tracks, and laps that Blender saved before one was moved."""
    folder = tmp_path_factory.mktemp("laps")
    in_blender("save", folder)
    return folder


@pytest.fixture(scope="module")
def noted(folder):
    game = Game.exported(folder / "project", folder / "cup.blend")
    question = write_files(folder)
    return question | game.ask(HERE / "friend.gd", question, frames=4000)


@pytest.fixture(scope="module")
def loop(folder, noted):
    return json.loads((folder / "project/cup/Loop.track.json").read_bytes())


def assert_goes_round(positions, road):
    """Over the deck all the way, and once round."""
    offsets = np.array(positions)[:, None] - road["position"]
    rows = np.linalg.norm(offsets, axis=-1).argmin(axis=1)
    offsets = offsets[np.arange(len(rows)), rows]
    heights = (offsets * np.array(road["up"])[rows]).sum(axis=1)
    assert np.linalg.norm(offsets, axis=1).max() < HALF_WIDTH
    assert 0.3 < heights.min() <= heights.max() < 2
    assert len({*(20 * rows // len(road["position"]))}) == 20


def test_godot_gives_every_damaged_file_python_s_verdict(folder, noted):
    kinds = set()
    for name, verdict in zip(noted["damaged"], noted["verdicts"], strict=True):
        try:
            wanted = lap_document(*load_lap(folder / name))
        except MomentumError as error:
            wanted = str(error)
        assert verdict == wanted, name
        kinds.add(re.sub(r"\d+", "", str(wanted))[:70])
    assert len(kinds) > 15


def test_a_file_that_cannot_be_raced_says_why_and_starts_nothing(noted):
    assert noted["refusals"] == {name: f"{name}: {words}" for name, words in REFUSALS.items()}
    assert noted["stayed_in"] == "Menu"


def test_a_lap_saved_in_blender_is_raced_in_godot(folder, noted, loop):
    time = clock(load_lap(folder / "friend.mlap").lap.time)
    notice = f"Ghost added: {FRIEND}, {time}"
    assert noted["first_race"] == {"track": "Loop", "ghosts": [FRIEND], "notice": notice}
    assert loop["sketches"]["scenery"]["points"]
    assert np.linalg.norm(loop["start"]["position"]) > 500
    assert_goes_round(noted["positions"], loop["paths"][0])
    assert len(noted["ropes"]) == pytest.approx(30, abs=6)  # frames in half a second
    assert np.abs(np.subtract(noted["ropes"], loop["anchors"][0]["position"])).max() < 0.02
    assert (noted["label"], noted["solid_parts"]) == (FRIEND, 0)


def test_the_gap_to_a_ghost_is_shown_at_each_sector(folder, noted):
    gaps = np.subtract(noted["splits"][0], load_lap(folder / "friend.mlap").lap.splits)
    assert [float(gap) for gap in noted["gaps"]] == pytest.approx(gaps[:-1].tolist(), abs=0.011)
    assert len(noted["gaps"]) == 2


def test_laps_that_are_dropped_in_their_race_join_it_once_each(noted):
    joined = noted["joined"]
    assert joined["ghosts"] == ["Skill 0.5", FRIEND]
    assert joined["time"] > -1
    assert joined["notice"].startswith("empty.mlap: The file is empty\nGhost added: Skill 0.5")
    assert noted["last_ghosts"] == ["Skill 0.5", FRIEND, "Player"]


def test_a_lap_saved_in_godot_is_raced_in_blender(folder, noted):
    in_blender("load", folder)
    seen = json.loads((folder / "blender.json").read_bytes())
    assert seen["names"] == [OWN_NAME]
    assert seen["time"] == pytest.approx(min(splits[-1] for splits in noted["splits"]), abs=1e-5)
    assert_goes_round(seen["positions"], seen["road"])
    assert np.abs(np.subtract(seen["ropes"], seen["anchors"][0])).max() < 0.02


def test_the_table_has_each_named_lap_in_order(folder, noted):
    laps = [load_lap(folder / f"{name}.mlap").lap for name in ("friend", "skill-0.5", "godot")]
    cells, places = noted["table"], []
    for place, lap in enumerate(sorted(laps, key=lambda lap: lap.time), 1):
        places.append(at := cells.index(lap.name))
        assert cells[at - 1 : at + 2] == [str(place), lap.name, clock(lap.time)]
    assert places == sorted(places)
    assert re.fullmatch(r"Loop 0m\d\ds\d\d\.mlap", noted["offered"])
    assert f"Saved as {folder / 'godot.mlap'}" in noted["after_saving"]
    assert noted["back_in_results"]


def test_a_fourth_ghost_takes_the_first_one_s_place_and_no_lap_is_lost(noted):
    ghosts = [FRIEND, OWN_NAME, "Skill 0.6"]
    assert noted["after_a_fourth"] == {"ghosts": ghosts, "name": OWN_NAME}
    assert f"Ghosts: {', '.join(ghosts)}" in noted["menu"]
    assert noted["before_toggling"].count("Save") == 4


def test_a_gamepad_chooses_saves_removes_names_and_loads(folder, noted):
    assert [noted[key].count("Racing") for key in ("before_toggling", "after_toggling")] == [3, 2]
    (sent,) = noted["sent"]
    assert noted["rows_left"] == [4, 3]
    assert OWN_NAME + "B" in noted["renamed"]
    assert noted["after_cancel"] == [0, "Load Lap"]
    assert noted["loaded"][-1] == load_lap(folder / "sent" / sent).lap.name


def test_a_lap_finds_its_track_and_its_vehicle_from_another_race(noted):
    assert noted["other_race"] == ["Loop", VehicleKind.ARCADE, ["Arcade"]]


def test_laps_and_best_times_stay_and_start_afresh_together(noted):
    best = min(noted["splits"], key=lambda splits: splits[-1])
    assert noted["versions"] == [[4, pytest.approx(best)], [0, []]]


def test_a_kept_lap_that_is_damaged_is_left_out_and_then_set_aside(noted):
    fault = "The file is not a Momentum lap file"
    assert noted["damaged_table"] == {"laps": [3, 4], "faults": [fault]}
    assert sum(".damaged" in name for name in noted["kept_files"]) == 1


def test_people_who_take_turns_each_keep_their_best_lap(noted):
    assert noted["turns"] == [["Other", -0.01], ["Player", 0], ["One", 0.01]]


def test_a_track_from_an_earlier_export_is_refused(noted):
    in_menu, in_editor = noted["old_track"]
    assert in_menu.endswith("Export it again.") and in_editor.endswith("Export the track again.")


def test_a_developer_s_scene_records_saves_and_races_a_lap(noted):
    own = noted["own"]
    assert (own["first"], own["early"]) == (FRIEND, "There is no whole lap yet")
    assert own["refused"] == "The lap was driven with another car (Arcade, not Hover)"
    assert own["faults"] == ["", ""]
    # The same bot drives the same lap again, so it is drawn where its ghost is.
    assert own["speed"] > 15
    assert own["apart"] < 0.05
