"""Whether to believe a server's certificate: by a pin, by an authority, or from first use, as SSH does."""

import contextlib
import os
import re
import ssl
from dataclasses import dataclass

from cryptography.hazmat.primitives import hashes

from net.errors import Failure, FingerprintChanged
from net.security.known_hosts import KnownHosts

# Stored in place of a fingerprint: such a certificate can be renewed, but not swapped for a self-made one.
SYSTEM = "system"
SELF_SIGNED = "self-signed"  # the subject and the issuer of the certificates that we make


def fingerprint_of(certificate: bytes) -> str:
    digest = hashes.Hash(hashes.SHA256())
    digest.update(certificate)
    return digest.finalize().hex()


@dataclass(frozen=True)
class SystemCheck:
    """The system's part in one handshake. With neither field set, the system has not been asked."""

    enforced: bool = False  # the handshake completes only if the system trusts the certificate for this name
    objection: str = ""  # why the system refused the handshake before this one

    def context(self) -> ssl.SSLContext:
        context: ssl.SSLContext
        if self.enforced:
            import truststore  # only a certificate from an authority needs it

            # On macOS and Windows it checks at the end of `do_handshake`, and raises as OpenSSL would.
            context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
            if os.environ.keys() & {"SSL_CERT_FILE", "SSL_CERT_DIR"}:  # which it would ignore on those two
                context.set_default_verify_paths()
        else:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
            context.check_hostname, context.verify_mode = False, ssl.CERT_NONE  # `Trust` checks instead
        context.minimum_version = ssl.TLSVersion.TLSv1_3
        return context


class Trust:
    """The checks for one server, over all the connections of one session or of several at once."""

    def __init__(
        self, server: str, known: KnownHosts | None, pin: str | None = None, expected: str | None = None
    ) -> None:
        """`pin` is the only fingerprint to accept. `expected` stands in for a remembered one if there is
        none. Neither is ever stored."""
        self._server = server
        self._known = known
        self._pin = re.sub(r"[\s:]", "", pin).lower() if pin else None  # as the game or OpenSSL shows it
        self._expected = expected
        self._accepted: str | None = None  # the fingerprint of the latest connection
        self._system_trusted = False  # whether the system trusted that certificate

    @property
    def credential(self) -> str:
        """What the server has proved: its name if an authority vouches for it, and else its fingerprint."""
        return self._server if self._system_trusted else self._accepted or ""

    def accepts(self, certificate: bytes, check: SystemCheck) -> bool:
        """False means: connect again, and this time let the system check the certificate. Raises Failure."""
        offered = fingerprint_of(certificate)
        if offered == self._accepted:
            return True
        if self._pin is not None and offered != self._pin:
            advice = "if its host confirms that, connect with the new one"
            raise FingerprintChanged(self._server, self._pin, offered, advice)
        # Even a familiar certificate goes to the system, so that the credential is the same by every route.
        if not (check.enforced or check.objection) and _has_an_issuer(certificate):
            return False
        if check.enforced:
            self._remember_authority()
        else:
            self._require_known(offered, check.objection)
        self._accepted, self._system_trusted = offered, check.enforced
        return True

    def _remember_authority(self) -> None:
        if self._known and self._pin is None and (remembered := self._known.get(self._server)) != SYSTEM:
            # A full disk need not keep a known server's players out; the next visit tries again.
            with contextlib.suppress(Failure) if remembered else contextlib.nullcontext():
                self._known.remember(self._server, SYSTEM)

    def _require_known(self, offered: str, objection: str) -> None:
        known = self._known
        remembered = known.get(self._server) if known else None
        wanted = (
            (SYSTEM if self._system_trusted else self._accepted) or remembered or self._pin or self._expected
        )
        if known and not wanted:
            wanted = remembered = known.remember_if_new(self._server, offered)
        if wanted and wanted != offered:
            remedy = f"remove its lines from {known.path}" if known and remembered else "connect anew"
            advice = f"if its host confirms that, {remedy}"
            raise FingerprintChanged(self._server, wanted, offered, advice, objection)


def _has_an_issuer(certificate: bytes) -> bool:
    # Our own name with its length, as subject and as issuer. Seeing that spares most clients a slow import.
    if certificate.count(bytes([len(SELF_SIGNED)]) + SELF_SIGNED.encode()) == 2:
        return False
    from cryptography import x509

    try:
        parsed = x509.load_der_x509_certificate(certificate)
        return parsed.issuer != parsed.subject
    except (ValueError, x509.InvalidVersion):
        return False
