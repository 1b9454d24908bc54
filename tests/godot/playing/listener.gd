extends "harness.gd"
## Drives into a wall while Movie Maker records, and notes when each thing happens.

var _race: MomentumRace


func drive() -> void:
	root.disable_3d = true
	var scene: Node = load(question.scene).instantiate()
	_race = scene.get_node("Race")
	_race.laps = 0
	_race.bots = 0
	root.add_child(scene)
	current_scene = scene
	var player := _race.racers[0]
	player.hit_wall.connect(func(_speed: float, _point: Vector3) -> void: _note("hit"))
	noted.speeds = []
	key(KEY_W, true)
	while "hit" not in noted:
		noted.speeds.append([_now(), player.velocity.length()])
		key(KEY_D, _race.time > 2.0)
		await process_frame
	await _wait(0.5)
	key(KEY_D, false)
	key(KEY_W, false)
	player.respawn()
	await _wait(1.0)
	_note("idle")
	await _wait(question.idle)


func listen_from_the_side() -> void:
	var sound: MomentumSound = current_scene.get_node("Sound")
	sound.enabled = false
	await _wait(0.3)
	_note("disabled")
	await _wait(0.3)
	var speakers: Node = load("res://addons/momentum/sound/speakers.gd").new(&"Master")
	var voice: Object = MomentumSound.Hearing.SimVoice.new(0)
	voice.volume = 0.5
	voice.pan = 0.5
	root.add_child(speakers)
	speakers.play([voice], [], 1.0)
	await _wait(0.2)
	_note("panned")
	await _wait(0.4)
	speakers.free()
	sound.enabled = true


func switch_it_off() -> void:
	await _wait(0.3)
	_note("enabled")
	await _wait(0.3)
	await tap([KEY_ESCAPE])
	_note("paused")
	await tap([KEY_DOWN, KEY_DOWN, KEY_DOWN, KEY_RIGHT, KEY_RIGHT, KEY_ESCAPE])
	await _wait(0.2)
	_note("off")
	await _wait(0.4)
	noted.is_running = not paused
	noted.saved = Array(FileAccess.get_file_as_bytes("user://momentum/volume"))


func _now() -> float:
	return Engine.get_process_frames() / question.fps


func _note(what: String) -> void:
	noted.get_or_add(what, _now())


func _wait(seconds: float) -> void:
	await frames(roundi(seconds * question.fps))
