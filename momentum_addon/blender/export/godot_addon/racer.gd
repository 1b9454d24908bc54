@tool
class_name MomentumRacer
extends Node3D
## One vehicle in a [MomentumRace], of which it must be a child.
##
## The simulation places this node, facing along -Z. Its children ride along.

## It hit a wall or scenery, which changed its velocity by [param speed] m/s.
signal hit_wall(speed: float, point: Vector3)
signal boosted(seconds: float)
## The rope caught the anchor at that global position.
signal hooked(anchor: Vector3)
## The rope was let go or cut, at [param speed] m/s.
signal released(speed: float)
## The release gave a sling. A [param quality] of 1 is perfect timing.
signal slung(quality: float)
## It passed a checkpoint or the finish line, so many seconds into the lap.
signal gate_passed(seconds: float)
signal lap_completed(seconds: float)
signal finished(seconds: float)
signal respawned
signal strip_entered(strip_name: String)
## It came onto a pad to which the track's author gave a kind of their own.
signal pad_entered(kind: String)
## It has its pose for this physics tick. [param is_cut] is true if it was put there, as by a
## respawn.
signal moved(is_cut: bool)

enum Driver {
	PLAYER,  ## The input map sets its inputs.
	SCRIPT,  ## Your script sets them.
	BOT,  ## It drives itself.
}

const Tuning := preload("sim/base/tuning.gd")
const SimInputs := Tuning.SimInputs
const Events := preload("sim/drivers/events.gd")
const SimEvent := Events.SimEvent
const SimRacer := preload("sim/drivers/racer.gd").SimRacer
const SimActor := preload("sim/race/actors.gd").SimActor
const Vec := preload("sim/base/vec.gd")

const SCRAPE := 0.05  # m/s that a wall must take in a step to throw sparks

@export var driver := Driver.PLAYER
## Which player's keys and gamepad drive it. A race's only player can use both sets.
@export_range(1, 2) var player := 1
## The name in the standings. If it is empty, the race gives one.
@export var display_name := ""
## Changes to the car that the track was made for.
@export var tuning: MomentumTuning:
	set(value):
		tuning = value
		if Engine.is_editor_hint() and get_parent() is MomentumRace:
			get_parent().refresh_editor()
## Switch this off to show a model of your own, as a child.
@export var use_built_in_model := true
## The layers of its [member body]. Keep it off the race's scenery layers.
@export_flags_3d_physics var collision_layer := 1:
	set(value):
		collision_layer = value
		if body:
			body.collision_layer = value

var throttle := 0.0  ## From 0 to 1.
var brake := 0.0  ## From 0 to 1. It reverses once stopped.
var steer := 0.0  ## From -1 at the left to 1 at the right.
var pitch := 0.0  ## From -1 down to 1 up, for a flyer.
var hook := false  ## Held. It is the jump of a monowheel.
var left_air_brake := 0.0  ## From 0 to 1.
var right_air_brake := 0.0  ## From 0 to 1.
var wants_respawn := false  ## The respawn key, which acts as it is pressed.

var race: MomentumRace
## Its index in [member MomentumRace.racers] at the start, which gives it its color.
var number := 0
## The simulation's racer, with its [code]lap_times[/code], [code]timing[/code] and more. It is
## null until the race starts.
var sim: SimRacer
## How the simulation draws and films it.
var actor: SimActor
var body: MomentumRacerBody
var model: MomentumVehicleModel
## Null unless a player drives.
var controls: MomentumControls
## In m/s, along the global axes.
var velocity: Vector3:
	get:
		return race.placement.basis * MomentumAxes.to_godot(sim.velocity) if sim else Vector3.ZERO

var _has_left := false
var _vehicle: Object  # a respawn makes a new one
var _before: Transform3D
var _now: Transform3D


## The racer whose body that is, or null. Use it on what an area or a ray has found.
static func of(collider: Object) -> MomentumRacer:
	return collider.get_parent() as MomentumRacer if collider is MomentumRacerBody else null


func _ready() -> void:
	if Engine.is_editor_hint():
		return
	physics_interpolation_mode = Node.PHYSICS_INTERPOLATION_MODE_OFF
	for warning in _get_configuration_warnings():
		push_error("Momentum: %s: %s" % [name, warning])


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE and is_instance_valid(race):
		race.retire(self)


func _get_configuration_warnings() -> PackedStringArray:
	if get_parent() is not MomentumRace:
		return ["A MomentumRacer must be a child of a MomentumRace."]
	return []


## Changes its velocity at once, by so many m/s along the global axes.
func push(change: Vector3) -> void:
	if not change.is_finite():
		push_error("Momentum: a push must be finite, not %s" % change)
	elif sim:
		var local := MomentumAxes.to_sim(race.placement.basis.inverse() * change)
		sim.vehicle.body.velocity = Vec.add(sim.vehicle.body.velocity, local)


## Boosts it as a pad does.
func boost(seconds: float = Tuning.BOOST_TIME) -> void:
	if sim and seconds > sim.vehicle.boost:
		sim.vehicle.boost = seconds


## Puts it back on the road, at rest. It does nothing before the start or after a sprint.
func respawn() -> void:
	if sim and race.time >= 0.0 and not sim.timing.sprint_over:
		sim.respawn()


## Takes its place in a race that is starting. The race calls this, and the five methods below.
func enter(own_race: MomentumRace, own_number: int) -> void:
	race = own_race
	number = own_number
	sim = race.sim.racers[number]
	if display_name:
		sim.name = display_name
	actor = SimActor.new(sim, false)
	if body == null:
		body = MomentumRacerBody.new()
		body.collision_layer = collision_layer
		add_child(body)
	_set_present(true)
	if model:
		model.queue_free()
		model = null
	if use_built_in_model:
		model = MomentumVehicleModel.new()
		model.kind = sim.kind
		model.number = number
		model.top_speed = sim.vehicle.tuning.top_speed
		add_child(model)
	follow(1.0)


func leave() -> void:
	sim.has_retired = true
	_set_present(false)


func read_inputs() -> SimInputs:
	if controls and driver == Driver.PLAYER:
		controls.drive(self)
	return SimInputs.new(
		throttle, brake, steer, hook, wants_respawn, left_air_brake, right_air_brake, pitch
	)


## Takes the pose of a physics tick, which is [param share] of the way through the last step.
func follow(share: float) -> void:
	var is_cut: bool = sim.vehicle != _vehicle
	var pose := race.placement * MomentumAxes.to_transform(actor.pose(share))
	_vehicle = sim.vehicle
	_before = pose if is_cut else _now
	_now = pose
	global_transform = pose
	if is_cut:
		body.place(pose, MomentumAxes.to_godot(sim.vehicle.size).abs())
	else:
		body.move(pose)
	moved.emit(is_cut)


## Shows it [param fraction] of the way from the previous tick's pose to the latest.
func draw(fraction: float) -> void:
	global_transform = _before.interpolate_with(_now, fraction)
	if model:
		model.show_state(sim.inputs.throttle, sim.vehicle.boost, velocity.length())
		model.show_rope(_point_if(sim.hook.anchor.position if sim.hook.anchor else null))
		model.show_sparks(_point_if(sim.vehicle.wall_point if _is_scraping() else null))


func report(event: SimEvent) -> void:
	match event.kind:
		Events.SimEventKind.HIT:
			hit_wall.emit(event.value, race.to_global(event.position))
		Events.SimEventKind.BOOST:
			boosted.emit(event.value)
		Events.SimEventKind.HOOK:
			hooked.emit(race.to_global(event.position))
		Events.SimEventKind.RELEASE:
			released.emit(event.value)
		Events.SimEventKind.SLING:
			slung.emit(event.value)
		Events.SimEventKind.GATE:
			gate_passed.emit(event.value)
		Events.SimEventKind.LAP:
			lap_completed.emit(event.value)
		Events.SimEventKind.FINISH:
			finished.emit(event.value)
		Events.SimEventKind.RESPAWN:
			respawned.emit()
		Events.SimEventKind.STRIP:
			strip_entered.emit(sim.course.strips[int(event.value)].name)
		Events.SimEventKind.PAD:
			pad_entered.emit(sim.course.markers.pads[int(event.value)].kind)


func _set_present(is_present: bool) -> void:
	if is_present == _has_left:
		_has_left = not is_present
		visible = is_present
		body.collision_layer = collision_layer if is_present else 0


func _point_if(point: Variant) -> Variant:
	if point == null:
		return null
	return race.to_global(point)


func _is_scraping() -> bool:
	return sim.vehicle.wall_impact > SCRAPE
