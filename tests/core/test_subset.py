"""The simulation keeps to a plain subset of Python, so that it can be translated for an engine."""

import ast

import pytest

from support.reference import ROOT

FOLDER = ROOT / "momentum_addon" / "sim"
READER = FOLDER / "road" / "track_json.py"  # it runs once, on dictionaries, and never in a step
MODULES = {"math", "bisect", "enum", "typing", "dataclasses", "collections.abc"}
FORBIDDEN = (
    *(ast.Yield, ast.YieldFrom, ast.GeneratorExp, ast.Lambda, ast.Starred, ast.Try, ast.With),
    *(ast.Dict, ast.DictComp, ast.Set, ast.SetComp, ast.Global, ast.Nonlocal, ast.Import),
)
REFLECTION = {"getattr", "setattr", "hasattr", "isinstance", "type", "vars", "fields", "replace"}


def breaches(source, whole=True):
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and not node.level and node.module not in MODULES:
            yield f"{node.lineno}: imports {node.module}"
        elif isinstance(node, ast.Import) or (whole and isinstance(node, FORBIDDEN)):
            yield f"{node.lineno}: {type(node).__name__}"
        elif whole and isinstance(node, ast.Call):
            name = getattr(node.func, "id", None) or getattr(node.func, "attr", "")
            if name.lstrip("_") in REFLECTION:
                yield f"{node.lineno}: calls {name}"
        elif whole and isinstance(node, ast.FunctionDef):
            for inner in list(ast.walk(node))[1:]:
                raises = isinstance(inner, ast.Raise) and node.name != "__init__"
                if raises or isinstance(inner, ast.FunctionDef):
                    yield f"{inner.lineno}: {type(inner).__name__} in {node.name}"


@pytest.mark.parametrize(
    "path", sorted(FOLDER.rglob("*.py")), ids=lambda path: path.relative_to(FOLDER).as_posix()
)
def test_it_keeps_to_the_subset(path):
    assert list(breaches(path.read_text("utf-8"), whole=path != READER)) == []


@pytest.mark.parametrize(
    "source",
    [
        "import numpy",
        "from itertools import product",
        "x = sum(a for a in b)",
        "def f():\n def g(): pass",
        "def step():\n raise ValueError",
        "a._replace(b=1)",
    ],
)
def test_what_lies_outside_the_subset_is_found(source):
    assert list(breaches(source))
