"""A lap file gives back its lap, on its own track only, and a damaged one says where."""

import json
import re
from dataclasses import fields

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from momentum_addon.common.findings import MomentumError
from momentum_addon.replay.lap_files import lap_for, load_lap, pack_lap, save_lap, unpack_lap
from momentum_addon.replay.sketches import Motion
from momentum_addon.sim.base.tuning import Tuning, VehicleKind
from momentum_addon.sim.laps.conditions import VEHICLES
from momentum_addon.sim.laps.lap_file import MAX_BYTES, MAX_UNPACKED
from momentum_addon.sim.laps.names import MAX_NAME, tidy_name
from momentum_addon.sim.race.ghosts import INTERVAL, MAX_SAMPLES, ghost_state
from support.lap_files import (
    ANCHORS,
    CUT_SHORT,
    DAMAGED,
    DOCUMENT,
    MISWRITTEN,
    PLACES,
    ROAD,
    ROCKS,
    TEXT,
    UNFINISHED,
    WHOLE,
    conditions,
    packed,
    short_lap,
    with_value,
)

FILE = unpack_lap(WHOLE).file
REFUSAL = re.compile(
    r"The file is (empty|not a Momentum lap file)|The lap file has a newer format .+"
    r"|The lap file is damaged (in its compressed data, .+|in its text, .+|at [\w.\[\]]+: .+)"
)


def positions(lap):
    return np.array([sample.pose.position for sample in lap.samples])


def refusal(ours, file=FILE):
    with pytest.raises(MomentumError) as caught:
        lap_for(file, ours)
    return str(caught.value)


def test_a_saved_lap_comes_back_with_its_splits_ghost_and_rope(tmp_path):
    lap = short_lap()
    save_lap(tmp_path / "a.mlap", lap, conditions())
    back = lap_for(load_lap(tmp_path / "a.mlap"), conditions())
    assert (back.name, back.splits) == (lap.name, lap.splits)
    for before, after in zip(lap.samples, back.samples, strict=True):
        assert np.abs(np.subtract(before.pose, after.pose)).max() < 0.001
        assert after.throttle == pytest.approx(before.throttle, abs=0.04)
        assert after.anchor == (before.anchor and pytest.approx(before.anchor, abs=0.001))
    assert [path.name for path in tmp_path.iterdir()] == ["a.mlap"]


@given(st.floats(-7, 7), st.tuples(*[st.floats(-9000, 9000)] * 3))
def test_the_ghost_goes_with_a_track_that_was_moved_turned_and_renamed(angle, shift):
    cos, sin = np.cos(angle), np.sin(angle)
    motion = Motion(np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]]), np.array(shift))
    lap = lap_for(FILE, conditions(ROAD + 0.004, ANCHORS[::-1], motion=motion, name="Other"))
    assert np.abs(positions(lap) - motion.move(positions(short_lap()))).max() < 0.01
    assert lap.samples[0].pose.forward == pytest.approx(motion.turn[:, 1], abs=0.001)
    assert lap.samples[5].anchor == pytest.approx(motion.move(ANCHORS[0]), abs=0.01)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"road": ROAD * 1.1, "name": "Oval"}, 'on another track, "Ring"'),
        ({"road": ROAD + np.eye(12, 3) * 0.1}, "with the same name but another road"),
        ({"motion": Motion(np.diag([-1.0, 1.0, 1.0]))}, "but another road"),
        ({"road": ROAD[::-1]}, "but another road"),
        ({"anchors": ANCHORS + 0.1}, '"Ring", with other markers, strips or props'),
        ({"anchors": ANCHORS[:1]}, "with other markers, strips or props"),
        ({"rocks": ROCKS + 0.1}, 'on "Ring" with other scenery'),
        ({"handling": VehicleKind.FLYER}, "with another car (Hover, not Flyer)"),
        ({"rocks": ROCKS[:1], "grip": 5.0}, "scenery, and with another car (a different grip)"),
    ],
)
def test_a_lap_from_other_conditions_says_which(changes, words):
    assert refusal(conditions(**changes)).endswith(words)


def test_every_setting_of_the_car_counts_and_is_named():
    for name in {field.name for field in fields(Tuning)} - {"handling"}:
        changed = conditions(**{name: getattr(Tuning, name) + 0.001})
        assert refusal(changed).endswith(f"another car (a different {name.replace('_', ' ')})")
    assert [name.upper().replace(" ", "_") for name in VEHICLES] == [k.name for k in VehicleKind]


def test_a_lap_from_before_a_setting_existed_had_its_standard_value():
    old = unpack_lap(with_value(("car", "slide"), None)).file
    assert lap_for(old, conditions()).splits == short_lap().splits
    assert "slide" in refusal(conditions(slide=0.1), old)


def test_other_rules_and_another_count_of_sectors_are_refused():
    assert "other rules, those of an earlier release" in refusal(conditions()._replace(rules=99))
    assert "other rules, those of a later release" in refusal(conditions()._replace(rules=0))
    assert "it has 3 sectors, and the track has 4" in refusal(conditions()._replace(sectors=4))


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + TEXT,
        json.dumps(DOCUMENT, indent="\t", sort_keys=True).replace("\n", "\r\n"),
        json.dumps(DOCUMENT | {"later": [1]}),
    ],
    ids=["bom", "crlf", "another key"],
)
def test_what_an_editor_does_to_the_text_changes_nothing(text):
    assert unpack_lap(packed(text)).file == FILE


@settings(max_examples=400)
@given(DAMAGED)
def test_a_damaged_file_is_refused_clearly_or_gives_the_very_same_lap(data):
    file, fault = unpack_lap(data)
    assert file == FILE or REFUSAL.fullmatch(fault)


@given(CUT_SHORT | UNFINISHED)
def test_a_file_that_is_cut_short_is_refused(data):
    assert REFUSAL.fullmatch(unpack_lap(data).fault)


@settings(max_examples=200)
@given(st.sampled_from(PLACES), st.sampled_from(["null", "true", "1e999", "-" + "9" * 30]))
def test_the_message_points_at_the_damage(path, text):
    where = "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in path)[1:]
    assert unpack_lap(with_value(path, text)).fault.startswith(
        f"The lap file is damaged at {where}: it should be "
    )


@settings(max_examples=400)
@given(MISWRITTEN)
def test_whatever_is_accepted_can_be_raced_and_saved_again(data):
    file, fault = unpack_lap(data)
    if not file:
        assert REFUSAL.fullmatch(fault), fault
        return
    lap = file.lap
    assert lap.splits == sorted(lap.splits)
    assert 0 < lap.time == pytest.approx((len(lap.samples) - 1) * INTERVAL, abs=2.01 * INTERVAL)
    assert np.isfinite(ghost_state(lap.samples, 0.03).pose).all()
    assert unpack_lap(pack_lap(*file)).file.lap.time == pytest.approx(lap.time, abs=1e-6)
    try:
        assert len(lap_for(file, conditions()).splits) == 3
    except MomentumError as error:
        assert re.match("The lap (was driven|file is damaged)", str(error))


@pytest.mark.parametrize(
    ("path", "text", "words"),
    [
        (("splits", 0), "-1", "at splits[0]: it should be a number from 0 to 86400"),
        (("splits", 1), "0.1", "at splits[1]: it is earlier than the one before it"),
        (("splits",), "[0]", "at splits: the lap takes no time"),
        (("splits", 2), "0.7", "at ghost: it does not last as long as the lap"),
        (("splits", 2), "5", "at ghost: it does not last as long as the lap"),
        (("splits", 2), "NaN", "in its text, which cannot be read as JSON"),
        (("ghost", 0, 4), "0", "at ghost[0]: forward and up should be unit vectors"),
        (("ghost", 5, 10), "3", "at ghost[5][10]: it should be a number from 0 to 2"),
        (("ghost", 5, 10), "1.5", "at ghost[5][10]: it should be a whole number"),
        (("ghost", 3, 1), None, "at ghost[3]: it should be a list of 11 items"),
        (("car", "vehicle"), '"Boat"', "at car.vehicle: it should be one of Hover, Arcade"),
        (("road",), None, "at road: it should be an object"),
    ],
)
def test_a_wrong_value_is_named_with_its_place(path, text, words):
    assert unpack_lap(with_value(path, text)).fault.startswith(f"The lap file is damaged {words}")


def test_the_ghost_of_a_lap_of_over_half_an_hour_stops_there():
    lap = short_lap()
    long = lap._replace(splits=[1.0, 2.0, 4000.0], samples=lap.samples[:1] * (MAX_SAMPLES + 1))
    assert unpack_lap(pack_lap(long, conditions())).file.lap.time == 4000


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"", "is empty"),
        (TEXT.encode(), "not a Momentum lap file"),
        (packed('{"format": 1}'), "not a Momentum lap file"),
        (packed("[" * 100_000), "cannot be read as JSON"),
        (packed('{"momentum_lap": 2}'), r"newer format \(2\)"),
        (packed(TEXT.ljust(MAX_UNPACKED + 1)), "unpacks to more than 8 MB"),
        (WHOLE.ljust(MAX_BYTES + 1), "too large: a lap file has at most 4 MB"),
    ],
    ids=["empty", "not packed", "other json", "nested", "newer", "bomb", "large"],
)
def test_other_files_are_refused_by_name(tmp_path, data, words):
    (tmp_path / "a.mlap").write_bytes(data)
    with pytest.raises(MomentumError, match=words):
        load_lap(tmp_path / "a.mlap")


def test_a_folder_and_a_missing_file_are_refused(tmp_path):
    for path in (tmp_path, tmp_path / "missing.mlap"):
        with pytest.raises(MomentumError, match="is a folder or does not exist"):
            load_lap(path)


def test_a_save_that_fails_leaves_what_was_there(tmp_path):
    path = tmp_path / "a.mlap"
    path.write_bytes(WHOLE)
    with pytest.raises(MomentumError, match="does not fit in a lap file"):
        save_lap(path, short_lap(), conditions(ROAD + 2e6))
    with pytest.raises(MomentumError, match="Cannot write"):
        save_lap(tmp_path / "missing/a.mlap", short_lap(), conditions())
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [WHOLE]


@given(st.text(st.characters(), max_size=40) | st.text('"\\ \n', max_size=12))
def test_any_name_comes_back_as_one_short_line(name):
    back = unpack_lap(pack_lap(short_lap(name), conditions())).file.lap.name
    assert back == tidy_name(name) == " ".join(back.split())
    assert 0 < len(back) <= MAX_NAME
    assert len(back.encode().splitlines()) == 1


@pytest.mark.parametrize("name", ["[b]%s {0}[/b]", "../a/b:c", "サーキット 🏁", "&#65; & co"])
def test_a_name_stays_as_it_was_typed(name):
    assert unpack_lap(pack_lap(short_lap(name), conditions())).file.lap.name == name


def test_a_name_in_a_file_loses_what_is_not_text():
    data = with_value(("name",), json.dumps("a\0\nb\u202ec\ud800d"))
    assert unpack_lap(data).file.lap.name == "a b c d"
    assert unpack_lap(with_value(("name",), '" "')).file.lap.name == "Friend"
