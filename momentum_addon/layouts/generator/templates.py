"""The kinds of piece that tracks are made of, each with ranges of radius, angle and length."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from math import pi, radians, sqrt
from random import Random

from . import stunts
from .pieces import CREST_RADIUS, Node, Piece

MIN_RADIUS = 30.0  # m
ANCHOR_HEIGHT = 8.0  # m above the road
SWING_RADIUS = (45.0, 100.0)  # m, of a bend that gets an anchor; the hook reaches 120 m
SWING_ANGLE = radians(100)
SWING_RISE = 5.0  # m through the bend; with more, the rope lifts the car off its low end
PAD_STRAIGHT = 220.0  # m; on a shorter one the car is braking before the boost is spent
PAD_SETBACK = 50.0  # m


@dataclass(frozen=True)
class SizeChooser:
    """Chooses a piece's lengths, radii and angles at random, to suit the track that it is for."""

    random: Random
    width: float = 16.0  # m
    headroom: float = 16.0  # m between two roads that cross
    difficulty: float = 0.5  # 0 to 1
    vertical: float = 0.5  # 0 to 1
    size: float = 1.0  # scales radii, for a track too short for full-size bends
    side: int = 1  # 1 turns left, -1 right
    way: int = 1  # 1 climbs, -1 descends
    grade: float = 0.0  # that an ordinary piece eases toward

    def between(self, low: float, high: float) -> float:
        return low + (high - low) * self.random.random()

    def radius(self, low: float, high: float) -> float:
        """Chooses a radius: lower as difficulty rises, but with room for the road."""
        share = 0.5 * self.random.random() + 0.5 * (1 - self.difficulty)
        return max(self.size * low * (high / low) ** share, 2 * self.width, MIN_RADIUS)

    def angle(self, low: float, high: float) -> float:
        return self.side * radians(self.between(low, high))

    def grade_after(self, piece: Piece, length: float) -> float:
        return piece.grade_toward(self.grade, length)


def _turn(piece: Piece, chooser: SizeChooser, radius: float, angle: float) -> None:
    center, before = piece.ahead(0, radius if angle > 0 else -radius), piece.end.position[2]
    piece.arc(radius, angle, chooser.grade_after(piece, radius * abs(angle)))
    level = abs(piece.end.position[2] - before) < SWING_RISE
    if level and SWING_RADIUS[0] <= radius <= SWING_RADIUS[1] and abs(angle) >= SWING_ANGLE:
        piece.anchors.append((*center[:2], (before + piece.end.position[2]) / 2 + ANCHOR_HEIGHT))


def straight(piece: Piece, chooser: SizeChooser) -> None:
    length = chooser.between(120, 480)
    if length > PAD_STRAIGHT:
        aside = chooser.side * chooser.between(0, chooser.width / 5)
        piece.pads.append(piece.ahead(PAD_SETBACK, aside, PAD_SETBACK * piece.end.grade))
    piece.long_straight(length, chooser.grade_after(piece, length))


def arc(piece: Piece, chooser: SizeChooser) -> None:
    _turn(piece, chooser, chooser.radius(45, 200), chooser.angle(45, 140))


def sweeper(piece: Piece, chooser: SizeChooser) -> None:
    _turn(piece, chooser, chooser.radius(170, 520), chooser.angle(40, 110))


def hairpin(piece: Piece, chooser: SizeChooser) -> None:
    piece.run_up(chooser.between(50, 160))
    _turn(piece, replace(chooser, grade=0.0), chooser.radius(30, 95), chooser.angle(145, 200))
    piece.straight(length := chooser.between(50, 160), chooser.grade_after(piece, length))


def chicane(piece: Piece, chooser: SizeChooser) -> None:
    radius, angle = chooser.radius(45, 150), chooser.angle(30, 55)
    stunts.chicane(piece, radius, angle, chooser.between(1.5, 2.0), chooser.grade)


def climb(piece: Piece, chooser: SizeChooser) -> None:
    rise = chooser.between(12, 24) * (0.6 + 1.4 * chooser.vertical)
    length = sqrt(6 * rise * CREST_RADIUS * 0.6)  # a smooth step bends by 6 rise / length²
    piece.run_up(50)
    piece.straight(length, 0.0, chooser.way * rise)


def helix(piece: Piece, chooser: SizeChooser) -> None:
    radius = chooser.radius(50, 110)
    grade = chooser.way * chooser.headroom * chooser.between(1.6, 2.2) / (2 * pi * radius)
    stunts.helix(piece, (60, radius + 2 * chooser.width), radius, chooser.angle(280, 450), grade)


def loop(piece: Piece, chooser: SizeChooser) -> None:
    radius = max(chooser.between(60, 75), 2 * chooser.headroom, 3 * chooser.width)
    stunts.loop(piece, 90, radius, radius, chooser.side * (1.8 * chooser.width + 12))


def jump(piece: Piece, chooser: SizeChooser) -> None:
    gap = chooser.between(25, 35) + 25 * chooser.difficulty
    stunts.jump(piece, (110, 50, gap, 230), (0.04, -0.01), -0.06 * gap)


TEMPLATES: dict[str, Callable[[Piece, SizeChooser], None]] = {
    template.__name__.upper(): template
    for template in (straight, arc, sweeper, hairpin, chicane, climb, helix, loop, jump)
}


def make_piece(template: str, start: Node, chooser: SizeChooser) -> Piece:
    piece = Piece([start])
    TEMPLATES[template](piece, chooser)
    return piece
