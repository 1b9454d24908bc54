"""A step of the simulation, against the least that four springs can cost in Python."""

from collections.abc import Callable, Iterator
from statistics import median

import bpy
from timing import Result, timed

from support import scene

STEPS = 1200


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


def run() -> Iterator[Result]:
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    curve = scene.make_track(scene.reference_curve("circuit-5km"))
    course = scene.addon("blender.course.courses").read_course(bpy.context.scene, curve)
    races = scene.addon("replay.recording")

    def stepper(cars: int) -> Callable[[], None]:
        race = races.RecordedRace(course, races.Setup(players=0, bots=cars))

        def steps() -> None:
            for _ in range(STEPS):
                race.step()

        return steps

    # In turn, so that a busy moment slows all three alike. The rounds cover two laps.
    works = (bare_springs, stepper(1), stepper(8))
    rounds = [[timed(work, 1) / STEPS for work in works] for _ in range(11)]
    bare, one, eight = map(median, zip(*rounds, strict=True))
    yield Result("One step of a bot's car", one, "Bare four-spring step", bare)
    yield Result("One step of eight", eight, "One car", one)
