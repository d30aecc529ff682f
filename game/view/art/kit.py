"""Everything that is drawn for one arena at one scale. A new match or a new zoom gets a new kit."""

from game.sim.arena.grid import Arena
from game.view.art.figures import Wardrobe
from game.view.art.scenery import Scenery
from game.view.art.studio import Studio
from game.view.art.tags import Tags
from game.view.camera import Camera


class Kit:
    def __init__(self, arena: Arena, camera: Camera, old: "Kit | None" = None) -> None:
        """Takes over from `old` the pictures that still fit."""
        self.arena = arena
        if old and old.studio.scale == camera.scale:
            self.studio: Studio = old.studio
            self.wardrobe: Wardrobe = old.wardrobe
            self.tags: Tags = old.tags
        else:
            self.studio = Studio(camera.scale)
            self.wardrobe = Wardrobe(self.studio)
            self.tags = Tags(self.studio)
        self.scenery = Scenery(arena, camera, self.studio)
