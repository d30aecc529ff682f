"""Stands before miniupnpd's HTTP port and gives it one of the faults of real routers. Run in a namespace."""

import http.client
import re
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer

quirk, gateway, port, elsewhere = sys.argv[1:]
ONLY_PERMANENT = b"""<s:Envelope xmlns:s="http://schemas.xmlsoap.org/soap/envelope/"><s:Body><s:Fault><detail>
<UPnPError xmlns="urn:schemas-upnp-org:control-1-0"><errorCode>725</errorCode></UPnPError>
</detail></s:Fault></s:Body></s:Envelope>"""


class Handler(BaseHTTPRequestHandler):
    def answer(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if quirk == "redirects":
            return 302, b""
        if quirk == "only permanent" and re.search(b"<NewLeaseDuration>[1-9]", body):
            return 500, ONLY_PERMANENT
        if quirk == "ignores the lease":
            body = re.sub(rb"(?<=<NewLeaseDuration>)\d+", b"0", body)
        del self.headers["Content-Length"]
        daemon = http.client.HTTPConnection(gateway, int(port))
        daemon.request(self.command, self.path, body or None, dict(self.headers))
        response = daemon.getresponse()
        document = response.read()
        if quirk == "points elsewhere":
            document = re.sub(b"<(SCPD|control)URL>", rb"\g<0>http://" + elsewhere.encode(), document)
        return response.status, document[: 200 if quirk == "garbles" else None]

    def do_GET(self):
        status, document = self.answer()
        self.send_response(status)
        self.send_header("Location", f"http://{elsewhere}/")
        self.end_headers()
        self.wfile.write(document)

    do_POST = do_GET


with HTTPServer((gateway, int(port) + 1), Handler) as server:
    print("ready")
    server.serve_forever()
