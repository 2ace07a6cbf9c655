"""What is raised instead of an answer."""

import contextlib
from collections.abc import Iterator
from typing import cast

import grpc
from google.protobuf import any_pb2, empty_pb2, unknown_fields
from google.protobuf.message import DecodeError

from kverdict import v1

_DETAILS_TRAILER = "grpc-status-details-bin"
_DETAILS_FIELD = 3  # Of google.rpc.Status, which is not worth a further package.


class Error(Exception):
    """There is no answer. Change nothing.

    Attributes:
        code: Why, such as `grpc.StatusCode.INVALID_ARGUMENT`. Never `OK`.
        message: For people. It starts with the path of a bad field.
        field: The path of the bad field, or empty.
        remedy: How to supply missing evidence, or empty.
    """

    def __init__(
        self, code: grpc.StatusCode, message: str, field: str = "", remedy: str = ""
    ) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message
        self.field = field
        self.remedy = remedy

    def __str__(self) -> str:
        return f"{self.code.name}: {self.message}"


class CallError(Error):
    """A whole call failed. With `UNAVAILABLE` it has already been retried."""


class NeedsMoreFieldsError(CallError):
    """The server reads more than `reduced_for` has kept. The client's `input()` now suffices."""


class ItemError(Error):
    """One item of a batch, or one subject of a dump, was not decided.

    Attributes:
        commands: Those among the lines of `remedy`, for a person to read and then run.
    """

    commands: tuple[v1.Command, ...] = ()


def _detail(status: bytes) -> v1.Error:
    """The error in a google.rpc.Status. Empty if it has none, as when a proxy wrote it."""
    error = v1.Error()
    with contextlib.suppress(DecodeError):
        fields = unknown_fields.UnknownFieldSet(empty_pb2.Empty.FromString(status))
        for field in (fields[i] for i in range(len(fields))):
            if field.field_number == _DETAILS_FIELD and isinstance(field.data, bytes):
                any_pb2.Any.FromString(field.data).Unpack(error)
    return error


@contextlib.contextmanager
def as_call_error() -> Iterator[None]:
    try:
        yield
    except grpc.RpcError as error:
        call = cast(grpc.Call, error)
        trailers = cast("tuple[tuple[str, bytes], ...]", tuple(call.trailing_metadata() or ()))
        detail = _detail(dict(trailers).get(_DETAILS_TRAILER, b""))
        raise CallError(call.code(), call.details() or "", detail.field, detail.remedy) from error
