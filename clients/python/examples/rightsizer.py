"""Applies as much of each recommendation as kverdict allows, and records the rest as Events.

Recommendations come from VerticalPodAutoscalers, and from Recommendations where the cluster stores
them. Only a workload whose automation is enabled gets a patch. The history that the limits on
frequency need is kept in the Recommendations, so install deploy/crds/recommendations.yaml.
"""

import argparse
import datetime
import hashlib
import json
import logging
import sys
import time
from typing import Any

import urllib3
from kubernetes import client, config, dynamic
from kubernetes.client.exceptions import ApiException
from kubernetes.dynamic.exceptions import ConflictError, ResourceNotFoundError

import kverdict
from kverdict import v1

log = logging.getLogger("rightsizer")

# kverdict cannot tell that a LimitRange, a quota, an HPA or a Pod was left out: send them all.
BUILT_IN_KINDS = {
    "v1": ["LimitRange", "Node", "Pod", "ResourceQuota"],
    "apps/v1": ["DaemonSet", "Deployment", "ReplicaSet", "StatefulSet"],
    "autoscaling/v2": ["HorizontalPodAutoscaler"],
    "batch/v1": ["CronJob", "Job"],
}
OPTIONAL_KINDS = {
    "argoproj.io/v1alpha1": ["Rollout"],
    "autoscaling.k8s.io/v1": ["VerticalPodAutoscaler"],
    "kverdict.dev/v1": ["Recommendation"],
    "metrics.k8s.io/v1beta1": ["PodMetrics"],
    "perfectscale.io/v1": [
        "ClusterAutomationConfig",
        "NamespaceAutomationConfig",
        "WorkloadAutomationConfig",
    ],
}
REQUEST_SECONDS = 30
FAILURES = (kverdict.Error, ApiException, urllib3.exceptions.HTTPError)

Object = dict[str, Any]


def brief(error: Exception) -> object:
    """An API server's answer, without the headers and the traceback that its exception prints."""
    return error.body if isinstance(error, ApiException) and error.body else error


class RightSizer:
    def __init__(self, kube: Any, verdicts: kverdict.Client, namespace: str) -> None:
        self.kube = kube
        self.verdicts = verdicts
        self.namespace = namespace

    def reconcile(self) -> bool:
        """Makes one pass over the namespace. Returns whether every workload was dealt with."""
        try:
            objects = self.read()
            decided = self.verdicts.decide_objects(objects, decisions=[v1.DECISION_RESTRICTIONS])
        except FAILURES as error:
            log.error("no decision, so nothing is changed: %s", brief(error))
            return False

        by_name = {(obj["kind"], obj["metadata"]["name"]): obj for obj in objects}
        complete = True
        for result in decided.results:
            kind, name = result.subject.kind, result.subject.name
            try:
                answer = result.restrictions
                if answer.patch:
                    # The history goes first, so the dry run keeps a refused patch out of it.
                    self.apply(by_name[kind, name], answer, dry_run="All")
                    self.remember(json.loads(answer.history.recommendation))
                    self.apply(by_name[kind, name], answer)
                    log.info("%s/%s: applied %s", kind, name, answer.patch)
                for restriction in answer.restrictions:
                    self.record(by_name[kind, name], restriction)
            except FAILURES as error:
                log.error("%s/%s: %s", kind, name, brief(error))
                complete = False
        return complete

    def read(self) -> list[Object]:
        """Lists all that the decision reads. A kind that is served but unreadable is an error."""
        objects = []
        for api_version, kinds in (BUILT_IN_KINDS | OPTIONAL_KINDS).items():
            for kind in kinds:
                try:
                    objects += self.call("get", api_version, kind).to_dict()["items"]
                except ResourceNotFoundError:
                    if api_version not in OPTIONAL_KINDS:
                        raise
        return objects

    def remember(self, recommendation: Object) -> None:
        target = "kverdict.dev/v1", "Recommendation"
        try:
            if "resourceVersion" in recommendation["metadata"]:
                merge = "application/merge-patch+json"
                self.call("patch", *target, body=recommendation, content_type=merge)
            else:
                self.call("create", *target, body=recommendation)
        except ResourceNotFoundError:
            log.warning("the cluster stores no Recommendations, so no limit on frequency holds")

    def apply(
        self, workload: Object, answer: v1.ExplainRestrictionsResponse, dry_run: str | None = None
    ) -> None:
        # With the version that was judged, the API server refuses to patch a newer workload.
        metadata = workload["metadata"]
        version = metadata["resourceVersion"]
        patch = json.loads(answer.patch)
        if answer.patch_type == v1.PATCH_TYPE_JSON:
            content_type = "application/json-patch+json"
            patch.append({"op": "replace", "path": "/metadata/resourceVersion", "value": version})
        else:
            content_type = "application/strategic-merge-patch+json"
            patch["metadata"] = {"resourceVersion": version}
        target = workload["apiVersion"], workload["kind"]
        options = {"name": metadata["name"], "content_type": content_type, "dry_run": dry_run}
        self.call("patch", *target, body=patch, **options)

    def record(self, workload: Object, restriction: v1.Restriction) -> None:
        """Keeps one Event for each restriction, however many passes see it."""
        metadata = workload["metadata"]
        identity = restriction.rule, restriction.container, restriction.resource, restriction.origin
        digest = hashlib.sha256(repr((metadata["uid"], identity)).encode()).hexdigest()
        name = f"rightsizer-{digest[:32]}"
        now = datetime.datetime.now(datetime.timezone.utc).isoformat(timespec="seconds")
        latest = {"message": f"{restriction.message} {restriction.remedy}", "lastTimestamp": now}
        event = {
            "metadata": {"name": name},
            "involvedObject": {key: workload[key] for key in ("apiVersion", "kind")}
            | {key: metadata[key] for key in ("namespace", "name", "uid")},
            "type": "Normal",
            "reason": restriction.rule,
            "source": {"component": "rightsizer"},
            "firstTimestamp": now,
        }
        try:
            self.call("create", "v1", "Event", body=event | latest)
        except ConflictError:
            self.call("patch", "v1", "Event", name=name, body=latest)

    def call(self, verb: str, api_version: str, kind: str, **arguments: object) -> Any:
        resource = self.kube.resources.get(api_version=api_version, kind=kind)
        namespace = self.namespace if resource.namespaced else None
        method = getattr(resource, verb)
        return method(namespace=namespace, _request_timeout=REQUEST_SECONDS, **arguments)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--namespace", required=True)
    parser.add_argument("--server", default="127.0.0.1:50051", help="kverdict's address")
    parser.add_argument("--interval", type=float, default=1800, help="seconds between passes")
    parser.add_argument("--retry", type=float, default=30, help="seconds after a failed pass")
    parser.add_argument("--once", action="store_true", help="make one pass; exit 1 if it fails")
    args = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(levelname)s %(message)s")

    config.load_config()
    kube = dynamic.DynamicClient(client.ApiClient())
    with kverdict.Client(args.server) as verdicts:
        sizer = RightSizer(kube, verdicts, args.namespace)
        while True:
            complete = sizer.reconcile()
            if args.once:
                return 0 if complete else 1
            time.sleep(args.interval if complete else args.retry)


if __name__ == "__main__":
    sys.exit(main())
