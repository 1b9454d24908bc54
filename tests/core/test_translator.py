"""The translator keeps a source readable, and refuses what lies outside its subset."""

import ast
import re
import tokenize

import pytest

from momentum_addon.blender.export.translator import SIMULATION, translate
from momentum_addon.blender.export.translator.program import OutsideSubset

SOURCES = [path for path in sorted(SIMULATION.rglob("*.py")) if path.stem != "__init__"]


@pytest.fixture(scope="module")
def scripts():
    return translate()


def script_of(scripts, source):
    return scripts[source.relative_to(SIMULATION).with_suffix(".gd").as_posix()]


def test_every_comment_and_docstring_is_kept(scripts):
    lost, count = [], 0
    for source in SOURCES:
        with source.open("rb") as file:
            tokens = list(tokenize.tokenize(file.readline))
        notes = [token.string for token in tokens if token.type == tokenize.COMMENT]
        for node in ast.walk(ast.parse(source.read_bytes())):
            if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
                notes += (ast.get_docstring(node) or "").splitlines()
        count += len(notes)
        script = script_of(scripts, source)
        lost += [note for note in notes if note not in script and "# fmt:" not in note]
    assert count > 500
    assert lost == []


def test_every_function_and_variable_keeps_its_name(scripts):
    for source in SOURCES:
        names = set()
        for node in ast.walk(ast.parse(source.read_bytes())):
            if isinstance(node, ast.FunctionDef):
                names.add(node.name)
            elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                names.add(node.id)
        assert names - set(re.findall(r"\w+", script_of(scripts, source))) <= {"__init__", "_"}


def test_the_simulation_holds_no_vector_of_32_bits(scripts):
    assert not [name for name, text in scripts.items() if re.search("Vector[234]|Float32", text)]


def in_function(*lines):
    head = "def step(items: list[float], size: float) -> None:"
    return "\n".join(["", head, *(f"    {line}" for line in lines)])


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("\n\nimport numpy", "import numpy"),
        ("\n\nfrom itertools import product", "itertools"),
        ("\n\nfrom ..common import arrays", "import of arrays"),
        ("\n\ndef step(size) -> None: pass", "type annotation"),
        ("\n\ndef step(size: set[int]) -> None: pass", "set[int]"),
        ("\n\ndef step(*sizes: float) -> None: pass", "parameters"),
        ("\n\nclass Error(ValueError): pass", "ValueError"),
        ("\nclass Box:\n    def __eq__(self, other: int) -> bool: return True", "special"),
        (in_function("total = sum(a for a in items)"), "sum("),
        (in_function("order = lambda a: a"), "lambda"),
        (in_function("def inner() -> None: pass"), "inner"),
        (in_function("yield size"), "yield"),
        (in_function("table = {1: 2}"), "table"),
        (in_function("first, *rest = items"), "rest"),
        (in_function("size = max(*items)"), "max"),
        (in_function("size = max(items, key=abs)"), "max"),
        (in_function("items.sort()"), "sort"),
        (in_function("size = getattr(items, 'real')"), "getattr"),
        (in_function("with size: pass"), "with"),
        (in_function("try: pass", "except ValueError: size = 0.0"), "try"),
        (in_function("for size in items: pass", "else: size = 0.0"), "for"),
        (in_function("for a, b in zip(items, items): pass"), "zip"),
        (in_function("back = items[::-1]"), "back"),
        (in_function("size = 1 << 3"), "operator"),
        (in_function("name = f'{size:.2f}'"), "format"),
        (in_function("either = size or size > 1"), "bool()"),
        (in_function("mixed = items if size else size"), "do not mix"),
        (in_function("size = unheard_of"), "unheard_of"),
        (in_function("is_same = items is items"), "=="),
        (in_function("size = -0.0"), "each 0.0"),
        (in_function("global size"), "global"),
    ],
)
def test_what_lies_outside_the_subset_is_refused_by_file_and_line(tmp_path, source, cause):
    (tmp_path / "car.py").write_text(source, "utf-8")
    with pytest.raises(OutsideSubset) as refusal:
        translate(tmp_path)
    place, _, words = str(refusal.value).partition(": cannot translate ")
    assert place == f"{tmp_path / 'car.py'}:3"
    assert cause in words
