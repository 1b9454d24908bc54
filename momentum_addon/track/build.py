"""From splines, settings and sections to a track, refusing what cannot become one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import chain

import numpy as np

from ..common.findings import Finding, MomentumError
from ..common.memo import Memo
from ..sim.road.strips import Strip
from .curve.center import ROW_SPACING, Center, sample, segment_sizes
from .curve.corners import merge_doubled_points, round_corners
from .curve.spline import Spline
from .meetings import junctions
from .meetings.crossings import Crossing, cross_marked
from .meetings.junctions import Branch
from .profile.shells import road_outline
from .ribbon.borders import Hold
from .ribbon.chunks import Chunk, chunks_of
from .ribbon.compiling import make_ribbon
from .ribbon.ribbon import NewBlocks, Ribbon
from .ribbon.settings import (
    MAX_LENGTH,
    MAX_TRIANGLES,
    MAX_WIDTH,
    Orientation,
    Section,
    TrackSettings,
)
from .ribbon.shape_checks import finding_at, shape_findings
from .shown.differences import flip_findings
from .shown.rolling import ShownRoll, shown_roll
from .tiling import tiled

SMALL = 2.0  # widths; Blender's own curves are a few meters long


@dataclass(frozen=True, eq=False)
class Track:
    """Positions are in *track space*: the world's axes and scale, about the curve's origin."""

    paths: tuple[Ribbon, ...]  # the main line, its branches, then roads that join nothing
    branches: tuple[Branch, ...]
    settings: TrackSettings
    sections: tuple[Section, ...]
    spline_findings: tuple[Finding, ...]  # about splines and crossings that could not be joined
    strips: tuple[Strip, ...] = ()  # one for each that is listed; if its road is gone, it is empty
    crossings: tuple[Crossing, ...] = ()
    shown: Mapping[int, ShownRoll] = field(default_factory=dict)  # for splines with As the Curve

    @property
    def is_rough(self) -> bool:
        """Whether some of its roll was kept from before an edit, to save time."""
        return any(roll.is_rough for roll in self.shown.values())

    @property
    def main(self) -> Ribbon:
        return self.paths[0]

    def path_of(self, spline: int) -> Ribbon | None:
        return next((path for path in self.paths if path.spline == spline), None)

    @cached_property
    def findings(self) -> tuple[Finding, ...]:
        found = (finding for path in self.paths for finding in shape_findings(path))
        flips = (
            flip_findings(p, self.shown[p.spline]) for p in self.paths if p.spline in self.shown
        )
        return (*self.spline_findings, *found, *chain.from_iterable(flips))

    def chunks(self) -> list[Chunk]:
        return [chunk for path in self.paths for chunk in chunks_of(path)]


def center_lines(
    splines: Sequence[Spline], width: float, memo: Memo, spacing: float | None = None
) -> dict[int, Center]:
    """The center line of each spline that has a length, by its index, with the main line first.
    `spacing` is the most meters between rows, if they need not be fine enough to drive on."""
    if not any(len(spline.points) for spline in splines):
        raise MomentumError("The curve has no points")
    if all(len(spline.points) < 2 for spline in splines):
        raise MomentumError("The curve has only one point; a track needs two or more")
    _refuse_bad_numbers(splines, width)
    merged = {n: merge_doubled_points(s) for n, s in enumerate(splines) if len(s.points) > 1}
    usable = {n: spline for n, spline in merged.items() if len(spline.segments)}
    if not usable:
        raise MomentumError("The curve has no length: all its points are in one place")
    length = sum(segment_sizes(spline.segments, memo)[:, 0].sum() for spline in usable.values())
    if length > MAX_LENGTH:
        raise MomentumError(
            f"The curve is {length / 1000:,.0f} km long; the limit is {MAX_LENGTH / 1000:,.0f} km"
        )
    main = _main_spline(usable)
    return {
        n: sample(
            round_corners(usable[n], width),
            memo,
            spacing or (ROW_SPACING if n == main else junctions.BRANCH_SPACING),
        )
        for n in sorted(usable, key=lambda n: n != main)
    }


def _main_spline(splines: dict[int, Spline]) -> int:
    """The first closed spline, since a branch is open; or else the first spline."""
    return next((n for n, spline in splines.items() if spline.closed), min(splines))


def build_track(
    splines: Sequence[Spline],
    settings: TrackSettings,
    sections: Sequence[Section] = (),
    splits: Sequence[tuple[int, float]] = (),
    memo: Memo | None = None,
    holds: Sequence[Hold] = (),
    before: Track | None = None,
) -> Track:
    """`splits` are the splines and parameters at which a chunk must end. Given the track from
    `before` an edit, the result may be rough."""
    memo = memo or Memo()
    centers = center_lines(splines, settings.width, memo)
    centers, shown = with_shown_rolls(centers, splines, settings, sections, memo, before)

    def finish(spline: int, center: Center) -> Ribbon:
        own = [section for section in sections if section.spline == spline]
        cuts = [parameter for number, parameter in splits if number == spline]
        held = [hold for hold in holds if hold.spline == spline]
        ribbon = make_ribbon(center, len(paths), spline, settings, own, cuts, memo, held)
        return tiled(ribbon, settings, own, memo)

    main, *waiting = centers
    paths: list[Ribbon] = []
    paths.append(finish(main, centers[main]))
    branches = []
    reasons = dict.fromkeys(waiting, "is closed, so it is a separate road")
    joined = True
    while joined:  # a branch may lie on another that comes later
        joined = False
        for number in [n for n in reasons if not centers[n].closed]:
            try:
                paths, branch = junctions.join(
                    centers[number], paths, settings.width, partial(finish, number), memo
                )
            except junctions.NotJoined as refusal:
                reasons[number] = str(refusal)
                continue
            branches.append(branch)
            del reasons[number]
            joined = True

    found = []
    if paths[0].length < (least := SMALL * settings.width):
        message = (
            f"The curve is only {paths[0].length:,.1f} m long, "
            f"for a road {settings.width:g} m wide. "
            "Tracks are full size: scale its points up in Edit Mode"
        )
        found.append(finding_at(paths[0], 0, "warning", "small", message, paths[0].length, least))
    for number, reason in reasons.items():
        paths.append(finish(number, centers[number]))
        found.append(finding_at(paths[-1], 0, "warning", "branch", f"Spline {number + 1} {reason}"))
    for number, spline in enumerate(splines):
        if number not in centers and len(spline.points):
            x, y, z = spline.points[0].tolist()
            message = f"Spline {number + 1} has no length and makes no road"
            found.append(Finding("warning", "empty", 0, 0.0, (x, y, z), message))
    paths, crossings, refusals = cross_marked(paths, sections, memo)
    found += refusals

    triangles = sum(sum(path.per_block(_estimate_triangles)) for path in paths)
    if triangles > MAX_TRIANGLES:
        raise MomentumError(
            f"The road would need about {triangles:,.0f} triangles; the limit is "
            f"{MAX_TRIANGLES:,}. Raise Tolerance, Max Angle or Max Span"
        )
    return Track(
        tuple(paths),
        tuple(branches),
        settings,
        tuple(sections),
        tuple(found),
        crossings=tuple(crossings),
        shown=shown,
    )


def with_shown_rolls(
    centers: Mapping[int, Center],
    splines: Sequence[Spline],
    settings: TrackSettings,
    sections: Sequence[Section],
    memo: Memo,
    before: Track | None = None,
) -> tuple[dict[int, Center], dict[int, ShownRoll]]:
    """The center lines, with Blender's frame on each that needs it, and those frames' rolls."""
    shown = {
        n: shown_roll(splines[n], center, memo, before.shown.get(n) if before else None)
        for n, center in centers.items()
        if _is_as_the_curve(n, settings, sections)
    }
    rolled = {n: replace(centers[n], shown_roll=roll.rows) for n, roll in shown.items()}
    return {**centers, **rolled}, shown


def _is_as_the_curve(spline: int, settings: TrackSettings, sections: Sequence[Section]) -> bool:
    """Whether any of a spline's road has that orientation."""
    facings = (settings.facing, *(each.facing for each in sections if each.spline == spline))
    return any(facing and facing.orientation is Orientation.CURVE for facing in facings)


def _refuse_bad_numbers(splines: Sequence[Spline], width: float) -> None:
    for number, spline in enumerate(splines, 1):
        if not np.isfinite(spline.values).all():
            raise MomentumError(
                f"Spline {number} has a value that is not a number (NaN or infinite)"
            )
        radius = spline.radius.max(initial=0.0)
        if width * radius > MAX_WIDTH:
            raise MomentumError(
                f"A point of spline {number} has a radius of {radius:g}, which makes the road "
                f"{width * radius:,.0f} m wide; the limit is {MAX_WIDTH:,.0f} m. "
                "Applying a scale multiplies radii: set them back to 1 in Edit Mode"
            )


def _estimate_triangles(new: NewBlocks) -> list[float]:
    rows, settings = new.rows, new.blocks[0].settings
    step, width, tolerance = rows.step, rows.width[:-1], rows.tolerance[:-1]
    turn, roll = np.sqrt(rows.bend**2 + rows.pitch**2), np.abs(rows.twist)
    sag = (turn * step + (turn**2 + roll**2) * width / 2) / (8 * tolerance)
    rings = np.maximum(np.sqrt(sag), roll * width / (20 * tolerance))
    if settings.max_span:
        rings = np.maximum(rings, step / settings.max_span)
    if settings.max_angle:
        rings = np.maximum(rings, np.maximum(turn, roll) / settings.max_angle)
    return [
        sum(
            2 * len(road_outline(profile, settings.width).drawn) * own[start:stop].sum()
            for start, stop, profile, *_ in block.parts
        )
        for block, own in zip(new.blocks, new.split(rings), strict=True)
    ]
