"""A level's track JSON: its course, and the meshes that go out with it."""

from ...common.json_values import Json, rounded
from ...course.writing.track_json import course_document, stretch
from .level import LOD_DISTANCES, Level


def track_document(level: Level) -> Json:
    track, paths = level.course.track, level.course.road.paths
    coarsest = max(track.settings.collision_tolerance, *(p.tolerance.max() for p in track.paths))
    return course_document(level.course, level.name, level.origin, level.notes) | {
        "chunks": [
            {"name": name, "path": chunk.path.number}
            | stretch(paths[chunk.path.number], chunk.start, chunk.stop)
            for name, chunk, *_ in level.pieces
        ],
        "modules": [{"name": piece.name, "module": piece.module} for piece in level.modules],
        "lod_distances": list(LOD_DISTANCES),
        "stats": level.stats | {"collision_tolerance": rounded(coarsest)},
    }
