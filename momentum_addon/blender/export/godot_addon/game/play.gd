extends Node3D
## The root of a play scene. It sets the race up as the menu chose, and adds the views, the pause
## menu, the results, the best times and the ghosts.

const Choices := preload("choices.gd")
const MomentumBestTimes := preload("best_times.gd")
const MomentumBotRace := preload("bot_race.gd")
const Pane := preload("pane.gd")
const MomentumPause := preload("pause.gd")
const Results := preload("results.gd")
const MomentumRumble := preload("rumble.gd")
const Notice := preload("notice.gd")
const Tracks := preload("tracks.gd")
const MomentumRaceLaps := preload("laps/race_laps.gd")
const LapScreen := preload("laps/lap_screen.gd")
const MomentumLapDelivery := preload("laps/lap_delivery.gd")
const PlayerNames := preload("laps/player_names.gd")

const MENU := "res://addons/momentum/game/menu.tscn"
const RESTART := &"momentum_restart"
const RESULTS_DELAY := 2.0  # s after the last player's finish

var race: MomentumRace

var _bot_race: MomentumBotRace
var _players: Array[MomentumRacer] = []
var _huds: Array[MomentumHud] = []
var _best: MomentumBestTimes
var _laps: MomentumRaceLaps
var _delivery: MomentumLapDelivery  # the latest; it keeps the scene of its race loaded
var _records_set: Dictionary[String, String] = {}
var _layer := CanvasLayer.new()
var _pause: MomentumPause


func _init() -> void:
	_layer.name = "Screens"
	add_child(_layer)


## Sets the race up. That cannot wait for this node to be ready, since the race starts before then.
func _enter_tree() -> void:
	if is_node_ready():
		return
	race = $Race
	if get_tree().current_scene == self and MomentumBotRace.is_asked_for():
		_bot_race = MomentumBotRace.new(race)
		for child in race.get_children():
			if child is MomentumRacer:
				child.free()
	elif Choices.are_made:
		_apply_choices()


func _ready() -> void:
	if _bot_race:
		add_child(_bot_race)
	if race.sim == null:
		return
	_players = race.players()
	if _players.is_empty():
		if DisplayServer.get_name() != "headless":
			_add_view(race.racers[0])
		return
	_laps = MomentumRaceLaps.new(race)
	add_child(_laps)
	_best = _laps.table.best_times()
	for player in _players:
		if player.display_name.is_empty() and PlayerNames.chosen(player.player):
			player.sim.name = PlayerNames.chosen(player.player)
		_add_view(player).best_splits = _best.splits
		player.lap_completed.connect(_on_lap_completed.bind(player))
		player.finished.connect(_on_finished)
		player.add_child(MomentumRumble.new())
	Choices.track = scene_file_path
	_add_pause()
	_layer.add_child(Notice.new())
	get_window().files_dropped.connect(_take_laps)
	var back := MomentumActions.button(JOY_BUTTON_BACK)
	MomentumActions.add(RESTART, [MomentumActions.key(KEY_BACKSPACE), back])


func _unhandled_input(event: InputEvent) -> void:
	if _players and event.is_action_pressed(RESTART):
		_restart()


func _apply_choices() -> void:
	race.laps = Choices.laps
	race.skill = Choices.skill
	if Choices.players == 1 and race.has_node(^"Player2"):
		race.get_node(^"Player2").free()
	elif Choices.players > 1 and not race.has_node(^"Player2"):
		var second := MomentumRacer.new()
		second.name = "Player2"
		second.player = 2
		race.add_child(second, true)
	var own := race.get_children().filter(func(child: Node) -> bool: return child is MomentumRacer)
	race.bots = mini(Choices.bots, MomentumRace.GRID_SIZE - own.size())
	if Choices.vehicle != Choices.OWN_VEHICLE:
		race.bot_tuning = _with_vehicle(race.bot_tuning)
		for racer: MomentumRacer in own:
			racer.tuning = _with_vehicle(racer.tuning)


static func _with_vehicle(tuning: MomentumTuning) -> MomentumTuning:
	var own: MomentumTuning = tuning.duplicate() if tuning else MomentumTuning.new()
	own.set(&"handling", Choices.vehicle)
	return own


func _add_view(racer: MomentumRacer) -> MomentumHud:
	var hud := MomentumHud.new()
	hud.camera = MomentumCamera.new()
	hud.camera.racer = racer
	if _players.size() > 1:
		var pane := Pane.new(_huds.size())
		pane.view.add_child(hud.camera)
		pane.add_child(hud)
		_layer.add_child(pane)
	else:
		add_child(hud.camera)
		_layer.add_child(hud)
	_huds.append(hud)
	return hud


func _add_pause() -> void:
	_pause = MomentumPause.new()
	_pause.name = "Pause"
	_pause.players = _players
	_show(_pause)
	_pause.visibility_changed.connect(func() -> void: _show_huds(not _pause.visible))
	get_window().focus_exited.connect(_pause.hold.bind(true))


func _show(screen: Control) -> void:
	screen.connect(&"restart_chosen", _restart)
	screen.connect(&"menu_chosen", get_tree().change_scene_to_file.bind(MENU), CONNECT_DEFERRED)
	_layer.add_child(screen)


func _show_huds(are_shown: bool) -> void:
	for hud in _huds:
		hud.visible = are_shown


func _restart() -> void:
	get_tree().reload_current_scene.call_deferred()


## Loads lap files. A lap for the race that is under way joins it as a ghost, and any other starts
## its own race.
func _take_laps(paths: PackedStringArray) -> void:
	_laps.table.finish_saving()
	_delivery = MomentumLapDelivery.new(paths)
	Notice.say(_delivery.report())
	if _delivery.track.is_empty():
		return
	var is_here := _delivery.track == scene_file_path and _delivery.vehicle == _laps.table.vehicle
	if is_here and _players[0].sim.finish_time == null:
		_laps.read_table()
	else:
		_delivery.choose_its_race()
		get_tree().change_scene_to_file.call_deferred(_delivery.track)


func _show_laps(results: Control) -> void:
	var screen := LapScreen.new(_laps.table, Tracks.title(race.document()))
	screen.files_chosen.connect(_take_laps)
	screen.cover(results)


func _on_lap_completed(seconds: float, player: MomentumRacer) -> void:
	# After the finish a bot drives on, and its laps are not the player's.
	if seconds in player.sim.lap_times and _best.enter_lap(player.sim.timing.lap_splits[-1]):
		_records_set.lap = "New best lap" if race.sim.course.road.main.closed else "New best time"


func _on_finished(seconds: float) -> void:
	if race.sim.laps > 1 and _best.enter_race(race.sim.laps, seconds):
		_records_set.race = "New best race"
	if _players.all(func(player: MomentumRacer) -> bool: return player.sim.finish_time != null):
		create_tween().tween_callback(_show_results).set_delay(RESULTS_DELAY)


func _show_results() -> void:
	if not is_instance_valid(_pause):  # both players finished in one step
		return
	_pause.free()
	_show_huds(false)
	var results := Results.new()
	results.name = "Results"
	results.race = race
	results.news = _records_set.values()
	results.laps_chosen.connect(_show_laps.bind(results))
	_show(results)
