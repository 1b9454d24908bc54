"""Remakes the pictures in docs/images/."""

import shutil
from collections.abc import Sequence

from . import debian, packages, testing
from .blender import Blender
from .places import BUILD, ROOT, DevError, run, say

RENDERS = ("showcase", "lap", "mountain-pass", "themes")
SCREENSHOTS = ("driving", "tutorial", "set-aside", "kit", "game", "figure")
RACING = ("hud", "panels", "vehicles", "props", "film", "level")
PICTURES = (*RENDERS, *SCREENSHOTS, *RACING)
MAX_BYTES = 5_000_000  # together
SCRIPTS = ROOT / "tools" / "pictures"
OWN_SCRIPTS = {"tutorial": "tutorial.py", "kit": "kit_tutorial.py", "game": "game.py"}
OWN_SCRIPTS |= dict.fromkeys(RACING, "racing.py") | {"figure": "figures.py"}


def pictures(blender: Blender, names: Sequence[str]) -> None:
    if unknown := set(names) - set(PICTURES):
        raise DevError(f"No picture is called {min(unknown)}; there are {', '.join(PICTURES)}")
    for name in names or PICTURES:
        say(f"Making the pictures of {name} in docs/images/")
        folder = BUILD / "pictures" / name
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        if name in RENDERS:
            blender.run_script(SCRIPTS / "renders.py", name, folder)
        else:
            debian.require(Xvfb="xvfb", xdotool="xdotool")
        env = {"PYTHONPATH": str(ROOT / "tests"), "BLENDER_EXECUTABLE": blender.executable}
        env["MOMENTUM_SCREENSHOTS"] = str(folder)
        if name == "panels":
            debian.require(**{"chromium-headless-shell": "chromium-headless-shell"})
        if name == "game" or name in RACING:
            env = (testing.prepare("godot", blender) or {}) | env
        script = SCRIPTS / OWN_SCRIPTS.get(name, "finish.py")
        run(packages.python_with("test"), script, name, folder, env=env)
    files = (ROOT / "docs" / "images").iterdir()
    if (size := sum(file.stat().st_size for file in files)) > MAX_BYTES:
        raise DevError(f"The pictures take {size:,} bytes; the limit is {MAX_BYTES:,}")
