extends RefCounted
## What the two players are called. The names last from one run to the next.

const Names := preload("../../sim/laps/names.gd")

const FILE := "user://momentum/player-%d.txt"
const USUAL: Array[String] = ["Player", "Player 2"]


static func of(player: int) -> String:
	return chosen(player) if chosen(player) else USUAL[player - 1]


## The name that a player has typed, or an empty string.
static func chosen(player: int) -> String:
	var is_saved := FileAccess.file_exists(FILE % player)
	return Names.tidy_name(FileAccess.get_file_as_string(FILE % player), "") if is_saved else ""


static func choose(player: int, text: String) -> void:
	DirAccess.make_dir_recursive_absolute(FILE.get_base_dir())
	if not MomentumLapFiles.replace(FILE % player, Names.tidy_name(text, "").to_utf8_buffer()):
		push_warning("Momentum: cannot save a name in " + FILE % player)
