extends Node
## Races bots as the command line asks, writes their standings, and quits.

const USAGE := "Usage: godot --headless --fixed-fps 60 SCENE -- [--cars N] [--laps N] [--json F]"
const LIMITS := {"--cars": MomentumRace.GRID_SIZE, "--laps": MomentumRace.MAX_LAPS}
const FAILED := 1
const BAD_ARGUMENTS := 2

var _race: MomentumRace
var _options := {
	"--cars": MomentumRace.GRID_SIZE, "--laps": MomentumRace.Rules.DEFAULT_LAPS, "--json": ""
}


func _init(race: MomentumRace) -> void:
	_race = race
	race.autostart = false


func _ready() -> void:
	var fault := _read_arguments(Array(OS.get_cmdline_user_args()))
	if fault:
		printerr("Momentum: %s\n%s" % [fault, USAGE])
		get_tree().quit(BAD_ARGUMENTS)
		return
	_race.bots = _options["--cars"]
	_race.laps = _options["--laps"]
	_race.skill = 1.0
	_race.finished.connect(_report)
	if not _race.start():
		get_tree().quit(FAILED)


## Whether the command line asks for a race of bots. A game with a window may have options of its
## own, but in a headless one any option counts, so that a misspelled one is reported.
static func is_asked_for() -> bool:
	for argument in OS.get_cmdline_user_args():
		var option := argument.get_slice("=", 0)
		if option in LIMITS or option == "--json":
			return true
		if option.begins_with("-") and DisplayServer.get_name() == "headless":
			return true
	return false


## Reads the options. Returns what is wrong with them, or an empty string.
func _read_arguments(words: Array) -> String:
	while words:
		var parts: PackedStringArray = words.pop_front().split("=", true, 1)
		var option := parts[0]
		if option not in _options:
			return "unknown argument " + option
		var value: String = parts[1] if parts.size() > 1 else words.pop_front() if words else ""
		if value.is_empty() or value.begins_with("--"):
			return option + " needs a value"
		if option not in LIMITS:
			# Godot has moved into the project's folder, but the shell's is meant.
			var here := OS.get_environment("PWD")
			_options[option] = value if value.is_absolute_path() else here.path_join(value)
		elif value.is_valid_int() and value.to_float() >= 1 and value.to_float() <= LIMITS[option]:
			_options[option] = value.to_int()
		else:
			return "%s takes 1 to %d, not %s" % [option, LIMITS[option], value]
	return _fault_in_file(_options["--json"]) if _options["--json"] else ""


static func _fault_in_file(file: String) -> String:
	if DirAccess.dir_exists_absolute(file):
		return "--json needs a file, and %s is a folder" % file
	if file.ends_with(".track.json") or file.get_extension() in ["tscn", "glb", "gd", "godot"]:
		return "--json would overwrite a file of the game: " + file
	return ""


func _report() -> void:
	var standings: Array[Dictionary] = []
	for racer in _race.standings():
		var sim := racer.sim
		standings.append({
			name = sim.name,
			finished = sim.finish_time != null,
			time = sim.finish_time,
			best_lap = sim.lap_times.min(),
			respawns = sim.respawns,
			wall_hits = sim.wall_hits,
		})
		var result := "did not finish" if sim.finish_time == null else "%8.2f s" % sim.finish_time
		print("%d. %s  %s  respawns %d" % [standings.size(), sim.name, result, sim.respawns])
	var report := {
		file = get_parent().scene_file_path,
		name = _race.document().name,
		laps = _race.sim.laps,
		standings = standings,
		simulated_seconds = _race.time,
	}
	get_tree().quit(0 if _write(report, _options["--json"]) else FAILED)


static func _write(report: Dictionary, path: String) -> bool:
	if path.is_empty():
		return true
	DirAccess.make_dir_recursive_absolute(path.get_base_dir())
	var file := FileAccess.open(path, FileAccess.WRITE)
	if file and file.store_line(JSON.stringify(report, "  ", false, true)):
		return true
	printerr("Momentum: cannot write %s: %s" % [path, error_string(FileAccess.get_open_error())])
	return false
