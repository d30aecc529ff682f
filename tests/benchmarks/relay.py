"""The link simulator's relay in a process of its own, so that it takes no time from the players.

It prints its address. Each line on standard input cuts every TCP connection.
"""

import argparse
import random
import sys
import threading

from game.tools.link_simulator import LinkConditions, LinkSimulator
from game.tools.relay import Relay
from net import parse_address
from net.shells.client_sockets import dial

LINKS = {
    "clean": LinkConditions(),
    "hotel": LinkConditions(rtt=0.15, jitter=0.02, loss=0.1),
    "awful": LinkConditions(rtt=0.25, jitter=0.02, loss=0.2),
    "tcp-only": LinkConditions(rtt=0.15, jitter=0.02, loss=0.1, udp=set()),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("server", type=parse_address)
    parser.add_argument("link", choices=LINKS)
    parser.add_argument("seed", type=int)
    options = parser.parse_args()
    relay = Relay(LinkSimulator(LINKS[options.link], random.Random(options.seed)))

    def serve():
        while True:
            relay.carry(relay.accept(), dial(options.server))

    threading.Thread(target=serve, daemon=True).start()
    print(relay.address, flush=True)
    for _ in sys.stdin:
        relay.cut()


if __name__ == "__main__":
    main()
