"""A server's certificate and key."""

import datetime
import logging
import os
import ssl
import threading
from pathlib import Path
from typing import NamedTuple

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from net.errors import Failure, Reason
from net.files import save_atomically, stamp_of
from net.security.trust import SELF_SIGNED, fingerprint_of

_HEADER = b"net identity, version 1. Keep this file secret.\n"

log = logging.getLogger("net")


class _Loaded(NamedTuple):
    context: ssl.SSLContext
    fingerprint: str
    expires: datetime.datetime


class Identity:
    """Any thread may use it."""

    def __init__(self, certificate: Path, key: Path | None = None, *, renews: bool = True) -> None:
        """Load PEM files; the key may be in the certificate's. Raises Failure.

        If it `renews`, each use takes up the files as they are then, or else the last pair that loaded.
        """
        self.certificate = certificate
        self.key = key or certificate
        self._renews = renews
        self._lock = threading.Lock()
        self._stamp: object = stamp_of(self.certificate), stamp_of(self.key)
        self._loaded = _load(self.certificate, self.key)
        self._last_error = ""

    @classmethod
    def load_or_create(cls, path: Path) -> "Identity":
        """A self-made identity. It does not renew, since clients would take a new one for an impostor."""
        try:
            if not os.path.lexists(path):  # a link to a missing file may be to a disk that is not mounted
                save_atomically(path, _HEADER + _self_signed(), overwrite=False)
        except OSError as error:
            sentence = f"{path} cannot be written ({error.strerror}); choose another folder."
            raise Failure(Reason.STORAGE, sentence) from error
        return cls(path, renews=False)

    def context(self) -> ssl.SSLContext:
        """A renewal makes a new one, because reloading in place would ruin the old one on a bad key."""
        return self._current().context

    @property
    def fingerprint(self) -> str:
        return self._current().fingerprint

    @property
    def expires(self) -> datetime.datetime:
        return self._current().expires

    def _current(self) -> _Loaded:
        with self._lock:
            if self._renews and (stamp := (stamp_of(self.certificate), stamp_of(self.key))) != self._stamp:
                self._renew(stamp)
            return self._loaded

    def _renew(self, stamp: object) -> None:
        try:
            loaded = _load(self.certificate, self.key)
        except Failure as failure:  # as between the writing of the certificate and of its key
            if str(failure) != self._last_error:
                log.warning("the certificate in use is kept: %s", failure)
            self._last_error = str(failure)
            return
        if loaded.fingerprint != self._loaded.fingerprint:
            log.info("took up a new certificate, with the fingerprint %s", loaded.fingerprint)
        self._loaded, self._stamp, self._last_error = loaded, stamp, ""


def _load(certificate: Path, key: Path) -> _Loaded:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.minimum_version = ssl.TLSVersion.TLSv1_3
    context.num_tickets = 0  # sessions resume by our own token

    def refuse_passphrase() -> str:
        raise Failure(Reason.STORAGE, f"The key in {key} has a passphrase; give a copy without one.")

    try:
        for path, part in ((certificate, "certificate"), (key, "private key")):
            if f"{part.upper()}-----".encode() not in path.read_bytes():
                sentence = f"{path} holds no {part} in PEM form; restore it, or give the file that does."
                raise Failure(Reason.STORAGE, sentence)
        leaf = x509.load_pem_x509_certificates(certificate.read_bytes())[0]
        context.load_cert_chain(certificate, key, refuse_passphrase)
    except Failure:
        raise
    except (ssl.SSLError, ValueError, x509.InvalidVersion) as error:
        sentence = f"{certificate} and its key cannot be loaded ({error}); restore or replace them."
        raise Failure(Reason.STORAGE, sentence) from error
    except OSError as error:
        sentence = f"{error.filename or key} cannot be read ({error.strerror}); check its path and its owner."
        raise Failure(Reason.STORAGE, sentence) from error
    fingerprint = fingerprint_of(leaf.public_bytes(serialization.Encoding.DER))
    return _Loaded(context, fingerprint, leaf.not_valid_after_utc)


def _self_signed() -> bytes:
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, SELF_SIGNED)])
    # Clients go by the fingerprint, so the dates mean nothing.
    start = datetime.datetime(2020, 1, 1, tzinfo=datetime.UTC)
    builder = x509.CertificateBuilder(
        name, name, key.public_key(), x509.random_serial_number(), start, start.replace(year=9999)
    )
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return builder.sign(key, hashes.SHA256()).public_bytes(pem) + secret
