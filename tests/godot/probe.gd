# Instances each exported scene as a game would, takes the measurements that questions.json asks
# for, and writes answers.json.
extends SceneTree


func _initialize() -> void:
	var questions: Dictionary = JSON.parse_string(FileAccess.get_file_as_string("questions.json"))
	var answers := {}
	for key in questions:
		var asked: Dictionary = questions[key]
		var level: Node3D = load(asked.scene).instantiate()
		root.add_child(level)
		await physics_frame
		await physics_frame
		answers[key] = {
			"name": level.get_meta("track_name"),
			"car": level.get_meta("car"),
			"nodes": describe(level),
			"paths": level.get_node("Paths").get_children().map(follow),
			"down": asked.down.map(cast),
			"sideways": asked.sideways.map(cast),
			"touched": level.find_children("*", "Area3D").filter(is_touched).map(level.get_path_to),
			"areas": asked.points.map(areas_at.bind(level)),
		}
		if asked.has("picture"):
			var camera := Camera3D.new()
			camera.far = 10000
			root.add_child(camera)
			await photograph(level, camera, asked.picture)
			answers[key].lods = await count_triangles(level, camera)
			camera.free()
		level.free()
	FileAccess.open("answers.json", FileAccess.WRITE).store_string(JSON.stringify(answers))
	quit()


func vector(values: Array) -> Vector3:
	return Vector3(values[0], values[1], values[2])


func list(v: Vector3) -> Array:
	return [v.x, v.y, v.z]


func pose(t: Transform3D) -> Dictionary:
	return {"position": list(t.origin), "forward": list(-t.basis.z), "up": list(t.basis.y)}


func describe(level: Node3D) -> Dictionary:
	var nodes := {}
	for node in [level] + level.find_children("*", "", true, false):
		var entry := pose(node.global_transform)
		entry.type = node.get_class()
		if node is MeshInstance3D:
			var has_uv2: bool = node.mesh.surface_get_format(0) & Mesh.ARRAY_FORMAT_TEX_UV2 != 0
			if has_uv2 and node.gi_mode == GeometryInstance3D.GI_MODE_STATIC:
				entry.lightmap_scale = node.gi_lightmap_texel_scale
		elif node is MultiMeshInstance3D:
			entry.glow = {}
			for surface in node.multimesh.mesh.get_surface_count():
				var material: BaseMaterial3D = node.multimesh.mesh.surface_get_material(surface)
				if material and material.emission_enabled:
					entry.glow[material.resource_name] = material.emission_energy_multiplier
		nodes[str(level.get_path_to(node))] = entry
	return nodes


# The poses of a follower, about every meter from end to end.
func follow(path: Path3D) -> Dictionary:
	var follower := PathFollow3D.new()
	follower.loop = false
	path.add_child(follower)
	var length := path.curve.get_baked_length()
	var poses := []
	for step in range(int(length), -1, -1):
		follower.progress = length * step / int(length)
		poses.push_front(pose(follower.global_transform))
	return {
		"closed": path.curve.closed,
		"length": length,
		"poses": poses,
		"halfway": path.curve.get_closest_offset(path.curve.sample_baked(length / 2)),
	}


# How far the ray went, or null. Only the fronts of faces count.
func cast(ray: Array) -> Variant:
	var query := PhysicsRayQueryParameters3D.create(vector(ray[0]), vector(ray[1]))
	query.hit_back_faces = false
	var hit := root.world_3d.direct_space_state.intersect_ray(query)
	return hit.position.distance_to(query.from) if hit else null


func is_touched(area: Area3D) -> bool:
	return area.has_overlapping_bodies()


func areas_at(point: Array, level: Node3D) -> Array:
	var query := PhysicsPointQueryParameters3D.new()
	query.position = vector(point)
	query.collide_with_areas = true
	query.collide_with_bodies = false
	var found := root.world_3d.direct_space_state.intersect_point(query)
	return found.map(func(hit): return str(level.get_path_to(hit.collider)))


func drawn() -> void:
	for frame in 2:
		await RenderingServer.frame_post_draw


func photograph(level: Node3D, camera: Camera3D, file: String) -> void:
	camera.environment = Environment.new()
	camera.environment.background_mode = Environment.BG_COLOR
	camera.environment.background_color = Color(0.01, 0.0, 0.03)
	camera.environment.glow_enabled = true
	camera.global_transform = level.get_node("Grid/Slot8").global_transform
	camera.translate_object_local(Vector3(0, 6, 0))
	await drawn()
	root.get_texture().get_image().save_png(file)
	camera.environment = null


# What the renderer draws of one chunk alone as the camera backs away, and what each LOD holds.
func count_triangles(level: Node3D, camera: Camera3D) -> Dictionary:
	var group: Node3D = level.get_node("Model/Road_002")
	for node in level.get_node("Model").get_children():
		node.visible = node == group
	var first: MeshInstance3D = group.get_child(0)
	var middle := first.global_transform * first.get_aabb().get_center()
	var seen := []
	for distance in [100, 249.99, 250.01, 500, 699.99, 700.01, 3000]:
		camera.look_at_from_position(middle + Vector3(0.6, 0.8, 0) * distance, middle)
		await drawn()
		seen.append(
			root.get_render_info(Viewport.RENDER_INFO_TYPE_VISIBLE, Viewport.RENDER_INFO_PRIMITIVES_IN_FRAME)
		)
	var held := group.get_children().map(func(lod): return lod.mesh.get_faces().size() / 3)
	return {"seen": seen, "held": held}
