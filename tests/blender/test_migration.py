"""Version 1's keys cannot be worked out again, so its meshes are judged by what they hold."""

import json
from dataclasses import replace
from pathlib import Path

import bmesh
import bpy
import numpy as np
import pytest

from support import handiwork, scene
from support.levels import save
from support.random_user import RING
from support.scene import addon

WORKED_ON = Path(__file__).with_name("stored") / "worked-on.blend"
CURVES = {
    "ring": lambda: scene.point_curve(RING, "BEZIER", closed=True),
    "straight": lambda: scene.point_curve([(0, 0, 0), (0, 600, 0)], "BEZIER"),
    "one chunk": lambda: scene.point_curve([(0, 0, 0), (0, 100, 0)], "BEZIER"),
}


def version_1_track(shape):
    curve = CURVES[shape]()
    curve.momentum.repeats.add()
    curve.momentum.use_collision = True
    age(scene.make_track(curve))
    return curve


def age(curve):
    """That version spent no rings on straight UVs."""
    settings = replace(addon("blender.sync.stored_settings").read_settings(curve), uv_tolerance=0.0)
    sections = addon("blender.sync.stored_settings").read_sections(curve)
    splines = addon("blender.base.curves").read_splines(curve)
    chunks = addon("track.build").build_track(splines, settings, sections).chunks()
    objects = scene.chunks(curve)
    for obj, road in zip(
        objects, addon("track.layers.mesher.meshing").build_meshes(chunks), strict=True
    ):
        addon("blender.base.meshes").write_mesh(obj.data, road)
        obj.data["momentum_figures"] = (float(road.rings), float(len(road.triangles)), road.error)
    curve.momentum.data_version = 1
    give_old_keys(curve)


def give_old_keys(curve, first=0, details=range(4)):
    """All levels of a chunk had one key."""
    for detail in details:
        for number, obj in enumerate(
            addon("blender.sync.stored_layers").chunk_objects(curve, detail)
        ):
            obj.data["momentum_digest"] = f"{first + number:019x}"
    for repeat in curve.momentum.repeats:
        repeat.carrier.data["momentum_digest"] = "f" * 19


def reopened(folder):
    bpy.ops.wm.open_mainfile(filepath=str(save(folder / "old.blend")))
    bpy.ops.momentum.rebuild()
    curve = bpy.data.objects["Track"]
    assert curve.momentum.data_version == addon("blender.properties.track").DATA_VERSION
    return curve


def shift(points, by):
    for point in points:
        moved = [np.add(getattr(point, name), by) for name in ("co", "handle_left", "handle_right")]
        point.co, point.handle_left, point.handle_right = moved


def posts(curve):
    return scene.array(curve.momentum.repeats[0].carrier.data.vertices, "co", 3)


@pytest.mark.parametrize("shape", CURVES)
@pytest.mark.parametrize(
    "change",
    [
        "settings.width = 17",
        "settings.wall_left = 1.75",
        "settings.profile = 'HALF_PIPE'",
        "settings.max_span = 10",
        "settings.repeats[0].height = 1",
        "settings.repeats[0].side = 'LEFT'",
        "shift(points[1:2], (0, 0.5, 0))",
        "shift(points, (0, 0, 1))",
        "points[1].tilt = 0.02",
        "points[1].radius = 1.05",
        "for point in points: point.tilt = 0.1",
        "curve.rotation_euler.z = 0.01",
        "curve.scale.y = 1.01",
        "bpy.context.scene.unit_settings.scale_length = 1.5",
    ],
)
def test_a_road_that_was_saved_stale_is_rebuilt(shape, change, tmp_path):
    curve = version_1_track(shape)
    names = {"settings": curve.momentum, "points": curve.data.splines[0].bezier_points}
    exec(change, globals() | names | {"curve": curve})
    curve = reopened(tmp_path)
    assert scene.road_is_current(curve) and scene.road_is_current(curve, 3)
    migrated = posts(curve)
    bpy.ops.momentum.remove_track()
    assert migrated == pytest.approx(posts(scene.make_track(curve)), abs=1e-3)


def test_a_road_that_was_saved_unmirrored_is_rebuilt(tmp_path):
    bpy.ops.momentum.add_circuit()
    curve = bpy.context.object
    age(curve)
    curve.name, curve.scale.x = "Track", -1
    assert scene.road_is_current(reopened(tmp_path))


def sculpt(mesh):
    for vertex in list(mesh.vertices)[::5]:
        vertex.co.z += 0.3


def roughen(mesh):
    for vertex in mesh.vertices:
        vertex.co.z += 0.2 + 0.1 * np.sin(vertex.index)


def lift(mesh):
    for vertex in mesh.vertices:
        vertex.co.z += 0.5


def sculpt_and_move_uvs(mesh):
    sculpt(mesh)
    for corner in mesh.uv_layers["UVMap"].uv:
        corner.vector.x += 0.5


def slide(mesh, across):
    """As Vertex Slide does, which takes the UVs along."""
    edited = bmesh.new()
    edited.from_mesh(mesh)
    layer = edited.loops.layers.uv[0]
    deck = (loop for face in edited.faces if face.material_index == 0 for loop in face.loops)
    loop = next(
        loop
        for loop in deck
        if abs(loop[layer].uv.x) < 1e-6
        and (loop[layer].uv.y == loop.link_loop_next[layer].uv.y) == across
    )
    shift = 0.3 * (loop.link_loop_next[layer].uv - loop[layer].uv)
    loop.vert.co = loop.vert.co.lerp(loop.link_loop_next.vert.co, 0.3)
    for corner in loop.vert.link_loops:
        corner[layer].uv += shift
    edited.to_mesh(mesh)


def slide_across(mesh):
    slide(mesh, across=True)


def slide_along(mesh):
    slide(mesh, across=False)


def raise_a_gentle_hump(mesh):
    heights = 0.2 * np.sin(np.linspace(0, np.pi, len(mesh.vertices))) ** 2
    for vertex, height in zip(mesh.vertices, heights, strict=True):
        vertex.co.z += height


def sculpt_and_stretch_uvs(mesh):
    sculpt(mesh)
    for corner in mesh.uv_layers["UVMap"].uv:
        corner.vector.y *= 2


def sort_vertices(mesh):
    edited = bmesh.new()
    edited.from_mesh(mesh)
    edited.verts.sort(key=lambda vertex: -vertex.index)
    edited.to_mesh(mesh)


def add_a_vertex(mesh):
    mesh.vertices.add(1)


@pytest.mark.parametrize("shape", CURVES)
@pytest.mark.parametrize(
    "work",
    [
        *(sculpt, roughen, lift, raise_a_gentle_hump, slide_across, slide_along),
        *(sculpt_and_move_uvs, sculpt_and_stretch_uvs, sort_vertices, add_a_vertex),
    ],
)
def test_what_the_user_did_to_every_chunk_is_kept(shape, work, tmp_path):
    curve = version_1_track(shape)
    for chunk in scene.chunks(curve):
        work(chunk.data)
    curve.momentum.repeats[0].carrier.data.vertices[0].co.z += 2
    before = [handiwork.of(chunk) for chunk in scene.chunks(curve)], posts(curve).tolist()
    curve = reopened(tmp_path)
    assert ([handiwork.of(chunk) for chunk in scene.chunks(curve)], posts(curve).tolist()) == before


@pytest.mark.parametrize("work", [sculpt, roughen])
def test_a_stale_stretch_does_not_cost_the_work_elsewhere(work, tmp_path):
    curve = scene.reference_curve("trefoil")
    curve.name = "Track"
    age(scene.make_track(curve))
    far = scene.chunks(curve)[0]
    work(far.data)
    name, before = far.name, handiwork.of(far)
    shift(curve.data.splines[0].bezier_points[12:13], (0, 0, 5))
    curve = reopened(tmp_path)
    assert handiwork.of(bpy.data.objects[name]) == before
    scene.activate(bpy.data.objects[name])
    bpy.ops.momentum.renew_road()
    assert scene.road_is_current(curve)


def test_levels_that_waited_in_edit_mode_catch_up(tmp_path):
    curve = version_1_track("ring")
    curve.momentum.data_version = addon("blender.properties.track").DATA_VERSION
    bpy.ops.object.mode_set(mode="EDIT")
    shift(curve.data.splines[0].bezier_points, (0, 0, 5))
    bpy.ops.momentum.rebuild()
    curve.momentum.data_version = 1
    give_old_keys(curve, first=100, details=[0])
    bpy.ops.wm.open_mainfile(filepath=str(save(tmp_path / "old.blend")))
    bpy.ops.object.mode_set(mode="OBJECT")
    bpy.ops.momentum.rebuild()
    assert scene.road_is_current(bpy.data.objects["Track"], 3)


def test_a_track_is_judged_in_a_view_layer_that_has_it(tmp_path):
    bpy.context.collection.children.link(home := bpy.data.collections.new("Home"))
    first = bpy.context.view_layer
    first.active_layer_collection = first.layer_collection.children["Home"]
    curve = CURVES["ring"]()
    home.objects.link(guide := bpy.data.objects.new("Guide", None))
    guide.rotation_euler.z = 0.5
    curve.constraints.new("COPY_ROTATION").target = guide
    age(scene.make_track(curve))
    for chunk in scene.chunks(curve):
        chunk.data.color_attributes.new("Paint", "BYTE_COLOR", "POINT")
    first.layer_collection.children["Home"].exclude = True
    bpy.context.window.view_layer = bpy.context.scene.view_layers.new("Second")
    assert all("Paint" in chunk.data.attributes for chunk in scene.chunks(reopened(tmp_path)))


def work_on(curve):
    """Every chunk's materials, and all of the three that were painted, sculpted and unwrapped."""
    saved = json.loads(WORKED_ON.with_suffix(".json").read_text())["chunks"]
    changed = {name for name in saved if "Asphalt" not in saved[name]["materials"]}
    found = {chunk.name: handiwork.of(chunk) for chunk in scene.chunks(curve)}
    assert len(changed & found.keys()) == 3
    return {name: work if name in changed else work["materials"] for name, work in found.items()}


def take_worked_on(link):
    with bpy.data.libraries.load(str(WORKED_ON), link=link) as (source, target):
        target.objects = source.objects
    for obj in target.objects:
        bpy.context.collection.objects.link(obj)
    curve = scene.activate(bpy.data.objects["Stored"])
    return curve, work_on(curve)


@pytest.mark.parametrize("first", ["rebuild", "make_track"])
def test_an_appended_track_is_migrated_by_its_first_rebuild(first):
    curve, before = take_worked_on(link=False)
    getattr(bpy.ops.momentum, first)()
    assert curve.momentum.data_version > 1
    assert work_on(curve) == before


def test_a_linked_track_keeps_its_version_and_is_exported_with_its_work(tmp_path):
    _, before = take_worked_on(link=True)
    bpy.ops.wm.open_mainfile(filepath=str(save(tmp_path / "level.blend")))
    scene.run_timers()
    curve = bpy.data.objects["Stored"]
    assert curve.momentum.data_version == 1
    surfaces = addon("blender.export.surfaces").Surfaces()
    level = addon("blender.export.reading.levels").read_level(bpy.context.scene, curve, surfaces)
    assert work_on(curve) == before
    assert "Paint" in level.pieces[0].mesh.color_attributes


def test_the_tracks_of_every_scene_are_migrated_as_the_file_opens(tmp_path):
    version_1_track("ring")
    bpy.context.window.scene = other = bpy.data.scenes.new("Other")
    other.unit_settings.scale_length = 0.01
    bpy.ops.wm.open_mainfile(filepath=str(save(tmp_path / "old.blend")))
    assert bpy.context.scene.name == "Other"
    assert bpy.data.objects["Track"].momentum.data_version > 1
    assert not any(len(mesh["momentum_digest"]) == 19 for mesh in bpy.data.meshes)
