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
        obj.name: obj.location.copy()
        for obj in scene.addon("blender.sync.marker_objects").markers_of(curve)
    }
    bpy.ops.momentum.rebuild()
    assert scene.road_is_current(curve)
    assert len(places) == 4
    assert all(
        (bpy.data.objects[name].location - was).length < 0.01 for name, was in places.items()
    )
    best = scene.addon("blender.drive.records").best_lap(curve)
    assert best.ghost.duration == pytest.approx(best.time, abs=0.06)


def test_there_is_a_file_for_every_data_version():
    newest = scene.addon("blender.properties.track").DATA_VERSION
    assert {int(path.stem.split("-")[1]) for path in FILES} == set(range(1, newest + 1))


def differing_from_default(group):
    for field in group.bl_rna.properties:
        name = field.identifier
        if not field.is_runtime or name in stored.REBUILT or field.is_skip_save:
            continue
        value = getattr(group, name)
        inner = [value] if isinstance(value, bpy.types.PropertyGroup) else []
        for each in value if field.type == "COLLECTION" else inner:
            yield from differing_from_default(each)
        if field.type in ("POINTER", "COLLECTION"):
            differs = bool(value)
        elif getattr(field, "is_array", False):
            differs = value[:] != field.default_array[:]
        else:
            differs = value != field.default
        yield f"{type(group).__name__}.{name}", differs


def test_between_them_the_files_use_every_stored_setting():
    found = []
    for path in FILES:
        bpy.ops.wm.open_mainfile(filepath=str(path))
        for block in (bpy.context.scene, *bpy.data.objects):
            found += differing_from_default(block.momentum)
    used = {name for name, differs in found if differs}
    assert "MomentumSection.blend" in used
    assert {name for name, _ in found} - used == set()
