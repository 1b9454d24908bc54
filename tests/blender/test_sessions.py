"""A drive starts on the road that is drawn, and no saved file holds anything of it."""

import json

import bpy
import pytest

from support import scene
from support.bots import best_of, bot_for
from support.scene import addon


@pytest.fixture
def curve():
    bpy.ops.momentum.add_circuit()
    curve = bpy.context.active_object
    for kind in ("BALL", "BANNER"):
        bpy.context.scene.cursor.location = (0, 0, 500)
        bpy.ops.momentum.add_prop(kind=kind)
    scene.activate(curve)
    scene.run_timers()
    bpy.data.objects["Ball"].select_set(True)
    yield curve
    addon("blender.drive.session").stop()


def viewport():
    screen = bpy.context.window_manager.windows[0].screen
    return next(area for area in screen.areas if area.type == "VIEW_3D")


def start(curve, mode="DRIVE"):
    with bpy.context.temp_override(area=viewport()):
        return addon("blender.drive.session").start(bpy.context, curve, mode)


def state():
    space = viewport().spaces.active
    view = [space.overlay.show_overlays, space.shading.color_type, space.lens, space.clip_end]
    view += [*space.region_3d.view_location, space.region_3d.view_distance]
    objects = {obj.name: (obj.hide_get(), obj.select_get()) for obj in bpy.context.scene.objects}
    return scene.census(), sorted(bpy.data.node_groups.keys()), objects, view


@pytest.mark.parametrize("copy", [False, True])
def test_a_file_saved_during_a_drive_has_the_scene_as_it_was_and_the_lap(curve, tmp_path, copy):
    before, session = state(), start(curve)
    session.playback._drivers[0] = bot_for(session.race.racers[0])
    while not session.stored_a_record:
        session.playback.advance(0.5)
        session._advance()
    lap, driving = session.race.racers[0].timing.times[0], state()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"), copy=copy, compress=False)
    assert (session.failure, state()[:3]) == (None, driving[:3]), "the drive goes on"
    session.close()
    assert state() == before
    assert b"momentum_drive" not in (tmp_path / "a.blend").read_bytes()  # nothing to mend on load
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "a.blend"))
    assert state() == before
    assert best_of(bpy.data.objects["Circuit"]).lap.time == pytest.approx(lap, abs=1e-4)


def test_a_drive_goes_on_after_a_save_that_fails(curve, tmp_path):
    session, driving = start(curve), state()
    with pytest.raises(RuntimeError):
        bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "missing" / "a.blend"))
    assert (session.failure, state()[:3]) == (None, driving[:3])


def test_the_time_that_a_drive_takes_to_set_up_is_not_raced(curve):
    session = start(curve)
    session._advance()
    assert session.race.time == 0


def test_an_export_during_a_drive_leaves_it_running(curve, tmp_path):
    session, driving = start(curve), state()
    assert bpy.ops.momentum.export(directory=str(tmp_path), target="GLTF") == {"FINISHED"}
    (path,) = (each for each in tmp_path.rglob("Circuit*.json"))
    assert len(json.loads(path.read_text())["props"]["bodies"]) == 1 + 36
    assert (session.failure, state()[:3]) == (None, driving[:3])


@pytest.mark.parametrize("mode", ["OBJECT", "EDIT"])
@pytest.mark.parametrize("how", ["DRIVE", "RACE", "WATCH", "WATCH_NOVICE", "WALK"])
def test_a_drive_first_brings_the_road_up_to_date(curve, mode, how):
    bpy.ops.ed.undo_push()
    bpy.data.objects["Ball"].select_set(False)
    bpy.ops.object.mode_set(mode=mode)
    bpy.ops.ed.undo_push()
    curve.data.splines[0].bezier_points[3].co.x += 300
    assert not scene.road_is_current(curve)
    session = start(curve, how)
    assert scene.road_is_current(curve)
    assert not session.has_lost_its_road
    session.close()
    bpy.ops.ed.undo()  # which would crash, had the new chunks no step of their own
    scene.run_timers()
    assert scene.road_is_current(bpy.data.objects["Circuit"])


def test_a_bake_first_brings_the_road_up_to_date(curve):
    curve.location.z += 30
    curve.momentum.width += 4
    bpy.ops.momentum.bake_run(source="BOT")
    assert scene.road_is_current(curve)


@pytest.mark.parametrize("spoil", ["curve.scale = 0, 0, 0", "ball.location.x = float('nan')"])
def test_a_drive_that_is_refused_leaves_nothing_behind(curve, spoil):
    exec(spoil, {"curve": curve, "ball": bpy.data.objects["Ball"]})
    before, handlers = state(), len(bpy.app.handlers.save_pre)
    with pytest.raises(addon("common.findings").MomentumError):
        start(curve)
    with pytest.raises(RuntimeError, match=r"^Error: (?!Python)"):
        bpy.ops.momentum.bake_run(source="BOT")
    assert (state(), len(bpy.app.handlers.save_pre)) == (before, handlers)


@pytest.mark.parametrize(
    ("change", "is_lost"),
    [
        ("curve.momentum.tolerance *= 2", False),
        ("curve.location.x += 1", True),
        ("curve.momentum.width += 1", True),
    ],
)
def test_a_drive_notices_that_its_road_is_changed_under_it(curve, change, is_lost):
    session = start(curve)
    exec(change)
    scene.run_timers()
    assert session.has_lost_its_road == is_lost
