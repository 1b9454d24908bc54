"""Where a lost vehicle is put down: at rest, behind where it was, with a run-up for any gap."""

from math import dist, hypot, inf, sqrt

from ..base.tuning import CAR_LENGTH, GRAVITY, VehicleKind
from ..base.vec import clamp, sub
from ..road.course import Course
from ..road.path import Contact, Path
from ..road.road import BranchLinks, Road

SETBACK = 10.0  # m, at least
CLEAR = CAR_LENGTH / 2  # m from where a stretch of road begins
SPARE = 1.2  # times the speed that just clears a gap
# Shares of top speed that a run-up gives for a gap that speed alone does not clear.
FOR_A_SWING, FOR_A_BOOST = 0.93, 0.98
LEAST_RUN_UP = 30.0  # m
PACES = 50  # steps of speed over which a run-up is summed


def way_back(
    course: Course, kind: VehicleKind, last: Contact, came_by: Path | None
) -> tuple[Path, float]:
    """Returns the path and the distance at which to respawn. `came_by` is a branch that the vehicle
    has lately left."""
    road, path = course.road, last.path
    at = clamp(last.distance, 0.0, path.length)
    for lip, landing in path.gaps:
        if 0.0 <= _between(path, lip, at) < _between(path, lip, landing):
            at = lip
    lack = _lack(course, kind, path, at)
    if own := road.links_of(path):
        parent, to_merge = road.paths[own.merge.parent], path.length - at
        lack = max(lack, _lack(course, kind, parent, own.merge.distance) - to_merge)
    left = max(lack, SETBACK)  # m of deck still to go back over
    branch = road.links_of(came_by) if came_by else None
    # If no stretch of a circuit is long enough, its longest must do.
    longest, best, covered = 0.0, (path, at), 0.0
    while covered < _farthest(road, path):
        room, gap = _room_behind(path, at)
        merged = _since_merge(branch, path, at) if branch else inf
        if branch and merged < min(room, left):
            path, left, covered = road.paths[branch.path], left - merged, covered + merged
            at, branch = path.rows.distance[branch.merge.links[0][0]], None
            continue
        begins = path, _moved(path, at, -max(min(room, path.length) - CLEAR, 0.0))
        if left <= room - CLEAR:
            if covered + left > _farthest(road, path):
                return best
            return path, _moved(path, at, -left)
        if room > longest:
            longest, best = room, begins
        if not gap and (own := road.links_of(path)):
            path, at = road.paths[own.fork.parent], own.fork.distance
            left, covered = max(left - room, 0.0), covered + room
        elif gap and lack > 0.0 and _is_raced_over(course, path, gap):
            at, covered = gap[0], covered + room + _between(path, gap[0], gap[1])
            left = max(left - room, run_up(course, kind, path, gap))
        else:
            return begins if gap else (path, min(CLEAR, path.length / 2))
    return best


def _farthest(road: Road, path: Path) -> float:
    """The most meters that a respawn may go back: less than a lap of the circuit, or of a ring
    beside it."""
    lap = path if path.closed else road.main
    return 0.9 * lap.length if lap.closed else inf


def run_up(course: Course, kind: VehicleKind, path: Path, gap: tuple[float, float]) -> float:
    """Meters in which a vehicle gets from rest to a speed that clears a gap."""
    if kind is VehicleKind.FLYER or kind is VehicleKind.ON_FOOT:
        return 0.0
    tuning, need = course.tuning, _least_speed(path, gap)
    speed = min(SPARE * need, (need + tuning.top_speed) / 2)
    if need >= tuning.top_speed:
        lip = path.pose(gap[0]).position
        in_range = [dist(lip, anchor.position) < tuning.hook_range for anchor in course.anchors]
        speed = tuning.top_speed * (FOR_A_SWING if True in in_range else FOR_A_BOOST)
    meters, gain = 0.0, speed / PACES
    for pace in range(PACES):
        now = (pace + 0.5) * gain
        meters += now * gain / tuning.thrust_at(now, 1.0)
    if course.strips:
        meters = max(meters, _run_over_strips(course, kind, path, gap[0], speed))
    return max(meters, LEAST_RUN_UP)


def _run_over_strips(
    course: Course, kind: VehicleKind, path: Path, lip: float, speed: float
) -> float:
    """The meters of run-up that reach `speed` at a lip, down the middle of the road and over its
    strips. It is 0 if no strip hinders."""
    tuning, row, meters, is_hindered = course.tuning, path.row_at(lip), 0.0, False
    while speed > 0.0 and meters < (path.length if path.closed else lip):
        row = (row - 1) % path.spans
        strip, step = course.strip_map.at(path, row, 0.0), path.step_at(row)
        traction = 1.0 if kind is VehicleKind.HOVER else min(strip.grip, 1.0)
        push = traction * tuning.thrust_at(speed, 1.0) - strip.drag * speed
        speed = sqrt(max(speed * speed - 2 * push * step, 0.0))
        speed = min(speed, FOR_A_BOOST * tuning.top_speed)
        meters, is_hindered = meters + step, is_hindered or strip.hinders
    return meters if is_hindered else 0.0


def _least_speed(path: Path, gap: tuple[float, float]) -> float:
    """The speed that carries a car from a gap's lip to its far side. It is infinite if the ramp
    does not aim over that."""
    lip, (fx, fy, fz), _ = path.pose(gap[0])
    x, y, z = sub(path.pose(gap[1]).position, lip)
    level = hypot(fx, fy)
    ahead, aside = x * fx + y * fy, x * fy - y * fx  # each times `level`
    if ahead <= 0.0 or abs(aside) > level * path.widest:
        return inf
    run = ahead / (level * level)  # m along the ramp's line
    drop = run * fz - z + 0.5  # m; the springs can take the last half
    return run * sqrt(GRAVITY / (2 * drop)) if drop > 0.0 else inf


def _lack(course: Course, kind: VehicleKind, path: Path, at: float) -> float:
    """The meters of run-up that a place lacks for the gaps ahead of it."""
    lack = 0.0
    for gap in path.gaps:
        if (ahead := _between(path, at, gap[0])) >= 0.0 and _is_raced_over(course, path, gap):
            lack = max(lack, run_up(course, kind, path, gap) - ahead)
    return lack


def _is_raced_over(course: Course, path: Path, gap: tuple[float, float]) -> bool:
    """Whether a race crosses this gap. It does not if the gap is behind a sprint's grid, or begins
    a path."""
    first = course.markers.grid[0][0] if path is course.road.main else 0.0
    return path.closed or gap[0] > first


def _room_behind(path: Path, at: float) -> tuple[float, tuple[float, float] | None]:
    """The meters of unbroken deck behind a place, and the gap at which they end, if any."""
    room, nearest = inf if path.closed else at, None
    for gap in path.gaps:
        if 0.0 <= (behind := _between(path, gap[1], at)) <= room:
            room, nearest = behind, gap
    return room, nearest


def _since_merge(branch: BranchLinks, path: Path, at: float) -> float:
    if branch.merge.parent != path.number:
        return inf
    since = _between(path, path.rows.distance[branch.merge.links[0][1]], at)
    return since if since >= 0.0 else inf


def _between(path: Path, start: float, stop: float) -> float:
    return (stop - start) % path.length if path.closed else stop - start


def _moved(path: Path, at: float, by: float) -> float:
    return (at + by) % path.length if path.closed else at + by
