extends "../../tests/godot/playing/player.gd"
## Photographs the menu, a moment of a race and its results.


func photograph() -> void:
	await open_menu()
	await _save("menu")
	await open(question.scene)
	RenderingServer.render_loop_enabled = false  # it is slow without a graphics card
	key(KEY_W, true)
	await until(question.time)
	await _save("race")
	await drive_to_results()
	while not race.is_over:
		await process_frame
	await _save("results")


func _save(title: String) -> void:
	RenderingServer.render_loop_enabled = true
	await RenderingServer.frame_post_draw
	root.get_texture().get_image().save_png(question.folder.path_join(title + ".png"))
	RenderingServer.render_loop_enabled = false
