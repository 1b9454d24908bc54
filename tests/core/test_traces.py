"""The same inputs give the same drive, and bots the same laps, as when they were recorded.

If physics is meant to change, `tools/dev.py record` records them afresh.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
import pytest

from support import recorded, traces
from support.trace_cases import LAPS, TRACES
from support.trace_driver import DECIDES_EVERY, STEP, Driver

STEPS = 1200
KEPT_EVERY = 24  # steps between stored poses
ARM = 2.0  # m from the middle at which a turn of the body is measured: the car's nose
AXES = ("throttle", "brake", "steer", "pitch")
KEYS = {"h": "hook", "x": "respawn", "l": "left_air_brake", "r": "right_air_brake"}

course_of = cache(traces.course_of)


class Run(NamedTuple):
    racers: list  # for each step, what was seen of each player
    props: list


def as_text(inputs):
    keys = "".join(key for key, name in KEYS.items() if inputs.get(name))
    return " ".join([*(f"{inputs.get(name, 0):g}" for name in AXES), keys]).strip()


def from_text(text):
    words = text.split()
    keys = {KEYS[key]: True for key in "".join(words[len(AXES) :])}
    return dict(zip(AXES, map(float, words), strict=False)) | keys


def drive(trace, decide, nudge=0.0):
    """`decide` gives every player's inputs, from the decision's number and what is seen."""
    course = course_of(trace.layout, trace.vehicle)
    race, run = traces.Drive(course, len(trace.scripts), trace.start, nudge), Run([], [])
    for step in range(STEPS):
        if step % DECIDES_EVERY == 0:
            inputs = [from_text(text) for text in decide(step // DECIDES_EVERY, race.racers())]
        race.step(inputs)
        run.racers.append(race.racers())
        run.props.append(race.props())
    return run


def poses(run):
    """In mm, for each stored step: every player's middle, nose, top and lean, then each prop."""
    rows = []
    for step in range(KEPT_EVERY - 1, STEPS, KEPT_EVERY):
        row = []
        for seen in run.racers[step]:
            row += [seen.position, *(ARM * np.array([seen.forward, seen.up, (seen.lean, 0, 0)]))]
        rows.append(row + run.props[step])
    return 1000 * np.array(rows)


def counts(run):
    return [[seen.wall_hits, seen.respawns] for seen in run.racers[-1]]


def record(trace):
    drivers, inputs = [Driver(trace, script) for script in trace.scripts], []

    def decide(number, racers):
        time = number * DECIDES_EVERY * STEP + STEP / 2
        pairs = zip(drivers, racers, strict=True)
        inputs.append([as_text(driver.decide(seen, time)) for driver, seen in pairs])
        return inputs[-1]

    run = drive(trace, decide)
    # A drive that hangs on the last bits of `sin` would not repeat on another processor.
    for nudge in (1e-9, -1e-9, 1e-7):
        nudged = drive(trace, lambda number, _: inputs[number], nudge)
        assert np.abs(poses(nudged) - poses(run)).max() < 0.5, "chaotic: change the case"
        assert counts(nudged) == counts(run), "chaotic: change the case"
    return {
        "counts": counts(run),
        "inputs": [",".join(player) for player in zip(*inputs, strict=True)],
        "poses": poses(run).round().astype(int).ravel().tolist(),
    }


@pytest.mark.parametrize("name", TRACES)
def test_the_same_inputs_give_the_recorded_drive(name):
    trace = TRACES[name]
    stored = recorded.entry("traces", name, lambda: record(trace))
    inputs = [player.split(",") for player in stored["inputs"]]
    run = drive(trace, lambda number, _: [player[number] for player in inputs])
    now = poses(run)
    apart = np.linalg.norm(now - np.reshape(stored["poses"], now.shape), axis=2).max(axis=1)
    when = (np.argmax(apart > 10) + 1) * KEPT_EVERY * STEP
    assert apart.max() <= 10, f"up to {apart.max():.0f} mm off, from {when:.1f} s on"
    assert counts(run) == stored["counts"], "wall hits and respawns"
    assert trace.meets(run), "it does not meet what it is named for"


@pytest.mark.parametrize("name", LAPS)
def test_a_bot_laps_in_the_recorded_time(name):
    vehicle, lap, skill = LAPS[name]
    time, seen = traces.bot_lap(course_of(lap.layout, vehicle), skill)
    assert time is not None
    assert seen[-1].respawns == 0
    assert tuple(sorted({step.path for step in seen})) == lap.paths
    assert any(step.rope_out for step in seen) == (lap.swings and vehicle == "HOVER")
    assert any(step.airborne for step in seen) or not lap.flies
    assert time == pytest.approx(recorded.entry("laps", name, lambda: round(time, 3)), rel=0.01)
