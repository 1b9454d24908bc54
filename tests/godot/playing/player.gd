extends "harness.gd"
## Plays the game through key and gamepad events alone.

const Status := preload("res://addons/momentum/hud/status.gd")

const LOOK_AHEAD := 0.45  # s
const HANDS := [[KEY_W, KEY_A, KEY_D, KEY_SPACE], [KEY_UP, KEY_LEFT, KEY_RIGHT, KEY_K]]

var race: MomentumRace:
	get:
		return current_scene.get_node("Race")


func open_menu() -> void:
	await open("res://addons/momentum/game/menu.tscn")
	await frames(8)
	for other in 20:
		if root.gui_get_focus_owner().text != question.track:
			await tap([KEY_DOWN])
	noted.menu = words()


## One lap against one bot, from the menu to the results and back.
func race_by_keys() -> void:
	await tap([KEY_ENTER, KEY_UP, KEY_UP, KEY_LEFT, KEY_LEFT, KEY_LEFT, KEY_LEFT])
	await tap([KEY_UP, KEY_LEFT, KEY_LEFT, KEY_DOWN, KEY_DOWN, KEY_DOWN, KEY_ENTER])
	await frames(3)
	var racer := race.racers[0]
	noted.merge({racers = race.racers.size(), laps = race.laps, counts = [], events = []})
	race.counted_down.connect(func(count: int): noted.counts.append([count, race.time]))
	racer.hooked.connect(func(anchor: Vector3): noted.anchor = list(anchor))
	for event: String in ["hooked", "released", "lap_completed", "finished"]:
		racer.connect(event, func(_value: Variant): noted.events.append(event))
	await drive_to_results()
	noted.merge({time = racer.sim.finish_time, top_speed = racer.sim.top_speed})
	noted.results = words()
	await tap([KEY_RIGHT, KEY_ENTER])
	await frames(10)
	noted.menu_after = words()


func race_by_gamepad() -> void:
	await click([JOY_BUTTON_A, JOY_BUTTON_DPAD_UP, JOY_BUTTON_DPAD_UP])
	for value: float in [-0.7, -0.8, -1.0, -0.9, 0.0]:  # one push of the stick
		await axis(JOY_AXIS_LEFT_X, value)
	await click([JOY_BUTTON_DPAD_DOWN, JOY_BUTTON_DPAD_DOWN, JOY_BUTTON_A])
	await frames(3)
	var racer := race.racers[0]
	noted.merge({bots = race.bots, steers = [], pedals = []})
	await axis(JOY_AXIS_TRIGGER_RIGHT, 1.0)
	await until(1.5)
	noted.speed = racer.velocity.length()
	for value: float in [0.1, 0.5, 1.0, -1.0, 0.0]:
		await axis(JOY_AXIS_LEFT_X, value)
		await axis(JOY_AXIS_TRIGGER_RIGHT, absf(value))
		noted.steers.append(racer.sim.inputs.steer)
		noted.pedals.append(racer.sim.inputs.throttle)
	await axis(JOY_AXIS_RIGHT_X, -0.5)
	noted.air_brakes = [racer.sim.inputs.left_air_brake, racer.sim.inputs.right_air_brake]
	await axis(JOY_AXIS_RIGHT_X, 0.0)
	await button(JOY_BUTTON_A, true)
	noted.hook = racer.sim.inputs.hook
	await button(JOY_BUTTON_A, false)
	await click([JOY_BUTTON_Y, JOY_BUTTON_X])
	noted.respawns = racer.sim.respawns
	noted.camera_distance = root.get_camera_3d().global_position.distance_to(racer.global_position)
	racer.boost(5.0)
	await frames(3)
	noted.rumbles = [Input.get_joy_vibration_strength(0).y, Input.get_joy_vibration_strength(1).y]
	await click([JOY_BUTTON_START])
	var before := race.time
	await frames(30)
	noted.rumbles.append(Input.get_joy_vibration_strength(0).y)
	noted.merge({paused_for = race.time - before, pause = words()})
	await click([JOY_BUTTON_B])
	noted.resumed_for = race.time - before
	await click([JOY_BUTTON_START, JOY_BUTTON_DPAD_DOWN, JOY_BUTTON_A])
	await frames(30)
	noted.restarted_at = race.time


## Two arcade racers, with a full grid chosen.
func race_in_two() -> void:
	await tap([KEY_ENTER, KEY_UP, KEY_UP, KEY_RIGHT, KEY_RIGHT, KEY_UP, KEY_LEFT, KEY_LEFT])
	await tap([KEY_UP, KEY_RIGHT, KEY_RIGHT, KEY_UP, KEY_RIGHT])
	await tap([KEY_DOWN, KEY_DOWN, KEY_DOWN, KEY_DOWN, KEY_DOWN, KEY_ENTER])
	await until(0.0)
	var players := race.racers.slice(0, 2)
	noted.kinds = race.racers.map(func(racer: MomentumRacer): return racer.sim.kind)
	noted.pedals = []
	for press: Callable in [
		func(on: bool): key(KEY_W, on),
		func(on: bool): key(KEY_UP, on),
		func(on: bool): axis(JOY_AXIS_TRIGGER_RIGHT, float(on), 0),
		func(on: bool): axis(JOY_AXIS_TRIGGER_RIGHT, float(on), 1),
	]:
		press.call(true)
		await frames(3)
		noted.pedals.append(players.map(func(each: MomentumRacer): return each.sim.inputs.throttle))
		press.call(false)
		await frames(3)
	await tap([KEY_M])
	noted.views = []
	for view: SubViewport in current_scene.find_children("*", "SubViewport", true, false):
		var eye := view.get_camera_3d().global_position
		var rect: Rect2 = view.get_parent().get_rect()
		var distance := eye.distance_to(players[noted.views.size()].global_position)
		noted.views.append({distance = distance, top = rect.position.y / rect.size.y})
	await drive_to_results()
	noted.results = words()
	noted.times = players.map(func(racer: MomentumRacer): return racer.sim.finish_time)


## And then is put down beyond a checkpoint.
func reverse_from_the_grid() -> void:
	await open(question.scene)
	noted.notices = []
	key(KEY_S, true)
	while race.time < 2.5:
		var notice := Status.notice(race.racers[0])
		if notice and notice.words not in noted.notices:
			noted.notices.append(notice.words)
		await process_frame
	key(KEY_S, false)
	var sim := race.racers[0].sim
	sim._put_down(sim.course.road.main, sim.course.markers.checkpoints[0] + 50.0)
	await frames(3)
	noted.notices.append(Status.notice(race.racers[0]).words)


func until(time: float) -> void:
	while not current_scene.has_node("Race") or race.time < time:
		await process_frame


func drive_to_results() -> void:
	while not current_scene.has_node("Screens/Results"):
		drive()
		await process_frame


## Each player holds thrust, steers for the middle of the road, and hooks where the bots do.
func drive() -> void:
	var middle: Curve3D = current_scene.get_node("Level/Paths/main").curve
	for number: int in race.sim.players:
		var racer := race.racers[number]
		var along: float = racer.sim.last_contact.distance
		var ahead := along + 10.0 + LOOK_AHEAD * racer.velocity.length()
		ahead = fmod(ahead, middle.get_baked_length()) if middle.closed else ahead
		var way := racer.to_local(middle.sample_baked(ahead)).normalized().x
		var is_racing: bool = racer.sim.finish_time == null
		var lap: Array = race.sim.course.plans.lap
		var wants_hook: bool = lap[racer.sim.last_contact.row % lap.size()].hook
		var wanted := [true, way < -0.03, way > 0.03, wants_hook]
		for finger in wanted.size():
			key(HANDS[number][finger], is_racing and wanted[finger])
