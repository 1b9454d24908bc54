"""Records the exported game with Godot's Movie Maker, and measures what it played."""

import json
from pathlib import Path

import numpy as np
import pytest

from momentum_addon.sim.race.sounds import Sound
from momentum_addon.sound.synthesis import LOOP, samples_of
from support.game import Game
from support.sound import (
    engine_note,
    excerpt,
    loudest_click,
    loudness,
    note_at,
    onset,
    read_recording,
)

FPS, RATE = 30, 48_000
IDLE = LOOP / RATE / 0.5  # s in which an idle engine plays its whole loop
# Movie Maker saves every frame, at the project's size.
SMALL_PICTURE = "[display]\nwindow/size/viewport_width=64\nwindow/size/viewport_height=36\n"


@pytest.fixture(scope="module")
def recorded(game, tmp_path_factory):
    folder = tmp_path_factory.mktemp("movie")
    small = Game(folder / "project")
    small.folder.mkdir()
    for path in game.folder.iterdir():
        (small.folder / path.name).symlink_to(path)
    (small.folder / "override.cfg").write_text(SMALL_PICTURE)
    steps = ["drive", "listen_from_the_side", "switch_it_off"]
    question = {"run": steps, "scene": game.scene("oval"), "fps": FPS, "idle": IDLE}
    (folder / "question").write_text(json.dumps(question))
    options = ["--resolution", "64x36", "--fixed-fps", str(FPS), "--quit-after", "1000"]
    options += ["--write-movie", folder / "movie.png"]
    script = Path(__file__).parent / "playing/listener.gd"
    small.godot(
        *options, "--script", script, "--", folder / "question", folder / "answer", window=True
    )
    samples = read_recording(folder / "movie.wav", dtype="<i4")
    return samples, json.loads((folder / "answer").read_text())


def test_the_pitch_rises_with_speed_and_a_hit_is_heard_as_it_happens(recorded):
    samples, noted = recorded
    for time, speed in (noted["speeds"][frame] for frame in (20, 40, 60)):
        assert note_at(samples, RATE, time + 0.08) == pytest.approx(engine_note(speed), rel=0.04)
    assert noted["speeds"][60][1] > noted["speeds"][20][1] + 20
    assert onset(samples, RATE, after=0.5) == pytest.approx(noted["hit"], abs=0.07)


def test_nothing_clips_or_clicks_at_a_seam(recorded):
    samples, noted = recorded
    assert 0.1 < np.abs(samples).max() < 0.95
    assert loudest_click(excerpt(samples, RATE, noted["idle"], IDLE), RATE) < 2e-5


def test_a_voice_has_the_volume_and_pan_that_the_rule_gives(recorded):
    samples, noted = recorded
    left, right = map(loudness, excerpt(samples, RATE, noted["panned"], 0.3).T)
    assert np.arctan2(right, left) == pytest.approx(np.radians(67.5), abs=0.01)
    played = excerpt(samples_of(Sound.HOVER_ENGINE), RATE, 0.2, 0.3)
    assert np.hypot(left, right) == pytest.approx(0.5 * loudness(played), rel=0.1)


def test_the_developer_the_pause_and_the_player_can_each_silence_it(recorded):
    samples, noted = recorded
    assert loudness(excerpt(samples, RATE, noted["enabled"], 0.2)) > 0.01
    for moment in ("disabled", "paused", "off"):
        assert not excerpt(samples, RATE, noted[moment], 0.25).any(), moment
    assert noted["is_running"]
    assert noted["saved"] == [0]
