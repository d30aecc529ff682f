from functools import partial
from types import SimpleNamespace

import pygame
import pytest

from game.client import events
from game.client.replay import shelf
from game.sim.catalogue import load_arena
from game.sim.facts import Phase
from game.view.art.effects import Effects
from game.view.profile import Profile
from game.view.scenes.hosting import Hosting
from game.view.scenes.invitation import Invitation
from game.view.scenes.match import MatchScene
from game.view.scenes.match_menu import MatchMenu
from game.view.scenes.party import own_files
from game.view.scenes.party.panel import PANEL_WIDTH
from game.view.text.language import _
from tests.support.table import Table

BOX = "name: Box\n" + "\n".join(["S" + "." * 18 + "S"] + ["." * 20] * 15)


class Seated:
    """One player's window on the in-memory table."""

    def __init__(self, window, table, player):
        self.window, self.table, self.player = window, table, player
        app = window.app
        hosting = player.party and Hosting(
            app, player, player.party, None, pytest.fail, partial(Invitation, app)
        )

        def open_menu():
            app.push(MatchMenu(app, self.scene, app.pop, None, pytest.fail))

        self.scene = MatchScene(app, player, hosting, open_menu, pytest.fail, pytest.fail)
        table.players.remove(player)  # the scene updates it
        app.push(self.scene)
        self.run()

    @property
    def page(self):
        return self.scene.over_match.page if self.window.top is self.scene else self.window.top.page

    @property
    def words(self):
        return [label.text for label in self.page.labels]

    def run(self, seconds=0.4):
        for _step in range(round(seconds * 10)):
            self.table.run(0.1)
            self.window.app.frame(0.1)

    def reach(self, phase):
        for _step in range(100):
            if self.player.world.phase is phase:
                return
            self.run(0.3)
        raise AssertionError(f"no {phase}")

    def control(self, name):
        (control,) = [control for control in self.page.controls if control.name == _(name)]
        return control

    def press(self, *names):
        for name in names:
            self.window.click(self.control(name).rect.center)
            self.run()

    def faults(self):
        shown = SimpleNamespace(top=SimpleNamespace(page=self.page), app=self.window.app)
        return type(self.window).layout_faults(shown)


def party_of(window, seated, **config):
    table = Table("deathmatch", **config)
    ann = table.join("Ann", room="Den", private=True, secret=b"Ann")
    bob = table.visit(invite=ann.party.invite, secret=b"Bob", ip="10.0.1.2")
    bob.join("Bob", scripted=False)
    table.run_until(lambda: bob.in_match)
    return Seated(window, table, ann if seated == "owner" else bob), bob if seated == "owner" else ann


def test_the_owner_invites_starts_and_has_a_rematch_with_one_click_each(window, monkeypatch):
    copies = []
    monkeypatch.setattr("game.view.input.clipboard.copy", copies.append)
    ann, bob = party_of(window, "owner")
    start = ann.player.me.x, ann.player.me.y
    ann.press("Copy invite")
    assert copies == [ann.player.party.invite]
    assert (ann.player.me.x, ann.player.me.y) == start  # the click was not also an order to walk
    assert {"Start anyway", "Bob", "Not ready"} <= set(ann.words)
    bob.party.set_ready()
    ann.run()
    ann.press("Start")
    assert bob.world.phase is Phase.COUNTDOWN
    assert ann.page is None
    ann.reach(Phase.FIGHT)
    window.key(pygame.K_ESCAPE)
    ann.press("End match")
    assert ann.page is None  # a click that was meant for the fight hits no button
    ann.run(1)
    arena = bob.world.arena.name
    assert "1. Ann" in ann.words
    ann.press("Rematch")
    assert (bob.world.phase, bob.world.arena.name) == (Phase.COUNTDOWN, arena)


def test_a_menu_never_pauses_a_party_but_its_owner_can(window):
    ann, bob = party_of(window, "owner")
    window.key(pygame.K_ESCAPE, pygame.K_TAB, pygame.K_RETURN)  # Start, by the keyboard
    ann.reach(Phase.FIGHT)
    assert window.top is ann.scene
    window.key(pygame.K_ESCAPE)
    ann.run()
    assert not bob.connection.paused
    ann.press("Pause match", "Back")
    assert window.top is ann.scene and bob.connection.paused
    ann.press("Resume match")
    assert not bob.connection.paused


def test_a_guest_changes_everything_about_itself_without_rejoining(window):
    bob, ann = party_of(window, "guest")
    ann.party.configure(mode="teams")
    bob.run()
    assert not {"Start", "Match settings", "Copy invite"} & set(bob.words)
    for team in (2, 1):
        window.click(bob.control("Team").rects[team].center)
        bob.run()
        assert ann.others[0].team == team
    bob.press("Ready")
    assert not ann.party.awaited
    window.until(lambda: "panda" in bob.scene.hud.picker.tiles)  # they arrive one by one
    window.click(bob.scene.hud.picker.tiles["panda"].center)
    bob.press("Name, colour")
    window.fill("Name", "波波")
    window.pick("Colour", 6)
    bob.press("Done")
    assert (ann.others[0].name, ann.others[0].colour, ann.others[0].character) == ("波波", 6, "panda")
    assert (window.app.settings.name, window.app.settings.colour) == ("波波", 6)

    bob.press("Watch")
    assert not ann.others and not bob.scene.world_view.local and not bob.scene.seat_offer.reason
    assert "Watching" in bob.words
    bob.press("Take a seat")
    me, camera = bob.player.me, bob.scene.world_view.camera
    start = me.x, me.y
    window.click(camera.to_screen(me.x - 1, me.y))
    bob.run(1)
    assert (ann.others[0].x, ann.others[0].y) != pytest.approx(start, abs=0.2)
    assert not [line for line in bob.player.connection.lines if "owner may" in line.text]


def test_a_watcher_sits_down_in_mid_match_and_the_button_goes(window):
    bob, ann = party_of(window, "guest")
    bob.press("Watch")
    ann.party.start()
    bob.reach(Phase.FIGHT)
    window.until(lambda: bob.scene.world_view.ready)
    bob.run()
    window.click(bob.scene.seat_offer.button.center)
    bob.run()
    assert bob.scene.world_view.local and not bob.scene.seat_offer.button


def test_figures_and_name_tags_follow_a_change_of_style(window):
    ann, bob = party_of(window, "owner")
    ann.table.place((ann.player, 0, 0), (bob, 2, 0))
    (human,) = [human for human in ann.scene.world_view.humans if human.fighter.name == "Bob"]
    window.until(lambda: ann.run(0.1) or human._nameplate.name)
    skin, tag = human._skin, human._nameplate.name
    bob.party.rename("Roberta")
    bob.party.choose_colour((bob.me.colour + 1) % 8)
    ann.run()
    assert human._skin != skin and human._nameplate.name is not tag
    assert "Roberta" in ann.words


def test_a_lobby_shows_no_damage_and_is_neither_counted_nor_recorded(window, monkeypatch):
    numbers, hits = [], []
    monkeypatch.setattr(Effects, "number", lambda _self, words, *_: numbers.append(words))
    ann, bob = party_of(window, "owner")
    ann.table.place((ann.player, 0, 0), (bob, 1.5, 0))
    for _step in range(40):
        ann.player.attack(bob.me.x, bob.me.y)
        ann.run(0.1)
        hits += [event for event in ann.player.world.events if isinstance(event, events.Hit)]
        assert ann.player.others[0].hp == bob.me.max_hp
    assert hits and not numbers
    ann.press("Start anyway")
    ann.reach(Phase.FIGHT)
    ann.player.party.end_match()
    ann.reach(Phase.RESULTS)
    ann.player.party.end_match()
    ann.reach(Phase.LOBBY)
    ann.run(1)
    window.app.pop()
    record = Profile().record("monk")
    assert (record.damage, record.matches) == (0, 1)
    assert len(list(shelf.folder().iterdir())) == 1


def test_a_guest_keeps_the_owners_arena(window, tmp_path):
    (tmp_path / "box.txt").write_text(BOX)
    guest, owner = party_of(window, "guest")
    window.key(pygame.K_ESCAPE)
    assert "Keep this arena" not in guest.words  # everyone has the built-in ones
    owner.party.configure(arena=tmp_path / "box.txt")
    guest.run(1)
    guest.press("Keep this arena")
    assert load_arena("Box").text == owner.world.arena.text and not window.layout_faults()


def test_the_owner_sets_a_playlist_from_own_files_and_a_wrong_one_loses_nothing(window):
    folder = own_files.own_folder()
    folder.mkdir(parents=True)
    (folder / "Box.TXT").write_text(BOX, encoding="utf-8-sig")
    (folder / "bad.toml").write_text("version = 2\nscore_limt = 3\n")
    (folder / "good.toml").write_text('version = 2\nname = "Good"\n')
    ann, bob = party_of(window, "owner")
    ann.press("Match settings")
    window.choose("Bots", 2)
    window.choose("Time limit", 120)
    window.choose("Arena", str(folder / "Box.TXT"))
    window.choose("Mode", str(folder / "bad.toml"))
    ann.run(1)
    assert "bad.toml, line 2: unknown key 'score_limt'" in window.words
    assert (bob.world.rules.name, bob.world.arena.name) == ("classic", "Box")
    window.choose("Mode", str(folder / "good.toml"))
    ann.press("Add a match")
    window.choose("Arena", "")
    ann.press("Done", "Start anyway")
    settings = bob.party.settings
    assert [(e.mode, e.arena) for e in settings.playlist] == [("good.toml", "Box.txt"), ("good.toml", "")]
    assert (bob.world.rules.name, bob.world.rules.time_limit, len(bob.world.fighters)) == ("Good", 120, 4)

    window.key(pygame.K_ESCAPE)  # in mid-match, the next one heads the list
    ann.press("Match settings", "Remove")
    assert [(e.mode, e.arena) for e in bob.party.settings.playlist] == [("good.toml", "Box.txt")]


@pytest.mark.parametrize("power", ["Kick", "Ban", "Hand over"])
def test_the_owners_powers_ask_first_and_reach_a_member_who_has_stood_up_since(window, power):
    ann, bob = party_of(window, "owner")
    ann.press("Members", "Lock party", power)
    assert bob.party.locked and not bob.failure and not bob.party.is_owner
    bob.party.watch()
    ann.run()
    ann.press(power)
    if power == "Hand over":
        assert bob.party.is_owner and "Kick" not in ann.words
    else:
        assert ("banned" in str(bob.failure)) == (power == "Ban") and bob.failure
        assert "The owner has removed Bob." in window.app.notices.showing


def test_a_click_outlasts_someone_elses_change(window):
    ann, bob = party_of(window, "owner")
    place = ann.control("Start anyway").rect.center
    window.post(pygame.MOUSEBUTTONDOWN, pos=place, button=1)
    bob.party.set_ready()
    ann.run()
    window.post(pygame.MOUSEBUTTONUP, pos=place, button=1)
    ann.run()
    assert bob.world.phase is Phase.COUNTDOWN


def test_all_against_bots_puts_the_people_on_one_side(window):
    ann, bob = party_of(window, "owner")
    ann.press("Match settings")
    window.choose("Bots", 3)
    window.choose("All against bots", True)
    ann.press("Done", "Start anyway")
    assert [other.bot for other in bob.others if other.team == bob.me.team] == [False]
    assert len(bob.others) == 4


def test_a_fighter_at_the_east_edge_is_not_behind_the_panel(window):
    ann, _bob = party_of(window, "owner")
    ann.player.party.configure(arena="field")
    ann.run()
    ann.table.place((ann.player, ann.player.world.arena.width / 2 - 1, 0))
    ann.run(1)
    me = ann.player.me
    assert ann.scene.world_view.camera.to_screen(me.x + 1, me.y)[0] < ann.control("Start anyway").rect.left


def test_a_guest_is_shown_the_pause_and_no_way_to_end_it(window, monkeypatch):
    shown = []
    monkeypatch.setattr("game.view.hud.lay_pause", shown.append)
    bob, ann = party_of(window, "guest")
    ann.party.start()
    bob.reach(Phase.FIGHT)
    assert not shown
    ann.party.pause()
    window.until(lambda: bob.run(0.1) or shown)
    assert bob.page is None


def public_room(window):
    table = Table("deathmatch")
    mei = Seated(window, table, table.join("Mei"))
    other = table.join("دانا", ip="10.0.1.2")
    mei.reach(Phase.FIGHT)
    return mei, other


def test_a_public_room_votes_for_the_next_match_on_the_results(window):
    mei, other = public_room(window)
    mei.table.room.match.end_match()
    mei.run()
    assert not mei.faults()
    window.click(mei.page.controls[2].rect.center)
    mei.run()
    wanted = other.candidates[2]
    assert wanted.votes == 1
    mei.reach(Phase.COUNTDOWN)
    assert other.world.arena.name == wanted.arena and mei.page is None


def test_a_kick_is_voted_without_typing_and_help_lists_the_windows_commands(window, monkeypatch):
    monkeypatch.setattr("game.server.rooms.votes.VOTING_AGE", 0)
    mei, other = public_room(window)
    window.key(pygame.K_ESCAPE)
    mei.press("Vote to kick", "Vote", "Resume")
    assert "Mei votes to kick دانا" in other.connection.lines[-1].text
    for line in ("／help", "/dance"):
        window.key(pygame.K_RETURN)
        window.type(line)
        window.key(pygame.K_RETURN)
        mei.run()
    told = " ".join(line.text for _time, line in mei.scene.hud.chat._log)
    assert all(word in told for word in ("/mute", "/unmute", "/kick NAME", "no command /dance"))
    assert not other.chat


@pytest.mark.parametrize("language", ["en", "zh"])
def test_every_page_of_a_party_fits(open_window, language):
    window = open_window((800, 600), language)
    ann, _bob = party_of(window, "owner")
    ann.player.party.configure(mode="teams", bots=2)
    ann.player.party.lock()
    ann.run()
    assert not ann.faults()
    for page in ("Match settings", "Members", "Standings", "Name, colour"):
        ann.press(page)
        assert not ann.faults()
        window.key(pygame.K_ESCAPE)
    window.key(pygame.K_ESCAPE)
    assert not ann.faults()


def test_the_music_is_softer_in_a_lobby(window):
    ann, _bob = party_of(window, "owner")
    ann.run(2)
    soft = pygame.mixer.music.get_volume()
    ann.press("Start anyway")
    ann.run(3)
    assert pygame.mixer.music.get_volume() > soft


def test_notices_leave_the_lobbys_panel_in_sight(window):
    ann, _bob = party_of(window, "owner")
    panel = pygame.Rect(window.app.size[0] - ann.page.px(PANEL_WIDTH), 0, ann.page.px(PANEL_WIDTH), 360)
    window.app.notices.showing.clear()
    window.update()
    before = pygame.image.tobytes(window.app.surface.subsurface(panel), "RGB")
    window.app.notices.add("The invite is on the clipboard.")
    window.update()
    assert pygame.image.tobytes(window.app.surface.subsurface(panel), "RGB") == before


def test_the_settings_show_the_number_of_bots_that_makes_the_teams_even(window):
    ann, _bob = party_of(window, "owner", bots=5)
    ann.press("Match settings")
    window.choose("Mode", "teams")
    ann.run()
    assert window.control("Bots").value == 4
