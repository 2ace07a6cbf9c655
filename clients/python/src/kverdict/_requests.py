"""Builds the messages of the two calls that carry many decisions."""

import datetime
from collections.abc import Iterable
from typing import TypeAlias

from kverdict import v1

TypedRequest: TypeAlias = (
    v1.EvaluateRemediationRequest
    | v1.ComputeMcmReplicasRequest
    | v1.DeriveMachinePhaseRequest
    | v1.ExplainRestrictionsRequest
)

# Well below a server's 4 MiB. A larger object travels alone.
_MESSAGE_BYTES = 1 << 20


def batch(requests: Iterable[TypedRequest]) -> v1.BatchDecideRequest:
    message = v1.BatchDecideRequest()
    for index, request in enumerate(requests):
        match request:
            case v1.EvaluateRemediationRequest():
                message.requests.add(remediation=request)
            case v1.ComputeMcmReplicasRequest():
                message.requests.add(mcm_replicas=request)
            case v1.DeriveMachinePhaseRequest():
                message.requests.add(machine_phase=request)
            case v1.ExplainRestrictionsRequest():
                message.requests.add(restrictions=request)
            case _:
                raise TypeError(f"requests[{index}]: a {type(request).__name__} is no request")
    return message


def options(
    now: datetime.datetime | None,
    nodes_complete: bool,
    decisions: Iterable["v1.Decision.ValueType"],
    namespaces: Iterable[str],
    names: Iterable[str],
    all_subjects: bool,
    stuck_after: datetime.timedelta | None,
    deletion_stuck_after: datetime.timedelta | None,
    describe_input: bool,
) -> v1.DecideObjectsRequest:
    if isinstance(namespaces, str) or isinstance(names, str):
        raise TypeError("namespaces and names take a list of strings, not a string")
    first = v1.DecideObjectsRequest(
        nodes_complete=nodes_complete,
        decisions=decisions,
        namespaces=namespaces,
        names=names,
        all_subjects=all_subjects,
        describe_input=describe_input,
    )
    if now is not None:
        if now.utcoffset() is None:
            raise ValueError("now: has no time zone")
        first.now.FromDatetime(now)
    if stuck_after is not None:
        first.stuck_after.FromTimedelta(stuck_after)
    if deletion_stuck_after is not None:
        first.deletion_stuck_after.FromTimedelta(deletion_stuck_after)
    return first


def dump(
    options: v1.DecideObjectsRequest, reduced_for: Iterable[str], documents: Iterable[str]
) -> list[v1.DecideObjectsRequest]:
    """Returns the whole stream at once, so that a refused object means that none is sent."""
    first = v1.DecideObjectsRequest(reduced_for=reduced_for)
    first.MergeFrom(options)
    messages, size = [first], first.ByteSize()
    for document in documents:
        if messages[-1].documents and size + len(document) > _MESSAGE_BYTES:
            messages.append(v1.DecideObjectsRequest())
            size = 0
        messages[-1].documents.append(document)
        size += len(document)
    # Whichever message is lost on the way, another tells the server.
    count = sum(len(message.documents) for message in messages)
    for message in messages:
        message.document_count = count
    return messages
