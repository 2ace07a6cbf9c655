"""Carrying out the verdict on a workload."""

import functools
import json
from collections.abc import Iterable

from kverdict import v1
from kverdict.act._cluster import GroupKind, Object, field
from kverdict.act._evidence import Judged, Verdict, spec_version_of
from kverdict.act._report import Action, Error, RefusedError, Report, StaleError
from kverdict.act._writer import JSON_PATCH, MERGE, STRATEGIC_MERGE, Settings, Writer, attempting

_POD = GroupKind("", "Pod")
_RECOMMENDATION = GroupKind("kverdict.dev", "Recommendation")
_WORKLOAD_CONFIG = GroupKind("perfectscale.io", "WorkloadAutomationConfig")
_CONFIGS = [
    GroupKind("perfectscale.io", "ClusterAutomationConfig"),
    GroupKind("perfectscale.io", "NamespaceAutomationConfig"),
    _WORKLOAD_CONFIG,
]
_CONTENT_TYPES = {v1.PATCH_TYPE_JSON: JSON_PATCH, v1.PATCH_TYPE_STRATEGIC_MERGE: STRATEGIC_MERGE}


def resize(settings: Settings, verdict: Verdict) -> Report:
    answer = verdict.result.restrictions
    return _Resizing(settings, Judged(verdict), answer).run()


class _Resizing(Writer):
    def __init__(
        self, settings: Settings, judged: Judged, answer: v1.ExplainRestrictionsResponse
    ) -> None:
        super().__init__(settings, judged)
        self.answer = answer
        self.workload = judged.subject
        self.namespace = self.workload["metadata"]["namespace"]
        # Every reason to refuse is found before anything is written.
        self.pods = [judged.require(_POD, self.namespace, n) for n in sorted(answer.pod_patches)]
        self.history = self.read_history() if answer.patch else None
        if answer.patch and answer.patch_type not in _CONTENT_TYPES:
            raise RefusedError(
                f"the patch type {answer.patch_type} is unknown to this package; upgrade it"
            )

    def read_history(self) -> Object | None:
        if not self.listing.listed.get(_RECOMMENDATION):
            if self.settings.without_history:
                return None
            raise RefusedError(
                "the cluster stores no Recommendations, so no limit on frequency would hold; "
                "apply deploy/crds/recommendations.yaml"
            )
        if not self.answer.history.recommendation:
            raise RefusedError("the answer has no history to save")
        return dict(json.loads(self.answer.history.recommendation))

    def run(self) -> Report:
        answer = self.answer
        if answer.HasField("next_eligible_time"):
            wait = answer.next_eligible_time.ToDatetime() - answer.evaluate_time.ToDatetime()
            self.report.requeue_after = max(wait.total_seconds(), 1.0)
        if answer.patch:
            with self.going_on():
                self.patch_workload()
            if self.failures:
                return self.finish()
            self.resize_pods()
        elif answer.proposed_patch:
            self.report.withheld = "advice"
        for each in answer.restrictions:
            known = each.resource in v1.Resource.values()
            resource = v1.Resource.Name(each.resource) if known else str(each.resource)
            identity = each.container, resource, each.origin
            with self.going_on():
                self.record(
                    self.workload, "Normal", each.rule, f"{each.message} {each.remedy}", *identity
                )
        return self.finish()

    def patch_workload(self) -> None:
        self.confirm_configs()
        content_type = _CONTENT_TYPES[self.answer.patch_type]
        apply = functools.partial(
            self.patch, self.workload, json.loads(self.answer.patch), content_type
        )
        if not self.settings.dry_run:
            # The history goes first, so this trial keeps a patch that is refused out of it.
            with attempting(Action.PATCH_WORKLOAD, self.workload):
                apply(dry_run="All")
        self.confirm_age()
        if self.history:
            self.do(
                Action.SAVE_HISTORY, self.history, "", functools.partial(self.save, self.history)
            )
        self.do(Action.PATCH_WORKLOAD, self.workload, self.answer.patch, apply)

    def save(self, history: Object) -> Object:
        if stored := self.listing.all(_RECOMMENDATION, self.namespace).get(
            history["metadata"]["name"]
        ):
            return self.patch(stored, history, MERGE)
        return self.cluster.request("post", self.resource(history).path(self.namespace), history)

    def resize_pods(self) -> None:
        """Comes after the workload's patch, which their restarts would otherwise make stale."""
        for pod in self.pods:
            patch = self.answer.pod_patches[pod["metadata"]["name"]]
            write = functools.partial(
                self.patch, pod, json.loads(patch), STRATEGIC_MERGE, "/resize"
            )
            with self.going_on():
                self.do(Action.RESIZE_POD, pod, patch, write)

    def confirm_configs(self) -> None:
        """Stops a long pass once somebody has turned automation off."""
        for kind in _CONFIGS:
            if not (resource := self.listing.listed.get(kind)):
                continue
            namespace = self.namespace if resource.namespaced else ""
            try:
                current = self.cluster.list_all(resource, namespace)
            except Error as error:
                raise Error(f"listing {kind} again: {error}") from error
            was = self.listing.all(kind, namespace).values()
            if self.versions_of(kind, was) != self.versions_of(kind, current):
                raise StaleError(f"a {kind.kind} has changed")

    def versions_of(self, kind: GroupKind, configs: Iterable[Object]) -> dict[str, Object]:
        """Leaves out the configurations of other workloads."""
        name = self.workload["metadata"]["name"]
        return {
            each["metadata"]["name"]: spec_version_of(each)
            for each in configs
            if kind != _WORKLOAD_CONFIG or field(each, "spec", "targetRef", "name") == name
        }
