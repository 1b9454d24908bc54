"""Small renders, judged by their pixels."""

import os

import bpy
import numpy as np
import pytest
from mathutils import Vector

from support.scene import addon, make_track, point_curve

SIZE = (96, 64)
ACROSS = 24.0  # m that the camera above the road sees


def pixels(path):
    image = bpy.data.images.load(str(path))
    width, height = image.size
    return np.array(image.pixels[:]).reshape(height, width, 4)[..., :3]


@pytest.fixture
def shoot(tmp_path):
    def shoot(engine="cycles"):
        scene = bpy.context.scene
        addon("blender.stage.photo").configure(scene, SIZE, engine, 4)
        scene.render.filepath = str(tmp_path / "shot.png")
        bpy.ops.render.render(write_still=True)
        return pixels(scene.render.filepath)

    return shoot


@pytest.fixture
def road():
    """Seen from straight above, running up the picture, with nothing but the stage's bloom."""
    curve = make_track(point_curve([(0, -100, 0), (0, 100, 0)]))
    curve.momentum.profile = "OPEN"
    bpy.ops.momentum.rebuild()
    bpy.ops.momentum.neon_stage()
    scene = bpy.context.scene
    scene.world, scene.momentum.stage.floor.hide_render = None, True
    scene.eevee.use_raytracing = False
    camera = addon("blender.stage.photo").new_camera(scene)
    camera.location.z, camera.data.type, camera.data.ortho_scale = 20, "ORTHO", ACROSS
    return curve


def column(image, meters):
    return np.median(image[:, int((meters / ACROSS + 0.5) * SIZE[0])], axis=0)


def add_pad(road):
    addon("blender.sync.markers.settling").add_marker("PAD", Vector(), road, bpy.context.collection)
    bpy.ops.momentum.rebuild()


def pad_change(first, second):
    return np.abs(first - second)[24:40, 42:54].mean()


@pytest.mark.parametrize("name", ["SUNSET", "LASER", "EMBER", "ARCADE", "MIAMI"])
def test_strips_glow_in_the_palettes_color(road, shoot, name):
    road.momentum.look.palette, road.momentum.look.glow = name, 0.4  # so that no channel clips
    bpy.ops.momentum.rebuild()
    image = shoot()
    seen, wanted = column(image, 7.85) ** 2.2, np.array(road.momentum.look.colors().edge)
    assert seen / seen.max() == pytest.approx(wanted, abs=0.12)
    assert seen.max() > 0.5 and column(image, 2.0).max() < 0.3


def test_bloom_spreads_beyond_the_strips(road, shoot):
    glowing = shoot()
    bpy.context.scene.render.use_compositing = False
    assert column(shoot(), 9.5).max() < 0.01
    assert column(glowing, 9.5).max() > max(0.08, column(glowing, 11.8).max())


def test_a_pad_moves_on_the_timeline_without_drivers(road, shoot):
    add_pad(road)
    first = shoot()
    assert pad_change(first, shoot()) == 0
    bpy.context.scene.frame_set(5)
    assert pad_change(first, shoot()) > 0.1
    trees = [*bpy.data.node_groups, *(material.node_tree for material in bpy.data.materials)]
    assert not any(tree.animation_data for tree in trees)


@pytest.mark.skipif(
    "MOMENTUM_EMULATED" in os.environ,
    reason="EEVEE's shaders take too long to compile in emulation",
)
def test_eevee_shows_what_cycles_does(road, shoot):
    add_pad(road)
    bpy.context.scene.frame_set(5)
    cycles, eevee = shoot(), shoot("eevee")
    assert np.abs(cycles - eevee).mean() < 0.04
    assert pad_change(cycles, eevee) < 0.06


@pytest.fixture
def render(tmp_path):
    bpy.ops.momentum.add_circuit()
    bpy.context.active_object.location = (3000, -2000, 500)
    source, out = tmp_path / "bare.blend", tmp_path / "new folder" / "#1 {x}.png"
    bpy.ops.wm.save_as_mainfile(filepath=str(source))
    saved = source.read_bytes()

    def render(*options):
        words = ["render", str(source), "--out", str(out), "--size", "160x90", "--samples", "2"]
        status = addon("cli.main").main([*words, *options])
        assert source.read_bytes() == saved
        assert list(out.parent.glob("[!.]*")) == [out] * (status == 0)
        return status or pixels(out)

    return render


@pytest.mark.parametrize("view", [(), ("--at", "100")])
def test_the_verb_makes_a_picture_that_is_neither_black_nor_blown_out(render, view):
    image = render(*view)
    assert image.shape == (90, 160, 3)
    assert 0.1 < image.mean() < 0.45
    assert (image.min(axis=2) > 0.95).mean() < 0.02
    assert image.max() > 0.95


@pytest.mark.parametrize("size", ["160x90", "60x120", "200x40"])
def test_the_overview_holds_the_whole_track(render, size):
    from bpy_extras.object_utils import world_to_camera_view

    render("--size", size)
    scene = bpy.context.scene
    points = addon("blender.edit.scenes").road_points([scene.objects["Circuit"]])[::10]
    seen = np.array([world_to_camera_view(scene, scene.camera, Vector(p)) for p in points])
    assert seen.min() > 0 and seen[:, :2].max() < 1
    assert np.ptp(seen[:, :2], axis=0).max() > 0.4


@pytest.mark.parametrize(
    ("options", "status", "cause"),
    [
        (("--at", "99999"), 1, "the length of the track"),
        (("--at", "nan"), 1, "the length of the track"),
        (("--camera",), 1, "no camera"),
        (("--size", "0x10"), 2, "WIDTHxHEIGHT"),
        (("--samples", "0"), 2, "from 1 to"),
    ],
)
def test_the_verb_names_what_is_wrong(render, capsys, options, status, cause):
    assert render(*options) == status
    assert cause in capsys.readouterr().err


def test_a_drives_clock_moves_a_pad_as_the_timeline_does_and_is_never_saved(road, shoot):
    add_pad(road)
    scene = bpy.context.scene
    evaluated, keys = bpy.context.evaluated_depsgraph_get().scene_eval, set(scene.keys())
    addon("blender.look.patterns").set_clock(scene.session_uid, 4 / scene.render.fps)
    (name,) = set(evaluated.keys()) - keys
    assert set(scene.keys()) == keys
    scene[name] = evaluated[name]  # a render evaluates a scene of its own
    driven = shoot()
    del scene[name]
    scene.frame_set(5)
    assert pad_change(driven, shoot()) < 0.005


@pytest.mark.parametrize(("line_width", "marks"), [(0.07, 0.0), (0.0, 1.0), (0.3, 0.5)])
def test_an_exported_deck_gives_as_much_light_as_its_shader(line_width, marks, tmp_path):
    color, scene = (0.3, 0.06, 0.5), bpy.context.scene
    material = addon("blender.look.materials").new_material("DECK", color)
    numbers = {"Line Width": line_width, "Lane Marks": marks, "Strength": 1.0}
    for name, value in numbers.items():
        addon("blender.look.graph").inputs_of(material)[name].default_value = value
    bpy.ops.mesh.primitive_plane_add(size=8)  # two tiles each way, which is a whole pattern
    bpy.context.object.data.materials.append(material)
    for corner in bpy.context.object.data.uv_layers[0].data:
        corner.uv *= 2
    camera = addon("blender.stage.photo").new_camera(scene)
    camera.location.z, camera.data.type, camera.data.ortho_scale = 5, "ORTHO", 8
    addon("blender.stage.photo").configure(scene, (128, 128), "cycles", 128)
    scene.cycles.use_denoising, scene.cycles.pixel_filter_type = False, "BOX"
    scene.render.image_settings.file_format = "OPEN_EXR"
    scene.render.filepath = str(tmp_path / "deck.exr")
    bpy.ops.render.render(write_still=True)
    exported = addon("blender.export.textures").PATTERNS["deck"](color, numbers)
    rendered = pixels(scene.render.filepath)
    assert exported.mean(axis=(0, 1)) == pytest.approx(rendered.mean(axis=(0, 1)), rel=0.02)
