"""Lap files on disk: JSON in gzip. `sim.laps` decides what they hold, and which are refused."""

import gzip
import json
import zlib
from pathlib import Path
from typing import NoReturn

from ..common.findings import MomentumError
from ..common.scratch import scratch_folder
from ..sim.laps import lap_file
from ..sim.laps.conditions import Conditions, Mismatch
from ..sim.laps.lap_file import LapFile, LapReading, NamedLap

GZIP_ONLY = 16 + zlib.MAX_WBITS


def load_lap(path: Path) -> LapFile:
    try:
        fault = lap_file.size_fault(path.stat().st_size) if path.is_file() else lap_file.NOT_A_FILE
        if fault:
            raise MomentumError(fault)
        with path.open("rb") as opened:
            file, fault = unpack_lap(opened.read(lap_file.MAX_BYTES + 1))
    except OSError as error:
        raise MomentumError(f"The file cannot be read: {error.strerror}") from error
    if file is None:
        raise MomentumError(fault)
    return file


def lap_for(file: LapFile, ours: Conditions) -> NamedLap:
    """Returns a file's lap with its ghost on our road, or refuses one from other conditions."""
    mismatch = Mismatch(file.conditions, ours)
    if message := mismatch.message():
        raise MomentumError(message)
    assert mismatch.alignment
    return file.lap.moved_back(mismatch.alignment)


def save_lap(path: Path, lap: NamedLap, conditions: Conditions) -> None:
    """Writes a lap file whole or not at all, and only if it can be loaded again."""
    data = pack_lap(lap, conditions)
    if fault := unpack_lap(data).fault:
        raise MomentumError(f"This lap does not fit in a lap file. {fault}")
    try:
        with scratch_folder(path.parent) as scratch:
            (scratch / "lap").write_bytes(data)
            (scratch / "lap").replace(path)
    except OSError as error:
        raise MomentumError(f"Cannot write {path}: {error.strerror}") from error


def pack_lap(lap: NamedLap, conditions: Conditions) -> bytes:
    text = json.dumps(lap_file.lap_document(lap, conditions), separators=(",", ":"))
    return gzip.compress(text.encode(), mtime=0)


def unpack_lap(data: bytes) -> LapReading:
    """Reads any bytes as a lap file, and returns the lap or why it is refused."""
    if fault := lap_file.size_fault(len(data)):
        return LapReading(None, fault)
    # As in Godot, and unlike in `gzip`, whatever follows the first stream is ignored.
    unpacker = zlib.decompressobj(GZIP_ONLY)
    try:
        text = unpacker.decompress(data, lap_file.MAX_UNPACKED)
    except zlib.error:
        text = b""
    if not (text and unpacker.eof):
        return LapReading(None, lap_file.unpacking_fault(data[:2]))
    try:
        document = json.loads(
            text.decode("utf-8-sig", "replace"), parse_int=float, parse_constant=_refuse
        )
    except (ValueError, RecursionError):
        return LapReading(None, lap_file.NOT_JSON)
    return lap_file.read_lap(document)


def _refuse(constant: str) -> NoReturn:
    """Refuses NaN and Infinity, which are not JSON though Python would take them."""
    raise ValueError(constant)
