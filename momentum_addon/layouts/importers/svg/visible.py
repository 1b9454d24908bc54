"""Walks a drawing as a browser would paint it, and collects the lines of its shapes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from xml.etree.ElementTree import Element

import numpy as np

from ....common.arrays import Floats
from ....common.findings import MomentumError
from ..files import check_piece_count, check_point_count
from . import coordinates
from .coordinates import EVERYWHERE, Size, box_of, length, overlap, place, shift
from .paths import subpaths
from .shapes import SHAPES, path_data
from .styles import INITIAL, Cascade, Style, has_paint, is_displayed

# Work is counted in characters read. Copies can multiply it without end in a small file.
MAX_WORK, WORK_PER_ELEMENT = 5_000_000, 100
USUAL_PAGE = (300.0, 150.0)  # pixels, as in a browser; only percentages depend on it
DRAWN = SHAPES | {"g", "a", "switch", "svg", "use"}  # all else shows only where it is referred to
NOT_LINES = {"text": "text", "flowRoot": "text", "foreignObject": "text", "image": "pictures"}
FLAT = 1e-9  # of a shape's length; one that is no wider has nothing to fill


@dataclass(frozen=True, eq=False)
class Subpath:
    segments: Floats  # in the page's pixels
    is_stroked: bool
    window: Floats  # the box outside which it is cut off


@dataclass(frozen=True, eq=False)
class Canvas:
    style: Style
    matrix: Floats
    size: Size  # what percentages are of
    window: Floats


class Painter:
    def __init__(self, root: Element) -> None:
        self.passed_over: set[str] = set()  # the kinds of things that gave no line
        self._root, self._work, self._lines, self._segments = root, 0, 0, 0
        self._cascade = Cascade(root, self._spend)
        self._by_id = {element.get("id"): element for element in reversed(list(root.iter()))}
        self._clips: dict[tuple[Element, Size], Floats] = {}
        self._numbers = {e: n for tag in SHAPES for n, e in enumerate(root.iter(tag), 1)}

    def paint(self) -> list[Subpath]:
        root, box = self._root, coordinates.view_box(self._root)
        # A side that is left to the browser's window follows the viewBox, or has no end.
        width, height = length(root, "width", 0), length(root, "height", 0)
        if box:
            scale = width / box[2] or height / box[3] or 1.0
            width, height = width or box[2] * scale, height or box[3] * scale
        size = width or USUAL_PAGE[0], height or USUAL_PAGE[1]
        matrix, inner = coordinates.fitted(root, size)
        origin = shift(0, -height if box else 0)  # where Blender's own importer has it
        window = _viewport(origin, size) if width and height else EVERYWHERE
        return list(self._walk(root, Canvas(INITIAL, origin @ matrix, inner, window)))

    def _spend(self, work: int) -> None:
        self._work += work
        if self._work > MAX_WORK:
            raise MomentumError("The drawing has too many elements, copies or style rules")

    def _walk(
        self, element: Element, outer: Canvas, use: Element | None = None
    ) -> Iterator[Subpath]:
        self._spend(_work_of(element))
        style = self._cascade.style(element, outer.style)
        if not is_displayed(style):
            self.passed_over.add("hidden shapes")
            return
        own = replace(outer, style=style, matrix=outer.matrix @ coordinates.transform(element))
        if element.tag == "use":
            own = replace(own, matrix=own.matrix @ shift(*place(element, own.size)))
        own = self._clipped(own)
        if element.tag in SHAPES:
            yield from self._shape(element, own)
        elif element.tag == "use":
            links = [v.strip() for k, v in element.items() if k.rpartition("}")[2] == "href"]
            linked = self._by_id.get(links[0].removeprefix("#")) if links else None
            if linked is None:
                self.passed_over.add("links to shapes that are not in the file")
            elif linked.tag in DRAWN or linked.tag == "symbol":
                yield from self._walk(linked, own, element)
        else:
            if element.tag in ("svg", "symbol") and element is not self._root:
                own = _within(element, element if use is None else use, own)
            children = [c for c in element if (c.tag in DRAWN or c.tag in NOT_LINES) and _passes(c)]
            for child in children[: 1 if element.tag == "switch" else None]:
                if child.tag in NOT_LINES:
                    self.passed_over.add(NOT_LINES[child.tag])
                else:
                    yield from self._walk(child, own)

    def _clipped(self, own: Canvas) -> Canvas:
        """Narrows the window to the box around a clipping path."""
        link = re.search(r"#([^\"')\s]+)", own.style["clip-path"])
        clip = self._by_id.get(link[1]) if link else None
        if clip is None or clip.get("clipPathUnits") == "objectBoundingBox":
            return own
        self._spend(_work_of(clip))
        if (clip, own.size) not in self._clips:
            self._clips[clip, own.size] = self._clip_box(clip, own.size)
        if not np.isfinite(box := self._clips[clip, own.size]).all():  # it may be text
            return own
        window = _placed(box, own.matrix @ coordinates.transform(clip))
        return replace(own, window=overlap(own.window, window))

    def _clip_box(self, clip: Element, size: Size) -> Floats:
        runs = [np.empty((0, 4, 3))]
        for child in clip:
            if child.tag == "use":  # paint does not count here, so the copy is given some
                inked = Canvas(INITIAL | {"stroke": "black"}, shift(0), size, EVERYWHERE)
                runs += [line.segments for line in self._walk(child, inked)]
            elif child.tag in SHAPES:
                self._spend(_work_of(child))
                matrix = coordinates.transform(child)
                runs += [run @ matrix.T for run in self._runs(child, size)]
        return box_of(np.vstack(runs))

    def _runs(self, shape: Element, size: Size) -> list[Floats]:
        return subpaths(path_data(shape, size), f"{shape.tag.title()} {self._numbers[shape]}")

    def _shape(self, shape: Element, own: Canvas) -> Iterator[Subpath]:
        is_stroked = has_paint(own.style, "stroke")
        if own.style["visibility"] in ("hidden", "collapse"):
            self.passed_over.add("hidden shapes")
            return
        runs = self._runs(shape, own.size) if is_stroked or has_paint(own.style, "fill") else []
        runs = [run for run in runs if is_stroked or _has_area(run)]
        if not runs:
            self.passed_over.add("shapes with no size, or neither stroke nor fill")
        self._lines += len(runs)
        self._segments += sum(map(len, runs))
        check_piece_count(self._lines)
        check_point_count(self._segments)
        for run in runs:
            segments = run @ own.matrix.T
            coordinates.check_size(np.abs(segments).max())
            yield Subpath(segments, is_stroked, own.window)


def _work_of(element: Element) -> int:
    return WORK_PER_ELEMENT + len(element) + sum(len(value) + 1 for _, value in element.items())


def _passes(element: Element) -> bool:
    """Tests an element's conditions, as an English browser with no extensions does."""
    languages = element.get("systemLanguage", "en")
    return "requiredExtensions" not in element.attrib and bool(re.search(r"\ben\b", languages))


def _within(element: Element, use: Element, own: Canvas) -> Canvas:
    """Enters a nested drawing or a symbol, whose size a <use> may override."""
    width, height = (
        length(use, name, whole, length(element, name, whole, whole))
        for name, whole in zip(("width", "height"), own.size, strict=True)
    )
    matrix = own.matrix @ shift(*place(element, own.size))
    if own.style["overflow"] not in ("visible", "auto"):
        own = replace(own, window=overlap(own.window, _viewport(matrix, (width, height))))
    fit, size = coordinates.fitted(element, (width, height))
    return replace(own, matrix=matrix @ fit, size=size)


def _viewport(matrix: Floats, size: Size) -> Floats:
    return _placed(np.array([(0, 0), size]), matrix)


def _placed(box: Floats, matrix: Floats) -> Floats:
    return box_of(np.array([(x, y, 1.0) for x in box[:, 0] for y in box[:, 1]]) @ matrix.T)


def _has_area(segments: Floats) -> bool:
    spread = np.linalg.svd((segments - segments[0, 0]).reshape(-1, 3), compute_uv=False)
    return bool(spread[1] > FLAT * spread[0])
