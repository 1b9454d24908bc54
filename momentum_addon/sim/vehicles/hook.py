"""The grapple hook: its aim, and a rope that only pulls."""

from math import inf, tau

from ..base.body import Body
from ..base.scenery import Scenery
from ..base.tuning import GRAVITY, STEP, Tuning
from ..base.vec import ZERO, Vec, add, dot, length, scale, sub
from ..road.sight import Anchor

MIN_ROPE = 4.0  # m
AIM_BEHIND = -0.2  # cosine from the nose; an anchor just abeam can still be caught
MAST = 2.0  # m above the centre of mass that the hook looks from, to see over the walls
WINCH_LIMIT = 20 * GRAVITY  # m/s² of tension, above which the reel stalls
LOOK_EVERY = 6  # steps between looks at the line of sight


class Hook:
    def __init__(self, tuning: Tuning, anchors: list[Anchor], scenery: Scenery | None) -> None:
        self._tuning, self._anchors, self._scenery = tuning, anchors, scenery
        self._held_steps = 0
        self._cut = False  # the rope was cut, and the key must be let go before it fires again
        self.anchor: Anchor | None = None  # while the rope is out
        self.rope_length = inf

    def target(self, body: Body) -> Anchor | None:
        """The anchor that firing now would catch. Of those in range and in sight, the nearest wins,
        but one that is abeam counts as twice as far as one straight ahead."""
        best, least = None, inf
        for anchor in self._anchors:
            offset = sub(anchor.position, body.position)
            distance = length(offset)
            if 0 < distance <= self._tuning.hook_range:
                ahead = dot(offset, body.forward) / distance
                score = distance * (2 - ahead)
                if ahead > AIM_BEHIND and score < least and self._sees(body, anchor):
                    best, least = anchor, score
        return best

    def release(self) -> None:
        self.anchor, self.rope_length, self._held_steps, self._cut = None, inf, 0, False

    def pull(self, body: Body, held: bool) -> Vec:
        """The rope's acceleration on the car for this step."""
        if not held:
            if self._held_steps:
                self.release()
            return ZERO
        if self._held_steps % LOOK_EVERY == 0 and not self._cut:
            if self.anchor is None:
                self.anchor = self.target(body)
            elif not self._sees(body, self.anchor):
                self.anchor, self._cut = None, True
        self._held_steps += 1
        if self.anchor is None:
            return ZERO

        tuning = self._tuning
        offset = sub(self.anchor.position, body.position)
        distance = length(offset)
        # Slack is wound in at once, so the swing starts where the car passes closest.
        self.rope_length = max(min(self.rope_length, distance), MIN_ROPE)
        stretch = distance - self.rope_length
        frequency = tau * tuning.rope_frequency
        if frequency * frequency * stretch < WINCH_LIMIT:
            self.rope_length -= tuning.reel_speed * STEP
        if stretch <= 0:
            return ZERO
        receding = -dot(body.velocity, offset) / distance
        tension = frequency * (frequency * stretch + 2 * tuning.rope_damping * receding)
        return scale(offset, max(tension, 0.0) / distance)

    def _sees(self, body: Body, anchor: Anchor) -> bool:
        return anchor.is_seen_from(add(body.position, body.up, MAST), self._scenery)
