@tool
extends EditorPlugin
## Opens the exported level in Godot's editor, and saves a picture of the editor as editor.png.

const LEVEL := "res://showcase/Showcase.tscn"


func _enter_tree() -> void:
	await _frames(10)
	EditorInterface.open_scene_from_path(LEVEL)
	EditorInterface.set_main_screen_editor("3D")
	await _frames(5)
	var scene_dock := EditorInterface.get_base_control().find_children(
		"*", "SceneTreeEditor", true, false
	)
	for editor in scene_dock:
		var root: TreeItem = editor.find_children("*", "Tree", false, false)[0].get_root()
		for item in root.get_children() if root else []:
			item.collapsed = true
	var camera := EditorInterface.get_editor_viewport_3d().get_camera_3d()
	camera.look_at_from_position(Vector3(250, 110, -190), Vector3(70, -5, -340))
	await _frames(3)
	get_viewport().get_texture().get_image().save_png("res://editor.png")
	get_tree().quit()


func _frames(count: int) -> void:
	for _frame in count:
		await get_tree().process_frame
	RenderingServer.force_draw()
