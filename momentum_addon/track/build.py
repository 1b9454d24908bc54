"""From splines, settings and sections to a track, refusing what cannot become one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import chain

import numpy as np

from ..common.findings import Finding, MomentumError
from ..common.memo import Memo, value_key
from ..sim.road.strips import Strip
from .curve.center import ROW_SPACING, Center, sample, segment_sizes
from .curve.corners import merge_doubled_points, round_corners
from .curve.spline import Spline
from .meetings.branching import join_branches
from .meetings.crossings import Crossing, cross_marked
from .meetings.junctions import BRANCH_SPACING, Branch, RibbonMaker
from .profile.shells import road_outline
from .ribbon.borders import Hold
from .ribbon.chunks import Chunk, chunks_of
from .ribbon.compiling import make_ribbon
from .ribbon.ribbon import NewBlocks, Ribbon
from .ribbon.roll_table import RollTable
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
    """A compiled curve. Positions are in *track space*: the world's axes and scale, about the
    curve's origin."""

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
        """Whether the roll of road far from an edit was left as it was, to keep a drag quick."""
        return any(path.roll_table and path.roll_table.is_rough for path in self.paths)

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
    merged = {
        n: memo.one(("merged", spline.key, width), partial(_merged, n, spline, width))
        for n, spline in enumerate(splines)
    }
    usable = {n: spline for n, spline in merged.items() if spline}
    if not usable:
        raise MomentumError("The curve has no length: all its points are in one place")
    _refuse_great_length(list(usable.values()), memo)
    main = _main_spline(usable)

    def center_of(number: int) -> Center:
        spline = usable[number]
        apart = spacing or (ROW_SPACING if number == main else BRANCH_SPACING)
        return memo.nested(
            ("center", number, apart),
            (spline, width),
            lambda inner: sample(round_corners(spline, width), inner, apart),
        )

    return {n: center_of(n) for n in sorted(usable, key=lambda n: n != main)}


def _merged(number: int, spline: Spline, width: float) -> Spline | None:
    """A spline without its doubled points, or None if it has no length. Refuses bad numbers."""
    if not np.isfinite(spline.values).all():
        raise MomentumError(
            f"Spline {number + 1} has a value that is not a number (NaN or infinite)"
        )
    radius = spline.radius.max(initial=0.0)
    if width * radius > MAX_WIDTH:
        raise MomentumError(
            f"A point of spline {number + 1} has a radius of {radius:g}, which makes the road "
            f"{width * radius:,.0f} m wide; the limit is {MAX_WIDTH:,.0f} m. "
            "Applying a scale multiplies radii: set them back to 1 in Edit Mode"
        )
    if len(spline.points) < 2:
        return None
    merged = merge_doubled_points(spline)
    return merged if len(merged.segments) else None


def _refuse_great_length(splines: Sequence[Spline], memo: Memo) -> None:
    if sum(spline.longest for spline in splines) <= MAX_LENGTH:
        return
    length = sum(segment_sizes(spline.segments, memo)[:, 0].sum() for spline in splines)
    if length > MAX_LENGTH:
        raise MomentumError(
            f"The curve is {length / 1000:,.0f} km long; the limit is {MAX_LENGTH / 1000:,.0f} km"
        )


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
    """Compiles a curve to a track. `splits` are the splines and parameters at which a chunk must
    end. Given the track from `before` an edit, distant roll may be left as it was: see `is_rough`.
    """
    memo = memo or Memo()
    centers = center_lines(splines, settings.width, memo)
    centers, shown = with_shown_rolls(centers, splines, settings, sections, memo)

    settings_key = value_key(settings)

    def maker_for(spline: int, number: int, roll: RollTable | None = None) -> RibbonMaker:
        own = tuple([section for section in sections if section.spline == spline])
        cuts = tuple([parameter for each, parameter in splits if each == spline])
        held = tuple([hold for hold in holds if hold.spline == spline])

        def make(center: Center, memo: Memo) -> Ribbon:
            ribbon = make_ribbon(center, number, spline, settings, own, cuts, memo, held, roll)
            return tiled(ribbon, settings, own, memo)

        return RibbonMaker(make, spline, (number, settings_key, own, cuts, held))

    def unjoined(spline: int, number: int) -> Ribbon:
        center = centers[spline]
        roll = _roll_to_keep(before, center, spline, settings, sections, shown) if before else None
        return maker_for(spline, number, roll).make(center, memo)

    main, *others = centers
    waiting = {spline: centers[spline] for spline in others}
    paths, branches, reasons = join_branches(unjoined(main, 0), waiting, maker_for, memo)

    found = []
    if paths[0].length < (least := SMALL * settings.width):
        message = (
            f"The curve is only {paths[0].length:,.1f} m long, "
            f"for a road {settings.width:g} m wide. "
            "Tracks are full size: scale its points up in Edit Mode"
        )
        found.append(finding_at(paths[0], 0, "warning", "small", message, paths[0].length, least))
    for number, reason in reasons.items():
        paths.append(unjoined(number, len(paths)))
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


def _roll_to_keep(
    before: Track,
    center: Center,
    spline: int,
    settings: TrackSettings,
    sections: Sequence[Section],
    shown: Mapping[int, ShownRoll],
) -> RollTable | None:
    """A spline's roll from before an edit, if nothing but its points has changed."""
    path = before.path_of(spline)
    if not path or not path.roll_table or path.closed != center.closed or path.center.backward:
        return None
    if (before.settings, before.sections) != (settings, tuple(sections)):
        return None
    is_alike = spline not in shown or shown[spline].rules == before.shown[spline].rules
    return path.roll_table if is_alike else None


def with_shown_rolls(
    centers: Mapping[int, Center],
    splines: Sequence[Spline],
    settings: TrackSettings,
    sections: Sequence[Section],
    memo: Memo,
) -> tuple[dict[int, Center], dict[int, ShownRoll]]:
    """The center lines, with Blender's frame on each that needs it, and those frames' rolls."""

    def with_roll(spline: Spline, center: Center) -> tuple[Center, ShownRoll]:
        roll = shown_roll(spline, center)
        return replace(center, shown_roll=roll.at), roll

    rolled, shown = dict(centers), {}
    for n, center in centers.items():
        if _is_as_the_curve(n, settings, sections):
            key = "shown", splines[n].key, center
            rolled[n], shown[n] = memo.one(key, partial(with_roll, splines[n], center))
    return rolled, shown


def _is_as_the_curve(spline: int, settings: TrackSettings, sections: Sequence[Section]) -> bool:
    """Whether any of a spline's road has the orientation As the Curve."""
    facings = (settings.facing, *(each.facing for each in sections if each.spline == spline))
    return any(facing and facing.orientation is Orientation.CURVE for facing in facings)


def _estimate_triangles(new: NewBlocks) -> list[float]:
    """Roughly how many triangles each block's mesh would have."""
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
