"""Palettes, the stage, the cars' effects and the samples, as data."""

import json

import bpy
import numpy as np
import pytest
from mathutils import Matrix, Vector

from support import scene as helpers
from support.levels import save
from support.reference import ROOT
from support.scene import addon, chunks, make_track, point_curve

RED = (1.0, 0.0, 0.0)


@pytest.fixture
def curve():
    return make_track(point_curve([(0, 100 * k, 0) for k in range(7)], "BEZIER"))


def edge_color(chunk):
    return pytest.approx(
        addon("blender.look.graph").inputs_of(chunk.data.materials[1])["Color"].default_value[:3]
    )


def palette(name):
    return addon("blender.look.palettes").PALETTES[name]


def color_section(curve, start, end, name):
    section = addon("blender.edit.sections").add_section(curve, 0, start, end)
    bpy.ops.momentum.color_section(palette=name)
    return section


def extent_in(curve, name):
    colored = [chunk for chunk in chunks(curve) if palette(name).edge == edge_color(chunk)]
    along = helpers.triangles(colored)[..., 1]
    return pytest.approx((along.min(), along.max()), abs=1.0)


def test_a_section_is_colored_to_its_ends_and_later_ones_win(curve):
    color_section(curve, 1.5, 4.5, "EMBER")
    assert extent_in(curve, "EMBER") == (150, 450)
    color_section(curve, 4, 5, "ARCADE")
    assert (extent_in(curve, "EMBER"), extent_in(curve, "ARCADE")) == ((150, 400), (400, 500))
    curve.momentum.sections.remove(0)
    bpy.ops.momentum.rebuild()
    assert extent_in(curve, "ARCADE") == (400, 500)
    assert not any(palette("EMBER").edge == edge_color(chunk) for chunk in chunks(curve))


def test_every_lod_wears_the_sections_colors(curve):
    curve.momentum.lod_count = 3
    color_section(curve, 2, 4, "LASER")
    layers = [addon("blender.sync.stored_layers").chunk_objects(curve, level) for level in range(3)]
    first, *others = ([chunk.data.materials[:] for chunk in layer] for layer in layers)
    assert others == [first, first]


def test_colors_change_in_edit_mode_without_new_data(curve):
    look = color_section(curve, 2, 4, "EMBER").look
    bpy.ops.object.mode_set(mode="EDIT")
    before = helpers.census()
    look.palette = "MIAMI"
    curve.momentum.look.palette, curve.momentum.look.edge = "CUSTOM", RED
    addon("blender.sync.tracks").rebuild(curve, may_create=False)
    assert helpers.census() == before
    assert extent_in(curve, "MIAMI") == (200, 400)
    assert edge_color(chunks(curve)[0]) == RED
    assert chunks(curve)[0].data.materials[1].diffuse_color[:3] == RED


def test_the_users_copy_of_our_material_survives_a_recoloring(curve):
    chunk = chunks(curve)[2]
    chunk.data.materials[1] = mine = chunk.data.materials[1].copy()
    color_section(curve, 0, 6, "EMBER")
    assert chunk.data.materials[1] == mine
    assert palette("SUNSET").edge == edge_color(chunk)
    assert chunk.data.materials[0] == chunks(curve)[0].data.materials[0]


def test_a_copied_track_has_colors_of_its_own(curve):
    copy = curve.copy()
    bpy.context.collection.objects.link(copy)
    copy.momentum.look.palette = "ARCADE"
    bpy.ops.momentum.rebuild()
    assert palette("ARCADE").edge == edge_color(chunks(copy)[0])
    assert palette("SUNSET").edge == edge_color(chunks(curve)[0])


def compositing(scene):
    compat = addon("blender.base.compat")
    tree = compat.compositor(scene)
    links = {(link.from_node.name, link.to_node.name) for link in tree.links} if tree else set()
    return compat.is_compositing(scene), set(tree.nodes.keys() if tree else ()), links


def state(scene):
    view = scene.view_settings
    return scene.world, view.view_transform, view.look, compositing(scene), scene.objects.keys()


@pytest.mark.parametrize("own_nodes", ["none", "in use", "switched off"])
def test_the_stage_is_added_once_and_gives_everything_back(curve, own_nodes):
    scene, compat = bpy.context.scene, addon("blender.base.compat")
    scene.world = bpy.data.worlds.new("Mine")
    scene.view_settings.look = "AgX - Punchy"
    if own_nodes != "none":
        tree = compat.start_compositing(scene)
        kinds = ("CompositorNodeRLayers", "CompositorNodeInvert", compat.COMPOSITOR_OUTPUT)
        layers, invert, output = map(tree.nodes.new, kinds)
        tree.links.new(layers.outputs[0], invert.inputs["Color"])
        tree.links.new(invert.outputs[0], output.inputs[0])
    if own_nodes == "switched off":
        compat.stop_compositing(scene)
    before = state(scene)

    bpy.ops.momentum.neon_stage()
    once = state(scene), helpers.census(), len(bpy.data.worlds), len(bpy.data.node_groups)
    assert bpy.data.worlds["Mine"].users == 1  # so it is saved
    bloom = compat.compositor(scene).nodes["Momentum Bloom"]
    source = bloom.inputs[0].links[0].from_node
    assert (source.type == "R_LAYERS") == (own_nodes != "in use")
    bpy.ops.momentum.neon_stage()
    assert (state(scene), helpers.census(), len(bpy.data.worlds), len(bpy.data.node_groups)) == once
    bpy.ops.momentum.remove_stage()
    assert state(scene) == before


def test_the_stage_undoes_in_one_step(curve):
    bpy.ops.ed.undo_push()
    before = helpers.census()
    bpy.ops.momentum.neon_stage("EXEC_DEFAULT", True)
    bpy.ops.ed.undo()
    assert (helpers.census(), bpy.context.scene.world) == (before, None)


def show(rig, matrix, **state):
    for obj, name, value in rig.values(addon("blender.drive.rig").RigState(matrix, **state)):
        setattr(obj, name, value)


def corners(name):
    shown = bpy.data.objects[name].evaluated_get(bpy.context.evaluated_depsgraph_get())
    return helpers.triangles([shown]).reshape(-1, 3)


def test_the_car_is_the_size_that_the_simulation_gives_it():
    addon("blender.drive.rig").Rig(bpy.context.collection, "Car", 0)
    tuning = addon("sim.base.tuning")
    size = np.ptp(corners("Car Body"), axis=0)[:2]
    assert size == pytest.approx((tuning.CAR_WIDTH, tuning.CAR_LENGTH), rel=0.05)


def test_flames_follow_the_throttle_the_trail_the_road_and_the_rope_its_anchor():
    rig = addon("blender.drive.rig").Rig(bpy.context.collection, "Car", 0)
    show(rig, Matrix())
    idling = np.ptp(corners("Car Flames")[:, 1])
    assert np.ptp(corners("Car Trails")[:, 1]) == 0
    for angle in np.arange(0, 1, 0.02):  # round an anchor at the origin
        matrix = Matrix.Rotation(angle, 4, "Z") @ Matrix.Translation((40, 0, 0))
        show(rig, matrix, throttle=1.0, pace=1.0, anchor=Vector())
    assert np.ptp(corners("Car Flames")[:, 1]) > 3 * idling
    assert np.abs(np.linalg.norm(corners("Car Trails"), axis=1) - 40).max() < 1.2
    assert np.ptp(corners("Car Trails"), axis=0).max() > 10
    assert np.linalg.norm(corners("Car Rope"), axis=1).min() < 0.3


# When one changes after a release, its old pair goes into `look.updates.OUTDATED`.
FINGERPRINTS = {
    "chevrons": ("152f5c6ab95f7d51", "48b56de80304b9c0"),
    "city_sky": ("c975b65fd66d7593", "c975b65fd66d7593"),
    "coast_sky": ("3809ee0fc04a2e92", "3809ee0fc04a2e92"),
    "deck": ("973af5816105f4a3", "753067f40a043c41"),
    "flame": ("ba993dbe689bc95b", "ba993dbe689bc95b"),
    "floor": ("7cada6a43717f85e", "2d37c3aa2d1fd522"),
    "gloss": ("d0c16263dd150fad", "d0c16263dd150fad"),
    "hologram": ("07705e44150a3d01", "07705e44150a3d01"),
    "matte": ("97f7611cb6856c4a", "139ced76ef94b5e3"),
    "neon": ("7d4865f5a7dfa211", "3fe3dff0f2eb13a6"),
    "orbit_sky": ("12f128574b4c41d0", "12f128574b4c41d0"),
    "paint": ("1702bc3b1c1875a5", "1702bc3b1c1875a5"),
    "shimmer": ("571b6a3ab1ad3015", "571b6a3ab1ad3015"),
    "sky": ("efb02169f93568ea", "efb02169f93568ea"),
    "sparks": ("5a49fd06a249ce23", "5a49fd06a249ce23"),
    "strip": ("704cb72e84f7d3f4", "c4f82d690dad4ac2"),
    "stripes": ("a4caeeba9ff439eb", "a4caeeba9ff439eb"),
    "tiled": ("51a83c4f0f715b09", "cab55ec1b73ced8e"),
    "time": ("0dda23e3e97ec383", "0dda23e3e97ec383"),
    "wall": ("9f227106694798ca", "fdb8ca5c681149f8"),
    "water": ("4eac1d06ac6de313", "140b7681d28ca963"),
    "wire": ("9e21df2d19743d9e", "cf2723988dc08c49"),
}


def our_groups():
    return {t["momentum_shader"]: t for t in bpy.data.node_groups if "momentum_shader" in t}


def test_no_shader_changes_without_saved_files_getting_the_change():
    graph, updates = addon("blender.look.graph"), addon("blender.look.updates")
    for finish in addon("blender.look.materials").FINISHES.values():
        graph.group(finish.shader)
    graph.group(addon("blender.look.sky").sky)
    for paint in addon("blender.look.themes.paints").PAINTS.values():
        graph.group(paint.shader)
    for theme in addon("blender.world.themes.catalog").THEMES.values():
        graph.group(theme.sky)
    found = dict.fromkeys(our_groups(), ())
    for scale in (1, 0.01):
        bpy.context.scene.unit_settings.scale_length = scale
        addon("blender.look.shader_units").follow(bpy.context.scene)
        for name, tree in our_groups().items():
            found[name] += (updates.fingerprint(tree),)
    assert found == FINGERPRINTS


def wiring(tree):
    def about(node):
        values = [s.default_value for s in node.inputs if s.type == "VALUE" and not s.is_linked]
        return node.bl_idname, getattr(node, "operation", ""), values

    return sorted((about(link.from_node), about(link.to_node)) for link in tree.links)


def append_released(name, kind, link=False):
    """Brings in what the first release saved. Only opening a file updates it."""
    with bpy.data.libraries.load(str(ROOT / "tests/blender/stored" / name), link=link) as (
        old,
        new,
    ):
        setattr(new, kind, [n for n in getattr(old, kind) if n.startswith("Momentum Deck")][:1])
    (block,) = getattr(new, kind)
    block.use_fake_user = True
    return block


def reopen(tmp_path):
    bpy.ops.wm.open_mainfile(filepath=str(save(tmp_path / "saved.blend")))


@pytest.mark.parametrize(("name", "scale"), [("stale.blend", 1), ("centimetres.blend", 0.01)])
def test_a_released_shader_is_updated_and_its_materials_keep_their_inputs(name, scale, tmp_path):
    graph = addon("blender.look.graph")
    bpy.context.scene.unit_settings.scale_length = scale
    today = graph.group(addon("blender.look.shaders").deck)
    addon("blender.look.shader_units").follow(bpy.context.scene)
    wanted = wiring(today)
    bpy.data.batch_remove(bpy.data.node_groups)
    material = append_released(name, "materials")
    material.name, inputs, tree = "Mine", graph.inputs_of(material), material.node_tree
    inputs["Line Width"].default_value = 0.25
    tree.links.new(tree.nodes.new("ShaderNodeValue").outputs[0], inputs["Gloss"])
    assert wiring(our_groups()["deck"]) != wanted
    our_groups()["deck"].name, count = "Renamed", len(bpy.data.node_groups)
    reopen(tmp_path)
    assert wiring(bpy.data.node_groups["Renamed"]) == wanted
    assert len(bpy.data.node_groups) == count
    inputs = graph.inputs_of(bpy.data.materials["Mine"])
    assert (inputs["Line Width"].default_value, inputs["Gloss"].is_linked) == (0.25, True)
    assert graph.whole_shader(bpy.data.materials["Mine"])


def node_of(tree, kind):
    return next(node for node in tree.nodes if node.type == kind)


EDITS = {
    "value": lambda t: setattr(node_of(t, "MAP_RANGE").inputs[1], "default_value", 61),
    "operation": lambda t: setattr(node_of(t, "MATH"), "operation", "POWER"),
    "mute": lambda t: setattr(node_of(t, "MATH"), "mute", True),
    "link": lambda t: t.links.remove(t.links[0]),
    "note": lambda t: t.nodes.new("NodeFrame"),
    "socket": lambda t: t.interface.new_socket("Mine", socket_type="NodeSocketFloat"),
    "key": lambda t: node_of(t, "MAP_RANGE").inputs[1].keyframe_insert("default_value"),
    "copy": lambda t: setattr(
        node_of(t, "GROUP"), "node_tree", node_of(t, "GROUP").node_tree.copy()
    ),
    "linked": lambda t: t.library,
}


@pytest.mark.parametrize("edit", EDITS)
def test_a_shader_that_the_user_changed_or_linked_stays(edit, tmp_path):
    tree = append_released("stale.blend", "node_groups", link=edit == "linked")
    EDITS[edit](tree)
    bpy.context.scene["user"], before = tree, (wiring(tree), len(tree.nodes))
    reopen(tmp_path)
    tree = bpy.context.scene["user"]
    assert (wiring(tree), len(tree.nodes)) == before


@pytest.mark.parametrize("sample", ["OVAL", "SHOWCASE", "CAGE_RUN", "PLAYGROUND"])
def test_a_sample_is_added_as_a_scene_that_the_bot_laps(curve, sample):
    mine = bpy.context.scene
    before = state(mine)
    assert (ROOT / "sample_scenes" / f"{sample.lower()}.blend").stat().st_size < 2_000_000
    bpy.ops.momentum.add_sample(sample=sample)
    assert bpy.context.scene != mine and state(mine) == before
    assert (
        len(helpers.triangles(chunks(addon("blender.sync.tracks").active_track(bpy.context))))
        > 1000
    )
    recorded = json.loads((ROOT / "tests/recorded/sample-laps.json").read_text())
    assert lap_time() == pytest.approx(recorded[sample.lower()], rel=0.01)


def lap_time(use_hook=True):
    track = addon("blender.sync.tracks").active_track(bpy.context)
    course = addon("blender.course.courses").read_course(bpy.context.scene, track)
    races = addon("replay.recording")
    baking = addon("course.strategy").Strategy(course, use_hook).baking()
    course.plans = addon("common.work").to_the_end(baking)
    race = races.RecordedRace(course, races.Setup(0, 1, 1))
    for _ in race.steps():
        pass
    assert race.racers[0].respawns == 0
    return race.racers[0].timing.times[0]  # only a lap through every checkpoint is timed


def test_the_showcases_hook_shortcut_saves_three_percent():
    bpy.ops.momentum.add_sample(sample="SHOWCASE")
    assert lap_time() < 0.97 * lap_time(use_hook=False)
