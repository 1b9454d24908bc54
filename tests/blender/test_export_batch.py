"""The command and the operator, with real background Blenders."""

import json
import os
import signal
import sys
import tempfile
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import bpy
import pytest

from support import scene
from support.levels import contents, l_track, save, textured
from support.scene import addon

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="finds processes through /proc")


@pytest.fixture
def export(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "scratch"))
    yield lambda *words: addon("cli.main").main(["export", *map(str, words)])
    assert not list((tmp_path / "scratch").iterdir())


def workers():
    """The processes that this one has started."""
    lists = Path("/proc/self/task").glob("*/children")
    return [int(pid) for children in lists for pid in children.read_text().split()]


@contextmanager
def signaled_while_writing(scratch, number):
    """Signals the worker once it has written part of a track."""
    over = threading.Event()

    def watch():
        while not over.wait(0.002):
            if any(scratch.glob("*/*/0/*.glb")):
                (pid,) = workers()
                os.kill(pid, number)
                return

    thread = threading.Thread(target=watch)
    thread.start()
    try:
        yield
    finally:
        over.set()
        thread.join()


def test_bad_files_get_one_message_each_and_the_rest_go_on(export, tmp_path, capsys):
    save(tmp_path / "empty.blend")
    (tmp_path / "text.blend").write_text("not a scene")
    l_track()
    l_track("Broken").data.splines.clear()
    script = bpy.data.texts.new("startup.py")
    script.write(f"open({str(tmp_path / 'ran')!r}, 'w').close()")
    script.use_module = True
    before = save(tmp_path / "good.blend").read_bytes()
    capsys.readouterr()
    files = ["missing.blend", "empty.blend", "text.blend", "none*.blend", "good.blend"]
    assert export(*files, "--out", "out", "--json", "report.json") == 1

    printed = capsys.readouterr()
    causes = [
        "No such file",
        "has no tracks",
        "cannot open it",
        "No such file",
        "Broken: The curve",
    ]
    for line, file, cause in zip(printed.err.splitlines(), files, causes, strict=True):
        assert file in line and cause in line
    assert "[5/5] good.blend" in printed.out
    assert printed.out.splitlines()[-1].startswith("Exported 1 track in")
    report = json.loads((tmp_path / "report.json").read_text())
    assert [failure["file"] for failure in report["failures"]] == files
    (track,) = report["tracks"]
    assert sorted(track["outputs"]) == sorted(f"out/{name}" for name in contents(tmp_path / "out"))
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["good"]
    assert (tmp_path / "good.blend").read_bytes() == before
    assert not (tmp_path / "ran").exists()


def test_names_never_collide_and_two_processes_write_the_same_bytes(export, tmp_path):
    for name in ("../x", "..\\x", "CON", "a", "A", "サーキット"):
        l_track(name)
    for file in ("one/same.blend", "two/same.blend", f"two/{'長' * 80}.blend"):
        save(tmp_path / "in" / file)
    assert export("in", "--out", "out", "--jobs", 2, "--target", "godot") == 0
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == [
        "same",
        "same-2",
        "長" * 40,
    ]
    stems = {path.stem for path in (tmp_path / "out/same").glob("*.glb")}
    assert stems == {"_x", "_x-2", "_CON", "A", "a-2", "サーキット"}
    assert len(list(tmp_path.rglob("*.glb"))) == 18
    first, *others = (contents(folder) for folder in (tmp_path / "out").iterdir())
    assert others == [first, first]


def test_long_names_that_differ_only_at_the_end_stay_apart():
    names = addon("blender.export.disk.files").Names()
    first, second = (names.claim("x" * 199 + end) for end in "ab")
    assert first != second
    assert len(second) < 130


def test_folders_and_patterns_find_each_blend_file_once(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("a.blend", "a.blend1", "[v2]/b.BLEND", "[v2]/deep/c.blend", ".trash/d.blend"):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).touch()

    def found(*wanted):
        return [path.as_posix() for path in addon("cli.batch").find_files(list(map(Path, wanted)))]

    assert found(".") == ["[v2]/b.BLEND", "[v2]/deep/c.blend", "a.blend"]
    assert found("[v2]") == ["[v2]/b.BLEND", "[v2]/deep/c.blend"]
    assert found("a*", tmp_path / "a.blend", "**/c.blend") == ["a.blend", "[v2]/deep/c.blend"]


@on_linux
@pytest.mark.parametrize(("fate", "cause"), [("SIGKILL", "crashed"), ("SIGSTOP", "stopped after")])
def test_a_kill_or_a_hang_leaves_the_last_export_whole(export, tmp_path, capsys, fate, cause):
    l_track()
    save(tmp_path / "second.blend")
    scene.make_track(scene.reference_curve("corkscrew"))  # keeps it writing for a while
    save(tmp_path / "first.blend")
    timeout = 600
    if fate == "SIGSTOP":  # it is waited out, so it is as short as this machine allows
        started = time.monotonic()
        assert export("first.blend", "--out", "trial") == 0
        timeout = 3 * (time.monotonic() - started)
    previous = {"Track.glb": b"old", "Track.track.json": b"old"}
    (tmp_path / "out/first").mkdir(parents=True)
    for name, data in previous.items():
        (tmp_path / "out/first" / name).write_bytes(data)
    with signaled_while_writing(tmp_path / "scratch", getattr(signal, fate)):
        assert export("first.blend", "second.blend", "--out", "out", "--timeout", timeout) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert "first.blend" in line and cause in line
    assert contents(tmp_path / "out/first") == previous
    assert (tmp_path / "out/second/Track.glb").exists()
    assert workers() == []


@on_linux
def test_an_unwritable_folder_is_refused_before_any_work(export, tmp_path, capsys):
    l_track()
    save(tmp_path / "a.blend")
    (tmp_path / "locked").mkdir(mode=0o555)
    tmp_path.chmod(0o755)
    addon("cli.main")
    user = os.geteuid()
    os.seteuid(user or 65534)  # root may write anywhere
    try:
        status = export("a.blend", "--out", "locked")
    finally:
        os.seteuid(user)
    assert status == 1
    assert capsys.readouterr().err == "Error: Cannot write locked: Permission denied\n"


def test_without_files_it_takes_the_open_one(export, tmp_path):
    assert export("--out", "out") == 2
    l_track()
    save(tmp_path / "open.blend")
    assert export("--out", "out", "--target", "obj") == 0
    assert (tmp_path / "out/open/Track.obj").exists()


def test_the_operator_writes_unsaved_work_and_changes_nothing(export, tmp_path):
    curve = l_track()
    image = bpy.data.images.new("Beside", 4, 4)
    save(tmp_path / "level.blend")
    image.save(filepath=str(tmp_path / "beside.png"))
    material = textured("Mine", bpy.data.images.load("//beside.png"))
    scene.chunks(curve)[0].material_slots[0].material = material
    scene.chunks(curve)[1].select_set(True)
    bpy.ops.object.mode_set(mode="EDIT")
    curve.data.splines[0].points[0].co.y = -50
    settings = bpy.context.scene.momentum.export
    settings.folder = "//out"

    def state():
        context, paths = bpy.context, [image.filepath for image in bpy.data.images]
        selection = context.selected_objects, context.active_object, context.mode
        return scene.census(), selection, bpy.data.filepath, paths

    before = state()
    assert bpy.ops.momentum.export(target="UNITY") == {"FINISHED"}
    assert state() == before
    assert (settings.folder, settings.target) == ("//out", "UNITY")
    written = contents(tmp_path / "out/level")
    assert written["textures/Track/beside.png"] == (tmp_path / "beside.png").read_bytes()
    assert json.loads(written["Track.track.json"])["paths"][0]["position"][0] == [10, 5, 50]


@pytest.mark.parametrize(
    ("folder", "cause"), [("", "Choose a folder"), ("//out", "save that first")]
)
def test_the_operator_says_why_it_has_nowhere_to_write(folder, cause):
    l_track()
    bpy.context.scene.momentum.export.folder = folder
    with pytest.raises(RuntimeError, match=cause):
        bpy.ops.momentum.export()
