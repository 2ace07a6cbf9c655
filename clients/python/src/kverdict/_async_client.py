"""The asyncio client."""

import asyncio
import datetime
from collections.abc import Iterable
from typing import TYPE_CHECKING, TypeVar, cast

import grpc

from kverdict import _channel, _requests, _results, v1
from kverdict._channel import ChannelOptions, Metadata, Tls
from kverdict._dumps import DumpCall, DumpChannel
from kverdict._errors import as_call_error
from kverdict._requests import TypedRequest
from kverdict._results import Decisions
from kverdict.v1.service_pb2_grpc import DecisionServiceStub

if TYPE_CHECKING:
    from kverdict.v1.service_pb2_grpc import DecisionServiceAsyncStub

_Request = TypeVar("_Request")
_Response = TypeVar("_Response")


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
        self._channel = _channel.connect_async(target, tls, options)
        self._stub = cast("DecisionServiceAsyncStub", DecisionServiceStub(self._channel))
        self._dumps = DumpChannel(target, tls, options)
        self._timeout = timeout

    async def __aenter__(self) -> "AsyncClient":
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        """Ends the connection, and any call in flight."""
        self._dumps.close()
        await self._channel.close(None)

    async def evaluate_remediation(
        self,
        request: v1.EvaluateRemediationRequest,
        *,
        timeout: float | None = None,
        metadata: Metadata = (),
    ) -> v1.EvaluateRemediationResponse:
        """May this MachineHealthCheck remediate, which machines, and when should it look again?"""
        return await self._call(self._stub.EvaluateRemediation, request, timeout, metadata)

    async def compute_mcm_replicas(
        self,
        request: v1.ComputeMcmReplicasRequest,
        *,
        timeout: float | None = None,
        metadata: Metadata = (),
    ) -> v1.ComputeMcmReplicasResponse:
        """How many machine-controller-manager replicas does this Shoot need?"""
        return await self._call(self._stub.ComputeMcmReplicas, request, timeout, metadata)

    async def derive_machine_phase(
        self,
        request: v1.DeriveMachinePhaseRequest,
        *,
        timeout: float | None = None,
        metadata: Metadata = (),
    ) -> v1.DeriveMachinePhaseResponse:
        """Which phase is this Machine in, and what is it waiting for?"""
        return await self._call(self._stub.DeriveMachinePhase, request, timeout, metadata)

    async def explain_restrictions(
        self,
        request: v1.ExplainRestrictionsRequest,
        *,
        timeout: float | None = None,
        metadata: Metadata = (),
    ) -> v1.ExplainRestrictionsResponse:
        """How much of this recommendation may be applied, and what holds the rest back?"""
        return await self._call(self._stub.ExplainRestrictions, request, timeout, metadata)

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
            await self._call(self._stub.BatchDecide, batch, timeout, metadata)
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
        timeout: float | None = None,
        metadata: Metadata = (),
    ) -> Decisions:
        """As `Client.decide_objects`. Encodes in a thread: do not change the objects meanwhile."""
        messages = await asyncio.to_thread(
            _requests.dump, objects, now, nodes_complete, decisions, namespaces, names, all_subjects
        )
        seconds = _channel.seconds(timeout, self._timeout, _channel.DUMP_SECONDS)
        call = DumpCall(self._dumps, messages, seconds, metadata)
        try:
            return await asyncio.to_thread(call.run)
        finally:
            # Frees the thread and the server if the task was cancelled.
            call.cancel()

    async def _call(
        self,
        method: "grpc.aio.UnaryUnaryMultiCallable[_Request, _Response]",
        request: _Request,
        timeout: float | None,
        metadata: Metadata,
    ) -> _Response:
        seconds = _channel.seconds(timeout, self._timeout, _channel.CALL_SECONDS)
        with as_call_error():
            return await method(request, timeout=seconds, metadata=tuple(metadata))
