extends RefCounted
## A percentage that the player chooses, such as the volume. It is saved as one byte.

## The name of each percentage.
const CHOICES := {0: "Off", 10: "10%", 25: "25%", 50: "50%", 75: "75%", 100: "100%"}
const USUAL := 75

var _file: String
var _percent := -1  # until it is read


func _init(file: String) -> void:
	_file = file


func percent() -> int:
	if _percent < 0:
		var saved := FileAccess.get_file_as_bytes(_file)
		_percent = saved[0] if saved.size() == 1 and saved[0] in CHOICES else USUAL
	return _percent


func choose(chosen: int) -> void:
	_percent = chosen
	DirAccess.make_dir_recursive_absolute(_file.get_base_dir())
	var file := FileAccess.open(_file, FileAccess.WRITE)
	if file:
		file.store_8(chosen)
