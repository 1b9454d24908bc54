from dataclasses import replace

import numpy as np
import pytest

from momentum_addon.track.curve.nurbs import Nurbs
from momentum_addon.track.curve.spline import Spline
from momentum_addon.track.ribbon.settings import Facing, Orientation, Section
from momentum_addon.track.tilting import Ups, kept_tilts, kept_twist
from support.reference import degrees_between
from support.shapes import TUBE, branch_beside, named, ribbon_of, smooth, straight, track_of

CENTIMETER = np.degrees(0.01 / 16)  # at the roof of a tube


def worst_roll(old, new, distances, same_distances):
    before, after = old.at(old.stations(distances)), new.at(new.stations(same_distances))
    assert np.abs(before.position - after.position).max() < 0.01
    return degrees_between(before.up, after.up).max()


def with_loop(spline, after, aside):
    """Five more points after this one, in a loop that ends so far to the right."""
    start, end = spline.points[after : after + 2]
    ahead = (end - start) / np.linalg.norm(end - start)
    right = np.cross(ahead, (0, 0, 1))
    up, angle = np.cross(right, ahead), np.arange(5)[:, None] * np.pi / 2
    points = (start + end) / 2 + 40 * (np.sin(angle) * ahead + (1 - np.cos(angle)) * up)
    points += aside * (angle / 2 / np.pi - 0.5) * right
    reach = 22 * (np.cos(angle) * ahead + np.sin(angle) * up) + aside / 12 * right
    loop = np.column_stack([points, points - reach, points + reach, np.zeros(5), np.ones(5)])
    return Spline.from_values(np.insert(spline.values, after + 1, loop, axis=0), spline.closed)


@pytest.mark.parametrize("name", ["circuit-5km", "helix"])
def test_a_reversed_tube_keeps_its_up_between_the_points_too(name):
    old, turned = ribbon_of(named(name), profile=TUBE), named(name).reversed()

    def build(tilts):
        return track_of(replace(turned, tilt=tilts[0]), profile=TUBE)

    along = np.linspace(0, old.center.distances(old.center.joints[len(turned.points) - 1]), 999)
    assert worst_roll(old, build([turned.tilt]).main, along, along[::-1]) > 1
    new = build(kept_tilts(Ups.of([old]), [turned.tilt], build)).main
    assert worst_roll(old, new, along, along[::-1]) < CENTIMETER


@pytest.mark.parametrize("closed", [True, False])
@pytest.mark.parametrize(("after", "aside"), [(5, 30), (2, 80), (11, -80)])
def test_a_twist_keeps_a_banked_tube_as_it_was_round_a_new_loop(closed, after, aside):
    spline = replace(named("circuit-5km"), closed=closed)
    old, looped = ribbon_of(spline, profile=TUBE), with_loop(spline, after, aside)
    section = Section(0, after, after + 6)

    def build(twist):
        return track_of(looped, sections=[replace(section, twist=twist)], profile=TUBE)

    # The new points' tilts change the slope of tilt in one more segment each way.
    first, last = old.center.distances(old.center.joints[[after - 1, after + 2]])
    along = np.linspace(0, old.length, 999)
    along = along[(along < first) | (along > last)]
    moved = along + (along > last) * (build(0).main.length - old.length)
    assert worst_roll(old, build(0).main, along, moved) > 10
    new = build(kept_twist(Ups.of([old]), section, build)).main
    assert worst_roll(old, new, along, moved) < CENTIMETER / 10


def test_a_level_road_needs_no_twist_and_keeps_its_tilts():
    spline = named("circuit-5km")
    wanted, looped = Ups.of([ribbon_of(spline)]), with_loop(spline, 5, 30)
    section = Section(0, 5, 11)

    def twisted(twist):
        return track_of(looped, sections=[replace(section, twist=twist)])

    assert kept_twist(wanted, section, twisted) == 0
    (tilts,) = kept_tilts(wanted, [looped.tilt], lambda t: track_of(replace(looped, tilt=t[0])))
    assert np.abs(tilts - looped.tilt).max() < 1e-3


def test_a_twist_rolls_a_transported_road_and_leaves_it_rolled():
    section = Section(0, 0.25, 0.5, twist=np.pi / 2)
    road = ribbon_of(straight(400), sections=[section], profile=TUBE)
    ups = road.at(road.stations(np.array([90.0, 150.0, 210.0, 400.0]))).up
    assert np.allclose(ups, [(0, 0, 1), (0.5**0.5, 0, 0.5**0.5), (1, 0, 0), (1, 0, 0)], atol=0.01)


def test_a_nurbs_gets_the_tilts_that_its_road_had():
    points = named("circuit-5km").points
    ones, banked = np.ones(len(points)), 0.4 * np.sin(np.arange(len(points)) * 4 * np.pi / 22)

    def build(tilts):
        return track_of(Nurbs(points, ones, tilts[0], ones, True, 4, False, False).to_spline())

    (found,) = kept_tilts(Ups.of(build([banked]).paths), [0 * ones], build)
    assert np.abs(found - banked).max() < 1e-3


def test_a_branch_that_was_drawn_backward_gets_its_tilts_too():
    main = smooth([(0, 0, 0), (0, 600, 0), (0, 1200, 0)])
    branch = branch_beside(ribbon_of(main), 200, 900, 90).reversed()

    def build(tilts):
        splines = (replace(s, tilt=t) for s, t in zip((main, branch), tilts, strict=True))
        return track_of(*splines, facing=Facing(Orientation.TRANSPORT))

    old = build([np.zeros(3), np.array([0, 0.3, 0])])
    assert old.paths[1].center.backward
    found = kept_tilts(Ups.of(old.paths), [np.zeros(3), np.zeros(3)], build)
    assert np.allclose(found, [(0, 0, 0), (0, 0.3, 0)], atol=1e-3)
