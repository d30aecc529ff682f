"""The client's table of transitions, as its listeners see it."""

from net import Address, Closed, Connected, Failed, Failure, Plain, Reason, State, StateChanged, Wire
from net.protocol.client import TRANSITIONS, Trigger
from net.protocol.plain_client import PlainClient
from tests.support.chatter import WIRE


def client():
    events = []
    core = PlainClient(Wire(WIRE.codec, plain=Plain()), Address("server", 1), events.append, 0)
    assert events.pop() == StateChanged(State.DISCONNECTED, State.CONNECTING)
    return core, events


def test_a_connection_that_never_came_up_fails():
    (core, events), failure = client(), Failure(Reason.UNREACHABLE, "No way through.")
    core.connection_lost(0, failure)
    assert events == [StateChanged(State.CONNECTING, State.DISCONNECTED), Failed(failure)]


def test_triggers_that_a_state_does_not_list_are_ignored():
    core, events = client()
    core.connection_made(0)
    for _ in range(2):
        core.close(0)
    for _ in range(2):
        core.connection_lost(0)
    core.close(0)
    assert events == [
        StateChanged(State.CONNECTING, State.CONNECTED),
        Connected(resumed=False),
        StateChanged(State.CONNECTED, State.CLOSING),
        StateChanged(State.CLOSING, State.DISCONNECTED),
        Closed(None),
    ]


def test_the_table_decides(monkeypatch):
    monkeypatch.setitem(TRANSITIONS[State.CONNECTED], Trigger.ENDED, State.RECONNECTING)
    core, _ = client()
    core.connection_made(0)
    core.connection_lost(0)
    assert core.state is State.RECONNECTING and core.wants_connection(0)
