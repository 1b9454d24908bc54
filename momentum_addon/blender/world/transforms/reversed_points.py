"""Reverses the order of the control points of a Curve or a Curves object."""

from collections.abc import Sequence

import bpy
import numpy as np

from ....common.arrays import Ints
from ....common.findings import MomentumError
from ....track.curve.reversal import Reversal, reversal_of
from ...base.curve_data import (
    CurveData,
    is_legacy,
    own_splines,
    points_of,
    read_tilts,
    slices,
    write_tilts,
)

OF_BEZIER = (
    *("co", "handle_left", "handle_right", "handle_left_type", "handle_right_type", "radius"),
    *("select_control_point", "select_left_handle", "select_right_handle"),
    *("hide", "weight_softbody"),
)
OF_OTHERS = ("co", "radius", "select", "hide", "weight_softbody")
DTYPES = {"FLOAT": np.float32, "INT": np.int32, "ENUM": np.int32, "BOOLEAN": np.bool_}
SAME_SHAPE = 1e-5  # of a spline's size


def reversals_of(data: CurveData) -> list[Reversal]:
    """How each spline is renumbered when reversed. Refuses a spline that would change its shape."""
    splines = own_splines(data)
    found = [reversal_of(*each) for each in zip(splines, read_tilts(data), strict=True)]
    trial = data.copy()
    try:
        reverse_points(trial, found)
        after = own_splines(trial)
    finally:
        bpy.data.batch_remove([trial])
    for number, (old, new) in enumerate(zip(splines, after, strict=True), 1):
        before, now = (np.sort(spline.points, axis=0) for spline in (old, new))
        slack = SAME_SHAPE * np.abs(before).max(initial=0)
        if before.shape != now.shape or not np.allclose(before, now, rtol=0, atol=slack):
            raise MomentumError(
                f"The knots of spline {number} would give it another shape from its other end; "
                "switch off Bezier and Endpoint under Active Spline, or set its type to Bézier"
            )
    return found


def reverse_points(data: CurveData, reversals: Sequence[Reversal]) -> None:
    tilts = read_tilts(data)
    if is_legacy(data):
        for spline, reversal in zip(data.splines, reversals, strict=True):
            names = OF_BEZIER if spline.type == "BEZIER" else OF_OTHERS
            _reorder({name: (points_of(spline), name) for name in names}, reversal.order)
    else:
        orders = [own.start + r.order for own, r in zip(slices(data), reversals, strict=True)]
        columns = {
            name: (attribute.data, _field_of(attribute))
            for name, attribute in data.attributes.items()
            if attribute.domain == "POINT" and attribute.data_type != "STRING"
        }
        _reorder(columns, np.concatenate(orders))
    if any(own.any() for own in tilts):
        write_tilts(data, [r.tilts(own) for r, own in zip(reversals, tilts, strict=True)])
    data.update_tag()


def _field_of(attribute: bpy.types.Attribute) -> str:
    fields = attribute.data[0].bl_rna.properties
    return next(name for name in ("value", "vector", "color") if name in fields)


def _reorder(columns: dict[str, tuple[bpy.types.bpy_prop_collection, str]], order: Ints) -> None:
    """Reorders point data, and swaps left and right handles. Each column is a collection and the
    name of one of its fields."""
    found = {}
    for name, (items, field) in columns.items():
        about = items[0].bl_rna.properties[field]
        values = np.empty(
            (len(items), max(getattr(about, "array_length", 1), 1)), DTYPES[about.type]
        )
        items.foreach_get(field, values.ravel())
        found[name] = values[order]
    for name, (items, field) in columns.items():
        sides = ("left", "right") if "left" in name else ("right", "left")
        other = name.replace(*sides) if "handle" in name else name
        items.foreach_set(field, found.get(other, found[name]).ravel().tolist())
