"""Saves a straight with a tube and a half-pipe as the first release made it, all painted.

Run it with that release enabled. It never makes the file again.
"""

from pathlib import Path

import bpy

if not (path := Path(__file__).with_name("painted-blends.blend")).exists():
    bpy.ops.wm.read_homefile(use_empty=True)
    curve = bpy.data.objects.new("Straight", bpy.data.curves.new("Straight", "CURVE"))
    bpy.context.collection.objects.link(curve)
    bpy.context.view_layer.objects.active = curve
    curve.select_set(True)
    curve.data.dimensions, curve.momentum.tolerance = "3D", 0.1
    points = curve.data.splines.new("POLY").points
    points.add(7)
    for number, point in enumerate(points):
        point.co = 0, 200 * number, 0, 1
    bpy.ops.momentum.make_track()
    for first, kind in ((1, "TUBE"), (5, "HALF_PIPE")):
        for number, point in enumerate(curve.data.splines[0].points):
            point.select = number - first in (0, 1)
        bpy.ops.object.mode_set(mode="EDIT")
        bpy.ops.momentum.add_section(kind=kind)
        bpy.ops.object.mode_set(mode="OBJECT")
    bpy.ops.momentum.rebuild()
    for link in curve.momentum.layers[0].chunks:
        link.object.data.color_attributes.new("Paint", "BYTE_COLOR", "POINT")
    bpy.ops.wm.save_as_mainfile(filepath=str(path), compress=True)
