"""What the user has written on a track, which a game may read and a race does not."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ...common.json_values import Json
from ...track.ribbon.settings import Section


class MarkerNote(NamedTuple):
    kind: str  # as stored
    place: float  # a gate's distance along the main line; a pad's or an anchor's index
    name: str
    properties: Json


@dataclass(frozen=True)
class Notes:
    properties: Json  # of the track
    sections: list[tuple[str, Section]]
    markers: list[MarkerNote]

    @cached_property
    def _by_place(self) -> dict[tuple[str, float], MarkerNote]:
        return {(note.kind, note.place): note for note in reversed(self.markers)}

    def about(self, kind: str, place: float) -> Json:
        """Returns the keys to add to a marker's entry. An automatic gate has none."""
        # A pad or an anchor is looked up, since there may be thousands.
        exact = self._by_place.get((kind, place))
        near = (n for n in self.markers if n.kind == kind and abs(n.place - place) < 1e-3)
        found = [exact] if exact else near
        return next(({"name": note.name, "properties": note.properties} for note in found), {})


NO_NOTES = Notes({}, [], [])
