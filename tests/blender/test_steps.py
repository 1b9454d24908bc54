"""The buttons that take a newcomer from one step to the next."""

import os
import sys

import bpy
import numpy as np
import pytest

from support import scene
from support.scene import chunks, make_track, point_curve

SQUARE = np.array([(0, 0, 0), (3, 0, 0), (3, 3, 0), (0, 3, 0)])


def test_the_default_circle_scales_to_a_track_without_faults():
    bpy.ops.curve.primitive_bezier_circle_add(location=(5, 6, 7))
    curve = make_track(bpy.context.active_object)
    assert "small" in [problem.code for problem in curve.momentum.problems]
    bpy.ops.momentum.set_length()
    assert not curve.momentum.problems
    ribbon = scene.main_ribbon(curve)
    assert np.linalg.norm(ribbon.position, axis=1) == pytest.approx(1500 / 2 / np.pi, rel=0.001)
    assert ribbon.width == pytest.approx(16)
    assert (curve.location[:], curve.scale[:]) == ((5, 6, 7), (1, 1, 1))
    assert scene.road_is_current(curve)


@pytest.mark.parametrize("mode", ["OBJECT", "EDIT"])
@pytest.mark.parametrize("kind", ["BEZIER", "NURBS", "POLY"])
def test_any_spline_takes_the_length_that_is_set(kind, mode):
    curve = point_curve(SQUARE + 100, kind, closed=True)
    curve.scale = (1, 2, 1)
    make_track(curve)
    bpy.ops.object.mode_set(mode=mode)
    bpy.ops.momentum.set_length(length=800)
    bpy.ops.object.mode_set(mode="OBJECT")
    position = scene.main_ribbon(curve).position
    assert np.linalg.norm(np.diff(position, axis=0), axis=1).sum() == pytest.approx(800, rel=0.002)
    assert position.mean(axis=0) == pytest.approx((101.5, 203, 100), abs=1)


def test_a_length_that_takes_a_branch_past_the_limit_is_refused_with_nothing_moved():
    curve = point_curve(SQUARE * 100, closed=True)
    make_track(point_curve([(1000, 0, 0), (1000, 900, 0)], obj=curve))
    with pytest.raises(RuntimeError, match="the limit is 500 km"):
        bpy.ops.momentum.set_length(length=400_000)
    assert curve.data.splines[0].points[1].co.x == 300


def test_a_random_track_keeps_off_the_cursor_and_keeps_its_pads_when_scaled():
    bpy.ops.momentum.generate(length=2000)
    curve, road_points = bpy.context.active_object, scene.addon("blender.edit.scenes").road_points
    assert np.linalg.norm(road_points([curve]), axis=1).min() > 50
    pads = [obj for obj in bpy.data.objects if obj.momentum.thing.kind == "PAD"]
    before = np.array([pad.location for pad in pads])
    bpy.ops.momentum.set_length(length=4000)
    after = np.array([pad.location for pad in pads])
    assert len(pads) and after[:, :2] == pytest.approx(2 * before[:, :2], abs=8)


def test_set_length_leaves_a_curve_with_shape_keys_alone():
    curve = make_track(point_curve(SQUARE * 100, closed=True))
    curve.shape_key_add()
    with pytest.raises(RuntimeError, match="shape keys"):
        bpy.ops.momentum.set_length(length=5000)
    assert curve.data.splines[0].points[1].co.x == 300


def test_edit_points_gets_from_the_roads_mesh_to_the_curve_and_out_again():
    curve = make_track(point_curve(SQUARE * 100, closed=True))
    scene.activate(chunks(curve)[0])
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.momentum.edit_points()
    assert (bpy.context.mode, bpy.context.selected_objects) == ("EDIT_CURVE", [curve])
    bpy.ops.momentum.edit_points()
    assert bpy.context.mode == "OBJECT"
    curve.hide_set(True)
    with pytest.raises(RuntimeError, match="hidden"):
        bpy.ops.momentum.edit_points()


def test_one_of_several_tracks_is_selected_by_name():
    first, second = (make_track(point_curve(SQUARE * size)) for size in (100, 200))
    bpy.ops.momentum.select_track(track=first.name_full)
    assert (bpy.context.active_object, bpy.context.selected_objects) == (first, [first])
    second.hide_set(True)
    with pytest.raises(RuntimeError, match="hidden"):
        bpy.ops.momentum.select_track(track=second.name_full)


@pytest.mark.skipif(sys.platform != "linux", reason="Stands in for xdg-open")
def test_the_export_folder_opens_once_it_exists(tmp_path, monkeypatch):
    opener = tmp_path / "xdg-open"
    opener.write_text(f'#!/bin/sh\nprintf %s "$1" > "{tmp_path}/opened"\n')
    opener.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    bpy.context.scene.momentum.export.folder = str(tmp_path)
    with pytest.raises(RuntimeError, match="Nothing has been exported"):
        bpy.ops.momentum.show_export()
    (tmp_path / "untitled").mkdir()
    bpy.ops.momentum.show_export()
    assert (tmp_path / "opened").read_text() == str(tmp_path / "untitled")


def test_a_sections_points_are_selected_where_they_can_be_seen():
    curve = make_track(point_curve(SQUARE * 100, closed=True))
    scene.addon("blender.edit.sections").add_section(curve, 0, 1, 2)
    bpy.ops.momentum.select_section()
    assert bpy.context.mode == "EDIT_CURVE"
    assert [point.select for point in curve.data.splines[0].points] == [False, True, True, False]


def test_labels_and_tooltips_follow_blenders_guidelines():
    small = {"a", "and", "to", "in", "on", "from", "the", "with", "per", "of", "g"}
    operators = [getattr(bpy.ops.momentum, name).get_rna_type() for name in dir(bpy.ops.momentum)]
    ours = [op for op in operators if op.identifier != "MOMENTUM_OT_car_preset"]  # Blender's base
    shown = [
        field
        for op in ours
        for field in op.properties
        if not field.is_hidden and field.identifier not in ("rna_type", "directory")
    ]
    assert len(shown) > 30
    for item in (*operators, *shown):
        assert all(word[0].isupper() or word in small for word in item.name.split()), item
        assert item.description[:1].isupper() and not item.description.endswith("."), item


@pytest.fixture
def viewport():
    area = next(area for area in bpy.context.screen.areas if area.type == "VIEW_3D")
    with bpy.context.temp_override(area=area):
        yield area.spaces.active


def test_making_a_large_track_moves_the_far_clip_but_not_the_view(viewport):
    distance = viewport.region_3d.view_distance
    make_track(point_curve(SQUARE * 1000, closed=True))
    assert (viewport.clip_end > 6000, viewport.region_3d.view_distance) == (True, distance)


def test_the_viewports_grid_gives_way_to_the_stages_floor(viewport):
    bpy.ops.momentum.neon_stage()
    assert not viewport.overlay.show_floor
    bpy.ops.momentum.remove_stage()
    assert viewport.overlay.show_floor


def test_the_settings_of_a_track_from_a_newer_release_are_not_offered():
    curve = make_track(point_curve(SQUARE * 100))
    assert bpy.types.MOMENTUM_PT_road.poll(bpy.context)
    curve.momentum.data_version += 1
    assert not bpy.types.MOMENTUM_PT_road.poll(bpy.context)
