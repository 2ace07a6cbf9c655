"""The rows of kverdict-exporter, which watches a fleet and asks a real kverdict about it."""

import functools
import json
import re
import time
from collections.abc import Callable, Iterator

from ..generate import fleets
from ..generate.dice import Dice
from .api_stand_in import ApiServers
from .processes import BenchError, Command, Server, eventually, grpc_server, open_url, output_of
from .setting import BENCH, Setting
from .table import MIB, Row, Sample, Target

CLUSTERS = 100
MACHINES_EACH = 50
MANAGEMENT = "management"
DEBOUNCE_SECONDS = 0.2


def _total(server: Server, series: str) -> float:
    with open_url(f"http://{server.metrics_address}/metrics") as page:
        values = re.findall(rf"^{series}.* (\S+)$", page.read().decode(), re.MULTILINE)
    return sum(map(float, values))


class ExporterRows:
    def __init__(self, setting: Setting) -> None:
        self._setting = setting
        self._clusters = [f"c{index}" for index in range(CLUSTERS // setting.shrink)]

    def all(self) -> Iterator[Row]:
        one, none = (Target("clusters", "{} clusters decided", at_most=most) for most in (1, 0))
        yield Row("exporter/one-change", self._change, [one])
        yield Row("exporter/5000-heartbeats", self._heartbeats, [none])
        size = Target("memory", "{} MiB", base_value=lambda: MIB, at_most=300)
        yield Row("memory/exporter/5000-machines", self._memory, [size])

    @functools.cached_property
    def _api(self) -> ApiServers:
        api = ApiServers(self._setting.scratch)
        for index, cluster in enumerate(self._clusters):
            api.add_kubeconfig_secret(cluster)
            for obj in fleets.machines(Dice(index), MACHINES_EACH):
                # All are in one namespace, which is the harder case for telling clusters apart.
                text = json.dumps(obj).replace('"prod"', f'"{cluster}"').replace("pool-0", cluster)
                api.add(cluster if obj["kind"] == "Node" else MANAGEMENT, json.loads(text))
        self._setting.cleanup.enter_context(api.serving())
        return api

    @functools.cached_property
    def _kverdict(self) -> Server:
        return self._setting.cleanup.enter_context(self._setting.new_kverdict("exporter-kverdict"))

    @functools.cached_property
    def _exporter(self) -> Server:
        program = self._setting.program("exporter")
        source = BENCH.parent / "exporter"
        build: Command = ["go", "build", "-C", source, "-trimpath", "-o", program, "."]
        output_of(["env", "CGO_ENABLED=0", *build])
        command: Command = [
            program,
            f"--server={self._kverdict.address}",
            f"--kubeconfig={self._setting.write(self._api.kubeconfig(MANAGEMENT))}",
            "--metrics-listen=127.0.0.1:0",
            "--workload-clusters",
            f"--debounce={DEBOUNCE_SECONDS}s",
            "--refresh-interval=24h",  # So that every decision is due to a change.
        ]
        log = self._setting.build / "bench" / "exporter.log"
        exporter = self._setting.cleanup.enter_context(grpc_server(command, log))

        def complete() -> bool | None:
            time.sleep(0.5)
            fresh = _total(exporter, "kverdict_scope_last_fresh") > 0
            return (fresh and _total(exporter, "kverdict_scope_stale") == 0) or None

        eventually(complete, f"an answer about every cluster; see {log}")
        self._settle(exporter)
        judged = _total(exporter, "kverdict_machine_health")
        doubted = _total(exporter, "kverdict_health_check_advisory")
        if judged != len(self._clusters) * MACHINES_EACH or doubted:
            raise BenchError(f"the exporter did not judge every Machine by its Node; see {log}")
        return exporter

    def _settle(self, exporter: Server) -> None:
        def idle() -> bool | None:
            before = exporter.cpu_seconds()
            time.sleep(3 * DEBOUNCE_SECONDS)
            return (self._api.all_sent() and exporter.cpu_seconds() - before < 0.002) or None

        eventually(idle, "the exporter to come to rest")

    def _cost(self, act: Callable[[], None]) -> Sample:
        """The server counts the Machines that it decides, so the exporter's word is not needed."""
        exporter, phases = self._exporter, 'kverdict_decisions_total.*decision="machine.phase"'
        cpu, decided = exporter.cpu_seconds(), _total(self._kverdict, phases)
        act()
        self._settle(exporter)
        return {
            "CPU": exporter.cpu_seconds() - cpu,
            "clusters": (_total(self._kverdict, phases) - decided) / MACHINES_EACH,
        }

    def _change(self) -> Sample:
        def flip() -> None:
            node = self._api.objects[self._clusters[0], "nodes"][0]
            ready = node["status"]["conditions"][-1]
            ready["status"] = "False" if ready["status"] == "True" else "True"
            self._api.announce(self._clusters[0], node)

        sample = self._cost(flip)
        if not sample["clusters"]:
            raise BenchError("the exporter missed a change")
        return sample

    def _heartbeats(self) -> Sample:
        def beat() -> None:
            now = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
            for cluster in self._clusters:
                for node in self._api.objects[cluster, "nodes"]:
                    for condition in node["status"]["conditions"]:
                        condition["lastHeartbeatTime"] = now
                    self._api.announce(cluster, node)

        return self._cost(beat)

    def _memory(self) -> Sample:
        """The peak since the start, which takes in the first lists and several scrapes."""
        return {"memory": self._exporter.peak_memory()}
