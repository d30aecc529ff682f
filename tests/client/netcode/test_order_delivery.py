"""Each order is repeated until it is answered."""

from game.client.netcode.order_delivery import OrderSender, PendingOrders
from game.client.netcode.snapshot_receiver import SnapshotReceiver
from game.messages import MOST_ORDERS, Keyframe, Snapshot
from game.sim.facts import Acknowledged
from game.sim.orders import Walk
from net import Limits

ME, RTT = 1, 0.1
FIRST, SECOND = Walk(1, ()), Walk(2, ())


def sender_of(*orders):
    pending = PendingOrders()
    for order in orders:
        pending.add(order)
    return OrderSender(pending, SnapshotReceiver()), pending


def test_nothing_is_sent_when_there_is_nothing_to_say():
    sender, _ = sender_of()
    assert sender.outgoing(0, RTT, lossy=True) == []


def test_a_new_order_leaves_at_once_with_those_that_are_unanswered():
    sender, pending = sender_of(FIRST)
    assert sender.outgoing(0, RTT, lossy=False)[0].orders == (FIRST,)
    pending.add(SECOND)
    message = sender.outgoing(0, RTT, lossy=False)[0]
    assert (message.first, message.orders) == (0, (FIRST, SECOND))


def test_on_a_clean_link_an_order_is_repeated_only_when_its_answer_is_overdue():
    sender, _ = sender_of(FIRST)
    sender.outgoing(0, RTT, lossy=False)
    assert sender.outgoing(RTT, RTT, lossy=False) == []
    assert sender.outgoing(3 * RTT, RTT, lossy=False)[0].orders == (FIRST,)


def test_on_a_lossy_link_a_new_order_is_repeated_in_every_frame():
    sender, _ = sender_of(FIRST)
    assert all(sender.outgoing(frame / 60, RTT, lossy=True) for frame in range(5))


def test_an_answer_ends_the_repeats_of_one_order():
    sender, _ = sender_of(FIRST, SECOND)
    sender.count_answers([Acknowledged(1, ME), Acknowledged(1, ME + 1)], ME)
    message = sender.outgoing(0, RTT, lossy=True)[0]
    assert (message.first, message.orders) == (1, (SECOND,))
    sender.count_answers([Acknowledged(2, ME)], ME)
    assert sender.outgoing(9, RTT, lossy=True) == []


def test_the_oldest_orders_go_first_when_not_all_fit():
    orders = tuple(Walk(at, ()) for at in range(MOST_ORDERS + 3))
    sender, _ = sender_of(*orders)
    assert sender.outgoing(0, RTT, lossy=False)[0].orders == orders[:MOST_ORDERS]


def test_an_acknowledgement_needs_no_order_to_ride_on():
    snapshots = SnapshotReceiver()
    snapshots.take_keyframe(Keyframe(0, 0, 7, ()))
    message = OrderSender(PendingOrders(), snapshots).outgoing(0, RTT, lossy=False)[0]
    assert (message.confirmed, message.orders) == (7, ())


def test_a_new_order_leaves_twice_on_a_lossy_link_only():
    assert [len(sender_of(FIRST)[0].outgoing(0, RTT, lossy)) for lossy in (False, True)] == [1, 2]


def test_a_client_with_very_quick_frames_keeps_within_the_servers_rate_limit():
    pending, snapshots, sent = PendingOrders(), SnapshotReceiver(), 0
    sender = OrderSender(pending, snapshots)
    for ms in range(1000):
        if ms % 25 == 0:
            pending.add(FIRST)
        snapshots.take_snapshot(Snapshot(ms, (Acknowledged(ms, ME + 1),)))
        sent += len(sender.outgoing(ms / 1000, RTT, lossy=True))
    assert 80 < sent < 0.8 * Limits().messages_per_second
