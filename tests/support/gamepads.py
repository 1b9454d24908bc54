"""A gamepad that SDL makes up. To the code that reads it, it is like any other."""

import os
import sys
import warnings
from ctypes import byref

if "MOMENTUM_SDL" in os.environ:  # otherwise it comes from the installed zip
    sys.path.append(os.environ["MOMENTUM_SDL"])
os.environ["SDL_GAMECONTROLLER_IGNORE_DEVICES_EXCEPT"] = "0x0000/0x0000,0x054c/0x0ce6"
with warnings.catch_warnings(action="ignore"):
    import sdl2

DUALSENSE = {"vendor_id": 0x054C, "product_id": 0x0CE6}


class VirtualGamepad:
    """Controls go by SDL's own names, such as "leftx", "righttrigger" and "start"."""

    def __init__(self, **identity):
        sdl2.SDL_SetHint(b"SDL_NO_SIGNAL_HANDLERS", b"1")
        assert sdl2.SDL_InitSubSystem(sdl2.SDL_INIT_GAMECONTROLLER) == 0
        self.rumbles = [(0.0, 0.0)]  # each strength that the heavy and light motors were set to
        self._on_rumble = sdl2.joystick.CFUNC_Rumble(self._rumble)
        description = sdl2.SDL_VirtualJoystickDesc(
            version=1,
            type=sdl2.SDL_JOYSTICK_TYPE_GAMECONTROLLER,
            naxes=6,
            nbuttons=15,
            Rumble=self._on_rumble,
            **identity,
        )
        index = sdl2.SDL_JoystickAttachVirtualEx(byref(description))
        self._joystick = sdl2.SDL_JoystickOpen(index)
        assert self._joystick, sdl2.SDL_GetError()

    def _rumble(self, _, heavy, light):
        self.rumbles.append((heavy / 65535, light / 65535))
        return 0

    def set(self, **controls):
        """Sticks go from -1 to 1, with y down; triggers from 0 to 1; buttons are 0 or 1."""
        for name, value in controls.items():
            if (axis := sdl2.SDL_GameControllerGetAxisFromString(name.encode())) >= 0:
                travel = 2 * value - 1 if "trigger" in name else value
                sdl2.SDL_JoystickSetVirtualAxis(self._joystick, axis, round(32767 * travel))
            else:
                button = sdl2.SDL_GameControllerGetButtonFromString(name.encode())
                assert sdl2.SDL_JoystickSetVirtualButton(self._joystick, button, value) == 0
        sdl2.SDL_JoystickUpdate()

    def tap(self, button):
        """It is down and up again before anything can look."""
        self.set(**{button: 1})
        self.set(**{button: 0})

    def unplug(self):
        if self._joystick:
            own = sdl2.SDL_JoystickInstanceID(self._joystick)
            instances = map(sdl2.SDL_JoystickGetDeviceInstanceID, range(sdl2.SDL_NumJoysticks()))
            assert sdl2.SDL_JoystickDetachVirtual(list(instances).index(own)) == 0
            sdl2.SDL_JoystickClose(self._joystick)
            sdl2.SDL_QuitSubSystem(sdl2.SDL_INIT_GAMECONTROLLER)
            self._joystick = None
