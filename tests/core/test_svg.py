"""What the reader takes from a drawing. The track in most of them is one stadium."""

import numpy as np
import pytest

from momentum_addon.common.findings import MomentumError
from momentum_addon.layouts.importers.svg.reader import read_svg
from support.circuits import length_of
from support.reference import ROOT

PAGE = 'width="400" height="300" viewBox="0 0 400 300"'
PEN = 'fill="none" stroke="#000"'
DATA = "M100,50 h100 a50,50 0 0 1 0,100 h-100 a50,50 0 0 1 0,-100 z"
LAP = 200 + 100 * np.pi
TRACK, FILLED = f'<path d="{DATA}" {PEN}/>', f'<path d="{DATA}"/>'
RING = '<circle id="Ring" class="a B" cx="200" cy="150" r="140" {}/>'
SEEN = RING.format(PEN)


def drawing(body, page=PAGE):
    spaces = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
    return f"<svg {spaces} {page}>{body}</svg>"


@pytest.fixture
def read(tmp_path):
    def read(body, page=PAGE, before=""):
        (tmp_path / "a.svg").write_text(before + drawing(body, page), "utf-8")
        return on_page(read_svg(tmp_path / "a.svg"))

    return read


def on_page(line):
    """The lines in the pixels of `PAGE`, the longest first."""
    lines = [piece[:, :2] * (1, -1) + (0, 300) for piece in line.pieces]
    return sorted(lines, key=length_of, reverse=True)


def assert_stadium(points):
    along = np.clip(points[:, 0], 100, 200)
    assert np.hypot(points[:, 0] - along, points[:, 1] - 100) == pytest.approx(50, abs=0.01)
    assert length_of(points) == pytest.approx(LAP, abs=0.01)


def each(cases):
    return pytest.mark.parametrize("body", cases.values(), ids=list(cases))


def styled(sheet, ring=SEEN):
    return f'<style>{sheet}</style><g class="top"><g id="layer">{ring}</g></g>'


def clipped(shape):
    return f'<clipPath id="C">{shape}</clipPath><g clip-path="url(#C)">{SEEN}</g>'


@pytest.mark.parametrize(
    "name", ["layer-hidden-by-class", "background-as-a-path", "inside-a-switch"]
)
def test_a_stored_drawing_gives_the_stadium(name):
    (points,) = on_page(read_svg(ROOT / "tests" / "inputs" / f"{name}.svg"))
    assert_stadium(points)


UNSEEN = {
    f"{name}: {value}": RING.format(f'{PEN} style="{name}: {value}"')
    for name, values in {
        "display": ["none", "/* a */ none !important; display: inline"],
        "DISPLAY": ["None"],
        "visibility": ["hidden", "collapse"],
        "opacity": ["0", "0.0", "0%"],
        "stroke-opacity": ["0"],
        "stroke-width": ["0", "0px"],
        "stroke": ["none", "transparent", "#f000", "#FF000000", "rgba(9, 9, 9, 0)"],
        "color": ["hsl(0 0% 0% / 0%); stroke: currentColor"],
    }.items()
    for value in values
}
UNSEEN |= {
    sheet: styled(sheet)
    for sheet in [
        ".B{display:none}",
        "#Ring{opacity:0}",
        "circle{stroke:none}",
        "text, circle.a.B , p{visibility:hidden}",
        ".top circle{display:none}",
        ":root > .top > * > .a{display:none}",
        "[id='layer']{display:none}",
        "<![CDATA[ /* } .a{ */ #layer { fill:red; display : none; } ]]>",
        "@charset 'utf-8'; @font-face{font-family:a} .a{display:none}",
        "@media screen{.a{display:none}}",
        "#Ring{display:none} .a.B{display:inline}",
        ".a{display:inline} .B{display:none}",
        ".a{display:none!important} #Ring{display:inline}",
    ]
}
UNSEEN |= {
    tag: f"<{tag}>{SEEN}</{tag}>"
    for tag in ["defs", "symbol", "clipPath", "mask", "marker", "pattern", "flowRoot", "metadata"]
}
UNSEEN |= {
    "no paint": RING.format('fill="none"'),
    "a clear fill": RING.format('fill-opacity="0"'),
    "a line with only a fill": '<line x2="400" y2="300"/>',
    "a hidden group": f'<g visibility="hidden">{SEEN}</g>',
    "a clear group": '<g opacity="0">' + RING.format(f'{PEN} opacity="1"') + "</g>",
    "no paint from its use": f'<defs>{RING.format("")}</defs><use href="#Ring" fill="none"/>',
    "the rest of a switch": f"<switch><g/>{SEEN}</switch>",
    "another language": RING.format(f'{PEN} systemLanguage="tlh"'),
    "beside the page": f'<g transform="translate(400)">{SEEN}</g>',
    "round the page": f'<circle cx="200" cy="150" r="900" {PEN}/>',
    "outside a nested drawing": f'<svg width="30" height="30">{SEEN}</svg>',
    "clipped away": clipped('<rect width="30" height="30"/>'),
    "scaled to nothing": f'<g transform="scale(0)">{SEEN}</g>',
}

SHOWN = {
    sheet: styled(sheet)
    for sheet in [
        ".b, #ring, .a.c, rect.a{display:none}",
        ".top > circle, #layer .top{display:none}",
        ".a:hover{display:none}",
        "/* .a{display:none} */",
        "@media print{.a{display:none}}",
        "@keyframes a{from{opacity:0}}",
        "g{visibility:hidden} .a{visibility:visible}",
        ".a{stroke:rgb(0,0,0);opacity:0.05}",
        ".a{stroke:#ff0000}",
    ]
}
SHOWN |= {
    "inline over a sheet": styled("#Ring{opacity:0}", RING.format(f'{PEN} style="opacity:1"')),
    "a sheet over an attribute": styled(".a{display:inline}", RING.format(f'{PEN} display="none"')),
    "inherit": styled("g{stroke:red} .a{stroke:inherit}", RING.format('fill="none" stroke="none"')),
    "paint from its use": f'<g display="none">{RING.format("")}</g><use href="#Ring" {PEN}/>',
    "partly clipped": clipped('<rect width="200" height="200"/>'),
    "clipped by a copy": '<defs><rect id="r" fill="none" width="400" height="300"/></defs>'
    + clipped('<use xlink:href="#r"/>'),
    "overflowing": f'<svg width="30" height="30" overflow="visible">{SEEN}</svg>',
}


@each(UNSEEN)
def test_what_does_not_show_is_left_out(read, body):
    (points,) = read(body + TRACK)
    assert_stadium(points)
    with pytest.raises(MomentumError, match="no visible path"):
        read(body)


@each(SHOWN)
def test_what_shows_is_read(read, body):
    assert length_of(read(body + TRACK)[0]) == pytest.approx(280 * np.pi, abs=0.01)


def moved(transform, data):
    return f'<path transform="{transform}" d="{data}" {PEN}/>'


SMALL = "M-25-25h50a25 25 0 0 1 0 50h-50a25 25 0 0 1 0-50z"  # half the size, about the origin
SAME = {
    "in a link": f'<a xlink:href="#top">{TRACK}</a>',
    "in a switch": f'<switch><title>A</title><g systemLanguage="fr"/>{TRACK}</switch>',
    "packed numbers": f'<g transform="translate(10,10)">{moved("translate(-10-10)", DATA)}</g>',
    "packed flags": moved("", "M1e2 50h100a50 50 0 010 100H100a50 50 0 010-100z"),
    "radii that must grow": moved("", "M100 50H200A1 1 0 0 1 200 150H100A1 1 0 1 1 100 50"),
    "repeated commands": moved("", "m100 50 49.5.0 50.5 0a50 50 0 0 1 0 100h-60-40a9 9 0 010-100"),
    "a matrix": moved("matrix(2 0 0 2 150 100)", SMALL),
    "a list": moved("translate(150) , translate(0 100)scale(2,-2) rotate(180)", SMALL),
    "turned": moved("rotate(-90 150 100)", "M200 50v100a1 1 0 01-100 0V50a1 1 0 01100 0"),
    "skewed": moved("skewX(45) skewY(45) matrix(1 -1 -1 2 0 0)", DATA),
    "a rounded rectangle": f'<rect x="12.5%" y="50" width="50%" height="75pt" ry="50" {PEN}/>',
    "a nested drawing": '<svg x="50" width="200" height="200" viewBox="-50 -25 100 50">'
    f"{moved('', SMALL)}</svg>",
    "a symbol": '<symbol id="s" viewBox="-50 -25 100 50" preserveAspectRatio="xMinYMax">'
    f'<path d="{SMALL}"/></symbol><use xlink:href="#s" x="50" width="200" height="150" {PEN}/>',
}


@each(SAME)
def test_the_stadium_written_otherwise_is_the_same(read, body):
    (points,) = read(body)
    assert_stadium(points)


def test_entities_are_expanded(read):
    doctype = f'<!DOCTYPE svg [<!ENTITY off "display:none;"><!ENTITY lap "{DATA}">]>'
    (points,) = read(f'<g style="&off;">{SEEN}</g><path d="&lap;" {PEN}/>', before=doctype)
    assert_stadium(points)


PARABOLA = 50 * (np.sqrt(5) + np.arcsinh(2) / 2)  # 100 wide and 50 high


@pytest.mark.parametrize(
    ("data", "length", "end"),
    [
        ("M0 0Q50 100 100 0", PARABOLA, (100, 0)),
        ("M0 0q50 100 100 0t100 0T300 0", 3 * PARABOLA, (300, 0)),
        ("M0 0c100 200 200 200 300 0s200-200 300 0", 6 * PARABOLA, (600, 0)),
        ("M0 0H30V40L0 0H-30V-40Z", 240, (0, 0)),
        ("M50 0A50 50 0 1 1 0-50", 75 * np.pi, (0, -50)),
        ("M50 0A50 50 0 0 0 0-50", 25 * np.pi, (0, -50)),
        ("M0 0A100 50 90 0 0 0 200", 242.211, (0, 200)),
        ("M0 0A0 9 0 0 0 30 40", 50, (30, 40)),
        ("M9 9h1v1zl30 40", 50, (39, 49)),
    ],
)
def test_a_path_has_its_true_length(read, data, length, end):
    points = read(moved("", data))[0]
    assert length_of(points) == pytest.approx(length, abs=0.01)
    assert points[-1] == pytest.approx(end)


BACKDROPS = {
    "rx of 0": '<rect width="400" height="300" rx="0"/>',
    "percentages": '<rect width="100%" height="100%" fill="#eee"/>',
    "a huge one": '<rect x="-9000" y="-9000" width="18000" height="18000"/>',
    "rounded": '<rect width="400" height="300" rx="30"/>',
    "a polygon": f'<polygon points="1,1 399,1 399,299 200,299 1,299" {PEN}/>',
    "an unclosed fill": '<path d="M0 0h400v300H0"/>',
    "a rounded frame": f'<rect x="5" y="5" width="390" height="290" rx="20" {PEN}/>',
    "an outlined frame": '<path fill-rule="evenodd" d="M0 0h400v300H0zM4 4h392v292H4z"/>',
    "four lines": moved("", "M1 1H399M399 1V299M1 299H399M1 1V299"),
    "a turned panel": f'<rect transform="rotate(9)" x="60" y="150" width="330" height="99" {PEN}/>',
}


@each(BACKDROPS)
@pytest.mark.parametrize("track", [TRACK, FILLED], ids=["stroked", "filled"])
def test_a_background_or_a_frame_is_left_out(read, body, track):
    (points,) = read(body + track)
    assert_stadium(points)


LETTER = "M20 200" + "h60v2h-60v2" * 10 + "h-5v-40z"
SCENERY = {
    "the road's outline": '<rect x="40" y="40" width="220" height="120" rx="60"/>',
    "land": '<ellipse cx="200" cy="150" rx="200" ry="150" fill="green"/>',
    "lettering": f'<path d="{LETTER}"/>',
}


@each(SCENERY)
def test_a_stroke_is_preferred_to_a_longer_fill(read, body):
    (points,) = read(body + TRACK)
    assert_stadium(points)


def test_a_stroke_in_many_pieces_counts_as_one(read):
    angles = np.linspace(0, 2 * np.pi, 101)
    x, y = 200 + 80 * np.cos(angles), 150 + 80 * np.sin(angles)
    arcs = [f"M{x[k]} {y[k]}A80 80 0 0 1 {x[k + 1]} {y[k + 1]}" for k in range(100)]
    lines = read(SCENERY["land"] + "".join(moved("", arc) for arc in arcs))
    assert sum(map(length_of, lines)) == pytest.approx(160 * np.pi, abs=0.01)


def test_a_piece_off_the_page_is_kept_if_it_continues_the_track(read):
    assert len(read(moved("", "M-9 0C99 0 99 99-9 99M-9 99C-99 99-99 0-9 0"))) == 2


START = moved("", "M150 42v16") + f'<circle cx="150" cy="70" r="4" {PEN}/>'
PITS = moved("", "M110 60h80")
BOX = '<rect x="50" y="50" width="200" height="100" {}/>'
SQUARE, ROUND = BOX.format(PEN), BOX.format(f'{PEN} rx="10"')


@pytest.mark.parametrize(
    ("body", "length"),
    [
        (BOX.format(""), 600),
        (BACKDROPS["percentages"] + SQUARE, 600),
        (BACKDROPS["a polygon"] + SQUARE + START, 600),
        (BACKDROPS["a rounded frame"] + ROUND + START + PITS, 520 + 20 * np.pi),
        (ROUND + '<ellipse cx="150" cy="100" rx="40" ry="20" fill="blue"/>', 520 + 20 * np.pi),
        (FILLED + START + PITS, LAP),
        (FILLED + f'<rect x="9" y="200" width="70" height="50" rx="5" {PEN}/>', LAP),
    ],
    ids=["alone", "on a background", "framed", "rounded", "round a lake", "filled", "by a legend"],
)
def test_a_rectangle_or_a_fill_is_still_a_track_among_details(read, body, length):
    assert length_of(read(body)[0]) == pytest.approx(length, abs=0.01)


UNITS = {"": 1, "px": 1, "in": 96, "pt": 4 / 3, "pc": 16, "cm": 37.795276, "mm": 3.7795276}


@pytest.mark.parametrize("unit", UNITS)
def test_an_inch_is_96_pixels(read, unit):
    page = f'width="400{unit}" height="300{unit}"'
    assert length_of(read(TRACK, page)[0]) == pytest.approx(LAP, rel=1e-5)
    scaled = read(TRACK, f'{page} viewBox="0,0,400,300"')[0]
    assert length_of(scaled) == pytest.approx(LAP * UNITS[unit], rel=1e-5)
    line = read(f'<line x2="7{unit}" {PEN}/>', page)[0]
    assert length_of(line) == pytest.approx(7 * UNITS[unit])


@pytest.mark.parametrize(
    ("page", "scale"),
    [
        ("", 1),
        ('width="100%" height="100%"', 1),
        ('width="100%" height="auto" viewBox="0 0 400 300"', 1),
        ('width="800" height="auto" viewBox="0 0 400 300"', 2),
        ('height="900" viewBox="0 0 400 300"', 3),
        ('width="800" height="900" viewBox="0 0 400 300"', 2),
        ('width="800" height="900" viewBox="0 0 400 300" preserveAspectRatio="xMinYMin slice"', 3),
    ],
)
def test_the_page_sets_the_scale(read, page, scale):
    assert length_of(read(TRACK, page)[0]) == pytest.approx(LAP * scale, rel=1e-5)


COPIES = "".join(f'<g id="g{k + 1}">' + f'<use href="#g{k}"/>' * 9 + "</g>" for k in range(9))
REFUSED = {
    "nothing is drawn": "",
    "only pictures; text": '<image href="a.png"/><text>Monza</text>',
    "only hidden shapes": UNSEEN["a hidden group"],
    "neither stroke nor fill": UNSEEN["no paint"],
    "off the page": UNSEEN["beside the page"],
    "not in the file": '<use href="other.svg#a"/>',
    "Path 2 has 'X'": TRACK + '<path d="M0 0H9X5 5"/>',
    "Path 1 has '5'": '<path d="M0 0H9V9z5 5"/>',
    "Path 1 lacks a number in 'L55'": '<path d="M0 0L55"/>',
    "r of a <circle> is 'wide'": '<circle r="wide"/>',
    "transform 'spin": moved("spin(3)", DATA),
    "too large": moved("scale(1e14)" * 30, DATA),
    "limit, 2,000": f'<circle id="g0" r="9"/>{COPIES}',
    "more separate lines": moved("", "M0 0h1" * 2001),
    "too many elements": f'<g id="g0"/>{COPIES}',
    "or style rules": styled("a" + " g" * 20 + "{opacity:0}", "<g>" * 60 + SEEN + "</g>" * 60),
    "nested too deeply": "<g>" * 5000 + "</g>" * 5000,
    "refers to itself": '<g id="a"><use href="#a"/></g>',
    "2 MB": " " * 2_000_000,
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_refusal_names_its_cause(read, cause):
    with pytest.raises(MomentumError, match=cause):
        read(REFUSED[cause])


def test_the_picture_that_a_drawing_was_traced_from_does_not_count_toward_its_size(read):
    photo = 40_000 * (19 * "Ab+/" + "&#10;")
    (line,) = read(f'<image xlink:href="data:image/png;base64,{photo}=="/>{TRACK}')
    assert_stadium(line)
