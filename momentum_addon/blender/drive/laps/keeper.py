"""The laps of one drive: it stores those that are driven, and plays those that are raced."""

from typing import NamedTuple

import bpy

from ....replay.playback import Playback
from ....sim.race.ghosts import MAX_GHOSTS, GhostState
from ...course.keys import LapKeys
from ...properties import preferences
from . import records, table
from .records import KeptLap


class Targets(NamedTuple):
    """The laps that a driver is compared with."""

    best: KeptLap | None
    chosen: list[KeptLap]  # in the order of the ghosts


class ShownGhost(NamedTuple):
    number: int  # among the ghosts, which picks its color
    name: str
    state: GhostState


class LapKeeper:
    def __init__(
        self, curve: bpy.types.Object, keys: LapKeys, is_timed: bool, has_ghosts: bool
    ) -> None:
        """Reads the track's laps. A walk is not timed, and a bot that is watched has no ghosts."""
        self._curve, self._keys = curve, keys
        self._is_timed, self._has_ghosts = is_timed, has_ghosts and is_timed
        self._names = preferences.player_names()
        self.ghosts: list[ShownGhost] = []  # those that are on the track now
        self._read()
        # Enough for the whole drive, in which the first best lap may be set.
        self.ghost_count = max(len(self.targets.chosen), 1) * self._has_ghosts

    def start(self, playback: Playback) -> None:
        self._playback = playback
        self._at_last_line: dict[int, Targets] = {}  # by racer

    def _read(self) -> None:
        chosen = table.chosen_laps(self._curve, self._keys)[:MAX_GHOSTS] if self._has_ghosts else []
        self.targets = Targets(records.best_lap(self._curve, self._keys), chosen)

    def store_laps(self) -> bool:
        """Enters the laps that the players have ended, and returns whether any was a best."""
        improved = False
        while self._playback.laps:
            lap = self._playback.laps.pop(0)
            self._at_last_line[lap.racer] = self.targets
            name = self._names[lap.racer]
            if self._is_timed and records.enter(self._curve, lap, self._keys, name):
                improved = True
                self._curve.momentum.record.active_lap = -1  # so the panel shows the best
                self._read()
        return improved

    def sector_targets(self, racer: int) -> Targets:
        """Returns the laps to compare the last sector with.

        A new best is not compared with itself.
        """
        if self._playback.race.racers[racer].timing.splits:
            return self.targets
        return self._at_last_line.get(racer, self.targets)

    def move_ghosts(self) -> None:
        """Brings `ghosts` to the time of the first player's lap."""
        best, chosen = self.targets
        raced = chosen or ([best] if best else [])
        is_in_lap = self._playback.race.racers[0].timing.whole_lap
        elapsed = self._playback.lap_clock(0)
        self.ghosts = [
            ShownGhost(number, kept.name, state)
            for number, kept in enumerate(raced[: self.ghost_count])
            if is_in_lap and (state := kept.lap.ghost.state(elapsed))
        ]
