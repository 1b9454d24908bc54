"""Random driving, at the limits of every tuning range."""

import random
from math import isfinite

import pytest

from momentum_addon.sim.race import Race, Setup
from momentum_addon.sim.tuning import Inputs
from momentum_addon.track.settings import Section
from momentum_addon.track.shapes import Kind, Shape
from support.driving import course_of
from support.shapes import branch_beside, circle, ribbon_of, track_of

LIMITS = {
    "mass": (100, 20_000),
    "ride_height": (0.5, 2.5),
    "spring_frequency": (0.5, 8),
    "spring_damping": (0, 2),
    "mass_drop": (0, 1),
    "adhesion": (0, 30),
    "thrust": (1, 200),
    "top_speed": (5, 300),
    "brake": (1, 200),
    "reverse_speed": (1, 60),
    "grip": (0.5, 20),
    "turn_rate": (0.2, 6),
    "air_brake": (0, 1),
    "hook_range": (5, 500),
    "reel_speed": (0, 40),
    "rope_frequency": (0.2, 5),
    "rope_damping": (0, 1.5),
}
MAIN = circle(150, count=8)
TRACK = track_of(
    MAIN,
    branch_beside(ribbon_of(MAIN), 30, 200, 40),
    sections=[Section(0, 3, 4, shape=Shape(Kind.TUBE)), Section(0, 5, 6, shape=Shape(Kind.CAGE))],
    walls=(40, 40),
)


@pytest.mark.parametrize("seed", [*range(8), 12, 43, 51])
def test_nothing_blows_up_or_passes_through_a_wall(seed):
    chance = random.Random(seed)
    tuning = {name: float(chance.choice(limits)) for name, limits in LIMITS.items()}
    race = Race(course_of(TRACK, anchors=[(140.0, 40.0, 12.0)], **tuning), Setup())
    (racer,) = race.racers
    for _ in range(60):
        held = [chance.random() < 0.2 for _ in range(4)]
        inputs = Inputs(
            float(chance.random() < 0.8),
            float(held[0]),
            chance.uniform(-1, 1),
            held[1],
            False,
            *held[2:],
        )
        for _ in range(40):
            car, place = racer.car, racer.car.place
            race.step((inputs,))
            assert isfinite(sum(car.centre))
            assert car.speed < 450
            if (
                place
                and place.height < 3
                and not car.place
                and not place.path.ribbon.blend[place.row]
            ):
                after = race.course.road.locate(car.centre, place)
                assert after.height > 4, f"left through a wall or the deck: {after}"
