"""One way along the road: a run of spans, which may pass from one path to another."""

from math import dist, inf

from ..base.vec import Vec
from .path import Contact, Path

STRIDE = 8  # spans between those that a search looks at


class Route:
    def __init__(self, places: list[tuple[Path, int]], closed: bool) -> None:
        """`places` has the path and the row of each span."""
        self.places, self.closed = places, closed

    def moved(self, span: int, by: int) -> int:
        count = len(self.places)
        return (span + by) % count if self.closed else min(max(span + by, 0), count - 1)

    def follow(self, span: int, point: Vec, known: Contact | None = None) -> tuple[int, Contact]:
        """Returns the span and the contact of a point that was lately in `span`."""
        path, row = self.places[span]
        contact = known if known and known.path is path else path.locate(point, row)
        gain = contact.row - row + (contact.distance > path.length)
        if path.closed and 2 * abs(gain) > path.spans:  # across the seam
            gain -= path.spans if gain > 0 else -path.spans
        span = self.moved(span, gain)
        path, row = self.places[span]
        return span, contact if contact.path is path else path.locate(point, row)

    def span_of(self, path: Path, row: int) -> int | None:
        """The span at a row of a path, or None if the route does not pass there."""
        place = (path, row)
        return self.places.index(place) if place in self.places else None

    def span_near(self, path: Path, row: int) -> int:
        """The span at a row of a path or, if the route does not pass there, the nearest span."""
        if (span := self.span_of(path, row)) is not None:
            return span
        point = path.rows.position[row]
        span = self._nearest(point, range(0, len(self.places), STRIDE))
        first, stop = max(span - STRIDE, 0), min(span + STRIDE, len(self.places))
        return self._nearest(point, range(first, stop))

    def _nearest(self, point: Vec, spans: range) -> int:
        nearest, least = 0, inf
        for span in spans:
            path, row = self.places[span]
            if (apart := dist(path.rows.position[row], point)) < least:
                nearest, least = span, apart
        return nearest
