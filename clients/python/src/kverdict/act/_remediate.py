"""Carrying out the verdict on a MachineHealthCheck."""

import dataclasses

from kverdict import v1
from kverdict.act._cluster import GroupKind, Object, Resource, field, group_kind
from kverdict.act._evidence import NODE, Judged, Verdict, spec_version_of
from kverdict.act._report import Action, Error, Report, StaleError
from kverdict.act._status import check_status, machine_status
from kverdict.act._writer import MERGE, Settings, Writer, attempting, changed

_CLUSTER_LABEL = "cluster.x-k8s.io/cluster-name"
# The reasons of the Events on a Machine, once its action has worked.
_EVENT_REASONS = {
    v1.REMEDIATION_ACTION_MARK_FOR_OWNER: "MachineMarkedUnhealthy",
    v1.REMEDIATION_ACTION_DELETE_MACHINE: "MachineDeleted",
    v1.REMEDIATION_ACTION_ANNOTATE_EXTERNAL: "ExternalAnnotationAdded",
    v1.REMEDIATION_ACTION_CREATE_EXTERNAL_REQUEST: "ExternalRequestCreated",
    v1.REMEDIATION_ACTION_DELETE_EXTERNAL_REQUEST: "ExternalRequestDeleted",
}


def remediate(settings: Settings, verdict: Verdict) -> Report:
    answer = verdict.result.remediation
    if answer.paused:
        return Report(withheld="paused")
    if answer.advisory or not _saw_machines_and_nodes(verdict):
        return Report(withheld="advice", requeue_after=_requeue_after(answer))
    return _Remediation(settings, Judged(verdict), answer).run()


def _saw_machines_and_nodes(verdict: Verdict) -> bool:
    """The server weighs only doubts that could change an action, but a status rests on these."""
    machines = group_kind(verdict.result.subject.api_version, "Machine")
    return all(verdict._listing.listed.get(kind) for kind in (machines, NODE))


def _requeue_after(answer: v1.EvaluateRemediationResponse) -> float:
    return answer.requeue_after.ToTimedelta().total_seconds()


def _has_action(verdict: v1.RemediationVerdict) -> bool:
    return verdict.action not in (v1.REMEDIATION_ACTION_NONE, v1.REMEDIATION_ACTION_WAIT)


@dataclasses.dataclass
class _Target:
    verdict: v1.RemediationVerdict
    machine: Object
    status: Object | None  # None: it is up to date.


class _Remediation(Writer):
    def __init__(
        self, settings: Settings, judged: Judged, answer: v1.EvaluateRemediationResponse
    ) -> None:
        super().__init__(settings, judged)
        self.report.requeue_after = _requeue_after(answer)
        self.answer = answer
        self.check = judged.subject
        self.namespace = self.check["metadata"]["namespace"]
        self.group = group_kind(self.check["apiVersion"], "").group
        self.targets = []  # Only the Machines that need a write.
        for each in answer.machines:
            if each.reason or _has_action(each):
                machine = judged.require(
                    GroupKind(self.group, "Machine"), self.namespace, each.name
                )
                if (status := machine_status(machine, each)) or _has_action(each):
                    self.targets.append(_Target(each, machine, status))

    def run(self) -> Report:
        if status := check_status(self.check, self.answer):
            self.confirm_age()
            self.check = self.write_status(Action.WRITE_STATUS, self.check, "", status)
        for event in self.answer.events:
            with self.going_on():
                self.record(self.check, event.type, event.reason, event.message, event.message)
        for target in self.targets:
            try:
                self.treat(target)
            except Error as error:
                self.failures.append(error)
                if isinstance(error, StaleError):
                    break
        return self.finish()

    def treat(self, target: _Target) -> None:
        verdict, machine = target.verdict, target.machine
        if _has_action(verdict) and verdict.action not in _EVENT_REASONS:
            raise Error(
                f"the action {verdict.action} for Machine {verdict.name} is unknown to this "
                "package; upgrade it"
            )
        # A failed check is enough for an owner that has been asked to remediate before.
        if _has_action(verdict) or verdict.health != v1.MACHINE_HEALTH_HEALTHY:
            self.confirm_grounds(machine)
        self.confirm_age()
        if target.status:
            marks = verdict.action == v1.REMEDIATION_ACTION_MARK_FOR_OWNER
            action = Action.MARK_FOR_OWNER if marks else Action.WRITE_STATUS
            machine = self.write_status(action, machine, verdict.message, target.status)
        if _has_action(verdict):
            self.carry_out(verdict, machine)
            reason, version = _EVENT_REASONS[verdict.action], machine["metadata"]["resourceVersion"]
            self.record(machine, "Normal", reason, verdict.message, version)

    def carry_out(self, verdict: v1.RemediationVerdict, machine: Object) -> None:
        """Takes any action but a mark, which is in the status."""
        cause = verdict.message
        if verdict.action == v1.REMEDIATION_ACTION_DELETE_MACHINE:
            self.delete(Action.DELETE_MACHINE, machine, cause)
        elif verdict.action == v1.REMEDIATION_ACTION_ANNOTATE_EXTERNAL:
            patch = {"metadata": {"annotations": {"host.metal3.io/external-remediation": ""}}}
            self.do(
                Action.ANNOTATE_MACHINE, machine, cause, lambda: self.patch(machine, patch, MERGE)
            )
        elif verdict.action == v1.REMEDIATION_ACTION_CREATE_EXTERNAL_REQUEST:
            self.create_request(machine, cause)
        elif verdict.action == v1.REMEDIATION_ACTION_DELETE_EXTERNAL_REQUEST:
            self.delete_request(machine, cause)

    def confirm_grounds(self, machine: Object) -> None:
        """Reads again what a write to a Machine rests on but cannot be conditional on."""
        nodes = self.listing.listed[NODE]
        assert nodes, "without the Nodes an answer is advice"
        if name := field(machine, "status", "nodeRef", "name"):
            self.confirm_node(nodes, name)
        else:
            self.confirm_none_joined(nodes, machine)
        clusters = self.listing.all(GroupKind(self.group, "Cluster"), self.namespace)
        # Its status follows that of its Machines, so only its spec, which can pause it, counts.
        if cluster := clusters.get(field(self.check, "spec", "clusterName")):
            self.confirm(cluster, spec_version_of)
        self.confirm(self.check)

    def confirm_node(self, nodes: Resource, name: str) -> None:
        try:
            current = self.settings.nodes.get(nodes, "", name)
        except Error as error:
            raise Error(f"reading Node {name} again: {error}") from error
        if _health_of(current) != _health_of(self.listing.all(NODE, "").get(name)):
            raise changed("Node", name)

    def confirm_none_joined(self, nodes: Resource, machine: Object) -> None:
        """Looks for a new Node that may be the Machine's: one registers before it is named."""
        try:
            current = self.settings.nodes.list_all(nodes, "")
        except Error as error:
            raise Error(f"listing the Nodes again: {error}") from error
        known = {_identity_of(node) for node in self.listing.all(NODE, "").values()}
        own = _provider_id(machine)
        for node in current:
            if _identity_of(node) not in known and (not own or _provider_id(node) in ("", own)):
                raise changed("Node", node["metadata"]["name"])

    def external(self) -> tuple[Object, GroupKind]:
        """Returns the reference to the health check's template, and the kind of its requests."""
        spec = self.check["spec"]
        ref = field(spec, "remediation", "templateRef") or spec["remediationTemplate"]
        return ref, group_kind(ref["apiVersion"], ref["kind"].removesuffix("Template"))

    def create_request(self, machine: Object, cause: str) -> None:
        ref, kind = self.external()
        metadata = {"namespace": self.namespace, "name": machine["metadata"]["name"]}
        request = {"apiVersion": ref["apiVersion"], "kind": kind.kind, "metadata": metadata}
        with attempting(Action.CREATE_REQUEST, request):
            requests = self.listing.catalog.find(kind, only=ref["apiVersion"])
            if not requests or not self.listing.listed.get(kind):
                raise Error(f"{kind} is no kind of request that could be listed")
            templates = self.listing.catalog.find(
                kind._replace(kind=ref["kind"]), ref["apiVersion"]
            )
            template = (
                self.cluster.get(templates, self.namespace, ref["name"]) if templates else None
            )
            if not isinstance(content := field(template, "spec", "template"), dict):
                raise Error(f"there is no {ref['kind']} {ref['name']} with a spec.template")
        metadata["labels"] = dict(field(content, "metadata", "labels") or {})
        if (cluster := field(machine, "metadata", "labels", _CLUSTER_LABEL)) is not None:
            metadata["labels"][_CLUSTER_LABEL] = cluster
        metadata["annotations"] = (field(content, "metadata", "annotations") or {}) | {
            f"{self.group}/cloned-from-name": ref["name"],
            f"{self.group}/cloned-from-groupkind": f"{ref['kind']}.{kind.group}",
        }
        owner = {key: machine[key] for key in ("apiVersion", "kind")}
        owner |= {key: machine["metadata"][key] for key in ("name", "uid")}
        metadata["ownerReferences"] = [owner]
        if content.get("spec") is not None:
            request["spec"] = content["spec"]
        # A creation cannot be conditional on another object, so the Machine is read just before it.
        self.confirm(machine)
        path = requests.path(self.namespace)
        self.do(
            Action.CREATE_REQUEST,
            request,
            cause,
            lambda: self.cluster.request("post", path, request),
        )

    def delete_request(self, machine: Object, cause: str) -> None:
        _, kind = self.external()
        name = machine["metadata"]["name"]
        if not (request := self.listing.all(kind, self.namespace).get(name)):
            raise Error(f"the {kind.kind} of Machine {name} was not listed")
        self.confirm(machine)
        self.delete(Action.DELETE_REQUEST, request, cause)


def _provider_id(obj: Object) -> str:
    return str(field(obj, "spec", "providerID") or "").lower()


def _identity_of(node: Object) -> tuple[str, str]:
    return node["metadata"]["uid"], _provider_id(node)


def _health_of(node: Object | None) -> object:
    """Returns what tells one state of a Node from another, heartbeats aside."""
    keys = ("type", "status", "lastTransitionTime")
    conditions = field(node, "status", "conditions") or []
    return field(node, "metadata", "uid"), [[each.get(key) for key in keys] for each in conditions]
