"""Cameras that show a track, and settings that render it."""

from math import atan2, cos, radians, sin, tan

import bpy
import numpy as np
from mathutils import Matrix, Vector

from ...common.arrays import Floats, norm
from ...track.ribbon.ribbon import Ribbon
from ..base import compat, units

OVERVIEW_FIELD, ROAD_FIELD = radians(84), radians(88)  # across
HORIZON = 0.3  # of the way from the middle of the overview to its top
MARGIN = 0.9  # of the picture that the track may fill
EYE_HEIGHT = 3.2  # m
LIFTS = range(0, 601, 100)  # m
NEARLY_THERE = 40.0  # m from the road, within which a thing does not count as hiding it
LOOK_AHEAD = 25.0  # m


def new_camera(scene: bpy.types.Scene) -> bpy.types.Object:
    data = bpy.data.cameras.new("Camera")
    data.sensor_fit = "HORIZONTAL"
    clip(data, 0.5, 50_000.0)
    scene.camera = bpy.data.objects.new("Camera", data)
    scene.collection.objects.link(scene.camera)
    return scene.camera


def clip(camera: bpy.types.Camera, near: float, far: float) -> None:
    camera.clip_start, camera.clip_end = units.to_scene(near), units.to_scene(far)


def aim(camera: bpy.types.Object, eye: Floats, forward: Floats, up: Floats, field: float) -> None:
    back = -Vector(forward).normalized()
    right = Vector(up).cross(back).normalized()
    axes = Matrix((right, back.cross(right), back)).transposed()
    camera.matrix_world = Matrix.LocRotScale(units.to_scene(Vector(eye)), axes, None)
    camera.data.angle_x = field


def broadside(points: Floats) -> float:
    """Finds the heading, counterclockwise from north, from which the points look widest."""
    x, y = np.linalg.eigh(np.cov(points[:, :2].T))[1][:, 0]
    return atan2(-x, y) if y >= 0 else atan2(x, -y)


def frame(camera: bpy.types.Object, points: Floats, heading: float, aspect: float) -> None:
    """Puts a camera as near as it can be and still show all the points and some sky.

    `aspect` is height / width.
    """
    across = tan(OVERVIEW_FIELD / 2) / max(aspect, 1.0)
    half = across * aspect
    pitch = np.arctan(HORIZON * half)
    level, sky = np.array([-sin(heading), cos(heading), 0.0]), np.array([0.0, 0.0, 1.0])
    forward, up = level * cos(pitch) - sky * sin(pitch), level * sin(pitch) + sky * cos(pitch)
    axes = np.array([np.cross(level, sky), up, forward])
    x, y, depth = axes @ points.T

    def fit(values: Floats, low: float, high: float) -> tuple[float, float]:
        """Finds where the two planes of these slopes that touch the points meet."""
        first, second = (values - low * depth).min(), (values - high * depth).max()
        meeting = (first - second) / (high - low)
        return first + low * meeting, meeting

    right, near_x = fit(x, -MARGIN * across, MARGIN * across)
    _, near_y = fit(y, -MARGIN * half, 0.5 * HORIZON * half)
    back = min(near_x, near_y) - 30.0  # and room for the road's width
    height = (y + 0.85 * MARGIN * half * (depth - back)).min()
    height = max(height, (y - 0.5 * HORIZON * half * (depth - back)).max())
    eye = np.array([right, height, back]) @ axes
    aim(camera, eye, forward, up, 2 * float(np.arctan(across)))
    reach = float(norm(points - eye).max())
    clip(camera.data, reach / 500, max(10 * reach, 10_000.0))


def rise_above(scene: bpy.types.Scene, camera: bpy.types.Object, points: Floats) -> None:
    """Lifts a camera from which most of the points are hidden, as by a city, until they show."""
    graph = bpy.context.evaluated_depsgraph_get()
    start, middle = np.array(units.to_meters(camera.location)), points.mean(axis=0)
    targets = points[:: max(len(points) // 24, 1)]

    def shows(eye: Floats, target: Floats) -> bool:
        sight = Vector(target - eye)
        reach = units.to_scene(max(sight.length - NEARLY_THERE, 0))
        return not scene.ray_cast(graph, units.to_scene(eye), sight.normalized(), distance=reach)[0]

    for lift in LIFTS:
        eye = np.add(start, (0, 0, lift))
        if np.mean([shows(eye, target) for target in targets]) > 0.55:
            break
    if lift:
        aim(camera, eye, middle - eye, np.array([0.0, 0.0, 1.0]), camera.data.angle_x)


def ride(camera: bpy.types.Object, path: Ribbon, origin: Floats, distance: float) -> None:
    """Gives a camera the driver's view from a distance along a path, in meters."""
    ahead = distance + LOOK_AHEAD
    ahead = ahead % path.length if path.closed else min(ahead, path.length)
    rows = path.at(path.stations(np.array([distance, ahead])))
    eye = origin + rows.position[0] + rows.up[0] * min(EYE_HEIGHT, 0.4 * rows.width[0])
    aim(camera, eye, 2 * rows.forward[0] + rows.forward[1], rows.up[0], ROAD_FIELD)


def configure(scene: bpy.types.Scene, size: tuple[int, int], engine: str, samples: int) -> None:
    """Sets a scene up to render one whole PNG through its camera, and no other file."""
    render = scene.render
    render.engine = "CYCLES" if engine == "cycles" else compat.EEVEE
    render.resolution_x, render.resolution_y, render.resolution_percentage = *size, 100
    render.pixel_aspect_x = render.pixel_aspect_y = 1.0
    render.use_border = render.use_sequencer = render.use_multiview = False
    compat.save_as_png(render.image_settings)
    scene.eevee.taa_render_samples = samples
    if engine == "cycles":
        # Some builds have no denoiser, and light that is mostly emitted needs none.
        scene.cycles.samples, scene.cycles.use_denoising = samples, False
    for marker in scene.timeline_markers:
        marker.camera = None
    for tree in (compat.compositor(scene), *bpy.data.node_groups):
        for node in tree.nodes if tree else ():
            node.mute |= node.type == "OUTPUT_FILE"
