"""The hover car: a rigid body on four springs, with thrust, grip and steering."""

from math import atan2, tau

from . import scenery
from .body import Body, Contact, Pose
from .course import Course
from .path import FIELD_HEIGHT, Place
from .scenery import Patch
from .tuning import CAR_HEIGHT, CAR_LENGTH, CAR_WIDTH, GRAVITY, STEP, Inputs, Tuning
from .vec import WORLD_UP, ZERO, Vec, add, clamp, cross, dot, flatten, length, mix, scale

CORNERS = [(x * CAR_WIDTH / 2, y * CAR_LENGTH / 2) for x in (-1, 1) for y in (-1, 1)]
FIELD_FADE = 2.0  # m at the top of the field over which the ground lets go
GRIP_RATE = 15.0  # 1/s at which a sideways slide dies, until grip runs out
YAW_RESPONSE = 16.0  # 1/s at which the rate of turn follows the steering
WEATHERVANE = 5.0  # 1/s at which the nose swings into a slide
COAST_DRAG = 0.08  # 1/s, off the throttle
AIR_BRAKE_DRAG = 0.25  # 1/s, for each
AIR_SPIN_DRAG = 3.0  # 1/s
AIR_LEVELLING = 3.0  # rad/s² with which a flying car points its nose along its path
BOOST = 30.0  # m/s², past top speed too
BOOST_TIME = 0.8  # s after leaving a pad
WALL_FRICTION = 0.2  # speed lost along a wall, for each m/s stopped by it
CONTACT_MARGIN = 0.3  # m; covers what the car's spin closes in one step

Ground = Place | Patch
Corner = tuple[Vec, Ground]  # its offset from the middle of the body, and what is under it


class Car:
    def __init__(self, tuning: Tuning, pose: Pose, place: Place | None = None) -> None:
        """`pose` is that of the middle of the body."""
        self.tuning = tuning
        centre_of_mass = add(pose.position, pose.up, -tuning.mass_drop)
        size = (CAR_WIDTH, CAR_LENGTH, CAR_HEIGHT)
        self.body = Body(size, pose._replace(position=centre_of_mass))
        self.centre = pose.position
        self.place = place  # None off the road
        self.ground: Ground | None = place  # None in the air
        self.boost = 0.0  # s left
        # What the last step did (m/s), and where a wall was touched.
        self.wall_impact = self.floor_impact = 0.0
        self.wall_point = pose.position

    @property
    def pose(self) -> Pose:
        return Pose(self.centre, self.body.forward, self.body.up)

    @property
    def speed(self) -> float:
        return length(self.body.velocity)

    def step(self, course: Course, inputs: Inputs, pull: Vec = ZERO) -> None:
        """`pull` is the rope's acceleration."""
        body, place = self.body, self.place
        solid = course.scenery
        if solid and not scenery.is_near(solid, self.centre, self.speed):
            solid = None
        ground = self.ground = _higher(
            place, solid, self.centre, place.normal if place else WORLD_UP
        )
        corners: list[Corner] = []
        gravity = WORLD_UP
        if ground:
            hold = clamp((FIELD_HEIGHT - ground.height) / FIELD_FADE, 0.0, 1.0)
            corners = self._corners(course, ground, solid)
            self._hover(corners, hold)
            if place:
                gravity = mix(WORLD_UP, place.normal, hold)
                if course.is_on_pad(place, self.centre):
                    self.boost = BOOST_TIME
            self._drive(inputs, ground.normal, hold)
        else:
            self._fly()
        body.velocity = add(body.velocity, add(pull, gravity, -GRAVITY), STEP)
        self._steer(inputs, pull)
        self._collide(ground, corners, solid)
        self.boost = 0.0 if inputs.brake else max(self.boost - STEP, 0.0)
        body.move(STEP)
        self.centre = add(body.position, body.up, self.tuning.mass_drop)
        self.place = course.road.follow(self.centre, place)

    def _offsets(self, spread: float) -> list[Vec]:
        right, forward = self.body.right, self.body.forward
        return [add(scale(right, x * spread), forward, y * spread) for x, y in CORNERS]

    def _corners(
        self, course: Course, ground: Ground, solid: scenery.Scenery | None
    ) -> list[Corner]:
        # Springs at the corners would hold an overturned car flat on its back. Past 60° of roll
        # they draw in to the middle, and the low centre of mass swings the car upright.
        corners = []
        for offset in self._offsets(clamp(2 * dot(self.body.up, ground.normal), 0.0, 1.0)):
            point = add(self.centre, offset)
            place = course.road.locate(point, self.place) if self.place else None
            under = _higher(place, solid, point, ground.normal) if solid else place
            # Over an edge, a corner feels the ground under the middle, carried on.
            corners.append(
                (offset, under or Patch(ground.height + dot(offset, ground.normal), ground.normal))
            )
        return corners

    def _hover(self, corners: list[Corner], hold: float) -> None:
        body, tuning = self.body, self.tuning
        frequency = tau * tuning.spring_frequency
        stiffness = frequency * frequency
        # With more damping than this, the pitch of the body would outrun the step.
        damping = min(2 * tuning.spring_damping * frequency, 0.3 / STEP)
        spin = body.spin_from(body.angular_momentum)
        mount = scale(body.up, tuning.mass_drop)
        least = -tuning.adhesion * GRAVITY if self.place else 0.0  # only the road can be held on to
        velocity, momentum = body.velocity, body.angular_momentum
        for offset, under in corners:
            normal = under.normal
            lever = cross(add(mount, offset), normal)
            rising = dot(body.velocity, normal) + dot(spin, lever)
            push = GRAVITY + stiffness * (tuning.ride_height - under.height) - damping * rising
            impulse = (push if push > least else least) * hold * STEP / 4
            velocity = add(velocity, normal, impulse)
            momentum = add(momentum, lever, impulse)
        body.velocity, body.angular_momentum = velocity, momentum

    def _fly(self) -> None:
        body = self.body
        momentum = scale(body.angular_momentum, 1 - AIR_SPIN_DRAG * STEP)
        climb = dot(body.velocity, body.up) / max(self.speed, 20.0)
        body.angular_momentum = add(
            momentum, body.right, climb * AIR_LEVELLING * body.inertia[0] * STEP
        )

    def _drive(self, inputs: Inputs, normal: Vec, hold: float) -> None:
        """Thrust, brake and grip act at the centre of mass, along the ground."""
        body, tuning = self.body, self.tuning
        ahead = flatten(body.forward, normal)
        side = cross(ahead, normal)
        speed = dot(body.velocity, ahead)
        headroom = 1 - (max(speed, 0.0) / tuning.top_speed) ** 2
        push = inputs.throttle * tuning.acceleration * max(headroom, 0.0)
        air_brakes = inputs.left_air_brake + inputs.right_air_brake
        coasting = headroom < 0 or not inputs.throttle
        push += (
            BOOST * bool(self.boost) - (COAST_DRAG * coasting + AIR_BRAKE_DRAG * air_brakes) * speed
        )
        if speed > 0:
            push -= inputs.brake * tuning.deceleration
        elif inputs.brake:
            push -= inputs.brake * tuning.acceleration * max(1 + speed / tuning.reverse_speed, 0.0)
        limit = tuning.grip * GRAVITY * (1 + tuning.air_brake * bool(air_brakes))
        grip = clamp(-GRIP_RATE * dot(body.velocity, side), -limit, limit)
        body.velocity = add(body.velocity, add(scale(ahead, push), side, grip), hold * STEP)

    def _steer(self, inputs: Inputs, pull: Vec) -> None:
        """A yaw torque, toward the rate of turn that the driver and the rope ask for."""
        body, tuning = self.body, self.tuning
        speed, slide = dot(body.velocity, body.forward), dot(body.velocity, body.right)
        steer = inputs.steer + tuning.air_brake * (inputs.right_air_brake - inputs.left_air_brake)
        turn = steer * tuning.turn_limit(speed)  # rad/s to the right
        if speed > 0:
            pace = max(speed, 10.0)
            # A turn needs some slide for the grip to act on; only the rest swings the nose.
            turn += WEATHERVANE * (atan2(slide, pace) + turn * speed / (GRIP_RATE * pace))
            turn += dot(pull, body.right) / pace
        elif speed < -1:
            turn = -turn  # as a car with wheels does in reverse
        shortfall = -turn * body.inertia[2] - dot(body.angular_momentum, body.up)
        body.angular_momentum = add(body.angular_momentum, body.up, shortfall * YAW_RESPONSE * STEP)

    def _collide(
        self, ground: Ground | None, corners: list[Corner], solid: scenery.Scenery | None
    ) -> None:
        body = self.body
        velocity = body.velocity
        floors = []
        walls = scenery.obstacles(solid, body, self.centre, self._offsets(1.0)) if solid else []
        if ground:
            clearance = CAR_HEIGHT / 2 * abs(dot(body.up, ground.normal))
            # Walls push at the height of the centre of mass, so they turn the car and do not trip
            # it. The middle is a contact too, and the last: however the car spins, it stays in.
            for offset, under in [*corners, (ZERO, ground)]:
                height = under.height - clearance
                if height < CONTACT_MARGIN - dot(velocity, under.normal) * STEP:
                    arm = add(offset, body.up, self.tuning.mass_drop)
                    floors.append(Contact(arm, under.normal, height))
                gap = under.wall_gap - 0.2 * (offset is ZERO)
                closing = -dot(velocity, under.wall_normal) * STEP
                if gap < CONTACT_MARGIN + closing and 0 < under.wall_height > height:
                    walls.append(Contact(offset, under.wall_normal, gap))
        self.wall_impact = self.floor_impact = 0.0
        if floors or walls:
            impulses = body.collide(floors + walls, STEP)
            self.floor_impact = sum(impulses[: len(floors)])
            self.wall_impact = sum(impulses[len(floors) :])
        if self.wall_impact:
            _, hardest = max(zip(impulses[len(floors) :], walls, strict=True))
            self.wall_point = add(self.centre, hardest.arm)
            along = flatten(body.velocity, hardest.normal)
            friction = min(WALL_FRICTION * self.wall_impact, dot(body.velocity, along))
            body.velocity = add(body.velocity, along, -friction)


def _higher(
    place: Place | None, solid: scenery.Scenery | None, point: Vec, up: Vec
) -> Ground | None:
    """The road under a point, or scenery that is over that road."""
    patch = scenery.ground_under(solid, point, up) if solid else None
    if patch and place and patch.height < place.height:
        return place._replace(height=patch.height, normal=patch.normal)
    return place or patch
