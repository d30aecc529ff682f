"""Whether to believe a server's certificate.

Most game servers have no certificate from an authority. So a client remembers the fingerprint that it first
saw and refuses any other, as SSH does; this is trust on first use. A pin or an authority takes precedence.
"""

import contextlib
import hashlib
import os
import re
import ssl

from net.errors import Failure, FingerprintChanged
from net.protocol.questions import Answer, ContextNeeded, Question, SystemCheck
from net.security.known_hosts import KnownHosts

# Stored in place of a fingerprint: such a certificate can be renewed, but not swapped for a self-made one.
SYSTEM = "system"
SELF_SIGNED = "self-signed"  # the subject and the issuer of the certificates that we make


def fingerprint_of(certificate: bytes) -> str:
    return hashlib.sha256(certificate).hexdigest()


class Trust:
    """Answers a core's questions about one server, over all the connections of one or several sessions."""

    def __init__(
        self, server: str, known: KnownHosts | None, pin: str | None = None, expected: str | None = None
    ) -> None:
        """`pin` is the only fingerprint to accept. `expected` stands in for a remembered one if there is
        none. Neither is ever stored."""
        self._server = server
        self._known = known
        self._pin = re.sub(r"[\s:]", "", pin).lower() if pin else None  # as the game or OpenSSL shows it
        self._expected = expected
        self.fingerprint = ""  # of the certificate that was accepted last
        self._system_trusted = False  # whether the system trusted that certificate

    @property
    def credential(self) -> str:
        """What the server has proved: its name if an authority vouches for it, and else its fingerprint."""
        return self._server if self._system_trusted else self.fingerprint

    def answer(self, question: Question) -> Answer:
        """May read and write files."""
        if isinstance(question, ContextNeeded):
            return self.context(question.check)
        try:
            return self.accepts(question.certificate, question.check)
        except Failure as failure:
            return failure

    def context(self, check: SystemCheck) -> ssl.SSLContext:
        context: ssl.SSLContext
        if check.enforced:
            import truststore  # only a certificate from an authority needs it

            # On macOS and Windows it checks at the end of `do_handshake`, and raises as OpenSSL would.
            context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
            if os.environ.keys() & {"SSL_CERT_FILE", "SSL_CERT_DIR"}:  # which it would ignore on those two
                context.set_default_verify_paths()
        else:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
            context.check_hostname, context.verify_mode = False, ssl.CERT_NONE  # `accepts` checks instead
        context.minimum_version = ssl.TLSVersion.TLSv1_3
        return context

    def accepts(self, certificate: bytes, check: SystemCheck) -> bool:
        offered = fingerprint_of(certificate)
        if offered == self.fingerprint:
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
        self.fingerprint, self._system_trusted = offered, check.enforced
        return True

    def _remember_authority(self) -> None:
        if self._known and self._pin is None and (remembered := self._known.get(self._server)) != SYSTEM:
            # A full disk need not keep a known server's players out; the next visit tries again.
            with contextlib.suppress(Failure) if remembered else contextlib.nullcontext():
                self._known.remember(self._server, SYSTEM)

    def _require_known(self, offered: str, objection: str) -> None:
        known = self._known
        remembered = known.get(self._server) if known else None
        earlier = SYSTEM if self._system_trusted else self.fingerprint
        wanted = earlier or remembered or self._pin or self._expected
        if known and not wanted:
            wanted = remembered = known.remember(self._server, offered, replace=False)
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
