# SPDX-License-Identifier: MIT
@tool
extends EditorScenePostImport
## Merges each group of copies in a Momentum level into one MultiMesh, and sharpens its textures.
##
## Only the editor runs this, as it imports the level. Without it, each copy is a node.
## It must raise no warning, since a project may treat those as errors.

const PLAIN_FILTER: int = BaseMaterial3D.TEXTURE_FILTER_LINEAR_WITH_MIPMAPS


func _post_import(scene: Node) -> Object:
	for shown: MeshInstance3D in scene.find_children("*", "MeshInstance3D"):
		_sharpen(shown.mesh)
	for group: Node in scene.find_children("Copies_*", "", false):
		var copies: Array[Node] = group.find_children("*", "MeshInstance3D", false)
		if copies.is_empty():
			continue
		var merged: MultiMeshInstance3D = _merged(copies)
		var title: StringName = group.name
		group.free()
		merged.name = title
		scene.add_child(merged)
		merged.owner = scene
	return scene


## Switches on anisotropic filtering. A road is seen at a glancing angle, at which plain mipmaps
## blur it a few meters ahead.
func _sharpen(mesh: Mesh) -> void:
	for surface: int in mesh.get_surface_count():
		var material: BaseMaterial3D = mesh.surface_get_material(surface) as BaseMaterial3D
		if material and material.texture_filter == PLAIN_FILTER:
			material.texture_filter = BaseMaterial3D.TEXTURE_FILTER_LINEAR_WITH_MIPMAPS_ANISOTROPIC


func _merged(copies: Array[Node]) -> MultiMeshInstance3D:
	var first: MeshInstance3D = copies[0] as MeshInstance3D
	var merged: MultiMeshInstance3D = MultiMeshInstance3D.new()
	# A headless Godot keeps a whole buffer, but drops transforms that are set one by one.
	var buffer: PackedFloat32Array = []
	for copy: Node3D in copies:
		var place: Transform3D = copy.transform
		var rows: Basis = place.basis.transposed()
		for axis: int in 3:
			buffer.append_array([rows[axis].x, rows[axis].y, rows[axis].z, place.origin[axis]])
	merged.multimesh = MultiMesh.new()
	merged.multimesh.transform_format = MultiMesh.TRANSFORM_3D
	merged.multimesh.mesh = first.mesh
	merged.multimesh.instance_count = copies.size()
	merged.multimesh.buffer = buffer
	return merged
