# Loads each imported FBX file that is named after `--`, and writes what it holds, in meters with
# Y up, to a JSON file beside it.
extends SceneTree


func _initialize() -> void:
	for path in OS.get_cmdline_user_args():
		var found := {}
		var level: Node3D = load(ProjectSettings.localize_path(path)).instantiate()
		describe(level, Transform3D.IDENTITY, found)
		level.free()
		FileAccess.open(path + ".json", FileAccess.WRITE).store_string(JSON.stringify(found))
	quit()


func describe(parent: Node3D, above: Transform3D, found: Dictionary) -> void:
	for node in parent.get_children():
		var placed: Transform3D = above * node.transform
		if node is MeshInstance3D:
			var mesh: Mesh = node.mesh
			found[node.name] = {"parent": parent.name, "corners": corners(mesh, placed), "glows": glows(mesh)}
		describe(node, placed, found)


func corners(mesh: Mesh, placed: Transform3D) -> Array:
	var found := []
	for surface in mesh.get_surface_count():
		var arrays := mesh.surface_get_arrays(surface)
		for index in arrays[Mesh.ARRAY_INDEX]:
			var point: Vector3 = placed * arrays[Mesh.ARRAY_VERTEX][index]
			found.append([point.x, point.y, point.z])
	return found


# By material, the width of its emission texture, or 0.
func glows(mesh: Mesh) -> Dictionary:
	var found := {}
	for surface in mesh.get_surface_count():
		var material: BaseMaterial3D = mesh.surface_get_material(surface)
		if material:
			var texture := material.emission_texture
			found[material.resource_name] = texture.get_width() if texture else 0
	return found
