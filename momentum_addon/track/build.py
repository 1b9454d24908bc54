"""From splines and settings to a track, refusing what cannot become one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from . import bezier, chunks
from .arrays import angle_between
from .corners import merge_doubled_points, round_corners
from .frames import twist
from .problems import MomentumError, Problem
from .profile import LANE_WIDTH, MAX_LANES_PER_SIDE
from .ribbon import Ribbon, make_ribbon
from .settings import MAX_LENGTH, MAX_RINGS, MAX_WIDTH, TrackSettings
from .shape_checks import problem_at, shape_problems
from .spline import Spline


@dataclass(frozen=True, eq=False)
class Track:
    """Positions are in *track space*: the world's axes and scale, about the curve's origin."""

    paths: tuple[Ribbon, ...]  # the main line first
    settings: TrackSettings
    problems: tuple[Problem, ...]

    @property
    def main(self) -> Ribbon:
        return self.paths[0]

    def chunks(self) -> list[chunks.Chunk]:
        return [chunk for path in self.paths for chunk in chunks.split(path, self.settings)]


def build_track(splines: Sequence[Spline], settings: TrackSettings) -> Track:
    if not any(len(spline.points) for spline in splines):
        raise MomentumError("The curve has no points")
    if all(len(spline.points) < 2 for spline in splines):
        raise MomentumError("The curve has only one point; a track needs two or more")
    _refuse_bad_numbers(splines, settings)
    merged = [merge_doubled_points(spline) for spline in splines]
    usable = {
        n: s for n, s in enumerate(merged, 1) if len(s.segments) and len(splines[n - 1].points) > 1
    }
    if not usable:
        raise MomentumError("The curve has no length: all its points are in one place")
    length = sum(bezier.ArcLengths(spline.segments).lengths.sum() for spline in usable.values())
    if length > MAX_LENGTH:
        raise MomentumError(
            f"The curve is {length / 1000:,.0f} km long; the limit is {MAX_LENGTH / 1000:,.0f} km"
        )

    paths = {n: make_ribbon(round_corners(s, settings.width), settings) for n, s in usable.items()}
    rings = sum(_estimate_rings(path, settings) for path in paths.values())
    if rings > MAX_RINGS:
        raise MomentumError(
            f"The road would need about {rings:,.0f} rings; the limit is {MAX_RINGS:,}. "
            "Raise Tolerance, Max Angle or Max Span"
        )
    return Track(tuple(paths.values()), settings, tuple(_problems(splines, paths)))


def _refuse_bad_numbers(splines: Sequence[Spline], settings: TrackSettings) -> None:
    for number, spline in enumerate(splines, 1):
        broken = np.flatnonzero(~np.isfinite(spline.values).all(axis=1))
        if len(broken):
            raise MomentumError(
                f"Spline {number} has a value that is not a number (NaN or infinite)"
            )
        radius = spline.radius.max(initial=0.0)
        if settings.width * radius > MAX_WIDTH:
            raise MomentumError(
                f"A point of spline {number} has a radius of {radius:g}, which makes the road "
                f"{settings.width * radius:,.0f} m wide; the limit is {MAX_WIDTH:,.0f} m. "
                "Applying a scale multiplies radii: set them back to 1 in Edit Mode"
            )


def _estimate_rings(path: Ribbon, settings: TrackSettings) -> float:
    turn = angle_between(path.forward[:-1], path.forward[1:])
    roll = np.abs(twist(path.forward, path.up))
    width = path.width[:-1]
    lane = width * max(min(LANE_WIDTH / settings.width, 0.5), 0.5 / MAX_LANES_PER_SIDE)
    sag = (turn * path.step + (turn**2 + roll**2) * width / 2) / (8 * settings.tolerance)
    rings = np.maximum(np.sqrt(sag), roll * lane / (4 * settings.tolerance))
    if settings.max_span:
        rings = np.maximum(rings, path.step / settings.max_span)
    if settings.max_angle:
        rings = np.maximum(rings, np.maximum(turn, roll) / settings.max_angle)
    return float(rings.sum())


def _problems(splines: Sequence[Spline], paths: dict[int, Ribbon]) -> list[Problem]:
    main = min(paths)
    problems = []
    for number, spline in enumerate(splines, 1):
        if number == main:
            problems += shape_problems(paths[number])
        elif number in paths:
            message = f"Spline {number} is a separate road; laps run on spline {main}"
            problems.append(problem_at(paths[number], 0, "warning", "separate", message))
            problems += [
                replace(problem, message=f"Spline {number}: {problem.message}")
                for problem in shape_problems(paths[number])
            ]
        elif len(spline.points):
            x, y, z = spline.points[0].tolist()
            message = f"Spline {number} has no length and makes no road"
            problems.append(Problem("warning", "empty", 0.0, (x, y, z), message))
    return problems
