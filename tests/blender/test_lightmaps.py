import re

import bpy
import numpy as np
import pytest

from support import levels, lightmaps, scene
from support.scene import addon

SIZE = "momentum_lightmap_size"


def add_lightmap(mesh, *road):
    addon("blender.export.lightmaps.uv_map").add_lightmap(mesh, *road)


def awkward_track():
    """A bend with a half-pipe, a cage and a gap, in a texture of the user's."""
    points = [(0, 0, 0), (0, 70, 0), (25, 130, 4), (70, 170, 6), (130, 190, 6)]
    curve = scene.make_track(scene.point_curve(points, "BEZIER"))
    curve.momentum.tolerance, add_section = 0.1, addon("blender.edit.sections").add_section
    add_section(curve, 0, 0.8, 1.2).profile = "HALF_PIPE"
    add_section(curve, 0, 2.2, 2.4).is_gap = True
    add_section(curve, 0, 3.4, 4.0).profile = "CAGE"
    curve.momentum.look.mapping = "FIT"
    curve.momentum.look.materials.deck = bpy.data.materials.new("Tarmac")
    bpy.ops.momentum.rebuild()
    return curve


@pytest.mark.parametrize(("target", "suffix"), [("godot", ".glb"), ("unity", ".fbx")])
def test_every_lod_goes_out_with_its_material_and_one_lightmap(target, suffix, tmp_path):
    awkward_track()
    (outcome,) = levels.export_here(levels.save(tmp_path / "a.blend"), target, None, False, True)
    assert outcome.error is None
    sizes = {obj.name: obj.data[SIZE] for obj in bpy.data.objects if obj.data and SIZE in obj.data}
    folder = tmp_path / target / "0"
    found = levels.read_back(folder / f"Track{suffix}")
    for name in {name[:-1] for name in found if name.startswith("Road")}:
        meshes = [found[f"{name}{lod}"].data for lod in range(3)]
        assert all("Tarmac" in mesh.materials for mesh in meshes)
        size = sizes.get(f"{name}0", 512)
        finest, *others = (lightmaps.assert_sound(mesh, size, 0.25) for mesh in meshes)
        for image, tolerance in zip(others, (0.5, 2.5), strict=True):
            apart = np.linalg.norm(image - finest, axis=2)
            assert np.nanmax(apart) < 2.5 * tolerance
            assert np.isfinite(apart).sum() > 0.93 * np.isfinite(finest[..., 0]).sum()
    if target == "godot":
        scales = re.findall(r"gi_lightmap_texel_scale = (\S+)", (folder / "Track.tscn").read_text())
        assert sorted(64 * float(scale) for scale in scales) == sorted(sizes.values()) != []


def test_the_cuts_keep_the_shape_the_normals_and_the_first_uvs():
    curve = scene.make_track(scene.reference_curve("loop"))
    obj, chunk = scene.chunks(curve)[1], scene.fresh_track(curve).chunks()[1]
    cut = obj.data.copy()
    add_lightmap(cut, chunk)
    assert len(obj.data.polygons) < len(cut.polygons) < len(obj.data.polygons) + 300

    def sums(mesh):
        """Over the surface, of all that is interpolated across a triangle."""
        areas = scene.array(mesh.polygons, "area", 1).repeat(3)
        normals = scene.array(mesh.corner_normals, "vector", 3)
        uvs = scene.array(mesh.uv_layers["UVMap"].uv, "vector", 2)
        return areas @ np.hstack([np.abs(normals), np.abs(uvs[:, 1:])]) / areas.sum(), areas.sum()

    assert sums(cut)[0] == pytest.approx(sums(obj.data)[0], abs=2e-3)
    assert sums(cut)[1] == pytest.approx(sums(obj.data)[1], rel=1e-5)
    assert not [name for name in cut.attributes.keys() if "momentum" in name]  # noqa: SIM118


def spiral():
    """A ramp that winds twice over itself, and a face that is doubled."""
    turns = np.linspace(0, 5 * np.pi, 61)
    points = [(r * np.cos(t), r * np.sin(t), t / 50) for t in turns for r in (1, 4)]
    faces = [(k, k + 1, k + 3, k + 2) for k in range(0, 120, 2)]
    mesh = bpy.data.meshes.new("Spiral")
    mesh.from_pydata(points + points[:4], [], [*faces, (122, 123, 125, 124)])
    return mesh


def monkey():
    bpy.ops.mesh.primitive_monkey_add(size=20)
    return bpy.context.object.data


def reshaped_chunk():
    curve = scene.make_track(scene.reference_curve("loop"))
    mesh = scene.chunks(curve)[1].data.copy()
    mesh.flip_normals()
    return mesh, scene.fresh_track(curve).chunks()[1]


@pytest.mark.parametrize("make", [lambda: [spiral()], lambda: [monkey()], reshaped_chunk])
def test_any_mesh_gets_a_sound_lightmap(make):
    mesh, *road = make()
    add_lightmap(mesh, *road)
    assert [each.name for each in mesh.uv_layers] == ["UVMap", "Lightmap"]
    lightmaps.assert_sound(mesh, mesh[SIZE], 0.15)
    lightmaps.baked(mesh, 700)


def test_a_spiral_that_is_a_small_part_of_a_mesh_does_not_cover_itself():
    mesh, (points, faces) = bpy.data.meshes.new("Yard"), ([], [])
    ramp = spiral()
    points += [vertex.co[:] for vertex in ramp.vertices] + [(9, 0, 0), (99, 0, 0), (9, 90, 0)]
    faces += [face.vertices[:] for face in ramp.polygons] + [(126, 127, 128)]
    mesh.from_pydata(points, [], faces)
    add_lightmap(mesh)
    lightmaps.baked(mesh, 400)


def test_other_uv_maps_move_down_and_too_many_are_refused():
    mesh = monkey()
    mesh.uv_layers.new(name="Decals").active_render = True
    before = scene.array(mesh.uv_layers["Decals"].uv, "vector", 2)
    add_lightmap(mesh)
    assert [each.name for each in mesh.uv_layers] == ["UVMap", "Lightmap", "Decals"]
    assert mesh.uv_layers[2].active_render
    assert np.array_equal(scene.array(mesh.uv_layers[2].uv, "vector", 2), before)
    while mesh.uv_layers.new():
        pass
    with pytest.raises(addon("common.findings").MomentumError, match="no room for a lightmap"):
        add_lightmap(mesh)


def test_the_panel_and_the_command_line_have_the_option(tmp_path):
    def has_second_map(folder):
        meshes = levels.glb_json(folder / "a" / "lod2" / "Track.glb")["meshes"]
        return all("TEXCOORD_1" in part["attributes"] for m in meshes for part in m["primitives"])

    scene.make_track(scene.point_curve([(0, 0, 0), (0, 60, 0)]))
    source = levels.save(tmp_path / "a.blend")
    bpy.context.scene.momentum.export.use_lightmap = True
    bpy.ops.momentum.export(directory=str(tmp_path / "panel"))
    assert has_second_map(tmp_path / "panel")
    assert scene.momentum("export", source, "--out", tmp_path / "line", "--lightmap") == 0
    assert has_second_map(tmp_path / "line")
