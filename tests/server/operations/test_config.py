import argparse
import re
import sys
from dataclasses import fields

import pytest

from game.cli import serve
from game.common.files import FileError
from game.common.folders import ASSETS
from game.server.operations.config import Config, PermanentRoom, load_config
from game.server.rooms.registry import RoomRegistry
from net import Failure
from tests.support.operator import secret_file

EXAMPLE = (ASSETS / "server.example.toml").read_text(encoding="utf-8")


def configure(*arguments):
    parser = argparse.ArgumentParser()
    serve.add_commands(parser.add_subparsers())
    return serve.configure(parser.parse_args(["serve", *map(str, arguments)]))


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.delenv("BRAWL_PASSWORD", raising=False)
    return tmp_path / "server.toml"


def test_the_example_shows_the_defaults():
    assert load_config(ASSETS / "server.example.toml") == Config()


def test_the_examples_comments_are_valid_too_and_leave_no_key_out(file):
    file.write_text(re.sub(r"(?m)^# (\w+ = |\[\[)", r"\1", EXAMPLE), encoding="utf-8")
    config = load_config(file)
    assert config.rooms == (PermanentRoom("Dojo", ("teams", "last-standing"), ("temple", "bamboo"), 8, 4),)
    assert [room.size for room in RoomRegistry(config).listing().values()] == [8]
    for field in fields(Config):
        assert (f"\n{field.name} = " in file.read_text("utf-8") or field.name == "rooms") == (
            not field.metadata
        )


def test_flags_override_the_file_even_with_zero(file):
    file.write_text('name = "Filed"\nport = 1234\nbots = 5\nmodes = ["teams", "classic"]\nroom_size = 4\n')
    config = configure("--config", file, "--port=0", "--bots=0", "--mode=classic")
    assert (config.name, config.port, config.bots, config.modes, config.room_size) == (
        "Filed",
        0,
        0,
        ("classic",),
        4,
    )


def test_paths_are_relative_to_the_file(file):
    file.with_name("quick.toml").write_text('name = "quick"')
    secret_file(file.with_name("word.txt"), "sesame\n")
    file.write_text('password_file = "word.txt"\n[[rooms]]\nname = "A"\nmodes = ["quick.toml", "Teams"]\n')
    config = configure("--config", file)
    assert config.password == "sesame" and "sesame" not in repr(config)
    assert RoomRegistry(config).listing()["a"].mode == "quick"


def test_a_path_can_start_at_the_home_folder(file, tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path / "me"))
    file.write_text('password_file = "~/word.txt"')
    assert load_config(file).password_file == str(tmp_path / "me" / "word.txt")


def test_a_file_as_windows_saves_it(file):
    file.write_bytes('\ufeffName = "大乱斗"\r\n\r\nBOT_LEVEL = "Hard"\r\n'.encode())
    assert (load_config(file).name, load_config(file).bot_level) == ("大乱斗", "hard")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("\nroom_sise = 4", "line 2: unknown key 'room_sise'; did you mean 'room_size'"),
        ("port = 70000", "port must be from 0 to 65535"),
        ('port = "8888"', "port must be a whole number"),
        ('password = "hunter2"', "did you mean 'password_file'"),
        ("private = true", "unknown key"),
        ("version = 2", "update Brawl"),
        ("modes = []", "length of modes"),
        ('modes = ["deathmach"]', "did you mean 'deathmatch'"),
        ('arenas = [""]', "is not built in"),
        ('key = "a.pem"', "without certificate"),
        ('certificate = "C:\\new\\test.pem"', "single quotes"),
        ('[[rooms]]\nname = "A"\n[[rooms]]\nsize = 4', "in [[rooms]] number 2, the key 'name' is missing"),
        ('directory = "10.0.0.5:6379"', "line 1: The directory's URL is not valid"),
        ('directory = "redis://:hunter2@10.0.0.5"', "line 1: The directory's URL must hold no password"),
        ('public_address = "http://a.example"', "line 1: 'http://a.example' is not an address"),
        ('[[rooms]]\nname = "Dojo"\n[[rooms]]\nname = "d0jo"', "looks like another"),
        ("name = ", "not valid TOML"),
    ],
)
def test_a_mistake_names_the_file_and_the_cause(file, text, cause):
    file.write_text(text)
    with pytest.raises(FileError) as caught:
        load_config(file)
    assert (
        str(file) in str(caught.value) and cause in str(caught.value) and "hunter2" not in str(caught.value)
    )


def test_a_password_comes_from_a_flag_before_the_environment_before_the_config(file, monkeypatch):
    secret_file(file.with_name("word.txt"), "\ufeff芝麻 open \r\n\r\n")
    file.write_text('password_file = "word.txt"')
    assert configure("--config", file).password == "芝麻 open"
    monkeypatch.setenv("BRAWL_PASSWORD", "environment")
    assert configure("--config", file).password == "environment"
    assert configure("--password-file", file.with_name("word.txt")).password == "芝麻 open"
    monkeypatch.setattr("getpass.getpass", lambda _: "typed")
    assert configure("--ask-password").password == "typed"


def test_a_password_is_never_an_argument():
    with pytest.raises(SystemExit):
        configure("--password", "hunter2")


@pytest.mark.parametrize("flag", ["--password-file", "--metrics-host"])
def test_a_shell_variable_that_was_never_set_leaves_nothing_open(flag, capsys):
    with pytest.raises(SystemExit):
        configure(flag, "")
    assert f"{flag}: it cannot be empty" in capsys.readouterr().err


@pytest.mark.parametrize("text", ["", " \n", "one\ntwo", "x" * 257, "a\0b"])
def test_a_useless_password_does_not_leave_the_server_open(file, text):
    with pytest.raises((FileError, Failure), match=r"one line|can be typed"):
        configure("--password-file", secret_file(file, text))


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such permission bits")
def test_a_password_file_must_be_the_owners_alone(file):
    secret_file(file, "sesame").chmod(0o640)
    with pytest.raises(FileError, match="chmod 600"):
        configure("--password-file", file)


def test_a_file_as_a_chinese_input_method_types_it(file):
    lines = [
        "version ＝ “１”",
        "greeting ＝ “你好，请进。”　",
        "modes ＝ 【“teams”，‘classic’】",
        "public_address = “１９２。０。２。１：８８８８”",
        "【【rooms】】",
        'name = "“道场”"',
    ]
    file.write_text("\n".join(lines), encoding="utf-8")
    assert load_config(file) == Config(
        greeting="你好，请进。",
        modes=("teams", "classic"),
        public_address="192.0.2.1:8888",
        rooms=(PermanentRoom("“道场”"),),
    )
