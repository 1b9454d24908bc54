extends SubViewport
## Plays the simulation's voices.
##
## Only a player that has a place can be panned smoothly. So each is a 2D player in this viewport's
## own world, where no camera of the game's can move the listener.

const Hearing := preload("../sim/race/hearing.gd")
const SimVoice := Hearing.SimVoice
const Sounds := preload("../sim/race/sounds.gd")

const WIDTH := 2  # pixels; a player this far from the middle is in one speaker alone

var _bus: StringName
var _streams: Array[AudioStream] = []
var _loops := {}  # the player of each voice that is heard
var _panning := 1.0  # undoes the project's own strength


func _init(bus: StringName) -> void:
	_bus = bus
	size = Vector2i(WIDTH, WIDTH)
	disable_3d = true
	render_target_update_mode = UPDATE_DISABLED
	audio_listener_enable_2d = true
	_panning /= maxf(ProjectSettings.get_setting("audio/general/2d_panning_strength"), 0.001)
	var folder: String = get_script().resource_path.get_base_dir().path_join("generated")
	for sound: String in Sounds.SimSound:
		_streams.append(load(folder.path_join(sound.to_lower() + ".wav")))


func play(loops: Array, one_shots: Array, gain: float) -> void:
	for voice: SimVoice in loops:
		if voice.volume and voice in _loops:
			_tune(_loops[voice], voice, gain)
		elif voice.volume:
			_loops[voice] = _start(voice, gain)
		elif voice in _loops:
			_loops[voice].queue_free()
			_loops.erase(voice)
	for voice: SimVoice in one_shots:
		var player := _start(voice, gain)
		player.finished.connect(player.queue_free)


func _start(voice: SimVoice, gain: float) -> AudioStreamPlayer2D:
	var player := AudioStreamPlayer2D.new()
	player.stream = _streams[voice.sound]
	player.bus = _bus
	player.area_mask = 0
	player.attenuation = 0.0
	player.panning_strength = _panning
	_tune(player, voice, gain)
	add_child(player)
	player.play()
	return player


## Sets a player's pitch, volume and pan. A 2D player shares its volume between the speakers in
## proportion to its position.
func _tune(player: AudioStreamPlayer2D, voice: SimVoice, gain: float) -> void:
	var left: float = Hearing.speaker_gain(-voice.pan)
	var right: float = Hearing.speaker_gain(voice.pan)
	player.pitch_scale = voice.pitch
	player.volume_db = linear_to_db(gain * voice.volume * (left + right))
	player.position = WIDTH * Vector2(0.5 + (right - left) / (left + right), 0.5)
