"""A step of the simulation, against the least that four springs can cost in Python."""

from collections.abc import Callable, Iterator
from itertools import cycle, islice
from statistics import median
from time import thread_time

import bpy
import roads
from timing import Result, timed

from support import scene

STEPS, ROUNDS = 1200, 11  # they cover two laps
STEPS_IN_A_BLEND, BLEND_SPEED = 60, 60.0  # m/s; that covers most of a 40 m blend
CURVED = ("TUBE", "CAGE", "HALF_PIPE", "OUTER_PIPE", "TUNNEL", "CUSTOM")
BARE = "Bare four-spring step"


def bare_springs() -> None:
    """A rigid body on four damped springs over a flat floor: forces, torques and integration."""
    dt, stiffness, damping = 1 / 120, 90.0, 6.6
    px, py, pz, vx, vy, vz, wx, wy, wz = 0.0, 0.0, 1.1, 0.0, 30.0, 0.0, 0.1, 0.1, 0.1
    qw, qx, qy, qz = 1.0, 0.0, 0.0, 0.0
    for _ in range(STEPS):
        right = 1 - 2 * (qy * qy + qz * qz), 2 * (qx * qy + qw * qz), 2 * (qx * qz - qw * qy)
        ahead = 2 * (qx * qy - qw * qz), 1 - 2 * (qx * qx + qz * qz), 2 * (qy * qz + qw * qx)
        lift = pitch = roll = 0.0
        for x, y in ((-1.0, -2.0), (-1.0, 2.0), (1.0, -2.0), (1.0, 2.0)):
            rx, ry = x * right[0] + y * ahead[0], x * right[1] + y * ahead[1]
            height = pz + x * right[2] + y * ahead[2]
            force = stiffness * (1 - height) - damping * (vz + wx * ry - wy * rx)
            lift, pitch, roll = lift + force, pitch + ry * force, roll - rx * force
        vz, wx, wy = vz + (lift - 9.81) * dt, wx + pitch * dt / 1.4, wy + roll * dt / 1.4
        px, py, pz = px + vx * dt, py + vy * dt, pz + vz * dt
        qw, qx, qy, qz = (
            qw - (wx * qx + wy * qy + wz * qz) * dt / 2,
            qx + (wx * qw + wy * qz - wz * qy) * dt / 2,
            qy + (wy * qw + wz * qx - wx * qz) * dt / 2,
            qz + (wz * qw + wx * qy - wy * qx) * dt / 2,
        )
        size = (qw * qw + qx * qx + qy * qy + qz * qz) ** 0.5
        qw, qx, qy, qz = qw / size, qx / size, qy / size, qz / size


def stepper(curve: bpy.types.Object, cars: int) -> Callable[[], None]:
    """Each call drives these bots on for `STEPS` steps."""
    course = scene.addon("blender.course.courses").read_course(bpy.context.scene, curve)
    races = scene.addon("replay.recording")
    race = races.RecordedRace(course, races.Setup(players=0, bots=cars))

    def steps() -> None:
        for _ in range(STEPS):
            race.step()

    return steps


def blend_stepper(curve: bpy.types.Object) -> Callable[[], None]:
    """Each call takes `STEPS` steps of a bot, through the track's profile blends in turn."""
    course = scene.addon("blender.course.courses").read_course(bpy.context.scene, curve)
    races, racers = scene.addon("replay.recording"), scene.addon("sim.drivers.racer")
    main = course.road.main
    blends = [deck for deck in main.decks if deck.facets and len(deck.facets.controls) > 1]
    runs = []
    for deck in islice(cycle(blends), ROUNDS * STEPS // STEPS_IN_A_BLEND):
        start = racers.Start(0, main.rows.distance[deck.start + 3], speed=BLEND_SPEED)
        runs.append(races.RecordedRace(course, races.Setup(players=0, bots=1, start=start)))

    def steps() -> None:
        for _ in range(STEPS // STEPS_IN_A_BLEND):
            race = runs.pop()
            for _ in range(STEPS_IN_A_BLEND):
                race.step()

    return steps


def step_times(*works: Callable[[], None]) -> list[float]:
    """The CPU time of a bare step, and of each of these. They take turns, so that a busy moment
    slows them all alike."""
    rounds = [
        [timed(work, 1, clock=thread_time) / STEPS for work in (bare_springs, *works)]
        for _ in range(ROUNDS)
    ]
    return list(map(median, zip(*rounds, strict=True)))


def run() -> Iterator[Result]:
    curve = roads.circuit(1)
    bare, one, eight = step_times(stepper(curve, 1), stepper(curve, 8))
    yield Result("One step of a bot's car", one, BARE, bare)
    yield Result("One step of eight", eight, "One car", one)
    for profile in CURVED:
        bare, one = step_times(stepper(roads.generated(profile, 1), 1))
        yield Result(f"One car, {profile.replace('_', ' ').title()}", one, BARE, bare)
    bare, one = step_times(blend_stepper(roads.with_sections(1)))
    yield Result("One car in a profile blend", one, BARE, bare)
