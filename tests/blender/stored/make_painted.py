"""Saves Add Circuit as the first release made it, with work on every chunk.

Run it with that release enabled. Its handles are not settled, and its second chunk has had its
origin set, which put that chunk far from the road. It never makes the file again.
"""

from pathlib import Path

import bpy

if not (path := Path(__file__).with_name("painted.blend")).exists():
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.momentum.add_circuit()
    chunks = [link.object for link in bpy.context.object.momentum.layers[0].chunks]
    for chunk in chunks[2:]:
        chunk.data.color_attributes.new("Paint", "BYTE_COLOR", "POINT").data[0].color = (1, 0, 0, 1)
    chunks[0].data.materials[0] = bpy.data.materials.new("Mine")
    with bpy.context.temp_override(selected_editable_objects=chunks[1:2], active_object=chunks[1]):
        bpy.ops.object.origin_set(type="ORIGIN_GEOMETRY")
    bpy.ops.wm.save_as_mainfile(filepath=str(path), compress=True)
