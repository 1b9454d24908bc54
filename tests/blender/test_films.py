"""Baked films, the director in Watch, and `render --film`."""

import os
from ctypes import PYFUNCTYPE, c_int, c_void_p, pythonapi
from itertools import pairwise
from signal import SIGINT, raise_signal

import bpy
import numpy as np
import pytest
from mathutils import Matrix, Vector

from support import films, scene
from support.bots import driven, keys_of
from support.random_user import RING, BackgroundUser
from support.reference import ROOT
from support.scene import addon, make_track, momentum, point_curve

WIDE = bool(os.environ.get("MOMENTUM_FILMS"))


@pytest.fixture
def ring():
    return make_track(point_curve(RING, "BEZIER", closed=True))


def bake(view="DIRECTOR", source="BOT", **options):
    bpy.ops.momentum.bake_run(source=source, view=view, use_sound=False, **options)
    return bpy.context.scene


def assert_clear(current, car="Bot 1"):
    faults = films.faults(current, bpy.data.objects[car])
    assert len(faults) <= 0.05 * (current.frame_end - current.frame_start + 1), faults
    assert not [fault for fault in faults.values() if fault.startswith("crossed")]


def pixels(path):
    bpy.context.scene.render.filepath = str(path)
    bpy.ops.render.render(write_still=True)
    image = bpy.data.images.load(str(path))
    return np.array(image.pixels[:]).reshape(*image.size[:][::-1], 4)[..., :3]


@pytest.mark.parametrize("name", ["showcase", *["cage_run", "mountain_pass", "playground"] * WIDE])
def test_a_film_of_a_sample_keeps_the_car_in_clear_view(name):
    bpy.ops.wm.open_mainfile(filepath=str(ROOT / "sample_scenes" / f"{name}.blend"))
    current = bake(cars=4)
    assert_clear(current)
    cuts = films.cuts(current)
    assert (cuts[0].name, cuts[0].frame) == ("Grid", current.frame_start)
    assert "Finish" in cuts[-1].name
    assert all(a.camera != b.camera and 18 < b.frame - a.frame < 160 for a, b in pairwise(cuts))
    if name == "showcase":
        names = " ".join(cut.name for cut in cuts)
        for word in ("Trackside", "Chase", "Onboard", "Aerial", "Loop", "Jump", "Swing"):
            assert word in names
    blocks = [*bpy.data.objects, *bpy.data.cameras, *bpy.data.shape_keys]
    assert not any(block.animation_data and block.animation_data.drivers for block in blocks)


@pytest.mark.skipif(not WIDE, reason="set MOMENTUM_FILMS")
@pytest.mark.parametrize(
    ("theme", "vehicle"),
    [("CITY", "HOVER"), ("COAST", "ARCADE"), ("ORBIT", "FLYER"), ("CITY", "MONOWHEEL")],
)
def test_a_film_of_a_dressed_track_keeps_the_car_in_clear_view(theme, vehicle):
    bpy.context.scene.momentum.car.handling = vehicle
    bpy.ops.momentum.generate(seed=3, length=2500)
    bpy.ops.momentum.dress(theme=theme)
    assert_clear(bake(cars=3))


def test_cameras_avoid_what_only_the_render_shows_at_any_unit_scale_and_follow_the_chosen_car():
    current = bpy.context.scene
    current.unit_settings.scale_length, current.frame_start = 0.01, 100
    curve = point_curve(np.multiply(RING, 100), "BEZIER", closed=True)
    curve.location, curve.rotation_euler.z = (90_000, 0, 3000), 1.0
    make_track(curve)
    bpy.ops.mesh.primitive_plane_add(size=100_000, location=(90_000, 0, 3550))
    ceiling = bpy.context.active_object
    ceiling.hide_viewport = True
    scene.activate(curve)
    bake(cars=3, follow=3)
    assert ceiling.hide_viewport
    ceiling.hide_viewport = False
    assert_clear(current, "Bot 3")
    assert films.cuts(current)[0].frame == 100


@pytest.mark.in_both_halves
def test_a_new_bake_replaces_the_film_before_it_and_leaves_the_users_markers(ring):
    current = bpy.context.scene
    own = bpy.data.objects.new("Mine", bpy.data.cameras.new("Mine"))
    current.collection.objects.link(own)
    current.timeline_markers.new("Grid", frame=7)
    current.timeline_markers.new("Credits", frame=9000).camera = own
    theirs = [("Grid", 7, None), ("Credits", 9000, own)]

    def markers():
        return [(marker.name, marker.frame, marker.camera) for marker in current.timeline_markers]

    bake(cars=2)
    first = bpy.data.collections["Track Run"]
    first.objects.link(own)
    bake(cars=1)
    second = bpy.data.collections["Track Run.001"]
    assert markers()[:2] == theirs and len(markers()) > 4
    assert all(camera.name in second.objects for *_, camera in markers()[2:])
    assert (first.hide_render, first.hide_viewport, second.hide_render) == (True, True, False)

    before = markers(), current.camera, current.frame_end
    bake("COCKPIT", use_scene=False)
    assert (markers(), current.camera, current.frame_end) == before and not second.hide_render

    bpy.data.batch_remove(list(second.objects))
    bake("CHASE")
    assert markers() == theirs and not own.hide_render
    assert current.camera.name in bpy.data.collections["Track Run.003"].objects


@pytest.mark.parametrize("edit", ["move", "delete", "rebind"])
def test_cuts_that_the_user_has_edited_outlast_later_bakes_and_cut_into_none(ring, edit):
    current = bpy.context.scene
    current.render.fps = 4
    first, second, *_ = films.cuts(bake())
    if edit == "move":
        second.frame += 1
    elif edit == "delete":
        current.timeline_markers.remove(second)
    else:
        second.camera = first.camera
    theirs = [(cut.name, cut.frame, cut.camera) for cut in films.cuts(current)]
    bake()
    bake()
    assert current.render.motion_blur_shutter / 4 == pytest.approx(0.95 / 24)  # s, at any low rate
    own = set(bpy.data.collections["Track Run.002"].objects)
    left = [(c.name, c.frame, c.camera) for c in films.cuts(current) if c.camera not in own]
    assert left == theirs
    for frame in range(1, current.frame_end):
        current.frame_set(frame)
        assert current.camera in own


@pytest.mark.in_both_halves
def test_props_are_copied_and_come_back_as_the_user_had_them(ring):
    current, mine = bpy.context.scene, []
    current.render.fps = 2
    for _ in range(3):
        bpy.ops.momentum.add_prop(kind="BALL")
        mine.append(bpy.context.active_object)
    shown, out_of_the_way, unrendered = mine
    cutter = bpy.data.objects.new("Cutter", shown.data)
    current.collection.objects.link(cutter)
    out_of_the_way.name, unrendered.name, cutter.parent = "Away", "Unrendered", shown
    out_of_the_way.hide_set(True)
    unrendered.hide_render = cutter.hide_render = True
    mine.append(cutter)
    scene.activate(ring)
    before = [(obj.hide_get(), obj.hide_render) for obj in mine]

    bake("CHASE")
    assert all(obj.hide_render and not obj.visible_get() for obj in mine)
    shown.name = "Renamed"
    bake("CHASE", hide_props=False)
    assert [(obj.hide_get(), obj.hide_render) for obj in mine] == before
    copies = bpy.data.collections["Track Run.001"].objects
    assert {obj.name for obj in copies if obj.hide_render} == {"Unrendered.002", "Cutter.002"}


def test_a_bake_says_that_it_hides_another_and_keeps_what_the_user_put_there(ring, capfd):
    bpy.context.scene.render.fps = 2
    bake()
    first, lamps = bpy.data.collections["Track Run"], bpy.data.collections.new("Lamps")
    sun, spot, headlight = (bpy.data.objects.new(name, None) for name in ("Sun", "Spot", "Head"))
    first.children.link(lamps)
    for home, obj in ((first, sun), (lamps, spot), (first, headlight)):
        home.objects.link(obj)
    headlight.parent = car = bpy.data.objects["Bot 1"]

    session = BackgroundUser.start_drive(ring, "WATCH")
    while_driving = car.visible_get(), sun.visible_get()
    session.close()
    assert while_driving == (False, True) and car.visible_get()

    make_track(point_curve([(0, 900, 0), (0, 1000, 0)]))
    bake("CHASE")
    assert "Hid Track Run. " in "".join(capfd.readouterr())
    assert [obj.visible_get() for obj in (sun, spot, headlight)] == [True, True, False]


def test_a_car_that_is_not_in_the_run_cannot_be_followed(ring):
    before = scene.census()
    with pytest.raises(RuntimeError, match="no car 3 to follow: the run has 2"):
        bake(cars=2, follow=3)
    assert scene.census() == before


def test_a_filmed_ghost_keeps_its_rope_and_its_trails_lie_on_its_path(ring):
    bpy.ops.momentum.place(kind="ANCHOR", location=(95, 0, 8))
    anchor = bpy.context.active_object.location.copy()
    scene.activate(ring)
    race, laps = driven(ring)
    addon("blender.drive.laps.records").enter(ring, laps[0], keys_of(ring), "Player")
    current = bake(source="GHOST")
    assert_clear(current, "Best Lap")
    rope, trails = (bpy.data.objects[f"Best Lap {part}"] for part in ("Rope", "Trails"))
    tips, tails, strays, bows = [], [], [], []
    for frame in range(1, current.frame_end):
        current.frame_set(frame)
        tips += [rope.matrix_world @ Vector((0, 1, 0))] * bool(rope.scale.x)
        tails.append(trails.matrix_world.translation[:])
        if frame > 60:
            shown = trails.evaluated_get(bpy.context.evaluated_depsgraph_get())
            local = scene.array(shown.data.vertices, "co", 3)
            middle = trails.matrix_world @ Vector(local[np.isclose(local[:, 1], -0.5)].mean(axis=0))
            path = np.linspace(tails[-12:-1], tails[-11:], 200).reshape(-1, 3)
            strays.append(np.linalg.norm(path - middle[:], axis=1).min())
            bows.append((middle - trails.matrix_world @ Vector((0, -0.5, 0))).length)
    assert race.course.anchors and len(tips) > 10
    assert max((tip - anchor).length for tip in tips) < 0.05
    assert max(strays) < 0.1 < 0.2 < max(bows)


def test_the_shutter_follows_the_frame_rate_until_the_user_chooses_one(ring):
    render = bpy.context.scene.render

    def shutter_at(fps):
        render.fps = fps
        bake("CHASE")
        return render.motion_blur_shutter

    assert shutter_at(2) == pytest.approx(0.95 * 2 / 24)
    assert shutter_at(6) == pytest.approx(0.95 * 6 / 24)
    render.motion_blur_shutter = 0.5
    assert shutter_at(2) == 0.5


def test_nothing_moves_while_the_shutter_is_open_before_a_respawn(ring):
    races, inputs = addon("replay.recording"), addon("sim.base.tuning").Inputs
    race = races.RecordedRace(
        addon("blender.course.courses").read_course(bpy.context.scene, ring), races.Setup()
    )
    for step in range(480):
        race.step([inputs(throttle=1.0, respawn=step == 242)])
    addon("blender.sync.track_memory").of(ring).last_run = race.recording
    for view in ("CHASE", "DIRECTOR"):
        current = bake(view, "LAST")
        car = next(
            o
            for o in current.objects
            if o.name.startswith("Player")
            and o.visible_get()
            and not o.parent
            and o.type == "EMPTY"
        )
        places = []
        for frame, subframe in ((49, 0), (49, current.render.motion_blur_shutter), (50, 0)):
            current.frame_set(frame, subframe=subframe)
            places.append([o.matrix_world.translation[:] for o in (car, current.camera)])
        assert current.render.motion_blur_position == "START"
        assert np.allclose(places[0], places[1], atol=1e-4)
        assert np.linalg.norm(np.subtract(places[2], places[0])[0]) > 8
    assert 50 in [cut.frame for cut in films.cuts(current)]


def test_motion_blur_hides_a_grid_that_would_stand_still(tmp_path):
    make_track(point_curve([(0, 0, 0), (0, 500, 0)]))
    current, photo = bake(), addon("blender.stage.photo")
    photo.configure(current, (48, 32), "cycles", 64)
    above = photo.new_camera(current)
    above.data.type, above.data.ortho_scale = "ORTHO", 12
    for frame in (1, 3):  # a tile in each
        above.location = (0, 200 + 4 * frame, 20)
        above.keyframe_insert("location", frame=frame)
    for curve in addon("blender.base.compat").fcurves(above):
        curve.keyframe_points[0].interpolation = "LINEAR"
    current.frame_set(2)
    current.view_settings.view_transform = "Raw"
    contrasts = []
    for current.render.use_motion_blur in (True, False):
        rows = pixels(tmp_path / f"grid{len(contrasts)}.png").mean(axis=(1, 2))
        contrasts.append(abs(np.fft.rfft(rows)[2]))  # the picture is two tiles high
    assert contrasts[0] < 0.2 * contrasts[1]


@pytest.mark.in_both_halves
def test_playing_a_bake_does_not_rebuild_the_track(ring, monkeypatch):
    bpy.ops.momentum.place(kind="PAD", location=RING[2])  # whose shader moves with the time
    scene.activate(ring)
    current, rebuilt = bake("CHASE"), []
    current.frame_set(2)
    monkeypatch.setattr(addon("blender.sync.live"), "follow", lambda *a, **k: rebuilt.append(a))
    current.frame_set(3)
    assert not rebuilt


def test_lines_of_sight_agree_with_blenders_own_rays(ring):
    bpy.ops.mesh.primitive_ico_sphere_add(subdivisions=5, radius=40, location=(0, 0, 20))
    bpy.context.active_object.matrix_world @= Matrix.Diagonal((2, -1, 0.5, 1))
    bpy.ops.mesh.primitive_cube_add(size=12, location=(0, 0, -90))
    repeat = ring.momentum.repeats.add()
    repeat.object, repeat.spacing = bpy.context.active_object, 30
    bpy.ops.momentum.rebuild()
    current, origin = bpy.context.scene, Vector((5, 6, 7))
    occluders = addon("blender.drive.occluders").Occluders(set(current.objects), origin)
    lines = np.random.default_rng(1).uniform((-300, -200, -10), (300, 200, 25), (600, 2, 3))
    ours = [occluders.is_blocked(*map(tuple, line - origin[:])) for line in lines]
    assert ours == [bool(films.first_hit(current, *map(Vector, line), ring)) for line in lines]
    assert 100 < sum(ours) < 500


def test_watching_a_race_begins_with_the_director_and_leaves_nothing_behind(ring):
    bpy.context.scene.momentum.race.bots = 3
    before = scene.census(), len(bpy.data.shape_keys)
    session = BackgroundUser.start_drive(ring, "WATCH_RACE")
    try:
        cameras, views = session.cameras, []
        assert (len(session.race.racers), session.race.players) == (3, 0)
        for _ in range(12):
            session.playback.advance(0.5)
            cameras.next_car()
            (shot,), car = cameras.shots(), session.race.racers[cameras.subjects[0]].position
            way = Vector(car) - Vector(shot.pose.position)
            assert way.angle(shot.pose.forward) < shot.field_of_view / 2
        for _ in range(6):
            views.append(cameras.view.name)
            cameras.next_view()
    finally:
        session.close()
    assert views == ["DIRECTOR", "CHASE", "COCKPIT", "TOP_DOWN", "FREE", "DIRECTOR"]
    assert (scene.census(), len(bpy.data.shape_keys)) == before


@pytest.mark.in_both_halves
def test_the_verb_writes_a_movie_with_sound_and_changes_nothing_else(ring, tmp_path, capsys):
    compat, current = addon("blender.base.compat"), bpy.context.scene
    current.frame_step, current.render.use_stamp_filename = 3, True
    end = {"length": 99} if bpy.app.version >= (5, 0) else {"frame_end": 100}
    compat.strips(current.sequence_editor_create()).new_effect("Black", "COLOR", 1, 1, **end)
    source, out = tmp_path / "private.blend", tmp_path / "new folder" / "#1 {x}.mp4"
    bpy.ops.wm.save_as_mainfile(filepath=str(source))
    saved = source.read_bytes()
    out.parent.mkdir()
    out.write_text("mine")
    options = ("--size", "48x32", "--samples", 1, "--seconds", 5, "--fps", 2, "--cars", 2)
    assert momentum("render", source, "--film", out, *options) == 0
    printed, has_audio = capsys.readouterr(), bpy.app.build_options.audaspace
    assert "Frame 10 of 10" in printed.out
    assert ("built without audio" in printed.out) is not has_audio
    assert source.read_bytes() == saved and out.with_suffix(".mp4.kept1").read_text() == "mine"
    movie = out.read_bytes()
    assert b"avc1" in movie and b"private" not in movie

    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    current, copy = bpy.context.scene, tmp_path / "copy.mp4"
    copy.write_bytes(movie)
    clip = bpy.data.movieclips.load(str(copy))
    assert (clip.size[:], clip.frame_duration, clip.fps) == ((48, 32), 10, 2)
    assert np.mean(np.reshape(bpy.data.images.load(str(copy)).pixels[:], (-1, 4))[:, :3]) > 0.05
    if has_audio:
        compat.strips(current.sequence_editor_create()).new_sound("Sound", str(copy), 1, 1)
        current.frame_end = 100
        assert b"mp4a" in movie and films.mixdown(tmp_path)[0].std() > 0.003


def test_one_ctrl_c_stops_a_films_race_and_leaves_blender_its_handler(
    tmp_path, monkeypatch, capsys
):
    handler_of = PYFUNCTYPE(c_void_p, c_int)(("PyOS_getsig", pythonapi))
    before = handler_of(SIGINT)
    monkeypatch.setattr(addon("cli.filming").runs, "bots_run", lambda *_: raise_signal(SIGINT))
    options = ("--film", tmp_path / "a.mp4", "--no-stage")
    assert momentum("render", ROOT / "sample_scenes" / "oval.blend", *options) == 1
    assert "Stopped by Ctrl+C" in capsys.readouterr().err and not list(tmp_path.iterdir())
    assert handler_of(SIGINT) == before


def test_the_verb_refuses_a_folder_in_the_way_before_it_renders(tmp_path, capsys):
    (tmp_path / "a.mp4").mkdir()
    options = ("--film", tmp_path / "a.mp4", "--size", "16x16", "--seconds", 0.1, "--cars", 1)
    assert momentum("render", ROOT / "sample_scenes" / "oval.blend", *options) == 1
    printed = capsys.readouterr()
    assert "is not a file" in printed.err and "Frame 1" not in printed.out


@pytest.mark.parametrize(
    ("words", "status", "cause"),
    [
        ("--film a.mp4 --size 65x36", 2, "must be even"),
        ("--film a.mp4 --cars 2 --follow 3", 2, "--follow must be from 1 to 2"),
        ("--film a.mp4 --cars 9", 2, "--cars must be from 1 to 8"),
        ("--film a.mp4 --fps 29.97", 2, "29.97 is not a whole number"),
        ("--film a.mp4 --at 0", 2, "its own cameras"),
        ("--film a.mp4 --seconds nan", 2, "not above zero"),
        ("--film a.mov", 2, "does not end in .mp4"),
        ("--film a.mp4 --out a.png", 2, "not allowed with"),
        ("--out a.png --fps 30", 2, "--fps goes with --film"),
        ("--film a.mp4 --seconds 0.01", 1, "too short"),
    ],
)
def test_the_verb_names_what_is_wrong_with_a_film(
    tmp_path, monkeypatch, capsys, words, status, cause
):
    monkeypatch.chdir(tmp_path)
    assert momentum("render", ROOT / "sample_scenes" / "oval.blend", *words.split()) == status
    assert cause in capsys.readouterr().err and not list(tmp_path.iterdir())
