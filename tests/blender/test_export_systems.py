"""What differs on Windows and macOS, as far as Linux can be made to behave like them."""

import errno
import io
import json
import os
import struct
import sys
import tempfile
from pathlib import Path

import bpy
import pytest

from support import scene
from support.levels import contents, export_here, l_track, save, textured
from support.scene import addon, momentum

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="imitates the other systems")


@pytest.fixture(autouse=True)
def temporary(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (folder := tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


def wear_picture(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    bpy.data.images.new("Made", 4, 4).save(filepath=str(path))
    image = bpy.data.images.load(str(path))
    scene.chunks(l_track())[0].material_slots[1].material = textured("Mine", image)
    return image


@pytest.mark.parametrize("relative", ["//../art/a.png", "//..\\art\\a.png"])
def test_a_texture_is_found_where_blender_finds_it(tmp_path, relative):
    """Blender takes `..` from the path as written, and the system from where a link leads."""
    (tmp_path / "private/levels").mkdir(parents=True)
    (tmp_path / "levels").symlink_to(tmp_path / "private/levels")
    image = wear_picture(tmp_path / "art/a.png")
    source = save(tmp_path / "levels/a.blend")
    image.filepath = relative
    (outcome,) = export_here(save(source), "obj")
    assert outcome.error is None
    assert (tmp_path / "levels/obj/0/textures/Track/a.png").exists()


def test_a_folder_that_denies_access_is_tried_once(tmp_path, monkeypatch):
    """On Windows `os.access` calls any folder writable, so `mkdtemp` takes a refusal for a name
    that is taken. That is the error which it retries everywhere."""
    tried, mkdir = [], os.mkdir

    def refuse(path, *arguments):
        if Path(path).parent != tmp_path:
            return mkdir(path, *arguments)
        tried.append(path)
        raise FileExistsError(errno.EACCES, "Access is denied", path)

    monkeypatch.setattr(os, "mkdir", refuse)
    with pytest.raises(OSError, match="Access is denied") as raised:
        addon("blender.export.disk.files").require_writable(tmp_path)
    assert (len(tried), raised.value.filename) == (1, str(tmp_path))


def test_outputs_get_the_permissions_that_their_folder_hands_down(tmp_path):
    (team := tmp_path / "team").mkdir()
    owner, group, others = (1, 7, -1), (4, 7, -1), (32, 0, -1)
    rules = b"".join(struct.pack("<HHi", *rule) for rule in (owner, group, others))
    os.setxattr(team, "system.posix_acl_default", struct.pack("<I", 2) + rules)
    l_track()
    assert momentum("export", save(tmp_path / "a.blend"), "--out", team, "--json", team / "r") == 0
    assert {oct(p.stat().st_mode & 0o777) for p in team.rglob("*") if p.is_file()} == {"0o660"}
    # Windows hands down the rules of every folder on the way, so none may be private.
    with addon("blender.export.disk.files").staged(team) as stage:
        assert stage.parent.stat().st_mode & 0o777 == 0o770


def test_other_users_cannot_read_a_temporary_copy():
    with addon("common.scratch").scratch_folder() as folder:
        assert folder.stat().st_mode & 0o077 == 0


def test_temporary_files_that_are_locked_fail_nothing(tmp_path, temporary, monkeypatch):
    """As while a virus scanner reads them: they can be neither deleted nor moved."""
    rename = os.rename

    def locked(path, *_, **__):
        raise OSError(errno.EBUSY, "In use by another process", path)

    def rename_if_free(path, target):
        (locked if Path(path).is_relative_to(temporary) else rename)(path, target)

    l_track()
    with monkeypatch.context() as patch:
        for name, function in (("unlink", locked), ("rmdir", locked), ("rename", rename_if_free)):
            patch.setattr(os, name, function)
        assert bpy.ops.momentum.export(directory=str(tmp_path)) == {"FINISHED"}
        assert momentum("generate", "--length", 1500, "--out", "a.blend") == 0
    assert Path("untitled/Track.glb").exists() and Path("a.blend").exists()


@pytest.mark.parametrize(
    ("program", "cause"),
    [
        (None, "No such file or directory"),
        ("echo 'libtbb.so: not found' >&2; exit 127", "status 127: libtbb.so: not found"),
    ],
)
def test_a_worker_that_cannot_start_says_why(tmp_path, monkeypatch, program, cause):
    blender, workers = tmp_path / "blender", addon("blender.export.worker_process")
    if program:
        blender.write_text(f"#!/bin/sh\n{program}\n")
        blender.chmod(0o755)
    monkeypatch.setattr(workers, "_command", lambda: [str(blender)])
    assert momentum("export", "a.blend", "b.blend", "--out", "out", "--json", "report") == 1
    failures = json.loads(Path("report").read_bytes())["failures"]
    assert len(failures) == 2
    for failure in failures:
        assert failure["message"].startswith("Cannot start a background Blender")
        assert failure["message"].endswith(cause)


def test_a_worker_leaves_the_users_extensions_alone(tmp_path, monkeypatch):
    """If it enabled Momentum as an add-on, Blender would delete the wheels of all others."""
    packages = "python{}.{}/site-packages".format(*sys.version_info)
    (wheel := tmp_path / f"extensions/.local/lib/{packages}/a-1.dist-info").mkdir(parents=True)
    (wheel / "RECORD").write_text("a-1.dist-info/RECORD,,")
    theirs = contents(tmp_path / "extensions")
    monkeypatch.setenv("BLENDER_USER_EXTENSIONS", str(tmp_path / "extensions"))
    repository = Path(addon("cli").__file__).parents[3]
    before = set(repository.iterdir())
    l_track()
    assert momentum("export", save(tmp_path / "a.blend"), "--out", "out") == 0
    assert contents(tmp_path / "extensions") == theirs
    assert set(repository.iterdir()) == before


def publish(tmp_path, files, inputs=()):
    for name, text in (files | {"T.track.json": "{}"}).items():
        (path := tmp_path / "finished" / name).parent.mkdir(exist_ok=True)
        path.write_text(text)
    outputs = addon("blender.export.disk.outputs")
    try:
        return outputs.publish(path.parent, tmp_path / "out", tmp_path / "a.blend", inputs)[1]
    finally:
        for left in path.parent.iterdir():
            left.unlink()


def test_a_texture_whose_name_changed_only_in_case_is_replaced(tmp_path):
    publish(tmp_path, {"ice.png": "old"})
    Path("out/Ice.png").hardlink_to("out/ice.png")  # one file by both names, as case is ignored
    assert publish(tmp_path, {"Ice.png": "new"}) == []
    assert contents(Path("out")) == {"Ice.png": b"new", "T.track.json": b"{}"}


@pytest.mark.parametrize("spelling", ["CAF\xc9.png", "cafe\u0301.png"])
def test_an_input_is_known_however_its_name_is_spelled(tmp_path, spelling):
    publish(tmp_path, {"caf\xe9.png": "old"})
    (texture := Path("out", spelling)).hardlink_to("out/caf\xe9.png")
    with pytest.raises(addon("common.findings").MomentumError, match="is also an input"):
        publish(tmp_path, {"caf\xe9.png": "new"}, [texture])


@pytest.mark.parametrize("name", ["nul.x", "COM\xb9", "lpt\xb3 .a", "CONIN$", "conout$"])
def test_no_file_is_named_after_a_device(name):
    assert addon("blender.export.disk.files").Names().claim(name) == f"_{name}"


def test_a_name_that_the_console_cannot_show_is_escaped(tmp_path, monkeypatch):
    l_track("サ")
    save(tmp_path / "a.blend")
    monkeypatch.setattr(sys, "stdout", console := io.TextIOWrapper(io.BytesIO(), "cp1252"))
    addon("cli")._run(["check", "a.blend"])
    console.flush()
    assert rb"a.blend: \u30b5: " in console.buffer.getvalue()


def test_a_tilde_is_the_home_folder_though_the_shell_left_it(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    assert momentum("generate", "--length", 1500, "--out", "~/a.blend") == 0
    assert momentum("race", "~/a.blend", "--cars", 1, "--laps", 1, "--json", "~race.json") == 0
    assert contents(tmp_path).keys() == {"home/a.blend", "~race.json"}
