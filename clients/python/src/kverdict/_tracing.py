"""Puts the deciding rule on the caller's span, if the program uses OpenTelemetry."""

import sys
from collections.abc import Iterable, Iterator

from google.protobuf.message import Message

from kverdict import v1

_ATTRIBUTE = "kverdict.decided_by"


def annotate(responses: Iterable[Message]) -> None:
    # A program that has not imported it has no span, so this package need not depend on it.
    if (trace := sys.modules.get("opentelemetry.trace")) is None:
        return
    span = trace.get_current_span()
    if span.is_recording() and (rules := {r for each in responses for r in _rules(each) if r}):
        span.set_attribute(_ATTRIBUTE, ",".join(sorted(rules)))


def _rules(answer: Message) -> Iterator[str]:
    if isinstance(answer, v1.BatchDecideResponse | v1.DecideObjectsResponse):
        for result in answer.results:
            if held := result.WhichOneof("result"):
                yield from _rules(getattr(result, held))
    elif isinstance(answer, v1.ExplainRestrictionsResponse):
        yield from (restriction.rule for restriction in answer.restrictions)
    else:
        yield getattr(answer, "decided_by", "")
