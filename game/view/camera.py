"""The camera, which converts between world and screen, follows a fighter smoothly, and shakes."""

import copy
import math
from typing import Self, TypeVar

TILT = 0.8  # the ground is seen at an angle, so a tile is this much shorter than it is wide
_SCALE_STEP = 5  # keeps both sides of a tile whole numbers of pixels, so that tiles meet without seams
_NEAREST, _FURTHEST = 9.0, 11.5  # units from the middle of the screen to its nearest edge
_WIDE = 15.0  # the same, for a very full room
# Units shown beyond the arena's edge before the view stops, unless the HUD needs more.
_BESIDE, _BEYOND = 3.5, 5.0
ABOVE_FEET, BELOW_FEET = 2.6, 0.6  # a figure with its name and its ring, in widths of a tile
_CATCH_UP = 6.5  # per second
_CUT = 14.0  # units; sweeping further than this would only blur
_SHAKE_REACH = 0.2  # units
_SHAKE_DECAY = 3.2  # per second

Picture = TypeVar("Picture")


class Camera:
    insets = 0.0, 0.0  # pixels that the HUD takes at the top and at the bottom
    covered = 0  # pixels on the right that a panel hides
    close_up = 0.0  # units across the screen, for a picture that need not show an attack's whole range

    def __init__(self, size: tuple[int, int], arena_size: tuple[int, int], attack_range: float) -> None:
        self.x = self.y = 0.0
        self._trauma = 0.0
        self.frame(size, arena_size, attack_range)

    def frame(
        self, size: tuple[int, int], arena_size: tuple[int, int], attack_range: float, wide: bool = False
    ) -> None:
        """Zooms so that an attack's range fits on the screen, unless that would make the fighters tiny."""
        self._arena_size = arena_size
        self.reach = _WIDE if wide else min(max(attack_range + 1, _NEAREST), _FURTHEST)
        self.size = width, height = size
        fitting = width / self.close_up if self.close_up else min(width, height / TILT) / (2 * self.reach)
        self.scale = max(1, int(fitting / _SCALE_STEP + 1e-6)) * _SCALE_STEP
        self.scale_y = round(self.scale * TILT)
        self.jump_to(self.x, self.y)

    def to_screen(self, x: float, y: float) -> tuple[int, int]:
        return self.left + round(x * self.scale), self.top + round(y * self.scale_y)

    def place(self, sprite: tuple[Picture, int, int], x: float, y: float) -> tuple[Picture, tuple[int, int]]:
        """`sprite.at(*to_screen(x, y))`, in one call because a frame makes hundreds."""
        picture, left, top = sprite
        return picture, (self.left + left + round(x * self.scale), self.top + top + round(y * self.scale_y))

    def moved(self, x: float, y: float) -> Self:
        """A copy for drawing, in which the origin is where (x, y) is in this one."""
        moved = copy.copy(self)
        moved.left, moved.top = self.to_screen(x, y)
        return moved

    def to_world(self, position: tuple[float, float]) -> tuple[float, float]:
        return (position[0] - self.left) / self.scale, (position[1] - self.top) / self.scale_y

    def sees(self, x: float, y: float) -> bool:
        """Whether any of a fighter standing there would be on the screen."""
        left, top, right, bottom = self.view
        return left < x < right and top < y < bottom

    def jump_to(self, x: float, y: float) -> None:
        self.x, self.y = self.within_bounds(x, y)
        self._centre_on(round(self.x * self.scale), round(self.y * self.scale_y))

    def follow(self, x: float, y: float, lead: tuple[float, float], dt: float) -> None:
        """Eases towards `lead` units ahead of (x, y)."""
        goal_x, goal_y = self.within_bounds(x + lead[0], y + lead[1])
        far = math.hypot(goal_x - self.x, goal_y - self.y) > _CUT
        share = 1 if far else 1 - math.exp(-_CATCH_UP * dt)
        self.x += (goal_x - self.x) * share
        self.y += (goal_y - self.y) * share
        self._trauma = max(0.0, self._trauma - _SHAKE_DECAY * dt)
        sway = self._trauma**2 * _SHAKE_REACH
        self._centre_on(
            _pixel(self.x + sway * math.sin(self._trauma * 29), x, goal_x == x + lead[0], self.scale),
            _pixel(self.y + sway * math.cos(self._trauma * 23), y, goal_y == y + lead[1], self.scale_y),
        )

    def shake(self, strength: float) -> None:
        """`strength` runs from 0 to 1."""
        self._trauma = max(self._trauma, strength)

    def _centre_on(self, pixel_x: int, pixel_y: int) -> None:
        # Where the world's origin is on the screen.
        self.left = self.size[0] // 2 - pixel_x
        self.top = self.size[1] // 2 - pixel_y
        # Where a fighter may stand and still show: a figure and its label reach far above its feet.
        (left, top), (right, bottom) = self.to_world((0, 0)), self.to_world(self.size)
        self.view = left - 1.5, top - 1, right + 1.5, bottom + 2.5

    def within_bounds(self, x: float, y: float) -> tuple[float, float]:
        room_x = max(0.0, (self._arena_size[0] - self.size[0] / self.scale) / 2 + _BESIDE)
        spare = (self._arena_size[1] - self.size[1] / self.scale_y) / 2
        north, south = self.beyond_edges()
        east = room_x + self.covered / self.scale  # so that a fighter at that edge stays in sight
        return min(max(x, -room_x), east), min(max(y, min(-spare - north, 0.0)), max(spare + south, 0.0))

    def beyond_edges(self) -> tuple[float, float]:
        """Units shown past the north and the south edge, so that a fighter there is clear of the HUD."""
        top, bottom = self.insets
        north = (top + ABOVE_FEET * self.scale) / self.scale_y
        south = (bottom + BELOW_FEET * self.scale) / self.scale_y
        return max(north, _BEYOND), max(south, _BEYOND)


def _pixel(centre: float, subject: float, tracking: bool, scale: int) -> int:
    """Rounds in step with a tracked subject, which would otherwise tremble by a pixel as it walks."""
    anchor = subject if tracking else 0.0
    return round(anchor * scale) + round((centre - anchor) * scale)
