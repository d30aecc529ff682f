import builtins

import pygame
import pytest

from game.client.connection import ChatLine, Connection
from game.common.text import CHAT_LIMIT
from tests.support.hud_harness import HudHarness
from tests.support.table import Table

HOSTILE = ["a\0b", "\u200b", "\u0301", "😀", "<b>x</b>", "<img src=x>", "{name}%s", "\ud800", "\u202eabc"]


@pytest.fixture
def harness():
    harness = HudHarness(Table())
    harness.bo = harness.table.join("Bo")
    return harness


def heard(player):
    return [line.text for line in player.chat]


def compose(harness, letters):
    harness.send(pygame.TEXTEDITING, text=letters, start=len(letters), length=0)
    harness.table.run(0.05)


def test_a_typed_line_reaches_the_room_and_later_leaves_the_screen(harness):
    harness.say("hello 大家好")
    assert heard(harness.bo) == ["hello 大家好"]
    assert not harness.hud.typing
    assert {"Ann:", "hello 大家好"} <= set(harness.words())
    harness.table.run(10)
    assert "Ann:" not in harness.words()
    harness.press(pygame.K_RETURN)
    assert "Ann:" in harness.words()


def test_typing_takes_the_keys_and_clicks_and_escape_sends_nothing(harness):
    assert not harness.press(pygame.K_SPACE)
    harness.press(pygame.K_RETURN)
    assert harness.press(pygame.K_SPACE)
    assert harness.click((500, 300))
    harness.send(pygame.TEXTINPUT, text="oops")
    assert harness.press(pygame.K_ESCAPE)
    harness.table.run(0.3)
    assert (heard(harness.bo), harness.hud.typing) == ([], False)


def test_text_input_and_key_repeat_are_on_only_while_typing(harness, monkeypatch):
    calls, repeat = [], pygame.key.get_repeat()
    monkeypatch.setattr(pygame.key, "start_text_input", lambda: calls.append("start"))
    monkeypatch.setattr(pygame.key, "stop_text_input", lambda: calls.append("stop"))
    harness.say("hi")
    assert calls == ["start", "stop"]
    assert pygame.key.get_repeat() == repeat


@pytest.mark.parametrize("enter_first", [True, False])
def test_enter_while_composing_commits_once_and_does_not_send(harness, enter_first):
    harness.press(pygame.K_RETURN)
    compose(harness, "nihao")
    harness.press(pygame.K_BACKSPACE)
    if enter_first:
        harness.press(pygame.K_RETURN)
    harness.send(pygame.TEXTINPUT, text="你好")
    if not enter_first:
        harness.press(pygame.K_RETURN)
    harness.table.run(0.3)
    assert (heard(harness.bo), harness.hud.chat.editor.text) == ([], "你好")
    harness.press(pygame.K_RETURN)
    harness.table.run(0.3)
    assert heard(harness.bo) == ["你好"]


def test_the_composition_is_shown_until_it_is_cancelled(harness):
    def look():
        harness.surface.fill("black")
        harness.cards()
        return pygame.image.tobytes(harness.surface, "RGB")

    harness.table.run(1)
    harness.press(pygame.K_RETURN)
    compose(harness, "")
    empty = look()
    compose(harness, "ni")
    assert look() != empty
    compose(harness, "")
    assert look() == empty


def test_editing_and_pasting(harness, monkeypatch):
    monkeypatch.setattr(pygame.scrap, "get_text", lambda: "one\r\ntwo\0\u200b ")
    harness.press(pygame.K_RETURN)
    for character in "Xend it!":
        harness.send(pygame.TEXTINPUT, text=character)
    for key in (pygame.K_BACKSPACE, pygame.K_HOME, pygame.K_DELETE):
        harness.press(key)
    harness.press(pygame.K_v, pygame.KMOD_LCTRL)
    assert harness.hud.chat.editor.text == "one two end it"
    harness.send(pygame.TEXTINPUT, text="long " * 1000)
    assert len(harness.hud.chat.editor.text) == CHAT_LIMIT
    assert harness.hud.chat.editor.text.endswith("end it")


def test_team_chat_stays_in_the_team():
    table = Table("teams")
    harness, *others = HudHarness(table), table.join("Bo"), table.join("Cy"), table.join("Di")
    harness.say("flank left", pygame.K_t)
    assert [heard(other) for other in others] == [
        ["flank left"] * (o.me.team == harness.player.me.team) for o in others
    ]
    assert "[Team] Ann:" in harness.words()
    harness.press(pygame.K_t)
    harness.press(pygame.K_TAB)
    harness.send(pygame.TEXTINPUT, text="good game")
    harness.press(pygame.K_RETURN)
    table.run(0.3)
    assert all(heard(other)[-1] == "good game" for other in others)


def test_scrolling_back_holds_its_place_as_lines_arrive(harness):
    lines = harness.player.connection.lines
    lines.extend(ChatLine("Bo", f"line {number}") for number in range(30))
    harness.table.run(0.05)
    harness.press(pygame.K_RETURN)
    assert "line 5" not in harness.words()
    harness.send(pygame.MOUSEWHEEL, y=20)
    lines.append(ChatLine("Bo", "newest"))
    harness.table.run(0.05)
    assert [words for words in harness.words() if words.startswith("line")] == [
        f"line {n}" for n in range(9, 1, -1)
    ]


def test_a_click_on_a_line_mutes_its_speaker_until_unmuted(harness):
    harness.bo.say("before")
    harness.table.run(0.3)
    harness.press(pygame.K_RETURN)
    harness.click(next(rect.center for card, rect in harness.cards() if "before" in card.words))
    harness.press(pygame.K_RETURN)
    harness.bo.say("during")
    harness.table.run(0.3)
    assert "Bo:" not in harness.words()
    harness.say("/unmute")
    harness.bo.say("after")
    harness.table.run(0.3)
    assert {"before", "during", "after"} & set(harness.words()) == {"after"}
    assert heard(harness.bo) == ["before", "during", "after"]


def test_a_server_without_chat_says_so(monkeypatch):
    monkeypatch.setattr(Connection, "unavailable", ("chat", "names"))
    harness = HudHarness(Table())
    assert "Unavailable on this server: chat, names." in harness.words()
    harness.press(pygame.K_RETURN)
    assert not harness.hud.typing
    assert "This server has no chat." in harness.words()


def test_hostile_text_is_plain_or_dropped_everywhere(harness, monkeypatch):
    harness.cards()
    match = harness.table.room.match
    for hostile in HOSTILE:
        harness.player.connection.lines.append(ChatLine(hostile, hostile))
        fighter = match.roster.enter(hostile.replace("\ud800", "?"))
        harness.hurt(harness.world.my_id if hostile == "<b>x</b>" else fighter.id, fighter.id)
    harness.table.run(0.3)
    monkeypatch.setattr(builtins, "open", None)
    harness.hold(pygame.K_TAB)
    assert {"<b>x</b>", "<img src=x>", "{name}%s", "ab"} <= set(harness.words())
    harness.send(pygame.KEYUP, key=pygame.K_TAB, mod=0)
    harness.press(pygame.K_RETURN)
    for hostile in HOSTILE:
        compose(harness, hostile)
        harness.cards()
        harness.send(pygame.TEXTINPUT, text=hostile)
        assert {"Game over", "<b>x</b>"} <= set(harness.words())


@pytest.mark.parametrize("spoke_first", [True, False])
def test_a_mute_holds_for_the_speaker_and_for_the_name(harness, spoke_first):
    def hear(name, words, speaker):
        harness.player.connection.lines.append(ChatLine(name, words, speaker=speaker))
        harness.table.run(0.05)

    if spoke_first:
        hear("Bo", "early", "one")
    harness.say("/mute bo")
    hear("Bo", "same", "one")
    hear("Cy", "renamed", "one")
    hear("Bo", "new identity", "two")
    hear("Di", "renamed again", "two")
    hear("B\u043e", "look-alike", "three")
    hear("Bo", "no identity", "")
    hear("Cy", "the real Cy", "four")
    hear("Ed", "a stranger with no identity", "")
    said = [
        words
        for card, _rect in harness.cards()
        if card.words[:1] in (["Cy:"], ["Ed:"])
        for words in card.words
    ]
    assert said == ["Ed:", "a stranger with no identity", "Cy:", "the real Cy"]
    assert not {"Bo:", "B\u043e:", "Di:"} & set(harness.words())
    harness.say("/unmute")
    hear("Bo", "forgiven", "one")
    assert "forgiven" in harness.words()


def test_a_mute_holds_for_someone_who_leaves_before_their_first_line(harness):
    harness.say("/mute Bo")
    harness.bo.close()
    harness.table.run(0.5)
    harness.table.join("Bo", secret=b"another identity").say("back again")
    harness.table.run(0.3)
    assert "back again" in heard(harness.player)
    assert "back again" not in harness.words()


def test_a_selection_is_cut_and_pasted_in_any_script(harness):
    harness.press(pygame.K_RETURN)
    harness.send(pygame.TEXTINPUT, text="한글 łş")
    harness.press(pygame.K_LEFT, pygame.KMOD_LCTRL | pygame.KMOD_LSHIFT)
    harness.press(pygame.K_x, pygame.KMOD_LCTRL)
    harness.press(pygame.K_HOME)
    harness.press(pygame.K_v, pygame.KMOD_LCTRL)
    assert harness.hud.chat.editor.text == "łş한글 "


@pytest.mark.parametrize("words", ["محمد علي", "ẤẪỄ"])
def test_a_row_has_room_for_tall_glyphs(harness, words):
    harness.bo.say(words)
    harness.table.run(0.5)
    assert [card.clipped for card, _rect in harness.cards() if words in card.words] == [[]]
