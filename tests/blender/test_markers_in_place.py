"""Whatever Blender's own commands do, a marker is drawn where it acts, and keeps its place."""

import json
from pathlib import Path

import bpy
import numpy as np
import pytest
from mathutils import Matrix, Vector

from support import levels, scene, stored
from support.scene import activate, addon

OBJECT, TRANSFORM = bpy.ops.object, bpy.ops.transform
STORED = Path(__file__).with_name("stored")
LAP = [(0, 0, 0), (20, 200, 5), (-60, 380, 20), (-300, 420, 10), (-380, 150, 0), (-200, -90, 0)]
ORIGIN = Vector((150, -40, 12))
PLACES = (  # m along the road, to its right and above it
    ("START", 60, 0, 0),
    ("CHECKPOINT", 700, 0, 0),
    ("PAD", 250, 4, 0),
    ("PAD", 520, -3, 0),
    ("PAD", 900, 5, 0),
    ("ANCHOR", 400, -30, 12),
)
PADS = ("Boost Pad", "Boost Pad.001", "Boost Pad.002")
NAMES = ("Start Line", "Checkpoint", *PADS, "Anchor")


def get(name):
    return bpy.data.objects[name]


def rebuild(**options):
    for curve in addon("blender.sync.tracks").scene_tracks(bpy.context.scene):
        addon("blender.sync.tracks").rebuild(curve, **options)
    bpy.context.view_layer.update()


def select(*names):
    activate(get(names[0]))
    for name in names:
        get(name).select_set(True)


def select_all(active="Track"):
    activate(get(active))
    OBJECT.select_all(action="SELECT")


def place(kind, location):
    activate(get("Track"))
    bpy.ops.momentum.place(kind=kind, location=location)
    return bpy.context.active_object


def beside(distance, lateral=0.0, height=0.0):
    ribbon = scene.main_ribbon(get("Track"))
    rows = ribbon.at(ribbon.stations(np.array([float(distance)])))
    offset = rows.place(np.array([[[lateral, height]]]))[0, 0]
    return Vector(offset) + get("Track").matrix_world.translation


def dressed(points=LAP):
    curve = scene.point_curve(points, "BEZIER", closed=True)
    curve.location = ORIGIN
    for number, point in enumerate(curve.data.splines[0].bezier_points):
        point.handle_left_type = point.handle_right_type = "FREE"  # Apply reshapes automatic ones
        point.tilt, point.radius = -0.1 - 0.04 * number, 1 + 0.1 * number
    scene.make_track(curve).momentum.checkpoint_spacing = 0
    for kind, *where in PLACES:
        place(kind, beside(*where))
    get(PADS[1]).scale = (1.5, 2, 1)
    rebuild()
    return curve


@pytest.fixture
def curve():
    return dressed()


def drawn():
    """The vertices that each object shows, in the world."""
    found = {}
    for instance in bpy.context.evaluated_depsgraph_get().object_instances:
        if instance.object.type == "MESH":
            matrix = np.array(instance.matrix_world, dtype=np.float64)
            points = scene.array(instance.object.data.vertices, "co", 3) @ matrix[:3, :3].T
            found[(instance.parent or instance.object).name] = points + matrix[:3, 3]
    return found


def acting():
    curve = get("Track")
    track = addon("blender.sync.tracks").read(curve)
    return addon("blender.sync.markers.reading").read_markers(bpy.context.scene, curve, track)


def middle(points):
    return (points.min(axis=0) + points.max(axis=0)) / 2


def assert_agree():
    """Each marker's vertices are where a race has it, and a further rebuild changes nothing."""
    shown, markers, origin = drawn(), acting(), np.array(get("Track").matrix_world.translation)
    pads = sorted(name for name in shown if name.startswith("Boost Pad"))
    for name, pad in zip(pads, markers.pads, strict=True):
        position, forward, up = map(np.array, pad.pose)
        axes = np.array([np.cross(forward, up), forward, up])
        local = (shown[name] - origin - position) @ axes.T
        assert np.ptp(local, axis=0)[:2] == pytest.approx((pad.width, pad.length), abs=0.2), name
        assert middle(local) == pytest.approx((0, 0, 0.1), abs=0.2), name
    main = addon("blender.sync.tracks").read(get("Track")).main
    for name, distance in zip(NAMES, (markers.start, *markers.checkpoints), strict=False):
        row = main.at(main.stations(np.array([distance])))
        axes = np.vstack([row.binormal, row.forward, row.up])
        local = (shown[name] - origin - row.position) @ axes.T
        assert middle(local)[:2] == pytest.approx((0, 0), abs=0.05), name
        assert local[:, 2].min() == pytest.approx(-row.width[0] / 32, abs=0.01), name
    assert middle(shown["Anchor"]) - origin == pytest.approx(markers.anchors[0], abs=0.4)
    assert_at_rest()


def assert_at_rest():
    before, heard, curve = stored.values(), [], get("Track")
    names = [name for name in NAMES if name in bpy.context.scene.objects]

    def listen(_, depsgraph):
        heard.extend(update.id.name for update in depsgraph.updates)

    bpy.app.handlers.depsgraph_update_post.append(listen)
    try:
        track, markers = addon("blender.sync.tracks").read(curve), map(get, names)
        addon("blender.sync.markers.settling").settle(curve, list(markers), track)
        bpy.context.view_layer.update()
    finally:
        bpy.app.handlers.depsgraph_update_post.remove(listen)
    assert not heard
    rebuild()
    assert stored.values() == before


def assert_as_drawn(before, names=NAMES, tolerance=0.01):
    now = drawn()
    for name in names:
        assert np.abs(now[name] - before[name]).max() < tolerance, name


def on_road():
    """For each marker: its share of the lap, and its distance from the centre line."""
    curve = get("Track")
    points = (
        np.array([get(n).matrix_world.translation for n in NAMES]) - curve.matrix_world.translation
    )
    main = addon("blender.sync.tracks").read(curve).main
    stations, _, offsets = main.project(points)
    return main.centre.parameters_at(stations), np.linalg.norm(offsets, axis=1)


def edit_mesh(name, operator, **options):
    select(name)
    OBJECT.mode_set(mode="EDIT")
    bpy.ops.mesh.select_all(action="SELECT")
    operator(**options)
    OBJECT.mode_set(mode="OBJECT")


def empty(location=(30, 20, 5)):
    OBJECT.empty_add(location=location)
    return bpy.context.active_object


def apply(**options):
    if len({obj.data for obj in bpy.context.selected_objects}) > 1:
        OBJECT.make_single_user(obdata=True)  # or Blender refuses
    OBJECT.transform_apply(isolate_users=True, **options)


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


@pytest.mark.parametrize("centre", ["MEDIAN", "BOUNDS"])
def test_geometry_to_origin_sinks_nothing_into_the_road(curve, centre):
    before = drawn()
    select(*NAMES)
    OBJECT.origin_set(type="GEOMETRY_ORIGIN", center=centre)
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


def ring(radius=80):
    bpy.ops.curve.primitive_bezier_circle_add(radius=radius)
    curve = bpy.context.active_object
    curve.name = "Track"
    for point in curve.data.splines[0].bezier_points:
        point.radius = 1
    return scene.make_track(curve)


def each_point(curve, **values):
    for point in curve.data.splines[0].bezier_points:
        for name, value in values.items():
            setattr(point, name, value)


def face_an_empty(curve):
    curve.momentum.orientation, curve.momentum.target = "TOWARD", empty((0, 0, 30))


def auto_bank(curve):
    activate(curve)
    bpy.ops.momentum.auto_bank()


RESTYLINGS = {
    "auto bank": auto_bank,
    "upside down": lambda curve: each_point(curve, tilt=3.14),
    "wider": lambda curve: each_point(curve, radius=2),
    "orientation": face_an_empty,
}


@pytest.mark.parametrize("change", RESTYLINGS)
def test_an_anchor_stays_when_its_road_rolls(change):
    curve = ring()
    places = [(0, 0, 8), (80, 0, 10), (-120, 30, 20)]
    anchors = [place("ANCHOR", each) for each in places]
    RESTYLINGS[change](curve)
    rebuild()
    assert np.allclose([anchor.location for anchor in anchors], places, atol=0.01)
    assert np.allclose(acting().anchors, places, atol=0.01)


@pytest.mark.parametrize("name", ["version-1", "version-2", "worked-on"])
def test_an_anchor_from_an_earlier_release_stays_too_and_still_follows(name):
    for change in (auto_bank, RESTYLINGS["upside down"], lambda curve: None):
        bpy.ops.wm.open_mainfile(filepath=str(STORED / f"{name}.blend"))
        curve = addon("blender.sync.marker_lists").track_of(get("Anchor"))
        before = get("Anchor").location.copy()
        change(curve)
        curve.location.z += 10
        rebuild()
        assert (get("Anchor").location - before)[:] == pytest.approx((0, 0, 10), abs=0.01)


def test_an_anchor_past_the_end_of_a_road_stays_there_whichever_way_it_is_driven():
    curve = scene.make_track(scene.point_curve([(0, 0, 0), (0, 100, 0), (0, 200, 0)]))
    anchor = place("ANCHOR", (10, 260, 15))
    activate(curve)
    OBJECT.mode_set(mode="EDIT")
    bpy.ops.curve.select_all(action="SELECT")
    bpy.ops.curve.switch_direction()
    rebuild()
    assert anchor.location[:] == pytest.approx((10, 260, 15), abs=0.01)


def test_an_anchor_turns_with_points_that_are_turned(curve):
    before = get("Anchor").location.copy()
    curve.data.transform(Matrix.Rotation(2.5, 4, "Z"))
    rebuild()
    wanted = Matrix.Rotation(2.5, 3, "Z") @ (before - ORIGIN) + ORIGIN
    assert (get("Anchor").location - wanted).length < 0.01


def test_anchors_inside_a_loop_stay_through_a_roll_and_turn_with_the_track():
    curve = scene.make_track(scene.reference_curve("loop-offset"))
    curve.name, main = "Track", scene.main_ribbon(curve)
    rows = main.forward[:, 2].argmax(), main.position[:, 2].argmax(), main.forward[:, 2].argmin()
    places = [Vector(main.position[row] + 6 * main.up[row]) for row in rows]
    anchors = [place("ANCHOR", each) for each in places]
    each_point(curve, tilt=0.8)
    rebuild()
    curve.rotation_euler = (0, 0.1, 2)
    rebuild()
    wanted = [curve.matrix_world @ each for each in places]
    assert np.allclose([anchor.location for anchor in anchors], wanted, atol=0.01)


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


def test_in_centimetres_an_anchor_keeps_its_size_through_apply_and_can_still_be_moved():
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
