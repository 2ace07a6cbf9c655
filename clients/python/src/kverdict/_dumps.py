"""Makes DecideObjects calls for both clients, working around two faults of grpcio.

When gRPC itself retries a stream whose connection broke during a write, it can leave that message
out and still end OK. A dump without some of its Nodes could condemn machines, so gRPC's retries
are off here and the whole call is repeated instead.

When a server ends a stream during a write, grpc.aio replaces its status with INTERNAL, which hides
the limit that was met. So this channel blocks, and the asyncio client calls it from a thread.
"""

import contextlib
import random
import threading
import time
from collections.abc import Sequence
from typing import cast

import grpc

from kverdict import _channel, _results, v1
from kverdict._channel import ChannelOptions, Metadata, Tls
from kverdict._errors import CallError, as_call_error
from kverdict._results import Decisions
from kverdict.v1.service_pb2_grpc import DecisionServiceStub

_ENABLE_RETRIES = "grpc.enable_retries"


class DumpChannel:
    def __init__(self, target: str, tls: Tls | None, options: ChannelOptions | None) -> None:
        options = options or {}
        self._channel = _channel.connect(target, tls, {**options, _ENABLE_RETRIES: 0})
        self.stub = DecisionServiceStub(self._channel)
        self.retries = _channel.ATTEMPTS - 1 if options.get(_ENABLE_RETRIES, 1) else 0

    def reconnect(self, seconds: float) -> None:
        """Waits at most this long for a server. An older grpcio connects only during a call."""
        # ValueError: the channel has been closed.
        with contextlib.suppress(grpc.RpcError, ValueError):
            self.stub.BatchDecide(v1.BatchDecideRequest(), seconds, wait_for_ready=True)

    def close(self) -> None:
        self.retries = 0
        self._channel.close()


class DumpCall:
    """One call with its retries. Another thread may cancel it."""

    def __init__(
        self,
        channel: DumpChannel,
        messages: Sequence[v1.DecideObjectsRequest],
        seconds: float,
        metadata: Metadata,
    ) -> None:
        self._channel = channel
        self._messages = messages
        self._deadline = time.monotonic() + seconds
        self._metadata = tuple(metadata)
        self._cancelled = threading.Event()
        self._attempt: grpc.Call | None = None

    def run(self) -> Decisions:
        retries = 0
        while True:
            try:
                return self._try_once()
            except CallError as error:
                pause = _channel.FIRST_PAUSE_SECONDS * 2**retries * random.uniform(0.8, 1.2)
                if error.code not in _channel.RETRIED or not self._may_retry(retries, pause):
                    raise
            retries += 1

    def cancel(self) -> None:
        self._cancelled.set()
        if self._attempt is not None:
            self._attempt.cancel()

    def _try_once(self) -> Decisions:
        with as_call_error():
            responses = self._channel.stub.DecideObjects(
                iter(self._messages), self._deadline - time.monotonic(), self._metadata
            )
            self._attempt = cast(grpc.Call, responses)
            if self._cancelled.is_set():
                self._attempt.cancel()
            return _results.from_stream(list(responses))

    def _may_retry(self, retries: int, pause: float) -> bool:
        """Waits out the pause, unless there is to be no further attempt."""
        resume = time.monotonic() + pause
        if self._cancelled.is_set() or retries >= self._channel.retries or resume >= self._deadline:
            return False
        self._channel.reconnect(pause)
        self._cancelled.wait(resume - time.monotonic())
        # The call may have been cancelled, or the channel closed, meanwhile.
        return not self._cancelled.is_set() and self._channel.retries > 0
