"""Scenes whose unit is not a meter, each against its twin in meters."""

import json

import bpy
import numpy as np
import pytest
from mathutils import Vector

from support import levels, scene
from support.scene import addon, main_ribbon, make_track, point_curve

LAP = [(0, 0, 0), (0, 200, 0), (90, 300, 12), (220, 210, 6), (200, -30, 0), (80, -110, 0)]
ORIGIN = np.array([300.0, -200.0, 8.0])
UNITS = [0.01, 20.0]


def start(unit, system="METRIC"):
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    settings = bpy.context.scene.unit_settings
    settings.system, settings.scale_length = system, unit


def cube(unit, location, size):
    bpy.ops.mesh.primitive_cube_add(size=size / unit, location=np.divide(location, unit))
    return bpy.context.active_object


def furnished(unit):
    """Made as a user would, who types each length in meters."""
    start(unit)
    settings, cursor = bpy.context.scene.momentum, bpy.context.scene.cursor
    settings.scenery = bpy.data.collections.new("Scenery")
    settings.scenery.objects.link(cube(unit, np.add(ORIGIN, (-12, 100, 0)), 8))
    settings.car.body = cube(unit, (0, 0, -90), 2)
    post = cube(unit, (0, 0, -50), 1)
    curve = point_curve(np.divide(LAP, unit), "BEZIER", closed=True)
    curve.location = ORIGIN / unit
    make_track(curve).momentum.lod_count = 2
    repeat = curve.momentum.repeats.add()
    repeat.object, repeat.spacing = post, 150
    for kind, place in (("START", (0, 5, 0)), ("PAD", (-9, 60, 0)), ("ANCHOR", (40, 200, 15))):
        bpy.ops.momentum.place(kind=kind, location=(ORIGIN + place) / unit)
    bpy.data.objects["Boost Pad"].scale.x = 1.5
    for number, kind in enumerate(("BOX", "WRECKING_BALL", "BANNER", "POOL", "LAUNCH")):
        cursor.location = np.add(ORIGIN, (-45, 30 * number, 0)) / unit
        bpy.ops.momentum.add_prop(kind=kind)
    bpy.ops.momentum.add_anchor()
    scene.activate(curve)
    bpy.ops.momentum.rebuild()
    return curve


def shown(unit):
    """The bounds of each object with its instances, in meters. The road counts as one."""
    found = {}
    for instance in bpy.context.evaluated_depsgraph_get().object_instances:
        obj = instance.object
        if obj.type == "MESH" and obj.data.vertices:
            name = (instance.parent or obj).name
            matrix = np.array(instance.matrix_world, dtype=np.float64)
            points = scene.array(obj.data.vertices, "co", 3) @ matrix[:3, :3].T + matrix[:3, 3]
            found.setdefault("Road" if " Road." in name else name, []).append(points * unit)
    return {
        name: np.ravel([np.vstack(parts).min(axis=0), np.vstack(parts).max(axis=0)])
        for name, parts in found.items()
    }


def assert_alike(found, wanted, tolerance, path=""):
    if isinstance(wanted, dict):
        assert found.keys() == wanted.keys(), path
        for key in wanted:
            assert_alike(found[key], wanted[key], tolerance, f"{path}/{key}")
    elif isinstance(wanted, list) and wanted and isinstance(wanted[0], dict | list):
        for pair in zip(found, wanted, strict=True):
            assert_alike(*pair, tolerance, path)
    else:
        assert found == pytest.approx(wanted, abs=tolerance), path


def road_width(curve, unit):
    """Between the walls of a road that runs north from the origin, by Blender's own rays."""
    tree = scene.tree_of(scene.chunks(curve))
    eye = Vector((0, 20, 0.5)) / unit
    return sum(tree.ray_cast(eye, (side, 0, 0))[3] for side in (-1, 1)) * unit


@pytest.mark.parametrize(
    ("system", "scale", "unit"),
    [("METRIC", 0.01, 0.01), ("METRIC", 20, 20), ("IMPERIAL", 0.3048, 0.3048), ("NONE", 0.01, 1)],
)
def test_the_road_is_as_wide_and_long_as_blenders_rulers_say(system, scale, unit):
    start(scale, system)
    curve = make_track(point_curve([(0, 0, 0), (0, 5000 / unit, 0)]))
    assert (curve.momentum.width, curve.momentum.stats.length) == pytest.approx((16, 5000))
    assert road_width(curve, unit) == pytest.approx(16, abs=1e-3)
    assert {chunk.matrix_world.to_scale()[:] for chunk in scene.chunks(curve)} == {(1, 1, 1)}


@pytest.fixture(scope="module")
def twin(tmp_path_factory):
    return looked_at(1, tmp_path_factory.mktemp("twin"))


def looked_at(unit, folder):
    furnished(unit)
    bpy.ops.momentum.neon_stage()
    built, source = shown(unit), levels.save(folder / "scene.blend")
    addon("cli.main").main(["check", str(source), "--json", str(folder / "check.json")])
    (checked,) = json.loads((folder / "check.json").read_text())["tracks"]
    bpy.ops.momentum.bake_run(source="BOT")
    bpy.context.scene.frame_set(60)
    camera = bpy.context.scene.camera
    eye = [*camera.matrix_world.translation, camera.data.clip_start]
    return built, checked | {"file": ""}, shown(unit) | {"eye": np.multiply(eye, unit)}


@pytest.mark.parametrize("unit", UNITS)
def test_a_track_is_built_checked_and_baked_as_its_twin_is(unit, twin, tmp_path):
    built, checked, baked = looked_at(unit, tmp_path)
    assert len(built) > 14 and len(baked) > len(built)
    assert checked["lap"]["completed"] and "scenery" in str(checked["findings"])
    assert_alike(built, twin[0], 0.02)
    assert_alike(checked, twin[1], 0.02)
    assert_alike(baked, twin[2], 0.02)


def exported(unit, folder, target):
    furnished(unit)
    source = levels.save(folder / "scene.blend")
    (outcome,) = addon("blender.export.worker").export_file(source, folder / target, target)
    assert not outcome.error
    return folder / target / "0"


@pytest.mark.parametrize("target", ["godot", "obj", "unreal"])
def test_an_export_in_centimeters_is_its_twins(target, tmp_path):
    found = []
    for unit in (1, 0.01):
        folder = exported(unit, tmp_path / str(unit), target)
        (model,) = (path for path in folder.glob("Track.*") if path.suffix in levels.READERS)
        scales = {name: list(obj.scale) for name, obj in levels.read_back(model).items()}
        document = json.loads((folder / "Track.track.json").read_text())
        found.append({"json": document, "scales": scales, "bounds": shown(1)})
    assert_alike(found[1], found[0], 0.005)


def test_changing_the_unit_keeps_sizes_in_meters_and_changing_back_loses_nothing():
    curve = furnished(1)
    before, pad = shown(1), bpy.data.objects["Boost Pad"]
    size = pad.dimensions.copy()
    bpy.context.scene.unit_settings.scale_length = 2
    bpy.ops.momentum.rebuild()
    bpy.context.view_layer.update()
    assert (pad.dimensions * 2)[:] == pytest.approx(size[:], abs=1e-3)
    assert (pad.location * 2 - Vector(2 * np.add(ORIGIN, (-9, 60, 0)))).length < 10
    assert scene.road_is_current(curve)
    for unit in (0.01, 1e-9, 1e6, 1):  # all but the last are too small or too large to build well
        bpy.context.scene.unit_settings.scale_length = unit
        try:
            bpy.ops.momentum.rebuild()
        except RuntimeError:
            assert curve.momentum.error
    assert_alike(shown(1), before, 1e-3)


def test_a_road_follows_when_the_unit_and_the_curves_scale_cancel_out():
    curve = make_track(point_curve([(0, 0, 0), (0, 500, 0)]))
    bpy.context.scene.unit_settings.scale_length, curve.scale = 0.25, (4, 4, 4)
    bpy.ops.momentum.rebuild()
    assert road_width(curve, 0.25) == pytest.approx(16, abs=1e-3)


def test_applying_scale_to_everything_changes_nothing():
    furnished(0.01)
    before = shown(0.01)
    for obj in bpy.context.view_layer.objects:
        obj.select_set(obj.type == "MESH" and ("Road" in obj.name or "Start" in obj.name))
    bpy.ops.object.transform_apply(location=False, rotation=False, isolate_users=True)
    bpy.ops.momentum.rebuild()
    assert_alike(shown(0.01), before, 1e-3)


def test_a_track_in_two_scenes_suits_the_current_one():
    curve, meters = make_track(point_curve([(0, 0, 0), (0, 500, 0)])), bpy.context.scene
    other = meters.copy()
    other.unit_settings.scale_length = 2
    for current, unit in ((other, 2), (meters, 1)):
        bpy.context.window.scene = current
        bpy.ops.momentum.rebuild()
        assert curve.momentum.stats.length == pytest.approx(500 * unit)
        assert road_width(curve, unit) == pytest.approx(16, abs=1e-3)


def test_a_linked_track_needs_the_unit_that_its_road_was_built_in(tmp_path):
    start(0.01)
    make_track(point_curve([(0, 0, 0), (0, 50_000, 0)]))
    library = levels.save(tmp_path / "library.blend")
    start(1)
    with bpy.data.libraries.load(str(library), link=True) as (source, target):
        target.objects = source.objects
    for obj in target.objects:
        bpy.context.collection.objects.link(obj)
    with pytest.raises(RuntimeError, match=r"Unit Scale of 0\.01"):
        bpy.ops.momentum.check_track()
    bpy.context.scene.unit_settings.scale_length = 0.01
    assert main_ribbon(bpy.data.objects["Track"]).length == pytest.approx(500)


def test_a_click_finds_the_road_and_the_place_beside_it():
    start(0.01)
    curve = point_curve([(0, 0, 0), (0, 50_000, 0)])
    curve.location = (9000, 0, 700)
    picking, down = addon("blender.edit.picking"), Vector((0, 0, -1))
    track = addon("blender.sync.tracks").evaluate(make_track(curve))
    on = picking.on_road(curve, (Vector((9700, 30_000, 5000)), down))
    beside = picking.beside_road(curve, track, (Vector((9900, 30_000, 5000)), down))
    assert (*on, *beside) == pytest.approx((9700, 30_000, 700, 9900, 30_000, 700), abs=0.1)


def test_a_settings_plain_twin_is_the_same_value_within_the_same_limits():
    start(0.01)
    track = make_track(point_curve([(0, 0, 0), (0, 50_000, 0)])).momentum
    track.width_si = 24
    assert track.width == 24
    track.width_si = -5
    assert track.width_si == track.width == track.bl_rna.properties["width"].hard_min


def two_pieces(unit):
    for ends in ([(0, 0, 0), (0, 90, 0)], [(0, 95, 0), (0, 200, 0)]):
        point_curve(np.divide(ends, unit), "BEZIER").location.x = 70 / unit
    bpy.ops.object.select_all(action="SELECT")
    bpy.ops.momentum.join_pieces()


def extended(unit):
    bpy.ops.momentum.generate(seed=3, length=1500, closed=False)
    bpy.ops.momentum.append_piece(piece="HAIRPIN")
    bpy.ops.momentum.close_track()


def fixed(unit):
    corner = [(0, 0, 0), (0, 390, 0), (0, 400, 0), (10, 400, 0), (400, 400, 0)]
    make_track(point_curve(np.divide(corner, unit), "BEZIER"))
    bpy.ops.momentum.smooth_corner(radius=50)
    bpy.ops.momentum.auto_bank(speed=30)


def with_gates(unit):
    bpy.ops.momentum.add_circuit()
    bpy.ops.momentum.edit_checkpoints()


def facing_an_object(unit):
    target = cube(unit, (100, 100, 300), 1)
    track = make_track(point_curve(np.divide(LAP, unit), "BEZIER")).momentum
    track.orientation, track.target = "TOWARD", target
    bpy.ops.momentum.rebuild()


@pytest.mark.parametrize("make", [two_pieces, extended, fixed, with_gates, facing_an_object])
def test_every_way_to_make_a_track_gives_its_twin(make):
    found = []
    for unit in (1, 0.01):
        start(unit)
        bpy.context.scene.cursor.location = ORIGIN / unit
        make(unit)
        ribbon = main_ribbon(addon("blender.sync.tracks").scene_tracks(bpy.context.scene)[0])
        rows = ribbon.at(ribbon.stations(np.linspace(0, ribbon.length, 50)))
        found.append(shown(unit) | {"position": rows.position, "up": rows.up})
    assert_alike(found[1], found[0], 0.02)


def test_a_drawing_with_a_size_on_paper_imports_at_the_same_length(tmp_path):
    size = 'width="100mm" height="100mm" viewBox="0 0 100 100"'
    path = tmp_path / "ring.svg"
    path.write_text(f'<svg xmlns="http://www.w3.org/2000/svg" {size}><circle r="40"/></svg>')
    lengths = []
    for unit in (1, 0.01):
        start(unit)
        bpy.ops.momentum.import_circuit(filepath=str(path), scale=2)
        lengths.append(bpy.context.active_object.momentum.stats.length)
        assert len(bpy.data.scenes) == 1
    assert lengths[1] == pytest.approx(lengths[0], abs=0.01)


def picture(unit, folder, system="METRIC"):
    start(unit, system)
    bpy.ops.momentum.add_sample(sample="OVAL")  # the track then shares its shaders with meters
    bpy.context.window.scene = bpy.data.scenes["Scene"]
    bpy.ops.momentum.add_circuit()
    source, out = levels.save(folder / "scene.blend"), folder / "picture.png"
    words = ["render", str(source), "--out", str(out), "--size", "96x54", "--samples", "4"]
    assert addon("cli.main").main([*words, "--at", "100"]) == 0
    return np.array(bpy.data.images.load(str(out)).pixels[:])


def test_a_render_is_its_twins(tmp_path):
    twin = picture(1, tmp_path)
    for unit, system in ((0.01, "METRIC"), (0.01, "NONE")):
        assert np.abs(picture(unit, tmp_path, system) - twin).mean() < 0.002


def test_a_sample_keeps_its_own_scene_in_meters():
    start(0.01)
    bpy.ops.momentum.add_sample(sample="OVAL")
    before = shown(1)
    bpy.ops.momentum.rebuild()
    assert_alike(shown(1), before, 0.02)
    assert bpy.data.scenes["Scene"].unit_settings.scale_length == pytest.approx(0.01)
