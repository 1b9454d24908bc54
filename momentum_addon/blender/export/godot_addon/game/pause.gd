extends "screen.gd"
## The pause menu, which pauses the race while it is shown.

signal restart_chosen
signal menu_chosen

const ChoiceRow := preload("choice_row.gd")
const Status := preload("../hud/status.gd")
const MomentumSavedPercent := preload("../saved_percent.gd")
const MomentumRumble := preload("rumble.gd")

const ACTION := &"momentum_pause"

var players: Array[MomentumRacer] = []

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
	span = Vector2(50.0, 0.0)
	dim()
	add_label(stage, "PAUSED", "Title", HORIZONTAL_ALIGNMENT_CENTER)
	var row := HBoxContainer.new()
	stage.add_child(row)
	var column := add_panel(row, 0.45)
	column.alignment = BoxContainer.ALIGNMENT_CENTER
	_resume = add_button(column, "Resume", hold.bind(false))
	add_button(column, "Restart", restart_chosen.emit)
	add_button(column, "Menu", menu_chosen.emit)
	_add_percent(column, "Sound", MomentumSound.chosen_volume)
	_add_percent(column, "Rumble", MomentumRumble.strength)
	_add_controls(add_panel(row))


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(ACTION) or (visible and event.is_action_pressed(&"ui_cancel")):
		get_viewport().set_input_as_handled()
		hold(not visible)


func _exit_tree() -> void:
	if visible:
		get_tree().paused = false


func hold(is_held: bool) -> void:
	visible = is_held
	get_tree().paused = is_held
	if is_held:
		_resume.grab_focus()


func _add_percent(column: Control, title: String, saved: MomentumSavedPercent) -> void:
	var row := ChoiceRow.new(title, MomentumSavedPercent.CHOICES, saved.percent())
	row.changed.connect(saved.choose)
	column.add_child(row)


## A row for each control: what it does, each player's keys, and the gamepad's.
func _add_controls(table: Control) -> void:
	var names := players.map(func(player: MomentumRacer) -> String: return player.sim.name)
	var heads: Array = [""] + (names if names.size() > 1 else ["Keyboard"]) + ["Gamepad"]
	var shares := heads.map(func(head: String) -> float: return 1.0 if head else 1.8)
	add_row(table, heads, shares, "Note")
	var controls := players.map(Status.controls)
	for row: int in controls[0].size():
		var keys := []
		for own: Array in controls:
			keys.append(own[row][1] if row < own.size() else "")
		add_row(table, [controls[0][row][0]] + keys + [controls[0][row][2]], shares)
