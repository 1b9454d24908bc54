"""A level's track JSON: its course, and the meshes that go out with it."""

import numpy as np

from ...common.arrays import Floats
from ...common.json_values import Json, rounded, y_up
from ...course.writing.track_json import course_document, stretch
from ...sim.laps.sketches import PlainSketch
from .level import LOD_DISTANCES, Level, Owner


def track_document(level: Level) -> Json:
    track, paths = level.course.track, level.course.road.paths
    coarsest = max(track.settings.collision_tolerance, *(p.tolerance.max() for p in track.paths))
    document = course_document(level.course, level.name, level.origin, level.notes)
    document["props"]["objects"] = [
        {"name": name, "kind": kind, "nodes": [own.name for own in meshes], "properties": custom}
        for name, kind, custom, meshes, *_ in level.props
    ]
    return document | {
        "chunks": [
            {"name": name, "path": chunk.path.number}
            | stretch(paths[chunk.path.number], chunk.start, chunk.stop)
            for name, chunk, *_ in level.pieces
        ],
        "modules": [{"name": piece.name, "module": piece.module} for piece in level.modules],
        "objects": [_object(node, owner) for node, owner in level.objects.items()],
        "sketches": {
            "road": _sketch(level.conditions.road, level.origin),
            "fittings": _sketch(level.conditions.fittings, level.origin),
            "scenery": _sketch(level.conditions.scenery, level.origin),
        },
        "lod_distances": list(LOD_DISTANCES),
        "stats": level.stats | {"collision_tolerance": rounded(coarsest)},
    }


def _sketch(sketch: PlainSketch, origin: Floats) -> Json:
    points = rounded(y_up(np.reshape(sketch.points, (-1, 3)) + origin), 3)
    return {"key": sketch.key, "points": points, "groups": sketch.groups}


def _object(node: str, owner: Owner) -> Json:
    _, forward, up = rounded(y_up(np.array(owner.matrix.to_quaternion().to_matrix()).T), 6)
    place = {"position": rounded(y_up(owner.matrix.translation[:])), "forward": forward, "up": up}
    return {"name": owner.name, "node": node} | place | {"properties": owner.properties}
