"""A track's environs: all that decides where repeats and supports go, apart from its road."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from ...common.arrays import Bools, Floats, Ints
from ..build import Track
from ..ribbon.ribbon import NewBlocks
from .boxes import Boxes
from .clearway import ALL_CLEAR, Clearway, over_roads
from .ground import Ground

FLOOR_DROP = 12.0  # m from the lowest road down to the stage's floor
JUST_UNDER = 1.0  # m; a point this close below any ground is buried, as in a tunnel's floor

# Says which meetings of boxes to ignore. It takes the indices of the boxes being placed, the
# clearway, and the indices of the clearway's boxes that they meet.
Excuse = Callable[[Ints, Clearway, Ints], Bools]


@dataclass(frozen=True, eq=False)
class Environs:
    """What surrounds a track. The ground, the floor and the buildings are in world space, so moving
    the track does not change them. The rest is in track space."""

    origin: Floats = field(default_factory=lambda: np.zeros(3))  # of track space
    ground: Ground | None = None
    # The height where there is no ground; None is where a stage would put its floor.
    floor: float | None = None
    anchors: Floats = field(default_factory=lambda: np.empty((0, 3)))
    reserved: tuple[Clearway, ...] = (ALL_CLEAR,)  # flights, lines of sight and other tracks' roads
    buildings: Clearway = ALL_CLEAR  # the user's

    def floor_under(self, track: Track) -> float:
        if self.floor is None:
            return min(min(path.per_block(_lowest)) for path in track.paths) - FLOOR_DROP
        return self.floor - float(self.origin[2])

    def ground_at(self, track: Track, points: Floats) -> Floats:
        """The height of the highest ground over or under each point."""
        tops = np.full(len(points), -np.inf)
        if self.ground:
            tops = self.ground.tops(points + self.origin) - self.origin[2]
        return np.where(tops > -np.inf, tops, self.floor_under(track))

    def ground_under(self, track: Track, points: Floats) -> Floats:
        """The height of the first ground below each point, or the point's own height if it is
        buried."""
        floor = np.minimum(self.floor_under(track), points[:, 2])
        if not self.ground:
            return floor
        below, above, is_inside = self.ground.around(points + self.origin)
        below, above = below - self.origin[2], above - self.origin[2]
        is_buried = is_inside | (above < points[:, 2] + JUST_UNDER)
        return np.where(is_buried, points[:, 2], np.where(below > -np.inf, below, floor))

    def in_the_way(self, track: Track, boxes: Boxes, excuse: Excuse) -> Bools:
        """Whether each box meets a road's space or reserved space, unless `excuse` allows it."""
        found = np.zeros(len(boxes.centers), dtype=bool)
        for clearway in (over_roads(track), *self.reserved):
            if len(clearway.decks):
                theirs, own = clearway.met_by(boxes)
                found[theirs[~excuse(theirs, clearway, own)]] = True
        return found

    def meet_buildings(self, boxes: Boxes) -> Bools:
        found = np.zeros(len(boxes.centers), dtype=bool)
        if len(self.buildings.decks):
            placed = boxes._replace(centers=boxes.centers + self.origin)
            found[self.buildings.met_by(placed)[0]] = True
        return found


def _lowest(new: NewBlocks) -> list[float]:
    return [float(block.rows.position[:, 2].min()) for block in new.blocks]
