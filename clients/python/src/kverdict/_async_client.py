"""The asyncio client."""

import asyncio
import contextlib
import datetime
import time
from collections.abc import AsyncIterator, Iterable
from typing import TYPE_CHECKING, Any, TypeVar, cast

import grpc
from google.protobuf.message import Message

from kverdict import _channel, _dumps, _requests, _results, _tracing, v1
from kverdict._async_stream import read_all
from kverdict._channel import ChannelOptions, Metadata, Tls
from kverdict._dumps import Dump, Messages, Responses
from kverdict._errors import CallError, as_call_error
from kverdict._input import Input, Knowledge
from kverdict._links import Link, Links
from kverdict._requests import TypedRequest
from kverdict._results import Decisions

if TYPE_CHECKING:
    from kverdict.v1.service_pb2_grpc import DecisionServiceAsyncStub

_Response = TypeVar("_Response", bound=Message)


class AsyncClient:
    """`Client` for asyncio, with the same arguments and calls. Make it in the loop that uses it."""

    def __init__(
        self,
        target: str,
        *,
        tls: Tls | None = None,
        timeout: float | None = None,
        options: ChannelOptions | None = None,
    ) -> None:
        self._links = Links(_channel.connect_async, target, tls, options)
        self._knowledge = Knowledge()
        self._timeout = timeout

    async def __aenter__(self) -> "AsyncClient":
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        """Ends the connection, and any call in flight."""
        for channel in self._links.close():
            await channel.close(None)

    async def evaluate_remediation(
        self,
        request: v1.EvaluateRemediationRequest,
        *,
        timeout: float | None = None,
        metadata: Metadata = (),
    ) -> v1.EvaluateRemediationResponse:
        """May this MachineHealthCheck remediate, which machines, and when should it look again?"""
        return await self._call(v1.EvaluateRemediationResponse, request, timeout, metadata)

    async def compute_mcm_replicas(
        self,
        request: v1.ComputeMcmReplicasRequest,
        *,
        timeout: float | None = None,
        metadata: Metadata = (),
    ) -> v1.ComputeMcmReplicasResponse:
        """How many machine-controller-manager replicas does this Shoot need?"""
        return await self._call(v1.ComputeMcmReplicasResponse, request, timeout, metadata)

    async def derive_machine_phase(
        self,
        request: v1.DeriveMachinePhaseRequest,
        *,
        timeout: float | None = None,
        metadata: Metadata = (),
    ) -> v1.DeriveMachinePhaseResponse:
        """Which phase is this Machine in, and what is it waiting for?"""
        return await self._call(v1.DeriveMachinePhaseResponse, request, timeout, metadata)

    async def explain_restrictions(
        self,
        request: v1.ExplainRestrictionsRequest,
        *,
        timeout: float | None = None,
        metadata: Metadata = (),
    ) -> v1.ExplainRestrictionsResponse:
        """How much of this recommendation may be applied, and what holds the rest back?"""
        return await self._call(v1.ExplainRestrictionsResponse, request, timeout, metadata)

    async def batch_decide(
        self,
        requests: Iterable[TypedRequest],
        *,
        timeout: float | None = None,
        metadata: Metadata = (),
    ) -> Decisions:
        """Decides any mix of the four requests in one call. A bad item fails alone."""
        batch = _requests.batch(requests)
        return _results.from_batch(
            await self._call(v1.BatchDecideResponse, batch, timeout, metadata)
        )

    async def decide_objects(
        self,
        objects: object,
        *,
        now: datetime.datetime | None = None,
        nodes_complete: bool = False,
        decisions: Iterable["v1.Decision.ValueType"] = (),
        namespaces: Iterable[str] = (),
        names: Iterable[str] = (),
        all_subjects: bool = False,
        stuck_after: datetime.timedelta | None = None,
        deletion_stuck_after: datetime.timedelta | None = None,
        describe_input: bool = False,
        reduced_for: Input | None = None,
        timeout: float | None = None,
        metadata: Metadata = (),
    ) -> Decisions:
        """As `Client.decide_objects`. Encodes in a thread: do not change the objects meanwhile."""
        options = _requests.options(
            now,
            nodes_complete,
            decisions,
            namespaces,
            names,
            all_subjects,
            stuck_after,
            deletion_stuck_after,
            describe_input,
        )
        dump = await asyncio.to_thread(Dump, objects, options, self._knowledge, reduced_for)
        messages = await asyncio.to_thread(dump.messages)
        deadline = self._deadline(timeout)
        while (answer := dump.answer(await self._exchange(messages, deadline, metadata))) is None:
            messages = await asyncio.to_thread(dump.messages)
        return answer

    async def input(self, *, timeout: float | None = None, metadata: Metadata = ()) -> Input:
        """As `Client.input`."""
        if (known := self._knowledge.input) and known.kinds:
            return known
        responses = await self._exchange(_dumps.DESCRIBE, self._deadline(timeout), metadata)
        return self._knowledge.learn(_results.last_of(responses))

    def _deadline(self, timeout: float | None) -> float:
        return time.monotonic() + _channel.seconds(timeout, self._timeout, _channel.DUMP_SECONDS)

    async def _call(
        self, answer: type[_Response], request: Message, timeout: float | None, metadata: Metadata
    ) -> _Response:
        seconds = _channel.seconds(timeout, self._timeout, _channel.CALL_SECONDS)
        method = answer.__name__.removesuffix("Response")
        response: _Response = await self._send(method, request, seconds, metadata)
        _tracing.annotate([response])
        return response

    async def _send(self, method: str, request: Message, seconds: float, metadata: Metadata) -> Any:
        async with self._link() as link:
            return await getattr(link.calls, method)(
                request, timeout=seconds, metadata=tuple(metadata)
            )

    async def _exchange(self, messages: Messages, deadline: float, metadata: Metadata) -> Responses:
        retries = 0
        while True:
            try:
                async with self._link() as link:
                    seconds = deadline - time.monotonic()
                    call = _async(link).DecideObjects(
                        iter(messages), timeout=seconds, metadata=tuple(metadata)
                    )
                    return await read_all(call)
            except CallError as error:
                pause = _dumps.pause_before_retry(
                    error, retries, self._links.dump_retries, deadline
                )
                resume = time.monotonic() + pause
                # An older grpcio connects only during a call. The second error: it is closed.
                with contextlib.suppress(CallError, grpc.aio.UsageError):
                    async with self._link() as link:
                        await _async(link).BatchDecide(
                            v1.BatchDecideRequest(), timeout=pause, wait_for_ready=True
                        )
                await asyncio.sleep(max(0, resume - time.monotonic()))
                if not self._links.dump_retries:
                    raise
            retries += 1

    @contextlib.asynccontextmanager
    async def _link(self) -> AsyncIterator[Link[grpc.aio.Channel]]:
        link = self._links.acquire()
        try:
            with as_call_error():
                yield link
        finally:
            for channel in self._links.release(link):
                await channel.close(None)


def _async(link: Link[grpc.aio.Channel]) -> "DecisionServiceAsyncStub":
    return cast("DecisionServiceAsyncStub", link.dumps)
