"""Times each piece of work beside its baseline. Run it with `python3 tools/dev.py bench`."""

import importlib
import sys
from pathlib import Path

import bpy

HERE = Path(__file__).parent
sys.path[:0] = [str(HERE), str(HERE.parent / "tests")]


def main() -> None:
    names = sys.argv[sys.argv.index("--") + 1 :]
    print(f"Blender {bpy.app.version_string}\n")
    print("| Work | Cost | Baseline | Cost | Ratio |\n|---|---|---|---|---|")
    for name in names or sorted(path.stem[6:] for path in HERE.glob("bench_*.py")):
        for result in importlib.import_module(f"bench_{name}").run():
            print(result.row(), flush=True)


if __name__ == "__main__":
    main()
