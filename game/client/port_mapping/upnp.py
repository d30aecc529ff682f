"""UPnP's Internet Gateway Device, versions 1 and 2.

Any device on the network can answer a search and name any URL, so only the default gateway is ever called.
"""

import asyncio
import contextlib
from collections.abc import Coroutine, Mapping
from typing import Any, TypeVar

import aiohttp
from async_upnp_client.client import UpnpRequester, UpnpService
from async_upnp_client.client_factory import UpnpFactory
from async_upnp_client.const import HttpRequest, HttpResponse
from async_upnp_client.exceptions import UpnpActionError
from async_upnp_client.search import SsdpSearchListener
from async_upnp_client.utils import CaseInsensitiveDict
from yarl import URL

from game.client.port_mapping.router import Lease, NoAnswer, Refused, Route

_DEVICE = "urn:schemas-upnp-org:device:InternetGatewayDevice:1"  # version 2 answers to this too
_SERVICES = (":WANIPConnection:", ":WANPPPConnection:")
_SSDP_PORT = 1900
_SEARCHES = 3
_SEARCH_TIME = 0.7  # seconds between searches; together they outlast the second that a device may wait
_CALL_TIME = 4  # seconds
_DESCRIPTION_TIME = 10  # seconds; a description is a dozen documents on some routers
_MOST_BYTES = 2**20  # in one document

T = TypeVar("T")


class UpnpRouter:
    def __init__(self, route: Route, port: int) -> None:
        """Searches for the gateway. Raises NoAnswer."""
        self._target = {"NewInternalClient": route.source, "NewInternalPort": port}
        services = _run(_find_services(route), _DESCRIPTION_TIME)
        if not services:
            raise NoAnswer("UPnP: the gateway has no service that maps ports")
        # A DSL router lists a connection of each kind, and only one is in use.
        self._service = next(filter(_is_connected, services), services[0])

    def outside_host(self) -> str | None:
        host = _call(self._service, "GetExternalIPAddress").get("NewExternalIPAddress")
        if not host and not _is_connected(self._service):
            raise Refused("UPnP: the router is offline")
        return str(host) if host else None

    def add(self, transport: str, wanted: Lease) -> Lease:
        key = _key(transport, wanted.outside_port)
        # Some routers would overwrite another machine's mapping, or a permanent one that the user made.
        if (old := self._entry(key)) and (not self._leads_here(old) or old.get("NewLeaseDuration") == 0):
            raise Refused(f"UPnP: port {wanted.outside_port} is taken")
        terms = {"NewEnabled": True, "NewPortMappingDescription": "Brawl", "NewLeaseDuration": wanted.seconds}
        _call(self._service, "AddPortMapping", **key, **self._target, **terms)
        # Some routers accept a lease and then ignore it.
        return Lease(wanted.outside_port, self._entry(key).get("NewLeaseDuration", wanted.seconds))

    def remove(self, transport: str, outside_port: int) -> None:
        key = _key(transport, outside_port)
        if not (entry := self._entry(key)) or self._leads_here(entry):
            _call(self._service, "DeletePortMapping", **key)

    def _entry(self, key: dict[str, Any]) -> Mapping[str, Any]:
        return _query(self._service, "GetSpecificPortMappingEntry", **key)

    def _leads_here(self, entry: Mapping[str, Any]) -> bool:
        return self._target.items() <= entry.items()


class GatewayRequester(UpnpRequester):
    """The library's own requester follows redirects to any host, and reads a body of any size."""

    def __init__(self, gateway: str) -> None:
        self._gateway = gateway

    async def async_http_request(self, http_request: HttpRequest) -> HttpResponse:
        method, url = http_request.method, http_request.url
        if not _is_on(self._gateway, url):
            raise NoAnswer("the router points to another host")
        async with aiohttp.request(
            method, url, headers=http_request.headers, data=http_request.body, allow_redirects=False
        ) as response:
            body = b""
            async for chunk in response.content.iter_any():
                if len(body := body + chunk) > _MOST_BYTES:
                    raise NoAnswer("the router's answer is too long")
            return HttpResponse(response.status, response.headers, body.decode(errors="replace"))


def _is_on(host: str, url: str) -> bool:
    try:
        return URL(url).scheme == "http" and URL(url).host == host
    except ValueError:
        return False


async def _find_services(route: Route) -> list[UpnpService]:
    factory = UpnpFactory(GatewayRequester(route.gateway), non_strict=True)
    device = await factory.async_create_device(await _search(route))
    return [each for each in device.all_services if any(name in each.service_type for name in _SERVICES)]


async def _search(route: Route) -> str:
    """The URL of the gateway's description."""
    locations: asyncio.Queue[str] = asyncio.Queue()

    def note(headers: CaseInsensitiveDict) -> None:
        location = headers.get("location", "")
        if headers["_host"] == route.gateway and _is_on(route.gateway, location):
            locations.put_nowait(location)

    listener = SsdpSearchListener(callback=note, source=(route.source, 0), timeout=1, search_target=_DEVICE)
    await listener.async_start()
    try:
        for _ in range(_SEARCHES):
            listener.async_search()
            # A firewall on this machine may drop the answer to a multicast, but not the answer to this.
            listener.async_search((route.gateway, _SSDP_PORT))
            with contextlib.suppress(TimeoutError):
                return await asyncio.wait_for(locations.get(), _SEARCH_TIME)
    finally:
        listener.async_stop()
    raise NoAnswer("no answer to the search")


def _key(transport: str, outside_port: int) -> dict[str, Any]:
    return {"NewRemoteHost": "", "NewExternalPort": outside_port, "NewProtocol": transport}


def _is_connected(service: UpnpService) -> bool:
    return _query(service, "GetStatusInfo").get("NewConnectionStatus") == "Connected"


def _query(service: UpnpService, action: str, **arguments: Any) -> Mapping[str, Any]:
    """Empty if the router has no such thing, or does not tell."""
    try:
        return _call(service, action, **arguments)
    except (Refused, NoAnswer):
        return {}


def _call(service: UpnpService, action: str, **arguments: Any) -> Mapping[str, Any]:
    if not service.has_action(action):
        raise Refused(f"UPnP: the router has no {action}")
    return _run(service.action(action).async_call(**arguments), _CALL_TIME)


def _run(work: Coroutine[Any, Any, T], seconds: float) -> T:
    try:
        return asyncio.run(asyncio.wait_for(work, seconds))
    except UpnpActionError as error:
        raise Refused(f"UPnP error {error.error_code}") from error
    except Exception as error:  # a malformed document raises errors of many kinds inside the library
        raise NoAnswer(f"UPnP: {error!r:.200}") from error
