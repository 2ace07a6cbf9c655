"""The exporter's program, and a management cluster that has the chart's RBAC for it."""

import contextlib

import pytest
from exporter_rig import INFRASTRUCTURE, NAMESPACE, CapiCluster, Exporter, go, kubeconfig_for

import chart
import crds
from kube import Cluster, manifest


@pytest.fixture(scope="session")
def program(tmp_path_factory):
    path = tmp_path_factory.mktemp("go") / "kverdict-exporter"
    go("build", "-o", path, ".")
    return path


@pytest.fixture(scope="module")
def management(tmp_path_factory):
    """A cluster of its own, since the exporter watches every namespace. It lacks OpenShift."""
    served = [crd for crd in crds.ALL if crd["spec"]["group"] != "machine.openshift.io"]
    served.append(crds.definition(INFRASTRUCTURE, "DockerMachine", ["v1beta2"]))
    directory = tmp_path_factory.mktemp("management")
    with Cluster(directory, served) as started:
        started.create(manifest("v1", "Namespace", NAMESPACE))
        reach = {"enabled": True, "namespaces": {NAMESPACE: "all"}}
        objects = chart.render(
            {"exporter": {"enabled": True, "workloadClusters": reach}}, NAMESPACE
        )
        started.exporter_kubeconfig = chart.install_exporter_rights(started, objects, directory)
        yield started


@pytest.fixture
def stack():
    with contextlib.ExitStack() as entered:
        yield entered


@pytest.fixture
def start(program, management, server, stack, tmp_path):
    def start(*flags):
        where = [f"--server={server.address}", f"--kubeconfig={management.exporter_kubeconfig}"]
        return stack.enter_context(Exporter(program, [*where, *flags], tmp_path / "exporter.log"))

    return start


@pytest.fixture
def harbor(management, workload_cluster, stack):
    made = CapiCluster(management, "harbor", workload_cluster)
    made.set_kubeconfig(kubeconfig_for(workload_cluster))
    stack.callback(made.remove)
    return made
