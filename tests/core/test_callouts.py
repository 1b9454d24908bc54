"""What the HUD is told of swings and walls agrees with the car's speed."""

import pytest

from momentum_addon.sim.base.tuning import STEP, Inputs, VehicleKind
from momentum_addon.sim.drivers.racer import Racer, Start
from momentum_addon.sim.race.actors import Actor
from momentum_addon.sim.race.callouts import CalloutKind, coming_anchor
from support.driving import FLAT_OUT, course_of, on_straight
from support.shapes import straight, track_of, turtle

HOOKED = Inputs(throttle=1.0, hook=True)


def drive(actor, inputs, until):
    for _ in range(round(20 / STEP)):
        if until():
            return
        actor.racer.step(inputs)
        actor.step()
    raise AssertionError("It never happened")


def wait(actor, seconds):
    end = actor.racer.time + seconds
    drive(actor, FLAT_OUT, lambda: actor.racer.time >= end)


def on_the_rope():
    """At the start of a half turn, on a road so wide that a bad release meets no wall."""
    track = track_of(turtle(300, (110, 180), 900), width=200.0)
    racer = Racer(course_of(track, anchors=[(-110, 300, 8)]), "", Start(0, 295.0, speed=90.0))
    actor = Actor(racer)
    assert actor.callouts.current is None
    drive(actor, HOOKED, lambda: racer.hook.anchor)
    return racer, actor


@pytest.mark.parametrize(
    ("seconds", "kind"),
    [(0.5, "EARLY"), (0.25, "EARLY"), (0.12, "GOOD"), (0, "PERFECT"), (-0.25, "LATE")],
)
def test_a_release_is_judged_and_its_gain_includes_the_sling(seconds, kind):
    racer, actor = on_the_rope()
    drive(actor, HOOKED, lambda: racer.hook.release_in < seconds)
    assert actor.callouts.current.kind is CalloutKind.SWING
    wait(actor, STEP)
    drive(actor, FLAT_OUT, lambda: not racer.vehicle.boost)
    gained = racer.vehicle.speed - 90
    wait(actor, 0.5)
    assert actor.callouts.current[:2] == (CalloutKind[kind], pytest.approx(gained, abs=0.7))
    wait(actor, 1.1)
    assert actor.callouts.current is None or racer.wall_hits


def test_a_rope_that_is_held_until_it_slips_off_was_let_go_late():
    racer, actor = on_the_rope()
    drive(actor, HOOKED, lambda: not racer.hook.anchor)
    assert actor.callouts.current.kind is CalloutKind.LATE


def test_a_respawn_on_the_rope_is_no_release():
    racer, actor = on_the_rope()
    drive(actor, Inputs(hook=True, respawn=True), lambda: racer.respawns)
    wait(actor, 0.1)
    assert actor.callouts.current is None


@pytest.mark.parametrize("heading", [0.1, 0.5])
def test_a_wall_is_told_with_the_speed_that_it_took(heading):
    racer = on_straight(speed=110.0, heading=heading)
    actor = Actor(racer)
    drive(actor, FLAT_OUT, lambda: racer.wall_hits)
    wait(actor, 0.05)
    lost = 110 - racer.vehicle.speed
    assert lost > 3
    assert actor.callouts.current[:2] == (CalloutKind.WALL, pytest.approx(-lost, abs=1))


@pytest.mark.parametrize(
    ("anchor", "handling", "is_coming"),
    [
        ((72, 100 + 96 + 140, 1), VehicleKind.HOVER, True),  # in range after 140 m, or 1.4 s
        ((72, 100 + 96 + 160, 1), VehicleKind.HOVER, False),
        ((130, 150, 1), VehicleKind.HOVER, False),  # never in range
        ((0, -40, 1), VehicleKind.HOVER, False),
        ((0, 250, 8), VehicleKind.ARCADE, False),
    ],
)
def test_an_anchor_is_pointed_out_shortly_before_it_is_in_range(anchor, handling, is_coming):
    course = course_of(track_of(straight(1000)), anchors=[anchor], handling=handling)
    racer = Racer(course, "", Start(0, 100.0, speed=100.0))
    assert (coming_anchor(racer, None) is not None) == is_coming
    assert coming_anchor(racer, course.anchors[0]) is None
