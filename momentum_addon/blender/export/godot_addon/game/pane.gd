extends TextureRect
## One player's half of a split screen.

const Ink := preload("../hud/ink.gd")

var view := SubViewport.new()


## [param half] is 0 for the top and 1 for the bottom.
func _init(half: int) -> void:
	anchor_right = 1.0
	anchor_bottom = (half + 1) / 2.0
	anchor_top = half / 2.0
	expand_mode = EXPAND_IGNORE_SIZE
	view.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	add_child(view)


func _ready() -> void:
	texture = view.get_texture()
	view.msaa_3d = get_viewport().msaa_3d
	view.anisotropic_filtering_level = get_viewport().anisotropic_filtering_level


## Sizes the view in pixels. A SubViewportContainer would be blurred in a project that stretches its
## canvas.
func _process(_delta: float) -> void:
	view.size = Vector2i(size * get_viewport().get_final_transform().get_scale()).maxi(2)


func _unhandled_input(event: InputEvent) -> void:
	view.push_input(event)


func _draw() -> void:
	if anchor_top:
		draw_rect(Rect2(0.0, 0.0, size.x, maxf(size.y / 120.0, 2.0)), Ink.NIGHT)
