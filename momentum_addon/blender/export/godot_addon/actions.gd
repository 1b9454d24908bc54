class_name MomentumActions
## The actions of the input map that drive a racer.
##
## Each of the two players has a set, from [code]momentum_throttle_1[/code] to
## [code]momentum_respawn_2[/code]. An action that the project already has is left as it is.

const PLAYERS := 2
const DEAD_ZONE: float = preload("sim/drivers/sticks.gd").DEAD_ZONE
## Gamepads go to the players in turn, so a pad that was plugged in late still drives.
const PADS := 8

## Each player's key, by its place on a US keyboard.
const KEYS: Dictionary[String, Array] = {
	"throttle": [KEY_W, KEY_UP],
	"brake": [KEY_S, KEY_DOWN],
	"left": [KEY_A, KEY_LEFT],
	"right": [KEY_D, KEY_RIGHT],
	"left_air_brake": [KEY_Q, KEY_J],
	"right_air_brake": [KEY_E, KEY_L],
	"hook": [KEY_SPACE, KEY_K],
	"respawn": [KEY_R, KEY_ENTER],
	"camera": [KEY_C, KEY_M],
}
const BUTTONS: Dictionary[String, JoyButton] = {
	"left": JOY_BUTTON_DPAD_LEFT,
	"right": JOY_BUTTON_DPAD_RIGHT,
	"left_air_brake": JOY_BUTTON_LEFT_SHOULDER,
	"right_air_brake": JOY_BUTTON_RIGHT_SHOULDER,
	"hook": JOY_BUTTON_A,
	"respawn": JOY_BUTTON_Y,
	"camera": JOY_BUTTON_X,
}
## Each control's gamepad axis and direction. The sticks have actions of their own, since only keys
## are smoothed.
const AXES: Dictionary[String, Array] = {
	"throttle": [JOY_AXIS_TRIGGER_RIGHT, 1.0],
	"brake": [JOY_AXIS_TRIGGER_LEFT, 1.0],
	"stick_left": [JOY_AXIS_LEFT_X, -1.0],
	"stick_right": [JOY_AXIS_LEFT_X, 1.0],
	"stick_up": [JOY_AXIS_LEFT_Y, -1.0],
	"stick_down": [JOY_AXIS_LEFT_Y, 1.0],
	"right_stick_left": [JOY_AXIS_RIGHT_X, -1.0],
	"right_stick_right": [JOY_AXIS_RIGHT_X, 1.0],
}


static func of(control: String, player: int) -> StringName:
	return "momentum_%s_%d" % [control, player]


## Adds the driving actions that the input map lacks.
static func add_missing() -> void:
	for player in range(1, PLAYERS + 1):
		for control: String in KEYS.merged(AXES):
			add(of(control, player), _events(control, player))


## Adds an action, unless the input map has it.
static func add(action: StringName, events: Array[InputEvent]) -> void:
	if not InputMap.has_action(action):
		InputMap.add_action(action, DEAD_ZONE)
		for event in events:
			InputMap.action_add_event(action, event)


static func key(place: Key) -> InputEventKey:
	var event := InputEventKey.new()
	event.device = -1
	event.physical_keycode = place
	return event


## An event for a gamepad's button. A [param device] of -1 is any gamepad.
static func button(index: JoyButton, device := -1) -> InputEventJoypadButton:
	var event := InputEventJoypadButton.new()
	event.device = device
	event.button_index = index
	return event


static func axis(index: JoyAxis, way: float, device := -1) -> InputEventJoypadMotion:
	var event := InputEventJoypadMotion.new()
	event.device = device
	event.axis = index
	event.axis_value = way
	return event


## What is printed on an action's first key, on this keyboard.
static func key_name(action: StringName) -> String:
	for event in InputMap.action_get_events(action):
		if event is InputEventKey:
			var code: Key = event.physical_keycode
			if code and DisplayServer.get_name() not in ["headless", "web", "Android", "iOS"]:
				code = DisplayServer.keyboard_get_keycode_from_physical(code)
			return OS.get_keycode_string(code if code else event.keycode)
	return ""


static func _events(control: String, player: int) -> Array[InputEvent]:
	var events: Array[InputEvent] = []
	if control in KEYS:
		events.append(key(KEYS[control][player - 1]))
	for device in range(player - 1, PADS, PLAYERS):
		if control in BUTTONS:
			events.append(button(BUTTONS[control], device))
		if control in AXES:
			events.append(axis(AXES[control][0], AXES[control][1], device))
	return events
