extends "../playing/player.gd"
## Drops, races, names, saves and loads laps as a player would, and as a developer would.

const Choices := preload("res://addons/momentum/game/choices.gd")
const LapFile := preload("res://addons/momentum/sim/laps/lap_file.gd")
const LapTable := preload("res://addons/momentum/game/laps/lap_table.gd")
const Tracks := preload("res://addons/momentum/game/tracks.gd")

const HEAD_START := 4.0  # s, so that the ghost is seen to the end of its lap


func file(name: String) -> String:
	return question.folder.path_join(name)


func drop(names: Array) -> void:
	root.files_dropped.emit(PackedStringArray(names.map(file)))
	await frames(6)


func notice() -> String:
	return current_scene.find_child("Notice", true, false)._label.text


func ghost_names() -> Array:
	return MomentumGhost.all_in(race).map(func(ghost: MomentumGhost): return ghost.lap.name)


func focused() -> Control:
	return root.gui_get_focus_owner()


func photograph(name: String) -> void:
	if question.get("screenshots"):
		RenderingServer.render_loop_enabled = true
		await frames(3)
		root.get_texture().get_image().save_png(question.screenshots.path_join(name + ".png"))
		RenderingServer.render_loop_enabled = false


func click_on(control: Control) -> void:
	for is_down: bool in [true, false]:
		var event := InputEventMouseButton.new()
		event.button_index = MOUSE_BUTTON_LEFT
		event.pressed = is_down
		event.position = control.get_global_rect().get_center()
		root.push_input(event)
		await frames(2)


func type(text: String) -> void:
	for letter in text:
		var event := InputEventKey.new()
		event.unicode = letter.unicode_at(0)
		event.pressed = true
		Input.parse_input_event(event)
		await frames(1)


func shown(words: String) -> Array:
	return current_scene.find_children("*", "Button", true, false).filter(
		func(each: Button): return each.text == words and each.is_visible_in_tree()
	)


func dialog() -> FileDialog:
	return current_scene.find_children("*", "FileDialog", true, false)[0]


func read_damaged_files() -> void:
	noted.verdicts = []
	for name: String in question.damaged:
		var reading := MomentumLapFiles.read(file(name))
		var own := reading.file
		var verdict: Variant = reading.fault
		noted.verdicts.append(LapFile.lap_document(own.lap, own.conditions) if own else verdict)


func drop_on_the_menu() -> void:
	root.size = Vector2i(960, 540)
	RenderingServer.render_loop_enabled = false
	await open("res://addons/momentum/game/menu.tscn")
	noted.refusals = {}
	for name: String in question.refused:
		await drop([name])
		noted.refusals[name] = notice()
	await photograph("refused")
	noted.stayed_in = current_scene.name
	Choices.laps = 1
	Choices.bots = 0
	await drop(["friend.mlap"])
	noted.first_race = {track = race.document().name, ghosts = ghost_names(), notice = notice()}


func race_the_ghost() -> void:
	var ghost := MomentumGhost.all_in(race)[0]
	var racer := race.racers[0]
	noted.merge({positions = [], ropes = [], gaps = []})
	noted.solid_parts = ghost.find_children("*", "CollisionObject3D", true, false).size()
	noted.label = ghost.find_children("*", "Label3D", true, false)[0].text
	await until(-1.0)
	await drop(["skill-0.5.mlap", "empty.mlap", "friend.mlap"])
	noted.joined = {ghosts = ghost_names(), time = race.time, notice = notice()}
	var sector := 0
	while not current_scene.has_node("Screens/Results"):
		if race.time > HEAD_START:
			drive()
			key(KEY_SPACE, race.time > HEAD_START + 1.0 and race.time < HEAD_START + 1.5)
		await process_frame
		ghost = MomentumGhost.all_in(race)[1]
		if racer.sim.timing.laps == 0 and ghost.visible:
			noted.positions.append(list(ghost.global_position))
			var rope: Node3D = ghost.model.find_child("Rope", true, false)
			if rope.visible:
				noted.ropes.append(list(rope.to_global(Vector3.FORWARD)))
				if noted.ropes.size() == 20:
					await photograph("rope")
		if racer.sim.timing.laps == 0 and racer.sim.timing.splits.size() > sector:
			sector += 1
			noted.gaps.append(Status.gap(racer, ghost.lap.splits).words)
			await photograph("gaps-%d" % sector)
	noted.merge({splits = racer.sim.timing.lap_splits, last_ghosts = ghost_names()})
	await photograph("results")


func name_and_save_by_keys() -> void:
	await tap([KEY_RIGHT, KEY_RIGHT, KEY_ENTER])
	while focused() is not LineEdit:
		await tap([KEY_DOWN])
	await type(question.name + "x")
	await tap([KEY_BACKSPACE, KEY_UP])
	noted.table = words()
	await photograph("table")
	for button: Button in shown("Save"):
		for cell: Label in button.get_parent().find_children("*", "Label", true, false):
			if cell.text == question.name:
				await click_on(button)
	noted.offered = dialog().current_file
	dialog().current_path = file("godot.mlap")
	dialog().get_ok_button().pressed.emit()
	await frames(3)
	noted.after_saving = words()
	await tap([KEY_ESCAPE])
	noted.back_in_results = "Race Again" in words()


func use_the_table_by_gamepad() -> void:
	await drop(["godot.mlap", "skill-0.6.mlap"])
	noted.after_a_fourth = {ghosts = ghost_names(), name = race.racers[0].sim.name}
	await photograph("grid")
	await open("res://addons/momentum/game/menu.tscn")
	noted.menu = words()
	current_scene.find_child("Notice", true, false)._left = 0.0
	await photograph("menu")
	await click([JOY_BUTTON_A, JOY_BUTTON_DPAD_DOWN, JOY_BUTTON_A])
	noted.before_toggling = words()
	await click([JOY_BUTTON_A])
	noted.after_toggling = words()
	DirAccess.make_dir_absolute(file("sent"))
	current_scene.get_node("BestLaps")._last_folder = file("sent")
	await click([JOY_BUTTON_DPAD_RIGHT, JOY_BUTTON_A])
	await photograph("save")
	await click([JOY_BUTTON_A])
	noted.sent = DirAccess.get_files_at(file("sent"))
	await click([JOY_BUTTON_DPAD_RIGHT, JOY_BUTTON_A])
	noted.rows_left = [shown("Save").size()]
	await click([JOY_BUTTON_A])
	noted.rows_left.append(shown("Save").size())
	while focused() is not LineEdit:
		await click([JOY_BUTTON_DPAD_DOWN])
	await click([JOY_BUTTON_A, JOY_BUTTON_DPAD_RIGHT, JOY_BUTTON_A])
	await photograph("letters")
	await click([JOY_BUTTON_B])
	noted.renamed = words()
	await click([JOY_BUTTON_DPAD_DOWN, JOY_BUTTON_DPAD_LEFT])
	await click([JOY_BUTTON_A])
	await photograph("load")
	await click([JOY_BUTTON_B])
	var dialogs := current_scene.find_children("*", "FileDialog", true, false)
	noted.after_cancel = [dialogs.size(), focused().text]
	await click([JOY_BUTTON_A])
	await click([JOY_BUTTON_A])
	await frames(6)
	noted.loaded = ghost_names() if current_scene.has_node("Race") else []


func drop_for_another_race() -> void:
	await open("res://cup/Dash.play.tscn")
	await drop(["arcade.mlap"])
	noted.other_race = [race.document().name, race.racers[0].sim.kind, ghost_names()]


## The game is exported again, with the track moved, and then with other scenery.
func change_the_track() -> void:
	var document: Dictionary = load("res://cup/Loop.track.json").data.duplicate(true)
	document.start.position[0] += 50.0
	for sketch: Dictionary in document.sketches.values():
		for point: Array in sketch.points:
			point[0] += 50.0
	noted.versions = []
	for change in 2:
		var table := LapTable.new(document, Tracks.car(document))
		noted.versions.append([table.ids().size(), table.best_times().splits])
		document = load("res://cup/Loop.track.json").data.duplicate(true)
		document.sketches.scenery.key = "other"


func damage_a_kept_lap() -> void:
	LapTable.PlayerNames.choose(1, "")  # as when the lap was driven
	var document: Dictionary = load("res://cup/Loop.track.json").data
	var table := LapTable.new(document, Tracks.car(document))
	var lap := table.lap("player-1")
	MomentumLapFiles.replace(table._path("player-1"), "damaged".to_ascii_buffer())
	table = LapTable.new(document, Tracks.car(document))
	noted.damaged_table = {laps = [table.ids().size()], faults = table.faults.values()}
	table.enter_own(1, lap)
	table.finish_saving()
	noted.damaged_table.laps.append(LapTable.new(document, Tracks.car(document)).ids().size())
	noted.kept_files = DirAccess.get_files_at(table._folder)


## The lap that is there was driven before the player gave a name.
func take_turns() -> void:
	var document: Dictionary = load("res://cup/Loop.track.json").data
	var table := LapTable.new(document, Tracks.car(document))
	var first := table.lap("player-1")
	for turn: Array in [["One", 0.02], ["Other", -0.01], ["One", 0.03], ["One", 0.01]]:
		LapTable.PlayerNames.choose(1, turn[0])
		var splits := first.splits.map(func(split: float) -> float: return split + turn[1])
		table.enter_own(1, LapTable.SimNamedLap.new("", splits, first.samples))
	table.finish_saving()
	table = LapTable.new(document, Tracks.car(document))
	noted.turns = []
	for id in table.ids():
		if id.begins_with(table.OWN):
			noted.turns.append([table.lap(id).name, snappedf(table.lap(id).time - first.time, 0.01)])


## As an earlier release exported it.
func offer_a_track_without_sketches() -> void:
	var track: JSON = load("res://cup/Loop.track.json")
	var sketches: Dictionary = track.data.sketches
	track.data.erase("sketches")
	Choices.vehicle = Choices.OWN_VEHICLE
	Choices.track = "res://cup/Loop.play.tscn"
	await open("res://addons/momentum/game/menu.tscn")
	var own_race := MomentumRace.new()
	own_race.track = track
	noted.old_track = [current_scene._about.text, own_race._get_configuration_warnings()[0]]
	own_race.free()
	track.data.sketches = sketches


## In a scene of a developer's own, whose level is moved and turned.
func use_the_nodes() -> void:
	var stage := Node3D.new()
	var level: Node3D = load("res://cup/Loop.tscn").instantiate()
	level.transform = Transform3D(Basis(Vector3.UP, 1.0), Vector3(30.0, 5.0, -70.0))
	var own_race := MomentumRace.new()
	var racer := MomentumRacer.new()
	var recorder := MomentumLapRecorder.new()
	var ghost := MomentumGhost.new()
	own_race.laps = 0
	racer.driver = MomentumRacer.Driver.BOT
	ghost.lap_file = file("friend.mlap")
	racer.add_child(recorder)
	own_race.add_child(racer)
	own_race.add_child(ghost)
	stage.add_child(level)
	stage.add_child(own_race)
	unload_current_scene()
	root.add_child(stage)
	noted.own = {first = ghost.lap.name, early = recorder.save_best(file("bot.mlap"))}
	noted.own.refused = ghost.load_lap(file("arcade.mlap"))
	own_race.set_physics_process(false)
	while recorder.best == null:
		own_race.advance(0.25)
	noted.own.faults = [recorder.save_best(file("bot.mlap")), ghost.load_lap(file("bot.mlap"))]
	ghost.lap_file = file("bot.mlap")
	own_race.start()
	own_race.set_physics_process(true)
	await create_timer(1.0).timeout  # which is after both are drawn
	noted.own.speed = racer.velocity.length()
	noted.own.apart = ghost.global_position.distance_to(racer.global_position)
	current_scene = stage
