"""Client for kverdict, the decision service for Kubernetes machines and workloads.

`Client` blocks and `AsyncClient` is for asyncio. The messages are in `kverdict.v1`.
"""

from kverdict import v1
from kverdict._async_client import AsyncClient
from kverdict._channel import Tls
from kverdict._client import Client
from kverdict._errors import CallError, Error, ItemError, NeedsMoreFieldsError
from kverdict._input import Input
from kverdict._requests import TypedRequest
from kverdict._results import Decisions, Result

# The package takes its version from here. A test holds it equal to the repository's VERSION, which
# a source distribution cannot reach.
__version__ = "0.2.0"

__all__ = [
    "AsyncClient",
    "CallError",
    "Client",
    "Decisions",
    "Error",
    "Input",
    "ItemError",
    "NeedsMoreFieldsError",
    "Result",
    "Tls",
    "TypedRequest",
    "__version__",
    "v1",
]
