"""Keeps a window's render waiting until the roads have caught up with the last edit.

Blender calls no handler on its main thread before such a render, and only that thread may rebuild a
road. So the render's own thread waits, before it has read the scene, for a timer to do that.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from math import inf

import bpy

PATIENCE = 10.0  # s; no timer runs while Blender waits for a canceled render to end
LOOK = 0.01  # s between looks at the gate


@dataclass
class _Gate:
    is_closed: bool = False
    deadline: float = 0.0  # until which a render waits


_gate = _Gate()


def close() -> None:
    """Has the next render wait. A timer must then call `lift`, or use `held`."""
    _gate.is_closed = True


def lift() -> None:
    _gate.is_closed, _gate.deadline = False, 0.0


def wait(*_: object) -> None:
    """A handler for the start of a render."""
    if _gate.is_closed and bpy.app.is_job_running("RENDER"):
        _gate.deadline = time.monotonic() + PATIENCE
        while _gate.is_closed and is_waiting():
            time.sleep(LOOK)
        _gate.deadline = 0.0


def is_waiting() -> bool:
    return time.monotonic() < _gate.deadline


@contextmanager
def held() -> Iterator[None]:
    """Keeps the render waiting meanwhile, however long that is, and then lets it start."""
    _gate.deadline = inf
    try:
        yield
    finally:
        lift()
