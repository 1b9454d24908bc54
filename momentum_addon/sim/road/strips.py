"""Strips: parts of the deck with their own grip, drag and boost."""

from typing import NamedTuple

from .path import Contact, Path


class Strip(NamedTuple):
    name: str
    look: str
    path: int
    start: int  # rows; across the seam of a closed path, `stop` counts on past the last
    stop: int
    left: float  # -1 at the road's left edge, 0 on its center line, 1 at its right edge
    right: float
    grip: float = 1.0  # times the vehicle's own, for turning and braking
    drag: float = 0.0  # 1/s at which speed is lost
    boost: float = 0.0  # m/s² at full throttle

    @property
    def is_empty(self) -> bool:
        return self.start == self.stop or self.left == self.right

    @property
    def acts(self) -> bool:
        """Whether it is more than paint."""
        return not self.is_empty and (self.grip != 1.0 or self.drag > 0.0 or self.boost > 0.0)

    @property
    def hinders(self) -> bool:
        return self.grip < 1.0 or self.drag > 0.0


BARE = Strip("", "", 0, 0, 0, -1.0, 1.0)  # the road where there is none


class StripMap:
    """Finds the strip at a place. Of two that overlap, the later lies on top."""

    def __init__(self, paths: list[Path], strips: list[Strip]) -> None:
        self._rows: list[list[list[Strip]]] = [[] for _ in paths]
        for strip in strips:
            spans = paths[strip.path].spans
            if not self._rows[strip.path]:
                self._rows[strip.path] = [[] for _ in range(spans)]
            for row in range(strip.start, strip.stop):
                self._rows[strip.path][row % spans].insert(0, strip)

    def at(self, path: Path, row: int, across: float) -> Strip:
        if rows := self._rows[path.number]:
            for strip in rows[row]:
                if strip.left <= across <= strip.right:
                    return strip
        return BARE

    def under(self, contact: Contact) -> Strip:
        path, row, across = contact.path, contact.row, contact.across
        if not contact.on_road:
            return BARE
        if path.is_flat(row):  # each side counts by itself, as a tight corner trims only one
            reach = path.rows.left[row] if contact.lateral < 0.0 else path.rows.right[row]
            across = max(min(contact.lateral / max(reach, 1e-9), 1.0), -1.0)
        return self.at(path, row, across)
