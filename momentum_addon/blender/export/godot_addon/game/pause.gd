extends "screen.gd"
## Holds the race while it is shown.

signal restart_chosen
signal menu_chosen

const ACTION := &"momentum_pause"
const PAD_HINT := """Gamepad     Triggers: Thrust, Brake     Stick: Steer     Bumpers: Air Brakes
A: Hook     Y: Respawn     X: Camera"""

var _resume: Button


func _ready() -> void:
	var events: Array[InputEvent] = [
		MomentumActions.key(KEY_ESCAPE),
		MomentumActions.key(KEY_P),
		MomentumActions.button(JOY_BUTTON_START),
	]
	MomentumActions.add(ACTION, events)
	process_mode = PROCESS_MODE_ALWAYS
	visible = false
	span = Vector2(44.0, 0.0)
	dim()
	add_label(stage, "PAUSED", "Title", HORIZONTAL_ALIGNMENT_CENTER)
	var row := HBoxContainer.new()
	stage.add_child(row)
	row.add_spacer(false)
	var column := add_panel(row)
	row.add_spacer(false)
	_resume = add_button(column, "Resume", hold.bind(false))
	add_button(column, "Restart", restart_chosen.emit)
	add_button(column, "Menu", menu_chosen.emit)


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(ACTION) or (visible and event.is_action_pressed(&"ui_cancel")):
		get_viewport().set_input_as_handled()
		hold(not visible)


func _exit_tree() -> void:
	if visible:
		get_tree().paused = false


## Lists the controls, with a line of keys for each player.
func add_hints(keys: PackedStringArray) -> void:
	for line in keys + PAD_HINT.split("\n"):
		add_label(stage, line, "Note", HORIZONTAL_ALIGNMENT_CENTER)


func hold(is_held: bool) -> void:
	visible = is_held
	get_tree().paused = is_held
	if is_held:
		_resume.grab_focus()
