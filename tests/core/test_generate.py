from dataclasses import replace
from random import Random

import numpy as np
import pytest

from momentum_addon.common.findings import MomentumError
from momentum_addon.layouts.generator.extending import append_piece, close_track
from momentum_addon.layouts.generator.generating import GeneratorSettings, generate
from momentum_addon.layouts.generator.templates import TEMPLATES, SizeChooser
from momentum_addon.track.curve.spline import from_segments
from support.reference import degrees_between
from support.shapes import ribbon_of, smooth, straight, track_of, turtle


def least_room(road):
    """Meters between the nearest two places that are 80 m or more apart along the road."""
    points, along = road.position[::5], road.distance[::5]
    between = np.abs(along[:, None] - along)
    between = np.minimum(between, road.length - between) if road.closed else between
    return np.linalg.norm(points[:, None] - points, axis=2)[between > 80].min()


def joined(spline, added, closed=False):
    keep = slice(1, -1 if closed else None)
    tilt, radius = (
        np.append(getattr(spline, k), getattr(added, k)[keep]) for k in ("tilt", "radius")
    )
    return from_segments(np.vstack([spline.segments, added.segments]), tilt, radius, closed)


@pytest.mark.parametrize(
    "settings",
    [GeneratorSettings(seed) for seed in range(4)]
    + [
        GeneratorSettings(4, 1000),
        GeneratorSettings(5, 3000, difficulty=1, vertical=1),
        GeneratorSettings(6, 3000, difficulty=0, vertical=0),
        GeneratorSettings(7, 3000, closed=False),
        GeneratorSettings(8, 3000, vertical=1, cage=True),
    ],
    ids=lambda settings: str(settings.seed),
)
def test_a_track_is_smooth_as_long_as_asked_and_clear_of_itself(settings):
    spline = generate(settings).spline
    track = track_of(spline, width=settings.width)
    assert not track.findings
    assert track.main.closed == settings.closed
    assert track.main.length == pytest.approx(settings.length, rel=1e-3)
    assert spline.is_smooth.all()
    assert len(spline.points) < settings.length / 40
    assert least_room(track.main) > 15


def test_a_seed_gives_one_track_and_another_seed_another():
    first, again, other = (generate(GeneratorSettings(seed)) for seed in (3, 3, 4))
    assert np.array_equal(first.spline.values, again.spline.values)
    assert (first.pads, first.anchors, first.gaps) == (again.pads, again.anchors, again.gaps)
    assert not np.allclose(first.spline.points[:10], other.spline.points[:10])


def test_corners_are_banked_inward():
    road = ribbon_of(generate(GeneratorSettings(1, vertical=0)).spline)
    lean = -road.binormal[:-1, 2] * np.sign(road.bend)  # the inner edge is lower
    in_corners = np.abs(road.bend) / road.step > 1 / 200
    assert np.degrees(np.median(lean[in_corners])) > 10


def test_the_settings_do_what_they_say():
    def measured(measure, **changes):
        designs = [generate(GeneratorSettings(seed, 4000, **changes)) for seed in range(4)]
        return np.mean([measure(design) for design in designs])

    def height(design):
        return np.ptp(design.spline.points[:, 2])

    def curvature(design):
        road = ribbon_of(design.spline)
        return (road.bend**2 / road.step).sum()

    assert measured(height, vertical=0) == 0
    assert measured(height, vertical=1) > 2 * measured(height, vertical=0.2)
    assert measured(curvature, difficulty=1) > 1.5 * measured(curvature, difficulty=0)
    assert measured(lambda design: len(design.gaps), vertical=1) > 0
    assert measured(lambda design: len(design.gaps), vertical=1, cage=True) == 0


@pytest.mark.parametrize("changes", [{"seed": -1}, {"length": 50}, {"vertical": float("nan")}])
def test_settings_out_of_range_are_refused(changes):
    with pytest.raises(MomentumError, match="must"):
        GeneratorSettings(**changes)


@pytest.mark.parametrize("template", TEMPLATES)
def test_each_piece_carries_on_from_a_sloping_banked_end(template):
    start = smooth([(0, 0, 0), (100, 150, 12)], tilt=[0, 0.2], radius=[1, 1.2])
    design, clear = append_piece(start, template, SizeChooser(Random(1), width=19.2))
    whole = joined(start, design.spline)
    track = track_of(whole)
    assert clear and not track.findings
    assert whole.is_smooth[1:].all()
    assert np.allclose(design.spline.radius, 1.2)
    assert track.main.up[-1, 2] > 0.8, "it ends upright"
    assert least_room(track.main) > 20
    assert (track.main.up[:, 2].min() < -0.9) == (template == "LOOP")


OPEN_TRACKS = {
    "straight": straight(400),
    "nearly round": turtle(200, (80, 180), 300, (80, 175)),
    "facing its start, too near": turtle(200, (80, 180), 205, (75, 180)),
    "climbing": smooth([(0, 0, 0), (200, 50, 10), (350, 250, 60)], tilt=[0.3, 0, -0.2]),
    "rolled once": replace(turtle(300, (90, 90), 200), tilt=np.array([0, 2, 2, 2]) * np.pi),
}


@pytest.mark.parametrize("name", OPEN_TRACKS)
def test_closing_is_smooth_and_keeps_clear(name):
    start = OPEN_TRACKS[name]
    design, clear = close_track(start, SizeChooser(Random(0)))
    whole = joined(start, design.spline, closed=True)
    track = track_of(whole)
    assert whole.is_smooth.all()
    assert not track.findings
    assert clear == (least_room(track.main) > 16)
    assert clear or name == "facing its start, too near"
    added = track.main.distance > ribbon_of(start).length
    assert track.main.up[added, 2].min() > 0.7
    assert degrees_between(track.main.up[1:], track.main.up[:-1])[added[1:]].max() < 2


def test_ends_that_face_each_other_are_joined_by_one_segment():
    design, _ = close_track(OPEN_TRACKS["nearly round"], SizeChooser(Random(0)))
    assert len(design.spline.points) == 2
