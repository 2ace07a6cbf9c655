"""The blocking and the asyncio client, each against real servers."""

import asyncio
import concurrent.futures
import contextlib
import datetime
import pickle
import signal
import socket

import grpc
import pytest

import certificates
import kverdict
import samples
from kube import manifest
from kverdict import v1
from processes import eventually
from support.server import Server

MIB = 1 << 20


class Awaited:
    """An AsyncClient behind blocking calls, so that one test serves both clients."""

    def __init__(self, *arguments, **options):
        async def make():
            return kverdict.AsyncClient(*arguments, **options)

        self._loop = asyncio.new_event_loop()
        self._client = self._loop.run_until_complete(make())

    def __enter__(self):
        self.__getattr__("__aenter__")()
        return self

    def __exit__(self, *error):
        self.__getattr__("__aexit__")(*error)
        self._loop.close()

    def __getattr__(self, name):
        method = getattr(self._client, name)
        return lambda *args, **kwargs: self._loop.run_until_complete(method(*args, **kwargs))


@pytest.fixture(params=[kverdict.Client, Awaited], ids=["blocking", "asyncio"])
def connect(request):
    with contextlib.ExitStack() as stack:
        yield lambda *args, **kwargs: stack.enter_context(request.param(*args, **kwargs))


@pytest.fixture
def client(connect, server):
    return connect(server.address)


@contextlib.contextmanager
def fails_with(code, text="", error_type=kverdict.CallError):
    with pytest.raises(error_type, match=text or None) as raised:
        yield
    assert raised.value.code == code, raised.value


def large_dump():
    return (samples.machine(f"m-{index:04}", padding=8192) for index in range(700))


def assert_all_six_calls(client):
    remediation = client.evaluate_remediation(samples.BLOCKED_REMEDIATION)
    assert (remediation.HasField("allowed"), remediation.allowed) == (True, False)
    assert client.compute_mcm_replicas(samples.HIBERNATING_SHOOT).replicas == 1
    assert client.derive_machine_phase(samples.RUNNING_MACHINE).phase == v1.MACHINE_PHASE_RUNNING
    sizing = client.explain_restrictions(samples.OVERSIZED_WORKLOAD).containers[0]
    assert sizing.effective.cpu_request == "250m"

    first, second, third, fourth = client.batch_decide(samples.ALL).results
    assert first.remediation.limit == 2
    assert second.mcm_replicas.replicas == 1
    assert third.machine_phase.phase_name == "Running"
    assert fourth.restrictions.containers[0] == sizing

    results = client.decide_objects(large_dump()).results
    assert [result.subject.name for result in results] == [f"m-{i:04}" for i in range(700)]
    assert {result.machine_phase.phase_name for result in results} == {"Provisioned"}


def test_all_six_calls_before_and_after_a_restart(binary, connect):
    with Server(binary) as first:
        client = connect(first.address)
        assert_all_six_calls(client)
    with Server(binary, "--listen", first.address):
        assert_all_six_calls(client)


def test_a_dump_is_retried_whole_when_its_server_dies_during_a_write(binary, connect):
    with concurrent.futures.ThreadPoolExecutor() as pool, Server(binary) as first:
        client = connect(first.address)
        client.decide_objects([])
        first.process.send_signal(signal.SIGSTOP)
        call = pool.submit(client.decide_objects, large_dump())
        # The frozen server stops reading part of the way through the dump.
        assert not concurrent.futures.wait([call], timeout=1).done
        first.stop(signal.SIGKILL)
        with Server(binary, "--listen", first.address):
            assert len(call.result().results) == 700


@pytest.mark.parametrize("lost", [0, 2, -1])
def test_a_lost_message_fails_the_call(client, monkeypatch, lost):
    whole = kverdict._requests.dump

    def lossy(*arguments):
        messages = whole(*arguments)
        del messages[lost]
        return messages

    monkeypatch.setattr(kverdict._requests, "dump", lossy)
    with fails_with(grpc.StatusCode.DATA_LOSS, "document_count"):
        client.decide_objects(large_dump(), now=samples.NOW)


def test_calls_go_to_every_replica_and_outlive_one(binary, connect):
    with Server(binary) as one, Server(binary) as two:
        client = connect(f"ipv4:{one.address},{two.address}")

        def both_answered():
            client.compute_mcm_replicas(samples.HIBERNATING_SHOOT)
            return all(s.metric("kverdict_decisions_total") >= 5 for s in (one, two))

        eventually(both_answered, "calls at both replicas")
        one.stop(signal.SIGKILL)
        for _ in range(10):
            assert client.compute_mcm_replicas(samples.HIBERNATING_SHOOT).replicas == 1


def test_an_answer_larger_than_one_message_is_merged(client):
    machines = [samples.machine(f"{index:05}-" + "m" * 240) for index in range(8000)]
    twice = samples.machine(machines[0]["metadata"]["name"], phase="Provisioned")
    decided = client.decide_objects([machines, twice], now=samples.NOW)
    sizes = (r.subject.ByteSize() + r.machine_phase.ByteSize() for r in decided.results)
    assert sum(sizes) > 4 * MIB
    assert [r.subject.name for r in decided.results] == [m["metadata"]["name"] for m in machines]
    assert [warning.rule.split(".")[0] for warning in decided.warnings] == ["input"]
    assert decided.evaluate_time == samples.NOW


def test_filters_and_time_reach_the_server(client):
    machines = [samples.machine(name, space) for space in ("x", "y") for name in ("a", "b")]
    elsewhere = samples.NOW.astimezone(datetime.timezone(datetime.timedelta(hours=9)))
    decided = client.decide_objects(machines, namespaces=["y"], names=["a"], now=elsewhere)
    assert [(r.subject.namespace, r.subject.name) for r in decided.results] == [("y", "a")]
    assert decided.evaluate_time == samples.NOW
    assert client.decide_objects(machines, decisions=[v1.DECISION_REMEDIATION]).results == []
    assert client.decide_objects([]).results == []


def test_further_subjects_and_the_policy_review_are_given_on_request(client):
    short = manifest("cluster.x-k8s.io/v1beta2", "MachineSet", "short", "fleet")
    short |= {"spec": {"replicas": 2}, "status": {"replicas": 1}}
    assert client.decide_objects([short]).results == []
    (result,) = client.decide_objects([short], all_subjects=True).results
    assert result.machine_phase.findings

    check = manifest("machine.openshift.io/v1beta1", "MachineHealthCheck", "bare", "fleet")
    check["spec"] = {"selector": {}}
    (result,) = client.decide_objects([check], decisions=[v1.DECISION_POLICY]).results
    assert [finding.rule for finding in result.policy_review.findings] == ["policy.invalid"]


def test_nodes_complete_reaches_the_server(client):
    spec = {"selector": {}, "unhealthyConditions": [], "maxUnhealthy": "100%"}
    check = manifest(
        "machine.openshift.io/v1beta1", "MachineHealthCheck", "all", "fleet", spec=spec
    )
    objects = [check, samples.machine("a", nodeRef={"name": "gone"}), manifest("v1", "Node", "b")]
    objects.append(samples.machine("b", nodeRef={"name": "b"}))

    (result,) = client.decide_objects(objects, names=["all"]).results
    with fails_with(grpc.StatusCode.FAILED_PRECONDITION, "Node", kverdict.ItemError):
        _ = result.remediation
    (command,) = pickle.loads(pickle.dumps(result.error)).commands
    assert command.line.startswith("kubectl get nodes") and command.line in result.error.remedy
    (result,) = client.decide_objects(objects, names=["all"], nodes_complete=True).results
    assert result.remediation.counts.unhealthy == 1


def test_an_item_error_never_reads_as_zero_replicas(client):
    bad, good = client.batch_decide([samples.NEGATIVE_COUNT, samples.HIBERNATING_SHOOT]).results
    with fails_with(grpc.StatusCode.INVALID_ARGUMENT, "machine_objects", kverdict.ItemError):
        _ = bad.mcm_replicas
    assert pickle.loads(pickle.dumps(bad.error)).field == "machines.machine_objects"
    assert (good.error, good.mcm_replicas.replicas) == (None, 1)

    bad, good = client.decide_objects(
        [samples.machine("a", phase="?"), samples.machine("b")]
    ).results
    with fails_with(grpc.StatusCode.INVALID_ARGUMENT, "status.phase", kverdict.ItemError):
        _ = bad.machine_phase
    with pytest.raises(LookupError, match="holds machine_phase, not mcm_replicas"):
        _ = good.mcm_replicas


def test_a_bad_fact_fails_the_call(client):
    with pytest.raises(kverdict.CallError, match="machine_objects") as raised:
        client.compute_mcm_replicas(samples.NEGATIVE_COUNT)
    assert raised.value.code == grpc.StatusCode.INVALID_ARGUMENT
    assert (raised.value.field, raised.value.remedy) == ("machines.machine_objects", "")


def test_a_limit_met_while_sending_keeps_its_name(binary, connect):
    with Server(binary, "--max-dump-bytes", "1MiB") as small:
        client = connect(small.address)
        for _ in range(10):
            with fails_with(grpc.StatusCode.RESOURCE_EXHAUSTED, "max-dump-bytes"):
                client.decide_objects([samples.machine("m", padding=MIB // 2)] * 40)


def test_a_secret_means_that_nothing_is_sent(binary, connect):
    with Server(binary) as fresh:
        secret = manifest("v1", "Secret", "token", "fleet")
        with pytest.raises(ValueError, match="Secret"):
            connect(fresh.address).decide_objects([large_dump(), secret])
        assert fresh.metric("grpc_server_started_total") == 0


def test_a_silent_server_meets_the_deadline(connect):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        address = f"127.0.0.1:{silent.getsockname()[1]}"
        with fails_with(grpc.StatusCode.DEADLINE_EXCEEDED):
            connect(address, timeout=0.1).compute_mcm_replicas(samples.HIBERNATING_SHOOT)
        with fails_with(grpc.StatusCode.DEADLINE_EXCEEDED):
            connect(address, timeout=3600).decide_objects([], timeout=0.1)


def test_cancelling_a_task_ends_its_call():
    async def cancel_a_dump(address):
        async with kverdict.AsyncClient(address, timeout=3600) as client:
            with pytest.raises(asyncio.TimeoutError):
                await asyncio.wait_for(client.decide_objects([]), 0.5)
            # Returns only once no thread is at work.
            await asyncio.wait_for(asyncio.get_running_loop().shutdown_default_executor(), 10)

    with socket.create_server(("127.0.0.1", 0)) as silent:
        asyncio.run(cancel_a_dump(f"127.0.0.1:{silent.getsockname()[1]}"))


def test_metadata_reaches_the_decision_log(binary, connect, tmp_path):
    with Server(binary, f"--decision-log={tmp_path / 'log'}") as logging:
        client = connect(logging.address)
        client.compute_mcm_replicas(samples.HIBERNATING_SHOOT, metadata=[("x-request-id", "r-1")])
        client.decide_objects(samples.machine("a"), metadata=[("x-request-id", "r-2")])
    assert all(f'"{each}"' in (tmp_path / "log").read_text() for each in ("r-1", "r-2"))


def test_mutual_tls(binary, connect, tmp_path):
    server_files, files = certificates.issue(tmp_path)
    mine = certificates.client_files(files)
    with Server(binary, *certificates.server_flags(server_files)) as secure:
        for tls in (kverdict.Tls(**mine), kverdict.Tls(**mine, server_name="kverdict.test")):
            client = connect(secure.address, tls=tls)
            assert client.compute_mcm_replicas(samples.HIBERNATING_SHOOT).replicas == 1
        for tls in (
            None,
            kverdict.Tls(ca_file=mine["ca_file"]),
            kverdict.Tls(**mine, server_name="other.test"),
            kverdict.Tls(**mine | {"ca_file": None}),
        ):
            client = connect(secure.address, tls=tls, options={"grpc.enable_retries": 0})
            with fails_with(grpc.StatusCode.UNAVAILABLE):
                client.compute_mcm_replicas(samples.HIBERNATING_SHOOT)
            with fails_with(grpc.StatusCode.UNAVAILABLE):
                client.decide_objects([])


def test_rotated_files_are_picked_up_and_bad_ones_are_not(binary, connect, tmp_path, caplog):
    old_server, old_files = certificates.issue(tmp_path / "old")
    new_server, new_files = certificates.issue(tmp_path / "new")
    mounted = tmp_path / "mounted"
    mounted.symlink_to(old_files)

    def ask():
        assert client.compute_mcm_replicas(samples.HIBERNATING_SHOOT).replicas == 1
        assert client.decide_objects(samples.machine("a")).results

    with Server(binary, *certificates.server_flags(old_server)) as first:
        client = connect(first.address, tls=kverdict.Tls(**certificates.client_files(mounted)))
        ask()
    mounted.unlink()
    mounted.symlink_to(new_files)
    for key in (None, (old_files / "tls.key").read_text(), "half a key"):
        if key:
            (mounted / "tls.key").write_text(key)
        with Server(binary, "--listen", first.address, *certificates.server_flags(new_server)):
            ask()
    assert caplog.text.count("keeping the last good TLS files") == 2


def test_a_rotation_does_not_end_a_call_in_flight(binary, tmp_path):
    server_files, files = certificates.issue(tmp_path)
    tls = kverdict.Tls(**certificates.client_files(files))

    async def rotate_during_a_call(server):
        async with kverdict.AsyncClient(server.address, tls=tls) as client:
            await client.compute_mcm_replicas(samples.HIBERNATING_SHOOT)
            server.process.send_signal(signal.SIGSTOP)
            slow = asyncio.create_task(client.compute_mcm_replicas(samples.HIBERNATING_SHOOT))
            await asyncio.sleep(0)
            (files / "tls.key").touch()
            with fails_with(grpc.StatusCode.DEADLINE_EXCEEDED):
                await client.compute_mcm_replicas(samples.HIBERNATING_SHOOT, timeout=0.1)
            assert len(client._links._open) == 2
            server.process.send_signal(signal.SIGCONT)
            assert (await slow).replicas == 1
            assert len(client._links._open) == 1

    with Server(binary, *certificates.server_flags(server_files)) as server:
        asyncio.run(rotate_during_a_call(server))


def test_unusable_tls_files_are_refused_at_once(connect, server, tmp_path):
    (tmp_path / "empty.crt").touch()
    with pytest.raises(ValueError, match=r"empty\.crt: not a PEM file"):
        connect(server.address, tls=kverdict.Tls(ca_file=tmp_path / "empty.crt"))
    with pytest.raises(ValueError, match="together"):
        kverdict.Tls(cert_file="tls.crt")


@pytest.mark.parametrize(
    ("call", "error_type", "text"),
    [
        (lambda c: c.decide_objects([], names="web"), TypeError, "list of strings"),
        (lambda c: c.decide_objects([], now=datetime.datetime(2026, 1, 1)), ValueError, "zone"),
        (lambda c: c.batch_decide([samples.RUNNING_MACHINE, {}]), TypeError, r"requests\[1\]"),
    ],
)
def test_wrong_arguments_are_named(client, call, error_type, text):
    with pytest.raises(error_type, match=text):
        call(client)
