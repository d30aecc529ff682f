"""The world's pictures: SVG pieces from assets/art, rasterised for the window's size and moved by code."""
