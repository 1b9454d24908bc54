"""Makes a scene play and render one baked run, in the place of any that was baked before."""

import bpy

from .bake import BakedRun, baked_collections
from .camera_objects import BAKED_CAMERA

CUTS = "momentum_cuts"  # on a scene: the frame and name of each marker, which can hold no property
HIDDEN = "momentum_hidden"  # on the collection of a run: the names of the props that it hid
# Of a frame. The deck's grid seems to stand still when a car passes one tile in each frame, and
# only a shutter that is open for that whole tile blurs it away. It must close before a cut.
SHUTTER = 0.95
EEVEE_STEPS = 4  # in one, it smears whatever is near the camera across the picture


def set_up_scene(scene: bpy.types.Scene, run: BakedRun) -> list[str]:
    """Returns the names of the user's markers that will cut away from the run's cameras."""
    _put_earlier_runs_away(scene, run.collection)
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
        scene[CUTS] = {str(cut.frame): cut.name for cut in run.cuts}
    shown = [cut for cut in run.cuts if cut.frame <= scene.frame_current] or run.cuts[:1]
    scene.camera, scene.frame_end = shown[-1].camera, run.last_frame
    _blur(scene)
    return intruders


def hide_originals(run: BakedRun) -> None:
    """Hides the props that have moving copies, in the viewport and in renders."""
    run.collection[HIDDEN] = {
        str(number): obj.name for number, obj in enumerate(run.originals) if not obj.hide_render
    }
    for obj in run.originals:
        obj.hide_render = True
        if obj.visible_get():
            obj.hide_set(True)


def _put_earlier_runs_away(scene: bpy.types.Scene, kept: bpy.types.Collection) -> None:
    """Hides them, and removes their markers. One that the user has renamed, or given a camera of
    their own, is theirs."""
    earlier = [each for each in baked_collections(scene) if each != kept and each.is_editable]
    cameras = {obj for each in earlier for obj in each.objects if BAKED_CAMERA in obj}
    ours = dict(scene.get(CUTS, {}))
    for marker in list(scene.timeline_markers):
        has_lost_its_camera = not marker.camera and ours.get(str(marker.frame)) == marker.name
        if has_lost_its_camera or (marker.camera in cameras and marker.name in ours.values()):
            scene.timeline_markers.remove(marker)
    scene.pop(CUTS, None)
    for camera in cameras:  # Blender then passes over a marker of the user's that is bound to it
        camera.hide_render = True
    for collection in earlier:
        collection.hide_viewport = collection.hide_render = True
        for name in dict(collection.get(HIDDEN, {})).values():
            if obj := bpy.context.view_layer.objects.get(name):
                obj.hide_render = False
                obj.hide_set(False)
        collection.pop(HIDDEN, None)


def _blur(scene: bpy.types.Scene) -> None:
    """A shutter that the user has chosen stays, if it is short enough."""
    render = scene.render
    shutter = min(render.motion_blur_shutter, SHUTTER) if render.use_motion_blur else SHUTTER
    render.use_motion_blur, render.motion_blur_shutter = True, shutter
    render.motion_blur_position = "START"  # centered, it would be open during a respawn
    scene.eevee.motion_blur_steps = max(scene.eevee.motion_blur_steps, EEVEE_STEPS)
