"""Pod patches are a map, which the command line prints in one order all the same."""

import pytest

from support.cases import load_yaml
from support.command_line import deployment, explain, recommendation


@pytest.mark.parametrize("output", ["json", "yaml"])
@pytest.mark.parametrize(
    ("mode", "field"), [("Enabled", "podPatches"), ("Disabled", "proposedPodPatches")]
)
def test_pod_patches_are_printed_by_name(output, mode, field):
    automation = {
        "operational": {"automationStrategy": "inPlace"},
        "workloadTypes": {"Deployment": {"operational": {"automationMode": mode}}},
    }
    objects = [
        {
            "apiVersion": "perfectscale.io/v1",
            "kind": "ClusterAutomationConfig",
            "metadata": {"name": "cluster"},
            "spec": {"automation": automation},
        }
    ]
    names = {app: [f"{app}-{n}" for n in range(size)] for app, size in (("db", 1), ("web", 12))}
    for app, pods in names.items():
        template = deployment(app)["spec"]["template"]
        objects += [deployment(app), recommendation(app)]
        for name in pods:
            metadata = {**template["metadata"], "name": name, "namespace": "shop"}
            objects.append({**template, "apiVersion": "v1", "kind": "Pod", "metadata": metadata})
    results = load_yaml(explain(objects, output=output).out)["results"]
    printed = [list(result["restrictions"][field]) for result in results]
    assert printed == [sorted(pods) for pods in names.values()]
