"""The neon look."""

classes: tuple[type, ...] = ()
