"""Makes a scene play and render one baked run, in the place of any that was baked before."""

import bpy

from ....common.findings import all_of
from ...props import originals
from .bake import BakedRun
from .marks import BAKED, baked_collections, baked_objects
from .sound_strips import mute_baked_strips

CUTS = "momentum_cuts"  # on a scene: each marker as it was made, since one can hold no property
BAKED_SHUTTER = "momentum_shutter"  # on a scene: the shutter that a bake chose, and not the user
# Of a frame. The deck's grid seems to stand still when a car passes one tile in each frame, and
# only a shutter that is open for that whole tile blurs it away. It must close before a cut.
SHUTTER = 0.95
FILM_RATE = 24  # frames a second; at lower rates the shutter keeps its time, or all would smear
EEVEE_STEPS = 4  # of motion blur; a single step smears whatever is near the camera


def set_up_scene(scene: bpy.types.Scene, run: BakedRun) -> list[str]:
    """Sets the camera, cuts, end frame and motion blur for a run, and returns warnings.

    Call it before adding the run's sound, which it would mute.
    """
    warnings = _put_earlier_runs_away(scene, run.collection)
    mute_baked_strips(scene, range(scene.frame_start, run.last_frame + 1))
    markers = scene.timeline_markers
    is_cut = len(run.cuts) > 1
    intruders = [
        marker.name
        for marker in markers
        if marker.camera
        and not marker.camera.hide_render
        and (not is_cut or scene.frame_start <= marker.frame <= run.last_frame)
    ]
    for frame, name, camera in run.cuts if is_cut else ():
        marker = markers.new(name, frame=frame)
        marker.camera, marker.select = camera, False
    if is_cut:
        scene[CUTS] = {str(cut.frame): [cut.name, cut.camera.name] for cut in run.cuts}
    shown = [cut for cut in run.cuts if cut.frame <= scene.frame_current] or run.cuts[:1]
    scene.camera, scene.frame_end = shown[-1].camera, run.last_frame
    _blur(scene, run.filming.fps)
    if intruders:
        warnings.append(f"Your own markers still cut to cameras: {all_of(intruders)}")
    return warnings


def _put_earlier_runs_away(scene: bpy.types.Scene, kept: bpy.types.Collection) -> list[str]:
    """Hides the other bakes and disables their camera markers. Returns warnings."""
    earlier = [each for each in baked_collections(scene) if each != kept and each.is_editable]
    cameras = {o for each in earlier for o in each.objects if BAKED in o and o.type == "CAMERA"}
    _remove_unedited_cuts(scene, cameras)
    for camera in cameras:  # Blender then passes over a marker that is bound to it
        camera.hide_render = True
    shown = [each for each in earlier if not (each.hide_viewport and each.hide_render)]
    for collection in shown:
        _keep_users_work_in_view(scene, collection)
        collection.hide_viewport = collection.hide_render = True
    originals.show_again(scene)
    if not shown:
        return []
    names = all_of([each.name for each in shown])
    return [f"Hid {names}. To keep an earlier bake, switch off Set Up Scene"]


def _remove_unedited_cuts(scene: bpy.types.Scene, cameras: set[bpy.types.Object]) -> None:
    """Removes the last film's markers if they are as it made them, or have lost their cameras.
    Once the user has moved, renamed, added, deleted or rebound one, they are all the user's."""
    markers, made = scene.timeline_markers, dict(scene.get(CUTS, {}))
    made = {int(frame): list(names) for frame, names in made.items()}
    scene.pop(CUTS, None)
    cuts = [each for each in markers if each.camera in cameras and not each.camera.hide_render]
    is_unedited = len(cuts) == len(made) and all(
        made.get(each.frame) == [each.name, each.camera.name] for each in cuts
    )
    lost = [m for m in markers if not m.camera and made.get(m.frame, [None])[0] == m.name]
    for marker in lost + cuts * is_unedited:
        markers.remove(marker)


def _keep_users_work_in_view(scene: bpy.types.Scene, collection: bpy.types.Collection) -> None:
    """Links what the user has put into a bake's collection to the scene's own collection too."""
    top = scene.collection
    for obj in set(collection.objects) - baked_objects(scene):
        if len(obj.users_collection) == 1 and obj.visible_get():
            top.objects.link(obj)
    for child in set(collection.children) - set(top.children):
        if any(obj.visible_get() for obj in child.all_objects):
            top.children.link(child)


def _blur(scene: bpy.types.Scene, fps: float) -> None:
    """Turns on motion blur. A shutter that the user has chosen stays, if it is short enough."""
    render = scene.render
    baked_shutter = scene.pop(BAKED_SHUTTER, None)
    if render.use_motion_blur and render.motion_blur_shutter != baked_shutter:
        render.motion_blur_shutter = min(render.motion_blur_shutter, SHUTTER)
    else:
        render.motion_blur_shutter = SHUTTER * min(fps / FILM_RATE, 1.0)
        scene[BAKED_SHUTTER] = render.motion_blur_shutter
    render.use_motion_blur = True
    render.motion_blur_position = "START"  # centered, it would be open during a respawn
    scene.eevee.motion_blur_steps = max(scene.eevee.motion_blur_steps, EEVEE_STEPS)
