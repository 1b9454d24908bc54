extends "../screen.gd"
## Shows a track's table of best laps, in which the player chooses ghosts, and saves and loads laps.

signal closed
signal files_chosen(paths: PackedStringArray)

const MomentumLapTable := preload("lap_table.gd")
const MomentumNameField := preload("name_field.gd")
const PlayerNames := preload("player_names.gd")
const Choices := preload("../choices.gd")
const Tracks := preload("../tracks.gd")
const Results := preload("../../sim/race/results.gd")

const COLUMNS := {"": 0.25, "Name": 2.4, "Time": 0.9, "Gap": 0.8, "Ghost": 0.9}
const BUTTON_SHARE := 0.19  # of a lap's width, for each of the two buttons beside it
const CELL_MARGIN := 0.03  # of a lap's width
const DIALOG_SHARE := 0.8  # of the window
const HINT := (
	"Choose up to %d laps to race as ghosts. To add a friend's, drop it on the window."
	% MomentumLapTable.MAX_GHOSTS
)

## Where the player last saved or loaded a lap.
static var _last_folder := ""

var _table: MomentumLapTable
var _title: String
var _list: VBoxContainer
var _toggles: Dictionary[String, Button] = {}
var _note: Label
var _back: Button
var _is_by_gamepad := false


func _init(table: MomentumLapTable, title: String) -> void:
	super()
	name = "BestLaps"
	_table = table
	_title = title


## Shows this screen in place of another's content, until it is closed.
func cover(covered: Control) -> void:
	var focused := covered.get_viewport().gui_get_focus_owner()
	covered.stage.hide()
	covered.add_child(self)
	await closed
	queue_free()
	covered.stage.show()
	if focused:
		focused.grab_focus()


func _ready() -> void:
	span = Vector2(50.0, 34.0)
	add_label(stage, "BEST LAPS", "Title", HORIZONTAL_ALIGNMENT_CENTER)
	var column := add_panel(stage)
	(column.get_parent() as Control).size_flags_vertical = SIZE_EXPAND_FILL
	var vehicle: String = MomentumLapFiles.Conditions.VEHICLES[_table.vehicle]
	add_label(column, "%s  ·  %s" % [_title, vehicle], "Heading")
	_list = add_list(column)
	_note = add_label(column, _first_note(), "Note")
	_note.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	_note.text_overrun_behavior = TextServer.OVERRUN_NO_TRIMMING
	_add_name(column, 1, "Your Name")
	if Choices.players > 1 or _table.lap(_table.id_of(2)):
		_add_name(column, 2, "Second Player")
	var buttons := HBoxContainer.new()
	column.add_child(buttons)
	var loader := add_button(buttons, "Load Lap", _load)
	loader.visible = not OS.has_feature("web")
	_back = add_button(buttons, "Back", closed.emit)
	link(loader, _back)
	_fill()


func _input(event: InputEvent) -> void:
	if event.is_pressed() and event is not InputEventJoypadMotion:
		_is_by_gamepad = event is InputEventJoypadButton


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"ui_cancel"):
		closed.emit()
	if event is InputEventKey or event is InputEventJoypadButton:  # Backspace would restart
		get_viewport().set_input_as_handled()


func _first_note() -> String:
	var own := INF
	for id in _table.ids():
		own = minf(own, _table.lap(id).time) if id.begins_with(_table.OWN) else own
	if _table.faults:
		return "A lap that was kept here is left out. " + _table.faults.values()[0]
	var best := _table.best_times().lap()
	if best < own - 0.001:
		return "Your best time, %s, has no ghost. %s" % [Results.clock(best), HINT]
	return HINT


func _add_name(column: Control, player: int, label: String) -> void:
	var usual := PlayerNames.USUAL[player - 1]
	var field := MomentumNameField.new(label, PlayerNames.chosen(player), usual)
	field.changed.connect(_rename.bind(player))
	column.add_child(field)


func _rename(text: String, player: int) -> void:
	PlayerNames.choose(player, text)
	_show_cells()


func _fill() -> void:
	for row in _list.get_children():
		_list.remove_child(row)
		row.queue_free()
	_toggles.clear()
	var ids := _table.ids()
	if ids.is_empty():
		add_label(_list, "No laps yet", "", HORIZONTAL_ALIGNMENT_CENTER)
		_back.grab_focus()
		return
	var head := _add_line()
	var room := Control.new()
	room.size_flags_horizontal = SIZE_EXPAND_FILL
	head.add_child(room)
	_add_cells(room, "Note")
	for button in 2:
		add_label(head, "", "Note").size_flags_stretch_ratio = BUTTON_SHARE
	for id in ids:
		_add_lap(id)
	_show_cells()
	_toggles[ids[0]].grab_focus()


func _add_line() -> HBoxContainer:
	var line := HBoxContainer.new()
	_list.add_child(line)
	return line


func _add_lap(id: String) -> void:
	var line := _add_line()
	_toggles[id] = add_button(line, "", _toggle.bind(id))
	_toggles[id].toggle_mode = true
	_toggles[id].theme_type_variation = &"Row"
	_add_cells(_toggles[id], "")
	var save := add_button(line, "Save", _save.bind(id))
	save.disabled = OS.has_feature("web")
	var remove := add_button(line, "Remove", func() -> void: pass)
	remove.pressed.connect(_remove.bind(id, remove))
	remove.focus_exited.connect(remove.set_text.bind("Remove"))
	for button: Button in [save, remove]:
		button.size_flags_stretch_ratio = BUTTON_SHARE


static func _add_cells(parent: Control, style: String) -> void:
	var row := add_row(parent, COLUMNS.keys(), COLUMNS.values(), style)
	row.mouse_filter = MOUSE_FILTER_IGNORE
	row.set_anchor_and_offset(SIDE_LEFT, CELL_MARGIN, 0.0)
	row.set_anchor_and_offset(SIDE_RIGHT, 1.0 - CELL_MARGIN, 0.0)
	row.set_anchor_and_offset(SIDE_BOTTOM, 1.0, 0.0)
	for figure: Label in row.get_children().slice(2):
		figure.horizontal_alignment = HORIZONTAL_ALIGNMENT_RIGHT


func _show_cells() -> void:
	var ids := _toggles.keys()
	var ghosts := _table.ghosts()
	var own := [_table.id_of(1), _table.id_of(2)]
	for place in ids.size():
		var id: String = ids[place]
		var lap := _table.lap(id)
		var gap := Results.gap_text(lap.time, _table.lap(ids[0]).time) if place else ""
		var racing := "Racing" if id in ghosts else "Off"
		var words := [str(place + 1), lap.name, Results.clock(lap.time), gap, racing]
		var cells := _toggles[id].get_child(0).get_children()
		for column in cells.size():
			cells[column].text = words[column]
			cells[column].modulate = Ink.YELLOW if id in own else Color.WHITE
		cells[-1].modulate = MomentumGhost.COLORS[ghosts.find(id)] if id in ghosts else Ink.FAINT
		_toggles[id].set_pressed_no_signal(id in ghosts)
		var remove: Button = _toggles[id].get_parent().get_child(-1)
		remove.disabled = id in own
		remove.focus_mode = FOCUS_NONE if id in own else FOCUS_ALL
		remove.modulate.a = 0.0 if id in own else 1.0


func _toggle(id: String) -> void:
	_table.choose(id, id not in _table.ghosts())
	_show_cells()


## Removes a lap on the second press of its button.
func _remove(id: String, button: Button) -> void:
	if button.text == "Remove":
		button.text = "Really?"
	else:
		_table.remove(id)
		_fill()


func _save(id: String) -> void:
	var dialog := _dialog("Save Lap", FileDialog.FILE_MODE_SAVE_FILE)
	var time := Results.clock(_table.lap(id).time).replace(":", "m").replace(".", "s")
	dialog.current_file = "%s %s%s" % [Tracks.stem(Choices.track), time, _table.EXTENSION]
	dialog.file_selected.connect(_save_as.bind(id))
	dialog.popup_centered_ratio(DIALOG_SHARE)
	if _is_by_gamepad:
		dialog.get_ok_button().grab_focus.call_deferred()


func _save_as(path: String, id: String) -> void:
	_last_folder = path.get_base_dir()
	var fault := _table.save(id, path)
	_note.text = fault if fault else "Saved as " + path


func _load() -> void:
	var dialog := _dialog("Load Lap", FileDialog.FILE_MODE_OPEN_FILE)
	dialog.file_selected.connect(
		func(path: String) -> void:
			_last_folder = path.get_base_dir()
			files_chosen.emit([path])
	)
	dialog.popup_centered_ratio(DIALOG_SHARE)


func _dialog(title: String, mode: FileDialog.FileMode) -> FileDialog:
	var dialog := FileDialog.new()
	dialog.access = FileDialog.ACCESS_FILESYSTEM
	dialog.file_mode = mode
	dialog.title = title
	dialog.use_native_dialog = not _is_by_gamepad  # a native one ignores gamepads
	dialog.add_filter("*" + _table.EXTENSION, "Momentum Laps")
	var folder := _last_folder if _last_folder else OS.get_system_dir(OS.SYSTEM_DIR_DOWNLOADS)
	if DirAccess.dir_exists_absolute(folder):
		dialog.current_dir = folder
	dialog.canceled.connect(dialog.queue_free)
	dialog.window_input.connect(
		func(event: InputEvent) -> void:  # Godot closes it only for Esc
			if event is InputEventJoypadButton and event.is_action_pressed(&"ui_cancel"):
				dialog.queue_free()
	)
	dialog.file_selected.connect(dialog.queue_free.unbind(1))
	var layer := CanvasLayer.new()  # so that the dialog does not inherit the screen's theme
	dialog.tree_exited.connect(layer.queue_free)
	layer.add_child(dialog)
	add_child(layer)
	return dialog
