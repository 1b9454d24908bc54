extends Node
## Rumbles the gamepad that its parent, a player's racer, is driven with.

const SimRumble := preload("../sim/race/rumble.gd").SimRumble
const MomentumSavedPercent := preload("../saved_percent.gd")

const NO_GAMEPAD := -1
const LEVELS := 16.0  # each change is a message to the gamepad, and too many of them queue up

static var strength := MomentumSavedPercent.new("user://momentum/rumble")

var _device := NO_GAMEPAD
var _rumble: SimRumble
var _motors := Vector2.ZERO  # the light and the heavy, as they were last set

@onready var _racer: MomentumRacer = get_parent()


func _ready() -> void:
	_racer.race.stepped.connect(_follow)


func _input(event: InputEvent) -> void:
	if _racer.controls and _racer.controls.is_used_by(event):
		var is_gamepad := event is InputEventJoypadButton or event is InputEventJoypadMotion
		var device := event.device if is_gamepad else NO_GAMEPAD
		if device != _device:
			_set_motors(Vector2.ZERO)
			_device = device
			_rumble = null


func _notification(what: int) -> void:
	if what in [NOTIFICATION_PAUSED, NOTIFICATION_EXIT_TREE]:
		_set_motors(Vector2.ZERO)


func _follow() -> void:
	if _device == NO_GAMEPAD:
		return
	if _rumble == null or _rumble.racer != _racer.sim:
		_rumble = SimRumble.new(_racer.sim)
	_rumble.follow(_racer.race.events)
	var motors := Vector2(_rumble.light, _rumble.heavy) * strength.percent() / 100.0
	_set_motors(motors.snappedf(1.0 / LEVELS))


func _set_motors(motors: Vector2) -> void:
	if motors == _motors:
		return
	_motors = motors
	if motors:
		Input.start_joy_vibration(_device, motors.x, motors.y)
	else:
		Input.stop_joy_vibration(_device)
