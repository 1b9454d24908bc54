"""The path data that each of SVG's shapes stands for."""

from math import hypot, sqrt
from xml.etree.ElementTree import Element

from .coordinates import Size, length, place

SHAPES = {"path", "rect", "circle", "ellipse", "line", "polyline", "polygon"}


def path_data(shape: Element, size: Size) -> str:
    """Returns the path data that draws a shape. Percentages in its attributes are of `size`."""
    match shape.tag:
        case "path":
            return shape.get("d", "").removeprefix("none")
        case "line":
            return "M{} {} {} {}".format(
                *place(shape, size, "x1", "y1"), *place(shape, size, "x2", "y2")
            )
        case "polyline" | "polygon":
            points = shape.get("points", "").strip()
            return points and f"M{points}{'Z' * (shape.tag == 'polygon')}"
        case "rect":
            return _rectangle(shape, size)
        case "circle":
            rx = ry = length(shape, "r", hypot(*size) / sqrt(2))
        case _:
            rx, ry = _radii(shape, size)
    (x, y), half = place(shape, size, "cx", "cy"), f"A{rx} {ry} 0 0 1"
    return f"M{x + rx} {y}{half} {x - rx} {y}{half} {x + rx} {y}" if min(rx, ry) > 0 else ""


def _radii(shape: Element, size: Size) -> Size:
    rx, ry = place(shape, size, "rx", "ry")
    return length(shape, "rx", size[0], ry), length(shape, "ry", size[1], rx)


def _rectangle(shape: Element, size: Size) -> str:
    (x, y), (width, height) = place(shape, size), place(shape, size, "width", "height")
    if min(width, height) <= 0:
        return ""
    rx, ry = _radii(shape, size)
    rx, ry = (min(rx, width / 2), min(ry, height / 2)) if min(rx, ry) > 0 else (0, 0)
    corner, right, bottom = f"A{rx} {ry} 0 0 1", x + width, y + height
    return (
        f"M{x + rx} {y}H{right - rx}{corner} {right} {y + ry}V{bottom - ry}"
        f"{corner} {right - rx} {bottom}H{x + rx}{corner} {x} {bottom - ry}V{y + ry}"
        f"{corner} {x + rx} {y}Z"
    )
