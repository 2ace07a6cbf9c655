"""The one class that a controller needs."""

import dataclasses
from collections.abc import Iterable, Sequence

from kubernetes.client import ApiClient

import kverdict
from kverdict import v1
from kverdict.act import _evidence, _remediate, _resize
from kverdict.act._cluster import Cluster
from kverdict.act._evidence import Evidence, Listing, Verdict
from kverdict.act._report import Error, Report
from kverdict.act._writer import Settings


@dataclasses.dataclass(frozen=True)
class Judgement:
    """All that `Actor.decide` found.

    Attributes:
        verdicts: One for each subject.
        warnings: What was odd about the input.
        doubts: What could not be listed. An answer that this could change is only advice, so
            decide again soon.
    """

    verdicts: list[Verdict]
    warnings: list[v1.Finding]
    doubts: list[str]


class Actor:
    """Acts on one cluster.

    Its methods raise `kverdict.Error` if there is no answer, and `kverdict.act.Error` for the rest.

    Args:
        decider: The connection to kverdict.
        api: The connection to the cluster.
        dry_run: Report what would be done, and send the API server nothing but reads.
        component: The source of the Events.
        max_age: For how many seconds after its decision a verdict may be acted on. Above 0.
        without_history: Patch workloads even if the cluster stores no Recommendations. No limit on
            frequency then holds, and the original values are lost.
        node_api: The cluster that has the Nodes. None: the same cluster.
    """

    def __init__(
        self,
        decider: kverdict.Client,
        api: ApiClient,
        *,
        dry_run: bool = False,
        component: str = "kverdict",
        max_age: float = 60.0,
        without_history: bool = False,
        node_api: ApiClient | None = None,
    ) -> None:
        if not max_age > 0:
            raise ValueError(f"max_age: {max_age} is not above 0; leave it out for a minute")
        self._decider = decider
        self._settings = Settings(
            Cluster(api), Cluster(node_api or api), dry_run, component, max_age, without_history
        )

    def list(self, decision: "v1.Decision.ValueType", namespace: str = "") -> Evidence:
        """Reads every kind that kverdict says the decision needs, in one namespace or in all.

        Subjects come first and Nodes last, with every page. A kind that is not served has no
        objects. If a kind of subject cannot be listed that is an error, and for any other kind a
        doubt.
        """
        return self._gather(decision, namespace)

    def decide(
        self,
        decision: "v1.Decision.ValueType",
        namespace: str = "",
        *,
        names: Iterable[str] = (),
        extra: Sequence[object] = (),
    ) -> Judgement:
        """Lists what the decision needs, as `list` does, and asks kverdict.

        Args:
            decision: The question.
            namespace: That of the subjects. Empty: all.
            names: Those of the subjects. Empty: all.
            extra: Objects, such as KRR's report, that are sent too but never written. With any, no
                Node is taken as deleted merely because it is absent.
        """
        names = names if isinstance(names, str) else tuple(names)  # The client refuses a string.
        for _ in range(3):
            listing = self._gather(decision, namespace)
            decided = self._decider.decide_objects(
                [extra, listing.objects],
                nodes_complete=listing.nodes_complete and not extra,
                decisions=[decision],
                namespaces=[namespace] if namespace else [],
                names=names,
            )
            # Otherwise another build answered, which may need kinds that were not listed.
            if self._decider.input().ids == listing.input_ids:
                verdicts = [Verdict(result, listing) for result in decided.results]
                return Judgement(verdicts, decided.warnings, listing.doubts)
        raise Error("kverdict keeps changing what it reads")

    def remediate(self, verdict: Verdict) -> Report:
        """Carries out the verdict on a MachineHealthCheck.

        That is its status and Events, and each Machine's conditions and action. Nothing is written
        for a paused or an advisory answer, and an answer is taken as advisory if the Machines or
        the Nodes could not be listed. One Machine's failure does not stop the others. `StaleError`
        does, since whatever has changed may have closed the gate.
        """
        return _remediate.remediate(self._settings, verdict)

    def resize(self, verdict: Verdict) -> Report:
        """Carries out the verdict on a workload.

        It saves the history, applies the patch, resizes the Pods that have a patch of their own,
        and keeps an Event for each restriction. A proposed patch is never applied.
        """
        return _resize.resize(self._settings, verdict)

    def _gather(self, decision: "v1.Decision.ValueType", namespace: str) -> Listing:
        cluster, nodes = self._settings.cluster, self._settings.nodes
        return _evidence.gather(self._decider, cluster, nodes, decision, namespace)
