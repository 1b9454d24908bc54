"""Reads and writes `tests/recorded/`. `tools/dev.py record` runs tests with MOMENTUM_RECORD set."""

import json
import os
from functools import cache

from support.reference import ROOT

FOLDER = ROOT / "tests" / "recorded"
IS_RECORDING = bool(os.environ.get("MOMENTUM_RECORD"))


@cache
def _read(file):
    path = FOLDER / f"{file}.json"
    return json.loads(path.read_text()) if path.exists() else {}


def entry(file, name, record):
    """What is stored under that name. While recording, it is first replaced by `record()`."""
    entries = _read(file)
    if IS_RECORDING:
        entries[name] = record()
        lines = [
            f"{json.dumps(key)}: {json.dumps(value, separators=(',', ':'))}"
            for key, value in sorted(entries.items())
        ]
        (FOLDER / f"{file}.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")
    assert name in entries, f"{name} is not in {file}.json: see `tools/dev.py record`"
    return entries[name]
