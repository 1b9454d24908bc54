"""Checking and fixing a track."""

from .common import MenuEntries

classes: tuple[type, ...] = ()
entries: MenuEntries = ()
