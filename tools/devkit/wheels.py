"""Makes a Blender of an official `bpy` wheel, which Debian's builds cannot stand in for.

The wheels are for x86-64 and Python 3.11, so they run on Debian 12's Python and libraries for
that processor: directly on it, and through qemu on any other.
"""

import platform
import shlex
from pathlib import Path

from . import debian, packages
from .blender import Blender
from .places import CACHE, PROFILES, DevError, say, write_launcher

# The long-term releases, and the numpy that each ships.
NUMPY = {"4.2": "1.24.3", "4.5": "1.26.4"}
SYSTEM_PACKAGES = (
    "python3,libgomp1,libsm6,libx11-6,libxfixes3,libxi6,libxkbcommon0,libxrender1,libxxf86vm1,"
    "libgl1,libegl1,libgl1-mesa-dri"
)


def blender_from(version: str) -> Blender:
    if not debian.is_debian():
        raise DevError("The wheels run on Debian's packages, so this needs Debian or Ubuntu")
    root = CACHE / "amd64-bookworm"
    if not root.exists():
        say(f"Will unpack Python 3.11 from Debian bookworm into {root} (about 0.4 GB)")
        debian.unpack("bookworm", SYSTEM_PACKAGES, root, "--arch=amd64")
    wheel = packages.for_x86_64("bpy", f"bpy=={version}.*", f"numpy=={NUMPY[version]}")
    libraries = [root / folder / "x86_64-linux-gnu" for folder in ("lib", "usr/lib")]
    command = [
        *("env", "-u", "PYTHONDONTWRITEBYTECODE", f"PYTHONPYCACHEPREFIX={root / 'bytecode'}"),
        *(f"PYTHONHOME={root / 'usr'}", f"LIBGL_DRIVERS_PATH={libraries[1] / 'dri'}"),
        f"__EGL_VENDOR_LIBRARY_DIRS={root / 'usr/share/glvnd/egl_vendor.d'}",
        *_emulator(),
        *(libraries[0] / "ld-linux-x86-64.so.2", "--library-path", ":".join(map(str, libraries))),
        *(root / "usr/bin/python3.11", "-P", Path(__file__).with_name("wheel_main.py"), wheel),
    ]
    PROFILES.mkdir(parents=True, exist_ok=True)
    lines = f'exec {shlex.join(map(str, command))} "$0" "$@"\n'
    return Blender(str(write_launcher(PROFILES / f"bpy-{version}", lines)))


def _emulator() -> list[str]:
    if platform.machine() == "x86_64":
        return []
    debian.require(**{"qemu-x86_64-static": "qemu-user-static"})
    # Nehalem is the oldest processor that Blender runs on.
    return ["MOMENTUM_EMULATED=1", "qemu-x86_64-static", "-cpu", "Nehalem"]
