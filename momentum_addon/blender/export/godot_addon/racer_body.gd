class_name MomentumRacerBody
extends AnimatableBody3D
## The physics body of a [MomentumRacer], which is its parent. Areas notice it, and it shoves rigid
## bodies. It never moves the racer: use [method MomentumRacer.push] for that.

## The share of its length that it may travel in a tick, before it stretches.
const MOST_TRAVEL := 0.9

var _size := Vector3.ONE
var _box := BoxShape3D.new()
var _shape := CollisionShape3D.new()


func _init() -> void:
	name = "Body"
	top_level = true  # the racer moves between ticks too, to be drawn smoothly
	sync_to_physics = false
	collision_mask = 0
	_shape.shape = _box
	add_child(_shape)


## Teleports it. As a kinematic body it would travel there, and hit whatever was in the way.
func place(pose: Transform3D, size: Vector3) -> void:
	_size = size
	_stretch(Vector3.ZERO)
	PhysicsServer3D.body_set_mode(get_rid(), PhysicsServer3D.BODY_MODE_STATIC)
	global_transform = pose
	force_update_transform()
	PhysicsServer3D.body_set_mode(get_rid(), PhysicsServer3D.BODY_MODE_KINEMATIC)


## Moves it by one tick's travel. It stretches back over any gap, so that it cannot skip a thin
## area. With a second shape for the gap, an area would report it twice.
func move(pose: Transform3D) -> void:
	var back := pose.affine_inverse() * global_position
	var lengths := back.abs() / _size
	_stretch(back * (1.0 - MOST_TRAVEL / maxf(lengths[lengths.max_axis_index()], MOST_TRAVEL)))
	global_transform = pose


func _stretch(back: Vector3) -> void:
	if _box.size != _size + back.abs():
		_box.size = _size + back.abs()
		_shape.position = back / 2.0
