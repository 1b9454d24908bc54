"""Momentum: draw, drive, check and export anti-gravity racing tracks."""

from types import ModuleType


def _parts() -> tuple[ModuleType, ...]:
    # Imported late, because pytest imports this file where there is no bpy.
    from . import operators, panels
    from .momentum_addon import cli
    from .momentum_addon.blender import check_overlay, live, overlay, preferences, properties

    return properties, preferences, operators, panels, live, overlay, check_overlay, cli


def register() -> None:
    for part in _parts():
        part.register()


def unregister() -> None:
    for part in reversed(_parts()):
        part.unregister()
