"""Reads a circuit file of any kind, and describes the track that was made from it."""

from pathlib import Path

import bpy

from ...common.findings import MomentumError
from ...layouts.importers.csv_reader import read_csv
from ...layouts.importers.geojson_reader import read_geojson
from ...layouts.importers.gpx_reader import read_gpx
from ...layouts.importers.layout import ImportOptions, Layout, make_layout
from ...layouts.importers.svg.reader import read_svg

READERS = {
    ".csv": read_csv,
    ".tsv": read_csv,
    ".txt": read_csv,
    ".geojson": read_geojson,
    ".json": read_geojson,
    ".gpx": read_gpx,
    ".svg": read_svg,
}


def read_layout(path: Path, options: ImportOptions) -> Layout:
    reader = READERS.get(path.suffix.lower())
    if reader is None:
        raise MomentumError(f"The file's name must end in one of {', '.join(READERS)}")
    return make_layout(reader(path), options)


def summary(curve: bpy.types.Object, edge_error: float | None = None) -> str:
    spline, stored = curve.data.splines[0], curve.momentum
    edges = "" if edge_error is None else f", edges within {edge_error:.2f} m of the file's"
    return (
        f"{curve.name}: {stored.stats.length:,.0f} m, "
        f"{'closed' if spline.use_cyclic_u else 'open'}, {stored.width:.4g} m wide, "
        f"{len(spline.bezier_points)} control points{edges}"
    )
