extends "screen.gd"
## A message across the top of the window, which disappears by itself. It outlasts a change of
## scene.

const SHOWN := 3.0  # s, and as long again for every CHARACTERS characters
const CHARACTERS := 80.0

static var _words := ""
static var _left := 0.0  # s

var _label: Label


static func say(words: String) -> void:
	_words = words
	_left = SHOWN * (1.0 + words.length() / CHARACTERS)


func _ready() -> void:
	name = "Notice"
	process_mode = PROCESS_MODE_ALWAYS
	z_index = 1
	span = Vector2(38.0, 35.0)
	_label = add_label(add_panel(stage), "", "", HORIZONTAL_ALIGNMENT_CENTER)
	_label.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	_label.text_overrun_behavior = TextServer.OVERRUN_NO_TRIMMING
	propagate_call(&"set_mouse_filter", [MOUSE_FILTER_IGNORE])
	_process(0.0)


func _process(delta: float) -> void:
	_left -= minf(delta, 0.1)  # loading a scene does not count
	visible = _left > 0.0
	_label.text = _words
