"""Whether to believe a server's certificate: remembered on first use, as SSH does."""

import re
import ssl
from pathlib import Path

from cryptography.hazmat.primitives import hashes

from net.errors import Failure, FingerprintChanged, Reason

# Stored in place of a fingerprint: such a certificate can be renewed, but not swapped for a self-made one.
SYSTEM = "system"

_VERSION = "version 1"
_ENTRY = re.compile(rf"(\S+:\d+) ([0-9a-f]{{64}}|{SYSTEM})")


def fingerprint_of(certificate: bytes) -> str:
    digest = hashes.Hash(hashes.SHA256())
    digest.update(certificate)
    return digest.finalize().hex()


class KnownHosts:
    """A text file of `host:port fingerprint` lines, of which the last for a server counts.

    It is only ever appended to, so that several processes can share it.
    """

    def __init__(self, path: Path) -> None:
        self.path = path

    def get(self, server: str) -> str | None:
        found = None
        for number, written in enumerate(self._read().split("\n"), 1):
            line = " ".join(written.lower().split())
            if entry := _ENTRY.fullmatch(line):
                found = entry[2] if entry[1] == server.lower() else found
            elif line and line != _VERSION and not line.startswith("#"):
                raise Failure(
                    Reason.STORAGE,
                    f"Line {number} of {self.path} is damaged or too new; mend or remove that line.",
                )
        return found

    def remember(self, server: str, fingerprint: str) -> None:
        text = self._read()
        lead = f"{_VERSION}\n" if not text else "" if text.endswith("\n") else "\n"
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with self.path.open("a", encoding="utf-8") as file:
                file.write(f"{lead}{server} {fingerprint}\n")
        except OSError as error:
            raise self._unusable(error) from error

    def _read(self) -> str:
        try:
            return self.path.read_text(encoding="utf-8-sig")
        except FileNotFoundError:
            return ""
        except (OSError, UnicodeDecodeError) as error:
            raise self._unusable(error) from error

    def _unusable(self, error: Exception) -> Failure:
        return Failure(Reason.STORAGE, f"{self.path} cannot be used ({error}); mend it or move it away.")


class Trust:
    """The checks for one server, over all the connections of one session."""

    def __init__(self, server: str, known: KnownHosts | None, expected: str | None = None) -> None:
        """`expected` is a fingerprint that someone trusted has handed over. It is never stored."""
        self._server = server
        self._known = known
        self._expected = expected
        self._ask_system: bool | None = None  # None until the system has had its turn
        self._objection = ""  # the system's
        self.fingerprint: str | None = None

    @property
    def credential(self) -> str:
        """What the server has proved: its name if an authority vouches for it, and else its fingerprint."""
        return self._server if self._ask_system else self.fingerprint or ""

    def context(self) -> ssl.SSLContext:
        if self._ask_system:
            context = ssl.create_default_context()
        else:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
            context.check_hostname, context.verify_mode = False, ssl.CERT_NONE  # `accepts` checks instead
        context.minimum_version = ssl.TLSVersion.TLSv1_3
        return context

    def system_refused(self, objection: str) -> None:
        self._ask_system, self._objection = False, objection

    def accepts(self, certificate: bytes) -> bool:
        """False means: connect again, and this time let the system check the certificate. Raises Failure."""
        offered = fingerprint_of(certificate)
        remembered = self._known.get(self._server) if self._known else None
        wanted = self.fingerprint or remembered or self._expected
        if offered != wanted and not self._ask_system:
            if self._ask_system is None and _has_an_issuer(certificate):
                self._ask_system = True
                return False
            if wanted:
                where = f"remove its lines from {self._known.path}" if self._known else "connect anew"
                advice = f"if its host confirms that, {where}"
                raise FingerprintChanged(self._server, wanted, offered, advice, self._objection)
        if self._known and not wanted:
            self._known.remember(self._server, SYSTEM if self._ask_system else offered)
        self.fingerprint = offered
        return True


def _has_an_issuer(certificate: bytes) -> bool:
    from cryptography import x509  # slow to import, and needed only on meeting a new certificate

    try:
        parsed = x509.load_der_x509_certificate(certificate)
        return parsed.issuer != parsed.subject
    except (ValueError, x509.InvalidVersion):
        return False
