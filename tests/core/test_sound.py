"""The samples, the rule for what is heard, and a bake's mix."""

from dataclasses import replace
from math import atan2, cos, sin

import numpy as np
import pytest

from momentum_addon.course.markers import pad_at
from momentum_addon.replay.ghosts import Ghost
from momentum_addon.replay.recording import RecordedRace, Setup
from momentum_addon.sim.base.body import Pose
from momentum_addon.sim.base.tuning import STEP, Inputs, Tuning, VehicleKind
from momentum_addon.sim.base.vec import WORLD_UP, ZERO
from momentum_addon.sim.drivers.events import EventKind
from momentum_addon.sim.drivers.racer import Start
from momentum_addon.sim.race.actors import Actor
from momentum_addon.sim.race.camera import View
from momentum_addon.sim.race.ghosts import INTERVAL, GhostSample
from momentum_addon.sim.race.hearing import PITCHES, Hearing, Listener, riding, speaker_gain
from momentum_addon.sim.race.sounds import Emission, Emitter, RaceSounds, Sound, SoundCue
from momentum_addon.sound import soundtrack as soundtracks
from momentum_addon.sound.mixing import MIX_RATE, mix
from momentum_addon.sound.soundtrack import TICK, Soundtrack
from momentum_addon.sound.synthesis import RATE, is_loop, samples_of
from momentum_addon.track.placing import Location, frame_at
from support.driving import FLAT_OUT, course_of
from support.shapes import circle, straight, track_of
from support.sound import engine_note, excerpt, loudest_click, loudness, note_at, onset, spectrum

ROAD = track_of(straight(1500))
NORTH = (0.0, 1.0, 0.0)
STANDING = Pose(ZERO, NORTH, WORLD_UP)
LOOPS = [sound for sound in Sound if is_loop(sound)]
ONE_SHOTS = [sound for sound in Sound if not is_loop(sound)]


def mixed(soundtrack, cameras, fps=24, followed=0):
    return np.concatenate(list(mix(soundtrack, cameras, fps, followed)))


def soundtrack_of(seconds, emitters_at, cues_at=lambda tick: []):
    soundtrack = Soundtrack()
    soundtrack.kinds = [VehicleKind.HOVER] * len(emitters_at(0.0))
    soundtrack.emissions = [
        Emission(emitters_at(tick * TICK), cues_at(tick)) for tick in range(round(seconds / TICK))
    ]
    return soundtrack


def car(position=ZERO, velocity=ZERO, pace=1.0):
    return Emitter(position, velocity, pace, 1.0, 0.0, False)


def heard(race, seconds, inputs_at, steps=2):
    """Each one-shot that the first racer hears, after its time, and each loop's most volume."""
    sounds, hearing = RaceSounds(race), Hearing([racer.kind for racer in race.racers])
    one_shots, loudest = [], dict.fromkeys(LOOPS, 0.0)
    for _ in range(round(seconds / STEP / steps)):
        events = [event for _ in range(steps) for event in race.step(inputs_at(race.time))]
        started = hearing.hear(sounds.emit(events), [riding(race.racers[0])], steps * STEP)
        one_shots += [(race.time, voice.sound) for voice in started]
        for voice in hearing.loops:
            loudest[voice.sound] = max(loudest[voice.sound], voice.volume)
    return one_shots, {sound for sound, volume in loudest.items() if volume > 0.01}


def names(one_shots):
    return [sound.name for _, sound in one_shots]


@pytest.fixture(scope="module")
def crash():
    """A car speeds up for 4 s and steers into a wall: its soundtrack, its chase camera, its ghost
    and its speed at each step, and the time of the hit."""
    race, soundtrack = RecordedRace(course_of(ROAD), Setup()), Soundtrack()
    actor, cameras, samples, speeds, hits = Actor(race.racers[0]), [], [], [], []
    for step in range(round(6 / STEP)):
        race.step([Inputs(throttle=1.0, steer=float(4 < race.time < 4.7))])
        actor.step()
        soundtrack.add_step(race)
        cameras.append(actor.shot(View.CHASE).pose)
        samples.append(GhostSample(actor.pose(), 1.0, None))
        speeds.append(race.racers[0].vehicle.speed)
        hits += [step * STEP for event in race.events if event.kind is EventKind.HIT]
    ghost = Ghost.decode(Ghost.of(samples[:: round(INTERVAL / STEP)]).encode())
    return soundtrack, cameras, ghost, speeds, hits[0]


@pytest.mark.parametrize("sound", LOOPS, ids=lambda sound: sound.name)
def test_a_loop_has_no_seam_and_cannot_alias(sound):
    samples = samples_of(sound)
    assert np.abs(samples).max() == pytest.approx(1.0)
    assert loudest_click(np.roll(samples, 500)[:1000], RATE) < 1e-4
    assert loudest_click(np.roll(samples[3:], 500)[:1000], RATE) > 1e-3
    frequencies, power = spectrum(samples, RATE)
    assert power[frequencies * PITCHES[1] > MIX_RATE / 2].sum() < 1e-9 * power.sum()


@pytest.mark.parametrize("sound", ONE_SHOTS, ids=lambda sound: sound.name)
def test_a_one_shot_starts_and_ends_in_silence_and_is_not_shrill(sound):
    samples = samples_of(sound)
    assert np.abs(samples[[0, -1]]).max() < 1e-6
    assert 0.4 < np.abs(samples).max() <= 1.0
    power = np.abs(np.fft.rfft(samples)) ** 2
    assert power[np.fft.rfftfreq(len(samples), 1 / RATE) > 6000].sum() < 1e-3 * power.sum()


@pytest.mark.parametrize(("source", "fps"), [("race", 24), ("race", 120), ("ghost", 5)])
def test_a_mix_rises_in_pitch_with_speed_and_has_the_hit_on_time(crash, source, fps):
    soundtrack, cameras, ghost, speeds, hit = crash
    if source == "ghost":
        soundtrack = Soundtrack.of_ghost(ghost, Tuning())
    samples = mixed(soundtrack, cameras[:: 120 // fps], fps)
    for time in (1, 2, 3.5):
        wanted = engine_note(speeds[round((time - 0.05) / STEP)])
        assert note_at(samples, MIX_RATE, time) == pytest.approx(wanted, rel=0.03)
    cues = [cue.sound for each in soundtrack.emissions for cue in each.cues]
    assert cues == [Sound.HIT]
    assert onset(samples, MIX_RATE, after=0.5) == pytest.approx(hit, abs=1 / 24)
    before, after = (excerpt(samples, MIX_RATE, hit + offset, 0.1) for offset in (-0.2, 0.0))
    assert loudness(after) > 2 * loudness(before)
    assert len(samples) / MIX_RATE == pytest.approx(6, abs=0.1)
    assert loudest_click(excerpt(samples, MIX_RATE, 0, hit - 0.1), MIX_RATE) < 1e-3
    assert np.abs(samples[[0, -1]]).max() < 1e-3


def test_a_car_that_passes_a_camera_falls_in_pitch_and_crosses_from_left_to_right():
    speed = 80.0
    soundtrack = soundtrack_of(4, lambda t: [car((speed * (t - 2), 10.0, 0.0), (speed, 0.0, 0.0))])
    samples = mixed(soundtrack, [STANDING] * 96)
    for time, shift, louder in ((0.7, 343 / (343 - speed), 0), (3.3, 343 / (343 + speed), 1)):
        assert note_at(samples, MIX_RATE, time) == pytest.approx(shift * engine_note(110), rel=0.02)
        part = excerpt(samples, MIX_RATE, time, 0.2)
        assert loudness(part[:, louder]) > 4 * loudness(part[:, 1 - louder])
        assert loudness(part) < 0.6 * loudness(excerpt(samples, MIX_RATE, 1.95, 0.2))


def test_a_cut_is_not_heard_as_a_rush_of_the_camera():
    soundtrack = soundtrack_of(2, lambda _: [car()])
    here, there = (STANDING._replace(position=(0.0, y, 0.0)) for y in (-20.0, 20.0))
    assert np.array_equal(
        mixed(soundtrack, [here] * 24 + [there] * 24), mixed(soundtrack, [here] * 48)
    )


def test_nothing_clips_or_clicks_when_eight_cars_do_everything_at_once():
    def emitters_at(time):
        is_on = int(time * 4) % 2
        places = [(6 * cos(9 * time + n), 6 * sin(9 * time + n), 0.0) for n in range(8)]
        return [Emitter(at, ZERO, 1.45, 2.0 * is_on, 0.0, bool(is_on)) for at in places]

    def cues_at(tick):
        return [
            SoundCue(sound, n, 1.0, 0.8) for n in range(8) for sound in ONE_SHOTS if tick % 40 == 9
        ]

    assert 0.2 < np.abs(mixed(soundtrack_of(2, emitters_at, cues_at), [STANDING] * 48)).max() < 0.95
    assert loudest_click(mixed(soundtrack_of(2, emitters_at), [STANDING] * 48), MIX_RATE) < 1e-3


def test_the_peaks_of_all_voices_never_add_up_to_full_scale():
    """It bounds any player's output, whatever the phases of the samples."""
    random, hearing = np.random.default_rng(1), Hearing([VehicleKind.HOVER] * 8)
    emitters = [Emitter((3.0, n, 0.0), ZERO, 1.45, 2.0, 1.0, True) for n in range(8)]
    peaks = np.zeros((2, 1000))
    for tick in range(600):
        cues = [SoundCue(sound, 0, 1.0, 0.8) for sound in ONE_SHOTS if random.random() < 0.01]
        started = hearing.hear(Emission(emitters, cues), [Listener(STANDING, ZERO, 0)], TICK)
        for voice in hearing.loops + started:
            sizes = np.ones(1)
            if voice in started:
                samples, each = np.abs(samples_of(voice.sound)), round(TICK * RATE * voice.pitch)
                sizes = np.maximum.reduceat(samples, np.arange(0, len(samples), each))
            gains = [voice.volume * speaker_gain(side * voice.pan) for side in (-1, 1)]
            peaks[:, tick : tick + len(sizes)] += np.outer(gains, sizes)
    assert 0.9 < peaks.max() <= 0.951


@pytest.mark.parametrize("kind", list(VehicleKind)[:4], ids=lambda kind: kind.name)
def test_each_vehicle_has_its_own_engine(kind):
    race = RecordedRace(course_of(ROAD, handling=kind), Setup(start=Start(0, 50.0, speed=60.0)))
    one_shots, loops = heard(race, 0.3, lambda _: [FLAT_OUT])
    jets = set() if kind is VehicleKind.MONOWHEEL else {Sound.JETS}
    assert (one_shots, loops) == ([], {Sound[f"{kind.name}_ENGINE"], Sound.WIND} | jets)


@pytest.mark.parametrize("steps", [1, 8])
def test_a_walker_has_footsteps_and_lands_but_has_no_engine(steps):
    race = RecordedRace(course_of(ROAD, handling=VehicleKind.ON_FOOT), Setup())
    one_shots, loops = heard(race, 5, lambda t: [Inputs(float(t < 3), hook=3.5 < t < 3.7)], steps)
    assert (names(one_shots), loops) == (["FOOTSTEP"] * 6 + ["LANDING"], set())
    assert one_shots[-1][0] == pytest.approx(3.5 + 2 * (2 * 0.9 / 9.81) ** 0.5, abs=0.15)


def test_a_race_is_counted_down_and_each_lap_has_one_signal():
    race = RecordedRace(course_of(track_of(circle(50))), Setup(0, 1, 2))
    one_shots, _ = heard(race, 32, lambda _: [])
    signals = [(time, sound) for time, sound in one_shots if sound >= Sound.COUNT]
    gates = ["GATE"] * len(race.course.markers.checkpoints)
    assert names(signals) == ["COUNT"] * 3 + ["GO", *gates, "LAP", *gates, "FINISH"]
    assert [time for time, _ in signals[:4]] == pytest.approx([-3, -2, -1, 0], abs=0.02)
    assert race.racers[0].timing.laps > 2


def test_thrust_revs_the_engine_in_the_countdown_and_gains_nothing():
    course, ends = course_of(track_of(circle(50))), []
    for thrust, note in ((0.0, 75), (1.0, engine_note(55))):
        race, soundtrack = RecordedRace(course, Setup(laps=1)), Soundtrack()
        while race.time < 0.2:
            race.step([Inputs(thrust if race.time < -0.02 else 1.0)])
            soundtrack.add_step(race)
        samples = mixed(soundtrack, [race.racers[0].vehicle.pose] * 48)
        assert note_at(samples, MIX_RATE, 1.7) == pytest.approx(note, rel=0.03)
        ends.append(race.racers[0].position)
    assert ends[0] == ends[1]


def test_a_pad_a_rope_a_wall_and_a_respawn_are_heard():
    pad = pad_at(frame_at(ROAD, Location(0, 0.04), on_surface=True))
    course = course_of(ROAD, pads=[pad], anchors=[(0.0, 190.0, 8.0)])
    race = RecordedRace(course, Setup(start=Start(0, 40.0, speed=50.0)))
    one_shots, loops = heard(
        race, 3.2, lambda t: [Inputs(1.0, 0.0, float(t > 1.6), 1 < t < 1.4, t > 3)]
    )
    assert names(one_shots) == ["BOOST", "CATCH", "RELEASE", "HIT", "RESPAWN"]
    assert loops == {Sound.HOVER_ENGINE, Sound.JETS, Sound.WIND, Sound.ROPE, Sound.SCRAPE}


def test_two_cars_that_meet_are_heard_and_each_player_is_on_their_own_side():
    race = RecordedRace(course_of(ROAD), Setup(players=2))
    first, second = (racer.vehicle for racer in race.racers)
    x, y, _ = np.subtract(second.center, first.center)
    heading = atan2(x, y)
    first.body.velocity = (30 * sin(heading), 30 * cos(heading), 0.0)
    assert names(heard(race, 1, lambda _: [Inputs()] * 2)[0])[:2] == ["BUMP", "BUMP"]

    hearing, far = Hearing([VehicleKind.HOVER] * 3), (0.0, 900.0, 0.0)
    listeners = [Listener(STANDING, ZERO, 0), Listener(STANDING._replace(position=far), ZERO, 1)]
    cues = [SoundCue(Sound.LAP, racer, 0.2) for racer in (1, 2)]
    (lap,) = hearing.hear(Emission([car(), car(far), car(far)], cues), listeners, 1.0)
    left, right, rival = (voice for voice in hearing.loops if voice.sound is Sound.HOVER_ENGINE)
    assert left.volume == right.volume > rival.volume > 0
    assert -left.pan == right.pan == lap.pan > 0


def test_a_ghost_lands_and_hooks_but_a_ramp_and_a_respawn_are_no_impacts():
    def sample(time):
        height = max(5 * (1 - time * time), 0.0) + 6 * max(time - 1.5, 0.0)
        position = (0.0, 40 * time - 60 * (time > 3), height)
        return GhostSample(Pose(position, NORTH, WORLD_UP), 1.0, ZERO if 2 < time < 2.5 else None)

    ghost = Ghost.of([sample(time) for time in np.arange(0, 4, INTERVAL).tolist()])
    emissions = Soundtrack.of_ghost(ghost, replace(Tuning(), top_speed=80.0)).emissions
    cues = [(tick * TICK, cue.sound) for tick, each in enumerate(emissions) for cue in each.cues]
    assert names(cues) == ["LANDING", "CATCH", "RELEASE"]
    assert [time for time, _ in cues] == pytest.approx([1, 2, 2.5], abs=INTERVAL)
    assert emissions[78].emitters[0].pace == pytest.approx(0.5)


def test_a_soundtrack_stops_growing_at_its_limit(monkeypatch):
    monkeypatch.setattr(soundtracks, "MAX_TICKS", 30)
    race, soundtrack = RecordedRace(course_of(ROAD), Setup()), Soundtrack()
    for _ in range(120):
        race.step([FLAT_OUT])
        soundtrack.add_step(race)
    assert len(mixed(soundtrack, [STANDING] * 24)) / MIX_RATE == pytest.approx(0.5, abs=0.02)
