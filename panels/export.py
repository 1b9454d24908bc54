"""File > Export."""

from .common import MenuEntries

classes: tuple[type, ...] = ()
entries: MenuEntries = ()
