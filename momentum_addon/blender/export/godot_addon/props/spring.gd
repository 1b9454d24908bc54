extends RefCounted
## Takes the place of a spring's joint, which has no pull in Godot Physics and turns one end.

var _joint: Joint3D
var _ends: Array[PhysicsBody3D] = []
var _length: float  # m, as it was placed and its mesh was made


func _init(joint: Joint3D) -> void:
	_joint = joint
	for path: NodePath in joint.get_meta(&"ends"):
		var end: PhysicsBody3D = joint.get_node_or_null(path)
		if end == null:
			return
		end.set_meta(&"springs", end.get_meta(&"springs", 0) + 1)
		_ends.append(end)
	_length = _ends[0].global_position.distance_to(_ends[1].global_position)
	_ends[0].get_node(NodePath(joint.name)).free()  # the RemoteTransform3D that moved the joint
	joint.node_a = NodePath()
	joint.node_b = NodePath()


func pull(delta: float) -> void:
	if _ends.size() < 2 or not (is_instance_valid(_joint) and _ends.all(is_instance_valid)):
		return
	var along := _ends[1].global_position - _ends[0].global_position
	if along.is_zero_approx():
		return
	var way := along.normalized()
	_draw(way, along.length())
	var inverse_mass := 0.0
	var opening := 0.0
	var is_awake := false
	for side in 2:
		var end := _ends[side] as RigidBody3D
		if end:
			inverse_mass += end.get_meta(&"springs") / end.mass
			opening += end.linear_velocity.dot(way) * (2 * side - 1)
			is_awake = is_awake or not end.sleeping
	if not is_awake:
		return
	# Any stiffer or more damped, and a body's springs together would outrun the tick.
	var stiffness := minf(_joint.get_meta(&"stiffness"), 1.0 / (inverse_mass * delta * delta))
	var damping := minf(_joint.get_meta(&"damping"), 0.5 / (inverse_mass * delta))
	var stretch: float = along.length() - _joint.get_meta(&"rest_length")
	var impulse := way * (stiffness * stretch + damping * opening) * delta
	for side in 2:
		var end := _ends[side] as RigidBody3D
		if end:
			end.linear_velocity += impulse * (1 - 2 * side) / end.mass
			end.sleeping = false


## Stretches the spring's mesh. The joint carries it, and stands at the second end with its Y away
## from the first.
func _draw(way: Vector3, length: float) -> void:
	var basis := _joint.global_basis.orthonormalized()
	basis = Basis(Quaternion(basis.y, way)) * basis
	basis.y *= length / _length if _length else 1.0
	_joint.global_transform = Transform3D(basis, _ends[1].global_position)
