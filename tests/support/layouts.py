"""Keyboard layouts, as SDL reports them on X11, for the dummy driver that knows only the US one."""

import pygame

from game.view.input import keyboard

_DEAD = 1 << 30
# What the three rows of letters type, then the two keys after 0. A space is a dead key.
LAYOUTS = {
    "us": "qwertyuiop[]asdfghjkl;'zxcvbnm,./-=",
    "russian": "йцукенгшщзхъфывапролджэячсмитьбю.-=",
    "greek": ";ςερτυθιοπ[]ασδφγηξκλ 'ζχψωβνμ,./-=",
    "thai": "ๆไำพะัีรนยบลฟหกดเ้่าสวงผปแอิืทมใฝขช",
    "hebrew": "/'קראטוןםפ][שדגכעיחלךף,זסבהנמצתץ.-=",
    "azerty": "azertyuiop $qsdfghjklmùwxcvbn,;:!)=",
    "german": "qwertzuiopü+asdfghjklöäyxcvbnm,.-ß ",
    "dvorak": "',.pyfgcrl/=aoeuidhtns-;qjkxbmwvz[]",
    "bepo": "bépoè vdljzwauie,ctsrnmàyx.k'qghf=%",
}
_SIGNS = {"-": 45, "=": 46, "[": 47, "]": 48, ";": 51, "'": 52, ",": 54, ".": 55, "/": 56}


def scancode(place):
    return _SIGNS.get(place) or getattr(pygame, f"KSCAN_{place.upper()}")


class Keyboard:
    def __init__(self, monkeypatch):
        self.switch("us")
        monkeypatch.setattr(keyboard, "_LAYOUT", self)

    def __getitem__(self, keycode):
        return next((scancode(place) for place, key in self.keys.items() if key == keycode), 0)

    def switch(self, layout):
        keycodes = (_DEAD if character == " " else ord(character) for character in LAYOUTS[layout])
        self.keys = dict(zip(LAYOUTS["us"], keycodes, strict=True))

    def event(self, place, kind=pygame.KEYDOWN, mod=0):
        """For the key where a US keyboard has `place`."""
        return pygame.Event(kind, key=self.keys[place], scancode=scancode(place), mod=mod, unicode="")

    def tap(self, window, place, mod=0, text=""):
        pygame.event.post(self.event(place, pygame.KEYDOWN, mod))
        if text:
            window.post(pygame.TEXTINPUT, text=text)
        pygame.event.post(self.event(place, pygame.KEYUP, mod))
        window.update()
