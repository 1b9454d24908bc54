"""`export --variants`."""

import json

import bpy
import numpy as np
import pytest

from support import artist, levels, modules, scene
from support.scene import make_track, momentum, point_curve
from support.variants import DROP, add_block, middle_of, mirrored, vertices


def rows_of(path):
    """The main line of a track JSON, along Blender's axes."""
    x, up, south = np.array(json.loads(path.read_text())["paths"][0]["position"]).T
    return np.column_stack([x, -south, up])


def test_variants_are_written_beside_the_track_and_mirror_the_whole_level(tmp_path):
    curve = levels.l_track()
    curve.data.splines[0].points[1].keyframe_insert("tilt")
    rock = add_block("Rock", (900, 40, 0), is_scenery=False)
    bpy.ops.object.light_add(type="SUN", rotation=(0, 0.6, 0))
    bpy.context.object.keyframe_insert("rotation_euler")
    beam, x = bpy.context.object.matrix_world.col[2].xyz, middle_of(curve)
    shape = vertices([rock])
    source = levels.save(tmp_path / "cup.blend")
    saved, out, report = source.read_bytes(), tmp_path / "out", tmp_path / "report.json"
    assert (
        momentum(
            "export", source, "--out", out, "--variants", "Mirror, REVERSE,mirror", "--json", report
        )
        == 0
    )
    assert source.read_bytes() == saved
    entries = json.loads(report.read_text())["tracks"]
    assert [(each["name"], each.get("variant"), each.get("variant_of")) for each in entries] == [
        ("Track", None, None),
        ("Track Reverse", "reverse", "Track"),
        ("Track Mirror", "mirror", "Track"),
    ]
    plain, reverse, mirror = (
        rows_of(out / "cup" / f"{each['name']}.track.json") for each in entries
    )
    assert reverse[[-1, 0]] == pytest.approx(plain[[0, -1]], abs=0.02)
    assert mirror == pytest.approx(mirrored(plain, x), abs=0.02)
    (placed,) = json.loads((out / "cup" / "Track Mirror.track.json").read_text())["objects"]
    assert (placed["forward"], placed["up"]) == ([0, 0, -1], [0, 1, 0])
    seen = vertices([levels.read_back(out / "cup" / "Track Mirror.glb")["Scenery_001"]])
    assert np.sort(seen, axis=0) == pytest.approx(np.sort(mirrored(shape, x), axis=0), abs=0.02)
    (sun,) = (obj for obj in bpy.data.objects if obj.type == "LIGHT")
    assert sun.matrix_world.col[2].xyz[:] == pytest.approx(mirrored(beam, 0), abs=1e-4)


def test_a_variant_with_an_error_fails_by_name_and_takes_no_name_of_the_users(tmp_path):
    curve = make_track(point_curve(DROP))
    modules.section_of(curve, 1, 2, is_gap=True)
    levels.l_track("track mirror").location.x = 500
    source, out, report = levels.save(tmp_path / "cup.blend"), tmp_path / "out", tmp_path / "r.json"
    options = "--target", "game", "--variants", "reverse,mirror", "--json", report
    assert momentum("export", source, "--out", out, *options) == 1
    (failure,) = json.loads(report.read_text())["failures"]
    assert failure["name"] == "Track Reverse"
    assert "The gap at" in failure["message"]
    names = [
        "Track",
        "Track Mirror 2",
        "track mirror",
        "track mirror Mirror",
        "track mirror Reverse",
    ]
    assert sorted(path.name.split(".")[0] for path in out.glob("cup/*.play.tscn")) == names
    for name in names:
        assert json.loads((out / "cup" / f"{name}.track.json").read_text())["name"] == name
    assert not list(out.glob("cup/Track Reverse*"))


@pytest.mark.parametrize("words", ["backward", "mirror,sideways", ","])
def test_a_wrong_word_is_wrong_usage(words, tmp_path, capsys):
    assert momentum("export", "cup.blend", "--out", tmp_path, "--variants", words) == 2
    assert "choose from reverse, mirror" in capsys.readouterr().err


def test_the_button_remembers_its_variants_and_leaves_the_scene_alone(tmp_path):
    curve = levels.l_track()
    road = vertices(scene.chunks(curve))
    assert bpy.ops.momentum.export(directory=str(tmp_path), variants={"MIRROR"}) == {"FINISHED"}
    written = sorted(path.name for path in tmp_path.glob("untitled/*.glb"))
    assert written == ["Track Mirror.glb", "Track.glb"]
    assert bpy.context.scene.momentum.export.variants == {"MIRROR"}
    assert np.array_equal(vertices(scene.chunks(curve)), road)


def test_a_linked_track_has_variants_too(tmp_path):
    levels.l_track()
    library = levels.save(tmp_path / "library.blend")
    bpy.ops.wm.read_homefile(use_empty=True)
    with bpy.data.libraries.load(str(library), link=True) as (theirs, ours):
        ours.objects = theirs.objects
    for obj in ours.objects:
        bpy.context.scene.collection.objects.link(obj)
    source = levels.save(tmp_path / "cup.blend")
    outcomes = levels.export_here(source, "obj", None, False, False, ("reverse", "mirror"))
    assert [outcome.error for outcome in outcomes] == [None] * 3
    plain, reverse, mirror = (rows_of(path) for path in sorted(tmp_path.glob("obj/*/*.track.json")))
    assert reverse[0] == pytest.approx(plain[-1], abs=0.02)
    assert mirror[0, 0] == pytest.approx(plain[-1, 0], abs=0.02)


def test_an_earlier_export_of_a_variant_is_named_if_it_is_not_written_again(tmp_path):
    modules.section_of(make_track(point_curve(DROP)), 1, 2, is_gap=True)
    source, out, path = levels.save(tmp_path / "cup.blend"), tmp_path / "out", tmp_path / "r.json"
    (out / "cup").mkdir(parents=True)
    for name in ("Track", "Track Reverse", "Track Mirror"):
        (out / "cup" / f"{name}.track.json").touch()
    momentum("export", source, "--out", out, "--target=obj", "--variants=reverse", "--json", path)
    report = json.loads(path.read_text())
    assert "earlier export of Track Reverse is still" in report["failures"][0]["message"]
    (warning,) = (each for each in report["tracks"][0]["warnings"] if "earlier export" in each)
    assert "Track Mirror" in warning


@pytest.mark.parametrize("is_unwrapped", [False, True])
def test_reverse_is_not_taken_for_work_on_uvs(is_unwrapped, tmp_path):
    for chunk in scene.chunks(artist.circuit()):
        artist.paint(chunk)
        if is_unwrapped:
            artist.move_a_uv(chunk)
    source = levels.save(tmp_path / "cup.blend")
    _, reverse = levels.export_here(source, "obj", None, False, False, ("reverse",))
    assert "Paint" in str(reverse.warnings)
    assert ("UVMap" in str(reverse.warnings)) == is_unwrapped
