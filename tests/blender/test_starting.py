import json
from random import Random

import bpy
import numpy as np
import pytest

from support import scene
from support.circuits import geojson, gpx, stadium
from support.scene import addon, main_ribbon, make_track, point_curve

# An L, drawn clockwise on the page: a long leg at the top, and a short one at its left.
L_PATH = (
    "M20 0H380Q400 0 400 20V60Q400 80 380 80H100Q80 80 80 100"
    "V180Q80 200 60 200H20Q0 200 0 180V20Q0 0 20 0"
)


def svg(body):
    return f'<svg xmlns="http://www.w3.org/2000/svg" width="500" height="500">{body}</svg>'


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


def test_a_drawing_is_scaled_unmirrored_and_leaves_nothing_behind(bring):
    before, addons = scene.census(), bpy.context.preferences.addons.keys()
    curve = bring("l.svg", svg(f'<path fill="red" d="{L_PATH}Z"/>'), length=3000)
    road = main_ribbon(curve)
    assert road.closed and road.length == pytest.approx(3000, rel=1e-4)
    low, high = road.position.min(axis=0), road.position.max(axis=0)
    assert road.position[road.position[:, 1].argmin(), 0] < low[0] + (high - low)[0] / 4
    assert road.bend.sum() == pytest.approx(2 * np.pi, rel=0.01), "one turn to the right"
    after = scene.census()
    assert after["curves"] == ["l"] and after["scenes"] == before["scenes"]
    assert not any("svg" in name.lower() for names in after.values() for name in names)
    assert bpy.context.preferences.addons.keys() == addons


def test_a_drawing_imports_with_the_svg_add_on_disabled(bring):
    bpy.ops.preferences.addon_disable(module="io_curve_svg")
    try:
        assert main_ribbon(bring("o.svg", svg('<circle r="50"/>'))).length == pytest.approx(
            4000, rel=1e-4
        )
        assert "io_curve_svg" not in bpy.context.preferences.addons
    finally:
        bpy.ops.preferences.addon_enable(module="io_curve_svg")


DRAWN_OTHERWISE = {
    "on a background": f'<rect width="900" height="900"/><path d="{L_PATH}Z"/>',
    "with a hidden layer": f'<g style="display:none"><circle r="900"/></g><path d="{L_PATH}Z"/>',
    "in two colours": f'<path d="{L_PATH}Z"/><path stroke="red" d="{L_PATH}Z"/>',
    "not marked closed": f'<path d="{L_PATH}"/>',
    "by reference": f'<defs><path id="a" d="{L_PATH}Z"/></defs><use href="#a"/>',
    "scaled in a group": f'<g transform="scale(3)"><path d="{L_PATH}Z"/></g>',
}


@pytest.mark.parametrize("kind", DRAWN_OTHERWISE)
def test_a_drawing_made_otherwise_gives_the_same_road(bring, kind):
    plain = main_ribbon(bring("a.svg", svg(f'<path d="{L_PATH}Z"/>'), length=1500))
    other = main_ribbon(bring("b.svg", svg(DRAWN_OTHERWISE[kind]), length=1500))
    assert other.closed
    assert np.abs(other.project(plain.position[::20])[2]).max() < 1


def test_a_polygon_gets_corners_that_fit_the_road(bring):
    curve = bring("p.svg", svg('<polygon points="0,0 90,0 90,60 40,90"/>'), length=1500)
    assert not curve.momentum.problems
    assert curve.momentum.stats.length == pytest.approx(1500, rel=1e-4)


def test_an_open_path_stays_open_although_it_has_a_fill(bring):
    assert not main_ribbon(bring("u.svg", svg('<path d="M0 0V90C0 150 80 150 80 90V0"/>'))).closed


COPIES = "".join(f'<g id="g{k + 1}">' + f'<use href="#g{k}"/>' * 9 + "</g>" for k in range(9))


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.svg", "<svg>", "not valid SVG"),
        ("a.svg", svg("<text>Monza</text>"), "no visible path"),
        ("a.svg", svg('<circle r="9"/><path d="M0 0L5"/>'), "importer cannot read"),
        ("a.svg", svg('<path d="M0 0H9X5 5"/>'), "Path 1 has 'X'"),
        ("a.svg", svg(f'<circle id="g0" r="9"/>{COPIES}'), "limit, 2,000"),
        ("a.kml", "<kml/>", "must end in one of .csv"),
    ],
    ids=[
        "cut short",
        "no path",
        "missing number",
        "wrong command",
        "too many copies",
        "another kind",
    ],
)
def test_a_wrong_file_names_the_cause_and_changes_nothing(bring, name, text, cause):
    before = scene.census()
    with pytest.raises(RuntimeError, match=cause):
        bring(name, text)
    assert scene.census() == before


@pytest.mark.parametrize("seed", range(30))
def test_a_damaged_drawing_gives_a_curve_or_a_message(tmp_path, seed):
    random, text = Random(seed), f"{L_PATH}a9 9 0 0 1 5 5z"
    for _ in range(3):
        place, scrap = random.randrange(len(text)), random.choice([*"MmzZcAa,-.9 ", "", "e99"])
        text = text[:place] + scrap + text[place + random.choice([0, 1, 5]) :]
    (tmp_path / "a.svg").write_text(svg(f'<path d="{text}"/>'))
    options = addon("layouts.importers.centre_line").ImportOptions(length=400.0)
    try:
        layout = addon("blender.edit.importing").read_layout(tmp_path / "a.svg", options)
        assert np.isfinite(layout.spline.values).all()
    except addon("common.findings").MomentumError as error:
        assert str(error)
    assert not bpy.data.curves and not bpy.data.collections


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
