"""The manual names only what exists, and its examples run."""

import math
import re
import shlex

import bpy
import pytest

from support.reference import ROOT
from support.scene import addon

PAGES = {path: path.read_text("utf-8") for path in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]}
EVERYTHING = "\n".join(PAGES.values())


def headings(page):
    titles = re.findall(r"^#+ (.*)", PAGES[page], re.MULTILINE)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def test_links_lead_somewhere_and_every_page_and_picture_has_one():
    reached = {ROOT / "README.md"}
    for page, text in PAGES.items():
        for name, heading in re.findall(r"]\((?!https:)([^)#]*)#?([^)]*)\)", text):
            target = (page.parent / name).resolve() if name else page
            assert target.is_file(), f"{page.name}: {name}"
            assert not heading or heading in headings(target), f"{page.name}: {name}#{heading}"
            reached.add(target)
    assert not {*PAGES, *ROOT.glob("docs/images/*")} - reached


def test_command_lines_parse():
    parser, verbs = addon("cli.main").make_parser()
    lines = re.findall(r"^blender .*--command momentum ([a-z].*)", EVERYTHING, re.MULTILINE)
    assert len(lines) > 5
    for line in lines:
        parser.parse_args(shlex.split(line))
    options = set(re.findall(r"--[\w-]+", "".join(verb.format_help() for verb in verbs.values())))
    for page, text in PAGES.items():
        if page.name not in ("CONTRIBUTING.md", "architecture.md", "performance.md"):
            ours = re.sub(r"(?m)^godot .*?( -- |$)", " ", text)  # less Godot's own options
            named = set(re.findall(r"[` \[](--[a-z][\w-]*)", ours))
            assert named <= options | {"--background", "--command"}, page.name


def test_operators_take_the_arguments_shown():
    calls = re.findall(r"bpy\.ops\.momentum\.(\w+)\((.*)\)", EVERYTHING)
    assert calls
    for name, arguments in calls:
        properties = getattr(bpy.ops.momentum, name).get_rna_type().properties
        for argument, item in re.findall(r"(\w+)=(?:'(\w+)')?", arguments):
            assert argument in properties, name
            assert not item or item in properties[argument].enum_items, name


@pytest.mark.parametrize(
    "page", [p for p in PAGES if "```python" in PAGES[p]], ids=lambda p: p.stem
)
def test_python_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    bpy.ops.momentum.add_circuit()
    addon("blender.edit.sections").add_section(bpy.context.object, 0, 2, 4).name = "Loop"
    for example in re.findall(r"```python\n(.*?)```", PAGES[page], re.DOTALL):
        exec(example, {"bpy": bpy, "math": math, "track": bpy.context.object})
