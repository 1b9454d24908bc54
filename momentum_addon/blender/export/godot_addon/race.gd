@tool
class_name MomentumRace
extends Node
## Runs Momentum's simulation on an exported level, for the [MomentumRacer]s that are its children.
##
## The simulation takes 120 steps a second, whatever the project's physics rate.

## The racers are on the grid. The countdown follows, if there are laps.
signal started
## The countdown has reached [param count]: 3, 2, 1, and 0 for go.
signal counted_down(count: int)
## The simulation has taken a step.
signal stepped
## Every racer has finished or retired.
signal finished

const STEP: float = preload("sim/base/tuning.gd").STEP
const SimCourse := preload("sim/road/course.gd").SimCourse
const Rules := preload("sim/race/race.gd")
const SimRace := Rules.SimRace
const TrackJson := preload("sim/road/track_json.gd")

const MAX_LAPS := Rules.MAX_LAPS
const GRID_SIZE := Rules.GRID_SIZE
const TRACK_KEYS: Array[String] = ["format", "name", "paths", "start", "finish", "grid", "car"]

## The instance of the track's scene. If it is empty, the race takes a sibling that is one.
@export var level: Node3D:
	set(value):
		level = value
		refresh_editor()
## The track's [code].track.json[/code]. If it is empty, the race takes the one beside the level.
@export var track: JSON:
	set(value):
		track = value
		refresh_editor()
## The number of laps. With 0 it is a free drive, with no countdown and no end. An open track is run
## once.
@export_range(0, MAX_LAPS) var laps := Rules.DEFAULT_LAPS
## How many bots to add to the racers that are its children.
@export_range(0, GRID_SIZE - 1) var bots := 0:
	set(value):
		bots = value
		refresh_editor()
## How near its limits the best bot drives.
@export_range(0.4, 1.0) var skill := Rules.DEFAULT_SKILL
## Changes to the car of the bots that the race adds.
@export var bot_tuning: MomentumTuning
## Switch this off to call [method start] yourself.
@export var autostart := true
## The physics layers that vehicles hit and hover on, besides the road.
@export_flags_3d_physics var scenery_mask := 2

## The racers: players and scripted ones first, then bots.
var racers: Array[MomentumRacer] = []
## The simulation's race. It is null until this starts.
var sim: SimRace
## The level's global transform at the start.
var placement := Transform3D.IDENTITY
## How far the last physics tick was through the last step, from 0 to 1.
var share := 1.0
## Seconds since the start. It is negative during the countdown.
var time: float:
	get:
		return sim.time if sim else 0.0
var is_over := false
## The simulation's events in the last step.
var events: Array = []

var _scenery: MomentumScenery
var _entrants: Array[MomentumRacer] = []  # by their numbers; null where one was freed
var _added_bots: Array[MomentumRacer] = []
var _pending_time := 0.0  # s not yet simulated
var _count := 0


func _ready() -> void:
	if Engine.is_editor_hint():
		child_order_changed.connect(refresh_editor)
		refresh_editor()
		return
	# Other scripts then see the racers where they are in this tick and this frame.
	process_physics_priority = -10
	process_priority = -10
	child_order_changed.connect(_retire_absent)
	if autostart:
		start()


func _physics_process(delta: float) -> void:
	if sim:
		advance(delta)


func _process(_delta: float) -> void:
	for racer in racers:
		racer.draw(Engine.get_physics_interpolation_fraction())


func _get_configuration_warnings() -> PackedStringArray:
	var data := document()
	if data.is_empty():
		if track or _find_level():
			return ["Set Track to the .track.json that was exported with the level."]
		return ["Instance an exported track's scene beside this node, or set Level."]
	if not can_race(data):
		return ["This add-on cannot read the track JSON. Export the track again."]
	var found := _find_level()
	if found and found.is_inside_tree():
		if not found.global_basis.get_scale().is_equal_approx(Vector3.ONE):
			return ["The level is scaled, and its track JSON is not. Set its Scale to 1."]
	var own := _own_racers()
	if own.size() + bots not in range(1, data.grid.size() + 1) or bots < 0:
		var words := "A race takes 1 to %d racers, not %d. Change its MomentumRacers or its Bots."
		return [words % [data.grid.size(), own.size() + bots]]
	if laps < 0 or not (skill > 0.0 and skill <= 1.0):
		return ["Laps must be 0 or more, and Skill over 0 and at most 1."]
	if laps and not data.paths[0].closed and data.finish.distance <= data.start.distance:
		return ["The start line is at the end of the track, so there is no race."]
	for racer in own:
		if racer.collision_layer & scenery_mask:
			return ["%s would hit itself: its Collision Layer is in the Scenery Mask." % racer.name]
	return []


## Puts the racers on the grid, or back on it. If it cannot, it reports why and returns false.
func start() -> bool:
	if not is_inside_tree():
		push_error("Momentum: add a MomentumRace to the scene before you start it")
		return false
	for fault in _get_configuration_warnings():
		push_error("Momentum: %s: %s" % [name, fault])
		return false
	var course: SimCourse = SimCourse.from_json(document())
	if course == null:
		return false
	level = _find_level()
	placement = level.global_transform.orthonormalized() if level else Transform3D.IDENTITY
	_scenery = MomentumScenery.new(scenery_mask, placement)
	course.scenery = _scenery if scenery_mask else null
	var driven := _gather_racers()
	var tunings: Array = []
	for racer in racers:
		tunings.append(racer.tuning.applied_to(course.tuning) if racer.tuning else null)
	sim = SimRace.new(course, driven, racers.size() - driven, laps, skill, null, tunings)
	_pending_time = 0.0
	_count = ceili(-time) + 1 if laps else 0
	share = 1.0
	is_over = false
	_hand_out_controls()
	for number in racers.size():
		racers[number].enter(self, number)
	started.emit()
	return true


## Advances the simulation by [param seconds]. Each physics tick calls it.
func advance(seconds: float) -> void:
	var running := sim
	_scenery.space = get_viewport().find_world_3d().direct_space_state
	_pending_time += seconds
	# Without the allowance, rounding would give some ticks a step fewer and others a step more.
	while _pending_time > STEP * 0.999:
		_pending_time -= STEP
		_step()
		if sim != running:  # a signal's handler has started it again
			return
	share = clampf(_pending_time / STEP, 0.0, 1.0)
	for racer in racers:
		racer.follow(share)


## The racers, the leader first.
func standings() -> Array[MomentumRacer]:
	var order: Array[MomentumRacer] = []
	for each: Object in sim.standings() if sim else []:
		var racer := _entrants[sim.racers.find(each)]
		if racer:
			order.append(racer)
	return order


## The racers that people drive.
func players() -> Array[MomentumRacer]:
	var is_player := func(racer: MomentumRacer) -> bool:
		return racer.driver == MomentumRacer.Driver.PLAYER
	return racers.filter(is_player)


## Takes a racer out of the race and out of sight, until the next start.
## Freeing or removing one does so too.
func retire(racer: MomentumRacer) -> void:
	if racer in racers:
		racer.leave()
		racers = racers.duplicate()  # a loop may be going over it
		racers.erase(racer)
		_entrants[racer.number] = null
	if racer in _added_bots:
		_added_bots.erase(racer)
		if racer.get_parent() == self:
			racer.queue_free()


## What the track JSON holds. It is empty if there is none.
func document() -> Dictionary:
	var json := track
	if json == null and _find_level() and _find_level().has_node(^"Model"):
		# The level's own scene may be one that inherits it, and lie anywhere.
		var path := _find_level().get_node(^"Model").scene_file_path.get_basename() + ".track.json"
		json = load(path) if ResourceLoader.exists(path) else null
	return read_track(json)


## What a track JSON holds. It is empty for null, or for any other JSON.
static func read_track(json: JSON) -> Dictionary:
	var is_track: bool = json and json.data is Dictionary and json.data.has_all(TRACK_KEYS)
	return json.data if is_track else {}


## Whether the contents of a track JSON are in the format that this add-on races on.
static func can_race(data: Dictionary) -> bool:
	return data.has_all(["format", "plans", "sketches"]) and data.format == TrackJson.FORMAT


## The seconds by which what is drawn trails the simulation.
func lag() -> float:
	var tick := get_physics_process_delta_time()
	return (1.0 - share) * STEP + (1.0 - Engine.get_physics_interpolation_fraction()) * tick


## The global position of a point of the simulation.
func to_global(point: Array) -> Vector3:
	return placement * MomentumAxes.to_godot(point)


## Brings the editor's warnings, and the values that each tuning shows, up to date.
func refresh_editor() -> void:
	if not (Engine.is_editor_hint() and is_node_ready()):
		return
	update_configuration_warnings()
	var data := document()
	var tunings := _own_racers().map(func(each: MomentumRacer) -> Resource: return each.tuning)
	for tuning: MomentumTuning in tunings + [bot_tuning]:
		if tuning and "car" in data:
			tuning.base = TrackJson.read_tuning(data.car)


func _step() -> void:
	var running := sim
	var inputs: Array = []
	for number in sim.players:
		var racer := _entrants[number]
		inputs.append(racer.read_inputs() if racer else sim.racers[number].inputs)
	events = sim.step(inputs)
	for racer in racers:
		racer.actor.step()
	if _count > 0 and ceili(-time - STEP / 2.0) < _count:
		_count -= 1
		counted_down.emit(_count)
	for event: Object in events:
		if sim == running and _entrants[event.racer]:
			_entrants[event.racer].report(event)
	stepped.emit()
	if laps and not is_over and sim.is_over:
		is_over = true
		finished.emit()


func _retire_absent() -> void:
	for racer in racers:
		if racer.get_parent() != self:
			retire(racer)


## Lists the racers in the simulation's order. Returns how many are not bots.
func _gather_racers() -> int:
	for bot: MomentumRacer in _added_bots.duplicate():  # each retires as it is removed
		remove_child(bot)
		bot.queue_free()
	_added_bots.clear()
	racers = []
	var driven := 0
	for racer in _own_racers():
		var is_bot := racer.driver == MomentumRacer.Driver.BOT
		racers.insert(racers.size() if is_bot else driven, racer)
		driven += int(not is_bot)
	for number in bots:
		var bot := MomentumRacer.new()
		bot.name = "Bot%d" % (racers.size() - driven + 1)
		bot.driver = MomentumRacer.Driver.BOT
		bot.tuning = bot_tuning
		add_child(bot, true)
		_added_bots.append(bot)
		racers.append(bot)
	_entrants = racers.duplicate()
	return driven


func _hand_out_controls() -> void:
	var all := players()
	for racer in racers:
		var sets: Array[int] = [racer.player]
		if all.size() == 1:
			sets.assign(range(1, MomentumActions.PLAYERS + 1))
		racer.controls = MomentumControls.new(sets) if racer in all else null


func _own_racers() -> Array[MomentumRacer]:
	var own: Array[MomentumRacer] = []
	for child in get_children():
		if child is MomentumRacer and not (child in _added_bots or child.is_queued_for_deletion()):
			own.append(child)
	return own


func _find_level() -> Node3D:
	if level or get_parent() == null:
		return level
	for node: Node in get_parent().get_children() + [get_parent()]:
		if node is Node3D and node.has_meta(&"track_name"):
			return node
	return null
