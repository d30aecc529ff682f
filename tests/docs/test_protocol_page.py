"""docs/protocol.md is true, and enough to write a client from."""

import hashlib
import socket
import ssl
import typing
from pathlib import Path

import msgpack
import pytest
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from game.messages import FromClient, FromServer
from game.sim.facts import Fact
from game.sim.orders import Order
from net.protocol.control import Control
from tests.support.live import brawl_server

PAGE = (Path(__file__).parents[2] / "docs" / "protocol.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("kind", typing.get_args(Control | FromClient | FromServer | Order | Fact))
def test_every_message_is_listed_with_its_id_and_fields(kind):
    fields = ", ".join(kind.__struct_fields__)
    assert f"| {kind.TYPE_ID} | {kind.__name__}{'' if kind.RELIABLE else ' (U)'} | {fields} |" in PAGE


def test_a_client_written_from_the_page_can_play():
    def send(type_id, *fields):
        payload = bytes([type_id]) + msgpack.packb(fields)
        tls.sendall(len(payload).to_bytes(4) + payload)

    def read(type_id):
        while (payload := frames.read(int.from_bytes(frames.read(4))))[0] != type_id:
            pass
        return msgpack.unpackb(payload[1:])

    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    with brawl_server("--mode", "classic") as server, socket.socket(type=socket.SOCK_DGRAM) as udp:
        address = "127.0.0.1", int(server.address.rpartition(":")[2])
        tcp = socket.create_connection(address, 30)
        assert tcp.recv(8, socket.MSG_WAITALL) == b"brawl 2\n"
        with context.wrap_socket(tcp) as tls, tls.makefile("rb") as frames:
            assert hashlib.sha256(tls.getpeercert(binary_form=True)).hexdigest() in server.stdout.readline()
            send(240, 2)
            _, _, _, label, client_key, server_key, _ = read(242)
            send(0, "", b"", b"")
            send(2, "main", "Reader", 0, 0, False, "", False, True)
            _, me, _ = read(17)
            _, _, next_fact, _ = read(20)
            send(3, next_fact, False, 0, [[0, 0, [256, 512]]])
            while not (walks := [fact for fact in read(19)[1] if fact[0] == 0]):
                pass
            assert walks[0][2:] == [me, [256, 512]]

            beat = bytes([245]) + msgpack.packb([12.5, 0.0, 2, 2, 0, b"", b""])
            udp.settimeout(30)
            udp.sendto(label + bytes(5) + AESGCM(client_key).encrypt(bytes(12), beat, None), address)
            answer = udp.recv(1200)
            payload = AESGCM(server_key).decrypt(bytes(7) + answer[:5], answer[5:], None)
            assert (payload[0], msgpack.unpackb(payload[1:])[1]) == (245, pytest.approx(12.75, abs=0.25))
            *_, nonce, padding = msgpack.unpackb(payload[1:])
            assert len(nonce) == 8 and len(padding) > 1100
