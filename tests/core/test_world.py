"""The ground, the clearway, and where repeats and supports stand."""

from itertools import product
from math import radians

import numpy as np
import pytest

from momentum_addon.common.findings import MomentumError
from momentum_addon.common.plan_index import PlanIndex
from momentum_addon.track.layers.world.bulk import Bulk
from momentum_addon.track.layers.world.repeats import Above, Repeat, Variation, Where
from momentum_addon.track.layers.world.supports import Supports
from momentum_addon.track.ribbon.settings import Section
from momentum_addon.track.world.boxes import Boxes
from momentum_addon.track.world.clearway import around_flights, over_roads, to_anchors
from momentum_addon.track.world.environs import Environs
from momentum_addon.track.world.ground import Ground
from support.shapes import TUBE, circle, jump, named, poly, straight, track_of, turtle

BOTH, CENTER = (-1, 1), (0,)


def bulk_of(*boxes, straddled=None):
    """Each box stands for its six faces."""
    lows, highs = [], []
    for box in np.array(boxes, dtype=float):
        for axis in range(3):
            for end in box[:, axis]:
                face = box.copy()
                face[:, axis] = end
                lows.append(face[0])
                highs.append(face[1])
    corners = np.array([corner for box in boxes for corner in product(*zip(*box, strict=True))])
    return Bulk.of(corners * 1.0, np.array(lows), np.array(highs), 12 * len(boxes), straddled)


POST = bulk_of([(-1, -1, 0), (1, 1, 10)])


def slope(height, rise=(0.0, 0.0), half=5000.0):
    corners = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * half
    return np.column_stack([corners, height + corners @ rise])[[(0, 1, 2), (0, 2, 3)], :]


def on(*sheets, **more):
    return Environs(ground=Ground(np.concatenate(sheets)), **more)


def test_the_index_misses_no_two_rectangles_that_meet():
    draw = np.random.default_rng(1)
    lows, asked = draw.uniform(-500, 500, (2, 400, 2))
    highs, ends = (each + 3 * draw.pareto(1.5, (400, 2)) + 5 for each in (lows, asked))
    found = set(zip(*PlanIndex(lows, highs).pairs(asked, ends), strict=True))
    meeting = np.argwhere(((asked[:, None] < highs) & (ends[:, None] > lows)).all(axis=2))
    assert len(meeting) > 20 and {tuple(pair) for pair in meeting} <= found
    assert len(found) < 400 * 400 / 20


def test_the_ground_is_met_on_its_edges_and_not_beyond_them():
    points = np.array([(0, 0, 9), (7, 7, 9), (100, 100, 9), (30, -80, 9), (100.1, 0, 9)])
    upright = np.array([[(0, 0, 0), (7, 7, 0), (0, 0, 90)]])
    ground = Ground(np.concatenate([slope(2, (0.1, 0.2), 100), slope(-99, half=100), upright]))
    assert ground.tops(points) == pytest.approx([2, 4.1, 32, -11, -np.inf])


def test_boxes_that_share_a_point_meet_and_most_others_do_not():
    draw = np.random.default_rng(2)
    first, second = (
        Boxes(
            draw.uniform(-4, 4, (500, 3)),
            np.linalg.qr(draw.normal(size=(500, 3, 3)))[0],
            draw.uniform(0.5, 3, (500, 3)),
        )
        for _ in range(2)
    )
    points = first.centers[:, None] + draw.uniform(-1, 1, (500, 2000, 3)) * (
        first.halves[:, None]
    ) @ (first.axes)
    local = (points - second.centers[:, None]) @ second.axes.swapaxes(1, 2)
    shares = (np.abs(local) < second.halves[:, None]).all(axis=2).any(axis=1)
    met = first.meet(second)
    assert shares.sum() > 100 and met[shares].all() and met[~shares].mean() < 0.25


def is_in(clearway, points):
    points = np.reshape(points, (-1, 3))
    specks = Boxes(points, np.tile(np.eye(3), (len(points), 1, 1)), 1e-3 + 0 * points)
    return np.isin(range(len(points)), clearway.met_by(specks)[0])


@pytest.mark.parametrize("name", ["loop", "corkscrew", "hairpin"])
def test_the_clearway_holds_all_the_room_over_a_deck(name):
    track = track_of(named(name))
    main = track.main
    section = np.array([(x, y) for x in (-1, 0, 1) for y in (0, 6.8)])[None].repeat(len(main), 0)
    section = section.astype(float)
    section[..., 0] *= np.where(section[..., 0] < 0, *main.reach.T[..., None])
    assert is_in(over_roads(track), main.place(section)).all()


@pytest.mark.parametrize("speed", [60, 110, 155])
def test_the_clearway_holds_a_flight_until_it_lands(speed):
    track = track_of(jump(), sections=[Section(0, 2, 3, gap=True)])
    ((lip, _),), main = track.main.gaps, track.main
    seconds = np.arange(0.05, 6, 0.02)[:, None]
    points = main.position[lip] + main.forward[lip] * speed * seconds
    points[:, 2:] += 1 - 9.81 / 2 * seconds**2
    points = points[points[:, 2] > 3 + np.interp(points[:, 1], *main.position.T[1:])]
    flights = around_flights(track, 110)
    assert len(points) > 30 and is_in(flights, points).all()
    assert not is_in(flights, [(40, 500, 10), (0, 600, -5), (0, 500, 60)]).any()


def test_the_clearway_holds_the_hooks_sight_within_its_range():
    roads, anchor = over_roads(track_of(straight(1000))), np.array([60.0, 500, 12])
    eyes = np.array([(x, y, 2.5) for x in (-7, 7) for y in range(410, 600, 9)])
    sight = to_anchors(roads, anchor[None], 120)
    assert is_in(sight, eyes + np.linspace(0, 1, 12)[:, None, None] * (anchor - eyes)).all()
    assert not is_in(
        sight, [(80, 500, 12), (30, 500, 25), (10, 300, 3), (30, 500, -3), (-9, 450, 2.5)]
    ).any()


def test_an_upright_copy_points_at_the_sky_from_the_banked_edge():
    track = track_of(straight(400, tilt=[radians(30)] * 2))
    position, forward, up, _ = Repeat(50, (1,), 2, 1, is_upright=True).copies(track)
    assert up == pytest.approx(np.tile((0, 0, 1), (8, 1))) and (forward[:, 1] > 0.999).all()
    assert position[0, [0, 2]] == pytest.approx((8 * np.cos(radians(30)) + 2, -4 + 1))


def test_a_mirrored_copy_on_the_left_faces_ahead():
    position, forward, _, extras = Repeat(50, BOTH, is_mirrored=True).copies(track_of(straight(99)))
    assert (forward[:, 1] == 1).all()
    assert (extras[:, 0] + 1).tolist() == np.sign(position[:, 0]).tolist()


def test_a_repeat_keeps_to_its_section_across_the_seam():
    track = track_of(circle(200, count=4))
    x = Repeat(10, CENTER, within=Section(0, 3, 1)).copies(track).position[:, 0]
    assert x.min() > -1 and len(x) == pytest.approx(np.pi * 200 / 10, abs=2)


def test_variation_fills_its_bounds_and_follows_its_seed():
    track, most = track_of(straight(4000)), Variation(turn=0.5, size=0.3, offset=4, height=2)
    copies, again, other = (
        Repeat(4, (1,), 1, size=2, seed=seed, variation=most, chance=0.5).copies(track)
        for seed in (1, 1, 2)
    )
    position, forward, _, extras = copies
    assert len(position) == pytest.approx(500, rel=0.12)
    for values, ends in (
        (position[:, 0], (9, 13)),
        (position[:, 2], (-2, 2)),
        (np.arctan2(forward[:, 0], forward[:, 1]), (-0.5, 0.5)),
        (extras[:, 2] + 1, (1.4, 2.6)),
    ):
        counts = np.histogram(values, 4, ends)[0]
        assert counts.sum() == len(values) and counts.min() > len(values) / 6
    assert np.array_equal(np.hstack(copies), np.hstack(again))
    assert not np.isin(other.position[:, 0], position[:, 0]).any()


def test_a_leaning_copy_tips_any_way_up_to_the_limit():
    up = Repeat(4, (1,), variation=Variation(lean=0.4)).copies(track_of(straight(2000))).up
    assert np.arccos(up[:, 2]).max() == pytest.approx(0.4, abs=0.01)
    assert np.abs(up[:, :2].mean(axis=0)).max() < 0.03


@pytest.mark.parametrize("tilt", [0, -30, -85])
def test_rules_choose_the_outside_of_bends_or_the_straights(tilt):
    spline = turtle(300, (100, 90), 300)
    spline.tilt[:] = radians(tilt)
    outside, straights = (
        Repeat(10, BOTH, where=where).copies(track_of(spline)).position
        for where in (Where.OUTSIDE, Where.STRAIGHTS)
    )
    assert len(outside) == pytest.approx(np.pi * 50 / 10, abs=1)
    assert (np.hypot(*(outside[:, :2] - (-100, 300)).T) > 100.5).all()
    assert len(straights) == 120


def test_rules_go_by_the_roads_height_or_the_grounds():
    track = track_of(straight(1000))
    environs = on(slope(0, (0, -0.1)), origin=np.array([0, 0, 30.0]))
    over, level = (
        Repeat(10, (1,), above=above, least_height=height, environs=environs).copies(track)
        for above, height in ((Above.ROAD, 80), (Above.GROUND, -20))
    )
    assert over.position[:, 1].tolist() == pytest.approx(range(505, 1000, 10))
    assert level.position[:, 1].tolist() == pytest.approx(range(5, 200, 10))


def test_no_corner_of_a_copy_on_a_slope_is_in_the_air():
    layer = Repeat(50, (1,), 2, is_on_ground=True, bulk=POST, environs=on(slope(-9, (0.5, 0))))
    assert layer.copies(track_of(straight(200))).position[:, 2] == pytest.approx(-9 + 0.5 * 9)


def test_scatter_fills_its_band_evenly_and_copies_do_not_touch():
    track = track_of(circle(150))
    position = Repeat(10, BOTH, 20, band=100, bulk=POST).copies(track).position
    beyond = np.abs(np.hypot(*position.T[:2]) - 150) - 8
    assert (beyond.min(), beyond.max()) == pytest.approx((20, 120), abs=0.5)
    for inner, outer in ((22, 122), (178, 278)):
        count = np.histogram(np.hypot(*position.T[:2]), 1, (inner, outer))[0][0]
        assert count == pytest.approx(np.pi * (outer**2 - inner**2) / 100, rel=0.04)
    apart = np.linalg.norm(position[:, None] - position, axis=2) + 99 * np.eye(len(position))
    assert apart.min() > 2 * 2**0.5
    assert np.hypot(*Repeat(10, (-1,), 20, band=50).copies(track).position.T[:2]).max() < 150


def test_an_edit_moves_no_scattered_copy():
    spline = named("circuit-5km")
    moved = spline.moved((np.arange(22) == 3)[:, None] * (20.0, 10, 0))
    before, after = (
        set(map(tuple, Repeat(30, BOTH, 10, band=150).copies(track_of(s)).position[:, :2]))
        for s in (spline, moved)
    )
    assert 0.95 * len(before) < len(before & after) < len(before)


@pytest.mark.parametrize(
    ("settings", "words"),
    [({"band": 500}, "limit is 100,000"), ({"band": 1, "offset": 9000}, "too far to scatter")],
)
def test_too_much_scatter_is_refused(settings, words):
    with pytest.raises(MomentumError, match=f'"Trees".*{words}'):
        Repeat(2, BOTH, label="Trees", **settings).copies(track_of(straight(5000)))


def crossing(height):
    """North at that height, over a road that runs east at y = 200."""
    under = poly([(-300, 200, 0), (300, 200, 0), (0, -400, 0)], closed=True)
    return track_of(under, poly([(0, 5, height), (0, 405, height)]))


def test_keep_clear_leaves_out_only_copies_that_reach_another_road():
    over = Section(1, 0, 1)
    tall = bulk_of([(-1, -1, -30), (1, 1, 0)])
    kept, low = (
        Repeat(10, (1,), 2, within=over, keeps_clear=True, bulk=bulk).copies(crossing(20)).position
        for bulk in (tall, POST)
    )
    assert len(low) == 40
    assert set(range(10, 410, 10)) - set(kept[:, 1].round()) == {200}


@pytest.mark.parametrize(
    ("beam", "settings", "count"), [(9, {}, 4), (5, {}, 0), (9, {"profile": TUBE}, 0)]
)
def test_an_arch_stays_only_where_the_road_fits_through_it(beam, settings, count):
    legs = [[(x, -1, 0), (x + 1, 1, beam)] for x in (-10, 9)]
    arch = bulk_of(*legs, [(-10, -1, beam), (10, 1, beam + 1)], straddled=16)
    layer = Repeat(100, CENTER, source_width=16, keeps_clear=True, bulk=arch)
    copies = layer.copies(
        track_of(straight(400), width=24, **settings) if beam > 5 else track_of(straight(400))
    )
    assert (copies.extras[:, :3] + 1).tolist() == [[1.5, 1, 1.5]] * count


def test_supports_leave_out_another_road():
    layer = Supports(10, within=Section(1, 0, 1), bulk=POST, environs=on(slope(-5)))
    position, *_, extras = layer.copies(crossing(20))
    assert set(range(10, 410, 10)) - set(position[:, 1].round()) == {200}
    assert extras[:, 4] == pytest.approx(24.5)


@pytest.mark.parametrize(("tilt", "count"), [(0, 10), (44, 10), (46, 0), (180, 0)])
def test_supports_leave_out_what_is_steep_or_upside_down(tilt, count):
    track = track_of(straight(400, tilt=[radians(tilt)] * 2))
    assert len(Supports(bulk=POST).copies(track).position) == count


def test_a_tube_is_held_at_its_lowest_however_it_rolls():
    track = track_of(straight(400, tilt=[radians(90)] * 2), profile=TUBE)
    position = Supports(bulk=POST, environs=on(slope(-50))).copies(track).position
    assert position[:, [0, 2]] == pytest.approx(np.tile((8, -8.5), (10, 1)))


def test_a_road_underground_has_no_supports_and_one_under_a_roof_has():
    track, water, roof = track_of(straight(400)), slope(-20), slope(30)[:, ::-1]
    for above, count in (
        ([slope(10)], 0),
        ([roof], 0),
        ([slope(-1.5), slope(-0.3), slope(8), slope(9), slope(50)], 0),  # a lined tunnel
        ([roof, slope(31)], 10),
        ([roof, slope(31), slope(50)], 0),
    ):
        assert len(Supports(bulk=POST, environs=on(water, *above)).copies(track).position) == count


@pytest.mark.parametrize(
    "layer", [Repeat(12, BOTH, 30, keeps_clear=True, bulk=POST), Supports(12, bulk=POST)]
)
def test_a_drag_lays_out_the_same_copies_from_only_the_road_near_it(layer, monkeypatch):
    spline = circle(900, count=40)
    lift = np.zeros_like(spline.points)
    lift[7] = (25, 0, 9)
    before, after = track_of(spline), track_of(spline.moved(lift))
    old, (whole,) = layer.stretches(before, []), layer.stretches(after, [])
    counts, copies = [], type(layer).copies

    def counted(*arguments):
        found = copies(*arguments)
        counts.append(len(found.position))
        return found

    monkeypatch.setattr(type(layer), "copies", counted)
    (patched,) = layer.patched(old, before, after)
    assert patched.key != old[0].key and counts[0] < len(whole.instances.position) / 2
    ours, theirs = (np.hstack(each.instances) for each in (patched, whole))
    assert np.sort(ours, axis=0) == pytest.approx(np.sort(theirs, axis=0), abs=1e-9)
    assert layer.patched(old, before, track_of(spline))[0].key == old[0].key
