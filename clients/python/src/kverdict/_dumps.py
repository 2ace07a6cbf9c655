"""What both clients know of a DecideObjects call: which messages to send, and when to repeat it.

When gRPC itself retries a stream whose connection broke during a write, it can leave that message
out and still end OK. A dump without some of its Nodes could condemn machines, so gRPC's retries
are off for dumps and the whole call is repeated instead.
"""

import random
import time
from collections.abc import Sequence

import grpc

from kverdict import _channel, _objects, _requests, _results, _tracing, v1
from kverdict._errors import CallError, NeedsMoreFieldsError
from kverdict._input import Input, Knowledge
from kverdict._results import Decisions

Messages = Sequence[v1.DecideObjectsRequest]
Responses = Sequence[v1.DecideObjectsResponse]

DESCRIBE: Messages = (v1.DecideObjectsRequest(describe_input=True),)

# Each release behind one name may ask once for more fields.
_MAX_WIDENINGS = 4


class Dump:
    """The objects of one call. Making it refuses what must not be sent."""

    def __init__(
        self,
        objects: object,
        options: v1.DecideObjectsRequest,
        knowledge: Knowledge,
        reduced_for: Input | None,
    ) -> None:
        self._entries = _objects.entries(objects)
        self._options = options
        self._knowledge = knowledge
        self._reduced_for = reduced_for
        self._widenings = 0

    def messages(self) -> Messages:
        """The next stream to send. The first of a client only asks what the server reads."""
        self._input = self._reduced_for or self._knowledge.input
        if self._input is None:
            return DESCRIBE
        documents = _objects.documents(self._entries, self._input._to_send)
        return _requests.dump(self._options, self._input.ids, documents)

    def answer(self, responses: Responses) -> Decisions | None:
        """None: send `messages` again."""
        last = _results.last_of(responses)
        if self._input is not None and not last.needs_more_fields:
            _tracing.annotate(responses)
            return _results.from_stream(responses)
        self._knowledge.learn(last)
        if self._reduced_for is not None:
            message = "the server reads more than the objects were reduced to"
            remedy = "List the objects again, and reduce them with the client's input()."
            raise NeedsMoreFieldsError(grpc.StatusCode.FAILED_PRECONDITION, message, "", remedy)
        self._widenings += last.needs_more_fields
        if self._widenings > _MAX_WIDENINGS:
            raise CallError(grpc.StatusCode.INTERNAL, "the server keeps asking for more fields")
        return None


def pause_before_retry(error: CallError, made: int, allowed: int, deadline: float) -> float:
    """Raises the error if there is to be no further attempt."""
    pause = _channel.FIRST_PAUSE_SECONDS * 2.0**made * random.uniform(0.8, 1.2)
    if (
        error.code not in _channel.RETRIED
        or made >= allowed
        or time.monotonic() + pause >= deadline
    ):
        raise error
    return pause
