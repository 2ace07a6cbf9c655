"""KRR's report as a file. tests/cases/krr.yaml has what its values mean."""

import json
from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest
import yaml

from kverdict.v1 import service_pb2, service_pb2_grpc
from support.command_line import deployment, explain, write_files
from support.krr import SAMPLE, report, sample_report, scan

WORKLOADS = SAMPLE / "workloads.yaml"


def requests_of(outcome):
    found = {}
    for result in outcome.json["results"]:
        name = "{kind}/{namespace}/{name}".format(**result["subject"])
        found[name] = {
            each["name"]: {key: each["effective"][key] for key in ("cpuRequest", "memoryRequest")}
            for each in result["restrictions"]["containers"]
        }
    return found


@pytest.mark.parametrize("remote", [False, True])
@pytest.mark.parametrize("dump", [json.dumps, lambda data: yaml.dump(data, sort_keys=False)])
def test_the_sample(server, dump, remote):
    flags = ["--server", server.address] if remote else []
    outcome = explain(dump(sample_report()), "-f", WORKLOADS, *flags)
    assert outcome.status == 0
    assert requests_of(outcome) == json.loads((SAMPLE / "expected.json").read_text())
    assert outcome.warning_rules == ["input.krr-skipped"] * 2
    other_kind, no_data = (message for _, message in outcome.warnings)
    assert "DeploymentConfig shop/legacy" in other_kind
    assert "CronJob shop/export" in no_data and '"No data"' in no_data


def test_only_the_scans_are_sent():
    received = []

    class Recorder(service_pb2_grpc.DecisionServiceServicer):
        def DecideObjects(self, requests, context):
            received.extend(text for request in requests for text in request.documents)
            yield service_pb2.DecideObjectsResponse()

    recorder = grpc.server(ThreadPoolExecutor(1))
    service_pb2_grpc.add_DecisionServiceServicer_to_server(Recorder(), recorder)
    port = recorder.add_insecure_port("127.0.0.1:0")
    recorder.start()
    try:
        secret = report(scan(annotations={"token": "hunter2"}), scan("bad", cpu=["hunter2"]))
        outcome = explain([secret], "--server", f"127.0.0.1:{port}", "-v")
    finally:
        recorder.stop(None)
    assert len(received) == 2
    assert "hunter2" not in "".join([*received, outcome.out, outcome.err])


CPU = "recommended.requests.cpu"


@pytest.mark.parametrize(
    ("bad", "key", "words"),
    [
        (scan(cpu=-1), f"{CPU}.value", "-1 is not an amount"),
        (scan(cpu="250m"), f"{CPU}.value", "number of cores"),
        (scan(cpu=True), f"{CPU}.value", "true is not"),
        (scan(memory=1e300), "recommended.requests.memory.value", "above 2^53"),
        (scan(limits={"cpu": 0.1}), CPU, "above the recommended limit of 100m"),
        (scan(limits={"memory": []}), "recommended.limits.memory", "a list"),
        (scan(limits=[1]), "recommended.limits", "must be an object"),
        ({**scan(), "recommended": 3}, "recommended", "must be an object"),
        (scan(container=None), "object.container", "required"),
    ],
)
def test_a_malformed_scan_fails_its_workload_alone(server, tmp_path, bad, key, words):
    scans = report(scan("api"), bad, scan(container="log"))
    write_files(tmp_path, {"krr.json": scans, "all.json": [deployment("web"), deployment("api")]})
    outcome = explain(tmp_path)
    assert outcome.status == 1
    error = outcome.result("web")["error"]
    assert (error["code"], error["field"]) == (3, f"scans[1].{key}")
    assert words in error["message"] and "krr.json" in error["message"]
    assert "250m" in outcome.result("api")["restrictions"]["proposedPatch"]
    assert explain(tmp_path, "--server", server.address) == outcome


@pytest.mark.parametrize(
    ("odd", "words"),
    [
        (7, "scans[0].object.name is null"),
        (scan(name=""), 'scans[0].object.name is ""'),
        (scan(namespace=5), "scans[0].object.namespace is 5"),
        (scan(kind=None), "the kind null"),
        (scan(kind="GroupedJob"), "GroupedJob shop/web"),
    ],
)
def test_a_scan_of_no_known_workload_is_named(odd, words):
    outcome = explain([report(odd, scan("api")), deployment("api"), deployment("web")])
    assert outcome.names == ["api"]
    [(rule, message)] = outcome.warnings
    assert rule == "input.krr-skipped" and words in message


@pytest.mark.parametrize("other", ["test", None])
def test_a_report_of_several_clusters_is_skipped_whole(other):
    outcome = explain([report(scan(), scan("api", cluster=other)), deployment("web")])
    assert outcome.names == []
    [(_, message)] = outcome.warnings
    assert f'"prod" and {json.dumps(other)}' in message


@pytest.mark.parametrize("apart", [False, True])
def test_of_repeated_scans_the_later_counts(apart):
    scans = [scan(cpu=0.5, memory=2**28), scan(cpu=0.25)]
    reports = [report(each) for each in scans] if apart else [report(*scans)]
    outcome = explain([*reports, deployment("web")])
    expected = {"app": {"cpuRequest": "250m", "memoryRequest": "1Gi"}}
    assert requests_of(outcome) == {"Deployment/shop/web": expected}
    assert outcome.warning_rules == ["input.duplicate-object"]


def test_yaml_that_breaks_off_in_a_number_gives_no_patch():
    text = yaml.dump(sample_report(), sort_keys=False)
    outcome = explain(text[: text.index("541065216") + 4], "-f", WORKLOADS)
    assert "cut off" in outcome.result("web")["error"]["message"]


def test_the_limit_stays_above_the_memory_in_use():
    metrics = {
        "apiVersion": "metrics.k8s.io/v1beta1",
        "kind": "PodMetrics",
        "metadata": {"name": "web-1", "namespace": "shop", "labels": {"app": "web"}},
        "containers": [{"name": "app", "usage": {"memory": "1100Mi"}}],
    }
    outcome = explain([sample_report(), metrics], "-f", WORKLOADS)
    app = outcome.result("web")["restrictions"]["containers"][0]
    assert (app["recommended"]["memoryLimit"], app["effective"]["memoryLimit"]) == (
        "516Mi",
        "1210Mi",
    )
