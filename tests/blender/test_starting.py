import json
from pathlib import Path

import bpy
import numpy as np
import pytest

from support import scene
from support.circuits import geojson, gpx, stadium
from support.scene import addon, main_ribbon, make_track, point_curve
from support.sessions import driven, from_a_garage, hilly_circuit, logger_csv, with_noise

INPUTS = Path(__file__).parents[1] / "inputs"


@pytest.fixture
def bring(tmp_path):
    def bring(name, text, **options):
        (tmp_path / name).write_text(text, "utf-8")
        assert bpy.ops.momentum.import_circuit(filepath=str(tmp_path / name), **options) == {
            "FINISHED"
        }
        return bpy.context.active_object

    return bring


def report_on(curve):
    course = addon("blender.course.courses").read_course(bpy.context.scene, curve)
    return addon("analysis.checks.check").check_course(course)


def points_of(curve):
    return addon("blender.base.curves").read_splines(curve)[0].values


@pytest.mark.parametrize(("name", "write"), [("Oval.GeoJSON", geojson), ("Oval.gpx", gpx)])
def test_a_map_becomes_a_track(bring, name, write):
    curve = bring(name, write(stadium()), width=14)
    assert (curve.name, curve.momentum.width) == ("Oval", 14)
    assert curve.momentum.stats.length == pytest.approx(1703, rel=0.005)
    assert scene.road_is_current(curve)


def test_a_noisy_session_becomes_a_lap_with_no_crest_or_dip(bring):
    places = from_a_garage(driven(hilly_circuit(rise=0.0), 2.5, 10), 10)
    report = report_on(bring("Session.csv", logger_csv(with_noise(places, 10, 1.0, 2.0)), width=16))
    assert (report.passed, report.lap.completed) == (True, True)
    assert not {"crest", "dip"} & {finding.code for finding in report.findings}


@pytest.mark.parametrize(
    ("name", "options", "flags"),
    [
        ("map-pit-lane-and-link.geojson", {"lap": 3}, ["--lap", "3"]),
        ("y-up.csv", {"up_axis": "Y_LEFT"}, ["--up-axis", "y-left"]),
    ],
)
def test_the_command_line_and_the_dialog_choose_alike(tmp_path, name, options, flags):
    bpy.ops.momentum.import_circuit(filepath=str(INPUTS / name))
    by_default = points_of(bpy.context.active_object)
    bpy.ops.momentum.import_circuit(filepath=str(INPUTS / name), **options)
    chosen = points_of(bpy.context.active_object)
    assert not np.array_equal(chosen, by_default)
    out = str(tmp_path / "a.blend")
    assert addon("cli.main").main(["import", str(INPUTS / name), "--out", out, *flags]) == 0
    bpy.ops.wm.open_mainfile(filepath=out)
    assert np.array_equal(points_of(bpy.data.objects[Path(name).stem]), chosen)


@pytest.mark.parametrize(
    "options",
    [{"seed": 0}, {"seed": 1}, {"seed": 2, "length": 2500, "profile": "CAGE", "closed": False}],
    ids=["0", "1", "open cage"],
)
def test_a_random_track_passes_the_check(options):
    bpy.context.scene.cursor.location = (500, -200, 40)
    assert bpy.ops.momentum.generate(**options) == {"FINISHED"}
    curve = bpy.context.active_object
    assert curve.location[:] == (500, -200, 40)
    assert curve.momentum.profile == options.get("profile", "WALLED")
    report = report_on(curve)
    assert (report.passed, report.lap.completed, report.lap.respawns) == (True, True, 0)
    pads = [
        obj.momentum.thing
        for obj in addon("blender.sync.marker_lists").markers_of(curve)
        if obj.momentum.thing.kind == "PAD"
    ]
    assert pads and all(abs(pad.lateral) < 4 and abs(pad.height) < 2 for pad in pads)


def test_the_command_line_and_the_menu_give_the_same_track(tmp_path):
    main = addon("cli.main").main
    bpy.ops.momentum.generate(seed=7, length=2000, difficulty=0.3)
    from_menu = points_of(bpy.context.active_object)
    out = str(tmp_path / "a.blend")
    assert (
        main(["generate", "--seed", "7", "--length", "2000", "--difficulty", "0.3", "--out", out])
        == 0
    )
    assert main(["check", out, "--json", str(tmp_path / "a.json")]) == 0
    assert np.array_equal(points_of(bpy.data.objects["Track 7"]), from_menu)
    (track,) = json.loads((tmp_path / "a.json").read_text())["tracks"]
    assert track["length"] == pytest.approx(2000, rel=1e-3)
    assert main(["generate", "--length", "20", "--out", out]) == 2


def test_the_menu_offers_every_template():
    offered = bpy.ops.momentum.append_piece.get_rna_type().properties["piece"].enum_items.keys()
    assert offered == list(addon("layouts.generator.templates").TEMPLATES)


def test_pieces_and_closing_leave_the_old_road_where_it_was():
    curve = point_curve([(0, 0, 0), (120, 10, 0), (250, 60, 4)], "BEZIER")
    curve.location, curve.rotation_euler.z, curve.scale = (50, 60, 70), 1.0, (-2, 1, 1)
    old = main_ribbon(make_track(curve))
    for piece in ("JUMP", "HAIRPIN", "LOOP"):
        assert bpy.ops.momentum.append_piece(piece=piece, side="RIGHT") == {"FINISHED"}
        if piece == "JUMP":
            gap = main_ribbon(curve).gaps
    assert main_ribbon(curve).bend[len(old) :].sum() > 2, "it turned right"
    assert bpy.ops.momentum.close_track() == {"FINISHED"}
    new = main_ribbon(curve)
    assert new.closed and len(gap) == 1 and new.gaps == gap
    assert np.allclose(new.position[: len(old)], old.position, atol=0.01)
    assert scene.road_is_current(curve)
    report = report_on(curve)
    assert (report.passed, report.lap.respawns) == (True, 0)
    assert not bpy.ops.momentum.append_piece.poll()


@pytest.mark.parametrize("end", [(0, 0, 0), (6, 3, 0), (-1, 0, 2)])
@pytest.mark.parametrize("last_but_one", [(-150, 20, 0), (0, 150, 0)], ids=["in line", "across"])
def test_ends_drawn_nearly_together_close_without_a_detour(last_but_one, end):
    points = [(0, 0, 0), (200, 0, 0), (300, 200, 0), (50, 350, 0), last_but_one, end]
    curve = make_track(point_curve(points, "BEZIER"))
    old = main_ribbon(curve)
    assert bpy.ops.momentum.close_track() == {"FINISHED"}
    new = main_ribbon(curve)
    assert new.closed and not curve.momentum.problems
    assert new.length == pytest.approx(old.length, rel=0.05)
    assert np.abs(new.project(old.position[80:-80:10])[2]).max() < 0.05


def test_a_piece_undoes_in_one_step():
    make_track(point_curve([(0, 0, 0), (0, 200, 0)], "BEZIER"))
    bpy.ops.ed.undo_push()
    before = scene.census()
    bpy.ops.momentum.append_piece("EXEC_DEFAULT", True, piece="JUMP")
    bpy.ops.ed.undo()
    curve = bpy.data.objects["Track"]
    assert (len(points_of(curve)), len(curve.momentum.sections), scene.census()) == (2, 0, before)


@pytest.mark.parametrize(
    ("kind", "end", "cause"), [("POLY", (0, 99, 0), "Bezier"), ("BEZIER", (0, 20, 99), "steeper")]
)
def test_an_end_that_cannot_be_added_to_is_left_alone(kind, end, cause):
    curve = make_track(point_curve([(0, 0, 0), end], kind))
    before = points_of(curve)
    with pytest.raises(RuntimeError, match=cause):
        bpy.ops.momentum.append_piece()
    assert np.array_equal(points_of(curve), before)
