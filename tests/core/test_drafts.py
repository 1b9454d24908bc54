"""A draft has the road's shape at a steady cost, and an edit's work is foreseen."""

from dataclasses import replace

import numpy as np
import pytest

from momentum_addon.common.memo import Memo
from momentum_addon.track.build import build_track
from momentum_addon.track.drafts.changes import (
    RoadInputs,
    changed_blocks,
    every_block,
    is_comparable,
    turn_between,
)
from momentum_addon.track.drafts.meshing import LEFT_OUT, Portion, draft_meshes, draft_paths
from momentum_addon.track.layers.mesher.mesh import join
from momentum_addon.track.layers.mesher.meshing import build_meshes
from momentum_addon.track.profile.outline import Surface
from momentum_addon.track.ribbon.settings import Facing, Orientation, Section, TrackSettings
from support.reference import distance_to_triangles
from support.shapes import CAGE, HALF_PIPE, OUTER_PIPE, TUBE, TUNNEL, circle, named

RING = circle(150, count=8, tilt=np.linspace(0, 0.4, 8))


def inputs_of(*splines, sections=(), **settings):
    return RoadInputs(splines, TrackSettings(**settings), sections)


def drafted(inputs, portions=(), count=1, built=None):
    paths = draft_paths(inputs, every_block(built or build_track(*inputs)), Memo())
    return draft_meshes(paths, portions, count)


def area_vectors(corners):
    """Of triangles or quads."""
    return np.cross(corners[:, 2] - corners[:, 0], corners[:, -1] - corners[:, 1]) / 2


def deck_area(corners, surfaces):
    return np.linalg.norm(area_vectors(corners[surfaces == Surface.DECK]), axis=1).sum()


@pytest.mark.parametrize(
    "inputs",
    [
        inputs_of(RING, walls=(0.5, 4), width=22),
        inputs_of(RING, profile=CAGE),
        inputs_of(RING, profile=OUTER_PIPE, tolerance=0.1),
        inputs_of(RING, facing=Facing(Orientation.TOWARD, (0, 0, 90))),
        inputs_of(
            RING,
            tolerance=0.1,
            sections=[
                Section(0, 7.5, 0.5, profile=TUBE),
                Section(0, 2, 2.5, gap=True),
                Section(0, 3, 4, profile=HALF_PIPE),
                Section(0, 5, 5.5, profile=TUNNEL),
                Section(0, 6, 7, rolls=1),
            ],
        ),
    ],
    ids=["walls", "cage", "outer pipe", "facing", "sections"],
)
def test_a_draft_lies_on_the_road_and_covers_it(inputs):
    track = build_track(*inputs)
    road, (draft,) = join(build_meshes(track.chunks())), drafted(inputs, built=track)
    real, quads = road.vertices[road.triangles], draft.vertices[draft.quads]
    assert distance_to_triangles(draft.vertices[::97], real).max() < 0.3
    assert deck_area(quads, draft.surfaces) == pytest.approx(
        deck_area(real, road.surfaces), rel=0.02
    )
    has_area = np.linalg.norm(area_vectors(quads), axis=1) > 1e-6
    assert set(draft.surfaces[has_area].tolist()) == set(road.surfaces.tolist())


def test_a_deck_faces_up_and_its_uvs_are_in_tiles():
    (draft,) = drafted(inputs_of(circle(400)))
    is_deck = draft.surfaces == Surface.DECK
    areas = area_vectors(draft.vertices[draft.quads[is_deck]])
    uvs = np.pad(draft.uvs.reshape(-1, 4, 2)[is_deck], ((0, 0), (0, 0), (0, 1)))
    assert (areas[:, 2] > 0).all()
    assert area_vectors(uvs)[:, 2] * 4**2 == pytest.approx(areas[:, 2], rel=0.03)


def test_portions_share_the_road_at_their_very_ends():
    portions = [Portion(0, 15, 2.5, 1), Portion(0, 4, 8, LEFT_OUT)]
    meshes = drafted(inputs_of(circle(400)), portions, count=2)
    areas = [deck_area(mesh.vertices[mesh.quads], mesh.surfaces) for mesh in meshes]
    segment = 2 * np.pi * 400 / 16 * (16 - 2 * 0.35)
    assert np.divide(areas, segment) == pytest.approx([8.5, 3.5], abs=0.01)


def test_a_road_ten_times_as_long_has_no_larger_a_draft():
    short, long = (drafted(inputs_of(named(f"circuit-{km}km")))[0] for km in (5, 50))
    assert len(long.quads) < 1.5 * len(short.quads)


def raised(spline, point):
    lift = np.zeros_like(spline.points)
    lift[point, 2] = 5
    return spline.moved(lift)


@pytest.mark.parametrize(
    "edit",
    [
        lambda spline, tube: (raised(spline, 0), tube),
        lambda spline, tube: (raised(spline, 7), tube),
        lambda spline, tube: (spline, replace(tube, end=12.5)),
        lambda spline, tube: (spline, replace(tube, walls=(3, 3))),
    ],
)
def test_the_blocks_that_a_local_edit_changes_are_foreseen(edit):
    spline, section = circle(800), Section(0, 10, 12, profile=HALF_PIPE)
    edited, changed = edit(spline, section)
    old, new = inputs_of(spline, sections=[section]), inputs_of(edited, sections=[changed])
    track = build_track(*old)
    kept = {block.key for block in build_track(*new).main.blocks}
    is_changed = np.array([block.key not in kept for block in track.main.blocks])
    foreseen = changed_blocks(track, old, new)[track.main]
    assert is_changed.any() and (foreseen >= is_changed).all()
    assert foreseen.sum() <= is_changed.sum() + 2


def test_a_local_draft_has_the_sections_near_it_and_no_others():
    spline = circle(800)
    sections = [Section(0, 15.2, 0.1, profile=HALF_PIPE), Section(0, 7, 8, profile=TUBE)]
    old, new = (inputs_of(own, sections=sections) for own in (spline, raised(spline, 1)))
    (path,) = draft_paths(new, changed_blocks(build_track(*old), old, new), Memo())
    kinds = {profile.kind for blend in path.profiles for profile in blend}
    assert HALF_PIPE.kind in kinds and TUBE.kind not in kinds


def test_a_local_draft_leaves_a_distant_gap_open():
    spline, sections = circle(800), [Section(0, 7, 8, gap=True)]
    old, new = (inputs_of(own, sections=sections) for own in (spline, raised(spline, 1)))
    (path,) = draft_paths(new, changed_blocks(build_track(*old), old, new), Memo())
    assert len(path.gaps) == 1


def test_a_tubes_draft_meets_the_road_and_compiles_distant_road_once():
    spline, memo = circle(800), Memo()
    old = inputs_of(spline, profile=TUBE)
    track, paths = build_track(*old), []
    for new in (inputs_of(raised(own, 1), profile=TUBE) for own in (spline, raised(spline, 1))):
        paths += draft_paths(new, changed_blocks(track, old, new), memo, old)
    beyond = np.array([3.0, 8.0, 15.0])
    was, now = (path.at(path.center.stations(beyond)).up for path in (track.main, paths[1]))
    assert now == pytest.approx(was, abs=1e-4)
    shared = set(paths[0].blocks) & set(paths[1].blocks)
    assert sum(block.length for block in shared) > track.main.length / 2


def test_a_setting_or_every_point_changes_every_block():
    old = inputs_of(RING)
    track = build_track(*old)
    for new in (inputs_of(RING, width=17), inputs_of(RING.transformed(1.1 * np.eye(3)))):
        assert changed_blocks(track, old, new)[track.main].all()
    assert not changed_blocks(track, old, inputs_of(RING))
    assert not is_comparable(old, inputs_of(circle(150, count=9)))


def test_only_a_turn_about_the_vertical_or_a_tolerance_keeps_the_shape():
    old, cos, sin = inputs_of(RING), np.cos(0.3), np.sin(0.3)
    turn = np.array([(cos, -sin, 0), (sin, cos, 0), (0, 0, 1)])
    assert turn_between(old, inputs_of(RING.transformed(turn))) == pytest.approx(0.3)
    assert turn_between(old, inputs_of(RING, tolerance=0.5)) == pytest.approx(0)
    for matrix in (turn[::-1, ::-1], 1.01 * turn, np.diag([-1.0, 1, 1])):
        assert turn_between(old, inputs_of(RING.transformed(matrix))) is None
    assert turn_between(old, inputs_of(RING, width=17)) is None
