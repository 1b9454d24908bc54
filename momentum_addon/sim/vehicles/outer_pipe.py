"""What the outside of a pipe does to a vehicle: it holds it on, and brings it back to the top."""

from math import atan2, copysign, inf, pi

from ..base.tuning import FIELD_FADE, FIELD_HEIGHT, STEP
from ..base.vec import Vec, add, clamp, cross, dot, flatten, length, rotate, scale, sub, unit
from ..road.path import Contact
from .vehicle import Vehicle

LEAD = 150.0  # m before the end of a pipe over which a vehicle is drawn to its top
TOP = pi / 10  # rad to each side of the top within which it is left alone, unless it flies
LEFT_OVER = 0.02  # of its angle beyond that, which remains at the end


def turn_between(first: Vec, second: Vec) -> tuple[Vec, float]:
    """The axis and the angle that take one direction to another."""
    axis = cross(first, second)
    size = length(axis)
    return (unit(axis), atan2(size, dot(first, second))) if size > 1e-9 else (first, 0.0)


def follow_pipe(vehicle: Vehicle, before: Contact, after: Contact, move: Vec) -> Contact:
    """After a move: turns a vehicle as the surface has turned under it, so that it drives as if
    on a plane. No spring could hold it, since going round at speed takes over 100 g. Returns its
    contact now."""
    hold = clamp((FIELD_HEIGHT - before.height) / FIELD_FADE, 0.0, 1.0)
    if not (hold and after.path.is_outer(after.row) and after.solid and after.wall_gap >= 0.0):
        return after
    axis, angle = turn_between(before.normal, after.normal)
    _turn(vehicle, vehicle.center, axis, hold * angle)
    fallen_away = 0.5 * hold * dot(move, sub(after.normal, before.normal))  # m, from its tangent
    vehicle.body.position = add(vehicle.body.position, after.normal, -fallen_away)
    vehicle.center = add(vehicle.center, after.normal, -fallen_away)
    return after.raised(after.height - fallen_away, after.normal)


def guide(vehicle: Vehicle, before: Contact) -> None:
    """Steers a vehicle onto an outer pipe and off it again, after a step that began at `before`."""
    contact = vehicle.contact
    if not (contact and contact.path.is_outer(contact.row)):
        return
    if contact.wall_gap == inf:
        _draw_to_top(vehicle, contact)
    elif not vehicle.flies:
        # Where the deck rolls up or unrolls, its changing slope would steer toward a wall.
        forward = contact.path.rows.forward[contact.row]
        axis, angle = turn_between(before.normal, contact.normal)
        carried = rotate(flatten(forward, before.normal), axis, angle)
        _turn(vehicle, vehicle.center, contact.normal, _yaw(carried, forward, contact.normal))


def _draw_to_top(vehicle: Vehicle, contact: Contact) -> None:
    """Carries a vehicle round toward the top as it nears the end of a pipe, and lines it up. That
    costs it no speed, and it is over the deck when the pipe unrolls."""
    path, excess = contact.path, abs(contact.across) * pi - (0.0 if vehicle.flies else TOP)
    top, forward, up = path.pose(contact.distance)
    onward, ahead = dot(vehicle.body.velocity, forward) * STEP, LEAD
    for end, way in path.pipe_ends:
        left = (end - contact.distance) * way
        left = left % path.length if path.closed else left
        if onward * way > 0.0 and 0.0 <= left < ahead:
            ahead = left
    if excess <= 0.0 or ahead == LEAD:
        return
    share = 1.0 - _share(ahead) / _share(ahead + abs(onward))
    middle = add(top, up, -0.5 * path.rows.width[contact.row])
    angle = -copysign(share * excess, contact.across)
    if vehicle.flies:  # which stays level
        vehicle.center = add(middle, rotate(sub(vehicle.center, middle), forward, angle))
        vehicle.body.position = vehicle.center
    else:
        astray = _yaw(vehicle.body.velocity, scale(forward, onward), contact.normal)
        _turn(vehicle, vehicle.center, contact.normal, share * astray)
        _turn(vehicle, middle, forward, angle)
    vehicle.contact = path.locate(vehicle.center, contact.row, contact.across)


def _yaw(first: Vec, second: Vec, normal: Vec) -> float:
    """The angle about a surface's normal that takes one direction along it to another."""
    first, second = flatten(first, normal), flatten(second, normal)
    return atan2(dot(cross(first, second), normal), dot(first, second))


def _share(ahead: float) -> float:
    """The share of its angle from the top that a vehicle still has, this many meters before the
    pipe's end."""
    far = min(ahead / LEAD, 1.0)
    return LEFT_OVER + far * far * (3.0 - 2.0 * far)


def _turn(vehicle: Vehicle, pivot: Vec, axis: Vec, angle: float) -> None:
    """Turns a vehicle and its motion about a line."""
    body = vehicle.body
    body.position = add(pivot, rotate(sub(body.position, pivot), axis, angle))
    vehicle.center = add(pivot, rotate(sub(vehicle.center, pivot), axis, angle))
    body.forward, body.up = rotate(body.forward, axis, angle), rotate(body.up, axis, angle)
    body.right = cross(body.forward, body.up)
    body.velocity = rotate(body.velocity, axis, angle)
    body.angular_momentum = rotate(body.angular_momentum, axis, angle)
