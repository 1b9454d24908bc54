"""All of a track's paths as one surface."""

from math import ceil, floor
from typing import NamedTuple

from ..base.tuning import FIELD_HEIGHT
from ..base.vec import Vec, add, dot, sub
from .path import Contact, Crossed, Path

INDEX_STRIDE = 8  # rows between entries of the spatial index
SAME_DECK = 1.0  # m between two roads' surfaces, within which a junction joins them
GLANCE = 0.5  # m by which a vehicle may overlap a crossing's corner, and only be turned aside
CELLS = 1_000_003  # along each axis, more than any track crosses; prime, so that cells hash evenly


class BranchEnd(NamedTuple):
    parent: int  # an index into the paths
    distance: float  # m along the parent
    # For each row of the junction on the branch, and on the parent: it, and the other's nearest.
    links: list[tuple[int, int]]
    parent_links: list[tuple[int, int]]


class BranchLinks(NamedTuple):
    path: int
    fork: BranchEnd
    merge: BranchEnd


class CrossingWay(NamedTuple):
    path: int
    links: list[tuple[int, int]]  # each of its rows in the crossing, and the other road's nearest


class CrossingLinks(NamedTuple):
    parent: CrossingWay
    laid: CrossingWay  # on the parent's deck


class Road:
    def __init__(
        self, paths: list[Path], branches: list[BranchLinks], crossings: list[CrossingLinks]
    ) -> None:
        """The main line comes first, and a branch after those that it lies on."""
        self.paths, self.branches, self.main = paths, branches, paths[0]
        widest = max([path.widest for path in paths])
        self._cell = 2 * (widest + FIELD_HEIGHT + INDEX_STRIDE)  # m; a tube is a width high
        self._index: list[list[tuple[int, Path, int]]] = []  # made when it is first needed
        # For each branch, distances along it, each with what it counts as on the main line.
        self._on_main: list[list[tuple[float, float]]] = [[] for _ in paths]
        for branch in branches:
            self._join(paths[branch.path], branch.fork, branch.merge)
        self.crossings = crossings
        for number, crossing in enumerate(crossings):
            self._cross(crossing.parent, crossing.laid.path, 2 * number, False)
            self._cross(crossing.laid, crossing.parent.path, 2 * number + 1, True)

    def _cross(self, own: CrossingWay, other: int, way: int, is_laid: bool) -> None:
        path, other_way = self.paths[own.path], way - 1 if is_laid else way + 1
        for row, nearest in own.links:
            link = Crossed(self.paths[other].number, nearest, way, other_way, is_laid)
            path.crossed[row] = path.crossed[row] + [link]

    def _join(self, branch: Path, fork: BranchEnd, merge: BranchEnd) -> None:
        """Links a branch to its parents. Within a junction, both roads count as the same distance
        round the lap."""
        for end in (fork, merge):
            parent = self.paths[end.parent]
            for row, other in end.links:
                branch.beside[row] = branch.beside[row] + [(parent.number, other)]
            for row, other in end.parent_links:
                parent.beside[row] = parent.beside[row] + [(branch.number, other)]
        first, last = self.paths[fork.parent], self.paths[merge.parent]
        (parted, on_first), (met, on_last) = fork.links[-1], merge.links[0]
        knots = self._on_main[branch.number]
        for own, parent, distance in (
            (0.0, first, fork.distance),
            (branch.rows.distance[parted], first, first.rows.distance[on_first]),
            (branch.rows.distance[met], last, last.rows.distance[on_last]),
            (branch.length, last, merge.distance),
        ):
            on_main = self.main_distance(parent, distance) or 0.0
            if knots and self.main.closed:  # on from the last; a square turn-off may go back a bit
                gain = (on_main - knots[-1][1] + parent.widest) % self.main.length - parent.widest
                on_main = knots[-1][1] + gain
            knots.append((own, on_main))

    def links_of(self, path: Path) -> BranchLinks | None:
        """A branch's links to its parents, or None if the path is no branch."""
        for branch in self.branches:
            if branch.path == path.number:
                return branch
        return None

    def main_distance(self, path: Path, distance: float) -> float | None:
        """The distance round the main line that a place counts as, or None on a road that joins
        nothing."""
        if path is self.main:
            return distance
        if not (knots := self._on_main[path.number]):
            return None
        leg = 0 if distance < knots[1][0] else 1 if distance < knots[2][0] else 2
        (start, low), (stop, high) = knots[leg], knots[leg + 1]
        return low + (high - low) * (distance - start) / max(stop - start, 1e-9)

    def locate(self, point: Vec, near: Contact) -> Contact:
        """Finds the road under a point, from a contact nearby. In a junction the decks are one, so
        there is a wall only where both roads end."""
        contact = near.path.locate(point, near.row, near.across)
        for number, row in near.path.beside[contact.row]:
            other = self.paths[number].locate(point, row)
            if other.solid and abs(other.height - contact.height) < SAME_DECK:
                rooms = (other.wall_gap, contact.wall_gap if contact.solid else -1e9)
                roomier = other if rooms[0] > rooms[1] else contact
                parent = other if number < contact.path.number else contact
                contact = parent if parent.wall_gap >= 0 else roomier
                contact.wall_gap, contact.wall_normal = roomier.wall_gap, roomier.wall_normal
                contact.wall_height = roomier.wall_height
        if near.path.crossed[near.row]:
            return self._in_crossing(point, contact)
        return contact

    def _in_crossing(self, point: Vec, contact: Contact) -> Contact:
        """Chooses a point's road in a crossing. It keeps to its own until it is well into the
        other, and only its own road's walls face it, so that nothing stops a vehicle that just
        misses a corner."""
        for link in contact.path.crossed[contact.row]:
            other = self.paths[link.path].locate(point, link.row)
            if other.solid and other.wall_gap > contact.wall_gap:
                if contact.wall_gap < -GLANCE:
                    return other
                contact.wall_gap = other.wall_gap
        return contact

    def on_top(self, point: Vec, contact: Contact) -> Contact:
        """Returns the contact on the road whose deck is drawn at a point. In a crossing, that is
        the parent."""
        for link in contact.path.crossed[contact.row]:
            if link.is_parent and (other := self.paths[link.path].locate(point, link.row)).on_road:
                return other
        return contact

    def find(self, point: Vec) -> Contact | None:
        """Finds a road that is near enough under a point to hold a vehicle, with no contact to
        start from."""
        contact = self.below(point)
        return contact if contact and contact.on_road else None

    def below(self, point: Vec) -> Contact | None:
        """The nearest road under a point, which is found up to the top of its walls at least."""
        nearest: Contact | None = None
        for contact in self.around(point):
            if contact.is_inside and not (nearest and nearest.height <= contact.height):
                nearest = contact
        return nearest

    def around(self, point: Vec) -> list[Contact]:
        """Where a point is in relation to each stretch near it; some come more than once."""
        if not self._index:
            self._make_index()
        wanted, found = self._cell_at(point, 0.0), []
        for cell, path, row in self._index[wanted % len(self._index)]:
            ahead = dot(sub(point, path.rows.position[row]), path.rows.forward[row])
            if cell == wanted and abs(ahead) < INDEX_STRIDE:
                found.append(path.locate(point, row))
        return found

    def _cell_at(self, point: Vec, shift: float) -> int:
        (x, y, z), size = point, self._cell
        x, y, z = x / size + shift, y / size + shift, z / size + shift
        return (floor(x) * CELLS + floor(y)) * CELLS + floor(z)

    def _make_index(self) -> None:
        """Makes a hash table of the cells of space, with the rows from which to look for a point in
        each."""
        size = sum([path.spans for path in self.paths]) + 1
        self._index = [[] for _ in range(size)]
        corners = [(i * CELLS + j) * CELLS + k for i in (0, 1) for j in (0, 1) for k in (0, 1)]
        for path in self.paths:
            rows = path.rows
            levels = ceil(max(max(rows.barrier_left + rows.barrier_right), 1.0) / FIELD_HEIGHT)
            for row in list(range(0, path.spans, INDEX_STRIDE)) + [path.spans - 1]:
                cells: list[int] = []
                for level in range(levels):
                    point = add(rows.position[row], rows.up[row], level * FIELD_HEIGHT)
                    first = self._cell_at(point, -0.5)
                    cells += [first + corner for corner in corners if first + corner not in cells]
                for cell in cells:
                    self._index[cell % size].append((cell, path, row))
