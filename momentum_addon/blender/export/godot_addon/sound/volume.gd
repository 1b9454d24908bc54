extends RefCounted
## The volume that the player has chosen. It is saved, as one byte.

const FILE := "user://momentum/volume"
## The name of each percentage.
const CHOICES := {0: "Off", 10: "10%", 25: "25%", 50: "50%", 75: "75%", 100: "100%"}
const USUAL := 75

static var _percent := -1  # until it is read


static func percent() -> int:
	if _percent < 0:
		var saved := FileAccess.get_file_as_bytes(FILE)
		_percent = saved[0] if saved.size() == 1 and saved[0] in CHOICES else USUAL
	return _percent


static func choose(chosen: int) -> void:
	_percent = chosen
	DirAccess.make_dir_recursive_absolute(FILE.get_base_dir())
	var file := FileAccess.open(FILE, FileAccess.WRITE)
	if file:
		file.store_8(chosen)
