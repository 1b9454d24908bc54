extends RefCounted
## Lifts and slows what is in a pool.

const MomentumPropBody := preload("body.gd")
const MomentumHull := preload("hull.gd")
const Tuning := preload("../sim/base/tuning.gd")

const MAX_LIFT := 12.0  # g; a balloon would otherwise outrun the step

var node: Area3D


func _init(area: Area3D) -> void:
	node = area


## The height of its surface.
func elevation() -> float:
	return node.global_position.y + node.get_meta(&"size").y / 2.0


## Lifts and slows a body, and returns whether it is in the pool.
func soak_body(body: MomentumPropBody, delta: float) -> bool:
	var rigid := body.rigid
	var height := body.extent(Vector3.UP)
	var share := _depth(rigid.global_position, height)
	if share == 0.0:
		return false
	var volume := 8.0 * body.half.x * body.half.y * body.half.z
	if body.radius:
		volume = 4.0 / 3.0 * PI * body.radius ** 3
		share = smoothstep(0.0, 1.0, share)  # which is exactly a ball's cap
	var lift := -body.state().total_gravity * _lift(volume * share, rigid.mass) * delta
	var kept := _kept(share, delta)
	rigid.linear_velocity = rigid.linear_velocity * kept + lift
	rigid.angular_velocity *= kept
	return true


## Lifts and slows a racer, and returns whether it is in the pool.
func soak_racer(hull: MomentumHull) -> bool:
	var share := _depth(hull.center, hull.size.y / 2.0)
	if share:
		var vehicle: Object = hull.racer.sim.vehicle
		var volume: float = hull.size.x * hull.size.y * hull.size.z * vehicle.fullness
		share = smoothstep(0.0, 1.0, share)
		var lift := Tuning.GRAVITY * _lift(volume * share, vehicle.mass) * Tuning.STEP
		var drag := hull.racer.velocity * (_kept(share, Tuning.STEP) - 1.0)
		hull.racer.push(node.global_basis.y * lift + drag)
	return share > 0.0


## The share of a thing's height that is under the surface. [param height] is half its height.
func _depth(middle: Vector3, height: float) -> float:
	var half: Vector3 = node.get_meta(&"size") / 2.0
	var point := node.to_local(middle)
	if absf(point.x) > half.x or absf(point.z) > half.z or point.y < -half.y - height:
		return 0.0
	return clampf((half.y - point.y + height) / (2.0 * height), 0.0, 1.0)


## The buoyancy, in g, of a mass that displaces this volume.
func _lift(volume: float, mass: float) -> float:
	return minf(node.get_meta(&"density") * volume / mass, MAX_LIFT)


## The share of its speed that a thing keeps.
func _kept(share: float, seconds: float) -> float:
	return exp(-node.get_meta(&"drag") * share * seconds)
