from dataclasses import replace
from math import pi, sqrt

import pytest

from momentum_addon.sim import vec
from momentum_addon.sim.body import Body, Pose
from momentum_addon.sim.hook import Hook
from momentum_addon.sim.tuning import STEP, Tuning

NORTH = Pose(vec.ZERO, (0.0, 1.0, 0.0), vec.WORLD_UP)


def hooked(anchor, **tuning):
    body, hook = Body((2, 4, 1), NORTH), Hook(replace(Tuning(), **tuning), [anchor])
    hook.pull(body, held=True)
    return body, hook


@pytest.mark.parametrize(
    ("anchors", "caught"),
    [
        ([(0, 500, 0)], None),
        ([(0, -30, 0)], None),
        ([(0, -10, 0), (10, 80, 0), (20, 40, 5)], (20, 40, 5)),
    ],
)
def test_it_catches_the_nearest_anchor_ahead_and_in_range(anchors, caught):
    assert Hook(Tuning(), anchors).target(Body((2, 4, 1), NORTH)) == caught


def test_a_stretched_rope_obeys_hookes_law():
    body, hook = hooked((0.0, 50.0, 0.0))
    body.position = (0.0, -2.0, 0.0)
    assert hook.pull(body, True) == pytest.approx((0, 2 * (2 * pi * 1.5) ** 2, 0))


def test_the_rope_never_pushes():
    body, hook = hooked((0.0, 50.0, 0.0))
    body.position, body.velocity = (0.0, -0.1, 0.0), (0.0, 80.0, 0.0)
    assert hook.pull(body, True) == vec.ZERO
    body.position = (0.0, 20.0, 0.0)
    assert hook.pull(body, True) == vec.ZERO


def test_letting_go_frees_the_car():
    body, hook = hooked((0.0, 50.0, 0.0))
    body.position = (0.0, -5.0, 0.0)
    assert (hook.pull(body, False), hook.anchor) == (vec.ZERO, None)


def test_an_unpowered_swing_gains_no_energy():
    body, hook = hooked((0.0, 20.0, 20.0))
    radius = sqrt(800)
    energies = []
    for _ in range(round(10 * 2 * pi * sqrt(radius / 9.81) / STEP)):
        body.velocity = vec.add(body.velocity, vec.add(hook.pull(body, True), (0, 0, -9.81)), STEP)
        body.move(STEP)
        energies.append(
            vec.length(body.velocity) ** 2 / 2 + 9.81 * (body.position[2] + radius - 20)
        )
    assert max(energies) < 1.01 * energies[0]
    assert energies[-1] > 0.5 * energies[0]
