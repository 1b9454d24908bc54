"""Random tracks and pieces."""

classes: tuple[type, ...] = ()
