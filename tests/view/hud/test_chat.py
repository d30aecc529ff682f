import builtins

import pygame
import pytest

from game.client.connection import ChatLine, Connection
from game.common.text import CHAT_LIMIT
from tests.support.seated import Seated
from tests.support.table import Table

HOSTILE = ["a\0b", "\u200b", "\u0301", "😀", "<b>x</b>", "<img src=x>", "{name}%s", "\ud800", "\u202eabc"]


@pytest.fixture
def seat():
    seat = Seated(Table())
    seat.bo = seat.table.join("Bo")
    return seat


def heard(player):
    return [line.text for line in player.chat]


def compose(seat, letters):
    seat.send(pygame.TEXTEDITING, text=letters, start=len(letters), length=0)
    seat.table.run(0.05)


def test_a_typed_line_reaches_the_room_and_later_leaves_the_screen(seat):
    seat.say("hello 大家好")
    assert heard(seat.bo) == ["hello 大家好"]
    assert not seat.hud.typing
    assert {"Ann:", "hello 大家好"} <= set(seat.words())
    seat.table.run(10)
    assert "Ann:" not in seat.words()
    seat.press(pygame.K_RETURN)
    assert "Ann:" in seat.words()


def test_typing_takes_the_keys_and_clicks_and_escape_sends_nothing(seat):
    assert not seat.press(pygame.K_SPACE)
    seat.press(pygame.K_RETURN)
    assert seat.press(pygame.K_SPACE)
    assert seat.click((500, 300))
    seat.send(pygame.TEXTINPUT, text="oops")
    assert seat.press(pygame.K_ESCAPE)
    seat.table.run(0.3)
    assert (heard(seat.bo), seat.hud.typing) == ([], False)


def test_text_input_and_key_repeat_are_on_only_while_typing(seat, monkeypatch):
    calls, repeat = [], pygame.key.get_repeat()
    monkeypatch.setattr(pygame.key, "start_text_input", lambda: calls.append("start"))
    monkeypatch.setattr(pygame.key, "stop_text_input", lambda: calls.append("stop"))
    seat.say("hi")
    assert calls == ["start", "stop"]
    assert pygame.key.get_repeat() == repeat


@pytest.mark.parametrize("enter_first", [True, False])
def test_enter_while_composing_commits_once_and_does_not_send(seat, enter_first):
    seat.press(pygame.K_RETURN)
    compose(seat, "nihao")
    seat.press(pygame.K_BACKSPACE)
    if enter_first:
        seat.press(pygame.K_RETURN)
    seat.send(pygame.TEXTINPUT, text="你好")
    if not enter_first:
        seat.press(pygame.K_RETURN)
    seat.table.run(0.3)
    assert (heard(seat.bo), seat.hud.chat.draft.text) == ([], "你好")
    seat.press(pygame.K_RETURN)
    seat.table.run(0.3)
    assert heard(seat.bo) == ["你好"]


def test_the_composition_is_shown_until_it_is_cancelled(seat):
    def look():
        seat.surface.fill("black")
        seat.cards()
        return pygame.image.tobytes(seat.surface, "RGB")

    seat.table.run(1)
    seat.press(pygame.K_RETURN)
    compose(seat, "")
    empty = look()
    compose(seat, "ni")
    assert look() != empty
    compose(seat, "")
    assert look() == empty


def test_editing_and_pasting(seat, monkeypatch):
    monkeypatch.setattr(pygame.scrap, "get_text", lambda: "one\r\ntwo\0\u200b ")
    seat.press(pygame.K_RETURN)
    for character in "Xend it!":
        seat.send(pygame.TEXTINPUT, text=character)
    for key in (pygame.K_BACKSPACE, pygame.K_HOME, pygame.K_DELETE):
        seat.press(key)
    seat.press(pygame.K_v, pygame.KMOD_LCTRL)
    assert seat.hud.chat.draft.text == "one two end it"
    seat.send(pygame.TEXTINPUT, text="long " * 1000)
    assert len(seat.hud.chat.draft.text) == CHAT_LIMIT
    assert seat.hud.chat.draft.text.endswith("end it")


def test_team_chat_stays_in_the_team():
    table = Table("teams")
    seat, *others = Seated(table), table.join("Bo"), table.join("Cy"), table.join("Di")
    seat.say("flank left", pygame.K_t)
    assert [heard(other) for other in others] == [
        ["flank left"] * (o.me.team == seat.player.me.team) for o in others
    ]
    assert "[Team] Ann:" in seat.words()
    seat.press(pygame.K_t)
    seat.press(pygame.K_TAB)
    seat.send(pygame.TEXTINPUT, text="good game")
    seat.press(pygame.K_RETURN)
    table.run(0.3)
    assert all(heard(other)[-1] == "good game" for other in others)


def test_scrolling_back_holds_its_place_as_lines_arrive(seat):
    lines = seat.player.connection.lines
    lines.extend(ChatLine("Bo", f"line {number}") for number in range(30))
    seat.table.run(0.05)
    seat.press(pygame.K_RETURN)
    assert "line 5" not in seat.words()
    seat.send(pygame.MOUSEWHEEL, y=20)
    lines.append(ChatLine("Bo", "newest"))
    seat.table.run(0.05)
    assert [words for words in seat.words() if words.startswith("line")] == [
        f"line {n}" for n in range(9, 1, -1)
    ]


def test_a_click_on_a_line_mutes_its_speaker_until_unmuted(seat):
    seat.bo.say("before")
    seat.table.run(0.3)
    seat.press(pygame.K_RETURN)
    seat.click(next(rect.center for card, rect in seat.cards() if "before" in card.words))
    seat.press(pygame.K_RETURN)
    seat.bo.say("during")
    seat.table.run(0.3)
    assert "Bo:" not in seat.words()
    seat.say("/unmute")
    seat.bo.say("after")
    seat.table.run(0.3)
    assert {"before", "during", "after"} & set(seat.words()) == {"after"}
    assert heard(seat.bo) == ["before", "during", "after"]


def test_a_server_without_chat_says_so(monkeypatch):
    monkeypatch.setattr(Connection, "unavailable", ("chat", "names"))
    seat = Seated(Table())
    assert "Unavailable on this server: chat, names." in seat.words()
    seat.press(pygame.K_RETURN)
    assert not seat.hud.typing
    assert "This server has no chat." in seat.words()


def test_hostile_text_is_plain_or_dropped_everywhere(seat, monkeypatch):
    seat.cards()
    match = seat.table.room.match
    for hostile in HOSTILE:
        seat.player.connection.lines.append(ChatLine(hostile, hostile))
        fighter = match.roster.enter(hostile.replace("\ud800", "?"))
        seat.hurt(seat.world.my_id if hostile == "<b>x</b>" else fighter.id, fighter.id)
    seat.table.run(0.3)
    monkeypatch.setattr(builtins, "open", None)
    seat.hold(pygame.K_TAB)
    assert {"<b>x</b>", "<img src=x>", "{name}%s", "ab"} <= set(seat.words())
    seat.send(pygame.KEYUP, key=pygame.K_TAB, mod=0)
    seat.press(pygame.K_RETURN)
    for hostile in HOSTILE:
        compose(seat, hostile)
        seat.cards()
        seat.send(pygame.TEXTINPUT, text=hostile)
        assert {"Game over", "<b>x</b>"} <= set(seat.words())


@pytest.mark.parametrize("spoke_first", [True, False])
def test_a_mute_follows_the_speaker_and_not_the_name(seat, spoke_first):
    def hear(name, words, speaker):
        seat.player.connection.lines.append(ChatLine(name, words, speaker=speaker))
        seat.table.run(0.05)

    if spoke_first:
        hear("Bo", "early", "one")
    seat.say("/mute bo")
    hear("Bo", "same", "one")
    hear("Cy", "renamed", "one")
    hear("Bo", "heir", "two")
    assert {"early", "same", "renamed", "heir"} & set(seat.words()) == {"heir"}


def test_a_selection_is_cut_and_pasted_in_any_script(seat):
    seat.press(pygame.K_RETURN)
    seat.send(pygame.TEXTINPUT, text="한글 łş")
    seat.press(pygame.K_LEFT, pygame.KMOD_LCTRL | pygame.KMOD_LSHIFT)
    seat.press(pygame.K_x, pygame.KMOD_LCTRL)
    seat.press(pygame.K_HOME)
    seat.press(pygame.K_v, pygame.KMOD_LCTRL)
    assert seat.hud.chat.draft.text == "łş한글 "
