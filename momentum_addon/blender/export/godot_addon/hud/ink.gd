extends RefCounted
## The colors, lettering and shapes that the HUD and the menus share.

const CYAN := Color(0.1, 0.9, 1.0)
const PINK := Color(1.0, 0.2, 0.65)
const YELLOW := Color(1.0, 0.85, 0.2)
const GREEN := Color(0.3, 1.0, 0.5)
const RED := Color(1.0, 0.25, 0.2)
const WHITE := Color(0.95, 0.95, 1.0)
const FAINT := Color(0.72, 0.66, 0.88)
const NIGHT := Color(0.03, 0.01, 0.09)

const SLANT := 0.2

static var _font: FontVariation


## Godot's own font, slanted.
static func font() -> Font:
	if _font == null:
		_font = FontVariation.new()
		_font.base_font = ThemeDB.fallback_font
		_font.variation_embolden = 0.35
		_font.variation_transform = Transform2D(Vector2(1.0, SLANT), Vector2.DOWN, Vector2.ZERO)
	return _font


## Draws words on a baseline. An [param align] of 0 begins them there, and 1 ends them there.
static func write(
	canvas: CanvasItem, words: String, at: Vector2, height: float, color: Color, align := 0.0
) -> void:
	var pixels := maxi(roundi(height), 1)
	var left := HORIZONTAL_ALIGNMENT_LEFT
	at.x -= align * font().get_string_size(words, left, -1, pixels).x
	# The outline keeps it legible against a bright sky.
	var shade := Color(NIGHT, 0.9 * color.a)
	canvas.draw_string_outline(font(), at, words, left, -1, pixels, 4 + roundi(pixels / 7.0), shade)
	canvas.draw_string(font(), at, words, left, -1, pixels, color)


static func ring(item: CanvasItem, at: Vector2, radius: float, color: Color, width: float) -> void:
	item.draw_arc(at, radius, 0.0, TAU, 40, color, width, true)
