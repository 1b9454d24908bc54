"""Judges a baked run with Blender's own cameras, rays and mixer, and none of the director's."""

from time import monotonic, sleep

import bpy
from bpy_extras.object_utils import world_to_camera_view

from support.sound import read_wav

PATIENCE = 60  # s
SEE_THROUGH = ("Flames", "Trails", "Sparks", "Rope")


def cuts(scene):
    return sorted((m for m in scene.timeline_markers if m.camera), key=lambda m: m.frame)


def mixdown(folder):
    """Blender 5 mixes in the background, and puts the file's size in its header when it is done."""
    path, content, deadline = folder / "mix.wav", b"", monotonic() + PATIENCE
    bpy.ops.sound.mixdown(filepath=str(path), container="WAV", codec="PCM", format="S16")
    while len(content) < 1000 or int.from_bytes(content[4:8], "little") != len(content) - 8:
        assert monotonic() < deadline, "The mixdown hangs"
        sleep(0.05)
        content = path.read_bytes() if path.exists() else b""
    return read_wav(path)


def first_hit(scene, start, end, car):
    """The first object between two points, other than the car and what is only light."""
    graph, way = bpy.context.evaluated_depsgraph_get(), (end - start).normalized()
    step = 0.001 / scene.unit_settings.scale_length
    while (reach := (end - start).dot(way)) > 0:
        is_hit, point, _, _, obj, _ = scene.ray_cast(graph, start, way, distance=reach)
        if not is_hit:
            return None
        if obj.parent != car and not any(word in obj.name for word in SEE_THROUGH):
            return obj.name
        start = point + way * step
    return None


def faults(scene, car, step=1):
    """By frame: what hides the car, "frame" if it is out of that, or what the camera crossed."""
    found, before = {}, None
    for frame in range(scene.frame_start, scene.frame_end + 1, step):
        scene.frame_set(frame)
        camera = scene.camera
        eye, place = camera.matrix_world.translation.copy(), car.matrix_world.translation.copy()
        x, y, depth = world_to_camera_view(scene, camera, place)
        if not (0.05 < x < 0.95 and 0.05 < y < 0.95 and depth > 0):
            found[frame] = "frame"
        elif hider := first_hit(scene, eye, place, car):
            found[frame] = hider
        if step == 1 and before and before[0] == camera and camera.parent != car:
            crossed = first_hit(scene, before[1], eye, car)
            if crossed and not crossed.startswith("Bot"):
                found[frame] = f"crossed {crossed}"
        before = camera, eye
    return found
