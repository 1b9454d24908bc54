"""The grapple hook: its aim, and a rope that only pulls."""

from collections.abc import Sequence
from math import inf, tau

from .body import Body
from .tuning import Tuning
from .vec import ZERO, Vec, dot, length, scale, sub

MIN_ROPE = 4.0  # m
AIM_BEHIND = -0.2  # cosine from the nose; an anchor just abeam can still be caught


class Hook:
    def __init__(self, tuning: Tuning, anchors: Sequence[Vec]) -> None:
        self._tuning = tuning
        self.anchors = anchors
        self.anchor: Vec | None = None  # while the rope is out
        self.rope_length = inf

    def target(self, body: Body) -> Vec | None:
        """The anchor that firing now would catch: in range, not behind, near and ahead."""
        best, best_cost = None, inf
        for anchor in self.anchors:
            offset = sub(anchor, body.position)
            distance = length(offset)
            if 0 < distance <= self._tuning.hook_range:
                ahead = dot(offset, body.forward) / distance
                if ahead > AIM_BEHIND and (cost := distance * (2 - ahead)) < best_cost:
                    best, best_cost = anchor, cost
        return best

    def release(self) -> None:
        self.anchor, self.rope_length = None, inf

    def pull(self, body: Body, held: bool) -> Vec:
        """The rope's acceleration on the car for this step."""
        if not held:
            self.release()
            return ZERO
        self.anchor = self.anchor or self.target(body)
        if self.anchor is None:
            return ZERO
        offset = sub(self.anchor, body.position)
        distance = length(offset)
        # Slack is wound in, so the swing starts where the car passes closest.
        self.rope_length = max(min(self.rope_length, distance), MIN_ROPE)
        stretch = distance - self.rope_length
        if stretch <= 0:
            return ZERO
        frequency = tau * self._tuning.rope_frequency
        receding = -dot(body.velocity, offset) / distance
        tension = frequency * (frequency * stretch + 2 * self._tuning.rope_damping * receding)
        return scale(offset, max(tension, 0.0) / distance)
