"""One racer's laps, sectors and progress. A lap counts only through every checkpoint, in order."""

from bisect import bisect_right
from math import remainder

from ..base.tuning import STEP
from ..base.vec import dot, length, sub
from ..road.course import Course
from ..road.path import Contact, Path
from ..vehicles.vehicle import Vehicle
from .events import EventKind, EventLog

GATE_MARGIN = 20.0  # m round a gate within which a car that is off the road still passes it
MISSED_BY = 30.0  # m past a gate that was not crossed
ONE_STEP = 40.0  # m of progress; more is a jump from one stretch to another
MAX_LAPS_KEPT = 1000  # a free drive has no end; a race has fewer


class Timing:
    def __init__(self, course: Course, distance: float, on_grid: bool, log: EventLog) -> None:
        """A car that does not start on the grid has no lap time until it has crossed the line."""
        markers, main = course.markers, course.road.main
        self._road, self._closed, self._length = course.road, main.closed, main.length
        self._start, self._log = markers.start, log
        self.lap_length = main.length if main.closed else markers.finish - markers.start
        self._gates = [self._into_lap(at) for at in markers.checkpoints] + [self.lap_length]
        self._poses = [main.pose(at) for at in markers.checkpoints + (markers.finish,)]
        self._radius = main.widest + GATE_MARGIN

        self.along = self._into_lap(distance)  # m into this lap; negative on the grid
        if on_grid and self._closed:
            self.along = remainder(self.along, self._length)
        self.gate = min(bisect_right(self._gates, self.along), len(self._gates) - 1)
        # Where it last was with no gate missed, and `along` there. A respawn goes back from that.
        self.earned: Contact | None = None
        self._earned_along = self.along
        self._branch: Path | None = None  # the last that it drove, and `along` when it did
        self._branch_along = 0.0
        self.on_road = True  # one that counts toward the lap
        self._coming_round = False  # to a gate that was missed
        # The way by which it entered each crossing that it is in, or that it turned at.
        self._ways: list[int] = []
        self._has_turned = False  # onto the other road of a crossing
        self.whole_lap = on_grid
        self.laps = 0
        self.sprint_over = False
        self.elapsed = 0.0  # s in this lap
        self.splits: list[float] = []  # s into this lap at each gate so far
        self.lap_splits: list[list[float]] = []  # of each whole lap; the last is its time

    @property
    def times(self) -> list[float]:
        return [splits[-1] for splits in self.lap_splits]

    @property
    def progress(self) -> float:
        """Meters since the start line, for positions. It waits at a gate that was missed."""
        return self.laps * self.lap_length + min(self.along, self._gates[self.gate])

    @property
    def missed_gate(self) -> bool:
        is_past = self.along > self._gates[self.gate] + MISSED_BY
        return not self.sprint_over and (is_past or self._coming_round or self._has_turned)

    @property
    def came_by(self) -> Path | None:
        """The branch that it took at the last fork, if it took one."""
        return self._branch if self._earned_along - self._branch_along < self._length / 2 else None

    def update(self, vehicle: Vehicle) -> None:
        if self.sprint_over:
            return
        self.elapsed += STEP
        before, contact = self.along, vehicle.contact
        distance = self._road.main_distance(contact.path, contact.distance) if contact else None
        if contact and (self._ways or contact.path.crossed[contact.row]):
            distance = distance if self._keeps_its_way(contact) else None
        if distance is not None:
            self._move_to(distance)
        gain = self.along - before
        driven = distance is not None and self.on_road and gain < ONE_STEP
        self.on_road = distance is not None
        if not driven:
            if not self._has_turned:
                self._fly_through_gates(vehicle)
        elif before < self._gates[self.gate] <= self.along:
            while not self.sprint_over and self._gates[self.gate] <= self.along:
                self._pass_gate(STEP * (self.along - self._gates[self.gate]) / gain)
        is_fair = self.along <= self._gates[self.gate] and not self._coming_round
        if contact and self.on_road and is_fair:
            self.earned, self._earned_along = contact, self.along
            if contact.path.number and not contact.path.beside[contact.row]:
                self._branch, self._branch_along = contact.path, self.along

    def put_back(self, distance: float) -> None:
        """Moves the progress back to a respawn's distance on the main line. Gates that were passed
        stay passed."""
        back = self._start + self._earned_along - distance
        if self._closed:  # in a junction, a place may count as a little further round
            back = (back + 0.05 * self._length) % self._length - 0.05 * self._length
        self.along = self._earned_along = self._earned_along - back
        self.earned, self._branch, self._coming_round = None, None, False
        self._ways, self._has_turned, self.on_road = [], False, True

    def _keeps_its_way(self, contact: Contact) -> bool:
        """Whether the car is on its own road at a crossing. After a turn there, no progress counts
        until it is back. A car that lands in a crossing is on neither road until it leaves."""
        links = contact.path.crossed[contact.row]
        if not (self._ways or self.on_road):
            return False
        for link in links:
            if link.other_way in self._ways:
                self._has_turned = True
        for link in links:
            if link.way in self._ways:
                self._has_turned = False
        if not self._has_turned:
            self._ways = [link.way for link in links]
        return not self._has_turned

    def _move_to(self, distance: float) -> None:
        gain = distance - self._start - self.along
        self.along += remainder(gain, self._length) if self._closed else gain
        # Driven on round from a missed gate. Never the other way, or shuttling would count.
        if self._closed and self.along > self._gates[self.gate] + 0.5 * self._length:
            self.along -= self._length
            self._coming_round = True

    def _fly_through_gates(self, vehicle: Vehicle) -> None:
        # A finish that is a lap away, as for a car put back behind it, is not this one.
        reach = self.along + self._length * (0.75 if self._closed else 2.0)
        while not self.sprint_over and self._gates[self.gate] < reach:
            position, forward, _ = self._poses[self.gate]
            offset = sub(vehicle.center, position)
            beyond, speed = dot(offset, forward), dot(vehicle.body.velocity, forward)
            if not (0 <= beyond < speed * STEP and length(offset) < self._radius):
                return
            reach = (self._gates[self.gate] % self.lap_length) + speed * STEP
            self._pass_gate(beyond / speed)

    def _pass_gate(self, ago: float) -> None:
        self._coming_round = False
        position = self._poses[self.gate].position
        self.splits.append(self.elapsed - ago)
        self._log.add(EventKind.GATE, position, self.splits[-1])
        if self.gate + 1 < len(self._gates):
            self.gate += 1
            return
        if self.whole_lap:
            self.lap_splits = (self.lap_splits + [self.splits])[-MAX_LAPS_KEPT:]
            self._log.add(EventKind.LAP, position, self.splits[-1])
        self.laps += 1
        self.sprint_over = not self._closed
        self.along -= self.lap_length
        self._earned_along -= self.lap_length
        self._branch_along -= self.lap_length
        self.gate, self.splits, self.whole_lap = 0, [], True
        self.elapsed = ago if self._closed else self.elapsed - ago

    def _into_lap(self, distance: float) -> float:
        return (distance - self._start) % self._length if self._closed else distance - self._start
