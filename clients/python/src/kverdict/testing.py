"""Fake clients for the tests of a controller. They decide nothing: a test builds their answers."""

from typing import Any, TypeAlias

import grpc
from google.protobuf.message import Message

from kverdict import _objects, v1
from kverdict._async_client import AsyncClient
from kverdict._channel import Metadata
from kverdict._client import Client
from kverdict._dumps import Messages, Responses
from kverdict._errors import CallError
from kverdict._input import Knowledge

__all__ = ["AsyncFakeClient", "FakeClient", "result"]

_Answer: TypeAlias = (
    v1.EvaluateRemediationResponse
    | v1.ComputeMcmReplicasResponse
    | v1.DeriveMachinePhaseResponse
    | v1.ExplainRestrictionsResponse
    | v1.PolicyReview
    | v1.Error
)

_FIELDS = {
    "EvaluateRemediationResponse": ("remediation", v1.DECISION_REMEDIATION),
    "ComputeMcmReplicasResponse": ("mcm_replicas", v1.DECISION_MCM_REPLICAS),
    "DeriveMachinePhaseResponse": ("machine_phase", v1.DECISION_MACHINE_PHASE),
    "ExplainRestrictionsResponse": ("restrictions", v1.DECISION_RESTRICTIONS),
    "PolicyReview": ("policy_review", v1.DECISION_POLICY),
    "Error": ("error", v1.DECISION_UNSPECIFIED),
}


def result(subject: object, answer: _Answer, *judged: object) -> v1.DecisionResult:
    """Builds a result.

    Args:
        subject: A Kubernetes object, or None in a batch.
        answer: One of the four typed responses, a `v1.PolicyReview` or a `v1.Error`.
        judged: Further objects whose versions the result gives, after the subject's.
    """
    field, decision = _FIELDS[answer.DESCRIPTOR.name]
    built = v1.DecisionResult(decision=decision)
    getattr(built, field).CopyFrom(answer)
    getattr(built, field).SetInParent()
    if subject is not None:
        versions = [_version(each) for each in (subject, *judged)]
        for name in ("api_version", "kind", "namespace", "name"):
            setattr(built.subject, name, getattr(versions[0], name))
        if field != "error":
            built.versions.extend(each for each in versions if each.uid or each.resource_version)
    return built


def _version(kubernetes_object: object) -> v1.ObjectVersion:
    fields = _objects.single(kubernetes_object)
    metadata = _objects.fields_of(fields.get("metadata")) or {}
    return v1.ObjectVersion(
        api_version=fields["apiVersion"],
        kind=fields["kind"],
        namespace=metadata.get("namespace", ""),
        name=metadata.get("name", ""),
        uid=metadata.get("uid", ""),
        resource_version=metadata.get("resourceVersion", ""),
    )


class _Fake:
    """Every call gets the answer that was set last. Until one is, calls fail with UNIMPLEMENTED.

    Attributes:
        requests: The requests for decisions so far, with the messages of a dump merged into one.
    """

    def __init__(self) -> None:
        self.requests: list[Message] = []
        self._timeout: float | None = None
        self._knowledge = Knowledge()
        self._description: v1.InputDescription | None = None
        self._outcome: v1.DecideObjectsResponse | Exception = CallError(
            grpc.StatusCode.UNIMPLEMENTED, "no answer has been set"
        )

    def answer(self, *results: v1.DecisionResult) -> None:
        """Sets the results of a dump or a batch. A typed call gets the first for its decision."""
        self.respond(v1.DecideObjectsResponse(results=results))

    def respond(self, response: v1.DecideObjectsResponse) -> None:
        """As `answer`, with warnings, totals or an evaluation time."""
        self._outcome = response

    def fail(self, error: Exception) -> None:
        """Has calls raise this, such as `CallError(grpc.StatusCode.UNAVAILABLE, "down")`."""
        self._outcome = error

    def describe(self, description: v1.InputDescription) -> None:
        """Sets what the fake says that it reads; a kind without `fields` is read whole.

        Until then it says nothing, as release 0.1 does. Another `id` stands for an upgrade.
        """
        self._description = v1.InputDescription(id="fake")
        self._description.MergeFrom(description)
        for kind in self._description.kinds:
            if not kind.HasField("fields"):
                kind.fields.whole = True

    def _decide(self, request: Message) -> v1.DecideObjectsResponse:
        self.requests.append(request)
        if isinstance(self._outcome, Exception):
            raise self._outcome
        response = v1.DecideObjectsResponse()
        response.CopyFrom(self._outcome)
        return response

    def _unary(self, method: str, request: Message) -> Any:
        results = self._decide(request).results
        if method == "BatchDecide":
            batch = v1.BatchDecideResponse(results=results)
            batch.evaluate_time.GetCurrentTime()
            return batch
        field, _ = _FIELDS[f"{method}Response"]
        for each in results:
            if each.WhichOneof("result") == field:
                return getattr(each, field)
        raise CallError(grpc.StatusCode.UNIMPLEMENTED, f"no result answers {method}")

    def _stream(self, messages: Messages) -> Responses:
        request = v1.DecideObjectsRequest()
        for message in messages:
            request.MergeFrom(message)
        # A client names what it has reduced for in every call but the one that asks for it.
        ids, description = request.reduced_for, self._description
        needs_more = bool(ids and description and description.id not in ids)
        response = v1.DecideObjectsResponse(needs_more_fields=needs_more)
        if ids and not needs_more:
            response = self._decide(request)
        if description and (request.describe_input or needs_more):
            response.input_description.CopyFrom(description)
        if not response.HasField("evaluate_time"):
            response.evaluate_time.GetCurrentTime()
            if request.HasField("now"):
                response.evaluate_time.CopyFrom(request.now)
        return [response]


class FakeClient(_Fake, Client):
    """A `Client` with no server. It checks and reduces objects as a real one does."""

    def close(self) -> None:
        pass

    def _send(self, method: str, request: Message, seconds: float, metadata: Metadata) -> Any:
        return self._unary(method, request)

    def _exchange(self, messages: Messages, deadline: float, metadata: Metadata) -> Responses:
        return self._stream(messages)


class AsyncFakeClient(_Fake, AsyncClient):
    """`FakeClient` for asyncio."""

    async def close(self) -> None:
        pass

    async def _send(self, method: str, request: Message, seconds: float, metadata: Metadata) -> Any:
        return self._unary(method, request)

    async def _exchange(self, messages: Messages, deadline: float, metadata: Metadata) -> Responses:
        return self._stream(messages)
