"""The source stays easy to find one's way in. The order of its folders is lint's to check."""

import ast
from collections import Counter, defaultdict

from support.reference import ROOT

MOST_MODULES = 15
MODULES = [
    path.relative_to(ROOT)
    for top in ("momentum_addon", "operators", "panels")
    for path in (ROOT / top).rglob("*.py")
    if path.name != "__init__.py"
]


def test_no_folder_is_crowded():
    counts = Counter(path.parent.as_posix() for path in MODULES)
    assert counts["momentum_addon/track/ribbon"] > 0
    assert {folder: count for folder, count in counts.items() if count > MOST_MODULES} == {}


def test_no_class_name_has_two_meanings():
    homes = defaultdict(list)
    for path in MODULES:
        for node in ast.walk(ast.parse((ROOT / path).read_text("utf-8"))):
            if isinstance(node, ast.ClassDef):
                homes[node.name.lstrip("_")].append(path.as_posix())
    assert homes["Block"] == ["momentum_addon/track/ribbon/blocks.py"]
    assert {name: paths for name, paths in homes.items() if len(paths) > 1} == {}
