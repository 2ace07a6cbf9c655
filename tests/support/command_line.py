"""Runs the command line, and makes small Kubernetes objects to give it."""

import json
import os
import re
import subprocess
from dataclasses import dataclass

from support.binary import binary_path
from support.server import PATIENCE_SECONDS

NOW = "2026-03-10T12:00:00Z"
CREATED = "2026-03-07T09:00:00Z"
OPENSHIFT = "machine.openshift.io/v1beta1"


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.out, self.err
        return json.loads(self.out)

    @property
    def names(self):
        return [result["subject"]["name"] for result in self.json.get("results", [])]

    @property
    def warnings(self):
        return [(warning["rule"], warning["message"]) for warning in self.json.get("warnings", [])]

    @property
    def warning_rules(self):
        return [rule for rule, _ in self.warnings]

    def result(self, name):
        return self.json["results"][self.names.index(name)]

    def actions(self, check):
        """What a health check does to its machines, by their names."""
        machines = self.result(check)["remediation"]["machines"]
        return {m["name"]: m["action"].removeprefix("REMEDIATION_ACTION_") for m in machines}


def environment(extra=None):
    """This process's, without what would change the command line's behaviour."""
    kept = {
        key: value
        for key, value in os.environ.items()
        if key not in ("NO_COLOR", "KVERDICT_SERVER") and not key.startswith("KVERDICT_TLS")
    }
    return {**kept, **(extra or {})}


def run(command, stdin=b"", env=None, **options):
    done = subprocess.run(
        [str(word) for word in command],
        input=stdin.encode() if isinstance(stdin, str) else stdin,
        capture_output=True,
        env=environment(env),
        timeout=PATIENCE_SECONDS,
        check=False,
        **options,
    )
    # Whether the progress line appears depends on the machine's load.
    diagnostics = re.sub(r"^kverdict: \d+s, .*\n", "", done.stderr.decode())
    outcome = Outcome(done.returncode, done.stdout.decode(), diagnostics)
    assert outcome.status in (0, 1, 2, 3) and "Sanitizer" not in outcome.err, outcome
    return outcome


def kverdict(*arguments, **options):
    return run([binary_path(), *arguments], **options)


def explain(source, *flags, now=NOW, output="json", **options):
    """`source` is a path, or else what to pipe in: text, bytes or a list of objects."""
    if isinstance(source, list):
        source = json.dumps(as_list(source))
    if not isinstance(source, os.PathLike):
        source, options["stdin"] = "-", source
    timed = ["--now", now] if now else []
    return kverdict("explain", "-f", source, "-o", output, *timed, *flags, **options)


def write_files(directory, files):
    """`files` maps paths to text, bytes or what is written as JSON."""
    for name, content in files.items():
        path = directory / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(as_bytes(content))
    return directory


def as_bytes(content):
    if isinstance(content, bytes):
        return content
    return (content if isinstance(content, str) else json.dumps(content, indent=2)).encode()


def as_list(objects):
    return {"apiVersion": "v1", "items": objects, "kind": "List"}


def without_kind(obj):
    return {key: value for key, value in obj.items() if key not in ("apiVersion", "kind")}


def node(name, ready="True", since=CREATED):
    return {
        "apiVersion": "v1",
        "kind": "Node",
        "metadata": {"name": name},
        "status": {"conditions": [{"type": "Ready", "status": ready, "lastTransitionTime": since}]},
    }


def machine(name, namespace="pool", joined=True, zone="eu-west-1a"):
    """An OpenShift Machine, whose Node has the same name."""
    labels = {
        "machine.openshift.io/cluster-api-cluster": "demo",
        "machine.openshift.io/instance-type": "m6i.xlarge",
        "machine.openshift.io/region": "eu-west-1",
        "machine.openshift.io/zone": zone,
    }
    owner = {"apiVersion": OPENSHIFT, "kind": "MachineSet", "name": "set", "uid": "1"}
    status = {"phase": "Running", "nodeRef": {"name": name}} if joined else {"phase": "Provisioned"}
    return {
        "apiVersion": OPENSHIFT,
        "kind": "Machine",
        "metadata": {
            "name": name,
            "namespace": namespace,
            "creationTimestamp": CREATED,
            "labels": labels,
            "ownerReferences": [{**owner, "controller": True}],
        },
        "spec": {"providerID": f"aws:///{name}", "providerSpec": {"value": {"ami": "1"}}},
        "status": status,
    }


def health_check(name="check", namespace="pool", max_unhealthy="100%"):
    return {
        "apiVersion": OPENSHIFT,
        "kind": "MachineHealthCheck",
        "metadata": {"name": name, "namespace": namespace},
        "spec": {
            "selector": {},
            "maxUnhealthy": max_unhealthy,
            "unhealthyConditions": [{"type": "Ready", "status": "False", "timeout": "5m"}],
        },
    }


def shoot(name, namespace="garden-dev", hibernating=False):
    return {
        "apiVersion": "core.gardener.cloud/v1beta1",
        "kind": "Shoot",
        "metadata": {"name": name, "namespace": namespace},
        "spec": {"hibernation": {"enabled": hibernating}},
        "status": {
            "technicalID": f"shoot--dev--{name}",
            "lastOperation": {"type": "Reconcile", "state": "Succeeded"},
        },
    }


def deployment(name, namespace="shop"):
    resources = {"requests": {"cpu": "1", "memory": "1Gi"}}
    return {
        "apiVersion": "apps/v1",
        "kind": "Deployment",
        "metadata": {"name": name, "namespace": namespace},
        "spec": {
            "selector": {"matchLabels": {"app": name}},
            "template": {
                "metadata": {"labels": {"app": name}},
                "spec": {"containers": [{"name": "app", "image": "app", "resources": resources}]},
            },
        },
    }


def recommendation(name, namespace="shop"):
    return {
        "apiVersion": "kverdict.dev/v1",
        "kind": "Recommendation",
        "metadata": {"name": name, "namespace": namespace},
        "spec": {
            "targetRef": {"kind": "Deployment", "name": name},
            "containers": [{"name": "app", "requests": {"cpu": "250m", "memory": "512Mi"}}],
        },
    }


def limit_range(namespace="shop"):
    """It refuses the CPU request that `recommendation` wants."""
    return {
        "apiVersion": "v1",
        "kind": "LimitRange",
        "metadata": {"name": "floor", "namespace": namespace},
        "spec": {"limits": [{"type": "Container", "min": {"cpu": "500m"}}]},
    }
