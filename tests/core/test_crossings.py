"""Marked crossings: their meshes, their refusals and their edits."""

from math import cos, radians, sin

import numpy as np
import pytest

from momentum_addon.common.memo import Memo
from momentum_addon.track.build import build_track
from momentum_addon.track.layers.mesher.mesh import join
from momentum_addon.track.layers.mesher.meshing import Detail, build_meshes
from momentum_addon.track.layers.modules.pieces import Side
from momentum_addon.track.layers.modules.runs import in_the_way
from momentum_addon.track.profile.outline import Surface
from momentum_addon.track.ribbon.settings import Section, TrackSettings
from support.crossings import NORTH, TRACKS, across, built, eight, marked
from support.rays import corners_near, hits
from support.shapes import TUBE, TUNNEL, assert_same_mesh, track_of

MARK = Section(0, 0.48, 0.52, crossing=True)
DOWN = np.array([0.0, 0.0, -1.0])


def outside_roads(track, points):
    """Meters by which each point is outside the nearer deck of the first crossing, and that deck's
    height there. It goes by the rows alone, from above."""
    found = []
    for road in track.crossings[0].roads:
        rows = track.paths[road.path].excerpt(road.start - 60, road.stop + 60)
        _, there, local = rows.project(points)
        deck = there.position + local[:, :1] * there.binormal
        found.append((np.abs(local[:, 0]) - there.width / 2, deck[:, 2]))
    (first, second), heights = np.swapaxes(found, 0, 1)
    return np.minimum(first, second), np.where(first < second, *heights)


def middle_of(track):
    road = track.crossings[0].parent
    return track.paths[road.path].position[road.middle]


def points_over(track, count=1500):
    """Half of them are within 0.6 m of an edge."""
    chance, points = np.random.default_rng(0), []
    for road in track.crossings[0].roads:
        rows = track.paths[road.path].excerpt(road.start - 2, road.stop + 2)
        rows = rows.at(chance.uniform(0, len(rows) - 1, count // 2))
        lateral = rows.width / 2 * chance.uniform(-1, 1, len(rows))
        edge = np.sign(lateral) * (rows.width / 2 + chance.uniform(-0.1, 0.5, len(rows)))
        lateral[::2] = edge[::2]
        points.append(rows.position + lateral[:, None] * rows.binormal)
    return np.vstack(points)


@pytest.mark.parametrize("detail", [Detail.LOD0, Detail.LOD2, Detail.COLLISION])
@pytest.mark.parametrize("name", TRACKS)
def test_the_deck_has_no_hole_step_wall_or_flicker_and_walls_stand_round_it(name, detail):
    track = built(name)
    assert [finding.code for finding in track.findings] in ([], ["branch"])
    points = points_over(track)
    corners = corners_near(track, detail, middle_of(track), 100)
    outside, deck = outside_roads(track, points)
    first, second, _ = hits(corners, points - 5 * DOWN, DOWN)
    top, on_deck = points[:, 2] + 5 - first - deck, outside < -0.1
    assert np.abs(top[on_deck]).max() < 0.03
    if detail is not Detail.COLLISION:
        is_hit = np.isfinite(first)
        assert (second[is_hit] - first[is_hit]).min() > 1e-4
        assert np.abs(top[(outside > 0.12) & (outside < 0.3)] - 1.5).max() < 0.05

    # From anywhere on the deck, a level ray stops at a wall's face, on the edge of a deck.
    turns = np.linspace(0, 400, on_deck.sum())
    ways, eyes = np.column_stack([np.cos(turns), np.sin(turns), 0 * turns]), points[on_deck]
    front, _, back = hits(corners, eyes - 0.7 * DOWN, ways)
    steps = eyes[:, None] + ways[:, None] * np.arange(0.25, 4.1, 0.25)[:, None]
    gone = outside_roads(track, steps.reshape(-1, 3))[0].reshape(len(eyes), -1).max(axis=1) > 0.06
    assert gone.sum() > 30
    assert (front[gone] < np.minimum(back[gone], 4)).all()
    ends = (eyes + ways * front[:, None].clip(0, 4))[front < 4]
    assert np.abs(outside_roads(track, ends)[0]).max() < 0.1


@pytest.mark.parametrize("degrees", [90, 25])
def test_no_lit_edge_runs_across_either_road(degrees):
    mesh = join(build_meshes(marked(NORTH, across(degrees)).chunks()))
    lit = mesh.vertices[mesh.triangles[np.isin(mesh.surfaces, (Surface.EDGE, Surface.RAIL))]]
    rights = np.array([(1, 0, 0), (cos(radians(degrees)), -sin(radians(degrees)), 0)])
    assert np.abs(lit.mean(axis=1) @ rights.T).min() > 8 - 0.36


@pytest.mark.parametrize("walls", [((3, 0), (0.5, 2)), ((0, 0), (0, 0))])
def test_a_wall_that_meets_a_lower_one_has_a_closed_end(walls):
    sections = [MARK, *(Section(spline, 0, 1, walls=own) for spline, own in enumerate(walls))]
    track = track_of(NORTH, across(50), sections=sections)
    corners, chance = corners_near(track, Detail.LOD0, (0, 0, 0), 30), np.random.default_rng(0)
    along = 8.2 / sin(radians(50)) * np.array([(0, 1, 0), (sin(radians(50)), cos(radians(50)), 0)])
    miters = np.array([(1, 1), (1, -1), (-1, 1), (-1, -1)]) @ along
    aims = miters.repeat(400, axis=0) + chance.uniform((-0.4, -0.4, 0), (0.4, 0.4, 3), (1600, 3))
    eyes = aims + chance.uniform((-5, -5, 4), (5, 5, 5), aims.shape)
    front, _, back = hits(
        corners, eyes, (aims - eyes) / np.linalg.norm(aims - eyes, axis=1)[:, None]
    )
    assert np.isfinite(front).sum() > 800
    assert (front <= back + 0.02).all()  # the groove is that wide
    first, second, _ = hits(corners, aims - 5 * DOWN, DOWN)
    assert not (second < first + 1e-4).any()


@pytest.mark.parametrize(
    ("splines", "sections", "cause"),
    [
        ([across(60, 5)], [], "5.0 m apart in height"),
        ([across(10)], [], "angle between them is"),
        ([across(90, tilt=[0.5, 0.5])], [], "tilted 29°"),
        ([across(90)], [Section(1, 0, 1, TUBE)], "flat"),
        ([across(90)], [Section(1, 0, 1, TUNNEL)], "tunnel"),
        ([across(90)], [Section(0, 0.49, 0.5, gap=True)], "no gap"),
        ([across(90, reach=(-400, 10))], [], "ends before"),
        ([across(90, east=200)], [], "No other road"),
        ([], [], "No other road"),
    ],
)
def test_a_mark_that_makes_no_crossing_says_why_and_changes_nothing(splines, sections, cause):
    track = track_of(NORTH, *splines, sections=[MARK, *sections])
    (found,) = (finding for finding in track.findings if finding.code == "crossing")
    assert cause in found.message
    assert abs(found.distance - 400) < 2
    plain = track_of(NORTH, *splines, sections=sections)
    assert [c.key for c in track.chunks()] == [c.key for c in plain.chunks()]


@pytest.mark.parametrize("slid", [-110, 60])
def test_a_mark_follows_the_nearest_crossing_that_has_slid_out_of_it(slid):
    track = track_of(NORTH, across(90, east=slid), across(90, east=114), sections=[MARK])
    (crossing,) = track.crossings
    assert {road.path for road in crossing.roads} == {0, 1}


def test_crossings_in_a_row_are_made_unless_they_overlap_or_leave_no_room():
    def made(*roads):
        track = track_of(NORTH, *roads, sections=[Section(0, 0, 1, crossing=True)])
        return len(track.crossings), [f.message for f in track.findings if f.code == "crossing"]

    assert made(across(90), across(90, 0.5, east=30), across(90, 9, east=-90)) == (2, [])
    count, (message,) = made(across(90), across(90, east=18))
    assert count == 1
    assert "too near" in message
    # Each of the first two roads is held by a crossing 26 m away, so neither can come to the other.
    beside = NORTH.moved((26, 0, 1.5))
    marks = [Section(spline, 0.48, 0.5, crossing=True) for spline in (2, 3)]
    roads = NORTH, across(90, 1.5), across(90, east=26), beside
    track = track_of(*roads, sections=[*marks, MARK])
    assert len(track.crossings) == 2
    assert sum("to one level" in finding.message for finding in track.findings) == 1


@pytest.mark.parametrize(
    "marks", [[(15.9, 0.1)], [(7.9, 8.1)], [(7, 8)], [(3, 3)], [(15.9, 0.1), (7.9, 8.1)]]
)
def test_the_mark_may_be_on_either_road_or_on_both(marks):
    track = track_of(eight(0.4), sections=[Section(0, *ends, crossing=True) for ends in marks])
    (crossing,) = track.crossings
    first, second = (track.main.position[road.middle] for road in crossing.roads)
    assert not track.findings
    assert abs(first[2] - second[2]) < 0.002


def test_the_road_with_less_to_climb_gives_way_and_only_nearby():
    splines = NORTH, across(90, slope=0.1)
    track, plain = marked(*splines), track_of(*splines)
    assert np.array_equal(track.paths[1].position, plain.paths[1].position)
    assert np.allclose(track.main.up[400], plain.paths[1].up[400], atol=1e-6)
    assert np.array_equal(track.main.up[:250], plain.main.up[:250])


@pytest.mark.parametrize("point", [0, 1, 4, 8])
def test_an_edit_gives_what_a_full_build_does_and_a_far_one_leaves_the_crossing(point):
    spline, memo = eight(0.6, size=(1500, 700)), Memo()
    arguments = TrackSettings(), [Section(0, 15.95, 0.05, crossing=True)]
    before = build_track([spline], *arguments, memo=memo)
    memo.forget_unused()
    edited = spline.moved((np.arange(16) == point)[:, None] * (1.0, 0.5, 0.3))
    after, full = build_track([edited], *arguments, memo=memo), build_track([edited], *arguments)
    assert np.array_equal(after.main.table, full.main.table)
    assert [chunk.key for chunk in after.chunks()] == [chunk.key for chunk in full.chunks()]
    near = [[c for c in t.chunks() if c.block.rows.junction.any()] for t in (before, after, full)]
    assert_same_mesh(*(join(build_meshes(chunks)) for chunks in near[1:]))
    assert ([c.block for c in near[0]] == [c.block for c in near[1]]) == (point == 4)


def test_barriers_leave_the_opening_free():
    track = built("square")
    for path in track.paths:
        for side in (Side.LEFT, Side.RIGHT):
            spans = in_the_way(track, path, side, 0.5, Memo())
            assert np.allclose(path.distance[[spans.min(), spans.max() + 1]], (392, 408), atol=1)
            assert len(spans) == np.ptp(spans) + 1
