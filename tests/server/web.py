"""Clients for the tests of --http-listen."""

import contextlib
import http.client
import json
import socket
from dataclasses import dataclass

from calls import PATIENCE, SERVICE

from support.server import Server

MCM = f"/{SERVICE}/ComputeMcmReplicas"
BATCH = f"/{SERVICE}/BatchDecide"
EXPLAIN = "/v1/explain"
JSON, PROTO, YAML = "application/json", "application/proto", "application/yaml"


def serve(binary, *flags, listen="127.0.0.1:0"):
    return Server(binary, "--http-listen", listen, *flags)


@dataclass
class Reply:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @classmethod
    def of(cls, response):
        return cls(response.status, response.headers, response.read())

    def json(self):
        assert (self.status, self.headers["Content-Type"]) == (200, JSON), self.body
        return json.loads(self.body)

    def error(self, status, code):
        """The message of a reply that must be this error."""
        assert (self.status, self.headers["Content-Type"]) == (status, JSON), self.body[:500]
        error = json.loads(self.body)
        assert error["code"] == code, error
        return error["message"]

    def bad_field(self, status=400, code="invalid_argument"):
        """The field that both the message and the details name."""
        message = self.error(status, code)
        (detail,) = json.loads(self.body)["details"]
        assert message.startswith(detail["debug"]["field"] + ": ")
        return detail["debug"]["field"]


class Web(contextlib.AbstractContextManager):
    """Python's own HTTP client, on a connection that is kept alive."""

    def __init__(self, server, tls=None, listener="http_listen"):
        address = server.started[listener].replace("0.0.0.0", "127.0.0.1")
        if tls:
            self.connection = http.client.HTTPSConnection(address, timeout=PATIENCE, context=tls)
        else:
            self.connection = http.client.HTTPConnection(address, timeout=PATIENCE)

    def __exit__(self, *_):
        self.connection.close()

    def send(self, method, path, body=None, headers=None):
        self.connection.request(method, path, body, headers or {})
        return Reply.of(self.connection.getresponse())

    def post(self, path, body="{}", content_type=JSON, **headers):
        named = {name.replace("_", "-"): value for name, value in headers.items()}
        body = body.encode() if isinstance(body, str) else body
        return self.send("POST", path, body, {"Content-Type": content_type, **named})

    def answers(self, **headers):
        """Makes a small call, which must get the right answer."""
        return self.post(MCM, **headers).json()["replicas"] == 1


def head(path=MCM, length=2, *lines):
    framing = "Transfer-Encoding: chunked" if length is None else f"Content-Length: {length}"
    start = [f"POST {path} HTTP/1.1", "Host: localhost", f"Content-Type: {JSON}", framing]
    return "\r\n".join([*start, *lines, "", ""]).encode()


class Wire(contextlib.AbstractContextManager):
    """A bare connection, for what a well-behaved client cannot do."""

    def __init__(self, server, sent=b"", listener="http_listen"):
        address = server.started[listener]
        if address.startswith("unix:"):
            self.socket = socket.socket(socket.AF_UNIX)
            self.socket.connect(address.removeprefix("unix:"))
        else:
            self.socket = socket.create_connection(tuple(address.split(":")))
        self.socket.settimeout(PATIENCE)
        self._file = self.socket.makefile("rb")
        self.send(sent)

    def __exit__(self, *_):
        self._file.close()
        self.socket.close()

    def send(self, sent):
        self.socket.sendall(sent)

    def reply(self):
        status = int(self._file.readline().split()[1])
        headers = http.client.parse_headers(self._file)
        return Reply(status, headers, self._file.read(int(headers.get("Content-Length", 0))))

    def is_closed(self):
        """Waits for the end of the connection, before which nothing may come."""
        return self._file.read() == b""


def as_list(*parts):
    """The parts of a dump as kubectl would print them."""
    items = ",".join(document for part in parts for document in part.documents)
    return f'{{"apiVersion":"v1","kind":"List","items":[{items}]}}'.encode()
