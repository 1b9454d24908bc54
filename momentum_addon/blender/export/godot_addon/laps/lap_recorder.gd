class_name MomentumLapRecorder
extends Node
## Records the laps of the [MomentumRacer] that is its parent.

## A whole lap has ended. A [MomentumGhost] can take it as its [member MomentumGhost.lap].
signal recorded(lap: SimNamedLap)

const SimNamedLap := MomentumLapFiles.SimNamedLap
const Ghosts := preload("../sim/race/ghosts.gd")
const SimLapRecorder := Ghosts.SimLapRecorder
const SimWholeLap := Ghosts.SimWholeLap

## The fastest lap since the race last started, or null.
var best: SimNamedLap

var _racer: MomentumRacer
var _recorder: SimLapRecorder


func _ready() -> void:
	_racer = get_parent() as MomentumRacer
	var race := _racer.get_parent() as MomentumRace if _racer else null
	if race == null:
		push_error("Momentum: %s must be a child of a MomentumRacer in a MomentumRace" % name)
		return
	race.started.connect(_start)
	race.stepped.connect(_step)
	_start()


## Writes [member best] as a lap file. Returns why it could not, or an empty string.
func save_best(path: String) -> String:
	if best == null:
		return "There is no whole lap yet"
	return MomentumLapFiles.write(path, best, MomentumLapFiles.conditions_of(_racer))


func _start() -> void:
	best = null
	_recorder = SimLapRecorder.new(_racer.actor) if _racer.actor else null


func _step() -> void:
	var whole: SimWholeLap = _recorder.step() if _recorder else null
	# After the finish a bot drives on, and its laps are not the racer's.
	if whole and whole.splits[-1] in _racer.sim.lap_times:
		var lap := SimNamedLap.new(_racer.sim.name, whole.splits, whole.samples)
		if best == null or lap.time < best.time:
			best = lap
		recorded.emit(lap)
