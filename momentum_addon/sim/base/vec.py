"""Vectors as tuples of floats."""

from math import cos, hypot, sin

Vec = tuple[float, float, float]

ZERO: Vec = (0.0, 0.0, 0.0)
WORLD_UP: Vec = (0.0, 0.0, 1.0)


def add(a: Vec, b: Vec, times: float = 1.0) -> Vec:
    (x, y, z), (p, q, r) = a, b
    return x + p * times, y + q * times, z + r * times


def sub(a: Vec, b: Vec) -> Vec:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


def scale(a: Vec, times: float) -> Vec:
    return a[0] * times, a[1] * times, a[2] * times


def dot(a: Vec, b: Vec) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def cross(a: Vec, b: Vec) -> Vec:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


def length(a: Vec) -> float:
    x, y, z = a
    return hypot(x, y, z)


def unit(a: Vec) -> Vec:
    x, y, z = a
    size = hypot(x, y, z) or 1.0
    return x / size, y / size, z / size


def mix(a: Vec, b: Vec, share: float) -> Vec:
    (x, y, z), (p, q, r) = a, b
    return x + (p - x) * share, y + (q - y) * share, z + (r - z) * share


def flatten(a: Vec, normal: Vec) -> Vec:
    """The direction of `a` within the plane that has this unit normal."""
    (x, y, z), (nx, ny, nz) = a, normal
    out = x * nx + y * ny + z * nz
    x, y, z = x - out * nx, y - out * ny, z - out * nz
    size = hypot(x, y, z) or 1.0
    return x / size, y / size, z / size


def rotate(a: Vec, axis: Vec, angle: float) -> Vec:
    turned = add(scale(a, cos(angle)), cross(axis, a), sin(angle))
    return add(turned, axis, dot(axis, a) * (1 - cos(angle)))


def clamp(value: float, low: float, high: float) -> float:
    return low if value < low else high if value > high else value
