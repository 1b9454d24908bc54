extends SceneTree
## Answers with the seconds that a race of eight bots takes in each physics tick of a lap.

var _race := MomentumRace.new()
var _times: Array[float] = []


func _initialize() -> void:
	var level: String = JSON.parse_string(FileAccess.get_file_as_string(OS.get_cmdline_user_args()[0]))
	_race.level = load(level).instantiate()
	_race.bots = 8
	_race.laps = 1
	_race.skill = 1.0
	root.add_child(_race.level)
	root.add_child(_race)


func _physics_process(delta: float) -> bool:
	_race.set_physics_process(false)
	var start := Time.get_ticks_usec()
	_race.advance(delta)
	if _race.time > 0.0:
		_times.append((Time.get_ticks_usec() - start) / 1e6)
	if _race.is_over:
		FileAccess.open(OS.get_cmdline_user_args()[1], FileAccess.WRITE).store_string(JSON.stringify(_times))
	return _race.is_over
