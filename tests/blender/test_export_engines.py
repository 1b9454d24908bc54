"""What Unity and Unreal would find in their files, and what nobody should find in any."""

import json

import bpy
import numpy as np
import pytest

from support import scene
from support.levels import contents, export_here, l_track, place, save, textured
from support.reference import ROOT
from support.scene import addon, momentum

PRIVATE = "my-private-folder"


def fbx(path):
    """The file's objects by their ids, and its connections in order."""
    from io_scene_fbx.parse_fbx import parse

    parts = {element.id: element.elems for element in parse(str(path))[0].elems}
    objects = {element.props[0]: element for element in parts[b"Objects"]}
    return objects, [link.props[1:] for link in parts[b"Connections"]]


def name_of(element):
    return element.props[1].split(b"\0")[0].decode()


def child(element, name):
    return next(e for e in element.elems if e.id == name)


def picture(path, color=(0, 0, 0, 1)):
    path.parent.mkdir(exist_ok=True)
    made = bpy.data.images.new("Made", 4, 4)
    made.pixels = color * 16
    made.save(filepath=str(path))
    return bpy.data.images.load(str(path))


@pytest.mark.parametrize("target", ["gltf", "godot", "unity", "unreal", "obj"])
def test_no_exported_file_holds_a_path_of_the_authors(tmp_path, target):
    slots = scene.chunks(l_track())[0].material_slots
    slots[1].material = textured("Mine", picture(tmp_path / PRIVATE / "a.png"))
    slots[2].material = textured("Muted", picture(tmp_path / PRIVATE / "b.png"))
    slots[2].material.node_tree.nodes["Image Texture"].mute = True
    source = save(tmp_path / PRIVATE / "a.blend")
    (outcome,) = addon("blender.export.worker").export_file(source, tmp_path / "out", target)
    assert outcome.error is None
    for name, data in contents(tmp_path / "out").items():
        assert PRIVATE.encode() not in data and tmp_path.name.encode() not in data, name


def test_nor_does_a_picture_or_a_saved_report(tmp_path):
    l_track()
    source, out = save(tmp_path / PRIVATE / "a.blend"), tmp_path / "out"
    bpy.ops.momentum.save_report(filepath=str(out / "a.html"))
    assert momentum("render", source, "--size=16x16", "--samples=1", "--out", out / "a.png") == 0
    assert {name: PRIVATE.encode() in data for name, data in contents(out).items()} == {
        "a.html": False,
        "a.png": False,
    }


def glows(path):
    """By material: the mean linear color of its emission texture, and the strength beside it."""
    objects, links = fbx(path)
    found = {}
    for texture, material, *socket in links:
        if socket == [b"EmissiveColor"]:
            file = child(objects[texture], b"RelativeFilename").props[0].decode()
            image = bpy.data.images.load(str(path.parent / file))
            rgb = np.reshape(image.pixels, (-1, 4))[:, :3]
            if not image.is_float:
                rgb = np.where(rgb < 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
            settings = child(objects[material], b"Properties70").elems
            strength = {e.props[0]: e.props[-1] for e in settings}.get(b"EmissiveFactor", 1)
            found[name_of(objects[material])] = rgb.mean(axis=0), strength
    return found


def test_unity_gets_the_whole_glow_in_the_texture(tmp_path):
    """Its importer leaves out the strength of a material that has an emission texture."""
    image = picture(tmp_path / "sign.png", (1, 0.6, 0.2, 1))
    for chunk, strength in zip(scene.chunks(l_track()), (0.25, 6), strict=False):
        material = chunk.material_slots[1].material = textured(f"Sign {strength}", image)
        tree = material.node_tree
        inputs = tree.nodes["Principled BSDF"].inputs
        tree.links.new(tree.nodes["Image Texture"].outputs["Color"], inputs["Emission Color"])
        inputs["Emission Strength"].default_value = strength
    l_track("Twin")
    source = save(tmp_path / "a.blend")
    for target in ("unreal", "unity"):
        export_here(source, target)
    for file in ("0/Track.fbx", "1/Twin.fbx"):
        apart, whole = glows(tmp_path / "unreal" / file), glows(tmp_path / "unity" / file)
        assert whole.keys() == apart.keys() >= {"NeonDeck", "NeonWall"}
        for name, (color, strength) in apart.items():
            assert strength != 1
            step = color.max() * strength / 100  # both formats keep 8 bits
            assert whole[name] == (pytest.approx(color * strength, abs=step), 1), name
    bright, _ = glows(tmp_path / "unity/0/Track.fbx")["Sign 6"]
    assert bright == pytest.approx(6 * np.array([1, 0.3185, 0.0331]), abs=0.04)
    textures = contents(tmp_path / "unity/0/textures/Track")
    assert textures["sign.png"] == (tmp_path / "sign.png").read_bytes()  # still the base color
    assert {"Wall.png", "Deck.hdr"} < textures.keys()


def test_unreal_gets_an_lod_group_for_each_chunk_finest_first(tmp_path):
    count = len(scene.chunks(l_track()))
    export_here(save(tmp_path / "a.blend"), "unreal")
    objects, links = fbx(tmp_path / "unreal/0/Track.fbx")
    groups = [parent for part, parent, *_ in links if objects[part].props[2] == b"LodGroup"]
    members = [
        [name_of(objects[a]) for a, b, *_ in links if b == group and objects[a].id == b"Model"]
        for group in groups
    ]
    names = [f"SM_Road_{number + 1:03}" for number in range(count)]
    assert count > 1
    assert sorted(members) == [[name, f"{name}_LOD1", f"{name}_LOD2"] for name in names]


@pytest.mark.parametrize(
    ("engine", "side"), [("glTF, OBJ, Godot", 1), ("Blender", 1), ("Unity", -1), ("Unreal", -1)]
)
def test_the_manual_says_which_way_is_right_in_each_engine(tmp_path, engine, side):
    place("PAD", (15, 100, 5), l_track())  # the road runs north along x = 10, so east is right
    export_here(save(tmp_path / "a.blend"))
    document = json.loads((tmp_path / "gltf/0/Track.track.json").read_bytes())
    rows = (ROOT / "docs/track-json.md").read_text("utf-8").splitlines()
    _, axes, _, right, _ = next(row for row in rows if row.startswith(f"| {engine} |")).split("`")

    def there(vector):
        return np.array(eval(axes, dict(zip("xyz", vector, strict=True))))

    (pad,) = document["pads"]
    vectors = {key: there(pad[key]) for key in ("forward", "up")}
    offset = there(pad["position"]) - there(document["paths"][0]["position"][0])
    assert np.cross(vectors["forward"], vectors["up"]) @ offset == pytest.approx(5 * side, abs=0.01)
    assert np.cross(*map(vectors.get, right.split()[::2])) @ offset == pytest.approx(5, abs=0.01)
