"""The world's pictures: SVG pieces from assets/art, rasterised for the window's size and moved by code."""

from game.view.art.pictures import icon, portrait

__all__ = ["icon", "portrait"]
