"""An exception that nobody expected, on a client's network thread."""

import socket
from dataclasses import replace

import pytest

from net import Closed, Failed, Failure, NetManager, Plain, Reason, State
from net.protocol.client import ClientCore
from net.shells.client_sockets import ClientSockets
from tests.support.chatter import WIRE, Blip, Note, Recorder, listen
from tests.support.live import PATIENCE, net_server, wait_for


class Brittle:
    def __init__(self, error):
        self.error = error
        self.encode = WIRE.codec.encode

    def decode(self, payload):
        if (message := WIRE.codec.decode(payload)).number == 13:
            raise self.error
        return message


@pytest.mark.parametrize(
    "kind, error", [(Note, KeyError("odd")), (Blip, OSError("odd")), (Note, SystemExit("odd"))]
)
@pytest.mark.usefixtures("errors_expected")
def test_a_codec_that_raises_ends_the_connection_and_frees_the_seat(kind, error):
    handler = Recorder()
    with net_server(WIRE, handler) as server, NetManager(replace(WIRE, codec=Brittle(error))) as net:
        heard = listen(net)
        net.connect(str(server.address))
        wait_for(lambda: net.link.transport == "udp")
        net.send(kind(13))
        failure = wait_for(lambda: heard[Closed], net)[0].failure
        assert type(error).__name__ in str(failure) and "odd" in str(failure) and failure.__cause__ is error
        assert failure.reason is Reason.INTERNAL
        assert net.state is State.DISCONNECTED and not net.send(Note(1))
        wait_for(lambda: handler.peers[0].ended)
        net.connect(str(server.address))
        net.send(Note(2))
        assert net.receive() == Note(2)


@pytest.mark.parametrize(
    "owner, name",
    [
        (socket, "create_connection"),
        (ClientSockets, "adopt"),
        (ClientSockets, "write"),
        (ClientCore, "advance"),
    ],
)
@pytest.mark.usefixtures("errors_expected")
def test_an_error_before_the_connection_is_up_is_a_failure_too(owner, name, monkeypatch):
    monkeypatch.setattr(owner, name, lambda *_, **__: 1 / 0)
    with net_server(WIRE, Recorder()) as server:
        heard = listen(net := NetManager(WIRE))
        net.connect(str(server.address))
        assert "ZeroDivisionError" in str(wait_for(lambda: heard[Failed], net)[0].failure)


@pytest.mark.usefixtures("errors_expected")
def test_a_plain_server_is_still_let_down_gently():
    wire = replace(WIRE, codec=Brittle(KeyError()), plain=Plain())
    frame = wire.framing(1000).frame(WIRE.codec.encode(Note(13)))
    with socket.create_server(("127.0.0.1", 0)) as listener, NetManager(wire) as net:
        heard = listen(net)
        net.connect(f"127.0.0.1:{listener.getsockname()[1]}")
        with listener.accept()[0] as sock:
            sock.settimeout(PATIENCE)
            sock.sendall(frame)
            assert isinstance(wait_for(lambda: heard[Closed], net)[0].failure, Failure)
            assert sock.recv(100) == b""
            for _ in range(200):  # a socket that had been closed would answer with a reset
                sock.sendall(frame)
