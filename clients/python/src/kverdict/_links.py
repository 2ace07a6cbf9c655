"""Gives each call the channels that have the newest certificates.

grpcio cannot change a channel's credentials, so new channels take the place of the old ones, which
are closed when their last call has ended.
"""

import dataclasses
import logging
import threading
from collections.abc import Callable
from typing import Generic, TypeVar

import grpc

from kverdict import _channel
from kverdict._channel import ChannelOptions, Tls
from kverdict.v1.service_pb2_grpc import DecisionServiceStub

_Channel = TypeVar("_Channel", grpc.Channel, "grpc.aio.Channel")
_Connect = Callable[[str, grpc.ChannelCredentials | None, _channel.Arguments], _Channel]

_ENABLE_RETRIES = "grpc.enable_retries"


@dataclasses.dataclass(eq=False)
class Link(Generic[_Channel]):
    channels: tuple[_Channel, _Channel]
    calls: DecisionServiceStub
    dumps: DecisionServiceStub  # gRPC does not retry these; `_dumps` says why.
    users: int = 0


class Links(Generic[_Channel]):
    def __init__(
        self,
        connect: "_Connect[_Channel]",
        target: str,
        tls: Tls | None,
        options: ChannelOptions | None,
    ) -> None:
        self._connect: _Connect[_Channel] = connect
        self._target, self._tls, self._options = target, tls, options or {}
        self.dump_retries = _channel.ATTEMPTS - 1 if self._options.get(_ENABLE_RETRIES, 1) else 0
        self._lock = threading.Lock()
        self._closed = False
        self._stamp = _channel.stamp(tls)
        self._open: list[Link[_Channel]] = [self._new_link()]  # The last is the current one.

    def acquire(self) -> Link[_Channel]:
        with self._lock:
            if not self._closed and self._tls is not None:
                self._follow_files(self._tls)
            self._open[-1].users += 1
            return self._open[-1]

    def release(self, link: Link[_Channel]) -> list[_Channel]:
        """Returns the channels that the caller must close."""
        with self._lock:
            link.users -= 1
            idle = [each for each in self._open[:-1] if not each.users]
            self._open = [each for each in self._open if each not in idle]
            return [channel for each in idle for channel in each.channels]

    def close(self) -> list[_Channel]:
        """Returns the channels that the caller must close."""
        with self._lock:
            self._closed, self.dump_retries = True, 0
            return [channel for each in self._open for channel in each.channels]

    def _follow_files(self, tls: Tls) -> None:
        if (stamp := _channel.stamp(tls)) == self._stamp:
            return
        self._stamp = stamp
        try:
            _channel.check(tls)
            self._open.append(self._new_link())
        except (OSError, ValueError) as error:
            logging.getLogger("kverdict").warning("keeping the last good TLS files: %s", error)

    def _new_link(self) -> Link[_Channel]:
        credentials = _channel.credentials(self._tls) if self._tls else None
        calls, dumps = (
            self._connect(self._target, credentials, _channel.arguments(self._tls, options))
            for options in (self._options, {**self._options, _ENABLE_RETRIES: 0})
        )
        return Link((calls, dumps), DecisionServiceStub(calls), DecisionServiceStub(dumps))
