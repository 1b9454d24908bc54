extends "answering.gd"
## Answers with what each named function of `cases.gd` returns.


func _init() -> void:
	var cases: GDScript = load("res://cases.gd")
	var answers := {}
	for title: String in read_question():
		answers[title] = cases.call(title)
	reply(answers)
