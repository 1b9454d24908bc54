class_name MomentumControls
extends RefCounted
## Reads a player's inputs from the input map, with keys smoothed as they are in Blender.

const Keys := preload("sim/drivers/keys.gd")

var _actions: Dictionary[String, Array] = {}
var _key_steer := 0.0


## [param players] lists whose actions count, from 1. A player who is alone has both sets.
func _init(players: Array[int]) -> void:
	MomentumActions.add_missing()
	for control: String in MomentumActions.KEYS.merged(MomentumActions.AXES):
		_actions[control] = []
		for player in players:
			_actions[control].append(MomentumActions.of(control, player))


## Sets a racer's inputs. Call it once for each step of the simulation.
func drive(racer: MomentumRacer) -> void:
	_key_steer = Keys.smoothed(_key_steer, int(_is_held("right")) - int(_is_held("left")))
	var stick := _strength("stick_right") - _strength("stick_left")
	racer.steer = clampf(_key_steer + stick, -1.0, 1.0)
	racer.pitch = _strength("stick_up") - _strength("stick_down")
	racer.throttle = _strength("throttle")
	racer.brake = _strength("brake")
	racer.hook = _is_held("hook")
	racer.left_air_brake = _is_held("left_air_brake")
	racer.right_air_brake = _is_held("right_air_brake")
	racer.wants_respawn = _is_held("respawn")


## Whether [param event] presses one of this player's controls, such as "camera".
func is_pressed_by(event: InputEvent, control: String) -> bool:
	return _actions[control].any(event.is_action_pressed)


func _strength(control: String) -> float:
	var strongest := 0.0
	for action: StringName in _actions[control]:
		strongest = maxf(strongest, Input.get_action_strength(action))
	return strongest


## A tap that began and ended between two ticks counts too.
func _is_held(control: String) -> bool:
	for action: StringName in _actions[control]:
		if Input.is_action_pressed(action) or Input.is_action_just_pressed(action):
			return true
	return false
