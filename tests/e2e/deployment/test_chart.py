"""The API server accepts the Helm chart, and the binary runs as the chart would start it."""

import json
import re
import shutil
import subprocess

import grpc
import pytest
import requests
import yaml
from kubernetes.utils import parse_quantity

import certificates
import kverdict
import samples
from chart import CHART, EXPORTER, mounted_arguments, pod_spec, render
from kube import ApiError, manifest
from processes import free_ports, run, tool
from support.binary import ROOT
from support.server import Server

FIRST_RELEASE = yaml.safe_load((ROOT / "tests/interface/chart-0.1.yaml").read_text())
MUTUAL_TLS = {"secretName": "serving", "clientCASecretName": "serving"}
SPREAD = {"maxSkew": 1, "topologyKey": "zone", "whenUnsatisfiable": "ScheduleAnyway"}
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
    "topologySpreadConstraints": [SPREAD],
    "serviceAccount": {"create": True, "annotations": {"example.com/role": "none"}},
    "env": [{"name": "KVERDICT_MAX_CALLS", "value": "500"}],
    "extraVolumes": [{"name": "log", "emptyDir": {}}],
    "extraVolumeMounts": [{"name": "log", "mountPath": "/var/log/kverdict"}],
    "service": {"type": "LoadBalancer", "loadBalancerSourceRanges": ["192.0.2.0/24"]},
    "certificate": {"enabled": True, "issuerRef": {"name": "ca"}, "dnsNames": ["kverdict.test"]},
    "prometheusRule": {"enabled": True},
    "dashboards": {"enabled": True},
    "exporter": {"enabled": True, "nodeSelector": {"kubernetes.io/os": "linux"}},
}
HTTP = {"http": {"enabled": True}}
ALWAYS = {"Deployment", "PodDisruptionBudget", "Service"}
OPTIONAL = {
    "HorizontalPodAutoscaler",
    "NetworkPolicy",
    "ServiceMonitor",
    "ServiceAccount",
    "Certificate",
    "PrometheusRule",
    "ConfigMap",
    "ClusterRole",
    "ClusterRoleBinding",
}
MCM_REPLICAS = "kverdict.v1.DecisionService/ComputeMcmReplicas"
# A serialized grpc.health.v1.HealthCheckResponse.
SERVING = b"\x08\x01"


@pytest.fixture
def restricted(cluster):
    return cluster.new_namespace({"pod-security.kubernetes.io/enforce": "restricted"})


@pytest.mark.parametrize(
    ("values", "kinds"), [({}, ALWAYS), (EVERYTHING | HTTP, ALWAYS | OPTIONAL)]
)
def test_a_restricted_namespace_accepts_the_chart_and_its_pods(cluster, restricted, values, kinds):
    objects = render(values, restricted)
    assert {obj["kind"] for obj in objects.values()} == kinds
    for obj in objects.values():
        cluster.create(obj)

    for deployment in (obj for obj in objects.values() if obj["kind"] == "Deployment"):
        name, template = deployment["metadata"]["name"], deployment["spec"]["template"]
        pod = manifest("v1", "Pod", name, restricted, template["metadata"], spec=template["spec"])
        cluster.create(pod)
        del pod["spec"]["securityContext"]
        with pytest.raises(ApiError, match="violates PodSecurity"):
            cluster.create(pod, dry_run=True)


def test_each_object_selects_its_own_pods_alone():
    objects = render(EVERYTHING)
    pods = {
        name: objects[f"Deployment/{name}"]["spec"]["template"]["metadata"]["labels"].items()
        for name in ("kverdict", EXPORTER)
    }
    selectors = {
        key: selector.get("matchLabels", selector).items()
        for key, obj in objects.items()
        if (selector := obj.get("spec", {}).get("selector", obj.get("spec", {}).get("podSelector")))
    }
    assert len(selectors) == 10
    for key, selector in selectors.items():
        selected = [name for name, labels in pods.items() if selector <= labels]
        assert selected == [EXPORTER if EXPORTER in key else "kverdict"], key


@pytest.mark.parametrize("reuse_values", [False, True])
@pytest.mark.parametrize("case", FIRST_RELEASE["cases"], ids=lambda case: case["name"])
def test_the_first_releases_values_render_as_they_did(tmp_path, case, reuse_values):
    chart = shutil.copytree(CHART, tmp_path / "chart")
    metadata = yaml.safe_load((chart / "Chart.yaml").read_text())
    (chart / "Chart.yaml").write_text(json.dumps(metadata | {"appVersion": "0.1.0"}))
    # `helm upgrade --reuse-values` takes the earlier chart's defaults in place of this one's.
    if reuse_values:
        (chart / "values.yaml").write_text(json.dumps(FIRST_RELEASE["defaults"]))
    assert render(case["values"], chart=chart) == case["objects"]


def test_helm_installs_and_upgrades_it(cluster, restricted):
    helm = [tool("helm"), "--kubeconfig", cluster.kubeconfig, "--namespace", restricted]
    notes = run(*helm, "install", "kverdict", CHART)
    assert f"kverdict.{restricted}.svc:50051" in notes
    assert "plaintext" in notes
    notes = run(*helm, "upgrade", "kverdict", CHART, "--values=-", input=json.dumps(EVERYTHING))
    assert "plaintext" not in notes
    assert cluster.list("autoscaling/v2", "HorizontalPodAutoscaler", restricted)
    assert len(cluster.list("apps/v1", "Deployment", restricted)) == 2
    run(*helm, "uninstall", "kverdict")


@pytest.mark.parametrize(
    "values", [{}, {"tls": {"secretName": "serving"}}, EVERYTHING], ids=["plain", "tls", "mtls"]
)
def test_the_binary_serves_with_the_rendered_arguments(binary, tmp_path, values):
    ports = dict(zip(("grpc", "metrics", "health"), free_ports(3), strict=True))
    http = {"enabled": True, "port": free_ports(1)[0]}
    spec = pod_spec(render(values | {"ports": ports, "http": http, "drain": {"delaySeconds": 0}}))
    server_files, client_files = certificates.issue(tmp_path)
    command, *flags = mounted_arguments(spec, {"serving": server_files}, tmp_path)
    assert command == "serve"

    tls = kverdict.Tls(**certificates.client_files(client_files)) if "tls" in values else None
    with Server(binary, *flags), kverdict.Client(f"127.0.0.1:{ports['grpc']}", tls=tls) as client:
        assert client.compute_mcm_replicas(samples.HIBERNATING_SHOOT).replicas == 1
        for probe in ("readinessProbe", "livenessProbe"):
            port = spec["containers"][0][probe]["grpc"]["port"]
            with grpc.insecure_channel(f"127.0.0.1:{port}") as kubelet:
                check = kubelet.unary_unary("/grpc.health.v1.Health/Check")
                assert check(b"", timeout=60) == SERVING

        # By the Service's name, as a Pod would call it.
        with requests.Session() as session:
            session.trust_env = False
            answer = session.post(
                f"{'https' if tls else 'http'}://127.0.0.1:{http['port']}/{MCM_REPLICAS}",
                headers={"Host": f"kverdict.default.svc:{http['port']}"},
                json={"hibernationEnabled": True, "machines": {"deploymentReplicas": 2}},
                verify=str(client_files / "ca.crt"),
                cert=(client_files / "tls.crt", client_files / "tls.key"),
                timeout=60,
            )
        assert answer.json()["replicas"] == 1


def test_the_defaults_are_safe():
    objects = render({})
    spec = pod_spec(objects)
    assert objects["Deployment/kverdict"]["spec"]["replicas"] == 2
    assert objects["Service/kverdict"]["spec"]["clusterIP"] == "None"
    assert (spec["automountServiceAccountToken"], spec["enableServiceLinks"]) == (False, False)
    assert spec["containers"][0]["securityContext"]["readOnlyRootFilesystem"]


def test_the_memory_limit_covers_the_documented_ceiling():
    page = (ROOT / "docs/operating.md").read_text()
    ceiling = re.search(r"\| \*\*ceiling\*\* \|.*\*\*([\d.]+) ([MG]i)B\*\*", page)
    limit = pod_spec(render({}))["containers"][0]["resources"]["limits"]["memory"]
    assert parse_quantity(limit) >= parse_quantity("".join(ceiling.groups()))


def test_an_empty_list_of_peers_admits_nobody():
    policy = render({"networkPolicy": {"enabled": True, "clients": []}})["NetworkPolicy/kverdict"]
    assert policy["spec"]["ingress"] == [{"ports": [{"port": 9464}], "from": [{"podSelector": {}}]}]


@pytest.mark.parametrize("tls", [{}, {"tls": MUTUAL_TLS}], ids=["plain", "mtls"])
def test_the_pod_gets_its_account_variables_volumes_and_spread(tls):
    keys = ("env", "extraVolumes", "extraVolumeMounts", "topologySpreadConstraints")
    objects = render({key: EVERYTHING[key] for key in (*keys, "serviceAccount")} | tls)
    spec, selector = pod_spec(objects), objects["Deployment/kverdict"]["spec"]["selector"]
    assert f"ServiceAccount/{spec['serviceAccountName']}" in objects
    assert spec["automountServiceAccountToken"] is False
    assert spec["containers"][0]["env"] == EVERYTHING["env"]
    assert spec["containers"][0]["volumeMounts"][-1:] == EVERYTHING["extraVolumeMounts"]
    assert spec["volumes"][-1:] == EVERYTHING["extraVolumes"]
    assert spec["topologySpreadConstraints"] == [SPREAD | {"labelSelector": selector}]


def test_an_existing_account_and_a_spreads_own_selector_are_kept():
    spread = [SPREAD | {"labelSelector": {"matchLabels": {"tier": "control"}}}]
    objects = render({"serviceAccount": {"name": "mesh"}, "topologySpreadConstraints": spread})
    assert {obj["kind"] for obj in objects.values()} == ALWAYS
    assert pod_spec(objects)["serviceAccountName"] == "mesh"
    assert pod_spec(objects)["topologySpreadConstraints"] == spread


@pytest.mark.parametrize("name", ["verdicts", "v" * 63], ids=["short", "longest"])
def test_another_name_reaches_every_object(cluster, restricted, name):
    objects = render(EVERYTHING | {"fullnameOverride": name}, restricted)
    assert len(objects) == len(render(EVERYTHING))
    assert f"Service/{name}" in objects
    for obj in objects.values():
        assert name[:50] in cluster.create(obj, dry_run=True)["metadata"]["name"]


def test_a_load_balancer_offers_the_calls_but_not_the_metrics():
    objects = render(EVERYTHING | HTTP)
    assert objects["Service/kverdict"]["spec"]["clusterIP"] == "None"
    service = objects["Service/kverdict-lb"]["spec"]
    assert service["type"] == "LoadBalancer"
    assert [port["name"] for port in service["ports"]] == ["grpc", "http"]


def test_the_certificates_fit_the_names_and_secrets_in_use():
    objects = render(EVERYTHING)
    server, client = (objects[f"Certificate/{name}"]["spec"] for name in ("kverdict", EXPORTER))
    names = {"kverdict.default.svc", "kverdict-lb.default.svc.cluster.local", "kverdict.test"}
    assert names <= set(server["dnsNames"])
    exporter = pod_spec(objects, EXPORTER)
    assert "--server=kverdict.default.svc:50051" in exporter["containers"][0]["args"]
    assert server["secretName"] == "serving"
    assert [volume["secret"] for volume in exporter["volumes"]] == [
        {"secretName": "serving", "items": [{"key": "ca.crt", "path": "ca.crt"}]},
        {"secretName": client["secretName"]},
    ]
    assert "client auth" in client["usages"] and "server auth" not in client["usages"]


def test_http_has_a_port_in_the_pod_the_service_and_the_policy():
    objects = render({"http": {"enabled": True, "port": 8443}, "networkPolicy": {"enabled": True}})
    assert {"name": "http", "containerPort": 8443} in pod_spec(objects)["containers"][0]["ports"]
    ports = {
        port["targetPort"]: port["port"] for port in objects["Service/kverdict"]["spec"]["ports"]
    }
    assert ports == {"grpc": 50051, "http": 8443, "metrics": 9464}
    calls, _ = objects["NetworkPolicy/kverdict"]["spec"]["ingress"]
    assert calls["ports"] == [{"port": 50051}, {"port": 8443}]


def test_the_exporter_may_call_when_no_one_else_may():
    policy = {"enabled": True, "clients": [], "scrapers": []}
    objects = render({"networkPolicy": policy, "exporter": {"enabled": True, "egress": []}})
    server, exporter = (objects[f"NetworkPolicy/{name}"]["spec"] for name in ("kverdict", EXPORTER))
    grpc_port = {"ports": [{"port": 50051}]}
    assert server["ingress"] == [grpc_port | {"from": [{"podSelector": exporter["podSelector"]}]}]
    assert exporter["egress"] == [grpc_port | {"to": [{"podSelector": server["podSelector"]}]}]
    assert "ingress" not in exporter


def test_the_manuals_values_render():
    (values,) = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs/deploying.md").read_text(), re.S)
    objects = render(yaml.safe_load(values))
    (rule,) = objects[f"Role/fleet/default:{EXPORTER}"]["rules"]
    assert rule["resourceNames"] == ["prod-kubeconfig", "staging-kubeconfig"]


def refusal(setting):
    command = [tool("helm"), "template", CHART, "--set", setting]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert done.returncode != 0
    return done.stderr


@pytest.mark.parametrize(
    ("setting", "named"),
    [
        ("replicas=3", "replicas"),
        ("tls.secret=serving", "secret"),
        ("tls.clientCASecretName=ca", "secretName"),
        ("ports.grpc=443", "grpc"),
        ("drain.delaySeconds=5s", "delaySeconds"),
        ("service.type=Ingress", "type"),
        ("fullnameOverride=Verdicts", "fullnameOverride"),
        ("env[0].value=x", "name"),
        ("http.port=80", "port"),
        ("certificate.enabled=true", "issuerRef"),
        ("exporter.decisions={policy}", "decisions"),
        ("exporter.workloadClusters.namespaces.fleet=prod", "fleet"),
        ("exporter.rbac.providers[0].group=*,exporter.rbac.providers[0].resources={*}", "group"),
    ],
)
def test_the_schema_refuses(setting, named):
    message = refusal(setting)
    assert "schema" in message and named in message


@pytest.mark.parametrize(
    ("setting", "needed"),
    [
        ("certificate.enabled=true,certificate.issuerRef.name=ca", "tls.secretName"),
        ("tls.secretName=a,tls.clientCASecretName=a", "exporter.tls.secretName"),
        ("exporter.workloadClusters.enabled=true", "exporter.workloadClusters.namespaces"),
        ("exporter.serviceAccount.create=false", "exporter.serviceAccount"),
        ("http.enabled=true,http.port=9464", "http.port"),
    ],
)
def test_values_that_cannot_work_are_refused_by_name(setting, needed):
    assert needed in refusal(f"exporter.enabled=true,{setting}")


def test_the_chart_is_clean_and_has_the_projects_version():
    run(tool("helm"), "lint", "--strict", CHART)
    chart = yaml.safe_load((CHART / "Chart.yaml").read_text())
    assert chart["version"] == chart["appVersion"] == (ROOT / "VERSION").read_text().strip()
