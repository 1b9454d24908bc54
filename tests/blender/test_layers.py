"""A layer that the reconciler and the export have never heard of is served like the road."""

from dataclasses import dataclass, replace

import bpy
import numpy as np
import pytest

from support import levels, scene
from support.scene import addon


@pytest.fixture
def curve(monkeypatch):
    """With canopies: the road again, at each of the curve's `heights`. One of 0 is off."""
    layers, meshing = addon("blender.sync.stored_layers"), addon("track.layers.mesher.meshing")

    @dataclass(frozen=True)
    class Canopy(addon("track.layers.layer").Layer):
        name = "Canopy"
        is_solid = True

        height: float

        @property
        def key(self):
            return self.name, self.height

        def build(self, stretches, detail):
            for mesh in meshing.build_meshes(stretches, detail):
                yield replace(mesh, vertices=np.add(mesh.vertices, (0, 0, self.height)))

    def with_canopy(curve, read=layers.read_layers):
        canopies = (
            layers.LayerObjects(curve, Canopy(height), lod0, "Canopy", stored.chunks, height > 0)
            for height, stored in zip(curve["heights"], curve.momentum.layers[4:], strict=True)
        )
        return [*read(curve), *canopies]

    curve, lod0 = levels.l_track(), meshing.Detail.LOD0
    curve["heights"] = [10.0, 0.0]
    for _ in curve["heights"]:
        curve.momentum.layers.add()
    monkeypatch.setattr(layers, "read_layers", with_canopy)
    bpy.ops.momentum.rebuild()
    return curve


def canopy():
    return list(bpy.data.collections["Track Canopy"].objects)


def test_it_follows_its_own_settings_and_goes_with_its_track(curve):
    scene.mark(scene.chunks(curve))
    curve["heights"][0] = 12.0
    bpy.ops.momentum.rebuild()
    lifted = scene.triangles(canopy()).mean(axis=(0, 1))
    road = scene.triangles(scene.chunks(curve)).mean(axis=(0, 1))
    assert lifted - road == pytest.approx((0, 0, 12), abs=1e-3)
    assert all(map(scene.is_marked, scene.chunks(curve)))
    assert all(map(addon("blender.sync.ownership").is_solid, canopy()))
    bpy.ops.momentum.remove_track()
    assert list(bpy.data.objects) == [curve]


@pytest.mark.parametrize(("second", "canopies"), [(0.0, 1), (20.0, 2)])
def test_it_is_exported_with_the_levels_of_detail_that_it_has(curve, second, canopies, tmp_path):
    curve["heights"][1] = second
    count, source = len(canopy()), levels.save(tmp_path / "a.blend")
    (outcome,) = addon("blender.export.worker").export_file(source, tmp_path, "godot")
    assert not outcome.error
    names = {node["name"] for node in levels.glb_json(tmp_path / "0/Track.glb")["nodes"]}
    found = {name for name in names if "Canopy" in name}
    groups = {name for name in found if "_LOD" not in name}
    assert len(groups) == canopies * count and found - groups == {f"{own}_LOD0" for own in groups}
    text = (tmp_path / "0/Track.tscn").read_text()
    assert "Canopy_001_LOD0" in text and "Canopy_001_LOD1" not in text


def test_an_edit_joins_no_table_of_the_whole_path():
    curve = scene.make_track(scene.reference_curve("circuit-5km"))
    addon("blender.edit.sections").add_section(curve, 0, 3, 4).look.use_colors = True
    bpy.ops.momentum.add_repeat()
    bpy.ops.momentum.place(kind="PAD", location=(0, 0, 0))
    curve.data.splines[0].bezier_points[9].co.z += 1
    path = addon("blender.sync.tracks").rebuild(curve).main
    joined = {"table", "distance", "profile_index"}
    assert joined.isdisjoint(vars(path))
    assert all(hasattr(path, name) for name in joined) and joined <= set(vars(path))
