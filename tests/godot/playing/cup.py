"""Run in Blender: saves a straight track, and another whose name is hard for a scene file."""

import sys
from pathlib import Path

import bpy

sys.path.insert(0, str(Path(__file__).parents[2]))
from support import levels, scene

path, odd_name = sys.argv[-2:]
bpy.ops.wm.read_homefile(use_empty=True)
for name, x in (("Dash", 0), (odd_name, 500)):
    scene.make_track(scene.point_curve([(x, 0, 5), (x, 150, 5), (x, 300, 5)])).name = name
race = bpy.context.scene.momentum.race
race.laps, race.bots, race.skill, race.two_players = 2, 7, 0.5, True
levels.save(Path(path))
