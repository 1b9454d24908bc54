"""Turn a CSV, GeoJSON, GPX or SVG file into a scene with one track."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace

import bpy

from ..blender.edit import importing, scenes, views
from ..blender.sync import tracks
from ..common.findings import MomentumError
from ..layouts.importers.layout import MAX_HEIGHT_FACTOR, ImportOptions
from ..layouts.importers.up_axis import UP_AXES
from . import batch

AXIS_NAMES = {key.lower().replace("_", "-"): key for key in UP_AXES}


def factor(text: str) -> float:
    if not 0 <= float(text) <= MAX_HEIGHT_FACTOR:
        raise ArgumentTypeError(f"{text} is not from 0 to {MAX_HEIGHT_FACTOR:g}")
    return float(text)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=batch.user_path, metavar="FILE", help="the file to import")
    batch.add_blend_output(parser)
    size = parser.add_mutually_exclusive_group()
    size.add_argument(
        "--scale", type=batch.positive, metavar="K", help="multiply lengths and widths"
    )
    size.add_argument(
        "--length", type=batch.positive, metavar="METERS", help="scale to this lap length"
    )
    parser.add_argument(
        "--width", type=batch.positive, metavar="METERS", help="use this width, not the file's"
    )
    parser.add_argument(
        "--height", type=factor, default=1.0, metavar="K", help="multiply heights; 0 flattens"
    )
    parser.add_argument(
        "--tolerance",
        type=batch.positive,
        metavar="METERS",
        help="how far the road may stray from the line in the file",
    )
    parser.add_argument(
        "--lap",
        type=batch.at_least_one,
        default=1,
        metavar="N",
        help="which lap to import, if a map offers several (default: 1)",
    )
    parser.add_argument(
        "--up-axis",
        type=str.lower,
        choices=list(AXIS_NAMES),
        help="which axis of a CSV file points up; y-left is left-handed, as in Unity",
    )
    ends = parser.add_mutually_exclusive_group()
    ends.add_argument("--closed", action="store_true", default=None, help="join the ends")
    ends.add_argument("--open", dest="closed", action="store_false", help="leave the ends apart")


@batch.interruptible()
def run(arguments: Namespace) -> int:
    batch.refuse_to_overwrite(arguments.out, [arguments.file])
    options = ImportOptions(
        arguments.scale,
        arguments.length,
        arguments.width,
        arguments.closed,
        arguments.height,
        arguments.tolerance,
        AXIS_NAMES.get(arguments.up_axis),
        arguments.lap,
    )
    try:
        scenes.new_file()
        layout = importing.read_layout(arguments.file, options)
        curve = tracks.add_track(bpy.context, arguments.file.stem, [layout.spline], layout.width)
    except MomentumError as error:
        batch.complain(error, arguments.file)
        return batch.FAILED
    views.frame_in_every_viewport(layout.spline.points)
    batch.save_scene(arguments.out)
    print(f"{arguments.out}: {importing.summary(curve, layout.edge_error)}")
    for warning in layout.warnings:
        print(f"  warning [import] {warning}")
    for finding in curve.momentum.problems:
        print(f"  {finding.severity} [{finding.code}] {finding.message}")
    return batch.OK
