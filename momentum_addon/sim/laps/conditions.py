"""What a lap was driven on and with, and how that differs from a course."""

from typing import NamedTuple

from ..base.tuning import Tuning
from ..race.race import RULES_VERSION
from ..road.track_json import Json, vectors
from .sketches import Alignment, PlainSketch, alignment_to, lies_on

CAR_UNITS = 10_000  # a track JSON gives the car to four decimals
MAX_SETTING = 1_000_000_000
VEHICLES = ("Hover", "Arcade", "Flyer", "Monowheel", "On Foot")  # by `VehicleKind`
# In the order of `car_figures`, by their names in a lap file.
CAR_SETTINGS = (
    "vehicle", "mass", "ride_height", "spring_frequency", "spring_damping", "mass_drop",
    "adhesion", "thrust", "top_speed", "brake", "reverse_speed", "grip", "turn_rate", "air_brake",
    "hook_range", "reel_speed", "rope_frequency", "rope_damping", "coast", "lean_torque",
    "jump_speed", "slide",
)  # fmt: skip


class Conditions(NamedTuple):
    track: str  # its name, which is only for messages
    road: PlainSketch
    fittings: PlainSketch  # the markers, the strips and the props
    scenery: PlainSketch
    sectors: int
    car: list[int]  # see `car_figures`
    rules: int = RULES_VERSION


def car_figures(car: Tuning) -> list[int]:
    """The kind of vehicle, and then its settings as whole numbers."""
    settings = (
        car.mass, car.ride_height, car.spring_frequency, car.spring_damping, car.mass_drop,
        car.adhesion, car.thrust, car.top_speed, car.brake, car.reverse_speed, car.grip,
        car.turn_rate, car.air_brake, car.hook_range, car.reel_speed, car.rope_frequency,
        car.rope_damping, car.coast, car.lean_torque, car.jump_speed, car.slide,
    )  # fmt: skip
    figures = [round(min(setting, MAX_SETTING) * CAR_UNITS) for setting in settings]
    return [int(car.handling)] + figures


def read_conditions(document: Json, car: Tuning) -> Conditions:
    """The conditions of a lap that is driven with this car on a track JSON's course."""
    own = document["sketches"]
    road, fittings, scenery = _read(own["road"]), _read(own["fittings"]), _read(own["scenery"])
    sectors = len(document["checkpoints"]) + 1
    return Conditions(document["name"], road, fittings, scenery, sectors, car_figures(car))


def _read(sketch: Json) -> PlainSketch:
    groups = [int(group) for group in sketch["groups"]]
    return PlainSketch(sketch["key"], vectors(sketch["points"]), groups)


class Mismatch:
    """How the conditions of a saved lap differ from ours."""

    def __init__(self, saved: Conditions, ours: Conditions) -> None:
        self._saved, self._ours = saved, ours
        # From our road to the lap's, unless that is another road.
        self.alignment: Alignment | None = alignment_to(ours.road, saved.road)
        self.differences: list[str] = []  # among "track", "scenery", "car" and "rules"
        if self.alignment is None or not lies_on(ours.fittings, saved.fittings, self.alignment):
            self.differences.append("track")
        elif not lies_on(ours.scenery, saved.scenery, self.alignment):
            self.differences.append("scenery")
        if saved.car != ours.car:
            self.differences.append("car")
        if saved.rules != ours.rules:
            self.differences.append("rules")

    def message(self) -> str:
        """Why the lap cannot be raced here. It is empty if it can."""
        reasons = [self._reason(difference) for difference in self.differences]
        if not reasons and self._saved.sectors != self._ours.sectors:
            counts = f"{self._saved.sectors} sectors, and the track has {self._ours.sectors}"
            return f"The lap file is damaged at splits: it has {counts}"
        return f"The lap was driven {', and '.join(reasons)}" if reasons else ""

    def _reason(self, difference: str) -> str:
        saved, ours = self._saved, self._ours
        if difference == "track":
            if self.alignment:
                return f'on another track, "{saved.track}", with other markers, strips or props'
            detail = ", with the same name but another road" if saved.track == ours.track else ""
            return f'on another track, "{saved.track}"{detail}'
        if difference == "scenery":
            return f'on "{saved.track}" with other scenery'
        if difference == "rules":
            release = "an earlier" if saved.rules < ours.rules else "a later"
            return f"under other rules, those of {release} release of Momentum"
        if saved.car[0] != ours.car[0]:
            return f"with another car ({VEHICLES[saved.car[0]]}, not {VEHICLES[ours.car[0]]})"
        changed = [
            name.replace("_", " ")
            for place, name in enumerate(CAR_SETTINGS)
            if saved.car[place] != ours.car[place]
        ]
        named = ", ".join(changed[:3]) + (" and more" if len(changed) > 3 else "")
        return f"with another car (a different {named})"
