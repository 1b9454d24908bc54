"""The director, in a world whose only obstacles are planes that the tests can check by hand."""

from itertools import pairwise
from math import degrees, dist

import numpy as np
import pytest

from momentum_addon.film.cameras import Onboard, Trackside
from momentum_addon.film.director import Director, cut_film
from momentum_addon.film.live import LiveDirector
from momentum_addon.film.subject import Highlight, Subject, plain_mount
from momentum_addon.replay.playback import Playback
from momentum_addon.replay.recording import RecordedRace, Setup
from momentum_addon.sim.base.body import Pose
from support.driving import course_of
from support.shapes import circle, track_of

FPS, SPEED = 24, 80.0


def northward(seconds, changes=lambda time: {}):
    """A car a meter up, at a steady speed."""
    frames = []
    for time in np.arange(0, seconds, 1 / FPS).tolist():
        pose = Pose((0.0, SPEED * time, 1.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0))
        frame = Subject(time, pose, plain_mount(pose, 0.7), None, SPEED * time)
        frames.append(frame._replace(**changes(time)))
    return frames


def planes(*walls):
    """Each is an axis and a place along it. There is always the ground."""
    return lambda a, b: any((a[k] - at) * (b[k] - at) < 0 for k, at in ((2, 0.0), *walls))


def film(frames, *walls):
    """The takes, and the take of each frame."""
    cuts = list(cut_film(Director(planes(*walls)), frames, FPS))
    starts = [index for index, _ in cuts]
    shown = [cuts[np.searchsorted(starts, n, "right") - 1][1] for n in range(len(frames))]
    return [take for _, take in cuts], shown


def assert_framed(shot, position):
    eye, forward, up = map(np.array, shot.pose)
    way = position - eye
    across, high = (abs(way @ axis) / (way @ forward) for axis in (np.cross(forward, up), up))
    assert way @ forward > 0 and max(across, high * 16 / 9) * shot.zoom(16 / 9) < 0.9


def test_a_film_has_shots_of_a_few_seconds_of_every_kind_and_no_two_alike_in_a_row():
    frames = northward(60)
    takes, shown = film(frames)
    kinds = [take.camera.kind for take in takes]
    assert set(kinds) == {"Trackside", "Chase", "Onboard", "Aerial"}
    assert all(first != second for first, second in pairwise(kinds))
    assert all(1.5 < take.last.time - take.first.time < 6.7 for take in takes)
    for frame, take in zip(frames, shown, strict=True):
        assert take.first.time <= frame.time <= take.last.time
        assert_framed(take.camera.shot(frame), frame.pose.position)


def test_a_trackside_camera_stands_still_and_zooms_in_on_a_distant_car():
    camera = Trackside("", (20.0, 800.0, 6.0), 12.0)
    frames = northward(10)
    shots = [camera.shot(frame) for frame in frames]
    fields = [degrees(shot.field_of_view) for shot in shots]
    assert {shot.pose.position for shot in shots} == {camera.eye}
    assert fields == sorted(fields) and fields[0] == pytest.approx(5) and 25 < fields[-1] <= 75


@pytest.mark.parametrize(
    "walls",
    [[(0, 3.0)], [(2, 6.0)], [(0, 4.0), (0, -4.0), (2, 5.0)], [(0, 1.2), (0, -1.2), (2, 3.0)]],
    ids=["a cliff", "a ceiling", "a tunnel", "a crawlway"],
)
def test_no_camera_is_ever_behind_a_wall(walls):
    frames = northward(40)
    takes, shown = film(frames, *walls)
    assert len(takes) > 7
    for frame, take in zip(frames, shown, strict=True):
        eye = take.camera.shot(frame).pose.position
        assert eye[2] > 0 and all(eye[axis] / at < 1 for axis, at in walls)


def test_a_camera_does_not_look_through_a_rival():
    frames = northward(30, lambda time: {"rivals": [(0.0, SPEED * time - 5.5, 3.0)]})
    assert "Chase" in [take.camera.name for take in film(northward(30))[0]]
    assert "Chase" not in [take.camera.name for take in film(frames)[0]]


@pytest.mark.parametrize("at", np.arange(6, 9.5, 0.7).tolist())
@pytest.mark.parametrize("highlight", list(Highlight)[1:-1], ids=lambda each: each.name)
def test_a_highlight_is_shown_whole_by_one_shot(highlight, at):
    def changes(time):
        if highlight is Highlight.OVERTAKE:
            return {"place": int(time < at)}
        if highlight is Highlight.FINISH:
            return {"has_finished": time >= at}
        return {"stunt": highlight} if at <= time < at + 0.6 else {}

    _, shown = film(northward(14, changes))
    take = shown[round(at * FPS)]
    assert take.highlight is highlight
    assert take.first.time < at - 0.5 and take.last.time > at + 0.3


def test_a_respawn_is_a_cut_and_leaves_no_stub_of_a_shot_before_it():
    for at in np.arange(4, 8, 0.5).tolist():
        takes, _ = film(northward(12, lambda time, at=at: {"placings": int(time >= at)}))
        assert all(take.first.placings == take.last.placings for take in takes)
        assert min(take.last.time - take.first.time for take in takes) > 1.5


def test_a_live_director_opens_on_the_grid_keeps_its_view_and_is_at_the_finish():
    race = RecordedRace(course_of(track_of(circle(200))), Setup(0, 2, 1))
    playback, is_blocked = Playback(race, []), planes((2, 12.0))
    director, actor, takes = LiveDirector(race, is_blocked), playback.actors[0], []
    while race.racers[0].finish_time is None:
        playback.advance(1 / 30)
        shot, car = director.shot(actor, playback.share), actor.pose(playback.share).position
        takes += [director.take] * (director.take not in takes[-1:])
        assert_framed(shot, car)
        assert 0 < shot.pose.position[2] < 12
        assert dist(shot.pose.position, car) < (4 if isinstance(takes[-1].camera, Onboard) else 230)
    assert (takes[0].highlight, takes[-1].highlight) == (Highlight.GRID, Highlight.FINISH)
    assert 1.8 < (race.time + 3) / len(takes) < 5
    assert len({take.camera.kind for take in takes}) >= 3
