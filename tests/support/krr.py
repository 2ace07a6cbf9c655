"""KRR's reports: the sample in tests/krr, and small ones made to measure."""

import json

from support.binary import ROOT

SAMPLE = ROOT / "tests/krr"


def sample_report():
    return json.loads((SAMPLE / "report.json").read_text())


def scan(name="web", container="app", cpu=0.25, memory="?", limits=None, **place):
    """`place` overrides the keys of `object`."""
    target = {"cluster": "prod", "namespace": "shop", "kind": "Deployment", "name": name}
    requests = {"cpu": {"value": cpu}, "memory": {"value": memory}}
    return {
        "object": {**target, "container": container, **place},
        "recommended": {"requests": requests, "limits": limits or {}},
    }


def report(*scans):
    return {"scans": list(scans), "config": {"eks_access_key": "hunter2"}}


def automation(namespace="shop", **operational):
    return {
        "apiVersion": "perfectscale.io/v1",
        "kind": "NamespaceAutomationConfig",
        "metadata": {"name": "settings", "namespace": namespace},
        "spec": {"automation": {"operational": operational}},
    }


KILL_SWITCH = {
    "apiVersion": "perfectscale.io/v1",
    "kind": "ClusterAutomationConfig",
    "metadata": {"name": "cluster"},
    "spec": {"automation": {"operational": {"stopAllAutomation": False}}},
}
