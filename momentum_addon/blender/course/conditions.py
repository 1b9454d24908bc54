"""Today's course as a lap file describes it."""

from ...sim.laps.conditions import Conditions, car_figures
from .inputs import CourseInputs
from .keys import LapKeys


def conditions_of(track_name: str, inputs: CourseInputs, keys: LapKeys) -> Conditions:
    """Describes a course for a lap file, with its sketches in track space."""
    return Conditions(
        track_name,
        keys.road.plain,
        keys.fittings.plain,
        keys.scenery.plain,
        len(inputs.markers.checkpoints) + 1,
        car_figures(inputs.tuning),
        keys.rules_version,
    )
