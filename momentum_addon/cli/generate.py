"""Make a scene with one random track."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable

import bpy

from ..blender.base.curves import read_splines
from ..blender.edit import generating, importing, scenes, views
from ..blender.sync import tracks
from ..blender.world.themes.catalog import THEMES
from ..blender.world.themes.dress import dress
from ..common.findings import MomentumError
from ..layouts.generator.generating import GeneratorSettings
from . import batch

_DEFAULT = GeneratorSettings()


def _setting(name: str) -> Callable[[str], float]:
    """Parses one of the generator's numbers, so that one out of range is wrong usage."""

    def number(text: str) -> float:
        value = type(getattr(_DEFAULT, name))(text)
        try:
            GeneratorSettings(**{name: value})
        except MomentumError as error:
            raise ArgumentTypeError(str(error)) from error
        return value

    return number


def add_arguments(parser: ArgumentParser) -> None:
    batch.add_blend_output(parser)
    for name, metavar, meaning in (
        ("seed", "N", "the same seed gives the same track"),
        ("length", "METERS", "the length of a lap"),
        ("difficulty", "0..1", "higher is narrower, with tighter corners and longer jumps"),
        ("vertical", "0..1", "higher has more hills, jumps, helices and loops; 0 is flat"),
    ):
        parser.add_argument(
            f"--{name}",
            type=_setting(name),
            default=getattr(_DEFAULT, name),
            metavar=metavar,
            help=f"{meaning} (default: %(default)g)",
        )
    parser.add_argument("--open", action="store_true", help="make a sprint, not a circuit")
    parser.add_argument("--cage", action="store_true", help="make a hexagonal cage, not a road")
    themes = [name.lower() for name in THEMES]
    parser.add_argument(
        "--theme", type=str.lower, choices=themes, help="build this scenery around the track"
    )


@batch.interruptible()
def run(arguments: Namespace) -> int:
    settings = GeneratorSettings(
        seed=arguments.seed,
        length=arguments.length,
        difficulty=arguments.difficulty,
        vertical=arguments.vertical,
        closed=not arguments.open,
        cage=arguments.cage,
    )
    scenes.new_file()
    curve = generating.add_generated(bpy.context, settings)
    if arguments.theme:
        dress(bpy.context.scene, curve, arguments.theme.upper(), arguments.seed)
        tracks.rebuild(curve)
    views.frame_in_every_viewport(read_splines(curve)[0].points)
    batch.save_scene(arguments.out)
    print(f"{arguments.out}: {importing.summary(curve)}")
    return batch.OK
