"""Records again the results in tests/recorded/, which the tests compare with."""

import os
from collections.abc import Sequence

from . import testing
from .blender import find_blender
from .places import ROOT, DevError

FOLDER = ROOT / "tests" / "recorded"
# For each name: the suite, the tests that record, and the file that they write.
RECORDINGS = {
    "traces": [("core", "give_the_recorded_drive", "traces.json")],
    "laps": [
        ("core", "recorded_time", "laps.json"),
        ("blender", "recorded_time", "sample-laps.json"),
    ],
    "surface": [("blender", "recorded_surface", "surface.json")],
}
PHYSICS = ("traces", "laps")


def record(debian_suite: str | None, names: Sequence[str]) -> None:
    """Remakes the named recordings, or those that depend on physics if none is named. A failure
    leaves that file as it was."""
    if unknown := [name for name in names if name not in RECORDINGS]:
        raise DevError(f"Cannot record {unknown[0]}; choose from {', '.join(RECORDINGS)}")
    os.environ["MOMENTUM_RECORD"] = "1"
    for name in names or PHYSICS:
        for suite, tests, file in RECORDINGS[name]:
            blender = None if suite == "core" else find_blender(debian_suite)
            path = FOLDER / file
            before = path.read_bytes() if path.exists() else b"{}\n"
            path.unlink(missing_ok=True)  # so that a case that is gone leaves nothing behind
            try:
                testing.run_suites([(suite, blender)], ["-k", tests])
            except BaseException:
                path.write_bytes(before)
                raise
