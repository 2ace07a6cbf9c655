"""The blocking client."""

import datetime
from collections.abc import Iterable
from typing import TypeVar

import grpc

from kverdict import _channel, _requests, _results, v1
from kverdict._channel import ChannelOptions, Metadata, Tls
from kverdict._dumps import DumpCall, DumpChannel
from kverdict._errors import as_call_error
from kverdict._requests import TypedRequest
from kverdict._results import Decisions
from kverdict.v1.service_pb2_grpc import DecisionServiceStub

_Request = TypeVar("_Request")
_Response = TypeVar("_Response")


class Client:
    """A connection to kverdict. Keep one for the life of the program; threads may share it.

    Calls go round-robin to the target's addresses and are retried while they are UNAVAILABLE. A
    call that fails raises `CallError`. Each takes a `timeout` in place of the client's, and
    `metadata` such as `[("x-request-id", "a1")]`.

    Args:
        target: `HOST:PORT`, `unix:PATH`, or any other gRPC target.
        tls: None: plaintext.
        timeout: Seconds that a call may take, retries included. None: 10, and 60 for a dump.
        options: gRPC channel arguments, which override the defaults.
    """

    def __init__(
        self,
        target: str,
        *,
        tls: Tls | None = None,
        timeout: float | None = None,
        options: ChannelOptions | None = None,
    ) -> None:
        self._channel = _channel.connect(target, tls, options)
        self._stub = DecisionServiceStub(self._channel)
        self._dumps = DumpChannel(target, tls, options)
        self._timeout = timeout

    def __enter__(self) -> "Client":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Ends the connection, and any call in flight."""
        self._dumps.close()
        self._channel.close()

    def evaluate_remediation(
        self,
        request: v1.EvaluateRemediationRequest,
        *,
        timeout: float | None = None,
        metadata: Metadata = (),
    ) -> v1.EvaluateRemediationResponse:
        """May this MachineHealthCheck remediate, which machines, and when should it look again?"""
        return self._call(self._stub.EvaluateRemediation, request, timeout, metadata)

    def compute_mcm_replicas(
        self,
        request: v1.ComputeMcmReplicasRequest,
        *,
        timeout: float | None = None,
        metadata: Metadata = (),
    ) -> v1.ComputeMcmReplicasResponse:
        """How many machine-controller-manager replicas does this Shoot need?"""
        return self._call(self._stub.ComputeMcmReplicas, request, timeout, metadata)

    def derive_machine_phase(
        self,
        request: v1.DeriveMachinePhaseRequest,
        *,
        timeout: float | None = None,
        metadata: Metadata = (),
    ) -> v1.DeriveMachinePhaseResponse:
        """Which phase is this Machine in, and what is it waiting for?"""
        return self._call(self._stub.DeriveMachinePhase, request, timeout, metadata)

    def explain_restrictions(
        self,
        request: v1.ExplainRestrictionsRequest,
        *,
        timeout: float | None = None,
        metadata: Metadata = (),
    ) -> v1.ExplainRestrictionsResponse:
        """How much of this recommendation may be applied, and what holds the rest back?"""
        return self._call(self._stub.ExplainRestrictions, request, timeout, metadata)

    def batch_decide(
        self,
        requests: Iterable[TypedRequest],
        *,
        timeout: float | None = None,
        metadata: Metadata = (),
    ) -> Decisions:
        """Decides any mix of the four requests in one call. A bad item fails alone."""
        batch = _requests.batch(requests)
        return _results.from_batch(self._call(self._stub.BatchDecide, batch, timeout, metadata))

    def decide_objects(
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
        """Decides every subject among Kubernetes objects. A bad subject fails alone.

        Args:
            objects: Dicts, `kubernetes` models or dynamic-client objects, in lists or iterables
                of any depth. `managedFields` and the last-applied annotation are left out.
            now: The evaluation time, with a time zone. None: the server's clock.
            nodes_complete: Every Node of the cluster is there, so an absent one has been deleted.
            decisions: Make only these. Empty: all but the policy review.
            namespaces: Decide only subjects in these. Empty: all.
            names: Decide only subjects with these names. Empty: all.
            all_subjects: Also decide the kinds that are passed over by default.

        Raises:
            ValueError: An object is a Secret, or its kind cannot be told. Nothing was sent.
        """
        messages = _requests.dump(
            objects, now, nodes_complete, decisions, namespaces, names, all_subjects
        )
        seconds = _channel.seconds(timeout, self._timeout, _channel.DUMP_SECONDS)
        return DumpCall(self._dumps, messages, seconds, metadata).run()

    def _call(
        self,
        method: "grpc.UnaryUnaryMultiCallable[_Request, _Response]",
        request: _Request,
        timeout: float | None,
        metadata: Metadata,
    ) -> _Response:
        seconds = _channel.seconds(timeout, self._timeout, _channel.CALL_SECONDS)
        with as_call_error():
            return method(request, timeout=seconds, metadata=tuple(metadata))
