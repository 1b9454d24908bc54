"""The table at the end of a race, and the times that it shows."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from momentum_addon.replay.recording import RecordedRace, Setup
from momentum_addon.sim.base.tuning import STEP
from momentum_addon.sim.race.results import (
    SECTOR_SHOWN,
    clock,
    ended_sector,
    gap_text,
    headline,
    result_rows,
)
from support.driving import FLAT_OUT, course_of
from support.shapes import straight, track_of

SPRINT = course_of(track_of(straight(500)))
TIMES = st.floats(0, 20_000)


def seconds_of(text):
    minutes, seconds = text.split(":")
    assert len(seconds) == 5 and float(seconds) < 60
    return 60 * int(minutes) + float(seconds)


@given(TIMES, TIMES)
def test_a_gap_is_the_difference_between_the_times_as_they_are_shown(time, other):
    assert seconds_of(clock(time)) == pytest.approx(time, abs=0.00501)
    assert gap_text(time, other) == f"{seconds_of(clock(time)) - seconds_of(clock(other)):+.2f}"


def finish(race, number, *laps):
    racer = race.racers[number]
    racer.timing.lap_splits = [[lap] for lap in laps]
    racer.finish(sum(laps))


def test_the_table_fills_in_as_racers_finish_and_says_who_is_out():
    race = RecordedRace(SPRINT, Setup(1, 3, 1))
    finish(race, 2, 31.004, 30.0)
    finish(race, 0, 29.5, 32.756)
    race.racers[3].has_retired = True
    assert result_rows(race) == [
        (2, "1", "Bot 2", "1:01.00", "", "0:30.00"),
        (0, "2", "Player", "1:02.26", "+1.26", "0:29.50"),
        (3, "3", "Bot 3", "Out", "", ""),
        (1, "4", "Bot 1", "Racing", "", ""),
    ]
    finish(race, 1, 70.0, 60.0)
    assert [row[1:] for row in result_rows(race)[2:]] == [
        ("3", "Bot 1", "2:10.00", "+69.00", "1:00.00"),
        ("4", "Bot 3", "Out", "", ""),
    ]


@pytest.mark.parametrize(
    ("players", "order", "words"),
    [
        (1, [0], "FINISH"),
        (0, [1, 0], "FINISH"),
        (1, [0, 1], "YOU WIN"),
        (1, [1, 2, 0], "3RD PLACE"),
        (1, [1, 2, 3, 4, 0], "5TH PLACE"),
        (2, [1, 0], "PLAYER 2 WINS"),
        (2, [2, 0, 1], "PLAYER 1 BEATS PLAYER 2"),
    ],
)
def test_the_headline_says_how_the_players_did(players, order, words):
    race = RecordedRace(SPRINT, Setup(players, len(order) - players, 1))
    for place, number in enumerate(order):
        finish(race, number, 10.0 + place)
    assert headline(race) == words


def test_each_sector_is_shown_for_a_while_after_its_gate_and_the_last_at_a_sprints_finish():
    race, shown = RecordedRace(SPRINT, Setup(1, 0, 1)), {}
    (racer,) = race.racers
    while not race.is_over:
        race.step([FLAT_OUT])
        shown.setdefault(ended_sector(racer), []).append(race.time)
    del shown[None]
    (splits,) = racer.timing.lap_splits
    assert [(sector.number, sector.split) for sector in shown] == list(enumerate(splits, 1))
    assert sum(sector.time for sector in shown) == pytest.approx(racer.finish_time, abs=1e-9)
    for sector, times in shown.items():
        assert sector.split <= times[0] < sector.split + 1.01 * STEP
        assert times[-1] < sector.split + SECTOR_SHOWN
