"""Attacks are drawn where they hit, before they hit, and say whose they are."""

import math
from dataclasses import replace

import pygame
import pytest

from game.client.drawn_hazards import Relation
from game.sim import facts, orders
from game.sim.catalogue import load_rules
from game.sim.combat.characters import BUILT_IN, Slot, Wall
from game.sim.units import to_steps
from game.view import palette
from game.view.art import outlines
from game.view.art.effects import Effects
from game.view.art.pen import ScreenPen, bake
from game.view.art.sprite_cache import SpriteCache
from game.view.camera import Camera
from game.view.hazards import colour_of, marks, trims
from tests.support.view_harness import ViewHarness

SIZE = (960, 540)

pytestmark = pytest.mark.usefixtures("later_server")


def duel(character, mode="deathmatch", own=None):
    """An enemy at the origin, and the player out of its way."""
    harness = ViewHarness(mode, ["field"], SIZE, character=own)
    harness.world_view.labels = harness.world_view.listening = harness.world_view.shake = False
    harness.put(harness.world.my_id, 0, -4)
    foe = harness.enter("Foe", 0, 0, character=character)
    harness.settle()
    harness.run(2, dt=1)
    return harness, foe


def stranger(folder, part, wind_up=0.4):
    path = folder / "rules.toml"
    path.write_text(
        'version = 2\nprotection = 0\ncharacters = ["monk", "stranger"]\n'
        f"[character.stranger.attack]\nwind_up = {wind_up}\nparts = [{{ {part}, art = 'unheard-of' }}]\n"
    )
    return duel("stranger", str(path))


def painted(harness, colour=palette.DANGER):
    """The places in the world that are drawn in this colour."""
    mask = pygame.mask.from_threshold(harness.surface, colour, (3, 3, 3))
    boxes = mask.get_bounding_rects()
    pixels = {(x, y) for box in boxes for x in range(box.left, box.right) for y in range(box.top, box.bottom)}
    return [harness.world_view.camera.to_world(pixel) for pixel in pixels if mask.get_at(pixel)]


@pytest.mark.parametrize("name", BUILT_IN)
def test_every_harmful_move_is_marked_before_it_strikes_and_leaves_nothing_behind(name):
    harness, foe = duel(name)
    for slot in Slot:
        ability = foe.character.ability(slot)
        if not any(part.is_harmful for part in ability.parts):
            continue
        harness.put(foe.id, 0, 0)
        assert not painted(harness)
        harness.use(foe, 5, 0, slot)
        harness.frame(ability.wind_up * 0.8)
        assert painted(harness), ability.name
        harness.run(1, dt=0.1)
        harness.run(6, dt=2)
    assert not painted(harness)


def test_an_unknown_area_is_marked_to_its_edge_and_fills(tmp_path):
    harness, foe = stranger(tmp_path, "kind = 'area', range = 6, radius = 2, delay = 0.6, damage = 5")
    harness.use(foe, 5, 0)
    halfway = harness.world_view.camera.to_screen(6.1, 0)
    harness.frame(0.2)
    distances = [math.dist(place, (5, 0)) for place in painted(harness)]
    assert max(distances) == pytest.approx(2, abs=0.1)
    before = harness.surface.get_at(halfway)
    harness.frame(0.65)
    assert harness.surface.get_at(halfway).r > before.r + 30


def test_an_unknown_blow_is_marked_by_its_sector(tmp_path):
    harness, foe = stranger(tmp_path, "kind = 'arc', range = 4, angle = 80, damage = 5")
    harness.use(foe, 5, 0)
    harness.frame(0.2)
    far = [(x, y) for x, y in painted(harness) if math.hypot(x, y) > 2]
    assert max(math.hypot(x, y) for x, y in far) == pytest.approx(4, abs=0.1)
    assert max(abs(math.degrees(math.atan2(y, x))) for x, y in far) == pytest.approx(40, abs=3)


@pytest.mark.parametrize("radius", [0.4, 1.5])
def test_an_unknown_projectile_is_as_wide_as_what_it_hits(tmp_path, radius):
    harness, foe = stranger(tmp_path, f"kind = 'projectile', speed = 10, radius = {radius}, damage = 5")
    harness.use(foe, 5, 0)
    harness.frame(0.9)
    heights = [y for _, y in painted(harness)]
    assert (max(heights) - min(heights)) / 2 == pytest.approx(radius, rel=0.25)


def test_an_interrupted_attack_shrinks_away(tmp_path):
    harness, foe = stranger(tmp_path, "kind = 'arc', range = 4, damage = 5", wind_up=1)
    harness.use(foe, 5, 0)
    harness.frame(0.2)
    harness.match.record(facts.Affected(harness.match.now, foe.id, "stun", harness.match.now + 1000))
    reaches = []
    for _ in range(6):
        harness.frame(0.04)
        reaches.append(max((x for x, _ in painted(harness)), default=0))
    assert reaches == sorted(reaches, reverse=True)
    assert len(set(reaches)) > 3 and reaches[-1] == 0


def test_whose_mark_it_is_shows_by_shape_alone():
    sprites = SpriteCache(50)
    sprites_by_relation = {
        relation: bake(sprites, marks.ring, 2, relation, palette.WHITE) for relation in Relation
    }
    own, ally, enemy = (
        pygame.mask.from_surface(sprites_by_relation[relation].surface)
        for relation in (Relation.OWN, Relation.ALLY, Relation.ENEMY)
    )
    assert len(own.connected_components()) == 1 < 10 < len(ally.connected_components())
    assert enemy.count() > 1.5 * own.count()


@pytest.mark.parametrize("outline", [outlines.circle(2), outlines.capsule(3, 1)])
def test_teeth_point_inward(outline):
    assert max(abs(y) for _, y in outlines.teeth(outline, 0.3)) <= max(abs(y) for _, y in outline) + 1e-9


@pytest.mark.parametrize("toothed", [True, False])
@pytest.mark.parametrize("outline", [outlines.sector(3, 2), outlines.capsule(5, 0.4), outlines.circle(2)])
def test_a_trim_of_sprites_lies_where_the_drawn_one_does(outline, toothed):
    pygame.display.init()
    camera = Camera((1280, 720), (40, 40), 8)

    def covered(zoom):
        pen = ScreenPen(pygame.Surface(camera.size), camera, SpriteCache(camera.scale), 0)
        trims.draw(pen, outline, (1, -1, 0.7, zoom), toothed, palette.RED)
        pen.surface.set_colorkey("black")
        return pygame.mask.from_surface(pen.surface)

    of_sprites, drawn = covered(1), covered(0.9999)
    assert of_sprites.overlap_area(drawn, (0, 0)) > 0.85 * drawn.count() > 0.5 * of_sprites.count()


def test_a_wall_rises_and_sinks_without_the_arena_being_loaded_again():
    harness, foe = duel("master")
    wall = next(part for part in foe.character.skill.parts if isinstance(part, Wall))
    stone = (201, 194, 204)
    harness.use(foe, 4, 0, Slot.SKILL)
    sizes = []
    for dt in [foe.character.skill.wind_up - 0.01, 0.04, 0.04, 0.3, wall.duration, 0.3]:
        harness.run(dt, dt=dt / 2)
        sizes.append(len(painted(harness, stone)))
        assert harness.world_view.ready
    assert sizes[0] == 0 < sizes[2] < sizes[3] and sizes[-1] == 0


def test_a_path_ends_at_a_raised_wall():
    harness, foe = duel("monk")
    tile = harness.world.arena.tile_at(4.5, 0.1)
    harness.match.record(facts.WallsSet(harness.match.now, ((tile[0], tile[1] - 1), tile)))
    harness.use(foe, 5, 0)
    harness.frame(0.1)
    assert 2 < max(x for x, _ in painted(harness)) < 4.5


def test_a_guard_faces_its_way_and_is_gold_only_while_it_would_parry():
    harness, foe = duel("monk")
    harness.match.order(foe, orders.Guard(harness.match.now, *to_steps(5, 0)))
    harness.frame(0.05)
    assert min(x for x, y in painted(harness, palette.GOLD) if abs(y) < 1 and 0.6 < abs(x) < 1.2) > 0
    assert not painted(harness, palette.CYAN)
    harness.frame(harness.world.rules.parry_time)
    assert min(x for x, _ in painted(harness, palette.CYAN)) > 0


def test_a_heavier_hit_shakes_the_camera_more():
    shakes = []
    for damage in (5, 35):
        harness, foe = duel("monk")
        harness.world_view.shake = True
        camera = harness.world_view.camera
        rest = camera.to_screen(0, 0)
        harness.match.record(
            facts.Hurt(harness.match.now, harness.world.my_id, foe.id, harness.world.me.hp - damage)
        )
        offsets = []
        for _ in range(8):
            harness.frame(0.01)
            offsets.append(math.dist(rest, camera.to_screen(0, 0)))
        shakes.append(max(offsets))
    assert shakes[0] < shakes[1]


@pytest.mark.parametrize("name", ["swordsman", "monk", "master"])
def test_the_aim_guide_reaches_as_far_as_the_attack(name):
    harness, _ = duel("monk", own=name)
    part = next(each for each in load_rules("deathmatch").playable if each.name == name).attack.parts[0]
    harness.world_view.listening = True
    harness.send(pygame.MOUSEMOTION, pos=harness.world_view.camera.to_screen(15, -4))
    harness.world_view.draw(harness.surface)
    with_guide = harness.surface.copy()
    harness.world_view.listening = False
    harness.world_view.draw(harness.surface)
    changed = pygame.mask.from_threshold(with_guide, 0, (1, 1, 1, 255), harness.surface)
    changed.invert()
    right = max(box.right for box in changed.get_bounding_rects())
    reach = part.range + (part.radius if name == "master" else 0)
    assert harness.world_view.camera.to_world((right, 0))[0] == pytest.approx(reach, abs=0.45)


@pytest.mark.parametrize(
    "part",
    [
        "kind = 'projectile', radius = 0.1, count = 8, spread = 360, returns = true, damage = 1",
        "kind = 'projectile', radius = 6, range = 1, speed = 4, damage = 1",
        "kind = 'arc', range = 6, angle = 360, count = 8, damage = 1",
        "kind = 'arc', range = 0.5, angle = 10, damage = 1",
        "kind = 'area', range = 5, radius = 0.1, lobbed = true, delay = 0, duration = 1, damage = 1",
        "kind = 'area', range = 0, radius = 6, line = true, duration = 1, stun = 0.1",
        "kind = 'area', range = 9, radius = 0.5, line = true, lobbed = true, duration = 1, damage = 1",
        "kind = 'area', range = 5, radius = 0.1, duration = 1, heal = 1, damage = 1",
        "kind = 'movement', radius = 3, leap = true, damage = 1",
    ],
)
def test_parts_at_their_limits_are_drawn(tmp_path, part):
    harness, foe = stranger(tmp_path, part)
    harness.use(foe, 5, 1)
    seen, reds = [], (palette.DANGER, palette.lit(palette.DANGER, 0.15))
    for _ in range(16):
        harness.frame(0.11)
        seen += [pygame.mask.from_threshold(harness.surface, red, (8, 8, 8)).count() for red in reds]
    assert any(seen)


@pytest.mark.parametrize(("raised_for", "words"), [(0.0, "Parry!"), (0.3, "Guard broken!")])
def test_a_parry_and_a_broken_guard_are_called_out(tmp_path, monkeypatch, raised_for, words):
    said = []
    monkeypatch.setattr(Effects, "call_out", lambda _, words, *rest: said.append(words))
    harness, foe = stranger(tmp_path, "kind = 'arc', range = 5, damage = 99", wind_up=0.1)
    harness.player.guard(0, 0)
    harness.run(raised_for, dt=0.1)
    harness.use(foe, 0, -4)
    harness.run(0.2, dt=0.025)
    assert said == [words]


@pytest.mark.parametrize("team", [1, 2])
def test_an_enemys_attack_has_the_enemys_colour_on_either_team(team):
    harness, foe = duel("panda", "teams")
    match = harness.match
    for fighter, side in ((match.world.fighters[harness.world.my_id], team), (foe, 3 - team)):
        match.record(replace(fighter, team=side).describe_stats(match.now))
    match.order(foe, orders.Attack(match.now, *to_steps(3, 0), match.now, Slot.ATTACK))
    harness.run(0.2)
    (blow,) = harness.world.blows
    red, _, blue = colour_of(blow, harness.world)
    assert (red > blue) == (team == 1)
