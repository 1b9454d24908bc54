"""Gamepads as SDL reports them. Blender has no API for them."""

import warnings
from ctypes import byref
from importlib.util import find_spec
from types import ModuleType

from ...common.findings import MomentumError
from .layout import Axis, Button, Family

HINTS = {
    b"SDL_NO_SIGNAL_HANDLERS": b"1",  # Ctrl+C stays Blender's
    b"SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS": b"1",  # SDL has no window to have the focus
    b"SDL_JOYSTICK_THREAD": b"1",  # on Windows, nothing else would take SDL's messages
    b"SDL_GAMECONTROLLER_USE_BUTTON_LABELS": b"0",  # Nintendo's buttons go by their places too
}
# By SDL_GameControllerType. Every other type is labeled like an Xbox's.
FAMILIES = dict.fromkeys((3, 4, 7), Family.PLAYSTATION) | dict.fromkeys((5, 13), Family.NINTENDO)
FULL_AXIS, FULL_RUMBLE = 32767, 65535
UNREPORTED = FULL_AXIS // 2  # what a trigger reads until its driver first reports it
RUMBLE_LEVELS = 16  # each change is a message to the gamepad, and too many of them queue up
RUMBLE_LASTS = 500  # ms, unless it is renewed


def is_sdl_installed() -> bool:
    """Whether SDL's Python package is there, found without importing it."""
    return find_spec("sdl2") is not None


class Gamepad:
    """A gamepad that SDL has open."""

    def __init__(self, sdl: ModuleType, handle: object) -> None:
        self._sdl, self._handle = sdl, handle
        self.family = FAMILIES.get(sdl.SDL_GameControllerGetType(handle), Family.XBOX)
        self.down: set[int] = set()  # buttons
        self.pressed: list[int] = []  # since the poll before the last, even if let go again
        self._unreported = {Axis.LEFT_TRIGGER, Axis.RIGHT_TRIGGER}
        self._is_rumbling = False

    def axis(self, axis: Axis) -> float:
        """Reads a stick, from -1 to 1 toward the right or down, or a trigger, from 0 to 1."""
        value = self._sdl.SDL_GameControllerGetAxis(self._handle, axis)
        if axis in self._unreported:
            if value == UNREPORTED:
                return 0.0
            self._unreported.remove(axis)
        return value / FULL_AXIS

    def rumble(self, heavy: float, light: float) -> None:
        """Sets the strength of each motor, from 0 to 1. A gamepad that has none ignores it."""
        levels = [round(each * RUMBLE_LEVELS) for each in (heavy, light)]
        if any(levels) or self._is_rumbling:
            speeds = (level * FULL_RUMBLE // RUMBLE_LEVELS for level in levels)
            self._sdl.SDL_GameControllerRumble(self._handle, *speeds, RUMBLE_LASTS)
            self._is_rumbling = any(levels)

    def close(self) -> None:
        self.rumble(0.0, 0.0)
        self._sdl.SDL_GameControllerClose(self._handle)


class Devices:
    """Every gamepad that is plugged in. Until it is closed, SDL holds them open."""

    def __init__(self) -> None:
        """Starts SDL, or raises a `MomentumError` with the cause."""
        try:
            with warnings.catch_warnings(action="ignore"):  # it says which library it has found
                import sdl2
        except Exception as error:
            raise MomentumError(f"SDL does not load: {error}") from error
        for name, value in HINTS.items():
            sdl2.SDL_SetHint(name, value)
        if sdl2.SDL_InitSubSystem(sdl2.SDL_INIT_GAMECONTROLLER):
            cause = sdl2.SDL_GetError().decode(errors="replace")
            raise MomentumError(f"SDL does not start: {cause}")
        self._sdl, self._event = sdl2, sdl2.SDL_Event()
        self._gamepads: dict[int, Gamepad] = {}  # by SDL's instance ID, which it never reuses
        self._open_new()

    def poll(self) -> list[Gamepad]:
        """Brings the gamepads up to date, and returns them in the order that they came."""
        sdl, event = self._sdl, self._event
        for gamepad in self._gamepads.values():
            gamepad.pressed.clear()
        while sdl.SDL_PollEvent(byref(event)):
            if event.type == sdl.SDL_CONTROLLERDEVICEADDED:
                self._open_new()
            elif event.type == sdl.SDL_CONTROLLERDEVICEREMOVED:
                if gone := self._gamepads.pop(event.cdevice.which, None):
                    gone.close()
            elif event.type in (sdl.SDL_CONTROLLERBUTTONDOWN, sdl.SDL_CONTROLLERBUTTONUP):
                self._note_button(event.cbutton.which, event.cbutton.button, event.cbutton.state)
        return list(self._gamepads.values())

    def close(self) -> None:
        while self._gamepads:
            self._gamepads.popitem()[1].close()
        self._sdl.SDL_QuitSubSystem(self._sdl.SDL_INIT_GAMECONTROLLER)

    def _note_button(self, instance: int, button: Button, is_down: bool) -> None:
        if gamepad := self._gamepads.get(instance):
            if is_down:
                gamepad.down.add(button)
                gamepad.pressed.append(button)
            else:
                gamepad.down.discard(button)

    def _open_new(self) -> None:
        """A joystick that is no gamepad, or that the user may not read, does not open."""
        sdl = self._sdl
        for index in range(sdl.SDL_NumJoysticks()):
            instance = sdl.SDL_JoystickGetDeviceInstanceID(index)
            if instance not in self._gamepads and (handle := sdl.SDL_GameControllerOpen(index)):
                self._gamepads[instance] = Gamepad(sdl, handle)
