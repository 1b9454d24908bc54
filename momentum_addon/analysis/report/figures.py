"""A map and graphs of a checked track, as SVG."""

from collections.abc import Iterator
from html import escape
from itertools import pairwise

import numpy as np

from ...common import arrays
from ...common.arrays import Floats
from ...common.findings import Finding
from ...track.ribbon.ribbon import GAP
from . import heatmaps
from .formats import Checked

WIDTH, MAP_HEIGHT, GRAPH_HEIGHT = 960, 520, 150  # px
LEFT, RIGHT, TOP, BOTTOM = 44, 14, 14, 22  # px around a graph
MAP_MARGIN = 40  # px
MAP_STROKES = 900  # for all the roads together


def track_map(checked: Checked) -> str:
    """Draws the track from above, north up, colored by speed. Higher road is drawn over lower."""
    course, report = checked.course, checked.report
    track = course.track
    flat = np.vstack([path.position[:, :2] for path in track.paths])
    low, high = flat.min(axis=0), flat.max(axis=0)
    size = np.maximum(high - low, 1.0)
    scale = float(((np.array([WIDTH, MAP_HEIGHT]) - 2 * MAP_MARGIN) / size).min())
    height = max(size[1] * scale + 2 * MAP_MARGIN, 120) + 30

    def placed(points: Floats) -> Floats:
        middle = np.array([WIDTH, height - 30]) / 2
        return middle + (points[..., :2] - (low + high) / 2) * (scale, -scale)

    speed = heatmaps.read("SPEED", track, report.telemetry)
    stride = len(flat) // MAP_STROKES + 1
    strokes: list[tuple[int, int, str]] = []
    for path, values in zip(track.paths, speed.values, strict=True):
        for start, stop in arrays.runs(path.profile_index != GAP):
            for first, last in pairwise([*range(start, stop, stride), stop]):
                share = (values[first] - speed.low) / (speed.high - speed.low)
                color = "#889" if np.isnan(share) else _hex(share)
                line = _points(placed(path.position[[first, last]]))
                width = max(path.width[first] * scale, 4.0)
                stroke = f'<polyline points="{line}" stroke="{color}" stroke-width="{width:.1f}"/>'
                height_order = round(path.position[first, 2]) - 2 * int(np.isnan(share))
                strokes.append((height_order, len(strokes), stroke))
    elements = ['<g stroke-linecap="round">', *(stroke for *_, stroke in sorted(strokes)), "</g>"]

    gate = track.main.at(track.main.stations(np.array([course.markers.start])))
    (x, y), (east, north, _) = placed(gate.position[0]), gate.forward[0]
    turn = np.degrees(np.arctan2(-north, east))
    elements.append(
        f'<path class="start" transform="translate({x:.1f} {y:.1f}) rotate({turn:.0f})" '
        'd="M0-13V13M0-13l12 4-12 4"><title>Start</title></path>'
    )
    elements += [
        f'<circle class="hit" cx="{x:.1f}" cy="{y:.1f}" r="3"><title>Wall hit</title></circle>'
        for x, y in placed(report.telemetry.wall_points)
    ]
    for driver in report.drivers:
        elements += [
            f'<circle class="hit {driver.name}" cx="{x:.1f}" cy="{y:.1f}" r="4">'
            f"<title>The {driver.name} driver hits a wall</title></circle>"
            for x, y in placed(driver.hit_points)
        ]
        elements += [
            f'<path class="fall {driver.name}" d="M{x - 11:.1f} {y - 11:.1f}l22 22m0-22l-22 22">'
            f"<title>The {driver.name} driver falls</title></path>"
            for x, y in placed(driver.fall_points)
        ]
    for number, found in enumerate(report.findings, 1):
        x, y = placed(np.array(found.position)).clip(10, (WIDTH - 10, height - 40))
        elements.append(_badge(x, y, number, found))

    y = height - 18
    bar = float(_ticks(0, WIDTH / 3 / scale)[1])
    elements.append(f'<path class="start" d="M{LEFT} {y}h{bar * scale:.1f}"/>')
    elements.append(_text(LEFT + bar * scale + 8, y + 4, f"{bar:,g} m", "start"))
    if len(report.telemetry):
        x = WIDTH - 210
        elements += [
            f'<rect x="{x + 4 * k}" y="{y - 5}" width="5" height="10" fill="{_hex(k / 31)}"/>'
            for k in range(32)
        ]
        elements.append(_text(x - 6, y + 4, f"{speed.low:g}", "end"))
        elements.append(_text(x + 135, y + 4, f"{speed.high:g} m/s", "start"))
    return _svg(height, "Map of the track, colored by speed", elements)


def graphs(checked: Checked) -> Iterator[tuple[str, str]]:
    """Yields the title and the SVG of each graph. Distances are from the start line, as in the
    findings."""
    course, telemetry = checked.course, checked.report.telemetry
    main = course.track.main
    numbered = [
        (number, found)
        for number, found in enumerate(checked.report.findings, 1)
        if found.path == 0 and found.from_start >= -1
    ]
    start = course.markers.start
    length = main.length if main.closed else max(main.length - start, 1.0)
    along = np.linspace(0.0, length, len(main))
    lap_length = main.length if main.closed else None
    heights = np.interp(start + along, main.distance, main.position[:, 2], period=lap_length)
    yield "Height (m)", _graph(along, heights + checked.origin[2], length, numbered, "Height")
    if not len(telemetry):
        return
    lap = telemetry["progress_m"] >= min(telemetry["progress_m"].max(), 0)  # from the line on
    distance = telemetry["progress_m"][lap]
    for title, column in (
        ("Speed (m/s)", "speed_m_s"),
        ("Sideways load (g, positive in right turns)", "sideways_g"),
        ("Vertical load (g)", "vertical_g"),
    ):
        yield title, _graph(distance, telemetry[column][lap], length, numbered, title)


def _graph(
    distance: Floats, values: Floats, length: float, numbered: list[tuple[int, Finding]], title: str
) -> str:
    middle, spread = (values.max() + values.min()) / 2, max(float(np.ptp(values)), 1.0) * 0.55
    low, high, floor = middle - spread, middle + spread, GRAPH_HEIGHT - BOTTOM

    def x_of(along: Floats) -> Floats:
        return np.interp(along, (0, length), (LEFT, WIDTH - RIGHT))

    def y_of(value: Floats) -> Floats:
        return np.interp(value, (low, high), (floor, TOP))

    elements = []
    for tick, y in zip(ticks := _ticks(low, high), y_of(ticks), strict=True):
        elements.append(f'<path class="grid" d="M{LEFT} {y:.1f}H{WIDTH - RIGHT}"/>')
        elements.append(_text(LEFT - 6, y + 4, f"{tick + 0:,g}", "end"))
    for tick, x in zip(ticks := _ticks(0, length, 10), x_of(ticks), strict=True):
        elements.append(f'<path class="grid" d="M{x:.1f} {TOP}V{floor}"/>')
        elements.append(_text(min(x, WIDTH - 28), floor + 16, f"{tick:,g} m", "middle"))
    points = np.column_stack([x_of(distance), y_of(values)])
    for piece in np.split(points, np.flatnonzero(np.diff(distance) < -1) + 1):
        elements.append(f'<polyline class="trace" points="{_points(_thinned(piece))}"/>')
    for number, found in numbered:
        x = float(x_of(np.array(found.from_start)))
        elements.append(f'<path class="mark {found.severity}" d="M{x:.1f} {TOP}V{floor}"/>')
        elements.append(_badge(x, TOP - 3, number, found))
    return _svg(GRAPH_HEIGHT, f"{title} over distance", elements)


def _thinned(points: Floats) -> Floats:
    """Keeps the lowest and the highest point in each column of pixels, so that no peak is lost."""
    columns = np.split(points, np.flatnonzero(np.diff(points[:, 0].astype(int))) + 1)
    return np.vstack([c[sorted({c[:, 1].argmin(), c[:, 1].argmax()})] for c in columns])


def _ticks(low: float, high: float, most: int = 5) -> Floats:
    """Returns evenly spaced round numbers between `low` and `high`, in at most `most` steps."""
    steps = 10 ** np.floor(np.log10((high - low) / most)) * np.array([1, 2, 5, 10])
    step = steps[(high - low) / steps <= most + 1e-9][0]
    return np.arange(np.ceil(low / step), np.floor(high / step) + 1) * step


def _badge(x: float, y: float, number: int, found: Finding) -> str:
    return (
        f'<g class="badge {found.severity}" transform="translate({x:.1f} {y:.1f})">'
        f'<title>{escape(found.message)}</title><circle r="9"/><text y="4">{number}</text></g>'
    )


def _text(x: float, y: float, words: str, anchor: str) -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{words}</text>'


def _points(points: Floats) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in points.tolist())


def _hex(share: float) -> str:
    return "#" + bytes((255 * heatmaps.colors(np.array(share))).round().astype(np.uint8)).hex()


def _svg(height: float, label: str, elements: list[str]) -> str:
    head = f'<svg viewBox="0 0 {WIDTH} {height:.0f}" role="img" aria-label="{label}">'
    return "\n".join([head, *elements, "</svg>"])
