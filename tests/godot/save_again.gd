extends SceneTree
## Has the editor open and save each scene that is named on the command line.


func _initialize() -> void:
	await process_frame
	while EditorInterface.get_resource_filesystem().is_scanning():
		await process_frame
	for path in OS.get_cmdline_user_args():
		await create_timer(0.1).timeout
		EditorInterface.open_scene_from_path(path)
		await process_frame
		EditorInterface.save_scene_as(path, false)
	quit()
