from random import Random

import bpy
import numpy as np
import pytest

from support import scene
from support.scene import addon, main_ribbon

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
        path = tmp_path / name
        path.write_text(text, "utf-8")
        assert "FINISHED" in bpy.ops.momentum.import_circuit(filepath=str(path), **options)
        return bpy.context.active_object

    return bring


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


def test_a_scale_is_meters_to_the_pixel(bring):
    page = 'width="2in" height="144pt" viewBox="0 0 2 2"'
    curve = bring("o.svg", f'<svg {page}><circle cx="1" cy="1" r="1"/></svg>', scale=2)
    assert main_ribbon(curve).length == pytest.approx(2 * np.pi * 96 * 2, rel=1e-3)


DRAWN_OTHERWISE = {
    "on a background": f'<rect width="900" height="900"/><path d="{L_PATH}Z"/>',
    "with a hidden layer": f'<g style="display:none"><circle r="900"/></g><path d="{L_PATH}Z"/>',
    "in two colors": f'<path d="{L_PATH}Z"/><path stroke="red" d="{L_PATH}Z"/>',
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
        ("a.svg", svg('<circle r="9"/><path d="M0 0L5"/>'), "Path 1 lacks a number"),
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
    options = addon("layouts.importers.layout").ImportOptions(length=400.0)
    try:
        layout = addon("blender.edit.importing").read_layout(tmp_path / "a.svg", options)
        assert np.isfinite(layout.spline.values).all()
    except addon("common.findings").MomentumError as error:
        assert str(error)
    assert not bpy.data.curves and not bpy.data.collections
