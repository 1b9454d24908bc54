"""What a theme is told about a track, and the parts that the theme returns."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import bpy
import numpy as np

from ....common.arrays import Floats, norm
from ....common.findings import MomentumError
from ....sim.base.vec import ZERO, Vec
from ....track.build import Track
from ....track.placing import surface
from ....track.ribbon.rows import Rows
from ....track.world.clearway import (
    HEADROOM,
    Clearway,
    around_flights,
    over_roads,
    rim_of,
    to_anchors,
)
from ...base.curves import origin_of
from ...look.themes.meshing import Relief
from ...look.themes.shapes import Solids
from ...sync import tracks
from ...sync.markers.reading import read_markers
from ...sync.world.ground import ground_of, in_scenery, terrains_of

BEND_RADIUS = 190.0  # m; a tighter bend gets corner boards
MAX_LENGTH = 200_000.0  # m; more would need more copies than a repeat may have
SHEET_REACH = 7000.0  # m that flat ground reaches beyond the track, where it is lost in the haze
STEP = 12.0  # m between the samples of a road


@dataclass(frozen=True, eq=False)
class Plot:
    """What a theme is told about a track, in meters and track space."""

    track: Track
    origin: Floats  # of track space, in the world
    anchors: Floats
    hook_range: float
    lowest: float  # the height of the lowest edge of any road nearby
    start: float  # m along the main line
    reserved: list[Clearway]  # flights, the hook's sight and other tracks' roads
    seed: int
    # The scenery's lowest world height, if it lies under most of the road.
    scenery_level: float | None
    has_ground: bool = False  # the track already has ground that is not this theme's

    @property
    def width(self) -> float:
        return self.track.settings.width

    @property
    def is_pipe(self) -> bool:
        return self.track.settings.profile.closed

    @property
    def headroom(self) -> float:
        """The height of a tunnel's opening, which leaves room for a checkpoint's gate."""
        return max(HEADROOM + 3, 0.58 * self.width)

    @property
    def rim(self) -> float:
        return rim_of(self.track) * self.width

    @cached_property
    def road(self) -> Rows:
        return _samples_of(self.track)

    @cached_property
    def middle(self) -> Floats:
        middle: Floats = (self.road.position.min(axis=0) + self.road.position.max(axis=0)) / 2
        return middle

    @cached_property
    def radius(self) -> float:
        """The radius of a circle about `middle` that holds the road, as seen from above."""
        return float(np.hypot(*(self.road.position - self.middle).T[:2]).max()) + self.width

    def centered_at(self, height: float) -> Vec:
        return float(self.middle[0]), float(self.middle[1]), height


def survey(scene: bpy.types.Scene, curve: bpy.types.Object, seed: int) -> Plot:
    """Rebuilds and measures a track. Refuses one that cannot be built or is too long to dress."""
    track, origin, tuning = tracks.rebuild(curve), origin_of(curve), scene.momentum.car.tuning()
    if (length := sum(path.length for path in track.paths)) > MAX_LENGTH:
        raise MomentumError(
            f"The track is {length / 1000:,.0f} km long; Dress takes up to {MAX_LENGTH / 1000:g} km"
        )
    markers = read_markers(scene, curve, track)
    anchors = np.array(markers.anchors).reshape(-1, 3)
    reserved = [
        around_flights(track, tuning.top_speed),
        to_anchors(over_roads(track), anchors, tuning.hook_range),
    ]
    lowest = min(undersides(track)[:, 2].min(), _lowest_deck(track))
    for other in tracks.scene_tracks(scene):
        if other != curve:
            with suppress(MomentumError):  # its own panel shows it
                theirs, offset = tracks.read(other), origin_of(other) - origin
                reserved.append(over_roads(theirs).moved(offset))
                points = undersides(theirs) + offset
                lowest = points[norm(points) < SHEET_REACH, 2].min(initial=lowest)
    level = _scenery_level(scene, curve, _samples_of(track).position + origin)
    return Plot(
        track, origin, anchors, tuning.hook_range, lowest, markers.start, reserved, seed, level
    )


def _lowest_deck(track: Track) -> float:
    """The lowest point of any deck, from every row. `undersides` would miss the end of a dive, and
    the rims of a half-pipe that is upside down."""
    across = np.linspace(-1, 1, 5)
    decks = (surface(path, np.arange(path.center.spans), across)[0] for path in track.paths)
    return min(float(points[..., 2].min()) for points in decks)


def _scenery_level(scene: bpy.types.Scene, curve: bpy.types.Object, road: Floats) -> float | None:
    """The lowest world height of the scenery under the road, or None unless scenery lies under most
    of the road."""
    if not (ground := ground_of([], in_scenery(scene) - set(terrains_of(curve)))):
        return None
    point, _, height = ground.hits(road)
    is_under = height < road[point, 2] + 1  # a road may lie on it
    covered = len(np.unique(point[is_under]))
    return float(ground.tops(road[point[is_under]]).min()) if covered > len(road) / 2 else None


def _samples_of(track: Track) -> Rows:
    return Rows.joined([p.at(p.stations(np.arange(0, p.length, STEP))) for p in track.paths])


def undersides(track: Track) -> Floats:
    """Points along each center line, at the height of the road's lowest part there."""
    rows = _samples_of(track)
    profile = track.settings.profile
    down = rows.up[:, 2] if profile.is_outer else -rows.up[:, 2]  # the way to a pipe's far side
    drop = abs(rows.binormal[:, 2]) / 2 + down.clip(0) * profile.closed
    return rows.position - np.outer(drop * rows.width, (0, 0, 1))


class ThemePart(NamedTuple):
    """One item for one of a track's lists."""

    listed_in: str  # "terrains", "modules", "supports" or "repeats"
    name: str
    models: Sequence[Solids | Relief]  # its variants
    settings: Mapping[str, object] = {}
    position: Vec = ZERO  # of a terrain
    tilt: Vec = ZERO  # rad
    scale: float = 1.0
