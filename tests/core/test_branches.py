from itertools import pairwise

import numpy as np
import pytest

from momentum_addon.track.curve.chaining import join_pieces
from momentum_addon.track.curve.spline import Spline
from momentum_addon.track.layers.mesher.mesh import join
from momentum_addon.track.layers.mesher.meshing import Detail, build_meshes
from momentum_addon.track.profile.profiles import Profile, ProfileKind
from momentum_addon.track.ribbon.settings import Section
from support.rays import corners_near, hits
from support.shapes import branch_beside, circle, named, poly, ribbon_of, smooth, straight, track_of


def crossings(corners, point, direction):
    """Distances along a line to the faces that look back along it."""
    near = corners[(np.linalg.norm(corners - point, axis=2).min(axis=1) < 40)]
    a, b, c = np.moveaxis(near - point, 1, 0)
    sides = np.array([np.cross(p, q) @ direction for p, q in ((a, b), (b, c), (c, a))])
    hit = (sides < 0).all(axis=0)
    normal = np.cross(b - a, c - a)[hit]
    return np.sort((a[hit] * normal).sum(axis=1) / (normal @ direction))


@pytest.mark.parametrize("detail", [Detail.LOD0, Detail.LOD2])
@pytest.mark.parametrize(("degrees", "out"), [(0, 60), (20, -70), (80, 90)])
def test_decks_meet_with_no_step_hole_wall_or_flicker(degrees, out, detail):
    main = named("circuit-5km")
    track = track_of(main, branch_beside(ribbon_of(main), 2200, 2600, out, degrees, lift=8))
    (branch,) = track.branches
    mesh = join(build_meshes(track.chunks(), detail))
    corners, path = mesh.vertices[mesh.triangles], track.paths[1]
    for junction in (branch.fork, branch.merge):
        stations = np.arange(junction.rows[0] + 0.13, junction.rows[1], 0.47)
        rows = path.at(stations)
        for lateral in (-5.3, 0.1, 5.3):
            hits = [
                crossings(corners, point, -up)
                for point, up in zip(rows.position + lateral * rows.binormal, rows.up, strict=True)
            ]
            hits = [found[np.abs(found) < 3] for found in hits]
            assert all(len(found) for found in hits), "a hole"
            assert np.abs(np.diff([found[0] for found in hits])).max() < 0.04, "a step or a wall"
            assert all((np.diff(found) > 1e-3).all() for found in hits), "two faces in one plane"


def test_walls_open_only_at_the_fork_and_the_merge_and_on_that_side():
    main = straight(1000)
    road = track_of(main, branch_beside(ribbon_of(main), 300, 700, 60, 30)).main
    left, right = road.opening.T
    assert not left.any()
    opened = road.distance[right > 0]
    assert ((abs(opened - 315) < 25) | (abs(opened - 685) < 25)).all()
    assert (opened < 500).sum() > 20 < (opened > 500).sum()


def test_a_branch_drawn_backward_is_the_same_branch():
    main = circle(400)
    branch = branch_beside(ribbon_of(main), 300, 700, 60)
    forward, backward = (track_of(main, spline).paths[1] for spline in (branch, branch.reversed()))
    assert np.allclose(forward.position, backward.position, atol=1e-6)


def test_a_branch_may_leave_another_branch_or_come_first():
    main = circle(600)
    first = branch_beside(ribbon_of(main), 300, 1300, 150, 20)
    second = branch_beside(track_of(main, first).paths[1], 350, 750, 70, 20)
    track = track_of(second, first, main)
    assert [(b.fork.parent, b.merge.parent) for b in track.branches] == [(0, 0), (1, 1)]
    assert not track.findings


@pytest.mark.parametrize(
    ("branch", "sections", "cause"),
    [
        (smooth([(0, 300, 0), (60, 500, 0), (40, 700, 0)]), [], "last end is not on the track"),
        (smooth([(0, 300, 0), (5, 500, 0), (0, 700, 0)]), [], "never gets clear"),
        (smooth([(0, 300, 0), (4, 400, 40), (60, 500, 40), (0, 700, 0)]), [], "climbs or drops"),
        (
            smooth([(0, 300, 0), (60, 500, 0), (0, 700, 0)]),
            [Section(0, 0, 1, Profile(ProfileKind.TUBE))],
            "flat",
        ),
    ],
)
def test_a_spline_that_cannot_join_says_why_and_is_still_built(branch, sections, cause):
    track = track_of(straight(1000), branch, sections=sections)
    assert (len(track.paths), track.branches, track.main.opening.any()) == (2, (), False)
    assert [p.code for p in track.findings if cause in p.message] == ["branch"]


def pieces_of(spline, *cuts):
    values = np.vstack([spline.values, spline.values[:1]])
    return [Spline.from_values(values[a : b + 1], False) for a, b in pairwise(cuts)]


def test_pieces_join_whatever_their_order_and_direction():
    whole = named("circuit-5km")
    a, b, c, d = pieces_of(whole, 0, 5, 11, 16, 22)
    (joined,) = join_pieces([a, c.reversed(), d, b.reversed()], reach=1.0)
    start = np.linalg.norm(joined.points - whole.points[0], axis=1).argmin()
    assert joined.closed
    assert np.allclose(np.roll(joined.values, -start, axis=0), whole.values, atol=1e-3)


def test_a_piece_that_does_not_fit_is_kept():
    near, far = poly([(0, 103, 0), (0, 200, 0)]), poly([(500, 0, 0), (600, 0, 0)])
    chains = join_pieces([straight(100), far, near], reach=8.0)
    assert [chain.points[:, 1].tolist() for chain in chains] == [[0, 101.5, 200], [0, 0]]


@pytest.mark.parametrize("detail", [Detail.LOD0, Detail.COLLISION])
@pytest.mark.parametrize("degrees", [0, 3, 60])
def test_no_wall_stands_in_either_road_of_a_fork_and_none_is_missing(degrees, detail):
    main = straight(1000)
    track = track_of(main, branch_beside(ribbon_of(main), 200, 800, 40, degrees))
    stop = track.branches[0].fork.rows[1]
    rows = track.paths[1].at(np.linspace(10.3, stop - 0.3, 600))
    corners = corners_near(track, detail, rows.position[300], stop / 2 + 20)
    eyes = rows.position + 0.7 * rows.up
    for side in (-1, 1):
        meters, _, _ = hits(corners, eyes, side * rows.binormal)
        ends = eyes + side * rows.binormal * np.minimum(meters, 7.95)[:, None]
        assert (meters[ends[:, 0] > 7.9] > 7.95).all(), "a wall stands in the branch"
        is_walled = (eyes + side * 8 * rows.binormal)[:, 0] > 8.05
        assert (meters[is_walled] < 8.05).all(), "a wall is missing"
