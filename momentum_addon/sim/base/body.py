"""A rigid box of unit mass, and the collisions that stop it."""

from math import hypot
from typing import NamedTuple

from .vec import ZERO, Vec, add, cross, dot, scale

MAX_SPIN = 15.0  # rad/s
SOLVER_PASSES = 8
PUSH_OUT_SPEED = 6.0  # m/s at which an overlap is undone, by position so that it adds no energy


class Pose(NamedTuple):
    position: Vec
    forward: Vec
    up: Vec


class CollisionPoint(NamedTuple):
    arm: Vec  # from the center of mass
    normal: Vec
    gap: float  # m; negative is an overlap
    advance: float = 0.0  # m/s at which the surface itself comes on


class Body:
    def __init__(self, size: Vec, pose: Pose) -> None:
        """`size` is width, length and height; `pose` is that of the center of mass."""
        x, y, z = size[0] * size[0] / 12, size[1] * size[1] / 12, size[2] * size[2] / 12
        self.inertia: Vec = (y + z, x + z, x + y)  # about right, forward and up
        self.size = size
        self.position, self.forward, self.up = pose
        self.right = cross(self.forward, self.up)
        self.velocity = ZERO
        self.angular_momentum = ZERO

    def spin_from(self, momentum: Vec) -> Vec:
        """The angular velocity that this angular momentum gives."""
        (x, y, z), (pitch, roll, yaw) = momentum, self.inertia
        (rx, ry, rz), (fx, fy, fz), (ux, uy, uz) = self.right, self.forward, self.up
        pitch = (x * rx + y * ry + z * rz) / pitch
        roll = (x * fx + y * fy + z * fz) / roll
        yaw = (x * ux + y * uy + z * uz) / yaw
        return (
            rx * pitch + fx * roll + ux * yaw,
            ry * pitch + fy * roll + uy * yaw,
            rz * pitch + fz * roll + uz * yaw,
        )

    def collide(self, points: list[CollisionPoint], dt: float) -> list[float]:
        """Takes off just enough speed that no gap closes in the coming step, at any speed.

        Returns each point's impulse (m/s).
        """
        impulses = [0.0] * len(points)
        if self._stays_clear(points, dt):  # most do, such as a hull pressed low in a bend
            return impulses
        levers = [cross(point.arm, point.normal) for point in points]
        turns = [self.spin_from(lever) for lever in levers]
        for _ in range(SOLVER_PASSES):
            largest = 0.0
            for index, (_, normal, gap, advance) in enumerate(points):
                lever, turn = levers[index], turns[index]
                opening = dot(self.velocity, normal) + dot(self.angular_momentum, turn)
                needed = -(opening - advance + max(gap, 0.0) / dt) / (1 + dot(lever, turn))
                change = max(needed, -impulses[index])
                if change:
                    impulses[index] += change
                    self.velocity = add(self.velocity, normal, change)
                    self.angular_momentum = add(self.angular_momentum, lever, change)
                    largest = max(largest, abs(change))
            if largest < 1e-3:
                break
        deepest = points[0]
        for point in points:
            if point.gap < deepest.gap:
                deepest = point
        if deepest.gap < 0:
            self.position = add(
                self.position, deepest.normal, min(-deepest.gap, PUSH_OUT_SPEED * dt)
            )
        return impulses

    def _stays_clear(self, points: list[CollisionPoint], dt: float) -> bool:
        """Whether every gap is open, and will still be after the coming step."""
        (vx, vy, vz), (wx, wy, wz) = self.velocity, self.spin_from(self.angular_momentum)
        for point in points:
            (x, y, z), (nx, ny, nz) = point.arm, point.normal
            opening = (vx + wy * z - wz * y) * nx + (vy + wz * x - wx * z) * ny
            opening += (vz + wx * y - wy * x) * nz
            if point.gap < 0.0 or point.gap + (opening - point.advance) * dt < 0.0:
                return False
        return True

    def move(self, dt: float) -> None:
        (x, y, z), (vx, vy, vz) = self.position, self.velocity
        self.position = (x + vx * dt, y + vy * dt, z + vz * dt)
        wx, wy, wz = self.spin_from(self.angular_momentum)
        if (rate := hypot(wx, wy, wz)) > MAX_SPIN:
            self.angular_momentum = scale(self.angular_momentum, MAX_SPIN / rate)
            dt *= MAX_SPIN / rate
        # A step turns the body by at most an eighth of a radian, so first order serves.
        wx, wy, wz = wx * dt, wy * dt, wz * dt
        (fx, fy, fz), (ux, uy, uz) = self.forward, self.up
        fx, fy, fz = fx + wy * fz - wz * fy, fy + wz * fx - wx * fz, fz + wx * fy - wy * fx
        ux, uy, uz = ux + wy * uz - wz * uy, uy + wz * ux - wx * uz, uz + wx * uy - wy * ux
        rx, ry, rz = fy * uz - fz * uy, fz * ux - fx * uz, fx * uy - fy * ux
        size = 1.0 / hypot(fx, fy, fz)
        self.forward = fx, fy, fz = fx * size, fy * size, fz * size
        size = 1.0 / hypot(rx, ry, rz)
        self.right = rx, ry, rz = rx * size, ry * size, rz * size
        self.up = (ry * fz - rz * fy, rz * fx - rx * fz, rx * fy - ry * fx)
