"""What is written. These do a worker's job in this Blender, which spares starting another."""

import json

import bpy
import numpy as np
import pytest

from support import levels, scene
from support.levels import contents, glb_json, l_track, place, read_back, save, textured, z_up
from support.scene import addon


@pytest.fixture
def export(tmp_path):
    """Saves the scene and exports it. Returns the folder of its first track."""

    def run(target="gltf"):
        source = save(tmp_path / "scene.blend")
        outcomes = levels.export_here(source, target)
        assert [outcome.error for outcome in outcomes if outcome.error] == []
        run.warnings = outcomes[0].warnings
        return tmp_path / target / "0"

    return run


def document_in(folder):
    return json.loads((folder / "Track.track.json").read_text())


def bounds(objects):
    corners = scene.triangles(objects).reshape(-1, 3)
    return np.array([corners.min(axis=0), corners.max(axis=0)])


@pytest.mark.parametrize(
    ("target", "suffix", "road", "others"),
    [
        ("gltf", "glb", "Road_{:03}", ("lod1", "lod2", "collision")),
        ("obj", "obj", "Road_{:03}", ("lod1", "lod2", "collision")),
        ("unreal", "fbx", "SM_Road_{:03}", ("lod1", "lod2", "collision")),
        ("unity", "fbx", "Road_{:03}_LOD0", ("collision",)),
        ("godot", "glb", "Road_{:03}_LOD0", ()),
    ],
)
def test_an_l_comes_back_the_same_size_and_way_round(export, target, suffix, road, others):
    curve = l_track()
    pad = place("PAD", (13, 100, 5), curve)
    bpy.ops.momentum.rebuild()
    count, built, pad_bounds = len(scene.chunks(curve)), bounds(scene.chunks(curve)), bounds([pad])
    folder = export(target)

    back = read_back(folder / f"Track.{suffix}")
    chunks = [back[road.format(number + 1)] for number in range(count)]
    assert len(back) == count * (1 if target in ("gltf", "obj") else 3) + 1
    assert len(scene.triangles(chunks)) == document_in(folder)["stats"]["triangles"]
    assert bounds(chunks) == pytest.approx(built, abs=1e-3)
    assert bounds(o for o in back.values() if "Pad" in o.name) == pytest.approx(
        pad_bounds, abs=1e-3
    )
    _, normal, _, distance = scene.tree_of(chunks).ray_cast((11, 50, 15), (0, 0, -1))
    assert (distance, normal.z) == pytest.approx((10, 1), abs=1e-3)
    for name in others:
        back = read_back(folder / name / f"Track.{suffix}")
        assert len(back) == count
        assert bounds(back.values()) == pytest.approx(built, abs=0.7)


@pytest.mark.parametrize(
    ("target", "up_axis", "centimeters_per_unit"), [("unity", 1, 100), ("unreal", 2, 1)]
)
def test_an_fbx_is_in_its_engines_own_axes_and_units(export, target, up_axis, centimeters_per_unit):
    """Blender's importer would undo any choice, so this reads the file's own numbers."""
    from io_scene_fbx.parse_fbx import parse

    def child(element, name):
        return next(e for e in element.elems if e.id == name)

    def settings(element):
        return {e.props[0].decode(): e.props[4:] for e in child(element, b"Properties70").elems}

    l_track()
    root, _ = parse(str(export(target) / "Track.fbx"))
    header, objects = settings(child(root, b"GlobalSettings")), child(root, b"Objects").elems
    assert (header["UpAxis"], header["UnitScaleFactor"]) == ([up_axis], [centimeters_per_unit])
    for model in (settings(e) for e in objects if e.id == b"Model"):
        assert model.get("Lcl Rotation", [0, 0, 0]) == pytest.approx([0, 0, 0], abs=1e-4)
        assert model.get("Lcl Scaling", [1, 1, 1]) == pytest.approx([1, 1, 1])
    vertices = np.concatenate(
        [child(e, b"Vertices").props[0] for e in objects if e.id == b"Geometry"]
    )
    top = vertices.reshape(-1, 3)[:, up_axis].max() * centimeters_per_unit / 100
    assert top == pytest.approx(21.5, abs=0.1)


def test_the_json_is_in_the_world_with_y_up(export):
    curve = l_track()
    place("START", (10, 60, 5), curve)
    place("CHECKPOINT", (10, 120, 5), curve)
    place("PAD", (13, 100, 5), curve).scale = (2, 1, 1)
    place("ANCHOR", (30, 150, 15), None)
    place("ANCHOR", (900, 0, 0), None)
    curve.momentum.checkpoint_spacing = 0
    bpy.context.scene.momentum.car.top_speed = 77
    document = document_in(export())

    (path,) = document["paths"]
    assert (path["position"][0], path["position"][-1]) == ([10, 5, 0], [110, 25, -200])
    assert (path["forward"][0], path["up"][0], path["width"][0]) == ([0, 0, -1], [0, 1, 0], 16)
    assert np.linalg.norm(np.diff(path["position"], axis=0), axis=1).max() <= 1
    assert document["start"]["position"] == pytest.approx([10, 5, -60], abs=1e-3)
    assert [gate["distance"] for gate in document["checkpoints"]] == pytest.approx([120], abs=1e-3)
    assert document["grid"][0]["position"] == pytest.approx([7.5, 5, -57], abs=1e-3)
    assert document["grid"][1]["position"] == pytest.approx([12.5, 5, -52], abs=1e-3)
    (pad,) = document["pads"]
    assert [*pad["position"], pad["width"], pad["length"]] == pytest.approx([13, 5, -100, 8, 8])
    assert [anchor["position"] for anchor in document["anchors"]] == [[30, 15, -150]]
    assert document["car"]["top_speed"] == 77
    line = document["racing_line"]
    assert (len(line["speed"]), max(line["speed"]) <= 77 + 30 * 0.8) == (
        len(line["position"]),
        True,
    )
    apart = np.array(line["position"])[:, None] - path["position"]
    assert 3 < np.linalg.norm(apart, axis=2).min(axis=1).max() < 8  # it cuts the corner


def test_the_json_tells_of_gaps_profiles_and_branches(export):
    curve = scene.point_curve([(0, 100 * k, 0) for k in range(11)])
    scene.point_curve([(0, 100, 0), (40, 250, 0), (0, 400, 0)], "BEZIER", obj=curve)
    scene.make_track(curve)
    addon("blender.edit.sections").add_section(curve, 0, 5, 5.5).is_gap = True
    addon("blender.edit.sections").add_section(curve, 0, 7, 8).profile = "TUBE"
    document = document_in(export())

    main = document["paths"][0]
    assert main["gaps"] == [pytest.approx({"from": 500, "to": 550}, abs=1)]
    kinds = [profile["kind"] for profile in main["profiles"]]
    assert kinds == ["flat", "flat", "blend", "tube", "blend", "flat"]
    (branch,) = document["branches"]
    assert branch["path"] == 1
    for end, distance in ((branch["fork"], 100), (branch["merge"], 400)):
        assert (end["path"], end["distance"], end["side"]) == (
            0,
            pytest.approx(distance, abs=1),
            "right",
        )
    heights = [
        np.interp([50, 130, 750], main["distance"], main[k]) for k in ("wall_left", "wall_right")
    ]
    assert np.array(heights).tolist() == [[1.5, 1.5, 0], [1.5, 0, 0]]


def test_a_stale_file_is_rebuilt_and_has_every_level_whatever_the_scene_shows(export):
    curve = scene.make_track(scene.reference_curve("loop"))
    curve.name, curve.momentum.width = "Track", 30
    folder = export()
    path = document_in(folder)["paths"][0]
    edge = z_up(path["position"][5]) + 14 * z_up(np.cross(path["forward"][5], path["up"][5]))
    counts = []
    for name in ("", "lod1", "lod2", "collision"):
        meshes = read_back(folder / name / "Track.glb").values()
        assert scene.tree_of(meshes).find_nearest(edge)[3] < 0.5
        counts.append(len(scene.triangles(meshes)))
    assert counts[0] > counts[1] > counts[2]
    assert counts[0] > 2 * counts[3]


def test_props_go_out_even_when_hidden_and_copies_share_a_mesh(export):
    curve = l_track()
    repeat, gate = levels.add_posts(curve), place("CHECKPOINT", (10, 120, 5), curve)
    bpy.ops.momentum.rebuild()
    posts = scene.array(repeat.carrier.data.vertices, "co", 3) + curve.location
    repeat.carrier.hide_viewport = scene.chunks(curve)[0].hide_viewport = True
    gate.hide_set(True)
    nodes = glb_json(export() / "Track.glb")["nodes"]
    copies = [node for node in nodes if node["name"].startswith("Repeat")]
    assert z_up([node["translation"] for node in copies]) == pytest.approx(posts, abs=1e-3)
    assert len({node["mesh"] for node in copies}) == 1
    assert {"Checkpoint_001", "Road_001"} < {node["name"] for node in nodes}


def test_neon_keeps_its_color_strength_and_grid(export):
    wanted = {
        material["momentum_role"]: (
            inputs["Color"].default_value[:3],
            inputs["Strength"].default_value,
        )
        for material in scene.chunks(l_track())[0].data.materials
        for inputs in [addon("blender.look.graph").inputs_of(material)]
    }
    model = glb_json(export() / "Track.glb")
    materials = {material["name"]: material for material in model["materials"]}
    for role in ("EDGE", "RAIL"):
        material, (color, strength) = materials[f"Neon{role.title()}"], wanted[role]
        scale = material["extensions"]["KHR_materials_emissive_strength"]["emissiveStrength"]
        glow = np.multiply(material["emissiveFactor"], scale)
        assert glow == pytest.approx(np.multiply(color, strength), rel=1e-4)
    assert "emissiveTexture" in materials["NeonDeck"]
    sizes = [model["bufferViews"][image["bufferView"]]["byteLength"] for image in model["images"]]
    assert len(sizes) == 2 and max(sizes) < 10_000


def test_edited_copies_of_our_materials_keep_their_names_settings_and_own_nodes(export):
    worn, inputs_of = (
        scene.chunks(l_track())[0].data.materials,
        addon("blender.look.graph").inputs_of,
    )
    for slot, (name, source) in enumerate((("Plain", 0), ("Red", 1), ("Stone", 2), ("Green", 1))):
        worn[slot] = worn[source].copy()
        worn[slot].name = name
    inputs_of(worn[0])["Line Width"].default_value = inputs_of(worn[0])[
        "Lane Marks"
    ].default_value = 0
    for slot, color in ((1, (1, 0, 0, 1)), (3, (0, 1, 0, 1))):
        inputs_of(worn[slot])["Color"].default_value = color
    tree = worn[1].node_tree
    tree.links.new(tree.nodes.new("ShaderNodeValue").outputs[0], inputs_of(worn[1])["Strength"])
    tree = worn[2].node_tree
    stone = tree.nodes.new("ShaderNodeBsdfPrincipled")
    stone.inputs["Base Color"].default_value = (0.5, 0.25, 0.125, 1)
    tree.links.new(stone.outputs[0], tree.get_output_node("ALL").inputs["Surface"])

    path = export() / "Track.glb"
    found = {material["name"]: material for material in glb_json(path)["materials"]}
    assert (found["Red"]["emissiveFactor"], found["Green"]["emissiveFactor"]) == (
        [1, 0, 0],
        [0, 1, 0],
    )
    assert found["Stone"]["pbrMetallicRoughness"]["baseColorFactor"] == [0.5, 0.25, 0.125, 1]
    assert export.warnings == ["Red goes out without the nodes that are linked to its Strength"]
    read_back(path)
    for name, has_lines in (("Plain", False), ("NeonDeck", True)):
        (image,) = (
            n.image for n in bpy.data.materials[name].node_tree.nodes if n.type == "TEX_IMAGE"
        )
        assert (np.ptp(np.reshape(image.pixels, (-1, 4)), axis=0).max() > 0) == has_lines


def test_the_users_material_goes_out_on_every_level_of_its_chunk(export):
    scene.chunks(l_track())[1].material_slots[0].material = textured("Ice", None)
    model = glb_json(export("godot") / "Track.glb")
    ice = [material["name"] for material in model["materials"]].index("Ice")
    icy = {m["name"] for m in model["meshes"] if ice in [p["material"] for p in m["primitives"]]}
    assert icy == {"Road_002_LOD0", "Road_002_LOD1", "Road_002_LOD2"}


def test_textures_lie_beside_an_obj_and_names_stay_on_their_lines(export, tmp_path):
    on_disk = bpy.data.images.new("disk", 4, 4)
    on_disk.save(filepath=str(tmp_path / "disk.png"))
    image = bpy.data.images.load(str(tmp_path / "disk.png"))
    image.name = "../up"
    slots = scene.chunks(l_track())[0].material_slots
    slots[1].material = textured("a\nnewmtl b", image)
    slots[2].material = textured("Generated", bpy.data.images.new("Made", 4, 4))
    folder = export("obj")
    lines = (folder / "lod1/Track.mtl").read_text().splitlines()
    maps = {line.split()[1] for line in lines if line.startswith("map_")}
    assert maps == {f"../textures/Track/{name}.png" for name in ("Deck", "Wall", "_up", "Made")}
    assert all((folder / "lod1" / name).read_bytes().startswith(b"\x89PNG") for name in maps)
    assert "newmtl b" not in lines
    assert export.warnings == []


def test_a_track_is_exported_from_edit_mode_and_from_another_scene(export):
    curve = l_track()
    bpy.ops.object.mode_set(mode="EDIT")
    curve.data.splines[0].points[0].co.y = -50
    assert document_in(export())["paths"][0]["position"][0] == [10, 5, 50]

    bpy.ops.wm.read_homefile(use_empty=True)
    l_track()
    bpy.context.window.scene = bpy.data.scenes.new("Track")
    model = glb_json(export("godot") / "Track.glb")
    assert [each["name"] for each in model["scenes"]] == ["Track"]


def test_a_track_linked_from_a_library_is_exported(export, tmp_path):
    l_track()
    holder = bpy.data.collections.new("Level")
    for child in bpy.context.scene.collection.children:
        holder.children.link(child)
    holder.objects.link(bpy.data.objects["Track"])
    holder.use_fake_user = True
    library = save(tmp_path / "library.blend")
    bpy.ops.wm.read_homefile(use_empty=True)
    with bpy.data.libraries.load(str(library), link=True) as (_, wanted):
        wanted.collections = ["Level"]
    bpy.context.scene.collection.children.link(wanted.collections[0])
    assert "Road_001" in read_back(export() / "Track.glb")


def test_files_move_into_place_all_or_none(tmp_path):
    (tmp_path / "a").write_text("old")
    (tmp_path / "c").mkdir()  # in the way of the last file
    with pytest.raises(OSError), addon("blender.export.disk.files").staged(tmp_path) as stage:
        for name in "abc":
            (stage / name).write_text("new")
    assert contents(tmp_path) == {"a": b"old"}
