import numpy as np
import pytest

from momentum_addon.course.track_course import TrackCourse
from momentum_addon.props.model import Prop, Props, PropShape
from momentum_addon.replay.recording import RecordedRace, Setup
from momentum_addon.sim.base import vec
from momentum_addon.sim.base.body import Pose
from momentum_addon.sim.base.tuning import Inputs, VehicleKind
from momentum_addon.sim.drivers.events import Event, EventKind
from momentum_addon.sim.drivers.racer import Racer, Start
from momentum_addon.sim.race.rumble import Rumble
from momentum_addon.sim.race.sounds import RaceSounds, Sound
from support.driving import COAST, FLAT_OUT, course_of, on_straight
from support.shapes import straight, track_of

ROAD = track_of(straight(2000), width=200)


def felt(racer, seconds, inputs=COAST, steps=2, rumble=None):
    """The heavy and the light motor at each frame, which is so many steps."""
    rumble, strengths = rumble or Rumble(racer), []
    for _ in range(round(120 * seconds / steps)):
        for _ in range(steps):
            racer.step(inputs)
        rumble.follow(racer.log.events)
        racer.log.events = []
        strengths.append((rumble.heavy, rumble.light))
    return np.array(strengths)


def on_road(kind=VehicleKind.HOVER, speed=40.0, **more):
    return Racer(course_of(ROAD, handling=kind, **more), "", Start(0, 100.0, speed=speed))


@pytest.mark.parametrize("kind", VehicleKind)
def test_thrust_steering_braking_and_a_respawn_give_none(kind):
    racer = on_road(kind, speed=1.0 if kind is VehicleKind.ON_FOOT else 40.0)
    rumble = Rumble(racer)
    for inputs in (FLAT_OUT, Inputs(1, steer=1), Inputs(brake=1, steer=-1), Inputs(respawn=True)):
        assert felt(racer, 0.5, inputs, rumble=rumble).max() == 0


def test_a_harder_hit_is_stronger_and_dies_away_and_a_scrape_goes_on():
    hits = [felt(on_straight(heading=0.5, speed=speed), 1.5)[:, 0].max() for speed in (15, 30, 90)]
    assert 0.3 < hits[0] < hits[1] < hits[2] == 1
    heavy, light = felt(on_straight(heading=0.1, speed=50), 3, Inputs(1, steer=0.3))[-30:].T
    assert (heavy.max() < 0.03, light.min() > 0.3) == (True, True)


@pytest.mark.parametrize("kind", [VehicleKind.HOVER, VehicleKind.ARCADE, VehicleKind.MONOWHEEL])
@pytest.mark.parametrize("steps", [1, 6])
def test_a_landing_is_felt_as_it_comes_and_by_its_height(kind, steps):
    peaks = []
    for height in (6.0, 25.0):
        racer = on_road(kind, speed=10.0)
        vehicle = racer.vehicle
        vehicle.body.position = vec.add(vehicle.body.position, vec.WORLD_UP, height)
        vehicle.center, vehicle.ground = vec.add(vehicle.center, vec.WORLD_UP, height), None
        heavy = felt(racer, 3, steps=steps)[:, 0]
        assert heavy.argmax() * steps / 120 == pytest.approx((2 * height / 9.81) ** 0.5, abs=0.3)
        peaks.append(heavy.max())
    assert 0.15 < peaks[0] < peaks[1]


def test_a_boost_and_the_rope_are_felt_while_they_last():
    racer = on_road()
    racer.vehicle.boost = 0.5
    assert (felt(racer, 1) > 0).all(axis=1).sum() == pytest.approx(30, abs=1)
    racer = on_road(anchors=[(40.0, 160.0, 8.0)])
    light = felt(racer, 1, Inputs(1, hook=True))[:, 1]
    assert racer.hook.anchor
    assert light.max() > 3 * light[-1] > 0


def test_being_rammed_is_felt_and_what_happens_to_another_racer_is_not():
    race = RecordedRace(course_of(ROAD), Setup(players=2))
    first, second = (racer.vehicle.body for racer in race.racers)
    rumble = Rumble(race.racers[0])
    rumble.follow([Event(EventKind.HIT, 1, second.position, 50.0)])
    assert rumble.heavy == 0
    second.position, second.velocity = vec.add(first.position, first.right, 4), (-20.0, 0.0, 0.0)
    peak = 0.0
    for _ in range(30):
        rumble.follow(race.step([COAST, COAST]))
        peak = max(peak, rumble.heavy)
    assert peak > 0.4


def impacts(race, seconds, inputs=COAST, steps=2):
    """The sound and the volume of each that is heard. Those, and no others, must be felt."""
    sounds, rumble, heard = RaceSounds(race), Rumble(race.racers[0]), []
    for _ in range(round(120 * seconds / steps)):
        events, before = [each for _ in range(steps) for each in race.step([inputs])], rumble.heavy
        rumble.follow(events)
        cues = [cue for cue in sounds.emit(events).cues if Sound.HIT <= cue.sound <= Sound.LANDING]
        assert bool(cues) == (rumble.heavy > before)
        heard += [(cue.sound, cue.volume) for cue in cues]
    return heard


def toward_a_box(mass, speed, away):
    course = course_of(ROAD)
    pose = Pose((0.0, 100.0 + away, 1.0), (0.0, 1.0, 0.0), vec.WORLD_UP)
    props = Props(bodies=(Prop("", PropShape.BOX, pose, (1.0, 1.0, 1.0), mass),))
    course = TrackCourse(ROAD, course.tuning, course.markers, props=props)
    return RecordedRace(course, Setup(start=Start(0, 100.0, speed=speed)))


@pytest.mark.parametrize("steps", [1, 12])
def test_a_prop_is_heard_and_felt_by_its_weight_but_pushing_one_is_not(steps):
    heard = [impacts(toward_a_box(mass, 20.0, 8.0), 0.4, steps=steps) for mass in (20, 200, 0)]
    assert {sound for each in heard for sound, _ in each} == {Sound.BUMP}
    light, heavy, fixed = (max(volume for _, volume in each) for each in heard)
    assert light < heavy < fixed
    race = toward_a_box(0, 0.0, 3.0)
    assert impacts(race, 1, FLAT_OUT, steps) == []
    assert race.racers[0].vehicle.speed < 1


def test_a_second_wall_too_soon_for_a_new_hit_is_heard_and_felt():
    course = course_of(track_of(straight(500), width=8), handling=VehicleKind.ARCADE)
    race = RecordedRace(course, Setup(start=Start(0, 100.0, 2.5)))
    heard = []
    for sideways in (10.0, -90.0):
        race.racers[0].vehicle.body.velocity = (sideways, 0.0, 0.0)
        heard += impacts(race, 0.2)
    assert [sound for sound, _ in heard] == [Sound.HIT, Sound.BUMP]


def test_a_car_that_is_held_at_the_end_of_a_sprint_is_still():
    racer = Racer(course_of(ROAD), "", Start(0, 1900.0, speed=100.0))
    while not racer.timing.sprint_over:
        racer.vehicle.boost = 1.0
        racer.step(FLAT_OUT)
    rumble = Rumble(racer)
    rumble.follow([])
    assert (rumble.heavy, rumble.light) == (0, 0)
