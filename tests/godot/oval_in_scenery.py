"""Run in Blender: saves the oval over a solid terrain, with a solid hump across its road."""

import sys
from pathlib import Path

import bpy
import numpy as np

sys.path.append(str(Path(__file__).parents[1]))

from support import terrain
from support.reference import ROOT
from support.scene import addon

bpy.ops.wm.open_mainfile(filepath=str(ROOT / "sample_scenes" / "oval.blend"))
scene = bpy.context.scene
(curve,) = addon("blender.sync.tracks").scene_tracks(scene)
ground = terrain.grid_under(curve, terrain.waves(6.0), cell=3.0)
terrain.fit(curve, ground)

course = addon("blender.course.courses").read_course(scene, curve)
middle = np.add(course.road.main.pose(course.markers.start + 90).position, curve.location)


def heights(x, y):
    return middle[2] - 0.2 + 2.5 * np.exp(-((x - middle[0]) ** 2 + (y - middle[1]) ** 2) / 12**2)


hump = terrain.grid(heights, middle[:2] - 25, middle[:2] + 25, 26, "Hump")
scene.momentum.scenery = bpy.data.collections.new("Solid")
scene.collection.children.link(scene.momentum.scenery)
for obj in (ground, hump):
    scene.momentum.scenery.objects.link(obj)
bpy.ops.wm.save_as_mainfile(filepath=sys.argv[-1])
