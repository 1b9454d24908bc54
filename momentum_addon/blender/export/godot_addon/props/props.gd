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

const MomentumPropBody := preload("body.gd")
const MomentumHull := preload("hull.gd")
const MomentumPool := preload("pool.gd")
const MomentumSpring := preload("spring.gd")

const LOOK_EVERY := 12  # steps between looks at what is near
const LOOK_AHEAD := 45.0  # m; more than a racer and a prop close between looks
const SETTLING := 3  # ticks after the start in which Godot may wake a body by itself
const SHOTS := 8  # fired balls; the oldest is used again

## The instance of the track's scene. If it is empty, this takes the race's.
@export var level: Node3D
@export var race: MomentumRace
## What a launcher fires: a [RigidBody3D] with a sphere or a box named [code]Shape[/code].
@export var shot: PackedScene = preload("shot.tscn")

var _bodies: Array[MomentumPropBody] = []
var _shots: Array[MomentumPropBody] = []
var _springs: Array[MomentumSpring] = []
var _pools: Array[MomentumPool] = []  # highest first; where they overlap, only the first acts
var _triggers: Array[Area3D] = []
var _hulls: Array[MomentumHull] = []
var _root: Node3D  # the level's Props
var _steps := 0
var _ticks := 0
var _may_be_stale := false  # a node that it knows has left the tree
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
	_forget_gone()
	_ticks += 1
	for body in _bodies:
		if _ticks <= SETTLING:
			body.keep_asleep()
		if body.rigid and not body.rigid.sleeping:
			var is_wet := false
			for pool in _pools:
				is_wet = is_wet or pool.soak_body(body, delta)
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
		_on_node_leaving()
		_forget_gone()
	var ball: RigidBody3D = shot.instantiate()
	ball.position = _root.to_local(from)
	ball.linear_velocity = velocity
	_root.add_child(ball, true)
	var body := _add_body(ball)
	body.wake()
	_shots.append(body)
	for hull in _hulls:
		body.ignore(hull.racer)
		hull.near.append(body)
	set_physics_process(true)
	race.sim.surroundings = self
	return ball


## The simulation calls this before each of its steps.
func step(_racers: Array) -> void:
	_forget_gone()
	if _ahead == 0.0:
		for body in _bodies:
			if body.rigid and not body.rigid.sleeping:
				body.follow()
	for hull in _hulls:
		hull.follow()
	if _steps % LOOK_EVERY == 0:
		_look_around()
	_steps += 1
	var news: Array[Callable] = []  # told last, since a handler may change anything
	for hull in _hulls:
		for body in hull.near:
			if body.position.distance_to(hull.center) < body.stride + hull.stride:
				var impulse := hull.meet(body, _ahead)
				if impulse:
					news.append(hit.emit.bind(body.node, hull.racer, impulse))
		for pool in _pools:
			if pool.soak_racer(hull):
				break
		for trigger in _triggers:
			if hull.enters(trigger):
				_set_off(trigger, hull.racer)
				news.append(triggered.emit.bind(trigger, hull.racer))
	_ahead += MomentumRace.STEP
	for tell in news:
		tell.call()


func _on_race_started() -> void:
	if _root == null:
		_gather()
	_forget_gone()
	_hulls = []
	_steps = 0
	_ticks = 0
	for racer in race.racers:
		_hulls.append(MomentumHull.new(racer))
		if not racer.tree_exiting.is_connected(_on_node_leaving):
			racer.tree_exiting.connect(_on_node_leaving)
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
		if node is Area3D:
			node.tree_exiting.connect(_on_node_leaving)
		match node.get_meta(&"kind", ""):
			"ball", "box", "plane":
				_add_body(node)
			"banner", "dummy":
				for part in node.find_children("*", "RigidBody3D", false):
					_add_body(part)
			"spring":
				_springs.append(MomentumSpring.new(node))
			"pool":
				_pools.append(MomentumPool.new(node))
			"trigger":
				_triggers.append(node)
	_pools.sort_custom(
		func(a: MomentumPool, b: MomentumPool) -> bool: return a.elevation() > b.elevation()
	)


func _add_body(node: PhysicsBody3D) -> MomentumPropBody:
	_bodies.append(MomentumPropBody.new(node))
	node.tree_exiting.connect(_on_node_leaving)
	return _bodies[-1]


func _on_node_leaving() -> void:
	_may_be_stale = true


## Drops the props and racers that have left the tree. A game may free or remove one at any time.
func _forget_gone() -> void:
	if not _may_be_stale:
		return
	_may_be_stale = false
	var has_node := func(wrapper: RefCounted) -> bool: return _is_present(wrapper.node)
	_bodies = _bodies.filter(has_node)
	_shots = _shots.filter(has_node)
	_pools = _pools.filter(has_node)
	_triggers = _triggers.filter(_is_present)
	_hulls = _hulls.filter(func(hull: MomentumHull) -> bool: return _is_present(hull.racer))
	for hull in _hulls:
		hull.near = hull.near.filter(has_node)


func _is_present(node: Variant) -> bool:
	return is_instance_valid(node) and node.is_inside_tree() and not node.is_queued_for_deletion()


func _look_around() -> void:
	for hull in _hulls:
		hull.near = []
	for body in _bodies:
		body.follow()
		var nearest := INF
		for hull in _hulls:
			var distance := body.position.distance_to(hull.center) - body.reach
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
				var velocity: Vector3 = launcher.get_meta(&"velocity")
				fire(launcher.global_position, launcher.global_basis * velocity)
