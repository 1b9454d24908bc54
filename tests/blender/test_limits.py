"""What would exhaust memory is refused, and what is merely extreme works."""

import json
import os

import bpy
import numpy as np
import pytest

from support import scene
from support.levels import add_posts, read_back, save
from support.random_user import RING, BackgroundUser
from support.scene import addon, chunks, momentum

FAR = (20_000, -20_000, 500)


@pytest.fixture
def curve():
    curve = scene.make_track(scene.point_curve(RING, "BEZIER", closed=True))
    bpy.ops.ed.undo_push()
    return curve


@pytest.mark.parametrize(
    ("change", "limit"),
    [
        ("settings.tolerance, settings.profile, curve.scale = 0, 'TUBE', [400] * 3", "10,000,000"),
        ("settings.max_span = 1e-6", "10,000,000"),
        ("settings.max_angle = 1e-9", "10,000,000"),
        ("curve.scale = [11_000] * 3", "500 km"),
        ("point.co.x = 3e38", "500 km"),
        ("point.radius = 1e6", "1,000 m"),
        ("settings.repeats.add().spacing, curve.scale = 0.001, [5] * 3", "100,000"),
    ],
)
def test_a_road_too_large_is_refused_and_the_last_one_stays(curve, change, limit, tmp_path, capsys):
    road, census = scene.triangles(chunks(curve)), scene.census()
    point = curve.data.splines[0].bezier_points[2]
    exec(change, {"curve": curve, "settings": curve.momentum, "point": point})
    scene.run_timers()
    assert f"the limit is {limit}" in curve.momentum.error
    assert np.array_equal(scene.triangles(chunks(curve)), road)
    assert scene.census() == census
    assert momentum("render", save(tmp_path / "a.blend"), "--out", tmp_path / "a.png") == 1
    assert f"the limit is {limit}" in capsys.readouterr().err


@pytest.mark.parametrize(("banners", "cars", "what"), [(0, 8, "cars"), (20, 1, "parts of props")])
def test_a_bake_too_long_is_refused_before_it_is_run(curve, monkeypatch, banners, cars, what):
    bpy.context.scene.render.fps = 240
    for _ in range(banners):
        bpy.ops.momentum.add_prop(kind="BANNER")
    census = scene.census()
    monkeypatch.delattr(addon("sim.race.race").Race, "step")
    with pytest.raises(RuntimeError, match=f"the limit is [0-9,]+ frames times {what}"):
        bpy.ops.momentum.bake_run(source="BOT", cars=cars, laps=20)
    assert scene.census() == census


@pytest.mark.parametrize(
    ("target", "repeats", "spacing", "cubes", "cause"),
    [
        ("gltf", 3, 0.05, 1, "Over 100,000 objects"),
        ("obj", 1, 0.05, 1, "the limit is 20,000 copies"),
        ("obj", 1, 1.0, 600, "and 10,000,000 triangles"),
    ],
)
def test_more_copies_than_an_exporter_can_hold_are_refused(
    curve, tmp_path, target, repeats, spacing, cubes, cause
):
    for _ in range(repeats):
        add_posts(curve, spacing).object.modifiers.new("Many", "ARRAY").count = cubes
    export_file = addon("blender.export.worker").export_file
    (outcome,) = export_file(save(tmp_path / "a.blend"), tmp_path, target)
    assert cause in outcome.error


def test_no_more_workers_start_than_there_are_processors(tmp_path, monkeypatch):
    process, started = addon("blender.export.worker_process").WorkerProcess, []
    start = process._start
    monkeypatch.setattr(process, "_start", lambda worker: started.append(1) or start(worker))
    monkeypatch.setattr(os, "cpu_count", lambda: 1)
    assert momentum("export", *(tmp_path / n for n in "abc"), "--out", tmp_path, "--jobs", 999) == 1
    assert len(started) == 1


def test_the_closest_checkpoints_are_still_a_sector_apart(curve):
    curve.momentum.checkpoint_spacing = 1e-6
    course = addon("blender.course.courses").read_course(bpy.context.scene, curve)
    assert np.diff(course.markers.checkpoints).min() >= addon("course.markers").MIN_SECTOR


@pytest.mark.parametrize("moved", ["object", "points"])
def test_20_km_out_a_track_is_built_driven_checked_and_exported_as_at_home(moved, tmp_path):
    def results(shift, folder):
        bpy.ops.wm.read_homefile(use_empty=True)
        curve = scene.point_curve(
            np.add(RING, shift) if moved == "points" else RING, "BEZIER", True
        )
        curve.location = shift if moved == "object" else (0, 0, 0)
        scene.make_track(curve)
        bpy.ops.momentum.place(kind="PAD", location=np.add(RING[2], shift))
        session = BackgroundUser.start_drive(curve, "WATCH")
        for _ in range(6):
            session.playback.advance(0.5)
        session._show()
        car = tuple(bpy.data.objects["Bot 1"].location)
        session.close()
        file = save(folder / "a.blend")
        assert momentum("check", file, "--json", folder / "check.json") == 0
        (checked,) = json.loads((folder / "check.json").read_text())["tracks"]
        (outcome,) = addon("blender.export.worker").export_file(file, folder, "gltf")
        road = [o for o in read_back(folder / "0/Track.glb").values() if o.name.startswith("Road")]
        corners = scene.triangles(road).reshape(-1, 3) - shift
        places = [np.subtract(car, shift), corners.min(axis=0), corners.max(axis=0)]
        return checked, outcome.stats["max_error"], np.array(places)

    home, _, home_places = results((0, 0, 0), tmp_path / "home")
    far, error, far_places = results(FAR, tmp_path / "far")
    assert far["lap"] == pytest.approx(home["lap"], rel=1e-3)
    assert (far["findings"], error <= 0.02) == (home["findings"], True)
    assert far_places == pytest.approx(home_places, abs=0.02)
