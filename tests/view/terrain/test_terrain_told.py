"""The HUD and the speakers tell of what the terrain does."""

import pygame
import pytest

from game.sim import facts
from game.sim.facts import Cause, Phase
from game.sim.units import NOBODY
from game.view.hud import minimap
from game.view.hud.cards import Gui
from tests.support.hud_harness import HudHarness
from tests.support.table import Table

ROWS = [
    "S...............",
    "...K....C....X..",
    "................",
    "................",
    "..>..........W..",
    "................",
    "................",
    "*..............S",
]


class Scene(HudHarness):
    def __init__(self, folder, theme="temple"):
        (folder / "arena.txt").write_text(f"version: 2\ntheme: {theme}\n\n" + "\n".join(ROWS))
        super().__init__(table := Table("deathmatch", arenas=(str(folder / "arena.txt"),), bots=0))
        self.bo, self.match, self.heard = table.join("Bo"), table.room.match, []
        table.run_until(lambda: self.world.phase is Phase.FIGHT)
        table.place((self.player, 2, 0), (self.bo, 4, 3))
        self.sound.play = lambda name, *_: self.heard.append(name)
        table.each_frame.append(lambda: self.sound.hear(self.world, self.camera))

    def move_to(self, tile):
        self.table.place((self.player, *self.world.arena.centre(tile)))
        self.table.run(0.3)

    def hears(self, *names):
        return {*names} <= {*self.heard} & self.sound.names


@pytest.mark.parametrize(
    ("theme", "tile", "culprit", "how", "sound"),
    [
        ("peak", (13, 1), "A long drop", "Over the edge", "pit"),
        ("forge", (13, 1), "Molten metal", "Into molten metal", "molten"),
        ("forge", (13, 4), "Deep water", "Into deep water", "deep-water"),
    ],
)
def test_a_fall_is_told_and_heard_by_what_lies_below(tmp_path, theme, tile, culprit, how, sound):
    scene = Scene(tmp_path, theme)
    scene.move_to(tile)
    words = scene.words()
    assert words.count(culprit) == 2 and how in words  # in the feed and on the card
    assert scene.hears(sound) and not {"knock_out", "hurt"} & {*scene.heard}


@pytest.mark.parametrize("pushed", [False, True])
@pytest.mark.parametrize(
    ("cause", "culprit", "how"),
    [
        (Cause.FALL, "A long drop", "Over the edge"),
        (Cause.BLAST, "A powder keg", "Caught in a keg's blast"),
        (Cause.FIRE, "A fire vent", "Burnt on a vent"),
    ],
)
def test_the_terrain_is_blamed_unless_a_fighter_is(tmp_path, cause, culprit, how, pushed):
    scene = Scene(tmp_path)
    by = scene.bo.me.id if pushed else NOBODY
    scene.match.record(facts.KnockedOut(scene.match.now, scene.player.me.id, by, cause))
    scene.table.run(0.4)
    assert how in scene.words() and (culprit in scene.words()) != pushed
    assert not [card.clipped for card, _rect in scene.cards() if card.clipped]


def test_props_and_crumbling_ground_are_heard(tmp_path):
    scene = Scene(tmp_path)
    scene.match.props.strike([(3, 1), (8, 1)], NOBODY)
    scene.table.run(0.4)
    assert scene.hears("keg-lit", "crate-break") and not scene.hears("keg-blast")
    scene.match.crumble([(10, 6), (11, 6)], "X")
    scene.table.run(1)
    assert scene.hears("keg-blast") and scene.heard.count("ground-crumble") == 1
    scene.match.record(facts.TilesChanged(scene.match.now, "", ((8, 1),)))
    scene.move_to((2, 4))
    assert scene.hears("prop-back", "spring-pad")


def test_a_vent_is_heard_only_from_near(tmp_path):
    scene = Scene(tmp_path)
    scene.table.run(4.2)
    assert not [name for name in scene.heard if name.startswith("vent")]
    scene.table.run(1)
    scene.move_to((0, 7))
    scene.table.run(3.2)
    assert [name for name in scene.heard if name.startswith(("vent", "burnt"))] == [
        "vent-warning",
        "vent-fire",
        "burnt",
    ]


def test_the_minimap_follows_the_arena(tmp_path):
    arena, gui, surface = Scene(tmp_path).world.arena, Gui((960, 540)), pygame.Surface((960, 540))

    def colours(arena, *tiles):
        area = minimap.lay_out(gui, arena)
        gui.draw(surface)
        unit = area.width / arena.width
        return [
            tuple(surface.get_at((area.x + (x + 0.5) * unit, area.y + (y + 0.5) * unit))) for x, y in tiles
        ]

    floor, crate, pit, *others = colours(arena, (5, 5), (8, 1), (13, 1), (3, 1), (13, 4), (2, 4), (0, 7))
    assert len({floor, crate, pit, *others}) == 7
    assert colours(arena.with_tiles({(8, 1): ".", (5, 5): "X"}), (8, 1), (5, 5)) == [floor, pit]
