"""Makes the inputs of a trace when it is recorded. It is no bot, so bots are free to change."""

import numpy as np

from support.reference import true_line

DECIDES_EVERY = 12  # steps
STEP = 1 / 120  # s


class Driver:
    """Makes for a point ahead on a curve, except where the script says otherwise."""

    def __init__(self, trace, script):
        self._trace, self._script = trace, script
        self._line, self._distance = true_line(trace.route or trace.layout.curves[0], 400)
        self._lean = 0.0

    def decide(self, seen, time):
        vehicle = self._trace.vehicle
        walks = vehicle == "ON_FOOT"
        here = self._distance[np.linalg.norm(self._line - seen.position, axis=1).argmin()]
        ahead = here + (2.5 if walks else max(0.6 * seen.speed, 12.0))
        aim = self._line[min(self._distance.searchsorted(ahead), len(self._line) - 1)]
        way = aim + np.array([0, 0, 2.5 if vehicle == "FLYER" else 0]) - seen.position
        way /= np.linalg.norm(way)
        gain = 2.0 if walks else 4.0
        inputs = {
            "throttle": float(seen.speed < self._trace.pace),
            "steer": _stick(gain * way @ np.cross(seen.forward, seen.up)),
            "left_air_brake": walks,  # which is how it runs
        }
        if vehicle == "FLYER":
            inputs["pitch"] = _stick(gain * way @ seen.up)
        for start, stop, overruled in self._script:
            if start <= time < stop:
                inputs |= overruled
        if vehicle == "MONOWHEEL":
            lean = seen.lean + 0.3 * (seen.lean - self._lean) / (DECIDES_EVERY * STEP)
            self._lean = seen.lean
            inputs |= {"left_air_brake": lean > 0.05, "right_air_brake": lean < -0.05}
        return {name: value for name, value in inputs.items() if value}


def _stick(value):
    return round(float(np.clip(value, -1, 1)) * 20) / 20
