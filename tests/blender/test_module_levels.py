"""Modules in checks, drives and exports."""

import json

import bpy
import numpy as np
import pytest

from support import modules, scene
from support.levels import export_here, read_back, save, textured
from support.modules import add, barrier, change, ring, sheet, straight
from support.scene import addon

ROOF = ((8, 0), (6, 6), (-6, 6), (-8, 0))
CURBS = ((-8, 0.4), (-7.2, 0), (7.2, 0), (8, 0.4))


def course_of(curve):
    courses = addon("blender.course.courses")
    course = courses.read_course(bpy.context.scene, curve)
    courses.add_what_checks_read(course, bpy.context.scene, curve)
    return course


@pytest.mark.parametrize(
    ("section", "height", "stray"),
    [
        (CURBS, 0.0, None),
        (ROOF, 0.0, None),
        (CURBS, 0.1, None),
        (CURBS, 0.5, "0.50 m above"),
        (CURBS, 3.0, "3.00 m above"),
        (CURBS, -1.0, "1.00 m below"),
        (((-8, 0), (-0.2, 0), (0, 0.8), (0.2, 0), (8, 0)), 0.0, "0.80 m above"),
    ],
)
def test_check_warns_of_a_deck_that_strays_from_what_cars_ride(section, height, stray):
    curve = straight()
    add(curve, sheet(section=section), height=height)
    found = [each.message for each in course_of(curve).deck_findings]
    assert [stray in message for message in found] == [True] * bool(stray)


def test_check_finds_a_stretch_without_a_deck_and_lets_a_girder_be():
    curve = straight()
    modules.section_of(curve, 1, 2).name = "Bridge"
    curve.momentum.show_road = False
    add(curve, sheet())
    add(curve, sheet("Girder"), height=-1, section="Bridge")
    assert not course_of(curve).deck_findings
    change(curve.momentum.modules[1], object=sheet("Roof", ROOF), height=0, is_alone=True)
    (finding,) = course_of(curve).deck_findings
    assert "no module shows a deck from 100 m" in finding.message


def test_the_command_line_reports_it_and_a_road_that_nothing_shows(tmp_path):
    curve = straight()
    add(curve, sheet(), height=0.5)
    save(tmp_path / "high.blend")
    change(curve.momentum.modules[0], side="BOTH")
    curve.momentum.show_road = False
    save(tmp_path / "unseen.blend")
    assert scene.momentum("check", tmp_path, "--json", tmp_path / "a.json") == 0
    high, unseen = (
        [each["message"] for each in track["findings"] if each["code"] == "module"]
        for track in json.loads((tmp_path / "a.json").read_text())["tracks"]
    )
    assert "0.50 m above" in high[0]
    assert "is hidden" in unseen[0]


def test_only_a_solid_module_stops_a_car():
    curve = straight()
    curve.momentum.profile = "OPEN"
    module = add(curve, sheet("Fence", ((0, 0), (0, 3))), "BOTH")
    sim = addon("sim")

    def furthest_right():
        course = course_of(curve)
        addon("common.work").to_the_end(addon("course.strategy").bake_plans(course))
        race = sim.Race(course, players=1, bots=0, laps=1)
        reached = []
        while race.time < 4:
            race.step([sim.Inputs(throttle=1.0, steer=0.15)])
            reached.append(race.racers[0].position[0])
        return max(reached)

    assert furthest_right() > 10
    change(module, is_solid=True)
    assert 5 < furthest_right() < 8


def kit_track():
    curve, deck = ring(), sheet(section=[(x, 0) for x in range(-8, 9)], slices=16)
    deck.data.materials.append(textured("Asphalt", bpy.data.images.new("Grit", 4, 4)))
    wall = barrier()
    coarse = sheet("Barrier_LOD1", ((0, 0), (0, 1.1)), length=4)
    coarse.data.materials.append(bpy.data.materials.new("Far Wall"))
    coarse.location, coarse.hide_viewport = (30, 40, 50), True
    add(curve, deck)
    add(curve, wall, "RIGHT", is_solid=True)
    curve.location, curve.momentum.show_road = (100, 0, 7), False
    bpy.ops.momentum.rebuild()
    return curve


def named(objects, start):
    return [obj for name, obj in objects.items() if name.startswith(start)]


def test_an_export_has_every_level_of_the_modules_and_not_the_hidden_road(tmp_path):
    deck, wall = (modules.corners_of(module).place for module in kit_track().momentum.modules)
    (outcome,) = export_here(save(tmp_path / "a.blend"))
    assert (outcome.error, outcome.warnings) == (None, [])
    folder, counts = tmp_path / "gltf/0", []
    for level, top, tolerance in (("", 1.2, 0.02), ("lod1", 1.1, 0.1), ("lod2", 1.1, 0.5)):
        objects = read_back(folder / level / "Track.glb")
        assert not named(objects, "Road")
        corners = scene.triangles(named(objects, "Module"))
        counts.append(len(corners))
        assert corners[..., 2].max() == pytest.approx(7 + top, abs=1e-3)
        assert ("Far Wall" in bpy.data.materials) == bool(level)
        assert bpy.data.materials["Asphalt"].node_tree.nodes["Image Texture"].image.size[0] == 4
        if not level:
            gap = modules.nearest(np.vstack([deck, wall])[::7], corners.reshape(-1, 3))[0]
            assert gap.max() < 1e-3
        middles = corners.mean(axis=1)[corners[..., 2].max(axis=1) < 7.01]
        assert np.abs(np.hypot(middles[:, 0] - 100, middles[:, 1]) - 120).max() < 9 + tolerance
    assert counts[0] > 5 * counts[1] >= 5 * counts[2]
    listed = json.loads((folder / "Track.track.json").read_text())["modules"]
    assert [listed[0], listed[-1]["module"]] == [
        {"name": "Module_001", "module": "Deck"},
        "Barrier",
    ]
    solid = read_back(folder / "collision/Track.glb")
    assert named(solid, "Road")
    assert scene.triangles(named(solid, "Module"))[..., 2].min(axis=1).max() < 7.01
    assert len(scene.triangles(named(solid, "Module"))) < 1000, "the barrier, and not the deck"


@pytest.mark.parametrize(("target", "suffix"), [("unity", "fbx"), ("obj", "obj")])
def test_its_textures_go_beside_a_model_that_cannot_hold_them(tmp_path, target, suffix):
    kit_track()
    (outcome,) = export_here(save(tmp_path / "a.blend"), target)
    assert outcome.error is None
    assert (tmp_path / target / "0/textures/Track/Grit.png").exists()
    assert named(read_back(tmp_path / target / f"0/Track.{suffix}"), "Module_001")


def test_every_level_of_a_module_and_a_strip_gets_a_lightmap_as_its_second_map(tmp_path):
    addon("blender.edit.strips").add_strip(kit_track(), "ICE", 0, 1, 2)
    (outcome,) = export_here(save(tmp_path / "a.blend"), "unity", None, False, True)
    assert outcome.error is None
    objects = read_back(tmp_path / "unity/0/Track.fbx")
    assert len(named(objects, "Strip_001")) == 3
    for obj in named(objects, ("Module", "Strip")):
        assert obj.data.uv_layers.keys()[:2] == ["UVMap", "Lightmap"]
        uvs = scene.array(obj.data.uv_layers[1].uv, "vector", 2)
        assert 0 < uvs.min() < 0.1 < 0.4 < uvs.max() < 1


def test_godot_gets_ranges_for_its_levels_and_a_shape_for_what_is_solid(tmp_path):
    modules = kit_track().momentum.modules
    deck, wall = (len(module.objects) for module in modules)
    graph = bpy.context.evaluated_depsgraph_get()
    solid = len(scene.triangles([link.object.evaluated_get(graph) for link in modules[1].objects]))
    export_here(save(tmp_path / "a.blend"), "godot")
    text = (tmp_path / "godot/0/Track.tscn").read_text()
    assert text.count('_LOD2" parent="Model/Module_') == deck + wall
    assert 'type="CollisionShape3D" parent="Scenery"' in text
    size = (tmp_path / "godot/0/Track.scenery.res").stat().st_size
    assert 0 < size - 36 * solid < 300, "nine floats for each triangle of the wall, and a header"
    assert 'parent="Model/Road_' not in text
