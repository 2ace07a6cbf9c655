"""Reads a stream of grpc.aio without losing the server's status.

When a server ends a stream during a write, grpc.aio sets the status twice, in either order: to the
server's, which names the limit that was met or allows a retry, and to INTERNAL. It calls a done
callback each time, so that is where the server's can be seen.
"""

import asyncio
import contextlib
from collections.abc import Coroutine
from typing import Any, TypeVar

import grpc

_Response = TypeVar("_Response")

_STATUS_SECONDS = 1.0


async def read_all(call: "grpc.aio.StreamStreamCall[Any, _Response]") -> list[_Response]:
    failures: list[grpc.aio.AioRpcError] = []
    seen = asyncio.Event()

    def note_status(_: object) -> None:
        code = _at_once(call.code())
        if code not in (None, grpc.StatusCode.OK, grpc.StatusCode.INTERNAL):
            trailers, details = _at_once(call.trailing_metadata()), _at_once(call.details())
            failures.append(grpc.aio.AioRpcError(code, grpc.aio.Metadata(), trailers, details))
            seen.set()

    call.add_done_callback(note_status)
    try:
        return [response async for response in call]
    except grpc.aio.AioRpcError as error:
        if error.code() != grpc.StatusCode.INTERNAL:
            raise
        with contextlib.suppress(asyncio.TimeoutError):
            await asyncio.wait_for(seen.wait(), _STATUS_SECONDS)
        if not failures:
            raise
        raise failures[0] from None
    finally:
        call.cancel()  # Frees the server if the task was cancelled.


def _at_once(coroutine: Coroutine[Any, Any, Any]) -> Any:
    """Its result, or None if it would wait. By the loop's next turn the status may be another."""
    with contextlib.closing(coroutine):
        try:
            coroutine.send(None)
        except StopIteration as done:
            return done.value
    return None
