class_name MomentumScenery
extends RefCounted
## Answers the simulation's questions about solid scenery, with Godot's physics queries.

const SimHit := preload("sim/base/scenery.gd").SimHit
const Vec := preload("sim/base/vec.gd")

## The first search for the nearest point goes only this far (m). Over dense terrain, a wide one
## would test hundreds of triangles.
const FIRST_REACH := 3.0

## The physics space to query. Without one, there is no scenery.
var space: PhysicsDirectSpaceState3D

var _to_world: Transform3D
var _to_level: Transform3D
var _ray := PhysicsRayQueryParameters3D.new()
var _ball := PhysicsShapeQueryParameters3D.new()
var _sphere := SphereShape3D.new()


## [param placement] is the level's global transform.
func _init(mask: int, placement := Transform3D.IDENTITY) -> void:
	_to_world = placement
	_to_level = placement.affine_inverse()
	_ray.collision_mask = mask
	_ball.collision_mask = mask
	_ball.shape = _sphere


func ray(origin: Array, direction: Array, reach: float) -> SimHit:
	if space == null or reach <= 0.0:
		return null
	var from := _to_world * MomentumAxes.to_godot(origin)
	_ray.from = from
	_ray.to = from + _to_world.basis * MomentumAxes.to_godot(direction) * reach
	var found := space.intersect_ray(_ray)
	if not found:
		return null
	var velocity := Vector3.ZERO
	if found.collider is PhysicsBody3D and found.collider.get_class() != "StaticBody3D":
		var state := PhysicsServer3D.body_get_direct_state(found.rid)
		velocity = state.get_velocity_at_local_position(found.position - state.transform.origin)
	return _hit(from, found.position, found.normal, velocity)


func nearest(point: Array, reach: float) -> SimHit:
	if space == null or reach <= 0.0:
		return null
	var center := _to_world * MomentumAxes.to_godot(point)
	_ball.transform = Transform3D(Basis.IDENTITY, center)
	# The deepest contact of a sphere is the nearest point to its center.
	_sphere.radius = minf(reach, FIRST_REACH)
	var found := space.get_rest_info(_ball)
	if not found and reach > FIRST_REACH:
		_sphere.radius = reach
		found = space.get_rest_info(_ball)
	return _hit(center, found.point, found.normal, found.linear_velocity) if found else null


func _hit(from: Vector3, point: Vector3, normal: Vector3, velocity: Vector3) -> SimHit:
	return SimHit.new(
		MomentumAxes.to_sim(_to_level * point),
		MomentumAxes.to_sim(_to_level.basis * normal),
		from.distance_to(point),
		MomentumAxes.to_sim(_to_level.basis * velocity) if velocity else Vec.ZERO,
	)
