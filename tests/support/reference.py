"""The reference curves, and measurements that share no code with the product."""

import json
import os
from itertools import pairwise
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
# Real circuits, which are not ours to ship. Tests that need them are skipped without.
CIRCUITS = Path(os.environ.get("MOMENTUM_CIRCUITS", ROOT.parent / "shared/tracks"))
FOLDER = ROOT / "tests" / "curves"
NAMES = sorted(path.stem for path in FOLDER.glob("*.json"))
SMALL = [name for name in NAMES if name != "circuit-50km"]


def load(name):
    """Arrays `co`, `handle_left`, `handle_right` and `tilt`, and the flag `cyclic`."""
    data = json.loads((FOLDER / f"{name}.json").read_text())
    columns = {key: np.array([p[key] for p in data["points"]]) for key in data["points"][0]}
    return columns | {"cyclic": data["cyclic"]}


def true_line(curve, samples=4000):
    """Points on the Bezier by de Casteljau's construction, and the distance to each."""
    count = len(curve["co"])
    t = np.linspace(0, 1, samples, endpoint=False)[:, None]
    pieces = []
    for k in range(count if curve["cyclic"] else count - 1):
        after = (k + 1) % count
        level = [curve["co"][k], curve["handle_right"][k]]
        level += [curve["handle_left"][after], curve["co"][after]]
        while len(level) > 1:
            level = [a + t * (b - a) for a, b in pairwise(level)]
        pieces.append(level[0])
    points = np.vstack([*pieces, curve["co"][after]])
    return points, np.append(0, np.cumsum(np.linalg.norm(np.diff(points, axis=0), axis=1)))


def lean(forward, up):
    """Degrees from level, upright or inverted."""
    side = np.cross(forward, up)
    return np.degrees(np.arcsin(np.clip(np.abs(side[:, 2]) / np.hypot(*forward[:, :2].T), 0, 1)))


def degrees_between(a, b):
    return np.degrees(np.arctan2(np.linalg.norm(np.cross(a, b), axis=-1), (a * b).sum(axis=-1)))


def distance_to_polyline(points, line):
    start, along = line[:-1], np.diff(line, axis=0)
    size = np.maximum((along * along).sum(axis=1), 1e-18)
    distances = []
    for point in points:
        share = np.clip(((point - start) * along).sum(axis=1) / size, 0, 1)
        distances.append(np.linalg.norm(start + share[:, None] * along - point, axis=1).min())
    return np.array(distances)


def oval_csv(right=5.0, left=5.0, count=200):
    """An counterclockwise ellipse, 400 m by 240 m, as rows of text."""
    angle = np.linspace(0, 2 * np.pi, count, endpoint=False)
    rows = [f"{200 * np.cos(a):.3f},{120 * np.sin(a):.3f},{right:.2f},{left:.2f}" for a in angle]
    return "\n".join(["# x_m,y_m,w_tr_right_m,w_tr_left_m", *rows]) + "\n"


def distance_to_triangles(points, corners):
    """Exact, in float64, up to 0.5 m. `corners` is (triangles, 3, 3)."""
    low, high = corners.min(axis=1) - 0.5, corners.max(axis=1) + 0.5
    distances = []
    for block in np.array_split(points, 1 + len(points) // 32):
        near = corners[((low <= block.max(axis=0)) & (high >= block.min(axis=0))).all(axis=1)]
        edges = np.roll(near, -1, axis=1) - near
        normal = np.cross(edges[:, 0], edges[:, 1])
        normal /= np.linalg.norm(normal, axis=1, keepdims=True) + 1e-30
        offsets = block[:, None, None] - near
        share = np.clip((offsets * edges).sum(axis=-1) / ((edges**2).sum(axis=-1) + 1e-30), 0, 1)
        to_edges = np.linalg.norm(offsets - share[..., None] * edges, axis=-1).min(axis=-1)
        inside = ((offsets * np.cross(normal[:, None], edges)).sum(axis=-1) > 0).all(axis=-1)
        to_plane = np.abs((offsets[:, :, 0] * normal).sum(axis=-1))
        distances.append(np.where(inside, to_plane, to_edges).min(axis=1, initial=np.inf))
    return np.concatenate(distances)
