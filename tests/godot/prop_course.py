"""Run in Blender: saves a straight road with a prop for each trial, and a bank at its end."""

import sys
from pathlib import Path

import bpy

sys.path.insert(0, str(Path(__file__).parents[1]))
from support import levels, scene

ORIGIN = (100, 0, 20)
adding = scene.addon("blender.props.adding")


def add(name, kind, y, x=0.0, z=0.0, **settings):
    bpy.context.scene.cursor.location = (ORIGIN[0] + x, y, ORIGIN[2] + z)
    assert bpy.ops.momentum.add_prop(kind=kind) == {"FINISHED"}
    obj = adding.make_prop(bpy.context.active_object, **settings)
    obj.name = name
    return obj


def join(name, first, second, **settings):
    bpy.context.view_layer.update()
    spring = adding.add_spring(first, second, bpy.context.scene.collection)
    adding.make_prop(spring, **settings).name = name


bpy.ops.wm.read_homefile(use_empty=True)
curve = scene.point_curve([(0, y, 0) for y in (0, 1300, 1400, 1600)], "BEZIER")
curve.data.splines[0].bezier_points.foreach_set("tilt", (0, 0, 0.7, 0.7))
curve.location, curve.name = ORIGIN, "Props"
scene.make_track(curve)

ball = add("ball", "BALL", 100, mass=200, bounce=0.5)
ball["points"], ball["said"] = 3, 'a "hit"\n[node]'
bpy.ops.mesh.primitive_cone_add(location=(0.5, 0, 1.5), radius1=0.3, depth=0.5)
hat = bpy.context.active_object
bpy.ops.object.light_add(type="POINT", location=(0, 0, 2))
hat.parent = bpy.context.active_object.parent = ball

add("wall", "BOX", 300, is_fixed=True, bounce=0.25).scale = (3, 0.05, 1.5)
add("dummy", "DUMMY", 400)
add("banner", "BANNER", 500).scale.x = 9  # wider than the road
add("slow", "SLOW", 600, keep=0.25).scale.y = 0.05
add("boost", "BOOST", 650, z=-2)  # sunk into the road
add("respawn", "RESPAWN", 700)
add("launch", "LAUNCH", 750)
add("pool", "POOL", 900, density=1000, drag=2)
add("lower pool", "POOL", 900, z=-0.1, drag=9)  # overridden by the pool
for name, x, z in (("low", -1.1, 0), ("beside", 1.1, 0), ("high", 0, 2)):
    add(name, "BOX", 1000, x, z)
add("wrecking", "WRECKING_BALL", 1100)
add("sunk", "BOX", 1200, x=5, z=-1)
add("banked", "BALL", 1500)

# Beside the road, where no car comes.
add("tank", "POOL", 200, x=40).scale.z = 2
add("lower tank", "POOL", 200, x=40, z=-0.1, density=3000).scale.z = 2  # overridden by the tank
add("float", "BOX", 197, x=40, z=4, mass=2400).scale.z = 0.5  # 600 kg/m³
add("stone", "BALL", 203, x=40, z=4, mass=10_000, bounce=0)
hook = add("hook", "BALL", 200, x=-40, z=10, is_fixed=True)
weight = add("weight", "BALL", 200, x=-40, z=5, mass=50)
join("coil", hook, weight, rest_length=5.5, stiffness=2000, damping=0)
levels.save(Path(sys.argv[-1]))
