"""Inserted pieces can be driven as they come, and leave the rest of the road where it was."""

import os
import re
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import pytest

from momentum_addon.analysis.checks.check import check_course
from momentum_addon.analysis.checks.limits import Limits
from momentum_addon.analysis.checks.tries import Tries
from momentum_addon.analysis.inserting.insertion import insert_piece
from momentum_addon.analysis.inserting.kinds import KINDS
from momentum_addon.analysis.inserting.searching import PieceOrder
from momentum_addon.common.findings import MomentumError
from momentum_addon.common.memo import Memo
from momentum_addon.common.work import to_the_end
from momentum_addon.course.markers import pad_at
from momentum_addon.layouts.generator import ready
from momentum_addon.layouts.importers.csv_reader import read_csv
from momentum_addon.sim.drivers.models import SKILLED
from momentum_addon.track.build import build_track
from momentum_addon.track.placing import frame_at, location_near
from momentum_addon.track.ribbon.settings import Facing, Orientation, Section, TrackSettings
from momentum_addon.track.ribbon.zones import section_rows
from support import tum
from support.driving import course_of
from support.importing import load, needs_real_circuits
from support.pieces import edges_moved
from support.shapes import CAGE, TUBE, branch_beside, circle, named, poly, ribbon_of, turtle

IS_WIDE = bool(os.environ.get("MOMENTUM_PIECES"))  # drives every piece by itself, everywhere
PLAIN = TrackSettings()
NAMES_METERS = r"needs (about )?[\d,]+ m .* [\d,]+ m"


@dataclass(frozen=True, eq=False)
class Bench:
    """A track as Blender would hold it, with pads that keep to their road."""

    splines: tuple
    settings: TrackSettings = PLAIN
    sections: tuple = ()
    pads: tuple = ()
    anchors: tuple = ()
    memo = Memo()

    @property
    def track(self):
        return build_track(self.splines, self.settings, self.sections, memo=self.memo)

    def course(self, **tuning):
        track = self.track
        pads = [pad_at(frame_at(track, pad, on_surface=True)) for pad in self.pads]
        return course_of(track, self.anchors, pads, **tuning)

    def with_piece(self, kind, first, last, spline=0, side=0, tuning=None, **sizes):
        """The new bench and the insertion, once the rest of the road is seen not to have moved."""
        order = PieceOrder(kind, spline, first, last, sizes, side)
        course = self.course(**tuning or {})
        done = insert_piece(course, self.splines, order, memo=self.memo)
        assert edges_moved(course.track, done.track, spline, first, last) < 0.01
        splines, pads = list(self.splines), self.pads
        if done.splice:
            splines[spline] = done.splice.spline
            pads = [p._replace(parameter=done.splice.moved([p.parameter])[0]) for p in pads]
        return replace(self, splines=splines, sections=done.track.sections, pads=pads), done


def assert_is_driven(bench, **tuning):
    course = bench.course(**tuning)
    report = check_course(course)
    faults = [f.message for f in report.findings if f.severity == "error" or f.code == "bottoming"]
    assert (faults, report.lap.completed, report.lap.respawns) == ([], True, 0)
    tries = Tries(course, SKILLED)
    to_the_end(tries.lap(run := tries.start()))
    assert (len(run.racer.lap_times), run.racer.respawns) == (1, 0)


def rows_of(done):
    path = done.track.path_of(done.section.spline)
    return path.excerpt(*section_rows(path.center, done.section))


@cache
def add_circuit():
    bare = Bench((ready.circuit(),), anchors=tuple(ready.ANCHORS))
    return replace(bare, pads=[location_near(bare.track, np.array(pad)) for pad in ready.PADS])


def imported(text):
    layout = load(read_csv, text)
    return Bench((layout.spline,), TrackSettings(width=layout.width))


@cache
def own_import():
    """A hilly circuit of our own, as a survey gives it: a point every 5 m, and uneven widths."""
    road = ribbon_of(named("circuit-5km-level"))
    places = road.position[:-1:5] * (0.6, 0.6, 0.3)
    half = 6 + np.sin(np.linspace(0, 14 * np.pi, len(places)))
    lines = (",".join(f"{value:.3f}" for value in row) for row in np.c_[places, half, half])
    return imported("x_m,y_m,z_m,w_tr_right_m,w_tr_left_m\n" + "\n".join(lines))


def spread(bench, count, meters):
    """Pairs of points at least so far apart, evenly round the lap."""
    main = bench.track.main
    along = main.distances(main.center.stations(np.arange(float(main.center.control_count))))
    firsts = along.searchsorted(np.arange(count) * main.length / count).clip(0, len(along) - 1)
    lasts = along.searchsorted(along[firsts] + meters) % len(along)
    return list(zip(firsts.tolist(), lasts.tolist(), strict=True))


def count_driven(bench, kind, places):
    """How many of these places take the piece. They share one lap, unless the test is wide."""
    taken, whole = 0, bench
    for first, last in places[::-1]:  # so that the points still to come keep their numbers
        try:
            whole, _ = (bench if IS_WIDE else whole).with_piece(kind, first, last)
        except MomentumError as refusal:
            assert re.search(NAMES_METERS, str(refusal))
            continue
        taken += 1
        if IS_WIDE:
            assert_is_driven(whole)
    assert_is_driven(whole)
    return taken


@pytest.mark.parametrize("kind", KINDS)
def test_a_piece_between_neighbors_on_add_circuit_is_driven_as_it_comes(kind):
    firsts = range(14) if IS_WIDE else (0, 3, 5, 8, 11)
    places = [(first, (first + 1) % 14) for first in firsts]
    # Beside the grid there is too little road for a helix.
    assert count_driven(add_circuit(), kind, places) >= len(places) - (IS_WIDE and kind == "HELIX")


@pytest.mark.parametrize("kind", KINDS)
def test_a_piece_on_an_imported_circuit_is_driven_as_it_comes(kind):
    assert count_driven(own_import(), kind, spread(own_import(), 5, 160)) >= 4


@needs_real_circuits
@pytest.mark.skipif(not IS_WIDE, reason="set MOMENTUM_PIECES to run it")
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("name", ["Monza", "Spa", "Norisring"])
def test_a_piece_on_a_real_circuit_is_driven_as_it_comes(name, kind):
    bench = imported((tum.FOLDER / "tracks" / f"{name}.csv").read_text())
    assert count_driven(bench, kind, spread(bench, 5, 160)) >= 3


STRAIGHT = Bench((turtle(500, 700, 500),))


def test_sizes_are_those_of_the_road():
    def rows(kind, **sizes):
        done = STRAIGHT.with_piece(kind, 1, 2, side=1, **sizes)[1]
        return rows_of(done), done.track.main

    loop, _ = rows("LOOP", radius=100, length=250)
    assert 1 / (loop.pitch / loop.step).max() == pytest.approx(100, rel=0.05)
    assert loop.position[-1] - loop.position[0] == pytest.approx((0, 250, 0), abs=0.01)
    assert loop.pitch.sum() == pytest.approx(2 * np.pi, rel=0.02)
    corkscrew, _ = rows("CORKSCREW", radius=18)
    assert corkscrew.position[:, 2].max() == pytest.approx(36, abs=0.5)
    eastward = corkscrew.position[:, 0]
    assert (eastward.min(), eastward.max()) == pytest.approx((-18, 18), abs=3)
    assert eastward.argmin() < eastward.argmax()
    assert rows("ROLL", length=300)[0].twist.sum() == pytest.approx(-2 * np.pi)
    assert rows("CHICANE", offset=30)[0].position[:, 0].min() == pytest.approx(-30, abs=0.3)
    assert rows("CHICANE", offset=0.5)[0].position[:, 0].min() == pytest.approx(-0.5, abs=0.1)
    helix, _ = rows("HELIX", radius=70, height=25)
    heading = np.unwrap(np.arctan2(helix.forward[:, 1], helix.forward[:, 0]))
    assert heading[-1] - heading[0] == pytest.approx(2 * np.pi)
    assert 1 / (np.diff(heading) / helix.step).max() == pytest.approx(70, rel=0.15)
    out, back = helix.position[: len(helix) // 3], helix.position[-len(helix) // 3 :]
    apart = (back - out[:, None]).reshape(-1, 3)
    assert apart[np.hypot(*apart.T[:2]).argmin(), 2] == pytest.approx(25, abs=1.5)
    _, road = rows("JUMP", gap=45, height=3)
    lip, far_side = road.position[list(road.gaps[0])]
    assert (far_side[1] - lip[1], lip[2]) == pytest.approx((45, 3), abs=0.3)


def test_the_top_of_a_large_loop_is_not_reported_as_upside_down():
    assert not STRAIGHT.with_piece("LOOP", 1, 2, radius=140)[1].track.findings


def test_a_load_that_wavers_round_the_limit_in_a_loop_is_reported_where_it_is_over():
    course = STRAIGHT.with_piece("LOOP", 1, 2)[0].course()
    (steady,) = check_course(course, Limits(vertical_g=2)).findings
    findings = check_course(course, Limits(vertical_g=steady.value + 0.033)).findings
    assert min(finding.value - finding.limit for finding in findings) > 0


def test_defaults_follow_the_vehicle_and_a_size_that_is_too_small_is_doubted():
    slow = {"top_speed": 70.0, "spring_frequency": 1.5}
    bench, done = STRAIGHT.with_piece("LOOP", 1, 2, tuning=slow)
    bottoming = 70**2 / ((2 * np.pi * 1.5) ** 2 * 0.65)
    assert bottoming < done.fitting.sizes["radius"] < 1.4 * bottoming
    assert not done.fitting.doubt
    assert_is_driven(bench, **slow)
    assert (
        "bottom out" in STRAIGHT.with_piece("LOOP", 1, 2, tuning=slow, radius=50)[1].fitting.doubt
    )


@pytest.mark.parametrize("kind", ["ROLL", "CORKSCREW"])
def test_a_cramped_roll_names_the_rate_that_check_finds_and_the_road_that_cures_it(kind):
    def tried(length):
        bench, done = STRAIGHT.with_piece(kind, 1, 2, length=length)
        findings = check_course(bench.course()).findings
        rates = [f.message for f in findings if f.code == "roll"]
        return done.cramping, rates

    warning, (finding,) = tried(120)
    said, found = (int(re.search(r"(\d+)°/s", words)[1]) for words in (warning, finding))
    assert said == pytest.approx(found, rel=0.12)
    assert tried(int(re.search(r"(\d+) m", warning)[1])) == ("", [])


@pytest.mark.parametrize("kind", KINDS)
def test_a_selection_that_is_all_in_a_roll_is_told_so(kind):
    rolled = replace(STRAIGHT, sections=(Section(0, 1, 2, rolls=1),))
    with pytest.raises(MomentumError, match=r"leave 0 m clear of a roll; select points elsewhere$"):
        rolled.with_piece(kind, 1, 2)


@pytest.mark.parametrize("kind", KINDS)
def test_two_points_in_one_place_leave_no_room(kind):
    doubled = Bench((poly([(0, y, 0) for y in (0, 300, 300, 600)]),))
    with pytest.raises(MomentumError, match=r"leave 0 m; select points elsewhere$"):
        doubled.with_piece(kind, 1, 2)


def test_a_long_selection_keeps_the_points_that_the_piece_does_not_need():
    bench = Bench((turtle(300, (90, 80), 150, 150, (90, -80), 300),))
    after, done = bench.with_piece("LOOP", 1, 5)
    kept = [
        (after.splines[0].points == point).all(axis=1).any() for point in bench.splines[0].points
    ]
    assert kept == [True, True, True, False, True, True, True]
    assert len(done.splice.added) <= 16
    assert after.splines[0].is_smooth[1:-1].all()


RING = replace(
    circle(450, count=12, tilt=np.radians([-10, -30, -5] * 4)), radius=np.array([1, 1.2] * 6)
)
SLOPE = poly([(0, 300 * n, 150 * n) for n in range(4)], tilt=[0, 0.3, 0.5, 0.2])
WALL_RIDE = TrackSettings(facing=Facing(Orientation.TOWARD, (0, 0, 0), (0, 0, 1)))
AWKWARD = {
    "a banked tube": (Bench((RING,), TrackSettings(profile=TUBE)), 4, 5),
    "a cage, at its seam": (Bench((RING,), TrackSettings(profile=CAGE)), 11, 0),
    "a tube section": (Bench((RING,), sections=(Section(0, 2.5, 7, TUBE),)), 4, 5),
    "a slope": (Bench((SLOPE,)), 1, 2),
    "inverted road": (Bench((replace(RING, tilt=RING.tilt + np.pi),)), 4, 5),
    "a wall ride": (Bench((circle(450, count=12),), WALL_RIDE), 4, 5),
    "tilts with a whole turn": (Bench((replace(RING, tilt=np.r_[0, 0, 3, [6.4] * 9]),)), 11, 0),
}


@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_road_takes_every_piece_that_it_can(name):
    bench, first, last = AWKWARD[name]
    for kind in KINDS:
        if kind == "JUMP" and name in ("inverted road", "a wall ride"):
            with pytest.raises(MomentumError, match="upright"):
                bench.with_piece(kind, first, last)
            continue
        is_pipe_jump = kind == "JUMP" and ("tube" in name or "cage" in name)
        after, done = bench.with_piece(kind, first - is_pipe_jump, last)  # it needs a longer run-up
        rows = rows_of(done)
        assert np.abs(np.diff(rows.twist / rows.step)).max() < 0.01, kind  # it has no flip
        if IS_WIDE:
            assert_is_driven(after)


@pytest.mark.parametrize("is_backward", [False, True])
def test_a_branch_takes_pieces_and_its_junctions_stay(is_backward):
    branch = branch_beside(ribbon_of(RING), 250, 1100, 150, lift=12)
    bench = Bench((RING, branch.reversed() if is_backward else branch))
    for kind in ("JUMP", "LOOP"):
        after, done = bench.with_piece(kind, 0, 2, spline=1)
        assert len(done.track.branches) == 1
        assert not rows_of(done).junction.any()
        assert_is_driven(after)
    main, done = bench.with_piece("CHICANE", 0, 2)
    assert not rows_of(done).junction.any()
    assert main.track.branches[0].fork.rows == bench.track.branches[0].fork.rows


def test_a_piece_takes_the_free_side_or_says_how_much_space_it_needs():
    for side in (1, -1):
        beside = poly([(-30 * side, 0, 0), (-30 * side, 1700, 0)])
        bench = Bench((*STRAIGHT.splines, beside))
        assert bench.with_piece("CHICANE", 1, 2)[1].fitting.side == -side
        with pytest.raises(MomentumError, match=r"needs [23]\d m of free space .* within 22 m"):
            bench.with_piece("CHICANE", 1, 2, side=side)


@pytest.mark.parametrize("kind", KINDS)
def test_the_length_that_a_refusal_names_is_enough(kind):
    with pytest.raises(MomentumError, match="leave 30 m") as refusal:
        Bench((turtle(800, 30, 800),)).with_piece(kind, 1, 2)
    needed = int(re.search(r"needs about (\d+) m of road here", str(refusal.value))[1])
    around = 815 - needed / 2
    assert_is_driven(Bench((turtle(around, needed, around),)).with_piece(kind, 1, 2)[0])
