"""A section's rolls: whole turns that leave the rest of the road as it is."""

import numpy as np
import pytest

from momentum_addon.common.memo import Memo
from momentum_addon.track.build import build_track
from momentum_addon.track.ribbon.settings import Section, TrackSettings
from support.shapes import branch_beside, circle, poly, ribbon_of, track_of

NORTH = poly([(0, 200 * number, 0) for number in range(6)])


@pytest.mark.parametrize("rolls", [1, -1, 3])
def test_a_barrel_roll_leaves_later_points_at_no_tilt(rolls):
    road = ribbon_of(NORTH, sections=[Section(0, 1, 2, rolls=rolls)])
    share = ((road.position[:, 1] - 200) / 200).clip(0, 1)
    angle = 2 * np.pi * rolls * share**2 * (3 - 2 * share)
    # Going north, a positive roll drops the eastern edge first.
    up = np.column_stack([np.sin(angle), 0 * angle, np.cos(angle)])
    assert road.up == pytest.approx(up, abs=1e-6)
    assert road.twist.sum() == pytest.approx(2 * np.pi * rolls)


def test_rolls_that_overlap_add_up_also_across_the_seam():
    sections = [Section(0, 14, 2, rolls=1), Section(0, 1, 4, rolls=2), Section(0, 0, 0, rolls=1)]
    road = ribbon_of(circle(600), sections=sections)
    assert road.twist.sum() == pytest.approx(8 * np.pi, abs=0.01)
    assert np.abs(np.diff(road.twist, append=road.twist[0])).max() < 3e-4


def test_a_branch_rolls_the_same_way_whichever_way_it_is_drawn():
    main = circle(600)
    branch = branch_beside(ribbon_of(main), 100, 900, 120)
    for drawn in (branch, branch.reversed()):
        track = track_of(main, drawn, sections=[Section(1, 0.7, 1.3, rolls=1)])
        assert track.branches
        assert track.paths[1].twist.sum() == pytest.approx(2 * np.pi, abs=0.01)


def test_only_the_blocks_of_the_section_change():
    memo, spline = Memo(), circle(1000)
    plain, once, twice = (
        build_track([spline], TrackSettings(), [Section(0, 4, 5, rolls=n)], memo=memo).main
        for n in range(3)
    )
    start, stop = plain.center.joints[4:6]
    inside = (plain.borders[1:] > start) & (plain.borders[:-1] < stop)
    near = (plain.borders[1:] > start - 20) & (plain.borders[:-1] < stop + 20)
    for number, blocks in enumerate(zip(plain.blocks, once.blocks, twice.blocks, strict=True)):
        if inside[number]:
            assert len({block.key for block in blocks}) == 3
        elif not near[number]:
            assert blocks[0] is blocks[1] is blocks[2]
