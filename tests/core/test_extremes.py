"""Random driving, at the limits of every tuning range.

MOMENTUM_SECONDS is how long each test drives for; 900 makes an hour for each handling.
"""

import gc
import os
import random
import sys
from functools import cache
from itertools import repeat
from math import dist, isfinite
from types import FunctionType, ModuleType

import numpy as np
import pytest

from momentum_addon.course.markers import pad_at
from momentum_addon.props.model import Effect, Props, Throw, Trigger
from momentum_addon.props.world import SHOTS
from momentum_addon.replay import recording
from momentum_addon.replay.playback import Playback
from momentum_addon.replay.recording import RecordedRace, Setup
from momentum_addon.sim.base.body import Pose
from momentum_addon.sim.base.tuning import STEP, Inputs, VehicleKind
from momentum_addon.sim.drivers import timing
from momentum_addon.sim.drivers.racer import Racer, Start
from momentum_addon.sim.race import ghosts
from momentum_addon.track.layers.mesher.mesh import join
from momentum_addon.track.layers.mesher.meshing import Detail, build_meshes
from momentum_addon.track.placing import Location, frame_at
from momentum_addon.track.profile.profiles import Profile, ProfileKind
from momentum_addon.track.ribbon.settings import Section
from support.driving import course_of, run
from support.rays import hits
from support.shapes import branch_beside, circle, ribbon_of, smooth, track_of
from support.tunings import LIMITS

SECONDS = int(os.environ.get("MOMENTUM_SECONDS", "20"))
SPELL = 10  # s with one tuning
ANCHORS = [(0.0, 0.0, 8.0), (140.0, 40.0, 12.0), (-170.0, 0.0, -30.0), (0.0, -150.0, 60.0)]
RING = circle(150, count=8)
HILLS = smooth(RING.points + np.outer([0, 25] * 4, (0, 0, 1)), closed=True, tilt=[0, -0.6] * 4)
PIPES = [
    Section(0, start, start + 1, profile=Profile(kind))
    for start, kind in ((1, ProfileKind.HALF_PIPE), (3, ProfileKind.TUBE), (6, ProfileKind.CAGE))
]
OUTER_PIPE_AND_TUNNEL = [
    Section(0, 0.5, 3, profile=Profile(ProfileKind.OUTER_PIPE)),
    Section(0, 4, 7, profile=Profile(ProfileKind.TUNNEL)),
]
TRACKS = {
    "fork": lambda: track_of(RING, branch_beside(ribbon_of(RING), 30, 200, 40), walls=(100, 100)),
    "hills": lambda: track_of(HILLS, walls=(1.5, 12)),
    "tube": lambda: track_of(HILLS, profile=Profile(ProfileKind.TUBE)),
    "pipes": lambda: track_of(RING, sections=PIPES),
    "outer pipe and tunnel": lambda: track_of(RING, sections=OUTER_PIPE_AND_TUNNEL),
}


class Shell:
    """The collision mesh of the export, which the simulation never sees."""

    SLACK = 0.1  # m that it is set back by, being only within 5 cm of the true surface

    def __init__(self, track):
        mesh = join(build_meshes(track.chunks(), Detail.COLLISION))
        corners = mesh.vertices[mesh.triangles]
        normals = np.cross(*np.diff(corners, axis=1).swapaxes(0, 1))
        areas = np.linalg.norm(normals, axis=1, keepdims=True)
        kept = areas[:, 0] > 1e-6
        self.normals = normals[kept] / areas[kept]
        self.corners = corners[kept] - self.SLACK * self.normals[:, None]
        self.low, self.high = self.corners.min(axis=1), self.corners.max(axis=1)

    def escapes(self, moves):
        """The moves, each a start and an end, that pass through a face from its front."""
        for first in range(0, len(moves), 30):
            block = moves[first : first + 30]
            low, high = block.min(axis=(0, 1)), block.max(axis=(0, 1))
            near = ((self.low <= high) & (self.high >= low)).all(axis=1)
            corners, normals = self.corners[near], self.normals[near]
            heights = block @ normals.T - (corners[:, 0] * normals).sum(axis=1)
            for move, face in np.argwhere((heights[:, 0] > 0) & (heights[:, 1] <= 0)):
                (start, end), (above, below) = block[move], heights[move, :, face]
                point = start + (end - start) * above / (above - below)
                spokes = corners[face] - point
                within = (np.cross(spokes, np.roll(spokes, -1, axis=0)) @ normals[face] >= 0).all()
                if not within or self._is_past_a_nose(point, normals[face]):
                    continue
                if self._came_through(moves[: first + move + 1, 0], point, normals[face]):
                    yield block[move].round(2).tolist()

    def _came_through(self, trail, point, normal):
        """Whether it has had the true face before it ever since it got behind that. A car can also
        go over a wall and come down between the true face and the one that is set back."""
        depths = self.SLACK - (trail[::-1] - point) @ normal
        behind = trail[::-1][np.logical_and.accumulate((depths > 0) & (depths < self.SLACK))]
        true_faces = self.corners + self.SLACK * self.normals[:, None]
        meters, _, _ = hits(true_faces, behind + 2 * self.SLACK * normal, -normal)
        return (meters < 3 * self.SLACK).all()

    def _is_past_a_nose(self, point, normal):
        """Set back, the two walls of a sharp nose pass through each other, and stick out of it."""
        near = ((self.low - self.SLACK < point) & (point < self.high + self.SLACK)).all(axis=1)
        near &= self.normals @ normal < -0.5
        heights = ((point - self.corners[near, 0]) * self.normals[near]).sum(axis=1)
        return ((heights > 0) & (heights < 2 * self.SLACK)).any()


@cache
def built(name):
    track = TRACKS[name]()
    return track, Shell(track)


def random_inputs(chance):
    while True:
        brake, left, right = (chance.random() < 0.2 for _ in range(3))
        steer, pitch = (chance.choice([-1.0, 0.0, 1.0, chance.uniform(-1, 1)]) for _ in range(2))
        throttle, hook, respawn = (chance.random() < odds for odds in (0.8, 0.4, 0.01))
        inputs = Inputs(float(throttle), float(brake), steer, hook, respawn, left, right, pitch)
        yield from repeat(inputs, chance.choice([1, 10, 40, 200]))


def spell(name, handling, seed):
    """Two cars that start side by side. Returns each one's moves."""
    chance, (track, _) = random.Random(f"{name} {handling} {seed}"), built(name)
    limited = {k: v for k, v in LIMITS.items() if k != "slide" or handling is VehicleKind.HOVER}
    tuning = {setting: float(chance.choice(limits)) for setting, limits in limited.items()}
    pads = [pad_at(frame_at(track, Location(0, 0.2), on_surface=True))]
    race = RecordedRace(
        course_of(track, ANCHORS, pads, handling=handling, **tuning), Setup(players=2)
    )
    # On the fork, half of the starts are on the way into it.
    distance = chance.uniform(0, chance.choice([60, track.main.length]))
    for racer, lateral in zip(race.racers, (-1.5, 1.5), strict=True):
        racer.start(Start(0, distance, lateral, chance.random() * tuning["top_speed"]))
    drivers, moves = [random_inputs(chance) for _ in race.racers], [[], []]
    for _ in range(round(SPELL / STEP)):
        before = [
            (racer.vehicle, racer.vehicle.center, racer.vehicle.contact) for racer in race.racers
        ]
        race.step([next(driver) for driver in drivers])
        for (car, start, place), own in zip(before, moves, strict=True):
            body = car.body
            assert isfinite(sum((*car.center, *body.forward, *body.up, *body.angular_momentum)))
            assert car.speed < 600, f"Seed {seed}"
            assert dist(start, car.center) < 12, f"Seed {seed}"
            # A flyer that is left above the mouth of a pipe is brought back in, through anything.
            if not (car.flies and place and not place.is_inside):
                own.append((start, car.center))
    return [np.array(own) for own in moves]


@pytest.mark.parametrize("handling", VehicleKind, ids=lambda handling: handling.name)
@pytest.mark.parametrize("name", TRACKS)
def test_nothing_blows_up_or_passes_through_a_wall(name, handling):
    for seed in range(SECONDS // SPELL):
        for moves in spell(name, handling, seed):
            assert not list(built(name)[1].escapes(moves)), f"Seed {seed}"


@pytest.mark.parametrize("end", [4, 7], ids=["tube", "cage"])
@pytest.mark.parametrize("into_blend", [4.0, 16.0])
def test_a_walker_reaches_the_rim_of_a_blend_and_stays_on_the_deck(end, into_blend):
    track, shell = built("pipes")
    start = Start(0, end * track.main.length / 8 + into_blend, 0.1)
    racer = Racer(course_of(track), "", start, kind=VehicleKind.ON_FOOT)
    run(racer, 0.63, Inputs(steer=1.0))
    running = Inputs(throttle=1.0, left_air_brake=True)
    seen = run(racer, 7.0, running, lambda walker: (*walker.center, walker.contact.wall_gap))
    assert seen[:, 3].min() == pytest.approx(0.3, abs=0.05)  # half its width
    assert not list(shell.escapes(np.stack([seen[:-1, :3], seen[1:, :3]], axis=1)))


def test_an_escape_would_be_seen():
    outward, inward = [(157, 0, 1), (159, 0, 1)], [(0, -159, 1), (0, -157, 1)]
    over, down = [(0, -157, 101), (0, -159, 101)], [(0, -150, 1), (0, -150, -1)]
    moves = np.array([np.negative(outward) * (1, 1, -1), inward, over, down], dtype=float)
    assert list(built("fork")[1].escapes(moves)) == moves[[0, 3]].tolist()
    through_the_nose = np.array([[(140.1, 72.6, 1), (141.1, 73.2, 1)]])  # where it is 0.5 m thick
    assert list(built("fork")[1].escapes(through_the_nose))


@pytest.mark.parametrize(("height", "count"), [(1.45, 1), (1.55, 0)])
def test_a_slow_escape_would_be_seen_unless_it_went_over_the_wall(height, count):
    path = np.column_stack([(157.9, 158.04, 158.06, 158.2), [0.3] * 4, (height, height, 1, 1)])
    assert len(list(built("pipes")[1].escapes(np.stack([path[:-1], path[1:]], axis=1)))) == count


def bytes_held_by(root):
    seen, pending = {}, [root]
    while pending:
        thing = pending.pop()
        if id(thing) not in seen and not isinstance(thing, type | ModuleType | FunctionType):
            seen[id(thing)] = thing
            pending += gc.get_referents(thing)
    return sum(map(sys.getsizeof, seen.values()))


def test_memory_stops_growing(monkeypatch):
    """What a drive keeps has a limit. Those are lowered here, so that the run soon meets them."""
    monkeypatch.setattr(recording, "MAX_RECORDED", 100)
    monkeypatch.setattr(ghosts, "MAX_SAMPLES", 5)
    monkeypatch.setattr(timing, "MAX_LAPS_KEPT", 1)
    chance, shot = random.Random(0), Throw((30.0, 0.0, 4.0), (0.0, 5.0, 0.0))
    course = course_of(track_of(circle(30)), anchors=[(0.0, 0.0, 8.0)])
    gate = Pose((0.0, 30.0, 0.0), (1.0, 0.0, 0.0), (0.0, 0.0, 1.0))
    course.props = Props(triggers=(Trigger("", gate, (9, 1, 4), Effect.LAUNCH, throw=shot),))
    playback = Playback(
        RecordedRace(course, Setup(players=1, bots=1)), [random_inputs(chance).__next__]
    )

    for _ in range(SHOTS):
        playback.race.throw(shot)

    def held_after(seconds):
        for count in range(2 * seconds):
            playback.advance(0.5)
            if count % 20 == 0:
                playback.race.throw(shot)
            playback.laps.clear()  # a drive takes them
        held = bytes_held_by(playback)
        gc.collect()
        return np.array([held, sys.getallocatedblocks()])  # the second sees a cache in a module

    settled = held_after(15)
    grown = held_after(SECONDS) - settled
    assert playback.race.racers[1].timing.laps > 2
    # Less than one pointer for each step of the shortest run, or one object for eight of them.
    assert (grown < (10_000, 300)).all(), grown
