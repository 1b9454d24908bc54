"""Where things are, and how commands are run."""

import hashlib
import os
import shutil
import subprocess
import sys
from collections.abc import Container, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "momentum"
# Outside the checkout, because a profile may hold a copy of it.
PROFILES = CACHE / "profiles" / hashlib.sha256(os.fsencode(ROOT)).hexdigest()[:10]
SOURCES = ("__init__.py", "momentum_addon", "operators", "panels", "sample_scenes")


class DevError(Exception):
    """Ends the command with this message."""


def copy_extension(folder: Path) -> None:
    """Copies the extension's files into a new folder. A link would do, but few Windows users have
    the right to make one."""
    folder.mkdir()
    for name in (*SOURCES, "blender_manifest.toml", "LICENSE"):
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy2)(ROOT / name, folder / name)


@contextmanager
def install_lock(name: str) -> Iterator[None]:
    """Waits until no other command is installing `name`, and holds the lock meanwhile. It locks
    only on Linux, where commands run in parallel."""
    CACHE.mkdir(parents=True, exist_ok=True)
    with (CACHE / f"{name}.lock").open("w") as lock:
        if sys.platform == "linux":
            import fcntl

            fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def say(message: str) -> None:
    print(f"==> {message}", flush=True)


def run(
    *command: object,
    env: Mapping[str, str] | None = None,
    cwd: Path = ROOT,
    accept: Container[int] = (0,),
) -> int:
    """Runs a command and returns its exit status. A status that is not in `accept` is an error."""
    words = [str(word) for word in command]
    sys.stdout.flush()
    env = os.environ | {"PYTHONUTF8": "1", **(env or {})}  # Windows would read text in a code page
    status = subprocess.run(words, env=env, cwd=cwd, check=False).returncode
    if status not in accept:
        raise DevError(f"{' '.join(words)[:200]} ended with status {status}")
    return status


def write_launcher(path: Path, lines: str) -> Path:
    script = f"#!/bin/sh\n{lines}"
    with install_lock("launcher"):
        if not path.exists() or path.read_text() != script:  # it may be running
            path.write_text(script)
            path.chmod(0o755)
    return path
