"""A server's identity: its own, or one from an authority."""

import os
import re
import subprocess
import sys

import pytest
from cryptography.hazmat.primitives import serialization

from game import connect
from game.common.files import FileError
from game.server.operations.maintenance import certificate_watch
from game.server.operations.secret_files import read_secret
from net import Failure
from net.identity import Identity
from tests.support.certificates import certify
from tests.support.live import PATIENCE, brawl, brawl_server
from tests.support.operator import secret_file

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs permission bits")


@posix_only
def test_a_certificate_of_ones_own(tmp_path, home):
    identity = Identity.load_or_create(tmp_path / "both.pem")
    certificate, mark, key = (tmp_path / "both.pem").read_text().partition("-----BEGIN PRIVATE")
    (tmp_path / "chain.pem").write_text(certificate)
    secret_file(tmp_path / "key.pem", mark + key)
    (config := tmp_path / "server.toml").write_text('certificate = "chain.pem"\nkey = "key.pem"\n')
    with brawl_server("--config", config) as server:
        connect(server.address, fingerprint=identity.fingerprint).close()
    assert not (home / "identity.pem").exists()
    (tmp_path / "key.pem").chmod(0o644)
    refused = brawl("serve", "--host=127.0.0.1", "--port=0", "--config", config)
    assert refused.returncode == 1 and re.fullmatch(r".*key\.pem: .* chmod 600 on it\n", refused.stderr)


@posix_only
def test_an_identity_that_was_restored_for_all_to_read_is_closed_again(home):
    identity = Identity.load_or_create(home / "identity.pem")
    (home / "identity.pem").chmod(0o644)
    with brawl_server() as server:
        connect(server.address, fingerprint=identity.fingerprint).close()
    assert (home / "identity.pem").stat().st_mode & 0o777 == 0o600


def test_a_key_that_is_no_use_is_named_with_the_cause(tmp_path):
    _, key = certify(both := tmp_path / "both.pem", "localhost")
    (chain := tmp_path / "chain.pem").write_text(both.read_text().partition("-----BEGIN PRIVATE")[0])
    locked = serialization.BestAvailableEncryption(b"sesame")
    pem = key.private_bytes(serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, locked)
    (tmp_path / "locked.pem").write_bytes(pem)
    certify(tmp_path / "other.pem", "localhost")
    for name, cause in [
        ("chain.pem", r"chain\.pem holds no private key"),
        ("locked.pem", r"locked\.pem has a passphrase"),
        ("absent.pem", r"absent\.pem cannot be read"),
        ("other.pem", "key values mismatch"),
    ]:
        with pytest.raises(Failure, match=cause):
            Identity(chain, tmp_path / name)
    with pytest.raises(Failure, match=r"locked\.pem holds no certificate"):
        Identity(tmp_path / "locked.pem", chain)


def test_the_host_and_the_players_are_told_of_an_expiry(tmp_path, monkeypatch):
    authority = certify(tmp_path / "authority.pem", "authority")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    (config := tmp_path / "server.toml").write_text('certificate = "leaf.pem"')
    port, warnings, refusals = 0, [], []
    for days_left in (60, 5, -1):
        certify(secret_file(tmp_path / "leaf.pem", ""), "localhost", authority, days_left)
        with brawl_server("--config", config, f"--port={port}", stderr=subprocess.PIPE) as server:
            port = server.address.rpartition(":")[2]
            try:
                connect(f"localhost:{port}").close()
            except Failure as failure:
                refusals.append((days_left, failure.objection))
            server.terminate()
            warnings += re.findall(r"(\w+) the certificate (\w+)", server.communicate(timeout=PATIENCE)[1])
    assert warnings == [("WARNING", "expires"), ("ERROR", "expired")]
    assert refusals == [(-1, "This system does not trust its certificate (certificate has expired).")]


def test_a_running_server_takes_up_a_renewal_and_still_obeys_its_admin(tmp_path, monkeypatch):
    authority = certify(tmp_path / "authority.pem", "authority")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    (config := tmp_path / "server.toml").write_text('certificate = "leaf.pem"')
    certify(leaf := secret_file(tmp_path / "leaf.pem", ""), "localhost", authority)
    with brawl_server("--config", config) as server:
        address = f"localhost:{server.address.rpartition(':')[2]}"
        with connect(address, "Ann") as ann:
            certify(leaf, "localhost", authority)
            connect(address, "Bob", fingerprint=Identity(leaf).fingerprint).close()
            connect(address, "Cy").close()
            assert "Ann" in brawl("admin", "status").stdout
            ann.update()
            assert not ann.failure


@posix_only
def test_a_renewed_certificate_is_inspected_once(tmp_path, caplog):
    certify(leaf := secret_file(tmp_path / "leaf.pem", ""), "localhost")
    watch = certificate_watch(Identity(leaf))
    watch()
    assert not caplog.text
    certify(leaf, "localhost", days_left=3)
    leaf.chmod(0o644)
    watch()
    watch()
    assert caplog.text.count("certificate expires") == caplog.text.count("chmod 600") == 1


@posix_only
def test_a_secret_on_a_disk_without_permissions_gets_advice_that_works(tmp_path, monkeypatch):
    (secret := secret_file(tmp_path / "secret.txt", "sesame")).chmod(0o755)
    monkeypatch.setattr(os, "fstat", lambda _: secret.stat())  # every file has the mode of the mount
    with pytest.raises(FileError, match="another disk"):
        read_secret(secret)
