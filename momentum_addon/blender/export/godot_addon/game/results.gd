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
	_fill(_add_row(table, "Note"), COLUMNS.keys())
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
	var players := order.filter(func(racer: MomentumRacer): return racer.controls != null)
	if order.size() == 1 or players.is_empty():
		return "FINISH"
	if players.size() > 1:
		var verb := "WINS" if players[0] == order[0] else "IS AHEAD"
		return "%s %s" % [players[0].sim.name.to_upper(), verb]
	var place := order.find(players[0]) + 1
	return "YOU WIN" if place == 1 else Ink.ordinal(place).to_upper() + " PLACE"


func _show_standings() -> void:
	var order := race.standings()
	for place in mini(order.size(), _rows.size()):
		var sim := order[place].sim
		var time := "Out" if sim.has_retired else "Racing"
		var gap := ""
		if sim.finish_time != null:
			time = Ink.clock(sim.finish_time)
			gap = "+%.2f" % (sim.finish_time - order[0].sim.finish_time) if place else ""
		var best := Ink.clock(sim.lap_times.min()) if sim.lap_times else ""
		_fill(_rows[place], [str(place + 1), sim.name, time, gap, best])
		_rows[place].modulate = Ink.YELLOW if order[place].controls else Color.WHITE


static func _add_row(table: Control, style: String) -> HBoxContainer:
	var row := HBoxContainer.new()
	table.add_child(row)
	for share: float in COLUMNS.values():
		var align := HORIZONTAL_ALIGNMENT_RIGHT if row.get_child_count() > 1 else 0
		add_label(row, "", style, align).size_flags_stretch_ratio = share
	return row


static func _fill(row: Control, cells: Array) -> void:
	for column in cells.size():
		row.get_child(column).text = cells[column]
