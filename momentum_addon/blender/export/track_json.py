"""The track JSON: metres, in glTF's axes."""

from typing import Any

import numpy as np

from ...sim.vec import Vec
from ...track.arrays import Floats, norm
from ...track.build import Track

FORMAT = 1


def track_document(
    name: str, track: Track, origin: Floats, anchors: list[Vec], hook_range: float, stats: Any
) -> dict[str, Any]:
    positions = np.vstack([path.position for path in track.paths])
    reachable = [a for a in anchors if norm(positions - a).min() <= hook_range]
    return {
        "format": FORMAT,
        "name": name,
        "paths": [
            {
                "name": f"path-{number}" if number else "main",
                "closed": path.closed,
                "length": _rounded(path.length),
                "distance": _rounded(path.distance),
                "position": _rounded(_y_up(path.position + origin)),
                "forward": _rounded(_y_up(path.forward), 6),
                "up": _rounded(_y_up(path.up), 6),
                "width": _rounded(path.width),
                "left": _rounded(path.reach[:, 0]),
                "right": _rounded(path.reach[:, 1]),
            }
            for number, path in enumerate(track.paths)
        ],
        "anchors": [{"position": _rounded(_y_up(origin + anchor))} for anchor in reachable],
        "stats": {
            "rings": stats.rings,
            "triangles": stats.triangles,
            "max_error": _rounded(stats.max_error, 6),
        },
    }


def _y_up(vectors: Floats) -> Floats:
    return vectors[..., [0, 2, 1]] * (1, 1, -1)


def _rounded(values: Floats | float, digits: int = 4) -> Any:
    return (np.round(values, digits) + 0.0).tolist()  # adding zero turns -0.0 into 0.0
