"""Ranks the ways around a network: long laps first, that go straight on and keep to the raceway.

A route's worth is its length, divided by a factor for each thing that speaks against it.
"""

import heapq
from collections import defaultdict
from collections.abc import Callable
from math import exp, log
from typing import NamedTuple

import numpy as np

from ....common.arrays import Floats, Ints, angle_between
from .network import MapArc, heading
from .tags import Doubt

DIVISORS = {
    Doubt.PIT_LANE: 2.0,
    Doubt.LINK: 1.5,
    Doubt.OTHER_TRACK: 4.0,
    Doubt.PUBLIC_ROAD: 4.0,
    Doubt.AREA: 4.0,
    Doubt.WRONG_WAY: 2.5,
}
OPEN_DIVISOR = 3.0
TURN_COST = 0.003  # of the worth, for each degree more than the straightest way on
SAME_LINE, SAME_NAME = 30.0, 15.0  # degrees by which a turn counts as straighter
U_TURN = 120.0  # degrees; no route turns so sharply where there is a straighter way
MAX_STEPS = 50_000  # of the search, which tries the straightest routes first
MAX_ROUTES = 20
LEAST_LAP, LEAST_RUN = 0.1, 0.5  # of the best route's length; shorter ones are not offered
UNRACEABLE = Doubt.PIT_LANE | Doubt.WRONG_WAY
COSTS = [
    sum(log(divisor) for doubt, divisor in DIVISORS.items() if doubts & doubt)
    for doubts in range(sum(Doubt) + 1)
]

# A leg is an arc and a direction: twice the arc's number, plus one if it is driven backward.
# The same number stands for the end by which the leg enters the arc.
Turns = list[list[tuple[int, float]]]  # for each leg, the legs that may follow and their costs


class Candidate(NamedTuple):
    """A whole or partial route. Candidates sort so that the one to follow next comes first."""

    cost: float  # the logarithm of what its length is divided by
    shortness: float  # its length, negated
    legs: tuple[int, ...]
    arcs: int  # a bit for each arc that it uses
    doubts: int
    closed: bool

    @property
    def length(self) -> float:
        return -self.shortness

    @property
    def worth(self) -> float:
        return self.length / exp(self.cost)


def rows_of(legs: tuple[int, ...], arcs: list[MapArc]) -> Floats:
    return np.vstack([arcs[leg // 2].rows[:: -1 if leg % 2 else 1] for leg in legs])


def ranked_routes(
    arcs: list[MapArc], junctions: Ints, reach: float, is_circuit: Callable[[Floats], bool]
) -> list[Candidate]:
    """Returns the routes that a person might want, the likeliest first."""
    turns = _turns(arcs, junctions, reach)
    laps = _search(arcs, turns, closed=True)
    runs: list[Candidate] = []
    lapped = _union(laps)
    for run in _search(arcs, turns, closed=False)[:MAX_ROUTES]:
        # Any lap can be lengthened into an open route, which is of no interest.
        if not run.arcs & _union(runs) and _length(run.arcs & lapped, arcs) < run.length / 2:
            if is_circuit(rows_of(run.legs, arcs)):
                runs.append(run._replace(closed=True))
            else:
                runs.append(run._replace(cost=run.cost + log(OPEN_DIVISOR)))
    best, *others = sorted(laps + runs, key=lambda route: -round(route.worth, 6))
    others = [
        route
        for route in others
        if not route.doubts & ~best.doubts & UNRACEABLE
        and route.length > best.length * (LEAST_LAP if route.closed else LEAST_RUN)
    ]
    # Laps that use new road come before mere combinations of those.
    fresh, seen = [best], best.arcs
    for route in others:
        if route.arcs & ~seen:
            fresh.append(route)
            seen |= route.arcs
    return list(dict.fromkeys(fresh + others))[:MAX_ROUTES]


def _union(routes: list[Candidate]) -> int:
    bits = 0
    for route in routes:
        bits |= route.arcs
    return bits


def _length(bits: int, arcs: list[MapArc]) -> float:
    return sum(arc.length for number, arc in enumerate(arcs) if bits >> number & 1)


def _turns(arcs: list[MapArc], junctions: Ints, reach: float) -> Turns:
    headings = np.array([heading(rows_of((leg,), arcs), reach) for leg in range(2 * len(arcs))])
    leaving = defaultdict(list)
    for leg, junction in enumerate(junctions.ravel().tolist()):
        leaving[junction].append(leg)
    turns: Turns = [[] for _ in headings]
    for legs in leaving.values():
        angles = np.degrees(angle_between(-headings[legs][:, None], headings[legs]))
        lines = np.array([arcs[leg // 2].line for leg in legs])
        names = np.array([arcs[leg // 2].tags.name for leg in legs])
        eased = angles - np.maximum(
            SAME_LINE * (lines[:, None] == lines),
            SAME_NAME * ((names[:, None] == names) & (names != "")),
        )
        np.fill_diagonal(eased, np.inf)
        if len(legs) > 1:
            straightest = eased.min(axis=0)
            excess = eased - np.minimum(straightest[:, None], straightest)
            for a, b in np.argwhere(np.isfinite(eased) & ((angles < U_TURN) | (excess == 0))):
                turns[legs[a] ^ 1].append((legs[b], TURN_COST * float(excess[a, b])))
    return turns


def _search(arcs: list[MapArc], turns: Turns, closed: bool) -> list[Candidate]:
    """Finds laps or open routes that use no arc twice, and returns them by worth.

    A lap is followed from its longest arc, and an open route from where nothing leads straight on.
    """
    doubts = [
        int(arc.tags.doubts | Doubt.WRONG_WAY * (arc.tags.oneway == against))
        for arc in arcs
        for against in (-1, 1)
    ]

    def extended(route: Candidate, leg: int, turn: float) -> Candidate:
        known = route.doubts | doubts[leg]
        return Candidate(
            route.cost + turn + (COSTS[known] - COSTS[route.doubts]),
            route.shortness - arcs[leg // 2].length,
            (*route.legs, leg),
            route.arcs | 1 << leg // 2,
            known,
            closed,
        )

    followed = {leg for options in turns for leg, turn in options if not turn} - {0, 1}
    nothing = Candidate(0.0, 0.0, (), 0, 0, closed)
    heap = sorted(
        extended(nothing, leg, 0.0) for leg in range(len(turns)) if closed or leg not in followed
    )
    found = []
    for _ in range(MAX_STEPS):
        if not heap:
            break
        route = heapq.heappop(heap)
        first, options = route.legs[0], turns[route.legs[-1]]
        free = [(leg, turn) for leg, turn in options if not route.arcs >> leg // 2 & 1]
        for leg, turn in free:
            if leg > first or not closed:
                heapq.heappush(heap, extended(route, leg, turn))
        if closed:
            found += [route._replace(cost=route.cost + t) for leg, t in options if leg == first]
        elif not free:
            found.append(route)
    # Of a route and its reverse, the one that takes its longest arc as drawn comes first.
    found.sort(key=lambda route: (-round(route.worth, 6), min(route.legs)))
    firsts: dict[int, Candidate] = {}
    return [route for route in found if firsts.setdefault(route.arcs, route) is route]
