"""The dojo in the window: its scene, its menu, and the offer of it on the first Play."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import pygame

from game.bots import Level
from game.client.dojo.session import Conduct, Dojo
from game.sim.combat.characters import BUILT_IN
from game.view.app import App, Size
from game.view.art.pictures import portrait
from game.view.scenes.characters import CharacterScreen
from game.view.scenes.coach import BOTTOM, Coach
from game.view.scenes.fight import FightScene
from game.view.scenes.help import Help
from game.view.scenes.menu import Choice, Dialog, Menu, button_row, centred_panel, form_row
from game.view.scenes.preferences import Preferences
from game.view.text.language import _
from game.view.text.names import character_name
from game.view.widgets.controls import Button, Chooser
from game.view.widgets.page import Label, Page

_PITCH = 48


class DojoScene(FightScene):
    def __init__(self, app: App, play: Callable[[], None]) -> None:
        """`play` starts a match. Someone who has been here before starts in free practice."""
        settings = app.settings
        name, level = settings.name or _("Player"), Level(settings.bot_level)
        self.dojo = Dojo(name, BUILT_IN[settings.look], settings.colour, level)
        if settings.dojo == "finished":
            self.dojo.practise(Conduct.STAND)
        settings.dojo = settings.dojo or "offered"
        super().__init__(app, self.dojo.player, replace(settings, seen_controls=True))  # the coach names them
        self.hud.record_keeper = None
        self.hud.reserve_top(BOTTOM)
        self.coach = Coach(self.dojo, settings.bindings, app.size)
        self._play = play

    def open_menu(self) -> None:
        self.app.push(DojoMenu(self.app, self))

    def leave(self) -> None:
        self.app.pop_to(self)
        self.app.pop()

    def start_match(self) -> None:
        self.leave()
        self._play()

    def update(self, dt: float) -> None:
        dojo, drill = self.dojo, self.dojo.drill
        done, dt = drill.done if drill else 0, dt * dojo.pace
        dojo.step(dt)
        self.player.update()
        self._present(dt)
        if drill and drill.done > done:
            self.app.sound.play("streak" if drill.passed else "scored")
        if dojo.graduated and self.app.top is self:
            dojo.graduated = False
            self._congratulate()

    def resize(self, size: Size) -> None:
        super().resize(size)
        self.coach.resize(size)

    def _draw_hud(self, surface: pygame.Surface) -> None:
        self.coach.draw_mark(surface, self.world_view.camera)
        super()._draw_hud(surface)
        self.coach.draw(surface)

    def _congratulate(self) -> None:
        app = self.app
        app.settings.dojo = "finished"
        app.settings.seen_controls |= not self.dojo.skipped
        app.sound.play("victory")
        message = _(
            "Every attack has an answer: step aside, dash, guard or parry. Then punish. "
            "Grabs and marked ground beat a guard, so dash away from those."
        )
        choices = [
            Choice(_("Start a match"), self.start_match, "primary"),
            Choice(_("Keep practising"), app.pop),
        ]
        app.push(MastersWord(app, _("You are ready"), message, choices))


@dataclass(eq=False)
class DojoMenu(Menu):
    scene: DojoScene

    def build(self, page: Page) -> None:
        app, scene, dojo = self.app, self.scene, self.scene.dojo
        training = dojo.training
        if dojo.drill:
            skip_all = partial(dojo.practise, Conduct.STAND)
            course = [self._then_resume(_("Skip this step"), dojo.skip_drill)]
            course.append(self._then_resume(_("Free practice"), skip_all))
        else:
            course = [self._then_resume(_("Start the course"), dojo.start_course)]
        choices = [
            *course,
            Choice(_("Change character"), self._change_character),
            Choice(_("Help"), lambda: app.push(Help(app, training.rules, training.hero.character))),
            Choice(_("Settings"), lambda: app.push(Preferences(app))),
            Choice(_("Start a match"), scene.start_match),
            Choice(_("Leave the dojo"), scene.leave),
        ]
        first = 1 if dojo.drill else 3
        rows = first + (len(choices) + 1) // 2
        inside = x, y, width, _height = centred_panel(page, 480, 84 + rows * _PITCH, _("Dojo"))
        Button(page, (x, y, width, 40), _("Resume"), self.back, "primary")
        if not dojo.drill:
            conducts = {
                Conduct.STAND: _("Stands still"),
                Conduct.ATTACK: _("Attacks in rhythm"),
                Conduct.SPAR: _("Spars with you"),
            }
            row = partial(form_row, page, inside, share=0.4, pitch=_PITCH + 1)
            Chooser(*row(1, _("Your partner")), conducts, dojo.conduct, dojo.practise)
            names = {each.name: character_name(each.name) for each in training.rules.playable}
            Chooser(
                *row(2, _("Partner's character")), names, training.partner.character.name, dojo.set_partner
            )
        half = (width - 10) / 2
        for index, choice in enumerate(choices):
            span = width if index == len(choices) - 1 and index % 2 == 0 else half
            Button(page, (x + index % 2 * (half + 10), y + (first + index // 2) * _PITCH, span, 40), *choice)

    def _then_resume(self, caption: str, action: Callable[[], None]) -> Choice:
        def act() -> None:
            action()
            self.back()

        return Choice(caption, act)

    def _change_character(self) -> None:
        dojo = self.scene.dojo
        self.app.replace(CharacterScreen(self.app, (), dojo.training.hero.character.name, dojo.become))


class MastersWord(Dialog):
    def build(self, page: Page) -> None:
        inside = x, y, width, _height = centred_panel(page, 620, 280, self.heading)
        page.picture(portrait(BUILT_IN.index("master"), 1, 0, page.px(136)), (x, y - 2, 130, 136))
        Label(page, (x + 146, y, width - 146, 130), self.message, 18)
        button_row(page, inside, self.choices)


def offer_dojo(app: App, play: Callable[[], None]) -> None:
    """Either answer settles it. Esc goes back, and leaves the offer open."""

    def skip() -> None:
        app.settings.dojo = "offered"
        app.pop()
        play()

    message = _(
        "Two minutes in the dojo teach you every move against a partner, and you cannot lose. "
        "It is on the title screen whenever you want it."
    )
    enter = Choice(_("Enter the dojo"), lambda: app.replace(DojoScene(app, play)), "primary")
    app.push(MastersWord(app, _("Learn the moves first?"), message, [enter, Choice(_("Skip"), skip)]))
