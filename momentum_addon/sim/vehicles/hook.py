"""The grapple hook: its aim, a rope that only pulls, and the speed that a swing builds."""

from math import dist, inf, pi, remainder, tau

from ..base.body import Body
from ..base.scenery import Scenery
from ..base.tuning import GRAVITY, MAX_PACE, ROPE_SLACK, ROPE_SLOPE, STEP, Inputs, Tuning
from ..base.vec import ZERO, Vec, add, clamp, cross, dot, length, scale, sub, unit
from ..road.path import Contact
from ..road.sight import Anchor
from ..road.swing_exit import swing_exit
from .vehicle import Vehicle

MIN_ROPE = 4.0  # m
AIM_BEHIND = -0.2  # cosine from the nose; an anchor just abeam can still be caught
ASTERN = -0.6  # cosine from the path at which the rope slips off
WALKING = 3.0  # m/s below which the nose, more than the path, says what is astern
MAST = 2.0  # m above the center of mass that the hook looks from, to see over the walls
WINCH_LIMIT = 20 * GRAVITY  # m/s² of tension, above which the reel stalls
TIGHTEST = 6.0  # rad/s; a swing that would be faster slips off before it starts
OVERHEAD = 0.7  # cosine from the deck's normal, within which an anchor cannot swing a car on it
LOOK_EVERY = 6  # steps between looks at the line of sight
EDGE_ROOM, EDGE_RATE = 3.0, 4.0  # m from the inner edge, and 1/s at which the rope closes on it
TOW = 18.0  # m/s² toward an anchor that is straight ahead
TOW_FROM = 0.35  # cosine from the nose at which the tow begins
SWING_GAIN = 0.07  # of top speed for each radian swung, on full throttle
ANCHOR_CHARGE = 1.5 * pi  # rad of swinging that one anchor gives speed for
RECHARGE_TIME = 4.0  # s off the rope, after which that anchor gives speed again
GOVERNING = 100.0  # m/s² at which the rope takes off any speed past the most allowed
SLING_TIME = 0.4  # s of boost from a perfect release
FULL_SLING = pi / 2  # rad of swinging that earn all of it
PERFECT_WINDOW, SLING_WINDOW = 0.06, 0.3  # s from the best moment: all of the sling, and none


class Hook:
    def __init__(self, tuning: Tuning, anchors: list[Anchor], scenery: Scenery | None) -> None:
        self._tuning, self._anchors, self._scenery = tuning, anchors, scenery
        self._drained: Anchor | None = None  # the last that was caught
        self._charge = self._rest = 0.0  # rad left in it, and s since the rope was out
        self.gained = 0.0  # m/s since the last catch, up to the release
        self.sling = 0.0  # from 0 to 1, how well the last release was timed
        self.release()

    def target(self, body: Body) -> Anchor | None:
        """The anchor that firing now would catch: the best aimed of those in range and in sight."""
        best, least = None, inf
        for anchor in self._anchors:
            offset = sub(anchor.position, body.position)
            distance = length(offset)
            if 0 < distance <= self._tuning.hook_range:
                ahead = dot(offset, body.forward) / distance
                score = aim_score(distance, ahead)
                if ahead > AIM_BEHIND and score < least and self._sees(body, anchor):
                    best, least = anchor, score
        return best

    def release(self) -> None:
        """Lets go of the rope, with no sling."""
        self._drop()
        self._held_steps = 0
        self._cut = False  # the rope was cut, and the key must be let go before it fires again

    def _drop(self) -> None:
        self.anchor: Anchor | None = None  # while the rope is out
        self.rope_length = inf
        self.reeling = 0.0  # m/s at which it is wound in, steering aside
        self.release_in = inf  # s until the best moment to let go; negative after it
        self._under: Contact | None = None  # the road, also where it has a gap
        self._exit = inf  # m along that path
        self._most_winding = inf  # m/s at which rope may be taken in
        self._swung = self._caught_at = 0.0  # rad that gave speed, and m/s

    def pull(self, vehicle: Vehicle, inputs: Inputs) -> Vec:
        """The rope's acceleration on the car for this step."""
        if not (inputs.hook and vehicle.has_hook):
            self._rest += STEP
            if self._held_steps:
                self._let_go(vehicle)
            return ZERO
        if self._held_steps % LOOK_EVERY == 0 and not self._cut:
            self._look(vehicle)
        self._held_steps += 1
        if self.anchor is None:
            self._rest += STEP
            return ZERO
        self._rest, self.gained = 0.0, vehicle.speed - self._caught_at
        self.release_in -= STEP
        body, contact = vehicle.body, vehicle.contact
        toward = unit(sub(self.anchor.position, body.position))
        way = unit(add(body.velocity, body.forward, WALKING))
        if vehicle.ground and dot(toward, way) < ASTERN:  # it must not be a tether
            self._snap()
            return ZERO
        if vehicle.scraping or (contact and dot(toward, contact.normal) > OVERHEAD):
            # The rope runs out, rather than drag the car over a wall or fling it up.
            self.rope_length = dist(self.anchor.position, body.position)
            return ZERO
        pull = self._rope(body, self.anchor.position, inputs)
        if contact and pull != ZERO:  # the road keeps its hold
            pull = add(pull, contact.normal, -max(dot(pull, contact.normal), 0.0))
        return _governed(body.velocity, pull, MAX_PACE * self._tuning.top_speed)

    def _let_go(self, vehicle: Vehicle) -> None:
        error = abs(self.release_in) - PERFECT_WINDOW
        timing = clamp(1.0 - error / (SLING_WINDOW - PERFECT_WINDOW), 0.0, 1.0)
        self.sling = timing if self._swung else 0.0
        boost = SLING_TIME * timing * min(self._swung / FULL_SLING, 1.0)
        vehicle.boost = max(vehicle.boost, boost)
        self.release()

    def _look(self, vehicle: Vehicle) -> None:
        body = vehicle.body
        if self.anchor is None:
            self.anchor = self.target(body)
            if self.anchor is None:
                return
            if self.anchor is not self._drained or self._rest > RECHARGE_TIME:
                self._drained, self._charge = self.anchor, ANCHOR_CHARGE
            self._caught_at, self.sling = vehicle.speed, 0.0
        elif not self._sees(body, self.anchor) or self.release_in < -SLING_WINDOW:
            self._snap()
            return
        before, under = self._under, vehicle.contact
        if before and not under:
            under = before.path.locate(body.position, before.row)
        if not under:
            return
        path = under.path
        if not (before and before.path is path):
            self._exit = swing_exit(path, under.row, self.anchor.position, self._tuning.hook_range)
        elif path.closed:
            gain = under.distance - before.distance
            self._exit += gain - remainder(gain, path.length)  # a lap's length, at the seam
        self._under = under
        self.release_in = (self._exit - under.distance) / max(vehicle.speed, 1.0)
        self._most_winding = _winding_clear_of_edge(vehicle, under, self.anchor.position)

    def _snap(self) -> None:
        self._drop()
        self._cut = True

    def _rope(self, body: Body, anchor: Vec, inputs: Inputs) -> Vec:
        tuning, velocity = self._tuning, body.velocity
        offset = sub(anchor, body.position)
        distance, speed = max(length(offset), 1e-9), length(velocity)
        toward = scale(offset, 1.0 / distance)
        closing = dot(velocity, toward)
        if speed * speed - closing * closing > (TIGHTEST * distance) ** 2:
            self._snap()
            return ZERO

        # Slack is wound in at once, so the swing starts where the car passes closest.
        self.rope_length = max(min(self.rope_length, distance), MIN_ROPE)
        stretch, frequency = distance - self.rope_length, tau * tuning.rope_frequency
        can_reel = self._charge > 0.0 and frequency * frequency * stretch < WINCH_LIMIT
        self.reeling = min(tuning.reel_speed, self._most_winding) if can_reel else 0.0
        steered = ROPE_SLOPE * inputs.steer * dot(toward, body.right) * speed
        steered = min(steered, self._most_winding - self.reeling)
        winding = steered + self.reeling
        longest = ROPE_SLACK * tuning.hook_range
        wound = clamp(self.rope_length - winding * STEP, MIN_ROPE, longest)
        if wound in (MIN_ROPE, longest):
            steered = winding = 0.0
        self.rope_length = wound
        tension = frequency * (frequency * stretch + 2 * tuning.rope_damping * (winding - closing))
        tension = max(tension, 0.0) if stretch >= 0.0 else 0.0

        tow = 0.0
        if self._charge and distance > MIN_ROPE and not inputs.brake:
            tow = TOW * max(dot(toward, body.forward) - TOW_FROM, 0.0) / (1.0 - TOW_FROM)
        pull = scale(toward, tension + tow)
        if not (tension and speed):
            return pull if tow or tension else ZERO
        turned = min(speed / distance * STEP, self._charge)
        self._charge -= turned
        self._swung += turned
        # Steering only shapes the swing: the work that it does through the rope is taken back.
        along = SWING_GAIN * tuning.top_speed * inputs.throttle * turned / STEP
        along -= tension * steered / speed
        return add(pull, velocity, along / speed)

    def _sees(self, body: Body, anchor: Anchor) -> bool:
        return anchor.is_seen_from(add(body.position, body.up, MAST), self._scenery)


def aim_score(distance: float, ahead: float) -> float:
    """Rates an anchor as a target; the lowest wins. One that is abeam counts as twice as far as one
    straight ahead."""
    return distance * (2.0 - ahead)


def _winding_clear_of_edge(vehicle: Vehicle, under: Contact, anchor: Vec) -> float:
    """The most m/s at which rope may be taken in without pulling the car into the inner wall.
    People steer into a bend by instinct."""
    rows, row = under.path.rows, under.row
    toward = unit(sub(anchor, vehicle.body.position))
    is_right = dot(toward, cross(rows.forward[row], rows.up[row])) > 0.0
    room = rows.right[row] - under.lateral if is_right else rows.left[row] + under.lateral
    by_road = dot(toward, rows.forward[row]) * vehicle.speed
    return max(by_road + EDGE_RATE * (room - EDGE_ROOM), 0.0)


def _governed(velocity: Vec, pull: Vec, fastest: float) -> Vec:
    """The part of a pull that does not take the car past that speed."""
    after = add(velocity, pull, STEP)
    allowed = max(fastest, length(velocity) - GOVERNING * STEP)
    if length(after) <= allowed:
        return pull
    return scale(sub(scale(after, allowed / length(after)), velocity), 1.0 / STEP)
