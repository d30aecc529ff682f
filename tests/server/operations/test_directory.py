"""Three server processes and a real Redis."""

import contextlib
import os
import select
import shutil
import signal
import socket
import socketserver
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import msgpack
import pytest
import redis

from game import connect
from game.client.invite import find_invite
from game.client.player import open_player
from game.messages import VERSION
from game.server.operations.config import Config
from game.server.operations.directory import LEASE, _public_address
from net import Address, Reason, State, parse_address
from net.identity import Identity
from tests.support.certificates import certify
from tests.support.live import brawl, brawl_server, in_background, wait_for
from tests.support.operator import admin
from tests.support.ports import reserved_port

PASSWORD = "redis-s3cret"


class Redis:
    def __init__(self, folder, port):
        self.port = port
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.config = folder / "redis.conf"
        self.config.write_text(
            f'bind 127.0.0.1\nport {port}\nsave ""\nrequirepass {PASSWORD}\nmasterauth {PASSWORD}\n'
            "repl-diskless-sync-delay 0\n"
        )
        self.client = redis.Redis("127.0.0.1", self.port, password=PASSWORD, retry=None)

    def start(self):
        self.process = subprocess.Popen(
            ["redis-server", self.config], stdout=subprocess.DEVNULL, cwd=self.config.parent
        )
        wait_for(self._answers)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def load_of(self, server):
        return self.client.zscore(f"brawl:{VERSION}:loads", server.address)

    def _answers(self):
        assert self.process.poll() is None, "redis-server did not start"
        with contextlib.suppress(redis.ConnectionError):
            return self.client.ping()


@contextlib.contextmanager
def running_redis(folder):
    if not shutil.which("redis-server"):
        stop = pytest.fail if os.environ.get("BRAWL_REQUIRE_REDIS") == "1" else pytest.skip
        stop("redis-server is not installed")
    with reserved_port() as port:  # which keeps it through a restart too
        running = Redis(folder, port)
        try:
            running.start()
            yield running
        finally:
            running.client.close()
            running.kill()


@pytest.fixture
def store(tmp_path):
    with running_redis(tmp_path) as running:
        yield running


@pytest.fixture
def spare_port():
    with reserved_port() as port:
        yield port


@contextlib.contextmanager
def moving_address(port):
    """Like a name that a failover moves: new connections go to its `port`, and old ones stay."""

    class Forward(socketserver.BaseRequestHandler):
        def handle(self):
            with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", front.port)) as back:
                other = {self.request: back, back: self.request}
                while data := (ready := select.select(list(other), [], [])[0][0]).recv(65536):
                    other[ready].sendall(data)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Forward) as front:
        front.port, front.timeout, front.daemon_threads = port, 0.01, True
        front.url = f"redis://127.0.0.1:{front.server_address[1]}/0"

        def run(stop):
            while not stop.is_set():
                front.handle_request()

        with in_background(run):
            yield front


class Cluster(contextlib.ExitStack):
    """Each server has a folder, and so a fingerprint and a file of bans, of its own."""

    configs = ("", "", "")

    def start(self, store, folder):
        def one(number):
            (config := folder / f"server{number}.toml").write_text(self.configs[number])
            home = folder / f"server{number}"
            env = {"BRAWL_HOME": str(home), "BRAWL_DIRECTORY_PASSWORD": PASSWORD, "BRAWL_PASSWORD": "sesame"}
            flags = "--directory", store.url, "--config", config
            log = self.enter_context((folder / f"log{number}").open("w"))
            server = self.enter_context(brawl_server(*flags, env=env, stderr=log))
            server.home = home
            return server

        with ThreadPoolExecutor() as pool:
            self.servers = list(pool.map(one, range(3)))
        wait_for(lambda: all(store.load_of(server) == 0 for server in self.servers))

    def join(self, server, name, room):
        return self.enter_context(connect(server.address, name, room, password="sesame"))

    def browse(self, server):
        return self.enter_context(open_player(server.address, password="sesame"))

    def holder(self, player):
        return next(server for server in self.servers if server.address == player.connection.address)

    def admin(self, server, *arguments):
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("BRAWL_HOME", str(server.home))
            return admin(*arguments)[1]

    def status(self, server):
        time.sleep(0.05)  # a tighter loop is refused as a flood of connections
        report = self.admin(server, "status")
        assert "room" in report
        return report


@pytest.fixture
def cluster(store, tmp_path, request):
    with Cluster() as running:
        running.configs = getattr(request, "param", running.configs)
        running.start(store, tmp_path)
        yield running
    logs = "".join(path.read_text(encoding="utf-8") for path in tmp_path.glob("log?"))
    assert PASSWORD not in logs and " ERROR " not in logs


def test_the_directory_follows_a_renewed_certificate(store, tmp_path):
    (config := tmp_path / "server.toml").write_text('certificate = "leaf.pem"')
    (leaf := tmp_path / "leaf.pem").touch(0o600)
    certify(leaf, "localhost")
    env = {"BRAWL_DIRECTORY_PASSWORD": PASSWORD}
    with brawl_server("--config", config, "--directory", store.url, env=env):
        (key,) = wait_for(lambda: store.client.keys("brawl:*:server:*"))
        certify(leaf, "localhost")
        wait_for(lambda: Identity(leaf).fingerprint.encode() in store.client.get(key))


def wait_for_rooms(browser, rooms):
    def listed():
        time.sleep(0.05)
        browser.list_rooms()
        return browser.rooms is not None and {room.name: room.players for room in browser.rooms} == rooms

    wait_for(listed, browser)


def test_rooms_are_spread_listed_everywhere_and_reached_from_anywhere(cluster, store):
    first = cluster.servers[0]
    openers = []
    for room in ("a", "b", "c"):
        openers.append(cluster.join(first, "Ann", room))
        wait_for(lambda: store.load_of(cluster.holder(openers[-1])) == 1)
    assert {cluster.holder(player) for player in openers} == set(cluster.servers)
    for server in cluster.servers:
        assert cluster.holder(cluster.join(server, "Bo", "B")) is cluster.holder(openers[1])

    racers = [cluster.browse(server) for server in cluster.servers * 2]
    wait_for(lambda: all(racer.link.state is State.CONNECTED for racer in racers), *racers)
    for racer in racers:
        racer.join("Cy", "new")
    wait_for(lambda: all(len(racer.others) == 5 for racer in racers), *racers)
    for server in cluster.servers:
        wait_for_rooms(cluster.browse(server), {"a": 1, "b": 4, "c": 1, "new": 6})


def test_an_invite_leads_to_its_party_from_any_server_of_the_directory(cluster):
    owner = cluster.enter_context(
        connect(cluster.servers[0].address, "Ann", "Den", password="sesame", private=True)
    )
    invite = find_invite(owner.party.invite)
    for number, server in enumerate(cluster.servers, 1):
        fingerprint = Identity(server.home / "identity.pem").fingerprint
        there = replace(invite, addresses=(parse_address(server.address),), fingerprint=fingerprint)
        assert len(cluster.enter_context(connect(there.line, f"Guest {number}")).party.members) == 1 + number
        with pytest.raises(ConnectionError, match="private"):
            cluster.join(server, "Eve", "Den")
        wait_for_rooms(cluster.browse(server), {})


def permanent(names):
    return "".join(f'[[rooms]]\nname = "{name}"\n' for name in names)


@pytest.mark.parametrize("cluster", [(permanent("abc"), permanent("abcd"), permanent("abce"))], indirect=True)
def test_permanent_rooms_are_spread_and_stay_whole_when_redis_restarts(cluster, store):
    first, _, third = cluster.servers
    wait_for_rooms(cluster.browse(first), dict.fromkeys("abcde", 0))
    holders = {}
    for room in "abc":
        holders[room] = cluster.holder(cluster.join(first, "Ann", room))
        wait_for(lambda room=room: store.load_of(holders[room]) == 1)
    assert set(holders.values()) == set(cluster.servers)
    assert cluster.holder(cluster.join(first, "Ann", "e")) is third  # the only one that knows its rules

    store.kill()
    store.start()
    wait_for(
        lambda: all(
            store.load_of(s) and "directory up" in cluster.admin(s, "status") for s in cluster.servers
        )
    )
    for server in cluster.servers:
        assert {room: cluster.holder(cluster.join(server, "Bo", room)) for room in "abc"} == holders


def shared_by_release_1(address, reason):
    return b"\0" + msgpack.packb([address, reason, 0, 1790000000, False])


def test_bans_that_the_first_release_shared_hold_and_one_deleted_by_hand_stays_away(store, home):
    for address in ("127.0.0.1", "192.0.2.1"):
        store.client.hset("brawl:1:bans", address, shared_by_release_1(address, "spam"))
    file = home / "bans.toml"
    with brawl_server("--directory", store.url, env={"BRAWL_DIRECTORY_PASSWORD": PASSWORD}) as server:
        wait_for(file.exists)
        with pytest.raises(ConnectionError, match=r"for good \(spam"):
            connect(server.address)
        file.write_text("\n\n".join(part for part in file.read_text().split("\n\n") if "127.0" not in part))
        wait_for(lambda: msgpack.unpackb(store.client.hget("brawl:1:bans", "127.0.0.1")[1:])[4])
        with connect(server.address, "Eve"):
            assert "127.0" not in file.read_text() and "192.0.2.1" in admin("status")[1]


def test_the_directory_comes_back_after_a_failover(store, tmp_path):
    (folder := tmp_path / "replica").mkdir()
    with (
        running_redis(folder) as replica,
        moving_address(store.port) as name,
        brawl_server("--directory", name.url, env={"BRAWL_DIRECTORY_PASSWORD": PASSWORD}) as server,
    ):
        replica.client.replicaof("127.0.0.1", store.port)
        wait_for(lambda: replica.load_of(server) == 0)
        replica.client.replicaof("NO", "ONE")
        store.client.replicaof("127.0.0.1", replica.port)
        wait_for(lambda: "directory away" in admin("status")[1])
        admin("ban", "192.0.2.1")
        name.port = replica.port
        wait_for(lambda: replica.client.hexists("brawl:1:bans", "192.0.2.1"))
        with connect(server.address, "Ann"):
            wait_for(lambda: replica.load_of(server) == 1)
        assert "directory up" in admin("status")[1]


def test_a_server_starts_in_the_middle_of_a_failover(store, spare_port):
    store.client.config_set("replica-serve-stale-data", "no")
    store.client.replicaof("127.0.0.1", spare_port)
    with brawl_server("--directory", store.url, env={"BRAWL_DIRECTORY_PASSWORD": PASSWORD}) as server:
        store.client.replicaof("NO", "ONE")
        wait_for(lambda: store.load_of(server) == 0)


def test_a_reason_that_is_cleaned_here_is_not_written_back(store):
    """Or two servers whose Pythons know different characters would take turns for ever."""
    theirs = shared_by_release_1("192.0.2.1", "spam \U000e0000")
    store.client.hset("brawl:1:bans", "192.0.2.1", theirs)
    with brawl_server("--directory", store.url, env={"BRAWL_DIRECTORY_PASSWORD": PASSWORD}):
        wait_for(lambda: "'spam'" in admin("status")[1])
        admin("ban", "192.0.2.2")
        wait_for(lambda: store.client.hlen("brawl:1:bans") == 2)
    assert store.client.hget("brawl:1:bans", "192.0.2.1") == theirs


def test_two_servers_with_one_public_address_are_reported(store, tmp_path):
    flags, log = ("--directory", store.url, "--public-address=a.example:1"), tmp_path / "log"
    with log.open("a") as stderr, contextlib.ExitStack() as stack:
        for name in ("one", "two"):
            env = {"BRAWL_HOME": str(tmp_path / name), "BRAWL_DIRECTORY_PASSWORD": PASSWORD}
            stack.enter_context(brawl_server(*flags, env=env, stderr=stderr))
        wait_for(lambda: "another server is in the directory as a.example:1" in log.read_text())


def test_a_server_starts_while_redis_cannot_save(store, tmp_path):
    store.client.config_set("save", "3600 1")
    (tmp_path / "dump.rdb").mkdir()
    store.client.bgsave()
    wait_for(lambda: store.client.info()["rdb_last_bgsave_status"] == "err")
    with brawl_server("--directory", store.url, env={"BRAWL_DIRECTORY_PASSWORD": PASSWORD}) as server:
        assert "directory away" in admin("status")[1]
        store.client.config_set("save", "")
        wait_for(lambda: store.load_of(server) == 0)


def test_a_draining_server_sends_newcomers_on_and_bans_are_shared(cluster, store):
    first, second, third = cluster.servers
    ann = cluster.join(first, "Ann", "a")
    cluster.admin(first, "drain")
    wait_for(lambda: store.load_of(first) is None)
    bo = cluster.join(first, "Bo", "a")
    assert cluster.holder(ann) is first and cluster.holder(bo) is not first

    cluster.admin(second, "ban", "127.0.0.1", "cheating")
    wait_for(lambda: ann.failure and bo.failure, ann, bo)
    assert ann.failure.reason is bo.failure.reason is Reason.BANNED
    wait_for(lambda: "cheating" in cluster.status(third))
    cluster.admin(third, "unban", "127.0.0.1")
    wait_for(lambda: "cheating" not in cluster.status(second))
    assert cluster.join(second, "Bo", "a").in_match

    with (second.home / "bans.toml").open("a") as file:
        file.write(f'[[bans]]\naddress = "192.0.2.1"\nidentity = "{"e" * 32}"\nname = "Eve"\n')
    wait_for(lambda: f"identity {'e' * 32} of 'Eve'" in cluster.status(third))
    cluster.admin(third, "unban", "Eve")
    wait_for(lambda: "Eve" not in cluster.status(second))


def test_a_killed_servers_rooms_leave_the_list_and_its_players_are_offered_another(
    cluster, store, monkeypatch
):
    first, second, _ = cluster.servers
    ann, browser = cluster.join(first, "Ann", "a"), cluster.browse(second)
    wait_for_rooms(browser, {"a": 1})
    wait_for(lambda: ann.connection._sibling, ann)
    # The waits are cut short: for the lease to run out, and for the player to give up.
    monkeypatch.setattr("net.protocol.client.MOST_REFUSED_TRIES", 2)
    first.kill()
    first.wait()
    assert 0 < store.client.ttl(f"brawl:{VERSION}:server:{first.address}") <= LEASE < 9
    store.client.pexpire(f"brawl:{VERSION}:server:{first.address}", 1)
    wait_for_rooms(browser, {})
    assert wait_for(lambda: ann.alternative, ann) != first.address
    with ann.open_alternative() as again:
        again.join("Ann", "a")
        wait_for(lambda: again.in_match, again)


def test_a_room_can_be_joined_at_once_after_its_server_is_killed(cluster):
    first, second, _ = cluster.servers
    cluster.join(first, "Ann", "a")
    first.kill()
    first.wait()
    assert cluster.holder(cluster.join(second, "Bo", "a")) is not first


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGSTOP")
def test_matches_outlive_redis_and_the_list_and_the_bans_heal(cluster, store):
    first, second, third = cluster.servers
    ann, browser = cluster.join(first, "Ann", "a"), cluster.browse(third)
    store.process.send_signal(signal.SIGSTOP)  # worse than gone: every call waits
    ann.say("still here")
    wait_for(lambda: ann.chat, ann)
    assert cluster.holder(cluster.join(second, "Bo", "b")) is second
    cluster.admin(first, "ban", "10.0.0.1")
    store.kill()
    store.start()
    wait_for_rooms(browser, {"a": 1, "b": 1})
    assert cluster.holder(cluster.join(third, "Cy", "a")) is first and not ann.failure
    wait_for(lambda: "10.0.0.1" in cluster.status(third))


@pytest.mark.parametrize(("certified", "trusted"), [("localhost", True), ("other.example", False)])
def test_a_directory_over_tls_must_have_a_certificate_for_its_name(
    store, tmp_path, spare_port, certified, trusted
):
    authority, leaf, log = tmp_path / "authority.pem", tmp_path / "leaf.pem", tmp_path / "log"
    certify(leaf, certified, certify(authority, "authority"))
    port = spare_port
    store.kill()
    with store.config.open("a") as config:
        config.write(f"tls-port {port}\ntls-cert-file {leaf}\ntls-key-file {leaf}\ntls-auth-clients no\n")
    store.start()
    url, env = f"rediss://localhost:{port}/0?ssl_ca_certs={authority}", {"BRAWL_DIRECTORY_PASSWORD": PASSWORD}
    with log.open("w") as stderr, brawl_server("--directory", url, env=env, stderr=stderr) as server:
        wait_for(lambda: store.load_of(server) == 0 or "certificate is not valid for" in log.read_text())
        assert (store.load_of(server) == 0) is trusted


@pytest.mark.parametrize(
    ("given", "listening", "announced"),
    [
        ("a.example", "::", "a.example:9000"),
        ("a.example:1", "::", "a.example:1"),
        ("", "::", "127.0.0.1:9000"),
    ],
)
def test_the_address_that_players_are_sent_to(given, listening, announced):
    config = Config(directory="redis://127.0.0.1", public_address=given)
    assert str(_public_address(config, Address(listening, 9000))) == announced


@pytest.mark.parametrize(
    ("url", "advice"),
    [
        ("redis://:hunter2@127.0.0.1:{}", "BRAWL_DIRECTORY_PASSWORD"),
        ("http://127.0.0.1:{}/hunter2", "is not valid"),
        ("redis://127.0.0.1:{}", "check its URL and its password"),
    ],
)
def test_a_wrong_directory_is_one_sentence_without_the_secret(store, url, advice):
    env = os.environ | {"BRAWL_DIRECTORY_PASSWORD": "hunter2"}
    refused = brawl("serve", "--host=127.0.0.1", "--port=0", "--directory", url.format(store.port), env=env)
    assert refused.returncode == 1 and refused.stderr.count("\n") == 1
    assert advice in refused.stderr and "hunter2" not in refused.stderr
