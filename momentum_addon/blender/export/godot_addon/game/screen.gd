extends Control
## A menu that fills the window, and scales with it whatever the project's stretch mode.

const Ink := preload("../hud/ink.gd")

const STAGE := Vector2(64.0, 36.0)  # units that always fit in the window
## The height in units, and the color, of each style of label.
const LABELS: Dictionary[StringName, Array] = {
	&"Title": [3.6, Ink.WHITE],
	&"Logo": [5.5, Ink.WHITE],
	&"Heading": [1.5, Ink.CYAN],
	&"Note": [0.8, Ink.FAINT],
}

## Holds the content. It is centered, and [member span] units large.
var stage := VBoxContainer.new()
var span := Vector2(58.0, 32.0)


func _init() -> void:
	auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED  # names are plain text
	set_anchors_preset(PRESET_FULL_RECT)
	add_child(stage)
	resized.connect(_fit)
	ready.connect(_fit)
	_give_gamepad(&"ui_accept", JOY_BUTTON_A)
	_give_gamepad(&"ui_cancel", JOY_BUTTON_B)


## Darkens the race behind it.
func dim() -> void:
	var shade := ColorRect.new()
	shade.color = Color(Ink.NIGHT, 0.6)
	shade.set_anchors_preset(PRESET_FULL_RECT)
	add_child(shade)
	move_child(shade, 0)


## Adds a label. [param style] is a key of [constant LABELS], or is empty.
static func add_label(parent: Node, words: String, style := "", align := 0) -> Label:
	var label := Label.new()
	label.text = words
	label.theme_type_variation = style
	label.horizontal_alignment = align as HorizontalAlignment
	label.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	label.size_flags_horizontal = SIZE_EXPAND_FILL
	parent.add_child(label)
	return label


static func add_button(parent: Node, words: String, action: Callable) -> Button:
	var button := Button.new()
	button.name = words.to_pascal_case().validate_node_name().lpad(1, "_")
	button.text = words
	button.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	button.size_flags_horizontal = SIZE_EXPAND_FILL
	button.pressed.connect(action)
	parent.add_child(button)
	return button


## Adds a row of labels, whose widths are in these [param shares], and returns it.
static func add_row(table: Node, cells: Array, shares: Array, style := "") -> HBoxContainer:
	var row := HBoxContainer.new()
	table.add_child(row)
	for column in cells.size():
		add_label(row, cells[column], style).size_flags_stretch_ratio = shares[column]
	return row


## Adds a panel, and returns the column inside it. [param share] is its stretch ratio.
static func add_panel(parent: Node, share := 1.0) -> VBoxContainer:
	var panel := PanelContainer.new()
	panel.size_flags_horizontal = SIZE_EXPAND_FILL
	panel.size_flags_stretch_ratio = share
	var column := VBoxContainer.new()
	panel.add_child(column)
	parent.add_child(panel)
	return column


## Makes left and right go between two buttons. Godot might choose a wider one above them.
static func link(left: Control, right: Control) -> void:
	left.focus_neighbor_right = left.get_path_to(right)
	right.focus_neighbor_left = right.get_path_to(left)


## Returns a column that scrolls, and takes the room that is left.
static func add_list(parent: Node) -> VBoxContainer:
	var scroll := ScrollContainer.new()
	scroll.horizontal_scroll_mode = ScrollContainer.SCROLL_MODE_DISABLED
	scroll.follow_focus = true
	scroll.size_flags_vertical = SIZE_EXPAND_FILL
	parent.add_child(scroll)
	var margin := MarginContainer.new()
	margin.size_flags_horizontal = SIZE_EXPAND_FILL
	scroll.add_child(margin)
	var list := VBoxContainer.new()
	margin.add_child(list)
	return list


## Gives a menu action a gamepad button if it has none, as Godot's defaults do not.
static func _give_gamepad(action: StringName, button: JoyButton) -> void:
	for event in InputMap.action_get_events(action):
		if event is InputEventJoypadButton:
			return
	InputMap.action_add_event(action, MomentumActions.button(button))


func _fit() -> void:
	var unit := maxf(minf(size.x / STAGE.x, size.y / STAGE.y), 2.0)
	theme = _theme(unit)
	stage.set_anchors_preset(PRESET_CENTER)
	stage.grow_horizontal = GROW_DIRECTION_BOTH
	stage.grow_vertical = GROW_DIRECTION_BOTH
	for side: Side in [SIDE_LEFT, SIDE_TOP, SIDE_RIGHT, SIDE_BOTTOM]:
		stage.set_offset(side, span[side % 2] * unit * (-0.5 if side < SIDE_RIGHT else 0.5))


static func _theme(unit: float) -> Theme:
	var style := Theme.new()
	style.default_font = Ink.font()
	style.default_font_size = roundi(unit)
	style.set_color(&"font_color", &"Label", Ink.WHITE)
	for kind in LABELS:
		style.set_type_variation(kind, &"Title" if kind == &"Logo" else &"Label")
		style.set_font_size(&"font_size", kind, roundi(LABELS[kind][0] * unit))
		style.set_color(&"font_color", kind, LABELS[kind][1])
	style.set_color(&"font_outline_color", &"Note", Ink.NIGHT)
	style.set_constant(&"outline_size", &"Note", roundi(0.4 * unit))
	style.set_color(&"font_outline_color", &"Title", Ink.PINK)
	style.set_constant(&"outline_size", &"Title", roundi(0.4 * unit))
	style.set_color(&"font_shadow_color", &"Title", Color(Ink.NIGHT, 0.75))
	style.set_constant(&"shadow_outline_size", &"Title", roundi(1.1 * unit))
	style.set_constant(&"separation", &"VBoxContainer", roundi(0.4 * unit))
	style.set_constant(&"separation", &"HBoxContainer", roundi(unit))
	var panel := _box(unit, Color(Ink.NIGHT, 0.88), Color(Ink.PINK, 0.8), 1.0)
	panel.set_corner_radius_all(roundi(0.4 * unit))
	style.set_stylebox(&"panel", &"PanelContainer", panel)
	for side: StringName in [&"margin_left", &"margin_right"]:
		style.set_constant(side, &"MarginContainer", roundi(0.4 * unit))
	_style_buttons(style, unit)
	return style


static func _style_buttons(style: Theme, unit: float) -> void:
	var looks: Dictionary[StringName, StyleBoxFlat] = {
		&"normal": _box(unit, Color(0.4, 0.25, 0.8, 0.22), Color.TRANSPARENT, 0.4),
		&"hover": _box(unit, Color(0.5, 0.3, 0.9, 0.4), Color.TRANSPARENT, 0.4),
		&"pressed": _box(unit, Color(Ink.PINK, 0.55), Color.TRANSPARENT, 0.4),
		&"hover_pressed": _box(unit, Color(Ink.PINK, 0.7), Color.TRANSPARENT, 0.4),
		&"disabled": _box(unit, Color(0.4, 0.25, 0.8, 0.1), Color.TRANSPARENT, 0.4),
		&"focus": _box(unit, Color.TRANSPARENT, Ink.CYAN, 0.4),
	}
	looks[&"focus"].draw_center = false
	for state in looks:
		looks[state].skew = Vector2(Ink.SLANT, 0.0)
		looks[state].content_margin_left = unit
		looks[state].content_margin_right = unit
		style.set_stylebox(state, &"Button", looks[state])
	style.set_color(&"font_color", &"Button", Ink.WHITE)
	style.set_color(&"font_focus_color", &"Button", Ink.CYAN)
	style.set_type_variation(&"Row", &"Button")  # whose colored cells would be lost on pink
	var lit := looks[&"hover"].duplicate() as StyleBoxFlat
	lit.bg_color.a = 0.55
	style.set_stylebox(&"pressed", &"Row", lit)
	style.set_stylebox(&"hover_pressed", &"Row", lit)
	style.set_stylebox(&"normal", &"LineEdit", looks[&"normal"])
	style.set_stylebox(&"focus", &"LineEdit", looks[&"focus"])
	style.set_color(&"font_color", &"LineEdit", Ink.YELLOW)
	style.set_type_variation(&"Go", &"Button")
	style.set_font_size(&"font_size", &"Go", roundi(1.7 * unit))
	style.set_color(&"font_focus_color", &"Go", Ink.WHITE)
	style.set_stylebox(&"normal", &"Go", looks[&"pressed"])
	style.set_stylebox(&"hover", &"Go", looks[&"hover_pressed"])


static func _box(unit: float, fill: Color, edge: Color, margin: float) -> StyleBoxFlat:
	var box := StyleBoxFlat.new()
	box.bg_color = fill
	box.set_content_margin_all(margin * unit)
	if edge.a:
		box.border_color = edge
		box.set_border_width_all(maxi(roundi(0.1 * unit), 1))
		box.shadow_color = Color(edge, 0.18)
		box.shadow_size = roundi(0.45 * unit)
	return box
