"""Whatever Blender's own commands do, a marker is drawn where it acts, and keeps its place."""

import json

import bpy
import numpy as np
import pytest
from mathutils import Matrix, Vector

from support import levels, scene
from support.markers import (
    NAMES,
    PADS,
    acting,
    apply,
    assert_agree,
    assert_as_drawn,
    assert_at_rest,
    beside,
    drawn,
    dressed,
    empty,
    get,
    middle,
    on_road,
    place,
    rebuild,
    select,
    select_all,
)
from support.scene import activate, addon

OBJECT, TRANSFORM = bpy.ops.object, bpy.ops.transform


@pytest.fixture
def curve():
    return dressed()


def edit_mesh(name, operator, **options):
    select(name)
    OBJECT.mode_set(mode="EDIT")
    bpy.ops.mesh.select_all(action="SELECT")
    operator(**options)
    OBJECT.mode_set(mode="OBJECT")


def to_cursor():
    bpy.context.scene.cursor.location = (-70, 33, 9)
    OBJECT.origin_set(type="ORIGIN_CURSOR")


COMMANDS = {
    "apply all": apply,
    "apply location": lambda: apply(rotation=False, scale=False),
    "apply rotation": lambda: apply(location=False, scale=False),
    "apply scale": lambda: apply(location=False, rotation=False),
    "to deltas": lambda: OBJECT.transforms_to_deltas(mode="ALL"),
    "origin to geometry": lambda: OBJECT.origin_set(type="ORIGIN_GEOMETRY"),
    "origin to cursor": to_cursor,
    "single user": lambda: OBJECT.make_single_user(object=True, obdata=True),
    "instances real": OBJECT.duplicates_make_real,
    "visual transform": OBJECT.visual_transform_apply,
}
SELECTIONS = {
    "all": select_all,
    "a pad": lambda: select(PADS[1]),
    "the pads": lambda: select(PADS[1], *PADS),
    "the markers": lambda: select(*NAMES),
    "the curve": lambda: select("Track"),
}


@pytest.mark.parametrize("selection", SELECTIONS)
@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_that_moves_nothing_leaves_every_marker_in_place(curve, command, selection):
    before = drawn()
    SELECTIONS[selection]()
    COMMANDS[command]()
    assert_as_drawn(before)
    rebuild()
    assert_as_drawn(before)
    place("PAD", beside(1100, 2))
    rebuild()
    assert_agree()
    curve.location.x += 50
    rebuild()
    assert_as_drawn({name: np.add(points, (50, 0, 0)) for name, points in before.items()})


@pytest.mark.parametrize("unit", [1, 0.01])
def test_applying_everything_keeps_a_restyled_pad_its_child_and_a_loose_anchor(curve, unit):
    bpy.context.scene.unit_settings.scale_length, curve.scale = unit, (1 / unit,) * 3
    rebuild()
    bpy.ops.mesh.primitive_monkey_add(location=get(PADS[0]).location)
    child = bpy.context.active_object
    get(PADS[2]).data = child.data.copy()
    select(PADS[0], child.name)
    OBJECT.parent_set()
    levels.place("ANCHOR", (5, 6, 70), None)
    before = drawn()
    select(*NAMES, "Anchor.001")
    apply()
    rebuild()
    assert_as_drawn(before, (*NAMES, "Anchor.001"), 0.01 / unit)
    if unit == 1:  # Blender itself throws off the children of an object with a Delta Scale
        assert_as_drawn(before, [child.name])


@pytest.mark.parametrize("center", ["MEDIAN", "BOUNDS"])
def test_geometry_to_origin_sinks_nothing_into_the_road(curve, center):
    before = drawn()
    select(*NAMES)
    OBJECT.origin_set(type="GEOMETRY_ORIGIN", center=center)
    rebuild()
    assert_as_drawn(before)


def test_the_export_has_an_applied_pad_where_it_acts(curve, tmp_path):
    before = drawn()[PADS[0]]
    select(PADS[0])
    apply()
    source = levels.save(tmp_path / "scene.blend")
    addon("blender.export.worker").export_file(source, tmp_path / "out", "gltf")
    path = tmp_path / "out" / "0" / "Track.glb"
    pad = json.loads(path.with_name("Track.track.json").read_text())["pads"][0]
    assert levels.z_up([pad["position"]])[0] == pytest.approx(middle(before), abs=0.3)
    levels.read_back(path)
    assert min(np.abs(middle(each) - middle(before)).max() for each in drawn().values()) < 0.01


@pytest.mark.parametrize(
    ("operator", "options"),
    [
        (TRANSFORM.resize, {"value": (1.5, 1.5, 1.5)}),
        (TRANSFORM.translate, {"value": (1, 3, 0), "orient_type": "LOCAL"}),
        (bpy.ops.mesh.subdivide, {}),
    ],
)
def test_an_edited_pad_is_kept_and_acts_on_what_it_covers(curve, operator, options):
    plain = drawn()[PADS[0]]
    edit_mesh(PADS[0], operator, **options)
    edited = drawn()
    assert edited[PADS[0]].shape != plain.shape or np.abs(edited[PADS[0]] - plain).max() > 1
    rebuild()
    assert_as_drawn(edited)
    assert_agree()
    select_all()
    apply()
    rebuild()
    assert_as_drawn(edited)


def test_a_pad_with_an_array_acts_along_all_of_it(curve):
    array = get(PADS[0]).modifiers.new("Array", "ARRAY")
    array.relative_offset_displace = (-1, 0, 0)
    rebuild()
    assert acting().pads[0].width == pytest.approx(8)
    assert_agree()


def join(*names):
    select(*names)
    OBJECT.join()


def constrain(name, location):
    get(name).constraints.new("COPY_LOCATION").target = empty(location)


def drive(name):
    get(name).driver_add("location", 2).driver.expression = "90"


def hold_the_track():
    select(PADS[0], "Track")
    OBJECT.parent_set()
    for point in get("Track").data.splines[0].bezier_points:
        for name in ("co", "handle_left", "handle_right"):
            getattr(point, name).z += 20


FAULTS = {
    "joined pads": (lambda: join(*PADS[:2]), "Boost Pad .*Join"),
    "joined gates": (lambda: join(*NAMES[:2]), "Start Line .*Join"),
    "joined road": (lambda: join(PADS[0], scene.chunks(get("Track"))[1].name), "Boost Pad .*Join"),
    "pad's mesh moved": (
        lambda: edit_mesh(PADS[0], TRANSFORM.translate, value=(0, 0, 30)),
        "Boost Pad has its mesh .* m from",
    ),
    "gate's mesh moved": (
        lambda: edit_mesh("Checkpoint", TRANSFORM.translate, value=(0, 9, 0), orient_type="LOCAL"),
        "Checkpoint has its mesh .* m from",
    ),
    "constraint": (lambda: constrain(PADS[2], (0, 0, 90)), r"Pad\.002 is held .*Copy Location"),
    "driver": (lambda: drive("Checkpoint"), "Checkpoint is held .*driver"),
    "parent of the track": (hold_the_track, "Boost Pad is held .*parent"),
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_marker_that_cannot_act_where_it_is_drawn_is_named(curve, name):
    cause, words = FAULTS[name]
    count = len(get(PADS[0]).data.vertices)
    cause()
    rebuild()
    assert_at_rest()
    with pytest.raises(addon("common.findings").MomentumError, match=words):
        addon("blender.course.courses").read_course(bpy.context.scene, curve)
    assert addon("blender.sync.markers.reading").last_built(bpy.context.scene, curve)
    scene.run_timers()
    assert len(place("PAD", beside(1100)).data.vertices) == count
    assert np.linalg.norm(drawn()[bpy.context.object.name] - beside(1100), axis=1).max() < 5


def test_the_advice_for_a_mesh_that_was_moved_away_works(curve):
    edit_mesh("Checkpoint", TRANSFORM.translate, value=(0, 9, 0), orient_type="LOCAL")
    OBJECT.origin_set(type="ORIGIN_GEOMETRY")
    rebuild()
    assert acting().checkpoints[0] == pytest.approx(712, abs=3)


def test_a_pad_that_is_joined_into_the_road_acts_no_more(curve):
    join(scene.chunks(curve)[1].name, PADS[0])
    rebuild()
    assert len(acting().pads) == 2


def test_constrained_markers_act_where_they_are_held_and_go_back_when_freed(curve):
    before = drawn()
    constrain(PADS[0], beside(1100, 2))
    constrain("Anchor", (0, 0, 90))
    get(PADS[1]).constraints.new("LIMIT_SCALE")
    rebuild()
    assert_agree()
    assert acting().pads[0].distance == pytest.approx(1100, abs=0.01)
    for name in NAMES:
        get(name).constraints.clear()
    rebuild()
    assert_as_drawn(before)


def test_clear_location_moves_one_marker_but_heaps_none(curve):
    before = on_road()
    for _ in range(2):  # with the track, then with the track already there
        select_all()
        OBJECT.location_clear()
        rebuild()
        assert np.allclose(on_road(), before, atol=0.01)
    for name in ("Anchor", PADS[0]):
        select(name)
        OBJECT.location_clear()
        rebuild()
        assert get(name).location.length < 0.01
    assert_agree()


def mirror(axis):
    TRANSFORM.mirror(constraint_axis=[each == axis for each in "xyz"])


MOVES = {
    "grab": lambda: TRANSFORM.translate(value=(300, 70, 25)),
    "turn": lambda: TRANSFORM.rotate(value=2.0, orient_axis="Z"),
    "tip": lambda: TRANSFORM.rotate(value=0.3, orient_axis="X"),
    "grow": lambda: TRANSFORM.resize(value=(1.5, 1.5, 1.5)),
    "shrink": lambda: TRANSFORM.resize(value=(0.4, 0.4, 0.4)),
    "stretch": lambda: TRANSFORM.resize(value=(2, 1, 1)),
    "mirror": lambda: mirror("x"),
}


def parent_all_to(name):
    select_all(name)
    OBJECT.parent_set()
    select(name)


def parent_to_a_path():
    get("Track").data.use_path = True
    parent_all_to("Track")


def chain():
    for parent, child in zip(NAMES[1:], NAMES, strict=False):
        select(parent, child)
        OBJECT.parent_set()
    select("Track")


GROUPINGS = {
    "all selected": select_all,
    "under an empty": lambda: parent_all_to(empty().name),
    "under the curve": lambda: parent_all_to("Track"),
    "under a path": parent_to_a_path,
    "under each other": chain,
}


@pytest.mark.parametrize("grouping", GROUPINGS)
@pytest.mark.parametrize("move", MOVES)
def test_markers_that_move_with_their_track_keep_their_places(curve, move, grouping):
    parameters, offsets = on_road()
    GROUPINGS[grouping]()
    rebuild()
    MOVES[move]()
    for _ in range(2):
        rebuild()
        assert on_road()[0] == pytest.approx(parameters, abs=1e-3)
        assert on_road()[1] == pytest.approx(offsets, abs=0.01)
        assert_agree()
        select_all()
        OBJECT.parent_clear(type="CLEAR_KEEP_TRANSFORM")


def test_clearing_the_parent_takes_markers_back_with_their_track(curve):
    before = drawn()
    parent_all_to(empty().name)
    for move in ("grab", "turn"):
        MOVES[move]()
        rebuild()
    select_all()
    OBJECT.parent_clear()
    rebuild()
    assert_as_drawn(before)


def test_a_drag_of_everything_leaves_no_trace_when_it_is_cancelled(curve):
    """Each step of a drag is worked out from where the objects first were."""
    before, first = drawn(), {name: get(name).matrix_world.copy() for name in ("Track", *NAMES)}
    seats = on_road()
    for factor in (1.2, 3.0, 0.3, 1.0):
        for name, matrix in first.items():
            get(name).matrix_world = Matrix.Scale(factor, 4) @ matrix
        rebuild(may_create=False)
        rebuild(may_create=False)
        assert np.allclose(on_road(), seats, atol=0.01)
    assert_as_drawn(before)


def test_a_marker_goes_with_a_parent_of_its_own(curve):
    select(empty().name, PADS[0])
    OBJECT.parent_set()
    get("Empty").location += beside(300, 4) - beside(250, 4)
    rebuild()
    assert acting().pads[0].distance == pytest.approx(300, abs=0.01)
    assert_agree()


def key(block, path, value):
    block.keyframe_insert(path, frame=1)
    setattr(block, path, value)
    block.keyframe_insert(path, frame=11)


def key_shape(curve):
    curve.shape_key_add()
    shape = curve.shape_key_add()
    for name in ("co", "handle_left", "handle_right"):
        getattr(shape.data[1], name).x += 60
    shape.value = 0
    key(shape, "value", 1)


@pytest.mark.parametrize(
    "animate",
    [
        lambda curve: key(curve, "location", (400, 0, 50)),
        lambda curve: key(curve, "rotation_euler", (0.2, 0, 2)),
        key_shape,
    ],
)
def test_markers_follow_a_keyed_curve(curve, animate):
    before, (parameters, offsets) = drawn(), on_road()
    animate(curve)
    for frame in (6, 11, 1):
        bpy.context.scene.frame_set(frame)
        rebuild(may_create=False)
        select(PADS[0])
        apply()
        assert on_road()[0] == pytest.approx(parameters, abs=1e-3)
        assert on_road()[1] == pytest.approx(offsets, abs=0.01)
        assert_agree()
    assert_as_drawn(before)


@pytest.mark.parametrize("parent_scale", [1, 2])
def test_keyed_markers_act_where_they_are_at_the_current_frame(curve, parent_scale):
    parent = empty((0, 0, 0))
    parent.scale = (parent_scale,) * 3
    select(parent.name, PADS[0], "Anchor")
    OBJECT.parent_set()
    start = get("Anchor").location.copy()
    key(get(PADS[0]), "location", beside(330, -2))
    key(get("Anchor"), "location", (0, 0, 90))
    for frame, distance, anchor in ((11, 330, (0, 0, 90)), (6, 290, None), (1, 250, start)):
        bpy.context.scene.frame_set(frame)
        rebuild(may_create=False)
        assert_agree()
        pad = acting().pads[0]
        assert (pad.distance, pad.width) == pytest.approx((distance, 4), abs=0.01 if anchor else 3)
        assert not anchor or (get("Anchor").matrix_world.translation - Vector(anchor)).length < 0.01


def test_markers_whose_parent_is_a_chunk_keep_their_places(curve):
    before = on_road()
    select(scene.chunks(curve)[2].name, *NAMES)
    OBJECT.parent_set()
    select("Track")
    for move in MOVES.values():
        move()
        scene.run_timers()
        assert np.allclose(on_road(), before, atol=0.01)
        assert_agree()


def test_in_centimeters_an_anchor_keeps_its_size_through_apply_and_can_still_be_moved():
    bpy.context.scene.unit_settings.scale_length = 0.01
    anchor = activate(levels.place("ANCHOR", (5, 6, 70), None))
    before = drawn()
    apply(location=False)
    assert_as_drawn(before, ["Anchor"])
    OBJECT.scale_clear()
    anchor.location.z = 100
    assert middle(drawn()["Anchor"]) == pytest.approx((500, 600, 100), abs=1)


def test_an_export_and_a_check_refuse_joined_pads(curve, tmp_path):
    join(*PADS[:2])
    with pytest.raises(RuntimeError, match="Boost Pad has a mesh"):
        bpy.ops.momentum.check_track()
    source = levels.save(tmp_path / "scene.blend")
    (outcome,) = addon("blender.export.worker").export_file(source, tmp_path / "out", "gltf")
    assert "Boost Pad has a mesh" in outcome.error
