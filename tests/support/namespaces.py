"""Machines made of network namespaces, and a home whose router is a real miniupnpd.

No namespace has a link to the real network. Each lasts only as long as a process that waits on our pipe.
"""

import contextlib
import functools
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.live import wait_for

# miniupnpd and the game both reject the ranges that are reserved for documentation.
OUTSIDE, GUEST = "11.0.0.2", "11.0.0.9"
GATEWAY, INSIDE = "192.168.7.1", "192.168.7.20"
UPNP_PORT = 5000
_ROOT = Path(__file__).parents[2]
_FIREWALL = """
table inet filter {
    chain miniupnpd {}
    chain prerouting_miniupnpd {}
    chain postrouting_miniupnpd {}
    chain forward {
        type filter hook forward priority 0; policy drop;
        iifname lan accept; ct state established accept; jump miniupnpd
    }
    chain prerouting { type nat hook prerouting priority -100; jump prerouting_miniupnpd; }
    chain postrouting {
        type nat hook postrouting priority 100;
        jump postrouting_miniupnpd; oifname wan masquerade
    }
}
"""
_GUEST = """
import sys
from game import connect
from tests.support.live import wait_for
with connect(sys.argv[1], "Guest") as player:
    wait_for(lambda: player.me and player.connection.net.link.transport == "udp", player)
print("joined")
"""


@functools.cache
def _can_unshare():
    return subprocess.run(["unshare", "--net", "true"], capture_output=True).returncode == 0


def require(*programs):
    if missing := [name for name in ("unshare", "nsenter", "ip", *programs) if not shutil.which(name)]:
        pytest.skip(f"needs {', '.join(missing)}")
    if not _can_unshare():
        pytest.skip("needs the right to make network namespaces")


class Machine:
    def __init__(self, stack):
        self._stack = stack
        holder = self._start(["unshare", "--net", "sh", "-c", "echo ready; exec cat"])
        assert holder.stdout.readline() == "ready\n"
        self.pid = holder.pid
        self._namespace = f"/proc/{self.pid}/ns/net"
        assert Path(self._namespace).readlink() != Path("/proc/self/ns/net").readlink()
        # Without duplicate address detection, an IPv6 address can be used at once.
        self.shell("ip link set lo up; echo 0 > /proc/sys/net/ipv6/conf/default/accept_dad")

    def _start(self, command, **options):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        process = self._stack.enter_context(subprocess.Popen(command, cwd=_ROOT, **pipes, **options))
        self._stack.callback(process.kill)
        return process

    def start(self, *command, env=None, **options):
        """Only in here are the variables lifted that keep tests off the network."""
        kept = {key: text for key, text in os.environ.items() if key not in ("BRAWL_BIND", "BRAWL_DISCOVERY")}
        command = ["nsenter", f"--net={self._namespace}", *map(str, command)]
        return self._start(command, env=kept | (env or {}), **options)

    def python(self, source, *arguments, env=None):
        return self.start(sys.executable, "-u", "-c", source, *arguments, env=env)

    def shell(self, script, given=""):
        return output_of(self.start("sh", "-ec", script), given)

    def serve(self, *arguments):
        server = self.start(sys.executable, "-m", "game", "serve", *arguments, stderr=subprocess.DEVNULL)
        assert server.stdout.readline().startswith("listening on ")
        return server

    def link(self, name, other, other_name):
        self.shell(f"ip link add name {name} type veth peer name {other_name} netns {other.pid}")
        self.shell(f"ip link set {name} up")
        other.shell(f"ip link set {other_name} up")


def output_of(process, given=""):
    output, _ = process.communicate(given, timeout=30)
    assert process.returncode == 0
    return output


def join_from(machine, address):
    """Enters the server as a real player, and returns once datagrams flow both ways."""
    assert output_of(machine.python(_GUEST, address)) == "joined\n"


class Home(contextlib.ExitStack):
    """host --- router --- guest"""

    def __init__(self, folder):
        super().__init__()
        self._folder = folder
        self._daemon = None

    def wire(self):
        self.host, self.router, self.guest = Machine(self), Machine(self), Machine(self)
        self.router.link("lan", self.host, "eth0")
        self.router.link("wan", self.guest, "eth0")
        self.router.shell(f"ip addr add {GATEWAY}/24 dev lan; echo 1 > /proc/sys/net/ipv4/ip_forward")
        self.router.shell("echo 0 > /proc/sys/net/ipv4/icmp_ratelimit; nft -f -", _FIREWALL)
        self.set_outside(OUTSIDE)
        self.host.shell(f"ip addr add {INSIDE}/24 brd + dev eth0; ip route add default via {GATEWAY}")
        self.guest.shell(f"ip addr add {GUEST}/24 dev eth0")

    def set_outside(self, host):
        self.router.shell(f"ip -4 addr flush dev wan; ip addr add {host}/24 dev wan")

    def start_router(self, *protocols, settings=(), secure="yes"):
        lines = [
            *("ext_ifname=wan", "listening_ip=lan", f"secure_mode={secure}", "ipv6_disable=yes"),
            f"http_port={UPNP_PORT}",
            *("upnp_table_name=filter", "upnp_nat_table_name=filter"),
            "uuid=00000000-0000-4000-8000-000000000001",
            *(f"enable_{name}={'yes' if name in protocols else 'no'}" for name in ("upnp", "natpmp")),
            *settings,
        ]
        config, log = self._folder / "miniupnpd.conf", self._folder / "miniupnpd.log"
        config.write_text("\n".join(lines) + "\n")
        with log.open("w") as file:
            command = "miniupnpd", "-d", "-f", config, "-P", self._folder / "miniupnpd.pid"
            self._daemon = self.router.start(*command, stderr=file)
        port = 5351 if "natpmp" in protocols else 1900
        wait_for(lambda: f":{port} " in self.router.shell("ss -uln"))

    def stop_router(self):
        """As a power cut does, this forgets every mapping."""
        self._daemon.kill()
        self._daemon.wait()
        (self._folder / "miniupnpd.pid").unlink(missing_ok=True)
        self.router.shell("nft flush ruleset; nft -f -", _FIREWALL)

    def forwarded(self):
        """The kernel's rules, as (transport, outside port, inside port)."""
        rules = self.router.shell("nft -nn list chain inet filter prerouting_miniupnpd")
        found = re.findall(r"(0x6|0x11|tcp|udp) .*?dport (\d+) .*?:(\d+)", rules)
        return {("TCP" if kind in ("0x6", "tcp") else "UDP", int(out), int(to)) for kind, out, to in found}
