extends RefCounted
## The best laps on one version of a track with one vehicle, and which of them race as ghosts.
##
## It is a folder of lap files: one for each name that has driven here, and those that were loaded.
## A lap's id is the stem of its file, which holds a name only as a hash.

const MomentumBestTimes := preload("../best_times.gd")
const PlayerNames := preload("player_names.gd")
const Conditions := MomentumLapFiles.Conditions
const SimConditions := Conditions.SimConditions
const SimMismatch := Conditions.SimMismatch
const SimNamedLap := MomentumLapFiles.SimNamedLap
const SimLapFile := MomentumLapFiles.LapFile.SimLapFile
const SimTuning := MomentumTuning.SimTuning

const FOLDER := "user://momentum/laps"
const EXTENSION := MomentumLapFiles.LapFile.EXTENSION
const OWN := "player-"  # starts the id of a lap that was driven here
const NAMELESS_IDS: Array[String] = [OWN + "1", OWN + "2"]  # of players who gave no name
const GHOSTS_FILE := "ghosts.txt"
const MAX_GHOSTS: int = preload("../../sim/race/ghosts.gd").MAX_GHOSTS

var conditions: SimConditions
## The key of this version's best times, so that they and the laps start afresh together.
var key: String
var vehicle: int
## Why each of the files that could not be read was refused, by its id.
var faults: Dictionary[String, String] = {}

var _folder := ""
var _files: Dictionary[String, SimLapFile] = {}  # those read so far, aligned to this road
var _saving := -1  # the task that is writing a player's lap


func _init(document: Dictionary, car: SimTuning) -> void:
	conditions = Conditions.read_conditions(document, car)
	key = MomentumBestTimes.key_of(document)
	vehicle = car.handling
	_find_folder(document)


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE and _saving >= 0:
		WorkerThreadPool.wait_for_task_completion(_saving)


func best_times() -> MomentumBestTimes:
	return MomentumBestTimes.new(key, vehicle)


## The ids of all the laps, the fastest first.
func ids() -> Array[String]:
	for id in _ids_in(_folder):
		_file(id)
	var all: Array[String] = []
	all.assign(_files.keys())
	all.sort_custom(func(a: String, b: String) -> bool: return lap(a).time < lap(b).time)
	return all


## The lap with this id, or null.
func lap(id: String) -> SimNamedLap:
	if _file(id) == null:
		return null
	if id in NAMELESS_IDS:
		var player := NAMELESS_IDS.find(id) + 1
		var is_theirs := id_of(player) == id
		_files[id].lap.name = PlayerNames.of(player) if is_theirs else PlayerNames.USUAL[player - 1]
	return _files[id].lap


## The id of a player's lap. Until there is one under the player's name, that is the nameless one.
func id_of(player: int) -> String:
	var named := _id_for(PlayerNames.of(player))
	var nameless := NAMELESS_IDS[player - 1]
	return nameless if _file(named) == null and _file(nameless) else named


## The ids of the laps that race. Until the player chooses, that is the player's own.
func ghosts() -> Array[String]:
	var racing: Array[String] = []
	racing.assign(Array(_chosen()).filter(_file).slice(-MAX_GHOSTS))
	return racing


## Chooses whether a lap races as a ghost. One too many takes the place of the first chosen.
func choose(id: String, is_racing: bool) -> void:
	var chosen := Array(_chosen()).filter(func(each: String) -> bool: return each != id)
	if is_racing:
		chosen.append(id)
	while chosen.filter(_file).size() > MAX_GHOSTS:
		chosen.pop_front()
	DirAccess.make_dir_recursive_absolute(_folder)
	var data := " ".join(chosen).to_utf8_buffer()
	if not MomentumLapFiles.replace(_folder.path_join(GHOSTS_FILE), data):
		push_warning("Momentum: cannot save the choice of ghosts in " + _folder)


## Keeps a lap that a player drove, if it is the best under that name, and returns whether it is.
func enter_own(player: int, driven: SimNamedLap) -> bool:
	var id := _id_for(PlayerNames.of(player))
	if lap(id) and lap(id).time <= driven.time:
		return false
	finish_saving()
	var is_wanted := _has_chosen() and id_of(player) in _chosen()
	var joins := lap(id) == null and is_wanted and ghosts().size() < MAX_GHOSTS
	var named := SimNamedLap.new(PlayerNames.of(player), driven.splits, driven.samples)
	_files[id] = SimLapFile.new(named, conditions)
	faults.erase(id)
	if joins:  # as the last, so that the other ghosts keep their colors
		choose(id, true)
	DirAccess.make_dir_recursive_absolute(_folder)
	# Writing takes several frames, and the next lap has begun.
	_saving = WorkerThreadPool.add_task(_keep_faster.bind(_path(id), named, conditions))
	return true


## Saves a loaded lap, which must be aligned to this road, and chooses it as a ghost. Returns why it
## could not, or an empty string.
func add_friend(sent: SimNamedLap) -> String:
	var id := "friend-" + JSON.stringify([sent.name, _stored(sent)]).md5_text()
	for own: String in NAMELESS_IDS + [_id_for(sent.name)]:
		if lap(own) and lap(own).name == sent.name and _stored(lap(own)) == _stored(sent):
			id = own
	if lap(id) == null:
		DirAccess.make_dir_recursive_absolute(_folder)
		var fault := MomentumLapFiles.write(_path(id), sent, conditions)
		if fault:
			return fault
		_files[id] = SimLapFile.new(sent, conditions)
		faults.erase(id)
	choose(id, true)
	return ""


func remove(id: String) -> void:
	if DirAccess.remove_absolute(_path(id)) == OK:
		_files.erase(id)
		choose(id, false)


## Writes a lap to a file of the player's choice. Returns why it could not, or an empty string.
func save(id: String, path: String) -> String:
	return MomentumLapFiles.write(path, lap(id), _file(id).conditions)


func finish_saving() -> void:
	if _saving >= 0:
		WorkerThreadPool.wait_for_task_completion(_saving)
		_saving = -1


## Finds this table's folder, or names a new one. A folder's name holds the key of its best times,
## its vehicle, and a hash of all that must be equal. The sketches in one of its laps tell whether
## it is for this road.
func _find_folder(document: Dictionary) -> void:
	var keys := [conditions.road.key, conditions.fittings.key, conditions.scenery.key]
	var car := Conditions.car_figures(MomentumRace.TrackJson.read_tuning(document.car)).slice(1)
	var ending := "_%d_%s" % [vehicle, JSON.stringify([keys, car, conditions.rules]).md5_text()]
	var taken: Array[String] = []
	var has_laps := DirAccess.dir_exists_absolute(FOLDER)
	for entry in DirAccess.get_directories_at(FOLDER) if has_laps else PackedStringArray():
		var folder := FOLDER.path_join(entry)
		var own_key: String = entry.get_slice("_", 0)
		if entry.get_slice("_", 1) != str(vehicle) or _ids_in(folder).is_empty():
			continue
		if entry.ends_with(ending) and _is_for_this_road(folder, own_key == key):
			_folder = folder
			key = own_key
			return
		taken.append(own_key)
	var content_key := key
	var number := 1
	while key in taken:  # by this track with other scenery
		number += 1
		key = "%s+%d" % [content_key, number]
	_folder = FOLDER.path_join(key + ending)


func _is_for_this_road(folder: String, if_all_are_damaged: bool) -> bool:
	for id in _ids_in(folder):
		var reading := MomentumLapFiles.read(folder.path_join(id + EXTENSION))
		if reading.file:
			return _take(id, reading.file)
	return if_all_are_damaged


func _file(id: String) -> SimLapFile:
	if not (id in _files or id in faults) and id in _ids_in(_folder):
		var reading := MomentumLapFiles.read(_path(id))
		if reading.fault:
			faults[id] = reading.fault
		elif not _take(id, reading.file):
			faults[id] = SimMismatch.new(reading.file.conditions, conditions).message()
	return _files.get(id)


## Aligns a stored lap to this road, and returns whether it fits. Its car is not compared, since a
## play scene may tune the player's, and the menu cannot know that.
func _take(id: String, stored: SimLapFile) -> bool:
	var ours := SimConditions.new(
		conditions.track,
		conditions.road,
		conditions.fittings,
		conditions.scenery,
		conditions.sectors,
		stored.conditions.car,
	)
	var mismatch := SimMismatch.new(stored.conditions, ours)
	if mismatch.message():
		return false
	_files[id] = SimLapFile.new(stored.lap.moved_back(mismatch.alignment), ours)
	return true


func _has_chosen() -> bool:
	return FileAccess.file_exists(_folder.path_join(GHOSTS_FILE))


func _chosen() -> PackedStringArray:
	if _has_chosen():
		return FileAccess.get_file_as_string(_folder.path_join(GHOSTS_FILE)).split(" ", false)
	return [id_of(1)]


func _path(id: String) -> String:
	return _folder.path_join(id + EXTENSION)


static func _id_for(name: String) -> String:
	var usual := PlayerNames.USUAL.find(name)
	return NAMELESS_IDS[usual] if usual >= 0 else OWN + name.md5_text()


static func _ids_in(folder: String) -> Array[String]:
	var found: Array[String] = []
	if DirAccess.dir_exists_absolute(folder):
		for file in DirAccess.get_files_at(folder):
			if file.ends_with(EXTENSION):
				found.append(file.trim_suffix(EXTENSION))
	return found


## A lap's splits, rounded as a lap file holds them.
static func _stored(own: SimNamedLap) -> Array:
	var steps: int = MomentumLapFiles.LapFile.SECOND
	return own.splits.map(func(split: float) -> int: return roundi(split * steps))


## Writes a lap, unless another window has saved a faster one. A damaged file is set aside.
static func _keep_faster(path: String, driven: SimNamedLap, own: SimConditions) -> void:
	if FileAccess.file_exists(path):
		var there := MomentumLapFiles.read(path).file
		if there == null:
			MomentumLapFiles.set_aside(path)
		elif there.lap.time <= driven.time:
			return
	var fault := MomentumLapFiles.write(path, driven, own)
	if fault:
		push_warning("Momentum: cannot keep a best lap. " + fault)
