"""A blend bends one profile into another like a sheet."""

import json
from functools import cache
from itertools import combinations

import numpy as np
import pytest

from momentum_addon.course.writing.track_json import course_document
from momentum_addon.sim import Course
from momentum_addon.track.layers.mesher.mesh import join
from momentum_addon.track.layers.mesher.meshing import Detail, build_meshes
from momentum_addon.track.placing import surface
from momentum_addon.track.profile.blends import controls_at
from momentum_addon.track.profile.outline import Surface
from momentum_addon.track.profile.profiles import FLAT, custom_profile
from momentum_addon.track.profile.shells import road_outline
from momentum_addon.track.profile.surface import profile_points
from momentum_addon.track.ribbon.settings import Section
from support.driving import course_of
from support.reference import distance_to_triangles
from support.shapes import CAGE, HALF_PIPE, OUTER_PIPE, TUBE, TUNNEL, poly, track_of


def drawn(*points, closed=False):
    return custom_profile(poly([(x, y, 0) for x, y in points], closed))


SHAPES = {
    "flat": FLAT,
    "half-pipe": HALF_PIPE,
    "tube": TUBE,
    "cage": CAGE,
    "outer pipe": OUTER_PIPE,
    "tunnel": TUNNEL,
    "gutter": drawn((-4, 2), (-3, 0), (3, 0), (4, 2)),
    "crown": drawn((-4, -1), (-1, 0), (2, 0), (4, -2)),
    "box": drawn((-4, 0), (4, 0), (4, 5), (-2, 3), closed=True),
}
LINE = poly([(0, 0, 0), (0, 100, 0), (0, 130, 0)])
CUTS = np.linspace(60.3, 99.3, 27)  # m along; the blend is from 60 to 100


@cache
def blending(first, second, **settings):
    section = Section(0, 1, 2, profile=SHAPES[second])
    return track_of(LINE, profile=SHAPES[first], sections=[section], **settings)


def mesh_of(track, detail=Detail.LOD0):
    return join(build_meshes(track.chunks(), detail))


def blend_in(track):
    return next(p.profile for chunk in track.chunks() for p in chunk.parts() if p.profile.is_blend)


def corners_in_blend(mesh):
    corners = mesh.vertices[mesh.triangles]
    return corners[np.abs(corners[..., 1].mean(axis=1) - 80) < 22]


def cut(corners, y):
    """Where the triangles of a road that runs north cross a plane: segments, as complex numbers."""
    corners = corners[(corners[..., 1].min(axis=1) < y) & (corners[..., 1].max(axis=1) > y)]
    after = np.roll(corners, -1, axis=1)
    crosses = (corners[..., 1] < y) != (after[..., 1] < y)
    a, b = corners[crosses], after[crosses]
    points = a + (b - a) * ((y - a[:, 1]) / (b - a)[:, 1])[:, None]
    return (points[:, 0] + 1j * points[:, 2]).reshape(-1, 2)


def crossings(segments):
    """How many pairs pass through each other."""
    a, b = segments.T
    sides = [((b - a).conj()[:, None] * (end - a[:, None])).imag for end in (a, b)]
    straddles = (sides[0] * sides[1] < 0) & (np.minimum(*np.abs(sides)) > 1e-9)
    return (straddles & straddles.T).sum() // 2


def crossings_in(track, detail=Detail.LOD0):
    mesh = mesh_of(track, detail)
    corners = mesh.vertices[mesh.triangles]
    return sum(crossings(cut(corners, y)) for y in CUTS)


def test_a_line_that_curls_through_itself_would_be_seen():
    along = np.linspace(-3, 3, 40)
    for radius, count in ((0.5, 0), (2.0, 1)):  # a trochoid has a loop if this is over 1
        line = along - radius * np.sin(along) + 1j * radius * np.cos(along)
        assert crossings(np.column_stack([line[:-1], line[1:]])) == count


@pytest.mark.parametrize("pair", [*combinations(SHAPES, 2)], ids=" to ".join)
def test_no_blend_passes_through_itself(pair):
    assert crossings_in(blending(*pair, tolerance=0.05)) == 0


@pytest.mark.parametrize("second", ["tube", "cage", "outer pipe"])
@pytest.mark.parametrize("settings", [{"width": 4.0}, {"walls": (30.0, 12.0)}], ids=str)
def test_nor_on_a_narrow_road_or_between_high_walls(second, settings):
    track = blending("flat", second, **settings)
    assert crossings_in(track) == crossings_in(track, Detail.COLLISION) == 0


@pytest.mark.parametrize(("second", "way"), [("tube", 1), ("outer pipe", -1)])
def test_flat_road_rolls_up_as_an_arc_that_keeps_to_its_width(second, way):
    ribbon = blending("flat", second).main
    spans = np.arange(*ribbon.distance.searchsorted([63, 100]))
    points = surface(ribbon, spans, np.linspace(-1, 1, 41))[0]
    sweep = np.pi * ribbon.blend[spans, None]
    radius = 8 / np.sin(np.minimum(sweep, np.pi / 2))
    arc = 1j * radius * (1 - np.exp(1j * sweep * np.linspace(-1, 1, 41)))
    assert np.abs(points[..., 0] + way * 1j * points[..., 2] - arc).max() < 0.15
    assert np.abs(points[..., 0]).max(axis=1) == pytest.approx(8, rel=0.01)


@pytest.mark.parametrize("pair", [("flat", "tube"), ("cage", "outer pipe")], ids=" to ".join)
def test_the_mesh_the_markers_and_an_exported_course_share_one_surface(pair):
    track = blending(*pair)
    document = json.loads(json.dumps(course_document(course_of(track), "", np.zeros(3))))
    path, mesh = Course.from_json(document).road.main, mesh_of(track)
    spans, across = np.arange(62, 100, 4), np.linspace(-0.93, 0.93, 9)
    points = surface(track.main, spans, across)[0]
    for span, row in zip(spans.tolist(), points.tolist(), strict=True):
        contacts = [path.locate(tuple(point), span) for point in row]
        assert [c.height for c in contacts] == pytest.approx(0 * across, abs=0.001)
        assert [c.across for c in contacts] == pytest.approx(across, abs=0.001)
    deck = mesh.vertices[mesh.triangles[mesh.surfaces <= Surface.EDGE]]
    assert distance_to_triangles(points.reshape(-1, 3), deck).max() <= 0.02


@pytest.mark.parametrize("second", ["half-pipe", "tube", "outer pipe"])
def test_a_blend_has_no_more_triangles_than_its_tolerance_asks_for(second):
    """The deck is compared with that of a much finer profile, and the walls with their own."""
    track, finer = blending("flat", second), blending("flat", second, tolerance=0.001)
    rows = track.main.at(track.main.stations(CUTS))
    own, fine = (road_outline(blend_in(each), 16.0) for each in (track, finer))
    deck = fine.section(rows)[:, np.flatnonzero(fine.surfaces == Surface.DECK)[::11]]
    walls = own.section(rows)[:, : np.argmax(own.surfaces == Surface.EDGE) + 1]
    points = rows.place(np.hstack([deck, (walls[:, 1:] + walls[:, :-1]) / 2]))
    corners = corners_in_blend(mesh_of(track))
    assert 0.012 < max(distance_to_triangles(ring, corners).max() for ring in points) <= 0.02
    assert len(corners) < (5000 if second == "half-pipe" else 15_000)


def test_chunks_that_meet_in_a_blend_have_no_faces_between_them():
    whole, split = (
        mesh_of(track_of(LINE, sections=[Section(0, 1, 2, TUBE)], splits=splits))
        for splits in ((), [(0, 0.8)])
    )
    assert len(split.vertices) != len(whole.vertices)
    assert np.ptp(corners_in_blend(split)[..., 1], axis=1).min() > 0.005


def test_a_blend_keeps_its_shape_up_to_a_gap():
    track = track_of(LINE, sections=[Section(0, 1, 2, TUBE), Section(0, 0.8, 0.9, gap=True)])
    mesh = mesh_of(track)
    stop = next(part.stop for chunk in track.chunks() for part in chunk.parts() if not part.after)
    row = track.main.taken(np.array([stop]))
    assert 0.4 < row.blend[0] < 0.6
    (edge,) = row.place(profile_points(controls_at(blend_in(track), np.linspace(-1, 1, 41)), row))
    corners = mesh.vertices[mesh.triangles]
    cap = corners[(np.abs(corners[..., 1] - edge[0, 1]) < 1e-6).all(axis=1)]
    assert distance_to_triangles(edge, cap).max() < 0.001


def test_a_track_json_without_the_newer_keys_blends_in_straight_lines():
    document = course_document(course_of(blending("flat", "half-pipe")), "", np.zeros(3))
    for profile in document["paths"][0]["profiles"][1:]:
        del profile["facets"]["between"], profile["facets"]["outer"]
    path = Course.from_json(document).road.main
    row = path.row_at(80.0)
    share, across = path.rows.blend[row], 0.5
    x = 8 * ((1 - share) * across + share * np.sin(across * np.pi / 2))
    z = 8 * share * (1 - np.cos(across * np.pi / 2))
    assert path.locate((x, path.rows.distance[row], z), row).height == pytest.approx(0, abs=0.01)
