extends "answering.gd"
## Runs trials on a level's props, and answers with where everything was at each tick.
##
## A trial with a "racer" has the add-on. Any other has the bare level, and perhaps a "ram".

var _level: Node3D
var _entered: Array = []


func _initialize() -> void:
	var question: Dictionary = read_question()
	var answer := {}
	await physics_frame
	for title: String in question.trials:
		answer[title] = await _try(load(question.scene), question.trials[title])
	reply(answer)


func _try(scene: PackedScene, trial: Dictionary) -> Dictionary:
	var world := Node3D.new()
	_level = scene.instantiate()
	_entered = []
	world.add_child(_level)
	root.add_child(world)
	var about := {}
	for prop in _level.get_node("Props").find_children("*", "Node3D", false):
		var own := {"type": prop.get_class()}
		for key in prop.get_meta_list():
			own[key] = prop.get_meta(key)
		about[own.name] = own
		if prop is Area3D and "racer" not in trial:
			prop.body_entered.connect(func(body: Node): _entered.append([own.name, body.name]))
	var car: Node3D
	if "racer" in trial:
		car = _add_racer(world, trial.racer)
	elif "ram" in trial:
		car = _add_ram(world, trial.ram)
	var rows := []
	var watched := {"car": [car]} if car else {}
	for tick in int(trial.seconds * 60):
		if tick == trial.get("restart_at", -1):
			car.race.start()
		if tick == trial.get("free_at", -1):
			for prop in _level.get_node("Props").get_children():
				prop.queue_free()
		if tick == 0 or "shot" in trial.watch:
			watched.merge(_find(trial.watch))
		var row := {}
		for key: String in watched:
			row[key] = watched[key].map(_look)
		rows.append(row)
		await physics_frame
	var respawns: int = car.sim.respawns if "racer" in trial else 0
	var bumped: float = car.sim.vehicle.bumped if "racer" in trial else 0.0
	world.free()
	return {
		"rows": rows, "entered": _entered, "about": about, "respawns": respawns, "bumped": bumped
	}


func _add_racer(world: Node3D, start: Array) -> Node3D:
	var race: Node = load("res://addons/momentum/race.gd").new()
	var racer: Node3D = load("res://addons/momentum/racer.gd").new()
	var props: Node = load("res://addons/momentum/props/props.gd").new()
	racer.driver = racer.Driver.SCRIPT
	racer.use_built_in_model = false
	race.laps = 0
	race.add_child(racer)
	props.race = race
	props.triggered.connect(func(area: Node, _by: Node): _entered.append(area.get_meta("name")))
	world.add_child(race)
	world.add_child(props)
	var racers: GDScript = load("res://addons/momentum/sim/drivers/racer.gd")
	racer.sim.start(racers.SimStart.new(0, start[0], 0.0, start[1]))
	return racer


## A game's own car: a plain rigid body.
func _add_ram(world: Node3D, start: Array) -> Node3D:
	var ram := RigidBody3D.new()
	var holder := CollisionShape3D.new()
	holder.shape = BoxShape3D.new()
	holder.shape.size = Vector3(2, 0.7, 4)
	ram.add_child(holder)
	ram.name = "Ram"
	ram.mass = 800
	ram.axis_lock_linear_y = true
	ram.linear_damp_mode = RigidBody3D.DAMP_MODE_REPLACE
	ram.position = Vector3(100, 21, -start[0])
	ram.linear_velocity = Vector3(0, 0, -start[1])
	world.add_child(ram)
	return ram


## The bodies of the props of these names, and the meshes and lights that they carry.
func _find(names: Array) -> Dictionary:
	var found := {}
	for prop in _level.get_node("Props").find_children("*", "Node3D", false, false):
		var own: String = prop.get_meta("name", "shot")
		if own in names:
			var family := [prop] + prop.get_children()
			found[own] = family.filter(func(each: Node) -> bool: return each is RigidBody3D)
			found[own + " carries"] = []
			for lead in prop.find_children("*", "RemoteTransform3D", true, false):
				if lead.get_node(lead.remote_path) is VisualInstance3D:
					found[own + " carries"].append(lead.get_node(lead.remote_path))
	return found


## A position, and then a body's velocity or the size of what is drawn.
func _look(node: Node3D) -> Array:
	if node is VisualInstance3D:
		var box: AABB = node.global_transform * node.get_aabb()
		return _list(box.get_center()) + _list(box.size)
	var velocity: Vector3 = node.linear_velocity if node is RigidBody3D else node.velocity
	return _list(node.global_position) + _list(velocity)


func _list(vector: Vector3) -> Array:
	return [vector.x, vector.y, vector.z]
