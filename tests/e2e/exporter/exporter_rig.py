"""The exporter as a process, a Cluster API cluster for it to watch, and ways to get in between."""

import base64
import concurrent.futures
import contextlib
import json
import re
import socket
from pathlib import Path

import grpc
import requests

from golang import PATIENCE_SECONDS, environment
from kube import manifest
from kverdict import v1
from processes import Process, run, tool
from relay import Relay
from support.binary import ROOT

CAPI = "cluster.x-k8s.io/v1beta2"
INFRASTRUCTURE = "infrastructure.cluster.x-k8s.io"
NAMESPACE = "fleet"
LONG_AGO = "2020-01-01T00:00:00Z"


def go(verb, *arguments):
    """With the flags of the image's build, so that the two share Go's cache."""
    options = {"env": environment(CGO_ENABLED="0"), "timeout": PATIENCE_SECONDS}
    return run(tool("go"), verb, "-trimpath", *arguments, cwd=ROOT / "exporter", **options)


class Exporter(Process):
    def __init__(self, program, flags, log_file):
        command = [program, "--metrics-listen=127.0.0.1:0", "--debounce=100ms", *flags]
        super().__init__(command, log_file)
        started = self.wait_until(lambda: re.search('"metrics_listen":"(.+)"', self.log), "a port")
        self.address = started[1]

    def get(self, path):
        with requests.Session() as session:
            session.trust_env = False
            response = session.get(f"http://{self.address}{path}", timeout=60)
        response.raise_for_status()
        return response.text

    def series(self, metric, **wanted):
        """The labels and the value of each series `kverdict_METRIC` that has these labels."""
        lines = re.findall(rf"^kverdict_{metric}\{{(.*)\}} (\S+)$", self.get("/metrics"), re.M)
        found = [(dict(re.findall(r'(\w+)="(.*?)"', text)), float(value)) for text, value in lines]
        return [each for each in found if wanted.items() <= each[0].items()]

    def value(self, metric, **labels):
        """None if there is no such series."""
        found = self.series(metric, **labels)
        assert len(found) <= 1, found
        return found[0][1] if found else None

    def await_value(self, value, metric, **labels):
        try:
            self.wait_until(lambda: self.value(metric, **labels) == value, f"{metric}{labels}", 30)
        except AssertionError as error:
            shown = re.findall(r"^kverdict_.*", self.get("/metrics"), re.M)
            raise AssertionError("\n".join([str(error), *shown])) from None


def condition(kind, status, since=LONG_AGO, **more):
    return {"type": kind, "status": status, "reason": "Test", "lastTransitionTime": since, **more}


def kubeconfig_for(cluster, server=None, **user):
    """With everything inline, as Cluster API writes it."""
    config = json.loads(cluster.kubeconfig.read_text())
    authority = Path(config["clusters"][0]["cluster"]["certificate-authority"]).read_bytes()
    config["clusters"][0]["cluster"] = {
        "server": server or cluster.url,
        "certificate-authority-data": base64.b64encode(authority).decode(),
    }
    config["users"][0]["user"] |= user
    return json.dumps(config)


class CapiCluster:
    """Three healthy Machines, NAME-0 to NAME-2, of which one may be unhealthy for two seconds."""

    def __init__(self, management, name, nodes_in):
        self._management, self.name, self._nodes_in = management, name, nodes_in
        self.objects = []
        self._secret = manifest("v1", "Secret", f"{name}-kubeconfig", NAMESPACE)
        ready = [condition(c, "True") for c in ("ControlPlaneInitialized", "InfrastructureReady")]
        self._create("Cluster", name, status={"conditions": ready})
        for index in range(3):
            nodes_in.create(self.node(index))
            self.set_ready(index, "True")
            provisioned = {"bootstrapDataSecretCreated": True, "infrastructureProvisioned": True}
            status = {"phase": "Running", "nodeRef": {"name": f"{name}-{index}"}}
            self.add_machine(index, status=status | {"initialization": provisioned})
        not_ready = {"type": "Ready", "status": "False", "timeoutSeconds": 2}
        spec = {
            "clusterName": name,
            "selector": {"matchLabels": {"pool": "workers"}},
            "checks": {"unhealthyNodeConditions": [not_ready]},
            "remediation": {"triggerIf": {"unhealthyLessThanOrEqualTo": 1}},
        }
        self._create("MachineHealthCheck", name, spec=spec)

    def _create(self, kind, name, **fields):
        self.objects.append(
            self._management.create(manifest(CAPI, kind, name, NAMESPACE, **fields))
        )
        return self.objects[-1]

    def add_machine(self, index, spec=None, **fields):
        name = f"{self.name}-{index}"
        labels = {"cluster.x-k8s.io/cluster-name": self.name, "pool": "workers"}
        spec = {"clusterName": self.name, **(spec or {"providerID": f"example:///{name}"})}
        return self._create("Machine", name, metadata={"labels": labels}, spec=spec, **fields)

    def machine(self, index):
        return manifest(CAPI, "Machine", f"{self.name}-{index}", NAMESPACE)

    def node(self, index):
        name = f"{self.name}-{index}"
        return manifest("v1", "Node", name, spec={"providerID": f"example:///{name}"})

    def set_ready(self, index, status, since=LONG_AGO, **more):
        conditions = [condition("Ready", status, since, **more)]
        self._nodes_in.set_status(self.node(index), {"conditions": conditions})

    def set_kubeconfig(self, text):
        if self._secret not in self.objects:
            self._management.create(self._secret)
            self.objects.append(self._secret)
        self._management.patch(self._secret, {"stringData": {"value": text}})

    def remove(self):
        while self.objects:
            obj = self.objects.pop()
            self._management.patch(obj, {"metadata": {"finalizers": None}})
            if obj["metadata"]["name"] in self._names_of(obj):
                self._management.delete(obj)

    def _names_of(self, obj):
        listed = self._management.list(obj["apiVersion"], obj["kind"], NAMESPACE)
        return [each["metadata"]["name"] for each in listed]


class Link(Relay):
    """A relay to an API server. While it is cut it drops every connection."""

    def __init__(self, cluster):
        super().__init__(cluster.url.removeprefix("https://"), b"", lambda: None)
        self.url, self.connections, self.is_cut = f"https://{self.address}", [], False

    def _relay(self, client, *_):
        self.connections.append(client)
        if not self.is_cut:
            super()._relay(client)

    def cut(self):
        self.is_cut = True
        for connection in self.connections:
            with contextlib.suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)


class Tap:
    """Passes DecideObjects on, and keeps each call that has documents.

    While `older` is set it poses as a release that does not read a Node's status.
    """

    def __init__(self, target, older=False):
        self.calls, self.older = [], older
        self._channel = grpc.insecure_channel(target)
        service, method = "kverdict.v1.DecisionService", "DecideObjects"
        self._upstream = self._channel.stream_stream(
            f"/{service}/{method}",
            v1.DecideObjectsRequest.SerializeToString,
            v1.DecideObjectsResponse.FromString,
        )
        handler = grpc.stream_stream_rpc_method_handler(
            self._pass_on,
            v1.DecideObjectsRequest.FromString,
            v1.DecideObjectsResponse.SerializeToString,
        )
        handlers = [grpc.method_handlers_generic_handler(service, {method: handler})]
        self._server = grpc.server(concurrent.futures.ThreadPoolExecutor(8), handlers)
        self.address = f"127.0.0.1:{self._server.add_insecure_port('127.0.0.1:0')}"

    def __enter__(self):
        self._server.start()
        return self

    def __exit__(self, *_):
        self._server.stop(0).wait()
        self._channel.close()

    def _pass_on(self, requests, _):
        (request,), older = requests, self.older
        if request.documents:
            self.calls.append(request)
        if older:
            del request.reduced_for[:]
        for response in self._upstream(iter([request])):
            if older and response.HasField("input_description"):
                response.input_description.id = "older"
                for kind in response.input_description.kinds:
                    if kind.kind == "Node":
                        del kind.fields.members["status"]
            yield response
