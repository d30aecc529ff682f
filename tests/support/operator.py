"""What a server's operator does: admin commands, and requests for metrics."""

import contextlib
import http.client
import io

from game.cli import main


def admin(*arguments):
    """`brawl admin`, in this process. Returns its exit status and all that it printed."""
    with contextlib.redirect_stdout(io.StringIO()) as output, contextlib.redirect_stderr(output):
        return main(["admin", *map(str, arguments)]), output.getvalue()


def fetch(server, path):
    """From a `brawl_server` that has a metrics port. Returns the status and the body."""
    while not hasattr(server, "metrics"):
        line = server.stdout.readline()
        assert line, "the server announced no metrics"
        if line.startswith("metrics on "):
            server.metrics = line.split()[-1]
    with contextlib.closing(http.client.HTTPConnection(server.metrics, timeout=30)) as connection:
        connection.request("GET", path)
        response = connection.getresponse()
        return response.status, response.read().decode()


def metrics_of(server):
    status, body = fetch(server, "/metrics")
    assert status == 200, body
    pairs = (line.rsplit(" ", 1) for line in body.splitlines() if not line.startswith("#"))
    return {name: float(value) for name, value in pairs}


def secret_file(path, text):
    path.write_bytes(text.encode())
    path.chmod(0o600)
    return path
