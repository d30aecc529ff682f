"""Which servers a client believes, and what it remembers of them."""

import contextlib
import os
import socket
import ssl
import sys
from dataclasses import dataclass, replace

import pytest
from truststore import _api

from net import Connected, Failed, Failure, KnownHosts, Limits, NetManager, Plain, Reason
from net.identity import Identity
from net.protocol.server import ServerCore
from net.security.trust import SystemCheck, Trust
from tests.support.certificates import certify
from tests.support.chatter import WIRE, Note, Recorder, listen
from tests.support.disks import room_for
from tests.support.live import net_server
from tests.support.network import Network, identity

FAR = "far.example:1"
CHANGED = Reason.FINGERPRINT_CHANGED


@pytest.fixture
def known(tmp_path):
    return KnownHosts(tmp_path / "known.txt")


@pytest.fixture
def issue(tmp_path, monkeypatch):
    """Issues certificates for FAR, each over the last, from an authority that the system trusts."""
    authority = certify(tmp_path / "authority.pem", "authority")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))

    def issue(name="far.example"):
        certify(tmp_path / "leaf.pem", name, authority)
        return Identity(tmp_path / "leaf.pem")

    return issue


@dataclass
class Attempt:
    keys: Identity
    known: KnownHosts | None = None
    pin: str | None = None
    expected: str | None = None
    address: str = FAR

    def __post_init__(self):
        self.network, self.handler = Network(), Recorder()
        self.network.server = ServerCore(WIRE, self.handler, self.keys.context, Limits(), self.network.now)
        self.host = self.network.client(WIRE, known_hosts=self.known)
        self.net = self.host.net
        self.heard = heard = listen(self.net)
        self.network.tickers.append(self.net.update)
        self.net.connect(self.address, self.pin, expected=self.expected)
        self.network.run_until(lambda: heard[Connected] or heard[Failed])
        self.failure = heard[Failed][0].failure if heard[Failed] else None
        self.reason = self.failure and self.failure.reason
        assert bool(self.handler.peers) == bool(self.net.server_credential) == (not self.failure)

    def reconnects(self):
        before = len(self.heard[Connected])
        self.host.cut()
        self.network.run_until(lambda: self.heard[Connected][before:] or self.net.state == "disconnected")
        return self.net.state == "connected"


def test_by_default_a_server_is_remembered_and_an_impostor_refused():
    assert not Attempt(identity()).failure and not Attempt(identity()).failure
    impostor = Attempt(identity("other"))
    assert impostor.reason is CHANGED and os.environ["NET_KNOWN_HOSTS"] in str(impostor.failure)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems' folders cannot be moved for a test")
def test_the_default_file_is_in_the_users_data_folder(tmp_path, monkeypatch):
    monkeypatch.delenv("NET_KNOWN_HOSTS")
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    monkeypatch.setattr(socket, "create_connection", lambda *_, **__: line)
    with net_server(WIRE, Recorder()) as server, NetManager(WIRE) as net, socket.socket() as line:
        line.connect(server.address)
        net.connect(FAR)
        net.send(Note(1))
        assert net.receive() == Note(1)
        net.close()
    assert KnownHosts(tmp_path / "chatter" / "known_hosts.txt").get(FAR) == identity().fingerprint


@pytest.mark.parametrize("address", ["localhost:1", "127.0.0.1:1", "[::1]:1"])
def test_by_default_loopback_is_not_remembered(address):
    assert not any(Attempt(identity(name), address=address).failure for name in ("server", "other"))
    assert not KnownHosts.default(WIRE.name).path.exists()


def test_a_wrong_pin_is_refused_whoever_vouches_for_the_server(known, issue):
    for keys in (identity(), issue()):
        assert not Attempt(keys, known).failure
        for pin in (identity("other").fingerprint, "system", " "):
            assert Attempt(keys, known, pin).reason is Attempt(keys, None, pin).reason is CHANGED
        assert not Attempt(keys, known, keys.fingerprint).failure


def test_a_pin_can_be_typed_as_it_is_shown_and_outranks_the_default_file():
    Attempt(identity("other"))
    digest = bytes.fromhex(identity().fingerprint)
    for pin in (digest.hex(":").upper(), digest.hex(" ", 4) + "\n"):
        assert not Attempt(identity(), pin=pin).failure
    assert KnownHosts.default(WIRE.name).get(FAR) == identity("other").fingerprint


def test_a_pin_is_never_ignored_on_a_wire_without_certificates():
    net = Network().client(replace(WIRE, plain=Plain())).net
    net.connect(FAR, identity().fingerprint)
    with pytest.raises(Failure, match="no certificate"):
        assert net.state == "disconnected"
        net.receive()


def test_an_expected_fingerprint_yields_to_memory_and_to_an_authority(known, issue):
    right, stale = identity().fingerprint, identity("other").fingerprint
    assert Attempt(identity(), known, expected=stale).reason is CHANGED
    assert not Attempt(identity(), known, expected=right).failure and not known.get(FAR)
    known.remember(FAR, right)
    assert not Attempt(identity(), known, expected=stale).failure
    assert Attempt(identity("other"), known, expected=stale).reason is CHANGED
    assert not Attempt(issue(), known, expected=stale).failure


def test_a_self_made_key_is_refused_once_the_server_has_moved_to_an_authority(known, issue):
    assert not Attempt(identity(), known).failure
    assert not Attempt(issue(), known).failure
    assert Attempt(identity(), known).reason is CHANGED
    assert not Attempt(issue(), known).failure and known.path.read_text().count("system") == 1


def test_a_full_disk_stops_a_first_visit_but_not_a_move_to_an_authority(known, issue):
    self_made, issued = identity(), issue()
    with room_for(20):
        assert Attempt(self_made, known).reason is Reason.STORAGE
    assert not Attempt(self_made, known).failure
    with room_for(20):
        assert not Attempt(issued, known).failure


def test_the_credential_is_the_same_by_every_route_and_outlasts_a_renewal(known, issue):
    keys = issue()
    known.remember(FAR, keys.fingerprint)  # as on a system that had no roots then
    routes = [{"known": known}, {"pin": keys.fingerprint}, {"expected": keys.fingerprint}]
    assert [Attempt(keys, **route).net.server_credential for route in routes] == [FAR] * 3
    assert Attempt(issue(), known).net.server_credential == FAR


def test_a_certificate_for_another_name_proves_only_its_fingerprint(known, issue):
    keys = issue("elsewhere.example")
    assert Attempt(keys, known).net.server_credential == known.get(FAR) == keys.fingerprint


def test_a_session_resumes_across_a_renewal_unless_it_is_pinned(known, issue):
    keys = issue()
    free, pinned = Attempt(keys, known), Attempt(keys, pin=keys.fingerprint)
    issue()
    assert free.reconnects() and not pinned.reconnects()
    certify(keys.certificate, "far.example")  # self-made
    known.path.unlink()
    assert not free.reconnects()


def test_one_connections_check_does_not_vouch_for_anothers(issue):
    """The load tool's connections share one Trust."""
    certificate = ssl.PEM_cert_to_DER_cert(issue().certificate.read_text().partition("-----BEGIN PRI")[0])
    trust = Trust(FAR, None)
    assert [trust.accepts(certificate, SystemCheck()) for _ in range(2)] == [False, False]
    assert not trust.credential


def test_where_python_has_no_roots_the_system_itself_is_asked(known, issue, monkeypatch):
    """As truststore works on macOS and Windows: OpenSSL checks nothing, and the system judges afterwards."""

    @contextlib.contextmanager
    def without_openssl(context):
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
        yield
        context.check_hostname = True

    def judge(context, chain, server_hostname):
        assert server_hostname == "far.example" and len(chain) == 1
        if revoked:
            error = ssl.SSLCertVerificationError("revoked")
            error.verify_message = "revoked"
            raise error

    monkeypatch.delenv("SSL_CERT_FILE")
    monkeypatch.setattr(_api, "_configure_context", without_openssl)
    monkeypatch.setattr(_api, "_verify_peercerts_impl", judge)
    revoked = False
    assert not Attempt(issue(), known).failure and not Attempt(issue(), known).failure
    revoked = True
    assert "(revoked)" in Attempt(issue(), known).failure.objection
