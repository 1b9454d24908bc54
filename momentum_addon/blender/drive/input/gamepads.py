"""A drive's gamepads: their commands, their rumble, and what the players are told of them."""

import sysconfig
from collections.abc import Sequence
from typing import ClassVar

import bpy

from ....common.findings import MomentumError
from ....replay.gamepads.devices import Devices, is_sdl_installed
from ....replay.gamepads.layout import labels
from ....replay.gamepads.players import GamepadHolder, hand_out
from ....sim.drivers.events import Event
from ....sim.race.race import Race
from ...base.drawing import GREEN, YELLOW
from ...properties import preferences
from ..hud.status import Notice, Status
from .keyboard import Keyboard

NOTICE_SHOWN = 2.0  # s of the race
CONNECTED: Notice = ("GAMEPAD CONNECTED", GREEN, 1.8)
UNPLUGGED: Notice = ("GAMEPAD UNPLUGGED", YELLOW, 1.8)
NOT_INSTALLED = "This copy has no gamepad support. Install the zip made by tools/dev.py build"
NO_WHEEL = "Gamepads do not work on Windows on Arm"


def why_no_gamepads() -> str:
    """Says why gamepads cannot work, without loading SDL.

    Empty if they can, or are switched off.
    """
    if not preferences.gamepad_settings().use_gamepads:
        return ""
    if sysconfig.get_platform() == "win-arm64":
        return NO_WHEEL
    return Gamepads.failure if is_sdl_installed() else NOT_INSTALLED


class Gamepads:
    """The gamepads of one drive. If SDL is missing or broken, the drive goes on by keyboard."""

    failure: ClassVar[str] = ""  # why SDL did not start for the last drive

    def __init__(self, keyboard: Keyboard, players: int) -> None:
        self._keyboard, self._players = keyboard, players
        settings = preferences.gamepad_settings()
        self._strength = settings.rumble
        self._holders = [
            GamepadHolder(controls, settings.dead_zone) for controls in keyboard.controls
        ]
        self._notices: dict[int, tuple[Notice, float]] = {}  # by holder, each with its seconds left
        self._has_focus = True
        self._devices: Devices | None = None
        if settings.use_gamepads and is_sdl_installed():
            try:
                self._devices, Gamepads.failure = Devices(), ""
            except MomentumError as error:
                Gamepads.failure = f"No gamepads. {error}"
            else:
                hand_out(self._holders, self._devices.poll())

    def close(self) -> None:
        if self._devices:
            self._devices.close()

    def handle(self, event: bpy.types.Event, is_paused: bool) -> list[str]:
        """Reads the gamepads at each tick of the timer. Returns the names of commands."""
        if not self._devices:
            return []
        if event.type == "TIMER":
            return self._read(self._devices, is_paused)
        if event.type == "WINDOW_DEACTIVATE":  # the gamepad may now be for another program
            self._has_focus = False
            is_driving = any(holder.in_hand for holder in self._holders[: self._players])
            return ["pause"] * (is_driving and not is_paused)
        # Blender has no event for getting the focus back.
        self._has_focus |= event.type == "MOUSEMOVE" or event.value == "PRESS"
        return []

    def follow(self, race: Race, events: Sequence[Event], seconds: float) -> None:
        """Rumbles for the steps that the race has just run, and counts down the notices."""
        for holder, racer in zip(self._holders[: self._players], race.racers, strict=False):
            holder.rumble(racer, events, self._strength)
        self._notices = {
            number: (notice, left - seconds)
            for number, (notice, left) in self._notices.items()
            if left > seconds
        }

    def stop_rumble(self) -> None:
        for holder in self._holders:
            holder.stop_rumble()

    def with_notices(self, statuses: list[Status], is_paused: bool) -> list[Status]:
        """Adds a notice of a gamepad that has come or gone, but never in place of a countdown."""
        told = list(statuses)
        for pane, ((words, color, size), _) in self._notices.items():
            if is_paused or not told[pane].notice:
                words = f"PAUSED: {words}" if is_paused else words
                told[pane] = told[pane]._replace(notice=(words, color, size))
        return told

    def driving_hints(self, player: int) -> str:
        """Names a player's buttons or keys. Players are numbered from 1."""
        return self._keyboard.driving_hints(player, self._labels(player))

    def results_hints(self, player: int) -> str:
        return self._keyboard.results_hints(self._labels(player))

    def status_text(self) -> str:
        return self._keyboard.status_text(bool(self._players), self._labels(1))

    def _labels(self, player: int) -> dict[str, str] | None:
        gamepad = self._holders[player - 1].named
        return labels(gamepad.family) if gamepad else None

    def _read(self, devices: Devices, is_paused: bool) -> list[str]:
        holders, named = self._holders, self._holders[0].named
        before = [(set(holder.gamepads), holder.in_hand) for holder in holders]
        hand_out(holders, devices.poll())
        commands, is_stranded = [], False
        for number, (holder, (gamepads, in_hand)) in enumerate(zip(holders, before, strict=True)):
            if not gamepads.issubset(holder.gamepads):
                self._notices[number] = UNPLUGGED, NOTICE_SHOWN
                is_stranded |= in_hand is not holder.in_hand and number < self._players
            elif not gamepads.issuperset(holder.gamepads):
                self._notices[number] = CONNECTED, NOTICE_SHOWN
            if self._has_focus:
                commands += holder.read(is_paused)
        if holders[0].named is not named:
            bpy.context.workspace.status_text_set(self.status_text())
        return ["pause"] * (not is_paused) if is_stranded else commands
