"""Joins each spline that can be a branch to the main line, or to another branch."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from ...common.memo import Memo
from ..curve.center import Center
from ..ribbon.ribbon import Ribbon
from ..ribbon.stretches import Stretch
from .junctions import Branch, NotJoined, RibbonMaker, join
from .landings import Landing, landings_on


class Network(NamedTuple):
    """A main line and all that joins it."""

    paths: list[Ribbon]  # the main line and its branches, with their walls opened
    branches: list[Branch]
    refusals: dict[int, str]  # for each other spline, words that complete "Spline 2 ..."


def join_branches(
    main: Ribbon,
    centers: Mapping[int, Center],
    maker_for: Callable[[int, int], RibbonMaker],
    memo: Memo,
) -> Network:
    """Joins those of the other splines' `centers` that can be branches.

    `maker_for` takes a spline's index, and the number that its path is to have.
    """
    paths, branches, width = [main], [], main.blocks[0].settings.width
    refusals = dict.fromkeys(centers, "is closed, so it is a separate road")
    openings: dict[int, list[Stretch]] = defaultdict(list)
    landings: dict[tuple[int, int], Landing] = {}  # by spline, and by 0 or -1 for its end
    loose = [(n, end) for n, center in centers.items() if not center.closed for end in (0, -1)]

    def land_on(path: Ribbon) -> None:
        if loose:
            points = np.array([centers[n].at_joints.position[end] for n, end in loose])
            found = zip(loose, landings_on(path, points, memo), strict=True)
            landings.update({end: landing for end, landing in found if landing})
            loose[:] = [end for end in loose if end not in landings]

    land_on(main)
    has_grown = True
    while has_grown:  # a branch may lie on another that comes later
        has_grown = False
        for n in [n for n in refusals if not centers[n].closed]:
            try:
                ends = _both(landings.get((n, 0)), landings.get((n, -1)))
                joined = join(centers[n], ends, paths, width, maker_for(n, len(paths)), memo)
            except NotJoined as refusal:
                refusals[n] = str(refusal)
                continue
            del refusals[n]
            paths.append(joined.ribbon)
            branches.append(joined.branch)
            for parent, stretch in joined.openings:
                openings[parent].append(stretch)
            land_on(joined.ribbon)
            has_grown = True
    opened = [path.overlaid(openings[path.number], np.maximum, memo) for path in paths]
    return Network(opened, branches, refusals)


def _both(first: Landing | None, last: Landing | None) -> tuple[Landing, Landing]:
    """The landings of a spline's ends. Refuses it if one is missing."""
    if first and last:
        return first, last
    loose = "last end is" if first else "first end is" if last else "ends are"
    raise NotJoined(f"is not a branch, because its {loose} not on the track")
