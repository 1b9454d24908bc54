extends RefCounted
## What a driver is told, in words. The HUD only draws them.

const Ink := preload("ink.gd")
const Results := preload("../sim/race/results.gd")
const SimSector := Results.SimSector
const Kind := preload("../sim/base/tuning.gd").SimVehicleKind

const GO_SHOWN := 0.8  # s

## What the air brake keys and the hook key do.
const SECOND_KEYS: Dictionary[int, Array] = {
	Kind.HOVER: ["Air Brakes", "Hook"],
	Kind.ARCADE: ["", ""],
	Kind.FLYER: ["Dive, Climb", ""],
	Kind.MONOWHEEL: ["Lean Back, Forward", "Jump"],
	Kind.ON_FOOT: ["Run", "Jump"],
}


class MomentumHudLine:
	var words: String
	var color: Color
	var height: float  # in the HUD's units

	func _init(own_words: String, own_color: Color, own_height := 1.0) -> void:
		words = own_words
		color = own_color
		height = own_height


static func title(racer: MomentumRacer) -> String:
	var laps: int = racer.race.sim.laps
	var lap: int = racer.sim.timing.laps + 1
	if not racer.sim.course.road.main.closed:
		return "SPRINT"
	return "LAP %d/%d" % [mini(lap, laps), laps] if laps else "LAP %d" % lap


## The lines for the last lap, the best lap and the sector that has just ended. [param best] has the
## best lap's splits, and [param rival] those of the lap that the sector is compared with.
static func times(racer: MomentumRacer, best: Array, rival: Array) -> Array[MomentumHudLine]:
	var lines: Array[MomentumHudLine] = []
	if racer.sim.lap_times:
		var last := Results.clock(racer.sim.lap_times[-1])
		lines.append(MomentumHudLine.new("Last  " + last, Ink.WHITE))
	if best:
		lines.append(MomentumHudLine.new("Best  " + Results.clock(best[-1]), Ink.YELLOW))
	var sector := _ended_sector(racer)
	if sector:
		var line := MomentumHudLine.new("Sector %d  %.2f" % [sector.number, sector.time], Ink.WHITE)
		var behind := gap(racer, rival)
		if behind:
			line.words += "  (%s)" % behind.words
			line.color = behind.color
		lines.append(line)
	return lines


## The gap to a lap with these splits, for a while after each sector. It is null at other times.
static func gap(racer: MomentumRacer, splits: Array) -> MomentumHudLine:
	var sector := _ended_sector(racer)
	if sector == null or splits.size() < sector.number:
		return null
	var words := Results.gap_text(sector.split, splits[sector.number - 1])
	return MomentumHudLine.new(words, Ink.GREEN if words.begins_with("-") else Ink.RED)


static func _ended_sector(racer: MomentumRacer) -> SimSector:
	return Results.ended_sector(racer.sim) if racer.sim.finish_time == null else null


static func standing(racer: MomentumRacer) -> String:
	if racer.sim.finish_time != null:
		return "%s  %s" % [racer.sim.name, Results.clock(racer.sim.finish_time)]
	return racer.sim.name + ("  Out" if racer.sim.has_retired else "")


## The strip that acts on the vehicle, or null.
static func strip(racer: MomentumRacer) -> MomentumHudLine:
	var under: Object = racer.sim.vehicle.strip
	if not under.acts:
		return null
	var color := Ink.GREEN if not under.hinders else Ink.RED if under.drag else Ink.WHITE
	return MomentumHudLine.new(under.name.to_upper(), color, 1.4)


## What goes across the middle of the view, or null.
static func notice(racer: MomentumRacer) -> MomentumHudLine:
	var time := racer.race.time
	if racer.race.laps and time < GO_SHOWN:
		if time < 0.0:
			return MomentumHudLine.new(str(ceili(-time)), Ink.YELLOW, 6.0)
		return MomentumHudLine.new("GO", Ink.GREEN, 6.0)
	if racer.sim.finish_time != null or racer.sim.timing.sprint_over:
		return MomentumHudLine.new("FINISH", Ink.CYAN, 3.6)
	if racer.sim.timing.missed_gate:
		return MomentumHudLine.new("CHECKPOINT MISSED", Ink.RED, 1.8)
	if racer.sim.wrong_way and racer.sim.kind != Kind.ON_FOOT:
		return MomentumHudLine.new("WRONG WAY", Ink.RED, 2.6)
	return null


## What each control does in this vehicle, with the player's keys for it and the gamepad's.
static func controls(racer: MomentumRacer) -> Array[PackedStringArray]:
	var rows: Array[PackedStringArray] = []
	for row: Array in [
		["Thrust, Brake", "Triggers", "throttle", "brake"],
		["Steer", "Left Stick", "left", "right"],
		[SECOND_KEYS[racer.sim.kind][0], "Bumpers", "left_air_brake", "right_air_brake"],
		[SECOND_KEYS[racer.sim.kind][1], "A", "hook"],
		["Respawn", "Y", "respawn"],
		["Camera", "X", "camera"],
	]:
		var names := PackedStringArray()
		for control: String in row.slice(2):
			names.append(MomentumActions.key_name(MomentumActions.of(control, racer.player)))
		if row[0]:
			rows.append(PackedStringArray([row[0], ", ".join(names), row[1]]))
	return rows


## Names a player's keys, on one line.
static func keys(racer: MomentumRacer) -> String:
	var hints := PackedStringArray()
	for row in controls(racer):
		hints.append("%s: %s" % [row[1], row[0]])
	return "     ".join(hints)
