"""A user's materials and lamps, as they come back from each format, and what the report says."""

import bpy
import numpy as np
import pytest

from support import levels, scene
from support.levels import add_box, add_lamp, export_here, read_back, save
from support.scene import addon

RED, GREEN, BLUE = (1, 0, 0, 1), (0, 1, 0, 1), (0, 0, 1, 1)
MODELS = {"gltf": "glb", "godot": "glb", "unity": "fbx", "unreal": "fbx", "obj": "obj"}
SHADERS = "shaders, with the nearest Principled BSDF in their place"
NODES = "nodes that this format cannot hold"


def node(kind, inputs=(), output=0, **settings):
    """A recipe, which links a new node to a socket. An input is a value or another recipe."""

    def link(socket):
        made = socket.id_data.nodes.new(f"ShaderNode{kind}")
        for name, value in settings.items():
            setattr(made, name, value)
        socket.id_data.links.new(made.outputs[output], socket)
        for name, value in dict(inputs).items():
            if callable(value):
                value(made.inputs[name])
            else:
                made.inputs[name].default_value = value

    return link


def wear(name, recipe):
    material = bpy.data.materials.new(name)
    recipe(addon("blender.base.compat").node_tree(material).nodes["Material Output"].inputs[0])
    add_box(name, (0, 0, -9), (1, 1, 1)).data.materials.append(material)


def diffuse_group(inner=None):
    tree = bpy.data.node_groups.new("Paint", "ShaderNodeTree")
    tree.interface.new_socket("Tint", socket_type="NodeSocketColor")
    tree.interface.new_socket("Shader", in_out="OUTPUT", socket_type="NodeSocketShader")
    tint = tree.nodes.new("NodeGroupInput").outputs[0]
    color = {0: lambda socket: tree.links.new(tint, socket)}
    recipe = node("Group", color, node_tree=inner) if inner else node("BsdfDiffuse", color)
    recipe(tree.nodes.new("NodeGroupOutput").inputs[0])
    return tree


def short_track():
    scene.make_track(scene.point_curve([(0, 0, 0), (0, 120, 0)]))


def exported(folder, target):
    (outcome,) = export_here(save(folder / "a.blend"), target)
    assert outcome.error is None and not outcome.warnings
    (path,) = (folder / target / "0").glob(f"*.{MODELS.get(target, 'glb')}")
    return path, outcome.left_behind


def picture(**settings):
    return node("TexImage", image=bpy.data.images.new("Poster", 2, 2), **settings)


def names(entries):
    return {entry.split(" (")[0] for entry in entries}


@pytest.mark.parametrize("target", MODELS)
def test_other_shaders_come_back_as_the_nearest_principled_one(tmp_path, target):
    short_track()
    red, clear = node("BsdfDiffuse", {0: RED}), node("BsdfTransparent")
    metal = node("BsdfAnisotropic", {0: BLUE, "Roughness": 0.2})
    wear("Red", red)
    wear("Glass", node("BsdfGlass", {0: GREEN}))
    wear("Pane", node("BsdfPrincipled", {0: BLUE, "Transmission Weight": 1}))
    wear("Sign", node("Emission", {0: GREEN, 1: 3}))
    wear("Mixed", node("MixShader", {0: 0.25, 1: red, 2: metal}))
    wear("Veil", node("MixShader", {0: 0.4, 1: clear, 2: red}))
    wear("Ember", node("AddShader", {0: red, 1: node("Emission", {0: BLUE, 1: 2})}))
    wear("Nested", node("Group", {0: GREEN}, node_tree=diffuse_group(diffuse_group())))
    wear("Faded", node("BsdfPrincipled", {0: node("HueSaturation", {"Color": picture()})}))
    path, report = exported(tmp_path, target)
    read_back(path)

    def back(name, socket="Base Color"):
        nodes = bpy.data.materials[name].node_tree.nodes
        return next(own for own in nodes if own.type == "BSDF_PRINCIPLED").inputs[socket]

    colors = {"Red": RED, "Glass": GREEN, "Pane": BLUE, "Veil": RED, "Ember": RED, "Nested": GREEN}
    for name, color in (colors | {"Mixed": (0.75, 0, 0.25)}).items():
        assert back(name).default_value[:3] == pytest.approx(color[:3], abs=1e-4), name
    glass = 1 if target == "gltf" else 0.3
    for name, alpha in {"Red": 1, "Veil": 0.4, "Glass": glass, "Pane": glass}.items():
        assert back(name, "Alpha").default_value == pytest.approx(alpha), name
    assert back("Glass", "Transmission Weight").default_value == (target == "gltf")
    assert back("Mixed", "Metallic").default_value == pytest.approx(0.25)
    assert back("Mixed", "Roughness").default_value == pytest.approx(0.8, abs=1e-4)
    for name, glow in {"Sign": (0, 3, 0), "Ember": (0, 0, 2)}.items():
        color, strength = (back(name, f"Emission {s}").default_value for s in ("Color", "Strength"))
        if target == "obj":  # Blender 4.3's importer leaves the strength at 0
            entry = path.with_suffix(".mtl").read_text("utf-8").split(f"newmtl {name}")[1]
            color, strength = np.array(entry.split("Ke ")[1].split()[:3], dtype=float), 1
        assert np.multiply(color[:3], strength) == pytest.approx(glow)
    assert back("Faded").links[0].from_node.image.size[:] == (2, 2)

    rebuilt = {"Red", "Glass", "Mixed", "Veil", "Ember", "Nested"}
    assert names(report.pop(SHADERS)) == rebuilt | (set() if path.suffix == ".glb" else {"Sign"})
    assert names(report.pop(NODES)) == {"Faded"}
    assert [*map(names, report.values())] == [{"Glass", "Pane"}] * (target != "gltf")


def test_what_gltf_holds_stays_as_it_is_and_a_cut_out_keeps_its_image(tmp_path):
    short_track()
    clear, flat = node("BsdfTransparent"), picture()
    wear("Unlit", node("MixShader", {0: 0.4, 1: clear, 2: flat}))
    wear("Lamp", node("AddShader", {0: node("BsdfPrincipled"), 1: node("Emission", {0: RED})}))
    leaf = node("BsdfDiffuse", {0: flat})
    wear("Leaf", node("MixShader", {0: picture(output=1), 1: clear, 2: leaf}))
    wear("Rough", node("BsdfPrincipled", {"Normal": node("Bump", {"Height": flat})}))
    path, report = exported(tmp_path, "gltf")
    found = {own["name"]: own for own in levels.glb_json(path)["materials"]}
    assert "KHR_materials_unlit" in found["Unlit"]["extensions"]
    assert found["Unlit"]["pbrMetallicRoughness"]["baseColorFactor"][3] == pytest.approx(0.4)
    assert found["Lamp"]["emissiveFactor"] == [1, 0, 0]
    assert found["Leaf"]["alphaMode"] == "BLEND"
    assert "baseColorTexture" in found["Leaf"]["pbrMetallicRoughness"]
    assert "normalTexture" not in found["Rough"]
    assert report == {SHADERS: ["Leaf (Mix Shader)"], NODES: ["Rough (Bump)"]}


def test_a_games_report_gives_the_cause_and_cure_and_covers_the_car(tmp_path):
    short_track()
    placed = {0: node("TexCoord", output="Object")}
    for name, inputs in (("Loose", {}), ("Cured", placed)):
        wear(name, node("BsdfPrincipled", {0: node("ValToRGB", {0: node("TexNoise", inputs)})}))
    wear("Car", node("BsdfDiffuse"))
    car = bpy.context.scene.momentum.car.body = bpy.data.objects["Car"]
    car.data.materials.append(bpy.data.materials["Cured"])
    (outcome,) = export_here(save(tmp_path / "a.blend"), "game")
    (cause,) = outcome.left_behind["a shader that cannot be translated for the game"]
    assert cause.startswith("Loose") and "without a Vector" in cause and "Object" in cause
    assert names(outcome.left_behind[SHADERS]) == {"Car"}
    assert "Cured" not in str(outcome.left_behind)
    assert "noise_texture(" in next(tmp_path.glob("game/0/*.look.tscn")).read_text("utf-8")


def test_the_report_names_what_no_longer_moves(tmp_path):
    short_track()
    mill, sail, fan, _ = (add_box(n, (0, 0, -9), (1, 1, 1)) for n in ("Mill", "Sail", "Fan", "Hut"))
    mill.keyframe_insert("rotation_euler")
    sail.parent = mill
    fan.driver_add("rotation_euler", 2).driver.expression = "frame / 9"
    add_lamp("POINT", (0, 0, 9), 50).data.keyframe_insert("energy")
    assert exported(tmp_path, "gltf")[1] == {
        "animation, with the current frame in its place": ["Fan", "Mill", "Point", "Sail"]
    }


def test_lamps_come_back_from_gltf_as_strong_as_they_were(tmp_path):
    short_track()
    powers = {"SUN": 3, "POINT": 500, "SPOT": 2000}
    for kind, power in powers.items():
        add_lamp(kind, (0, 0, 9), power)
    path, _ = exported(tmp_path, "gltf")
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=str(path), export_import_convert_lighting_mode="COMPAT")
    assert {own.type: own.energy for own in bpy.data.lights} == pytest.approx(powers)
