"""Keys by their place, under any layout. A place is known by the key that a US keyboard has there."""

import string
import sys

import pygame

from game.common.text import clean

# The scancodes of the keys that a layout rearranges. All others keep what the system makes of them,
# so a Caps Lock that has been turned into Esc is Esc.
_PLACES = {
    **dict(enumerate(string.ascii_lowercase + "1234567890", pygame.KSCAN_A)),
    **dict(enumerate("-=[]\\\\;'`,./", pygame.KSCAN_MINUS)),
    pygame.KSCAN_NONUSBACKSLASH: "<",  # beside the left Shift in Europe
    pygame.KSCAN_INTERNATIONAL1: "_",  # beside the right Shift in Japan and Brazil
    pygame.KSCAN_INTERNATIONAL3: "¥",
}
_SCANCODES = {character: scancode for scancode, character in reversed(_PLACES.items())}
_LATIN = range(0x21, 0x250)
ENTER = pygame.K_RETURN, pygame.K_KP_ENTER
CONFIRM = *ENTER, pygame.K_SPACE
_COMMAND = pygame.KMOD_CTRL | pygame.KMOD_GUI

# Each keypad key's twin with Num Lock on, then its twin with Num Lock off, if that differs.
_KEYPAD = {
    pygame.K_KP_ENTER: (pygame.K_RETURN,),
    pygame.K_KP_MINUS: (pygame.K_MINUS,),
    pygame.K_KP_PLUS: (pygame.K_EQUALS,),
    pygame.K_KP_EQUALS: (pygame.K_EQUALS,),
    pygame.K_KP_DIVIDE: (pygame.K_SLASH,),
    pygame.K_KP_PERIOD: (pygame.K_PERIOD, pygame.K_DELETE),
    pygame.K_KP_0: (pygame.K_0, pygame.K_INSERT),
    pygame.K_KP_1: (pygame.K_1, pygame.K_END),
    pygame.K_KP_2: (pygame.K_2, pygame.K_DOWN),
    pygame.K_KP_3: (pygame.K_3, pygame.K_PAGEDOWN),
    pygame.K_KP_4: (pygame.K_4, pygame.K_LEFT),
    pygame.K_KP_5: (pygame.K_5,),
    pygame.K_KP_6: (pygame.K_6, pygame.K_RIGHT),
    pygame.K_KP_7: (pygame.K_7, pygame.K_HOME),
    pygame.K_KP_8: (pygame.K_8, pygame.K_UP),
    pygame.K_KP_9: (pygame.K_9, pygame.K_PAGEUP),
}
# pygame has no call that asks about the layout, but this tuple turns a keycode into its scancode
# before it is indexed. Filled with the scancodes themselves, it answers for the layout now in use.
_LAYOUT = pygame.key.ScancodeWrapper(range(512))  # type: ignore[arg-type]


class ShortcutFilter:
    """X11 reports Ctrl+V under a Russian layout as a shortcut and also as the text "М"."""

    def __init__(self) -> None:
        self._shortcut_down = False

    def passes(self, event: pygame.Event) -> bool:
        if event.type == pygame.KEYDOWN and getattr(event, "scancode", 0) in _PLACES:
            mod = getattr(event, "mod", 0)
            alt_gr = mod & (pygame.KMOD_ALT | pygame.KMOD_MODE)  # which Windows can report as Ctrl+Alt
            self._shortcut_down = bool(mod & _COMMAND) and not alt_gr
        elif event.type in (pygame.KEYDOWN, pygame.KEYUP, pygame.WINDOWFOCUSLOST):
            self._shortcut_down = False
        return not (self._shortcut_down and event.type == pygame.TEXTINPUT)


def is_key(event: pygame.Event, *keys: int) -> bool:
    return event.type == pygame.KEYDOWN and event.key in keys


def is_click(event: pygame.Event) -> bool:
    return event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT


def by_place(event: pygame.Event) -> pygame.Event:
    """`event` with the `key` that scenes should act on. The layout's own keycode stays as `keycode`."""
    if event.type not in (pygame.KEYDOWN, pygame.KEYUP):
        return event
    return pygame.Event(event.type, {**event.dict, "key": _meaning(event), "keycode": keycode_of(event)})


def keycode_of(event: pygame.Event) -> int:
    """What the layout calls the key."""
    return int(getattr(event, "keycode", event.key))


def place_of(event: pygame.Event) -> int:
    """The same when a key goes down and when it comes up, whatever changes in between."""
    keycode, place = keycode_of(event), _PLACES.get(getattr(event, "scancode", 0))
    types_nothing = len(key_name(keycode)) > 1  # a key that has been turned into Esc, Ctrl or the like
    return ord(place) if place and not types_nothing else keycode


def key_name(key: int) -> str:
    return pygame.key.name(key, use_compat=False).lower()


def twins(key: int) -> list[int]:
    """A keypad key's twins on the main keyboard, or the other way round."""
    return [*_KEYPAD.get(key, ()), *(keypad for keypad, main in _KEYPAD.items() if key in main)]


def is_place(name: str) -> bool:
    return name in _SCANCODES


def place_typing(character: str) -> str | None:
    """Where the layout now in use has `character`."""
    return _PLACES.get(_LAYOUT[ord(character)]) if len(character) == 1 else None


def key_label(name: str) -> str:
    """What is printed on the key at this place. Keyboards for other scripts carry the US letters too."""
    if len(name) != 1:
        return name.title()
    if is_place(name) and place_typing(name) != name and place_typing("e"):
        name = next((chr(keycode) for keycode in _LATIN if _LAYOUT[keycode] == _SCANCODES[name]), name)
    capital = name.upper() if name.upper().lower() == name else name  # the capital of ß is two letters
    return clean(capital) or f"U+{ord(name):04X}"


def _meaning(event: pygame.Event) -> int:
    keycode, place, mod = keycode_of(event), place_of(event), getattr(event, "mod", 0)
    if place in _KEYPAD:
        digits = mod & pygame.KMOD_NUM or sys.platform == "darwin"  # a Mac has no Num Lock
        return _KEYPAD[place][0 if digits else -1]
    if place == keycode:
        return place
    if mod & _COMMAND:
        # As in other programs, Ctrl+V is where the layout has V. Only a layout without V goes by place.
        moved = place_typing(chr(place)) not in (None, chr(place))
        return keycode if moved or pygame.K_a <= keycode <= pygame.K_z else place
    # Keys marked + and - mean more and less wherever they are, if that leaves a key for more.
    return keycode if keycode in (pygame.K_PLUS, pygame.K_MINUS) and place != pygame.K_EQUALS else place
