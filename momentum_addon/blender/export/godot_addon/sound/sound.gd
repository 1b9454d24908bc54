class_name MomentumSound
extends Node
## Plays the sounds of a [MomentumRace], as Blender's drive does.

const Hearing := preload("../sim/race/hearing.gd")
const SimHearing := Hearing.SimHearing
const SimRaceSounds := preload("../sim/race/sounds.gd").SimRaceSounds
const MomentumSpeakers := preload("speakers.gd")
const MomentumSavedPercent := preload("../saved_percent.gd")

## The volume that the player has chosen.
static var chosen_volume := MomentumSavedPercent.new("user://momentum/volume")

## The race to play. If it is empty, that is this node's parent.
@export var race: MomentumRace
## Switch this off for silence, or to play sounds of your own.
@export var enabled := true
## The volume that the player chooses in the pause menu is a share of this.
@export_range(0.0, 1.0) var volume := 1.0
@export var bus := &"Master"
## The one or two racers from which the race is heard. If it is empty, they are the players, or else
## the first racer.
@export var listeners: Array[MomentumRacer] = []

var _sounds: SimRaceSounds
var _hearing: SimHearing
var _speakers: MomentumSpeakers  # null while it is silent
var _events: Array = []
var _time := 0.0  # of the race, when it was last heard


func _ready() -> void:
	if race == null:
		race = get_parent() as MomentumRace
	if race == null:
		push_error("Momentum: %s: Set Race, or make this node a child of a MomentumRace." % name)
	var has_device := AudioServer.get_driver_name() != "Dummy"
	set_physics_process(race != null and (has_device or Engine.get_write_movie_path() != ""))
	if is_physics_processing():
		race.stepped.connect(_note_events)


func _physics_process(_delta: float) -> void:
	var gain := volume * chosen_volume.percent() / 100.0
	var ears := _listeners() if enabled and gain > 0.0 and is_instance_valid(race) else []
	if _speakers and (ears.is_empty() or _sounds.race != race.sim):
		_speakers.queue_free()
		_speakers = null
	if ears.is_empty():
		return
	if _speakers == null:
		_start()
	var started := _hearing.hear(_sounds.emit(_events), ears, race.time - _time)
	_speakers.play(_hearing.loops, started, gain)
	_events.clear()
	_time = race.time


func _start() -> void:
	_sounds = SimRaceSounds.new(race.sim)
	_hearing = SimHearing.new(race.sim.racers.map(func(racer: Object) -> int: return racer.kind))
	_speakers = MomentumSpeakers.new(bus)
	add_child(_speakers)
	_events.clear()
	_time = race.time


func _note_events() -> void:
	if _speakers and can_process():
		_events.append_array(race.events)


func _listeners() -> Array:
	var is_racing := func(racer: Variant) -> bool:
		return is_instance_valid(racer) and racer in race.racers
	var chosen: Array = Array(listeners).filter(is_racing) if listeners else race.players()
	if chosen.is_empty():
		chosen = race.racers.slice(0, 1)
	var ears := []
	for racer: MomentumRacer in chosen.slice(0, 2):
		ears.append(Hearing.riding(racer.sim))
	return ears
