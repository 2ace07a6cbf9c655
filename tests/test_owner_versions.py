"""Each case of cases/owner.yaml has the same answer when its objects are written as v1beta1."""

import copy

import pytest

from support.answers import problems_through
from support.binary import ROOT
from support.cases import load_yaml
from support.command_line import kverdict

CASES = [
    case for case in load_yaml((ROOT / "tests/cases/owner.yaml").read_text()) if "name" in case
]


def rewrite_references(value):
    children = (
        value.values() if isinstance(value, dict) else value if isinstance(value, list) else []
    )
    for child in children:
        rewrite_references(child)
    if isinstance(value, dict) and "apiGroup" in value:
        value["apiVersion"] = value.pop("apiGroup") + "/v1beta1"


def as_v1beta1(original, conditions_under_v1beta2):
    if not original["apiVersion"].endswith("/v1beta2"):
        return original
    item = copy.deepcopy(original)
    item["apiVersion"] = item["apiVersion"].replace("v1beta2", "v1beta1")
    spec, status = item.get("spec") or {}, item.get("status") or {}
    rewrite_references(spec)
    renamed = {
        "infrastructureProvisioned": "infrastructureReady",
        "controlPlaneInitialized": "initialized",
    }
    status.update({renamed[key]: value for key, value in status.pop("initialization", {}).items()})
    if item["kind"] == "MachineDeployment" and "remediation" in spec:
        spec["strategy"] = {"remediation": spec.pop("remediation")}
    if item["kind"] == "KubeadmControlPlane":
        spec["remediationStrategy"] = {
            key.removesuffix("Seconds"): f"{value}s" if key.endswith("Seconds") else value
            for key, value in spec.pop("remediation", {}).items()
        }
    if conditions_under_v1beta2 and item["kind"] != "Cluster" and "conditions" in status:
        status["v1beta2"] = {"conditions": status.pop("conditions")}
    return item


@pytest.mark.parametrize("conditions_under_v1beta2", [False, True])
@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_as_v1beta1(case, conditions_under_v1beta2, channel):
    objects = [as_v1beta1(item, conditions_under_v1beta2) for item in case["objects"]]
    assert problems_through(channel, {**case, "objects": objects}) == [], case["why"]


def test_the_cases_expect_every_rule(binary):
    listed = {
        rule["id"]
        for rule in kverdict("rules", "-o", "json").json
        if rule["id"].startswith("owner.")
    }
    lists = [result["machinePhase"]["findings"] for case in CASES for result in case["expect"]]
    assert {
        finding["rule"] for findings in lists if isinstance(findings, list) for finding in findings
    } == listed
