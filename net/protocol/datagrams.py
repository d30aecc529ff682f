"""Encrypted datagrams. Each has a counter, and a sliding replay window (as in DTLS) accepts it only once.

label       4 bytes, from clients only: tells the server whose key to try
counter     5 bytes, big-endian, from 0 for each key
ciphertext  the payload under AES-128-GCM, then its 16-byte tag; the nonce is the counter in 12 bytes
"""

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

LARGEST_DATAGRAM = 1200  # fits the smallest IPv6 path, with room for a tunnel
LABEL_BYTES = 4
LARGEST_PAYLOAD = LARGEST_DATAGRAM - LABEL_BYTES - 5 - 16
REKEY_AFTER = 2**32  # datagrams under one key, after which the client reconnects for a fresh one
REPLAY_WINDOW = 256  # how far out of order a datagram may come

_WINDOW_MASK = (1 << REPLAY_WINDOW) - 1
_NONCE_PADDING = bytes(7)


class Encryptor:
    __slots__ = ("_cipher", "_label", "counter")

    def __init__(self, key: bytes, label: bytes = b"") -> None:
        self._cipher = AESGCM(key)
        self._label = label
        self.counter = 0

    def encrypt(self, payload: bytes) -> bytes:
        counter = self.counter.to_bytes(5)  # overflows rather than repeat a nonce
        self.counter += 1
        datagram = counter + self._cipher.encrypt(_NONCE_PADDING + counter, payload, None)
        return self._label + datagram if self._label else datagram


class Decryptor:
    """Decrypts each authentic datagram once, and notices which have not come."""

    __slots__ = ("_cipher", "_missing", "newest", "was_newest")

    def __init__(self, key: bytes) -> None:
        self._cipher = AESGCM(key)
        self.newest = -1
        self.was_newest = False  # of the datagram decrypted last
        self._missing = 0  # bit n is set if the datagram n before the newest has not come

    def decrypt(self, datagram: bytes) -> bytes | None:
        header = datagram[:5]
        ahead = int.from_bytes(header) - self.newest
        if len(header) < 5 or (ahead <= 0 and not self._missing >> -ahead & 1):
            return None
        try:
            payload = self._cipher.decrypt(_NONCE_PADDING + header, datagram[5:], None)
        except InvalidTag:
            return None
        self.was_newest = ahead > 0
        if ahead <= 0:
            self._missing ^= 1 << -ahead
            return payload
        self.newest += ahead
        if ahead > 1 or self._missing:
            shift = min(ahead, REPLAY_WINDOW)
            self._missing = (self._missing << shift | (1 << shift) - 2) & _WINDOW_MASK
        return payload

    @property
    def loss(self) -> float:
        """The share of recent datagrams that have not come."""
        return self._missing.bit_count() / min(self.newest + 1, REPLAY_WINDOW) if self._missing else 0.0
