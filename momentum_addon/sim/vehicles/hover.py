"""The hover car: a rigid body on four springs, with thrust, grip and steering."""

from math import atan2, hypot, inf, tau

from ..base import scenery
from ..base.body import CollisionPoint, Pose
from ..base.scenery import Patch
from ..base.tuning import (
    AIR_BRAKE_DRAG,
    BOOST,
    BOOST_TIME,
    CAR_HEIGHT,
    CAR_LENGTH,
    CAR_WIDTH,
    FIELD_FADE,
    FIELD_HEIGHT,
    GRAVITY,
    MAX_PACE,
    STEP,
    Inputs,
    Tuning,
)
from ..base.vec import WORLD_UP, ZERO, Vec, add, clamp, dot, flatten, mix, rotate, scale, sub
from ..road.course import Course
from ..road.path import Contact, SpringFoot
from ..road.strips import BARE
from .chassis import PASSES, Chassis, higher
from .outer_pipe import follow_pipe
from .vehicle import Ground
from .walls import scrape

MAX_GRIP_RATE = 15.0  # 1/s at which a slide dies, however little Slide is set
MAX_SLIP = 0.25  # m sideways for each meter, at full lock; it holds slow turns tight
DRIFT_SLIP = 1.5  # times as much again, with an air brake out
SKID = 0.6  # times as much again, on a strip with no grip at all
DRIFT_RATE = 5.0  # 1/s at which a drift opens and closes
YAW_RESPONSE = 30.0  # 1/s at which the rate of turn follows the steering
TURN_IN, STRAIGHTEN = 13.0, 2.0  # 1/s at which the nose finds its slip: at full lock, and let go
SPUN_SPEED, SPIN_BACK = 10.0, 8.0  # m/s past its reverse, and rad/s: it swings nose first again
AIR_STEERING = 0.25  # of grip, with which steering bends a flight
AIR_SPIN_DRAG = 3.0  # 1/s
AIR_LEVELING = 3.0  # rad/s² with which a flying car points its nose along its path
CONTACT_MARGIN = 0.3  # m; covers what the car's spin closes in one step
SKIN = 0.25  # m to which the middle is put back from a surface

Edge = tuple[Vec, Ground]  # a corner's offset and what is under it, where a wall may be near


class HoverCar(Chassis):
    has_hook = True

    def __init__(self, tuning: Tuning, pose: Pose, contact: Contact | None = None) -> None:
        super().__init__(tuning, pose, contact)
        self.body.position = add(pose.position, pose.up, -tuning.mass_drop)  # its center of mass
        frequency = tau * tuning.spring_frequency
        self._stiffness = frequency * frequency
        # With more damping than this, the pitch of the body would outrun the step.
        self._damping = min(2 * tuning.spring_damping * frequency, 0.3 / STEP)
        self._upright = 1.0  # the cosine between its up and the ground's
        self.drift = 0.0  # from 0 to 1, as an air brake takes hold
        self._grip_rate = MAX_GRIP_RATE  # 1/s at which a slide dies, until grip runs out
        self._under_corners: list[Contact] = []  # a step ago, if that was on a curved road

    def step(self, course: Course, inputs: Inputs, pull: Vec = ZERO) -> None:
        """`pull` is the rope's acceleration.

        This and what it calls are the hottest code of the simulation. So vectors are written out
        in components, and constants are floats, with which Python takes a faster path.
        """
        body, contact = self.body, self.contact
        solid = course.scenery
        if solid and not scenery.is_near(solid, self.center, self.speed):
            solid = None
        ground: Ground | None = contact
        if solid:
            ground = higher(contact, solid, self.center, contact.normal if contact else WORLD_UP)
        self.ground = ground
        if course.strips:
            self._feel_strip(course, inputs)
        gravity = WORLD_UP
        if ground:
            hold = (FIELD_HEIGHT - ground.height) / FIELD_FADE
            hold = 1.0 if hold > 1.0 else max(hold, 0.0)
            corners, edges = self._corners(course, ground, solid)
            self._hover(corners, hold)
            if contact:
                gravity = contact.normal if hold == 1.0 else mix(WORLD_UP, contact.normal, hold)
                if course.is_on_pad(contact, self.center):
                    self.boost = BOOST_TIME
            self._drive(inputs, ground.normal, hold)
        else:
            corners, edges, self._under_corners = [], [], []
            self._fly(inputs)
        body.velocity = add(body.velocity, gravity, -GRAVITY * STEP)
        if pull != ZERO:
            body.velocity = add(body.velocity, pull, STEP)
        self._steer(inputs, pull)
        self._collide(corners, edges, solid)
        if self.wall_impact or self.scraping:
            scrape(self)
        if self.boost:
            self.boost = 0.0 if inputs.brake else max(self.boost - STEP, 0.0)
        body.move(STEP)
        moved_from, self.center = self.center, add(body.position, body.up, self.tuning.mass_drop)
        if contact := self._stretch:
            was, contact = contact.height, course.road.locate(self.center, contact)
            if contact.path.has_outer_pipe and self.contact:
                contact = follow_pipe(self, self.contact, contact, sub(self.center, moved_from))
            if contact.height < 0.5 * SKIN or not contact.is_inside:
                contact = self._kept_in(course, contact, was)
        self._settle(course, contact, self.center)

    def _kept_in(self, course: Course, contact: Contact, was: float) -> Contact | None:
        """Pushes the car's middle back out of a wall or the deck, if the collisions let it through.
        `was` is its height a step ago."""
        if not self._is_within_reach(contact):
            return None
        body = self.body
        for attempt in range(3 * PASSES):
            if contact.wall_gap < 0 and 0 < contact.wall_height > min(contact.height, was):
                normal, depth = contact.wall_normal, SKIN - contact.wall_gap
            elif contact.height < SKIN / 2 and contact.wall_gap >= 0:
                normal, depth = contact.normal, SKIN - contact.height
            else:
                break
            if attempt >= PASSES:
                normal, depth = contact.path.toward_open_road(self.center, contact.row), SKIN
            body.position = add(body.position, normal, depth)
            body.velocity = add(body.velocity, normal, max(-dot(body.velocity, normal), 0.0))
            self.center = add(self.center, normal, depth)
            contact = course.road.locate(self.center, contact)
        return contact if contact.is_inside else None

    def _offsets(self, spread: float) -> list[Vec]:
        (rx, ry, rz), (fx, fy, fz) = self.body.right, self.body.forward
        across, along = 0.5 * spread * CAR_WIDTH, 0.5 * spread * CAR_LENGTH
        rx, ry, rz = rx * across, ry * across, rz * across
        fx, fy, fz = fx * along, fy * along, fz * along
        return [
            (-rx - fx, -ry - fy, -rz - fz),
            (rx - fx, ry - fy, rz - fz),
            (fx - rx, fy - ry, fz - rz),
            (rx + fx, ry + fy, rz + fz),
        ]

    def _corners(
        self, course: Course, ground: Ground, solid: scenery.Scenery | None
    ) -> tuple[list[SpringFoot], list[Edge]]:
        body, contact = self.body, self.contact
        before, self._under_corners = self._under_corners, []
        self._upright = upright = dot(body.up, ground.normal)
        if contact and ground is contact and upright > 0.5 and contact.wall_gap < inf:
            room = 2.0 * CONTACT_MARGIN + abs(dot(body.velocity, contact.wall_normal)) * STEP
            corners = contact.path.deck_under(body, self.center, contact, room)
            if corners and not (solid and self._is_covered(corners, solid)):
                return corners, []
        feet: list[SpringFoot] = []
        edges: list[Edge] = []
        is_curved = is_outer = False
        if contact:
            is_curved = not contact.path.is_flat(contact.row)
            is_outer = contact.path.has_outer_pipe and contact.path.is_outer(contact.row)
        # Springs at the corners would hold an overturned car flat on its back. Past 60° of roll
        # they draw in to the middle, and the low center of mass swings the car upright.
        (x, y, z), spread = self.center, 1.0 if upright > 0.5 else max(2.0 * upright, 0.0)
        for number, offset in enumerate(self._offsets(spread)):
            point, deck = (x + offset[0], y + offset[1], z + offset[2]), contact
            if contact and not (is_outer and contact.wall_gap == inf):
                # On a curved road, the search is shortest from where this corner was.
                is_known = len(before) > number and before[number].path is contact.path
                deck = course.road.locate(point, before[number] if is_known else contact)
                if is_curved:
                    self._under_corners.append(deck)
            if contact and deck and is_outer:  # `follow_pipe` leaves the springs a level deck
                deck = deck.raised(contact.height + dot(offset, contact.normal), contact.normal)
                # A wall must push along that deck too, or a hit throws the car over it.
                deck.wall_normal = flatten(deck.wall_normal, deck.normal)
            under: Ground | None = deck
            if solid:
                under = higher(deck, solid, point, ground.normal)
            if not under:  # over an edge, a corner feels the ground under the middle, carried on
                under = Patch(ground.height + dot(offset, ground.normal), ground.normal)
            feet.append((offset, under.height, under.normal))
            if under.wall_gap < inf:
                edges.append((offset, under))
        return feet, edges

    def _is_covered(self, corners: list[SpringFoot], solid: scenery.Scenery) -> bool:
        """Whether scenery lies over the deck at any corner. Most that is near lies under it."""
        for offset, height, normal in corners:
            if scenery.ground_under(solid, add(self.center, offset), normal, height):
                return True
        return False

    def _hover(self, corners: list[SpringFoot], hold: float) -> None:
        body, tuning, stiffness, damping = self.body, self.tuning, self._stiffness, self._damping
        # Only the road can be held on to.
        least = -tuning.adhesion * GRAVITY if self.contact else 0.0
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

    def _fly(self, inputs: Inputs) -> None:
        body = self.body
        body.velocity = scale(body.velocity, 1.0 - _air_brake_drag(inputs) * STEP)
        if inputs.steer:
            turn = AIR_STEERING * inputs.steer * self.tuning.turn_limit(self.speed)
            body.velocity = rotate(body.velocity, body.up, -turn * STEP)
        momentum = scale(body.angular_momentum, 1 - AIR_SPIN_DRAG * STEP)
        climb = dot(body.velocity, body.up) / max(self.speed, 20.0)
        body.angular_momentum = add(
            momentum, body.right, climb * AIR_LEVELING * body.inertia[0] * STEP
        )

    def _drive(self, inputs: Inputs, normal: Vec, hold: float) -> None:
        """Applies thrust, brake and grip at the center of mass, along the ground."""
        body, tuning = self.body, self.tuning
        throttle, brake = inputs.throttle, inputs.brake
        (vx, vy, vz), (nx, ny, nz) = body.velocity, normal
        ax, ay, az = flatten(body.forward, normal)
        sx, sy, sz = ay * nz - az * ny, az * nx - ax * nz, ax * ny - ay * nx
        speed, slide = vx * ax + vy * ay + vz * az, vx * sx + vy * sy + vz * sz
        pace = hypot(speed, slide)
        push = tuning.thrust_at(pace if speed > 0.0 else speed, throttle)
        if self.boost:
            push += clamp((MAX_PACE * tuning.top_speed - pace) / STEP, 0.0, BOOST)
        drag = 0.0  # 1/s
        if brake and speed > 0.0:  # against the path; along the nose it would push a drift wide
            drag = brake * tuning.deceleration * self.grip / pace
        elif brake:
            push -= brake * tuning.acceleration * max(1.0 + speed / tuning.reverse_speed, 0.0)
        limit = tuning.grip * GRAVITY
        # The sideways speed at which all of the grip is in use.
        full_slide, most = tuning.slide * limit, MAX_SLIP * pace
        if full_slide > most:
            full_slide = most
        left, right = inputs.left_air_brake, inputs.right_air_brake
        if left or right or self.drift:
            change = DRIFT_RATE * STEP
            self.drift = clamp(abs(left - right), self.drift - change, self.drift + change)
            full_slide *= 1.0 + DRIFT_SLIP * self.drift
            limit *= 1.0 + tuning.air_brake * max(left, right, self.drift)
            drag += _air_brake_drag(inputs)
        if self.strip is not BARE:
            full_slide *= 1.0 + SKID * max(1.0 - self.grip, 0.0)
            limit, drag, push = limit * self.grip, drag + self.strip.drag, push + self.surge
        rate = limit / full_slide if full_slide * MAX_GRIP_RATE > limit else MAX_GRIP_RATE
        self._grip_rate, grip = rate, clamp(-rate * slide, -limit, limit)
        if -speed < slide < speed:  # square to the path, so that a slide turns it and costs nothing
            push, grip = push - grip * slide / pace, grip * speed / pace
        push, grip = (push - drag * speed) * hold * STEP, (grip - drag * slide) * hold * STEP
        body.velocity = (
            vx + ax * push + sx * grip,
            vy + ay * push + sy * grip,
            vz + az * push + sz * grip,
        )

    def _steer(self, inputs: Inputs, pull: Vec) -> None:
        """Applies a yaw torque, toward the rate of turn that the driver and the rope ask for."""
        body, tuning, steer = self.body, self.tuning, inputs.steer
        (vx, vy, vz), (fx, fy, fz), (rx, ry, rz) = body.velocity, body.forward, body.right
        speed, slide = vx * fx + vy * fy + vz * fz, vx * rx + vy * ry + vz * rz
        if air_brake := inputs.right_air_brake - inputs.left_air_brake:
            steer += tuning.air_brake * air_brake
        turn = steer * tuning.turn_limit(speed, self.grip)  # rad/s to the right
        if speed > 0.0:
            pace = speed if speed > 10.0 else 10.0
            lock = 1.0 if pull != ZERO else abs(steer)
            eagerness = STRAIGHTEN + (TURN_IN - STRAIGHTEN) * lock if lock < 1.0 else TURN_IN
            # A turn needs some slide for the grip to act on; only the rest swings the nose.
            slip = atan2(slide, pace) + turn * speed / (self._grip_rate * pace)
            turn += eagerness * slip
            if pull != ZERO:
                turn += dot(pull, body.right) / pace
        elif hypot(speed, slide) > SPUN_SPEED + tuning.reverse_speed:
            turn = SPIN_BACK if slide > 0.0 else -SPIN_BACK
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
            walls = scenery.obstacles(solid, body, self.center, self._offsets(1.0))
        for offset, under in edges:
            is_near = under.wall_gap < CONTACT_MARGIN + hypot(vx, vy, vz) * STEP
            # Walls push level with the center of mass, so they turn the car and do not trip it.
            if is_near and 0 < under.wall_height > under.height - clearance:
                walls.append(CollisionPoint(offset, under.wall_normal, under.wall_gap))
        self.wall_impact = self.floor_impact = 0.0
        if floors or walls:
            impulses = body.collide(floors + walls, STEP)
            self.floor_impact = sum(impulses[: len(floors)])
            self.wall_impact = sum(impulses[len(floors) :])
        if self.wall_impact:
            on_walls = impulses[len(floors) :]
            hardest = walls[on_walls.index(max(on_walls))]
            self.wall_point = add(self.center, hardest.arm)


def _air_brake_drag(inputs: Inputs) -> float:
    """The air brakes' drag (1/s). It goes evenly from that of none to that of one, and to that of
    both."""
    both = min(inputs.left_air_brake, inputs.right_air_brake)
    one = max(inputs.left_air_brake, inputs.right_air_brake) - both
    return one * AIR_BRAKE_DRAG[1] + both * AIR_BRAKE_DRAG[2]
