"""Prometheus metrics at /metrics, and a health check at /health. No label holds a player's text."""

import socket
import socketserver
import sys
import threading
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from typing import Any

from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, ProcessCollector, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric, SummaryMetricFamily
from prometheus_client.registry import Collector

from game.server import log
from game.server.loop import Loop
from net import Address, Reason
from net.shells.listening import cannot_listen

_MOST_AT_ONCE = 16  # requests; each has a thread


class _Request(BaseHTTPRequestHandler):
    server: "Metrics"
    timeout = 5

    def do_GET(self) -> None:
        try:
            status, body = self.server.page(self.path.partition("?")[0])
        except TimeoutError:
            status, body = HTTPStatus.SERVICE_UNAVAILABLE, b"stuck\n"
        self.send_response(status)
        self.send_header("Content-Type", CONTENT_TYPE_LATEST)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_: Any, **__: Any) -> None:
        pass


class Metrics(socketserver.ThreadingTCPServer, Collector):
    allow_reuse_address = sys.platform != "win32"  # there it would let two servers share the port
    daemon_threads = True

    def __init__(self, address: Address, loop: Loop) -> None:
        """Listens at once. Raises Failure."""
        self.address_family = socket.AF_INET6 if ":" in address.host else socket.AF_INET
        try:
            super().__init__(address, _Request)
        except (OSError, TypeError) as error:
            raise cannot_listen(address, error) from error
        self.address = Address(*self.socket.getsockname()[:2])
        self._loop = loop
        self._slots = threading.Semaphore(_MOST_AT_ONCE)
        self._registry = CollectorRegistry()
        self._registry.register(self)
        ProcessCollector(registry=self._registry)
        threading.Thread(target=self.serve_forever, args=(0.25,), name="metrics", daemon=True).start()

    def page(self, path: str) -> tuple[HTTPStatus, bytes]:
        if path == "/metrics":
            return HTTPStatus.OK, generate_latest(self._registry)
        if path != "/health":
            return HTTPStatus.NOT_FOUND, b"try /metrics or /health\n"
        draining = self._loop.main_thread.call(lambda: self._loop.game.registry.draining)
        return (HTTPStatus.SERVICE_UNAVAILABLE, b"draining\n") if draining else (HTTPStatus.OK, b"ok\n")

    def collect(self) -> list[Metric]:
        return self._loop.main_thread.call(self._measure)

    def verify_request(self, request: Any, client_address: Any) -> bool:
        return self._slots.acquire(blocking=False)

    def process_request_thread(self, request: Any, client_address: Any) -> None:
        try:
            super().process_request_thread(request, client_address)
        finally:
            self._slots.release()

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), OSError):  # a client that hangs up is not worth logging
            log.exception("a request for metrics failed")

    def _measure(self) -> list[Metric]:
        loop, game = self._loop, self._loop.game
        seats = game.registry.seats
        players = sum(seat.fighter is not None for seat in seats)
        gauges = [
            ("clients", "Sessions, with or without a seat.", len(game.admission.clients)),
            ("players", "People who hold a seat.", players),
            ("watchers", "People who watch.", len(seats) - players),
            ("away", "Seats that are kept for someone who has timed out.", sum(seat.away for seat in seats)),
            ("on_udp", "Seats whose UDP channel works.", sum(seat.peer.on_udp for seat in seats)),
            ("rooms", "Rooms with someone in them.", len(game.rooms)),
            ("draining", "1 once the server takes no new players.", game.registry.draining),
        ]
        if directory := game.registry.directory:
            gauges.append(("directory_up", "1 while the directory answers.", directory.is_up))
        meaning = "The time that ticks take. The quantiles are of the last 1,800."
        work = SummaryMetricFamily("brawl_tick_work_seconds", meaning, loop.ticks, loop.total_work)
        for share in (0.5, 0.99, 1):
            work.add_sample(work.name, {"quantile": str(share)}, loop.work_at(share))
        endings = CounterMetricFamily("brawl_sessions_ended", "By their reason.", labels=["reason"])
        refusals = CounterMetricFamily("brawl_sessions_refused", "By their reason.", labels=["reason"])
        for reason in Reason:
            refusals.add_metric([reason.value], game.refusals[reason])
            endings.add_metric([reason.value], game.endings[reason])
        return [
            *(GaugeMetricFamily(f"brawl_{name}", meaning, value) for name, meaning, value in gauges),
            CounterMetricFamily("brawl_joins", "Seats given.", game.joins),
            CounterMetricFamily("brawl_room_failures", "Rooms ended by an error.", game.registry.failures),
            work,
            endings,
            refusals,
        ]
