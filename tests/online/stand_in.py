"""Stands in for `cloudflared tunnel` and for Cloudflare's edge, on loopback alone.

It logs as cloudflared 2025 does, takes HTTPS on STAND_IN_PORT, and passes each request on with
Cloudflare's headers and a chunked body. A client says who it is with the header Stand-In-Visitor.
SIGUSR1 loses the connection and SIGUSR2 finds it again. With no STAND_IN_NAME it has no internet.
"""

import argparse
import json
import os
import signal
import ssl
import sys
from contextlib import closing, suppress
from datetime import UTC, datetime
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

FOLDER = Path(os.environ["STAND_IN_FOLDER"])
HOST_HEADER = os.environ.get("TUNNEL_HTTP_HOST_HEADER")
HOP_BY_HOP = ("connection", "content-length", "transfer-encoding")
EDGE = "connIndex=0 event=0 ip=192.0.2.1"
CHUNK = 4096


def log(level, message):
    if os.environ.get("TUNNEL_LOGLEVEL") != "fatal":
        print(f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ} {level} {message}", file=sys.stderr)


def log_box(*lines):
    width = max(map(len, lines))
    rule = f"+{'-' * (width + 4)}+"
    for line in (rule, *(f"|  {line:{width}}  |" for line in lines), rule):
        log("INF", line)


def connect(*_):
    log("INF", f"Registered tunnel connection {EDGE} location=lhr01 protocol=quic")


def disconnect(*_):
    log("WRN", f'Serve tunnel error error="timeout: no recent network activity" {EDGE}')
    log("INF", f"Retrying connection in up to 1s {EDGE}")


def shut_down(number, _):
    log("INF", f"Initiating graceful shutdown due to signal {signal.strsignal(number).lower()} ...")
    sys.exit()


class Edge(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def handle(self):
        with suppress(OSError):
            super().handle()

    def headers_for_origin(self):
        headers = {name.lower(): text for name, text in self.headers.items()}
        visitor = headers.pop("stand-in-visitor", "203.0.113.1")
        scheme = headers.pop("stand-in-scheme", "https")
        headers |= {
            "accept-encoding": "br, gzip",
            "cdn-loop": "cloudflare; loops=1; subreqs=1",
            "cf-connecting-ip": visitor,
            "cf-ray": "9a0b1c2d3e4f5a6b-LHR",
            "cf-visitor": json.dumps({"scheme": scheme}),
            "cf-worker": "trycloudflare.com",
            "x-forwarded-for": ",".join(filter(None, [headers.get("x-forwarded-for"), visitor])),
            "x-forwarded-proto": scheme,
        }
        if HOST_HEADER:
            headers |= {"x-forwarded-host": headers["host"], "host": HOST_HEADER}
        return {name: text for name, text in headers.items() if name not in HOP_BY_HOP}

    def pass_on(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        chunks = [body[start : start + CHUNK] for start in range(0, len(body), CHUNK)]
        with closing(HTTPConnection(self.server.origin)) as origin:
            origin.request(self.command, self.path, chunks or None, self.headers_for_origin())
            answer = origin.getresponse()
            content = answer.read()
        self.send_response_only(answer.status)
        for name, text in answer.getheaders():
            if name.lower() not in HOP_BY_HOP:
                self.send_header(name, text)
        self.send_header("Content-Length", len(content))
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_HEAD = do_POST = pass_on  # noqa: N815 (the base class looks for these names)


class EdgeServer(ThreadingHTTPServer):
    request_queue_size = 200

    def __init__(self, origin):
        super().__init__(("127.0.0.1", int(os.environ["STAND_IN_PORT"])), Edge)
        self.origin = urlsplit(origin).netloc
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(FOLDER / "certificate.pem", FOLDER / "key.pem")
        self.socket = tls.wrap_socket(self.socket, server_side=True, do_handshake_on_connect=False)


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("command", choices=["tunnel"])
    parser.add_argument("--config")
    parser.add_argument("--no-autoupdate", action="store_true")
    parser.add_argument("--url", required=True)
    options = parser.parse_args()
    signal.signal(signal.SIGUSR1, disconnect)
    signal.signal(signal.SIGUSR2, connect)
    signal.signal(signal.SIGINT, shut_down)
    signal.signal(signal.SIGTERM, shut_down)
    (FOLDER / "started.json").write_text(json.dumps(vars(options) | {"pid": os.getpid()}))
    log("INF", "Thank you for trying Cloudflare Tunnel. https://www.cloudflare.com/website-terms/")
    log("INF", "Requesting new quick Tunnel on trycloudflare.com...")
    name = os.environ.get("STAND_IN_NAME")
    if not name:
        service = "api.trycloudflare.com"
        cause = f"dial tcp: lookup {service}: no such host"
        sys.exit(f'failed to request quick Tunnel: Post "https://{service}/tunnel": {cause}')
    server = EdgeServer(options.url)
    log_box(
        "Your quick Tunnel has been created! Visit it at (it may take some time to be reachable):",
        f"https://{name}.trycloudflare.com",
    )
    log("INF", f"Environmental variables map[TUNNEL_HTTP_HOST_HEADER:{HOST_HEADER}]")
    log("INF", "Starting metrics server on 127.0.0.1:20241/metrics")
    connect()
    server.serve_forever()


if __name__ == "__main__":
    main()
