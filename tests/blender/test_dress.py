"""Dress and Undress. What they must keep clear of is tested on random tracks elsewhere."""

from operator import attrgetter

import bpy
import numpy as np
import pytest

from support import levels, scene, world
from support.scene import addon

THEMES = ("CITY", "COAST", "ORBIT")
LISTS = ("repeats", "supports", "modules", "terrains", "sections")


@pytest.fixture
def curve():
    return straight()


def straight(x=0.0, length=700, width=16):
    obj = scene.point_curve([(0, 0, 0), (0, length / 2, 0), (0, length, 0)])
    obj.location.x, obj.momentum.width = x, width
    return scene.make_track(obj)


def dress(curve, theme="ORBIT", seed=0):
    scene.activate(curve)
    assert bpy.ops.momentum.dress(theme=theme, seed=seed) == {"FINISHED"}
    assert not curve.momentum.error


def undress(curve):
    scene.activate(curve)
    assert bpy.ops.momentum.undress() == {"FINISHED"}


def listed(curve):
    return {item.name for name in LISTS for item in getattr(curve.momentum, name)}


def census():
    return scene.census() | {"worlds": sorted(bpy.data.worlds.keys())}


def shown(curve):
    """For each repeat, where its copies are in meters, and how many vertices each has."""
    bpy.context.view_layer.update()
    found = {item.carrier: [] for item in curve.momentum.repeats}
    unit = bpy.context.scene.unit_settings.scale_length
    for each in bpy.context.evaluated_depsgraph_get().object_instances:
        if each.is_instance and each.object.type == "MESH" and each.parent.original in found:
            place = [*(each.matrix_world.translation * unit), len(each.object.data.vertices)]
            found[each.parent.original].append(place)
    return {item.name: np.array(found[item.carrier]) for item in curve.momentum.repeats}


def inputs_of(owner):
    return addon("blender.look.graph").inputs_of(owner)


def test_each_theme_replaces_the_last_and_undress_leaves_nothing(curve):
    bpy.context.scene.world = own = bpy.data.worlds.new("Mine")
    before, skies = census(), set()
    for theme, sight in zip(THEMES, ("Buildings", "Palms", "Stations"), strict=True):
        dress(curve, theme)
        assert len(shown(curve)[sight]) > 3
        assert curve.momentum.modules[0].objects
        assert all(name.startswith((theme.title(), "Momentum")) for name in census()["materials"])
        assert not any(module.is_solid for module in curve.momentum.modules)
        skies.add(bpy.context.scene.world.name)
    assert len(skies) == 3 and len(bpy.data.worlds) == 2
    undress(curve)
    assert not listed(curve) and bpy.context.scene.world == own
    assert census() == before
    assert not [tree.name for tree in bpy.data.node_groups if not tree.users]
    assert not bpy.ops.momentum.undress.poll()


def test_a_seed_gives_one_world(curve):
    worlds = []
    for seed in (4, 5, 4):
        dress(curve, seed=seed)
        worlds.append((shown(curve)["Asteroids"].tolist(), census()))
    assert worlds[0] == worlds[2]
    assert worlds[0][0] != worlds[1][0]


def test_what_the_user_has_changed_stays_and_is_not_made_twice(curve, tmp_path, capfd):
    dress(curve, "COAST")
    stored = curve.momentum
    stored.repeats["Arches"].spacing = 77
    stored.repeats["Palms"].collection.objects[0].data.vertices[0].co.z -= 1
    stored.terrains["Land"].object.data.vertices[0].co.z += 1
    stored.sections[0].use_walls = True
    bpy.data.objects.remove(stored.repeats["Planters"].object)
    curve.data.splines[0].points[2].co.x += 20  # which is no change to the dressing
    bpy.ops.momentum.rebuild()
    everything, counts = listed(curve), [len(getattr(stored, name)) for name in LISTS[:2]]
    bpy.ops.wm.open_mainfile(filepath=str(levels.save(tmp_path / "coast.blend")))

    curve = bpy.data.objects["Track"]
    dress(curve, "COAST", seed=1)
    assert [len(getattr(curve.momentum, name)) for name in LISTS[:2]] == counts
    assert {"Sea", "Land"} == set(curve.momentum.terrains.keys()) < everything
    capfd.readouterr()
    undress(curve)
    assert listed(curve) == {"Arches", "Palms", "Land", "Light Tunnel 1"}
    assert curve.momentum.repeats["Arches"].spacing == 77
    assert "Kept what you have changed: Land, Light Tunnel 1" in capfd.readouterr().out


def test_tuned_skies_and_materials_are_not_lost(curve):
    bpy.ops.momentum.neon_stage()
    stage = bpy.context.scene.momentum.stage
    sunset = stage.sky
    dress(curve)
    assert stage.floor.hide_render and sunset.users
    inputs_of(stage.sky)["Stars"].default_value = 3
    inputs_of(bpy.data.materials["Orbit Rock"])["Strength"].default_value = 2
    bpy.data.node_groups["Momentum Tiled"].nodes.new("ShaderNodeValue").name = "Mine"
    undress(curve)
    assert bpy.context.scene.world == sunset and not stage.floor.hide_render
    assert bpy.data.worlds["Orbit Sky"].use_fake_user
    dress(curve)
    assert inputs_of(bpy.context.scene.world)["Stars"].default_value == 3
    assert "Mine" in bpy.data.materials["Orbit Solar"].node_tree.nodes["Group"].node_tree.nodes
    rock = curve.momentum.repeats["Asteroids"].collection.objects[0].active_material
    assert inputs_of(rock)["Strength"].default_value == 2


def test_it_stands_on_the_users_terrain(curve):
    ground = world.block("Ground", (-3000, -3000, -60), (3000, 3000, -50))
    item = curve.momentum.terrains.add()
    item.object, item.is_fitted = ground, False
    dress(curve, "CITY")
    assert [own.object for own in curve.momentum.terrains] == [ground]
    assert shown(curve)["Buildings"][:, 2] == pytest.approx(-50, abs=0.01)
    undress(curve)
    assert [own.object for own in curve.momentum.terrains] == [ground]


def test_two_tracks_share_the_ground_and_each_can_be_undressed(curve):
    other = straight(x=400)
    before = census()
    for each in (curve, other):
        dress(each, "CITY")
    assert curve.momentum.terrains[0].object == other.momentum.terrains[0].object
    buildings = shown(other)["Buildings"]
    assert np.median(buildings[:, 0]) == pytest.approx(400, abs=60)
    undress(curve)
    assert shown(other)["Buildings"] == pytest.approx(buildings)
    assert bpy.context.scene.world.name == "City Sky"
    undress(other)
    assert census() == before


def test_undressing_a_copy_leaves_the_original(curve):
    dress(curve)
    rings, parts = shown(curve)["Rings"], listed(curve)
    bpy.ops.object.duplicate()
    copy = bpy.context.active_object
    copy.location.x = 5000
    undress(copy)
    assert not listed(copy) and listed(curve) == parts
    assert shown(curve)["Rings"] == pytest.approx(rings)


def test_the_world_is_the_same_in_centimeters():
    worlds = []
    for unit in (1, 0.01):
        bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
        bpy.context.scene.unit_settings.scale_length = unit
        dress(curve := straight(length=700 / unit))
        fin, planet = curve.momentum.repeats["Fins"].object, curve.momentum.terrains[0].object
        sizes = [scene.triangles([obj]).max(axis=(0, 1)) * unit for obj in (fin, planet)]
        worlds.append(np.concatenate([shown(curve)["Rings"].ravel(), *sizes]))
    assert worlds[1] == pytest.approx(worlds[0], abs=0.05)


@pytest.mark.parametrize(
    ("theme", "length", "width", "arch"),
    [("CITY", 900, 2, "Gantries"), ("COAST", 900, 150, "Arches"), ("ORBIT", 8, 1, "Rings")],
)
def test_arches_are_made_for_any_road(theme, length, width, arch):
    dress(curve := straight(length=length, width=width), theme)
    assert len(shown(curve)[arch])


def test_a_track_that_cannot_be_built_keeps_its_dressing(curve):
    dress(curve)
    for point in curve.data.splines[0].points:
        point.co = (0, 0, 0, 1)
    before = census()
    with pytest.raises(RuntimeError, match="no length"):
        bpy.ops.momentum.dress(theme="CITY")
    assert census() == before
    undress(curve)
    assert not listed(curve)


def test_a_generated_city_goes_out_with_dark_towers_and_lit_windows(tmp_path):
    path = tmp_path / "city.blend"
    assert scene.momentum("generate", "--out", path, "--length", 1000, "--theme", "city") == 0
    bpy.ops.wm.open_mainfile(filepath=str(path))
    surfaces = addon("blender.export.surfaces").Surfaces()
    glows = {}
    for material in surfaces.worn_by(bpy.data.objects["Buildings 01"]):
        inputs = material.node_tree.nodes["Principled BSDF"].inputs
        colors = np.array([inputs["Emission Color"].default_value])
        for link in inputs["Emission Color"].links:
            colors = np.reshape(link.from_node.image.pixels[:], (-1, 4)) ** 2.2
        glows[material.name] = colors[:, :3].max(axis=1) * inputs["Emission Strength"].default_value
    assert not surfaces.warnings
    assert np.median(glows["City Homes"]) < 0.06 and glows["City Homes"].max() > 0.7
    assert glows["City Soot"] < 0.03 and glows["City Red"] > 1


def test_it_is_one_undo_step_and_laps_stay_valid(curve):
    def lap_keys():
        inputs = addon("blender.course.inputs").read_inputs(
            bpy.context.scene, bpy.data.objects["Track"]
        )
        keys = addon("blender.course.keys").lap_keys(bpy.context.scene, inputs)
        return [getattr(own, "key", own) for own in keys]

    before, keys = census(), lap_keys()
    bpy.ops.ed.undo_push()
    bpy.ops.momentum.dress("EXEC_DEFAULT", True, theme="COAST")
    assert curve.momentum.sections and lap_keys() == keys
    bpy.ops.ed.undo()
    assert census() == before and not listed(bpy.data.objects["Track"])


def test_any_change_to_a_model_a_material_or_a_section_is_kept(curve):
    dress(curve)
    stored, materials = curve.momentum, bpy.data.materials
    materials["Orbit Rock"].diffuse_color = (0, 1, 0, 1)
    materials["Orbit Dust"].use_backface_culling ^= True
    materials["Orbit Plating"].node_tree.nodes["Image Texture"].extension = "MIRROR"
    materials["Orbit Planet"].name = "Mine"
    materials["Orbit Solar"].name += ".001"  # as appending does, which is no change
    stored.repeats["Anchor Mounts"].object.name += ".001"
    stored.repeats["Fins"].object.name = "Hero"
    stored.repeats["Corner Boards"].object["lod"] = 1
    stored.sections["Light Tunnel 1"].end.share += 0.02
    before = stored.sections["Light Tunnel 2"].end.point
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.curve.select_all(action="SELECT")
    bpy.ops.curve.subdivide()
    bpy.ops.object.mode_set(mode="OBJECT")
    bpy.ops.momentum.rebuild()
    assert stored.sections["Light Tunnel 2"].end.point != before
    undress(curve)
    assert listed(curve) == {"Fins", "Corner Boards", "Light Tunnel 1"}
    kept = {material.name for material in materials if material.use_fake_user}
    assert kept == {"Orbit Rock", "Orbit Dust", "Orbit Plating", "Mine"}


def test_scenery_under_the_road_is_the_ground_and_a_smaller_one_is_avoided(curve):
    bpy.context.scene.momentum.scenery = scenery = world.collection("Mine")
    world.block("Ground", (-3000, -3000, -60), (3000, 3000, -50), scenery)
    dress(curve, "COAST")
    assert not curve.momentum.terrains
    assert bpy.context.scene.momentum.stage.floor.location.z < -50

    def palms_in_the_stand():
        x, y, z, _ = shown(curve)["Palms"].T
        assert z == pytest.approx(-50, abs=0.01)
        return ((x > 20) & (x < 90) & (y > 200) & (y < 350)).sum()

    assert palms_in_the_stand() > 5
    world.block("Stand", (20, 200, -50), (90, 350, -30), scenery)
    scene.activate(curve)
    bpy.ops.momentum.rebuild()
    assert not palms_in_the_stand() and len(shown(curve)["Palms"]) > 50


def test_a_building_in_the_scenery_is_no_ground_and_nothing_stands_on_it(curve):
    bpy.context.scene.momentum.scenery = scenery = world.collection("Mine")
    stand = world.block("Stand", (50, 200, -26), (240, 390, 10), scenery)
    dress(curve, "CITY")
    assert curve.momentum.terrains.keys() == ["Streets"]
    assert shown(curve)["Buildings"][:, 2] == pytest.approx(-26, abs=0.01)
    towers = world.tree_of(curve.momentum.repeats["Buildings"].carrier)
    assert not towers.overlap(world.tree_of(stand))


def test_nothing_pokes_through_a_tunnel_or_a_corner_board():
    bpy.ops.momentum.add_circuit()
    dress(curve := bpy.context.object)
    stored = curve.momentum
    tunnels = world.tree_of(*(link.object for own in stored.modules for link in own.objects))
    fins, boards, rings = (
        world.tree_of(stored.repeats[name].carrier) for name in ("Fins", "Corner Boards", "Rings")
    )
    assert not fins.overlap(boards)
    assert not any(tunnels.overlap(tree) for tree in (fins, boards, rings))
    count = len(shown(curve)["Fins"])
    stored.modules[0].is_shown = False
    bpy.ops.momentum.rebuild()
    assert len(shown(curve)["Fins"]) > count > 20


def test_a_kept_part_takes_the_place_of_its_counterpart_and_of_no_other(curve):
    dress(curve, "COAST")
    stored = curve.momentum
    for item in (stored.repeats["Planters"], stored.repeats["Anchor Mounts"]):
        item.size = 1.1
    stored.repeats["Arches"].is_shown = False
    stored.modules[0].name = "Main"
    stored.active_section = 1
    bpy.ops.momentum.remove_section()
    dress(curve)
    names = stored.repeats.keys()
    assert "Fins" not in names and "Rings" in names
    assert sum(name.startswith("Anchor Mounts") for name in names) == 1
    assert stored.modules.keys() == ["Main", "Light Tunnel 2"]

    stored.modules["Main"].is_shown = False
    stored.modules["Light Tunnel 2"].dressed_as = ""  # as if the user had made it
    dress(curve)
    assert "Light Tunnel 1" in stored.modules
    ends = [(own.start, own.end) for own in stored.sections]
    spans = sorted([end.point + end.share for end in own] for own in ends)
    assert (np.diff(np.ravel(spans)) > 0).all()


@pytest.mark.parametrize("remove", ["object.delete", "momentum.remove_track"])
def test_a_dressing_can_be_taken_away_after_its_track(curve, remove):
    panel = bpy.types.MOMENTUM_PT_leftovers
    dress(curve, "COAST")
    curve.momentum.repeats["Planters"].object.name = "Hero"
    assert not panel.poll(bpy.context)
    attrgetter(remove)(bpy.ops)()
    scene.run_timers()
    assert panel.poll(bpy.context)
    assert bpy.ops.momentum.undress() == {"FINISHED"}
    assert set(bpy.context.scene.objects.keys()) - {"Track", "Start"} == {"Hero"}
    assert "Coast Sky" not in bpy.data.worlds
    assert not panel.poll(bpy.context) and not bpy.ops.momentum.undress.poll()


def test_dressing_again_leaves_the_shading_and_an_active_object(curve):
    area = next(area for area in bpy.context.screen.areas if area.type == "VIEW_3D")
    shading = area.spaces[0].shading
    with bpy.context.temp_override(area=area):
        dress(curve)
        assert shading.type == "MATERIAL"
        shading.type = "SOLID"
        scene.activate(curve.momentum.repeats["Fins"].carrier)
        bpy.ops.momentum.dress(theme="COAST")
    assert shading.type == "SOLID" and bpy.context.active_object == curve
    assert max(bpy.context.scene.world.color) > 0.4


@pytest.mark.parametrize(
    ("theme", "profile", "width", "arch"),
    [("CITY", "TUBE", 16, "Gantries"), ("COAST", "HALF_PIPE", 50, "Arches")],
)
def test_pipes_get_rings_and_arches(curve, theme, profile, width, arch):
    curve.momentum.profile, curve.momentum.width = profile, width
    dress(curve, theme)
    assert len(shown(curve)[arch]) > 2
