"""The part of the `render` verb that films a race of bots."""

from argparse import ArgumentParser, Namespace
from datetime import timedelta
from math import inf
from pathlib import Path
from time import monotonic

import bpy

from ..blender.drive.baking import bake, runs, timeline
from ..blender.props import originals
from ..blender.stage.movie import render_movie
from ..sim.race.camera import View
from ..sim.race.race import GRID_SIZE
from . import batch

DEFAULTS = {"cars": 6, "laps": 1, "follow": 1, "seconds": inf, "fps": 24}
LIMITS = {"cars": GRID_SIZE, "laps": 20, "follow": GRID_SIZE, "fps": 120}
REPORT_EVERY = 5.0  # s


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("options of --film").add_argument
    for name, purpose in (
        ("cars", "how many bots race"),
        ("laps", "how many laps"),
        ("follow", "which bot the cameras follow"),
        ("fps", "frames per second"),
    ):
        purpose += f", from 1 to {LIMITS[name]} (default: {DEFAULTS[name]})"
        add(f"--{name}", type=batch.at_least_one, metavar="N", help=purpose)
    add("--seconds", type=batch.positive, metavar="S", help="end the film after this long")


def complete_arguments(arguments: Namespace) -> None:
    """Refuses options that do not go together, and fills in those that were left out."""
    given = [name for name in DEFAULTS if getattr(arguments, name) is not None]
    if not arguments.film:
        if given:
            raise batch.UsageError(f"--{given[0]} goes with --film")
        return
    if arguments.camera or arguments.at is not None:
        raise batch.UsageError("--at and --camera go with --out; a film has its own cameras")
    if any(side % 2 for side in arguments.size):
        raise batch.UsageError("The width and the height of a film must be even, for H.264")
    for name in DEFAULTS.keys() - given:
        setattr(arguments, name, DEFAULTS[name])
    for name, limit in (LIMITS | {"follow": arguments.cars}).items():
        if getattr(arguments, name) > limit:
            raise batch.UsageError(f"--{name} must be from 1 to {limit}")


def stage_race(scene: bpy.types.Scene, curve: bpy.types.Object, arguments: Namespace) -> None:
    scene.render.fps, scene.render.fps_base = arguments.fps, 1.0
    print(f"Running the race on {curve.name}", flush=True)
    run = runs.bots_run(scene, curve, arguments.cars, arguments.laps)
    baked = bake.bake(scene, curve, run, View.DIRECTOR, arguments.follow - 1, arguments.seconds)
    timeline.set_up_scene(scene, baked)
    originals.hide(baked.originals)
    batch.warn(bake.add_sound(scene, baked))
    frames = baked.last_frame - scene.frame_start + 1
    print(f"Rendering {frames / arguments.fps:.1f} s of film", flush=True)


def render(path: Path) -> None:
    started, reported = monotonic(), -inf

    def report(done: int, total: int) -> None:
        nonlocal reported
        if (now := monotonic()) > reported + REPORT_EVERY or done == total:
            reported, left = now, timedelta(seconds=round((now - started) * (total / done - 1)))
            print(f"Frame {done} of {total}, about {left} to go", flush=True)

    render_movie(bpy.context.scene, path, report)
