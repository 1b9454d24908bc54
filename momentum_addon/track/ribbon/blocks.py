"""Blocks: the immutable lengths of road that a track compiles to, one for each chunk."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from ...common.memo import table_key, value_key
from ..profile.outline import FLAT_ROAD, ProfileBlend
from .rows import Rows
from .settings import TrackSettings, UvMapping
from .stretches import Stretch, value_at

# Raise this when the same rows give another mesh, so that saved files are meshed again.
CODE_VERSION = 5
# A key tells roll apart this much more finely than the rest. Transport carries an edit far along
# the road as a tiny roll, and even 1e-10 rad can tip the choice between two equal diagonals.
FINE_ROLL = 1000

# Stretches with these names count spans, and hold what is not a number. A block keeps them whole.
PROFILE = "profile"  # a profile blend, or None in a gap
PARENT = "parent"  # in a junction: the rows of the road to cut against, and on which side it is cut
OPENER = "opener"  # on that parent: the rows of the road that opens its wall, and on which side


class BlockKey(NamedTuple):
    """A block's content. It is saved in files, and is the same in every run."""

    version: int
    rows: int  # a hash of its channels
    parts: int  # a hash of its profiles, gaps and junctions
    settings: int  # a hash of the settings that are not in its channels


class BlockPart(NamedTuple):
    """Rows of a block, inclusive, that have one outline."""

    start: int
    stop: int
    profile: ProfileBlend
    before: ProfileBlend | None  # None where the road ends
    after: ProfileBlend | None
    parent: tuple[Rows, int] | None


class Tiling(NamedTuple):
    """How the user's textures lie on a block."""

    surfaces: tuple[int, ...]
    mapping: UvMapping
    tile: float  # m per unit of V, stretched to fit
    phase: float  # V at the block's start


@dataclass(frozen=True, eq=False)
class Block:
    """All that is needed to build one length of road. It does not know where on its path it is,
    so an edit elsewhere leaves it as it is. Its rows and its distances count from its own start."""

    padded: Rows  # its rows, and one more at each end so that normals agree with its neighbors'
    profiles: tuple[Stretch, ...]  # where the road is not plain and flat
    parents: tuple[Stretch, ...]
    settings: TrackSettings
    derived: dict[Callable[..., Any], Any] = field(default_factory=dict)  # see `Ribbon.per_block`
    tiling: Tiling | None = None
    openers: tuple[Stretch, ...] = ()
    is_first_built: bool = False  # to recognize an old file's meshes; see `as_first_built`

    def __post_init__(self) -> None:
        self.padded.table.flags.writeable = False

    @cached_property
    def rows(self) -> Rows:
        """Its own rows. The last is also the next block's first."""
        return self.padded.sliced(1, len(self.padded) - 2)

    @cached_property
    def length(self) -> float:
        return float(self.rows.step.sum())

    def profile_at(self, span: int) -> ProfileBlend | None:
        """A span's profile blend, or None in a gap and past the end of an open path."""
        return value_at(self.profiles, span, FLAT_ROAD) if self.profiles else FLAT_ROAD

    @cached_property
    def parts(self) -> list[BlockPart]:
        """Its road, divided wherever the outline changes. Gaps are left out."""
        spans, profile_at = len(self.rows) - 1, self.profile_at
        changes = {row for stretch in self.profiles for row in (stretch.start, stretch.stop + 1)}
        cuts = {row for row in changes if profile_at(row - 1) != profile_at(row)}
        cuts |= {row for stretch in self.parents for row in (stretch.start, stretch.stop + 1)}
        parts = []
        for start, stop in pairwise([0, *sorted(row for row in cuts if 0 < row < spans), spans]):
            if profile := profile_at(start):
                neighbors = profile_at(start - 1), profile_at(stop)
                parent = value_at(self.parents, start, None)
                parts.append(BlockPart(start, stop, profile, *neighbors, parent))
        return parts

    @cached_property
    def key(self) -> BlockKey:
        """A hash of its content. Blocks with the same key have the same mesh."""
        parts = tuple(
            (
                start,
                stop,
                *(blend and (blend.first.key, blend.second.key) for blend in profiles),
                parent and (table_key(parent[0].table), parent[1]),
            )
            for start, stop, *profiles, parent in self.parts
        )
        openers = [
            (*each[1:3], table_key(each.value[0].table), each.value[1]) for each in self.openers
        ]
        own = self.settings
        numbers = own.width, own.max_angle, own.max_span, own.collision_tolerance, own.uv_tolerance
        settings = (*map(float, numbers), self.tiling)
        rows, roll = table_key(self.padded.table), self.padded.roll
        if np.count_nonzero(roll):
            rows ^= table_key(roll * FINE_ROLL)
        return BlockKey(CODE_VERSION, rows, *map(value_key, ((*parts, *openers), settings)))

    def overlaid(self, stretches: Sequence[Stretch], combine: np.ufunc) -> "Block":
        """A copy whose channels are combined with stretches, which count its padded rows."""
        padded = Rows(self.padded.table.copy(order="F"))
        whole = {PARENT: list(self.parents), OPENER: list(self.openers)}
        for stretch in stretches:
            if stretch.channel in whole:
                whole[stretch.channel].append(stretch.moved(-1))
            else:
                values = padded.channel(stretch.channel)[stretch.rows]
                combine(values, stretch.value, out=values)
        parents, openers = map(tuple, whole.values())
        return replace(self, padded=padded, parents=parents, openers=openers, derived={})
