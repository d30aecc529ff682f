"""SDL's virtual gamepad, which pygame does not expose. Its events take the same way as a real one's."""

import ctypes
from pathlib import Path

import pygame
import pytest

_BUTTONS = (
    "a",
    "b",
    "x",
    "y",
    "back",
    "guide",
    "start",
    "ls",
    "rs",
    "lb",
    "rb",
    "up",
    "down",
    "left",
    "right",
)
_TRIGGERS = {"lt": 4, "rt": 5}
_GAME_CONTROLLER = 1


def _sdl():
    """The copy that pygame has loaded, which its wheels keep inside or beside the package."""
    package = Path(pygame.__file__).parent
    patterns = "../pygame_ce.libs/libSDL2-2*", ".dylibs/libSDL2-2*", "SDL2.dll"
    if not (found := [path for pattern in patterns for path in package.glob(pattern)]):
        pytest.skip("this pygame has no SDL of its own")
    sdl = ctypes.CDLL(str(found[0]))
    sdl.SDL_JoystickOpen.restype = ctypes.c_void_p
    return sdl


class VirtualGamepad:
    """Each change is followed by a call of `frame`, since SDL reports only the latest state."""

    def __init__(self, frame):
        self._sdl, self._frame = _sdl(), frame
        index = self._sdl.SDL_JoystickAttachVirtual(_GAME_CONTROLLER, 6, len(_BUTTONS), 0)
        assert index >= 0
        self._joystick = ctypes.c_void_p(self._sdl.SDL_JoystickOpen(index))
        self._id = self._sdl.SDL_JoystickInstanceID(self._joystick)
        frame()

    def unplug(self):
        for index in range(self._sdl.SDL_NumJoysticks()):
            if self._sdl.SDL_JoystickGetDeviceInstanceID(index) == self._id:
                self._sdl.SDL_JoystickDetachVirtual(index)
                self._sdl.SDL_JoystickClose(self._joystick)
                break

    def hold(self, name, down=True):
        if name in _TRIGGERS:
            self._sdl.SDL_JoystickSetVirtualAxis(self._joystick, _TRIGGERS[name], 32767 if down else -32768)
        else:
            self._sdl.SDL_JoystickSetVirtualButton(self._joystick, _BUTTONS.index(name), int(down))
        self._frame()

    def press(self, *names):
        for name in names:
            self.hold(name)
            self.hold(name, False)

    def tilt(self, stick, x, y):
        for axis, value in enumerate((x, y), 2 * ("left", "right").index(stick)):
            self._sdl.SDL_JoystickSetVirtualAxis(self._joystick, axis, round(value * 32767))
        self._frame()
