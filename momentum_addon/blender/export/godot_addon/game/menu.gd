extends "screen.gd"
## Lists the project's tracks, and starts a race on one.

const Tracks := preload("tracks.gd")
const Choices := preload("choices.gd")
const ChoiceRow := preload("choice_row.gd")
const MomentumLapTable := preload("laps/lap_table.gd")
const MomentumLapScreen := preload("laps/lap_screen.gd")
const MomentumLapDelivery := preload("laps/lap_delivery.gd")
const Notice := preload("notice.gd")
const Results := preload("../sim/race/results.gd")
const TrackMap := preload("../hud/track_map.gd")
const Kind := preload("../sim/base/tuning.gd").SimVehicleKind

const LAPS: Array[int] = [1, 2, 3, 4, 5, 7, 10, 20]
const SKILLS := {0.4: "Easy", 0.6: "Medium", 0.85: "Hard", 1.0: "Expert"}
const HINT := "Arrows or stick: Choose        Enter or A: Accept        Esc or B: Back"

var _buttons: Dictionary[String, Button] = {}
var _unnamed: Array[String] = []  # still listed by their files' names
var _document := {}
var _table: MomentumLapTable
var _delivery: MomentumLapDelivery  # the latest; it keeps the scene of its race loaded
var _map := TrackMap.new()
var _title: Label
var _about: Label
var _best: Label
var _ghosts: Label
var _go: Button
var _laps: Button
var _quit: Button


func _ready() -> void:
	span.y = 34.0
	var logo := add_label(stage, "MOMENTUM", "Logo", HORIZONTAL_ALIGNMENT_CENTER)
	logo.size_flags_vertical = SIZE_EXPAND_FILL
	logo.size_flags_stretch_ratio = 0.45
	logo.vertical_alignment = VERTICAL_ALIGNMENT_CENTER
	var columns := HBoxContainer.new()
	columns.size_flags_vertical = SIZE_EXPAND_FILL
	stage.add_child(columns)
	_add_tracks(add_panel(columns, 0.8))
	_add_preview(add_panel(columns, 1.15))
	_add_choices(add_panel(columns, 1.05))
	add_label(stage, HINT, "Note", HORIZONTAL_ALIGNMENT_CENTER)
	add_child(Notice.new())
	get_window().files_dropped.connect(_take_laps)
	for button: Button in _buttons.values():
		button.focus_neighbor_right = _go.get_path()
	if _buttons:
		_buttons.get(Choices.track, _buttons.values()[0]).grab_focus()
	else:
		_title.text = "No tracks"
		_about.text = "Export one from Blender, with the game target."
		_go.disabled = true
		_laps.disabled = true
		_go.grab_focus()


## Reads one track's name in each frame, since a track JSON is large.
func _process(_delta: float) -> void:
	if _unnamed:
		var path: String = _unnamed.pop_front()
		var data := Tracks.document(path)
		if data:
			_buttons[path].text = Tracks.title(data)


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"ui_cancel") and _buttons:
		_buttons[Choices.track].grab_focus()


func _add_tracks(column: Control) -> void:
	add_label(column, "TRACK", "Heading")
	var list := add_list(column)
	var group := ButtonGroup.new()
	_unnamed = Tracks.find()
	for path in _unnamed:
		var button := add_button(list, Tracks.stem(path), func() -> void: _go.grab_focus())
		button.alignment = HORIZONTAL_ALIGNMENT_LEFT
		button.toggle_mode = true
		button.button_group = group
		button.focus_entered.connect(_choose_track.bind(path))
		_buttons[path] = button


func _add_preview(column: Control) -> void:
	_title = add_label(column, "", "Heading")
	_about = add_label(column, "", "Note")
	_map.color = Ink.CYAN
	_map.size_flags_vertical = SIZE_EXPAND_FILL
	column.add_child(_map)
	_best = add_label(column, "", "", HORIZONTAL_ALIGNMENT_CENTER)
	_best.name = "Best"
	_best.add_theme_color_override(&"font_color", Ink.YELLOW)
	_ghosts = add_label(column, "", "Note", HORIZONTAL_ALIGNMENT_CENTER)


func _add_choices(column: Control) -> void:
	add_label(column, "SETUP", "Heading")
	var vehicles := {Choices.OWN_VEHICLE: "Track's Own"}
	for kind: String in Kind:
		if Kind[kind] != Kind.ON_FOOT:
			vehicles[Kind[kind]] = kind.capitalize()
	var bots := _numbers(range(MomentumRace.GRID_SIZE))
	for row: Array in [
		["Players", {1: "One", 2: "Two"}],
		["Vehicle", vehicles],
		["Laps", _numbers(LAPS)],
		["Bots", bots],
		["Skill", SKILLS],
	]:
		var setting: String = row[0].to_lower()
		var choice := ChoiceRow.new(row[0], row[1], (Choices as GDScript).get(setting))
		choice.changed.connect(_choose.bind(setting))
		column.add_child(choice)
	(column as BoxContainer).add_spacer(false)
	_go = add_button(column, "RACE", _start)
	_go.theme_type_variation = &"Go"
	var row := HBoxContainer.new()
	column.add_child(row)
	_laps = add_button(row, "Best Laps", _show_laps)
	_laps.size_flags_stretch_ratio = 1.5
	_go.focus_neighbor_bottom = _laps.get_path()
	_quit = add_button(row, "Quit", get_tree().quit)
	link(_laps, _quit)
	_quit.visible = not OS.has_feature("web")


func _choose_track(path: String) -> void:
	Choices.track = path
	_buttons[path].button_pressed = true
	_go.focus_neighbor_left = _buttons[path].get_path()
	_laps.focus_neighbor_left = _go.focus_neighbor_left
	_document = Tracks.document(path)
	_map.show_track(_document)
	_title.text = Tracks.title(_document) if _document else Tracks.stem(path)
	_about.text = "Its track JSON is missing, damaged or old. Export it again."
	_go.disabled = _document.is_empty()
	_laps.disabled = _go.disabled
	if _document:
		var main: Dictionary = _document.paths[0]
		var length: float = _document.finish.distance - _document.start.distance
		_about.text = "%s  ·  %.2f km  ·  %s" % [
			"Circuit" if main.closed else "Sprint",
			(main.length if main.closed else length) / 1000.0,
			str(_document.car.handling).capitalize(),
		]
	_read_table()


func _choose(value: Variant, setting: String) -> void:
	(Choices as GDScript).set(setting, value)
	if setting == "vehicle":
		_read_table()
	else:
		_show_best()


func _read_table() -> void:
	_table = null
	if _document:
		var car := Tracks.car(_document)
		if Choices.vehicle != Choices.OWN_VEHICLE:
			car.handling = Choices.vehicle
		_table = MomentumLapTable.new(_document, car)
	_show_best()


func _show_best() -> void:
	_best.text = ""
	_ghosts.text = ""
	if _table == null:
		return
	var names := _table.ghosts().map(func(id: String) -> String: return _table.lap(id).name)
	_ghosts.text = "Ghosts: " + ", ".join(names) if names else ""
	var best := _table.best_times()
	var is_circuit: bool = _document.paths[0].closed
	if best.lap() == INF:
		_best.text = "No best time yet"
		return
	_best.text = ("Best lap  " if is_circuit else "Best time  ") + Results.clock(best.lap())
	if is_circuit and Choices.laps > 1 and best.race(Choices.laps) < INF:
		var time := Results.clock(best.race(Choices.laps))
		_best.text += "      %d laps  %s" % [Choices.laps, time]


func _show_laps() -> void:
	var screen := MomentumLapScreen.new(_table, _title.text)
	screen.files_chosen.connect(_take_laps)
	screen.closed.connect(_show_best)
	screen.cover(self)


func _take_laps(paths: PackedStringArray) -> void:
	_delivery = MomentumLapDelivery.new(paths)
	Notice.say(_delivery.report())
	if _delivery.track:
		_delivery.choose_its_race()
		_start()


func _start() -> void:
	_go.text = "LOADING"
	_go.disabled = true
	for frame in 2:  # so that the word is drawn
		await get_tree().process_frame
		if not is_inside_tree():  # a lap was dropped meanwhile, and its race has begun
			return
	Choices.are_made = true
	if get_tree().change_scene_to_file(Choices.track) != OK:
		_about.text = "This track cannot be loaded. Export it again."
		_go.text = "RACE"


static func _numbers(values: Array) -> Dictionary:
	var names := {}
	for value: int in values:
		names[value] = str(value)
	return names
