"""A client's core reads no file: it asks its shell, and trusts nothing until it has the answer."""

import pytest

from net import Address, Connected, Failed, Failure, Limits, Reason
from net.protocol.control import CONTROL, Welcome
from net.protocol.native_client import NativeClient
from net.protocol.questions import CertificateOffered, ContextNeeded
from net.protocol.server import ServerCore
from net.security.trust import Trust, fingerprint_of
from tests.support.chatter import WIRE, Recorder
from tests.support.network import identity


class Handshake:
    def __init__(self):
        self.events, self.handler = [], Recorder()
        self.server = ServerCore(WIRE, self.handler, identity("server").context, Limits(), 0)
        self.core = NativeClient(WIRE, Address("server", 1), self.events.append, 0)
        self.up, self.connection = self.core.connection_made(0), self.server.connection_made("10.0.0.1", 0)
        self.exchange()

    def exchange(self):
        down = self.connection.stream
        while self.up.outgoing or down.outgoing:
            if data := bytes(self.up.outgoing):
                self.up.written(len(data))
                self.server.stream_received(self.connection, data, 0)
            if data := bytes(down.outgoing):
                down.written(len(data))
                self.core.stream_received(data, 0)

    def answer(self, answer=None):
        question = self.core.question
        self.core.answer(question, answer or Trust("server:1", None).answer(question), 0)
        self.exchange()

    def failure(self):
        self.core.connection_lost(0)
        return next(event.failure for event in self.events if type(event) is Failed)


def test_the_handshake_waits_for_each_answer():
    shake = Handshake()
    assert type(shake.core.question) is ContextNeeded
    shake.answer()
    assert type(shake.core.question) is CertificateOffered and not shake.handler.peers
    assert fingerprint_of(shake.core.question.certificate) == identity("server").fingerprint
    shake.answer()
    assert Connected(resumed=False) in shake.events and shake.core.question is None


def test_a_refusal_ends_it_before_the_hello():
    shake, refusal = Handshake(), Failure(Reason.STORAGE, "No.")
    shake.answer()
    shake.answer(refusal)
    assert shake.failure() is refusal and not shake.handler.peers


@pytest.mark.parametrize("answers", [0, 1])
def test_a_welcome_from_a_server_that_is_not_yet_believed_is_refused(answers):
    shake = Handshake()
    welcome = CONTROL.encode(Welcome(WIRE.version, b"", 0, bytes(4), bytes(16), bytes(16), 0.0))
    if answers:
        shake.answer()
        shake.connection.stream.send(welcome)
    else:
        shake.connection.stream.write(len(welcome).to_bytes(4) + welcome)
    shake.exchange()
    assert shake.failure().reason is Reason.PROTOCOL and Connected(resumed=False) not in shake.events


def test_an_answer_that_comes_after_closing_is_ignored():
    shake = Handshake()
    shake.answer()
    question = shake.core.question
    shake.core.close(0)
    shake.core.answer(question, True, 0)
    shake.exchange()
    assert not shake.handler.peers
