"""Where a module's copies go, and what they keep of their source."""

import bpy
import numpy as np
import pytest
from mathutils.bvhtree import BVHTree

from support import modules, scene
from support.modules import (
    add,
    barrier,
    corners_of,
    on_road,
    ring,
    seams,
    section_of,
    sheet,
    straight,
)
from support.reference import ROOT
from support.scene import addon, main_ribbon, make_track, point_curve

TOLERANCE = 0.02
ARCH = ((-8, 0), (-7, 0.3), (0, 0), (7, 0.3), (8, 0))


def showcase():
    bpy.ops.wm.open_mainfile(filepath=str(ROOT / "sample_scenes" / "showcase.blend"))
    curve = scene.activate(bpy.data.objects["Showcase"])
    curve.momentum.tolerance = TOLERANCE
    for section in curve.momentum.sections:
        section.use_tolerance = False
    return curve


def stunts():
    """The showcase's main line, unbroken, with a barrel roll on its last straight."""
    curve = showcase()
    curve.momentum.sections["Jump"].is_gap = False
    for spline in curve.data.splines[1:]:
        curve.data.splines.remove(spline)
    points = curve.data.splines[0].bezier_points
    points[24].tilt += np.pi
    for point in points[25:]:
        point.tilt += 2 * np.pi
    return curve


@pytest.mark.parametrize(
    "shape",
    [{}, {"section": ARCH, "slices": 3, "triangles": True}, {"length": 20.0, "triangles": True}],
    ids=["one quad", "triangles", "long"],
)
def test_through_a_loop_a_corkscrew_and_a_barrel_roll_a_deck_is_where_it_belongs(shape):
    curve, length = stunts(), shape.get("length", 8.0)
    module = add(curve, sheet(**shape))
    path, corners = main_ribbon(curve), corners_of(module)
    corners = corners._replace(place=corners.place - curve.location)
    gap, angle, _ = seams(corners, length)
    assert gap.max() < 0.001
    assert angle.max() < 2

    corners = corners.where(np.unique(corners.place.round(4), axis=0, return_index=True)[1])
    along, right, up, half = on_road(path, corners.place)
    x, y, z = corners.source.T
    starts = np.unique(((along[(y == 0) | (y == length)] + 0.5) % path.length - 0.5).round(3))
    starts = starts[np.diff(starts, prepend=-9) > 1]
    lengths = np.diff(starts, append=starts[0] + path.length)
    assert np.abs(lengths / length - 1).max() < 0.08
    copy = starts.searchsorted((along - y + length / 2) % path.length) - 1
    ahead = (along - starts[copy] - y / length * lengths[copy] + 1) % path.length - 1
    assert np.linalg.norm([ahead, right - x / 8 * half, up - z], axis=0).max() < TOLERANCE


def test_between_the_vertices_faces_stay_on_the_road_and_textures_do_not_wave():
    curve = stunts()
    path, corners = main_ribbon(curve), modules.triangles_of(add(curve, sheet()))
    along = on_road(path, corners.reshape(-1, 3))[0].reshape(-1, 3)
    halfway = (corners + np.roll(corners, 1, axis=1)) / 2
    found, _, up, _ = on_road(path, halfway.reshape(-1, 3))
    assert np.abs(up).max() < TOLERANCE
    slid = (along + np.roll(along, 1, axis=1)).ravel() - 2 * found
    assert np.abs((slid + 1) % path.length - 1).max() / 2 < 0.05


def test_a_straight_gets_no_triangle_that_its_source_lacks():
    module = add(straight(), sheet(section=ARCH))
    copies = (corners_of(module).source[:, 1] == 0).sum() / 8
    assert copies == pytest.approx(50, abs=1)
    assert len(modules.triangles_of(module)) == 8 * copies


def test_a_face_of_any_outline_is_cut_through_and_keeps_its_area():
    source = sheet()
    comb = [(-8, 0), (8, 0), (8, 8), (4, 8), (4, 1), (0, 5), (-4, 1), (-4, 8), (-8, 8)]
    source.data.clear_geometry()
    source.data.from_pydata([(x, y, 0) for x, y in comb], [], [range(len(comb))])
    curve = ring(60)
    a, b, c = modules.triangles_of(add(curve, source)).swapaxes(0, 1)
    areas = np.cross(b - a, c - a)[:, 2] / 2
    assert areas.min() >= 0
    assert areas.sum() == pytest.approx(88 / 8 * main_ribbon(curve).length, rel=0.002)
    assert np.abs(np.angle((a @ (1, 1j, 0)) / (b @ (1, 1j, 0)))).max() * 60 < 1.1


def test_a_deck_follows_the_width_and_takes_its_offsets():
    curve = straight()
    curve.data.splines[0].bezier_points[2].radius = 2
    module = add(curve, sheet(section=((3, 0), (7, 0.5))))
    for settings, middle, half in (({}, 5, 2), ({"source_width": 20, "offset": 1}, -1, 10)):
        modules.change(module, height=0.25, **settings)
        place, _, source = corners_of(module)
        reach = np.interp(
            place[:, 1], *main_ribbon(curve).position.T[1:2], main_ribbon(curve).width
        )
        assert np.abs(place[:, 0] - (source[:, 0] - middle) / half * reach / 2).max() < TOLERANCE
        assert np.allclose(place[:, 2], source[:, 2] + 0.25, atol=1e-4)
    assert reach.max() > 31


@pytest.mark.parametrize(
    ("profile", "sweep"), [("TUBE", np.pi), ("OUTER_PIPE", -np.pi), ("HALF_PIPE", np.pi / 2)]
)
def test_a_deck_wraps_round_a_pipe_and_through_its_blends_without_a_crack(profile, sweep):
    curve = straight()
    section_of(curve, 1, 3, profile=profile, orientation="LEVEL")
    corners = corners_of(add(curve, sheet(section=ARCH)))
    gap, _, place = seams(corners, 8.0)
    assert gap[(place[:, 1] > 1) & (place[:, 1] < 399)].max() < 0.001
    place, _, source = corners.where((corners.place[:, 1] > 100) & (corners.place[:, 1] < 300))
    middle = np.copysign(8, sweep)  # the height of the pipe's axis
    angle, radius = source[:, 0] / 8 * sweep, middle - source[:, 2]
    wanted = np.column_stack([radius * np.sin(angle), middle - radius * np.cos(angle)])
    assert np.linalg.norm(place[:, ::2] - wanted, axis=1).max() < TOLERANCE
    assert np.diff(np.unique(angle.round(4))).max() < 2 * np.arccos(1 - TOLERANCE / 8)
    flat = corners.where(corners.place[:, 1] < 50)
    assert len(np.unique(flat.source[:, 0])) == len(ARCH), "only the pipe is cut across"


def test_a_barrier_keeps_its_size_on_both_edges_of_a_bend_and_faces_the_road():
    curve = ring(radius=45)
    for point in curve.data.splines[0].bezier_points:
        point.radius = 1.5
    corners = corners_of(add(curve, barrier(), "BOTH", offset=1, height=0.1))
    assert seams(corners, 4.0)[0].max() < 0.001
    path = main_ribbon(curve)
    _, right, up, _ = on_road(path, corners.place)
    x, y, z = corners.source.T
    assert np.abs([np.abs(right) - 13 - x, up - z - 0.1]).max() < TOLERANCE
    assert (corners.normal[:, 2] > 0).all(), "a mirrored copy is not inside out"
    for side in (-1, 1):
        copies = ((np.sign(right) == side) & (y == 0) & (z == 0)).nonzero()[0]
        count = len(np.unique(corners.place[copies].round(3), axis=0))
        assert (path.length + side * 2 * np.pi * 13.3) / count == pytest.approx(4, rel=0.03)


def test_modules_stop_at_a_gap_with_an_end_piece_that_faces_it():
    curve = straight()
    section_of(curve, 2, 3, is_gap=True)
    end = sheet("End", ((-8, 0.5), (8, 0.5)), length=2)
    place, normal, source = corners_of(add(curve, sheet(), end_piece=end))
    assert not ((place[:, 1] > 200.5) & (place[:, 1] < 299.5)).any()
    is_free_end = (source[:, 2] == 0.5) & (source[:, 1] == 2)
    assert np.unique(place[is_free_end, 1].round()).tolist() == [0, 200, 300, 400]
    assert np.allclose(normal, (0, 0, 1), atol=1e-3)


def test_at_a_fork_barriers_open_and_the_two_decks_meet_without_lying_on_each_other():
    curve = showcase()
    decks = modules.triangles_of(add(curve, sheet()))
    faces = np.arange(3 * len(decks)).reshape(-1, 3).tolist()
    tree = BVHTree.FromPolygons(decks.reshape(-1, 3).tolist(), faces)
    walls = corners_of(add(curve, barrier(), "BOTH")).place
    track = addon("blender.sync.tracks").evaluate(curve)
    ends = [(branch.path, end) for branch in track.branches for end in (branch.fork, branch.merge)]
    assert len(ends) == 4
    for number, end in ends:
        branch, parent = track.paths[number], track.paths[end.parent]
        for rows in (branch.excerpt(*end.rows), parent.excerpt(*end.parent_rows)):
            rows = rows.sliced(2, len(rows) - 3)
            for share in (-0.93, -0.31, 0.03, 0.43, 0.93):
                points = rows.position + share * rows.reach[:, int(share > 0), None] * rows.binormal
                hits = [
                    tree.ray_cast(p + up, -up, 1.05) for p, up in zip(points, rows.up, strict=True)
                ]
                assert all(point for point, *_ in hits), "a hole"
                layers = [len(tree.find_nearest_range(point, 5e-4)) for point, *_ in hits]
                assert np.mean(np.array(layers) > 1) < 0.05, "two decks in one place"
            along, right, *_ = on_road(rows, walls[modules.nearest(walls, rows.position)[0] < 25])
            is_beside = (along > 0) & (along < rows.distance[-1])
            reach = [np.interp(along, rows.distance, each) for each in rows.reach.T]
            inside = np.minimum(reach[0] + right, reach[1] - right)
            assert inside[is_beside].max() < TOLERANCE, "a barrier on the road"
            assert (inside[is_beside] > -0.1).sum() > 20


def test_a_barrier_has_an_end_piece_at_the_nose_of_a_fork_and_none_where_it_goes_on():
    curve = point_curve([(0, 0, 0), (0, 900, 0)], "BEZIER")
    point_curve([(2, 100, 0), (60, 450, 0), (2, 800, 0)], "BEZIER", obj=curve)
    end = sheet("End", ((0, 0), (0, 0.5)), length=2)
    place, _, source = corners_of(add(make_track(curve), barrier(), "BOTH", end_piece=end))
    tips = np.unique(place[(source[:, 2] == 0.5) & (source[:, 1] == 2)].round(), axis=0)
    along = np.sort(tips[(tips[:, 1] > 1) & (tips[:, 1] < 899), 1])
    assert len(along) == 4
    assert np.abs(along[::2] - along[1::2]).max() < 8, "two at each nose"
    assert 170 < along[0] < along[-1] < 730


def test_a_sections_deck_takes_the_place_of_the_tracks_and_a_tunnel_does_not():
    curve = straight()
    section_of(curve, 1, 2).name = "Bridge"
    add(curve, sheet())
    add(curve, sheet("Roof", ((8, 0), (6, 6), (-6, 6), (-8, 0))), section="Bridge")

    def reach(index):
        along = corners_of(curve.momentum.modules[index]).place[:, 1].round()
        return (along.min(), along.max()), bool(((along > 100) & (along < 200)).any())

    curve.momentum.sections[0].name = "Renamed"
    modules.change(curve.momentum.modules[1])
    assert (reach(0), reach(1)) == (((0, 400), True), ((100, 200), True))
    modules.change(curve.momentum.modules[1], end_piece=sheet("Sill"))
    assert reach(0) == ((0, 400), True)
    modules.change(curve.momentum.modules[1], object=sheet("Girder"), height=-0.7)
    assert reach(0) == ((0, 400), True)
    modules.change(curve.momentum.modules[1], is_alone=True, height=0)
    assert reach(0) == ((0, 400), False)
    modules.change(curve.momentum.modules[1], is_alone=False, object=sheet("Planks"))
    assert reach(0) == ((0, 400), False)
    bpy.ops.momentum.remove_section()
    assert reach(0) == ((0, 400), True)
    assert not modules.objects_of(curve.momentum.modules[1])


def test_variants_of_any_length_are_drawn_by_the_seed_and_meet():
    curve, kit = ring(), bpy.data.collections.new("Kit")
    for height, length in ((0.0, 8.0), (0.001, 4.0), (0.002, 8.0)):
        kit.objects.link(sheet("Part", ((-8, 0), (0, height), (8, 0)), length))
    kit.objects.link(sheet("Part_LOD1", ((-8, 0), (0, 0.003), (8, 0))))

    def order(module):
        place, _, source = corners_of(module)
        firsts = (source[:, 0] == 0) & (source[:, 1] == 0)
        _, index = np.unique(np.arctan2(*place[firsts, :2].T).round(4), return_index=True)
        return (source[firsts, 2][index] * 1000).round().tolist()

    module = add(curve, kit)
    drawn = order(module)
    assert np.bincount(np.int64(drawn)) / len(drawn) == pytest.approx([1 / 3] * 3, abs=0.12)
    assert sum(4 if k == 1 else 8 for k in drawn) == pytest.approx(
        main_ribbon(curve).length, rel=0.03
    )
    modules.change(module, seed=1)
    assert order(module) != drawn
    modules.change(module, seed=0)
    assert order(module) == drawn


def decorated():
    """Red and blue, with a sharp ridge, colors by X, and normals that lean to the right."""
    source = sheet(section=((-8, 0), (0, 1), (8, 0)))
    mesh = source.data
    for name in ("Red", "Blue"):
        mesh.materials.append(bpy.data.materials.new(name))
    mesh.polygons[1].material_index = 1
    colors = mesh.color_attributes.new("Dirt", "FLOAT_COLOR", "POINT")
    for vertex, color in zip(mesh.vertices, colors.data, strict=True):
        color.color = (vertex.co.x / 16 + 0.5, vertex.co.y / 8, 0, 1)
    for edge in mesh.edges:
        edge.use_edge_sharp = all(mesh.vertices[k].co.x == 0 for k in edge.vertices)
    return source


@pytest.mark.parametrize("is_flat", [False, True])
def test_materials_colors_and_creases_survive_the_cuts(is_flat):
    curve, source = ring(40), decorated()
    if is_flat:
        source.data.attributes.remove(source.data.attributes["sharp_edge"])
        source.data.shade_flat()
    objects = modules.meshes_of(add(curve, source))
    for obj in objects:
        mesh, corners = obj.data, modules.corners_in([obj])
        x, y, _ = corners.source.T
        assert len(np.unique(y.round(3))) > 4
        assert [slot.material.name for slot in obj.material_slots] == ["Red", "Blue"]
        assert [uv.name for uv in mesh.uv_layers if uv.active_render] == ["UVMap"]
        assert mesh.color_attributes.default_color_name == "Dirt"
        assert not [name for name in mesh.attributes.keys() if "momentum" in name]  # noqa: SIM118
        vertex = scene.array(mesh.loops, "vertex_index", 1, np.int32).ravel()
        colors = scene.array(mesh.attributes["Dirt"].data, "color", 4)[vertex]
        assert np.allclose(colors[:, :2], np.column_stack([x / 16 + 0.5, y / 8]), atol=1e-4)
        for face in mesh.polygons:
            assert face.material_index == (x[face.loop_indices].mean() > 0)
        assert np.allclose(corners.normal[:, 2], 8 / 65**0.5, atol=2e-3), "the ridge is sharp"


def leaning(source):
    source.data.normals_split_custom_set([(0.6, 0, 0.8)] * len(source.data.loops))
    return source


def assert_lean_outward(corners, path, sign=1):
    along = on_road(path, corners.place)[0] % path.length
    right = path.binormal[path.distance.searchsorted(along).clip(0, len(path) - 1)]
    wanted = 0.6 * right * np.reshape(sign, (-1, 1)) + np.array([0, 0, 0.8])
    assert (corners.normal * wanted).sum(axis=1).min() > np.cos(np.radians(2))


@pytest.mark.in_both_halves
def test_custom_normals_turn_with_the_road_and_are_mirrored():
    curve = ring()
    module = add(curve, leaning(sheet(section=((0, 0), (2, 0)))), "BOTH")
    going_out = addon("blender.export.reading.modules").meshes_of
    meshes = going_out(
        modules.objects_of(module), np.zeros(3), addon("blender.export.surfaces").Surfaces()
    )
    shown = [[bpy.data.objects.new("Exported", mesh) for mesh in meshes]]
    if bpy.app.version >= (4, 4):  # before, Blender's nodes drop them, as the manual says
        shown.append(modules.meshes_of(module))
    for corners in map(modules.corners_in, shown):
        path = main_ribbon(curve)
        assert_lean_outward(corners, path, np.sign(on_road(path, corners.place)[1]))


def test_a_source_is_used_as_it_is_seen_with_its_children_even_when_hidden():
    curve, source = straight(), sheet(section=((-4, 0), (4, 0)), length=4)
    source.location, source.scale = (50, 60, 70), (2, 2, 1)
    source.modifiers.new("Thick", "SOLIDIFY").thickness = 0.5
    post = sheet("Post", ((-1, 0), (1, 0)), length=1)
    post.parent, post.location = source, (0, 1, 3)
    for hidden in (False, True):
        source.hide_viewport = hidden
        module = add(curve, source)
        place = corners_of(module).place
        assert np.unique(place[:, 2].round(3)).tolist() == [-0.5, 0, 3]
        assert np.unique(place[place[:, 2] > 1, 0].round(3)).tolist() == [-2, 2]
        assert len(np.unique(place[place[:, 2] == 0, 1].round(2))) == pytest.approx(51, abs=1)


def test_a_scene_in_centimeters_gets_the_same_road():
    place = corners_of(add(ring(), sheet(section=ARCH), height=0.5)).place
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    bpy.context.scene.unit_settings.scale_length = 0.01
    curve, source = ring(12_000), sheet(section=ARCH)
    source.scale = (100, 100, 100)
    small = corners_of(add(curve, source, height=0.5)).place / 100
    assert np.allclose([small.min(0), small.max(0)], [place.min(0), place.max(0)], atol=TOLERANCE)
