class_name MomentumAxes
## Converts between Godot's axes and the simulation's.
##
## The simulation has Z up, and its vectors are arrays of three 64-bit floats.

const SimPose := preload("sim/base/body.gd").SimPose


static func to_godot(vector: Array) -> Vector3:
	return Vector3(vector[0], vector[2], -vector[1])


static func to_sim(vector: Vector3) -> Array:
	return [vector.x, -vector.z, vector.y]


## The transform of a node at that pose, facing along -Z.
static func to_transform(pose: SimPose) -> Transform3D:
	var forward := to_godot(pose.forward)
	var up := to_godot(pose.up)
	return Transform3D(forward.cross(up), up, -forward, to_godot(pose.position))
