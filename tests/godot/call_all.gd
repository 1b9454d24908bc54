extends SceneTree
## Answers with what each named function of `cases.gd` returns.


func _init() -> void:
	var files := OS.get_cmdline_user_args()
	var cases: GDScript = load("res://cases.gd")
	var answers := {}
	for title: String in JSON.parse_string(FileAccess.get_file_as_string(files[0])):
		answers[title] = cases.call(title)
	FileAccess.open(files[1], FileAccess.WRITE).store_string(JSON.stringify(answers))
	quit()
