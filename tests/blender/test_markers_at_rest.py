"""A drag settles only the markers near it, and leaves all of them where a full rebuild would."""

import bpy
import numpy as np
import pytest

from support import scene
from support.scene import addon

PADS = 40


@pytest.fixture
def curve():
    curve = scene.make_track(scene.reference_curve("circuit-5km"))
    main = scene.main_ribbon(curve)
    places = main.at(main.stations(np.linspace(0, main.length, PADS, endpoint=False))).position
    add = addon("blender.sync.markers.settling").add_marker
    for number, position in enumerate(places):
        kind = ("ANCHOR", "CHECKPOINT", "PAD", "PAD")[number % 4]
        add(kind, position + np.array([1, 0, 0]), curve, bpy.context.collection)
    section = curve.momentum.sections.add()
    section.start.point, section.end.point = 2, 20
    bpy.ops.momentum.rebuild()
    scene.run_timers()
    return curve


def markers(curve):
    return addon("blender.sync.marker_lists").markers_of(curve)


def step(curve):
    bpy.context.view_layer.update()
    addon("blender.sync.live").follow(curve, may_create=False, is_hurried=True)


def state(curve):
    """Where everything stands, and the positions that locations are found again by."""
    bpy.context.view_layer.update()
    section = curve.momentum.sections[0]
    ends = [section.start, section.end, *(obj.momentum.thing.mark for obj in markers(curve))]
    matrices = [np.ravel(obj.matrix_world) for obj in markers(curve)]
    return np.concatenate([*matrices, *(end.position for end in ends)])


def lift(curve, number=2):
    point = curve.data.splines[0].bezier_points[number]
    for name in ("handle_left", "handle_right", "co"):
        getattr(point, name).z += 3


def nudge(curve):
    markers(curve)[-1].location.z += 5


def nudge_while_disabled(curve):
    markers(curve)[-1].hide_viewport = True
    scene.run_timers()
    nudge(curve)
    step(curve)
    markers(curve)[-1].hide_viewport = False


def move_track(curve):
    curve.location.x += 7


def move_section(curve):
    curve.momentum.sections[0].end.point = 25
    curve.update_tag()


def make_tube(curve):
    curve.momentum.sections[0].profile = "TUBE"


def free_one(curve):
    addon("blender.sync.marker_lists").set_track(markers(curve)[-1], None)
    lift(curve)


def delete_one(curve):
    bpy.data.objects.remove(markers(curve)[1])
    lift(curve)


def test_a_drag_leaves_everything_where_a_full_rebuild_would(curve):
    edits = lift, nudge, nudge_while_disabled, move_track, move_section, make_tube
    for edit in (*edits, free_one, delete_one):
        step(curve)
        edit(curve)
        step(curve)
        hurried, listed = state(curve), [link.object for link in curve.momentum.markers]
        assert listed == markers(curve), edit.__name__
        keys = {obj.momentum.thing.controls for obj in listed}
        assert keys == {addon("blender.sync.locations").unedited(curve).key}, edit.__name__
        bpy.ops.momentum.rebuild()
        assert hurried == pytest.approx(state(curve), abs=1e-3), edit.__name__
        scene.run_timers()


def test_a_drag_settles_only_the_markers_near_it(curve, monkeypatch):
    settling, settled = addon("blender.sync.markers.settling"), []
    settle = settling.settle

    def counted(curve, markers, *rest):
        settled.append(len(markers))
        return settle(curve, markers, *rest)

    step(curve)
    monkeypatch.setattr(settling, "settle", counted)
    nudge(curve)
    step(curve)
    lift(curve)
    step(curve)
    assert settled[0] == 1 and 1 < settled[1] < PADS / 3


def test_the_overlay_of_a_grab_joins_no_road_and_has_the_placed_gates(curve):
    reading, overlay = addon("blender.sync.markers.reading"), addon("blender.edit.overlay")
    lift(curve)
    step(curve)
    track = addon("blender.sync.track_memory").of(curve).track
    placed = reading.gates_as_built(bpy.context.scene, curve, track, spacing=0)
    arrows, borders, *_ = overlay.track_lines(curve, track, placed)
    assert not {"table", "distance", "profile_index"} & set(vars(track.main))
    assert len(placed.checkpoints) == PADS / 4
    assert len(arrows[0]) / 4 == pytest.approx(track.main.length / 60, rel=0.15)
    middles = borders[0].reshape(-1, 2, 3).mean(axis=1)
    assert middles == pytest.approx(track.main.position[track.main.borders[:-1]], abs=0.31)

    every = reading.gates_as_built(bpy.context.scene, curve, track, spacing=100)
    curve.momentum.checkpoint_spacing = 100
    raced = reading.read_markers(bpy.context.scene, curve, track)
    assert (every.checkpoints, every.grid) == (raced.checkpoints, raced.grid)
    assert len(every.checkpoints) > len(placed.checkpoints)


def test_the_active_track_is_found_again_after_tracks_come_and_go(curve):
    def active(obj):
        bpy.context.view_layer.objects.active = obj
        bpy.context.view_layer.update()
        return addon("blender.sync.tracks").active_track(bpy.context)

    pad = markers(curve)[-1]
    assert active(None) == active(pad) == curve
    curve.name = "Renamed"
    assert active(None) == active(pad) == curve
    other = scene.make_track(scene.point_curve([(0, 0, 300), (200, 0, 300)]))
    assert active(None) is None
    addon("blender.sync.marker_lists").set_track(pad, other)
    assert active(pad) == other
    bpy.context.collection.objects.unlink(curve)
    assert active(None) == other
