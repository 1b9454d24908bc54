extends RefCounted
## Finds the project's tracks.

const SimTuning := MomentumTuning.SimTuning

const PLAY_SUFFIX := ".play.tscn"


## The path of every play scene, in the order of their names.
static func find() -> Array[String]:
	var paths := _find_in("res://")
	paths.sort_custom(
		func(a: String, b: String) -> bool:
			return (stem(a) + a).naturalnocasecmp_to(stem(b) + b) < 0
	)
	return paths


static func stem(path: String) -> String:
	return path.get_file().trim_suffix(PLAY_SUFFIX)


## What the track JSON beside a play scene holds. It is empty if there is none to race on.
static func document(path: String) -> Dictionary:
	var beside := path.trim_suffix(PLAY_SUFFIX) + ".track.json"
	var data := MomentumRace.read_track(load(beside) if ResourceLoader.exists(beside) else null)
	return data if MomentumRace.can_race(data) else {}


## The track's name, on one line.
static func title(data: Dictionary) -> String:
	return RegEx.create_from_string(r"[\x00-\x1f]+").sub(str(data.name), " ", true)


## The car that the track was made for.
static func car(data: Dictionary) -> SimTuning:
	return MomentumRace.TrackJson.read_tuning(data.car)


## The track's car, as a play scene tunes it for its first player.
static func players_car(scene: PackedScene, data: Dictionary) -> SimTuning:
	var state := scene.get_state() if scene else null
	for node in state.get_node_count() if state else 0:
		for property in state.get_node_property_count(node):
			var tuning: Variant = state.get_node_property_value(node, property)
			if tuning is MomentumTuning and state.get_node_name(node) == &"Player":
				return tuning.applied_to(car(data))
	return car(data)


## The play scenes in a folder, at any depth. Unlike DirAccess, the resource loader lists files by
## their own names in an exported game too.
static func _find_in(folder: String) -> Array[String]:
	var paths: Array[String] = []
	for entry in ResourceLoader.list_directory(folder):
		var path := folder.path_join(entry)
		if entry.ends_with(PLAY_SUFFIX):
			paths.append(path)
		elif entry.ends_with("/") and not entry.begins_with("."):
			if not FileAccess.file_exists(path.path_join(".gdignore")):
				paths.append_array(_find_in(path))
	return paths
