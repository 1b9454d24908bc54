from itertools import pairwise

import numpy as np
import pytest

from momentum_addon.track.layers.mesher.meshing import Detail, build_meshes
from momentum_addon.track.profile.outline import Surface
from momentum_addon.track.ribbon.settings import Section, UvMapping
from support import reference, uvs
from support.shapes import (
    CAGE,
    HALF_PIPE,
    OUTER_PIPE,
    TUBE,
    TUNNEL,
    circle,
    named,
    smooth,
    straight,
    track_of,
)

NEAR = 0.05  # m
EVERY = tuple(Surface)
FIT = {"mapping": UvMapping(10.0, spans_width=True), "textured": EVERY}
SWELLING = smooth(
    [(0, 0, 0), (0, 60, 3), (30, 100, 10), (80, 110, 5)],
    tilt=[0, 0.2, -0.2, 0],
    radius=[0.5, 1.1, 0.6, 0.8],
)
SHAPES = {
    "flat": {},
    "half-pipe": {"profile": HALF_PIPE},
    "tube": {"profile": TUBE},
    "outer pipe": {"sections": [Section(0, 1.3, 1.7, profile=OUTER_PIPE)]},
    "blends": {"sections": [Section(0, 1.3, 1.7, profile=HALF_PIPE, walls=(0, 3))]},
}


def built(track, detail=Detail.LOD0):
    return list(zip(track.chunks(), build_meshes(track.chunks(), detail), strict=True))


def worst(track, **mapping):
    return max(uvs.strays(chunk, mesh, **mapping).max() for chunk, mesh in built(track))


def corners_of(mesh, surface):
    chosen = (mesh.surfaces == surface).repeat(3)
    return mesh.vertices[mesh.triangles.ravel()][chosen], mesh.uvs[chosen]


@pytest.mark.parametrize("name", reference.NAMES)
def test_uvs_are_within_5_cm_of_true_on_every_curve(name):
    assert worst(track_of(named(name))) < NEAR


@pytest.mark.parametrize("shape", SHAPES)
def test_uvs_are_within_5_cm_of_true_as_the_width_and_the_profile_change(shape):
    assert worst(track_of(SWELLING, **SHAPES[shape])) < NEAR


def test_the_measurement_finds_uvs_that_stray():
    assert worst(track_of(named("corkscrew"), uv_tolerance=0.0)) > 3 * NEAR


def test_straight_uvs_cost_few_rings():
    fewest, straight_uvs = (
        sum(mesh.rings for _, mesh in built(track_of(named("circuit-5km"), **settings)))
        for settings in ({"uv_tolerance": 0.0}, {})
    )
    assert straight_uvs < 1.05 * fewest


@pytest.mark.parametrize("shape", ["flat", "half-pipe", "tube"])
def test_a_fitted_texture_follows_the_width(shape):
    track = track_of(SWELLING, **SHAPES[shape], **FIT)
    assert worst(track, spanned=True) < NEAR


@pytest.mark.parametrize("detail", [Detail.LOD0, Detail.LOD2])
@pytest.mark.parametrize("profile", [HALF_PIPE, CAGE, TUNNEL])
def test_each_fitted_surface_runs_from_0_to_1(profile, detail):
    ((_, mesh),) = built(track_of(circle(30), profile=profile, **FIT), detail)[:1]
    for surface in Surface:
        u = corners_of(mesh, surface)[1][:, 0]
        assert (u.min(), u.max()) == pytest.approx((0, 1), abs=1e-4), surface


def test_fitted_edges_run_outward_and_walls_upward():
    ((_, mesh),) = built(track_of(straight(100), **FIT))
    points, uv = corners_of(mesh, Surface.DECK)
    assert uv[:, 0] == pytest.approx(0.5 + points[:, 0] / 15.3)
    points, uv = corners_of(mesh, Surface.EDGE)
    assert uv[:, 0] == pytest.approx((np.abs(points[:, 0]) - 7.65) / 0.35)
    points, uv = corners_of(mesh, Surface.WALL)
    inner = (np.abs(np.abs(points[:, 0]) - 8) < 1e-6) & (np.abs(points[:, 1] - 50) < 49)
    inner &= points[:, 2] >= 0
    assert inner.any() and uv[inner, 0] == pytest.approx(points[inner, 2] / (0.85 * 1.5))


def test_a_fitted_deck_has_no_seam_where_a_blend_ends():
    section = Section(0, 0.4, 0.6, profile=HALF_PIPE)
    meshes = [mesh for _, mesh in built(track_of(straight(200), sections=[section], **FIT))]
    points, uv = map(np.vstack, zip(*(corners_of(m, Surface.DECK) for m in meshes), strict=True))
    _, first, same = np.unique(points.round(6), axis=0, return_index=True, return_inverse=True)
    assert uv[:, 0] == pytest.approx(uv[first[same.ravel()], 0], abs=1e-3)


@pytest.mark.parametrize("tile", [0.7, 7.0, 50.0])
def test_tiles_run_on_across_chunks_and_round_the_lap_at_one_size(tile):
    splits = [(0, 2.0), (0, 2.03), (0, 9.5)]
    track = track_of(named("trefoil"), splits=splits, mapping=UvMapping(tile), textured=EVERY)
    ends = []
    for chunk, mesh in built(track):
        u, v = corners_of(mesh, Surface.DECK)[1].T
        assert chunk.block.length / np.ptp(v) == pytest.approx(tile, rel=0.051)
        assert np.ptp(u) * tile == pytest.approx(15.3)
        ends.append((v.min(), v.max()))
    jumps = np.array([after[0] - before[1] for before, after in pairwise(ends + ends[:1])])
    assert np.abs(jumps - jumps.round()).max() < 1e-5


def test_long_tiles_leave_an_edit_local():
    spline, settings = named("circuit-50km"), {"mapping": UvMapping(30.0), "textured": EVERY}
    shift = np.zeros_like(spline.points)
    shift[7] = (20.0, 5.0, 3.0)
    before, after = (track_of(each, **settings).chunks() for each in (spline, spline.moved(shift)))
    assert 0 < len({chunk.key for chunk in after} - {chunk.key for chunk in before}) < 16


def test_the_mapping_reaches_only_the_surfaces_and_the_stretch_that_have_a_material():
    section = Section(0, 0.25, 0.5, textured=(Surface.DECK,))
    place = {"sections": [section], "splits": [(0, 0.25), (0, 0.5)]}
    plain = built(track_of(straight(240), **place))
    fitted = built(track_of(straight(240), **place, mapping=FIT["mapping"]))
    changed = [
        (number, surface)
        for number, ((_, old), (_, new)) in enumerate(zip(plain, fitted, strict=True))
        for surface in Surface
        if not np.array_equal(corners_of(old, surface)[1], corners_of(new, surface)[1])
    ]
    assert changed == [(1, Surface.DECK)]
    assert [old.key != new.key for (old, _), (new, _) in zip(plain, fitted, strict=True)] == [
        0,
        1,
        0,
    ]
