"""The system's clipboard, which other programs may hold or fill with anything."""

import pygame


def copy(text: str) -> bool:
    """Whether `text` is now on the clipboard. On Windows it is not while another program has that open."""
    try:
        pygame.scrap.put_text(text)
    except (pygame.error, ValueError):  # the latter for a NUL or half of a surrogate pair
        return False
    return True


def paste() -> str:
    """The clipboard's text, or nothing if it cannot be read. On X11 it may be in any encoding."""
    try:
        return pygame.scrap.get_text()
    except (pygame.error, UnicodeDecodeError):
        return ""
