"""What a target cannot carry over of the props."""

from enum import Enum, auto

from ...level import Level


class PropSupport(Enum):
    MESHES = auto()
    BODIES = auto()  # in a Godot scene without scripts
    GAME = auto()


# Reasons, each with the kinds of prop that it applies to.
_RIPPLES = {"the ripples of a pool": {"pool"}}
_LACKING = {
    PropSupport.MESHES: {
        "a prop's physics, which is only in the track JSON": {
            *("ball", "box", "plane", "spring", "banner", "dummy", "trigger", "pool")
        }
    },
    PropSupport.BODIES: {
        "a trigger's effect or a pool's lift, which needs a script": {"trigger", "pool"},
        "a spring's pull, unless the project uses Jolt Physics": {"spring"},
        **_RIPPLES,
    },
    PropSupport.GAME: _RIPPLES,
}


def lacking(level: Level, support: PropSupport) -> dict[str, list[str]]:
    """The names of props, by what the target cannot carry of them."""
    joined = {spring.name for spring in level.course.props.springs}
    idle = [prop for prop in level.props if prop.kind == "spring" and prop.name not in joined]
    found = {
        why: [prop.name for prop in level.props if prop.kind in kinds and prop not in idle]
        for why, kinds in _LACKING[support].items()
    }
    found["the joint of a spring that lacks an end"] = [prop.name for prop in idle]
    return {why: names for why, names in found.items() if names}
