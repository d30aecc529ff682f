"""What waves draws in the arena (gates, offerings and fallen friends), and what it says and points at."""

import math

import pygame

from game.client import events
from game.client.drawn import DrawnFighter
from game.client.world import ClientWorld
from game.sim.combat.boons import BOONS, held
from game.sim.modes.base import Marker
from game.sim.modes.waves import Waves
from game.sim.modes.waves.horde import GATE_WARNING
from game.sim.modes.waves.offerings import CHOOSING_TIME, may_choose, opens_at
from game.sim.modes.waves.powers import BLAST_RADII
from game.sim.units import Point
from game.view import palette
from game.view.art import outlines
from game.view.art.effects import POP
from game.view.art.figures import Skin
from game.view.art.pen import Pen, ScreenPen
from game.view.art.sheets import Sprite
from game.view.hud import waves_cards
from game.view.hud.cards import Gui
from game.view.humans.context import DrawContext, Layers
from game.view.input.bindings import Bindings
from game.view.modes.base import Banner, ModeView, Pointer
from game.view.modes.dial import draw_dial
from game.view.plates import unpacked
from game.view.text.language import _
from game.view.text.names import fighter_name

_STRAGGLERS = 3  # when so few enemies are left, arrows point at them
_BLAST_COLOURS = {"thunder": palette.VIOLET, "firecracker": palette.ORANGE, "second-wind": palette.GOLD}
_GLOW_SIZES = (0.9, 1.2, 1.4, 1.6)  # units; a squad appears within the last
_DOOR_TIME, _OPEN_TIME = 300, 700  # ms for which a gate's doors swing, and stay open behind a squad
_DIAL_WIDTH = 0.28
_OFFERED = "boon-"  # begins the kind of an offering's marker, which is also its icon


class WavesView(ModeView):
    corner = waves_cards.CORNER
    _chosen_since: tuple[Marker, float] | None = None  # the offering that the player stands on

    def __init__(self, world: ClientWorld, bindings: Bindings | None = None) -> None:
        super().__init__(world, bindings)
        self._open_at: dict[Point, float] = {}  # when each gate was last seen to glow

    @property
    def _mode(self) -> Waves:
        assert isinstance(self.world.mode, Waves)
        return self.world.mode

    def react(self, event: events.Event, context: DrawContext) -> None:
        if not (isinstance(event, events.Announced) and (fighter := event.by)):
            return
        effects, here = context.effects, (fighter.x, fighter.y)
        if colour := _BLAST_COLOURS.get(event.what):
            effects.ring(here, colour, BLAST_RADII[event.what])
            effects.scatter("burst", colour, here, sizes=POP, life=0.2)
            effects.scatter("spark", colour, here, count=7, reach=BLAST_RADII[event.what], hop=0.5)
        elif event.what == "boon" and event.number < len(BOONS):
            effects.ring(here, palette.GOLD, 1.6)
            effects.scatter("star", palette.GOLD, here, count=7, reach=1.5, life=0.6, hop=0.9)
            if fighter is self.world.me or not self._is_choosing:  # or it would hide what the offerings say
                effects.call_out(
                    _(list(BOONS.values())[event.number].title), palette.GOLD, fighter, 0.48, 1.4
                )
        elif event.what == "revived":
            effects.ring(here, palette.GREEN, 1.8)
            effects.scatter("plus", palette.GREEN, here, count=6, reach=1.3, life=0.6, hop=0.9, sizes=POP)
        elif event.what in ("boss-rage", "boss-down"):
            effects.ring(here, palette.RED if event.what == "boss-rage" else palette.GOLD, 4)

    def draw_ground(self, pen: ScreenPen) -> None:
        for marker in self.world.markers:
            at = marker.x, marker.y
            if not pen.camera.sees(*at):
                continue
            if marker.kind == "gate" and marker.progress:
                pen.baked(at, _glow, _GLOW_SIZES[round(marker.progress * (len(_GLOW_SIZES) - 1))])
            elif marker.kind == "fallen":
                pen.baked(at, _circle, marker.radius)
                draw_dial(pen, at, marker.radius + 0.1, _DIAL_WIDTH, marker.progress, palette.GREEN)
            elif marker.kind.startswith(_OFFERED) and self._is_choosing:
                pen.stamp("offering", *at, palette.GOLD)
                draw_dial(
                    pen, at, marker.radius + 0.1, _DIAL_WIDTH, self._choice_progress(marker), palette.WHITE
                )

    def paint(self, layers: Layers, context: DrawContext) -> None:
        for marker in self.world.markers:
            if not context.camera.sees(marker.x, marker.y):
                continue
            if marker.kind == "gate":
                self._paint_gate(layers, context, marker)
            elif marker.kind == "fallen" and (fighter := self.world.fighters.get(marker.holder)):
                _paint_fallen(layers, context, marker, fighter)
            elif marker.kind.startswith(_OFFERED) and self._is_choosing:
                self._paint_offering(layers, context, marker)

    def lay_out(self, gui: Gui, subject: DrawnFighter | None) -> None:
        waves_cards.lay_out(gui, self.world, self._mode, subject)

    def lay_beside_board(self, gui: Gui, subject: DrawnFighter | None, top_left: Point) -> None:
        waves_cards.lay_bar(gui, self.world, self._mode)
        if fighter := self.world.me or subject:
            waves_cards.lay_boon_list(gui, fighter.state.boons, top_left)

    def banner(self, news: events.Announced) -> Banner | None:
        name, is_me = fighter_name(news.by) if news.by else "", news.by is self.world.me
        match news.what:
            case "wave":
                return Banner(_("Wave {number}").format(number=news.number), palette.ORANGE)
            case "boss":
                return Banner(
                    _("Wave {number}: a boss is coming!").format(number=news.number), palette.RED, loud=True
                )
            case "wave-cleared":
                return Banner(
                    _("Wave {number} is cleared!").format(number=news.number), palette.GREEN, loud=True
                )
            case "boss-rage":
                return Banner(_("{name} is enraged!").format(name=name), palette.RED)
            case "boss-down":
                return Banner(_("{name} is defeated!").format(name=name), palette.GOLD, loud=True)
            case "friend-down" if not is_me and not (self.world.me and self.world.me.alive):
                return Banner(_("{name} is down").format(name=name), palette.ORANGE)
            case "friend-down" if not is_me:
                return Banner(_("{name} is down! Stand by them").format(name=name), palette.ORANGE)
            case "revived" if helper := self.world.fighters.get(news.number):
                words = _("{helper} revived {name}").format(helper=fighter_name(helper), name=name)
                return Banner(words, palette.GREEN)
            case "wind-earned":
                return Banner(_("The boss leaves you a second wind"), palette.GOLD)
            case "second-wind" if not self._mode.progress.second_winds:
                return Banner(_("Your last second wind!"), palette.ORANGE, loud=True)
            case "second-wind":
                return Banner(_("Second wind!"), palette.GOLD, loud=True)
        return None

    def pointers(self, subject: DrawnFighter | None) -> list[Pointer]:
        found, mode = [], self._mode
        for marker in self.world.markers:
            if marker.kind == "gate" and marker.progress:
                found.append(Pointer(marker.x, marker.y, palette.VIOLET, "gate-icon"))
            elif marker.kind == "fallen":
                found.append(Pointer(marker.x, marker.y, palette.GREEN, "revive"))
            elif marker.kind.startswith(_OFFERED) and self._is_choosing:
                found.append(Pointer(marker.x, marker.y, palette.GOLD, marker.kind))
        are_few = mode.enemies_left(self.world.sim) <= _STRAGGLERS
        for enemy in self.world.fighters.values():
            if enemy.npc and enemy.alive and (are_few or enemy.state.is_boss):
                found.append(
                    Pointer(enemy.x, enemy.y, palette.RED, "boss" if enemy.state.is_boss else "enemy")
                )
        return found

    @property
    def _is_choosing(self) -> bool:
        """The offerings go once the player has chosen. A watcher sees them until everyone has."""
        party = [me] if (me := self.world.me) else self.world.contestants
        return any(may_choose(fighter.state, self._mode.progress) for fighter in party)

    def _choice_progress(self, offering: Marker) -> float:
        me, last = self.world.me, self._chosen_since
        if not (me and math.dist((me.x, me.y), (offering.x, offering.y)) <= offering.radius):
            self._chosen_since = None if last and last[0] == offering else last
            return 0
        self._chosen_since = last = last if last and last[0] == offering else (offering, self.world.time)
        since = max(last[1], opens_at(self.world.rules, self._mode.progress))
        return min((self.world.time - since) / CHOOSING_TIME, 1)

    def _paint_gate(self, layers: Layers, context: DrawContext, gate: Marker) -> None:
        sprites, place, time = context.art.sprites, (gate.x, gate.y), self.world.time
        if gate.progress:
            self._open_at[place], swung = time, gate.progress * GATE_WARNING
        else:
            age = time - self._open_at.get(place, math.inf)
            swung = _OPEN_TIME - age if age >= 0 else 0  # a replay can jump back
        doors = 0 if swung <= 0 else 1 if swung < _DOOR_TIME else 2
        x, y = context.camera.to_screen(*place)
        pictures = [sprites.item(f"gate-doors-{doors}").at(x, y)]
        if doors:
            swirl = sprites.item("portal", zoom=0.6, degrees=int(context.effects.now * 14) % 3 * 30)
            pictures[:0] = sprites.item("gate-void").at(x, y), swirl.at(x, y - round(0.58 * sprites.scale))
        pictures.append(sprites.item("gate-frame", palette.RED if doors else palette.INK).at(x, y))
        layers.ground.append(sprites.shadow(0.9).at(x, y))
        layers.walls.append((gate.y, pictures))  # under the fighters, who walk through it

    def _paint_offering(self, layers: Layers, context: DrawContext, marker: Marker) -> None:
        name, sprites, tags = marker.kind.removeprefix(_OFFERED), context.art.sprites, context.art.tags
        x, y = context.camera.to_screen(marker.x, marker.y)
        top = y - round((0.85 + 0.08 * math.sin(context.effects.now * 3 + marker.x)) * sprites.scale)
        icon = [sprites.item("halo", palette.GOLD, 1.1).at(x, top), sprites.item(marker.kind).at(x, top)]
        layers.standing.append((marker.y - marker.radius, icon))  # behind whoever stands on it
        title = _(BOONS[name].title)
        if (me := self.world.me) and (count := held(me.state.boons, name)):
            title += f" ×{count + 1}"
        y += round(sprites.scale)
        for words, colour in ((title, palette.GOLD), (_(BOONS[name].about), palette.PAPER)):
            caption = tags.caption(words, colour)
            layers.labels.append(caption.at(x, y))
            y += caption.surface.height + 1


def _paint_fallen(layers: Layers, context: DrawContext, marker: Marker, fighter: DrawnFighter) -> None:
    sprites, skin = context.art.sprites, Skin.of(fighter.look, fighter.colour, fighter.team)
    x, y = context.camera.to_screen(marker.x, marker.y)
    if fighter.time < fighter.state.died_at + 600:  # its figure is still tumbling
        return
    if limp := context.art.figures.limp(skin):

        def lying() -> Sprite:
            picture = pygame.transform.rotate(unpacked(limp.surface), 90)
            return Sprite(picture, -picture.width // 2, -picture.height * 2 // 3).packed()

        layers.standing.append((marker.y - 0.3, [sprites.kept(("lying", skin), lying).at(x, y)]))
    lift = 1.25 + 0.1 * math.sin(context.effects.now * 5)
    layers.labels.append(sprites.item("revive", zoom=0.6).at(x, y - round(lift * sprites.scale)))


def _glow(pen: Pen, radius: float) -> None:
    points = pen.place(outlines.circle(radius), 0, 0)
    pen.tint(points, palette.VIOLET, 110)
    pen.stroke(points, palette.lit(palette.VIOLET), 0.06, closed=True)


def _circle(pen: Pen, radius: float) -> None:
    points = pen.place(outlines.circle(radius), 0, 0)
    pen.tint(points, palette.GREEN, 50)
    pen.stroke(points, palette.INK, 0.12, closed=True)
    pen.stroke(points, palette.lit(palette.GREEN, 0.6), 0.06, closed=True)
