"""A camera whose view may be partly covered by a panel."""

from game.view.camera import Camera


class CoveredCamera(Camera):
    """It goes further east by as much as is covered, so that a fighter at that edge stays in sight."""

    covered = 0  # pixels, on the right

    def within_bounds(self, x: float, y: float) -> tuple[float, float]:
        shift = self.covered / self.scale
        bounded_x, bounded_y = super().within_bounds(x, y)
        return min(max(x, bounded_x), bounded_x + shift), bounded_y
