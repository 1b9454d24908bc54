extends "../answering.gd"
## Takes the pictures that Blender took, and drives each vehicle as Blender did.

var _question: Dictionary
var _viewport := SubViewport.new()
var _camera := Camera3D.new()
var _shown: Node3D


func _initialize() -> void:
	Engine.time_scale = 0.0  # which stops the shaders' TIME
	_question = read_question()
	_run.call_deferred()


func _run() -> void:
	_viewport.size = Vector2i(_question.size[0], _question.size[1])
	_viewport.own_world_3d = true
	_viewport.msaa_3d = Viewport.MSAA_4X
	_viewport.add_child(_camera)
	root.add_child(_viewport)
	_camera.keep_aspect = Camera3D.KEEP_WIDTH
	_camera.fov = rad_to_deg(_question.field)
	_camera.near = 0.3
	_camera.far = 30000.0
	var answer := {"plain": {}, "vehicles": []}
	for level: String in _question.levels:
		_show(_question.levels[level])
		answer.plain[level] = _plain_materials(_shown)
		for title: String in _question.views:
			if _question.views[title].level == level:
				await _take(title, _question.views[title])
		_shown.free()
	for case: Dictionary in _question.drive.cases:
		answer.vehicles.append(await _drive(case, _question.drive))
	reply(answer)


func _show(look: String) -> void:
	_shown = Node3D.new()
	_shown.add_child(load(look.replace(".look.tscn", ".tscn")).instantiate())
	_shown.add_child(load(look).instantiate())
	_viewport.add_child(_shown)


func _take(title: String, view: Dictionary) -> void:
	_camera.look_at_from_position(_y_up(view.eye), _y_up(view.eye) + _y_up(view.forward))
	if view.seconds > 0.0:
		Engine.time_scale = view.seconds * 60.0
		await RenderingServer.frame_post_draw
		Engine.time_scale = 0.0
	var environment := _camera.get_world_3d().environment
	var intensity := environment.glow_intensity
	for glow: float in [intensity, 0.0] if title in _question.glowing else [0.0]:
		environment.glow_intensity = glow
		_viewport.render_target_update_mode = SubViewport.UPDATE_ONCE
		await RenderingServer.frame_post_draw
		var file := "%s/%s%s.png" % [_question.folder, title, " glowing" if glow else ""]
		_viewport.get_texture().get_image().save_png(file)
	environment.glow_intensity = intensity


func _plain_materials(top: Node) -> Array:
	var names := {}
	for node in top.find_children("*", "GeometryInstance3D", true, false):
		var mesh: Mesh = node.mesh if node is MeshInstance3D else node.multimesh.mesh
		for surface in mesh.get_surface_count():
			var material := mesh.surface_get_material(surface)
			material = node.get_active_material(surface) if node is MeshInstance3D else material
			if material is not ShaderMaterial:
				names[material.resource_name] = true
	return names.keys()


func _drive(case: Dictionary, drive: Dictionary) -> Dictionary:
	_shown = Node3D.new()
	root.add_child(_shown)
	_shown.hide()
	if case.has_body:
		_shown.add_child(load(_question.levels.bare).instantiate())
		await RenderingServer.frame_post_draw  # Godot leaks a sky that is freed before a frame
	var models: Array[MomentumVehicleModel] = []
	for number: int in [0, 9]:
		models.append(MomentumVehicleModel.new())
		models[-1].kind = case.kind
		models[-1].number = number
		_shown.add_child(models[-1])
	var model := models[0]
	model.show_state(drive.throttle, 0.0, drive.pace * model.top_speed)
	model.show_rope(_y_up(drive.anchor))
	model.show_sparks(_y_up(drive.scrape))
	for pose: Array in drive.poses:
		model.transform = Transform3D(Basis(Vector3.UP, pose[3]), _y_up(pose))
		model._process(0.0)
	var found := {"points": {}, "plain": _plain_materials(model), "colors": models.map(_colors)}
	found.is_mirrored = false
	for part: MeshInstance3D in model.find_children("*", "MeshInstance3D", true, false):
		if part.visible:
			found.is_mirrored = found.is_mirrored or part.global_basis.determinant() < 0.0
			var points: Array = found.points.get_or_add(part.name.get_slice("_", 0), [])
			var is_bent := part.get_blend_shape_count() > 0
			var mesh: Mesh = part.bake_mesh_from_current_blend_shape_mix() if is_bent else part.mesh
			for corner in part.global_transform * mesh.get_faces():
				points.append([corner.x, -corner.z, corner.y])
	_shown.free()
	return found


func _colors(model: Node) -> Dictionary:
	var colors := {}
	for part: MeshInstance3D in model.find_children("*", "MeshInstance3D", true, false):
		for surface in part.mesh.get_surface_count():
			var material := part.get_active_material(surface) as ShaderMaterial
			if material:
				var color: Color = material.get_shader_parameter("input_color").srgb_to_linear()
				colors[material.resource_name] = [color.r, color.g, color.b]
	return colors


func _y_up(v: Array) -> Vector3:
	return Vector3(v[0], v[2], -v[1])
