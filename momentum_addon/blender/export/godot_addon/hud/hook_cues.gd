extends RefCounted
## Draws the anchors, the moment to let go, and what a swing gained or a wall cost.

const Ink := preload("ink.gd")
const Callouts := preload("../sim/race/callouts.gd")
const SimCallout := Callouts.SimCallout
const Kind := Callouts.SimCalloutKind
const SLING_WINDOW: float = preload("../sim/vehicles/hook.gd").SLING_WINDOW

const MARKED := 3.0  # s at top speed beyond the hook's range, within which an anchor is marked
const HEIGHT := 0.36  # the ring's share of the way down the view, near where the road leads
const RING := 2.3  # units
const CLOSING := 3.2  # units a second at which the outer ring shrinks to the inner
const WARNING := 1.2  # s before the moment to let go, at which the outer ring appears
const FADE := 0.4  # s
const CORNER := 10.0  # units from each corner, where the figures are, that an arrow keeps out of
const BELOW_ROWS := 0.8  # units from the end of a list in a corner down to an arrow's middle
const ARROW: Array[Vector2] = [Vector2(-1.1, 1.2), Vector2(0.4, 0.0), Vector2(-1.1, -1.2)]
const VERDICTS: Dictionary[int, Array] = {
	Kind.SWING: ["", Ink.YELLOW],
	Kind.RELEASE: ["", Ink.YELLOW],
	Kind.PERFECT: ["PERFECT", Ink.GREEN],
	Kind.GOOD: ["GOOD", Ink.GREEN],
	Kind.EARLY: ["EARLY", Ink.YELLOW],
	Kind.LATE: ["LATE", Ink.YELLOW],
	Kind.CUT: ["ROPE CUT", Ink.RED],
	Kind.WALL: ["WALL", Ink.RED],
}


## Draws a diamond on each nearby anchor. The aimed and the next anchor get a ring, or an arrow if
## they are out of view. [param aim] is the anchor that the hook holds or would catch.
## [param list_ends] has the units from the top to the end of the text at the left and the right.
static func draw_anchors(
	hud: Control,
	racer: MomentumRacer,
	aim: Object,
	camera: Camera3D,
	unit: float,
	list_ends: Vector2
) -> void:
	var sim := racer.sim
	if not sim.vehicle.has_hook:
		return
	var coming: Object = Callouts.coming_anchor(sim, aim)
	var near: float = sim.vehicle.tuning.hook_range + MARKED * sim.vehicle.tuning.top_speed
	var to_hud := hud.size / camera.get_viewport().get_visible_rect().size
	for anchor: Object in sim.course.anchors:
		var point := racer.race.to_global(anchor.position)
		if point.distance_to(racer.global_position) > near:
			continue
		var color := Ink.YELLOW if anchor == aim else Ink.PINK
		var matters := anchor == aim or anchor == coming
		var is_held: bool = anchor == sim.hook.anchor
		var width := unit * (0.2 if anchor == aim else 0.12)
		if camera.is_position_in_frustum(point):
			var place := camera.unproject_position(point) * to_hud
			hud.draw_arc(place, 0.4 * unit, 0.0, TAU, 5, color, 0.12 * unit, true)
			if matters:
				Ink.ring(hud, place, (0.8 if is_held else 1.3) * unit, color, width)
		elif matters:
			var edge := _edge_toward(hud.size, camera.to_local(point), unit, list_ends)
			for back: float in [0.0, 0.9] if is_held else [0.0]:
				var arrow := edge.translated_local(Vector2(-back, 0.0)) * PackedVector2Array(ARROW)
				hud.draw_polyline(arrow, color, 1.4 * width, true)


static func draw_callout(hud: Control, racer: MomentumRacer, unit: float) -> void:
	var middle := hud.size * Vector2(0.5, HEIGHT)
	var seconds: float = racer.sim.hook.release_in + racer.race.lag()
	if -SLING_WINDOW < seconds and seconds < WARNING:
		var color := Ink.YELLOW if seconds > 0.0 else Ink.RED
		if absf(seconds) < SLING_WINDOW / 2.0:
			color = Ink.GREEN
		var outer := (RING + CLOSING * seconds) * unit
		Ink.ring(hud, middle, RING * unit, _faded(Ink.WHITE, WARNING - seconds), 0.12 * unit)
		Ink.ring(hud, middle, outer, _faded(color, WARNING - seconds), 0.25 * unit)
	var callout: SimCallout = racer.actor.callouts.current
	if callout:
		var color := _faded(VERDICTS[callout.kind][1], callout.left)
		if roundi(callout.change) > 0 or callout.kind == Kind.WALL:
			var change := "%+d" % roundi(callout.change)
			Ink.write(hud, change, middle + Vector2(0.0, 0.7 * unit), 1.9 * unit, color, 0.5)
		if seconds > WARNING:  # and so there is no ring
			var words: String = VERDICTS[callout.kind][0]
			Ink.write(hud, words, middle - Vector2(0.0, 1.5 * unit), 1.7 * unit, color, 0.5)


## A place at the view's edge, turned toward a point in the camera's space. For a point behind,
## that is the shorter way around.
static func _edge_toward(
	size: Vector2, point: Vector3, unit: float, list_ends: Vector2
) -> Transform2D:
	var way := Vector2(point.x, -point.y).normalized()
	way = way if way else Vector2.DOWN
	var edge := (size / 2.0 - Vector2.ONE * 1.2 * unit).maxf(1.0)
	var shares := way.abs() / edge
	var axis := shares.max_axis_index()
	var free := (size / 2.0 - Vector2.ONE * CORNER * unit).maxf(0.0)
	free[axis] = edge[axis]
	var place := size / 2.0 + (way / shares[axis]).clamp(-free, free)
	if axis == Vector2.AXIS_X:
		place.y = maxf(place.y, (list_ends[int(way.x > 0.0)] + BELOW_ROWS) * unit)
	return Transform2D(way.angle(), Vector2(unit, unit), 0.0, place)


static func _faded(color: Color, seconds: float) -> Color:
	return Color(color, minf(seconds / FADE, 1.0))
