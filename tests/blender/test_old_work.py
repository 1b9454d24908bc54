"""The user's work on a road that an earlier release, or another Blender, saved."""

from pathlib import Path

import bpy
import pytest

from support import artist, audit, drawn, handiwork, scene
from support.artist import aside, leave_edit_mode, move_points
from support.scene import chunks

FOLDER = Path(__file__).with_name("stored")
SAMPLES = Path(__file__).parents[2] / "sample_scenes"


def opened(path):
    bpy.ops.wm.open_mainfile(filepath=str(path))
    bpy.ops.ed.undo_push()
    scene.run_timers()
    return scene.activate(audit.tracks()[0])


def painted():
    found = (obj for obj in bpy.data.objects if obj.type == "MESH")
    return {obj.name: handiwork.of(obj) for obj in found if "Paint" in obj.data.attributes}


def test_a_chunk_whose_origin_was_set_is_back_on_the_road():
    opened(FOLDER / "painted.blend")
    drawn.assert_one_road()
    assert not aside()


def test_an_export_does_not_take_the_old_rings_of_a_painted_chunk_for_sculpting():
    curve, surfaces = opened(FOLDER / "painted.blend"), scene.addon("blender.export.surfaces")
    read_level = scene.addon("blender.export.reading.levels").read_level
    warnings = " ".join(read_level(bpy.context.scene, curve, surfaces.Surfaces()).warnings)
    assert "Paint" in warnings and "shape" not in warnings


def test_blender_settles_its_handles_and_nothing_is_set_aside():
    curve = opened(FOLDER / "painted.blend")
    before, handles = painted(), scene.fresh_track(curve).chunks()
    move_points(curve, [3], (0, 0, 0))
    leave_edit_mode()
    assert {each.key for each in handles} != {
        each.key for each in scene.fresh_track(curve).chunks()
    }
    assert painted() == before and set(before) < {obj.name for obj in chunks(curve)}
    assert not aside()
    drawn.assert_one_road()


def test_its_material_stays_with_its_stretch():
    curve = opened(FOLDER / "painted.blend")
    length = drawn.area(drawn.triangles_of(chunks(curve)[0]))
    bpy.ops.transform.rotate(value=0.3)
    scene.run_timers()
    own = [obj for obj in chunks(curve) if obj.data.materials[0].name == "Mine"]
    assert own == chunks(curve)[:1]
    assert drawn.area(drawn.triangles_of(own[0])) == pytest.approx(length, rel=1e-3)


@pytest.mark.parametrize(
    ("name", "count"),
    [
        *(("version-1", 0), ("version-1-staged", 0), ("stale", 0), ("version-2", 0)),
        *(("version-3", 1), ("worked-on", 3), ("centimetres", 3), ("painted", 12)),
    ],
)
def test_just_what_was_worked_on_is_set_aside(name, count):
    curve = opened(FOLDER / f"{name}.blend")
    before = {obj: handiwork.of(obj) for obj in chunks(curve)}
    assert not aside()
    curve.momentum.width += 2
    scene.run_timers()
    assert [handiwork.of(obj) for obj in aside()] == [before[obj] for obj in aside()]
    assert len(aside()) == count


@pytest.mark.parametrize(
    ("name", "count"), [("version-3", 1), ("worked-on", 3), ("centimetres", 3)]
)
def test_every_chunk_but_those_worked_on_gets_todays_rings(name, count):
    curve = opened(FOLDER / f"{name}.blend")
    fresh = scene.addon("track.layers.mesher.meshing").build_meshes(
        scene.fresh_track(curve).chunks()
    )
    is_worked_on = scene.addon("blender.sync.objects.inspection").is_worked_on
    pairs = list(zip(chunks(curve), fresh, strict=True))
    pristine = [(obj.data, mesh) for obj, mesh in pairs if not is_worked_on(obj)]
    assert len(pairs) - len(pristine) == count
    assert [len(saved.polygons) for saved, _ in pristine] == [len(m.triangles) for _, m in pristine]


@pytest.mark.parametrize("path", sorted(SAMPLES.glob("*.blend")), ids=lambda path: path.stem)
def test_paint_alone_is_never_a_reason_to_refuse(path):
    curve = opened(path)
    for chunk in chunks(curve):
        artist.paint(chunk)
    assert audit.refusal_of(curve) is None


def test_changed_normals_are_known_in_another_blender(tmp_path, monkeypatch):
    curve = artist.circuit()
    artist.turn_normals(chunks(curve)[3])
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    monkeypatch.setattr(scene.addon("blender.sync.objects.stamps"), "NORMALS", "normals in 9.9")
    opened(tmp_path / "a.blend").momentum.width = 20
    scene.run_timers()
    assert len(aside()) == 1


def test_a_painted_blend_that_is_far_from_its_new_shape_is_refused_until_it_is_renewed():
    bpy.ops.wm.open_mainfile(filepath=str(FOLDER / "painted-blends.blend"))
    assert audit.refusal_of(audit.tracks()[0]), "before any rebuild, as on the command line"
    curve = opened(FOLDER / "painted-blends.blend")
    before = painted()
    assert set(before) == {obj.name for obj in chunks(curve)}
    assert "Blends between profiles have a new shape" in audit.refusal_of(curve)
    bpy.ops.momentum.renew_road()
    assert audit.refusal_of(curve) is None
    assert sorted(map(str, painted().values())) == sorted(map(str, before.values()))
    # The tube runs from 200 m to 400 m. The half-pipe's blends have moved by under 1 m.
    assert aside() and all(scene.triangles([obj])[..., 1].min() < 500 for obj in aside())


@pytest.mark.parametrize(("name", "is_refused"), [("painted-blends", True), ("painted", False)])
def test_a_linked_road_is_refused_if_it_shows_old_blends(name, is_refused):
    with bpy.data.libraries.load(str(FOLDER / f"{name}.blend"), link=True) as (theirs, ours):
        ours.objects = theirs.objects
    for obj in ours.objects:
        bpy.context.scene.collection.objects.link(obj)
    scene.run_timers()
    refusal = audit.refusal_of(audit.tracks()[0])
    assert "the file that it is linked from" in refusal if is_refused else refusal is None
