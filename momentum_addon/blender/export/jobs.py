"""What a worker is asked to do, and what comes of it."""

import subprocess
from dataclasses import dataclass, field
from pathlib import Path

from ...common.findings import some_of

NO_CONSOLE = getattr(subprocess, "CREATE_NO_WINDOW", 0)  # for a process; only Windows has it
MOST_NAMES = 5  # of what was left behind for one reason

# The files in a job's folder, in the order in which they appear. `TAKEN` and `DONE` are empty.
REQUEST, TAKEN, OUTCOMES, DONE = "request.json", "taken", "outcomes.json", "done"
GAME = "game"  # the target that has a project round its levels
PROJECT = "project"  # the target of the job that makes it, whose source and folder are its root


@dataclass(frozen=True)
class Job:
    source: Path  # a .blend file
    folder: Path  # where its tracks go
    target: str
    scene: str | None = None  # only this scene's tracks
    original: Path | None = None  # the open file, if `source` is a copy with its paint beside it
    use_lightmap: bool = False
    variants: tuple[str, ...] = ()  # to write beside each track


@dataclass
class Outcome:
    """What came of one track or, without a name, of a project or of a whole file that failed."""

    name: str | None
    error: str | None = None
    files: list[Path] = field(default_factory=list)
    inputs: list[str] = field(default_factory=list)  # the files that the .blend reads
    warnings: list[str] = field(default_factory=list)
    renamed: int = 0  # files that were in the way; each has one of the warnings
    held: int = 0  # files that stay as the user has changed them; so has each of these
    left_behind: dict[str, list[str]] = field(default_factory=dict)  # names, by the reason
    stats: dict[str, float] = field(default_factory=dict)
    variant: str | None = None  # if it is one, such as "mirror"
    variant_of: str | None = None  # the name of its track
    stems: list[str] = field(default_factory=list)  # of its files, and of its unwanted variants'

    def notes(self) -> list[str]:
        """A sentence for each reason that something was left behind."""
        left = self.left_behind.items()
        return [f"Left behind, {reason}: {some_of(names, MOST_NAMES)}" for reason, names in left]
