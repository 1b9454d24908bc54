extends "../answering.gd"
## Runs the function that the question names, and answers with what it noted.

var question: Dictionary
var noted := {}

var _down := {}


func _initialize() -> void:
	question = read_question()
	await process_frame
	for step: String in question.run:
		await call(step)
	reply(noted, false)


func frames(count: int) -> void:
	for frame in count:
		await process_frame


func open(scene: String) -> void:
	change_scene_to_file(scene)
	await frames(3)


## What it types is left out, as on a keyboard with another layout; but menus go by that.
func key(place: Key, is_down: bool) -> void:
	if _down.get(place, false) != is_down:
		_down[place] = is_down
		var event := InputEventKey.new()
		event.physical_keycode = place
		event.keycode = place if place & KEY_SPECIAL else KEY_NONE
		event.pressed = is_down
		Input.parse_input_event(event)


func tap(places: Array[Key]) -> void:
	for place in places:
		for is_down: bool in [true, false]:
			key(place, is_down)
			await frames(2)


func button(index: JoyButton, is_down: bool, device := 0) -> void:
	var event := InputEventJoypadButton.new()
	event.device = device
	event.button_index = index
	event.pressed = is_down
	Input.parse_input_event(event)
	await frames(2)


func click(buttons: Array[JoyButton], device := 0) -> void:
	for index in buttons:
		await button(index, true, device)
		await button(index, false, device)


func axis(index: JoyAxis, value: float, device := 0) -> void:
	var event := InputEventJoypadMotion.new()
	event.device = device
	event.axis = index
	event.axis_value = value
	Input.parse_input_event(event)
	await frames(2)


## The words of the labels and buttons that are shown.
func words() -> Array:
	var shown := current_scene.find_children("*", "Control", true, false).filter(
		func(node: Control): return (node is Label or node is Button) and node.is_visible_in_tree()
	)
	return shown.map(func(node: Control): return node.text)


func list(vector: Vector3) -> Array:
	return [vector.x, vector.y, vector.z]
