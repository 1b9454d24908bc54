"""Checking and fixing a track."""

classes: tuple[type, ...] = ()
