class_name MomentumGhost
extends Node3D
## Shows a saved lap as a hologram, in the [MomentumRace] that is its parent. Nothing can touch it.
##
## It starts its lap whenever its racer starts one. A [MomentumHud] shows the gap to it.

const SimNamedLap := MomentumLapFiles.SimNamedLap
const SimMismatch := MomentumLapFiles.Conditions.SimMismatch
const Ghosts := preload("../sim/race/ghosts.gd")
const SimGhostState := Ghosts.SimGhostState
const Ink := preload("../hud/ink.gd")

const COLORS: Array[Color] = MomentumVehicleModel.Rig.GHOST_COLORS
const NAME_HEIGHT := 1.4  # m above the middle of the body
const NAME_PIXELS := 48
const NAME_SHARE := 0.045  # the letters' height, as a share of their distance from a camera
const NAME_RANGE := Vector2(5.0, 400.0)  # m from a camera

## A lap file to load when the race starts. An export of your game needs a filter for
## [code]*.mlap[/code] to include one.
@export_file("*.mlap") var lap_file := ""
## The racer whose laps it starts with. If it is empty, that is the race's first racer.
@export var racer: MomentumRacer
@export var color := COLORS[0]:
	set(value):
		color = value
		_dress()

## The lap that it shows, which has a [code]name[/code], [code]splits[/code] and a
## [code]time[/code]. With null it shows nothing.
var lap: SimNamedLap:
	set(value):
		lap = value
		_dress()
var model := MomentumVehicleModel.new()

var _race: MomentumRace
var _label := Label3D.new()


## The ghosts of a race that have a lap.
static func all_in(race: MomentumRace) -> Array[MomentumGhost]:
	var ghosts: Array[MomentumGhost] = []
	for child in race.get_children():
		if child is MomentumGhost and child.lap:
			ghosts.append(child)
	return ghosts


func _init() -> void:
	physics_interpolation_mode = Node.PHYSICS_INTERPOLATION_MODE_OFF
	auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED  # a name is plain text
	_label.position.y = NAME_HEIGHT
	_label.billboard = BaseMaterial3D.BILLBOARD_ENABLED
	_label.vertical_alignment = VERTICAL_ALIGNMENT_BOTTOM
	_label.fixed_size = true
	_label.font = Ink.font()
	_label.font_size = NAME_PIXELS
	_label.pixel_size = NAME_SHARE / NAME_PIXELS
	_label.outline_modulate = Ink.NIGHT
	_label.visibility_range_begin = NAME_RANGE.x
	_label.visibility_range_end = NAME_RANGE.y
	_dress()
	add_child(model)
	add_child(_label)


func _ready() -> void:
	visible = false
	_race = get_parent() as MomentumRace
	if _race == null:
		push_error("Momentum: %s must be a child of a MomentumRace" % name)
		return
	_race.started.connect(_start)
	if _race.sim:
		_start()


func _process(_delta: float) -> void:
	var state := _state()
	visible = state != null
	if state:
		global_transform = _race.placement * MomentumAxes.to_transform(state.pose)
		model.show_state(state.throttle, 0.0, MomentumAxes.to_godot(state.velocity).length())
		model.show_rope(null)
		if state.anchor != null:
			model.show_rope(_race.to_global(state.anchor))


## Loads a lap file, if it was driven on this track with its racer's car. Returns an empty string,
## or else a message for the player that says why not.
func load_lap(path: String) -> String:
	if _followed() == null:
		return "The race has not started"
	var ours := MomentumLapFiles.conditions_of(_followed())
	var reading := MomentumLapFiles.read(path)
	if reading.fault:
		return reading.fault
	var mismatch := SimMismatch.new(reading.file.conditions, ours)
	if mismatch.message().is_empty():
		lap = reading.file.lap.moved_back(mismatch.alignment)
	return mismatch.message()


func _start() -> void:
	if _followed():
		model.kind = _followed().sim.kind
		model.top_speed = _followed().sim.vehicle.tuning.top_speed
	var fault := load_lap(lap_file) if lap_file else ""
	if fault:
		lap = null
		push_error("Momentum: %s: %s" % [lap_file, fault])
	# Ghosts that run together have their names one above the other.
	var ghosts := _race.get_children().filter(func(n: Node) -> bool: return n is MomentumGhost)
	_label.offset.y = ghosts.find(self) * NAME_PIXELS


func _dress() -> void:
	model.hologram = color
	_label.modulate = color
	_label.text = lap.name if lap else ""


func _followed() -> MomentumRacer:
	if is_instance_valid(racer):
		return racer if racer.sim else null
	return _race.racers[0] if _race and _race.racers else null


func _state() -> SimGhostState:
	var followed := _followed()
	if lap == null or followed == null or followed.sim.finish_time != null:
		return null
	var timing: Object = followed.sim.timing
	if timing.sprint_over or not timing.whole_lap:
		return null
	return Ghosts.ghost_state(lap.samples, maxf(timing.elapsed - _race.lag(), 0.0))
