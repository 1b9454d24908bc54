"""Takes one route from the lines of a file, and says what else there was."""

from collections.abc import Callable

import numpy as np

from ....common.arrays import Floats, norm
from ....common.findings import MomentumError
from ...sampling import PLACE
from .network import MapArc, network
from .routes import Candidate, ranked_routes, rows_of
from .tags import Tags

NAMED_ROUTES = 4  # that the message lists, besides the one taken
NOTABLE_LENGTH = 1.0  # m


def chosen_route(
    pieces: list[Floats],
    tags: list[Tags],
    number: int,
    reach: float,
    gap: float,
    scale: float,
    is_circuit: Callable[[Floats], bool],
) -> tuple[Floats, list[str]]:
    """Returns the rows of the route with this number, from 1, and what to tell the user."""
    if len(pieces) == 1:
        _check_number(number, 1)
        return pieces[0][:: tags[0].oneway or 1], []
    arcs, junctions = network(pieces, tags, reach, gap)
    routes = ranked_routes(arcs, junctions, reach, is_circuit)
    listed = {n: _description(route, routes[0], arcs, scale) for n, route in enumerate(routes, 1)}
    _check_number(number, len(routes))
    route, notes = routes[number - 1], []
    if len(routes) > 1:
        taken, others = listed.pop(number), list(listed.items())[:NAMED_ROUTES]
        notes.append(
            f"Took lap {number} of {len(routes)} ({taken}). Set Lap, or --lap, for another: "
            + ", ".join(f"{n} ({words})" for n, words in others)
        )
    used = {leg // 2 for leg in route.legs}
    lost = [a for n, a in enumerate(arcs) if n not in used and a.length * scale > NOTABLE_LENGTH]
    if lost and len(routes) == 1:
        notes.append(
            f"Left out {len({arc.line for arc in lost})} of the file's lines, "
            f"{sum(arc.length for arc in lost) * scale:,.0f} m in all, "
            "that do not continue the track"
        )
    ends = np.array([rows_of((leg,), arcs)[[0, -1], PLACE] for leg in route.legs])
    gaps = norm(ends[1:, 0] - ends[:-1, 1])
    notes += [gap_note(each * scale) for each in gaps[gaps > 2 * reach][:NAMED_ROUTES]]
    return rows_of(route.legs, arcs), notes


def gap_note(length: float) -> str:
    return f"Bridged a gap of {length:,.0f} m"


def _check_number(number: int, count: int) -> None:
    if number > count:
        has = "only one" if count == 1 else f"laps 1 to {count}"
        raise MomentumError(f"There is no lap {number}: the file has {has} to choose from")


def _description(route: Candidate, best: Candidate, arcs: list[MapArc], scale: float) -> str:
    """Gives a route's length, and the name of its longest stretch that the best route lacks."""
    own = route.arcs & ~best.arcs
    names = [arc.tags.name for n, arc in enumerate(arcs) if own >> n & 1 and arc.tags.name]
    by = "".join(f" by {name[:40]}" for name in names[:1])
    return f"{route.length * scale:,.0f} m{by}{'' if route.closed else ', open'}"
