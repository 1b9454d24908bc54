"""What a step reports, and the rest of the simulation's public face."""

from math import dist

import pytest

from momentum_addon.course.markers import pad_at
from momentum_addon.sim import STEP, EventKind, Inputs, Race
from momentum_addon.sim.drivers.racer import Start
from momentum_addon.track.placing import Location, frame_at
from support.driving import FLAT_OUT, best_plan, course_of
from support.shapes import circle, straight, track_of

ROAD = track_of(straight(1000))


def events_of(race, seconds, inputs):
    found = []
    for _ in range(round(seconds / STEP)):
        found += [(race.time + STEP, event) for event in race.step(inputs)]
    return found


def kinds(events):
    return [event.kind for _, event in events if event.kind is not EventKind.GATE]


def test_a_hit_is_reported_once_where_the_wall_is():
    race = Race(course_of(ROAD), start=Start(0, 100.0, speed=40.0))
    events = events_of(race, 1.2, [Inputs(steer=1.0)])
    assert kinds(events) == [EventKind.HIT]
    (_, hit), racer = events[0], race.racers[0]
    assert (hit.racer, racer.wall_hits) == (0, 1)
    assert hit.position[0] == pytest.approx(8, abs=0.3)
    twin = Race(course_of(ROAD), start=Start(0, 100.0, speed=40.0))
    while not twin.racers[0].vehicle.wall_impact:
        before = twin.racers[0].velocity[0]
        twin.step([Inputs(steer=1.0)])
    for _ in range(3):  # the rest of the hit
        twin.step([Inputs(steer=1.0)])
    assert 1 < hit.value / (before - twin.racers[0].velocity[0]) < 1.5


def test_each_pad_is_reported_once_even_in_a_chain():
    pads = [pad_at(frame_at(ROAD, Location(0, at), on_surface=True)) for at in (0.15, 0.17)]
    race = Race(course_of(ROAD, pads=pads), start=Start(0, 100.0, speed=60.0))
    events = events_of(race, 2, [FLAT_OUT])
    assert kinds(events) == [EventKind.BOOST] * 2
    assert [event.position[1] for _, event in events] == pytest.approx([146.8, 166.8], abs=0.8)


def test_the_rope_is_reported_as_it_catches_and_as_it_lets_go():
    anchor = (5.0, 180.0, 20.0)
    race = Race(course_of(ROAD, anchors=[anchor]), start=Start(0, 100.0, speed=20.0))
    ((_, caught),) = events_of(race, 0.5, [Inputs(hook=True)])
    assert (caught.kind, caught.position) == (EventKind.HOOK, anchor)
    assert caught.value == pytest.approx(dist(anchor, (0, 100, 0.5)), abs=0.1)
    assert kinds(events_of(race, 0.5, [Inputs()])) == [EventKind.RELEASE]


def test_a_respawn_is_reported_for_the_racer_that_asked():
    race = Race(course_of(ROAD), players=2)
    ((_, event),) = events_of(race, 0.5, [Inputs(), Inputs(respawn=True)])
    assert (event.kind, event.racer) == (EventKind.RESPAWN, 1)


def test_gates_laps_and_the_finish_are_reported_at_their_times():
    course = course_of(track_of(circle(100)))
    best_plan(course)
    race = Race(course, players=0, bots=1, laps=2)
    events, (racer,) = events_of(race, 45, []), race.racers
    lap = [EventKind.GATE] * (len(course.markers.checkpoints) + 1) + [EventKind.LAP]
    assert [event.kind for _, event in events][: 2 * len(lap) + 1] == [*lap, *lap, EventKind.FINISH]
    laps = [(time, event.value) for time, event in events if event.kind is EventKind.LAP]
    assert len(laps) > 2, "it drives on after the finish"
    assert racer.lap_times == [laps[0][1], laps[1][1]]
    assert sum(racer.lap_times) == pytest.approx(racer.finish_time)
    assert laps[1][0] == pytest.approx(racer.finish_time, abs=2.01 * STEP)


def test_inputs_beyond_their_travel_gain_nothing():
    races = [Race(course_of(ROAD)) for _ in range(2)]
    events_of(races[0], 1, [Inputs(throttle=1.0, steer=-1.0)])
    events_of(races[1], 1, [Inputs(throttle=9.0, brake=-3.0, steer=-5.0)])
    assert races[0].racers[0].position == races[1].racers[0].position


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"players": 0}, "1 to 8"),
        ({"players": 2, "bots": 7}, "1 to 8"),
        ({"laps": -1}, "Laps"),
        ({"skill": 0}, "skill"),
        ({"bots": 1}, "no plans"),
    ],
)
def test_a_race_that_cannot_be_run_says_why(options, cause):
    with pytest.raises(ValueError, match=cause):
        Race(course_of(ROAD), **options)


def test_each_hit_that_is_counted_is_reported_even_if_a_respawn_follows_at_once():
    race = Race(course_of(ROAD), start=Start(0, 100.0, speed=40.0))
    (racer,), reported = race.racers, []
    while not racer.respawns:
        inputs = Inputs(steer=1.0, respawn=racer.vehicle.wall_impact > 1)
        reported += [event.kind for event in race.step([inputs])]
        assert reported.count(EventKind.HIT) == racer.wall_hits
    assert reported == [EventKind.HIT, EventKind.RESPAWN]
