"""The hover car: a rigid body on four springs, with thrust, grip and steering."""

from math import atan2, tau

from .body import Body, Contact, Pose
from .road import FIELD_HEIGHT, Place, Road
from .tuning import CAR_HEIGHT, CAR_LENGTH, CAR_WIDTH, GRAVITY, STEP, Inputs, Tuning
from .vec import WORLD_UP, ZERO, Vec, add, clamp, cross, dot, flatten, length, mix, scale

CORNERS = [(x * CAR_WIDTH / 2, y * CAR_LENGTH / 2) for x in (-1, 1) for y in (-1, 1)]
FIELD_FADE = 2.0  # m at the top of the field over which the road lets go
GRIP_RATE = 15.0  # 1/s at which a sideways slide dies, until grip runs out
YAW_RESPONSE = 16.0  # 1/s at which the rate of turn follows the steering
WEATHERVANE = 5.0  # 1/s at which the nose swings into a slide
COAST_DRAG = 0.08  # 1/s, off the throttle
AIR_SPIN_DRAG = 2.0  # 1/s
WALL_FRICTION = 0.2  # speed lost along a wall, for each m/s stopped by it
CONTACT_MARGIN = 0.3  # m; covers what the car's spin closes in one step


class Car:
    def __init__(self, tuning: Tuning, pose: Pose, place: Place | None = None) -> None:
        """`pose` is that of the middle of the body."""
        self.tuning = tuning
        centre_of_mass = add(pose.position, pose.up, -tuning.mass_drop)
        size = (CAR_WIDTH, CAR_LENGTH, CAR_HEIGHT)
        self.body = Body(size, pose._replace(position=centre_of_mass))
        self.place = place  # None in the air
        self.wall_impact = 0.0  # m/s that walls took in the last step

    @property
    def pose(self) -> Pose:
        body = self.body
        return Pose(add(body.position, body.up, self.tuning.mass_drop), body.forward, body.up)

    @property
    def speed(self) -> float:
        return length(self.body.velocity)

    def step(self, road: Road, inputs: Inputs, pull: Vec = ZERO) -> None:
        """`pull` is the rope's acceleration."""
        body = self.body
        self.wall_impact = 0.0
        place = self.place
        if place is None:
            body.velocity = add(body.velocity, add(pull, WORLD_UP, -GRAVITY), STEP)
            body.angular_momentum = scale(body.angular_momentum, 1 - AIR_SPIN_DRAG * STEP)
            self._steer(inputs.steer, pull)
        else:
            hold = min((FIELD_HEIGHT - place.height) / FIELD_FADE, 1.0)
            corners = self._corners(place)
            self._hover(corners, hold)
            gravity = scale(mix(WORLD_UP, place.normal, hold), -GRAVITY)
            body.velocity = add(body.velocity, add(gravity, pull), STEP)
            self._drive(inputs, place.normal, hold)
            self._steer(inputs.steer, pull)
            self._collide(place, corners)
        body.move(STEP)
        self.place = road.follow(self.pose.position, place)

    def _corners(self, place: Place) -> list[tuple[Vec, Place]]:
        """Each corner's offset from the middle of the body, and the road under it."""
        body, centre = self.body, self.pose.position
        # Springs at the corners would hold an overturned car flat on its back. Past 60° of roll
        # they draw in to the middle, and the low centre of mass swings the car upright.
        spread = clamp(2 * dot(body.up, place.normal), 0.0, 1.0)
        offsets = [add(scale(body.right, x * spread), body.forward, y * spread) for x, y in CORNERS]
        return [(offset, place.path.locate(add(centre, offset), place.row)) for offset in offsets]

    def _hover(self, corners: list[tuple[Vec, Place]], hold: float) -> None:
        body, tuning = self.body, self.tuning
        frequency = tau * tuning.spring_frequency
        stiffness, damping = frequency * frequency, 2 * tuning.spring_damping * frequency
        spin = body.spin_from(body.angular_momentum)
        mount = scale(body.up, tuning.mass_drop)
        velocity, momentum = body.velocity, body.angular_momentum
        for offset, under in corners:
            lever = cross(add(mount, offset), under.normal)
            rising = dot(body.velocity, under.normal) + dot(spin, lever)
            push = GRAVITY + stiffness * (tuning.ride_height - under.height) - damping * rising
            impulse = max(push, -tuning.adhesion) * hold * STEP / len(CORNERS)
            velocity = add(velocity, under.normal, impulse)
            momentum = add(momentum, lever, impulse)
        body.velocity, body.angular_momentum = velocity, momentum

    def _drive(self, inputs: Inputs, normal: Vec, hold: float) -> None:
        """Thrust, brake and grip act at the centre of mass, along the deck."""
        body, tuning = self.body, self.tuning
        ahead = flatten(body.forward, normal)
        side = cross(ahead, normal)
        speed = dot(body.velocity, ahead)
        headroom = 1 - (max(speed, 0.0) / tuning.top_speed) ** 2
        push = inputs.throttle * tuning.thrust * max(headroom, 0.0)
        if headroom < 0 or not inputs.throttle:
            push -= COAST_DRAG * speed
        if speed > 0:
            push -= inputs.brake * tuning.brake
        else:
            push -= inputs.brake * tuning.thrust * max(1 + speed / tuning.reverse_speed, 0.0)
        grip = clamp(-GRIP_RATE * dot(body.velocity, side), -tuning.grip, tuning.grip)
        body.velocity = add(body.velocity, add(scale(ahead, push), side, grip), hold * STEP)

    def _steer(self, steer: float, pull: Vec) -> None:
        """A yaw torque, toward the rate of turn that the driver and the rope ask for."""
        body = self.body
        speed, slide = dot(body.velocity, body.forward), dot(body.velocity, body.right)
        turn = steer * self.tuning.turn_limit(speed)  # rad/s to the right
        if speed > 0:
            pace = max(speed, 10.0)
            # A turn needs some slide for the grip to act on; only the rest swings the nose.
            turn += WEATHERVANE * (atan2(slide, pace) + turn * speed / (GRIP_RATE * pace))
            turn += dot(pull, body.right) / pace
        elif speed < -1:
            turn = -turn  # as a car with wheels does in reverse
        shortfall = -turn * body.inertia[2] - dot(body.angular_momentum, body.up)
        body.angular_momentum = add(body.angular_momentum, body.up, shortfall * YAW_RESPONSE * STEP)

    def _collide(self, place: Place, corners: list[tuple[Vec, Place]]) -> None:
        body = self.body
        clearance = CAR_HEIGHT / 2 * abs(dot(body.up, place.normal))
        mount = scale(body.up, self.tuning.mass_drop)
        walls, floors = [], []
        # Walls push at the height of the centre of mass, so they turn the car and do not trip it.
        # The middle is a contact too, and the last: however the car spins, it stays inside.
        for offset, under in [*corners, (ZERO, place._replace(wall_gap=place.wall_gap - 0.2))]:
            height = under.height - clearance
            if height < CONTACT_MARGIN - dot(body.velocity, under.normal) * STEP:
                floors.append(Contact(add(mount, offset), under.normal, height))
            closing = -dot(body.velocity, under.wall_normal) * STEP
            if under.wall_gap < CONTACT_MARGIN + closing and height < under.wall_height:
                walls.append(Contact(offset, under.wall_normal, under.wall_gap))
        if floors or walls:
            self.wall_impact = sum(body.collide(floors + walls, STEP)[len(floors) :])
        if self.wall_impact:
            along = cross(walls[0].normal, place.normal)
            friction = WALL_FRICTION * self.wall_impact
            body.velocity = add(
                body.velocity, along, -clamp(dot(body.velocity, along), -friction, friction)
            )
