"""The zip, installed in an empty profile and used from the command line."""

import ast
import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tomllib
import zipfile
from pathlib import Path

import jsonschema
import pytest

from support.programs import assert_valid_glb
from support.reference import CIRCUITS, ROOT, oval_csv

SPA = CIRCUITS / "tum/tracks/Spa.csv"
SCHEMA = json.loads((ROOT / "docs/track.schema.json").read_bytes())
SAMPLES = sorted(ROOT.glob("sample_scenes/*.blend"))
GODOT_ADDON = "momentum_addon/blender/export/godot_addon"
SHIPPED = {"momentum_addon", "operators", "panels", "sample_scenes"}
SHIPPED |= {"__init__.py", "blender_manifest.toml", "LICENSE"}
REFUSED_MODULES = {"threading", "_thread", "queue", "concurrent", "multiprocessing", "asyncio"}
REFUSED_MODULES |= {"socket", "urllib", "http", "requests", "pip", "ensurepip", "site"}
REFUSED_NAMES = {"sys.modules", "sys.path", "sys.meta_path", "__name__", "exec", "eval", "bl_info"}
WHEEL_PLATFORMS = {"any", "win_amd64", "macosx_11_0_universal2"}
WHEEL_PLATFORMS |= {"manylinux_2_28_x86_64", "manylinux_2_28_aarch64"}
ASK = """
from bl_ext.user_default.momentum.momentum_addon.blender.drive.input import gamepads, keyboard
print("REASON", gamepads.why_no_gamepads())
"""
FIND_A_GAMEPAD = f"""
import os, sys, types
assert "sdl2" not in sys.modules
board = keyboard.Keyboard(1, keyboard.VehicleKind.HOVER)
tick = types.SimpleNamespace(type="TIMER")

os.environ["PYSDL2_DLL_PATH"] = "no such folder"
gamepads.Gamepads(board, 1).handle(tick, False)
print("REASON", gamepads.why_no_gamepads())
board.controls[0].tap(keyboard.Action.THROTTLE)
print("KEYS", board.controls[0]().throttle)

del os.environ["PYSDL2_DLL_PATH"], sys.modules["sdl2dll"]
drive = gamepads.Gamepads(board, 1)
print("REASON", gamepads.why_no_gamepads())
sys.path.append({str(ROOT / "tests")!r})
from support.gamepads import VirtualGamepad, sdl2
gamepad = VirtualGamepad()
gamepad.set(leftx=1)
drive.handle(tick, False)
print("STEERS", board.controls[0]().steer, "BY", sdl2.get_dll_file())
drive.close()
"""


class Profile:
    def __init__(self, folder):
        self.env = os.environ | {"BLENDER_USER_RESOURCES": str(folder)}

    def command(self, *words, status=0):
        return self.run("--command", *words, status=status)

    def run(self, *words, status=0):
        command = [os.environ["BLENDER_EXECUTABLE"], "--background", *map(str, words)]
        done = subprocess.run(command, env=self.env, capture_output=True, text=True, timeout=300)
        output = done.stdout + done.stderr
        assert done.returncode == status, output
        assert "Traceback" not in output
        return output

    def install(self, archive):
        self.command("extension", "validate", archive)
        self.command("extension", "install-file", "-r", "user_default", "--enable", archive)
        return self


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    """A copy of the working tree, as a repository with the usual litter lying about."""
    folder = tmp_path_factory.mktemp("any name") / "my checkout"
    shutil.copytree(ROOT, folder, ignore=shutil.ignore_patterns(".git", "build", "*venv"))
    git = ["git", "-C", folder, "-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    for words in (["init", "-q"], ["add", "."], ["commit", "-qm", "Copy", "--no-gpg-sign"]):
        subprocess.run([*git, *words], check=True)
    for stray in ("myenv/bin/activate", "panels/__pycache__/a.pyc", "sample_scenes/a.blend1"):
        (folder / stray).parent.mkdir(parents=True, exist_ok=True)
        (folder / stray).touch()
    return folder


@pytest.fixture(scope="module")
def built(checkout):
    """As the README says to make it."""
    subprocess.run([sys.executable, checkout / "tools/dev.py", "build"], check=True)
    return checkout / "build/momentum.zip"


@pytest.fixture(scope="module")
def built_by_blender(checkout):
    archive = checkout.parent / "built.zip"
    build = ("extension", "build", "--source-dir", checkout, "--output-filepath", archive)
    Profile(checkout.parent / "builder").command(*build)
    return archive


@pytest.fixture(scope="module")
def archived(checkout):
    archive = checkout.parent / "archived.zip"
    subprocess.run(["git", "-C", checkout, "archive", "-o", archive, "HEAD"], check=True)
    return archive


@pytest.fixture(scope="module")
def installed(built, tmp_path_factory):
    return Profile(tmp_path_factory.mktemp("profile")).install(built)


def files_in(archive):
    with zipfile.ZipFile(archive) as opened:
        return {name for name in opened.namelist() if not name.endswith("/")}


def assert_valid_export(folder, name, count=4):
    models = list(folder.rglob(f"{name}.glb"))
    assert len(models) == count
    for path in models:
        assert_valid_glb(path)
    document = json.loads((folder / f"{name}.track.json").read_text())
    jsonschema.validate(document, SCHEMA)
    # The schema lets readers meet new keys, so it would not notice one that it leaves out.
    assert document.keys() == SCHEMA["properties"].keys()
    assert document["car"].keys() == SCHEMA["properties"]["car"]["properties"].keys()
    assert document["paths"][0].keys() == SCHEMA["$defs"]["path"]["properties"].keys()


def test_no_zip_holds_development_files(built, built_by_blender, archived):
    names = files_in(built_by_blender)
    assert {name.split("/")[0] for name in names} == SHIPPED
    inner = {name for name in names if "/" in name}
    scripts = {p.relative_to(ROOT).as_posix() for p in (ROOT / GODOT_ADDON).rglob("*.*")}
    assert scripts <= names
    others = {name for name in inner - scripts if "LICENSE" not in name}
    assert {Path(name).suffix for name in others} == {".py", ".gd", ".blend"}
    assert files_in(archived) == names
    assert {name for name in files_in(built) if not name.endswith(".whl")} == names


def test_the_wheels_are_as_they_were_published_and_no_platform_is_shut_out(built):
    with zipfile.ZipFile(built) as opened:
        manifest = tomllib.loads(opened.read("blender_manifest.toml").decode())
        wheels = {name: opened.read(name) for name in files_in(built) if name.endswith(".whl")}
    assert sorted(manifest["wheels"]) == sorted(f"./{name}" for name in wheels)
    assert {Path(name).stem.split("-")[-1] for name in wheels} == WHEEL_PLATFORMS
    pinned = (ROOT / "tools/requirements/gamepads.txt").read_text()
    assert all(hashlib.sha256(data).hexdigest() in pinned for data in wheels.values())
    assert "platforms" not in manifest, "Blender would refuse it on any other"
    assert round(sum(map(len, wheels.values())) / 1e6) == 21, "MB, as the manual says"


@pytest.mark.skipif(sysconfig.get_platform() == "win-arm64", reason="SDL has no wheel for it")
def test_the_installed_zip_finds_a_gamepad_and_drives_on_if_sdl_is_broken(installed):
    output = installed.run("--python-exit-code", 1, "--python-expr", ASK + FIND_A_GAMEPAD)
    before, broken, mended = re.findall(r"REASON (.*)", output)
    assert (before, mended) == ("", "")
    assert broken.startswith("No gamepads. SDL does not load")
    assert "KEYS 1.0" in output
    assert "Warning" not in output
    assert f"STEERS 1.0 BY {installed.env['BLENDER_USER_RESOURCES']}" in output


def test_the_git_archive_installs_and_exports(archived, tmp_path):
    profile = Profile(tmp_path / "é 長").install(archived)
    on_arm = "import os\nos.environ['_PYTHON_HOST_PLATFORM'] = '{}'"
    asked = "".join(on_arm.format(name) + ASK for name in ("linux-aarch64", "win-arm64"))
    advice, refusal = re.findall(r"REASON (.*)", profile.run("--python-expr", asked))
    assert ("tools/dev.py build" in advice, "Windows on Arm" in refusal) == (True, True)
    sample = ROOT / "sample_scenes/oval.blend"
    export = ("momentum", "export", sample, "--out", tmp_path / "game", "--target", "game")
    assert "Exported 1 track" in profile.command(*export)
    written = {path.relative_to(ROOT / GODOT_ADDON) for path in (ROOT / GODOT_ADDON).rglob("*")}
    for name in (*written, "sim/race/race.gd", "../../project.godot"):
        assert (tmp_path / "game/addons/momentum" / name).exists(), name


def refused_in(source):
    """What the reviewers of extensions.blender.org send an add-on back for."""
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Import(names):
                yield from {alias.name.split(".")[0] for alias in names} & REFUSED_MODULES
            case ast.ImportFrom(module, names, 0):
                yield from {module.split(".")[0]} & REFUSED_MODULES
                yield from {f"{module}.{alias.name}" for alias in names} & REFUSED_NAMES
            case ast.Name(name):
                yield from {name} & REFUSED_NAMES
            case ast.Attribute(ast.Name(owner), name):
                yield from {f"{owner}.{name}"} & REFUSED_NAMES
            case ast.Constant(str(text)):  # w3.org's addresses only name XML's namespaces
                yield from re.findall(r"https?://(?!www\.w3\.org/)\S*|\S+\.md\b", text)


def test_the_zip_meets_the_guidelines_of_blenders_extensions_platform(built):
    with zipfile.ZipFile(built) as opened:
        files = {name: opened.read(name) for name in files_in(built)}
    sources = {name: data for name, data in files.items() if name.endswith(".py")}
    assert len(sources) > 100
    assert [(name, found) for name in sorted(sources) for found in refused_in(sources[name])] == []


def test_the_code_is_gpl_and_what_goes_into_a_game_is_mit_or_cc0(built):
    with zipfile.ZipFile(built) as opened:
        manifest = tomllib.loads(opened.read("blender_manifest.toml").decode())
        assert b"GNU GENERAL PUBLIC LICENSE" in opened.read("LICENSE")
        assert b"CC0 1.0 Universal" in opened.read("sample_scenes/LICENSE")
        assert b"CC0 1.0 Universal" in opened.read(f"{GODOT_ADDON}/LICENSE-ASSETS")
        for folder in ("momentum_addon/sim", GODOT_ADDON):
            assert opened.read(f"{folder}/LICENSE").startswith(b"MIT License")
    assert manifest["license"] == ["SPDX:GPL-3.0-or-later", "SPDX:MIT", "SPDX:CC0-1.0"]
    assert manifest["permissions"].keys() == {"files"}
    assets = {name for name in files_in(built) if name.endswith(".blend")}
    assert {name.split("/")[0] for name in assets} == {"sample_scenes"}


@pytest.fixture(scope="module")
def levels(installed, tmp_path_factory):
    """A folder with every sample's export, and the report of their check."""
    folder = tmp_path_factory.mktemp("samples")
    installed.command("momentum", "check", *SAMPLES, "--json", folder / "check.json")
    installed.command("momentum", "export", *SAMPLES, "--out", folder)
    return folder


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda p: p.stem)
def test_a_sample_is_lapped_and_exports_a_valid_glb(levels, sample):
    checked = json.loads((levels / "check.json").read_text())["tracks"]
    (track,) = [track for track in checked if track["file"] == str(sample)]
    assert (track["lap"]["completed"], track["lap"]["respawns"], track["findings"]) == (True, 0, [])
    assert_valid_export(levels / sample.stem, track["name"])


@pytest.mark.parametrize(("name", "length"), [("oval", 1021.1), ("Spa", 7000)])
def test_from_csv_to_glb(installed, tmp_path, name, length):
    source = SPA if name == "Spa" else tmp_path / "oval.csv"
    if name == "oval":
        source.write_text(oval_csv())
    elif not SPA.exists():
        pytest.skip("TUM's racetrack database is not beside the checkout")
    scene = tmp_path / "scene.blend"
    installed.command("momentum", "import", source, "--out", scene)
    installed.command("momentum", "check", scene, "--json", tmp_path / "check.json")
    (track,) = json.loads((tmp_path / "check.json").read_text())["tracks"]
    assert track["length"] == pytest.approx(length, rel=0.005)
    assert track["length"] / track["lap"]["time"] > 50
    assert (track["lap"]["respawns"], track["lap"]["wall_hits"] <= 5) == (0, True)
    installed.command("momentum", "export", scene, "--out", tmp_path, "--target", "godot")
    assert_valid_export(tmp_path / "scene", name, count=1)


def test_exit_statuses_reach_the_shell(installed, tmp_path):
    assert "No such file" in installed.command("momentum", "check", tmp_path / "a.blend", status=1)
    assert "usage" in installed.command("momentum", "check", status=2)
