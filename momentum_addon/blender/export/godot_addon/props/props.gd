class_name MomentumProps
extends Node
## Makes the props of an exported level act on a [MomentumRace] as they do in Blender.
##
## Godot's physics moves them. This adds what that lacks: hits that cost a racer speed, the
## triggers' effects, springs, floating, and falling toward the road.

## A racer entered a trigger, which has had its effect.
signal triggered(trigger: Area3D, racer: MomentumRacer)
## A racer and a prop's body met, with an [param impulse] in N·s.
signal hit(body: PhysicsBody3D, racer: MomentumRacer, impulse: float)

const Body := preload("body.gd")
const Hull := preload("hull.gd")
const Pool := preload("pool.gd")
const Spring := preload("spring.gd")

const LOOK_EVERY := 12  # steps between looks at what is near
const LOOK_AHEAD := 45.0  # m; more than a racer and a prop close between looks
const SETTLING := 3  # ticks after the start in which Godot may wake a body by itself
const SHOTS := 8  # fired balls; the oldest is used again

## The instance of the track's scene. If it is empty, this takes the race's.
@export var level: Node3D
@export var race: MomentumRace
## What a launcher fires: a [RigidBody3D] with a sphere or a box named [code]Shape[/code].
@export var shot: PackedScene = preload("shot.tscn")

var _bodies: Array[Body] = []
var _shots: Array[Body] = []
var _springs: Array[Spring] = []
var _pools: Array[Pool] = []
var _triggers: Array[Area3D] = []
var _hulls: Array[Hull] = []
var _root: Node3D  # the level's Props
var _steps := 0
var _ticks := 0
var _ahead := 0.0  # s by which the simulation has run ahead of Godot's physics


func _ready() -> void:
	set_physics_process(false)
	if race == null:
		push_error("Momentum: %s: Set Race to a MomentumRace." % name)
		return
	race.started.connect(_on_race_started)
	if race.sim:
		_on_race_started()


func _physics_process(delta: float) -> void:
	_ahead = 0.0
	_forget_freed()
	_ticks += 1
	for body in _bodies:
		if _ticks <= SETTLING:
			body.keep_asleep()
		if body.is_moving():
			var is_wet := false
			for pool in _pools:
				is_wet = pool.soak_body(body, delta) or is_wet
			body.fall(race, is_wet, delta)
	for spring in _springs:
		spring.pull(delta)


func _exit_tree() -> void:
	if is_instance_valid(race) and race.sim and race.sim.surroundings == self:
		race.sim.surroundings = null


## Fires a ball from a global position, as a launcher does.
func fire(from: Vector3, velocity: Vector3) -> RigidBody3D:
	if _root == null:
		push_error("Momentum: %s cannot fire before its race starts" % name)
		return null
	if _shots.size() == SHOTS:
		_shots[0].node.queue_free()
		_forget_freed()
	var ball: RigidBody3D = shot.instantiate()
	ball.position = _root.to_local(from)
	ball.linear_velocity = velocity
	_root.add_child(ball, true)
	var body := Body.new(ball)
	body.wake()
	_shots.append(body)
	_bodies.append(body)
	for hull in _hulls:
		body.ignore(hull.racer)
		hull.near.append(body)
	set_physics_process(true)
	race.sim.surroundings = self
	return ball


## The simulation calls this before each of its steps.
func step(_racers: Array) -> void:
	if _ahead == 0.0:
		_forget_freed()
	if _steps % LOOK_EVERY == 0:
		_look_around()
	_steps += 1
	for hull in _hulls:
		if not is_instance_valid(hull.racer):  # a handler has just freed it
			continue
		hull.follow()
		for body in hull.near:
			var impulse := hull.meet(body, _ahead)
			if impulse:
				hit.emit(body.node, hull.racer, impulse)
		for pool in _pools:
			pool.soak_racer(hull)
		for trigger in _triggers:
			if hull.enters(trigger):
				_set_off(trigger, hull.racer)
	_ahead += MomentumRace.STEP


func _on_race_started() -> void:
	if _root == null:
		_gather()
	_hulls.clear()
	_steps = 0
	_ticks = 0
	for racer in race.racers:
		_hulls.append(Hull.new(racer))
		for body in _bodies:
			body.ignore(racer)
	for body in _bodies:
		body.reset()
	for body in _shots:
		body.node.queue_free()
	if _bodies or _triggers or _pools:
		race.sim.surroundings = self
		set_physics_process(true)


func _gather() -> void:
	var top := level if level else race.level
	_root = top.get_node_or_null(^"Props") if top else null
	if _root == null:
		_root = Node3D.new()  # for fired balls
		add_child(_root)
	for node in _root.get_children():
		if node is AnimationPlayer and node.name == &"Sleep":  # this decides when they wake
			node.active = false
		match node.get_meta(&"kind", ""):
			"ball", "box", "plane":
				_bodies.append(Body.new(node))
			"banner", "dummy":
				for part in node.find_children("*", "RigidBody3D", false):
					_bodies.append(Body.new(part))
			"spring":
				_springs.append(Spring.new(node))
			"pool":
				_pools.append(Pool.new(node))
			"trigger":
				_triggers.append(node)


## A game may free a prop or a racer at any time.
func _forget_freed() -> void:
	if not _bodies.all(_has_node):
		_bodies = _bodies.filter(_has_node)
		_shots = _shots.filter(_has_node)
		for hull in _hulls:
			hull.near = hull.near.filter(_has_node)
	_pools = _pools.filter(_has_node)
	_triggers = _triggers.filter(is_instance_valid)
	_hulls = _hulls.filter(func(hull: Hull) -> bool: return is_instance_valid(hull.racer))


func _has_node(wrapper: RefCounted) -> bool:
	return is_instance_valid(wrapper.node) and not wrapper.node.is_queued_for_deletion()


func _look_around() -> void:
	for hull in _hulls:
		hull.follow()
		hull.near = []
	for body in _bodies:
		var position := body.node.global_position
		var nearest := INF
		for hull in _hulls:
			var distance := position.distance_to(hull.centre) - body.reach
			nearest = minf(nearest, distance)
			if distance < LOOK_AHEAD:
				hull.near.append(body)
		body.wake_or_sleep(nearest, LOOK_EVERY * MomentumRace.STEP)


func _set_off(trigger: Area3D, racer: MomentumRacer) -> void:
	match trigger.get_meta(&"effect"):
		"boost":
			racer.boost()
		"slow":
			racer.push(racer.velocity * (trigger.get_meta(&"keep") - 1.0))
			racer.sim.vehicle.boost = 0.0
		"respawn":
			racer.respawn()
		"launch":
			var launcher: Marker3D = trigger.get_node_or_null(^"Launcher")
			if launcher:
				fire(launcher.global_position, launcher.global_basis * launcher.get_meta(&"velocity"))
	triggered.emit(trigger, racer)
