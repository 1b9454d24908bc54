"""What a worker is asked to do, and what comes of it."""

from dataclasses import dataclass, field
from pathlib import Path

# The files in a job's folder, in the order in which they appear. `TAKEN` and `DONE` are empty.
REQUEST, TAKEN, OUTCOMES, DONE = "request.json", "taken", "outcomes.json", "done"
GAME = "game"  # the target that has a project round its levels


@dataclass(frozen=True)
class Job:
    source: Path  # a .blend file
    folder: Path  # where its tracks go
    target: str
    scene: str | None = None  # only this scene's tracks
    original: Path | None = None  # the open file, if `source` is a copy with its paint beside it
    use_lightmap: bool = False


@dataclass
class Outcome:
    """What came of one track or, without a name, of a whole file that failed."""

    name: str | None
    error: str | None = None
    files: list[Path] = field(default_factory=list)
    inputs: list[str] = field(default_factory=list)  # the files that the .blend reads
    warnings: list[str] = field(default_factory=list)
    renamed: int = 0  # files that were in the way; each has one of the last warnings
    stats: dict[str, float] = field(default_factory=dict)
