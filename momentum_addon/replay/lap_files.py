"""Lap files on disk. `sim.laps` decides what they hold, and which are refused."""

from pathlib import Path

from ..common.findings import MomentumError
from ..common.scratch import scratch_folder
from ..sim.laps.conditions import Conditions, Mismatch
from ..sim.laps.lap_file import (
    MAX_BYTES,
    NOT_A_FILE,
    Lap,
    LapFile,
    lap_text,
    read_lap,
    size_fault,
)


def load_lap(path: Path) -> LapFile:
    try:
        if fault := size_fault(path.stat().st_size) if path.is_file() else NOT_A_FILE:
            raise MomentumError(fault)
        with path.open("rb") as opened:
            file, fault = read_lap(opened.read(MAX_BYTES + 1))
    except OSError as error:
        raise MomentumError(f"The file cannot be read: {error.strerror}") from error
    if file is None:
        raise MomentumError(fault)
    return file


def lap_for(file: LapFile, ours: Conditions) -> Lap:
    """A file's lap, with its ghost on our road. It refuses one from other conditions."""
    mismatch = Mismatch(file.conditions, ours)
    if message := mismatch.message():
        raise MomentumError(message)
    assert mismatch.alignment
    return file.lap.moved_back(mismatch.alignment)


def save_lap(path: Path, lap: Lap, conditions: Conditions) -> None:
    """The file appears whole or not at all, and only if it can be loaded again."""
    data = lap_text(lap, conditions).encode("ascii")
    if fault := read_lap(data).fault:
        raise MomentumError(f"This lap does not fit in a lap file. {fault}")
    try:
        with scratch_folder(path.parent) as scratch:
            (scratch / "lap").write_bytes(data)
            (scratch / "lap").replace(path)
    except OSError as error:
        raise MomentumError(f"Cannot write {path}: {error.strerror}") from error
