"""TUM's racetrack database."""

import numpy as np

from support.reference import CIRCUITS

FOLDER = CIRCUITS / "tum"
FILES = sorted(FOLDER.glob("tracks/*.csv"))


def their_line(file):
    return np.loadtxt(FOLDER / "racelines" / file.name, delimiter=",")


def bending(points, spacing=5.0):
    """The integral of squared curvature round a flat, closed line, from points so far apart."""
    points = points[:, :2]
    apart = np.linalg.norm(np.diff(points, axis=0), axis=1).mean()
    points = points[:: max(round(spacing / apart), 1)]
    legs = (np.roll(points, -1, axis=0) - points) @ (1, 1j)
    turns = np.angle(np.roll(legs, -1) / legs)
    return (2 * turns**2 / (abs(legs) + abs(np.roll(legs, -1)))).sum()
