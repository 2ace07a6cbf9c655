"""The Python client's input, tracing and fakes."""

import asyncio
import json

import grpc
import pytest
from opentelemetry import trace
from opentelemetry.instrumentation.grpc import GrpcAioInstrumentorClient, GrpcInstrumentorClient
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

import kverdict
import samples
from kube import manifest
from kverdict import testing, v1
from support.command_line import health_check, shoot
from support.server import Server

SHOOT = shoot("a")
SHOOT["metadata"] |= {"uid": "u", "resourceVersion": "7"}
DELETING = v1.ComputeMcmReplicasRequest(deleting=True)


def test_results_give_versions_and_the_kinds_that_objects_name(verdicts):
    check = health_check() | {"apiVersion": "cluster.x-k8s.io/v1beta1"}
    template = {"apiVersion": "example.com/v1", "kind": "RebootTemplate", "name": "reboot"}
    check["spec"] |= {"clusterName": "demo", "remediationTemplate": template}
    check["spec"]["selector"] = {"matchLabels": {"pool": "a"}}
    decided = verdicts.decide_objects([check, SHOOT], describe_input=True)
    assert [kind.kind for kind in decided.referenced_kinds] == ["Reboot"]
    assert [(v.uid, v.resource_version) for v in decided.results[-1].versions] == [("u", "7")]
    assert verdicts.input().kinds[-1].resource == "nodes"


def test_objects_that_were_reduced_before_an_upgrade_are_not_decided():
    fake = testing.FakeClient()
    fake.answer()
    shoots = v1.InputKind(group="core.gardener.cloud", kind="Shoot", subject_of=["A"], fields={})
    fake.describe(v1.InputDescription(id="old", kinds=[shoots, v1.InputKind(kind="Node")]))
    old = fake.input()
    fake.decide_objects(old.reduce(SHOOT), reduced_for=old)

    shoots = v1.InputKind(group="core.gardener.cloud", kind="Shoot", subject_of=["A", "B"])
    fake.describe(v1.InputDescription(id="new", kinds=[shoots, v1.InputKind(kind="Pod")]))
    with pytest.raises(kverdict.NeedsMoreFieldsError):
        fake.decide_objects(old.reduce(SHOOT), reduced_for=old)
    wider = fake.input()
    assert wider.ids == ("old", "new")
    assert [kind.kind for kind in wider.kinds] == ["Shoot", "Pod", "Node"]
    assert wider.kinds[0].subject_of == ["A", "B"]
    fake.decide_objects(wider.reduce(SHOOT), reduced_for=wider)
    assert ["spec" in json.loads(each.documents[0]) for each in fake.requests] == [False, True]


def test_reduce_takes_one_object_and_no_secret(verdicts):
    reduce = verdicts.input().reduce
    settings = manifest("v1", "ConfigMap", "a", "b", data={"password": "hunter2"})
    assert reduce(settings) == {key: settings[key] for key in ("apiVersion", "kind", "metadata")}
    with pytest.raises(ValueError, match="not a list"):
        reduce({"apiVersion": "v1", "kind": "List", "items": [SHOOT]})
    with pytest.raises(ValueError, match="Secret"):
        reduce(manifest("v1", "Secret", "a"))


def test_the_fake_gives_what_a_test_builds():
    with testing.FakeClient() as fake:
        with pytest.raises(kverdict.CallError, match="no answer has been set"):
            fake.decide_objects(SHOOT)
        fake.answer(testing.result(SHOOT, v1.ComputeMcmReplicasResponse(replicas=1)))
        (result,) = fake.decide_objects(SHOOT).results
        assert (result.subject.name, result.mcm_replicas.replicas) == ("a", 1)
        assert result.versions[0].resource_version == "7"
        assert fake.compute_mcm_replicas(DELETING).replicas == 1
        assert fake.requests[-1] == DELETING
        with pytest.raises(kverdict.CallError, match="no result answers EvaluateRemediation"):
            fake.evaluate_remediation(samples.BLOCKED_REMEDIATION)

        fake.answer(testing.result(None, v1.Error(code=9, message="no Nodes")))
        assert fake.batch_decide([DELETING]).results[0].error.message == "no Nodes"
        fake.fail(kverdict.CallError(grpc.StatusCode.UNAVAILABLE, "down"))
        with pytest.raises(kverdict.CallError, match="down"):
            fake.decide_objects(SHOOT)


def test_the_asyncio_fake_does_too():
    async def ask():
        async with testing.AsyncFakeClient() as fake:
            fake.answer(testing.result(SHOOT, v1.ComputeMcmReplicasResponse(replicas=1)))
            (result,) = (await fake.decide_objects(SHOOT)).results
            return result.mcm_replicas, await fake.compute_mcm_replicas(DELETING)

    assert [answer.replicas for answer in asyncio.run(ask())] == [1, 1]


def ask_blocking(address, method, argument):
    with kverdict.Client(address) as client:
        getattr(client, method)(argument)


def ask_in_a_loop(address, method, argument):
    async def ask():
        async with kverdict.AsyncClient(address) as client:
            await getattr(client, method)(argument)

    asyncio.run(ask())


@pytest.fixture(scope="module")
def spans():
    exporter, provider = InMemorySpanExporter(), TracerProvider()
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    trace.set_tracer_provider(provider)
    return exporter


@pytest.mark.parametrize(
    ("instrumentor", "ask"),
    [(GrpcInstrumentorClient, ask_blocking), (GrpcAioInstrumentorClient, ask_in_a_loop)],
)
def test_the_callers_span_has_the_rule_and_the_servers_log_has_its_trace(
    binary, tmp_path, request, spans, instrumentor, ask
):
    traces = []
    instrumentor().instrument()
    request.addfinalizer(instrumentor().uninstrument)
    mixed = [DELETING, v1.ComputeMcmReplicasRequest(), DELETING, samples.NEGATIVE_COUNT]
    with Server(binary, f"--decision-log={tmp_path / 'log'}") as server:
        for method, argument, rpc, rules in (
            ("compute_mcm_replicas", DELETING, "ComputeMcmReplicas", "mcm.deleting"),
            ("batch_decide", mixed, "BatchDecide", "mcm.awake,mcm.deleting"),
            ("decide_objects", SHOOT, "DecideObjects", "mcm.awake"),
        ):
            with trace.get_tracer("test").start_as_current_span("reconcile"):
                ask(server.address, method, argument)
            *_, call, caller = spans.get_finished_spans()
            assert caller.attributes == {"kverdict.decided_by": rules}
            assert (call.name.split("/")[-1], call.parent) == (rpc, caller.context)
            traces.append(trace.format_trace_id(caller.context.trace_id))
    assert all(each in (tmp_path / "log").read_text() for each in traces)
