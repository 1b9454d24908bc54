"""What repeats and supports share."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from hashlib import blake2b
from typing import NamedTuple

import numpy as np

from ....common.arrays import Floats
from ...build import Track
from ...ribbon.settings import Section
from ...world.environs import Environs
from ..footprints import Footprint, agree
from ..layer import Instances, Keyed, Layer
from ..mesher.meshing import Detail
from .bulk import Bulk
from .regions import Region, changed_region

MANY_COPIES = 300  # from which it pays to lay out only those near an edit


class KeyedInstances(NamedTuple):
    key: str
    instances: Instances


@dataclass(frozen=True, kw_only=True)
class Carried(Layer):
    """A layer whose copies are all in one object, the carrier, as their spacing ignores chunks."""

    is_instanced = True
    is_solid = True

    label: str = "Repeat"  # the user's name for it
    within: Section | None = None  # None is the whole track
    without: tuple[Section, ...] = ()  # which a repeat in line skips
    size: float = 1.0
    use_variants: bool = False  # each copy is one member of a collection
    is_at_anchors: bool = False
    bulk: Bulk = field(default_factory=Bulk)
    environs: Environs = field(default_factory=Environs, compare=False)
    region: Region | None = field(default=None, compare=False)  # of the only road to line

    @property
    @abstractmethod
    def needs_ground(self) -> bool: ...

    @property
    @abstractmethod
    def needs_clearway(self) -> bool: ...

    @property
    def straddled(self) -> float | None:
        """Meters of road that its source is modeled to stand over, or 0 for the track's width."""
        return None

    @property
    @abstractmethod
    def reach(self) -> float:
        """The most meters beyond a change of the road at which that moves a copy in line."""

    @abstractmethod
    def copies(self, track: Track) -> Instances: ...

    def stretches(self, track: Track, chunks: Sequence[Keyed]) -> list[KeyedInstances]:
        return [_keyed(self.copies(track))]

    def patched(
        self, stretches: Sequence[Keyed], before: Track, track: Track
    ) -> list[KeyedInstances] | None:
        """Lays out only the copies near an edit, and keeps the rest from the `stretches` of the
        track `before` it. That is for a drag, as distant ones may be out of date. Returns None if
        there are too few copies for it to save time."""
        (old,) = stretches
        assert isinstance(old, KeyedInstances)
        if len(old.instances.position) < MANY_COPIES:
            return None
        region = changed_region(before, track).grown(self.reach)
        new = replace(self, region=region.grown(self.reach)).copies(track)
        is_kept, is_new = ~region.holds(old.instances.position), region.holds(new.position)
        columns = zip(old.instances, new, strict=True)
        return [_keyed(Instances(*(np.vstack([a[is_kept], b[is_new]]) for a, b in columns)))]

    def footprint(self, stretch: KeyedInstances) -> Footprint:
        """Plain copies record only their places and their ups, as saved files do."""
        position, forward, up, extras = stretch.instances
        return Footprint("", position, np.hstack([up, forward, extras]) if extras.any() else up)

    def between_ends(self, stretch: KeyedInstances) -> Floats:
        return np.zeros(3)  # there is no other to tell it from

    def lies_on(self, footprint: Footprint, stretch: KeyedInstances) -> bool:
        return all(map(agree, footprint[1:], self.footprint(stretch)[1:]))

    def build(self, stretches: Sequence[KeyedInstances], detail: Detail) -> Iterator[Instances]:
        return (stretch.instances for stretch in stretches)


def _keyed(instances: Instances) -> KeyedInstances:
    key = blake2b(np.hstack(instances).astype(np.float32).tobytes(), digest_size=8)
    return KeyedInstances(key.hexdigest(), instances)
