"""The restrictions reader: its errors, what it sends to a server, and its examples."""

import json
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest

from kverdict.v1 import service_pb2, service_pb2_grpc
from support.binary import ROOT
from support.cases import load_yaml
from support.server import PATIENCE_SECONDS
from support.workloads import decide, steps_of

# One workload with every kind of companion, and no fault.
COMPLETE = load_yaml("""
Deployment:
  apiVersion: apps/v1
  metadata: {labels: {team: a}}
  spec:
    replicas: 2
    selector: {matchLabels: {app: web}}
    strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 50%}}
    template:
      spec:
        nodeSelector: {pool: a}
        tolerations: [{key: spot, operator: Equal, value: "true", effect: NoSchedule}]
        affinity:
          nodeAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              nodeSelectorTerms:
              - matchExpressions: [{key: pool, operator: In, values: [a]}]
                matchFields: [{key: metadata.name, operator: In, values: [web]}]
        initContainers: [{name: setup, restartPolicy: Always}]
        containers:
        - name: app
          args: [-Xmx64m]
          env: [{name: JAVA_OPTS, value: -Xms32m}, {name: PASSWORD, value: hunter2}]
          resources: {requests: {cpu: "1", memory: 1Gi}, limits: {cpu: "2"}}
  status: {replicas: 2, updatedReplicas: 2}
Recommendation:
  apiVersion: kverdict.dev/v1
  spec:
    targetRef: &web {kind: Deployment, name: web}
    containers:
    - name: app
      requests: {cpu: 500m, memory: 512Mi}
      limits: {cpu: "1", memory: 1Gi}
      original: {requests: {cpu: "1"}}
      observed:
        usage: {cpu: 90m}
        cpuThrottledPercent: 1
        cpuLimitRemovedAt: "2026-03-01T08:00:00Z"
    - {name: setup}
    observed:
      monthlyWasteUSD: 41.5
      resiliencyRisk: Low
      changes:
      - {time: "2026-03-01T09:00:00Z", container: app, resource: cpuLimit, direction: Increase}
VerticalPodAutoscaler:
  apiVersion: autoscaling.k8s.io/v1
  spec:
    targetRef: *web
    resourcePolicy:
      containerPolicies:
      - {containerName: app, mode: Auto, minAllowed: {cpu: 10m}, controlledResources: [cpu]}
  status: {recommendation: {containerRecommendations: [{containerName: app, target: {cpu: 500m}}]}}
HorizontalPodAutoscaler:
  apiVersion: autoscaling/v2
  spec:
    scaleTargetRef: *web
    metrics: [{containerResource: {name: cpu, container: app, target: {averageUtilization: 50}}}]
  status: {currentMetrics: [{resource: {name: cpu, current: {averageValue: 90m}}}]}
ReplicaSet:
  apiVersion: apps/v1
  metadata: {ownerReferences: [*web]}
  spec: {replicas: 2}
Pod:
  apiVersion: v1
  metadata: {labels: {app: web}, creationTimestamp: "2026-03-11T11:30:00Z"}
  spec:
    overhead: {cpu: 10m}
    containers:
    - {name: app, env: [{name: PASSWORD, value: hunter2}]}
    - {name: proxy, resources: {requests: {cpu: 100m}, limits: {memory: 128Mi}}}
PodMetrics:
  apiVersion: metrics.k8s.io/v1beta1
  containers: [{name: app, usage: {cpu: 90m}}]
LimitRange:
  apiVersion: v1
  spec:
    limits:
    - {type: PersistentVolumeClaim, max: {storage: 1Gi}}
    - {type: Container, default: {memory: 2Gi}, maxLimitRequestRatio: {memory: "8"}}
ResourceQuota:
  apiVersion: v1
  spec:
    hard: {limits.memory: 64Gi}
    scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: NotIn, values: [a]}]}
  status: {used: {limits.memory: 4Gi}}
Node:
  apiVersion: v1
  metadata: {namespace: null, labels: {pool: a}}
  spec: {taints: [{key: spot, value: "true", effect: NoSchedule}]}
  status: {allocatable: {cpu: "8", memory: 32Gi}}
ClusterAutomationConfig:
  apiVersion: perfectscale.io/v1
  metadata: {namespace: null}
  spec:
    automation:
      operational:
        stopAllAutomation: false
        workloadLabelSelectors: [{key: team, value: a, allowAutomation: true}]
        timeConstraints:
          maxAutomationFrequency: 1h
          maintenanceWindow: {wednesday: ["00:00-01:00", "10:00-14:00"]}
          maintenanceWindowIgnoredForResiliency: true
      workloadTypes: {Deployment: {operational: {automationMode: Enabled}}}
NamespaceAutomationConfig:
  apiVersion: perfectscale.io/v1
  spec:
    automation:
      operational:
        duringRolloutInProgress: merge
        restrictions:
          workloadMinWasteUSDPerMonth: 1
          memoryManagement:
            limit:
              minimumGib: 0.5
              memoryLeakDetection: {maxMemoryIncreaseIterations: {daily: 1}}
WorkloadAutomationConfig:
  apiVersion: perfectscale.io/v1
  spec:
    targetRef: *web
    automation:
      operational: {restrictions: {cpuManagement: {request: {maximumCores: 4}}}}
      containers:
        app: {operational: {restrictions: {cpuManagement: {request: {minimumCores: 0.1}}}}}
""")

POD = "spec.template.spec"
OPERATIONAL = "spec.automation.operational"
FOR_APP = "spec.automation.containers.app.operational"

# Values of the right type that are refused all the same, at the path where they are put.
BAD_VALUES = {
    "Deployment": [
        ("spec.replicas", -1),
        ("spec.strategy.rollingUpdate.maxSurge", "half"),
        ("spec.strategy.rollingUpdate.maxSurge", "25"),
        ("spec.strategy.rollingUpdate.maxSurge", -1),
        (f"{POD}.containers", []),
        (f"{POD}.containers[0].name", "setup"),
        (f"{POD}.containers[0].name", ""),
        (f"{POD}.containers[0].resources.requests.cpu", "-1"),
        (f"{POD}.containers[0].resources.requests.memory", "9Pi"),
        (f"{POD}.containers[0].resources.limits.cpu", ""),
        (f"{POD}.tolerations[0].operator", "Is"),
    ],
    "Recommendation": [
        ("spec.container", []),
        ("spec.containers[0].original.request", {}),
        ("spec.containers[0].observed.throttled", 1),
        ("spec.observed.monthlyWasteUsd", 1),
        ("spec.observed.changes[0].field", "cpuLimit"),
        ("spec.containers[1].name", None),
        ("spec.containers[1].name", "app"),
        ("spec.containers[0].requests.cpu", 0),
        ("spec.containers[0].limits.memory", "0"),
        ("spec.containers[0].requests.memory", "2Gi"),
        ("spec.containers[0].removeCpuLimit", True),
        ("spec.containers[0].original.requests.cpu", "Mi"),
        ("spec.containers[0].observed.usage.cpu", " 1"),
        ("spec.containers[0].observed.cpuThrottledPercent", 100.5),
        ("spec.containers[0].observed.cpuLimitRemovedAt", "yesterday"),
        ("spec.observed.monthlyWasteUSD", -0.5),
        ("spec.observed.resiliencyRisk", "low"),
        ("spec.observed.changes[0].time", None),
        ("spec.observed.changes[0].container", None),
        ("spec.observed.changes[0].resource", "cpu"),
        ("spec.observed.changes[0].direction", None),
    ],
    "HorizontalPodAutoscaler": [
        ("spec.metrics[0].containerResource.target.averageUtilization", 0),
        ("spec.metrics[0].containerResource.container", None),
        ("status.currentMetrics[0].resource.current.averageValue", "lots"),
    ],
    "Pod": [
        ("metadata.creationTimestamp", "today"),
        ("spec.overhead.cpu", "lots"),
        ("spec.containers[1].name", "n" * 513),
        ("spec.containers[1].resources.requests.cpu", "lots"),
    ],
    "PodMetrics": [("containers[0].usage.cpu", "lots")],
    "LimitRange": [
        ("spec.limits[1].default.memory", "lots"),
        ("spec.limits[1].maxLimitRequestRatio.memory", "-2"),
    ],
    "ResourceQuota": [
        ("spec.hard.cpu", "lots"),
        ("spec.scopeSelector.matchExpressions[0].operator", "Is"),
    ],
    "Node": [("status.allocatable.memory", "lots")],
    "ClusterAutomationConfig": [
        ("spec.automation.workloadTypes.Deployment.operational.automationMode", "enabled"),
        (f"{OPERATIONAL}.workloadLabelSelectors[0].key", None),
        (f"{OPERATIONAL}.timeConstraints.maxAutomationFrequency", "-1h"),
        (f"{OPERATIONAL}.timeConstraints.maintenanceWindow.wednesday[1]", "10:00-24:00"),
        (f"{OPERATIONAL}.timeConstraints.maintenanceWindow.Monday", ["10:00-11:00"]),
        (f"{OPERATIONAL}.timeConstraints.maintenanceWindowIgnoredMinResiliencyLevel", "Any"),
    ],
    "NamespaceAutomationConfig": [
        (f"{OPERATIONAL}.duringRolloutInProgress", "wait"),
        (f"{OPERATIONAL}.resourceQuotaAwareAutomation", "none"),
        (f"{OPERATIONAL}.restrictions.workloadMinWasteUSDPerMonth", -2),
        (f"{OPERATIONAL}.restrictions.memoryManagement.limit.minimumGib", 0),
        (f"{OPERATIONAL}.restrictions.memoryManagement.limit.maximumGiB", 1000001),
    ],
    "WorkloadAutomationConfig": [(f"{FOR_APP}.restrictions.cpuManagement.request.minimumCores", 5)],
}


def complete_dump(kind=None, steps=(), value=None):
    """COMPLETE as objects by kind, with `value` at the given place of one of them."""
    objects = json.loads(json.dumps(COMPLETE))
    for name, item in objects.items():
        item["kind"] = name
        item["metadata"] = {"name": "web", "namespace": "shop", **item.get("metadata", {})}
    if kind:
        parent = objects[kind]
        for step in steps[:-1]:
            parent = parent[step]
        parent[steps[-1]] = value
    return objects


def path_of(steps):
    return "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in steps)[1:]


def places(value, steps=()):
    """The steps to every member and item, at any depth."""
    if isinstance(value, dict | list):
        for step in value if isinstance(value, dict) else range(len(value)):
            yield (*steps, step)
            yield from places(value[step], (*steps, step))


def test_the_complete_dump_is_patched(server):
    (result,) = decide(server, complete_dump().values())
    assert '"cpu":"500m"' in result["restrictions"]["patch"]


@pytest.mark.parametrize(
    ("kind", "path", "value"),
    [(kind, *row) for kind, rows in BAD_VALUES.items() for row in rows],
    ids=lambda value: str(value)[-40:],
)
def test_a_bad_value_is_named_as_it_was_written(server, kind, path, value):
    (result,) = decide(server, complete_dump(kind, steps_of(path), value).values())
    assert result["subject"]["kind"] == "Deployment"
    assert (result["error"]["code"], result["error"]["field"]) == (3, path)
    assert re.fullmatch(
        rf"{re.escape(path)}: .+ \(in {kind} (shop/)?web\)", result["error"]["message"]
    )


@pytest.mark.parametrize("kind", COMPLETE)
def test_every_error_points_at_the_field_that_was_spoilt(server, kind):
    refused = 0
    for steps in places(
        {key: value for key, value in COMPLETE[kind].items() if key != "apiVersion"}
    ):
        for value in ("?", -7, [True]):
            objects = complete_dump(kind, steps, value)
            if kind == "VerticalPodAutoscaler":
                del objects["Recommendation"]
            for result in decide(server, objects.values()):
                error = result.get("error", {"code": 9})
                if error["code"] != 9:
                    refused += 1
                    assert error["code"] == 3, error
                    assert error["field"].startswith(path_of(steps)), (steps, value, error)
                    assert f" {kind}" in error["message"], error
    assert refused > 0


def test_only_heap_flags_reach_a_server(binary):
    received = []
    dump = complete_dump()
    container = dump["Deployment"]["spec"]["template"]["spec"]["containers"][0]
    container["env"] += [
        {"name": "HEAP", "value": "3g"},
        {"name": "JAVA_TOOL_OPTIONS", "value": "-Dkey=hunter2 -Xmxhunter2 -Xms16m"},
        {"name": "ES_JAVA_OPTS", "value": "-Dkey=$(PASSWORD) -Xmx$(HEAP)"},
    ]
    container["command"] = ["sh", "-c", "app --key hunter2 $(PASSWORD) -Xmx$(PASSWORD)"]

    class Recorder(service_pb2_grpc.DecisionServiceServicer):
        def DecideObjects(self, requests, context):
            received.extend(text for request in requests for text in request.documents)
            yield service_pb2.DecideObjectsResponse()

    recorder = grpc.server(ThreadPoolExecutor(1))
    service_pb2_grpc.add_DecisionServiceServicer_to_server(Recorder(), recorder)
    port = recorder.add_insecure_port("127.0.0.1:0")
    recorder.start()
    try:
        subprocess.run(
            [binary, "explain", "-f", "-", "--server", f"127.0.0.1:{port}"],
            input=json.dumps(list(dump.values())).encode(),
            capture_output=True,
            timeout=PATIENCE_SECONDS,
            check=False,
        )
    finally:
        recorder.stop(None)
    sent = "".join(received)
    assert all(flag in sent for flag in ("-Xms32m", "-Xms16m", "-Xmx3g", "-Xmx64m"))
    assert "PASSWORD" not in sent
    assert "hunter2" not in sent


def test_the_example_request_is_the_example_dump(binary):
    def run(*words):
        return json.loads(
            subprocess.check_output([binary, *words], cwd=ROOT / "examples/restrictions")
        )

    typed = run("call", "ExplainRestrictions", "-f", "request.yaml")
    dumped = run("explain", "-f", "dump.yaml", "-o", "json", "--now", typed["evaluateTime"])
    checkout, search = (result["restrictions"] for result in dumped["results"])
    del checkout["history"]["recommendation"]
    assert typed == checkout
    assert '"requests":{"cpu":"600m","memory":"1536Mi"}' in checkout["patch"]
    assert [entry["rule"] for entry in search["restrictions"]] == ["system.hpa-utilization"]
    assert '"requests":{"memory":"768Mi"}' in search["proposedPatch"]
