"""Run in Blender: saves tracks whose shapes or names are hard for Godot."""

import sys
from pathlib import Path

import bpy
import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1]))
from support import levels, scene


def arc(center, first, second, count=5):
    """Half a circle, from `center + first` by way of `center + second`."""
    angles = np.linspace(0, np.pi, count)[:, None]
    return (np.array(center) + np.cos(angles) * first + np.sin(angles) * second).tolist()


bpy.ops.wm.read_homefile(use_empty=True)

# A full roll in one lap.
ring = arc(0, (150, 0, 0), (0, 150, 0))[:-1] + arc(0, (-150, 0, 0), (0, -150, 0))[:-1]
roll = scene.point_curve(ring, "BEZIER", closed=True)
roll.data.splines[0].bezier_points.foreach_set("tilt", np.linspace(0.3, 0.3 + 2 * np.pi, 9)[:-1])
scene.make_track(roll).name = "roll"

# Half a loop and a level U-turn: parallel transport comes back upside down.
points = [(0, 0, 0), *arc((0, 200, 60), (0, 0, -60), (0, 60, 0)), (0, 100, 120), (0, 0, 120)]
points += [(50, -100, 120), (100, -200, 120), (100, -300, 120), (100, -400, 60), (100, -500, 0)]
points += [*arc((50, -600, 0), (50, 0, 0), (0, -50, 0))]
turn = scene.make_track(scene.point_curve(points, "BEZIER", closed=True))
turn.name = "turn"
scene.addon("blender.edit.sections").add_section(turn, 0, 17.2, 17.5).profile = "TUBE"

drop = scene.point_curve([(0, 0, 200), (0, 0, 100), (0, 40, 20), (0, 200, 0)], "BEZIER")
scene.make_track(drop).name = "drop"

curve = levels.l_track("Start_vehicle")
repeat = levels.add_posts(curve)
repeat.object.name = repeat.object.data.name = "Post-rigid"
glow = bpy.data.materials.new("Sign_alpha")
shader = scene.addon("blender.base.compat").node_tree(glow).nodes["Principled BSDF"]
shader.inputs["Emission Color"].default_value = (1, 1, 1, 1)
shader.inputs["Emission Strength"].default_value = 8
repeat.object.data.materials.append(glow)
levels.place("PAD", (13, 100, 5), curve)
levels.place("ANCHOR", (40, 150, 25), curve)

levels.l_track('サーキット"]\n[node name="x" %$col\\')
levels.save(Path(sys.argv[-1]))
