"""What every layer is: a function from stretches of road and its settings to geometry."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterator, Sequence
from typing import Any, NamedTuple, Protocol

from ...common.arrays import Floats
from ..build import Track
from . import footprints
from .footprints import Footprint
from .mesher.meshing import Detail


class Keyed(Protocol):
    @property
    def key(self) -> Hashable:
        """A value that two stretches share only if their geometry is equal. Its `repr` is saved."""


class Instances(NamedTuple):
    """Where each copy of a source object stands, in track space."""

    position: Floats
    forward: Floats
    up: Floats
    extras: Floats  # a row for each, of what else its layer's nodes need; zeros for a plain copy


class Layer(ABC):
    """One kind of generated geometry. A subclass is a frozen dataclass of its settings."""

    name = ""  # in exported files, where engines read hints in it: one plain word
    details: tuple[Detail, ...] = (Detail.LOD0,)  # the levels that it can build
    is_instanced = False  # it builds tables of points, on which nodes put copies, and not meshes
    is_solid = False  # cars hit it if it is in the scenery; they ride the course, not the road
    uses_material_sets = False  # its meshes have a slot for each of the track's materials

    @property
    def can_wait(self) -> bool:
        """Whether the layer is left as it is during a drag, and rebuilt afterward."""
        return False

    @property
    def key(self) -> Hashable:
        """All that shapes the geometry and is not in a stretch's key. Its `repr` is saved."""
        return self.name

    def stretches(self, track: Track, chunks: Sequence[Keyed]) -> Sequence[Keyed]:
        """What each of the layer's objects is built from: by default, one of the track's chunks.
        This is where to refuse a setting, because nothing has been changed yet."""
        return chunks

    def footprint(self, stretch: Any) -> Footprint:
        return footprints.footprint_of(stretch)

    def between_ends(self, stretch: Any) -> Floats:
        """The point midway between the two ends of a stretch."""
        return stretch.block.rows.position[[0, -1]].mean(axis=0)

    def lies_on(self, footprint: Footprint, stretch: Any) -> bool:
        """Whether an object that was built with this footprint may stand for a stretch."""
        return footprints.lies_on(footprint, stretch)

    @abstractmethod
    def build(self, stretches: Sequence[Any], detail: Detail) -> Iterator[Any]:
        """The geometry of each of these stretches, in meters."""
