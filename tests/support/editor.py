"""The arena editor in the real window, used through posted mouse events."""

import pygame

from game.view.editor.scene import Editor


class Painter:
    def __init__(self, window, document=None):
        self.window = window
        self.editor = Editor(window.app, document)
        window.app.push(self.editor)
        window.update()

    @property
    def rows(self):
        return self.editor.design.rows

    def place(self, tile):
        return self.editor.canvas.rect_of(tile).center

    def hover(self, tile):
        self.window.post(pygame.MOUSEMOTION, pos=self.place(tile), rel=(0, 0), buttons=(0, 0, 0))
        self.window.update()

    def drag(self, *tiles, button=pygame.BUTTON_LEFT):
        """Presses on the first tile, and lets go on the last. It takes one frame."""
        self.window.post(pygame.MOUSEBUTTONDOWN, pos=self.place(tiles[0]), button=button)
        for tile in tiles[1:]:
            self.window.post(pygame.MOUSEMOTION, pos=self.place(tile), rel=(0, 0), buttons=(1, 0, 0))
        self.window.post(pygame.MOUSEBUTTONUP, pos=self.place(tiles[-1]), button=button)
        self.window.update()

    def paint(self, mark, *tiles, tool=None):
        self.window.pick("Tile", mark)
        if tool:
            self.window.pick("Tool", tool)
        self.drag(*tiles)

    def resize(self, width, height):
        for name, length in (("Width", width), ("Height", height)):
            while (control := self.window.control(name)).value != length:
                x = control.rect.right - 5 if length > control.value else control.rect.left + 5
                self.window.click((x, control.rect.centery))

    def finish(self):
        """Until the ground is all painted and the problems are marked."""
        self.window.until(lambda: not self.editor.waiting and self.editor.still)
