"""Directs a race as it is run, from a guess at where the car will go."""

from math import exp

from ..sim.base.body import Pose
from ..sim.base.tuning import STEP
from ..sim.base.vec import add, cross, sub
from ..sim.drivers.racer import Racer
from ..sim.race.actors import Actor
from ..sim.race.camera import Shot
from ..sim.race.race import Race
from ..sim.road.plans import Plan
from .cameras import Trackside
from .director import HORIZON, SHORTEST, Director, Take
from .sight import IsBlocked, Lookout
from .subject import Subject, plain_mount, racing_subject, stunt_of

INTERVAL = 0.2  # s between the moments of a guess
SETTLING = 0.8  # s in which a car is taken to get back to its line
PATIENCE = 90  # looks through cameras for one shot, which the race must wait for
HIDDEN_TOO_LONG = 0.2  # s
LATE = 1.0  # s that a trackside camera waits for a car that is slower than was guessed
CLOSE_RACING = 40.0  # m within which a rival may be passed, or may pass


class LiveDirector:
    _lookout: Lookout  # of the take

    def __init__(self, race: Race, is_blocked: IsBlocked, size: float = 1.0) -> None:
        """Directs a race whose course has the bots' plans."""
        self._race, self._director = race, Director(is_blocked, size, PATIENCE)
        self._plan: Plan | None = None
        self._actor: Actor | None = None
        self.take: Take | None = None

    def shot(self, actor: Actor, share: float) -> Shot:
        """Returns the shot for a drawn frame. It cuts before a camera is seen to cross a wall."""
        time = self._race.time - (1 - share) * STEP
        subject = racing_subject(self._race, actor, share, time)
        if self.take and actor is self._actor and not _is_over(self.take, subject):
            shot = self.take.camera.shot(subject)
            eye, lookout = shot.pose.position, self._lookout
            if lookout.may_stand(subject, eye):
                hidden_for = lookout.look(subject, eye, is_thorough=False)
                if hidden_for < HIDDEN_TOO_LONG or time < self.take.first.time + SHORTEST / 2:
                    return shot
        self._actor = actor
        self.take = self._director.choose(self._guess(actor.racer, subject))
        self._lookout = Lookout(self.take.camera, self._director.is_blocked)
        return self.take.camera.shot(subject)

    def _guess(self, racer: Racer, now: Subject) -> list[Subject]:
        """Predicts the car's next moments, as if it followed the bots' line as fast as it can."""
        race, tuning, vehicle = self._race, racer.course.tuning, racer.vehicle
        plan, span = self._place_in_plan(racer)
        height = now.contact.height if now.contact and vehicle.flies else tuning.ride_height
        finish = race.laps * racer.timing.lap_length
        duels = [
            (other.timing.progress - now.progress, other.vehicle.speed - vehicle.speed)
            for other in race.racers
            if other is not racer and abs(other.timing.progress - now.progress) < CLOSE_RACING
        ]
        speed, driven, laid = vehicle.speed, 0.0, 0.0
        future, astray = [], None
        for count in range(round(HORIZON / INTERVAL)):
            wait, point = count * INTERVAL, plan.waypoints[span]
            position, forward, up = point.path.pose(point.path.rows.distance[point.row])
            position = add(add(position, cross(forward, up), point.offset), up, height)
            contact = point.path.locate(position, point.row)
            position = add(position, contact.normal, height - contact.height)
            astray = astray or sub(now.pose.position, position)
            pose = Pose(add(position, astray, exp(-wait / SETTLING)), forward, up)
            is_in_air = not (contact.solid or vehicle.flies)
            passed = sum((gap + gain * wait > 0) - (gap > 0) for gap, gain in duels)
            future.append(
                Subject(
                    now.time + wait,
                    pose,
                    plain_mount(pose, speed / tuning.top_speed),
                    contact if contact.solid else None,
                    now.progress + driven,
                    stunt_of(pose, contact, point.hook, is_in_air),
                    now.place + passed,
                    now.has_finished or 0 < finish < now.progress + driven,
                )
            )
            if now.time + wait >= 0 and not (racer.has_retired or racer.timing.sprint_over):
                thrust = max(tuning.thrust_at(speed, 1.0), 0.0)
                speed = min(speed + thrust * INTERVAL, plan.limits[span])
                driven += speed * INTERVAL
            while laid < driven:
                laid, span = laid + plan.waypoints[span].length, plan.route.moved(span, 1)
        return [now, *future[1:]]

    def _place_in_plan(self, racer: Racer) -> tuple[Plan, int]:
        plans, contact = racer.course.plans, racer.last_contact
        assert plans
        if not self._plan or self._plan.route.span_of(contact.path, contact.row) is None:
            self._plan = plans.through(contact.path, contact.row, 1.0) or plans.plan()
        route = self._plan.route
        span = route.span_near(contact.path, contact.row)
        return self._plan, route.follow(span, racer.position)[0]


def _is_over(take: Take, subject: Subject) -> bool:
    """Whether a take has ended: by the car's place for a trackside camera, or else by time."""
    if subject.placings != take.first.placings:
        return True
    if not isinstance(take.camera, Trackside) or take.camera.crane:
        return subject.time > take.last.time
    has_left = subject.progress > take.last.progress and subject.time > take.first.time + SHORTEST
    return has_left or subject.time > take.last.time + LATE
