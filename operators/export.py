"""File > Export."""

classes: tuple[type, ...] = ()
