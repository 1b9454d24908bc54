"""Godot runs the translated simulation, and gets what Python gets."""

import json
import re
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from momentum_addon.course.writing.track_json import course_document
from momentum_addon.sim import STEP, Course, EventKind, Inputs, Race
from momentum_addon.sim.drivers.racer import Start
from momentum_addon.sim.race.actors import Actor
from momentum_addon.sim.race.camera import View
from support import traces
from support.reference import ROOT
from support.trace_cases import TRACES, VEHICLES
from support.trace_driver import DECIDES_EVERY, Driver

SECONDS = 20
ARM = 2.0  # m from the middle at which a turn of the body is measured: the car's nose
ORIGIN = np.array([1200.0, -3400.0, 56.0])  # so far out that 32 bits would not do
STRIPS = (
    {"start": 0.3, "end": 0.8, "grip": 0.35},
    {"start": 1.2, "end": 1.8, "grip": 0.75, "drag": 0.3},
    {"start": 2.2, "end": 2.8, "boost": 18.0},
)


def over_strips(vehicle):
    trace = TRACES[f"{vehicle} respawn"]

    def feels_them(run):
        felt = {value for kind, value in run.events if kind is EventKind.STRIP}
        return felt == ({2} if vehicle == "FLYER" else {0, 1, 2})

    layout = replace(trace.layout, strips=STRIPS)
    return replace(trace, layout=layout, meets=feels_them, scripts=((),))


NAMES = ("walls", "tube", "jump", "branch")
CASES = {f"{vehicle} {name}": TRACES[f"{vehicle} {name}"] for vehicle in VEHICLES for name in NAMES}
CASES |= {f"{vehicle} strips": over_strips(vehicle) for vehicle in VEHICLES}
CASES |= {name: TRACES[name] for name in ("HOVER swing", "HOVER fall", "HOVER pad")}
CASES |= {name: TRACES[name] for name in ("HOVER outer pipe", "ARCADE outer pipe", "FLYER tunnel")}


class Drive:
    """Twenty seconds in Python, on the course as it is written down."""

    def __init__(self, trace):
        course = traces.course_of(trace.layout, trace.vehicle)
        document = json.loads(json.dumps(course_document(course, "Track", ORIGIN)))
        race = Race(Course.from_json(document), start=Start(0, *trace.start))
        driver, actor = Driver(trace, trace.scripts[0]), Actor(race.racers[0])
        self.racers, self.poses, self.events, inputs = [], [], [], []
        for step in range(round(SECONDS / STEP)):
            seen = traces.seen_of(race.racers[0])
            seen = seen._replace(position=seen.position - ORIGIN)
            if step % DECIDES_EVERY == 0:
                inputs.append(Inputs(**driver.decide(seen, (step + 0.5) * STEP)))
            self.events += [(event.kind, event.value) for event in race.step(inputs[-1:])]
            actor.step()
            if 0 < step <= 10 / STEP:  # in which a trace meets what it is named for
                self.racers.append([seen])
            if (step + 1) % DECIDES_EVERY == 0:
                eye = actor.shot(View.CHASE).pose.position
                self.poses.append([*race.racers[0].vehicle.pose, eye])
        self.question = {
            "document": document,
            "start": trace.start,
            "inputs": inputs,
            "steps_each": DECIDES_EVERY,
        }


@cache
def in_python(name):
    return Drive(CASES[name])


@pytest.fixture(scope="module")
def in_godot(game):
    question = {name: in_python(name).question for name in CASES}
    return game.ask(Path(__file__).with_name("replay.gd"), question)


@pytest.mark.parametrize("name", CASES)
def test_recorded_inputs_give_the_same_poses_for_20_seconds(in_godot, name):
    drive, answer = in_python(name), in_godot[name]
    assert CASES[name].meets(drive), "it does not meet what it is named for"
    assert len(answer["poses"]) * DECIDES_EVERY * STEP == pytest.approx(SECONDS)
    apart = np.linalg.norm(np.subtract(answer["poses"], drive.poses), axis=2) * [1, ARM, ARM, 1]
    assert apart.max() < 0.01
    assert np.reshape(answer["events"], -1) == pytest.approx(np.reshape(drive.events, -1), abs=0.01)


def test_the_manuals_example_gives_pythons_speed(game):
    manual = (ROOT / "docs/simulation.md").read_text("utf-8")
    (source,) = re.findall(r"```gdscript\n(.*?)```", manual, re.S)
    question = {"source": source, "track": game.scene("oval", ".track.json"), "seconds": 2.004}
    race = Race(Course.from_json(game.document("oval")))
    while race.time < question["seconds"]:
        race.step([Inputs(throttle=1.0)])
    speed = game.ask(Path(__file__).with_name("manual_example.gd"), question, frames=10)
    assert speed == pytest.approx(race.racers[0].vehicle.speed)
    assert speed > 20
