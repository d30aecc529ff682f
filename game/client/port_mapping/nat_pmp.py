"""NAT-PMP (RFC 6886)."""

import struct
from collections.abc import Callable
from typing import Any

from natpmp import NATPMP  # type: ignore[import-untyped]

from game.client.port_mapping.router import Lease, NoAnswer, Refused, Route

_TRIES = 3  # which take 1.75 s; the library's nine take two minutes
_OPCODES = {"TCP": NATPMP.NATPMP_PROTOCOL_TCP, "UDP": NATPMP.NATPMP_PROTOCOL_UDP}


class NatPmpRouter:
    def __init__(self, route: Route, port: int) -> None:
        self._gateway = route.gateway
        self._port = port

    def outside_host(self) -> str | None:
        try:
            return str(self._call(NATPMP.get_public_address))
        except Refused as error:
            # This is how miniupnpd says that its address is private.
            if error.args[1] == NATPMP.NATPMP_RESULT_NETWORK_FAILURE:
                return None
            raise

    def add(self, transport: str, wanted: Lease) -> Lease:
        opcode = _OPCODES[transport]
        granted = self._call(NATPMP.map_port, opcode, wanted.outside_port, self._port, wanted.seconds)
        return Lease(granted.public_port, granted.lifetime)

    def remove(self, transport: str, outside_port: int) -> None:
        """The protocol names a mapping by its inside port, and wants zeros for the rest."""
        self.add(transport, Lease(0, 0))

    def _call(self, request: Callable[..., Any], *arguments: int) -> Any:
        try:
            return request(*arguments, gateway_ip=self._gateway, retry=_TRIES)
        except NATPMP.NATPMPResultError as error:
            raise Refused("NAT-PMP result", error.args[0]) from error
        except (NATPMP.NATPMPError, OSError, struct.error) as error:
            raise NoAnswer(f"NAT-PMP: {error}") from error
