"""Reads what a module is made from, and refuses a source that cannot be one."""

import re
from hashlib import blake2b
from typing import NamedTuple

import bpy
import numpy as np
from mathutils import Vector

from ....common.findings import MomentumError
from ....track.layers.modules.pieces import ModelSize
from .. import ownership, stored_layers
from . import models
from .models import FaceBounds, ModelPart

MAX_SOURCE_TRIANGLES = 50_000  # of one variant
MAX_VARIANTS = 64
MIN_LENGTH = 0.01  # m
END_SHARE = 0.01  # of the length, within which a vertex is at an end
DECK_HEIGHT = 2.0  # m; what faces up from higher than this is a roof
DECK_REACH = 0.3  # m from where cars ride, within which a floor is a deck
LEVEL = re.compile(r"_LOD(\d)(\.\d+)?$", re.IGNORECASE)
REMEMBERED = 256

_measured: dict[bytes, FaceBounds] = {}  # by the key of the parts


class SourceModel(NamedTuple):
    """One variant, or an end piece. It starts at Y = 0, and has the module's offsets in it."""

    root: bpy.types.Object
    parts: list[ModelPart]
    key: bytes
    shift: Vector  # m by which it was moved from the origin of `root`
    half_width: float  # m of it that reach a deck's edge; 1 on an edge
    size: ModelSize
    has_floor: bool  # one that covers the road, at whatever height
    is_deck: bool  # whether that is where cars ride
    is_flipped: bool


class Source(NamedTuple):
    """The models that a module is made from. It refers to Blender's data, so it lasts one
    rebuild."""

    models: list[SourceModel]  # the end piece, if any, is the last
    has_end_piece: bool
    is_on_deck: bool

    @property
    def key(self) -> str:
        shapes = [(m.key, m.shift[:], m.half_width, m.size.length) for m in self.models]
        materials = self.materials
        slots = [
            [materials.index(material) for material in models.materials_of(part.obj)]
            for model in self.models
            for part in model.parts
        ]
        return blake2b(repr((shapes, slots, self.is_on_deck)).encode(), digest_size=10).hexdigest()

    @property
    def materials(self) -> list[bpy.types.Material | None]:
        parts = (part for model in self.models for part in model.parts)
        return list(dict.fromkeys(m for part in parts for m in models.materials_of(part.obj)))

    @property
    def variants(self) -> list[SourceModel]:
        return self.models[: len(self.models) - self.has_end_piece]

    @property
    def is_deck(self) -> bool:
        return self.is_on_deck and all(model.is_deck for model in self.variants)


def family_of(root: bpy.types.Object) -> list[bpy.types.Object]:
    """An object and its children, apart from those that are coarser levels of detail."""
    children = sorted(root.children_recursive, key=lambda obj: obj.name_full)
    return [root, *(obj for obj in children if _level_of(obj) in (0, _level_of(root)))]


def _level_of(obj: bpy.types.Object) -> int:
    return int(found[1]) if (found := LEVEL.search(obj.name)) else 0


def coarser(root: bpy.types.Object, level: int) -> bpy.types.Object | None:
    """The user's own model of a variant for a level of detail, if there is one."""
    stem = LEVEL.sub("", root.name)
    named = (obj for obj in bpy.data.objects if LEVEL.sub("", obj.name) == stem)
    return next((obj for obj in named if _level_of(obj) == level and obj.users_collection), None)


def roots_of(stored: bpy.types.PropertyGroup) -> list[bpy.types.Object]:
    """The top object of each of a module's variants."""
    if stored.source == "OBJECT":
        return [stored.object] if stored.object else []
    members = set(stored.collection.all_objects) if stored.collection else set()
    roots = (obj for obj in members if obj.parent not in members and not _level_of(obj))
    shown = (obj for obj in roots if any(each.type in models.HAS_FACES for each in family_of(obj)))
    return sorted((obj for obj in shown if obj != stored.end_piece), key=lambda obj: obj.name_full)


def watched_by(curve: bpy.types.Object) -> list[bpy.types.Object]:
    """The objects that a track's modules are made from."""
    roots = (root for own in curve.momentum.modules for root in (*roots_of(own), own.end_piece))
    return [obj for root in roots if root for obj in family_of(root)]


def read_source(stored: bpy.types.PropertyGroup) -> Source:
    try:
        roots = _checked_roots(stored)
        found = [_model(root, stored) for root in roots]
        if stored.end_piece:
            found.append(_model(stored.end_piece, stored, like=found[0]))
    except MomentumError as error:
        raise MomentumError(f'The module "{stored.name}": {error}') from error
    return Source(found, bool(stored.end_piece), stored.side == "DECK")


def _checked_roots(stored: bpy.types.PropertyGroup) -> list[bpy.types.Object]:
    chosen, roots = getattr(stored, stored.source.lower()), roots_of(stored)
    if chosen is None:
        raise MomentumError("its source was deleted, or is not chosen; choose one, or remove it")
    if not roots:
        raise MomentumError(f"the collection {chosen.name} is empty of meshes")
    if len(roots) > MAX_VARIANTS:
        raise MomentumError(f"{chosen.name} has {len(roots)} variants; the limit is {MAX_VARIANTS}")
    curve = stored.id_data
    for root in filter(None, (*roots, stored.end_piece)):
        if not root.users_collection and not root.library:
            raise MomentumError(f"{root.name} was deleted; undo that, or choose another source")
        for obj in family_of(root):
            is_made = ownership.is_generated(obj) and obj in stored_layers.generated_objects(curve)
            if is_made or obj == curve:
                raise MomentumError(
                    f"{obj.name} is the track's own road, which cannot be made from itself; "
                    "choose a mesh of your own"
                )
    return roots


def _model(
    root: bpy.types.Object, stored: bpy.types.PropertyGroup, like: SourceModel | None = None
) -> SourceModel:
    """Reads one variant or end piece. An end piece is placed across the road `like` that
    variant."""
    is_flipped = stored.is_flipped and stored.side == "DECK"
    parts = models.parts_of(root, family_of(root), is_flipped)
    key, faces = measured(root, parts)
    low, high = faces.vertices.min(axis=0), faces.vertices.max(axis=0)
    if high[1] - low[1] < MIN_LENGTH:
        raise MomentumError(
            f"{root.name} is flat along Y, which runs along the track; turn it, or give it a length"
        )
    if like:
        x, half_width = like.shift.x, like.half_width
    elif stored.side != "DECK":
        x, half_width = stored.offset, 1.0
    elif stored.source_width:
        x, half_width = stored.offset, stored.source_width / 2
    else:
        left, right = _edges(faces)
        x, half_width = stored.offset - (left + right) / 2, max((right - left) / 2, MIN_LENGTH)
    shift = Vector((x, -low[1], stored.height))
    size = size_of(faces, shift, half_width)
    is_low = (faces.highs[:, 2] < DECK_HEIGHT) | (high[2] - low[2] < DECK_HEIGHT)
    is_within = (faces.highs[:, 0] + x > -half_width) & (faces.lows[:, 0] + x < half_width)
    is_level = (faces.lows[:, 2] + shift.z < DECK_REACH) & (
        faces.highs[:, 2] + shift.z > -DECK_REACH
    )
    has_floor, is_deck = (
        bool(faces.facing_up[own & is_within].clip(0).sum() > half_width * size.length)
        for own in (is_low | is_level, is_level)
    )
    parts = models.moved(parts, shift)
    return SourceModel(
        root, parts, key, shift, float(half_width), size, has_floor, is_deck, is_flipped
    )


def measured(root: bpy.types.Object, parts: list[ModelPart]) -> tuple[bytes, FaceBounds]:
    if (key := models.key_of(parts)) not in _measured:
        if len(_measured) >= REMEMBERED:
            _measured.clear()
        _measured[key] = models.face_bounds(parts)
    faces = _measured[key]
    if not faces.triangles:
        raise MomentumError(f"{root.name} is empty: it has no faces")
    if faces.triangles > MAX_SOURCE_TRIANGLES:
        del _measured[key]
        raise MomentumError(
            f"{root.name} has {faces.triangles:,} triangles; the limit is {MAX_SOURCE_TRIANGLES:,}"
        )
    if not np.isfinite(faces.vertices).all():
        raise MomentumError(f"{root.name} has a vertex that is not a number")
    return key, faces


def _edges(faces: FaceBounds) -> tuple[float, float]:
    """A model's least and greatest X at its ends, so that variants meet even if parts stick out."""
    x, y, _ = faces.vertices.T
    at_an_end = np.abs(y - (y.min() + y.max()) / 2) > np.ptp(y) * (0.5 - END_SHARE)
    own = x[at_an_end] if np.ptp(x[at_an_end]) > np.ptp(x) / 2 else x
    return float(own.min()), float(own.max())


def size_of(faces: FaceBounds, shift: Vector, half_width: float) -> ModelSize:
    scale = np.array([1 / half_width, 1, 1])
    low, high = (np.add(each, shift) * scale for each in (faces.lows.min(0), faces.highs.max(0)))
    spans = (faces.highs - faces.lows) * scale
    x, y, _ = (spans / np.maximum(high - low, MIN_LENGTH)).T
    (left, _, bottom), (right, _, top) = low.round(5).tolist(), high.round(5).tolist()
    wide, long, tall = spans.max(axis=0).round(5).tolist()
    crossed = round(float(y.sum())), round(float(x.sum())), round(float(x @ y))
    length = float(high[1] - low[1])
    return ModelSize(
        length, (left, right), (bottom, top), (wide, long, tall), faces.triangles, crossed
    )
