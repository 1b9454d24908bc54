extends RefCounted
## The best lap and the best races on one track, with one vehicle.
##
## They are saved in a file and a spare copy, so damage to one file loses no time.

const FOLDER := "user://momentum/best_times"
const RULES_VERSION: int = preload("../sim/race/race.gd").RULES_VERSION
## The keys of the track JSON that cannot change a time.
const LOOKS: Array[String] = [
	"name", "sections", "properties", "racing_line", "plans", "chunks", "modules", "lod_distances",
	"objects", "stats", "sketches"
]

## The seconds into the best lap at each gate. The last is its time.
var splits: Array = []

var _races := {}  # seconds, by the number of laps as text
var _files: Array[String]


func _init(track_key: String, vehicle: int) -> void:
	var stem := FOLDER.path_join("%s-%d" % [track_key, vehicle])
	_files = [stem + ".json", stem + ".spare.json"]
	_read()


## A hash of a track JSON. It changes with what is raced on, and not with the track's name or file.
static func key_of(document: Dictionary) -> String:
	var content := document.duplicate()
	for key in LOOKS:
		content.erase(key)
	var hashing := HashingContext.new()
	hashing.start(HashingContext.HASH_MD5)
	hashing.update(var_to_bytes([RULES_VERSION, content]))
	return hashing.finish().hex_encode()


## The best lap's time in seconds, or INF if there is none.
func lap() -> float:
	return splits[-1] if splits else INF


func race(laps: int) -> float:
	return _races.get(str(laps), INF)


## Saves a lap if it is the best, and returns whether it is.
func enter_lap(own_splits: Array) -> bool:
	_read()  # another window may have saved one
	if own_splits[-1] >= lap():
		return false
	splits = own_splits
	_write()
	return true


func enter_race(laps: int, seconds: float) -> bool:
	_read()
	if seconds >= race(laps):
		return false
	_races[str(laps)] = seconds
	_write()
	return true


func _read() -> void:
	for file in _files:
		var saved := _contents(file)
		if saved.get("splits") and saved.splits[-1] < lap():
			splits = saved.splits
		for laps: String in saved.get("races", {}):
			_races[laps] = minf(saved.races[laps], _races.get(laps, INF))


func _write() -> void:
	DirAccess.make_dir_recursive_absolute(FOLDER)
	var text := JSON.stringify({splits = splits, races = _races}, "\t", true, true)
	for file in _files:
		if FileAccess.file_exists(file) and _contents(file).is_empty():
			MomentumLapFiles.set_aside(file)
		if not MomentumLapFiles.replace(file, text.to_utf8_buffer()):
			push_warning("Momentum: cannot save a best time in " + file)


## The times in a file. The result is empty if the file is missing or damaged.
static func _contents(file: String) -> Dictionary:
	var json := JSON.new()
	if not FileAccess.file_exists(file):
		return {}
	if json.parse(FileAccess.get_file_as_bytes(file).get_string_from_ascii()) != OK:
		return {}
	var saved: Dictionary = json.data if json.data is Dictionary else {}
	if not (saved.get("splits") is Array and saved.get("races") is Dictionary):
		return {}
	var is_time := func(each: Variant) -> bool: return each is float and each > 0.0 and each < INF
	return saved if (saved.splits + saved.races.values()).all(is_time) else {}
