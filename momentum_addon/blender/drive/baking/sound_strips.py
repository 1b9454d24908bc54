"""A bake's sound, as a packed strip in its scene's sequencer."""

from collections.abc import Sequence

import bpy

from ....common.scratch import scratch_folder
from ....sim.base.body import Pose
from ....sound.mixing import MIX_RATE, mix
from ....sound.soundtrack import MAX_MINUTES, MAX_TICKS, Soundtrack
from ....sound.wav import write_wav
from ...base import compat
from .marks import BAKED

AAC_CONTAINERS = ("MPEG4", "MKV", "QUICKTIME")


def add_sound_strip(
    scene: bpy.types.Scene,
    name: str,
    soundtrack: Soundtrack,
    cameras: Sequence[Pose],
    fps: float,
    followed: int,
    is_heard: bool,
) -> list[str]:
    """Adds a strip of a run as it is heard from each frame's camera, and returns warnings.

    It starts at the scene's first frame. `followed` is the number of the racer that is filmed.
    """
    if not bpy.app.build_options.audaspace:  # as in the `bpy` wheel of 4.2
        return ["The run has no sound, since this Blender was built without audio"]
    editor = scene.sequence_editor or scene.sequence_editor_create()
    frames = range(scene.frame_start, scene.frame_start + len(cameras))
    taken = {strip.channel for strip in compat.strips(editor) if _overlaps(strip, frames)}
    channels = enumerate(editor.channels)
    free = [n for n, own in channels if n and n not in taken and not (own.mute or own.lock)]
    if not free:
        return ["The run has no sound, since the Video Sequencer has no free channel"]
    with scratch_folder() as folder:
        write_wav(folder / "run.wav", mix(soundtrack, cameras, fps, followed), MIX_RATE, 2)
        strip = _packed_strip(editor, name, str(folder / "run.wav"), free[0], frames.start)
    strip.mute = not is_heard
    if is_heard:
        _give_videos_sound(scene.render)
    is_cut_short = len(soundtrack.emissions) == MAX_TICKS
    return [f"Only the first {MAX_MINUTES} minutes of the run have sound"] if is_cut_short else []


def mute_baked_strips(scene: bpy.types.Scene, frames: range) -> None:
    editor = scene.sequence_editor
    for strip in compat.strips(editor, nested=True) if editor else ():
        if _is_baked(strip) and _overlaps(strip, frames):
            strip.mute = True


def _is_baked(strip: bpy.types.bpy_struct) -> bool:
    return strip.type == "SOUND" and bool(strip.sound) and BAKED in strip.sound


def _overlaps(strip: bpy.types.bpy_struct, frames: range) -> bool:
    own = compat.strip_frames(strip)
    return own.start < frames.stop and frames.start < own.stop


def _packed_strip(
    editor: bpy.types.SequenceEditor, name: str, file: str, channel: int, frame: int
) -> bpy.types.bpy_struct:
    """Adds a strip whose sound is packed in the file.

    A strip never forgets the path that it is made with, so it is made with the one that its sound
    would be unpacked to.
    """
    unpacked = f"//sounds/{bpy.path.clean_name(name)}.wav"
    strip = compat.strips(editor).new_sound(name, unpacked, channel, frame)
    sound = strip.sound
    sound.name, sound.filepath, sound[BAKED] = name, file, True
    sound.pack()
    sound.filepath = "_" * len(file.encode())  # a shorter path would leave its end in the file
    sound.filepath = unpacked
    compat.reload_strip(strip)
    return strip


def _give_videos_sound(render: bpy.types.RenderSettings) -> None:
    """Chooses an audio codec if there is none, since Blender's videos are silent without one."""
    is_possible = not render.is_movie_format or render.ffmpeg.format in AAC_CONTAINERS
    if is_possible and render.ffmpeg.audio_codec == "NONE":
        render.ffmpeg.audio_codec = "AAC"
