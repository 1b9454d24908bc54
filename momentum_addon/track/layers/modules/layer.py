"""The layer of an artist's mesh that is bent along the road."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ....common.arrays import Bools, Floats
from ....common.findings import MomentumError
from ....common.memo import Memo, table_key
from ...build import Track
from ...ribbon.ribbon import Ribbon
from ...ribbon.settings import MAX_REPEATS, Section
from ..footprints import Footprint, agree
from ..layer import Keyed, Layer
from ..mesher.meshing import Detail
from .bends import Bending, Bends, bend
from .pieces import KitPiece, ModelSize, Side
from .runs import FittedRows, covered, fits_in, has_room, in_the_way, run_on
from .surface import ModuleSurface

MAX_TRIANGLES = 30_000_000  # of all the copies of one module
LEAST_COPIES = 7  # in a stretch, so that none is longer or shorter than its source by over 8%


class BentCopies(NamedTuple):
    """A module's copies along one stretch, wherever on its path that is."""

    key: str
    bends: Bends
    pieces: frozenset[KitPiece]
    triangles: float


class BentStretch(NamedTuple):
    key: str
    path: Ribbon
    fit: FittedRows
    copies: BentCopies


@dataclass(frozen=True)
class Module(Layer):
    """A mesh that is bent along the road. Until its source has been measured it has no `sizes`, and
    can only be listed."""

    name = "Module"
    is_instanced = True

    label: str = ""
    is_solid: bool = False
    sides: tuple[Side, ...] = (Side.DECK,)
    sizes: tuple[ModelSize, ...] = ()
    has_end_piece: bool = False
    seed: int = 0
    within: Section | None = None  # None is the whole track
    without: tuple[tuple[Side, Section], ...] = ()  # where other modules take its place
    coarseness: float = 1.0
    memo: Memo = field(default_factory=Memo, compare=False)

    def stretches(self, track: Track, chunks: Sequence[Keyed]) -> list[BentStretch]:
        least = LEAST_COPIES * max(size.length for size in self.sizes)
        fits = {
            side: [
                (path, fit)
                for path in track.paths
                for fit in fits_in(path, self._allowed(track, path, side), least)
            ]
            for side in self.sides
        }
        if self.has_end_piece and track.branches:
            fits |= {side: run_on(own, side) for side, own in fits.items() if side is not Side.DECK}
        self._refuse_too_many(sum(fit.stop - fit.start for own in fits.values() for _, fit in own))
        found = [each for side, own in fits.items() for each in self._bent(side, own)]
        self._refuse_triangles(sum(stretch.copies.triangles for stretch in found))
        return found

    def _allowed(self, track: Track, path: Ribbon, side: Side) -> Bools:
        allowed = has_room(path, side)
        if self.within:
            allowed &= covered(path, self.within)
        for section in (section for own, section in self.without if own is side):
            allowed &= ~covered(path, section)
        if side is not Side.DECK:
            outward = max(size.across[1] for size in self.sizes)
            allowed[in_the_way(track, path, side, outward, self.memo)] = False
        return allowed

    def _refuse_too_many(self, spans: int) -> None:
        """Refuses too many copies or triangles, before any work. A span is nearly a meter."""
        variants = self.sizes[: len(self.sizes) - self.has_end_piece]
        length = sum(size.length for size in variants)
        if (count := spans * len(variants) / length) > MAX_REPEATS:
            raise MomentumError(
                f'The module "{self.label}" would make about {count:,.0f} copies; the limit is '
                f"{MAX_REPEATS:,}. Make its source longer along Y"
            )
        self._refuse_triangles(spans * sum(size.triangles for size in variants) / length)

    def _refuse_triangles(self, triangles: float) -> None:
        if triangles > MAX_TRIANGLES:
            raise MomentumError(
                f'The module "{self.label}" would need about {triangles:,.0f} triangles; the limit '
                f"is {MAX_TRIANGLES:,}. Simplify its source, keep it to a section, or raise "
                "Tolerance"
            )

    def _bent(self, side: Side, fits: list[tuple[Ribbon, FittedRows]]) -> Iterator[BentStretch]:
        how = Bending(self.sizes, self.has_end_piece, side, self.seed, self.coarseness)
        own = hash(how)
        keys = [(own, tuple(path.cover(fit.start, fit.stop - 1)), fit[2:]) for path, fit in fits]
        found = self.memo.many(keys, lambda missing: [_copies(how, *fits[n]) for n in missing])
        for (path, fit), copies in zip(fits, found, strict=True):
            yield BentStretch(copies.key, path, fit, copies)

    def footprint(self, stretch: BentStretch) -> Footprint:
        bends = stretch.copies.bends
        rows = np.append(np.flatnonzero(bends.piece), -1)
        return Footprint("", bends.position[rows], bends.across[rows])

    def between_ends(self, stretch: BentStretch) -> Floats:
        return stretch.copies.bends.position[[0, -1]].mean(axis=0)

    def lies_on(self, footprint: Footprint, stretch: BentStretch) -> bool:
        return all(map(agree, footprint[1:], self.footprint(stretch)[1:]))

    def build(self, stretches: Sequence[BentStretch], detail: Detail) -> Iterator[Bends]:
        return (stretch.copies.bends for stretch in stretches)


def _copies(how: Bending, path: Ribbon, fit: FittedRows) -> BentCopies:
    bends, pieces = bend(ModuleSurface(path, fit), fit, how)
    key = f"{table_key(np.column_stack(bends)):x}"
    triangles = sum(
        pieces.count(each) * each.triangles(how.sizes[each.model]) for each in set(pieces)
    )
    return BentCopies(key, bends, frozenset(pieces), triangles)
