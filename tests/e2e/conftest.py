"""Real Kubernetes API servers for the end-to-end tests, and a client of a real kverdict."""

import contextlib

import pytest

import crds
import kverdict
from control_plane import ControlPlane
from kube import Cluster


@pytest.fixture(scope="session")
def shared_cluster(tmp_path_factory):
    with Cluster(tmp_path_factory.mktemp("cluster"), crds.ALL) as started:
        yield started


@pytest.fixture(scope="session")
def shared_workload_cluster(tmp_path_factory):
    with Cluster(tmp_path_factory.mktemp("workload-cluster"), []) as started:
        yield started


@pytest.fixture
def cluster(shared_cluster):
    """Serves every custom kind. Earlier tests' namespaces remain, but not their Nodes."""
    yield shared_cluster
    shared_cluster.remove_cluster_scoped()


@pytest.fixture
def workload_cluster(shared_workload_cluster):
    """A second cluster, which serves no custom kind."""
    yield shared_workload_cluster
    shared_workload_cluster.remove_cluster_scoped()


@pytest.fixture
def namespace(cluster):
    """The name of a new namespace of `cluster`."""
    return cluster.new_namespace()


@pytest.fixture
def start_cluster(tmp_path_factory):
    """Starts an empty cluster for this test alone, with the given CRDs. Each takes seconds."""
    with contextlib.ExitStack() as stack:
        yield lambda definitions=crds.ALL: stack.enter_context(
            Cluster(tmp_path_factory.mktemp("cluster"), definitions)
        )


@pytest.fixture(scope="module")
def control_plane(tmp_path_factory):
    """A cluster whose workloads get running Pods, for one file. `install` adds custom kinds."""
    with ControlPlane(tmp_path_factory.mktemp("control-plane"), []) as started:
        yield started


@pytest.fixture
def verdicts(server):
    """The Python client, connected to the shared server."""
    with kverdict.Client(server.address) as client:
        yield client
