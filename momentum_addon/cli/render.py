"""Make a picture of the track, or a film of a race on it."""

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

import bpy

from ..blender.base.curves import origin_of
from ..blender.edit import scenes
from ..blender.export.disk.outputs import write_file
from ..blender.stage import photo, stage
from ..blender.sync import tracks
from ..common.findings import MomentumError
from . import batch, filming

SIDES = range(16, 8193)  # px
SAMPLES = range(1, 4097)
PICTURE, FILM = ((1280, 720), 32), ((640, 360), 4)  # the default size and samples


def size(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"(\d+)[xX](\d+)", text)
    if not (found and int(found[1]) in SIDES and int(found[2]) in SIDES):
        raise ArgumentTypeError(f"{text} is not WIDTHxHEIGHT, each from {SIDES[0]} to {SIDES[-1]}")
    return int(found[1]), int(found[2])


def samples(text: str) -> int:
    if int(text) not in SAMPLES:
        raise ArgumentTypeError(f"{text} is not from {SAMPLES[0]} to {SAMPLES[-1]}")
    return int(text)


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("file", type=batch.user_path, metavar="FILE", help="a .blend file")
    output = parser.add_mutually_exclusive_group(required=True).add_argument
    output("--out", type=batch.ending_in(".png"), metavar="X.png", help="make a picture")
    output("--film", type=batch.ending_in(".mp4"), metavar="X.mp4", help="film a race of bots")
    add("--track", metavar="NAME", help="which track, if the file has several")
    view = parser.add_mutually_exclusive_group().add_argument
    view("--at", type=float, metavar="METERS", help="look along the road from this far down it")
    view("--camera", action="store_true", help="use the scene's camera, not an overview")
    add(
        "--size",
        type=size,
        metavar="WxH",
        help="in pixels (default: 1280x720, or 640x360 for a film)",
    )
    add(
        "--engine",
        choices=("cycles", "eevee"),
        default="cycles",
        help="the renderer; eevee needs OpenGL (default: cycles)",
    )
    add(
        "--samples",
        type=samples,
        metavar="N",
        help="samples per pixel (default: 32, or 4 for a film)",
    )
    add("--no-stage", action="store_true", help="do not add the Neon Stage")
    filming.add_arguments(parser)


def run(arguments: Namespace) -> int:
    default_size, default_samples = FILM if arguments.film else PICTURE
    arguments.size = arguments.size or default_size
    arguments.samples = arguments.samples or default_samples
    filming.complete_arguments(arguments)
    output = arguments.film or arguments.out
    batch.refuse_to_overwrite(output, [arguments.file])
    try:
        _prepare(output, arguments)
        batch.warn(write_file(output, filming.render if arguments.film else _render))
    except (MomentumError, RuntimeError) as error:
        batch.complain(error, arguments.file)
        return batch.FAILED
    print(f"Wrote {output}")
    return batch.OK


@batch.interruptible()
def _prepare(output: Path, arguments: Namespace) -> None:
    """Opens the file, and sets up the scene that is to be rendered."""
    scene, curve = batch.one_track(arguments.file, arguments.track)
    batch.refuse_to_overwrite(output, map(Path, bpy.utils.blend_paths(absolute=True)))
    _compose(scene, curve, arguments)
    photo.configure(scene, arguments.size, arguments.engine, arguments.samples)
    scene.render.use_stamp_filename = False  # the output would hold the file's path
    if arguments.film:
        filming.stage_race(scene, curve, arguments)


def _render(path: Path) -> None:
    bpy.ops.render.render()
    # Not `write_still`, which reads # and {} in a name as a template.
    bpy.data.images["Render Result"].save_render(str(path))


def _compose(scene: bpy.types.Scene, curve: bpy.types.Object, arguments: Namespace) -> None:
    main = (tracks.rebuild(curve) if curve.is_editable else tracks.read(curve)).main
    points, settings = scenes.road_points([curve]), scene.momentum.stage
    if not (settings.is_on or arguments.no_stage):
        stage.set_up(scene, scenes.road_points(tracks.scene_tracks(scene)))
        stage.turn_sun(scene, photo.broadside(points))
    if arguments.film:
        return
    if arguments.camera:
        if scene.camera is None:
            raise MomentumError("The scene has no camera; leave out --camera for an overview")
    elif arguments.at is None:
        width, height = arguments.size
        heading = stage.sun_direction(scene)
        heading = photo.broadside(points) if heading is None else heading
        photo.frame(photo.new_camera(scene), points, heading, height / width)
        photo.rise_above(scene, scene.camera, points)
    elif 0 <= arguments.at <= main.length:
        origin = origin_of(curve)
        photo.ride(photo.new_camera(scene), main, origin, arguments.at)
    else:
        raise MomentumError(f"--at must be from 0 to {main.length:.1f}, the length of the track")
