"""The loopback site that the fetchers of every language are tested against. Standard library only.

`python3 tests/site/server.py` prints one JSON line, `{"site": "http://127.0.0.1:PORT", ...}`, and
serves until stdin closes. From Python, use `with Site() as site:` and `site.origins`.

Every origin serves the pages of pages.py, and differs from the others in its robots.txt:

    site       disallows /private/
    other      disallows /other-private/; cross-origin hops lead here
    outage     answers 503 while the setting `outage` is 1, else as `site`
    delay      as `site`, with Crawl-delay: 86400
    paced      as `site`, with Crawl-delay: 0.3
    slow       as `site`, after `slow_seconds`
    missing    answers 404
    cut_404    answers 404, cut short
    moved      redirects to the file of `other`
    cut        is cut short of its Content-Length
    cut_gzip   is half a gzip stream, with the Content-Length to match
    bomb       as `site`, at the start of a gzip bomb
    not_http   is not HTTP
    tls        is https, with a self-signed certificate for 127.0.0.1
    refused    refuses connections

Each also takes a full URL as the request target, so it can play an HTTP proxy. It forwards nothing.
The origin `control` steers the rest, by GET or POST:

    /log                           [{"origin", "method", "path", "headers", "time"}, ...]; names in lower case
    /reset                         empties the log and restores the settings
    /set?outage=0&slow_seconds=3   changes settings
    /certificate                   the certificate of `tls`, as PEM

expected.json has the verdict of each scripted URL: for Googlebot, with a new Crawler each time, and a
time limit of one second for each request. `{site}` stands for that origin. A field that is left out is not
asserted. `hops` is a count. `verdicts` holds for every fetcher. In `faults`, `failure` is the exact
kind, and a client's own error may allow only a nearby one.
"""

import contextlib
import json
import socket
import socketserver
import ssl
import subprocess
import sys
import tempfile
import threading
import time
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pages

LOOPBACK = "127.0.0.1"
SETTINGS = {"outage": 1.0, "slow_seconds": 0.5}


class Site:
    """The running origins, their settings and their request log."""

    def __init__(self):
        self.closing = threading.Event()
        self.reset()
        self._exits = contextlib.ExitStack()
        self.certificate, tls = self._self_signed()
        self.origins = {name: self._serve(name, None) for name in [*pages.ROBOTS, "control"] if name != "tls"}
        self.origins["tls"] = self._serve("tls", tls)
        # Bound but not listening, so that nothing else can take the port.
        deaf = self._exits.enter_context(socket.socket())
        deaf.bind((LOOPBACK, 0))
        self.origins["refused"] = f"http://{LOOPBACK}:{deaf.getsockname()[1]}"

    def reset(self):
        self.log = []
        self.settings = dict(SETTINGS)

    def url(self, template):
        """Fills in `{site}` and the like."""
        return template.format_map(self.origins)

    def paths(self, origin):
        """What one origin has been asked for, in order."""
        return [request["path"] for request in self.log if request["origin"] == origin]

    def __enter__(self):
        return self

    def __exit__(self, *_exception):
        self.closing.set()
        self._exits.close()

    def _self_signed(self):
        folder = Path(self._exits.enter_context(tempfile.TemporaryDirectory()))
        command = (
            "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2"
            f" -keyout key.pem -out certificate.pem -subj /CN={LOOPBACK} -addext subjectAltName=IP:{LOOPBACK}"
        )
        subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(folder / "certificate.pem", folder / "key.pem")
        return folder / "certificate.pem", tls

    def _serve(self, name, tls):
        server = self._exits.enter_context(Origin((LOOPBACK, 0), Exchange))
        server.site, server.name = self, name
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True, do_handshake_on_connect=False)
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        self._exits.callback(server.shutdown)
        return f"{'https' if tls else 'http'}://{LOOPBACK}:{server.server_address[1]}"


class Origin(socketserver.ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 1024


class Exchange(BaseHTTPRequestHandler):
    """One connection. Answers are written as raw bytes, because many of them break the protocol."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        # Clients hang up on bombs, drips and bad certificates, as they should.
        with contextlib.suppress(OSError):
            super().handle()

    def do_GET(self):
        self.site = self.server.site
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        target = urlsplit(self.path)
        # http.server has merged the slashes at the start of `self.path`.
        as_sent = self.requestline.split()[1]
        self.query = dict(parse_qsl(target.query))
        if self.server.name == "control":
            return self.control(target.path)
        headers = {name.lower(): value for name, value in self.headers.items()}
        request = {"origin": self.server.name, "method": self.command, "path": as_sent, "headers": headers}
        self.site.log.append(request | {"time": time.time()})
        return pages.answer(self, target.path)

    do_POST = do_GET

    def control(self, path):
        if path == "/certificate":
            return pages.send(self, 200, self.site.certificate.read_bytes())
        if path == "/reset":
            self.site.reset()
        elif path == "/set":
            self.site.settings.update((name, float(value)) for name, value in self.query.items())
        state = self.site.log if path == "/log" else self.site.settings
        return pages.send(self, 200, json.dumps(state).encode(), {"Content-Type": "application/json"})


if __name__ == "__main__":
    with Site() as running:
        print(json.dumps(running.origins), flush=True)
        sys.stdin.read()
