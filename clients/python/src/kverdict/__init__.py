"""Client for kverdict, the decision service for Kubernetes machines and workloads.

`Client` blocks and `AsyncClient` is for asyncio. The messages are in `kverdict.v1`.
"""

from kverdict import v1
from kverdict._async_client import AsyncClient
from kverdict._channel import Tls
from kverdict._client import Client
from kverdict._errors import CallError, Error, ItemError
from kverdict._requests import TypedRequest
from kverdict._results import Decisions, Result

__all__ = [
    "AsyncClient",
    "CallError",
    "Client",
    "Decisions",
    "Error",
    "ItemError",
    "Result",
    "Tls",
    "TypedRequest",
    "v1",
]
