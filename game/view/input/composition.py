"""What an input method has typed but not yet committed."""

import pygame

from game.common.text import clean


class Composition:
    def __init__(self) -> None:
        self.text = ""
        self._owns_keys = False

    def takes(self, event: pygame.Event) -> bool:
        """Whether `event` belongs to the input method. Committed text does not: it is the field's."""
        if event.type == pygame.TEXTEDITING:
            self.text = clean(event.text)
            self._owns_keys = self._owns_keys or bool(self.text)
            return True
        if event.type == pygame.TEXTINPUT:
            self.text = ""
        return event.type == pygame.KEYDOWN and self._owns_keys

    def end_frame(self) -> None:
        """Some systems report the Enter that commits just after the text, so keys return only now."""
        self._owns_keys = bool(self.text)
