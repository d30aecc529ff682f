"""Opening a port on the home router, with NAT-PMP or UPnP, so that guests can join over the internet."""

from game.client.port_mapping.mapping import MappingState, Outcome, PortMapping

__all__ = ["MappingState", "Outcome", "PortMapping"]
