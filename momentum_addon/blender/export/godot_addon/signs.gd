class_name MomentumSigns
extends MeshInstance3D
## The signs of one kind on the deck, which warn of a hard corner or a gap.

## The corners of the signs' triangles, three for each.
@export var corners := PackedVector3Array()
@export var color := Color.WHITE


func _ready() -> void:
	var arrays := []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = corners
	var triangles := ArrayMesh.new()
	triangles.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
	var material := StandardMaterial3D.new()
	material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	material.albedo_color = color
	mesh = triangles
	material_override = material
	cast_shadow = SHADOW_CASTING_SETTING_OFF
