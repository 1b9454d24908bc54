"""Translated Python gives in Godot what it gives in Python, where the two languages differ."""

from inspect import getmembers, isfunction
from pathlib import Path

import pytest
from godot.subset import cases

from momentum_addon.blender.export.translator import translate
from support.game import Game

HERE = Path(__file__).parent
CASES = dict(getmembers(cases, isfunction))


@pytest.fixture(scope="module")
def answers(tmp_path_factory):
    """In a project whose own global classes have the names of ours."""
    folder = tmp_path_factory.mktemp("translated") / "project"
    folder.mkdir()
    files = translate(HERE / "subset") | {"project.godot": ""}
    files |= {f"own_{name}.gd": f"class_name {name}\n" for name in ("Shapes", "Dot", "Side")}
    for name, text in files.items():
        (folder / name).write_text(text, "utf-8")
    Game(folder).godot("--import")
    return Game(folder).ask(HERE / "call_all.gd", list(CASES), frames=10)


@pytest.mark.parametrize("name", CASES)
def test_godot_gives_what_python_gives(answers, name):
    assert answers[name] == CASES[name]()
