"""The custom kinds that the tests store: ours as it is shipped, and the others without a schema.

An object of a kind with two versions is served under both, with no conversion of its fields: read
it in the version that it was written in. The first version is the preferred one.
"""

import yaml

from support.binary import ROOT

_CAPI = ["v1beta2", "v1beta1"]

# Group, kind, versions, and whether it is namespaced.
_KINDS = [
    ("cluster.x-k8s.io", "Cluster", _CAPI, True),
    ("cluster.x-k8s.io", "Machine", _CAPI, True),
    ("cluster.x-k8s.io", "MachineHealthCheck", _CAPI, True),
    ("infrastructure.cluster.x-k8s.io", "Metal3Remediation", ["v1beta1"], True),
    ("infrastructure.cluster.x-k8s.io", "Metal3RemediationTemplate", ["v1beta1"], True),
    ("machine.openshift.io", "Machine", ["v1beta1"], True),
    ("machine.openshift.io", "MachineHealthCheck", ["v1beta1"], True),
    ("core.gardener.cloud", "Shoot", ["v1beta1"], True),
    ("extensions.gardener.cloud", "Cluster", ["v1alpha1"], False),
    ("machine.sapcloud.io", "Machine", ["v1alpha1"], True),
    ("machine.sapcloud.io", "MachineDeployment", ["v1alpha1"], True),
    ("argoproj.io", "Rollout", ["v1alpha1"], True),
    ("autoscaling.k8s.io", "VerticalPodAutoscaler", ["v1"], True),
    ("metrics.k8s.io", "PodMetrics", ["v1beta1"], True),
    ("perfectscale.io", "ClusterAutomationConfig", ["v1"], False),
    ("perfectscale.io", "NamespaceAutomationConfig", ["v1"], True),
    ("perfectscale.io", "WorkloadAutomationConfig", ["v1"], True),
    ("monitoring.coreos.com", "ServiceMonitor", ["v1"], True),
    ("monitoring.coreos.com", "PrometheusRule", ["v1"], True),
    ("cert-manager.io", "Certificate", ["v1"], True),
]


def definition(group, kind, versions, namespaced=True):
    """Returns a CustomResourceDefinition that accepts any fields and has a status subresource."""
    plural = "pods" if kind == "PodMetrics" else f"{kind.lower()}s"
    schema = {"type": "object", "x-kubernetes-preserve-unknown-fields": True}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {
            "name": f"{plural}.{group}",
            # The API server demands this of groups under k8s.io.
            "annotations": {"api-approved.kubernetes.io": "unapproved, for tests"},
        },
        "spec": {
            "group": group,
            "scope": "Namespaced" if namespaced else "Cluster",
            "names": {"kind": kind, "plural": plural},
            "versions": [
                {
                    "name": version,
                    "served": True,
                    "storage": version == versions[0],
                    "schema": {"openAPIV3Schema": schema},
                    "subresources": {"status": {}},
                }
                for version in versions
            ],
        },
    }


_OURS = yaml.safe_load((ROOT / "deploy/crds/recommendations.yaml").read_text())
ALL = [_OURS, *(definition(*row) for row in _KINDS)]


def only(*kinds):
    return [crd for crd in ALL if crd["spec"]["names"]["kind"] in kinds]
