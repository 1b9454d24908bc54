"""The shape of each stunt, from its sizes in meters. Random tracks and Insert Piece both lay these.

Positive angles and sides are to the left.
"""

from .pieces import Piece


def loop(piece: Piece, run: float, radius: float, drift: float, aside: float) -> None:
    """Lays an upright loop between two level straights. It comes down `drift` further on."""
    piece.run_up(run)
    piece.loop(radius, drift, aside)
    piece.straight(run, 0.0)


def corkscrew(piece: Piece, length: float, radius: float, side: int) -> None:
    """Lays one turn around a level axis. The road must also roll once along it, to face that
    axis."""
    piece.coil(length, radius, side)


def helix(
    piece: Piece, runs: tuple[float, float], radius: float, angle: float, grade: float
) -> None:
    """Lays a spiral between two straights."""
    piece.run_up(runs[0], grade)
    piece.arc(radius, angle, grade)
    piece.straight(runs[1], grade / 2)


def chicane(piece: Piece, radius: float, angle: float, back: float, grade: float) -> None:
    """Lays three arcs: one of `angle`, one `back` times as far the other way, and one like the
    first. They ease toward the grade."""
    for share in (1.0, -back, 1.0):
        piece.arc(radius, angle * share, piece.grade_toward(grade, radius * abs(angle * share)))


def jump(
    piece: Piece,
    lengths: tuple[float, float, float, float],
    grades: tuple[float, float],
    rise: float,
) -> None:
    """Lays a run-up, a ramp, a gap and a landing of those lengths. The grades are the lip's and
    the far side's, which is `rise` above the lip."""
    run, ramp, gap, landing = lengths
    piece.run_up(run)
    piece.straight(ramp, grades[0])
    piece.gaps.append(len(piece.nodes) - 1)
    piece.straight(gap, grades[1], rise)
    piece.long_straight(landing, 0.0)
