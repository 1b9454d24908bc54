"""The joints of springs, banners and dummies. Each uses only what Godot Physics and Jolt share,
but for the pull of a spring, which Godot Physics ignores."""

from collections.abc import Sequence
from math import radians

import numpy as np
from mathutils import Vector

from .....common.arrays import TINY, Floats, norm
from .....props.assemblies import COLUMNS
from .....props.model import Spring
from .....sim.base.tuning import GRAVITY
from ..tscn import Properties
from .nodes import PropNodes, link, number
from .pieces import limbs

SWING, TWIST = radians(70), radians(30)  # of a dummy's limb


def hang_banner(nodes: PropNodes, path: str, parts: Sequence[str | None], down: float) -> None:
    """Joins each column of a banner into a chain of flaps, whose first is hinged to the world."""
    for count, (above, part) in enumerate(zip(parts, parts[COLUMNS:], strict=False), 1):
        assert part
        frame = nodes.frame_of(part)[:, [2, 1, 0, 3]] * (-1, 1, 1, 1)  # a hinge turns about Z
        frame[:, 3] += frame[:, 1] * down / 2
        _join(nodes, f"{path}/Joint{count}", "HingeJoint3D", frame, (above, part), {})


def join_dummy(nodes: PropNodes, path: str, parts: Sequence[str | None]) -> None:
    limits = {"swing_span": number(SWING), "twist_span": number(TWIST)}
    for count, (inner, outer) in enumerate(limbs(), 1):
        ends = parts[inner], parts[outer]
        start, end = (nodes.frame_of(each or "")[:3, 3] for each in ends)
        frame = _frame_along(start, end, "X")
        _join(nodes, f"{path}/Joint{count}", "ConeTwistJoint3D", frame, ends, limits)


def add_spring(
    nodes: PropNodes,
    path: str,
    spring: Spring,
    ends: tuple[str, str],
    load: float,
    about: Properties,
) -> None:
    """Adds a spring's joint.

    Godot has no joint that only keeps two bodies apart. So the middle of the second end slides on a
    line through the first, which therefore turns with the spring, and carries its mesh. `load` is
    the mass in kg that the spring may have to hold; at zero, nothing is joined.
    """
    guide, other = (nodes.frame_of(end)[:3, 3] for end in ends)
    length, frame = float(norm(other - guide)), _frame_along(other, 2 * other - guide, "Y")
    # Without the spring's pull, it moves as far as it would have if let go where it stands.
    play = abs(length - spring.rest) + 2 * load * GRAVITY / max(spring.stiffness, TINY)
    settings = {
        "exclude_nodes_from_collision": "false",
        "linear_limit_y/enabled": str(spring.stiffness > 0).lower(),
        "linear_limit_y/upper_distance": number(spring.rest + play - length),
        "linear_limit_y/lower_distance": number(max(spring.rest - play, 0) - length),
        "linear_spring_y/enabled": str(spring.stiffness > 0).lower(),
        "linear_spring_y/stiffness": number(spring.stiffness),
        "linear_spring_y/damping": number(spring.damping),
        "linear_spring_y/equilibrium_point": number(spring.rest - length),
        **{f"angular_limit_{axis}/enabled": "false" for axis in "xyz"},
        "metadata/ends": f"[{', '.join(link(path, end) for end in ends)}]",
    }
    joined = ends if load else (None, None)
    _join(nodes, path, "Generic6DOFJoint3D", frame, joined, settings | about)
    nodes.lead(f"{ends[0]}/{path.rpartition('/')[2]}", path, frame)


def guides(pairs: Sequence[tuple[int, int]], is_loose: Sequence[bool]) -> list[tuple[int, int]]:
    """Orders each spring's ends so that the first turns with the spring. That is the end further
    from a fixed body, so no body in a chain or a tree has to turn with two springs."""
    beside: dict[int, list[int]] = {}
    for a, b in pairs:
        beside.setdefault(a, []).append(b)
        beside.setdefault(b, []).append(a)
    order: dict[int, int] = {}  # the order in which the bodies are reached
    for waiting in ([body for body in beside if not is_loose[body]], *([own] for own in beside)):
        for body in waiting:
            if body not in order:
                order[body] = len(order)
                waiting.extend(beside[body])
    return [(a, b) if order[a] > order[b] else (b, a) for a, b in pairs]


def _join(
    nodes: PropNodes,
    path: str,
    kind: str,
    frame: Floats,
    ends: tuple[str | None, str | None],
    settings: Properties,
) -> None:
    named = zip(("node_a", "node_b"), ends, strict=True)
    nodes.add(path, kind, frame, {key: link(path, end) for key, end in named if end} | settings)


def _frame_along(start: Floats, end: Floats, axis: str) -> Floats:
    frame = np.eye(4)
    frame[:3, :3] = Vector(end - start).to_track_quat(axis, "Z").to_matrix()
    frame[:3, 3] = start
    return frame
