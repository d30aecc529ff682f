"""What servers say, and what bots are called, in the player's language."""

import itertools
import random
import re
import string
from types import SimpleNamespace

import pygame
import pytest

from game.bots.names import invent_name
from game.server.access.bans import Ban
from game.sim import facts
from game.view.art.tags import Tags
from game.view.text.language import _, set_language
from game.view.text.names import fighter_name
from game.view.text.sentences import SENTENCES, translate_sentence
from net import FingerprintChanged
from tests.support.hud_harness import HudHarness
from tests.support.sentences import HOLE, is_covered, sentences_for_players, sentences_in
from tests.support.table import Table
from tests.support.view_harness import ViewHarness


@pytest.fixture(autouse=True)
def chinese():
    set_language("zh")
    yield
    set_language("en")


def has_english(text):
    return bool(re.search("[a-z]{2}", text))


def test_every_sentence_for_players_has_a_template():
    found = sentences_for_players()
    assert "The server is full; try again later." in found
    missing = [(file, text) for text, file in found.items() if not is_covered(text, SENTENCES)]
    assert missing == [], "add these to game/view/text/sentences.py"


def test_no_template_outlives_its_sentence():
    found = sentences_for_players()
    assert [one for one in SENTENCES if not any(is_covered(text, [one]) for text in found)] == []


def test_a_new_sentence_is_noticed_however_it_is_written():
    source = """
def refuse(peer, room, late):
    "Send a player away."
    log.info("Nobody reads this.")
    sentence = f"The room {room} is {'shut' if late else 'asleep'}."
    peer.send(Notice("Mind the gap."))
"""
    found = sentences_in(source)
    assert found == [f"The room {HOLE} is shut.", f"The room {HOLE} is asleep.", "Mind the gap."]
    assert sentences_in(source, wanted=False) == ["Mind the gap."]
    assert not any(is_covered(text, SENTENCES) for text in found)


def test_each_template_is_the_one_that_fits_its_sentence_and_keeps_its_details():
    for template in SENTENCES:
        fields = [field for _words, field, *_rest in string.Formatter().parse(template) if field]
        details = dict(zip(fields, map(str, itertools.count(701)), strict=False))
        sentence = template.format_map(details)
        assert translate_sentence(sentence) == _(template).format_map(details) != sentence


@pytest.mark.parametrize(("until", "term"), [(0, "永久"), (4102444800, "2100-01-01 00:00")])
@pytest.mark.parametrize("reason", ["rude (twice)", "{reason} %s \\1", "The server has shut down."])
def test_a_ban_keeps_its_term_and_the_operators_reason(until, term, reason):
    said = translate_sentence(
        f"You are banned from this server {Ban('10.0.0.1', until=until).term} ({reason})."
    )
    assert term in said and reason in said and not has_english(said.replace(reason, ""))


@pytest.mark.parametrize(
    "words", ["Welcome!", "The server closes in a few seconds.", "My cat closed the connection.", "Back", ""]
)
def test_an_operators_words_stay_as_typed(words):
    assert translate_sentence(words) == words


def test_the_reason_for_distrusting_a_certificate():
    def told(objection):
        return translate_sentence(FingerprintChanged("dojo:8888", "a", "b", "", objection).objection)

    assert told("certificate has expired") == "本系统不信任它的证书（证书已过期）。"
    assert "主机名不符，证书不适用于 'dojo'" in told(
        "Hostname mismatch, certificate is not valid for 'dojo'."
    )
    assert told("some new objection") == "本系统不信任它的证书（some new objection）。"


def test_notices_are_translated_but_the_greeting_and_players_lines_are_not():
    table = Table(greeting="Be kind.")
    harness, bo = HudHarness(table), table.join("Bo")
    for _line in range(12):
        harness.player.say("1")
    table.run(0.3)
    assert "你发言太快，这句话没有发出。" in harness.words()
    bo.say("The server has shut down.")
    table.run(0.3)
    assert "The server has shut down." in harness.words()
    assert harness.player.connection.lines[0].text == "Be kind."


def test_every_bot_has_a_chinese_name_of_its_own():
    names, dice = set(), random.Random(1)
    while "Novice" not in names:
        names.add(invent_name(dice, names))
    names |= {"Iron Heron 2", "Novice 2"}
    bots = [SimpleNamespace(name=name, bot=True, npc=False) for name in names]
    shown = set(map(fighter_name, bots))
    assert len(shown) == len(names) > 256 and not any(map(has_english, shown))
    set_language("en")
    assert set(map(fighter_name, bots)) == names


def test_a_bot_is_renamed_on_the_hud_and_a_person_with_a_bots_name_is_not():
    table = Table("deathmatch")
    harness = HudHarness(table, "Jade Otter")
    bot = table.room.match.roster.enter("Iron Heron", bot=True)
    table.run(4.5)
    assert {"Jade Otter", "铁苍鹭"} <= set(harness.words())
    harness.hurt(harness.world.my_id, bot.id)
    table.run(0.3)
    shown = harness.words()
    harness.hold(pygame.K_TAB)
    shown += harness.words()
    match = table.room.match
    match.record(facts.PhaseChanged(match.now, facts.Phase.RESULTS, match.now + 9000, bot.id, 1))
    table.run(3)
    shown += harness.words()
    # The killer, the feed, the score bar in two frames, the scoreboard, the results and their podium.
    assert shown.count("铁苍鹭") == 7
    assert not any("Heron" in words for words in shown)
    assert harness.world.fighters[bot.id].name == "Iron Heron"


def test_a_bots_tag_follows_the_language(monkeypatch):
    tagged, make = [], Tags.name
    monkeypatch.setattr(Tags, "name", lambda tags, name, tint: tagged.append(name) or make(tags, name, tint))
    harness = ViewHarness("classic", ("field",))
    harness.match.roster.enter("Iron Heron", bot=True)
    harness.settle()
    assert "铁苍鹭" in tagged and "Iron Heron" not in tagged
    set_language("en")
    harness.frame()
    assert "Iron Heron" in tagged
