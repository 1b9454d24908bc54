"""A course, written down as a track JSON and read back, is the same course."""

import json

import numpy as np
import pytest

from momentum_addon.course.markers import pad_at
from momentum_addon.course.writing.track_json import course_document
from momentum_addon.sim import Course, Inputs, Race
from momentum_addon.sim.base.tuning import VehicleKind
from momentum_addon.track.placing import Location, frame_at
from momentum_addon.track.profile.profiles import Profile, ProfileKind
from momentum_addon.track.ribbon.settings import Section
from support.driving import course_of
from support.shapes import branch_beside, circle, jump, ribbon_of, track_of, turtle

ORIGIN = np.array([1200.0, -3400.0, 56.0])


def with_pipes():
    kinds = (ProfileKind.HALF_PIPE, ProfileKind.TUBE, ProfileKind.CAGE)
    return track_of(
        circle(250),
        sections=[Section(0, 1 + 2 * n, 2 + 2 * n, Profile(k)) for n, k in enumerate(kinds)],
    )


def with_branch():
    track = track_of(circle(300), branch_beside(ribbon_of(circle(300)), 200, 600, -50))
    return track, (), [pad_at(frame_at(track, Location(0, 5.0, 3.0), on_surface=True))]


LAYOUTS = {
    "pipes": lambda: (with_pipes(),),
    "branch": with_branch,
    "jump": lambda: (track_of(jump(), sections=[Section(0, 2, 3, gap=True)]),),
    "swing": lambda: (track_of(turtle(400, (40, 180), 400)), [(-40.0, 400.0, 8.0)]),
}


def written(course):
    return json.loads(json.dumps(course_document(course, "Track", ORIGIN), allow_nan=False))


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        *((name, VehicleKind.HOVER) for name in LAYOUTS),
        ("pipes", VehicleKind.FLYER),
        ("jump", VehicleKind.ARCADE),
        ("branch", VehicleKind.MONOWHEEL),
    ],
)
def test_a_bot_drives_the_same_race_on_both(name, kind):
    course = course_of(*LAYOUTS[name](), handling=kind, grip=3.7)
    races = [Race(each, 0, 1, 1) for each in (Course.from_json(written(course)), course)]
    events = [[], []]
    while not (races[0].is_over and races[1].is_over):
        for race, kinds in zip(races, events, strict=True):
            kinds += [event.kind for event in race.step()]
        read, own = (race.racers[0] for race in races)
        assert np.abs(read.position - ORIGIN - own.position).max() < 1.0
        assert races[0].time < 90
    assert events[0] == events[1]
    assert read.lap_times == pytest.approx(own.lap_times, abs=0.01)


def test_a_player_meets_the_same_walls_on_both():
    course = course_of(*LAYOUTS["branch"]())
    races = [Race(each) for each in (Course.from_json(written(course)), course)]
    for _ in range(1200):
        for race in races:
            race.step([Inputs(throttle=1.0, steer=-0.45)])
    read, own = (race.racers[0] for race in races)
    assert read.wall_hits == own.wall_hits > 0
    assert read.position - ORIGIN == pytest.approx(own.position, abs=0.05)


def test_whole_numbers_may_have_a_point():
    document = written(course_of(*LAYOUTS["branch"]()))
    pointed = json.loads(json.dumps(document), parse_int=float)
    races = [Race(Course.from_json(each), 0, 3, 1) for each in (document, pointed)]
    for race in races:
        while race.time < 10:
            race.step()
    plain, other = ([racer.position for racer in race.racers] for race in races)
    assert plain == other


def test_unknown_keys_are_ignored():
    document = written(course_of(with_pipes()))
    more = json.loads(json.dumps(document), object_hook=lambda entry: entry | {"later": 1})
    plain, other = (Course.from_json(each).road.main for each in (document, more))
    assert [d.facets and d.facets.controls for d in other.decks] == [
        d.facets and d.facets.controls for d in plain.decks
    ]


@pytest.mark.parametrize("kind", VehicleKind)
def test_an_input_that_is_not_a_number_is_at_rest(kind):
    course = course_of(track_of(circle(250)), handling=kind)
    races = Race(course), Race(course)
    for _ in range(20):
        races[0].step([Inputs(np.nan, np.nan, np.nan, pitch=np.nan)])
        races[1].step([Inputs()])
    assert races[0].racers[0].position == races[1].racers[0].position


@pytest.mark.parametrize("inputs", [[], Inputs(), [Inputs(), Inputs()]])
def test_a_step_with_the_wrong_number_of_inputs_says_so(inputs):
    with pytest.raises(AssertionError, match="one Inputs for each player"):
        Race(course_of(track_of(circle(60)))).step(inputs)


def test_contrary_bots_find_their_detours_in_it():
    course = course_of(*LAYOUTS["branch"]())
    read = Course.from_json(written(course)).plans.plan(0.8, contrary=True)
    own = course.plans.plan(0.8, contrary=True)
    assert [(p.path.number, p.row) for p in read.waypoints] == [
        (p.path.number, p.row) for p in own.waypoints
    ]
    assert read.limits == pytest.approx(own.limits, abs=0.01)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda d: "a.track.json", "not a track JSON"),
        (lambda d: d | {"format": 2}, "format 2"),
        (lambda d: {key: d[key] for key in d if key != "plans"}, "export the track again"),
        (lambda d: d | {"car": {}}, "damaged.*mass"),
        (lambda d: d | {"car": d["car"] | {"mass": 0}}, "damaged.*mass"),
        (lambda d: d | {"car": d["car"] | {"handling": 0}}, "damaged"),
        (lambda d: d | {"pads": [d["start"] | {"path": 5, "length": 8}]}, "damaged"),
        (lambda d: d | {"paths": [d["paths"][0] | {"width": [16]}]}, "damaged.*width"),
    ],
)
def test_a_document_that_is_not_whole_says_so(damage, cause):
    with pytest.raises(ValueError, match=cause):
        Course.from_json(damage(written(course_of(track_of(circle(60))))))
