"""A bake's sound strip, as Blender's own mixer plays it."""

from io import BytesIO

import bpy
import numpy as np
import pytest

from support import scene
from support.bots import driven, keys_of
from support.films import mixdown
from support.scene import addon
from support.sound import engine_note, loudness, note_at, onset, read_wav

pytestmark = [
    pytest.mark.in_both_halves,
    pytest.mark.skipif(not bpy.app.build_options.audaspace, reason="It has no audio"),
]


@pytest.fixture
def crash():
    """The last drive speeds up for 3 s, and steers into a wall. Returns its speed at each step,
    and the time of the hit."""
    curve = scene.point_curve([(0, 0, 0), (0, 400, 0)])
    scene.make_track(curve)
    recording, sim = addon("replay.recording"), addon("sim")
    course = addon("blender.course.courses").read_course(bpy.context.scene, curve)
    race, speeds, hits = recording.RecordedRace(course, recording.Setup()), [], []
    while race.time < 4.5:
        events = race.step([sim.Inputs(throttle=1.0, steer=float(race.time > 3))])
        hits += [race.time for event in events if event.kind is sim.EventKind.HIT]
        speeds.append(race.racers[0].vehicle.speed)
    addon("blender.sync.track_memory").of(curve).last_run = race.recording
    return speeds, hits[0]


def strips():
    editor = bpy.context.scene.sequence_editor
    return list(addon("blender.base.compat").strips(editor)) if editor else []


@pytest.mark.parametrize(("fps", "base", "first"), [(24, 1.0, 1), (30, 1.001, 101)])
def test_a_saved_bake_rises_in_pitch_and_has_the_hit_on_time(crash, tmp_path, fps, base, first):
    speeds, hit = crash
    own = bpy.context.scene
    own.render.fps, own.render.fps_base, own.frame_start = fps, base, first
    bpy.ops.momentum.bake_run(source="LAST")
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"), compress=False)
    assert b".momentum-" not in (tmp_path / "a.blend").read_bytes()
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "a.blend"))
    (strip,), own = strips(), bpy.context.scene
    frames = addon("blender.base.compat").strip_frames(strip)
    assert frames.start == first
    assert abs(frames.stop - 1 - own.frame_end) <= 1
    assert own.render.ffmpeg.audio_codec == "AAC"
    samples, rate = mixdown(tmp_path)
    for time in (0.8, 1.6, 2.6):
        wanted = engine_note(speeds[round(120 * (time - 0.05))])
        assert note_at(samples, rate, time) == pytest.approx(wanted, rel=0.03)
    assert onset(samples, rate, after=0.5) == pytest.approx(hit, abs=1 / fps)
    assert 0.2 < np.abs(samples).max() < 0.95


def test_the_bots_and_a_ghost_are_heard_too():
    bpy.ops.curve.primitive_bezier_circle_add(radius=50)
    curve = bpy.context.object
    scene.make_track(curve)
    addon("blender.drive.laps.records").enter(curve, driven(curve)[1][0], keys_of(curve), "Player")
    bpy.context.scene.render.fps = 6
    for source in ("BOT", "GHOST"):
        bpy.ops.momentum.bake_run(source=source)
        (strip,) = (strip for strip in strips() if not strip.mute)
        samples, rate = read_wav(BytesIO(strip.sound.packed_file.data))
        assert len(samples) / rate == pytest.approx(bpy.context.scene.frame_end / 6, abs=0.2)
        assert loudness(samples) > 0.03
        assert 100 < note_at(samples, rate, 5.0) < 225


def test_one_bake_is_heard_at_a_time_and_the_users_strips_stay(crash, tmp_path):
    editor = bpy.context.scene.sequence_editor_create()
    addon("sound.wav").write_wav(tmp_path / "music.wav", [np.zeros(80_000)], 8000, 1)
    addon("blender.base.compat").strips(editor).new_sound(
        "Music", str(tmp_path / "music.wav"), 1, 5
    )
    editor.channels[2].mute = True

    def state():
        frames = addon("blender.base.compat").strip_frames
        return sorted((frames(strip).start, strip.channel, strip.mute) for strip in strips())

    bpy.ops.momentum.bake_run(source="LAST", use_sound=False)
    assert state() == [(5, 1, False)]
    bpy.ops.momentum.bake_run(source="LAST")
    bpy.ops.ed.undo_push()
    bpy.ops.momentum.bake_run(source="LAST")
    bpy.ops.momentum.bake_run(source="LAST", use_scene=False)
    bpy.context.scene.frame_start = 1000
    bpy.ops.momentum.bake_run(source="LAST")
    assert state() == [(1, 3, True), (1, 4, False), (1, 5, True), (5, 1, False), (1000, 1, False)]
    bpy.ops.ed.undo_push()
    bpy.ops.ed.undo()
    assert state() == [(1, 3, False), (5, 1, False)]
    assert len(bpy.data.sounds) == 2
    bpy.ops.momentum.bake_run(source="LAST", use_sound=False)
    assert state() == [(1, 3, True), (5, 1, False)]


def test_a_render_with_the_strip_shows_the_scene_and_keeps_the_users_codec(crash, tmp_path):
    render = bpy.context.scene.render
    render.ffmpeg.audio_codec = "FLAC"
    bpy.ops.momentum.bake_run(source="LAST")
    assert (len(strips()), render.use_sequencer, render.ffmpeg.audio_codec) == (1, True, "FLAC")
    render.engine, render.resolution_x, render.resolution_y = "CYCLES", 16, 9
    bpy.context.scene.cycles.samples, bpy.context.scene.cycles.use_denoising = 1, False
    render.filepath = str(tmp_path / "frame.png")
    bpy.ops.render.render(write_still=True)
    pixels = np.reshape(bpy.data.images.load(render.filepath).pixels, (-1, 4))
    assert pixels[:, :3].max() > 0.1
