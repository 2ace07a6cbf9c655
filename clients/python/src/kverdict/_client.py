"""The blocking client."""

import contextlib
import datetime
import time
from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

import grpc
from google.protobuf.message import Message

from kverdict import _channel, _dumps, _requests, _results, _tracing, v1
from kverdict._channel import ChannelOptions, Metadata, Tls
from kverdict._dumps import Dump, Messages, Responses
from kverdict._errors import CallError, as_call_error
from kverdict._input import Input, Knowledge
from kverdict._links import Link, Links
from kverdict._requests import TypedRequest
from kverdict._results import Decisions

_Response = TypeVar("_Response", bound=Message)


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
        self._links = Links(_channel.connect, target, tls, options)
        self._knowledge = Knowledge()
        self._timeout = timeout

    def __enter__(self) -> "Client":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Ends the connection, and any call in flight."""
        for channel in self._links.close():
            channel.close()

    def evaluate_remediation(
        self,
        request: v1.EvaluateRemediationRequest,
        *,
        timeout: float | None = None,
        metadata: Metadata = (),
    ) -> v1.EvaluateRemediationResponse:
        """May this MachineHealthCheck remediate, which machines, and when should it look again?"""
        return self._call(v1.EvaluateRemediationResponse, request, timeout, metadata)

    def compute_mcm_replicas(
        self,
        request: v1.ComputeMcmReplicasRequest,
        *,
        timeout: float | None = None,
        metadata: Metadata = (),
    ) -> v1.ComputeMcmReplicasResponse:
        """How many machine-controller-manager replicas does this Shoot need?"""
        return self._call(v1.ComputeMcmReplicasResponse, request, timeout, metadata)

    def derive_machine_phase(
        self,
        request: v1.DeriveMachinePhaseRequest,
        *,
        timeout: float | None = None,
        metadata: Metadata = (),
    ) -> v1.DeriveMachinePhaseResponse:
        """Which phase is this Machine in, and what is it waiting for?"""
        return self._call(v1.DeriveMachinePhaseResponse, request, timeout, metadata)

    def explain_restrictions(
        self,
        request: v1.ExplainRestrictionsRequest,
        *,
        timeout: float | None = None,
        metadata: Metadata = (),
    ) -> v1.ExplainRestrictionsResponse:
        """How much of this recommendation may be applied, and what holds the rest back?"""
        return self._call(v1.ExplainRestrictionsResponse, request, timeout, metadata)

    def batch_decide(
        self,
        requests: Iterable[TypedRequest],
        *,
        timeout: float | None = None,
        metadata: Metadata = (),
    ) -> Decisions:
        """Decides any mix of the four requests in one call. A bad item fails alone."""
        batch = _requests.batch(requests)
        return _results.from_batch(self._call(v1.BatchDecideResponse, batch, timeout, metadata))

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
        stuck_after: datetime.timedelta | None = None,
        deletion_stuck_after: datetime.timedelta | None = None,
        describe_input: bool = False,
        reduced_for: Input | None = None,
        timeout: float | None = None,
        metadata: Metadata = (),
    ) -> Decisions:
        """Decides every subject among Kubernetes objects. A bad subject fails alone.

        Args:
            objects: Dicts, `kubernetes` models or dynamic-client objects, in lists or iterables
                of any depth. Only the fields that the server reads are sent.
            now: The evaluation time, with a time zone. None: the server's clock.
            nodes_complete: Every Node of the cluster is there, so an absent one has been deleted.
            decisions: Make only these. Empty: all but the policy review.
            namespaces: Decide only subjects in these. Empty: all.
            names: Decide only subjects with these names. Empty: all.
            all_subjects: Also decide the kinds that are passed over by default.
            stuck_after: How long a Machine may wait before it is stuck. None: an hour.
            deletion_stuck_after: The same for a deletion. None: six hours.
            describe_input: Also answer with `referenced_kinds`.
            reduced_for: Some of the objects have been through this input's `reduce`.

        Raises:
            ValueError: An object is a Secret, or its kind cannot be told. Nothing was sent.
            NeedsMoreFieldsError: The server reads more than `reduced_for` has kept.
        """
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
        dump = Dump(objects, options, self._knowledge, reduced_for)
        messages = dump.messages()
        deadline = self._deadline(timeout)
        while (answer := dump.answer(self._exchange(messages, deadline, metadata))) is None:
            messages = dump.messages()
        return answer

    def input(self, *, timeout: float | None = None, metadata: Metadata = ()) -> Input:
        """Returns what the server reads.

        It asks once and keeps the answer, which widens when a call meets a server that reads more.
        A server of release 0.1, which does not say, is asked each time.
        """
        if (known := self._knowledge.input) and known.kinds:
            return known
        responses = self._exchange(_dumps.DESCRIBE, self._deadline(timeout), metadata)
        return self._knowledge.learn(_results.last_of(responses))

    def _deadline(self, timeout: float | None) -> float:
        return time.monotonic() + _channel.seconds(timeout, self._timeout, _channel.DUMP_SECONDS)

    def _call(
        self, answer: type[_Response], request: Message, timeout: float | None, metadata: Metadata
    ) -> _Response:
        seconds = _channel.seconds(timeout, self._timeout, _channel.CALL_SECONDS)
        method = answer.__name__.removesuffix("Response")
        response: _Response = self._send(method, request, seconds, metadata)
        _tracing.annotate([response])
        return response

    def _send(self, method: str, request: Message, seconds: float, metadata: Metadata) -> Any:
        with self._link() as link:
            return getattr(link.calls, method)(request, timeout=seconds, metadata=tuple(metadata))

    def _exchange(self, messages: Messages, deadline: float, metadata: Metadata) -> Responses:
        retries = 0
        while True:
            try:
                with self._link() as link:
                    seconds = deadline - time.monotonic()
                    call = link.dumps.DecideObjects(
                        iter(messages), timeout=seconds, metadata=tuple(metadata)
                    )
                    return list(call)
            except CallError as error:
                pause = _dumps.pause_before_retry(
                    error, retries, self._links.dump_retries, deadline
                )
                resume = time.monotonic() + pause
                # An older grpcio connects only during a call. The second error: it is closed.
                with contextlib.suppress(CallError, ValueError), self._link() as link:
                    link.dumps.BatchDecide(v1.BatchDecideRequest(), pause, wait_for_ready=True)
                time.sleep(max(0, resume - time.monotonic()))
                if not self._links.dump_retries:
                    raise
            retries += 1

    @contextlib.contextmanager
    def _link(self) -> Iterator[Link[grpc.Channel]]:
        link = self._links.acquire()
        try:
            with as_call_error():
                yield link
        finally:
            for channel in self._links.release(link):
                channel.close()
