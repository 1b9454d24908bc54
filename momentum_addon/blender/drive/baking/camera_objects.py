"""A bake's cameras, as ordinary objects. Each follows the car throughout the run, so a cut can be
moved, or given to another camera."""

from collections.abc import Callable
from typing import NamedTuple

import bpy
from mathutils import Vector

from ....film.cameras import FilmCamera, Onboard, Trackside
from ....film.director import Take
from ....sim.base.body import Pose
from ....sim.base.vec import WORLD_UP, ZERO
from ....sim.race.camera import Shot
from ...base.poses import Value, camera_matrix
from ...stage import photo
from ..viewport import FAR, NEAR
from .keying import jumps_in, key_values
from .runs import BakedFrame, Filming

HALF_SENSOR = 18.0  # mm
HANDLES = 2.0  # s before and after its shot for which a trackside camera zooms
AT_ORIGIN = Pose(ZERO, (0.0, 1.0, 0.0), WORLD_UP)


class CameraCut(NamedTuple):
    frame: int
    name: str
    camera: bpy.types.Object


class CameraObjects:
    def __init__(
        self,
        scene: bpy.types.Scene,
        collection: bpy.types.Collection,
        car: bpy.types.Object,
        frames: list[BakedFrame],
        filming: Filming,
    ) -> None:
        self._collection, self._car, self._frames, self._filming = collection, car, frames, filming
        self._first = scene.frame_start
        self._aspect = scene.render.resolution_x / scene.render.resolution_y

    def for_view(self, name: str) -> CameraCut:
        view, camera = self._filming.view, self._new(name)
        self._key(camera, lambda frame: frame.shot(view))
        return CameraCut(self._first, name, camera)

    def for_film(self, takes: list[tuple[int, Take]]) -> list[CameraCut]:
        """Makes a film's cameras and returns its cuts. Shots by one camera share its object."""
        made: dict[FilmCamera, bpy.types.Object] = {}
        cuts = []
        for index, take in takes:
            name = take.camera.name
            if name in ("Trackside", "Tower"):
                name = f"{name} {max(take.first.progress, 0):,.0f} m"
            if take.camera not in made:
                made[take.camera] = self._film_camera(name, index, take)
            if take.highlight and not name.startswith(take.highlight.name.title()):
                name = f"{name}: {take.highlight.name.title()}"
            cuts.append(CameraCut(self._first + index, name, made[take.camera]))
        return cuts

    def _film_camera(self, name: str, index: int, take: Take) -> bpy.types.Object:
        obj, camera = self._new(name), take.camera
        if isinstance(camera, Onboard):
            obj.parent = self._car
            shot = camera.shot(take.first._replace(pose=AT_ORIGIN))
            key_values([self._values(obj, shot, Vector())], self._first)
        elif isinstance(camera, Trackside):
            tracking = obj.constraints.new("TRACK_TO")
            tracking.target, tracking.track_axis = self._car, "TRACK_NEGATIVE_Z"
            tracking.up_axis = "UP_Y"
            fps = self._filming.fps
            start = max(index - round(HANDLES * fps), 0)
            stop = index + round((take.last.time - take.first.time + HANDLES) * fps) + 1
            self._key(obj, lambda frame: camera.shot(frame.subject), start, stop)
        else:
            self._key(obj, lambda frame: camera.shot(frame.subject))
        return obj

    def _new(self, name: str) -> bpy.types.Object:
        data = bpy.data.cameras.new(f"{name} Camera")
        data.sensor_fit, data.display_size = "HORIZONTAL", 0.2  # or they clutter each other's view
        photo.clip(data, NEAR, FAR)
        camera = bpy.data.objects.new(f"{name} Camera", data)
        camera.rotation_mode = "QUATERNION"
        self._collection.objects.link(camera)
        return camera

    def _key(
        self,
        camera: bpy.types.Object,
        shot_of: Callable[[BakedFrame], Shot],
        start: int = 0,
        stop: int | None = None,
    ) -> None:
        frames = self._frames[start:stop]
        values = [self._values(camera, shot_of(frame), self._filming.origin) for frame in frames]
        jumps = jumps_in([frame.subject.placings for frame in frames])
        key_values(values, self._first + start, jumps)

    def _values(self, camera: bpy.types.Object, shot: Shot, origin: Vector) -> list[Value]:
        location, rotation, _ = camera_matrix(shot.pose, origin).decompose()
        turning = [] if camera.constraints else [(camera, "rotation_quaternion", rotation)]
        lens = HALF_SENSOR * shot.zoom(self._aspect)
        return [(camera, "location", location), *turning, (camera.data, "lens", lens)]
