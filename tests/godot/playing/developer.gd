extends "harness.gd"
## Uses the add-on as a game's own scripts would.

const BestTimes := preload("res://addons/momentum/game/best_times.gd")

var _stage: Node3D


## A level and a free drive, for one racer that this script drives.
func set_up(placement := Transform3D.IDENTITY, tuning := {}) -> MomentumRacer:
	if _stage:
		_stage.free()
	_stage = Node3D.new()
	var level: Node3D = load(question.level).instantiate()
	level.transform = placement
	var race := MomentumRace.new()
	race.laps = 0
	var racer := MomentumRacer.new()
	racer.driver = MomentumRacer.Driver.SCRIPT
	racer.tuning = MomentumTuning.new()
	for setting: String in tuning:
		racer.tuning.set(setting, tuning[setting])
	race.add_child(racer)
	_stage.add_child(level)
	_stage.add_child(race)
	root.add_child(_stage)
	return racer


func add(node: CollisionObject3D, shape: Shape3D, place: Transform3D) -> void:
	var holder := CollisionShape3D.new()
	holder.shape = shape
	node.add_child(holder)
	node.transform = place
	_stage.add_child(node)


func add_sheet(node: CollisionObject3D, racer: MomentumRacer, ahead: float) -> void:
	var box := BoxShape3D.new()
	box.size = Vector3(30.0, 10.0, 0.02)
	add(node, box, racer.global_transform.translated_local(Vector3.FORWARD * ahead))


func fire_the_weapon() -> void:
	await open("res://main.tscn")
	var race: MomentumRace = current_scene.get_node("Race")
	key(KEY_W, true)
	while race.time < 1.5:
		await process_frame
	noted.rival_speeds = []
	noted.boosts = []
	race.racers[0].boosted.connect(noted.boosts.append)
	var watch := func(): noted.rival_speeds.append(race.racers[1].velocity.length())
	race.stepped.connect(watch)
	await tap([KEY_F])
	var watcher := Watcher.new()
	watcher.look = func(): noted.eye = list(race.racers[0].to_local(root.get_camera_3d().position))
	current_scene.add_child(watcher)
	await frames(30)
	watcher.free()
	noted.hud_share = (current_scene.get_node("Hud").size / root.get_visible_rect().size).x
	noted.hook_key = MomentumActions.key_name(&"momentum_hook_1")
	race.stepped.disconnect(watch)
	race.racers[1].queue_free()
	await frames(5)
	noted.left = race.standings().size()
	race.bots = 4
	race.start()
	race.start()
	await frames(5)
	noted.again = [race.racers.size(), race.time]
	key(KEY_W, false)
	unload_current_scene()


func cross_thin_areas() -> void:
	var racer := set_up()
	var entered := []
	for number in 20:
		var area := Area3D.new()
		area.body_entered.connect(
			func(body: Node): if MomentumRacer.of(body) == racer: entered.append(number)
		)
		add_sheet(area, racer, 10.0 + 1.37 * number)
	await frames(4)
	racer.push(-racer.global_basis.z * 170.0)
	await frames(20)
	entered.sort()
	noted.merge({areas = entered, speed_past_areas = racer.velocity.length()})


## Where full thrust has taken it in a second, and how far it was drawn to move in each frame.
func drive_at_rates() -> void:
	var own_rate := Engine.physics_ticks_per_second
	var moved := Transform3D(Basis(Vector3.UP, 1.0), Vector3(300.0, 40.0, -70.0))
	noted.rates = []
	for rate: int in [25, 60, 144]:
		Engine.physics_ticks_per_second = rate
		await frames(6)
		var placement := moved if rate == 144 else Transform3D.IDENTITY
		var racer := set_up(placement)
		racer.throttle = 1.0
		var run := {drawn = []}
		racer.race.stepped.connect(
			func(): if is_equal_approx(racer.race.time, 1.0): run.position = racer.sim.position
		)
		var watcher := Watcher.new()
		watcher.look = func(): run.drawn.append(list(placement.inverse() * racer.global_position))
		_stage.add_child(watcher)
		await frames(90)
		run.time = racer.race.time
		noted.rates.append(run)
		watcher.free()
	Engine.physics_ticks_per_second = own_rate


func tune() -> void:
	var racer := set_up(Transform3D.IDENTITY, {top_speed = 12})
	racer.throttle = 1.0
	await frames(150)
	noted.tuned_speed = racer.velocity.length()
	noted.settings = {}
	for property: Dictionary in racer.tuning.get_property_list():
		if property.name in racer.sim.vehicle.tuning and property.usage & PROPERTY_USAGE_EDITOR:
			noted.settings[property.name] = racer.sim.vehicle.tuning.get(property.name)
	noted.settings.erase("script")
	ResourceSaver.save(racer.tuning, "user://tuning.tres")
	noted.saved_tuning = FileAccess.get_file_as_string("user://tuning.tres")


func hit_a_wall() -> void:
	var racer := set_up()
	var wall := StaticBody3D.new()
	wall.collision_layer = 2
	add_sheet(wall, racer, 20.0)
	noted.hits = []
	racer.hit_wall.connect(
		func(speed: float, point: Vector3): noted.hits.append([speed, wall.to_local(point).z])
	)
	await frames(4)
	racer.push(-racer.global_basis.z * 60.0)
	await frames(40)
	noted.before_wall = wall.to_local(racer.global_position).z


## The speed that each hit reports, with the wall at several distances within one step's travel.
func hit_walls_head_on() -> void:
	noted.reported = []
	for more: float in [0.0, 0.12, 0.24, 0.36]:
		var racer := set_up()
		var wall := StaticBody3D.new()
		wall.collision_layer = 2
		add_sheet(wall, racer, 10.0 + more)
		racer.hit_wall.connect(func(speed: float, _point: Vector3): noted.reported.append(speed))
		await frames(4)
		racer.push(-racer.global_basis.z * 60.0)
		await frames(20)


## How far in front of it each of two vehicles has stayed.
func meet_a_moving_wall() -> void:
	noted.before_moving_wall = []
	for handling: int in 2:
		var racer := set_up(Transform3D.IDENTITY, {handling = handling})
		racer.push(-racer.global_basis.z * 60.0)
		await frames(60)
		racer.throttle = 1.0
		var wall := AnimatableBody3D.new()
		wall.collision_layer = 2
		add_sheet(wall, racer, 30.0)
		var tween := wall.create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
		tween.tween_property(wall, "position", wall.position + wall.basis.z * 45.0, 3.0)
		await tween.finished
		noted.before_moving_wall.append(wall.to_local(racer.global_position).z)


## On a level that inherits the exported one.
func retire_and_restart() -> void:
	var exported: String = question.level
	question.level = "res://mine/inherited.tscn"
	var racer := set_up()
	question.level = exported
	var race := racer.race
	race.bots = 7
	race.start()
	race.retire(race.racers[1])
	race.retire(racer)
	await frames(2)
	noted.retired = [race.get_child_count(), racer.visible, racer.body.collision_layer]
	race.start()
	await frames(2)
	noted.restarted = [race.get_child_count(), racer.visible, racer.body.collision_layer]


func run_the_play_scene() -> void:
	await open(question.level.get_basename() + ".play.tscn")
	var race: MomentumRace = current_scene.get_node("Race")
	noted.played = [race.players().size(), race.racers.size(), race.laps, race.skill]
	unload_current_scene()


func take_over_from_a_player() -> void:
	var racer := set_up()
	racer.driver = MomentumRacer.Driver.PLAYER
	racer.race.start()
	racer.driver = MomentumRacer.Driver.SCRIPT
	racer.throttle = 0.5
	await frames(3)
	noted.taken_over = racer.sim.inputs.throttle


## Every script of the add-on, which the log would show an error for.
func load_scripts() -> void:
	noted.loaded = question.scripts.filter(func(path: String): return load(path) is GDScript).size()


## In the simulation's axes.
func find_nearest() -> void:
	set_up()
	var shape := ConcavePolygonShape3D.new()
	shape.backface_collision = true
	shape.set_faces(PackedVector3Array(question.corners.map(MomentumAxes.to_godot)))
	var ground := StaticBody3D.new()
	ground.collision_layer = 2
	add(ground, shape, Transform3D.IDENTITY)
	await frames(4)
	await physics_frame
	var scenery := MomentumScenery.new(2)
	scenery.space = _stage.get_world_3d().direct_space_state
	noted.nearest = []
	for point: Array in question.points:
		var hit := scenery.nearest(point, question.reach)
		noted.nearest.append([hit.distance] + hit.point if hit else null)


func warn() -> void:
	var race := MomentumRace.new()
	var lone: Array[Node] = [MomentumRacer.new(), MomentumCamera.new(), race]
	noted.warnings = lone.map(func(node: Node): return node._get_configuration_warnings()[0])
	race.track = load(question.level.get_basename() + ".track.json")
	noted.warnings.append(race._get_configuration_warnings()[0])
	race.add_child(lone.pop_front())
	noted.warnings_when_whole = race._get_configuration_warnings()
	race.get_child(0).collision_layer = 3
	noted.warnings.append(race._get_configuration_warnings()[0])
	for node in lone:
		node.free()


func damage_best_times() -> void:
	noted.after_damage = []
	for damage: String in question.damages:
		var track := "track%d" % noted.after_damage.size()
		BestTimes.new(track, 0).enter_lap([10.0, 20.5])
		var file := BestTimes.FOLDER.path_join(track + "-0.json")
		FileAccess.open(file, FileAccess.WRITE).store_buffer(damage.hex_decode() if damage else [])
		var best := BestTimes.new(track, 0)
		noted.after_damage.append([best.lap(), best.enter_lap([9.0, 21.0]), best.enter_race(2, 50)])
	noted.best_files = DirAccess.get_files_at(BestTimes.FOLDER)
	noted.other_vehicle_has_time = BestTimes.new("track0", 1).lap() < INF
	var document: Dictionary = load(question.level.get_basename() + ".track.json").data
	var renamed := document.merged({name = "Another", objects = [{name = "Tree"}]}, true)
	var changed := document.duplicate(true)
	changed.paths[0].position[7][1] += 0.1
	noted.track_keys = [document, renamed, changed].map(BestTimes.key_of)


class Watcher:
	extends Node

	var look: Callable

	func _process(_delta: float) -> void:
		look.call()
