"""Writes the add-on's sounds, from the same samples that a drive in Blender plays."""

from pathlib import Path

import numpy as np

from ....sim.race.sounds import Sound
from ....sound.synthesis import RATE, is_loop, samples_of
from ....sound.wav import write_wav

FOLDER = "sound/generated"
NO_LOOP, FORWARD_LOOP = 1, 2  # Godot's loop modes on import
# Godot's usual compression is lossy, and would put a click at a loop's seam.
SETTINGS = """[remap]

importer="wav"
type="AudioStreamWAV"

[params]

edit/trim=false
edit/normalize=false
edit/loop_mode={loop_mode}
edit/loop_begin=0
edit/loop_end=-1
compress/mode=0
"""


def write(addon_folder: Path) -> None:
    """Writes a WAV file for each sound, with its import settings."""
    folder = addon_folder / FOLDER
    folder.mkdir(parents=True, exist_ok=True)
    for sound in Sound:
        samples, name = samples_of(sound), f"{sound.name.lower()}.wav"
        if is_loop(sound):  # Godot plays a loop's last sample in place of its first
            samples = np.append(samples, samples[0])
        write_wav(folder / name, [samples], RATE, 1)
        settings = SETTINGS.format(loop_mode=FORWARD_LOOP if is_loop(sound) else NO_LOOP)
        (folder / f"{name}.import").write_text(settings, "utf-8", newline="")
