"""Finds the deck modules that show another surface than the one that cars ride."""

from collections.abc import Iterator
from itertools import product

import bpy
import numpy as np
from mathutils import Matrix
from mathutils.bvhtree import BVHTree

from ...common.arrays import Floats, Ints, runs
from ...common.findings import Finding
from ...track.build import Track
from ...track.layers.modules.layer import BentStretch
from ...track.layers.modules.pieces import Side
from ...track.layers.modules.runs import has_room
from ...track.ribbon.shape_checks import finding_at
from ..sync import ownership, stored_layers
from ..sync.modules import cutting, showing
from ..sync.modules.sources import DECK_HEIGHT, Source, SourceModel

MAX_STRAY = 0.15  # m, over all but a twentieth of a deck
MAX_BUMP = 0.5  # m, anywhere
DRIVEN = 0.85  # of the width; curbs may stand on the rest
PROBES = 33  # across, and along


def deck_findings(curve: bpy.types.Object, track: Track) -> Iterator[Finding]:
    levels = [level for level in stored_layers.read_layers(curve) if level.is_module]
    found = [
        (layer, source, stretches)
        for layer, source in showing.measured([level for level in levels if level.is_shown])
        if source.is_on_deck and (stretches := layer.stretches(track, []))
    ]
    bare = {path: has_room(path, Side.DECK) for path in track.paths}
    for stretch in (each for _, source, own in found if source.is_deck for each in own):
        bare[stretch.path][_spans_of(stretch)] = False
    is_told = False
    for layer, source, stretches in found:
        stray = _stray(source, layer.is_solid)
        # What lies under a deck is its structure.
        is_seen = source.is_deck or any(bare[own.path][_spans_of(own)].any() for own in stretches)
        if stray > 0 or (stray and is_seen):
            name, is_told = layer.label.replace("{", "(").replace("}", ")"), True
            message = (
                f'The module "{name}", from {{at}}, is {abs(stray):.2f} m '
                f"{'above' if stray > 0 else 'below'} the surface that cars ride. "
                "Put its top at Z = 0, or change its Height"
            )
            place = stretches[0].path, int(_spans_of(stretches[0])[0])
            yield finding_at(*place, "warning", "module", message, abs(stray), MAX_STRAY)
    if curve.momentum.show_road or is_told:
        return
    for path, spans in bare.items():
        for start, _ in runs(spans, path.closed):
            message = "The built-in road is hidden, and no module shows a deck from {at}"
            yield finding_at(path, start, "warning", "module", message)


def _spans_of(stretch: BentStretch) -> Ints:
    return np.arange(stretch.fit.start, stretch.fit.stop) % stretch.path.center.spans


def decks_key(curve: bpy.types.Object) -> list[object]:
    """Returns a value that changes with anything, apart from the track, that `deck_findings`
    reads."""
    modules = [
        (
            each.name,
            each.is_shown,
            each.is_solid,
            each.is_alone,
            each.section,
            each.kit.data.get(ownership.KEY),
        )
        for each in curve.momentum.modules
        if each.kit
    ]
    return [curve.momentum.show_road, *modules]


def _stray(source: Source, is_solid: bool) -> float:
    """Returns the meters by which a module's top is above the road (negative if below), or 0 if
    that is too little to report. A solid module with no floor gives 0, since it is checked as
    scenery."""
    if is_solid and not any(model.has_floor for model in source.variants):
        return 0.0
    strays = [0.0]
    for model in source.variants:
        heights = _heights(model, source)
        heights = heights if model.has_floor else heights.clip(0)
        far = np.abs(heights) > MAX_STRAY
        if far.sum() > PROBES**2 / 20 or heights.max(initial=0) > MAX_BUMP:
            strays.append(float(heights[np.abs(heights).argmax()]))
    return max(strays, key=abs)


def _heights(model: SourceModel, source: Source) -> Floats:
    """Casts a grid of rays down on a model, and returns the heights of the hits."""
    tree = BVHTree.FromBMesh(cutting.whole(model, source.materials, Matrix()))
    low, high = model.size.heights
    start = high + 0.01 if model.has_floor and high - low < DECK_HEIGHT else DECK_HEIGHT
    across = np.linspace(-DRIVEN, DRIVEN, PROBES) * model.half_width
    along = (np.arange(PROBES) + 0.5) / PROBES * model.size.length
    hits = (tree.ray_cast((x, y, start), (0, 0, -1))[0] for x, y in product(across, along))
    return np.array([point.z for point in hits if point is not None])
