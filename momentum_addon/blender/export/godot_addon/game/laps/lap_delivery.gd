extends RefCounted
## Puts the lap files that a player has dropped or loaded into the tables of their tracks.

const Tracks := preload("../tracks.gd")
const Choices := preload("../choices.gd")
const MomentumLapTable := preload("lap_table.gd")
const Conditions := MomentumLapFiles.Conditions
const SimConditions := Conditions.SimConditions
const SimMismatch := Conditions.SimMismatch
const SimLapFile := MomentumLapFiles.LapFile.SimLapFile
const Names := preload("../../sim/laps/names.gd")
const Results := preload("../../sim/race/results.gd")
const Kind := MomentumTuning.Tuning.SimVehicleKind

const MOST_LINES := 4
const NO_TRACK := 'The lap was driven on another track, "%s", which is not in this game'

enum MomentumLikeness { NONE, NAME, ROAD, TRACK }

## The play scene of the last lap that was accepted. It is empty if none was.
var track := ""
## The menu's Vehicle setting for that lap, and the kind of vehicle that the setting gives.
var choice := Choices.OWN_VEHICLE
var vehicle := 0

var _refused := PackedStringArray()
var _taken := PackedStringArray()
var _tracks := Tracks.find()
var _scenes: Array[PackedScene] = []  # held so that a race need not load them again
# Tracks and tables are slow to read, so each is read once for all of the files.
var _documents: Dictionary[String, Dictionary] = {}  # by the play scene
var _conditions: Dictionary[String, SimConditions] = {}  # by the play scene
var _tables: Dictionary[Array, MomentumLapTable] = {}  # by the play scene and the vehicle


## Delivers these files. If two tracks fit a lap, the one that is chosen in the menu gets it.
func _init(paths: PackedStringArray) -> void:
	if Choices.track in _tracks:
		_tracks.erase(Choices.track)
		_tracks.push_front(Choices.track)
	for path in paths:
		var reading := MomentumLapFiles.read(path)
		var fault := reading.fault if reading.fault else _deliver(reading.file)
		if fault:
			var file := Names.tidy_name(path.get_file(), "File", Names.MAX_TRACK_NAME)
			_refused.append("%s: %s" % [file, fault])
		else:
			var lap := reading.file.lap
			_taken.append("Ghost added: %s, %s" % [lap.name, Results.clock(lap.time)])
	_documents.clear()
	_tables.clear()


## What became of the files, with those that were refused first.
func report() -> String:
	var lines := _refused + _taken
	if lines.size() > MOST_LINES:
		var more := "And %d more files" % (lines.size() - MOST_LINES + 1)
		lines = lines.slice(0, MOST_LINES - 1) + PackedStringArray([more])
	return "\n".join(lines)


## Sets the menu's choices for a race against the last lap that was accepted.
func choose_its_race() -> void:
	Choices.track = track
	Choices.vehicle = choice
	Choices.are_made = Choices.are_made or choice != Choices.OWN_VEHICLE


## Adds a lap to its track's table. Returns an empty string, or else why the track that is most like
## the lap's refused it.
func _deliver(file: SimLapFile) -> String:
	var saved := file.conditions
	var fault := NO_TRACK % saved.track
	var likeness: int = MomentumLikeness.NONE
	# A track JSON is slow to load, so the likeliest come first.
	var is_likely := func(path: String) -> bool:
		return path == Choices.track or Tracks.stem(path) == saved.track
	var others := _tracks.filter(func(path: String) -> bool: return not is_likely.call(path))
	for path: String in _tracks.filter(is_likely) + others:
		var document := _document(path)
		if document.is_empty():
			continue
		var mismatch := SimMismatch.new(saved, _conditions[path])
		var own_likeness := _likeness(mismatch, Tracks.title(document) == saved.track)
		if own_likeness == MomentumLikeness.TRACK:
			fault = _enter(file, path, document)
			if fault.is_empty():
				return ""
		elif own_likeness > likeness:
			fault = mismatch.message()
		likeness = maxi(likeness, own_likeness)
	return fault


func _document(path: String) -> Dictionary:
	if path not in _documents:
		var document := Tracks.document(path)
		_documents[path] = document
		if document:
			_conditions[path] = Conditions.read_conditions(document, Tracks.car(document))
	return _documents[path]


static func _likeness(mismatch: SimMismatch, has_its_name: bool) -> int:
	if mismatch.alignment:
		return MomentumLikeness.ROAD if "track" in mismatch.differences else MomentumLikeness.TRACK
	return MomentumLikeness.NAME if has_its_name else MomentumLikeness.NONE


## Adds a lap to the table of a play scene. Returns why it could not, or an empty string.
func _enter(file: SimLapFile, path: String, document: Dictionary) -> String:
	_scenes.append(load(path))
	var car := Tracks.players_car(_scenes[-1], document)
	var kind: int = file.conditions.car[0]
	var is_chosen := kind != car.handling and kind != Kind.ON_FOOT
	if is_chosen:
		car.handling = kind
	if [path, car.handling] not in _tables:
		_tables[[path, car.handling]] = MomentumLapTable.new(document, car)
	var table := _tables[[path, car.handling]]
	var mismatch := SimMismatch.new(file.conditions, table.conditions)
	var fault := mismatch.message()
	if fault.is_empty():
		fault = table.add_friend(file.lap.moved_back(mismatch.alignment))
	if fault.is_empty():
		track = path
		vehicle = kind
		choice = kind if is_chosen else Choices.OWN_VEHICLE
	return fault
