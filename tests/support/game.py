"""An exported game, and ways to run Godot in it."""

import json
import os
from itertools import count
from pathlib import Path

from support.programs import BLENDER, godot_env, run

WINDOW = ("--display-driver", "x11", "--rendering-driver", "opengl3", "--resolution", "960x540")
_runs = count()


def areas(document):
    """The places of a track JSON that are areas in Godot, by their nodes' paths."""
    named = {"Start": document["start"], "Finish": document["finish"]}
    for key, name in (("checkpoints", "Checkpoints/Checkpoint"), ("pads", "Pads/Pad")):
        named |= {f"{name}{n}": place for n, place in enumerate(document[key], 1)}
    return named


class Game:
    def __init__(self, folder):
        self.folder = Path(folder)

    @classmethod
    def exported(cls, folder, *files):
        """Exports these .blend files as one game, and has Godot import it."""
        run(*BLENDER, "--command", "momentum", "export", *files, "--out", folder, "--target=game")
        game = cls(folder)
        game.godot("--import")
        return game

    def scene(self, file_stem, suffix=".play.tscn"):
        """The `res://` path of a file that was written for the only track of a .blend."""
        name = self._document(file_stem).name.removesuffix(".track.json")
        return f"res://{file_stem}/{name}{suffix}"

    def document(self, file_stem):
        return json.loads(self._document(file_stem).read_bytes())

    def _document(self, file_stem):
        (path,) = (self.folder / file_stem).glob("*.track.json")
        return path

    def godot(self, *arguments, window=False, home=None):
        """Returns Godot's output, which must hold no error. `user://` is new for each run,
        unless a `home` is given."""
        command = (os.environ["GODOT_EXECUTABLE"], "--path", self.folder, "--audio-driver", "Dummy")
        if window:
            command = ("xvfb-run", "--auto-servernum", *command, *WINDOW)
        else:
            command = (*command, "--headless")
        home = home or self.folder.parent / f"home-{next(_runs)}"
        log = run(*command, *arguments, env=godot_env(home))
        assert "ERROR" not in log, log
        return log

    def ask(self, script, question=None, frames=20_000, **options):
        """Runs a script that extends SceneTree, as fast as it goes, and returns its answer.

        Its two user arguments are the paths of a JSON file that holds the question, and of one
        to write the answer in. Godot quits after so many `frames`, since an error would hang it.
        """
        number = next(_runs)
        asked, answer = (self.folder.parent / f"{kind}-{number}.json" for kind in ("ask", "answer"))
        asked.write_text(json.dumps(question, ensure_ascii=False), "utf-8")
        pace = ("--fixed-fps", "60", "--quit-after", str(frames))
        log = self.godot(*pace, "--script", script, "--", asked, answer, **options)
        assert answer.exists(), f"{script} did not answer within {frames} frames\n{log}"
        return json.loads(answer.read_bytes())
