"""Remakes the README's pictures from the showcase."""

import shutil
from collections.abc import Sequence

from . import debian, packages
from .blender import Blender
from .places import BUILD, ROOT, DevError, run, say

PICTURES = {"showcase": "showcase.jpg", "driving": "driving.jpg", "lap": "lap.gif"}
MAX_BYTES = 5_000_000  # together
SCRIPTS = ROOT / "tools" / "pictures"


def pictures(blender: Blender, names: Sequence[str]) -> None:
    if unknown := set(names) - set(PICTURES):
        raise DevError(f"No picture is called {min(unknown)}; there are {', '.join(PICTURES)}")
    for name in names or PICTURES:
        say(f"Making docs/images/{PICTURES[name]}")
        folder = BUILD / "pictures" / name
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        if name == "driving":
            debian.require(Xvfb="xvfb", xdotool="xdotool")
        else:
            blender.run_script(SCRIPTS / "renders.py", name, folder)
        env = {"PYTHONPATH": str(ROOT / "tests"), "BLENDER_EXECUTABLE": blender.executable}
        env["MOMENTUM_SCREENSHOTS"] = str(folder)
        run(packages.python_with("test"), SCRIPTS / "finish.py", name, folder, env=env)
    files = (ROOT / "docs" / "images" / name for name in PICTURES.values())
    if (size := sum(file.stat().st_size for file in files if file.exists())) > MAX_BYTES:
        raise DevError(f"The pictures take {size:,} bytes; the limit is {MAX_BYTES:,}")
