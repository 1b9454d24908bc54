"""Reduces all the lines of a file to a single lap or run."""

from functools import partial

import numpy as np

from ...common.arrays import Floats, norm
from ..sampling import PLACE, PLAN, distances, length_of, rows_at
from .center_line import LEFT, RIGHT, CenterLine
from .maps.choosing import chosen_route, gap_note
from .maps.network import ends_face
from .maps.tags import Tags
from .recordings.bad_fixes import without_bad_fixes
from .recordings.laps import one_lap
from .recordings.runs import before_the_leap, one_way
from .recordings.smoothing import is_steady, smoothed_in_height, smoothed_in_plan, without_sidestep

CLOSING_STEPS = 2.0  # ends no further apart than this many long steps are joined
CLOSING_SHARE = 0.4  # of the length; a line whose ends are further apart is never a circuit
NOTABLE_OVERLAP = 100.0  # m
GAP, GAP_SHARE = 120.0, 0.05  # m, and of the length: what a map or a recording may miss of a lap
SAME_RUN = 0.02  # of the length: how far apart two runs are, at the same share of their way
WANDER = 15.0  # m between two recorded laps: the road's width and the receiver's error


def single_line(
    line: CenterLine, lap: int, closed: bool | None, reach: float, scale: float
) -> tuple[Floats, bool, list[str]]:
    """Returns the line's rows, whether it is closed, and what to tell the user.

    Ends within `reach` meet. `lap` and `closed` are the user's choices.
    """
    pieces, notes = _cleaned(line) if line.is_recorded else (line.pieces, [])
    # A recorded height drifts, so laps are found in plan. A designed helix is not two laps.
    axes = PLAN if line.is_recorded else np.ones(3)
    half_width = float(np.median(pieces[0][:, LEFT] + pieces[0][:, RIGHT])) / 2
    wander = WANDER if line.is_recorded else min(reach, half_width or reach)
    is_circuit = partial(_is_circuit, axes=axes, reach=wander, marks_its_ends=line.marks_its_ends)

    if line.is_recorded and len(pieces) > 1:
        longest = max(pieces, key=length_of)
        if one_lap(longest, axes, reach, wander):
            pieces = [longest]  # one session is enough
        elif all(_is_same_run(piece, longest) for piece in pieces):
            notes.append(f"Kept one of {len(pieces)} runs")
            pieces = [longest]
    tags = line.tags or [Tags()] * len(pieces)
    gap = 0.0 if line.has_own_axes or line.marks_its_ends else GAP
    table, told = chosen_route(pieces, tags, lap, reach, gap, scale, is_circuit)
    notes += told
    may_be_a_run, lap_notes = line.is_recorded and not closed, []
    if closed is not False and (found := one_lap(table, axes, reach, wander)):
        whole, (table, start), closed = length_of(table), found, True
        if (whole - length_of(table, closed)) * scale > NOTABLE_OVERLAP:
            before, laps = np.array([start, whole]) / length_of(table, closed)
            which = "the first lap" if before < 0.5 else f"the lap that starts {before:.1f} laps in"
            lap_notes.append(f"Kept {which}; the line is {laps:.1f} laps long")
        if may_be_a_run and is_steady(table) and (run := before_the_leap(table)) is not None:
            table, closed, lap_notes = run, False, ["Kept one run; the recording has several"]
    if may_be_a_run and (run := one_way(table, bool(closed), reach)) is not None:
        table, closed, lap_notes = (
            run,
            False,
            ["Kept one direction; the recording goes out and back"],
        )
    notes += lap_notes
    if closed is None:
        closed = is_circuit(table)
        plan = table[:, PLACE] * axes
        missing = float(norm(plan[-1] - plan[0]))
        if not closed and missing < min(gap, GAP_SHARE * length_of(plan)):
            closed = ends_face(plan, plan[::-1], reach)
            notes += [gap_note(missing * scale)] * closed
    if line.is_recorded and closed and is_steady(table):
        table = without_sidestep(table)
    if line.is_recorded:
        table = smoothed_in_height(table, closed)
    if not line.has_own_axes:
        table = table - table[:, 2].min() * np.eye(table.shape[1])[2]
    return table, closed, notes


def _cleaned(line: CenterLine) -> tuple[list[Floats], list[str]]:
    kept = [without_bad_fixes(piece) for piece in line.pieces]
    dropped = line.dropped + sum(count for _, count in kept)
    notes = [f"Dropped {dropped:,} bad GPS point{'s' * (dropped > 1)}"] if dropped else []
    return [smoothed_in_plan(piece) for piece, _ in kept], notes


def _is_same_run(piece: Floats, other: Floats) -> bool:
    plans = [each[:, PLACE] * PLAN for each in (piece, other)]
    first, second = (
        rows_at(plan, distances(plan), np.linspace(0, length_of(plan), 9)) for plan in plans
    )
    return bool(norm(first - second).max() < SAME_RUN * length_of(other))


def _is_circuit(table: Floats, axes: Floats, reach: float, marks_its_ends: bool) -> bool:
    points = table[:, PLACE] * axes
    steps = norm(np.diff(points, axis=0))
    if steps.any() and not marks_its_ends:
        # The closing step is like the others; one long straight elsewhere says nothing of it.
        reach = max(reach, CLOSING_STEPS * float(np.percentile(steps[steps > 0], 95)))
    return bool(norm(points[-1] - points[0]) <= min(reach, CLOSING_SHARE * steps.sum()))
