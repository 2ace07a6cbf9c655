"""Requests and clients for the server's tests."""

import contextlib
import json
import os
import queue
import re
import subprocess
import threading
import time
from pathlib import Path

import grpc
import pytest

from kverdict.v1 import mcm_pb2, remediation_pb2, service_pb2, service_pb2_grpc
from support.server import PATIENCE_SECONDS as PATIENCE

KIB, MIB = 1 << 10, 1 << 20
SERVICE = "kverdict.v1.DecisionService"
SERVING, NOT_SERVING = b"\x08\x01", b"\x08\x02"  # HealthCheckResponse on the wire.
Code = grpc.StatusCode
Batch = service_pb2.BatchDecideRequest
Part = service_pb2.DecideObjectsRequest
AWAKE = mcm_pb2.ComputeMcmReplicasRequest()


class Client(service_pb2_grpc.DecisionServiceStub):
    """A stub with a connection of its own."""

    def __init__(self, address, credentials=None, options=()):
        options = [("grpc.use_local_subchannel_pool", 1), ("grpc.enable_http_proxy", 0), *options]
        if credentials:
            self.channel = grpc.secure_channel(address, credentials, options)
        else:
            self.channel = grpc.insecure_channel(address, options)
        super().__init__(self.channel)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.channel.close()

    def answers(self, **options):
        """Makes a small call, which must get the right answer."""
        return self.ComputeMcmReplicas(AWAKE, timeout=PATIENCE, **options).replicas == 1

    def decide(self, *parts, **options):
        """The messages that answer a dump."""
        return list(self.DecideObjects(iter(parts), timeout=PATIENCE, **options))

    def raw(self, method, payload):
        return self.channel.unary_unary(f"/{SERVICE}/{method}")(payload, timeout=PATIENCE)

    def raw_stream(self, method, *payloads):
        call = self.channel.stream_stream(f"/{SERVICE}/{method}")
        return list(call(iter(payloads), timeout=PATIENCE))

    def health(self, name=""):
        request = bytes([0x0A, len(name)]) + name.encode()
        return self.channel.unary_unary("/grpc.health.v1.Health/Check")(request, timeout=PATIENCE)

    def watch_health(self):
        return self.channel.unary_stream("/grpc.health.v1.Health/Watch")(b"", timeout=PATIENCE)


class OpenDump:
    """A DecideObjects call that stays open until it is finished, or its `with` block ends."""

    def __init__(self, client, *parts, timeout=PATIENCE):
        self._parts = queue.SimpleQueue()
        self.call = client.DecideObjects(iter(self._parts.get, None), timeout=timeout)
        self.send(*parts)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.call.cancel()
        self.close()

    def send(self, *parts):
        for part in parts:
            self._parts.put(part)

    def close(self):
        self._parts.put(None)

    def finish(self):
        self.close()
        return names(self.call)


@contextlib.contextmanager
def load(call, threads=2):
    """Repeats `call` during the block; none may fail. Yields the list of the answers so far."""
    answers, failures, stop = [], [], threading.Event()

    def repeat():
        while not stop.wait(0.002):
            try:
                answers.append(call())
            except grpc.RpcError as error:
                failures.append(error)

    workers = [threading.Thread(target=repeat) for _ in range(threads)]
    for worker in workers:
        worker.start()
    try:
        yield answers
    finally:
        stop.set()
        for worker in workers:
            worker.join()
    assert not failures, f"{len(failures)} calls failed, the first with {failures[0]}"
    assert answers and all(answers)


def fails(code, call, *arguments, **options):
    """Returns the message of a call that must end with `code`."""
    with pytest.raises(grpc.RpcError) as caught:
        call(*arguments, **options)
    assert caught.value.code() == code, caught.value
    return caught.value.details()


def wait_until(probe, longest_pause=1):
    """Probes ever less often, since a probe can take the processor from what is waited for."""
    start = time.monotonic()
    while not probe():
        waited = time.monotonic() - start
        assert waited < PATIENCE, "the condition never held"
        time.sleep(min(0.02 + waited / 10, longest_pause))


def wait_for_calls(server, small=0, large=0):
    def in_flight(size):
        return server.metric("kverdict_calls_in_flight", size=size)

    wait_until(lambda: (in_flight("small"), in_flight("large")) == (small, large))


def peak_memory(server):
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    return int(re.search(r"VmHWM:\s+(\d+) kB", status)[1]) * KIB


def pool_threads(server):
    """Their folders in /proc."""
    threads = Path(f"/proc/{server.process.pid}/task").iterdir()
    return [thread for thread in threads if _thread_name(thread) == "kverdict-worker"]


def _thread_name(thread):
    with contextlib.suppress(FileNotFoundError, ProcessLookupError):  # gRPC's threads come and go.
        return (thread / "comm").read_text().strip()


def pool_seconds(server):
    """The CPU that the pool has used, which other load on the machine does not add to."""
    user_and_system = slice(13, 15)
    stats = [(thread / "stat").read_text().split() for thread in pool_threads(server)]
    ticks = sum(int(each) for stat in stats for each in stat[user_and_system])
    return ticks / os.sysconf("SC_CLK_TCK")


def handled(server, method, code):
    return server.metric("grpc_server_handled_total", grpc_method=method, grpc_code=code)


def log_lines(text, message):
    """The lines with this message. Every whole line must be JSON."""
    entries = [json.loads(line) for line in text.split("\n")[:-1]]
    return [entry for entry in entries if entry["message"] == message]


def cannot_start(binary, *flags, env=None):
    """Returns what a server that must exit with 2 has written."""
    command = [binary, "serve", *map(str, flags)]
    free_ports = {"KVERDICT_LISTEN": "127.0.0.1:0", "KVERDICT_METRICS_LISTEN": "127.0.0.1:0"}
    done = subprocess.run(
        command, env=free_ports | (env or {}), capture_output=True, text=True, timeout=PATIENCE
    )
    assert (done.returncode, done.stdout) == (2, ""), done.stderr
    return done.stderr


def names(responses):
    return [result.subject.name for response in responses for result in response.results]


def batch(items):
    return Batch(requests=[{"mcm_replicas": AWAKE}] * items)


def remediation(machines, node_state="NODE_STATE_PRESENT"):
    return remediation_pb2.EvaluateRemediationRequest(
        dialect="REMEDIATION_DIALECT_OPENSHIFT",
        policy={},
        machines=[
            {"name": f"worker-{i:06}", "node_state": node_state, "owned": True}
            for i in range(machines)
        ],
    )


def manifest(kind, name, **fields):
    metadata = {"name": name, "namespace": "pool"}
    api_version = "machine.openshift.io/v1beta1"
    return json.dumps({"apiVersion": api_version, "kind": kind, "metadata": metadata, **fields})


def machines(*machine_names):
    """A part of a dump."""
    return Part(documents=[manifest("Machine", name) for name in machine_names])


def numbered(count, prefix="m"):
    return [f"{prefix}{i:06}" for i in range(count)]


def health_checks(count):
    """A part of a dump with checks that each select every Machine."""
    spec = {"selector": {}}
    return Part(documents=[manifest("MachineHealthCheck", n, spec=spec) for n in numbered(count)])


def filler(size):
    """A part of a dump with exactly this much text, and no subject."""
    return Part(documents=["[]".ljust(size)])


# Deciding slow_subject(20_000) to its end takes the pool several times as long.
INTERRUPTED_SECONDS = 20


def slow_subject(size):
    """A dump of one workload, each of whose affinity terms must be tried on each Node."""

    def document(api_version, kind, name, **fields):
        metadata = {"name": name, "labels": {"zone": "a", "host": name}}
        return json.dumps({"apiVersion": api_version, "kind": kind, "metadata": metadata, **fields})

    def avoid(key, value):
        return {"key": key, "operator": "NotIn", "values": [value]}

    terms = [
        {"matchExpressions": [avoid("host", host), avoid("zone", "a")]} for host in numbered(size)
    ]
    required = {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": terms}}
    pod = {"containers": [{"name": "c"}], "affinity": {"nodeAffinity": required}}
    advice = {
        "targetRef": {"kind": "Deployment", "name": "web"},
        "containers": [{"name": "c", "requests": {"cpu": "2"}}],
    }
    status = {"allocatable": {"cpu": "8", "memory": "32Gi"}}
    workload = [
        document("apps/v1", "Deployment", "web", spec={"template": {"spec": pod}}),
        document("kverdict.dev/v1", "Recommendation", "web", spec=advice),
    ]
    nodes = [document("v1", "Node", name, status=status) for name in numbered(size)]
    return Part(documents=workload), Part(documents=nodes)
