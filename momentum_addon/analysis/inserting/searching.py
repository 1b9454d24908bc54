"""Finds a place, a side and sizes with which a piece fits, or says what room it needs."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from math import ceil, radians
from typing import NamedTuple

from .clearing import Blockage, RoadSpace, meets_itself
from .kinds import KINDS, Fitted, PieceKind, Sizes
from .room import Berth, Room

MAX_TURNING = radians(200)  # of the old road in a berth
MAX_FITS = 14  # attempts at bending the piece, which is limited so that a refusal comes quickly
LENGTHS = (1.0, 1.5, 0.65)  # times the length that suits the speed, in the order tried
WIDER = (1.2, 1.5, 2.0, 2.7, 3.6)  # times the room; tried so that a refusal can say what would do


class PieceOrder(NamedTuple):
    """The piece that the user asks for, and where."""

    kind: str  # a key of KINDS
    spline: int
    first: int  # the two control points, in the spline's order
    last: int
    sizes: Sizes = {}  # those that are left out are worked out
    side: int = 0  # 1 is left, -1 right, and 0 whichever suits


class Fitting(NamedTuple):
    """One way in which a piece fits into the track."""

    kind: PieceKind
    sizes: Sizes
    side: int
    fitted: Fitted
    doubt: str  # why a car may not get through, or ""


@dataclass
class PieceSearch:
    order: PieceOrder
    room: Room
    space: RoadSpace
    _fits: int = 0
    _has_met_itself: bool = False
    _blockages: list[Blockage] = field(default_factory=list)

    def fittings(self) -> Iterator[Fitting]:
        """Yields the ways in which the piece fits, the best first. Those that a car may not get
        through come last, and only if the user chose the sizes."""
        doubtful = []
        for berth in self._berths():
            for pace in KINDS[self.order.kind].paces:
                found = self._fittings_in(berth, pace) if self._fits < MAX_FITS else []
                yield from (fitting for fitting in found if not fitting.doubt)
                doubtful += [fitting for fitting in found if fitting.doubt and self.order.sizes]
        yield from doubtful

    def _berths(self) -> Iterator[Berth]:
        room, given = self.room, self.order.sizes
        if "length" in given:
            yield from room.berths(given["length"], is_exact=True)
        else:
            wanted = max(self._kind.length(given), 1.5 * self._kind.least_length)
            for length in dict.fromkeys(min(share * wanted, room.longest) for share in LENGTHS):
                yield from room.berths(length, is_exact=False)

    @property
    def _kind(self) -> PieceKind:
        """The piece in the longest free berth, at its usual pace."""
        kind = KINDS[self.order.kind]
        return kind(self.room.best, kind.paces[0])

    def _fittings_in(self, berth: Berth, pace: float) -> list[Fitting]:
        """Returns the ways in which the piece fits into a berth, the least strained first."""
        kind, found = KINDS[self.order.kind](berth, pace), []
        if berth.length < kind.least_length or berth.turning > MAX_TURNING:
            return []
        sizes = kind.sizes() | self.order.sizes | {"length": berth.length}
        for side in [self.order.side] if self.order.side and len(kind.sides) > 1 else kind.sides:
            self._fits += 1
            fitted = kind.fit(sizes, side)
            if not fitted:
                continue
            if meets_itself(fitted.rod, berth):
                self._has_met_itself = True
                continue
            doubt = kind.doubt(fitted)
            if not (blockage := self.space.blockage(fitted.rod, berth)):
                found.append(Fitting(kind, sizes, side, fitted, doubt))
            elif self.order.sizes or not doubt:
                self._blockages.append(blockage)
        return sorted(found, key=lambda fitting: fitting.fitted.strain)

    def refusal(self) -> str:
        """Returns a message that says why the piece does not fit. Call it after `fittings` has run
        out."""
        room, given, kind = self.room, self.order.sizes, self._kind
        name = f"A {kind.label.lower()}" + " of these sizes" * bool(given)
        has = given.get("length", room.longest)
        left = f"the selected points leave {room.longest:,.0f} m"
        left += f" clear of {' and '.join(room.taken_by)}" * bool(room.taken_by)
        if not room.free:
            return (
                f"{name} needs {ceil(kind.least_length):,} m of road or more, and {left}; "
                "select points elsewhere"
            )
        if has > room.longest + 0.5:
            return f"{name} needs {has:,.0f} m of road, and {left}"
        if self._blockages:
            needed, found = min(self._blockages, key=lambda each: each.needed - each.found)
            return (
                f"{name} needs {ceil(needed):,} m of free space from the road's middle here, and "
                f"other road passes within {int(found):,} m; select points further from it"
            )
        if kind.needs_upright and not kind.berth.is_upright:
            return f"{name} needs road that is upright, since a car falls toward the ground"
        left = f"its Length is {has:,.0f} m" if "length" in given else left
        least = max(has, kind.least_length / WIDER[0])
        for length in (10 * ceil(share * least / 10) for share in WIDER):
            berth, paces = room.widened(length), dict.fromkeys((kind.paces[0], kind.paces[-1]))
            if berth and any(
                not each.doubt for pace in paces for each in self._fittings_in(berth, pace)
            ):
                return f"{name} needs about {length:,} m of road here, and {left}"
        if given and self._has_met_itself:
            return f"{name} would run into itself; set the sizes to zero to have them worked out"
        return (
            f"{name} needs about {10 * ceil(kind.length(given) / 10):,} m of gently curving road; "
            f"{left}, and the road there turns by {kind.berth.turning / radians(1):,.0f}°"
        )
