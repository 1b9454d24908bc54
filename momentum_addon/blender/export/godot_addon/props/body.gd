extends RefCounted
## One body of a prop, with what [MomentumProps] keeps about it.

const Tuning := preload("../sim/base/tuning.gd")
const SimContact := preload("../sim/road/path.gd").SimContact
const SLAB_THICKNESS: float = preload("../sim/road/profile.gd").SLAB_THICKNESS

const SCENERY_LAYER := 2
const WAKE_RANGE := 150.0  # m from a racer within which props move
const FAR_TIME := 6.0  # s beyond that, after which one sleeps
const LOOK_EVERY := 1.5  # m that it moves between looks at the road
const ROAD_TOLERANCE := 0.05  # m by which the road's collision may be under the true deck
const ROLLING_RESISTANCE := 0.03  # g
const ROLLING := 0.05  # m/s off the road or toward it, under which a ball rolls
const STILL := 0.01  # m/s under which it is left to fall asleep

var node: PhysicsBody3D
## The same node, or null if it is fixed.
var rigid: RigidBody3D
## The body's shape is a box with these half sides, or a ball of [member radius]. The other is zero.
var half := Vector3.ZERO
var radius := 0.0
var offset := Vector3.ZERO  ## From the body's origin to the middle of its shape.
var reach := 0.0  ## The distance to its furthest point, in meters.
var bounce := 0.0
var is_cloth := false
var position: Vector3
var stride := 0.0  ## How far from [member position] it can reach during this tick, in meters.

var _start: Transform3D
var _is_waiting := false  # whether it wakes when a racer comes near
var _has_woken := false
var _far_for := 0.0  # s
var _looked_from := Vector3.INF
var _contact: SimContact


func _init(body: PhysicsBody3D) -> void:
	node = body
	rigid = body as RigidBody3D
	_start = body.transform
	var holder: CollisionShape3D = body.get_node(^"Shape")
	if holder.shape is SphereShape3D:
		radius = holder.shape.radius
	else:
		half = holder.shape.size / 2.0
	offset = holder.position
	reach = offset.length() + half.length() + radius
	bounce = body.physics_material_override.bounce if body.physics_material_override else 0.0
	is_cloth = body.get_parent().get_meta(&"kind", "") == "banner"
	# As scenery it would not bounce a racer, and would trap one that respawned inside it.
	body.set_collision_layer_value(SCENERY_LAYER, false)
	if is_cloth:
		body.collision_mask = 0  # it meets only racers
	if rigid:
		rigid.linear_damp_mode = RigidBody3D.DAMP_MODE_REPLACE
		rigid.angular_damp_mode = RigidBody3D.DAMP_MODE_REPLACE


## Stops Godot from colliding it with a racer, whose body would shove it as if infinitely heavy.
func ignore(racer: MomentumRacer) -> void:
	if rigid:
		rigid.add_collision_exception_with(racer.body)


## Puts it to sleep where it was placed.
func reset() -> void:
	if rigid:
		rigid.transform = _start
		rigid.force_update_transform()
		rigid.reset_physics_interpolation()
		rigid.constant_force = Vector3.ZERO
		_sleep()
		_has_woken = false
		_is_waiting = not rigid.get_meta(&"posed", false)
		_looked_from = Vector3.INF
		_contact = null


## Puts it back to sleep. Godot wakes each body as it enters the scene, which may be after [method
## reset].
func keep_asleep() -> void:
	if rigid and not _has_woken:
		_sleep()


func wake() -> void:
	_is_waiting = false
	_has_woken = true
	rigid.sleeping = false
	follow()


## Updates [member position] and [member stride] for this tick.
func follow() -> void:
	position = node.global_position
	stride = reach
	if rigid:
		stride += rigid.linear_velocity.length() * node.get_physics_process_delta_time()


func state() -> PhysicsDirectBodyState3D:
	return PhysicsServer3D.body_get_direct_state(node.get_rid())


## The distance from its middle to its furthest point along a global direction.
func extent(direction: Vector3) -> float:
	return radius + (direction * node.global_basis).abs().dot(half)


## Wakes it near a racer, and puts it to sleep after a while far from all. [param distance] is to
## the nearest racer, and [param elapsed] is the seconds since the last call.
func wake_or_sleep(distance: float, elapsed: float) -> void:
	if distance < WAKE_RANGE:
		_far_for = 0.0
		if _is_waiting:
			wake()
	elif rigid and not rigid.sleeping:
		_far_for += elapsed
		if _far_for > FAR_TIME:
			_is_waiting = true
			_sleep()


## Near a road it falls toward that road, as a vehicle does, unless it hangs or floats.
## A ball that rolls on that road comes to rest.
func fall(race: MomentumRace, is_wet: bool, delta: float) -> void:
	var has_moved := rigid.global_position.distance_to(_looked_from) > LOOK_EVERY
	if has_moved and not rigid.get_meta(&"hangs", false):
		_look_for_road(race)
	var force := Vector3.ZERO
	if _is_held() and not is_wet:
		var gravity := state().total_gravity
		var up := race.placement.basis * MomentumAxes.to_godot(_contact.normal)
		force = -rigid.mass * (up * gravity.length() + gravity)
		var velocity := rigid.linear_velocity
		if radius and velocity.length() > STILL and absf(velocity.dot(up)) < ROLLING:
			var loss := ROLLING_RESISTANCE * gravity.length() * delta
			rigid.linear_velocity = velocity.move_toward(Vector3.ZERO, loss)
	if not force.is_equal_approx(rigid.constant_force):  # setting it keeps the body awake
		rigid.constant_force = force


## The signed distance from a local point to its shape. The plane's normal points outward, and
## [member Plane.d] is the distance, which is negative inside.
func way_out(point: Vector3) -> Plane:
	var inner := point - offset
	var out := inner - inner.clamp(-half, half)
	var distance := out.length()
	if distance == 0.0:
		var depths := inner.abs() - half
		var axis := depths.max_axis_index()
		distance = depths[axis]
		out[axis] = -1.0 if inner[axis] < 0.0 else 1.0
	return Plane(out.normalized(), distance - radius)


## Finds the road under it. A body that has been driven into the road is lifted out, since Godot
## would leave it there.
func _look_for_road(race: MomentumRace) -> void:
	var road: Object = race.sim.course.road
	var point := MomentumAxes.to_sim(race.placement.affine_inverse() * rigid.global_position)
	_looked_from = rigid.global_position
	_contact = road.locate(point, _contact) if _contact else null
	if not _is_held():
		_contact = road.below(point)
	if _is_held():
		var up := race.placement.basis * MomentumAxes.to_godot(_contact.normal)
		if _contact.height < extent(up) / 2.0 - ROAD_TOLERANCE:
			rigid.global_position += up * (extent(up) - _contact.height)


func _sleep() -> void:
	rigid.linear_velocity = Vector3.ZERO
	rigid.angular_velocity = Vector3.ZERO
	rigid.sleeping = true


func _is_held() -> bool:
	if not (_contact and _contact.solid and _contact.wall_gap >= 0.0):
		return false
	return _contact.height > -SLAB_THICKNESS and _contact.height < Tuning.FIELD_HEIGHT + reach
