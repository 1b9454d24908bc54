class_name MomentumVehicleModel
extends Node3D
## A vehicle as a drive in Blender shows it, with its flames, trails, sparks and rope.
##
## It faces -Z, about the middle of its body. It only shows what it is told.

const Rig := preload("generated/rig.gd")
const HOLOGRAM := "generated/hologram.tscn"
const Trail := preload("../sim/race/trail.gd").SimTrail
const ON_FOOT := "on_foot"
const NEAREST_SPARKS := 4.0  # m from a camera; from the cockpit they would fill the view
const NEAREST_HOLOGRAM := 3.0  # m from a camera, within which a hologram is hidden
const HOLOGRAM_IN_SRGB := 0.25  # of its glow, in the renderer that adds layers up in sRGB
const HOLOGRAM_JETS := 0.15  # of its glow; their layers add up, and would hide the road

## Which vehicle it is.
@export_enum("Hover", "Arcade", "Flyer", "Monowheel", "On Foot") var kind := 0:
	set(value):
		kind = value
		_build()
## The racer's number, which gives the model its color.
@export var number := 0:
	set(value):
		number = value
		_build()
## Takes the place of the built-in body. By default it is that of the level's [MomentumLook].
@export var body: PackedScene:
	set(value):
		body = value
		_build()
## Unless this is transparent, the built-in body is shown as a hologram of this color.
@export var hologram := Color.TRANSPARENT:
	set(value):
		if value != hologram:
			hologram = value
			_build()
## The speed at which the trails have their usual length.
@export_custom(PROPERTY_HINT_NONE, "suffix:m/s") var top_speed := 110.0
## Switch it off for a view from the cockpit, which still shows the rope.
@export var body_visible := true

var _model: Node3D
var _body: Node3D
var _flames: Node3D  # null, as are the trails, on a vehicle without jets
var _trails: MeshInstance3D
var _sparks: MeshInstance3D
var _rope: Node3D
var _thrust := 0.0
var _speed := 0.0
var _anchor: Variant = null
var _scrape: Variant = null
var _trail := Trail.new()


## The color of a racer, as a HUD would draw it.
static func color_of(racer_number: int) -> Color:
	return Rig.COLORS[posmod(racer_number, Rig.COLORS.size())]


func _ready() -> void:
	process_priority = 1  # after whatever moves it, or the rope's end would trail its anchor
	_build()


func _process(_delta: float) -> void:
	_body.visible = body_visible
	if _flames:
		_show_jets()
	_sparks.visible = _scrape != null
	if _sparks.visible:
		_sparks.position = to_local(_scrape)
	var reach := Vector3.ZERO if _anchor == null else to_local(_anchor)
	_rope.visible = not reach.is_zero_approx()
	if _rope.visible:
		_rope.basis = _stretched(Quaternion(Vector3.FORWARD, reach.normalized()), reach.length())


## Sets the flames by the [param throttle], from 0 to 1, or to full while [param boost] is above
## 0, and the trails by the [param speed] in m/s.
func show_state(throttle: float, boost: float, speed: float) -> void:
	_thrust = 1.0 if boost > 0.0 else throttle
	_speed = speed


## Shows the rope to a global position, or none for [code]null[/code].
func show_rope(anchor: Variant) -> void:
	_anchor = anchor


## Shows sparks at a global position, or none for [code]null[/code].
func show_sparks(point: Variant) -> void:
	_scrape = point


func _build() -> void:
	if not is_node_ready():
		return
	if _model:
		_model.free()
	var folder: String = get_script().resource_path.get_base_dir()
	_model = (load("%s/generated/%s.tscn" % [folder, Rig.KINDS[kind]]) as PackedScene).instantiate()
	add_child(_model)
	for part: MeshInstance3D in _model.get_node("Parts").get_children():
		MomentumLook.hold_overrides(part)
		for surface in part.get_surface_override_material_count():
			var material := part.get_surface_override_material(surface) as ShaderMaterial
			if material.resource_local_to_scene:  # only the materials in a racer's color are
				material.set_shader_parameter(&"input_color", color_of(number))
	_body = _model.get_node("Parts/Body")
	_flames = _model.get_node_or_null("Parts/Flames")
	_trails = _model.get_node_or_null("Parts/Trails")
	_sparks = _model.get_node("Parts/Sparks")
	_sparks.visibility_range_begin = NEAREST_SPARKS
	_rope = _model.get_node("Parts/Rope")
	if hologram.a > 0.0:
		_make_hologram(load(folder.path_join(HOLOGRAM)))
	elif Rig.KINDS[kind] != ON_FOOT:
		_take_own_body()


func _make_hologram(scene: PackedScene) -> void:
	var holder := scene.instantiate() as MeshInstance3D
	var material := holder.material_override.duplicate() as ShaderMaterial
	holder.free()
	material.set_shader_parameter(&"input_color", hologram)
	var faint := material.duplicate() as ShaderMaterial
	var strength: float = material.get_shader_parameter(&"input_strength")
	if RenderingServer.get_current_rendering_method() == "gl_compatibility":
		strength *= HOLOGRAM_IN_SRGB
	material.set_shader_parameter(&"input_strength", strength)
	faint.set_shader_parameter(&"input_strength", HOLOGRAM_JETS * strength)
	for part: MeshInstance3D in _model.get_node("Parts").get_children():
		part.material_override = faint if part in [_flames, _trails] else material
		part.set_meta(&"_hologram", part.material_override)  # see MomentumLook.hold_overrides
		part.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
		if part != _rope:
			part.visibility_range_begin = NEAREST_HOLOGRAM


func _take_own_body() -> void:
	var look := get_tree().get_first_node_in_group(MomentumLook.GROUP) as MomentumLook
	var scene := body if body or not look else look.car_body
	if scene:
		_body.free()
		_body = scene.instantiate()
		_model.add_child(_body)
		if look:
			look.dress(_body)


func _show_jets() -> void:
	_flames.visible = body_visible
	_flames.scale.z = lerpf(Rig.IDLE_FLAME, Rig.FULL_FLAME, _thrust)
	_show_trails()


# Aims the trails at their end. Two blend shapes bow them through the point halfway there.
func _show_trails() -> void:
	var tail := _trails.global_position
	var nose := -global_basis.z.normalized()
	var shape := _trail.follow(
		[tail.x, tail.y, tail.z], [nose.x, nose.y, nose.z], _speed / top_speed
	)
	var to_own := global_basis.inverse()
	var end := to_own * Vector3(shape.end[0], shape.end[1], shape.end[2])
	_trails.visible = body_visible and not end.is_zero_approx()
	if _trails.visible:
		var turn := Quaternion(Vector3.BACK, end.normalized())
		var middle := to_own * Vector3(shape.middle[0], shape.middle[1], shape.middle[2])
		var bow := turn.inverse() * middle
		_trails.basis = _stretched(turn, end.length())
		_trails.set_blend_shape_value(0, bow.x)
		_trails.set_blend_shape_value(1, bow.y)


static func _stretched(turn: Quaternion, length: float) -> Basis:
	return Basis(turn) * Basis.from_scale(Vector3(1.0, 1.0, length))
