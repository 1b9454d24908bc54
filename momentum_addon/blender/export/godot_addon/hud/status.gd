extends RefCounted
## What a driver is told, in words. The HUD only draws them.

const Ink := preload("ink.gd")
const Kind := preload("../sim/base/tuning.gd").SimVehicleKind

const SPLIT_SHOWN := 3.0  # s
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


## [param best] has the seconds into the best lap at each gate, and [param rival] the same for the
## lap that the last sector is compared with.
static func times(racer: MomentumRacer, best: Array, rival: Array) -> Array[MomentumHudLine]:
	var timing: Object = racer.sim.timing
	var lines: Array[MomentumHudLine] = []
	if racer.sim.lap_times:
		lines.append(MomentumHudLine.new("Last  " + Ink.clock(racer.sim.lap_times[-1]), Ink.WHITE))
	if best:
		lines.append(MomentumHudLine.new("Best  " + Ink.clock(best[-1]), Ink.YELLOW))
	# The sector just ended. At the line, that is the last of the lap before.
	var splits: Array = timing.splits
	var since: float = timing.elapsed - (splits[-1] if splits else 0.0)
	if splits.is_empty() and timing.lap_splits:
		splits = timing.lap_splits[-1]
	if splits and since < SPLIT_SHOWN and racer.sim.finish_time == null:
		var sector: float = splits[-1] - (splits[-2] if splits.size() > 1 else 0.0)
		var line := MomentumHudLine.new("Sector %d  %.2f" % [splits.size(), sector], Ink.WHITE)
		if rival.size() >= splits.size():
			var gain: float = splits[-1] - rival[splits.size() - 1]
			line.words += "  (%+.2f)" % gain
			line.color = Ink.GREEN if gain < 0.0 else Ink.RED
		lines.append(line)
	return lines


static func standing(racer: MomentumRacer) -> String:
	if racer.sim.finish_time != null:
		return "%s  %s" % [racer.sim.name, Ink.clock(racer.sim.finish_time)]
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
