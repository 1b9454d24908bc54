"""What the vehicles share that are placed, rather than pushed by forces."""

from ..base import scenery
from ..base.tuning import BOOST, BOOST_TIME, STEP, Inputs
from ..base.vec import Vec, add, cross, dot, flatten
from ..road.course import Course
from .chassis import Chassis
from .walls import HARD_HIT, SCRAPE_TIME, scrape, scraping_pace

# Seconds for which a touch, and a hard hit, slow it to the pace of scraping. Steady thrust would
# win the speed back at once, and make a wall a better way round a bend than the brake.
STALLS = (0.5, 1.2)


class Kinematic(Chassis):
    _stalled = 0.0  # s left

    def _pay_for_walls(self) -> None:
        self._stalled = max(self._stalled - STEP, 0.0)
        if self.wall_impact or self.scraping:
            scrape(self)
            touch, hit = STALLS
            lasts = touch * min(self.scraping / SCRAPE_TIME, 1.0)
            lasts += (hit - touch) * min(self.wall_impact / HARD_HIT, 1.0)
            self._stalled = max(self._stalled, lasts)

    def _face(self, forward: Vec, up: Vec) -> None:
        body = self.body
        body.forward, body.up = flatten(forward, up), up
        body.right = cross(body.forward, up)

    def _paced(self, course: Course, speed: float, inputs: Inputs) -> float:
        """The speed a step later. Thrust, brake and coasting each have a steady rate."""
        tuning = self.tuning
        if self.contact and course.is_on_pad(self.contact, self.center):
            self.boost = BOOST_TIME
        self.boost = 0.0 if inputs.brake else max(self.boost - STEP, 0.0)
        pedal = inputs.throttle - inputs.brake
        top = tuning.top_speed if pedal > 0 else tuning.reverse_speed
        drag, traction = 0.0 if self.flies else self.strip.drag, min(self.grip, 1.0)
        if drag and pedal > 0:
            top = tuning.top_speed_against(drag)
        if self._stalled and pedal > 0:
            top *= scraping_pace(self)
        if pedal * speed < 0:
            goal, rate = 0.0, tuning.deceleration * abs(pedal) * self.grip + drag * abs(speed)
        elif pedal and abs(speed) <= top:
            goal, rate = top if pedal > 0 else -top, tuning.acceleration * abs(pedal) * traction
        else:
            goal = top * (pedal > 0) - top * (pedal < 0)
            rate = tuning.deceleration if self._stalled and pedal > 0 else tuning.coast
            rate = rate * traction + drag * abs(speed)
        speed += max(min(goal - speed, rate * STEP), -rate * STEP)
        return speed + BOOST * STEP * bool(self.boost) + self.surge * STEP

    def _stop_at(self, normal: Vec, depth: float, advance: float = 0.0) -> None:
        """Comes `depth` out of a wall, and keeps the speed that it had along it. The wall itself
        may `advance` at so many m/s."""
        body = self.body
        into = max(advance - dot(body.velocity, normal), 0.0)
        body.position = add(body.position, normal, depth)
        body.velocity = add(body.velocity, normal, into)
        self.wall_impact += into
        self.wall_point = add(body.position, normal, -self.size[0] / 2)

    def _meet_scenery(self, course: Course) -> None:
        """Stops the vehicle at scenery that the coming move would take it into."""
        body, solid = self.body, course.scenery
        if self.flies and self.contact and not self.contact.path.is_pipe(self.contact.row):
            self._keep_under(course, self.contact, add(body.position, body.velocity, STEP))
        if solid and scenery.is_near(solid, body.position, self.speed):
            for _, normal, gap, advance in scenery.obstacles(solid, body, body.position, []):
                if gap + (dot(body.velocity, normal) - advance) * STEP < 0:
                    self._stop_at(normal, -gap, advance)

    def _follow_road(self, course: Course) -> None:
        """After the move: keeps within the walls, and finds the road below."""
        body = self.body
        contact = self._stretch and course.road.locate(body.position, self._stretch)
        if not (contact and self._is_within_reach(contact)):
            self._settle(course, None, body.position)
            return
        depth = self.size[0] / 2 - contact.wall_gap
        if depth > 0 and 0 < contact.wall_height > contact.height - self.stance:
            self._stop_at(contact.wall_normal, depth)
            contact = course.road.locate(body.position, contact)
        self._settle(
            course, contact if contact.solid and contact.wall_gap >= 0 else None, body.position
        )

    @property
    def stance(self) -> float:
        """Meters from the ground to the middle."""
        return self.tuning.ride_height
