"""Wraps an official `bpy` wheel as a Blender, to test the releases that Debian does not have.

The wheels are for x86-64 and Python 3.11, so they run on Debian 12's Python and libraries for
that processor: directly on it, and through box64 on any other.
"""

import platform
import shlex
from pathlib import Path

from . import debian, packages
from .blender import Blender
from .places import PROFILES, DevError, write_launcher

# The long-term releases, and the numpy that each ships.
NUMPY = {"4.2": "1.24.3", "4.5": "1.26.4"}
SYSTEM_PACKAGES = (
    "python3,libgomp1,libsm6,libx11-6,libxfixes3,libxi6,libxkbcommon0,libxrender1,libxxf86vm1,"
    "libgl1,libegl1,libgl1-mesa-dri"
)
# box64 would look for these among the host's libraries.
EMULATED_LIBRARIES = (
    "libX11.so.6:libXau.so.6:libXdmcp.so.6:libXext.so.6:libXfixes.so.3:libXi.so.6:libXrender.so.1:"
    "libXxf86vm.so.1:libxcb.so.1:libxkbcommon.so.0:libGL.so.1:libGLX.so.0"
)
BOX64_OPTIONS = {
    "LOG": 0,
    "NOBANNER": 1,
    "NORCFILES": 1,
    "PREFER_EMULATED": 1,
    "EMULATED_LIBS": EMULATED_LIBRARIES,
    # NaNs, rounding and precision as on x86-64, which the defaults give up for speed.
    "DYNAREC_FASTNAN": 0,
    "DYNAREC_FASTROUND": 0,
    "DYNAREC_X87DOUBLE": 1,
    "SYNC_ROUNDING": 1,
    "DYNAREC_STRONGMEM": 1,  # threads rely on the order of x86-64's writes
    "AVX": 0,  # Blender needs none, and Arm's registers are half as wide
    "DYNAREC_CALLRET": 1,  # faster returns
    "DYNACACHE": 0,  # it saves no time here, and would write outside our cache
}


def blender_from(version: str) -> Blender:
    if not debian.is_debian():
        raise DevError("The wheels run on Debian's packages, so this needs Debian or Ubuntu")
    root = debian.unpacked(
        "amd64-bookworm", "Python 3.11 (0.4 GB)", "bookworm", SYSTEM_PACKAGES, "--arch=amd64"
    )
    wheel = packages.for_x86_64("bpy", f"bpy=={version}.*", f"numpy=={NUMPY[version]}")
    libraries = [root / folder / "x86_64-linux-gnu" for folder in ("lib", "usr/lib")]
    command = [
        *("env", "-u", "PYTHONDONTWRITEBYTECODE", f"PYTHONPYCACHEPREFIX={root / 'bytecode'}"),
        *(f"PYTHONHOME={root / 'usr'}", f"LIBGL_DRIVERS_PATH={libraries[1] / 'dri'}"),
        f"__EGL_VENDOR_LIBRARY_DIRS={root / 'usr/share/glvnd/egl_vendor.d'}",
        *(_loader(libraries) if platform.machine() == "x86_64" else _emulator(libraries, wheel)),
        *(root / "usr/bin/python3.11", "-P", Path(__file__).with_name("wheel_main.py"), wheel),
    ]
    PROFILES.mkdir(parents=True, exist_ok=True)
    lines = f'exec {shlex.join(map(str, command))} "$0" "$@"\n'
    return Blender(str(write_launcher(PROFILES / f"bpy-{version}", lines)))


def _loader(libraries: list[Path]) -> list[object]:
    """Returns the command words that start a program with these folders of libraries. The first
    folder has libc."""
    loader = next(libraries[0].glob("ld-linux-*"))
    return [loader, "--library-path", ":".join(map(str, libraries))]


def _emulator(libraries: list[Path], wheel: Path) -> list[object]:
    """Returns the variables and command words that start an x86-64 program on another processor."""
    root = debian.unpacked("box64-sid", "box64 (0.1 GB)", "sid", "box64,libbsd0")
    # box64 does not find the libraries that a wheel's own libraries need.
    folders = [wheel / "numpy.libs", wheel / "bpy/lib", *libraries]
    options = BOX64_OPTIONS | {"LD_LIBRARY_PATH": ":".join(map(str, folders))}
    return [
        "MOMENTUM_EMULATED=1",
        *(f"BOX64_{name}={value}" for name, value in options.items()),
        *_loader([root / f"usr/lib/{platform.machine()}-linux-gnu"]),
        root / "usr/bin/box64",
    ]
