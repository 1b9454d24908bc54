"""Marked crossings: their meshes, their refusals, their edits, and driving through them."""

import json
from dataclasses import replace
from functools import cache
from math import cos, radians, sin

import numpy as np
import pytest

from momentum_addon.analysis.checks.check import check_course, check_with_drivers
from momentum_addon.analysis.checks.placement import crossing_findings
from momentum_addon.common.memo import Memo
from momentum_addon.course.markers import lay_out_markers
from momentum_addon.course.track_course import TrackCourse
from momentum_addon.course.writing.track_json import course_document
from momentum_addon.sim import Course
from momentum_addon.sim.base.body import Pose
from momentum_addon.sim.base.tuning import GRAVITY, STEP, Inputs, Tuning, VehicleKind
from momentum_addon.sim.drivers.racer import Racer, Start
from momentum_addon.sim.road.strips import Strip
from momentum_addon.sim.vehicles.bumps import bump
from momentum_addon.sim.vehicles.kinds import make_vehicle
from momentum_addon.track.build import build_track
from momentum_addon.track.layers.mesher.mesh import join
from momentum_addon.track.layers.mesher.meshing import Detail, build_meshes
from momentum_addon.track.layers.modules.pieces import Side
from momentum_addon.track.layers.modules.runs import in_the_way
from momentum_addon.track.layers.strips import StripLayer
from momentum_addon.track.meetings.marking import marks_for
from momentum_addon.track.profile.outline import Surface
from momentum_addon.track.ribbon.settings import Section, TrackSettings
from support.driving import FLAT_OUT, course_of, run
from support.rays import corners_near, hits
from support.shapes import TUBE, TUNNEL, assert_same_mesh, circle, poly, smooth, track_of

MARK = Section(0, 0.48, 0.52, crossing=True)
NORTH = poly([(0, -400, 0), (0, 400, 0)])
DOWN = np.array([0.0, 0.0, -1.0])


def across(degrees, height=0.0, slope=0.0, reach=(-400, 400), east=0.0, **changes):
    """A straight through the origin, so many degrees east of north."""
    way = np.array([sin(radians(degrees)), cos(radians(degrees)), slope])
    return poly([way * metres + (0, east, height) for metres in reach], **changes)


def eight(height=0.0, first=0.0, size=(300, 120), **changes):
    """Its crossing is at the origin, at points 0 and 8 unless it starts `first` points later."""
    angle = (np.arange(16) + first) * np.pi / 8
    x, y = size[0] * np.sin(angle), size[1] * np.sin(2 * angle)
    return smooth(np.column_stack([x, y, height / 2 * np.cos(angle)]), True, **changes)


def marked(*splines, **settings):
    sections = marks_for(track_of(*splines, **settings).paths).sections
    return track_of(*splines, sections=sections, **settings)


def with_branch():
    """It leaves to the right, crosses the main line, and comes back from the left."""
    points = [(0, -390), (60, -250), (70, -110), (0, 0), (-70, 110), (-60, 250), (0, 390)]
    return marked(poly([(0, -500, 0), (0, 500, 0)]), smooth([(x, y, 0.4) for x, y in points[::-1]]))


TRACKS = {
    "square": lambda: marked(NORTH, across(90)),
    "shallow": lambda: marked(NORTH, across(20, 0.5, radius=[0.6, 0.6], tilt=[0.05, 0.05])),
    "wide": lambda: marked(replace(NORTH, radius=np.full(2, 0.4)), across(-35, radius=[2, 2])),
    "sloping": lambda: marked(NORTH, across(70, -0.3, slope=0.04)),
    "eight": lambda: marked(eight(0.6, tilt=[0.06] * 16)),
    "bends": lambda: marked(circle(150).moved((150, 0, 0)), circle(120).moved((85, 85, 0.3))),
    "branch": with_branch,
}


@cache
def built(name):
    return TRACKS[name]()


@cache
def raced(name, handling=VehicleKind.HOVER):
    return course_of(built(name), handling=handling)


def outside_roads(track, points):
    """Metres by which each point is outside the nearer deck of the first crossing, and that deck's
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
    mitres = np.array([(1, 1), (1, -1), (-1, 1), (-1, -1)]) @ along
    aims = mitres.repeat(400, axis=0) + chance.uniform((-0.4, -0.4, 0), (0.4, 0.4, 3), (1600, 3))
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


@pytest.mark.parametrize("name", ["shallow", "sloping", "eight", "branch"])
def test_a_car_at_top_speed_feels_no_kick_on_either_road(name):
    course, speed = raced(name), Tuning().top_speed
    for road in course.track.crossings[0].roads:
        rows = course.track.paths[road.path].excerpt(road.start - 60, road.stop + 60)
        assert np.abs(rows.pitch / rows.step).max() * speed**2 < GRAVITY
        path = course.road.paths[road.path]
        racer = Racer(course, "", Start(road.path, path.rows.distance[road.start - 5], 1.0, speed))
        seconds = (road.stop - road.start + 10) / speed
        heights = run(racer, seconds, FLAT_OUT, lambda car: car.contact.height)
        assert np.ptp(heights) < 0.1
        assert (racer.wall_hits, racer.timing.missed_gate) == (0, False)
        assert racer.vehicle.contact.path is path


def test_check_asks_for_the_mark_and_then_finds_nothing():
    (found,) = check_course(course_of(track_of(eight(0.6)))).findings
    assert (found.code, "marked as a crossing" in found.message) == ("clearance", True)
    marks = marks_for(track_of(eight(0.6)).paths, (found.path, found.distance))
    report = check_with_drivers(course_of(track_of(eight(0.6), sections=marks.sections)))
    assert not report.findings
    assert (report.lap.respawns, report.lap.wall_hits) == (0, 0)
    assert [driver.respawns for driver in report.drivers] == [0, 0]


def aim(racer, position, way, speed):
    """Puts its vehicle there, still on its own road."""
    position = (*position[:2], racer.position[2])
    contact = racer.course.road.locate(position, racer.vehicle.contact)
    pose = Pose(position, tuple(way), (0.0, 0.0, 1.0))
    racer.vehicle = make_vehicle(racer.kind, racer.course.tuning, pose, contact)
    racer.vehicle.body.velocity = tuple(speed * np.array(way))


@pytest.mark.parametrize("handling", VehicleKind, ids=lambda handling: handling.name)
def test_a_vehicle_can_turn_onto_the_other_road_whose_walls_then_hold_it(handling):
    racer = Racer(raced("square", handling), "", Start(0, 400.0))
    aim(racer, (5.0, 5.0), (cos(0.4), sin(0.4), 0.0), 12.0)
    seen = run(racer, 8 if handling is VehicleKind.ON_FOOT else 1.2, FLAT_OUT)
    assert racer.vehicle.contact.path.number == 1
    assert seen[-1, 0] > 14
    assert 6 < seen[:, 1].max() < 8
    assert (racer.respawns, racer.timing.missed_gate) == (0, True)


@pytest.mark.parametrize(("lateral", "is_stopped"), [(6.7, False), (7.2, False), (9.5, True)])
def test_only_a_car_that_is_well_into_the_opening_is_stopped_by_its_far_corner(lateral, is_stopped):
    racer = Racer(raced("square"), "", Start(0, 397.0))
    aim(racer, (lateral, -3.0), (0.0, 1.0, 0.0), 80.0)
    seen = run(racer, 0.4)
    assert not ((seen[:, 0] > 8) & (seen[:, 1] > 8)).any()
    assert (seen[-1, 1] < 8) if is_stopped else (racer.vehicle.speed > 55)


def follow(racer, *legs):
    """Carries it along the main line, from each distance to the next, and so round a corner."""
    main = racer.course.road.main
    for start, stop in legs:
        for distance in np.arange(start, stop, 1.0).tolist():
            position, forward, _ = main.pose(distance % main.length)
            aim(racer, position, forward, 1 / STEP)
            racer.timing.update(racer.vehicle)


@pytest.mark.parametrize("spacing", [0.0, 500.0])
def test_a_turn_at_the_crossing_gains_no_lap(spacing):
    track = marked(eight(first=4, size=(150, 60)))
    course = TrackCourse(track, Tuning(), lay_out_markers(track, checkpoint_spacing=spacing))
    first, second = sorted(track.main.distance[road.middle] for road in track.crossings[0].roads)
    lap, racer = track.main.length, Racer(course, "", Start(0, 1.0))
    follow(racer, (1, first), (second, lap + 50))
    assert (racer.timing.laps, racer.timing.missed_gate) == (0, True)
    assert abs(racer.timing.progress - first) < 15
    follow(racer, (50, lap + 50))
    assert (racer.timing.laps, racer.timing.missed_gate) == (1, False)
    follow(racer, (50, first), (second, second + 40))
    racer.respawn()
    assert first - 30 < racer.vehicle.contact.distance < first + 5
    assert not racer.timing.missed_gate


def test_nor_does_a_turn_after_a_respawn_into_the_crossing():
    track = marked(eight(first=4, size=(150, 60)))
    course = TrackCourse(track, Tuning(), lay_out_markers(track, checkpoint_spacing=0.0))
    first, second = sorted(track.main.distance[road.middle] for road in track.crossings[0].roads)
    racer = Racer(course, "", Start(0, first - 40))
    follow(racer, (first - 40, first + 5), (second + 5, second + 30))
    racer.respawn()
    contact = racer.vehicle.contact
    assert contact.path.crossed[contact.row]
    follow(racer, (contact.distance, first), (second, second + 60))
    assert racer.timing.missed_gate
    assert abs(racer.timing.progress - first) < 15


def test_cars_on_the_two_roads_hit_each_other():
    course = raced("eight")
    middles = [course.track.main.distance[road.middle] for road in course.track.crossings[0].roads]
    cars = [
        Racer(course, "", Start(0, (at - 2) % course.road.main.length, 0.0, 30.0)).vehicle
        for at in middles
    ]
    before = [car.body.velocity for car in cars]
    bump(cars)
    assert (
        np.linalg.norm(np.subtract(before, [car.body.velocity for car in cars]), axis=1).min() > 9
    )


def test_automatic_gates_and_the_grid_keep_off_it_and_placed_ones_are_reported():
    track = built("eight")
    markers = lay_out_markers(track, checkpoint_spacing=35.0)
    places = [markers.start, *markers.checkpoints, *(distance for distance, _ in markers.grid)]
    positions = track.main.at(track.main.stations(np.array(places))).position
    assert np.linalg.norm(positions, axis=1).min() > 25
    assert not list(crossing_findings(TrackCourse(track, Tuning(), markers)))
    markers = lay_out_markers(track, start=30.0, checkpoints=[track.main.length / 2])
    assert len(list(crossing_findings(TrackCourse(track, Tuning(), markers)))) == 2


def test_each_loop_gets_a_checkpoint():
    track = marked(eight(first=4))
    first, second = sorted(track.main.distance[road.middle] for road in track.crossings[0].roads)
    markers = lay_out_markers(track, checkpoints=[100.0], checkpoint_spacing=5000.0)
    assert [first < distance < second for distance in markers.checkpoints] == [False, True]


def test_barriers_leave_the_opening_free():
    track = built("square")
    for path in track.paths:
        for side in (Side.LEFT, Side.RIGHT):
            spans = in_the_way(track, path, side, 0.5, Memo())
            assert np.allclose(path.distance[[spans.min(), spans.max() + 1]], (392, 408), atol=1)
            assert len(spans) == np.ptp(spans) + 1


def test_a_strip_is_felt_where_it_is_drawn():
    strips = tuple(Strip("", "ice", path, 350, 540, -0.5, 0.5, 0.2 + path) for path in (0, 1))
    track = replace(built("square"), strips=strips)
    layer = StripLayer(1)
    mesh = join(layer.build(layer.stretches(track, []), Detail.LOD0))
    assert np.abs(mesh.vertices[:, 0]).min() == pytest.approx(8, abs=0.01)
    assert (mesh.vertices[:, 0].min(), mesh.vertices[:, 0].max()) == pytest.approx((-85, 85), abs=2)
    course = course_of(track)
    grips = [
        run(Racer(course, "", Start(1, at)), STEP, Inputs(), lambda car: car.grip)[0]
        for at in (388.0, 394.0, 400.0)
    ]
    assert grips == [1.2, 1.0, 0.2]


def test_the_track_json_tells_of_it():
    course = raced("eight")
    document = json.loads(json.dumps(course_document(course, "Track", np.zeros(3))))
    (crossing,), path = document["crossings"], document["paths"][0]
    for road in crossing.values():
        row = np.searchsorted(path["distance"], road["distance"])
        assert np.linalg.norm(path["position"][row]) < 2
        assert (path["wall_left"][row], path["wall_right"][row]) == (0, 0)
        assert path["wall_left"][road["rows"][0]] == 1.5
    assert Course.from_json(document).road.main.crossed == course.road.main.crossed
