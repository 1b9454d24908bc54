"""What users saved with any release opens whole."""

import json
import shutil
from pathlib import Path

import bpy
import numpy as np
import pytest

from support import handiwork, scene, stored
from support.bots import best_of, outdated_by

pytestmark = pytest.mark.in_both_halves

FOLDER = Path(__file__).with_name("stored")
FILES = sorted(FOLDER.glob("version-*.blend"))


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_every_stored_value_comes_back_and_the_track_builds(path):
    bpy.ops.wm.open_mainfile(filepath=str(path))
    saved, found = json.loads(path.with_suffix(".json").read_text()), stored.values()
    assert len(saved) > 200
    assert {key: found.get(key) for key in saved} == saved

    curve = bpy.data.objects["Stored"]
    places = {
        obj.name: obj.location.copy()
        for obj in scene.addon("blender.sync.marker_lists").markers_of(curve)
    }
    bpy.ops.momentum.rebuild()
    assert scene.road_is_current(curve)
    assert len(places) == 4
    assert all(
        (bpy.data.objects[name].location - was).length < 0.01 for name, was in places.items()
    )
    best = best_of(curve).lap
    assert best.ghost.duration == pytest.approx(best.time, abs=0.06)


def test_a_lap_file_of_the_first_format_is_read():
    lap = scene.addon("replay.lap_files").load_lap(FOLDER / "friend.mlap").lap
    assert (lap.name, lap.time, len(lap.samples)) == ("Friend", 2.5, 51)


def test_there_is_a_file_for_every_data_version():
    newest = scene.addon("blender.properties.track").DATA_VERSION
    assert {int(path.stem.split("-")[1]) for path in FILES} == set(range(1, newest + 1))


def differing_from_default(group):
    for field in group.bl_rna.properties:
        name = field.identifier
        if not field.is_runtime or name in stored.REBUILT or field.is_skip_save:
            continue
        value = stored.value_of(group, name)
        inner = [value] if isinstance(value, bpy.types.PropertyGroup) else []
        for each in value if field.type == "COLLECTION" else inner:
            yield from differing_from_default(each)
        if field.type in ("POINTER", "COLLECTION") or field.is_enum_flag:
            differs = bool(value)
        elif getattr(field, "is_array", False):
            differs = value[:] != field.default_array[:]
        else:
            differs = value != field.default
        yield f"{type(group).__name__}.{name}", differs


def test_between_them_the_files_use_every_stored_setting():
    found = []
    for path in (*FILES, FOLDER / "worked-on.blend"):  # whose lap gets sketches as it opens
        bpy.ops.wm.open_mainfile(filepath=str(path))
        for block in (bpy.context.scene, *bpy.data.objects):
            found += differing_from_default(block.momentum)
    used = {name for name, differs in found if differs}
    assert "MomentumSection.blend" in used
    assert {name for name, _ in found} - used == set()


def rebuild():
    assert bpy.ops.momentum.rebuild() == {"FINISHED"}


def save_and_reopen():
    scene.run_timers()
    path = str(Path(bpy.app.tempdir, "again.blend"))
    bpy.ops.wm.save_as_mainfile(filepath=path, copy=True)
    bpy.ops.wm.open_mainfile(filepath=path)
    scene.run_timers()


AFTER_OPENING = {
    "nothing": lambda: None,
    "a pause": scene.run_timers,
    "a rebuild": rebuild,
    "saving again": save_and_reopen,
}
WORKED_ON = ("worked-on", "centimetres")


def open_stored(name, then):
    bpy.ops.wm.open_mainfile(filepath=str(FOLDER / f"{name}.blend"))
    AFTER_OPENING[then]()
    curve = bpy.data.objects["Stored"]
    assert curve.momentum.error == ""
    return curve


def expected(name):
    return json.loads((FOLDER / f"{name}.json").read_text())


@pytest.mark.parametrize("then", AFTER_OPENING)
@pytest.mark.parametrize("name", WORKED_ON)
def test_what_the_user_did_to_chunks_is_still_there(name, then):
    open_stored(name, "nothing")
    census = scene.census()
    road = {obj.name: obj for obj in scene.chunks(open_stored(name, then))}
    saved = expected(name)["chunks"]
    assert len(saved) == 4
    found = {chunk: handiwork.of(road[chunk]) for chunk in saved}
    # A chunk that was only given a material is pristine, so it may be built afresh.
    (dressed,) = (chunk for chunk in saved if "Asphalt" in saved[chunk]["materials"])
    assert found.pop(dressed)["materials"] == saved.pop(dressed)["materials"]
    assert found == saved
    assert scene.census()["objects"] == census["objects"]


@pytest.mark.parametrize("then", AFTER_OPENING)
@pytest.mark.parametrize("name", WORKED_ON)
def test_the_best_lap_differs_only_in_its_rules_and_its_ghost_is_whole(name, then):
    curve = open_stored(name, then)
    assert outdated_by(curve) == "rules"
    best, saved = best_of(curve).lap, expected(name)["lap"]
    assert best.splits == pytest.approx(saved["splits"], abs=1e-4)
    assert len(best.ghost.poses) == saved["poses"]
    assert np.abs(best.ghost.poses[::20] - saved["every_20th"]).max() < 1e-3


@pytest.mark.parametrize("name", WORKED_ON)
def test_a_drive_finds_the_stored_lap_on_this_road(name):
    assert best_of(open_stored(name, "nothing")).differences == ("rules",)


@pytest.mark.parametrize(
    ("change", "outdated"),
    [
        ("curve.momentum.wall_left = 3", "track"),
        ("curve.momentum.sections[1].profile = 'TUBE'", "track"),
        ("bpy.data.objects['Ball'].momentum.prop.mass = 7", "track"),
        ("bpy.data.objects['Slow Trigger'].momentum.prop.effect = 'BOOST'", "track"),
        ("bpy.data.collections['Rocks'].objects[0].location.x += 1", "scenery"),
        ("bpy.context.scene.momentum.car.handling = 'FLYER'", "car"),
    ],
)
def test_a_change_still_outdates_the_stored_lap(change, outdated):
    curve = open_stored("worked-on", "a pause")
    exec(change)
    scene.run_timers()
    rebuild()
    assert outdated_by(curve) == f"{outdated}, rules"


@pytest.mark.parametrize("then", ["a pause", "a rebuild"])
def test_a_road_that_was_saved_behind_its_curve_catches_up(then):
    def top(curve):
        return scene.triangles(scene.chunks(curve))[..., 2].max()

    before = top(open_stored("stale", "nothing"))
    curve = open_stored("stale", then)
    raised = curve.data.splines[0].bezier_points[10].co.z
    assert before < raised
    assert top(curve) == pytest.approx(raised + curve.momentum.wall_left, abs=0.3)
    assert all(scene.road_is_current(curve, detail) for detail in range(4))


def test_a_users_car_preset_applies(tmp_path):
    car, saved = bpy.context.scene.momentum.car, expected("car-preset")
    assert all(getattr(car, name) != value for name, value in saved.items())
    path = shutil.copy(FOLDER / "car-preset.txt", tmp_path / "Mine.py")
    bpy.ops.script.execute_preset(filepath=str(path), menu_idname="MOMENTUM_PT_car_presets")
    assert {name: getattr(car, name) for name in saved} == saved
