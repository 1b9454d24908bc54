"""Reads the lines of an SVG drawing that may be its track, in pixels, with Y up."""

from pathlib import Path

import numpy as np

from ....common.arrays import Floats, Ints, norm, ragged
from ....common.findings import MomentumError
from ....track.curve import bezier
from ..center_line import CenterLine, piece_of
from ..files import check_point_count, xml_elements
from .choosing import candidates
from .figures import figures_on_page
from .visible import Painter

USUAL_LENGTH = 4000.0  # m, when no length is given
TOLERANCE = 0.5  # m
MAX_BYTES = 2_000_000
SAMPLES = 8_000  # along the longest figure


def read_svg(path: Path) -> CenterLine:
    *_, root = xml_elements(path, "svg", MAX_BYTES)
    try:
        with np.errstate(all="ignore"):  # what overflows is refused once it reaches a shape
            painter = Painter(root)
            subpaths = painter.paint()
    except RecursionError as error:
        raise MomentumError("The drawing is nested too deeply, or refers to itself") from error
    if not (figures := figures_on_page(subpaths)):
        things = sorted(painter.passed_over) + ["shapes off the page or clipped"] * bool(subpaths)
        cause = f"it has only {'; '.join(things)}" if things else "nothing is drawn in it"
        raise MomentumError(f"The drawing has no visible path to follow: {cause}")
    figures = candidates(figures)
    longest = max(sum(_polygon_lengths(run).sum() for run in figure.runs) for figure in figures)
    runs = list({run.tobytes(): run for figure in figures for run in figure.runs}.values())
    counts = [_sample_counts(run, longest / SAMPLES) for run in runs]
    check_point_count(sum(int(own.sum()) for own in counts))
    pieces = [piece_of(_points(*pair)) for pair in zip(runs, counts, strict=True)]
    return CenterLine(pieces, TOLERANCE, marks_its_ends=True, usual_length=USUAL_LENGTH)


def _polygon_lengths(segments: Floats) -> Floats:
    """Returns the length of the lines through each segment's handles, which is a little more than
    the segment's own."""
    return norm(np.diff(segments, axis=1)).sum(axis=1)


def _sample_counts(segments: Floats, step: float) -> Ints:
    # A straight line is given by its ends alone, so that its corners are rounded to suit the road.
    legs = _polygon_lengths(segments)
    is_line = legs <= norm(segments[:, 3] - segments[:, 0]) * (1 + 1e-7)
    return np.where(is_line, legs > 0, np.ceil(legs / step)).astype(np.int64)


def _points(segments: Floats, counts: Ints) -> Floats:
    segment, index = ragged(counts)
    points = bezier.point(segments[segment], index / counts[segment])
    return np.vstack([points, segments[-1, 3]])[:, :2] * (1, -1)
