import csv
import json
from html.parser import HTMLParser
from math import atan, pi, radians

import bpy
import numpy as np
import pytest

from support import scene
from support.reference import ROOT
from support.scene import addon, main_ribbon, make_track, point_curve

KINDS = ["BEZIER", "NURBS", "POLY"]
CORNER = [(0, y, 0) for y in (0, 200, 390, 400)] + [(x, 400, 0) for x in (10, 200, 400)]
RING = [(200 * np.cos(a), 200 * np.sin(a), 0) for a in np.linspace(0, 2 * pi, 48, endpoint=False)]


def transformed(curve):
    curve.location, curve.rotation_euler, curve.scale = (50, 20, 5), (0, 0, 1), (-1, 1, 0.5)
    bpy.context.view_layer.update()
    return make_track(curve)


def tightest(curve):
    ribbon = main_ribbon(curve)
    return (
        ribbon.step[:-2] * 3 / np.convolve(np.abs(ribbon.bend) + 1e-9, [1, 1, 1], "valid")
    ).min()


def result_of(curve):
    return addon("blender.check.checks").state_of(curve).result


@pytest.mark.parametrize("mode", ["OBJECT", "EDIT"])
@pytest.mark.parametrize("kind", KINDS)
def test_auto_bank_leans_into_the_bend_of_a_mirrored_curve(kind, mode):
    curve = transformed(point_curve(RING, kind, closed=True))
    scene.select_points(curve)
    bpy.ops.object.mode_set(mode=mode)
    assert bpy.ops.momentum.auto_bank(speed=30) == {"FINISHED"}
    ribbon = main_ribbon(curve)
    inward = -ribbon.position / np.linalg.norm(ribbon.position, axis=1, keepdims=True)
    lean = np.arcsin((ribbon.up * inward).sum(axis=1))
    assert lean[120:-170] == pytest.approx(atan(30**2 / 200 / 9.81), abs=0.03)
    assert ribbon.up[-40:, 2] == pytest.approx(1), "the grid stays level"


def test_auto_bank_keeps_to_the_selection_and_leaves_stunts():
    curve = make_track(point_curve(RING, "BEZIER", closed=True))
    curve.data.splines[0].bezier_points[9].tilt = -pi / 2
    scene.select_points(curve, 2, 3)
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.momentum.auto_bank(limit=radians(30))
    bpy.ops.object.mode_set(mode="OBJECT")
    tilts = scene.array(curve.data.splines[0].bezier_points, "tilt", 1).ravel()
    assert np.flatnonzero(tilts).tolist() == [2, 3, 9]
    assert tilts[2] == pytest.approx(-radians(30))
    bpy.ops.momentum.auto_bank()
    tilts = scene.array(curve.data.splines[0].bezier_points, "tilt", 1).ravel()
    assert tilts[[30, 9]] == pytest.approx([-pi / 4, -pi / 2])


@pytest.mark.parametrize("mode", ["OBJECT", "EDIT"])
@pytest.mark.parametrize("kind", KINDS)
def test_smooth_corner_opens_it_and_keeps_sections_in_place(kind, mode):
    curve = transformed(point_curve(CORNER, kind))
    curve.data.splines[0].use_endpoint_u = True
    addon("blender.edit.sections").add_section(curve, 0, 5, 6).profile = "TUBE"

    def tube_start():
        ribbon = main_ribbon(curve)
        return ribbon.position[np.flatnonzero(ribbon.blend == 1)[0]]

    before = tube_start()
    assert tightest(curve) < 30
    scene.select_points(curve, 3)
    bpy.ops.object.mode_set(mode=mode)
    assert bpy.ops.momentum.smooth_corner(radius=50) == {"FINISHED"}
    assert (curve.mode, curve.data.splines[0].type) == (mode, kind)
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.transform.translate(value=(0, 0, 0))  # which recalculates automatic handles
    bpy.ops.object.mode_set(mode="OBJECT")
    assert 49.5 < tightest(curve) < 75
    assert np.linalg.norm(tube_start() - before) < (25 if kind == "NURBS" else 2)


def test_a_corner_that_cannot_be_opened_is_left_as_it_was():
    curve = make_track(point_curve([(0, 0, 0), (0, 10, 0), (10, 10, 0)], "BEZIER"))
    before = main_ribbon(curve)
    with pytest.raises(RuntimeError, match="smoothed only"):
        bpy.ops.momentum.smooth_corner(radius=500, distance=10)
    assert main_ribbon(curve) is before


def test_a_check_remembers_the_lap_before_an_edit():
    curve = make_track(point_curve(RING, "BEZIER", closed=True))
    assert bpy.ops.momentum.check_track() == {"FINISHED"}
    first = result_of(curve).checked.report
    bpy.ops.momentum.auto_bank()
    for _ in range(2):
        bpy.ops.momentum.check_track()
        assert result_of(curve).before is first
    assert result_of(curve).checked.report.lap.time < first.lap.time
    curve.momentum.check.sideways_g = 1
    bpy.ops.momentum.check_track()
    assert [finding.code for finding in result_of(curve).checked.report.findings] == ["g"]


def open_ring():
    """The novice slides off it, and the bot does not."""
    curve = make_track(point_curve(RING, "BEZIER", closed=True))
    curve.momentum.wall_left = curve.momentum.wall_right = 0
    return curve


def test_the_bots_results_come_first_and_the_drivers_are_marked_on_the_road():
    curve, checks = open_ring(), addon("blender.check.checks")
    state = checks.start(bpy.context.scene, curve)
    while not state.result:
        next(state.work)
    first = state.result.checked.report
    assert (first.lap.completed, first.drivers, first.findings) == (True, [], [])
    assert len(list(state.work)) > 20  # each is a chance to redraw
    assert {finding.code for finding in state.result.listed} == {"trap"}

    def crosses(lap):
        curve.momentum.check.lap = lap
        marks = addon("blender.check.check_overlay").callouts(curve, state.result)
        return [mark.position for mark in marks if mark.is_cross]

    assert np.linalg.norm(crosses("NOVICE"), axis=1) == pytest.approx(200, abs=1)
    assert (len(crosses("BOT")), crosses("SKILLED")) == (len(crosses("NOVICE")), [])
    curve.momentum.check.lap, skilled = "SKILLED", state.result.checked.report.drivers[1]
    assert checks.shown_telemetry(curve, state.result)["time_s"][-1] == pytest.approx(
        skilled.time, rel=0.05
    )


def test_every_report_has_the_drivers(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    open_ring()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    assert addon("cli.main").main(["check", "a.blend", "--json", "r.json", "--html", "r.html"]) == 0
    (entry,) = json.loads((tmp_path / "r.json").read_text())["tracks"]
    novice, skilled = entry["drivers"]["novice"], entry["drivers"]["skilled"]
    assert set(novice) == set(skilled) == {"time", "wall_hits", "respawns"}
    assert novice["respawns"] >= 1 > skilled["respawns"]
    assert novice["time"] > skilled["time"]
    for words in (capsys.readouterr().out, Page((tmp_path / "r.html").read_text("utf-8")).words):
        assert f"{novice['time']:.2f} s" in words
        assert "runs off an open edge" in words


@pytest.mark.parametrize("sample", ["OVAL", "SHOWCASE"])
def test_the_novice_laps_a_sample_without_a_respawn_nine_times_in_ten(sample):
    bpy.ops.momentum.add_sample(sample=sample)
    (curve,) = addon("blender.sync.tracks").scene_tracks(bpy.context.scene)
    course = addon("blender.course.courses").read_course(bpy.context.scene, curve)
    list(addon("course.strategy").bake_plans(course))
    tries = addon("analysis.checks.tries").Tries(course, addon("sim.drivers.models").NOVICE)
    runs = [tries.start() for _ in range(10)]
    for run in runs:
        list(tries.lap(run))
    assert sum(run.racer.respawns == 0 for run in runs) >= 9


def test_a_mesh_on_the_road_is_found_and_ground_under_it_is_not():
    bpy.ops.mesh.primitive_plane_add(size=2000, location=(0, 0, -0.6))
    bpy.ops.mesh.primitive_cylinder_add(radius=0.1, depth=20, location=(3, 300, 0))
    scenery = bpy.context.scene.momentum.scenery = bpy.data.collections.new("Scenery")
    for obj in bpy.context.scene.objects:
        scenery.objects.link(obj)
    curve = make_track(point_curve([(0, 0, 0), (0, 600, 0)]))
    bpy.ops.momentum.check_track()
    (found,) = result_of(curve).checked.report.findings
    assert (found.code, found.distance) == ("scenery", pytest.approx(300, abs=2))


@pytest.mark.parametrize(
    ("change", "stale"),
    [
        ("objects['Rock'].select_set(False); objects['Ball'].color[0] = 0", False),
        ("objects['Ball'].location.x += 1", True),
        ("objects['Ball'].momentum.prop.mass = 9", True),
        ("objects['Rock'].data.vertices[0].co *= 0.5", True),
        ("objects['Rock'].hide_set(True)", True),
        ("objects['Anchor'].parent.location.x += 1", True),
        ("objects['Boost Pad'].momentum.thing.follows = ''", True),
        ("bpy.context.scene.momentum.car.grip = 5", True),
    ],
)
def test_a_check_is_repeated_after_a_change_to_anything_that_it_read(change, stale):
    objects, checks = bpy.data.objects, addon("blender.check.checks")
    bpy.ops.object.empty_add()
    bpy.ops.momentum.add_anchor()
    objects["Anchor"].parent = objects["Empty"]
    bpy.ops.momentum.add_prop(kind="BALL")
    bpy.ops.mesh.primitive_cube_add(location=(30, 0, 0))
    bpy.context.active_object.name = "Rock"
    bpy.context.scene.momentum.scenery = bpy.data.collections.new("Scenery")
    bpy.context.scene.momentum.scenery.objects.link(objects["Rock"])
    curve = make_track(point_curve([(0, 20, 0), (0, 200, 0)]))
    bpy.ops.momentum.place(kind="PAD", location=(0, 100, 0))
    bpy.ops.momentum.check_track()
    exec(change, {"bpy": bpy, "objects": objects})
    checks._tick()  # timers do not run in the background
    assert (result_of(curve).stale, bool(checks.state_of(curve).work)) == (stale, stale)


def test_the_samples_are_clean(tmp_path):
    out = tmp_path / "out.json"
    assert addon("cli.main").main(["check", str(ROOT / "sample_scenes"), "--json", str(out)]) == 0
    tracks = json.loads(out.read_text())["tracks"]
    assert len(tracks) >= 3
    assert [f for track in tracks for f in track["findings"] if f["severity"] != "info"] == []
    for track in tracks:
        assert track["predicted_time"] == pytest.approx(track["lap"]["time"], rel=0.05)


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.words, self.attributes = [], "", set()
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes |= dict(attributes).keys()

    def handle_data(self, data):
        self.words += data


def test_names_stay_text_in_every_report(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    name = '=1+1, "é" </title><script>{at}'
    curve = point_curve(CORNER, "BEZIER")
    curve.name, curve.location = name, (1000, 0, 0)
    make_track(curve)
    bpy.ops.momentum.save_report(filepath=str(tmp_path / "saved.html"))
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    outputs = ["--json", "r.json", "--html", "r.html", "--telemetry", "r.csv"]
    assert addon("cli.main").main(["check", "a.blend", "<img>.blend", *outputs]) == 1

    (entry,) = json.loads((tmp_path / "r.json").read_text())["tracks"]
    assert entry["name"] == name
    assert sum(entry["sectors"]) == pytest.approx(entry["lap"]["time"])
    for file in ("saved.html", "r.html"):
        page = Page((tmp_path / file).read_text("utf-8"))
        assert name in page.words
        assert page.tags.count("svg") == 5
        assert not {"script", "img", "link"} & set(page.tags)
        assert not {"src", "href"} & page.attributes
    assert "<img>.blend" in page.words
    with (tmp_path / "r.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    assert {row["track"] for row in rows} == {f"'{name}"}
    assert float(rows[0]["x_m"]) == pytest.approx(1000, abs=1)
    assert float(rows[-1]["time_s"]) == pytest.approx(entry["lap"]["time"], abs=0.05)


@pytest.mark.parametrize("outputs", [["--json", "r", "--html", "r"], ["--html", "b.blend"]])
def test_a_report_overwrites_neither_a_scene_nor_another_report(outputs, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert addon("cli.main").main(["check", "a.blend", *outputs]) == 2
    assert not list(tmp_path.iterdir())
