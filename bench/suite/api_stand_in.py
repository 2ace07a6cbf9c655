"""Stands in for many Kubernetes API servers on one TLS port: discovery, lists, watches, Secrets.

It speaks HTTP/1.1, ignores credentials and selectors, and gives every list in one page.
"""

import base64
import contextlib
import json
import queue
import ssl
import threading
from collections import defaultdict
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, urlsplit

from ..generate.dice import Json
from .processes import output_of

CAPI = "cluster.x-k8s.io"
KINDS = {
    "/api/v1": ["Node", "Event"],
    f"/apis/{CAPI}/v1beta2": ["Cluster", "Machine", "MachineHealthCheck"],
}


def _plural(kind: str) -> str:
    return f"{kind.lower()}s"


def _discovery() -> dict[str, Json]:
    pages: dict[str, Json] = {
        "/api": {"versions": ["v1"]},
        f"/apis/{CAPI}": {"preferredVersion": {"version": "v1beta2"}},
    }
    for prefix, kinds in KINDS.items():
        resources = [{"name": _plural(k), "kind": k, "verbs": ["list", "watch"]} for k in kinds]
        pages[prefix] = {"resources": resources}
    return pages


class ApiServers(ThreadingHTTPServer):
    """The cluster NAME is served under /NAME."""

    request_queue_size = 256

    def __init__(self, directory: Path) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self._certificate, key = directory / "stand-in.crt", directory / "stand-in.key"
        subject = ["-subj", "/CN=stand-in", "-addext", "subjectAltName=IP:127.0.0.1"]
        files: list[str | Path] = ["-keyout", key, "-out", self._certificate]
        output_of(["openssl", "req", "-x509", "-nodes", *subject, *files])
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(self._certificate, key)
        self.socket = context.wrap_socket(
            self.socket, server_side=True, do_handshake_on_connect=False
        )
        self.discovery = _discovery()
        self.secrets: dict[str, Json] = {}
        # By cluster and plural.
        self.objects: defaultdict[tuple[str, str], list[Json]] = defaultdict(list)
        self.events: dict[tuple[str, str], queue.Queue[Json]] = {}  # For the latest watch.
        self._version = 10**9

    @contextlib.contextmanager
    def serving(self) -> Iterator[None]:
        threading.Thread(target=self.serve_forever, daemon=True).start()
        try:
            yield
        finally:
            self.shutdown()
            self.server_close()

    def kubeconfig(self, cluster: str) -> bytes:
        server = {
            "server": f"https://127.0.0.1:{self.server_port}/{cluster}",
            "certificate-authority-data": base64.b64encode(self._certificate.read_bytes()).decode(),
        }
        config = {
            "apiVersion": "v1",
            "kind": "Config",
            "clusters": [{"name": cluster, "cluster": server}],
            "users": [{"name": cluster, "user": {"token": "unread"}}],
            "contexts": [{"name": cluster, "context": {"cluster": cluster, "user": cluster}}],
            "current-context": cluster,
        }
        return json.dumps(config).encode()

    def add_kubeconfig_secret(self, cluster: str) -> None:
        value = base64.b64encode(self.kubeconfig(cluster)).decode()
        self.secrets[f"{cluster}-kubeconfig"] = {"data": {"value": value}}

    def add(self, cluster: str, obj: Json) -> None:
        self.objects[cluster, _plural(obj["kind"])].append(obj)

    def announce(self, cluster: str, changed: Json) -> None:
        """Tells the one watcher of an object that the caller has edited."""
        self._version += 1
        changed["metadata"]["resourceVersion"] = str(self._version)
        events = self.events[cluster, _plural(changed["kind"])]
        events.put({"type": "MODIFIED", "object": changed})

    def all_sent(self) -> bool:
        return all(events.empty() for events in list(self.events.values()))

    def handle_error(self, request: Any, client_address: Any) -> None:
        """A client that is killed leaves its connections broken."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    server: ApiServers

    def do_GET(self) -> None:
        url = urlsplit(self.path)
        cluster, _, rest = url.path[1:].partition("/")
        prefix, _, last = f"/{rest}".rpartition("/")
        if prefix not in KINDS:
            secret = self.server.secrets.get(last) if prefix.endswith("/secrets") else None
            self._send(secret or self.server.discovery.get(f"/{rest}"))
        elif "watch" in parse_qs(url.query):
            self.server.events[cluster, last] = queue.Queue()
            self._stream(self.server.events[cluster, last])
        else:
            items = self.server.objects[cluster, last]
            self._send({"metadata": {"resourceVersion": "1"}, "items": items})

    def _send(self, page: Json | None) -> None:
        body = json.dumps(page).encode() if page else b""
        self.send_response(200 if page else 404)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def _stream(self, events: queue.Queue[Json]) -> None:
        self.send_response(200)
        self.send_header("Connection", "close")
        self.end_headers()
        while True:
            self.wfile.write(json.dumps(events.get()).encode() + b"\n")

    def log_message(self, format: str, *args: Any) -> None:
        pass
