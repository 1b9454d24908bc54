"""Works out who drives, and where they start."""

from dataclasses import replace

import bpy
import numpy as np

from ...common.findings import MomentumError
from ...course.strategy import Strategy
from ...course.track_course import TrackCourse
from ...replay.recording import Setup
from ...sim.base.tuning import VehicleKind
from ...sim.drivers.models import NOVICE, SKILLED
from ...sim.drivers.racer import Start
from ...track.build import Track
from ..course.inputs import CourseInputs, read_inputs
from ..edit import sections
from ..properties import preferences
from ..properties.race import STANDARD_NAME
from ..sync import steps, tracks

WATCHED = {"WATCH": None, "WATCH_NOVICE": NOVICE, "WATCH_SKILLED": SKILLED}


def update_road(curve: bpy.types.Object) -> None:
    """Rebuilds the road now, so that the one that is drawn is the one that will be driven."""
    if curve.is_editable:
        with steps.own_step():  # a drive or a refusal may end without an undo step
            tracks.rebuild(curve)


def inputs_for(scene: bpy.types.Scene, curve: bpy.types.Object, mode: str) -> CourseInputs:
    inputs = read_inputs(scene, curve)
    if mode == "WALK":
        return replace(inputs, tuning=replace(inputs.tuning, handling=VehicleKind.ON_FOOT))
    return inputs


def read_setup(scene: bpy.types.Scene, mode: str, start: Start | None = None) -> Setup:
    race = scene.momentum.race
    if mode == "WALK":
        return Setup(start=start and start._replace(speed=0.0))
    players = 1 + (race.two_players and start is None)
    names = tuple("" if name == STANDARD_NAME else name for name in preferences.player_names())
    if mode == "RACE":
        return Setup(players, race.bots, race.laps, race.skill, names=names)
    if mode == "WATCH_RACE":
        return Setup(0, max(race.bots, 2), race.laps, race.skill)
    if mode in WATCHED:
        return Setup(0, 1, start=start, model=WATCHED[mode])
    return Setup(players, start=start, names=names)


def selected_place(curve: bpy.types.Object, track: Track) -> tuple[int, float]:
    """Returns the path and the distance of the first selected control point."""
    for spline, point in sections.selected_points(curve):
        if path := track.path_of(spline):
            distance = path.distances(path.center.stations(np.array([float(point)])))[0]
            return path.number, float(distance)
    raise MomentumError("Select the control point to start from")


def flying_start(course: TrackCourse, path: int, distance: float) -> Start:
    """Returns a start at a place on the track, at the speed that a bot has there."""
    if not 0 <= path < len(course.road.paths):
        raise MomentumError(f"The track has no path {path}")
    road = course.road.paths[path]
    distance = distance % road.length if road.closed else min(max(distance, 0.1), road.length - 0.1)
    branches = tuple(branch for branch in course.track.branches if branch.path == path)
    schedule = Strategy(course, use_hook=False).along(branches)
    span = schedule.route.span_near(road, road.row_at(distance))
    speed = schedule.speeds[span] if road in schedule.route.paths else 0.0
    return Start(path, distance, speed=float(speed))
