"""How the text report tells the drains of several Machines."""

from support.command_line import explain


def draining(name, app):
    """A Machine with its Node, on which one Pod of the application runs."""

    def manifest(api_version, kind, metadata, **body):
        return {"apiVersion": api_version, "kind": kind, "metadata": metadata, **body}

    deleted = {"name": name, "namespace": "fleet", "deletionTimestamp": "2026-03-10T09:00:00Z"}
    ready = {"conditions": [{"type": "Ready", "status": "True"}]}
    return [
        manifest(
            "cluster.x-k8s.io/v1beta2",
            "Machine",
            deleted,
            spec={"clusterName": "prod"},
            status={"phase": "Deleting", "nodeRef": {"name": f"node-{name}"}},
        ),
        manifest("v1", "Node", {"name": f"node-{name}"}, status=ready),
        manifest(
            "v1",
            "Pod",
            {"name": f"{app}-on-{name}", "namespace": "shop", "labels": {"app": app}},
            spec={"nodeName": f"node-{name}"},
            status={"phase": "Running", **ready},
        ),
    ]


def closed_budget(app):
    return {
        "apiVersion": "policy/v1",
        "kind": "PodDisruptionBudget",
        "metadata": {"name": app, "namespace": "shop"},
        "spec": {"maxUnavailable": 0, "selector": {"matchLabels": {"app": app}}},
        "status": {"expectedPods": 2, "desiredHealthy": 2, "currentHealthy": 2},
    }


def test_machines_that_one_budget_holds_are_told_once():
    objects = [*draining("w-0", "db"), *draining("w-1", "db"), *draining("w-2", "queue")]
    text = explain([*objects, closed_budget("db"), closed_budget("queue")], output="text").out
    assert text.count("[drain.budget-never]") == 2
    assert text.count("kubectl edit pdb/db -n shop") == 1
    assert text.count("kubectl edit pdb/queue -n shop") == 1
