"""Keeps one port mapped on the router, under a short lease, on a thread of its own."""

import atexit
import contextlib
import logging
import os
import secrets
import threading
import time
from collections.abc import Callable, Iterator
from enum import Enum, auto
from ipaddress import IPv4Address
from typing import NamedTuple

from game.client.interfaces import only_address
from game.client.port_mapping.router import TRANSPORTS, Lease, NoAnswer, Refused, Route, Router
from net import Address
from net.address import DYNAMIC_PORTS
from net.local_network import source_address

LEASE = 120  # seconds; how long a crash leaves the port open
_LONGEST_LEASE = 3600  # seconds; a router may round ours up, but not past this
_OTHER_PORTS = 4  # that are tried when the wanted one is taken
_REMOVAL_TIME = 3  # seconds that the exit waits for the router

log = logging.getLogger(__name__)


class Outcome(Enum):
    WORKING = auto()
    MAPPED = auto()
    REFUSED = auto()
    NO_ROUTER = auto()  # or none that speaks NAT-PMP or UPnP
    CARRIER_NAT = auto()  # the router has no public address of its own, so a mapping would not help


class MappingState(NamedTuple):
    outcome: Outcome
    address: Address | None = None  # the outside one, while it is MAPPED


class PortMapping:
    """Starts when it is made. Any thread may read `state`.

    A first attempt that fails is final. A mapping that is lost later, as when the router restarts, is asked
    for again until `close`, so `state` can change at any time, and so can its address.
    """

    def __init__(self, port: int, lease: int = LEASE) -> None:
        self.state = MappingState(Outcome.WORKING)
        self._port = self._outside_port = port
        self._lease = lease
        self._route: Route | None = None
        self._router: Router | None = None  # the one that holds the mappings
        self._held: set[tuple[str, int]] = set()  # each transport and outside port
        self._expires = 0.0
        self._closed = threading.Event()
        name = f"port mapping {port}"
        self._earlier = [thread for thread in threading.enumerate() if thread.name == name]
        self._thread = threading.Thread(target=self._run, name=name, daemon=True)
        atexit.register(self._close_and_wait)
        self._thread.start()

    def close(self) -> None:
        """Returns at once. The mappings are removed in the background."""
        self._closed.set()

    def _close_and_wait(self) -> None:
        self.close()
        if self._router:
            self._thread.join(_REMOVAL_TIME)

    def _run(self) -> None:
        try:
            for thread in self._earlier:  # whose removal would otherwise take our new mappings with it
                thread.join(_REMOVAL_TIME)
            self.state = self._map()
            if self.state.outcome is Outcome.MAPPED:
                self._keep()
        except Exception:  # the window must not be left waiting
            log.exception("port mapping ended on an unexpected error")
            self.state = MappingState(Outcome.NO_ROUTER)
        finally:
            self._remove()
            atexit.unregister(self._close_and_wait)

    def _keep(self) -> None:
        while not self._closed.wait(max((self._expires - time.monotonic()) / 2, self._lease / 12)):
            state = self._map()
            # One renewal that goes unanswered loses nothing while the lease lasts.
            if not (state.outcome is Outcome.NO_ROUTER and self._held and time.monotonic() < self._expires):
                self.state = state

    def _map(self) -> MappingState:
        """Makes or renews the mappings, by the first protocol that works."""
        outcome = Outcome.NO_ROUTER
        for reach in self._routers():
            if self._closed.is_set():
                break
            try:
                return self._map_on(reach())
            except (NoAnswer, Refused) as error:
                log.info("port %d was not mapped: %s", self._port, error)
                outcome = Outcome.REFUSED if isinstance(error, Refused) else outcome
        return MappingState(outcome)

    def _routers(self) -> Iterator[Callable[[], Router]]:
        """The libraries are imported only as they are needed, since they are slow to import."""
        if not (route := default_route()):
            return
        if (known := self._router) and route == self._route:
            yield lambda: known
        elif self._router:  # this machine has moved to another network
            self._remove()
            self._router = None
        self._route = route
        from game.client.port_mapping.nat_pmp import NatPmpRouter

        yield lambda: NatPmpRouter(route, self._port)
        from game.client.port_mapping.upnp import UpnpRouter

        yield lambda: UpnpRouter(route, self._port)

    def _map_on(self, router: Router) -> MappingState:
        host = router.outside_host()
        if host is None or not is_public(host):
            self._remove()
            return MappingState(Outcome.CARRIER_NAT)
        if router is not self._router:
            self._remove()
            self._router = router
        for port in (self._outside_port, *(secrets.choice(DYNAMIC_PORTS) for _ in range(_OTHER_PORTS))):
            try:
                self._add_both(router, port)
                return MappingState(Outcome.MAPPED, Address(host, self._outside_port))
            except Refused as error:  # routers disagree on the error that means a port is taken
                refusal = error
                self._remove()
            except NoAnswer as error:
                if self._expires:
                    raise
                # It has just told its address, so it is there. miniupnpd can take seconds to say no.
                raise Refused(error) from error
        raise refusal

    def _add_both(self, router: Router, port: int) -> None:
        """A guest dials one port for TCP and UDP, so UDP must get the one that TCP got."""
        leases: list[Lease] = []
        asked_at = time.monotonic()
        for transport in TRANSPORTS:
            lease = router.add(transport, Lease(port, self._lease))
            self._held.add((transport, lease.outside_port))
            if not 0 < lease.seconds <= _LONGEST_LEASE:
                raise Refused("the router does not grant a short lease")
            if not lease.outside_port or (leases and lease.outside_port != port):
                raise Refused(f"port {port} is taken for {transport}")
            port = lease.outside_port
            leases.append(lease)
        self._outside_port = port
        self._expires = asked_at + min(self._lease, *(lease.seconds for lease in leases))

    def _remove(self) -> None:
        """What cannot be removed expires."""
        while self._router and self._held:
            with contextlib.suppress(NoAnswer, Refused):
                self._router.remove(*self._held.pop())


def default_route() -> Route | None:
    """None too if the environment keeps searches off the network, or the server off the router's."""
    if os.environ.get("BRAWL_DISCOVERY"):
        return None
    import netifaces

    defaults = netifaces.gateways().get("default")
    gateway = defaults.get(netifaces.AF_INET, ("",))[0] if isinstance(defaults, dict) else ""
    if gateway and (source := source_address(gateway)) and only_address() in (None, source):
        return Route(gateway, source)
    return None


def is_public(host: str) -> bool:
    """Carriers' shared range, 100.64.0.0/10, is not. Raises Refused if the router has no address at all."""
    with contextlib.suppress(ValueError):
        address = IPv4Address(host)
        if not (address.is_unspecified or address.is_multicast):
            return address.is_global
    raise Refused("the router has no outside address")
