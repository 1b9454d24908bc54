"""The neon look."""

from .common import MenuEntries

classes: tuple[type, ...] = ()
entries: MenuEntries = ()
