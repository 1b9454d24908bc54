@tool
class_name MomentumCamera
extends Camera3D
## Follows a [MomentumRacer] as Blender's drive does, and reacts to its hits, landings and boosts.

const Views := preload("sim/race/camera.gd")
const SimShot := Views.SimShot

## The racer to follow. If it is empty, the camera follows its parent.
@export var racer: MomentumRacer:
	set(value):
		racer = value
		update_configuration_warnings()
@export_enum("Chase", "Cockpit", "Top-Down") var view := 0
## How strongly the camera reacts to hits, landings and boosts.
@export_range(0.0, 2.0) var shake := 1.0

var _followed: MomentumRacer
var _before: Transform3D
var _now: Transform3D
var _zooms := Vector2.ONE  # in the previous tick and in this one


func _init() -> void:
	far = 30000.0
	near = 0.3
	keep_aspect = KEEP_WIDTH


func _ready() -> void:
	if Engine.is_editor_hint():
		return
	top_level = true
	physics_interpolation_mode = Node.PHYSICS_INTERPOLATION_MODE_OFF
	process_priority = -5  # after the race, and before whatever looks through it
	for warning in _get_configuration_warnings():
		push_error("Momentum: %s: %s" % [name, warning])
	_process(0.0)  # a scene is drawn once before it is processed


func _process(_delta: float) -> void:
	var followed := subject()
	if Engine.is_editor_hint() or followed == null or followed.sim == null:
		return
	if followed != _followed:
		_let_go()
		_followed = followed
		followed.moved.connect(_take_shot)
		_take_shot(true)
	var fraction := Engine.get_physics_interpolation_fraction()
	global_transform = _before.interpolate_with(_now, fraction)
	fov = rad_to_deg(2.0 * atan(1.0 / lerpf(_zooms.x, _zooms.y, fraction)))


func _exit_tree() -> void:
	_let_go()


func _unhandled_input(event: InputEvent) -> void:
	var followed := subject()
	if followed and followed.controls and followed.controls.is_pressed_by(event, "camera"):
		next_view()


func _get_configuration_warnings() -> PackedStringArray:
	if subject() == null:
		return ["Set Racer, or make this camera a child of a MomentumRacer."]
	return []


func next_view() -> void:
	view = (view + 1) % Views.SimView.FREE
	if is_instance_valid(_followed):
		_take_shot(true)


## The racer that it follows, or null.
func subject() -> MomentumRacer:
	return racer if is_instance_valid(racer) else get_parent() as MomentumRacer


func _take_shot(is_cut: bool) -> void:
	var actor := _followed.actor
	actor.shake = shake
	actor.film(true)
	var shot: SimShot = actor.shot(view, _followed.race.share)
	var pose := _followed.race.placement * MomentumAxes.to_transform(shot.pose)
	var picture := get_viewport().get_visible_rect().size.max(Vector2.ONE)
	var zoom: float = shot.zoom(picture.aspect())
	_before = pose if is_cut else _now
	_now = pose
	_zooms = Vector2(zoom if is_cut else _zooms.y, zoom)
	# On a split screen, the other player must still see the car.
	if _followed.model and get_viewport() == _followed.get_viewport():
		_followed.model.body_visible = not (current and view == Views.SimView.COCKPIT)


func _let_go() -> void:
	if is_instance_valid(_followed):
		_followed.moved.disconnect(_take_shot)
		if _followed.model:
			_followed.model.body_visible = true
	_followed = null
