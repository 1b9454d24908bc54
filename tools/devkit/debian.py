"""Installs system tools, and unpacks Blender and Godot from Debian's packages into the cache."""

import os
import platform
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from .places import CACHE, DevError, install_lock, run, say, write_launcher

# Debian suites and the Blender that each holds. `sid` gets each new release.
SUITES = {"trixie": "4.3", "sid": "5.2 or newer"}
PACKAGES = "blender,dash,libc-bin,python3-numpy,python3-requests,libgl1,libegl1,libgl1-mesa-dri"
EXTRA_PACKAGES = {"trixie": "", "sid": ",python3-cattr"}
GODOT_PACKAGES = "godot,dash,libc-bin,libgl1,libegl1,libgl1-mesa-dri"


def is_debian() -> bool:
    return sys.platform == "linux" and Path("/etc/debian_version").exists()


def require(**packages_by_command: str) -> None:
    """Installs the packages of whichever commands are missing."""
    with install_lock("apt"):  # a command appears before its packages are ready
        if missing := [
            p for command, p in packages_by_command.items() if not shutil.which(command)
        ]:
            _install(" ".join(missing).split())


def _install(names: list[str]) -> None:
    if not is_debian():
        raise DevError(f"Please install: {', '.join(names)}")
    say(f"Installing with apt-get: {', '.join(names)}")
    apt = [
        *([] if os.geteuid() == 0 else ["sudo"]),
        "env",
        "DEBIAN_FRONTEND=noninteractive",
        "apt-get",
    ]
    run(*apt, "update", "-qq")
    run(*apt, "install", "-qq", "--yes", "--no-install-recommends", *names)


def blender_from(suite: str) -> Path:
    if not is_debian():
        raise DevError(
            "Blender 4.2 or newer was not found. Get it from https://www.blender.org/download/ "
            "and put it on PATH, or name it in BLENDER_EXECUTABLE."
        )
    contents = f"Blender {SUITES[suite]} (1.2 GB)"
    root = unpacked(f"debian-{suite}", contents, suite, PACKAGES + EXTRA_PACKAGES[suite])
    return _launcher(root, "blender")


def godot() -> Path:
    """Returns a launcher for Godot 4, which is unpacked from sid, since no other suite has it."""
    return _launcher(unpacked("godot-sid", "Godot (0.5 GB)", "sid", GODOT_PACKAGES), "godot")


def _launcher(root: Path, program: str) -> Path:
    """Writes a script that runs an unpacked program with the host's files and its own /usr."""
    require(bwrap="bubblewrap")
    libraries = f"/usr/lib/{platform.machine()}-linux-gnu"
    # Unpacking runs no package scripts, so nothing has linked BLAS and LAPACK into place.
    command = [
        *("bwrap", "--die-with-parent", "--dev-bind", "/", "/", "--bind", root / "usr", "/usr"),
        *("--setenv", "LD_LIBRARY_PATH", f"{libraries}/blas:{libraries}/lapack"),
        *("--setenv", "PATH", "/usr/bin", "--setenv", "LC_ALL", "C.UTF-8"),
    ]
    # A checkout under /usr would be hidden by the new /usr, so the working folder is bound again.
    return write_launcher(
        root / program,
        'case "$PWD" in /usr/*) here="$PWD" ;; *) here=/tmp ;; esac\n'
        f'exec {shlex.join(map(str, command))} --bind "$here" "$here" /usr/bin/{program} "$@"\n',
    )


def unpacked(name: str, contents: str, suite: str, packages: str, *options: str) -> Path:
    """Returns the cache folder of this name, and unpacks the packages into it on first use."""
    root = CACHE / name
    with install_lock(name):
        if not root.exists():
            say(f"Will unpack {contents} from Debian {suite} into {root}")
            _unpack(suite, packages, root, *options)
    return root


def _unpack(suite: str, packages: str, root: Path, *options: str) -> None:
    require(mmdebstrap="mmdebstrap debian-archive-keyring")
    partial = root.with_suffix(".partial")
    shutil.rmtree(partial, ignore_errors=True)
    partial.parent.mkdir(parents=True, exist_ok=True)
    validity = subprocess.check_output(
        ["apt-config", "dump", "Acquire::Check-Valid-Until"], text=True
    )
    run(
        *("mmdebstrap", "--quiet", "--variant=extract", *options),
        f"--mode={'root' if os.geteuid() == 0 else 'chrootless'}",
        *([f"--aptopt={validity.strip()}"] if validity.strip() else []),
        f"--include={packages}",
        *(suite, partial),
    )
    partial.rename(root)
