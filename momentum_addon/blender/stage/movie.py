"""Renders a scene's animation as a movie that ordinary players open."""

from collections.abc import Callable
from pathlib import Path

import bpy

from ...common.findings import MomentumError
from ..base import compat


def render_movie(scene: bpy.types.Scene, path: Path, on_frame: Callable[[int, int], None]) -> None:
    """Writes H.264 and AAC in an MP4 file. `on_frame` is told how many frames are done, of how
    many. It changes the scene's output settings and its sequencer."""
    render, encoding = scene.render, scene.render.ffmpeg
    compat.save_as_movie(render, str(path))
    encoding.format, encoding.codec, encoding.use_autosplit = "MPEG4", "H264", False
    encoding.use_lossless_output = False
    encoding.constant_rate_factor, encoding.ffmpeg_preset = "HIGH", "GOOD"
    encoding.audio_codec, encoding.audio_channels = "AAC", "STEREO"
    encoding.audio_mixrate, encoding.audio_bitrate, encoding.audio_volume = 48_000, 192, 1.0
    render.image_settings.color_mode, render.image_settings.color_depth = "RGB", "8"
    _keep_only_sound(scene)
    render.use_persistent_data = True
    if render.engine == "CYCLES":  # grain that stood still would look like a dirty lens
        scene.cycles.use_animated_seed = True
    render.frame_map_new, scene.frame_step = render.frame_map_old, 1
    done, total = 0, scene.frame_end - scene.frame_start + 1

    def count(*_: object) -> None:
        nonlocal done
        done += 1
        on_frame(done, total)

    bpy.app.handlers.render_write.append(count)
    try:
        bpy.ops.render.render(animation=True)
    finally:
        bpy.app.handlers.render_write.remove(count)
    if done < total:  # after Ctrl+C, Blender closes the file and reports no error
        raise MomentumError(f"The render was stopped after {done} of {total} frames")


def _keep_only_sound(scene: bpy.types.Scene) -> None:
    """Switches the sequencer on for its sound, and removes the strips that would show instead."""
    scene.render.use_sequencer = True
    strips = compat.strips(scene.sequence_editor) if scene.sequence_editor else []
    while others := [strip for strip in strips if strip.type != "SOUND"]:
        strips.remove(others[0])  # which takes its effects with it
