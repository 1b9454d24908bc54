"""Turn a centre-line CSV into a scene with one track."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

import bpy

from ..blender import scenes, tracks
from ..layouts.centre_line import ImportOptions, make_layout
from ..layouts.csv_reader import read_csv
from ..track.problems import MomentumError
from . import batch


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE")
    parser.add_argument("--out", type=batch.ending_in(".blend"), required=True, metavar="X.blend")
    size = parser.add_mutually_exclusive_group()
    size.add_argument(
        "--scale", type=batch.positive, default=1.0, metavar="K", help="multiply lengths and widths"
    )
    size.add_argument(
        "--length", type=batch.positive, metavar="METRES", help="scale to this lap length"
    )
    parser.add_argument(
        "--width", type=batch.positive, metavar="METRES", help="use this width, not the file's"
    )
    ends = parser.add_mutually_exclusive_group()
    ends.add_argument("--closed", action="store_true", default=None, help="join the ends")
    ends.add_argument("--open", dest="closed", action="store_false", help="leave the ends apart")


def run(arguments: Namespace) -> int:
    batch.refuse_to_overwrite(arguments.out, [arguments.file])
    options = ImportOptions(arguments.scale, arguments.length, arguments.width, arguments.closed)
    try:
        layout = make_layout(read_csv(arguments.file), options)
        scenes.new_file()
        curve = tracks.add_track(bpy.context, arguments.file.stem, [layout.spline], layout.width)
    except MomentumError as error:
        batch.complain(error, arguments.file)
        return batch.FAILED
    scenes.frame_in_every_viewport(layout.spline.points)
    batch.save_scene(arguments.out)
    print(
        f"{arguments.out}: {curve.name}: {curve.momentum.stats.length:,.0f} m, "
        f"{'closed' if layout.spline.closed else 'open'}, {layout.width:g} m wide, "
        f"{len(layout.spline.points)} control points"
    )
    for problem in curve.momentum.problems:
        print(f"  {problem.severity} [{problem.code}] {problem.message}")
    return batch.OK
