class_name MomentumControls
extends RefCounted
## Reads a player's inputs from the input map. Keys and sticks respond as they do in Blender.

const Keys := preload("sim/drivers/keys.gd")
const Sticks := preload("sim/drivers/sticks.gd")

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
	racer.steer = clampf(_key_steer + _stick("stick_left", "stick_right"), -1.0, 1.0)
	racer.pitch = _stick("stick_down", "stick_up")
	racer.throttle = _strength("throttle")
	racer.brake = _strength("brake")
	racer.hook = _is_held("hook")
	var air_brake := _stick("right_stick_left", "right_stick_right")
	racer.left_air_brake = maxf(float(_is_held("left_air_brake")), -air_brake)
	racer.right_air_brake = maxf(float(_is_held("right_air_brake")), air_brake)
	racer.wants_respawn = _is_held("respawn")


## Whether [param event] presses one of this player's controls, such as "camera".
func is_pressed_by(event: InputEvent, control: String) -> bool:
	return _actions[control].any(event.is_action_pressed)


## Whether [param event] presses any of this player's controls.
func is_used_by(event: InputEvent) -> bool:
	return _actions.keys().any(func(control: String) -> bool: return is_pressed_by(event, control))


## A stick's position from -1 to 1. The input map has already taken off the dead zone.
func _stick(negative: String, positive: String) -> float:
	return Sticks.steering(Sticks.live_travel(_strength(positive) - _strength(negative), 0.0))


func _strength(control: String) -> float:
	var strongest := 0.0
	for action: StringName in _actions[control]:
		strongest = maxf(strongest, Input.get_action_strength(action))
	return strongest


## Whether a control is down. A tap that began and ended between two ticks counts too.
func _is_held(control: String) -> bool:
	for action: StringName in _actions[control]:
		if Input.is_action_pressed(action) or Input.is_action_just_pressed(action):
			return true
	return false
