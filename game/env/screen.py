"""Draws an environment's match as the window does."""

import numpy as np
import pygame
from numpy.typing import NDArray

from game.sim.units import TICK_RATE
from game.tools.sandbox import FRAME, Sandbox
from game.view.world_view import WorldView

SIZE = 960, 540


class Screen:
    def __init__(self, has_window: bool) -> None:
        pygame.display.init()
        pygame.font.init()
        self._window = pygame.Window("Brawl", SIZE) if has_window else None
        self._surface = self._window.get_surface() if self._window else pygame.Surface(SIZE)
        self._clock = pygame.Clock()

    def watch(self, box: Sandbox, followed: int) -> None:
        self._box, self._view = box, WorldView(box.join("Screen", watch=True).world, SIZE)
        self._view.follow(followed)
        while not self._view.ready:
            self._view.update(0)
            self._view.draw(self._surface)
        if self._window:
            self.render()

    def step(self, seconds: float) -> None:
        """A window shows the frames within a step too, in real time. That does not change the match."""
        for _ in range(round(seconds / FRAME)):
            self._box.step(FRAME)
            self._view.update(FRAME)
            if self._window:
                self._clock.tick(TICK_RATE)
                self.render()

    def render(self) -> NDArray[np.uint8] | None:
        self._view.draw(self._surface)
        if not self._window:
            return np.ascontiguousarray(pygame.surfarray.array3d(self._surface).swapaxes(0, 1))
        self._window.flip()
        if any(
            event.type == pygame.WINDOWCLOSE and event.window is self._window for event in pygame.event.get()
        ):
            self.close()  # the episode goes on unseen
        return None

    def close(self) -> None:
        if self._window:
            self._surface = pygame.Surface(SIZE)
            self._window.destroy()
        self._window = None
