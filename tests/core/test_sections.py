from collections import Counter
from dataclasses import replace
from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from momentum_addon.common.findings import MomentumError
from momentum_addon.track.layers.mesher.mesh import join
from momentum_addon.track.layers.mesher.meshing import Detail, build_meshes
from momentum_addon.track.profile.outline import Surface
from momentum_addon.track.profile.profiles import FLAT, custom_profile
from momentum_addon.track.ribbon.settings import Facing, Orientation, Section
from support.reference import degrees_between, distance_to_triangles, lean
from support.shapes import (
    CAGE,
    HALF_PIPE,
    OUTER_PIPE,
    TUBE,
    TUNNEL,
    assert_same_mesh,
    branch_beside,
    circle,
    named,
    poly,
    ribbon_of,
    smooth,
    track_of,
)

GUTTER_POINTS = [(-4, 2, 0), (-3, 0, 0), (3, 0, 0), (4, 2, 0)]
GUTTER = custom_profile(poly(GUTTER_POINTS))
ANGLE = np.linspace(-np.pi, np.pi, 41)
HEXAGON = np.array([(-4, 0), (4, 0), (8, 48**0.5), (4, 192**0.5), (-4, 192**0.5), (-8, 48**0.5)])


def along(corners):
    return np.vstack([np.linspace(a, b, 4) for a, b in pairwise(corners)])


# What each shape is, written out for a road 16 m wide.
TRUE_SECTIONS = {
    FLAT: along([(-8, 1.5), (-8, 0), (0, 0), (8, 0), (8, 1.5)]),
    HALF_PIPE: np.column_stack([8 * np.sin(ANGLE / 2), 8 - 8 * np.cos(ANGLE / 2)]),
    TUBE: np.column_stack([8 * np.sin(ANGLE), 8 - 8 * np.cos(ANGLE)]),
    OUTER_PIPE: np.column_stack([8 * np.sin(ANGLE), 8 * np.cos(ANGLE) - 8]),
    TUNNEL: along([(-8, 1.5), (-8, 0), (0, 0), (8, 0), (8, 1.5)]),
    CAGE: along(HEXAGON[:2]),
    GUTTER: along(np.array(GUTTER_POINTS)[:, :2] * 2),
}
NORTH = [(0, y, 0) for y in range(0, 700, 100)]


def road_of(track, detail=Detail.LOD0):
    return join(build_meshes(track.chunks(), detail))


def worst_error(ribbon, mesh, distances, section):
    rows = ribbon.at(ribbon.stations(distances))
    points = rows.place(np.broadcast_to(section, (len(rows), *np.shape(section)[-2:])))
    return distance_to_triangles(points.reshape(-1, 3), mesh.vertices[mesh.triangles]).max()


def open_edges(mesh):
    _, welded = np.unique(mesh.vertices.round(7), axis=0, return_inverse=True)
    triangles = welded.ravel()[mesh.triangles].tolist()
    edges = Counter(edge for a, b, c in triangles for edge in ((a, b), (b, c), (c, a)))
    return sum(edges[b, a] != count for (a, b), count in edges.items())


@pytest.mark.parametrize("shape", TRUE_SECTIONS, ids=lambda shape: shape.kind.name)
def test_the_tolerance_holds_for_every_profile(shape):
    track = track_of(named("corkscrew"), profile=shape)
    worst = worst_error(track.main, road_of(track), np.arange(90, 200, 0.83), TRUE_SECTIONS[shape])
    assert 0.005 < worst <= 0.02


@pytest.mark.parametrize("place", [0.31, 0.35, 0.38, 0.42, 0.46])
def test_the_tolerance_holds_at_a_slight_kink_anywhere_between_two_rings(place):
    wall = Section(0, place, place + 0.01, walls=(1.5, 1.55), blend=3.0)
    track = track_of(poly([(0, 0, 0), (0, 200, 0)]), sections=[wall])
    ribbon = track.main
    tops = np.column_stack([np.full(len(ribbon), 8.2), ribbon.walls[:, 1]])[:, None]
    assert worst_error(ribbon, road_of(track), ribbon.distance, tops) <= 0.02


def test_the_tolerance_holds_through_a_blend():
    track = track_of(named("trefoil"), sections=[Section(0, 2, 4, profile=HALF_PIPE)])
    ribbon = track.main
    distances = ribbon.distance[ribbon.center.joints[2]] - np.arange(0.2, 45, 0.37)
    share = ribbon.at(ribbon.stations(distances)).blend[:, None, None]
    assert (share.min(), share.max()) == pytest.approx((0, 1), abs=0.01)
    sweep = share.clip(1e-6) * np.pi / 2  # of an arc whose chord is the road's width
    turned = sweep * ANGLE[:, None] / np.pi
    section = 8 / np.sin(sweep) * np.concatenate([np.sin(turned), 1 - np.cos(turned)], axis=2)
    assert worst_error(ribbon, road_of(track), distances, section) <= 0.02


def test_the_collision_mesh_is_light_and_within_its_own_tolerance():
    track = track_of(named("trefoil"))
    collision = road_of(track, Detail.COLLISION)
    assert len(collision.triangles) < len(road_of(track).triangles) / 4
    assert worst_error(track.main, collision, np.arange(0, 900, 1.7), TRUE_SECTIONS[FLAT]) <= 0.05


def test_a_cage_is_solid_to_collide_with_and_open_to_look_through():
    track = track_of(poly(NORTH), profile=CAGE)
    roof, between_hoops = np.array([(0.0, 192**0.5)]), np.array([110.0])
    assert worst_error(track.main, road_of(track, Detail.COLLISION), between_hoops, roof) < 1e-6
    assert worst_error(track.main, road_of(track), between_hoops, roof) > 0.5
    assert worst_error(track.main, road_of(track), np.arange(0.0, 601, 100), roof) < 0.05
    assert worst_error(track.main, road_of(track), between_hoops, HEXAGON) < 0.1


@pytest.mark.parametrize(
    "shape", [HALF_PIPE, TUBE, CAGE, GUTTER, OUTER_PIPE, TUNNEL], ids=lambda s: s.kind.name
)
@pytest.mark.parametrize("detail", [Detail.LOD0, Detail.LOD2])
def test_blends_and_gaps_leave_no_crack(shape, detail):
    sections = [
        Section(0, 2, 4, profile=shape),
        Section(0, 7, 8, gap=True),
        Section(0, 9, 11, walls=(0, 4)),
    ]
    mesh = road_of(track_of(named("trefoil"), sections=sections), detail)
    assert open_edges(mesh) == 0


def test_any_two_lods_meet_and_keep_their_edge_stripes():
    track = track_of(named("circuit-5km"), sections=[Section(0, 1, 3, profile=TUBE)])
    chunks = track.chunks()
    levels = [list(build_meshes(chunks, detail)) for detail in list(Detail)[:3]]
    for even, odd in product(levels, repeat=2):
        assert open_edges(join([*even[::2], *odd[1::2]])) == 0
    counts = [sum(len(mesh.triangles) for mesh in level) for level in levels]
    assert counts[0] > 2 * counts[1] > 4 * counts[2]
    assert all((mesh.surfaces == Surface.EDGE).any() for mesh in levels[2])


def test_a_gap_has_no_road():
    mesh = road_of(track_of(poly(NORTH), sections=[Section(0, 2, 3, gap=True)]))
    ends = mesh.vertices[mesh.triangles][..., 1]
    assert ((ends.max(axis=1) <= 200 + 1e-9) | (ends.min(axis=1) >= 300 - 1e-9)).all()


def test_walls_blend_outside_the_section_and_later_sections_win():
    sections = [Section(0, 1, 5, walls=(4, 0), blend=20), Section(0, 2, 3, walls=(1, 1))]
    ribbon = ribbon_of(poly(NORTH), sections=sections)
    walls = ribbon.at(ribbon.stations(np.array([70.0, 90, 100, 150, 250, 500, 530]))).walls
    assert walls[:, 0] == pytest.approx([1.5, 2.75, 4, 4, 1, 4, 1.5], abs=0.1)
    assert np.abs(np.diff(ribbon.walls, axis=0)).max() < 0.2


def test_a_section_may_run_over_the_start_line():
    ribbon = ribbon_of(circle(300, count=8), sections=[Section(0, 7, 1, walls=(5, 5))])
    assert ribbon.walls[ribbon.center.joints, 0].tolist() == [5, 5, *[1.5] * 5, 5, 5]


def test_a_sections_tolerance_spends_rings_only_there():
    plain = track_of(circle(300, count=8))
    finer = track_of(circle(300, count=8), sections=[Section(0, 2, 3, tolerance=0.002)])
    gains = [
        next(build_meshes([b])).rings / next(build_meshes([a])).rings
        for a, b in zip(plain.chunks(), finer.chunks(), strict=True)
    ]
    assert gains[2] > 2.8
    assert gains[4:] == [1] * 4


@pytest.mark.parametrize(("orientation", "sign"), [(Orientation.TOWARD, 1), (Orientation.AWAY, -1)])
def test_a_wall_ride_faces_its_object(orientation, sign):
    facing = Facing(orientation, (0, 0, 50), (0, 0, 1))
    ribbon = ribbon_of(circle(300, count=8), sections=[Section(0, 2, 4, facing=facing, blend=80)])
    inside = slice(ribbon.center.joints[2] + 6, ribbon.center.joints[4] - 6)
    assert degrees_between(ribbon.up[inside], -sign * ribbon.position[inside]).max() < 0.01
    assert ribbon.up[0] == pytest.approx((0, 0, 1))
    assert degrees_between(ribbon.up[:-1], ribbon.up[1:]).max() < 2


def test_transport_does_not_twist_and_is_the_default_in_a_tube():
    ribbon = ribbon_of(named("helix"), sections=[Section(0, 4, 12, profile=TUBE)])
    start, stop = ribbon.center.joints[[4, 12]]
    assert np.abs(ribbon.twist[start + 6 : stop - 6]).max() < 1e-6
    assert lean(ribbon.forward, ribbon.up)[stop] > 30
    assert lean(ribbon.forward, ribbon.up)[stop + 50 :].max() < 0.5


def test_a_closed_tube_meets_itself():
    ribbon = ribbon_of(named("trefoil"), profile=TUBE)
    assert np.abs(ribbon.twist).max() < 0.002


def test_split_here_ends_a_chunk():
    spline = circle(300, count=200)
    row = ribbon_of(spline).center.joints[37]
    assert row not in ribbon_of(spline).borders
    assert row in ribbon_of(spline, splits=[(0, 37.0)]).borders


@pytest.mark.parametrize("backward", [False, True])
def test_a_custom_profile_may_be_drawn_either_way_or_closed(backward):
    step = -1 if backward else 1
    assert np.allclose(custom_profile(poly(GUTTER_POINTS[::step])).drawn, GUTTER.drawn)
    ring = circle(3, count=8, start=0.3)
    track = track_of(poly(NORTH), profile=custom_profile(ring.reversed() if backward else ring))
    assert worst_error(track.main, road_of(track), np.array([50.0]), TRUE_SECTIONS[TUBE]) < 0.02
    assert open_edges(road_of(track)) == 0


def test_a_profile_with_no_width_is_refused():
    with pytest.raises(MomentumError, match="no width"):
        custom_profile(poly([(0, 0, 0), (0, 1, 0)]))


@pytest.mark.parametrize("detail", Detail)
@pytest.mark.parametrize("closed", [True, False])
def test_a_chunk_is_the_same_bit_for_bit_whatever_is_built_with_it(detail, closed):
    spline = replace(named("trefoil"), closed=closed, radius=1 + (np.arange(24) == 14) / 2)
    sections = [
        Section(0, 2, 4, profile=CAGE),
        Section(0, 8, 9, gap=True),
        Section(0, 17, 20, TUBE),
    ]
    branch = branch_beside(ribbon_of(spline), 1200, 1600, 70)
    track = track_of(spline, branch, sections=sections, max_angle=0.05)
    assert track.branches
    chunks = track.chunks()[::-1]
    for chunk, together in zip(chunks, build_meshes(chunks, detail), strict=True):
        assert_same_mesh(together, next(build_meshes([chunk], detail)))


def test_a_distant_tube_is_shaded_round_although_it_has_lost_points():
    mesh = road_of(track_of(poly(NORTH), profile=TUBE), Detail.LOD2)
    inward = ((0, 0, 8) - mesh.vertices[mesh.triangles.ravel()]) * (1, 0, 1)
    inside = np.repeat(mesh.surfaces == Surface.DECK, 3)
    assert degrees_between(mesh.normals, inward)[inside].max() < 0.01


@given(
    st.lists(
        st.builds(
            Section,
            spline=st.just(0),
            start=st.sampled_from([0, 0.004, 1, 2, 2.5, 3]),
            end=st.sampled_from([0, 0.01, 1, 2, 3]),
            profile=st.sampled_from([None, *TRUE_SECTIONS]),
            walls=st.sampled_from([None, (0, 0), (3, 0.1)]),
            facing=st.sampled_from([None, *(Facing(o, (5, 5, 20)) for o in Orientation)]),
            gap=st.booleans(),
            blend=st.sampled_from([1, 40, 1000]),
        ),
        max_size=3,
    ),
    st.booleans(),
)
def test_sections_overlap_in_any_way(sections, closed):
    spline = smooth([(0, 0, 0), (80, 0, 5), (80, 80, 10), (0, 80, 0)], closed)
    track = track_of(spline, sections=sections, tolerance=0.3)
    for detail in (Detail.LOD0, Detail.COLLISION):
        mesh = road_of(track, detail)
        assert np.isfinite(mesh.vertices).all()
        assert np.isfinite(mesh.normals).all()
