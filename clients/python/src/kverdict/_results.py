"""Answers that cannot be mistaken for zeroes when they are errors."""

import dataclasses
import datetime
from collections.abc import Sequence

import grpc

from kverdict import v1
from kverdict._errors import CallError, ItemError

_FAILURE_CODES = {code.value[0]: code for code in grpc.StatusCode if code != grpc.StatusCode.OK}


class Result:
    """The outcome for one item of a batch or one subject of a dump.

    Reading an answer raises the `ItemError` if there is one, and `LookupError` if the result
    answers another question.
    """

    def __init__(self, message: v1.DecisionResult) -> None:
        self._message = message

    def __repr__(self) -> str:
        return f"<kverdict.Result {' '.join(str(self._message).split())}>"

    @property
    def subject(self) -> v1.Subject:
        """The object that was decided about. Empty in a batch."""
        return self._message.subject

    @property
    def decision(self) -> "v1.Decision.ValueType":
        """The question, such as `v1.DECISION_MCM_REPLICAS`."""
        return self._message.decision

    @property
    def versions(self) -> tuple[v1.ObjectVersion, ...]:
        """The uid and resourceVersion that were judged. Make a write conditional on them.

        The subject's come first, then those of each other object that the answer may have a caller
        write. Empty in a batch, with an error, and from a server of release 0.1.
        """
        return tuple(self._message.versions)

    @property
    def error(self) -> ItemError | None:
        """Why there is no answer, or None if there is one."""
        if not self._message.HasField("error"):
            return None
        error = self._message.error
        code = _FAILURE_CODES.get(error.code, grpc.StatusCode.UNKNOWN)
        failure = ItemError(code, error.message, error.field, error.remedy)
        failure.commands = tuple(error.commands)
        return failure

    @property
    def remediation(self) -> v1.EvaluateRemediationResponse:
        return self._holding("remediation").remediation

    @property
    def mcm_replicas(self) -> v1.ComputeMcmReplicasResponse:
        return self._holding("mcm_replicas").mcm_replicas

    @property
    def machine_phase(self) -> v1.DeriveMachinePhaseResponse:
        return self._holding("machine_phase").machine_phase

    @property
    def restrictions(self) -> v1.ExplainRestrictionsResponse:
        return self._holding("restrictions").restrictions

    @property
    def policy_review(self) -> v1.PolicyReview:
        return self._holding("policy_review").policy_review

    def _holding(self, answer: str) -> v1.DecisionResult:
        if error := self.error:
            raise error
        if (held := self._message.WhichOneof("result")) != answer:
            raise LookupError(f"this result holds {held or 'an unknown answer'}, not {answer}")
        return self._message


@dataclasses.dataclass(frozen=True)
class Decisions:
    """The answer to a batch or a dump.

    Attributes:
        results: A batch's are in the order of its requests. A dump's are sorted by kind,
            namespace, name and API version.
        warnings: What was odd about a dump. Empty for a batch.
        evaluate_time: The `now` that was used, in UTC.
        namespace_totals: The requests of a dump's workloads, added up for each namespace.
        totals: Their sum, or None if no workload has an answer.
        referenced_kinds: Further kinds that are read because the objects name them, such as that
            of an external remediation request. They are given only with `describe_input`.
    """

    results: list[Result]
    warnings: list[v1.Finding]
    evaluate_time: datetime.datetime
    namespace_totals: list[v1.NamespaceTotals] = dataclasses.field(default_factory=list)
    totals: v1.RequestTotals | None = None
    referenced_kinds: list[v1.InputKind] = dataclasses.field(default_factory=list)


def from_batch(response: v1.BatchDecideResponse) -> Decisions:
    return Decisions(
        results=[Result(result) for result in response.results],
        warnings=[],
        evaluate_time=response.evaluate_time.ToDatetime(datetime.timezone.utc),
    )


def last_of(responses: Sequence[v1.DecideObjectsResponse]) -> v1.DecideObjectsResponse:
    if not responses:
        raise CallError(grpc.StatusCode.INTERNAL, "the server ended the stream without an answer")
    return responses[-1]


def from_stream(responses: Sequence[v1.DecideObjectsResponse]) -> Decisions:
    last = last_of(responses)
    return Decisions(
        results=[Result(result) for response in responses for result in response.results],
        warnings=[warning for response in responses for warning in response.warnings],
        evaluate_time=responses[0].evaluate_time.ToDatetime(datetime.timezone.utc),
        namespace_totals=[each for response in responses for each in response.namespace_totals],
        totals=last.totals if last.HasField("totals") else None,
        referenced_kinds=list(last.input_description.referenced_kinds),
    )
