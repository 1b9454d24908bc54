"""What repeats and supports share."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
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


class KeyedInstances(NamedTuple):
    key: str
    instances: Instances


@dataclass(frozen=True, kw_only=True)
class Carried(Layer):
    """One object, the carrier, holds all the copies: their spacing runs across chunks' borders."""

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

    @abstractmethod
    def copies(self, track: Track) -> Instances: ...

    def stretches(self, track: Track, chunks: Sequence[Keyed]) -> list[KeyedInstances]:
        instances = self.copies(track)
        key = blake2b(np.hstack(instances).astype(np.float32).tobytes(), digest_size=8)
        return [KeyedInstances(key.hexdigest(), instances)]

    def footprint(self, stretch: KeyedInstances) -> Footprint:
        """That of plain copies holds only their places and their ups, as in saved files."""
        position, forward, up, extras = stretch.instances
        return Footprint("", position, np.hstack([up, forward, extras]) if extras.any() else up)

    def between_ends(self, stretch: KeyedInstances) -> Floats:
        return np.zeros(3)  # there is no other to tell it from

    def lies_on(self, footprint: Footprint, stretch: KeyedInstances) -> bool:
        return all(map(agree, footprint[1:], self.footprint(stretch)[1:]))

    def build(self, stretches: Sequence[KeyedInstances], detail: Detail) -> Iterator[Instances]:
        return (stretch.instances for stretch in stretches)
