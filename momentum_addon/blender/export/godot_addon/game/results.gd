extends "screen.gd"
## The table at the end of a race. It fills in as the rest of the field finishes.

signal restart_chosen
signal menu_chosen
signal laps_chosen

const Tracks := preload("tracks.gd")
const Results := preload("../sim/race/results.gd")
const SimResultRow := Results.SimResultRow

const COLUMNS := {"": 0.3, "Racer": 1.6, "Time": 1.0, "Gap": 1.0, "Best Lap": 1.0}

var race: MomentumRace
## The records that were set, such as "New best lap".
var news := PackedStringArray()

var _rows: Array[HBoxContainer] = []


func _ready() -> void:
	span = Vector2(38.0, 0.0)
	dim()
	add_label(stage, Results.headline(race.sim), "Title", HORIZONTAL_ALIGNMENT_CENTER)
	var table := add_panel(stage)
	add_label(table, Tracks.title(race.document()), "Heading")
	_add_row(table, "Note")
	for racer: Object in race.sim.racers:
		_rows.append(_add_row(table, ""))
	if news:
		var label := add_label(table, "      ".join(news), "", HORIZONTAL_ALIGNMENT_CENTER)
		label.add_theme_color_override(&"font_color", Ink.GREEN)
	var buttons := HBoxContainer.new()
	table.add_child(buttons)
	add_button(buttons, "Race Again", restart_chosen.emit).grab_focus()
	add_button(buttons, "Menu", menu_chosen.emit)
	add_button(buttons, "Best Laps", laps_chosen.emit)
	_show_standings()


func _process(_delta: float) -> void:
	_show_standings()


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"ui_cancel"):
		get_viewport().set_input_as_handled()
		menu_chosen.emit()


func _show_standings() -> void:
	var results := Results.result_rows(race.sim)
	for place in _rows.size():
		var row: SimResultRow = results[place]
		var cells := [row.place, row.name, row.time, row.gap, row.best_lap]
		for column in cells.size():
			_rows[place].get_child(column).text = cells[column]
		_rows[place].modulate = Ink.YELLOW if row.racer < race.sim.players else Color.WHITE


static func _add_row(table: Control, style: String) -> HBoxContainer:
	var row := add_row(table, COLUMNS.keys(), COLUMNS.values(), style)
	for figure: Label in row.get_children().slice(2):
		figure.horizontal_alignment = HORIZONTAL_ALIGNMENT_RIGHT
	return row
