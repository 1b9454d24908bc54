"""What is kept in memory about each track between rebuilds.

Undo and loading a file invalidate every reference to Blender's data, so none is kept: tracks are
known by `session_uid`, and results by their keys.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import bpy

from ...common.arrays import Floats
from ...common.memo import Memo
from ...replay.recording import Recording
from ...sim.road.markers import Markers
from ...track.build import Track
from ...track.curve.locations import Relocation
from ...track.drafts.changes import RoadInputs
from ...track.layers.layer import Keyed, Layer
from ...track.layers.world.bulk import Bulk
from ...track.world.environs import Environs
from ...track.world.ground import Ground

# For an edit that renumbered points, the way back: undo then restores locations exactly, even
# those whose points were deleted. Keyed by the two curves and the location.
History = dict[tuple[int, int, int, float], Relocation]


class Inspected(NamedTuple):
    """The users and appearances of generated objects. Nothing else here refers to Blender's data,
    so it is dropped as soon as anything but the curve changes."""

    users: dict[bpy.types.Object, set[bpy.types.ID]]
    appearances: dict[bpy.types.Object, Any]


class Bookmark(NamedTuple):
    """Finds an object again quickly, without a reference that undo could invalidate."""

    name: str
    uid: int

    @classmethod
    def of(cls, obj: bpy.types.Object) -> "Bookmark":
        return cls(obj.name, obj.session_uid)

    def find(self) -> bpy.types.Object | None:
        """Returns None if the object is gone, or was renamed."""
        obj = bpy.data.objects.get(self.name)
        return obj if obj and obj.session_uid == self.uid else None


@dataclass
class Settled:
    """How a rebuild left a track's markers, which are known by their `session_uid`. It refers to
    Blender's data, so get it from `followers.still_settled`."""

    curve: Bookmark
    objects: int  # a hash of which objects the file had
    key: object  # of the control points and the track's matrix
    track: Track
    markers: dict[int, bpy.types.Object]
    numbers: dict[int, int]  # each one's row in `places`
    gates: dict[int, bpy.types.Object]
    restless: set[int]  # those that the next rebuild must settle, whatever the road does
    places: Floats  # the spline and the parameter of each
    own_places: Floats  # likewise, of the track's `chosen_locations`


@dataclass
class Around:
    """What was last read of the scene for repeats and supports, each with what it was read from."""

    environs: Environs = field(default_factory=Environs)
    key: object = None
    needs: tuple[bool, bool] | None = None  # whether the ground, and the clearway, were read
    ground: Ground | None = None
    ground_key: object = None
    bulks: dict[object, tuple[bytes, Bulk]] = field(default_factory=dict)
    watched: set[int] = field(default_factory=set)


@dataclass
class TrackMemory:
    memo: Memo = field(default_factory=Memo)
    figures: dict[str, tuple[float, ...]] = field(default_factory=dict)  # of each mesh, by key
    stretches: dict[Layer, tuple[tuple[Track, Environs], Sequence[Keyed]]] = field(
        default_factory=dict
    )
    around: Around = field(default_factory=Around)
    is_behind: bool = False  # whether a rebuild in a hurry has left work for a full one
    history: History = field(default_factory=dict)
    key: object = None  # what `track` was built from
    inputs: RoadInputs | None = None  # the part of that which a draft is compared with
    track: Track | None = None
    markers: Markers | None = None  # worked out when first asked for after a rebuild
    gates: dict[float, Markers] = field(default_factory=dict)  # likewise, by checkpoint spacing
    settled: Settled | None = None
    last_run: Recording | None = None
    watched: set[int] = field(default_factory=set)  # other objects that shape the road
    identity: str = ""  # that it had when it was last made whole
    name: str = ""  # for its collection of what is set aside, if the curve is deleted
    was_loaded: bool = False  # with its file, and not appended, pasted or duplicated since
    is_stuck: bool = False  # whether some of its road cannot be shown until objects can be made
    has_waiting: bool = False  # whether objects are hidden, waiting to be set aside

    # Its generated objects, by `session_uid`.
    generated: set[int] = field(default_factory=set)  # to remove if the curve is deleted
    placed: set[int] = field(default_factory=set)  # moved by a rebuild, and not yet heard of
    moved: set[int] = field(default_factory=set)  # moved by anything else
    is_surveyed: bool = False  # until it is, any may have been moved or deleted
    written: set[int] = field(default_factory=set)  # with their meshes, and not yet heard of
    inspected: Inspected | None = None

    def forget_markers(self) -> None:
        """Has the markers read again when they are next asked for."""
        self.markers, self.gates = None, {}


by_track: dict[int, TrackMemory] = {}
# Each scene's track if it has just one, by the scene and the number of objects in the file.
only_tracks: dict[tuple[int, int], Bookmark | None] = {}


def of(curve: bpy.types.Object) -> TrackMemory:
    uid = curve.session_uid
    return by_track.get(uid) or by_track.setdefault(uid, TrackMemory())


def forget(uid: int) -> None:
    """Drops all that is known of a track but whose its generated objects are, since undo can bring
    a road back without its curve."""
    old = by_track[uid]
    by_track[uid] = TrackMemory(
        identity=old.identity, name=old.name, was_loaded=old.was_loaded, generated=old.generated
    )
