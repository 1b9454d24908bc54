## Describes the nodes of exported levels, and measures what Godot draws of them.
extends "answering.gd"

var _camera := Camera3D.new()


func _initialize() -> void:
	var asked: Dictionary = read_question()
	var answer := {}
	_camera.far = 50000.0
	_camera.environment = Environment.new()
	_camera.environment.background_mode = Environment.BG_COLOR
	root.add_child(_camera)
	for key: String in asked.scenes:
		var level: Node3D = load(asked.scenes[key]).instantiate()
		root.add_child(level)
		await process_frame
		answer[key] = {}
		for node: Node3D in [level] + level.find_children("*", "", true, false):
			answer[key][str(level.get_path_to(node))] = _described(node)
		if key == "eight":
			answer.drawn = await _posts_drawn(level)
		elif key == "straight":
			answer.lit = await _colors_under(level, asked.lamps)
		level.free()
	reply(answer)


func _list(vector: Vector3) -> Array[float]:
	return [vector.x, vector.y, vector.z]


func _described(node: Node3D) -> Dictionary:
	var found := {"type": node.get_class(), "position": _list(node.global_position), "meta": {}}
	found.has_script = node.get_script() != null
	for key in node.get_meta_list():
		found.meta[key] = node.get_meta(key)
	if node is MeshInstance3D:
		var material := node.get_active_material(0) as BaseMaterial3D
		if material:
			found.is_sharp = material.texture_filter == material.TEXTURE_FILTER_LINEAR_WITH_MIPMAPS_ANISOTROPIC
		found.middle = _list(node.global_transform * node.get_aabb().get_center())
	elif node is MultiMeshInstance3D:
		var copies: MultiMesh = node.multimesh
		var odd := Vector3.ZERO
		for corner in copies.mesh.get_faces():
			odd = corner if absf(corner.x) > absf(odd.x) else odd
		found.material = copies.mesh.surface_get_material(0).resource_name
		found.corners = []
		found.determinants = []
		for number in copies.instance_count:
			var place := copies.get_instance_transform(number)
			found.corners.append(_list(node.global_transform * place * odd))
			found.determinants.append(place.basis.determinant())
	return found


func _frame() -> void:
	for frame in 2:
		await RenderingServer.frame_post_draw


## The triangles of posts that are drawn from ever higher over the level.
func _posts_drawn(level: Node3D) -> Array[int]:
	for node: Node3D in level.get_node("Model").get_children():
		node.visible = node is MultiMeshInstance3D
	var found: Array[int] = []
	for height: float in [550.0, 2000.0]:
		_camera.look_at_from_position(Vector3.UP * height, Vector3.ZERO, Vector3.FORWARD)
		await _frame()
		var count := Viewport.RENDER_INFO_PRIMITIVES_IN_FRAME
		found.append(root.get_render_info(Viewport.RENDER_INFO_TYPE_VISIBLE, count))
	return found


## The linear color of a point with one lamp on, by that lamp's name.
func _colors_under(level: Node3D, lamps: Array) -> Dictionary:
	var found := {}
	for lamp: Array in lamps:
		for light: Light3D in level.get_node("Lights").get_children():
			light.visible = light.get_meta("name") == lamp[0]
		var point := Vector3(lamp[1][0], lamp[1][1], lamp[1][2])
		_camera.look_at_from_position(point + Vector3.UP, point, Vector3.FORWARD)
		await _frame()
		var image := root.get_texture().get_image()
		var color := image.get_pixelv(image.get_size() / 2).srgb_to_linear()
		found[lamp[0]] = [color.r, color.g, color.b]
	return found
