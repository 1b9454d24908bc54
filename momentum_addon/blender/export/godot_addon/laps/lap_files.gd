class_name MomentumLapFiles
## Lap files on disk. The simulation decides what they hold, and which are refused.

const LapFile := preload("../sim/laps/lap_file.gd")
const SimNamedLap := LapFile.SimNamedLap
const SimLapReading := LapFile.SimLapReading
const Conditions := preload("../sim/laps/conditions.gd")
const SimConditions := Conditions.SimConditions

static var _muting := Mutex.new()


## Reads a lap file. The result has a [code]file[/code], or else a [code]fault[/code] to show to the
## player.
static func read(path: String) -> SimLapReading:
	if not FileAccess.file_exists(path):
		return SimLapReading.new(null, LapFile.NOT_A_FILE)
	var opened := FileAccess.open(path, FileAccess.READ)
	if opened == null:
		var cause := error_string(FileAccess.get_open_error())
		return SimLapReading.new(null, "The file cannot be read: " + cause)
	var size := opened.get_length()
	if LapFile.size_fault(size):
		return SimLapReading.new(null, LapFile.size_fault(size))
	return _unpack(opened.get_buffer(size))


## Writes a lap file. Returns why it could not, or an empty string. The file appears whole or not at
## all, and only if it can be read again.
static func write(path: String, lap: SimNamedLap, conditions: SimConditions) -> String:
	var text := JSON.stringify(LapFile.lap_document(lap, conditions), "", false)
	var data := text.to_utf8_buffer().compress(FileAccess.COMPRESSION_GZIP)
	var fault: String = LapFile.size_fault(data.size())
	fault = fault if fault else _unpack(data).fault
	if fault:
		return "This lap does not fit in a lap file. " + fault
	return "" if replace(path, data) else "Cannot write " + path


## Writes a file whole or not at all, and returns whether it did.
static func replace(path: String, data: PackedByteArray) -> bool:
	var draft := "%s.%d-%d.new" % [path, OS.get_process_id(), Time.get_ticks_usec()]
	var opened := FileAccess.open(draft, FileAccess.WRITE)
	if opened == null:
		return false
	opened.store_buffer(data)
	opened.close()
	# A full disk may show only as the file is closed.
	if FileAccess.get_file_as_bytes(draft) == data and DirAccess.rename_absolute(draft, path) == OK:
		return true
	DirAccess.remove_absolute(draft)
	return false


## Renames a damaged file, so that writing a new one in its place does not lose it.
static func set_aside(path: String) -> void:
	DirAccess.rename_absolute(path, "%s.damaged-%d" % [path, Time.get_unix_time_from_system()])


## The track, scenery, car and rules of a racer's laps. Its race must have started.
static func conditions_of(racer: MomentumRacer) -> SimConditions:
	return Conditions.read_conditions(racer.race.document(), racer.sim.vehicle.tuning)


static func _unpack(data: PackedByteArray) -> SimLapReading:
	var json := JSON.new()
	# Godot would log a damaged file as an error of the game's.
	_muting.lock()
	var was_printing := Engine.print_error_messages
	Engine.print_error_messages = false
	var text := data.decompress(LapFile.MAX_UNPACKED, FileAccess.COMPRESSION_GZIP)
	var is_json := json.parse(text.get_string_from_utf8()) == OK
	Engine.print_error_messages = was_printing
	_muting.unlock()
	if text.is_empty():
		return SimLapReading.new(null, LapFile.unpacking_fault(Array(data.slice(0, 2))))
	return LapFile.read_lap(json.data) if is_json else SimLapReading.new(null, LapFile.NOT_JSON)
