import pytest
from msgspec.structs import replace

from game.common.files import FileError
from game.sim.catalogue import check_rules
from game.sim.combat.characters import Arc
from game.sim.rules_file import built_in_characters, parse_rules

WAVES = 'version = 2\ngoal = "waves"\n'


def cast(text=""):
    return {each.name: each for each in check_rules(WAVES + text, "mod.toml").cast}


@pytest.mark.parametrize(
    ("table", "name"), [("character.monk", "monk"), ("Character.Monk", "monk"), ("enemy.imp", "imp")]
)
def test_one_number_changes_and_nothing_else(table, name):
    changed = cast(f"[{table}]\nhealth = 77")
    assert list(changed.items()) == list((cast() | {name: replace(cast()[name], health=77)}).items())


def test_a_part_without_a_kind_changes_the_one_in_its_place():
    leap, quake = cast()["panda"].special.parts

    def parts(written):
        return cast(f"character.panda.special.parts = {written}")["panda"].special.parts

    assert parts("[{ range = 3 }]") == (replace(leap, range=3), quake)
    assert parts("[{}, { damage = 1 }]") == (leap, replace(quake, damage=1))
    assert parts('[{ Kind = "arc" }]') == (Arc(),)
    assert parts('[{}, { kind = "arc" }]') == (leap, Arc())


def test_a_client_applies_the_change_to_the_servers_characters():
    theirs = built_in_characters() + "\n[character.bard]\nhealth=55\nattack.parts=[{kind='arc',art='lute'}]"
    rules = parse_rules("version = 2\ncharacter.bard.attack.parts = [{ art = 'harp' }]", built_in=theirs)
    assert (rules.playable[-1].health, rules.playable[-1].attack.parts) == (55, (Arc(art="harp"),))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[character.monk.attack]\ndamage = 3", "line 4: .* damage belongs in one of the parts"),
        ("[character.monk.attack]\nparts = [{ angle = 30 }]", "line 4: .* unknown key 'angle'"),
        ("[character.monk.attack]\nparts = [{}, { damage = 3 }]", "line 4: .* the key 'kind' is missing"),
        ("[character.monk.attack]\nparts = []", "line 4: .* the length of parts must be from 1"),
        ("[character.monk]\nhealth = 0", "line 4: .* health must be from 1"),
        ("[character.monc]\nhealth = 9", "line 3: .* the key 'attack' is missing; did you mean 'monk'"),
        (
            "[character.monk.skill]\nparts = [\n{ art = 'kik' }]",
            "line 5: art cannot be 'kik'; did you mean 'kick'",
        ),
        (
            "enemy.imp.attack.parts = [{ art = 'Sword' }]",
            "line 3: art cannot be 'Sword'; did you mean 'sword'",
        ),
        ("[enemy.imp]\nfigure = 'lantren'", "line 4: figure cannot be 'lantren'; did you mean 'lantern'"),
    ],
)
def test_a_wrong_change_names_its_line_and_cause(text, message):
    with pytest.raises(FileError, match=message):
        cast(text)


def test_an_enemy_is_refused_in_a_mode_that_has_none():
    with pytest.raises(FileError, match=r"line 2: .* has no enemies"):
        parse_rules("version = 2\n[enemy.imp]\nhealth = 5")
