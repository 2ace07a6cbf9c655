"""The API server stores Recommendations whole under the CustomResourceDefinition that we ship."""

import pytest

from kube import ApiError
from support.binary import ROOT
from support.cases import all_cases, load_yaml

STORED = ROOT / "tests/interface/stored-v1-recommendation.yaml"


def stored_v1(namespace):
    given = load_yaml(STORED.read_text().split("\n---\n")[0])
    given["metadata"]["namespace"] = namespace
    return given


def test_the_stored_file_loses_no_field(cluster, namespace):
    given = stored_v1(namespace)
    assert cluster.get(cluster.create(given))["spec"] == given["spec"]
    assert "Deployment" in cluster.kubectl("get", "recommendations", "-n", namespace)


def test_every_spelling_that_kverdict_reads_is_kept(cluster, namespace):
    given = stored_v1(namespace)
    given["spec"]["targetRef"] |= {"apiVersion": "apps/v1", "uid": "1"}
    app = given["spec"]["containers"][0]
    app["requests"] = {"cpu": 0.25, "memory": 268435456, "nvidia.com/gpu": 1}
    app["observed"] |= {"cpuThrottledPercent": 0.5, "cpuLimitRemovedAt": ""}
    given["spec"]["observed"]["changes"][0]["time"] = "2026-03-10T10:00:00.123456789+01:00"
    given["status"] = {"writtenBy": "a recommender"}
    created = cluster.create(given, dry_run=True)
    assert (created["spec"], created["status"]) == (given["spec"], given["status"])


def test_the_recommendations_of_the_cases_are_accepted(cluster, namespace):
    specs = {
        str(obj["spec"]): obj["spec"]
        for case in all_cases()
        if case.get("objects") and case["expect"] and not any("error" in e for e in case["expect"])
        for obj in case["objects"]
        if isinstance(obj, dict) and obj.get("kind") == "Recommendation"
    }
    assert len(specs) > 30
    for spec in specs.values():
        assert cluster.create({**stored_v1(namespace), "spec": spec}, dry_run=True)["spec"] == spec


def test_a_misspelt_key_is_refused(cluster, namespace):
    given = stored_v1(namespace)
    given["spec"]["observed"]["chnages"] = []
    with pytest.raises(ApiError, match="chnages"):
        cluster.create(given)
