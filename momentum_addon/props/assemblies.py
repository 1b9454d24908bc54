"""The banner and the crash dummy, as small balls on springs that share one name."""

from itertools import combinations, product
from math import dist

from ..sim.base.body import Pose
from ..sim.base.vec import Vec, add, cross
from .model import Prop, PropShape, Spring

Assembly = tuple[list[Prop], list[Spring]]

COLUMNS, ROWS = 9, 4  # of a banner, from the top left
CLOTH_RATE, LIMB_RATE = 40.0, 45.0  # rad/s of one ball on one spring

# Right, forward, up and radius, for a dummy that reaches from -1 to 1.
JOINTS = (
    (0.0, 0.0, 0.84, 0.16),  # head
    (0.0, 0.02, 0.46, 0.18),  # chest
    (0.0, 0.0, -0.02, 0.16),  # hips
    *((side * 0.34, 0.0, 0.34, 0.08) for side in (-1, 1)),  # elbows
    *((side * 0.48, 0.06, 0.02, 0.08) for side in (-1, 1)),  # hands
    *((side * 0.14, 0.05, -0.46, 0.1) for side in (-1, 1)),  # knees
    *((side * 0.17, 0.0, -0.9, 0.1) for side in (-1, 1)),  # feet
)
BONES = ((0, 1), (1, 2), (1, 3), (1, 4), (3, 5), (4, 6), (2, 7), (2, 8), (7, 9), (8, 10))
BRACES = ((0, 2), (3, 4), (7, 8), (1, 7), (1, 8))  # slacker; they keep it from folding up


def banner(name: str, pose: Pose, half: Vec, mass: float, first: int = 0) -> Assembly:
    """Builds a cloth that hangs from its top edge. `first` is the number of its first body."""
    cells = list(product(range(ROWS), range(COLUMNS)))
    across, down = 2 * half[0] / (COLUMNS - 1), 2 * half[2] / (ROWS - 1)
    radius, each = min(across, down) / 2, mass / len(cells)
    bodies = [
        Prop(
            name,
            PropShape.CLOTH,
            _moved(pose, (column * across - half[0], 0.0, half[2] - row * down)),
            (across / 2, radius, radius),  # as wide as its column, so no car slips between
            each if row else 0.0,
            bounce=0.0,
            posed=True,
        )
        for row, column in cells
    ]
    threads = [
        (a, b, CLOTH_RATE)
        for a, b in combinations(range(len(cells)), 2)
        if dist(cells[a], cells[b]) == 1 and cells[b][0]
    ]
    return bodies, _springs(bodies, threads, each, first)


def dummy(name: str, pose: Pose, half: Vec, mass: float, first: int = 0) -> Assembly:
    size, each = half[2], mass / len(JOINTS)
    bodies = [
        Prop(
            name,
            PropShape.JOINT,
            _moved(pose, (x * size, y * size, z * size)),
            (radius * size, radius * size, radius * size),
            each,
            bounce=0.1,
            posed=True,
        )
        for x, y, z, radius in JOINTS
    ]
    links = [(a, b, LIMB_RATE) for a, b in BONES] + [(a, b, LIMB_RATE / 3) for a, b in BRACES]
    return bodies, _springs(bodies, links, each, first)


def _moved(pose: Pose, by: Vec) -> Pose:
    position = add(pose.position, cross(pose.forward, pose.up), by[0])
    return pose._replace(position=add(add(position, pose.forward, by[1]), pose.up, by[2]))


def _springs(
    bodies: list[Prop], links: list[tuple[int, int, float]], mass: float, first: int
) -> list[Spring]:
    return [
        Spring(
            bodies[a].name,
            first + a,
            first + b,
            dist(bodies[a].pose.position, bodies[b].pose.position),
            mass * rate * rate,
            mass * rate / 2,
        )
        for a, b, rate in links
    ]
