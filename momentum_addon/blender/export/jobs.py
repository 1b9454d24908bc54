"""What a worker is asked to do, and what comes of it."""

import subprocess
from dataclasses import dataclass, field
from pathlib import Path

from ...common.findings import some_of

NO_CONSOLE = getattr(subprocess, "CREATE_NO_WINDOW", 0)  # a flag for new processes, on Windows
MOST_NAMES = 5  # that one warning or note lists

# The files in a job's folder, in the order in which they appear. `TAKEN` and `DONE` are empty.
REQUEST, TAKEN, OUTCOMES, DONE = "request.json", "taken", "outcomes.json", "done"
GAME = "game"  # the target whose levels are part of a Godot project
PROJECT = "project"  # a job's target, to write that project; its folder is the project's root


@dataclass(frozen=True)
class Job:
    source: Path  # a .blend file
    folder: Path  # where its tracks go
    target: str
    scene: str | None = None  # only this scene's tracks
    original: Path | None = None  # the open file, if `source` is a copy of it
    use_lightmap: bool = False
    variants: tuple[str, ...] = ()  # to write beside each track
    addon_key: str = ""  # for a project: a hash of the code that its add-on is made from


@dataclass
class Outcome:
    """The result of exporting one track. One without a name is that of a project, or of a whole
    file that failed."""

    name: str | None
    error: str | None = None
    files: list[Path] = field(default_factory=list)
    inputs: list[str] = field(default_factory=list)  # the files that the .blend reads
    warnings: list[str] = field(default_factory=list)
    renamed: int = 0  # how many files in the way were renamed; each has a warning
    held: int = 0  # how many of the user's changed files were not updated; each has a warning
    left_behind: dict[str, list[str]] = field(default_factory=dict)  # names, by the reason
    stats: dict[str, float] = field(default_factory=dict)
    variant: str | None = None  # such as "mirror"
    variant_of: str | None = None  # the name of the track that a variant was made from
    stems: list[str] = field(default_factory=list)  # of its files, and of unrequested variants

    def notes(self) -> list[str]:
        """A sentence for each reason that something was left behind."""
        left = self.left_behind.items()
        return [f"Left behind, {reason}: {some_of(names, MOST_NAMES)}" for reason, names in left]
