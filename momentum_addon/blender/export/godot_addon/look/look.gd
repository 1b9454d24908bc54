class_name MomentumLook
extends Node3D
## Makes a level look as it does in Blender.
##
## This is the root of each [code].look.tscn[/code], which holds the sky and the glow. Put it
## beside the level: it gives the moving shaders to every mesh under its parent.

const GROUP := &"momentum_looks"

## The shaders, by the names of the plain materials that they take the place of.
@export var materials: Dictionary[String, Material] = {}
## The author's own car, which a [MomentumVehicleModel] shows in place of the built-in body.
@export var car_body: PackedScene
## Adapts the environment and the level's lights to the renderer in use. Switch it off to keep
## settings of your own.
@export var suits_renderer := true

var _dressed_meshes: Dictionary[Mesh, Mesh] = {}
var _mirrored_shaders: Dictionary[Material, Material] = {}


## Makes a mesh's overrides outlive it. Godot frees them first, and then reports that they are gone.
static func hold_overrides(instance: MeshInstance3D) -> void:
	var surfaces := range(instance.get_surface_override_material_count())
	var overrides := surfaces.map(instance.get_surface_override_material)
	if overrides.count(null) < overrides.size():
		instance.set_meta(&"_overrides", overrides)


func _enter_tree() -> void:
	add_to_group(GROUP)


func _ready() -> void:
	dress(get_parent())
	if suits_renderer:
		_suit_renderer()


## Puts the shaders on a node and on all below it. Call it for what you add later. Shared
## resources, and materials that you have overridden, are left as they are.
func dress(node: Node) -> void:
	if node is MeshInstance3D:
		_dress_mesh(node as MeshInstance3D)
	elif node is MultiMeshInstance3D:
		_dress_copies(node as MultiMeshInstance3D)
	for child in node.get_children():
		dress(child)


func _suit_renderer() -> void:
	var environment := ($WorldEnvironment as WorldEnvironment).environment
	match RenderingServer.get_current_rendering_method():
		"forward_plus":
			environment.ssr_enabled = true  # the others would warn of it
		"gl_compatibility":
			# Its glow works on sRGB values, and would bleach the sun with Forward+'s numbers.
			environment.glow_hdr_threshold = 1.02
			environment.glow_hdr_scale = 0.4
			environment.glow_intensity = 2.2
			environment.glow_bloom = 0.03
			# It also adds a light that casts shadows in sRGB, which makes it twice too bright.
			for lamps in get_parent().find_children("Lights", "Node3D", true, false):
				for lamp: Light3D in lamps.find_children("*", "Light3D", false, false):
					lamp.shadow_enabled = false


func _dress_mesh(instance: MeshInstance3D) -> void:
	for surface in instance.get_surface_override_material_count():
		if not instance.get_surface_override_material(surface):
			instance.set_surface_override_material(surface, _shader_for(instance.mesh, surface))
	hold_overrides(instance)


# A MultiMesh has no overrides for single surfaces, so it gets a copy of its mesh.
func _dress_copies(instance: MultiMeshInstance3D) -> void:
	var plain: Mesh = instance.multimesh.mesh if instance.multimesh else null
	if not plain:
		return
	if plain not in _dressed_meshes:
		var mesh := plain
		for surface in plain.get_surface_count():
			var shader := _shader_for(plain, surface)
			if shader:
				mesh = plain.duplicate() if mesh == plain else mesh
				mesh.surface_set_material(surface, shader)
		_dressed_meshes[plain] = mesh
	if _dressed_meshes[plain] != plain:
		instance.multimesh = instance.multimesh.duplicate()
		instance.multimesh.mesh = _dressed_meshes[plain]


func _shader_for(mesh: Mesh, surface: int) -> Material:
	var plain := mesh.surface_get_material(surface) as BaseMaterial3D
	var shader: Material = materials.get(plain.resource_name) if plain else null
	if not (shader and mesh.resource_name.ends_with("_Mirrored")):
		return shader
	if shader not in _mirrored_shaders:
		_mirrored_shaders[shader] = shader.duplicate()
		_mirrored_shaders[shader].set(&"shader_parameter/is_mirrored", true)
	return _mirrored_shaders[shader]
