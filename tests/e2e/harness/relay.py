"""A TCP relay on loopback, which lets a test act between a client's question and its answer."""

import contextlib
import select
import socket
import socketserver
import threading


class Relay:
    """Calls `meanwhile` once, before it passes on the first bytes that hold `marker`.

    While `forwarding` is clear, its connections stay open and carry nothing.
    """

    def __init__(self, target, marker, meanwhile):
        host, port = target.rsplit(":", 1)
        self._target, self._marker, self._pending = (host, int(port)), marker, [meanwhile]
        self.forwarding = threading.Event()
        self.forwarding.set()
        self._server = socketserver.ThreadingTCPServer(("127.0.0.1", 0), self._relay)
        self._server.daemon_threads = True
        self.address = "{}:{}".format(*self._server.server_address)

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *_):
        self.forwarding.set()
        self._server.shutdown()
        self._server.server_close()

    def _relay(self, client, *_):
        with socket.create_connection(self._target) as server, contextlib.suppress(ConnectionError):
            other_end = {client: server, server: client}
            while True:
                for source in select.select(list(other_end), [], [])[0]:
                    data = source.recv(1 << 16)
                    if not data:
                        return
                    if self._pending and self._marker in data:
                        self._pending.pop()()
                    self.forwarding.wait()
                    other_end[source].sendall(data)
