extends SceneTree
## The base of the scripts that `Game.ask` runs. It reads their question and writes their answer.


func read_question() -> Variant:
	return JSON.parse_string(FileAccess.get_file_as_string(OS.get_cmdline_user_args()[0]))


## Writes the answer, and quits.
func reply(answer: Dictionary, sorts_keys := true) -> void:
	var text := JSON.stringify(answer, "", sorts_keys, true)
	FileAccess.open(OS.get_cmdline_user_args()[1], FileAccess.WRITE).store_string(text)
	quit()
