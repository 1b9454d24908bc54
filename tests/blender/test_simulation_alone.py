"""An exported track is raced by a Python that has no packages, and no Blender."""

import json
import re
import subprocess

import pytest

from support.reference import ROOT
from support.scene import addon

SHOWCASE = ROOT / "sample_scenes" / "showcase.blend"
RACE = """
import json, sys
from momentum_addon.sim import Course, Race

course = Course.from_json(json.load(open(sys.argv[1], encoding="utf-8")))
race = Race(course, players=0, bots=int(sys.argv[2]), laps=1)
while not race.is_over and race.time < 300:
    race.step([])
loaded = {name.split(".")[1] for name in sys.modules if name.startswith("momentum_addon.")}
print(json.dumps([[racer.finish_time for racer in race.racers], sorted(loaded)]))
"""


@pytest.fixture(scope="module")
def document(tmp_path_factory):
    folder = tmp_path_factory.mktemp("level")
    assert (
        addon("cli.main").main(["export", str(SHOWCASE), "--target", "obj", "--out", str(folder)])
        == 0
    )
    (path,) = folder.rglob("*.track.json")
    return path


def bare_python(script, *arguments):
    """-S leaves out site-packages, and -E whatever the environment adds."""
    command = ["python3", "-S", "-E", "-B", "-c", script, *map(str, arguments)]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)


def times(document, bots):
    result = bare_python(RACE, document, bots)
    assert result.stderr == ""
    found, loaded = json.loads(result.stdout)
    assert loaded == ["sim"]
    return found


def test_that_python_has_no_numpy():
    assert "No module named 'numpy'" in bare_python("import numpy").stderr


def test_eight_bots_finish_the_showcase(document):
    assert all(0 < time < 200 for time in times(document, 8))


def test_one_bot_takes_the_time_that_the_race_verb_gives(document, tmp_path):
    report = tmp_path / "race.json"
    arguments = ["race", str(SHOWCASE), "--cars", "1", "--laps", "1", "--json", str(report)]
    assert addon("cli.main").main(arguments) == 0
    (standing,) = json.loads(report.read_text())["standings"]
    assert times(document, 1) == [pytest.approx(standing["time"], abs=0.05)]


def test_the_manuals_example_runs(document):
    (example,) = re.findall(
        r"```py\n(.*?)```", (ROOT / "docs/simulation.md").read_text("utf-8"), re.S
    )
    example = example.replace('"Showcase.track.json"', repr(str(document)))
    result = bare_python(example.replace("< 600", "< 20"))
    assert result.stderr == ""
    assert "Player, HIT" in result.stdout
