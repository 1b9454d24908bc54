"""Draws what a check found onto the road."""


def register() -> None:
    pass


def unregister() -> None:
    pass
