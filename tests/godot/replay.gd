extends "answering.gd"
## Plays recorded inputs on the translated simulation, and answers with what each step gave.

const SimCourse := preload("res://addons/momentum/sim/road/course.gd").SimCourse
const SimRace := preload("res://addons/momentum/sim/race/race.gd").SimRace
const SimStart := preload("res://addons/momentum/sim/drivers/racer.gd").SimStart
const SimInputs := preload("res://addons/momentum/sim/base/tuning.gd").SimInputs
const SimActor := preload("res://addons/momentum/sim/race/actors.gd").SimActor


func _init() -> void:
	var drives: Dictionary = read_question()
	var answers := {}
	for title: String in drives:
		answers[title] = _drive(drives[title])
	reply(answers)


func _drive(drive: Dictionary) -> Dictionary:
	var course := SimCourse.from_json(drive.document)
	var start := SimStart.new(0, drive.start[0], drive.start[1], drive.start[2])
	var race := SimRace.new(course, 1, 0, 0, 1.0, start)
	var actor := SimActor.new(race.racers[0])
	var poses := []
	var events := []
	for held: Array in drive.inputs:
		var inputs: SimInputs = SimInputs.new.callv(held)
		for _step in drive.steps_each:
			for event in race.step([inputs]):
				events.append([event.kind, event.value])
			actor.step()
		var pose = race.racers[0].vehicle.pose
		poses.append([pose.position, pose.forward, pose.up, actor.shot(0).pose.position])
	return {"poses": poses, "events": events}
