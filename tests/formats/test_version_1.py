"""Files as version 1 of each format wrote them. They are on people's disks, so never edit one to pass.

The replays are in test_replays_version_1.py.
"""

import dataclasses
import json
import tomllib

import pygame
from cryptography import x509
from cryptography.hazmat.primitives import serialization

from game.client.player import known_hosts
from game.common.files import parse_toml
from game.server.access.ban_file import BanFile
from game.server.operations.admin.protocol import RunFile, admin_secret
from game.server.operations.config import load_config
from game.sim.catalogue import load_arena, load_rules
from game.view.settings import SettingsFile
from net.identity import Identity
from tests.support.operator import secret_file

SETTINGS = """{
  "version": 1, "name": "小梅", "look": 5, "colour": 7, "language": "zh", "effects_volume": 0.3,
  "music_volume": 0.0, "full_screen": true, "frame_cap": 144, "shake": false, "flashes": false,
  "seen_controls": true, "mode": "last-standing", "arena": "lake", "bots": 15, "bot_level": "hard",
  "recent": [["192.0.2.1:8888", "book"], ["[2001:db8::1]:8889", "brawl"]],
  "bindings": {"walk": "mouse 3", "attack": "mouse 1", "dash": "left shift", "chat": "y", "team_chat": "u",
               "scores": "q", "overlay": "f4"}
}
"""

# Every key at its default, which a file that leaves the key out relies on.
RULES = """version = 1
name = "custom"
arena = ""
goal = "knockouts"
teams = false
score_limit = 15
time_limit = 180
countdown = 3
results_time = 8
health = 100
walk_speed = 5.5
damage = 25
attack_range = 8
attack_time = 0.6
wind_up = 0
attack_on_the_move = "stop"
early_click = 0.25
knock_back = 1.2
dash_distance = 3.5
dash_time = 0.2
dash_cooldown = 2.5
automatic_respawn = true
respawn_time = 2.5
protection = 1.5
spawn_spread = 0
pickups = true
pickup_respawn = 15
heal = 50
haste_factor = 1.35
haste_time = 7
shield_time = 12
pierce_time = 8
ring_delay = 8
ring_time = 40
ring_damage = 10
"""

ARENA = "version: 1\nname: Yard\ntheme: market\n\nS12HFDP.\n.,_#O~..\n" + "........\n" * 6

CONFIG = """version = 1
name = "Dojo"
greeting = "Bow first."
host = "192.0.2.1"
port = 9000
modes = ["teams", "classic"]
arenas = ["lake"]
room_size = 12
bots = 2
bot_level = "hard"
most_rewind = 300
max_clients = 100
max_per_address = 4
max_rooms = 8
max_watchers = 3
drain_time = 30
password_file = "password.txt"
certificate = "fullchain.pem"
key = "privkey.pem"
metrics_port = 9888
metrics_host = "192.0.2.2"
directory = "redis://192.0.2.3:6379/0"
directory_password_file = "redis.txt"
public_address = "brawl.example.org"

[[rooms]]
name = "Duel"
modes = ["last-standing"]
arenas = ["temple"]
size = 2
bots = 1
"""

BANS = """version = 1

[[bans]]
address = "192.0.2.0/24"
reason = "刷屏"
until = 9999999999
changed = 1790000000
checksum = "991304eb"

[[bans]]
address = "2001:db8::/64"
changed = 1790000000

[[bans]]
address = "198.51.100.7"
changed = 1790000000
lifted = true
"""

FINGERPRINT = "0123456789abcdef" * 4
KNOWN_HOSTS = f"version 1\n[2001:db8::1]:8888 {FINGERPRINT}\nbrawl.example.org:8888 system\n"
CARD = f"address = '[::]:8888'\nadmin_port = 40000\nfingerprint = '{FINGERPRINT}'\nversion = 1\n"
IDENTITY_HEADER = "net identity, version 1. Keep this file secret.\n"


def stored(path, text):
    path.parent.mkdir(exist_ok=True)
    return secret_file(path, text)


def holds(loaded, written):
    """Keys that a later Brawl has added do not count."""
    plain = json.loads(json.dumps(loaded, default=repr))
    return all(
        holds(plain[key], value) if isinstance(value, dict) else plain[key] == value
        for key, value in written.items()
    )


def test_settings(home):
    stored(home / "settings.json", SETTINGS)
    pygame.display.init()  # for the names of keys
    file = SettingsFile()
    (notice,) = file.take_notices()  # the file has bound the key that the skill would get
    assert "Skill" in notice
    loaded = {"version": 1, **vars(file.settings), "bindings": file.settings.bindings.inputs}
    assert holds(loaded, json.loads(SETTINGS))


def test_rule_set_with_every_key_and_with_none(home):
    for text in (RULES, "version = 1\n"):
        rules = load_rules(str(stored(home / "rules.toml", text)))
        assert holds(dataclasses.asdict(rules), tomllib.loads(RULES))


def test_arena(home):
    arena = load_arena(str(stored(home / "yard.txt", ARENA)))
    assert (arena.name, arena.theme) == ("Yard", "market")
    assert [team for _, team in arena.spawns] == [0, 1, 2]
    assert [pickup.kind for pickup in arena.pickups] == ["health", "haste", "shield", "pierce"]
    assert [(column, 1) in arena.floor for column in range(6)] == [True] * 3 + [False] * 3


def test_server_config(home):
    config, written = load_config(stored(home / "server.toml", CONFIG)), tomllib.loads(CONFIG)
    for key in ("password_file", "certificate", "key", "directory_password_file"):
        written[key] = str(home / written[key])
    assert holds(dataclasses.asdict(config), written)


def test_bans(home):
    table = BanFile(stored(home / "bans.toml", BANS)).table
    assert (table.find("192.0.2.9").reason, table.find("2001:db8::9").term) == ("刷屏", "for good")
    assert not table.find("198.51.100.7")
    assert table.find("192.0.2.9").changed == 1790000000  # its checksum says that nobody has edited it


def test_known_hosts(home):
    stored(home / "known_hosts.txt", KNOWN_HOSTS)
    assert known_hosts().get("[2001:db8::1]:8888") == FINGERPRINT
    assert known_hosts().get("brawl.example.org:8888") == "system"


def test_a_running_servers_card_and_the_admin_secret(home):
    assert parse_toml(RunFile, CARD, "card") == RunFile("[::]:8888", 40000, FINGERPRINT)
    stored(home / "admin_secret.txt", "brawl-admin-1-example\n")
    assert admin_secret(create=True) == "brawl-admin-1-example"


def test_identity(home):
    """Put together here, so that no private key is kept among the sources."""
    made = Identity.load_or_create(home / "made.pem")
    pem = (home / "made.pem").read_bytes()
    (certificate,) = x509.load_pem_x509_certificates(pem)
    key, encoding = serialization.load_pem_private_key(pem, None), serialization.Encoding.PEM
    secret = key.private_bytes(encoding, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    text = IDENTITY_HEADER + (certificate.public_bytes(encoding) + secret).decode()
    assert Identity.load_or_create(stored(home / "identity.pem", text)).fingerprint == made.fingerprint
