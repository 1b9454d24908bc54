# SPDX-License-Identifier: MIT
## What Python's library has and GDScript's lacks.


static func hypot(x: float, y: float, z := 0.0) -> float:
	return sqrt(x * x + y * y + z * z)


static func dist(a: Array, b: Array) -> float:
	var x: float = a[0] - b[0]
	var y: float = a[1] - b[1]
	var z: float = a[2] - b[2] if a.size() > 2 else 0.0
	return sqrt(x * x + y * y + z * z)


static func copysign(size: float, signed: float) -> float:
	return -absf(size) if signed < 0.0 or 1.0 / signed < 0.0 else absf(size)  # -0.0 counts


## Rounds as Python does: a half goes to the even neighbor.
static func nearest(value: float) -> int:
	return 2 * roundi(value / 2.0) if absf(fmod(value, 1.0)) == 0.5 else roundi(value)


static func remainder(value: float, period: float) -> float:
	return value - period * nearest(value / period)


static func sum(values: Array) -> Variant:
	var total: Variant = 0
	for value: Variant in values:
		total += value
	return total


static func sorted(values: Array) -> Array:
	var copy := values.duplicate()
	copy.sort()
	return copy


static func repeated(values: Array, times: int) -> Array:
	var all := []
	for _turn in times:
		all.append_array(values)
	return all


## Slices as Python does. Godot's own slice reports an error if the start is past the end.
static func slice(values: Array, start: int, stop: int) -> Array:
	return values.slice(start, stop) if _place(values, start) < _place(values, stop) else []


static func _place(values: Array, index: int) -> int:
	return clampi(index + values.size() if index < 0 else index, 0, values.size())
