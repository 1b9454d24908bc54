extends SceneTree
## Compiles the script that it is given, and answers with what its `speed_after` returns.


func _init() -> void:
	var files := OS.get_cmdline_user_args()
	var question: Dictionary = JSON.parse_string(FileAccess.get_file_as_string(files[0]))
	var example := GDScript.new()
	example.source_code = question.source
	example.reload()
	var speed: float = example.speed_after(load(question.track), question.seconds)
	FileAccess.open(files[1], FileAccess.WRITE).store_string(JSON.stringify(speed))
	quit()
