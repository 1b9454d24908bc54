"""The car that a film follows, as a director sees it at one moment."""

from collections.abc import Sequence
from enum import IntEnum
from math import dist
from typing import NamedTuple

from ..sim.base.body import Pose
from ..sim.base.tuning import VehicleKind
from ..sim.base.vec import Vec, add, length
from ..sim.race.actors import Actor
from ..sim.race.camera import BOOM, Mount
from ..sim.race.ghosts import GhostState
from ..sim.race.race import Race
from ..sim.road.course import Course
from ..sim.road.path import Contact

UPSIDE_DOWN = -0.2  # the upward part of a car's up, below which it is in a loop
NEARBY = 200.0  # m within which a rival may come between the car and a camera


class Highlight(IntEnum):
    """What a car is doing that is worth a shot. A later one outranks an earlier."""

    NONE = 0
    OVERTAKE = 1
    SWING = 2
    JUMP = 3
    LOOP = 4
    FINISH = 5
    GRID = 6


class Subject(NamedTuple):
    time: float  # s
    pose: Pose  # of its body, as that is drawn
    mount: Mount
    contact: Contact | None
    progress: float  # m since the start line
    stunt: Highlight = Highlight.NONE  # a swing, a jump or a loop
    place: int = 0  # how many racers are ahead of it
    has_finished: bool = False
    placings: int = 0  # changes whenever it is put down somewhere else, as by a respawn
    rivals: Sequence[Vec] = ()


def stunt_of(pose: Pose, contact: Contact | None, is_hooked: bool, is_in_air: bool) -> Highlight:
    if is_hooked:
        return Highlight.SWING
    if is_in_air:
        return Highlight.JUMP
    is_looping = pose.up[2] < UPSIDE_DOWN and contact and contact.path.is_flat(contact.row)
    return Highlight.LOOP if is_looping else Highlight.NONE


def plain_mount(boom: Pose, pace: float) -> Mount:
    """Returns a camera mount for a car that is not being simulated, and so has none of its own."""
    return Mount(boom, add(add(boom.position, boom.up, BOOM[1]), boom.forward, -BOOM[0]), pace)


def racing_subject(race: Race, actor: Actor, share: float, time: float) -> Subject:
    racer, pose = actor.racer, actor.pose(share)
    vehicle, contact = racer.vehicle, racer.vehicle.contact
    is_in_air = vehicle.ground is None and not vehicle.flies and race.time > 0
    others = (other.position for other in race.racers if other is not racer)
    return Subject(
        time,
        pose,
        actor.mount(share),
        contact,
        racer.timing.progress,
        stunt_of(pose, contact, bool(racer.hook.anchor), is_in_air),
        race.standings().index(racer),
        racer.finish_time is not None,
        actor.placings,
        [place for place in others if dist(place, pose.position) < NEARBY],
    )


def ghost_subject(
    course: Course, ghost: GhostState, boom: Pose, time: float, before: Subject | None
) -> Subject:
    """Returns a ghost as a film's subject.

    `boom` has the heading of the cameras that follow it, and `before` is the subject of the frame
    before.
    """
    position, speed = ghost.pose.position, length(ghost.velocity)
    contact = course.road.below(position)
    is_in_air = (
        not (contact and contact.on_road) and course.tuning.handling is not VehicleKind.FLYER
    )
    progress, placings = 0.0, 0
    if before:
        moved = dist(position, before.pose.position)
        fastest = max(speed, before.mount.pace * course.tuning.top_speed)
        was_put_back = moved > 2 * fastest * (time - before.time) + 1.0
        progress, placings = before.progress + moved, before.placings + was_put_back
    return Subject(
        time,
        ghost.pose,
        plain_mount(boom._replace(position=position), speed / course.tuning.top_speed),
        contact,
        progress,
        stunt_of(ghost.pose, contact, bool(ghost.anchor), is_in_air),
        placings=placings,
    )
