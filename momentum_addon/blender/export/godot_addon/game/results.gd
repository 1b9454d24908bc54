extends "screen.gd"
## The table at the end of a race. It fills in as the rest of the field finishes.

signal restart_chosen
signal menu_chosen

const Tracks := preload("tracks.gd")

const COLUMNS := {"": 0.3, "Racer": 1.6, "Time": 1.0, "Gap": 1.0, "Best Lap": 1.0}

var race: MomentumRace
## Such as "New best lap".
var news := PackedStringArray()

var _rows: Array[HBoxContainer] = []


func _ready() -> void:
	span = Vector2(38.0, 0.0)
	dim()
	add_label(stage, _headline(), "Title", HORIZONTAL_ALIGNMENT_CENTER)
	var table := add_panel(stage)
	add_label(table, Tracks.title(race.document()), "Heading")
	_add_row(table, "Note")
	for racer in race.racers:
		_rows.append(_add_row(table, ""))
	if news:
		var label := add_label(table, "      ".join(news), "", HORIZONTAL_ALIGNMENT_CENTER)
		label.add_theme_color_override(&"font_color", Ink.GREEN)
	var buttons := HBoxContainer.new()
	table.add_child(buttons)
	add_button(buttons, "Race Again", restart_chosen.emit).grab_focus()
	add_button(buttons, "Menu", menu_chosen.emit)
	_show_standings()


func _process(_delta: float) -> void:
	_show_standings()


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"ui_cancel"):
		get_viewport().set_input_as_handled()
		menu_chosen.emit()


func _headline() -> String:
	var order := race.standings()
	var players := order.filter(race.players().has)
	if order.size() == 1 or players.is_empty():
		return "FINISH"
	if players.size() > 1:
		var verb: String = "WINS" if players[0] == order[0] else "BEATS " + players[1].sim.name
		return "%s %s" % [players[0].sim.name.to_upper(), verb.to_upper()]
	var place := order.find(players[0]) + 1
	return "YOU WIN" if place == 1 else Ink.ordinal(place).to_upper() + " PLACE"


func _show_standings() -> void:
	var order := race.standings()
	var winning: Variant = order[0].sim.finish_time if order else null
	for place in mini(order.size(), _rows.size()):
		var sim := order[place].sim
		var time := "Out" if sim.has_retired else "Racing"
		var gap := ""
		if sim.finish_time != null:
			time = Ink.clock(sim.finish_time)
			var behind: float = snappedf(sim.finish_time, 0.01) - snappedf(winning, 0.01)
			gap = "+%.2f" % behind if place else ""
		var best := Ink.clock(sim.lap_times.min()) if sim.lap_times else ""
		var cells := [str(place + 1), sim.name, time, gap, best]
		for column in cells.size():
			_rows[place].get_child(column).text = cells[column]
		_rows[place].modulate = Ink.YELLOW if order[place].controls else Color.WHITE


static func _add_row(table: Control, style: String) -> HBoxContainer:
	var row := add_row(table, COLUMNS.keys(), COLUMNS.values(), style)
	for figure: Label in row.get_children().slice(2):
		figure.horizontal_alignment = HORIZONTAL_ALIGNMENT_RIGHT
	return row
