"""The sample that is built from a kit of modules."""

import bpy
import numpy as np

from support.scene import addon


def test_the_mountain_pass_has_asphalt_under_every_lane_and_no_neon():
    assert (
        addon("blender.edit.scenes").SAMPLE_FOLDER / "mountain_pass.blend"
    ).stat().st_size < 2.2e6
    bpy.ops.momentum.add_sample(sample="MOUNTAIN_PASS")
    bpy.ops.momentum.rebuild()
    curve = bpy.data.objects["Mountain Pass"]
    track, placing = addon("blender.sync.tracks").read(curve), addon("track.placing")
    depsgraph, met = bpy.context.evaluated_depsgraph_get(), set()
    for spline, segments in enumerate((26, 4)):
        for along in np.arange(0.13, segments, 0.25):
            for offset in (-4.0, 0.3, 4.0):
                frame = placing.frame_at(track, placing.Location(spline, along, offset))
                up = np.array(frame.up)
                eye = frame.position + 3 * up
                is_hit, point, _, face, obj, _ = bpy.context.scene.ray_cast(depsgraph, eye, -up)
                is_on_road = is_hit and np.linalg.norm(np.subtract(point, frame.position)) < 0.06
                assert is_on_road != (spline == 0 and 18 < along < 19), (spline, along, offset)
                if is_on_road:
                    mesh = obj.evaluated_get(depsgraph).data
                    met.add(mesh.materials[mesh.polygons[face].material_index].name)
    assert met - {"Hazard"} == {"Asphalt", "Asphalt Patched", "Asphalt Cracked"}

    shown = [obj.evaluated_get(depsgraph) for obj in bpy.context.scene.objects if obj.visible_get()]
    used = {each for obj in shown if obj.type == "MESH" for each in obj.data.materials if each}
    assert all("Principled BSDF" in material.node_tree.nodes for material in used)
    assert bpy.data.images and all(image.packed_file for image in bpy.data.images)
