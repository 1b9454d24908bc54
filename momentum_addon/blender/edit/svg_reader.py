"""Reads the lines of an SVG drawing through Blender's own importer, and leaves nothing behind."""

import importlib
import re
import tempfile
from pathlib import Path
from xml.etree import ElementTree

import bpy
import numpy as np

from ...common.arrays import Floats, Ints, norm, ragged
from ...common.findings import MomentumError
from ...layouts.importers.centre_line import CentreLine, piece_of
from ...layouts.importers.files import check_point_count, read_xml
from ...layouts.importers.merging import check_piece_count
from ...track.curve import bezier
from ...track.curve.spline import Spline
from ..base.curves import local_splines
from ..base.undo import datablocks

USUAL_LENGTH = 4000.0  # m, when no length is given
TOLERANCE = 0.5  # m
MAX_BYTES = 2_000_000  # the importer is slow, and cannot be interrupted
METRES_PER_PIXEL = 0.0254 / 90  # as the importer has it
SAMPLES = 8_000  # along the longest line
SHAPES = {"path", "rect", "circle", "ellipse", "line", "polyline", "polygon"}
NOT_PATH_DATA = re.compile(r"[^mzlhvcsqtae\d\s.,+-]", re.IGNORECASE)  # the importer skips these
HIDDEN = re.compile(r"display\s*:\s*none")


def read_svg(path: Path) -> CentreLine:
    root = read_xml(path, "svg", MAX_BYTES)
    try:
        _keep_only_lines(root)
        check_piece_count(_shape_count(root, {e.get("id"): e for e in root.iter()}, {}))
        document = ElementTree.tostring(root)
    except RecursionError as error:
        raise MomentumError("The drawing is nested too deeply, or refers to itself") from error
    for number, element in enumerate(root.iter("path"), 1):
        if odd := NOT_PATH_DATA.search(element.get("d", "")):
            raise MomentumError(f"Path {number} has {odd[0]!r}, which is not an SVG path command")
    splines = [spline for spline in _imported(document) if len(spline.points) > 1]
    if not all(np.isfinite(spline.values).all() for spline in splines):
        raise MomentumError("The drawing has a coordinate that is too large")
    check_piece_count(len(splines))
    lengths = [bezier.ArcLengths(spline.segments).lengths for spline in splines]
    longest = max((own.sum() for own in lengths), default=0.0)
    if not longest:
        raise MomentumError("The drawing has no visible path to follow")
    counts = [np.ceil(own / longest * SAMPLES).astype(np.int64) for own in lengths]
    check_point_count(sum(int(own.sum()) for own in counts))
    pieces = [piece_of(_points(*pair)) for pair in zip(splines, counts, strict=True)]
    return CentreLine(pieces, TOLERANCE, marks_its_ends=True, usual_length=USUAL_LENGTH)


def _keep_only_lines(root: ElementTree.Element) -> None:
    """Strips a drawing, since the importer shows hidden layers and closes every filled path."""

    def remove(unwanted: set[ElementTree.Element]) -> None:
        for parent in list(root.iter()):
            parent[:] = [child for child in parent if child not in unwanted]

    remove(
        {e for e in root.iter() if e.get("display") == "none" or HIDDEN.search(e.get("style", ""))}
    )
    shapes = {element for element in root.iter() if element.tag in SHAPES}
    frames = {e for e in shapes if e.tag == "rect" and not {"rx", "ry"} & set(e.keys())}
    if frames != shapes:  # a background or a border, often longer than the track
        remove(frames)
    for element in root.iter():
        # The importer knows a link only by this spelling.
        link = next((v for k, v in element.items() if k.rpartition("}")[2] == "href"), None)
        element.attrib = {k: v for k, v in element.items() if "}" not in k and k != "fill"}
        element.set("style", "fill:none")
        if link:
            element.set("xlink:href", link)
    root.set("xmlns:xlink", "http://www.w3.org/1999/xlink")


def _shape_count(
    element: ElementTree.Element,
    by_id: dict[str | None, ElementTree.Element],
    known: dict[ElementTree.Element, int],
) -> int:
    """Counts shapes with the copies that <use> makes, to refuse a huge drawing unbuilt."""
    if element not in known:
        linked = by_id.get(element.get("xlink:href", "#")[1:]) if element.tag == "use" else None
        parts = list(element) if linked is None else [linked]
        own = element.tag in SHAPES or element.tag == "use"
        known[element] = own + sum(_shape_count(part, by_id, known) for part in parts)
    return known[element]


def _imported(document: bytes) -> list[Spline]:
    try:
        # Its module works whether or not the add-on is enabled, so no preference changes.
        importer = importlib.import_module("io_curve_svg.import_svg")
    except ImportError as error:
        raise MomentumError("This Blender has no SVG importer") from error
    before = datablocks().keys()
    scene = bpy.data.scenes.new("Drawing")  # the importer divides some sizes by the Unit Scale
    try:
        with tempfile.TemporaryDirectory() as folder, bpy.context.temp_override(scene=scene):
            (copy := Path(folder, "drawing.svg")).write_bytes(document)
            importer.load_svg(bpy.context, str(copy), False)
        made = [obj for obj in bpy.data.objects if obj.session_uid not in before]
        made.sort(key=lambda obj: obj.session_uid)
        return [spline for obj in made for spline in local_splines(obj)]
    except Exception as error:  # the importer raises plain Exceptions for a damaged path
        raise MomentumError(f"Blender's SVG importer cannot read the drawing: {error}") from error
    finally:
        bpy.data.scenes.remove(scene)
        bpy.data.batch_remove([block for uid, block in datablocks().items() if uid not in before])


def _points(spline: Spline, counts: Ints) -> Floats:
    # A straight line is given by its ends alone, so that its corners are rounded to suit the road.
    legs = np.diff(spline.segments, axis=1)
    is_line = norm(legs).sum(axis=1) <= norm(legs.sum(axis=1)) * (1 + 1e-7)
    counts = np.where(is_line, 1, counts)
    segment, index = ragged(counts)
    points = bezier.point(spline.segments[segment], index / counts[segment])
    return np.vstack([points, spline.segments[-1, 3]]) / METRES_PER_PIXEL
