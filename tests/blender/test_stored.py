"""What users saved with any release opens whole."""

import json
from pathlib import Path

import bpy
import pytest

from support import scene, stored

FILES = sorted(Path(__file__).with_name("stored").glob("version-*.blend"))


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_every_stored_value_comes_back_and_the_track_builds(path):
    bpy.ops.wm.open_mainfile(filepath=str(path))
    saved, found = json.loads(path.with_suffix(".json").read_text()), stored.values()
    assert len(saved) > 200
    assert {key: found.get(key) for key in saved} == saved

    curve = bpy.data.objects["Stored"]
    places = {
        obj.name: obj.location.copy() for obj in scene.addon("blender.things").things_of(curve)
    }
    bpy.ops.momentum.rebuild()
    assert scene.road_is_current(curve)
    assert len(places) == 4
    assert all(
        (bpy.data.objects[name].location - was).length < 0.01 for name, was in places.items()
    )
    best = scene.addon("blender.records").best_lap(curve)
    assert best.ghost.duration == pytest.approx(best.time, abs=0.06)


def test_there_is_a_file_for_every_data_version():
    newest = scene.addon("blender.properties.track").DATA_VERSION
    assert {path.stem for path in FILES} == {f"version-{n}" for n in range(1, newest + 1)}
