"""The API server accepts the Helm chart, and the binary runs as the chart would start it."""

import json
import re
import subprocess

import grpc
import pytest
import yaml
from kubernetes.utils import parse_quantity

import certificates
import kverdict
import samples
from kube import ApiError, manifest
from processes import free_ports, run, tool
from support.binary import ROOT
from support.server import Server

CHART = ROOT / "deploy/helm/kverdict"
MUTUAL_TLS = {"secretName": "serving", "clientCASecretName": "serving"}
EVERYTHING = {
    "image": {"digest": "sha256:" + "0" * 64},
    "imagePullSecrets": [{"name": "pull"}],
    "tls": MUTUAL_TLS,
    "decisionLog": True,
    "extraArgs": ["--max-batch-items=5000"],
    "podDisruptionBudget": {"maxUnavailable": "50%"},
    "autoscaling": {"enabled": True},
    "networkPolicy": {"enabled": True},
    "serviceMonitor": {"enabled": True, "labels": {"release": "monitoring"}},
    "podAnnotations": {"example.com/team": "platform"},
    "podLabels": {"tier": "control"},
    "priorityClassName": "system-cluster-critical",
    "nodeSelector": {"kubernetes.io/os": "linux"},
    "tolerations": [{"key": "dedicated", "operator": "Exists"}],
    "affinity": {"podAntiAffinity": {}},
}
ALWAYS = {"Deployment", "PodDisruptionBudget", "Service"}
OPTIONAL = {"HorizontalPodAutoscaler", "NetworkPolicy", "ServiceMonitor"}
# A serialized grpc.health.v1.HealthCheckResponse.
SERVING = b"\x08\x01"


def render(values, namespace="default"):
    command = [tool("helm"), "template", "kverdict", CHART, "--namespace", namespace, "--values=-"]
    return {obj["kind"]: obj for obj in yaml.safe_load_all(run(*command, input=json.dumps(values)))}


def pod_spec(objects):
    return objects["Deployment"]["spec"]["template"]["spec"]


@pytest.fixture
def restricted(cluster):
    return cluster.new_namespace({"pod-security.kubernetes.io/enforce": "restricted"})


@pytest.mark.parametrize(("values", "kinds"), [({}, ALWAYS), (EVERYTHING, ALWAYS | OPTIONAL)])
def test_a_restricted_namespace_accepts_the_chart_and_its_pod(cluster, restricted, values, kinds):
    objects = render(values, restricted)
    assert set(objects) == kinds
    for obj in objects.values():
        cluster.create(obj)
    template = objects["Deployment"]["spec"]["template"]
    pod = manifest("v1", "Pod", "replica", restricted, template["metadata"], spec=template["spec"])
    cluster.create(pod)

    labels = template["metadata"]["labels"].items()
    assert objects["Service"]["spec"]["selector"].items() <= labels
    assert objects["PodDisruptionBudget"]["spec"]["selector"]["matchLabels"].items() <= labels

    del pod["spec"]["securityContext"]
    with pytest.raises(ApiError, match="violates PodSecurity"):
        cluster.create(pod, dry_run=True)


def test_helm_installs_and_upgrades_it(cluster, restricted):
    helm = [tool("helm"), "--kubeconfig", cluster.kubeconfig, "--namespace", restricted]
    notes = run(*helm, "install", "kverdict", CHART)
    assert f"kverdict.{restricted}.svc:50051" in notes
    assert "plaintext" in notes
    notes = run(*helm, "upgrade", "kverdict", CHART, "--values=-", input=json.dumps(EVERYTHING))
    assert "plaintext" not in notes
    assert cluster.list("autoscaling/v2", "HorizontalPodAutoscaler", restricted)


def mounted_arguments(spec, secret, root):
    """Mounts the Secret's files under `root` as the kubelet would, and points the flags there."""
    (container,) = spec["containers"]
    volumes = {volume["name"]: volume["secret"] for volume in spec.get("volumes", [])}
    for mount in container.get("volumeMounts", []):
        directory = root / mount["mountPath"].lstrip("/")
        directory.mkdir(parents=True)
        every_key = [{"key": file.name, "path": file.name} for file in secret.iterdir()]
        for item in volumes[mount["name"]].get("items", every_key):
            (directory / item["path"]).symlink_to(secret / item["key"])
    return [argument.replace("=/", f"={root}/") for argument in container["args"]]


@pytest.mark.parametrize(
    "values", [{}, {"tls": {"secretName": "serving"}}, EVERYTHING], ids=["plain", "tls", "mtls"]
)
def test_the_binary_serves_with_the_rendered_arguments(binary, tmp_path, values):
    ports = dict(zip(("grpc", "metrics", "health"), free_ports(3), strict=True))
    spec = pod_spec(render(values | {"ports": ports, "drain": {"delaySeconds": 0}}))
    server_files, client_files = certificates.issue(tmp_path)
    command, *flags = mounted_arguments(spec, server_files, tmp_path)
    assert command == "serve"

    tls = kverdict.Tls(**certificates.client_files(client_files)) if "tls" in values else None
    with Server(binary, *flags), kverdict.Client(f"127.0.0.1:{ports['grpc']}", tls=tls) as client:
        assert client.compute_mcm_replicas(samples.HIBERNATING_SHOOT).replicas == 1
        for probe in ("readinessProbe", "livenessProbe"):
            port = spec["containers"][0][probe]["grpc"]["port"]
            with grpc.insecure_channel(f"127.0.0.1:{port}") as kubelet:
                check = kubelet.unary_unary("/grpc.health.v1.Health/Check")
                assert check(b"", timeout=60) == SERVING


def test_the_defaults_are_safe():
    objects = render({})
    spec = pod_spec(objects)
    assert objects["Deployment"]["spec"]["replicas"] == 2
    assert objects["Service"]["spec"]["clusterIP"] == "None"
    assert (spec["automountServiceAccountToken"], spec["enableServiceLinks"]) == (False, False)
    assert spec["containers"][0]["securityContext"]["readOnlyRootFilesystem"]


def test_the_memory_limit_covers_the_documented_ceiling():
    page = (ROOT / "docs/operating.md").read_text()
    ceiling = re.search(r"\| \*\*ceiling\*\* \|.*\*\*([\d.]+) ([MG]i)B\*\*", page)
    limit = pod_spec(render({}))["containers"][0]["resources"]["limits"]["memory"]
    assert parse_quantity(limit) >= parse_quantity("".join(ceiling.groups()))


def test_an_empty_list_of_peers_admits_nobody():
    policy = render({"networkPolicy": {"enabled": True, "clients": []}})["NetworkPolicy"]
    assert policy["spec"]["ingress"] == [{"ports": [{"port": 9464}], "from": [{"podSelector": {}}]}]


@pytest.mark.parametrize(
    ("setting", "named"),
    [
        ("replicas=3", "replicas"),
        ("tls.secret=serving", "secret"),
        ("tls.clientCASecretName=ca", "secretName"),
        ("ports.grpc=443", "grpc"),
        ("drain.delaySeconds=5s", "delaySeconds"),
    ],
)
def test_the_schema_refuses(setting, named):
    command = [tool("helm"), "template", CHART, "--set", setting]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert done.returncode != 0
    assert "schema" in done.stderr and named in done.stderr


def test_the_chart_is_clean_and_has_the_projects_version():
    run(tool("helm"), "lint", "--strict", CHART)
    chart = yaml.safe_load((CHART / "Chart.yaml").read_text())
    assert chart["version"] == chart["appVersion"] == (ROOT / "VERSION").read_text().strip()
