"""What the user has written on a track, which a game may read and a race does not."""

from typing import NamedTuple

from ...common.json_values import Json
from ...track.ribbon.settings import Section


class MarkerNote(NamedTuple):
    kind: str  # as stored
    place: float  # a gate's distance along the main line; a pad's or an anchor's index
    name: str
    properties: Json


class Notes(NamedTuple):
    properties: Json  # of the track
    sections: list[tuple[str, Section]]
    markers: list[MarkerNote]

    def about(self, kind: str, place: float) -> Json:
        """The keys to add to a marker's entry. An automatic gate has none."""
        found = (n for n in self.markers if n.kind == kind and abs(n.place - place) < 1e-3)
        return next(({"name": note.name, "properties": note.properties} for note in found), {})


NO_NOTES = Notes({}, [], [])
