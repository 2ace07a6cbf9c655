import sys
from pathlib import Path

import pytest

from support.binary import binary_path
from support.server import Server

# The build generates kverdict.v1 there. Last, so that an installed client is preferred.
sys.path.append(str(binary_path().parent / "python"))


@pytest.fixture(scope="session")
def binary() -> Path:
    path = binary_path()
    assert path.is_file(), f"{path} is missing; run make build"
    return path


@pytest.fixture(scope="session")
def server(binary):
    """A server with default flags, for tests that neither stop it nor count its calls."""
    with Server(binary) as running:
        yield running


@pytest.fixture(scope="session")
def channel(server):
    from support.answers import connect  # It imports the generated messages.

    with connect(server) as connected:
        yield connected
