extends VBoxContainer
## A line to type a name in. For a gamepad it opens a grid of letters.

signal changed(text: String)

const Screen := preload("../screen.gd")
const Names := preload("../../sim/laps/names.gd")

const LETTERS := "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-.!"
const COLUMNS := 13

var line := LineEdit.new()

var _keys := VBoxContainer.new()
var _grid := GridContainer.new()


## [param usual] is the name that is used while the line is empty.
func _init(label: String, text: String, usual: String) -> void:
	var row := HBoxContainer.new()
	add_child(row)
	Screen.add_label(row, label).size_flags_stretch_ratio = 0.35
	line.text = text
	line.placeholder_text = usual
	line.max_length = Names.MAX_NAME
	line.select_all_on_focus = true
	line.context_menu_enabled = false
	line.size_flags_horizontal = SIZE_EXPAND_FILL
	line.text_changed.connect(changed.emit)
	line.gui_input.connect(_on_line_input)
	row.add_child(line)
	_add_keys()


func _input(event: InputEvent) -> void:
	if _keys.visible and event.is_action_pressed(&"ui_cancel"):
		get_viewport().set_input_as_handled()
		_close_keys()


func _add_keys() -> void:
	_keys.visible = false
	add_child(_keys)
	_grid.columns = COLUMNS
	_keys.add_child(_grid)
	for letter in LETTERS:
		var key := Screen.add_button(_grid, letter, func() -> void: pass)
		key.pressed.connect(func() -> void: _put(line.text + key.text))
	var row := HBoxContainer.new()
	_keys.add_child(row)
	Screen.add_button(row, "Case", _change_case)
	Screen.add_button(row, "Space", func() -> void: _put(line.text + " "))
	Screen.add_button(row, "Erase", func() -> void: _put(line.text.left(-1)))
	Screen.add_button(row, "Done", _close_keys)


func _on_line_input(event: InputEvent) -> void:
	var is_up := event.is_action_pressed(&"ui_up")
	if event is InputEventJoypadButton and event.is_action_pressed(&"ui_accept"):
		line.accept_event()
		_keys.visible = true
		(_grid.get_child(0) as Control).grab_focus.call_deferred()
	elif line.is_editing() and (is_up or event.is_action_pressed(&"ui_down")):
		line.accept_event()  # or it would only move the caret
		var next := line.find_valid_focus_neighbor(SIDE_TOP if is_up else SIDE_BOTTOM)
		if next:
			next.grab_focus()
	elif event is InputEventKey and event.is_pressed() and not line.is_editing():
		# A line that the arrows have reached would wait for Enter.
		if event.unicode >= KEY_SPACE or event.keycode == KEY_BACKSPACE:
			line.edit()


func _put(text: String) -> void:
	line.text = text
	changed.emit(line.text)


func _change_case() -> void:
	var is_upper: bool = _grid.get_child(0).text == LETTERS[0]
	for key: Button in _grid.get_children():
		key.text = key.text.to_lower() if is_upper else key.text.to_upper()


func _close_keys() -> void:
	_keys.visible = false
	line.grab_focus()
