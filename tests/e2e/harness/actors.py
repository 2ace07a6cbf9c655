"""The Go and the Python acting helpers behind one interface, so that one test holds both to it."""

import concurrent.futures
import contextlib
import dataclasses
import json
import subprocess

import grpc
from kubernetes import client

import kverdict
from kverdict import act, v1
from kverdict.v1 import service_pb2_grpc


@dataclasses.dataclass
class Outcome:
    """`error` is "stale", "refused", "failed" or empty."""

    steps: list = dataclasses.field(default_factory=list)
    withheld: str = ""
    requeue_after: float = 0
    doubts: list = dataclasses.field(default_factory=list)
    rules: dict = dataclasses.field(default_factory=dict)
    error: str = ""
    message: str = ""

    def did(self):
        """The steps, as in "delete-machine m1"."""
        words = (step.split(":")[0].split() for step in self.steps)
        return [f"{action} {name.split('/')[1]}" for action, _, name in words]


class GoActor(contextlib.AbstractContextManager):
    """Decides at once, with the outcome in `decided`. `act` gives one for each subject."""

    def __init__(self, driver, api, server, decision, namespace, **options):
        if "max_age" in options:
            options["max_age"] = f"{options['max_age']:f}s"
        if "extra" in options:
            options["extra"] = json.dumps(options["extra"])
        flags = {"api": api, "server": server, "decision": decision, "namespace": namespace}
        words = [f"--{key.replace('_', '-')}={value}" for key, value in (flags | options).items()]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self._process = subprocess.Popen([driver, *words], text=True, **pipes)
        self.decided = Outcome(**json.loads(self._process.stdout.readline()))

    def act(self):
        assert not self.decided.error, self.decided.message
        print(file=self._process.stdin, flush=True)
        return [Outcome(**each) for each in json.loads(self._process.stdout.readline())]

    def __exit__(self, *_):
        self._process.communicate(timeout=60)
        assert self._process.returncode == 0


class PythonActor(contextlib.AbstractContextManager):
    def __init__(self, api, server, decision, namespace, extra=None, **options):
        self._decider = kverdict.Client(server)
        self._api = client.ApiClient(client.Configuration(host=api))
        if "node_api" in options:
            options["node_api"] = client.ApiClient(client.Configuration(host=options["node_api"]))
        actor = act.Actor(self._decider, self._api, **options)
        self._carry_out = actor.remediate if decision == v1.DECISION_REMEDIATION else actor.resize
        self.decided = Outcome()
        with _noting_errors(self.decided):
            self._judgement = actor.decide(decision, namespace, extra=[extra] if extra else [])
            self.decided.doubts = self._judgement.doubts
            self.decided.rules = dict(_rules_by_subject(self._judgement.verdicts))

    def act(self):
        assert not self.decided.error, self.decided.message
        outcomes = [Outcome() for _ in self._judgement.verdicts]
        for verdict, outcome in zip(self._judgement.verdicts, outcomes, strict=True):
            with _noting_errors(outcome):
                _note(self._carry_out(verdict), outcome)
        return outcomes

    def __exit__(self, *_):
        self._decider.close()
        self._api.close()


def _rules_by_subject(verdicts):
    """For the decisions that no helper carries out."""
    payloads = {
        v1.DECISION_MCM_REPLICAS: "mcm_replicas",
        v1.DECISION_MACHINE_PHASE: "machine_phase",
    }
    for result in (verdict.result for verdict in verdicts):
        if result.decision in payloads and not result.error:
            answer = getattr(result, payloads[result.decision])
            yield result.subject.name, [answer.decided_by, *(each.rule for each in answer.findings)]


def _note(report, outcome):
    outcome.steps = [str(step) for step in report.steps]
    outcome.withheld, outcome.requeue_after = report.withheld, report.requeue_after


@contextlib.contextmanager
def _noting_errors(outcome):
    try:
        yield
    except (act.Error, kverdict.Error) as error:
        names = {act.StaleError: "stale", act.RefusedError: "refused"}
        outcome.error, outcome.message = names.get(type(error), "failed"), str(error)
        if isinstance(error, act.Error):
            _note(error.report, outcome)


@contextlib.contextmanager
def another_release(address, edit):
    """Gives the address of a server that answers as the real one does, after `edit(response)`."""

    class Editor(service_pb2_grpc.DecisionServiceServicer):
        def DecideObjects(self, requests, _):
            for response in service_pb2_grpc.DecisionServiceStub(channel).DecideObjects(requests):
                edit(response)
                yield response

    with grpc.insecure_channel(address) as channel, concurrent.futures.ThreadPoolExecutor() as pool:
        server = grpc.server(pool)
        service_pb2_grpc.add_DecisionServiceServicer_to_server(Editor(), server)
        port = server.add_insecure_port("127.0.0.1:0")
        server.start()
        try:
            yield f"127.0.0.1:{port}"
        finally:
            server.stop(None).wait()
