class_name MomentumHud
extends Control
## Shows the times, place, speed, map and hook's cues of the racer that a camera follows.
##
## It fills its parent, which must cover the camera's view.

const Ink := preload("ink.gd")
const Status := preload("status.gd")
const HookCues := preload("hook_cues.gd")
const TrackMap := preload("track_map.gd")
const Tuning := preload("../sim/base/tuning.gd")
const Callouts := preload("../sim/race/callouts.gd")
const Results := preload("../sim/race/results.gd")
const SimCallout := Callouts.SimCallout
const FALLEN: float = preload("../sim/vehicles/monowheel.gd").FALLEN

const OVER_THE_TOP := 1.01  # of top speed; nearer to it, the color would flicker
const SEGMENTS := 29  # of the speed bar, of which 20 are below top speed
const MAP_SIZE := 8.0  # units
const KEYS_SHOWN := 3.0  # s after the start

## The camera whose racer is shown. If it is empty, the HUD takes the current camera.
@export var camera: MomentumCamera

## The seconds into the best lap at each gate. A faster lap takes its place.
var best_splits: Array = []

var _racer: MomentumRacer
var _rival: Array = []  # the best lap, as it was when the last gate was passed
var _ghost_splits: Dictionary[int, Array] = {}  # each ghost's splits then, by its instance id
var _aim: Object
var _keys := ""
var _unit := 1.0  # px
var _map := TrackMap.new()


func _init() -> void:
	mouse_filter = MOUSE_FILTER_IGNORE
	_map.show_behind_parent = true
	add_child(_map, false, INTERNAL_MODE_FRONT)


func _ready() -> void:
	set_anchors_and_offsets_preset(PRESET_FULL_RECT)


func _physics_process(_delta: float) -> void:
	# Here and not while drawing, since the hook's sight asks the physics server.
	if is_instance_valid(_racer) and _racer.sim.vehicle.has_hook:
		var hook: Object = _racer.sim.hook
		_aim = hook.anchor if hook.anchor else hook.target(_racer.sim.vehicle.body)


func _process(_delta: float) -> void:
	var subject := _camera().subject() if _camera() else null
	if subject != _racer and (subject == null or subject.sim):
		_follow(subject)
	_unit = maxf(minf(minf(size.x / 44.0, size.y / 20.5), sqrt(size.x * size.y) / 44.0), 4.0)
	_map.size = Vector2.ONE * MAP_SIZE * _unit
	_map.position = Vector2(0.7 * _unit, size.y - (MAP_SIZE + 0.7) * _unit)
	queue_redraw()


func _draw() -> void:
	if not (is_instance_valid(_racer) and _camera()):
		return
	_draw_times()
	var list_ends := Vector2(_draw_ghosts(), _draw_standings())
	if _racer.sim.finish_time == null:
		HookCues.draw_anchors(self, _racer, _aim, _camera(), _unit, list_ends)
		HookCues.draw_callout(self, _racer, _unit)
	_draw_speed()
	_draw_cars()
	if _racer.sim.kind == Tuning.SimVehicleKind.MONOWHEEL:
		_draw_lean()
	var notice := Status.notice(_racer)
	if notice:
		var drop := 0.15 * size.y / _unit + 0.6 * notice.height
		_write(notice.words, Vector2(0.5, 0.0), Vector2(0.0, drop), notice.height, notice.color)
	if _racer.race.time < KEYS_SHOWN:
		_write(_keys, Vector2(0.5, 1.0), Vector2(0.0, -0.3), 0.7, Ink.WHITE)


func _camera() -> MomentumCamera:
	return camera if is_instance_valid(camera) else get_viewport().get_camera_3d() as MomentumCamera


func _follow(racer: MomentumRacer) -> void:
	if is_instance_valid(_racer):
		_racer.gate_passed.disconnect(_on_gate_passed)
		_racer.lap_completed.disconnect(_on_lap_completed)
	_racer = racer
	_map.show_track(racer.race.document() if racer else {})
	if racer:
		racer.gate_passed.connect(_on_gate_passed)
		racer.lap_completed.connect(_on_lap_completed)
		_keys = Status.keys(racer) if racer.controls else ""


func _on_gate_passed(_seconds: float) -> void:
	_rival = best_splits
	_ghost_splits.clear()
	for ghost in MomentumGhost.all_in(_racer.race):
		_ghost_splits[ghost.get_instance_id()] = ghost.lap.splits


func _on_lap_completed(seconds: float) -> void:
	if seconds in _racer.sim.lap_times and (best_splits.is_empty() or seconds < best_splits[-1]):
		best_splits = _racer.sim.timing.lap_splits[-1]


## Draws text at an [param offset] in units from a [param corner], aligned to that side.
func _write(words: String, corner: Vector2, offset: Vector2, height: float, color: Color) -> void:
	Ink.write(self, words, corner * size + offset * _unit, height * _unit, color, corner.x)


func _draw_times() -> void:
	var finish: Variant = _racer.sim.finish_time
	var seconds: float = _racer.sim.timing.elapsed if finish == null else finish
	_write(Status.title(_racer), Vector2.ZERO, Vector2(1.0, 2.0), 1.4, Ink.PINK)
	_write(Results.clock(seconds), Vector2.ZERO, Vector2(1.0, 4.1), 2.0, Ink.WHITE)
	var drop := 5.5
	for line in Status.times(_racer, best_splits, _rival):
		_write(line.words, Vector2.ZERO, Vector2(1.0, drop), 0.85, line.color)
		drop += 1.2


## Draws each ghost's name, and its time or the gap to it at the sector that has just ended.
## Returns the units from the top to where another row would stand.
func _draw_ghosts() -> float:
	var drop := 9.3
	for ghost in MomentumGhost.all_in(_racer.race):
		var gap := Status.gap(_racer, _ghost_splits.get(ghost.get_instance_id(), []))
		var words := gap.words if gap else Results.clock(ghost.lap.time)
		_write(words, Vector2.ZERO, Vector2(1.0, drop), 0.75, gap.color if gap else Ink.FAINT)
		_write(ghost.lap.name, Vector2.ZERO, Vector2(4.2, drop), 0.75, ghost.color)
		drop += 1.0
	return drop


func _draw_speed() -> void:
	var vehicle: Object = _racer.sim.vehicle
	var speed := _racer.velocity.length()
	var pace: float = speed / vehicle.tuning.top_speed
	var color := Ink.YELLOW if vehicle.boost or vehicle.surge or pace > OVER_THE_TOP else Ink.CYAN
	var callout: SimCallout = _racer.actor.callouts.current
	if callout and callout.kind == Callouts.SimCalloutKind.WALL:
		color = Ink.RED if callout.left > Callouts.SHOWN / 2.0 else color
	_write(str(roundi(speed)), Vector2.ONE, Vector2(-3.5, -2.8), 3.6, color)
	_write("m/s", Vector2.ONE, Vector2(-1.2, -2.8), 1.1, color)
	for segment in SEGMENTS:
		var at := (segment + 0.5) / SEGMENTS * Tuning.MAX_PACE
		var foot := size + Vector2(-12.0 + 0.37 * segment, -1.0) * _unit
		var top := foot + Vector2(Ink.SLANT, -1.0) * (1.2 if at > 1.0 else 0.8) * _unit
		var lit := Ink.PINK if at > 1.0 else color
		draw_line(foot, top, lit if at < pace else Color(Ink.FAINT, 0.22), 0.22 * _unit, true)
	var strip := Status.strip(_racer)
	if strip:
		_write(strip.words, Vector2.ONE, Vector2(-12.8, -1.0), strip.height, strip.color)


## Draws the rider from the side, facing right, since a lean hardly shows from behind.
func _draw_lean() -> void:
	var hub := size - Vector2(5.5, 7.5) * _unit
	var reach := 3.5 * _unit
	var lean: float = _racer.sim.vehicle.lean
	var color := Ink.RED if absf(lean) > FALLEN / 2.0 else Ink.GREEN
	draw_arc(hub, reach, -PI / 2.0 - FALLEN, -PI / 2.0 + FALLEN, 16, Ink.FAINT, 0.1 * _unit, true)
	draw_line(hub, hub + Vector2.UP.rotated(lean) * reach, color, 0.25 * _unit, true)
	Ink.write(self, "Back", hub - Vector2(_unit, 0.0), 0.75 * _unit, Ink.FAINT, 1.0)
	Ink.write(self, "Forward", hub + Vector2(_unit, 0.0), 0.75 * _unit, Ink.FAINT)


## Draws the place and the racers. Returns the units from the top to where another row would stand.
func _draw_standings() -> float:
	var order := _racer.race.standings()
	if order.size() < 2:
		return 0.0
	var corner := Vector2.RIGHT
	_write(str(order.find(_racer) + 1), corner, Vector2(-3.0, 3.6), 3.4, Ink.YELLOW)
	_write("/%d" % order.size(), corner, Vector2(-1.1, 3.6), 1.5, Ink.WHITE)
	var drop := 5.0
	for racer in order:
		var color := MomentumVehicleModel.color_of(racer.number)
		var bar := Rect2(size.x - 1.3 * _unit, (drop - 0.7) * _unit, 0.25 * _unit, 0.8 * _unit)
		draw_rect(bar, color)
		var shade := color if racer == _racer else Ink.WHITE
		_write(Status.standing(racer), corner, Vector2(-1.7, drop), 0.75, shade)
		drop += 1.05
	return drop


func _draw_cars() -> void:
	var to_level := _racer.race.placement.affine_inverse()
	for ghost in MomentumGhost.all_in(_racer.race):
		if ghost.visible:
			var at := _map.position + _map.place_of(to_level * ghost.global_position)
			Ink.ring(self, at, 0.22 * _unit, ghost.color, 0.08 * _unit)
	for racer: MomentumRacer in _racer.race.racers + [_racer]:
		var place := _map.position + _map.place_of(to_level * racer.global_position)
		var radius := (0.3 if racer == _racer else 0.18) * _unit
		var rim := Ink.WHITE if racer == _racer else Ink.NIGHT
		draw_circle(place, radius + 0.08 * _unit, rim, true, -1.0, true)
		draw_circle(place, radius, MomentumVehicleModel.color_of(racer.number), true, -1.0, true)
