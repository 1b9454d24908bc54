"""Mirroring a track, and applying its transform, keep its road and its markers."""

from pathlib import Path

import bpy
import numpy as np
import pytest

from support import levels, scene
from support.markers import (
    LAP,
    NAMES,
    ORIGIN,
    PADS,
    apply,
    assert_agree,
    assert_as_drawn,
    beside,
    drawn,
    dressed,
    each_point,
    empty,
    get,
    on_road,
    place,
    rebuild,
    ring,
    select,
    select_all,
)
from support.scene import activate, addon

OBJECT, TRANSFORM = bpy.ops.object, bpy.ops.transform
STORED = Path(__file__).with_name("stored")


@pytest.fixture
def curve():
    return dressed()


def road():
    """The middle and both edges of the deck, all the way round."""
    curve = next(iter(addon("blender.sync.tracks").scene_tracks(bpy.context.scene)))
    main = addon("blender.sync.tracks").read(curve).main
    rows = main.at(main.stations(np.linspace(0, main.length, 60)))
    across = rows.width[:, None, None] * np.array([(-0.5, 0), (0, 0), (0.5, 0)])
    return rows.place(across) + curve.matrix_world.translation


def places():
    return np.array([get(name).matrix_world.translation for name in NAMES])


@pytest.mark.parametrize("by", ["its scale", "a parent", "applying", "applying at once"])
@pytest.mark.parametrize("axis", range(3))
@pytest.mark.parametrize("is_flat", [False, True])
def test_a_mirrored_track_has_mirrored_banking_and_markers(is_flat, axis, by):
    curve = dressed([(x, y, 0 if is_flat else z) for x, y, z in LAP])
    flip, handle = np.where(np.arange(3) == axis, -1, 1), curve
    if by == "a parent":
        select(empty(ORIGIN).name, "Track")
        OBJECT.parent_set()
        handle = get("Empty")
    first = road(), places()
    mirrored = [(each - ORIGIN) * flip + ORIGIN for each in first]
    if axis < 2:
        mirrored[0] = mirrored[0][:, ::-1]
    for wanted_road, wanted_places in (mirrored, first):
        handle.scale[axis] *= -1
        if by != "applying at once":
            rebuild()
        if by.startswith("applying"):
            select("Track")
            apply(location=False)
        rebuild()
        # Mirrored in Z, the deck still faces up, and the anchor is still above it.
        count = 5 if axis == 2 and wanted_road is not first[0] else 6
        assert np.abs(road() - wanted_road).max() < 0.01
        assert np.abs(places() - wanted_places)[:count].max() < 0.01
        assert count == 6 or places()[-1, 2] > beside(400).z
        assert_agree()


SCALES = [(2, 2, 2), (0.5, 1.5, 3), (-1, 1, 1), (-2, -2, -2)]


def scaled_and_applied(scale, rebuilds=True, **options):
    """Returns the road and the markers from just before Apply."""
    curve = next(iter(addon("blender.sync.tracks").scene_tracks(bpy.context.scene)))
    curve.scale = scale
    if rebuilds:
        rebuild()
    activate(curve)
    bpy.context.view_layer.update()
    before = road(), drawn()
    apply(**options)
    assert curve.scale[:] == (1, 1, 1)
    return before


@pytest.mark.parametrize("properties", [True, False])
@pytest.mark.parametrize("scale", SCALES)
def test_applying_a_tracks_scale_changes_nothing(curve, scale, properties):
    before, shown = scaled_and_applied(scale, properties=properties)
    rebuild()
    assert np.abs(road() - before).max() < 0.01
    assert_as_drawn(shown)


def test_a_mirror_that_puts_points_on_each_other_leaves_sections_and_markers_when_applied():
    curve = ring(200)
    addon("blender.edit.sections").add_section(curve, 0, 0.2, 0.4).is_gap = True
    place("PAD", (140, 145, 0))

    def gap():
        main = addon("blender.sync.tracks").read(curve).main
        return np.sort(main.position[np.array(main.gaps[0])], axis=0)

    curve.scale.x = -1
    rebuild()
    before, shown = gap(), drawn()
    activate(curve)
    apply()
    rebuild()
    assert np.allclose(gap(), before, atol=1)
    assert_as_drawn(shown, PADS[:1])


def test_a_script_that_applies_and_saves_at_once_keeps_the_road(curve, tmp_path):
    parameters, offsets = on_road()
    before, _ = scaled_and_applied((-2, 2, 2), rebuilds=False)
    bpy.ops.wm.open_mainfile(filepath=str(levels.save(tmp_path / "applied.blend")))
    rebuild()
    assert np.abs(road() - before).max() < 0.01
    assert np.allclose(on_road(), (parameters, offsets), atol=0.01)


def test_a_file_from_an_earlier_release_can_be_applied_as_soon_as_it_is_open():
    bpy.ops.wm.open_mainfile(filepath=str(STORED / "version-2.blend"))
    curve, before = get("Stored"), drawn()
    select_all("Stored")
    apply()
    rebuild()
    assert_as_drawn(before, ("Anchor", "Boost Pad", "Start Line"))
    bpy.ops.wm.open_mainfile(filepath=str(STORED / "version-2.blend"))
    curve = get("Stored")
    radii = scene.array(curve.data.splines[0].bezier_points, "radius", 1)
    curve.scale = (2, 2, 2)
    activate(curve)
    apply()
    assert np.allclose(scene.array(curve.data.splines[0].bezier_points, "radius", 1), radii)


def test_radii_that_the_user_changes_are_theirs(curve):
    curve.scale = (2, 2, 2)
    each_point(curve, radius=2)
    rebuild()
    assert scene.main_ribbon(curve).width == pytest.approx(32)


def test_tracks_that_share_a_curve_get_its_radii_and_tilts_back_once(curve):
    activate(curve)
    OBJECT.duplicate(linked=True)
    curve.scale = bpy.context.object.scale = (-2, 2, 2)
    rebuild()
    before = road()
    select("Track", "Track.001")
    OBJECT.transform_apply()
    assert np.abs(road() - before).max() < 0.01


def test_apply_holds_through_undo_and_redo(curve):
    """As in a window, each undo step is pushed before Blender evaluates what was done."""

    def step(change):
        change()
        bpy.ops.ed.undo_push()
        for handler in held:
            bpy.app.handlers.depsgraph_update_post.append(handler)
        get("Track").update_tag()
        for name in NAMES:
            get(name).update_tag()
        rebuild(may_create=False)
        states.append((road(), drawn()))

    def unheard_apply():
        held[:] = bpy.app.handlers.depsgraph_update_post
        bpy.app.handlers.depsgraph_update_post.clear()
        apply()

    states, held = [], []
    select("Track", *NAMES)
    OBJECT.make_single_user(obdata=True)
    rebuild()
    step(lambda: None)
    step(lambda: setattr(get("Track"), "scale", (-2, 2, 2)))
    step(unheard_apply)
    held.clear()
    step(lambda: setattr(get("Track"), "location", (0, 0, 30)))
    assert np.abs(states[2][0] - states[1][0]).max() < 0.01
    undo, redo = bpy.ops.ed.undo, bpy.ops.ed.redo
    for command, number in zip([undo] * 3 + [redo] * 3, (2, 1, 0, 1, 2, 3), strict=True):
        command()
        rebuild(may_create=False)
        assert np.abs(road() - states[number][0]).max() < 0.01, number
        assert_as_drawn(states[number][1])


@pytest.mark.parametrize("scale", SCALES)
def test_a_curves_object_keeps_its_road_through_apply(scale):
    curve = scene.point_curve(LAP, closed=True)
    for point in curve.data.splines[0].points:
        point.tilt = 0.3
    OBJECT.convert(target="CURVES")
    scene.make_track(bpy.context.object)
    before, _ = scaled_and_applied(scale)
    assert np.abs(road() - before).max() < 0.01
