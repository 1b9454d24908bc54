extends Control
## A track from above, fitted to this control. It is drawn again only when the track or the size
## changes.

const Ink := preload("ink.gd")

const POINTS := 300  # along the main line
const FILL := 0.88  # of the control, which leaves room for the glow and the cars

var color := Ink.WHITE

var _lines: Array[PackedVector2Array] = []
var _finish := Vector2.ZERO
var _across := Vector2.ZERO
var _bounds := Rect2()


func _init() -> void:
	mouse_filter = MOUSE_FILTER_IGNORE


func _draw() -> void:
	if _lines.is_empty():
		return
	var fit := _fit()
	var width := maxf(minf(size.x, size.y) / 90.0, 1.5)
	for stroke: Array in [
		[Color(Ink.NIGHT, 0.5), 4.5], [Color(Ink.PINK, 0.35), 2.6], [color, 1.0]
	]:
		for line in _lines:
			draw_polyline(fit * line, stroke[0], stroke[1] * width, true)
	var half := _across * width * 3.0
	draw_line(fit * _finish - half, fit * _finish + half, Ink.YELLOW, width * 1.3, true)


## Shows what a track JSON holds, or nothing if that is empty.
func show_track(document: Dictionary) -> void:
	_lines = []
	queue_redraw()
	if document.is_empty():
		return
	var stride := 1 + floori(document.paths[0].position.size() / float(POINTS))
	for path: Dictionary in document.paths:
		_add_path(path, stride)
	_finish = _from_above(document.finish.position)
	_across = _from_above(document.finish.forward).orthogonal().normalized()
	_bounds = Rect2(_finish, Vector2.ZERO)
	for line in _lines:
		for point in line:
			_bounds = _bounds.expand(point)


## Where a point of the level is on the map. One that is far off stays at its edge.
func place_of(point: Vector3) -> Vector2:
	return (_fit() * Vector2(point.x, point.z)).clamp(Vector2.ZERO, size)


func _fit() -> Transform2D:
	var scales := FILL * size / _bounds.size.max(Vector2.ONE)
	var zoom := minf(scales.x, scales.y)
	return Transform2D(0.0, Vector2(zoom, zoom), 0.0, size / 2.0 - _bounds.get_center() * zoom)


func _add_path(path: Dictionary, stride: int) -> void:
	var line := PackedVector2Array()
	var last: int = path.position.size() - 1
	for row: int in range(0, last, stride) + [last]:
		var is_gap: bool = path.gaps.any(_covers.bind(path.distance[row]))
		if not is_gap:
			line.append(_from_above(path.position[row]))
		if is_gap or row == last:
			if line.size() > 1:
				_lines.append(line)
			line = PackedVector2Array()


static func _covers(gap: Dictionary, distance: float) -> bool:
	if gap.from < gap.to:
		return gap.from < distance and distance < gap.to
	return gap.from < distance or distance < gap.to


static func _from_above(point: Array) -> Vector2:
	return Vector2(point[0], point[2])
