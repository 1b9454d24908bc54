"""What goes round the road, and how a level behaves in a game, as real Godot has them."""

import json
from pathlib import Path

import numpy as np
import pytest

from support.game import Game, areas
from support.programs import BLENDER, run

HERE = Path(__file__).parent
FILES = ("eight", "straight", "before", "after")
# The warnings that Godot ignores unless asked. A project that makes errors of them must import.
STRICT = ("untyped_declaration", "inferred_declaration", "return_value_discarded", "unsafe_cast")
STRICT += ("unsafe_property_access", "unsafe_method_access", "unsafe_call_argument")
AS_ERROR = "gdscript/warnings/{}=2\n"


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    home = tmp_path_factory.mktemp("levels")
    run(*BLENDER, "--python", HERE / "whole_levels.py", "--", home)
    project = Game(home / "project")
    run(
        *BLENDER, "--command", "momentum", "export", home, "--out", project.folder, "--target=godot"
    )
    settings = project.folder / "project.godot"
    settings.write_text("config_version=5\n[debug]\n" + "".join(map(AS_ERROR.format, STRICT)))
    project.godot("--import")
    settings.write_text("config_version=5\n")
    return project


@pytest.fixture(scope="module")
def shown(project):
    """What Blender has."""
    return json.loads((project.folder.parent / "shown.json").read_bytes())


@pytest.fixture(scope="module")
def nodes(project, shown):
    scenes = {name: project.scene(name, ".tscn") for name in FILES}
    question = {"scenes": scenes, "lamps": shown["lamps"]}
    return project.ask(HERE / "level_nodes.gd", question, frames=200, window=True)


def crossings(document):
    """Through the middle of each area, along each side of the start, and on the tube's ceiling."""
    for name, place in areas(document).items():
        position, forward, up = (np.array(place[key]) for key in ("position", "forward", "up"))
        poses = [(position, up)] * (name != "Finish")
        if name == "Start":
            edge = np.cross(forward, up) * (place["width"] / 2 - 1.3)
            poses += [(position + edge, up), (position - edge, up)]
        elif place.get("name") == "Checkpoint":
            poses.append((position + place["width"] * up, -up))
        for point, way in poses:
            yield name.split("/")[-1], point.tolist(), forward.tolist(), way.tolist()


def over_the_start(document):
    main, start = document["paths"][0], document["start"]["position"]
    row = np.linalg.norm(np.subtract(main["position"], np.add(start, (0, 8, 0))), axis=1).argmin()
    assert np.subtract(main["position"][row], start) == pytest.approx((0, 8, 0), abs=0.6)
    return "Bridge", *(main[key][row] for key in ("position", "forward", "up"))


@pytest.fixture(scope="module", params=["GodotPhysics3D", "Jolt Physics"])
def physics(project, shown, request):
    settings = f'config_version=5\n[physics]\n3d/physics_engine="{request.param}"\n'
    (project.folder / "project.godot").write_text(settings)
    document = project.document("eight")
    question = {name: project.scene(name, ".tscn") for name in ("eight", "straight")}
    question |= {"crossings": list(crossings(document)), "bridge": [over_the_start(document)]}
    answer = project.ask(HERE / "level_physics.gd", question | {"rays": shown["rays"]})
    return answer | {"engine": request.param}


def test_no_area_fires_for_the_road_or_the_scenery(physics):
    assert physics["at_load"] == []


def test_no_car_on_the_grid_is_inside_an_area(physics):
    assert physics["on_grid"] == []


def test_a_grid_that_stands_over_the_line_is_still_behind_start(project, physics):
    document = project.document("straight")
    assert document["grid"][0]["distance"] > document["start"]["distance"]
    assert physics["on_short_grid"] == []
    assert [area for area, _ in physics["slid_through"]].count("Start") == len(physics["slides"])


@pytest.mark.parametrize("kind", ["CharacterBody3D", "RigidBody3D", "AnimatableBody3D"])
def test_each_area_fires_once_for_a_body_that_crosses_it(project, physics, kind):
    names = [name for name, *_ in crossings(project.document("eight"))]
    wanted = [[name, name] for name in names] + [["Finish", "Start"]] * 3
    assert len(names) > len(set(names)) + 2 and "Pad1" in names
    found = [[area.split("/")[-1], body] for area, body in physics["crossed"][kind]]
    assert sorted(found) == sorted(wanted)


def test_a_car_on_a_bridge_over_the_start_is_in_no_gate(physics):
    assert physics["on_bridge"] == []


def test_sliding_boxes_meet_no_border_between_shapes(project, nodes, physics):
    """With a shape for each chunk, 8 of these hop in GodotPhysics3D. That engine also snags one
    box in 60 on the edges inside any mesh, which Jolt does not."""
    assert [path for path in nodes["straight"] if "Collision/" in path] == ["Collision/Shape"]
    assert sum(chunk["to"] < 780 for chunk in project.document("straight")["chunks"]) >= 4
    assert len(physics["slides"]) == 61
    hops = [speed for speed, highest in physics["slides"] if highest > 0.05]
    assert len(hops) <= {"GodotPhysics3D": 3, "Jolt Physics": 0}[physics["engine"]], hops


def test_the_second_layer_holds_what_cars_hit_in_blender(physics, shown):
    wanted = np.array([distance for *_, distance in shown["rays"]], dtype=float)
    assert 0.2 < np.isnan(wanted).mean() < 0.8
    np.testing.assert_allclose(np.array(physics["rays"], float), wanted, rtol=0, atol=0.005)


def test_far_chunks_keep_their_names_when_a_corner_moves(nodes):
    before, after = (
        {path: node["middle"] for path, node in nodes[name].items() if path.endswith("_LOD0")}
        for name in ("before", "after")
    )
    far = [path for path in before if pytest.approx(before[path], abs=0.01) in list(after.values())]
    assert len(after) > len(before) > len(far) >= 4
    assert all(after[path] == pytest.approx(before[path], abs=0.01) for path in far)


def test_repeats_are_a_few_multimeshes_with_each_copy_in_its_place(nodes, shown):
    groups = [node for node in nodes["eight"].values() if node["type"] == "MultiMeshInstance3D"]
    assert len(shown["posts"]) > 150 and 4 <= len(groups) <= 16
    assert not any("Repeat" in path for path in nodes["eight"])
    found = np.concatenate([group["corners"] for group in groups])
    apart = np.linalg.norm(found[:, None] - shown["posts"], axis=-1)
    assert len(found) == len(shown["posts"]) and apart.min(axis=0).max() < 0.001
    for group in groups:  # Godot would draw a mirrored instance inside out
        assert min(group["determinants"]) > 0 and group["material"] == "Post"


def test_small_repeats_are_drawn_only_while_they_can_be_seen(nodes, shown):
    assert nodes["drawn"] == [12 * len(shown["posts"]), 0]


def test_names_and_custom_properties_are_metadata_and_in_the_json(project, nodes, shown):
    document, level = project.document("eight"), nodes["eight"]
    root = level["."]["meta"]
    assert [own["name"] for own in root["sections"]][:2] == ['The "TUBE"', 'The "HALF_PIPE"']
    assert root["sections"] == document["sections"] and root["strips"] == document["strips"] != []
    objects = {entry["name"]: entry for entry in document["objects"]}
    noted = {path: place for path, place in areas(document).items() if "name" in place}
    noted |= {f"Model/{objects[name]['node']}": objects[name] for name in ("Rock-col", "Spawn")}
    noted["Anchors/Anchor1"] = document["anchors"][0]
    assert len(noted) == 8
    for path, entry in noted.items():
        assert level[path]["meta"]["properties"] == entry["properties"] == shown["properties"]
        assert level[path]["meta"]["name"] == entry["name"]
        assert level[path]["position"] == pytest.approx(entry["position"], abs=1e-3)
    assert root["properties"] == document["properties"] == shown["properties"]
    assert level["Pads/Pad1"]["meta"]["kind"] == "boost"


def test_what_a_render_shows_is_in_the_model_and_no_node_has_a_script(nodes):
    meshes = (node for node in nodes["eight"].values() if node["type"] == "MeshInstance3D")
    named = {node["meta"]["name"] for node in meshes if "name" in node["meta"]}
    assert named == {"Cloud", "Gantry", "Ground", "Rock-col"}
    assert not any(node["has_script"] for name in FILES for node in nodes[name].values())


def test_the_road_is_filtered_for_a_glancing_view(nodes):
    assert nodes["straight"]["Model/Road_001/Road_001_LOD0"]["is_sharp"]


def test_each_kind_of_lamp_is_as_bright_as_in_cycles(nodes, shown):
    assert len(shown["lamps"]) == 4
    for name, _, color in shown["lamps"]:
        assert 0.1 < color[0] < 0.9
        assert nodes["lit"][name] == pytest.approx(color, rel=0.08), name
