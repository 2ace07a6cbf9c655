"""Every test here runs for both languages, with only the rights of a manifest."""

import contextlib
import functools

import pytest

import crds
from actors import GoActor, PythonActor
from api_proxy import HEALTHCHECK_RBAC, RIGHTSIZER_RBAC, ApiProxy, grant
from golang import CLIENT, build
from kube import Cluster
from kverdict import v1


@pytest.fixture(scope="session")
def driver(tmp_path_factory):
    return build(CLIENT / "act/internal/driver", tmp_path_factory)


@pytest.fixture(scope="session")
def shared_sparse_cluster(tmp_path_factory):
    old = ("Cluster", "Machine", "MachineHealthCheck")
    served = [crds.definition("cluster.x-k8s.io", kind, ["v1beta1"]) for kind in old]
    served += crds.only("VerticalPodAutoscaler", "ClusterAutomationConfig")
    with Cluster(tmp_path_factory.mktemp("sparse-cluster"), served) as started:
        yield started


@pytest.fixture
def sparse_cluster(shared_sparse_cluster):
    """Its only custom kinds are Cluster API v1beta1, VPAs and the ClusterAutomationConfig."""
    yield shared_sparse_cluster
    shared_sparse_cluster.remove_cluster_scoped()


class Operator:
    """Decides and acts in one namespace, through the proxy `api`."""

    def __init__(self, start, api, server, decision, namespace):
        self._start, self.api, self.server = start, api, server
        self._scope = decision, namespace

    def decide(self, **options):
        return self._start(self.api.url, self.server, *self._scope, **options)

    def once(self, meanwhile=lambda: None, **options):
        """Decides, calls `meanwhile`, and returns the outcome of acting on the only subject."""
        actor = self.decide(**options)
        meanwhile()
        (outcome,) = actor.act()
        outcome.doubts = actor.decided.doubts
        return outcome


@pytest.fixture(params=["go", "python"])
def operator(request, server, tmp_path):
    language = PythonActor
    if request.param == "go":
        language = functools.partial(GoActor, request.getfixturevalue("driver"))

    def start(*arguments, **options):
        return stack.enter_context(language(*arguments, **options))

    def connect(decision, rbac, cluster, namespace):
        token = grant(cluster, rbac, namespace)
        api = stack.enter_context(ApiProxy(cluster, token, tmp_path))
        return Operator(start, api, server.address, decision, namespace)

    with contextlib.ExitStack() as stack:
        yield connect


@pytest.fixture
def remediator(operator):
    return functools.partial(operator, v1.DECISION_REMEDIATION, HEALTHCHECK_RBAC)


@pytest.fixture
def resizer(operator):
    return functools.partial(operator, v1.DECISION_RESTRICTIONS, RIGHTSIZER_RBAC)
