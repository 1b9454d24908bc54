"""Everything that a race is run on."""

from typing import Any

from ..base.scenery import Scenery
from ..base.tuning import CAR_WIDTH, Tuning
from ..base.vec import Vec, cross, dot, sub
from .markers import BOOST_PAD, Markers, Pad
from .path import Contact
from .plans import Plans
from .road import Road
from .sight import Anchor, Triangle
from .strips import Strip, StripMap
from .track_json import read_course

PAD_HEIGHT = 3.0  # m above a pad within which it fires


class Course:
    def __init__(
        self,
        road: Road,
        markers: Markers,
        blockers: list[list[Triangle]],
        tuning: Tuning,
        plans: Plans | None = None,
        scenery: Scenery | None = None,
        strips: list[Strip] | None = None,
    ) -> None:
        """`blockers` has the triangles that may hide each anchor. Only bots need `plans`."""
        self.road, self.markers, self.tuning = road, markers, tuning
        self.plans, self.scenery = plans, scenery
        self.anchors = [
            Anchor(position, own) for position, own in zip(markers.anchors, blockers, strict=True)
        ]
        self.floor = min([point[2] for path in road.paths for point in path.rows.position])
        none: list[Pad] = []  # shared, so a row's list is replaced and never added to
        self._pads = [[none for _ in range(path.spans)] for path in road.paths]
        for pad in markers.pads:
            self._add_pad(pad)
        self.has_named_pads = True in [pad.kind != BOOST_PAD for pad in markers.pads]
        self.strips = strips or []
        self.strip_map = StripMap(road.paths, self.strips)

    @staticmethod
    def from_json(document: dict[str, Any]) -> "Course":
        """Makes a course from an exported track JSON, in Blender's world axes. It has no
        scenery."""
        road, markers, blockers, tuning, plans, strips = read_course(document)
        return Course(road, markers, blockers, tuning, plans, strips=strips)

    def with_tuning(self, tuning: Tuning) -> "Course":
        """Returns this course for another vehicle. The bots' plans are not made again."""
        blockers = [anchor.blockers for anchor in self.anchors]
        return Course(
            self.road, self.markers, blockers, tuning, self.plans, self.scenery, self.strips
        )

    def _add_pad(self, pad: Pad) -> None:
        """Lists a pad at each row from which it might be touched, on the other roads of a junction
        too."""
        own, reach = self.road.paths[pad.path], pad.length + 2
        row = own.row_at(
            (pad.distance - reach) % own.length if own.closed else pad.distance - reach
        )
        covered = 0.0
        while row < own.spans and covered < min(2 * reach, own.length):
            for number, span in [(own.number, row)] + own.beside[row]:
                self._pads[number][span] = self._pads[number][span] + [pad]
            covered += own.step_at(row)
            row = (row + 1) % own.spans if own.closed else row + 1

    def is_on_pad(self, contact: Contact, point: Vec) -> bool:
        """Whether a point is on a pad that boosts."""
        for pad in self._pads[contact.path.number][contact.row]:
            if pad.boosts and _covers(pad, point):
                return True
        return False

    def named_pads_under(self, contact: Contact, point: Vec) -> list[Pad]:
        """Lists the pads under a point that are of a kind that the user has named."""
        near = self._pads[contact.path.number][contact.row]
        return [pad for pad in near if pad.kind != BOOST_PAD and _covers(pad, point)]


def _covers(pad: Pad, point: Vec) -> bool:
    position, forward, up = pad.pose
    offset = sub(point, position)
    return (
        abs(dot(offset, forward)) < pad.length / 2
        and abs(dot(offset, cross(forward, up))) < (pad.width + CAR_WIDTH) / 2
        and abs(dot(offset, up)) < PAD_HEIGHT
    )
