"""An evening with friends, played through real windows and posted input."""

import os
import subprocess
import sys

import pygame
import pytest

from game.client import discovery
from game.sim.facts import Phase
from game.view.scenes.hosting import QuitOnGuests
from game.view.scenes.match import MatchScene
from game.view.scenes.outcomes import Outcome
from game.view.scenes.replay_viewer import ReplayViewer
from game.view.text.language import _
from tests.support.window import Window


class Friend(Window):
    """A window with a user's folder of its own, whose buttons may also be on the party's panel."""

    def __init__(self, app, home):
        super().__init__(app)
        self.home = home

    @property
    def match(self):
        return next((scene for scene in self.app.scenes if isinstance(scene, MatchScene)), None)

    @property
    def world(self):
        return self.match.player.world

    @property
    def party(self):
        return self.match.player.party

    @property
    def names(self):
        return {member.name for member in self.party.members if not member.away}

    def update(self):
        os.environ["BRAWL_HOME"] = str(self.home)
        super().update()

    def control(self, name):
        def find():
            page = self.top.over_match.page if self.top is self.match else self.top.page
            return page and next((each for each in reversed(page.controls) if each.name == _(name)), None)

        return find() or self.until(find)


@pytest.fixture
def friends():
    return []


@pytest.fixture
def sit_down(open_window, friends, tmp_path, monkeypatch):
    clipboard = [""]
    monkeypatch.setattr(pygame.scrap, "put_text", lambda text: clipboard.append(f"Ann: come!\n{text} :)"))
    monkeypatch.setattr(pygame.scrap, "get_text", lambda: clipboard[-1])
    monkeypatch.setattr(discovery, "PORTS", ())

    def sit_down(name):
        monkeypatch.setenv("BRAWL_HOME", str(tmp_path / name))
        friend = Friend(open_window((480, 270), name=name).app, tmp_path / name)
        friend.company = friends
        friends.append(friend)
        return friend

    return sit_down


def test_an_evening_with_friends(sit_down, friends, tmp_path):
    def everyone(condition):
        ann.until(lambda: all(friend.match and condition(friend) for friend in friends))

    def arrive(name):
        friend = sit_down(name)
        friend.press("Join", "Paste invite")
        friend.reach(MatchScene)
        return friend

    ann = sit_down("Ann")
    ann.press("Host", "Start")
    ann.reach(MatchScene)
    ann.press("Copy invite")

    # Three join. Dee's window has a process of its own, so that it can really crash.
    command = [sys.executable, "-m", "game", "join", pygame.scrap.get_text(), "--name=Dee", "--size=480x270"]
    with subprocess.Popen(command, env=os.environ | {"BRAWL_HOME": str(tmp_path / "Dee")}) as dees_game:
        try:
            bob, cy = arrive("Bob"), arrive("Cy")
            everyone(lambda friend: friend.names == {"Ann", "Bob", "Cy", "Dee"})
            assert ann.world.phase is Phase.LOBBY

            # Teams.
            ann.press("Match settings")
            ann.choose("Mode", "teams")
            ann.choose("Bots", 0)
            ann.press("Done")
            for friend, team in [(ann, 1), (bob, 2), (cy, 1)]:
                friend.pick("Team", team)
            bob.press("Ready")
            cy.press("Ready")
            ann.until(lambda: [member.name for member in ann.party.awaited] == ["Dee"])

            # A match.
            ann.until(lambda: ann.match.over_match.page and ann.control("Start anyway"))
            ann.press("Start anyway")
            everyone(lambda friend: friend.world.phase is Phase.FIGHT and friend.match.world_view.ready)
            assert [friend.world.me.team for friend in friends] == [1, 2, 1]
            assert {fighter.name for fighter in ann.world.fighters.values()} == ann.names
            walker = ann.world.fighters[bob.world.my_id]
            start = walker.x, walker.y
            bob.click((200, 110))
            ann.until(lambda: (walker.x, walker.y) != start)
            ann.key(pygame.K_ESCAPE)
            ann.press("End match")
            everyone(lambda friend: len(friend.party.standings) == 4)

            # Another mode, which a latecomer joins.
            ann.key(pygame.K_ESCAPE)
            ann.press("Match settings")
            ann.choose("Mode", "deathmatch")
            ann.press("Done")
            ann.key(pygame.K_ESCAPE)
            ann.until(lambda: ann.party.settings.playlist[0].mode == "deathmatch")
            ann.key(pygame.K_ESCAPE)
            ann.press("Next match" if ann.world.phase is Phase.RESULTS else "Start anyway")
            eve = arrive("Eve")
            everyone(lambda friend: friend.world.rules.name == "deathmatch" and "Eve" in friend.names)
            assert eve.world.me and eve.world.phase in (Phase.COUNTDOWN, Phase.FIGHT)

            # A kick.
            ann.key(pygame.K_ESCAPE)
            ann.press("Members")
            members = ann.control("Members")
            ann.click(members.row_rect(list(members.rows).index("Cy")).center)
            ann.press("Kick", "Kick")
            assert cy.reach(Outcome).heading == "You were removed"
            friends.remove(cy)
            ann.key(pygame.K_ESCAPE, pygame.K_ESCAPE)
        finally:
            dees_game.kill()

    # A crash, and a return with the evening's record.
    everyone(lambda friend: friend.names == {"Ann", "Bob", "Eve"})
    dee = sit_down("Dee")
    dee.press("Back to your party")
    everyone(lambda friend: friend.names == {"Ann", "Bob", "Dee", "Eve"})
    assert [standing.matches for standing in dee.party.standings if standing.name == "Dee"] == [1]

    # The host watches a replay while the party goes on, and then leaves.
    ann.until(lambda: ann.world.phase is Phase.FIGHT)
    ann.key(pygame.K_ESCAPE)
    ann.press("End match")
    ann.until(lambda: ann.world.phase is Phase.RESULTS)
    ann.key(pygame.K_ESCAPE)
    ann.press("Replays", "Watch replay")
    ann.reach(ReplayViewer)
    eve.key(pygame.K_ESCAPE)
    eve.press("Leave party")
    friends.remove(eve)
    everyone(lambda friend: friend.names == {"Ann", "Bob", "Dee"})
    ann.post(pygame.QUIT)
    ann.reach(QuitOnGuests)
    ann.press("Stay")
    ann.key(pygame.K_ESCAPE, pygame.K_ESCAPE)
    ann.press("Leave party", "End the game")
    assert [friend.reach(Outcome).heading for friend in (bob, dee)] == ["The party is over"] * 2
