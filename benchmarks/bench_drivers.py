"""Lap times of the bot, the modeled drivers and holding W, on ready and random tracks.

The novice and the skilled driver give the mean of three laps.
"""

from collections.abc import Iterator
from dataclasses import replace
from statistics import fmean, median
from typing import Any

import bpy
from timing import Result

from support.scene import addon

RANDOM_TRACKS, LAPS = 20, 3
GIVE_UP = 600.0  # s


def _tracks() -> Iterator[str]:
    """Makes each in a scene of its own, and yields its name."""
    new_file = addon("blender.edit.scenes").new_file
    new_file()
    bpy.ops.momentum.add_circuit()
    yield "Circuit"
    bpy.ops.momentum.add_sample(sample="OVAL")
    yield "First Oval"
    for seed in range(RANDOM_TRACKS):
        new_file()
        bpy.ops.momentum.generate(seed=seed)
        yield f"Track {seed}"


def _course(with_anchors: bool) -> Any:
    scene = bpy.context.scene
    (curve,) = addon("blender.sync.tracks").scene_tracks(scene)
    inputs = addon("blender.course.inputs").read_inputs(scene, curve)
    if not with_anchors:
        inputs = replace(inputs, markers=inputs.markers._replace(anchors=()))
    course = addon("blender.course.courses").build_course(scene, inputs)
    addon("common.work").to_the_end(addon("course.strategy").bake_plans(course))
    return course


def _lap(course: Any, driver: str, seed: int = 0) -> float:
    sim = addon("sim")
    race = sim.Race(course, players=int(driver != "BOT"), bots=int(driver == "BOT"))
    (racer,) = race.racers
    modeled = None
    if model := getattr(addon("sim.drivers.models"), driver, None):
        ways = addon("sim.drivers.ways").Ways(course, model)
        modeled = addon("sim.drivers.modeled").ModeledDriver(racer, model, ways, seed)
    while not racer.lap_times and race.time < GIVE_UP:
        race.step([modeled.decide() if modeled else sim.Inputs(throttle=1.0)] * race.players)
    return race.time


def run() -> Iterator[Result]:
    names = ("Bot", "Bot, no anchors", "Skilled", "Skilled, no anchors", "Novice", "Holding W")
    table = {}
    for track in _tracks():
        course, bare = _course(True), _course(False)
        modeled = ((course, "SKILLED"), (bare, "SKILLED"), (course, "NOVICE"))
        table[track] = (
            *(_lap(course, "BOT"), _lap(bare, "BOT")),
            *(fmean(_lap(*who, seed) for seed in range(LAPS)) for who in modeled),
            _lap(course, "W"),
        )
    for column, name in enumerate(names[1:], 1):
        ratio = median(times[column] / times[0] for times in table.values())
        yield Result(f"{name}, at the median track", 100 * ratio, "The bot's lap", 100, "%")
    print(f"\n| Lap (s) | {' | '.join(names)} |\n|{'---|' * (len(names) + 1)}")
    for track, times in table.items():
        print(f"| {track} | {' | '.join(f'{time:.1f}' for time in times)} |")
    print()
