extends Node
## Puts a table's ghosts in a race, and the players' best laps in the table.

const MomentumLapTable := preload("lap_table.gd")
const SimNamedLap := MomentumLapFiles.SimNamedLap

var table: MomentumLapTable

var _race: MomentumRace
var _ghosts: Array[MomentumGhost] = []


## The [param race] must have started, and have a player.
func _init(race: MomentumRace) -> void:
	name = "Laps"
	_race = race
	read_table()
	for player in race.players():
		var recorder := MomentumLapRecorder.new()
		recorder.recorded.connect(_on_recorded.bind(player))
		player.add_child(recorder)


## Finishes saving, since the next scene reads the table.
func _exit_tree() -> void:
	table.finish_saving()


## Reads the table from disk. Call it again after something else has added laps.
func read_table() -> void:
	if table:
		table.finish_saving()
	table = MomentumLapTable.new(_race.document(), _race.players()[0].sim.vehicle.tuning)
	_show_ghosts()


func _show_ghosts() -> void:
	var ids := table.ghosts()
	while _ghosts.size() < ids.size():
		var ghost := MomentumGhost.new()
		ghost.color = MomentumGhost.COLORS[_ghosts.size()]
		ghost.racer = _race.players()[0]
		_race.add_child(ghost)
		_ghosts.append(ghost)
	for slot in _ghosts.size():
		_ghosts[slot].lap = table.lap(ids[slot]) if slot < ids.size() else null


func _on_recorded(lap: SimNamedLap, player: MomentumRacer) -> void:
	var car := MomentumLapFiles.Conditions.car_figures(player.sim.vehicle.tuning)
	# A play scene may give its second player another car than the table's.
	if car == table.conditions.car and table.enter_own(player.player, lap):
		_show_ghosts()
