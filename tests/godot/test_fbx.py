"""Reads the files for Unity and Unreal with Godot's FBX reader, which owes nothing to Blender's."""

import json
import os
from pathlib import Path

import numpy as np
import pytest

from support.programs import BLENDER, godot_env, run

HERE = Path(__file__).parent
# Each level's file, its chunks' names, and that of their parent.
LEVELS = {
    "unity": [
        *((".", f"{{}}_LOD{number}", "{}") for number in range(3)),
        ("collision", "{}_Collision", None),
    ],
    "unreal": [
        *((".", f"SM_{{}}{suffix}", "SM_{}_LODs") for suffix in ("", "_LOD1", "_LOD2")),
        ("lod1", "SM_{}_LOD1", None),
        ("lod2", "SM_{}_LOD2", None),
        ("collision", "SM_{}_Collision", None),
    ],
}
TRACK = """
import sys
sys.path.insert(0, sys.argv[-2])
import bpy, pathlib
from support import levels
bpy.ops.wm.read_homefile(use_empty=True)
levels.place("PAD", (13, 100, 5), levels.l_track())
source = levels.save(pathlib.Path(sys.argv[-1], "a.blend"))
for target in ("unity", "unreal"):
    assert not levels.export_here(source, target)[0].error
"""


@pytest.fixture(scope="module")
def exports(tmp_path_factory):
    """The files are moved first, so that only relative paths can lead to their textures."""
    home = tmp_path_factory.mktemp("fbx")
    (home / "made").mkdir()
    run(*BLENDER, "--python-expr", TRACK, "--", HERE.parent, home / "made")
    (home / "made/a.blend").unlink()  # Godot would ask for a Blender to import it with
    moved = (home / "made").rename(home / "moved")
    (moved / "project.godot").write_text("config_version=5\n")
    godot = (os.environ["GODOT_EXECUTABLE"], "--path", moved, "--headless")
    script = ("--quit-after", "60", "--script", HERE / "read_fbx.gd", "--", *moved.rglob("*.fbx"))
    log = run(*godot, "--import", env=godot_env(home)) + run(*godot, *script, env=godot_env(home))
    assert "ERROR" not in log, log
    return moved


def read(exports, target, name):
    return json.loads((exports / target / "0" / name).read_bytes())


def heights_above(corners, points):
    """Of each point, above the highest upward face that is under it. Godot winds clockwise."""
    a, b, c = np.reshape(corners, (-1, 3, 3)).transpose(1, 0, 2)
    normals = np.cross(c - a, b - a)
    a, b, c, normals = (part[normals[:, 1] > 1e-6] for part in (a, b, c, normals))
    points = points[:, None]
    sides = [np.cross(q - p, points - p)[..., 1] for p, q in ((a, c), (c, b), (b, a))]
    heights = ((points - a) * normals).sum(axis=2) / normals[:, 1]
    return np.where(np.min(sides, axis=0) > -1e-6, heights, np.inf).min(axis=1)


@pytest.mark.parametrize("target", LEVELS)
def test_every_level_of_every_chunk_lies_under_its_stretch_of_the_track(exports, target):
    document = read(exports, target, "Track.track.json")
    (path,) = document["paths"]
    position, distance = np.array(path["position"]), np.array(path["distance"])
    assert (position[0].tolist(), position[-1].tolist()) == ([10, 5, 0], [110, 25, -200])
    right = np.cross(path["forward"], path["up"]) * np.array(path["right"])[:, None]
    for number, (folder, name, parent) in enumerate(LEVELS[target]):
        meshes = read(exports, target, f"{folder}/Track.fbx.json")
        for chunk in document["chunks"]:
            mesh = meshes[name.format(chunk["name"])]
            assert not parent or mesh["parent"] == parent.format(chunk["name"])
            rows = (distance > chunk["from"] + 1) & (distance < chunk["to"] - 1)
            points = np.vstack([position[rows], (position + right / 2)[rows]])
            off = np.abs(heights_above(mesh["corners"], points)).max()
            assert off < (0.02 if number == 0 else 0.7)


@pytest.mark.parametrize(("target", "prefix"), [("unity", ""), ("unreal", "SM_")])
def test_the_pad_is_in_its_place_and_the_textures_are_found(exports, target, prefix):
    meshes = read(exports, target, "Track.fbx.json")
    corners = np.array(meshes.pop(f"{prefix}Pad_001")["corners"])
    middle = (corners.min(axis=0) + corners.max(axis=0)) / 2
    assert middle[[0, 2]] == pytest.approx([13, -100], abs=0.01)
    assert middle[1] == pytest.approx(5, abs=0.2)
    assert len(meshes) == 3 * len(read(exports, target, "Track.track.json")["chunks"])
    for mesh in meshes.values():
        assert (mesh["glows"]["NeonDeck"], mesh["glows"]["NeonWall"]) == (128, 128)
