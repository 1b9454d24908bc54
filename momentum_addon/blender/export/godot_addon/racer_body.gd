class_name MomentumRacerBody
extends AnimatableBody3D
## The physics body of a [MomentumRacer], which is its parent. Areas notice it, and it shoves rigid
## bodies. It never moves the racer: use [method MomentumRacer.push] for that.

var _hull := BoxShape3D.new()
var _wake := BoxShape3D.new()
var _wake_node := CollisionShape3D.new()


func _init() -> void:
	name = "Body"
	top_level = true  # the racer moves between ticks too, to be drawn smoothly
	sync_to_physics = false
	collision_mask = 0
	var hull_node := CollisionShape3D.new()
	hull_node.shape = _hull
	add_child(hull_node)
	_wake_node.shape = _wake
	_wake_node.disabled = true
	add_child(_wake_node)


## Puts it somewhere at once. A kinematic body would fly there, and hit whatever it found.
func place(pose: Transform3D, size: Vector3) -> void:
	_hull.size = size
	_wake_node.disabled = true
	PhysicsServer3D.body_set_mode(get_rid(), PhysicsServer3D.BODY_MODE_STATIC)
	global_transform = pose
	force_update_transform()
	PhysicsServer3D.body_set_mode(get_rid(), PhysicsServer3D.BODY_MODE_KINEMATIC)


## Moves it by one tick's travel. If that is more than its own length, a second shape fills the
## way that it came, so that it cannot skip a thin area.
func move(pose: Transform3D) -> void:
	var back := pose.affine_inverse() * global_position
	var lengths := back.abs() / _hull.size
	var leaves_gap := lengths[lengths.max_axis_index()] > 1.0
	if leaves_gap:
		_wake.size = Vector3(_hull.size.x, _hull.size.y, back.length())
		var up := Vector3.UP if absf(back.normalized().y) < 0.9 else Vector3.BACK
		_wake_node.transform = Transform3D(Basis.looking_at(back, up), back / 2.0)
	if _wake_node.disabled == leaves_gap:
		_wake_node.disabled = not leaves_gap
	global_transform = pose
