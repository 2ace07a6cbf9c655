"""What is raised instead of an answer."""

import contextlib
from collections.abc import Iterator
from typing import cast

import grpc


class Error(Exception):
    """There is no answer. Change nothing.

    Attributes:
        code: Why, such as `grpc.StatusCode.INVALID_ARGUMENT`. Never `OK`.
        message: For people. It starts with the path of a bad field.
    """

    def __init__(self, code: grpc.StatusCode, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return f"{self.code.name}: {self.message}"


class CallError(Error):
    """A whole call failed. With `UNAVAILABLE` it has already been retried."""


class ItemError(Error):
    """One item of a batch, or one subject of a dump, was not decided.

    Attributes:
        field: The path of the bad field, or empty.
        remedy: How to supply missing evidence, or empty.
    """

    def __init__(
        self, code: grpc.StatusCode, message: str, field: str = "", remedy: str = ""
    ) -> None:
        super().__init__(code, message)
        self.field = field
        self.remedy = remedy


@contextlib.contextmanager
def as_call_error() -> Iterator[None]:
    try:
        yield
    except grpc.RpcError as error:
        call = cast(grpc.Call, error)
        raise CallError(call.code(), call.details() or "") from error
