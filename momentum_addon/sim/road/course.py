"""Everything that a race is run on."""

import numpy as np

from ...course.markers import Markers, Pad, lay_out_markers
from ...props.model import Props
from ...track.build import Track
from ..base.scenery import Scenery
from ..base.tuning import CAR_WIDTH, Tuning
from ..base.vec import Vec, cross, dot, sub
from .path import Contact
from .road import Road
from .sight import Sight

PAD_HEIGHT = 3.0  # m above a pad within which it fires


class Course:
    def __init__(
        self,
        track: Track,
        tuning: Tuning,
        markers: Markers | None = None,
        scenery: Scenery | None = None,
        props: Props | None = None,
    ) -> None:
        self.track = track
        self.tuning = tuning
        self.markers = markers or lay_out_markers(track)
        self.scenery = scenery
        self.props = props or Props()
        self.road = Road(track)
        self.sight = Sight(track, scenery, tuning.hook_range)
        self.floor = min(float(path.position[:, 2].min()) for path in track.paths)
        # For each path, by row.
        self._pads: list[dict[int, list[tuple[Vec, Vec, Vec, Pad]]]] = [{} for _ in track.paths]
        for pad in self.markers.pads:
            self._add_pad(pad)

    def _add_pad(self, pad: Pad) -> None:
        frame = pad.frame
        position, forward, up = (
            tuple(v.tolist()) for v in (frame.position, frame.forward, frame.up)
        )
        path = self.road.paths[self.track.paths.index(frame.path)]
        apart = np.abs(path.ribbon.distance[:-1] - frame.distance)
        apart = np.minimum(apart, path.length - apart) if path.closed else apart
        for row in np.flatnonzero(apart < pad.size[1] + 2).tolist():
            for road, span in [(path, row), *path.beside.get(row, ())]:
                self._pads[road.number].setdefault(span, []).append((position, forward, up, pad))

    def is_on_pad(self, place: Contact, point: Vec) -> bool:
        for position, forward, up, pad in self._pads[place.path.number].get(place.row, ()):
            offset = sub(point, position)
            if (
                abs(dot(offset, forward)) < pad.size[1] / 2
                and abs(dot(offset, cross(forward, up))) < (pad.size[0] + CAR_WIDTH) / 2
                and abs(dot(offset, up)) < PAD_HEIGHT
            ):
                return True
        return False
