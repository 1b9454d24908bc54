"""Momentum: draw, drive, check and export anti-gravity racing tracks."""

from types import ModuleType


def _parts() -> tuple[ModuleType, ...]:
    # Imported late, because pytest imports this file where there is no bpy.
    from . import operators, panels
    from .momentum_addon import cli
    from .momentum_addon.blender import properties
    from .momentum_addon.blender.base import handlers, modifiers
    from .momentum_addon.blender.check import check_overlay, checks
    from .momentum_addon.blender.course import scenery
    from .momentum_addon.blender.drive import leftovers
    from .momentum_addon.blender.drive.laps import records
    from .momentum_addon.blender.edit import overlay
    from .momentum_addon.blender.export import missing
    from .momentum_addon.blender.look import updates
    from .momentum_addon.blender.properties import preferences
    from .momentum_addon.blender.sync import applied, live
    from .momentum_addon.blender.sync.drafts import viewport
    from .momentum_addon.blender.sync.events import files, frames, history
    from .momentum_addon.blender.sync.markers import followers

    watchers = (
        modifiers,
        handlers,
        followers,
        applied,
        live,
        frames,
        files,
        history,
        scenery,
        records,
        leftovers,
        checks,
        viewport,
        overlay,
        check_overlay,
    )
    return properties, preferences, operators, panels, *watchers, missing, updates, cli


def register() -> None:
    for part in _parts():
        part.register()


def unregister() -> None:
    for part in reversed(_parts()):
        part.unregister()
