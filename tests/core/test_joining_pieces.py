from dataclasses import replace

import numpy as np
import pytest

from momentum_addon.layouts.joining.banking import banked_as
from momentum_addon.layouts.joining.joints import brought_together
from momentum_addon.layouts.joining.lengths import RoadLength
from momentum_addon.layouts.joining.simplifying import simplified
from momentum_addon.track.curve.chaining import join_pieces
from momentum_addon.track.curve.framing import Easing
from momentum_addon.track.curve.nurbs import Nurbs
from momentum_addon.track.curve.spline import Spline
from momentum_addon.track.ribbon.settings import Facing, Orientation
from momentum_addon.track.tilting import Ups
from support.reference import degrees_between
from support.shapes import named, poly, ribbon_of, straight

RADIUS = 250.0


def arc(kind, start, stop, radius=RADIUS):
    """Between two distances round a circle."""
    count = {"bezier": 4, "nurbs": 9, "poly": 40}[kind] * round((stop - start) / 200)
    angle = np.linspace(start, stop, count) / RADIUS
    points = radius * np.column_stack([np.cos(angle), np.sin(angle), 0 * angle])
    if kind == "nurbs":
        ones = np.ones(count)
        return Nurbs(points, ones, 0 * ones, ones, False, 4, True, False).to_spline()
    reach = np.cross((0, 0, 1), points) * 4 / 3 * np.tan((angle[1] - angle[0]) / 4)
    spline = poly(points)
    return (
        spline
        if kind == "poly"
        else replace(spline, handles_in=points - reach, handles_out=points + reach)
    )


def joined(*pieces, reach=8.0):
    lengths = [RoadLength(simplified(p) if p.source else p) for p in pieces]
    return join_pieces([each.spline for each in brought_together(lengths, reach)], reach)


def tightest(road):
    return 1 / (np.hypot(road.bend, road.pitch) / road.step).max()


@pytest.mark.parametrize("kind", ["bezier", "nurbs", "poly"])
@pytest.mark.parametrize(
    ("backward", "overlap", "aside"),
    [
        ((0, 0), 30, 0),
        ((0, 1), 30, 2),
        ((1, 0), 30, 2),
        ((1, 1), 3, 0.5),
        ((0, 1), 120, 1),
        ((0, 0), -6, 2),
    ],
)
def test_pieces_that_overlap_make_one_smooth_road(kind, backward, overlap, aside):
    pieces = arc(kind, 0, 200), arc(kind, 200 - overlap, 400 - overlap, RADIUS + aside)
    (chain,) = joined(
        *(
            replace(p.reversed(), source=p.source) if b else p
            for p, b in zip(pieces, backward, strict=True)
        )
    )
    road = ribbon_of(chain)
    assert road.length == pytest.approx(400 - overlap + aside * 0.75, abs=1.2)
    assert tightest(road) > min(100, *(0.8 * tightest(ribbon_of(piece)) for piece in pieces))
    assert np.abs(np.hypot(*road.position[:, :2].T) - RADIUS - aside / 2).max() < aside / 2 + 1
    assert len(chain.points) <= (80 if kind == "poly" else 10)


@pytest.mark.parametrize("kind", ["bezier", "nurbs", "poly"])
@pytest.mark.parametrize("count", [1, 2, 3])
def test_overlaps_round_a_lap_close_it(kind, count):
    lap = 2 * np.pi * RADIUS
    pieces = [arc(kind, n * lap / count, (n + 1) * lap / count + 30) for n in range(count)]
    (chain,) = joined(*pieces[::-1])
    road = ribbon_of(chain)
    assert chain.closed
    assert road.length == pytest.approx(lap, abs=3)
    assert tightest(road) > min(100, 0.8 * tightest(ribbon_of(pieces[0])))


@pytest.mark.parametrize(("order", "bank", "most"), [(4, 0, 5), (4, 0.3, 17), (5, 0.3, 24)])
def test_a_nurbs_keeps_its_road_with_fewer_points(order, bank, most):
    points, ones = named("circuit-5km").points[:7], np.ones(7)
    tilt = bank * np.sin(np.arange(7.0))
    spline = Nurbs(points, ones, tilt, ones, False, order, True, False).to_spline()
    few = simplified(spline)
    old, new = ribbon_of(spline), ribbon_of(few)
    _, _, local = new.project(old.position + 8 * old.binormal)
    assert np.abs(local - (8, 0, 0)).max() < (0.1 if bank else 0.001)
    assert np.allclose(new.forward[[0, -1]], old.forward[[0, -1]], atol=1e-5)
    assert len(few.points) <= most


def test_pieces_that_meet_cleanly_keep_their_points():
    pieces = arc("bezier", 0, 200), arc("poly", 200, 400)
    (chain,) = joined(*pieces)
    assert np.allclose(chain.points, np.vstack([pieces[0].points, pieces[1].points[1:]]))


@pytest.mark.parametrize(
    "other",
    [
        [(0, 50, 0), (0, 120, 0)],
        [(0, 100, 0), (0, 150, 0), (60, 260, 0)],
        [(-50, 150, 0), (50, 180, 0)],
        [(0, 170, 12), (0, 370, 12)],
        [(0, 100, 0), (60, 150, 0), (0, 190, 0), (0, 300, 0)],
    ],
    ids=["within", "a branch", "across", "above", "round a bulge"],
)
def test_nothing_is_cut_from_a_piece_that_does_not_run_with_the_other(other):
    chains = joined(straight(200), poly(other))
    assert np.array_equal(chains[0].points, straight(200).points)
    assert np.array_equal(chains[1].points, other)


def road_of(banked):
    return ribbon_of(banked.splines[0], facing=Facing(banked.orientation))


def test_ups_that_differ_at_a_joint_are_blended_and_the_rest_are_kept():
    pieces = straight(200), straight(200, tilt=[0.8, 0.8]).moved(np.array([0, 170, 0]))
    lengths = brought_together([RoadLength(p, Ups.of([ribbon_of(p)])) for p in pieces], 8)
    chains = join_pieces([each.spline for each in lengths], 8)
    road = road_of(banked_as(chains, Ups.of(each.ups for each in lengths), Easing.LINEAR, 16))
    roll = np.arctan2(road.up[:, 0], road.up[:, 2])
    assert np.abs(roll[:150]).max() < 0.02 and np.abs(roll[220:] - 0.8).max() < 0.02
    assert np.degrees(np.abs(road.twist)).max() < 1


@pytest.mark.parametrize("closed", [False, True])
def test_a_barrel_roll_is_kept_even_if_it_makes_a_lap_end_a_turn_from_its_start(closed):
    spline = replace(named("circuit-5km"), closed=closed)
    spline = replace(spline, tilt=spline.tilt + 2 * np.pi * (np.arange(22) > 9))
    old, bare = ribbon_of(spline), Spline.from_values(spline.values, closed)
    banked = banked_as([replace(bare, tilt=0 * bare.tilt)], Ups.of([old]), Easing.LINEAR, 16)
    new = road_of(banked)
    assert banked.orientation is (Orientation.LEVEL if closed else Orientation.CURVE)
    assert degrees_between(new.at(new.stations(old.distance)).up, old.up).max() < 1.05
