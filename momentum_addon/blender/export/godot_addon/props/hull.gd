extends RefCounted
## A racer as the props meet it: three balls along its longest side.
##
## Its tests are swept over each step of the simulation, since a racer can travel further in one
## of Godot's ticks than a prop is thick.

const Bumps := preload("../sim/vehicles/bumps.gd")
const MomentumPropBody := preload("body.gd")

const STEP := MomentumRace.STEP
const BOUNCE := 0.1  # unless the prop is bouncier
const LEAST_BOUNCE := 0.3  # m/s; anything slower comes to rest
const MARGIN := 0.03  # m within which two things touch
const PUSH_OUT_SPEED := 1.0  # m/s at which an overlap is undone
const CLOTH_SPEED := 25.0  # m/s; any faster, and a flap would whirl round its hinge
const ADVANCES := 6

var racer: MomentumRacer
var near: Array[MomentumPropBody] = []
var center: Vector3
var stride := 0.0  ## How far from [member center] it can reach during this step, in meters.
var size: Vector3  ## Across, up and along.

var _vehicle: Object  # a respawn makes a new one
var _last_center: Vector3  # a step ago
var _inside: Dictionary[int, bool] = {}  # by the triggers' ids


func _init(own: MomentumRacer) -> void:
	racer = own


## Updates [member center] and [member stride] for this step.
func follow() -> void:
	var vehicle: Object = racer.sim.vehicle
	var now := racer.race.to_global(vehicle.center)
	if vehicle != _vehicle:
		_vehicle = vehicle
		size = MomentumAxes.to_godot(vehicle.size).abs()
		center = now
	_last_center = center
	center = now
	stride = maxf(size.y, size.z) / 2.0 + MARGIN + vehicle.speed * STEP


## Whether it has come into a trigger's box in this step.
func enters(trigger: Area3D) -> bool:
	var sides: Vector3 = trigger.get_meta(&"size")
	var id := trigger.get_instance_id()
	var box := AABB(-sides / 2.0, sides).grow(size[size.min_axis_index()] / 2.0)
	if box.intersects_segment(trigger.to_local(_last_center), trigger.to_local(center)) == null:
		_inside.erase(id)
		return false
	var is_new := id not in _inside
	_inside[id] = true
	return is_new


## Bounces the racer and a body if they would meet in this step, and returns the impulse in N·s. The
## body has yet to move by [param ahead] seconds.
func meet(body: MomentumPropBody, ahead: float) -> float:
	var own := body.rigid.linear_velocity if body.rigid else Vector3.ZERO
	var frame := body.node.global_transform.translated(own * ahead)
	var longest := maxf(size.y, size.z)
	if not racer.sim.is_solid:
		return 0.0
	var axis: Array = _vehicle.body.forward if size.z > size.y else _vehicle.body.up
	var spine := racer.race.placement.basis * MomentumAxes.to_godot(axis) * (longest - size.x) / 2.0
	var impulse := 0.0
	for along: float in [1.0, 0.0, -1.0]:
		impulse += _meet_ball(body, frame, center + spine * along)
	return impulse


## Sweeps one ball against a body, and returns the impulse. Each advance is the ball's distance from
## the body, so it cannot pass through.
func _meet_ball(body: MomentumPropBody, frame: Transform3D, middle: Vector3) -> float:
	var own := body.rigid.linear_velocity if body.rigid else Vector3.ZERO
	var start := middle * frame
	var travel := (racer.velocity - own) * frame.basis * STEP
	var when := 0.0
	for _advance in ADVANCES:
		var point := start + travel * when
		var out := body.way_out(point)
		var gap := out.d - size.x / 2.0
		var closing := -travel.dot(out.normal)
		if gap < MARGIN:
			var arm := frame.basis * (point - out.normal * out.d)
			return _bounce(body, arm, frame.basis * out.normal, gap + closing * when)
		if closing <= 0.0 or when + gap / closing > 1.0:
			break
		when += gap / closing
	return 0.0


## Applies the impulse of a contact, and returns it. The racer is pushed through its center of mass,
## and [param normal] points toward it.
func _bounce(body: MomentumPropBody, arm: Vector3, normal: Vector3, gap: float) -> float:
	var inverse_mass: float = 0.0 if body.is_cloth else 1.0 / _vehicle.mass
	var give := inverse_mass  # the m/s that one N·s adds between the two
	var velocity := racer.velocity
	if body.is_cloth:
		velocity = velocity.limit_length(CLOTH_SPEED)
		gap = 0.0
	var rigid := body.rigid
	var turn := Vector3.ZERO  # the rad/s that one N·s gives the body
	if rigid:
		var state := body.state()
		arm -= state.center_of_mass
		turn = state.inverse_inertia_tensor * arm.cross(normal)
		give += 1.0 / rigid.mass + turn.dot(arm.cross(normal))
		velocity -= rigid.linear_velocity + rigid.angular_velocity.cross(arm)
	var opening := velocity.dot(normal)
	var least := minf(-gap / STEP, PUSH_OUT_SPEED)
	var rebound := -opening * maxf(body.bounce, BOUNCE)
	if opening >= least or give == 0.0:
		return 0.0
	var impulse := ((maxf(least, rebound) if rebound > LEAST_BOUNCE else least) - opening) / give
	racer.push(normal * impulse * inverse_mass)
	Bumps.note_bump(_vehicle, impulse * sqrt(inverse_mass * give))
	if rigid:
		# Not as an impulse, since Godot Physics knows a new body's mass only from its next tick.
		rigid.linear_velocity -= normal * impulse / rigid.mass
		rigid.angular_velocity -= turn * impulse
		body.wake()
	return impulse
