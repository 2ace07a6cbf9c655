"""Applies as much of each recommendation as kverdict allows, and records the rest as Events.

Recommendations come from VerticalPodAutoscalers and from Recommendations. Only a workload whose
automation is enabled gets a patch. The history that the limits on frequency need is kept in the
Recommendations, so install deploy/crds/recommendations.yaml. rightsizer-rbac.yaml has its rights.
"""

import argparse
import dataclasses
import logging
import sys
import time

from kubernetes import client, config

import kverdict
from kverdict import act, v1

log = logging.getLogger("rightsizer")


@dataclasses.dataclass
class Outcome:
    failed: bool = False
    # The names of the workloads to try again soon. Empty: all. None: waiting would mend nothing.
    retry: list[str] | None = None


def reconcile(actor: act.Actor, namespace: str, names: list[str]) -> Outcome:
    """Makes one pass over the workloads with these names, or over all."""
    try:
        judgement = actor.decide(v1.DECISION_RESTRICTIONS, namespace, names=names)
    except (kverdict.Error, act.Error) as error:
        log.error("no decision, so nothing is changed: %s", error)
        return Outcome(failed=True, retry=names)

    outcome = Outcome()
    for verdict in judgement.verdicts:
        subject, steps = verdict.result.subject, []
        try:
            steps = actor.resize(verdict).steps
        except (kverdict.ItemError, act.RefusedError) as error:
            # Such as a VPA whose workload is gone: a person has to mend it.
            log.error("%s/%s: %s", subject.kind, subject.name, error)
            outcome.failed = True
        except act.Error as error:
            log.error("%s/%s: %s", subject.kind, subject.name, error)
            steps = error.report.steps
            outcome = Outcome(failed=True, retry=[*(outcome.retry or []), subject.name])
        for step in steps:
            log.info("%s", step)
    for doubt in judgement.doubts:
        log.error("a patch that this could change is withheld: %s", doubt)
    return Outcome(failed=True, retry=names) if judgement.doubts else outcome


def repeat(actor: act.Actor, namespace: str, interval: float, first_pause: float) -> None:
    while True:
        next_pass, pause = time.monotonic() + interval, first_pause
        retry = reconcile(actor, namespace, []).retry
        while retry is not None and time.monotonic() + pause < next_pass:
            time.sleep(pause)
            retry, pause = reconcile(actor, namespace, retry).retry, pause * 2
        time.sleep(max(0, next_pass - time.monotonic()))


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--namespace", required=True)
    add("--server", default="127.0.0.1:50051", help="kverdict's address")
    add("--tls-ca", help="the authority of kverdict's certificate")
    add("--tls-cert", help="this program's certificate, for mutual TLS")
    add("--tls-key", help="the key of that certificate")
    add("--interval", type=float, default=1800, help="seconds between passes")
    add("--retry", type=float, default=30, help="seconds after a failure, doubled each time")
    add("--once", action="store_true", help="make one pass; exit 1 if anything fails")
    add("--dry-run", action="store_true", help="log what would be done, and write nothing")
    add("--without-history", action="store_true", help="patch even if no history can be stored")
    return parser.parse_args()


def main() -> int:
    args = arguments()
    mode = "(dry run) " if args.dry_run else ""
    logging.basicConfig(level=logging.INFO, format=f"%(asctime)s %(levelname)s {mode}%(message)s")
    config.load_config()
    files = {"ca_file": args.tls_ca, "cert_file": args.tls_cert, "key_file": args.tls_key}
    tls = kverdict.Tls(**files) if any(files.values()) else None
    with kverdict.Client(args.server, tls=tls) as decider:
        options = {"dry_run": args.dry_run, "without_history": args.without_history}
        actor = act.Actor(decider, client.ApiClient(), component="rightsizer", **options)
        if args.once:
            return 1 if reconcile(actor, args.namespace, []).failed else 0
        repeat(actor, args.namespace, args.interval, args.retry)
    return 0


if __name__ == "__main__":
    sys.exit(main())
