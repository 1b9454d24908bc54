"""Writes 16-bit WAV files."""

import wave
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray


def write_wav(path: Path, blocks: Iterable[NDArray[np.float32]], rate: int, channels: int) -> None:
    """Writes blocks of samples from -1 to 1, each with a column for each channel."""
    with wave.open(str(path), "wb") as file:
        file.setparams((channels, 2, rate, 0, "NONE", ""))
        for block in blocks:
            file.writeframes(np.rint(32767 * block).astype(np.int16).tobytes())
