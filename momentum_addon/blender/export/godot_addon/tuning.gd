@tool
class_name MomentumTuning
extends Resource
## What one racer's vehicle has differently from the car that the track was made for.
##
## It has a property for each setting of the simulation's tuning, such as
## [code]top_speed[/code], [code]grip[/code] and [code]handling[/code]. Only those that you set are
## kept, and the rest follow the track. They take effect when the race starts.

const Tuning := preload("sim/base/tuning.gd")
const SimTuning := Tuning.SimTuning

## The simulation divides by these.
const POSITIVE: Array[StringName] = [&"mass", &"top_speed", &"reverse_speed"]

## The track's own car, which the properties that are not set show.
var base := SimTuning.new()

var _changes: Dictionary[StringName, Variant] = {}
var _names := _setting_names()


func _get_property_list() -> Array[Dictionary]:
	var properties: Array[Dictionary] = []
	for setting in _names:
		var usage := PROPERTY_USAGE_DEFAULT if setting in _changes else PROPERTY_USAGE_EDITOR
		var property := {name = setting, type = typeof(base.get(setting)), usage = usage}
		if setting == &"handling":
			property.hint = PROPERTY_HINT_ENUM
			property.hint_string = ",".join(Tuning.SimVehicleKind.keys().map(_label))
		else:
			property.hint = PROPERTY_HINT_RANGE
			property.hint_string = "0,100,0.01,or_greater,hide_slider"
		properties.append(property)
	return properties


func _get(property: StringName) -> Variant:
	return _changes.get(property, base.get(property)) if property in _names else null


func _set(property: StringName, value: Variant) -> bool:
	if property not in _names:
		return false
	if not _is_valid(property, value):
		push_error("Momentum: %s is not a valid %s" % [var_to_str(value), property])
	elif Engine.is_editor_hint() and property in _changes and value == base.get(property):
		_changes.erase(property)  # the inspector has reverted it
	else:
		_changes[property] = type_convert(value, typeof(base.get(property)))
	emit_changed()
	return true


func _property_can_revert(property: StringName) -> bool:
	return property in _names


func _property_get_revert(property: StringName) -> Variant:
	return base.get(property)


## A copy of [param car], with these changes.
func applied_to(car: SimTuning) -> SimTuning:
	var tuned := SimTuning.new()
	for setting in _names:
		tuned.set(setting, _changes.get(setting, car.get(setting)))
	return tuned


static func _label(kind: String) -> String:
	return kind.capitalize()


static func _is_valid(setting: StringName, value: Variant) -> bool:
	if not (value is float or value is int) or not is_finite(value):
		return false
	if setting == &"handling":
		return int(value) in Tuning.SimVehicleKind.values()
	return value > 0 if setting in POSITIVE else value >= 0


## The settings are the arguments of the tuning's constructor. Its other properties are derived.
static func _setting_names() -> Array[StringName]:
	var car := SimTuning.new()
	var count := car.get_method_argument_count(&"_init")
	var names: Array[StringName] = []
	for property: Dictionary in car.get_property_list():
		if property.usage & PROPERTY_USAGE_SCRIPT_VARIABLE and names.size() < count:
			names.append(property.name)
	return names
