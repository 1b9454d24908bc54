extends RefCounted
## Puts the lap files that a player has dropped or loaded into the tables of their tracks.

const Tracks := preload("../tracks.gd")
const Choices := preload("../choices.gd")
const MomentumLapTable := preload("lap_table.gd")
const Conditions := MomentumLapFiles.Conditions
const SimMismatch := Conditions.SimMismatch
const SimLapFile := MomentumLapFiles.LapFile.SimLapFile
const Names := preload("../../sim/laps/names.gd")
const Results := preload("../../sim/race/results.gd")
const Kind := MomentumTuning.Tuning.SimVehicleKind

const MOST_LINES := 4
const NO_TRACK := 'The lap was driven on another track, "%s", which is not in this game'

enum MomentumLikeness { NONE, NAME, ROAD, TRACK }

## The play scene for the last lap that was taken. It is empty if none was.
var track := ""
## What the menu's Vehicle must be for that lap, and the kind of vehicle that this gives.
var choice := Choices.OWN_VEHICLE
var vehicle := 0

var _refused := PackedStringArray()
var _taken := PackedStringArray()
var _tracks := Tracks.find()
var _scenes: Array[PackedScene] = []  # while it holds them, a race need not load them again


## Of two tracks that are alike, it takes the one that the player has chosen.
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


## What became of the files, with those that were refused first.
func report() -> String:
	var lines := _refused + _taken
	if lines.size() > MOST_LINES:
		var more := "And %d more files" % (lines.size() - MOST_LINES + 1)
		lines = lines.slice(0, MOST_LINES - 1) + PackedStringArray([more])
	return "\n".join(lines)


## Sets the menu's choices for a race against the lap.
func choose_its_race() -> void:
	Choices.track = track
	Choices.vehicle = choice
	Choices.are_made = Choices.are_made or choice != Choices.OWN_VEHICLE


## Returns why no track takes it, in the words of the one that is most like its own.
func _deliver(file: SimLapFile) -> String:
	var saved := file.conditions
	var fault := NO_TRACK % saved.track
	var likeness: int = MomentumLikeness.NONE
	# A track JSON is slow to load, so the likeliest come first.
	var is_likely := func(path: String) -> bool:
		return path == Choices.track or Tracks.stem(path) == saved.track
	var others := _tracks.filter(func(path: String) -> bool: return not is_likely.call(path))
	for path: String in _tracks.filter(is_likely) + others:
		var document := Tracks.document(path)
		if document.is_empty():
			continue
		var ours := Conditions.read_conditions(document, Tracks.car(document))
		var mismatch := SimMismatch.new(saved, ours) if ours else null
		var own_likeness := _likeness(mismatch, Tracks.title(document) == saved.track)
		if own_likeness == MomentumLikeness.TRACK:
			fault = _enter(file, path, document)
			if fault.is_empty():
				return ""
		elif own_likeness > likeness:
			fault = mismatch.message() if mismatch else MomentumLapFiles.EXPORT_AGAIN
		likeness = maxi(likeness, own_likeness)
	return fault


static func _likeness(mismatch: SimMismatch, has_its_name: bool) -> int:
	if mismatch and mismatch.alignment:
		return MomentumLikeness.ROAD if "track" in mismatch.differences else MomentumLikeness.TRACK
	return MomentumLikeness.NAME if has_its_name else MomentumLikeness.NONE


func _enter(file: SimLapFile, path: String, document: Dictionary) -> String:
	_scenes.append(load(path))
	var car := Tracks.players_car(_scenes[-1], document)
	var kind: int = file.conditions.car[0]
	var is_chosen := kind != car.handling and kind != Kind.ON_FOOT
	if is_chosen:
		car.handling = kind
	var table := MomentumLapTable.new(document, car)
	var mismatch := SimMismatch.new(file.conditions, table.conditions)
	var fault := mismatch.message()
	if fault.is_empty():
		fault = table.add_friend(file.lap.moved_back(mismatch.alignment))
	if fault.is_empty():
		track = path
		vehicle = kind
		choice = kind if is_chosen else Choices.OWN_VEHICLE
	return fault
