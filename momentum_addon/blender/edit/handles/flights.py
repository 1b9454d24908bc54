"""The flights over one gap while its ramp is being changed. Nothing here needs Blender."""

from math import ceil

from ....analysis.checks.gaps import Arc, arc_of
from ....analysis.checks.trials import Trials
from ....course.jumps import MAX_FLIGHT, flight, obstruction
from ....course.line import best_line
from ....course.route import choices, route_by
from ....course.track_course import TrackCourse, excerpt_route
from ....track.ribbon.ribbon import Ribbon

SAME_SPEED = 0.97  # of the speed on later laps, above which the first lap gets no arc of its own


class LiveFlights:
    """The flights over one gap. The speeds at which Check has the car arrive are found once, since
    the ramp's slope does not change them. After that, only the road under the flights is read."""

    def __init__(self, course: TrackCourse, path: Ribbon, gap: tuple[int, int]) -> None:
        self._tuning = course.tuning
        branches = [branch for branch in choices(course) if branch.path == path.number]
        self._route = route_by(course, branches)
        lip = self._route.span_of(course.road.paths[path.number], gap[0])
        self._gap = None if lip is None else (lip, lip + gap[1] - gap[0])
        self.speeds = {"Top": course.tuning.top_speed}  # on a road that no bot takes
        if lip is not None:
            first, later = Trials(best_line(self._route)).arrivals(lip)
            self.speeds = {"Expected": later}
            if first < SAME_SPEED * later:
                self.speeds["First Lap"] = first

    def over(self, path: Ribbon, lip: int) -> list[Arc]:
        """The flights from the gap that starts at a row of the road as it is now."""
        reach = ceil(MAX_FLIGHT * max(self.speeds.values()))
        stop = path.center.row_from(lip, min(reach, path.length - 1))
        route = excerpt_route(path, lip, stop)
        decks = route.places[0][0].decks
        gap = 0, decks[0].start if decks else len(route.places)
        arcs = []
        for pace, speed in self.speeds.items():
            flown = flight(route, gap, speed, self._tuning)
            met = obstruction(self._route, self._gap, flown.points) if self._gap else None
            arcs.append(arc_of(pace, speed, flown, met))
        return arcs
