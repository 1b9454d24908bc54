"""`blender --background --command momentum VERB`."""

import sys
from io import TextIOWrapper

import bpy

_handles: list[object] = []


def _run(argv: list[str]) -> int:
    from .main import main

    if isinstance(sys.stdout, TextIOWrapper):  # the console may be unable to encode a name
        sys.stdout.reconfigure(errors="backslashreplace")
    return main(argv)


def register() -> None:
    _handles.append(bpy.utils.register_cli_command("momentum", _run))


def unregister() -> None:
    bpy.utils.unregister_cli_command(_handles.pop())
