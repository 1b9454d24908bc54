"""Edits stay local, and keys say exactly when a mesh changes."""

import os
import subprocess
import sys
from dataclasses import replace
from hashlib import blake2b
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from momentum_addon.common.arrays import wrap_angle
from momentum_addon.common.memo import Memo
from momentum_addon.track.build import build_track
from momentum_addon.track.curve.channels import Channel, SplitTable
from momentum_addon.track.layers.mesher.mesh import join
from momentum_addon.track.layers.mesher.meshing import Detail, build_meshes
from momentum_addon.track.placing import Location, frames_at, location_near
from momentum_addon.track.profile.profiles import custom_profile
from momentum_addon.track.ribbon.blocks import CODE_VERSION
from momentum_addon.track.ribbon.rows import Rows
from momentum_addon.track.ribbon.settings import Facing, Orientation, Section, TrackSettings
from support.shapes import (
    CAGE,
    HALF_PIPE,
    TUBE,
    assert_same_mesh,
    branch_beside,
    circle,
    named,
    poly,
    ribbon_of,
    smooth,
    straight,
    track_of,
)

# What the mesher makes of `every_feature`, by code version. Add a line; never change one.
MESHES = {
    1: "c177bc1b7891506e",
    2: "f6b919b70d78a4db",
    3: "91067e812a6b1d06",
    4: "bd03a562296f9501",
    5: "dd471053713c22cb",
}


def nudged(spline, index, shift=(1.0, 0.5, 0.3), tilt=0.0):
    only = np.arange(len(spline.points)) == index
    return replace(spline.moved(only[:, None] * shift), tilt=spline.tilt + only * tilt)


def long_track():
    """A 30 km circuit with a loop, a hairpin, a gap and sections; and a 6 km branch, backward."""
    points = circle(5000, count=200).points
    ahead, aside = (points[61] - points[60]) / 157, points[60] / 5000
    angle = np.linspace(0, 2 * np.pi, 9)[:, None]
    loop = points[60] + 40 * (np.sin(angle) * ahead + (1 - np.cos(angle)) * (0, 0, 1))
    hairpin = points[80] * np.array([[1.0], [1.02], [1.0]]) + [(6, 6, 0), (0, 0, 0), (-6, -6, 0)]
    main = smooth(
        [*points[:60], *(loop + 4 * angle * aside), *points[61:80], *hairpin, *points[81:]], True
    )
    beside = points[150:191] * np.array([1, 1.008, *[1.02] * 37, 1.008, 1])[:, None]
    sections = [
        Section(0, 20, 24, TUBE),
        Section(0, 30, 34, CAGE, facing=Facing(Orientation.LEVEL)),
        Section(0, 40, 40.3, gap=True),
        Section(0, 100, 140, HALF_PIPE, facing=Facing(Orientation.TOWARD, (0, 0, 9000))),
        Section(0, 205, 10, walls=(0, 3), tolerance=0.01),
    ]
    return [main, smooth(beside[::-1])], sections


def every_feature():
    spline = named("trefoil")
    gutter = custom_profile(poly([(-4, 2, 0), (-3, 0, 0), (3, 0, 0), (4, 2, 0)]))
    sections = [
        Section(0, 2, 2.5, CAGE),
        Section(0, 4, 4.5, TUBE),
        Section(0, 6, 6.5, gutter, walls=(0, 3)),
        Section(0, 8, 8.3, gap=True),
    ]
    corner = poly([(0, 0, 400), (3, 101, 402), (31, 9, 405)])
    branch = branch_beside(ribbon_of(spline), 2300, 2700, 70)
    return track_of(spline, branch, corner, sections=sections)


@pytest.mark.parametrize(
    ("spline", "point"),
    [(0, 0), (0, 22), (0, 32), (0, 40), (0, 64), (0, 89), (0, 120), (0, 161), (1, 1), (1, 20)],
)
def test_an_edit_makes_only_nearby_blocks_and_joins_no_path(spline, point, monkeypatch):
    (splines, sections), memo = long_track(), Memo()
    before = build_track(splines, TrackSettings(), sections, memo=memo)
    assert len(before.branches) == 1
    assert before.paths[1].center.backward
    assert (before.main.up[:, 2] < -0.9).any()
    assert "fold" in {finding.code for finding in before.findings}
    memo.forget_unused()

    read, excerpt = [], SplitTable.excerpt

    def counted(table, start, stop):
        read.append(stop - start)
        return excerpt(table, start, stop)

    monkeypatch.setattr(SplitTable, "excerpt", counted)
    splines[spline] = nudged(splines[spline], point)
    after = build_track(splines, TrackSettings(), sections, memo=memo)
    assert after.findings
    known = {chunk.block for chunk in before.chunks()}
    new = [chunk for chunk in after.chunks() if chunk.block not in known]
    list(build_meshes(new))
    place = splines[spline].points[point]
    assert frames_at(after, [location_near(after, place), Location(0, 110.5)], [True, True])

    assert 1 <= len(new) <= 10 < len(known) / 15
    for chunk in new:
        assert np.linalg.norm(chunk.block.rows.position - place, axis=1).min() < 500
    assert max(read) < 1500 < min(map(len, after.paths)) / 4
    assert sum(read) < len(after.main) / 4


def dragged(splines, point, shift, *arguments, steps=1):
    """The track before a drag of the first spline's point, after it in a hurry, and finished."""
    memo = Memo()
    rough = first = build_track(splines, *arguments, memo=memo)
    for _ in range(steps):
        memo.forget_unused()
        splines = [nudged(splines[0], point, shift), *splines[1:]]
        rough = build_track(splines, *arguments, memo=memo, before=rough)
    exact = build_track(splines, *arguments, memo=memo)
    assert np.array_equal(exact.main.table, build_track(splines, *arguments).main.table)
    return first, rough, exact


@pytest.mark.parametrize(
    ("closed", "point", "road", "sections"),
    [
        (True, 0, {"profile": TUBE}, []),
        (True, 9, {"profile": CAGE, "reversed": True}, []),
        (False, 0, {"profile": TUBE}, []),
        (True, 3, {}, [Section(0, 2.1, 16, TUBE)]),
        (True, 1, {}, [Section(0, 12, 1.9, TUBE, blend=90)]),
        (True, 5, {"profile": TUBE}, [Section(0, 4.1, 5.5, HALF_PIPE)]),
    ],
)
def test_a_drag_leaves_the_roll_of_a_distant_tube_until_it_ends(closed, point, road, sections):
    spline = replace(named("circuit-5km"), closed=closed)
    arguments = TrackSettings(**road), sections
    first, rough, exact = dragged([spline], point, (9, 4, 8), *arguments, steps=3)
    assert rough.is_rough and not exact.is_rough
    assert 0 < len({*rough.main.blocks} - {*first.main.blocks}) < len(first.main.blocks) / 3
    lag = wrap_angle(rough.main.roll - exact.main.roll)
    assert np.abs(np.diff(lag)).max() <= np.abs(lag).max() / 20, "The roll has a step"
    assert np.array_equal(rough.main.position, exact.main.position)
    assert np.abs(lag).max() < 0.3


def test_a_changed_setting_or_section_is_never_built_roughly():
    spline, tube = named("trefoil"), TrackSettings(profile=TUBE)
    before, edited = build_track([spline], tube), [nudged(spline, 3)]
    assert build_track(edited, tube, before=before).is_rough
    assert not build_track(edited, replace(tube, reversed=True), before=before).is_rough
    assert not build_track(edited, tube, [Section(0, 9, 11, twist=1)], before=before).is_rough
    assert not build_track([replace(edited[0], closed=False)], tube, before=before).is_rough


def test_a_drag_reads_no_rows_for_distant_sections_and_branches(monkeypatch):
    main = circle(1500, count=60)
    branches = [branch_beside(ribbon_of(main), at, at + 400, 70) for at in (3000, 4000)]
    sections = [Section(0, n, n + 1, (TUBE, CAGE)[n % 2]) for n in range(36, 54, 3)]
    read, excerpt, rows_read = [], SplitTable.excerpt, []
    monkeypatch.setattr(SplitTable, "excerpt", lambda *at: read.append(at[1:]) or excerpt(*at))
    for others, own in (([], []), (branches, sections)):
        track = build_track([main, *others], TrackSettings(), own, memo=(memo := Memo()))
        for point in (5, 6):
            memo.forget_unused()
            read.clear()
            splines = [nudged(main, point), *others]
            track = build_track(splines, TrackSettings(), own, memo=memo, before=track)
        rows_read.append(read.copy())
    assert len(track.branches) == 2
    assert rows_read[0] == rows_read[1]


EDIT = st.tuples(
    st.sampled_from([0, 0, 0, 1]),
    st.integers(0, 23),
    st.tuples(*[st.integers(-60, 60)] * 3),
    st.sampled_from([0, 0.01, -0.5]),
)
SECTION = st.builds(
    Section,
    spline=st.just(0),
    start=st.sampled_from([23, 1.5, 2, 8]),
    end=st.sampled_from([1, 2.2, 4, 9]),
    profile=st.sampled_from([None, None, HALF_PIPE, CAGE]),
    walls=st.sampled_from([None, (0, 3)]),
    facing=st.sampled_from([None, *(Facing(way, (5, 5, 500)) for way in Orientation)]),
    gap=st.booleans(),
)


@settings(max_examples=10)
@given(st.lists(st.tuples(EDIT, SECTION), min_size=1, max_size=3))
def test_a_rebuild_that_reuses_blocks_and_meshes_equals_a_full_one(edits):
    main, memo, meshes = named("trefoil"), Memo(), {}
    splines, sections = [main, branch_beside(ribbon_of(main), 2300, 2700, 70)], []
    first = (0, 0, (0, 0, 0), 0), Section(0, 23, 1, walls=(0, 3))
    for (number, point, shift, tilt), section in [first, *edits]:
        splines[number] = nudged(splines[number], point % len(splines[number].points), shift, tilt)
        sections = [*sections[-1:], section]
        reused = build_track(splines, TrackSettings(), sections, memo=memo)
        memo.forget_unused()
        new = [chunk for chunk in reused.chunks() if chunk.key not in meshes]
        meshes.update(zip((chunk.key for chunk in new), build_meshes(new), strict=True))
    full = build_track(splines, TrackSettings(), sections)
    assert reused.findings == full.findings
    for path, fresh in zip(reused.paths, full.paths, strict=True):
        assert np.array_equal(path.table, fresh.table)
    for chunk, mesh in zip(reused.chunks(), build_meshes(full.chunks()), strict=True):
        assert_same_mesh(meshes[chunk.key], mesh)


@pytest.mark.parametrize("name", ["trefoil", "loop"])
def test_reading_from_blocks_equals_reading_the_joined_rows(name):
    ribbon, joined = ribbon_of(named(name)), Rows(ribbon_of(named(name)).table)
    stations = np.append(ribbon.borders, np.linspace(0, len(ribbon) - 1, 37))
    assert np.array_equal(ribbon.at(stations).table, joined.at(stations).table)
    assert ribbon.distances(stations) == pytest.approx(joined.distances(stations), abs=1e-8)
    for point in np.random.default_rng(0).normal(ribbon.at(stations).position, 30):
        assert ribbon.project(point[None])[0] == joined.project(point[None])[0]
    assert "table" not in vars(ribbon)


def test_a_branch_leaves_the_blocks_of_its_parent_as_they_were():
    main, memo = named("trefoil"), Memo()
    alone = build_track([main], TrackSettings(), memo=memo).main
    branch = branch_beside(alone, 2300, 2700, 70)
    assert build_track([main, branch], TrackSettings(), memo=memo).main.opening.any()
    assert not any(block.rows.opening.any() for block in alone.blocks)
    with pytest.raises(ValueError, match="read-only"):
        alone.blocks[0].rows.opening[:] = 1


def test_a_new_channel_is_one_line():
    class Gripped(Rows):
        grip = Channel(2)

    rows = Gripped.zeros(3)
    rows.grip[1] = 4, 5
    assert rows.grip.tolist() == [[0, 0], [4, 5], [0, 0]]
    assert not any(rows.channel(name).any() for name in Rows.columns)


def test_keys_are_the_same_in_another_run_and_after_other_rounding():
    keys = [chunk.key for chunk in every_feature().chunks()]
    script = "from test_blocks import *; print([chunk.key for chunk in every_feature().chunks()])"
    env = os.environ | {
        "PYTHONHASHSEED": "1",
        "PYTHONPATH": os.pathsep.join([str(Path(__file__).parent), *sys.path]),
    }
    assert (
        subprocess.check_output([sys.executable, "-c", script], env=env, text=True) == f"{keys}\n"
    )
    spline = named("trefoil")
    tracks = track_of(spline), track_of(replace(spline, tilt=spline.tilt + 1e-15))
    assert not np.array_equal(*(track.main.up for track in tracks))
    first, second = ([chunk.key for chunk in track.chunks()] for track in tracks)
    assert first == second


def test_an_edit_that_rolls_a_far_block_by_a_hair_changes_its_key():
    """The mesher measures in float32, where such a roll can tip the choice of a diagonal."""
    ring, facing = nudged(circle(170, count=10), 3, (0, 0, 20)), Facing(Orientation.TRANSPORT)
    before, hairs = track_of(ring, facing=facing).chunks(), 0
    for lift in np.geomspace(1e-9, 1e-7, 12):
        after = track_of(nudged(ring, 4, (0, 0, lift)), facing=facing).chunks()
        for old, new in zip(before, after, strict=True):
            rolled = np.abs(new.block.rows.roll - old.block.rows.roll).max()
            hairs += 2e-10 < rolled < 1e-9
            assert rolled < 2e-10 or new.key != old.key
    assert hairs


def test_whatever_changes_a_mesh_changes_its_key():
    changes = [{}, {"width": 17}, {"walls": (1.5, 2)}, {"profile": CAGE}, {"profile": TUBE}]
    changes += [{"tolerance": 0.1}, {"max_angle": 0.1}, {"max_span": 9}]
    changes += [{"collision_tolerance": 1}, {"sections": [Section(0, 0.4, 0.6, gap=True)]}]
    tracks = [track_of(straight(100), **change) for change in changes]
    tracks.append(track_of(straight(100).moved(np.array([1e-5, 0, 0]))))
    assert len({track.chunks()[0].key for track in tracks}) == len(tracks)


def test_other_meshes_come_with_another_code_version():
    chunks, found = every_feature().chunks(), blake2b(digest_size=8)
    for detail in Detail:
        mesh = join(build_meshes(chunks, detail))
        for values in (mesh.vertices, mesh.triangles, mesh.normals, mesh.uvs, mesh.surfaces):
            found.update(np.floor(values * 1000 + 0.371).astype("<i8").tobytes())
    assert {chunk.key.version for chunk in chunks} == {max(MESHES)}
    assert found.hexdigest() == MESHES[CODE_VERSION], "Raise CODE_VERSION, and add it to MESHES"
