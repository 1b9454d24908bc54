"""Finishes what had waited when a file is saved, and migrates its tracks when it is loaded."""

import bpy

from ...base.handlers import Handlers
from .. import live, track_memory, tracks
from ..objects import stamps


def _on_save(*_: object) -> None:
    live.finish(live.behind())
    for mesh in bpy.data.meshes:
        stamps.note_other_normals(mesh)
    live.finish_stamps()


def _on_load(*_: object) -> None:
    track_memory.by_track.clear()
    live.start()
    for curve in tracks.tracks_in(bpy.data.objects):
        track_memory.of(curve).was_loaded = True
    # Now, before a script or the user can edit a curve, it is clearest which meshes are current.
    for scene in bpy.data.scenes:
        layers = sorted(scene.view_layers, key=lambda layer: layer != bpy.context.view_layer)
        for curve in tracks.scene_tracks(scene):
            # Hooks and constraints act only in a view layer that has the curve.
            if layer := next((each for each in layers if curve in each.objects.values()), None):
                with bpy.context.temp_override(scene=scene, view_layer=layer):
                    tracks.migrate(curve)
                    if curve.override_library:  # whose objects' places may not have been saved
                        live.follow(curve, may_create=False)
    live.notice_view()


_HANDLERS = Handlers(save_pre=_on_save, load_post=_on_load)
register, unregister = _HANDLERS.register, _HANDLERS.unregister
