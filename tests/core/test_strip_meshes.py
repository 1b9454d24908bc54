"""A strip's mesh lies just over the road's, at every level of detail."""

import numpy as np
import pytest

from momentum_addon.track.layers.mesher.mesh import join
from momentum_addon.track.layers.mesher.meshing import LOD_STEP, Detail, build_meshes
from momentum_addon.track.layers.strips import StripLayer, strips_beneath
from momentum_addon.track.ribbon.settings import Section
from support.shapes import (
    HALF_PIPE,
    OUTER_PIPE,
    TUBE,
    branch_beside,
    circle,
    named,
    ribbon_of,
    straight,
    track_of,
)
from support.strips import strip, stripped


def mesh_of(track, number=0, detail=Detail.LOD0):
    layer = StripLayer(number)
    return join(layer.build(layer.stretches(track, track.chunks()), detail))


def area(mesh):
    a, b, c = np.moveaxis(mesh.vertices[mesh.triangles], 1, 0)
    return np.linalg.norm(np.cross(b - a, c - a), axis=1).sum() / 2


def heights(mesh, under, count=250):
    """Of random points of a mesh over the front of another, by casting rays along its normals."""
    chance = np.random.default_rng(0)
    chosen, weights = (
        chance.integers(len(mesh.triangles), size=count),
        chance.dirichlet([1] * 3, count),
    )
    points = np.einsum("nk,nkx->nx", weights, mesh.vertices[mesh.triangles[chosen]])
    ups = np.einsum("nk,nkx->nx", weights, mesh.normals.reshape(-1, 3, 3)[chosen])
    corners = under.vertices[under.triangles]
    low, high, found = corners.min(axis=1) - 2, corners.max(axis=1) + 2, []
    for point, up in zip(points, ups, strict=True):
        a, b, c = np.moveaxis(corners[((low < point) & (point < high)).all(axis=1)], 1, 0)
        normal = np.cross(b - a, c - a)
        faces = normal @ up > 0.7 * np.linalg.norm(normal, axis=1)
        a, b, c, normal = a[faces], b[faces], c[faces], normal[faces]
        height = ((point - a) * normal).sum(axis=1) / (normal @ up)
        foot = point - height[:, None] * up
        sides = [
            (np.cross(q - p, foot - p) * normal).sum(axis=1) for p, q in ((a, b), (b, c), (c, a))
        ]
        found += sorted(height[np.min(sides, axis=0) >= 0], key=abs)[:1]
    assert len(found) > 0.9 * count
    return np.array(found)


def pipes():
    return track_of(
        circle(120),
        sections=[
            Section(0, 2, 4, HALF_PIPE),
            Section(0, 6, 8, TUBE),
            Section(0, 10, 11, OUTER_PIPE),
        ],
    )


def forked():
    main = circle(300, tilt=[0.15] * 16)
    return track_of(main, branch_beside(ribbon_of(main), 200, 500, -40))


LAYOUTS = {
    "loop": lambda: stripped(track_of(named("loop-offset")), strip(0, 99, -0.9, 0.9)),
    "corkscrew": lambda: stripped(track_of(named("corkscrew")), strip(0, 99, -0.9, 0.9)),
    "pipes": lambda: stripped(pipes(), strip(1, 9, -0.8, 0.7)),
    "branch": lambda: stripped(forked(), strip(0, 2, -0.9, 0.9, spline=1)),
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_the_road_never_shows_through(name):
    track = LAYOUTS[name]()
    for detail in StripLayer.details:
        over = heights(mesh_of(track, 0, detail), join(build_meshes(track.chunks(), detail)))
        assert over.min() > 0.005
        assert over.max() < 3 * track.settings.tolerance * LOD_STEP**detail + 0.01


def test_a_later_strip_lies_over_an_earlier():
    track = stripped(pipes(), strip(1, 9, -0.8, 0.7), strip(1.5, 8, -0.33, 0.41), strip(12, 13))
    for detail in StripLayer.details:
        assert heights(mesh_of(track, 1, detail), mesh_of(track, 0, detail)).min() > 0.003
    assert mesh_of(track, 2).vertices[:, 2].max() < 0.04  # it overlaps neither


def test_a_strip_lies_over_the_earlier_ones_that_share_road_with_it():
    strips = [
        strip(7, 1),  # across the seam
        strip(0.5, 2, right=0.0),
        strip(1.5, 3, left=0.0),  # beside the last
        strip(3, 4),  # end to end with the last
        strip(0.7, 0.8, left=0.2, right=0.2),  # of no width
        strip(0.7, 0.8, spline=5),  # on no path
        strip(0, 0),  # the whole lap
    ]
    track = stripped(track_of(circle(100, count=8)), *strips)
    assert strips_beneath(track) == [[], [0], [], [], [], [], [0, 1, 2, 3]]
    assert strips_beneath(track_of(circle(100))) == []


def test_it_covers_its_share_across_the_seam_and_stops_at_a_gap():
    track = track_of(circle(200), sections=[Section(0, 1, 2, gap=True)])
    mesh = mesh_of(stripped(track, strip(14, 3, 0.0, 0.5)))
    assert area(mesh) == pytest.approx(np.pi * (204**2 - 200**2) * 4 / 16, rel=0.005)
    assert (mesh.normals[:, 2] > 0.999).all()
    turned = np.arctan2(*mesh.vertices.T[1::-1]) * 8 / np.pi
    assert not ((turned > 1.001) & (turned < 1.999)).any()


def test_on_a_branch_it_stops_at_the_edge_of_the_main_line():
    track = stripped(forked(), strip(0, 2, spline=1))
    lateral = track.main.project(mesh_of(track).vertices)[2][:, 0]
    assert lateral.max() == pytest.approx(-8.0, abs=0.02)


def test_a_straight_takes_few_triangles_and_one_that_covers_nothing_none():
    track = stripped(
        track_of(straight(640)), strip(0, 1), strip(0, 1, 0.3, 0.3), strip(0, 1, spline=4)
    )
    assert [len(mesh_of(track, number).triangles) for number in (1, 2)] == [0, 0]
    assert 0 < len(mesh_of(track).triangles) < 250
