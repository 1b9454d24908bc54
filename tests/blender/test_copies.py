"""A track is duplicated, pasted and appended whole, and a part of one is copied alone."""

import bpy
import numpy as np
import pytest

from support import artist, drawn, handiwork, scene
from support.artist import aside, select
from support.levels import save
from support.scene import addon, chunks

ops = bpy.ops


def tracks():
    return addon("blender.sync.tracks").scene_tracks(bpy.context.scene)


def markers_of(curve):
    return addon("blender.sync.marker_lists").markers_of(curve)


def level(curve, detail):
    return addon("blender.sync.stored_layers").chunk_objects(curve, detail)


@pytest.fixture
def curve():
    curve = artist.circuit()
    curve.momentum.lod_count, curve.momentum.use_collision = 2, True
    for kind, point in (("PAD", 2), ("START", 5), ("ANCHOR", 7)):
        ops.momentum.place(kind=kind, location=curve.data.splines[0].bezier_points[point].co)
    ops.momentum.add_repeat()
    chunks(curve)[2].data.materials[0] = bpy.data.materials.new("Mine")
    artist.paint(chunks(curve)[5])
    scene.run_timers()
    ops.ed.undo_push()
    return scene.activate(curve)


def described(curve):
    """All of a track that a copy must have, about its own origin."""
    bpy.context.view_layer.update()
    origin = curve.matrix_world.translation
    return {
        "markers": sorted(
            (obj.momentum.thing.kind, (obj.matrix_world.translation - origin).to_tuple(1))
            for obj in markers_of(curve)
        ),
        "own": [chunk.data.materials[0].name.startswith("Mine") for chunk in chunks(curve)],
        "paint": [handiwork.of(chunk)["paint"] for chunk in chunks(curve)],
        "seen": [[obj.visible_get() for obj in level(curve, n)] for n in range(4)],
        "repeats": len(curve.momentum.repeats[0].carrier.data.vertices),
    }


def colors(curve):
    nodes = (m.node_tree.nodes for chunk in chunks(curve) for m in chunk.data.materials[1:])
    inputs = (each for own in nodes for node in own for each in node.inputs if each.type == "RGBA")
    return [each.default_value[:] for each in inputs]


def duplicate(curve, **_):
    ops.object.duplicate()


def duplicate_linked(curve, **_):
    ops.object.select_all(action="SELECT")
    ops.object.duplicate(linked=True)


def duplicate_all(curve, **_):
    ops.object.select_all(action="SELECT")
    ops.object.duplicate()


def duplicate_by_script(curve, **_):
    bpy.context.collection.objects.link(curve.copy())


def paste(curve, **_):
    ops.view3d.copybuffer()
    ops.view3d.pastebuffer()


def append(curve, file):
    ops.wm.save_as_mainfile(filepath=str(file), copy=True)
    ops.wm.append(directory=str(file / "Object"), filename=curve.name)


def append_by_script(curve, file):
    ops.wm.save_as_mainfile(filepath=str(file), copy=True)
    with bpy.data.libraries.load(str(file)) as (_, wanted):
        wanted.objects = [curve.name]
    bpy.context.collection.objects.link(wanted.objects[0])


WAYS = duplicate, duplicate_linked, duplicate_all, duplicate_by_script, paste, append
WAYS += (append_by_script,)


@pytest.mark.parametrize("pause", [scene.run_timers, ops.momentum.rebuild], ids=["live", "script"])
@pytest.mark.parametrize("way", WAYS)
def test_a_copy_is_whole_and_its_own(curve, way, pause, tmp_path):
    before, old_colors, count = described(curve), colors(curve), len(bpy.context.scene.objects)
    way(curve, file=tmp_path / "a.blend")
    (copy,) = set(tracks()) - {curve}
    copy.location.x += 2000
    copy.momentum.look.palette = "EMBER"
    pause()
    assert described(curve) == described(copy) == before
    assert colors(curve) == old_colors != colors(copy)
    assert len(bpy.context.scene.objects) == 2 * count and not aside()
    drawn.assert_one_road()

    copy.momentum.width = 20
    pause()
    assert described(curve) == before and len(aside()) == 1
    drawn.assert_one_road()
    select(copy)
    ops.object.delete()
    scene.run_timers()
    assert described(curve) == before
    drawn.assert_one_road()


def test_a_full_copy_of_the_scene_has_its_own_colors(curve):
    before, old_colors, first = described(curve), colors(curve), bpy.context.scene
    ops.scene.new(type="FULL_COPY")
    (copy,) = tracks()
    copy.momentum.look.palette = "EMBER"
    scene.run_timers()
    assert described(copy) == before and colors(copy) != old_colors
    bpy.context.window.scene = first
    assert described(curve) == before and colors(curve) == old_colors


@pytest.mark.parametrize("way", [append, append_by_script])
def test_a_curve_is_appended_whole_into_another_file(curve, way, tmp_path):
    before, name, file = described(curve), curve.name, save(tmp_path / "a.blend")
    ops.wm.read_homefile(use_empty=True)
    if way is append:
        ops.wm.append(directory=str(file / "Object"), filename=name)
    else:
        with bpy.data.libraries.load(str(file)) as (_, wanted):
            wanted.objects = [name]
        bpy.context.collection.objects.link(wanted.objects[0])
    scene.run_timers()
    assert described(bpy.data.objects[name]) == before
    drawn.assert_one_road()


def test_a_curve_that_is_linked_to_another_scene_brings_its_track(curve):
    before, other = described(curve), bpy.data.scenes.new("Other")
    ops.object.make_links_scene(scene=other.name)
    bpy.context.window.scene = other
    scene.run_timers()
    assert set(markers_of(curve)) < set(other.objects) and described(curve) == before
    drawn.assert_one_road()


def test_a_curve_that_is_linked_from_another_file_without_its_road_is_refused(curve, tmp_path):
    file = save(tmp_path / "a.blend")
    ops.wm.read_homefile(use_empty=True)
    with bpy.data.libraries.load(str(file), link=True) as (_, wanted):
        wanted.objects = ["Circuit"]
    bpy.context.collection.objects.link(wanted.objects[0])
    with pytest.raises(RuntimeError, match="Its road is not in this scene"):
        ops.momentum.check_track()


def test_the_copy_is_whole_though_the_original_changes_before_a_rebuild(curve):
    before = described(curve)
    ops.object.duplicate()
    copy = bpy.context.object
    curve.rotation_euler.z = 1
    ops.momentum.rebuild()
    assert described(copy) == before


def test_undo_and_redo_of_a_duplicate(curve):
    before = described(curve)
    ops.object.duplicate_move("EXEC_DEFAULT", True, TRANSFORM_OT_translate={"value": (900, 0, 0)})
    scene.run_timers()
    for operator, count in ((ops.ed.undo, 1), (ops.ed.redo, 2)):
        operator()
        scene.run_timers()
        assert [described(each) for each in tracks()] == [before] * count
        drawn.assert_one_road()


def test_a_copy_that_is_edited_before_it_has_a_road_gets_one(curve):
    ops.object.duplicate("EXEC_DEFAULT", True)
    artist.move_points(bpy.context.object, range(100), (0, 0, 90))
    drawn.assert_one_road()


def test_undoing_the_copy_of_a_pad_leaves_no_pointer_to_it(curve):
    select(bpy.data.objects["Boost Pad"])
    ops.ed.undo_push()
    ops.object.duplicate("EXEC_DEFAULT", True)
    scene.run_timers()
    assert len(curve.momentum.markers) == 4
    ops.ed.undo()
    listed = [link.object for link in bpy.data.objects["Circuit"].momentum.markers]
    assert sorted(obj.name for obj in listed) == ["Anchor", "Boost Pad", "Start Line"]


def test_children_of_the_track_are_the_copys_children(curve):
    bpy.data.objects["Boost Pad"].parent = chunks(curve)[0].parent = curve
    scene.run_timers()
    ops.object.duplicate()
    copy = bpy.context.object
    scene.run_timers()
    assert len(curve.children) == len(copy.children) == 2
    assert described(copy) == described(curve)


@pytest.mark.parametrize("way", [paste, duplicate])
@pytest.mark.parametrize("what", ["Boost Pad", "Anchor", "chunk"])
def test_one_part_is_copied_alone(curve, way, what):
    objects = set(bpy.context.scene.objects)
    select(bpy.data.objects.get(what) or chunks(curve)[3])
    way(curve)
    scene.run_timers()
    (copy,) = set(bpy.context.scene.objects) - objects
    assert (copy in markers_of(curve)) == (what != "chunk") and copy not in chunks(curve)
    if what == "chunk":
        place = scene.triangles([copy])
        ops.transform.translate(value=(0, 0, 50))
        curve.location.x += 100
        scene.run_timers()
        assert scene.triangles([copy]) == pytest.approx(place + np.array((0, 0, 50)), abs=1e-3)


@pytest.mark.parametrize(("away", "follows"), [(0, True), (3000, False)])
def test_a_pad_from_another_file_joins_the_road_that_it_lands_on(curve, away, follows):
    select(bpy.data.objects["Boost Pad"])
    ops.view3d.copybuffer()
    ops.wm.read_homefile(use_empty=True)
    other = artist.circuit()
    other.location.x = away
    ops.view3d.pastebuffer()
    scene.run_timers()
    assert tracks() == [other]
    assert (bpy.data.objects["Boost Pad"] in markers_of(other)) == follows


def test_a_deleted_tracks_markers_join_no_other_then_or_when_the_file_is_opened(curve, tmp_path):
    other = artist.circuit().name
    select(curve)
    ops.object.delete()
    scene.run_timers()
    assert not markers_of(bpy.data.objects[other])
    ops.wm.open_mainfile(filepath=str(save(tmp_path / "a.blend")))
    scene.run_timers()
    assert not markers_of(bpy.data.objects[other])


@pytest.mark.parametrize("with_road", [False, True])
def test_undo_gives_a_deleted_track_its_markers_again(curve, with_road):
    name, before = curve.name, sorted(obj.name for obj in markers_of(curve))
    select(curve, *chunks(curve) * with_road)
    ops.ed.undo_push()
    ops.object.delete("EXEC_DEFAULT", True)
    scene.run_timers()
    ops.ed.undo()
    scene.run_timers()
    assert sorted(obj.name for obj in markers_of(bpy.data.objects[name])) == before != []


def test_a_marker_is_given_to_another_track_or_to_none(curve):
    other, pad = artist.circuit(), scene.activate(bpy.data.objects["Boost Pad"])
    for name, counts in ((other.name, [2, 1]), ("", [2, 0]), (curve.name, [3, 0])):
        ops.momentum.follow(track=name)
        scene.run_timers()
        assert [len(markers_of(each)) for each in (curve, other)] == counts
        assert [len(each.momentum.markers) for each in (curve, other)] == counts
    assert pad in markers_of(curve)
