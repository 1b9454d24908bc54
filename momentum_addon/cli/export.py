"""Write each track as a GLB and a track JSON."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

import bpy

from ..blender.export.files import Names
from ..blender.export.gltf import export_track
from . import batch


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help=".blend files")
    parser.add_argument(
        "--out", type=Path, required=True, metavar="DIR", help="gets a folder for each file"
    )
    parser.add_argument("--target", choices=["gltf"], default="gltf", help="the format")


def run(arguments: Namespace) -> int:
    folder_names = Names()
    files = dict.fromkeys(arguments.files)
    folders = {path: arguments.out.absolute() / folder_names.claim(path.stem) for path in files}
    track_names = {path: Names() for path in files}

    def export(path: Path, scene: bpy.types.Scene, curve: bpy.types.Object) -> bool:
        stem = track_names[path].claim(curve.name)
        for written in export_track(scene, curve, folders[path], stem):
            print(f"Wrote {written}")
        return True

    return batch.visit_tracks(arguments.files, export)[0]
