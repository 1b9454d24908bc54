"""Imports a file's text, without Blender."""

from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from momentum_addon.layouts.importers.layout import ImportOptions, make_layout
from support.reference import CIRCUITS
from support.shapes import ribbon_of

INPUTS = Path(__file__).parents[1] / "inputs"
OVAL_LENGTH = 1453.3  # m round an ellipse of 600 m by 300 m, which the maps and tables there hold
needs_real_circuits = pytest.mark.skipif(not CIRCUITS.is_dir(), reason="no real circuits at hand")


def load(reader, text, **options):
    with TemporaryDirectory() as folder:
        path = Path(folder, "circuit")
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        return make_layout(reader(path), ImportOptions(**options))


def road_of(layout):
    return ribbon_of(layout.spline, width=layout.width)
