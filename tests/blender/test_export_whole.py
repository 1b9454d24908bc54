"""An export is complete and as seen, or it says why not."""

import tempfile
from pathlib import Path

import bpy
import numpy as np
import pytest
from mathutils import Matrix
from mathutils.kdtree import KDTree

from support import levels, scene
from support.levels import export_here, glb_json, l_track, read_back, save, textured
from support.scene import addon


@pytest.fixture
def library(tmp_path):
    """A file of things to link, each named for its kind."""
    l_track("Linked Track")
    level = bpy.data.collections.new("Level")
    level.objects.link(bpy.data.objects["Linked Track"])
    level.children.link(bpy.context.scene.collection.children[0])
    bpy.ops.mesh.primitive_cube_add()
    bpy.data.collections.new("Trees").objects.link(bpy.context.active_object)
    group = bpy.data.node_groups.new("Nodes", "GeometryNodeTree")
    for block in (level, bpy.data.collections["Trees"], textured("Stone", None), group):
        block.use_fake_user = True
    path = save(tmp_path / "library.blend")
    bpy.ops.wm.read_homefile(use_empty=True)
    return path


def link(library, kind, name):
    with bpy.data.libraries.load(str(library), link=True) as (_, wanted):
        setattr(wanted, kind, [name])
    return getattr(wanted, kind)[0]


def picture(path, is_float=False):
    made = bpy.data.images.new("Made", 8, 4, float_buffer=is_float)
    made.file_format = "OPEN_EXR" if path.suffix == ".exr" else "PNG"
    made.save(filepath=str(path))
    bpy.data.images.remove(made)
    return bpy.data.images.load(str(path))


def wear(obj, material):
    obj.material_slots[1].material = material
    return material


def errors(tmp_path, *gone, target="godot"):
    source = save(tmp_path / "scene.blend")
    for path in gone:
        path.unlink()
    return {outcome.name: outcome.error for outcome in export_here(source, target)}


@pytest.mark.parametrize("name", ["Cube", "Trees", "Stone", "Nodes"])
def test_only_the_track_that_needs_a_missing_library_fails(library, tmp_path, name):
    l_track("Other")
    curve = l_track()
    if name == "Cube":
        levels.add_posts(curve).object = link(library, "objects", name)
    elif name == "Trees":
        repeat = levels.add_posts(curve)
        repeat.source, repeat.collection = "COLLECTION", link(library, "collections", name)
    elif name == "Stone":
        wear(scene.chunks(curve)[0], link(library, "materials", name))
    else:
        modifier = scene.chunks(curve)[0].modifiers.new("Mine", "NODES")
        modifier.node_group = link(library, "node_groups", name)
    found = errors(tmp_path, library)
    assert found.keys() == {"Other", "Track"} and found["Other"] is None
    assert name in found["Track"] and f"{library}, which is missing" in found["Track"]


@pytest.mark.parametrize("has_another", [False, True])
@pytest.mark.parametrize("how", ["object", "collection", "override"])
def test_a_missing_linked_track_is_a_failure(library, tmp_path, how, has_another):
    if has_another:
        l_track()
    if how == "object":
        bpy.context.scene.collection.objects.link(link(library, "objects", "Linked Track"))
    else:
        bpy.context.scene.collection.children.link(level := link(library, "collections", "Level"))
        if how == "override":
            level.override_hierarchy_create(bpy.context.scene, bpy.context.view_layer)
    for gone in ([library], []):  # and again, once saved without it
        found = errors(tmp_path, *gone, target="godot" if gone else "gltf")
        assert (found.pop("Track", "absent") is None) == has_another
        assert found and all(str(library) in error for error in found.values())
        bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "scene.blend"))


def test_what_no_track_uses_may_be_missing(library, tmp_path):
    curve, image = l_track(), picture(tmp_path / "gone.png")
    bpy.context.scene.collection.children.link(trees := link(library, "collections", "Trees"))
    levels.add_posts(curve).collection = trees  # but its source is the object
    material = wear(scene.chunks(curve)[0], textured("Mine", None))
    material.node_tree.nodes.new("ShaderNodeTexImage").image = image
    bpy.ops.mesh.primitive_plane_add(size=1000)
    ground = bpy.context.active_object
    ground.data.materials.append(textured("Grass", image))
    ground.data.materials.append(link(library, "materials", "Stone"))
    wrap = scene.chunks(curve)[0].modifiers.new("Wrap", "SHRINKWRAP")
    wrap.target, wrap.wrap_method, wrap.project_limit = ground, "PROJECT", 0.1
    assert errors(tmp_path, library, tmp_path / "gone.png", target="obj") == {"Track": None}
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "scene.blend"))
    assert errors(tmp_path) == {"Track": None}


@pytest.mark.parametrize("target", ["godot", "obj"])
@pytest.mark.parametrize("user", ["chunk", "repeat", "modifier"])
def test_a_missing_texture_fails_its_track(tmp_path, target, user):
    l_track("Other")
    curve, image = l_track(), picture(tmp_path / "gone.png")
    if user == "chunk":
        wear(scene.chunks(curve)[0], textured("Mine", image))
    elif user == "repeat":
        levels.add_posts(curve).object.data.materials.append(textured("Mine", image))
    else:
        modifier = scene.chunks(curve)[0].modifiers.new("Bumps", "DISPLACE")
        modifier.texture = bpy.data.textures.new("Bumps", "IMAGE")
        modifier.texture.image = image
    named = f"object {scene.chunks(curve)[0].name}" if user == "modifier" else "material Mine"
    assert errors(tmp_path, tmp_path / "gone.png", target=target) == {
        "Other": None,
        "Track": f"The texture {tmp_path / 'gone.png'} is missing (used by the {named})",
    }


@pytest.mark.parametrize("target", ["GODOT", "OBJ"])
@pytest.mark.parametrize("kind", ["generated", "file", "packed", "float", "data"])
def test_unsaved_paint_goes_out_and_stays_unsaved(tmp_path, kind, target):
    path = tmp_path / ("paint.exr" if kind in ("float", "data") else "paint.png")
    image = picture(path, path.suffix == ".exr")
    if kind == "generated":
        image = bpy.data.images.new("paint", 8, 4)
    elif kind == "data":
        image.colorspace_settings.name = "Non-Color"
    elif kind == "packed":
        image.pack()
    paint = np.ones((32, 4), np.float32)
    paint[:, :3] = np.linspace(0.1, 0.9, 96).reshape(-1, 3)
    image.pixels.foreach_set(paint.ravel())
    wear(scene.chunks(l_track())[0], textured("Mine", image))

    def state():
        about = image.is_dirty, image.filepath, image.source, bool(image.packed_file)
        return about, image.pixels[:], path.read_bytes()

    before = state()
    bpy.ops.momentum.export(directory=str(tmp_path), target=target)
    assert state() == before and image.is_dirty
    read_back(tmp_path / "untitled" / f"Track.{'obj' if target == 'OBJ' else 'glb'}")
    (back,) = (n.image for n in bpy.data.materials["Mine"].node_tree.nodes if n.type == "TEX_IMAGE")
    back.colorspace_settings.name = "Non-Color"  # to read the file's own numbers
    if kind == "float":
        paint = 1.055 * paint ** (1 / 2.4) - 0.055  # sRGB
    assert np.reshape(back.pixels, (-1, 4)) == pytest.approx(paint, abs=1 / 255)


def test_unsaved_tiles_fail_their_track(tmp_path):
    image = bpy.data.images.new("Tiles", 4, 4, tiled=True)
    image.pixels.foreach_set(np.ones(64, np.float32))
    wear(scene.chunks(l_track())[0], textured("Mine", image))
    with pytest.raises(RuntimeError, match=r"Track was not exported\. The texture Tiles has"):
        bpy.ops.momentum.export(directory=str(tmp_path))


def test_a_texture_that_is_packed_in_a_library_is_unpacked(tmp_path):
    (image := picture(tmp_path / "a.png")).pack()
    bpy.data.libraries.write(str(tmp_path / "library.blend"), {textured("Mine", image)})
    bpy.ops.wm.read_homefile(use_empty=True)
    wear(scene.chunks(l_track())[0], link(tmp_path / "library.blend", "materials", "Mine"))
    assert errors(tmp_path, tmp_path / "a.png", target="obj") == {"Track": None}
    assert "textures/Track/a.png" in (tmp_path / "obj/0/Track.mtl").read_text()


def test_a_relative_texture_is_found_when_the_temporary_folder_is_a_link(tmp_path, monkeypatch):
    (tmp_path / "private/var").mkdir(parents=True)
    (tmp_path / "var").symlink_to(tmp_path / "private/var")
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "var"))
    wear(scene.chunks(l_track())[0], textured("Mine", image := picture(tmp_path / "a.png")))
    save(tmp_path / "level.blend")
    image.filepath = "//a.png"
    bpy.ops.momentum.export(directory="//", target="OBJ")
    assert Path(tmp_path, "level/textures/Track/a.png").exists()


def corners_seen(obj):
    """Where each corner is in the world, with its normal, and the sum of the faces' areas."""
    seen = obj.evaluated_get(bpy.context.evaluated_depsgraph_get())
    matrix, mesh = np.array(seen.matrix_world, dtype=float), seen.data
    points = scene.array(mesh.vertices, "co", 3) @ matrix[:3, :3].T + matrix[:3, 3]
    normals = scene.array(mesh.corner_normals, "vector", 3) @ np.linalg.inv(matrix[:3, :3])
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    a, b, c = points[scene.array(mesh.loop_triangles, "vertices", 3, np.int32).T]
    facing = np.cross(b - a, c - a).sum(axis=0) * np.sign(np.linalg.det(matrix))
    return points[scene.array(mesh.loops, "vertex_index", 1, np.int32)[:, 0]], normals, facing


def assert_same_surface(obj, wanted):
    points, normals, facing = corners_seen(obj)
    tree = KDTree(len(points))
    for index, point in enumerate(points):
        tree.insert(point, index)
    tree.balance()
    for point, normal in zip(*wanted[:2], strict=True):
        near = [index for _, index, _ in tree.find_range(point, 1e-3)]
        assert near and (normals[near] @ normal).max() > 0.999
    assert facing == pytest.approx(wanted[2], abs=0.5)


def displace(chunk):
    modifier = chunk.modifiers.new("Lift", "DISPLACE")
    modifier.direction, modifier.strength = "Z", 0.4


def shape_key(chunk):
    chunk.shape_key_add()
    key = chunk.shape_key_add()
    key.value, key.data[0].co.z = 0.5, key.data[0].co.z + 0.4


def sculpt(chunk):
    chunk.data.vertices[0].co.z += 0.2


def fifth_material(chunk):
    chunk.data.materials.append(textured("Ice", None))
    chunk.data.polygons[0].material_index = 4


CHANGES = {
    "the changes of shape (the modifier Lift)": displace,
    "the changes of shape (shape keys)": shape_key,
    "the changes of shape": sculpt,
    "the UV map Light": lambda chunk: chunk.data.uv_layers.new(name="Light"),
    "the color attribute Dirt": lambda chunk: chunk.data.color_attributes.new(
        "Dirt", "FLOAT_COLOR", "POINT"
    ),
    "the material Ice": fifth_material,
}


@pytest.mark.parametrize("lack", CHANGES)
def test_a_changed_chunk_goes_out_as_seen_though_hidden_and_lods_say_what_they_lack(tmp_path, lack):
    chunk = scene.chunks(l_track())[1]
    CHANGES[lack](chunk)
    chunk.data.update()
    name, seen = chunk.name, corners_seen(chunk)
    chunk.hide_viewport = chunk.users_collection[0].hide_viewport = True
    (outcome,) = export_here(save(tmp_path / "a.blend"))
    lacking = "LOD1, LOD2 and the collision" if "shape" in lack else "LOD1 and LOD2"
    assert outcome.warnings[1:] == [f"{lacking} will not have {lack} from {name}"]
    back = read_back(tmp_path / "gltf/0/Track.glb")["Road_002"]
    assert_same_surface(back, seen)
    has = (
        len(back.data.uv_layers) == 2,
        bool(back.data.color_attributes),
        "Ice" in back.data.materials,
    )
    assert has == ("Light" in lack, "Dirt" in lack, "Ice" in lack)


@pytest.mark.parametrize(("target", "suffix"), [("gltf", "glb"), ("unreal", "fbx"), ("obj", "obj")])
def test_every_format_carries_paint_and_names_a_uv_map_that_it_cannot(tmp_path, target, suffix):
    mesh = scene.chunks(l_track())[1].data
    mesh.uv_layers.active = mesh.uv_layers.new(name="Light")
    mesh.uv_layers.active.uv.foreach_set("vector", np.zeros(2 * len(mesh.loops), np.float32))
    mesh.color_attributes.active_color = dirt = mesh.color_attributes.new(
        "D", "FLOAT_COLOR", "POINT"
    )
    mesh.color_attributes.render_color_index = 0
    dirt.data.foreach_set("color", np.tile(np.float32((1, 0, 0, 1)), len(mesh.vertices)))
    (outcome,) = export_here(save(tmp_path / "a.blend"), target)
    back = read_back(tmp_path / target / f"0/Track.{suffix}")
    (mesh,) = (obj.data for name, obj in back.items() if name.endswith("Road_002"))
    assert mesh.color_attributes[-1].data[0].color[:] == pytest.approx((1, 0, 0, 1), abs=1e-3)
    assert np.ptp(scene.array(mesh.uv_layers[0].uv, "vector", 2)) > 1
    is_named = any("one UV map, so Light" in warning for warning in outcome.warnings)
    assert (len(mesh.uv_layers), is_named) == ((1, True) if target == "obj" else (2, False))


@pytest.mark.parametrize("scale", [(1, 1, 1), (2, 1, 0.5), (-1, 1, 1)])
def test_a_chunk_goes_out_where_it_is_whatever_its_matrix(tmp_path, scale):
    chunk = scene.chunks(l_track())[1]
    wanted = corners_seen(chunk)
    matrix = Matrix.LocRotScale((40, 90, 3), Matrix.Rotation(1, 3, "X"), scale)
    mesh, inverse = chunk.data, matrix.inverted() @ chunk.matrix_world
    for constraint in chunk.constraints:
        constraint.influence = 0
    mesh.uv_layers.new(name="Mine")
    mesh.transform(inverse)
    if "custom_normal" in mesh.attributes:
        mesh.attributes.remove(mesh.attributes["custom_normal"])
    chunk.matrix_world = matrix
    seen = corners_seen(chunk)
    assert seen[0] == pytest.approx(wanted[0], abs=1e-3)
    (outcome,) = export_here(save(tmp_path / "a.blend"))
    (warning,) = outcome.warnings
    assert "UV map Mine" in warning
    assert_same_surface(read_back(tmp_path / "gltf/0/Track.glb")["Road_002"], seen)


@pytest.mark.parametrize("command", ["origin_set", "transform_apply"])
def test_set_origin_and_apply_transform_change_nothing_that_goes_out(tmp_path, command):
    chunk = scene.activate(scene.chunks(l_track())[1])
    seen = corners_seen(chunk)
    getattr(bpy.ops.object, command)(**{"type": "ORIGIN_GEOMETRY"} if "origin" in command else {})
    (outcome,) = export_here(save(tmp_path / "a.blend"))
    assert (outcome.error, outcome.warnings) == (None, [])
    assert_same_surface(read_back(tmp_path / "gltf/0/Track.glb")["Road_002"], seen)


def test_what_a_chunks_nodes_scatter_goes_out(tmp_path):
    chunk = scene.chunks(l_track())[0]
    addon("blender.sync.instancing").add_modifier(chunk)
    chunk.modifiers[0].name, tree = "Mine", chunk.modifiers[0].node_group
    bpy.ops.mesh.primitive_cube_add(size=1)  # a larger one would stand in a car's way
    tree.nodes["Object"].inputs["Object"].default_value = bpy.context.active_object
    count, join = len(chunk.data.vertices), tree.nodes.new("GeometryNodeJoinGeometry")
    for name in ("Group Input", "Instance on Points"):
        tree.links.new(tree.nodes[name].outputs[0], join.inputs[0])
    tree.links.new(join.outputs[0], tree.nodes["Group Output"].inputs[0])
    export_here(save(tmp_path / "a.blend"))
    names = [node["name"] for node in glb_json(tmp_path / "gltf/0/Track.glb")["nodes"]]
    assert sum(name.startswith("Instance") for name in names) == count


def test_a_change_to_a_coarser_level_in_the_scene_is_named(tmp_path):
    curve = l_track()
    curve.momentum.lod_count, curve.momentum.use_collision = 3, True
    bpy.ops.momentum.rebuild()
    sculpt(chunk := addon("blender.sync.stored_layers").chunk_objects(curve, 1)[0])
    wanted = [f"LOD1 will not have the changes of shape from {chunk.name}"]
    assert export_here(save(tmp_path / "a.blend"))[0].warnings == wanted


@pytest.mark.parametrize("switch", ["hide_viewport", "hide_render"])
def test_what_goes_out_although_it_is_hidden_is_named(tmp_path, switch):
    curve = l_track()
    first, second, *_ = scene.chunks(curve)
    bpy.ops.momentum.place(kind="PAD", location=(20, 0, 0))
    pad, home = bpy.context.object, bpy.data.collections.new("Mine")
    bpy.context.scene.collection.children.link(home)
    addon("blender.sync.ownership").move(second, {home})
    for block in (first, home):
        setattr(block, switch, True)
    pad.hide_set(True)
    names = f"{first.name}, {second.name}, {pad.name}"
    wanted = [f"Exported although hidden in the viewport or in renders: {names}"]
    assert export_here(save(tmp_path / "a.blend"))[0].warnings == wanted


def test_a_fresh_circuit_goes_out_with_no_warning(tmp_path):
    bpy.ops.momentum.add_circuit()
    for kind in ("START", "CHECKPOINT", "ANCHOR"):
        place = bpy.data.objects["Circuit"].data.splines[0].bezier_points[len(kind)].co
        bpy.ops.momentum.place(kind=kind, location=place)
    assert export_here(save(tmp_path / "a.blend"))[0].warnings == []
