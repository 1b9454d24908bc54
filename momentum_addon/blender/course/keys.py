"""What tells whether a saved lap was driven on today's course.

Users' files hold these sketches, so their labels and their points must never change.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from math import ceil, dist, log2
from typing import NamedTuple

import bpy
import numpy as np

from ...common.arrays import Floats
from ...props.model import Props
from ...replay.sketches import Sketch
from ...sim.base.body import Pose
from ...sim.base.vec import WORLD_UP, Vec
from ...sim.drivers.racer import MAX_AIR_TIME
from ...sim.race.race import RULES_VERSION
from ...sim.road.markers import Markers
from ...track.build import Track
from ...track.layers.strips import strips_beneath
from ...track.ribbon.ribbon import GAP, Ribbon
from . import hashes, scenery
from .inputs import CourseInputs

SPACING = 7.31  # m between places on the road, at most; odd, so that no round length is a boundary
BY_ROW = 0.01  # scales a distance that snaps to a row, so that one row more is within tolerance
SIDE = 8.0  # m by which a strip's sides, from -1 to 1, are scaled
REACH = 1000.0  # m from the road; beyond any flight and rope of most cars, so it seldom varies
REACH_STRIDE = 100  # rows

Part = tuple[str, Floats]


class LapKeys(NamedTuple):
    road: Sketch
    fittings: Sketch  # the markers, the strips and the props
    scenery: Sketch
    tuning: str
    rules_version: int
    track_key: str  # these two are only for a lap that release 0.1.0 saved
    scenery_key: str


def lap_keys(scene: bpy.types.Scene, inputs: CourseInputs) -> LapKeys:
    track, tuning = inputs.track, inputs.tuning
    reach = max(REACH, MAX_AIR_TIME * tuning.top_speed + tuning.hook_range)
    survey = scenery.survey(scene, inputs.origin)
    return LapKeys(
        road_sketch(track),
        _fittings_sketch(track, inputs.markers, inputs.props, reach),
        _scenery_sketch(track, survey, reach),
        hashes.tuning_key(tuning),
        RULES_VERSION,
        hashes.track_key(inputs),
        survey.key,
    )


@lru_cache(maxsize=2)
def road_sketch(track: Track) -> Sketch:
    """Sketches what a vehicle meets on the road. Tolerance, chunks and colors do not count."""
    return Sketch.of(part for path in track.paths for part in _path_parts(path))


def _path_parts(path: Ribbon) -> Iterator[Part]:
    count = 2 ** ceil(log2(max(path.length / SPACING, 1)))  # so it changes at very few lengths
    rows = path.at(path.stations(np.linspace(0, path.length, count + 1)))
    tops = [
        rows.position
        + rows.binormal * way * rows.reach[:, [side]]
        + rows.up * rows.walls[:, [side]]
        for side, way in enumerate((-1, 1))
    ]
    yield f"path {path.number} {path.closed}", np.vstack([rows.position, *tops])

    index, start = path.profile_index, path.position[0]
    borders = [0, *(np.flatnonzero(np.diff(index)) + 1).tolist(), len(index)]
    for number, (first, stop) in enumerate(pairwise(borders)):
        profiles = () if index[first] == GAP else path.profiles[index[first]]
        drawn = [value for profile in profiles for point in profile.drawn for value in point]
        figures = [BY_ROW * path.distance[stop], *np.multiply(drawn, path.width[first] / 2)]
        kinds = [profile.kind.value for profile in profiles]
        yield f"profile {path.number} {number} {kinds}", _above(start, figures)


@lru_cache(maxsize=2)
def _fittings_sketch(track: Track, markers: Markers, props: Props, reach: float) -> Sketch:
    """Sketches the markers, strips and props within `reach` of the road, without their names."""
    main = track.main
    line = main.at(main.stations(np.array([markers.start]))).position[0]
    gates = np.subtract(markers.checkpoints, markers.start) % main.length
    parts = [("gates", _above(line, [0, *BY_ROW * gates]))]
    parts += [("anchor", np.array([anchor])) for anchor in markers.anchors]
    parts += [("pad", _box(pad.pose, (pad.width, pad.length, 0))) for pad in markers.boost_pads]
    parts += _strip_parts(track)
    for body in props.bodies:
        label = _label("body", body.shape.value, body.mass, body.bounce)
        parts.append((label, _box(body.pose, body.half)))
    for spring in props.springs:
        first, second = (props.bodies[end].pose.position for end in (spring.first, spring.second))
        label = _label("spring", spring.stiffness, spring.damping)
        parts.append((label, np.vstack([_above(first, [0, spring.rest]), second])))
    for trigger in props.triggers:
        points = _box(trigger.pose, trigger.half)
        if throw := trigger.throw:
            points = np.vstack([points, throw.position, np.add(*throw)])
        parts.append((_label("trigger", trigger.effect.value, trigger.keep), points))
    for pool in props.pools:
        parts.append((_label("pool", pool.density, pool.drag), _box(pool.pose, pool.half)))
    return Sketch.of(_within(reach, track, parts))


def _strip_parts(track: Track) -> Iterator[Part]:
    """Yields a part for each strip that acts on a vehicle, or that covers one that does."""
    for strip, beneath in zip(track.strips, strips_beneath(track), strict=True):
        covered = sum(track.strips[number].acts for number in beneath)
        if covered or strip.acts:
            path = track.paths[strip.path]
            start, stop = path.distance[strip.start], path.distance[strip.stop % (len(path) - 1)]
            figures = [
                BY_ROW * start,
                BY_ROW * (stop or path.length),
                SIDE * strip.left,
                SIDE * strip.right,
            ]
            label = _label("strip", strip.path, covered, strip.grip, strip.drag, strip.boost)
            yield label, _above(path.position[0], [0, *figures])


@lru_cache(maxsize=2)
def _scenery_sketch(track: Track, survey: scenery.Survey, reach: float) -> Sketch:
    """Sketches the scenery in reach: the bounds of each copy, and each mesh's digest at the size of
    its largest copy."""
    near = _within(reach, track, survey.diagonals)
    parts = [(survey.digests[shape].counts, corners) for shape, corners in near]
    sizes: dict[str, float] = {}
    for shape, corners in near:
        sizes[shape] = max(sizes.get(shape, 0.0), dist(*corners.tolist()))
    for shape, size in sizes.items():
        counts, sums = survey.digests[shape]
        parts.append((f"digest {counts}", _above(track.main.position[0], (size * sums).tolist())))
    return Sketch.of(parts)


def _within(reach: float, track: Track, parts: list[Part]) -> list[Part]:
    """Returns the parts within `reach` of the road. Each counts as a ball about its first point."""
    if not parts:
        return []
    points, sizes = np.vstack([own for _, own in parts]), [len(own) for _, own in parts]
    firsts = np.cumsum([0, *sizes[:-1]])
    centers = points[firsts]
    spread = np.linalg.norm(points - np.repeat(centers, sizes, axis=0), axis=1)
    limits = reach + REACH_STRIDE + np.maximum.reduceat(spread, firsts)
    is_near = np.zeros(len(parts), dtype=bool)
    for path in track.paths:
        for place in path.position[::REACH_STRIDE]:
            far = ~is_near
            is_near[far] = np.linalg.norm(centers[far] - place, axis=1) < limits[far]
    return [part for part, near in zip(parts, is_near, strict=True) if near]


def _label(kind: str, *settings: float) -> str:
    return " ".join([kind, *(f"{value:.5g}" for value in settings)])


def _box(pose: Pose, half: Vec) -> Floats:
    """Returns three corners of a box: the lowest, the one to its right and the highest."""
    axes = np.array([np.cross(pose.forward, pose.up), pose.forward, pose.up])
    corners = np.multiply([(-1, -1, -1), (1, -1, -1), (1, 1, 1)], half)
    return np.asarray(corners @ axes + pose.position)


def _above(point: Floats | Vec, heights: list[float]) -> Floats:
    """Encodes lengths as points above a point, so that they still match when the track is moved or
    turned."""
    return np.asarray(np.outer(np.array(heights), np.array(WORLD_UP)) + point)
