from itertools import combinations, product

import pygame
import pytest

from game.sim.combat.characters import BUILT_IN
from game.view.art.figures import FigureCache, Skin
from game.view.art.pictures import portrait
from game.view.art.poses import BUILDS, FRAMES, PLAIN, STYLES, Clip, Mood, Move
from game.view.art.rig import FACINGS
from game.view.art.skeleton import Part, layout
from game.view.art.sprite_cache import SpriteCache
from game.view.palette import TEAM_COLOURS

PHASES = (Move.WIND_UP, Move.ATTACK, Move.RECOVER)
CLIPS = [Clip(move) for move in Move if move not in PHASES] + [
    Clip(move, name, blow)
    for name, style in STYLES.items()
    for move in PHASES
    for blow in range(1 if move is Move.WIND_UP else len(style.strikes))
]


def find(part, *posing):
    return next(at for at in layout(*posing, 100) if at[0].part is part)


@pytest.mark.parametrize("build", BUILDS)
def test_every_build_can_play_every_clip_and_keeps_its_limbs(build):
    for clip in CLIPS:
        frames = [layout(build, clip, frame, 0, 100) for frame in range(0, FRAMES, 3)]
        assert len(set(frames)) > 2, clip
        for frame in frames:
            count = [cutout.part for cutout, _, _ in frame].count
            assert count(Part.FOOT) + count(Part.KICK) == count(Part.FIST) + count(Part.STRIKE) == 2


def test_the_ray_s_attack_draws_back_before_it_strikes():
    def head_x(move, frame):
        return find(Part.HEAD, PLAIN, Clip(move), frame, 0)[1]

    assert head_x(Move.ATTACK, 0) < head_x(Move.IDLE, 0) < head_x(Move.ATTACK, FRAMES // 4)


@pytest.mark.parametrize("facing", range(FACINGS))
def test_a_lunge_points_the_sword_the_way_that_it_goes(facing):
    sword, _, _ = find(Part.RIGHT_WEAPON, "swordsman", Clip(Move.ATTACK, "lunge"), FRAMES // 2, facing)
    assert sword.degrees == facing * 360 // FACINGS


@pytest.mark.parametrize("facing", [0, 2, 5])
def test_the_six_differ_in_silhouette_even_below_the_neck(facing):
    lower_halves = [
        portrait(look, 0, 0, 80, facing).subsurface(0, 40, 80, 40) for look in range(len(BUILT_IN))
    ]
    for one, other in combinations(map(pygame.mask.from_surface, lower_halves), 2):
        shared = one.overlap_area(other, (0, 0))
        assert shared / (one.count() + other.count() - shared) < 0.82


def test_every_character_shows_its_team_s_colour_from_every_side():
    for look, facing in product(range(len(BUILT_IN)), range(FACINGS)):
        picture = portrait(look, 0, 1, 100, facing)
        blue = pygame.mask.from_threshold(picture, TEAM_COLOURS[1], (50, 50, 70, 255))
        assert blue.count() > 0.05 * pygame.mask.from_surface(picture).count(), (look, facing)


def test_a_figure_waits_for_the_budget_to_be_drawn_but_not_to_move_its_limbs():
    sprites, skin = SpriteCache(40), Skin.of(BUILT_IN.index("swordsman"), 0, 0)
    figures = FigureCache(sprites)
    standing, walking = (layout(skin.build, Clip(move), 0, 2, 40) for move in (Move.IDLE, Move.WALK))
    assert figures.figure(skin, Mood.CALM, standing) is None
    sprites.set_budget(60)
    pictures = {picture for picture, _, _ in figures.figure(skin, Mood.CALM, standing)}
    sprites.set_budget(0)
    assert {picture for picture, _, _ in figures.figure(skin, Mood.CALM, walking)} - pictures
