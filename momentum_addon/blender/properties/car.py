"""The car's tuning, in real units."""

from dataclasses import fields
from pathlib import Path

import bpy

from ...sim.base.tuning import Tuning, VehicleKind
from .fields import choice, length, link, number

_DEFAULT = Tuning()
PRESET_FOLDER = "momentum/car"
TUNING_FIELDS = tuple(field.name for field in fields(Tuning))
VEHICLES = (
    ("HOVER", "Hover", "A hovering car with air brakes and a grappling hook", 0),
    ("ARCADE", "Arcade", "A top-down racer that keeps to the road and slides along walls", 1),
    ("FLYER", "Flyer", "A ship that flies free inside a tube or cage, steered by the mouse", 2),
    ("MONOWHEEL", "Monowheel", "A rider who must be balanced, and can jump", 3),
)


class MomentumCar(bpy.types.PropertyGroup):
    handling: choice("Handling", "Choose the kind of vehicle that everyone drives", VEHICLES)
    mass: number(
        "Mass",
        "Set the mass that thrust and brake must move",
        _DEFAULT.mass,
        100,
        20_000,
        unit="MASS",
        step=1000,
        precision=0,
    )
    ride_height: length(
        "Ride Height", "Set how high the middle of the body hovers", _DEFAULT.ride_height, 0.5, 2.5
    )
    spring_frequency: number(
        "Frequency (Hz)",
        "Stiffen the hover springs, to take tighter loops without bottoming out",
        _DEFAULT.spring_frequency,
        0.5,
        8,
        step=10,
    )
    spring_damping: number(
        "Damping",
        "Reduce the hover springs' bounce. From 1 up, the car settles without bouncing",
        _DEFAULT.spring_damping,
        0,
        2,
        step=5,
    )
    mass_drop: length(
        "Mass Drop",
        "Lower the center of mass below the body, so that the car rights itself",
        _DEFAULT.mass_drop,
        0,
        1,
    )
    adhesion: number(
        "Adhesion (g)",
        "Hold the car to the road over crests",
        _DEFAULT.adhesion,
        0,
        30,
        soft_max=10,
        step=10,
        precision=1,
    )
    thrust: number(
        "Thrust (kN)",
        "Set the push from rest, which fades to none at top speed",
        _DEFAULT.thrust,
        1,
        200,
        soft_max=60,
        step=100,
        precision=1,
    )
    top_speed: number(
        "Top Speed",
        "Set the speed that the car reaches on thrust alone, without boosts",
        _DEFAULT.top_speed,
        5,
        300,
        unit="VELOCITY",
        step=100,
        precision=0,
    )
    brake: number(
        "Brake (kN)",
        "Set the force of the brake",
        _DEFAULT.brake,
        1,
        200,
        soft_max=80,
        step=100,
        precision=1,
    )
    reverse_speed: number(
        "Reverse",
        "Set the top speed backward",
        _DEFAULT.reverse_speed,
        1,
        60,
        unit="VELOCITY",
        step=100,
        precision=0,
    )
    grip: number(
        "Grip (g)",
        "Set how hard the car corners before it slides",
        _DEFAULT.grip,
        0.5,
        20,
        soft_max=10,
        step=10,
        precision=1,
    )
    turn_rate: number(
        "Steering",
        "Limit how far the car turns in a second. At high speed, grip limits it too",
        _DEFAULT.turn_rate,
        0.2,
        6,
        subtype="ANGLE",
        step=500,
        precision=0,
    )
    air_brake: number(
        "Air Brakes",
        "Increase grip and steering by this share while an air brake is on, at the cost of speed",
        _DEFAULT.air_brake,
        0,
        1,
        subtype="FACTOR",
    )
    slide: number(
        "Slide (s)",
        "Set how long the car slides before it goes where it points. An air brake widens the drift",
        _DEFAULT.slide,
        0,
        1,
        step=5,
    )
    hook_range: length(
        "Range", "Set how far the hook reaches", _DEFAULT.hook_range, 5, 500, step=500, precision=0
    )
    reel_speed: number(
        "Reel",
        "Wind the rope in this fast, which speeds up a swing",
        _DEFAULT.reel_speed,
        0,
        40,
        unit="VELOCITY",
        step=50,
        precision=1,
    )
    rope_frequency: number(
        "Frequency (Hz)", "Stiffen the rope", _DEFAULT.rope_frequency, 0.2, 5, step=10
    )
    rope_damping: number(
        "Damping", "Reduce the rope's bounce", _DEFAULT.rope_damping, 0, 1.5, step=5
    )
    coast: number(
        "Coasting",
        "Set how quickly the car slows down without thrust",
        _DEFAULT.coast,
        0,
        60,
        unit="ACCELERATION",
    )
    lean_torque: number(
        "Lean", "Set how strongly the lean keys tip the rider", _DEFAULT.lean_torque, 1, 30, step=10
    )
    jump_speed: number(
        "Jump", "Set how fast a jump leaves the ground", _DEFAULT.jump_speed, 0, 30, unit="VELOCITY"
    )

    body: link(
        "Body",
        "Show this object as the car, nose along its Y axis. Leave empty for the built-in car",
        bpy.types.Object,
    )

    def tuning(self) -> Tuning:
        # Rounded, so that float32 gives back the number that was typed.
        names = (name for name in TUNING_FIELDS if name != "handling")
        numbers = {name: float(f"{getattr(self, name):.6g}") for name in names}
        return Tuning(handling=VehicleKind[self.handling], **numbers)


def preset_files() -> list[tuple[str, str]]:
    """Returns the name and the path of each preset, built-in and the user's, sorted by name."""
    folders = map(Path, bpy.utils.preset_paths(PRESET_FOLDER))
    paths = [str(path) for folder in folders for path in folder.glob("[!.]*.py")]
    named = [(bpy.path.display_name(path, title_case=False), path) for path in paths]
    return sorted(named, key=lambda preset: preset[0].casefold())
