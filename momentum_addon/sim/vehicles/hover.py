"""The hover car: a rigid body on four springs, with thrust, grip and steering."""

from dataclasses import replace
from math import atan2, hypot, inf, tau

from ..base import scenery
from ..base.body import Body, CollisionPoint, Pose
from ..base.scenery import Patch
from ..base.tuning import CAR_HEIGHT, CAR_LENGTH, CAR_WIDTH, GRAVITY, STEP, Inputs, Tuning
from ..base.vec import WORLD_UP, ZERO, Vec, add, clamp, dot, flatten, mix, scale
from ..road.course import Course
from ..road.path import FIELD_HEIGHT, Contact, SpringFoot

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
SKIN = 0.25  # m to which the middle is put back from a surface
PASSES = 4  # out of one surface may be into another

Ground = Contact | Patch
Edge = tuple[Vec, Ground]  # a corner's offset and what is under it, where a wall may be near


class HoverCar:
    size: Vec = (CAR_WIDTH, CAR_LENGTH, CAR_HEIGHT)
    FULLNESS = 0.4  # the share of that box which displaces liquid
    flies = False
    lean = 0.0  # rad forward, of a rider
    has_fallen = False

    def __init__(self, tuning: Tuning, pose: Pose, place: Contact | None = None) -> None:
        """`pose` is that of the middle of the body."""
        self.tuning = tuning
        centre_of_mass = add(pose.position, pose.up, -tuning.mass_drop)
        self.body = Body(self.size, pose._replace(position=centre_of_mass))
        self.centre = pose.position
        self.place = place  # None off the road
        self._stretch = place  # the road whose walls it is between, even when high above it
        self.ground: Ground | None = place  # None in the air
        self.boost = 0.0  # s left
        # What the last step did (m/s), and where a wall was touched.
        self.wall_impact = self.floor_impact = 0.0
        self.wall_point = pose.position
        frequency = tau * tuning.spring_frequency
        self._stiffness = frequency * frequency
        # With more damping than this, the pitch of the body would outrun the step.
        self._damping = min(2 * tuning.spring_damping * frequency, 0.3 / STEP)
        self._acceleration = tuning.acceleration
        self._upright = 1.0  # the cosine between its up and the ground's

    @property
    def pose(self) -> Pose:
        return Pose(self.centre, self.body.forward, self.body.up)

    @property
    def mass(self) -> float:
        return self.tuning.mass

    @property
    def speed(self) -> float:
        x, y, z = self.body.velocity
        return hypot(x, y, z)

    def step(self, course: Course, inputs: Inputs, pull: Vec = ZERO) -> None:
        """`pull` is the rope's acceleration.

        This and what it calls are the hottest code of the simulation. So vectors are written out
        in components, and constants are floats, with which Python takes a faster path.
        """
        body, place = self.body, self.place
        solid = course.scenery
        if solid and not scenery.is_near(solid, self.centre, self.speed):
            solid = None
        ground: Ground | None = place
        if solid:
            ground = higher(place, solid, self.centre, place.normal if place else WORLD_UP)
        self.ground = ground
        gravity = WORLD_UP
        if ground:
            hold = (FIELD_HEIGHT - ground.height) / FIELD_FADE
            hold = 1.0 if hold > 1.0 else max(hold, 0.0)
            corners, edges = self._corners(course, ground, solid)
            self._hover(corners, hold)
            if place:
                gravity = place.normal if hold == 1.0 else mix(WORLD_UP, place.normal, hold)
                if course.is_on_pad(place, self.centre):
                    self.boost = BOOST_TIME
            self._drive(inputs, ground.normal, hold)
        else:
            corners, edges = [], []
            self._fly()
        body.velocity = add(body.velocity, gravity, -GRAVITY * STEP)
        if pull is not ZERO:
            body.velocity = add(body.velocity, pull, STEP)
        self._steer(inputs, pull)
        self._collide(corners, edges, solid)
        if self.boost:
            self.boost = 0.0 if inputs.brake else max(self.boost - STEP, 0.0)
        body.move(STEP)
        self.centre = add(body.position, body.up, self.tuning.mass_drop)
        if place := self._stretch:
            was, place = place.height, course.road.locate(self.centre, place)
            if place.height < 0.5 * SKIN or not place.is_inside:
                place = self._kept_in(course, place, was)
        self._settle(course, place, self.centre)

    def _settle(self, course: Course, place: Contact | None, point: Vec) -> None:
        """`place` is on the stretch that it was on, unless it has left that."""
        if place and place.height < FIELD_HEIGHT:
            self.place = self._stretch = place
            return
        if not (place and place.wall_gap == inf):  # in a pipe, no other road can be nearer
            place = course.road.below(point) or place
        self._stretch = place
        self.place = place if place and place.on_road else None

    def _is_within_reach(self, place: Contact) -> bool:
        """Far from a curved road, the nearest surface can change to one that it is well behind."""
        return place.solid and min(place.height, place.wall_gap) > -CAR_LENGTH - self.speed * STEP

    def _kept_in(self, course: Course, place: Contact, was: float) -> Contact | None:
        """The last defence: however it spins, the middle does not pass a wall or the deck.
        `was` is its height a step ago."""
        if not self._is_within_reach(place):
            return None
        body = self.body
        for attempt in range(3 * PASSES):
            if place.wall_gap < 0 and 0 < place.wall_height > min(place.height, was):
                normal, depth = place.wall_normal, SKIN - place.wall_gap
            elif place.height < SKIN / 2 and place.wall_gap >= 0:
                normal, depth = place.normal, SKIN - place.height
            else:
                break
            if attempt >= PASSES:
                normal, depth = place.path.toward_open_road(self.centre, place.row), SKIN
            body.position = add(body.position, normal, depth)
            body.velocity = add(body.velocity, normal, max(-dot(body.velocity, normal), 0.0))
            self.centre = add(self.centre, normal, depth)
            place = course.road.locate(self.centre, place)
        return place if place.is_inside else None

    def _offsets(self, spread: float) -> tuple[Vec, Vec, Vec, Vec]:
        (rx, ry, rz), (fx, fy, fz) = self.body.right, self.body.forward
        across, along = 0.5 * spread * CAR_WIDTH, 0.5 * spread * CAR_LENGTH
        rx, ry, rz = rx * across, ry * across, rz * across
        fx, fy, fz = fx * along, fy * along, fz * along
        return (
            (-rx - fx, -ry - fy, -rz - fz),
            (rx - fx, ry - fy, rz - fz),
            (fx - rx, fy - ry, fz - rz),
            (rx + fx, ry + fy, rz + fz),
        )

    def _corners(
        self, course: Course, ground: Ground, solid: scenery.Scenery | None
    ) -> tuple[list[SpringFoot], list[Edge]]:
        body, place = self.body, self.place
        self._upright = upright = dot(body.up, ground.normal)
        if place and not solid and upright > 0.5:
            room = 2.0 * CONTACT_MARGIN + abs(dot(body.velocity, place.wall_normal)) * STEP
            if corners := place.path.deck_under(body, self.centre, place, room):
                return corners, []
        edges = []
        # Springs at the corners would hold an overturned car flat on its back. Past 60° of roll
        # they draw in to the middle, and the low centre of mass swings the car upright.
        for offset in self._offsets(clamp(2.0 * upright, 0.0, 1.0)):
            point = add(self.centre, offset)
            under = higher(place and course.road.locate(point, place), solid, point, ground.normal)
            # Over an edge, a corner feels the ground under the middle, carried on.
            edges.append(
                (offset, under or Patch(ground.height + dot(offset, ground.normal), ground.normal))
            )
        return [(offset, under.height, under.normal) for offset, under in edges], edges

    def _hover(self, corners: list[SpringFoot], hold: float) -> None:
        body, tuning, stiffness, damping = self.body, self.tuning, self._stiffness, self._damping
        least = -tuning.adhesion * GRAVITY if self.place else 0.0  # only the road can be held on to
        pressed_flat = GRAVITY + stiffness * tuning.ride_height
        (vx, vy, vz), (wx, wy, wz) = body.velocity, body.spin_from(body.angular_momentum)
        (ux, uy, uz), drop = body.up, tuning.mass_drop
        ux, uy, uz = ux * drop, uy * drop, uz * drop
        fx = fy = fz = tx = ty = tz = 0.0
        for (x, y, z), height, (nx, ny, nz) in corners:
            x, y, z = x + ux, y + uy, z + uz
            lx, ly, lz = y * nz - z * ny, z * nx - x * nz, x * ny - y * nx
            rising = vx * nx + vy * ny + vz * nz + wx * lx + wy * ly + wz * lz
            push = pressed_flat - stiffness * height - damping * rising
            if push < least:
                push = least
            fx, fy, fz = fx + push * nx, fy + push * ny, fz + push * nz
            tx, ty, tz = tx + push * lx, ty + push * ly, tz + push * lz
        share, (x, y, z) = 0.25 * hold * STEP, body.angular_momentum
        body.velocity = (vx + fx * share, vy + fy * share, vz + fz * share)
        body.angular_momentum = (x + tx * share, y + ty * share, z + tz * share)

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
        throttle, brake = inputs.throttle, inputs.brake
        (vx, vy, vz), (nx, ny, nz) = body.velocity, normal
        ax, ay, az = flatten(body.forward, normal)
        sx, sy, sz = ay * nz - az * ny, az * nx - ax * nz, ax * ny - ay * nx
        speed, slide = vx * ax + vy * ay + vz * az, vx * sx + vy * sy + vz * sz
        pace = speed / tuning.top_speed if speed > 0.0 else 0.0
        if throttle and pace <= 1.0:
            push = throttle * self._acceleration * (1.0 - pace * pace)
        else:
            push = -COAST_DRAG * speed
        if self.boost:
            push += BOOST
        if brake and speed > 0.0:
            push -= brake * tuning.deceleration
        elif brake:
            push -= brake * self._acceleration * max(1.0 + speed / tuning.reverse_speed, 0.0)
        limit = tuning.grip * GRAVITY
        if air_brakes := inputs.left_air_brake + inputs.right_air_brake:
            push -= AIR_BRAKE_DRAG * air_brakes * speed
            limit *= 1.0 + tuning.air_brake
        push, grip = push * hold * STEP, clamp(-GRIP_RATE * slide, -limit, limit) * hold * STEP
        body.velocity = (
            vx + ax * push + sx * grip,
            vy + ay * push + sy * grip,
            vz + az * push + sz * grip,
        )

    def _steer(self, inputs: Inputs, pull: Vec) -> None:
        """A yaw torque, toward the rate of turn that the driver and the rope ask for."""
        body, tuning, steer = self.body, self.tuning, inputs.steer
        (vx, vy, vz), (fx, fy, fz), (rx, ry, rz) = body.velocity, body.forward, body.right
        speed, slide = vx * fx + vy * fy + vz * fz, vx * rx + vy * ry + vz * rz
        if air_brake := inputs.right_air_brake - inputs.left_air_brake:
            steer += tuning.air_brake * air_brake
        turn = steer * tuning.turn_limit(speed)  # rad/s to the right
        if speed > 0.0:
            pace = speed if speed > 10.0 else 10.0
            # A turn needs some slide for the grip to act on; only the rest swings the nose.
            turn += WEATHERVANE * (atan2(slide, pace) + turn * speed / (GRIP_RATE * pace))
            if pull is not ZERO:
                turn += dot(pull, body.right) / pace
        elif speed < -1.0:
            turn = -turn  # as a car with wheels does in reverse
        (x, y, z), (ux, uy, uz) = body.angular_momentum, body.up
        gain = -(turn * body.inertia[2] + x * ux + y * uy + z * uz) * YAW_RESPONSE * STEP
        body.angular_momentum = (x + ux * gain, y + uy * gain, z + uz * gain)

    def _collide(
        self, corners: list[SpringFoot], edges: list[Edge], solid: scenery.Scenery | None
    ) -> None:
        body = self.body
        vx, vy, vz = body.velocity
        clearance = 0.5 * CAR_HEIGHT * abs(self._upright)
        floors, walls = [], []
        for offset, height, normal in corners:
            nx, ny, nz = normal
            if height - clearance + (vx * nx + vy * ny + vz * nz) * STEP < CONTACT_MARGIN:
                arm = add(offset, body.up, self.tuning.mass_drop)
                floors.append(CollisionPoint(arm, normal, height - clearance))
        if solid:
            walls = scenery.obstacles(solid, body, self.centre, self._offsets(1.0))
        for offset, under in edges:
            is_near = under.wall_gap < CONTACT_MARGIN + self.speed * STEP
            # Walls push level with the centre of mass, so they turn the car and do not trip it.
            if is_near and 0 < under.wall_height > under.height - clearance:
                walls.append(CollisionPoint(offset, under.wall_normal, under.wall_gap))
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


def higher(
    place: Contact | None, solid: scenery.Scenery | None, point: Vec, up: Vec
) -> Ground | None:
    """The road under a point, or scenery that is over that road."""
    patch = scenery.ground_under(solid, point, up) if solid else None
    if patch and place and patch.height < place.height:
        return replace(place, height=patch.height, normal=patch.normal)
    return place or patch
