"""Exports into an empty project, and measures what real Godot makes of it."""

import json
import os
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from support.game import areas
from support.programs import BLENDER, godot_env, run
from support.reference import ROOT

HERE = Path(__file__).parent
SHOWCASE = ROOT / "sample_scenes/showcase.blend"
BREAK_OUT = 'サーキット"]\n[node name="x" %$col\\'
TRACKS = ("showcase", "roll", "turn", "drop", "Start_vehicle", BREAK_OUT)
HEIGHT = 1.0  # m above the deck that rays start from

every_track = pytest.mark.parametrize("name", TRACKS, ids=(*TRACKS[:-1], "quotes"))


def within(path, stretches, margin):
    distance, inside = np.array(path["distance"]), np.full(len(path["distance"]), False)
    for stretch in stretches:
        after, before = distance > stretch["from"] - margin, distance < stretch["to"] + margin
        inside |= after & before if stretch["from"] < stretch["to"] else after | before
    return inside


def rays(document):
    """Down onto the deck and sideways at the walls, each with the distance that it should go."""
    down, sideways = [], []
    for path in document["paths"]:
        position, forward, up = (np.array(path[key]) for key in ("position", "forward", "up"))
        right, above = np.cross(forward, up), position + HEIGHT * up
        road, hole = ~within(path, path["gaps"], 0.1), within(path, path["gaps"], -0.1)
        road[[0, -1]] &= path["closed"]
        flat = road & within(path, [p for p in path["profiles"] if p["kind"] == "flat"], -0.1)
        # Not exactly on the center line, where triangles meet: float32 rays can slip between.
        middle = above + 0.03 * right + 0.002 * forward
        for chosen, wanted in ((road, HEIGHT), (hole, np.nan)):
            down += [
                (a, a - 2 * u, wanted) for a, u in zip(middle[chosen], up[chosen], strict=True)
            ]
        for side, sign in (("left", -1), ("right", 1)):
            reach, wall = np.array(path[side]), np.array(path[f"wall_{side}"])
            for row in np.flatnonzero(flat):
                start, out = above[row] + 0.002 * forward[row], sign * right[row]
                lane = start + 0.8 * reach[row] * out
                down.append((lane, lane - 2 * up[row], HEIGHT))
                if wall[row] > HEIGHT + 0.2:
                    sideways.append((start, start + out * (reach[row] + 2), reach[row]))
    return {"down": down, "sideways": sideways}


def near_the_edge(place):
    up = np.array(place["up"])
    out = np.cross(place["forward"], up) * 0.45 * place["width"]
    return (place["position"] + up + out).tolist()


@pytest.fixture(scope="module")
def picture(tmp_path_factory):
    folder = Path(os.environ.get("MOMENTUM_SCREENSHOTS", tmp_path_factory.mktemp("pictures")))
    folder.mkdir(parents=True, exist_ok=True)
    return folder / "godot.png"


@pytest.fixture(scope="module")
def tracks(tmp_path_factory, picture):
    """Each track's JSON, the rays cast at it, and Godot's answers."""
    home = tmp_path_factory.mktemp("godot")
    project, awkward = home / "project", home / "awkward.blend"
    run(*BLENDER, "--python", HERE / "awkward_tracks.py", "--", awkward)
    export = ("export", SHOWCASE, awkward, "--out", project / "levels", "--target", "godot")
    run(*BLENDER, "--command", "momentum", *export, "--lightmap")

    found, questions = {}, {}
    for file in project.rglob("*.track.json"):
        document = json.loads(file.read_bytes())
        name = document["name"] if file.parent.name == "awkward" else "showcase"
        found[name] = document, rays(document)
        scene = file.with_name(file.name.removesuffix(".track.json") + ".tscn")
        questions[name] = {
            "scene": f"res://{scene.relative_to(project)}",
            "points": [near_the_edge(place) for place in areas(document).values()],
            **{k: [(a.tolist(), b.tolist()) for a, b, _ in v] for k, v in found[name][1].items()},
        }
    questions["showcase"]["picture"] = str(picture)
    (project / "questions.json").write_text(json.dumps(questions, ensure_ascii=False), "utf-8")
    (project / "project.godot").write_text("config_version=5\n")

    godot = (os.environ["GODOT_EXECUTABLE"], "--path", project, "--audio-driver", "Dummy")
    env = godot_env(home)
    log = run(*godot, "--headless", "--import", env=env)
    window = ("--display-driver", "x11", "--rendering-driver", "opengl3", "--resolution", "960x540")
    probe = ("--quit-after", "600", "--script", HERE / "probe.gd")  # a script error would hang it
    log += run("xvfb-run", "--auto-servernum", *godot, *window, *probe, env=env)
    assert "ERROR" not in log, log
    answers = json.loads((project / "answers.json").read_bytes())
    return {name: (*found[name], answers[name]) for name in found}


def degrees_between(a, b):
    a, b = (np.array(v) / np.linalg.norm(v, axis=-1, keepdims=True) for v in (a, b))
    return np.degrees(np.arccos(np.clip((a * b).sum(axis=-1), -1, 1)))


def test_the_tracks_have_what_is_hard_to_export(tracks):
    document = tracks["showcase"][0]
    main = document["paths"][0]
    assert min(up[1] for up in main["up"]) < -0.9
    assert main["gaps"] and document["branches"] and document["pads"] and document["anchors"]
    assert "tube" in {profile["kind"] for profile in tracks["turn"][0]["paths"][0]["profiles"]}


@every_track
@pytest.mark.parametrize("direction", ["down", "sideways"])
def test_rays_hit_the_road_and_its_walls_and_fall_through_gaps(tracks, name, direction):
    document, cast, answer = tracks[name]
    wanted = np.array([distance for *_, distance in cast[direction]])
    assert len(wanted) > document["paths"][0]["length"] / 2
    tolerance = document["stats"]["collision_tolerance"]
    np.testing.assert_allclose(np.array(answer[direction], float), wanted, rtol=0, atol=tolerance)


@every_track
def test_a_follower_keeps_to_the_json(tracks, name):
    document, _, answer = tracks[name]
    for path, followed in zip(document["paths"], answer["paths"], strict=True):
        assert followed["closed"] == path["closed"]
        assert followed["length"] == pytest.approx(path["length"], rel=1e-4)
        assert followed["halfway"] == pytest.approx(path["length"] / 2, rel=1e-3)
        distances = np.linspace(0, path["length"], len(followed["poses"]))
        got, wanted = {}, {}
        for key in ("position", "forward", "up"):
            got[key] = np.array([pose[key] for pose in followed["poses"]])
            columns = [np.interp(distances, path["distance"], a) for a in np.transpose(path[key])]
            wanted[key] = np.column_stack(columns)
        apart = got["position"] - wanted["position"]
        ahead = (apart * wanted["forward"]).sum(axis=1, keepdims=True)
        off = np.linalg.norm(apart - ahead * wanted["forward"], axis=1).max()
        # Godot adds up progress in float32, so that drifts with the length.
        assert np.abs(ahead).max() < max(0.05, 2e-5 * path["length"])
        turned = max(degrees_between(got[key], wanted[key]).max() for key in ("forward", "up"))
        assert off < 0.05
        assert turned < 2


@every_track
def test_no_area_touches_the_road(tracks, name):
    assert tracks[name][2]["touched"] == []


def test_one_lod_is_drawn_at_a_time(tracks):
    lods = tracks["showcase"][2]["lods"]
    near, middle, far = lods["held"]
    assert near > middle > far > 0
    assert lods["seen"] == [near, near, middle, middle, middle, far, far]


@pytest.mark.parametrize("name", ["showcase", "Start_vehicle"])
def test_areas_and_markers_stand_where_the_json_says(tracks, name):
    document, _, answer = tracks[name]
    for node, overlapped in zip(areas(document), answer["areas"], strict=True):
        assert node in overlapped
    markers = {f"Grid/Slot{n}": place for n, place in enumerate(document["grid"], 1)}
    markers |= {f"Anchors/Anchor{n}": place for n, place in enumerate(document["anchors"], 1)}
    for node, place in (markers | areas(document)).items():
        assert answer["nodes"][node]["type"] == ("Marker3D" if node in markers else "Area3D")
        for key in place.keys() & {"position", "forward", "up"}:
            assert answer["nodes"][node][key] == pytest.approx(place[key], abs=1e-3)
    assert answer["car"] == document["car"]


def test_names_fire_no_hint_and_break_out_of_nothing(tracks):
    allowed = {"Node3D", "MeshInstance3D", "CollisionShape3D", "Path3D", "Area3D", "Marker3D"}
    allowed.add("MultiMeshInstance3D")
    for name in ("Start_vehicle", BREAK_OUT):
        answer = tracks[name][2]
        assert answer["name"] == name
        assert "x" not in answer["nodes"]
        others = {path for path, node in answer["nodes"].items() if node["type"] not in allowed}
        # The editor flags a body that has no shape.
        has_scenery = "Scenery/Shape" in answer["nodes"]
        assert others == ({"Collision", "Scenery"} if has_scenery else {"Collision"})


def test_every_lod_is_ready_for_a_lightmap(tracks):
    nodes = tracks["showcase"][2]["nodes"]
    scales = [node.get("lightmap_scale") for path, node in nodes.items() if "_LOD" in path]
    assert len(scales) > 60 and set(scales) <= {2, 4, 8, 16}


def test_it_glows(tracks, picture):
    assert tracks["Start_vehicle"][2]["nodes"]["Model/Copies_001"]["glow"] == {"Sign alpha": 8}
    lit = np.asarray(Image.open(picture).convert("RGB")).max(axis=2) > 200  # there is no lamp
    assert 0.01 < lit.mean() < 0.6
