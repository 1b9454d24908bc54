"""Makes random tracks, by laying pieces along a random outline and backtracking when stuck."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import cos, dist, hypot, inf, sin, tau
from random import Random

import numpy as np

from ...common.arrays import Floats
from ...common.findings import MomentumError
from ...sim.base.vec import Vec
from ...track.curve.bezier import ArcLengths
from ...track.curve.spline import Spline
from ..sampling import distances, rows_at
from .clearance import is_clear
from .closing import steepest, ways_home
from .pieces import Piece, node_at, samples_of, segments_of, spline_of
from .templates import PAD_SETBACK, SizeChooser, make_piece

MIN_LENGTH, MAX_LENGTH = 1000.0, 100_000.0  # m
EASY_WIDTH, HARD_WIDTH = 20.0, 12.0  # m
ROAD_HEADROOM = 16.0  # m between center lines, which leaves room for two banked roads
START_STRAIGHT, GRID_STRAIGHT = 170.0, 80.0  # m after the line, and before it
FULL_SIZE = 2500.0  # m; a shorter track has tighter bends
CANDIDATES = 7  # of one template, of which the one that best follows the outline is laid
LAST_STRETCH = 750.0  # m; with less left to lay, the generator tries to finish
LENGTH_SLACK = 0.03  # share of the length by which the whole may be scaled to meet it
MAX_STRAY = 420.0  # m from the outline
MAX_CLOSING_GRADE = 0.13
OUTLINES = 200  # that are tried before giving up


@dataclass(frozen=True)
class GeneratorSettings:
    seed: int = 0
    length: float = 5000.0  # m
    difficulty: float = 0.5  # 0 to 1: narrower, tighter, longer jumps
    vertical: float = 0.5  # 0 is flat, 1 is all hills, helices and loops
    closed: bool = True
    cage: bool = False

    def __post_init__(self) -> None:
        if self.seed < 0:
            raise MomentumError("The seed must not be negative")
        if not MIN_LENGTH <= self.length <= MAX_LENGTH:
            raise MomentumError(f"The length must be {MIN_LENGTH:,.0f} m to {MAX_LENGTH:,.0f} m")
        if not (0 <= self.difficulty <= 1 and 0 <= self.vertical <= 1):
            raise MomentumError("Difficulty and verticality must be from 0 to 1")

    @property
    def width(self) -> float:
        return float(round(EASY_WIDTH + (HARD_WIDTH - EASY_WIDTH) * self.difficulty))

    @property
    def weights(self) -> dict[str, float]:
        """Returns how often each template comes up."""
        hard, steep = self.difficulty, self.vertical
        return {
            "STRAIGHT": 3.6 - hard,
            "ARC": 4.0,
            "SWEEPER": 2.6 - 1.6 * hard,
            "HAIRPIN": 0.8 + 2.4 * hard,
            "CHICANE": 0.3 + 1.2 * hard,
            "CLIMB": 1.4 * steep,
            "HELIX": 1.6 * steep**2,
            "LOOP": 1.4 * steep**2,
            "JUMP": 0.0 if self.cage else 2.4 * hard * steep,  # there is no landing in a cage
        }


@dataclass(frozen=True, eq=False)
class Design:
    """A generated curve, with its gaps, pads and anchors."""

    spline: Spline
    gaps: list[int]  # the control point at which each begins; it ends at the next
    pads: list[Vec]
    anchors: list[Vec]  # of one piece; a whole track gets its own once its road is built


def headroom_for(width: float, enclosed: bool) -> float:
    return max(ROAD_HEADROOM, width + 8.0 if enclosed else width * 0.75)


def generate(settings: GeneratorSettings) -> Design:
    random = Random(settings.seed)  # only `random()` is used, which Python keeps the same
    for _ in range(OUTLINES):
        if whole := _Builder(settings, random).build():
            return _finished(whole, settings)
    raise MomentumError("No track fits these settings; try another seed")


def _outline(chooser: SizeChooser, settings: GeneratorSettings) -> Floats:
    """Draws the line that a track follows: evenly spaced points from the origin, heading east."""
    turn = np.linspace(0, tau, 721)

    def waves(sizes: dict[int, float]) -> Floats:
        total = np.zeros_like(turn)
        for k, size in sizes.items():
            total += chooser.between(0.3, 1) * size * np.sin(k * turn + chooser.between(0, tau))
        return total

    if not settings.closed:
        line = np.cumsum(np.exp(1j * waves({1: 1.6, 2: 0.9, 3: 0.6})))
    elif settings.length > 2500 and chooser.between(0, 1) < 0.4 * settings.vertical:
        eight = turn + chooser.between(0, tau)
        line = chooser.between(1.6, 2.6) * np.sin(eight) + 1j * np.sin(2 * eight) + waves({2: 0.5})
    else:
        line = (1 + waves({2: 0.3, 3: 0.35, 4: 0.12})) * np.exp(1j * turn)
        line = chooser.between(1, 2) * line.real + 1j * line.imag
    line = (line - line[0]) / (line[1] - line[0])
    line *= chooser.between(0.68, 0.8) * settings.length / np.abs(np.diff(line)).sum()
    hills = max(round(settings.length / 4000), 1)
    height = waves({hills: 0.02, 2 * hills: 0.01}) * settings.vertical * settings.length / hills
    side = 1 if chooser.between(0, 1) < 0.5 else -1
    points = np.column_stack([line.real, side * line.imag, height - height[0]])
    along = distances(points)
    even = np.linspace(0, along[-1], 2001)
    return rows_at(points, along, even)


class _Builder:
    def __init__(self, settings: GeneratorSettings, random: Random) -> None:
        self.settings = settings
        headroom = headroom_for(settings.width, settings.cage)
        size = min(settings.length / FULL_SIZE, 1.0)
        self.chooser = SizeChooser(
            random, settings.width, headroom, settings.difficulty, settings.vertical, size
        )
        self.outline: list[list[float]] = _outline(self.chooser, settings).tolist()
        self.grid = Piece([node_at((-GRID_STRAIGHT, 0.0, 0.0), 0.0)])
        self.grid.straight(GRID_STRAIGHT, 0.0)
        self.grid.straight(START_STRAIGHT, 0.0)
        self.laid = [("STRAIGHT", self.grid, samples_of(segments_of(self.grid.nodes)))]

    def build(self) -> Piece | None:
        length, stuck, furthest = self.settings.length, 0, 0
        for _ in range(60 + round(length / 20)):
            covered = sum(piece.length for _, piece, _ in self.laid)
            road = np.vstack([samples for _, _, samples in self.laid])
            left = length - covered
            if left < LAST_STRETCH and (last := self._last_piece(left, road)):
                whole = Piece([self.grid.nodes[0]])
                for piece in [*(piece for _, piece, _ in self.laid), last]:
                    whole.extend(piece)
                return whole
            if self._lay_next(covered, road):
                if len(self.laid) > furthest:
                    stuck, furthest = 0, len(self.laid)
            else:  # the longer it is stuck, the more it takes back
                stuck += 1
                del self.laid[max(len(self.laid) - min(stuck // 3, 6), 1) :]
                if stuck > 24:
                    stuck, furthest = 0, 0
        return None

    def _lay_next(self, covered: float, road: Floats) -> bool:
        template, start = self._pick_template(), self.laid[-1][1].end
        left = self.settings.length - covered
        climb = (self._target(covered + 400)[2] - start.position[2]) / 400
        most = 0.2 * self.settings.vertical
        grade, way = min(max(climb, -most), most), 1 if climb >= 0 else -1
        candidates = [
            make_piece(template, start, replace(self.chooser, side=side, way=way, grade=grade))
            for side in ((1, -1) * CANDIDATES)[len(self.laid) % 2 :][:CANDIDATES]
        ]
        scored = [(self._stray(piece, covered), piece) for piece in candidates]
        for stray, piece in sorted(scored, key=lambda pair: pair[0]):
            needed = dist(piece.end.position, self.grid.nodes[0].position) * self.settings.closed
            if stray < inf and left - piece.length > needed + 100:
                samples = samples_of(segments_of(piece.nodes))
                if is_clear(samples, road, self.chooser.width, self.chooser.headroom):
                    self.laid.append((template, piece, samples))
                    return True
        return False

    def _pick_template(self) -> str:
        """Picks a template at random. Only an arc may come twice in a row, and a loop, helix or
        jump does not come again within eight pieces."""
        weights, recent = self.settings.weights, [name for name, _, _ in self.laid[-8:]]
        barred = {*recent[-1:], *({"LOOP", "HELIX", "JUMP"} & set(recent))} - {"ARC"}
        weights |= dict.fromkeys(barred, 0.0)
        totals = np.cumsum(list(weights.values()))
        return list(weights)[totals.searchsorted(self.chooser.between(0, totals[-1]), "right")]

    def _target(self, covered: float) -> list[float]:
        share = min((covered - GRID_STRAIGHT) / self.settings.length, 1.0)
        return self.outline[round(share * (len(self.outline) - 1))]

    def _stray(self, piece: Piece, covered: float) -> float:
        """Measures how far from the outline the road would be if it ran straight on a little."""
        (x, y, _), heading = piece.end.position, piece.end.heading
        here, ahead = (self._target(covered + piece.length + more) for more in (0, 200))
        if hypot(x - here[0], y - here[1]) > MAX_STRAY:
            return inf
        return hypot(x + 150 * cos(heading) - ahead[0], y + 150 * sin(heading) - ahead[1])

    def _last_piece(self, left: float, road: Floats) -> Piece | None:
        slack, closed = LENGTH_SLACK * self.settings.length, self.settings.closed
        for piece in self._endings(left):
            if abs(piece.length - left) < slack and steepest(piece) < MAX_CLOSING_GRADE:
                samples = samples_of(segments_of(piece.nodes))
                if is_clear(samples, road, self.chooser.width, self.chooser.headroom, closed):
                    return piece
        return None

    def _endings(self, left: float) -> Iterator[Piece]:
        end = self.laid[-1][1].end
        if self.settings.closed:
            for _ in range(3):
                radii = self.chooser.radius(45, 200), self.chooser.radius(45, 200)
                ways = ways_home(end, self.grid.nodes[0], radii)
                # A way home that crosses itself is not checked for clearance.
                yield from (way for way in ways if _turning(way) < 0.7 * tau)
        elif left < LAST_STRETCH / 2:
            piece = Piece([end])
            piece.long_straight(left, 0.0)
            yield piece


def _turning(piece: Piece) -> float:
    return float(ArcLengths(segments_of(piece.nodes)).turning.sum())


def _finished(whole: Piece, settings: GeneratorSettings) -> Design:
    """Makes the length exact, and starts a circuit on its line, at the origin."""
    first = int(settings.closed)
    spline = spline_of(whole.nodes[first:] + whole.nodes[1:2] * first, settings.closed)
    scale = settings.length / float(ArcLengths(spline.segments).lengths.sum())
    pads = [(x * scale, y * scale, z * scale) for x, y, z in whole.pads or [(PAD_SETBACK, 0, 0)]]
    gaps = [gap - first for gap in whole.gaps]
    return Design(spline.transformed(np.eye(3) * scale), gaps, pads, [])
