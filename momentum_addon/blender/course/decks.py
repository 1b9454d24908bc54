"""Finds the deck modules that show another surface than the one that cars ride."""

from collections.abc import Iterator
from itertools import product

import bpy
import numpy as np
from mathutils import Matrix
from mathutils.bvhtree import BVHTree

from ...common.arrays import Floats
from ...common.findings import Finding
from ...track.build import Track
from ...track.ribbon.shape_checks import finding_at
from ..sync import ownership, stored_layers
from ..sync.modules import cutting, showing
from ..sync.modules.sources import DECK_HEIGHT, Source, SourceModel

MAX_STRAY = 0.15  # m, over all but a twentieth of a deck
MAX_BUMP = 0.5  # m, anywhere
DRIVEN = 0.85  # of the width; kerbs may stand on the rest
PROBES = 33  # across, and along


def deck_findings(curve: bpy.types.Object, track: Track) -> Iterator[Finding]:
    levels = [level for level in stored_layers.read_layers(curve) if level.settings]
    found = [
        (layer, source, _stray(source, layer.is_solid), stretches[0])
        for layer, source in showing.measured([level for level in levels if level.is_shown])
        if source.is_on_deck and (stretches := layer.stretches(track, []))
    ]
    decks = [(layer.within, stray) for layer, source, stray, _ in found if source.is_deck]
    for layer, source, stray, first in found:
        # What lies under a true deck is its structure.
        is_covered = any(within == layer.within and not other for within, other in decks)
        if stray > 0 or (stray and source.is_deck and not is_covered):
            name = layer.label.replace("{", "(").replace("}", ")")
            message = (
                f'The module "{name}", from {{at}}, is {abs(stray):.2f} m '
                f"{'above' if stray > 0 else 'below'} the surface that cars ride. "
                "Put its top at Z = 0, or change its Height"
            )
            row = first.fit.start % first.path.centre.spans
            yield finding_at(first.path, row, "warning", "module", message, abs(stray), MAX_STRAY)
    if not (curve.momentum.show_road or any(within is None for within, _ in decks)):
        message = "The built-in road is hidden, and no deck module runs along the whole track"
        yield finding_at(track.main, 0, "warning", "module", message)


def decks_key(curve: bpy.types.Object) -> list[object]:
    """It changes whenever those findings might, while the track does not."""
    modules = [
        (each.name, each.is_shown, each.is_solid, each.section, each.kit.data.get(ownership.KEY))
        for each in curve.momentum.modules
        if each.kit
    ]
    return [curve.momentum.show_road, *modules]


def _stray(source: Source, is_solid: bool) -> float:
    """Metres above the road, or below it if negative; 0 if that is too little to tell. What is
    solid and is no deck is an obstacle, which is found as scenery."""
    if is_solid and not source.is_deck:
        return 0.0
    strays = [0.0]
    for model in source.models[: len(source.models) - source.has_end_piece]:
        heights = _heights(model, source)
        heights = heights if model.is_deck else heights.clip(0)
        far = np.abs(heights) > MAX_STRAY
        if far.sum() > PROBES**2 / 20 or heights.max(initial=0) > MAX_BUMP:
            strays.append(float(heights[np.abs(heights).argmax()]))
    return max(strays, key=abs)


def _heights(model: SourceModel, source: Source) -> Floats:
    """Of what a car would meet from above, at the probes that meet anything."""
    tree = BVHTree.FromBMesh(cutting.whole(model, source.materials, Matrix()))
    low, high = model.size.heights
    start = high + 0.01 if model.is_deck and high - low < DECK_HEIGHT else DECK_HEIGHT
    across = np.linspace(-DRIVEN, DRIVEN, PROBES) * model.half_width
    along = (np.arange(PROBES) + 0.5) / PROBES * model.size.length
    hits = (tree.ray_cast((x, y, start), (0, 0, -1))[0] for x, y in product(across, along))
    return np.array([point.z for point in hits if point is not None])
