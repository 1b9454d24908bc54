## Moves bodies through exported levels, and notes what Godot's physics makes of them.
extends "answering.gd"

const CAR := Vector3(2.4, 0.8, 4.6)
const RIDE := 0.9  # m from the deck to the middle of a car
const TICK := 1.0 / 60.0

var _entered: Array[Array] = []  # of an area's path and a body's name


func _initialize() -> void:
	var asked: Dictionary = read_question()
	var answer := {}
	var level := await _loaded(asked.eight)
	answer.at_load = _taken()
	answer.rays = asked.rays.map(_cast)
	answer.on_grid = await _on_grid(level)
	answer.crossed = {}
	for kind: String in ["CharacterBody3D", "RigidBody3D", "AnimatableBody3D"]:
		answer.crossed[kind] = await _cross_areas(level, kind, asked.crossings)
	answer.on_bridge = await _cross_areas(level, "CharacterBody3D", asked.bridge)
	level.free()
	level = await _loaded(asked.straight)
	answer.on_short_grid = await _on_grid(level)
	answer.slides = await _slide()
	answer.slid_through = _taken()
	reply(answer)


func _loaded(path: String) -> Node3D:
	var level: Node3D = load(path).instantiate()
	for area: Area3D in level.find_children("*", "Area3D"):
		var title := str(level.get_path_to(area))
		area.body_entered.connect(func(body: Node) -> void: _entered.append([title, body.name]))
	root.add_child(level)
	await _ticks(4)
	return level


func _taken() -> Array[Array]:
	var found := _entered
	_entered = []
	return found


func _ticks(count: int) -> void:
	for tick in count:
		await physics_frame


func _vector(values: Array) -> Vector3:
	return Vector3(values[0], values[1], values[2])


func _car(kind: String, title: String, place: Transform3D) -> PhysicsBody3D:
	var body: PhysicsBody3D = ClassDB.instantiate(kind)
	var shape := CollisionShape3D.new()
	shape.shape = BoxShape3D.new()
	shape.shape.size = CAR
	body.name = title
	body.transform = place
	body.add_child(shape)
	root.add_child(body)
	return body


## How far a ray goes before it meets the scenery's layer, or null.
func _cast(ray: Array) -> Variant:
	var query := PhysicsRayQueryParameters3D.create(_vector(ray[0]), _vector(ray[1]), 2)
	var hit := root.world_3d.direct_space_state.intersect_ray(query)
	return hit.position.distance_to(query.from) if hit else null


func _on_grid(level: Node3D) -> Array[Array]:
	var cars: Array[Node] = []
	for slot: Marker3D in level.get_node("Grid").get_children():
		cars.append(_car("CharacterBody3D", slot.name, slot.transform.translated_local(Vector3.UP * RIDE)))
	await _ticks(4)
	for car in cars:
		car.free()
	return _taken()


## Each crossing has a name, and the position, forward and up of a place to pass at 240 m/s.
func _cross_areas(level: Node3D, kind: String, crossings: Array) -> Array[Array]:
	for crossing: Array in crossings:
		var forward := _vector(crossing[2])
		var up := _vector(crossing[3])
		var start := _vector(crossing[1]) + RIDE * up - 12.0 * forward
		var car := _car(kind, crossing[0], Transform3D(Basis.looking_at(forward, up), start))
		car.add_collision_exception_with(level.get_node("Collision"))
		if level.has_node("Scenery"):
			car.add_collision_exception_with(level.get_node("Scenery"))
		for tick in 7:
			await physics_frame
			if car is RigidBody3D:
				car.linear_velocity = 240.0 * forward
			else:
				car.position += 240.0 * TICK * forward
		car.free()
	return _taken()


## Slides boxes 800 m along -Z. Gives the speed of each, and how high its underside came.
func _slide() -> Array[Array]:
	var speeds := {}
	for speed: float in range(30, 91):
		var start := Transform3D(Basis(), Vector3(0.5, CAR.y / 2.0, -5.0))
		var box := _car("RigidBody3D", "Box%d" % speed, start) as RigidBody3D
		box.physics_material_override = PhysicsMaterial.new()
		box.physics_material_override.friction = 0.0
		for other: RigidBody3D in speeds:
			box.add_collision_exception_with(other)
		speeds[box] = speed
	await _ticks(60)
	var found: Array[Array] = []
	var highest := {}
	while speeds:
		for box: RigidBody3D in speeds.keys():
			box.linear_velocity.z = -speeds[box]
			highest[box] = maxf(highest.get(box, 0.0), box.position.y - CAR.y / 2.0)
			if box.position.z < -800.0:
				found.append([speeds[box], highest[box]])
				speeds.erase(box)
				box.free()
		await physics_frame
	return found
