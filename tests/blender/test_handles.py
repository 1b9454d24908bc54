"""Handles on every kind of curve, labels, and the road's colors in Solid shading.

The drags here are given pixels by hand; `tests/window/test_handles.py` uses a real mouse.
"""

from math import radians

import bpy
import numpy as np
import pytest

from support import scene
from support.scene import addon

LINE = [(0, y, 0) for y in (-450, -300, -150, 0, 150, 300, 450)]
PIXELS = 1.25  # in a meter


def above():
    return addon("blender.edit.handles.screen").Screen(
        np.diag([1 / 800, 1 / 800, 0, 1]), np.array([2000.0, 2000.0])
    )


def rebuilt(curve):
    bpy.context.view_layer.update()
    return addon("blender.sync.tracks").rebuild(curve, may_create=curve.mode == "OBJECT")


def view_of(curve):
    return addon("blender.edit.handles.layout").HandlesInView.on(above(), curve, rebuilt(curve))


def grab(curve, kind, is_first=True):
    view = view_of(curve)
    (handle,) = (h for h in view.handles if (h.kind.value, h.is_first) == (kind, is_first))
    module = addon(f"blender.edit.handles.{'ramp_drag' if kind == 'ramp' else 'drags'}")
    return getattr(module, f"{kind.title()}Drag")(curve, handle, view.screen)


def moved(drag, x, y):
    drag.move(np.array([x, y], dtype=float), False, False)
    return rebuilt(drag.curve)


def add_section(curve, start, end, spline=0, **settings):
    section = addon("blender.edit.sections").add_section(curve, spline, start, end)
    for name, value in settings.items():
        setattr(section, name, value)
    return section


def stored(curve):
    """All that a drag may write."""
    data, settings = curve.data, curve.momentum
    ends = [(e.spline, e.point, e.share) for s in settings.sections for e in (s.start, s.end)]
    kinds = (
        [(s.type, [p.handle_left_type for p in s.bezier_points]) for s in data.splines]
        if curve.type == "CURVE"
        else sorted(data.attributes.keys())
    )
    own = addon("blender.base.curve_data")
    selection = [each.tolist() for each in own.read_selection(data)]
    return own.fingerprint(data), kinds, selection, ends, settings.width, settings.active_section


def straight(kind):
    """Each runs north along the Y axis."""
    points = np.array(LINE, dtype=float)
    if kind == "transformed":
        bpy.context.scene.unit_settings.scale_length = 0.01
        points = points[:, [1, 0, 2]] * -50
    curve = scene.point_curve(points, kind if kind in ("POLY", "NURBS") else "BEZIER")
    if kind == "transformed":
        curve.scale, curve.rotation_euler.z = (-2, 2, 2), radians(90)
    elif kind == "CURVES":
        bpy.ops.object.convert(target="CURVES")
        curve = bpy.context.object
    elif kind == "modified":
        curve.modifiers.new("Smooth", "SMOOTH").factor = 0.01
    return scene.make_track(curve)


def edit_points(curve, *indices, spline=0):
    own = addon("blender.base.curve_data")
    chosen = [np.full(len(each), False) for each in own.read_selection(curve.data)]
    chosen[spline][list(indices)] = True
    own.write_selection(curve.data, chosen)
    bpy.ops.object.mode_set(mode="EDIT")


def row_at(path, y):
    return np.abs(path.position[:, 1] - y).argmin()


KINDS = ("BEZIER", "POLY", "NURBS", "CURVES", "transformed", "modified")


@pytest.mark.parametrize("kind", KINDS)
def test_each_handle_does_what_the_hand_does_and_can_be_put_back(kind):
    curve = straight(kind)
    add_section(curve, 1.5, 2, is_gap=True)
    edit_points(curve, 3)
    before, road = stored(curve), rebuilt(curve).main
    (lip, far), middle = road.gaps[0], row_at(road, 0)

    drag = grab(curve, "end", is_first=False)
    ((new_lip, new_far),) = moved(drag, 0, 40 * PIXELS).main.gaps
    assert new_lip == lip and road.distance[new_far] - road.distance[far] == pytest.approx(
        40, abs=1
    )
    drag.restore()

    share = 2 / 3 if kind == "NURBS" else 1  # of its value that a point gives the road
    drag = grab(curve, "bank")
    assert drag.handle.pixel[0] < drag.middle[0], "it is on the west edge"
    west = -moved(drag, 0, 50).main.binormal[middle]
    assert west[2] == pytest.approx(np.sin(radians(20 * share)), abs=0.01)
    drag.restore()

    drag = grab(curve, "radius")
    widths = moved(drag, *(drag.handle.pixel - drag.middle)).main.width
    assert widths[[0, middle]] == pytest.approx([16, 16 + 16 * share], abs=0.1)
    drag.restore()
    rebuilt(curve)
    assert stored(curve) == before


def test_a_branch_that_was_drawn_backward_follows_the_hand_too():
    curve = scene.point_curve(LINE, "BEZIER")
    branch = [(0, 380, 0), (15, 300, 0), (90, 100, 0), (90, -100, 0), (15, -300, 0), (0, -380, 0)]
    scene.make_track(scene.point_curve(branch, "BEZIER", obj=curve))
    add_section(curve, 2.3, 2.5, spline=1, is_gap=True)
    edit_points(curve, 2, spline=1)
    road = rebuilt(curve).paths[1]
    assert road.center.backward
    ((lip, far),) = road.gaps
    drag = grab(curve, "end")
    road = moved(drag, *(above().pixels(road.position)[lip - 25] - drag.hand)).paths[1]
    assert road.gaps == [(lip - 25, far)]
    road = moved(grab(curve, "ramp"), 0, 80).paths[1]
    assert road.forward[road.gaps[0][0], 2] == pytest.approx(np.sin(radians(8)), abs=0.005)
    assert sum(point.select_control_point for point in curve.data.splines[1].bezier_points) == 1
    road = moved(grab(curve, "bank"), 0, 50).paths[1]
    assert -road.binormal[row_at(road, 100), 2] == pytest.approx(np.sin(radians(20)), abs=0.02)


@pytest.mark.parametrize("mode", ["OBJECT", "EDIT"])
@pytest.mark.parametrize("kind", ["BEZIER", "POLY", "transformed"])
def test_a_ramp_between_points_moves_nothing_else_and_can_be_put_back(kind, mode):
    curve = straight(kind)
    scene.point_curve([(900, 0, 0), (900, 90, 0), (990, 90, 0), (990, 0, 9)], "NURBS", obj=curve)
    add_section(curve, 4.25, 5, profile="TUBE")
    add_section(curve, 3.3, 3.6, is_gap=True)
    bpy.ops.object.mode_set(mode=mode)
    before, was = stored(curve), rebuilt(curve).main
    drag = grab(curve, "ramp")
    assert stored(curve) == before and not drag.arcs()[0].lands
    road = moved(drag, 0, 30).main
    ((lip, far),) = road.gaps
    assert road.forward[lip, 2] == pytest.approx(np.sin(radians(3)), abs=0.003)
    assert road.position[[lip, far], 1] == pytest.approx([45, 90], abs=1)
    assert drag.arcs()[0].lands and curve.mode == mode
    is_kept = (was.position[:, 1] < -20) | (was.position[:, 1] > 90)
    assert np.abs(road.project(was.position[is_kept])[2]).max() < 0.01
    drag.restore()
    rebuilt(curve)
    assert stored(curve) == before and curve.mode == mode


@pytest.mark.parametrize(
    "kind, cause", [("NURBS", "NURBS"), ("CURVES", "Curves object"), ("modified", "Smooth")]
)
def test_a_ramp_that_cannot_be_made_is_refused(kind, cause):
    curve = straight(kind)
    add_section(curve, 3.3, 3.6, is_gap=True)
    with pytest.raises(addon("common.findings").MomentumError, match=cause):
        grab(curve, "ramp")


def test_a_handle_leaves_a_control_point_under_it_to_blender():
    curve = straight("POLY")
    add_section(curve, 1, 2)
    edit_points(curve)
    view = view_of(curve)
    assert [handle.kind.value for handle in view.handles] == ["end", "end"]
    pixel = view.handles[0].pixel
    assert view.at(pixel) is view.handles[0]
    curve.data.splines[0].points[6].co.xy = (pixel - 1000) / PIXELS
    assert view_of(curve).at(pixel) is None


def test_only_a_selected_track_of_this_file_has_handles(tmp_path):
    def handled():
        area = next(area for area in bpy.context.screen.areas if area.type == "VIEW_3D")
        with bpy.context.temp_override(area=area):
            return addon("blender.edit.handles.layout").handled_track(bpy.context)

    curve = straight("POLY")
    assert handled() == curve
    scene.activate(scene.chunks(curve)[0])
    assert handled() == curve
    bpy.context.object.select_set(False)
    assert handled() is None
    bpy.ops.momentum.place(kind="PAD", location=(0, 0, 0))
    assert handled() is None
    bpy.data.libraries.write(path := str(tmp_path / "library.blend"), {curve})
    with bpy.data.libraries.load(path, link=True) as (_, linked):
        linked.objects = [curve.name]
    bpy.context.collection.objects.link(linked.objects[0])
    scene.activate(linked.objects[0])
    assert handled() is None


def test_labels_say_what_a_section_is():
    curve, label = straight("POLY"), addon("blender.edit.handles.words").section_label
    empty = bpy.data.objects.new("Empty", None)
    for settings, words in (
        ({}, "Section 1"),
        ({"name": "Pit"}, "Pit"),
        ({"profile": "TUBE", "rolls": -2}, "Tube, 2 rolls"),
        ({"name": "Twister", "rolls": 1}, "Twister: 1 roll"),
        ({"name": "Tunnel", "profile": "TUNNEL"}, "Tunnel"),
        ({"is_gap": True, "profile": "TUBE"}, "Gap, 42 m"),
        ({"is_crossing": True}, "Crossing"),
        ({"orientation": "TOWARD", "target": empty}, "Toward Empty"),
        ({"use_tolerance": True}, "Own Tolerance"),
    ):
        curve.momentum.sections.clear()
        assert label(add_section(curve, 1, 1.28, **settings)) == words


def test_crowded_labels_and_handles_keep_apart_and_the_active_section_has_its_own():
    curve, set_location = straight("POLY"), addon("blender.sync.locations").set_location
    for number in range(200):
        section = curve.momentum.sections.add()
        section.name = f"Part {number}"
        set_location(section.start, 0, number / 40)
        set_location(section.end, 0, number / 40 + 0.4)
    curve.momentum.active_section = 150
    view = view_of(curve)
    pixels = np.array([handle.pixel for handle in view.handles])
    assert (np.linalg.norm(pixels[:, None] - pixels, axis=2) < 14).sum() == len(pixels) > 20
    assert sum(bool(h.extent and h.extent.number == 150) for h in view.handles) == 2
    built = addon("blender.sync.markers.reading").last_built(bpy.context.scene, curve)
    labels = addon("blender.edit.overlay").track_labels(curve, *built, view.screen, view.handles)
    heights = sorted(label.y for label in labels)
    assert len(labels) > 10 and np.diff(heights).min() >= 13
    assert "Part 150" in [label.words for label in labels]


def luminance(material):
    return np.dot(material.diffuse_color[:3], (0.2126, 0.7152, 0.0722))


def test_the_road_is_far_lighter_than_the_viewport_in_every_palette():
    curve = straight("POLY")
    deck, _, wall, _ = scene.chunks(curve)[0].data.materials
    for curve.momentum.look.palette in addon("blender.look.palettes").PALETTES:
        rebuilt(curve)
        assert min(luminance(deck), luminance(wall)) > 4 * (0x3D / 255) ** 2.2


def test_a_saved_road_is_lightened_unless_the_user_has_colored_it():
    curve = straight("POLY")
    deck, _, wall, _ = scene.chunks(curve)[0].data.materials
    light, colors = deck.diffuse_color[:], curve.momentum.look.colors()
    deck.diffuse_color = (*(0.12 * np.array(colors.deck)), 1)
    wall.diffuse_color = (0, 0, 0.125, 1)
    rebuilt(curve)
    assert (deck.diffuse_color[:], wall.diffuse_color[:]) == (light, (0, 0, 0.125, 1))
