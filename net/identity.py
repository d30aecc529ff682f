"""A server's certificate and key."""

import datetime
import os
import ssl
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from net.errors import Failure, Reason
from net.files import save_atomically
from net.trust import fingerprint_of

_HEADER = b"net identity, version 1. Keep this file secret.\n"


class Identity:
    def __init__(self, certificate: Path, key: Path | None = None) -> None:
        """Load PEM files; the key may be in the certificate's. Raises Failure."""
        self.context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self.context.minimum_version = ssl.TLSVersion.TLSv1_3
        self.context.num_tickets = 0  # sessions resume by our own token
        key = key or certificate

        def refuse_passphrase() -> str:
            raise Failure(Reason.STORAGE, f"The key in {key} has a passphrase; give a copy without one.")

        try:
            for path, part in ((certificate, "certificate"), (key, "private key")):
                if f"{part.upper()}-----".encode() not in path.read_bytes():
                    sentence = f"{path} holds no {part} in PEM form; restore it, or give the file that does."
                    raise Failure(Reason.STORAGE, sentence)
            leaf = x509.load_pem_x509_certificates(certificate.read_bytes())[0]
            self.context.load_cert_chain(certificate, key, refuse_passphrase)
        except Failure:
            raise
        except (ssl.SSLError, ValueError) as error:
            raise Failure(
                Reason.STORAGE,
                f"{certificate} and its key cannot be loaded ({error}); restore or replace them.",
            ) from error
        except OSError as error:
            sentence = f"{error.filename} cannot be read ({error.strerror}); check its path and its owner."
            raise Failure(Reason.STORAGE, sentence) from error
        self.expires = leaf.not_valid_after_utc
        self.fingerprint = fingerprint_of(leaf.public_bytes(serialization.Encoding.DER))

    @classmethod
    def load_or_create(cls, path: Path) -> "Identity":
        try:
            if not os.path.lexists(path):
                save_atomically(path, _HEADER + _self_signed(), overwrite=False)
        except OSError as error:
            raise Failure(
                Reason.STORAGE, f"{path} cannot be written ({error.strerror}); choose another folder."
            ) from error
        return cls(path)


def _self_signed() -> bytes:
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "self-signed")])
    # Clients go by the fingerprint, so the dates mean nothing.
    start = datetime.datetime(2020, 1, 1, tzinfo=datetime.UTC)
    builder = x509.CertificateBuilder(
        name, name, key.public_key(), x509.random_serial_number(), start, start.replace(year=9999)
    )
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return builder.sign(key, hashes.SHA256()).public_bytes(pem) + secret
