extends Button
## A setting of the menu. Left and right change it, and so do a click and the accept key.

signal changed(value: Variant)

const Ink := preload("../hud/ink.gd")

var _values: Array
var _names: Array
var _index := 0
var _is_stick_over := false


## [param options] maps each value to the text that is shown for it.
func _init(label: String, options: Dictionary, value: Variant) -> void:
	name = label
	text = label
	alignment = HORIZONTAL_ALIGNMENT_LEFT
	_values = options.keys()
	_names = options.values()
	_index = maxi(_values.find(value), 0)


func _gui_input(event: InputEvent) -> void:
	var way := int(event.is_action_pressed(&"ui_right", true))
	way -= int(event.is_action_pressed(&"ui_left", true))
	if event is InputEventJoypadMotion and event.is_action(&"ui_left"):
		# A stick sends an event for every tremor. Only the first past the dead zone counts.
		var was_over := _is_stick_over
		_is_stick_over = way != 0
		accept_event()
		way = 0 if was_over else way
	elif event.is_pressed() and event is InputEventMouseButton:
		if event.button_index == MOUSE_BUTTON_LEFT:
			way = -1 if event.position.x < _middle() else 1
	elif event.is_action_pressed(&"ui_accept"):
		way = 1
	if way:
		accept_event()
		_index = posmod(_index + way, _values.size())
		queue_redraw()
		changed.emit(_values[_index])


func _draw() -> void:
	var unit := float(get_theme_font_size(&"font_size"))
	var middle := Vector2(_middle(), size.y / 2.0)
	Ink.write(self, _names[_index], middle + Vector2(0.0, 0.37 * unit), unit, Ink.YELLOW, 0.5)
	for way: float in [-1.0, 1.0]:
		var tip := middle + Vector2(way * 0.24 * size.x, 0.0)
		var arm := Vector2(-way, 1.0) * 0.3 * unit
		var arrow := PackedVector2Array([tip + arm, tip, tip + arm * Vector2(1.0, -1.0)])
		draw_polyline(arrow, Ink.CYAN if has_focus() else Ink.FAINT, 0.1 * unit, true)


func _middle() -> float:
	return 0.7 * size.x
