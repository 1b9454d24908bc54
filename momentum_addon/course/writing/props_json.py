"""The props' part of the track JSON."""

import numpy as np

from ...common.arrays import Floats
from ...common.json_values import Json, rounded, y_up
from ...props.model import Effect, Props, Trigger
from ...sim.base.body import Pose
from ...sim.base.vec import Vec


def props_document(props: Props, origin: Floats) -> Json:
    def box(name: str, pose: Pose, half: Vec) -> Json:
        return {
            "name": name,
            "position": rounded(y_up(np.add(pose.position, origin))),
            "forward": rounded(y_up(pose.forward)),
            "up": rounded(y_up(pose.up)),
        } | numbers(width=2 * half[0], length=2 * half[1], height=2 * half[2])

    def numbers(**values: float) -> Json:
        return {name: round(value, 4) for name, value in values.items()}

    def effect(trigger: Trigger) -> Json:
        found: Json = {"effect": trigger.effect.name.lower()}
        if trigger.effect is Effect.SLOW:
            found |= numbers(keep=trigger.keep)
        if trigger.throw:
            position, velocity = trigger.throw
            found["launch"] = {
                "position": rounded(y_up(np.add(position, origin))),
                "velocity": rounded(y_up(velocity)),
            }
        return found

    return {
        "bodies": [
            box(body.name, body.pose, body.half)
            | {"shape": body.shape.name.lower()}
            | numbers(mass=body.mass, bounce=body.bounce)
            for body in props.bodies
        ],
        "springs": [
            {"name": spring.name, "ends": [spring.first, spring.second]}
            | numbers(rest_length=spring.rest, stiffness=spring.stiffness, damping=spring.damping)
            for spring in props.springs
        ],
        "triggers": [box(t.name, t.pose, t.half) | effect(t) for t in props.triggers],
        "pools": [
            box(pool.name, pool.pose, pool.half) | numbers(density=pool.density, drag=pool.drag)
            for pool in props.pools
        ],
    }
