"""Totals of requests, for each workload, namespace and run."""

import re

import pytest

from support.answers import connect, decide_objects
from support.cases import all_cases
from support.command_line import deployment, explain, limit_range, recommendation
from support.krr import KILL_SWITCH, SAMPLE, automation, report, scan

MI = 2**20


def amounts(requests):
    return int(requests.get("cpuMillicores", 0)), int(requests.get("memoryBytes", 0)) / MI


def sums(totals):
    return [amounts(totals[key]) for key in ("current", "recommended", "effective")]


def held(totals):
    entries = totals.get("heldBack", [])
    return [(e["rule"], amounts(e["savings"]), amounts(e["increases"])) for e in entries]


def test_the_sample_by_workload_and_in_all():
    outcome = explain(SAMPLE / "report.json", "-f", SAMPLE / "workloads.yaml")
    web = outcome.result("web")["restrictions"]["totals"]
    assert (sums(web), held(web)) == ([(1200, 2560), (304, 1232), (304, 1232)], [])
    run = outcome.json["totals"]
    assert (run["workloads"], run["pods"]) == (4, "8")
    assert sums(run) == [(6700, 16896), (6218, 5680), (7818, 9176)]
    assert held(run) == [
        ("system.cpu-limit-removal-holds-cpu", (1600, 0), (0, 0)),
        ("system.jvm-heap", (0, 2048), (0, 0)),
        ("system.cpu-limit-removal-holds-memory", (0, 1448), (0, 0)),
    ]
    assert outcome.json["namespaceTotals"] == [{"namespace": "shop", "totals": run}]


def test_namespaces_add_up_without_errors_and_hidden_subjects():
    objects = [limit_range(), recommendation("lost")]
    for name, namespace in [("a", "shop"), ("b", "shop"), ("c", "lab")]:
        objects += [deployment(name, namespace), recommendation(name, namespace)]
    answer = explain(objects).json
    assert [(n["namespace"], sums(n["totals"])[2]) for n in answer["namespaceTotals"]] == [
        ("lab", (250, 512)),
        ("shop", (2000, 1024)),
    ]
    assert held(answer["totals"]) == [("system.limit-range", (1500, 0), (0, 0))]
    assert answer["totals"]["heldBack"][0]["workloads"] == 2
    assert explain(objects, "--name", "c").json["totals"]["workloads"] == 1
    text = explain(objects, "-v", output="text").out
    assert re.search(r"^\(all\) +cpu +3 +750m +2250m\n +memory +3Gi +1536Mi +1536Mi$", text, re.M)
    assert "Held back in shop:\n  system.limit-range: savings of 1500m CPU, in 2 workloads" in text


def test_an_init_container_counts_only_while_it_is_the_peak():
    web = deployment("web")
    init = {"name": "setup", "resources": {"requests": {"cpu": "600m"}}}
    web["spec"]["template"]["spec"]["initContainers"] = [init]
    web["spec"]["replicas"] = 3
    totals = explain([web, report(scan(), scan(container="gone", cpu=5))]).json["totals"]
    assert [cpu for cpu, _ in sums(totals)] == [3000, 1800, 1800]


def test_a_rule_about_one_direction_is_not_blamed_for_the_other():
    settings = automation(automationMode="Enabled", restrictions={"workloadMinWasteUSDPerMonth": 9})
    objects = [KILL_SWITCH, settings, deployment("web"), report(scan(memory=2048 * MI))]
    assert held(explain(objects).json["totals"]) == [
        ("user.waste-below-threshold", (750, 0), (0, 0)),
        ("user.memory-request-increase-disabled", (0, 0), (0, 1024)),
    ]


def test_a_doubt_holds_back_everything():
    doubt = {"apiVersion": "kverdict.dev/v1", "kind": "Doubt", "spec": {"kind": "LimitRange"}}
    objects = [KILL_SWITCH, automation(automationMode="Enabled"), deployment("web"), report(scan())]
    totals = explain([*objects, doubt]).json["totals"]
    assert sums(totals)[2] == (1000, 1024)
    assert held(totals) == [("input.in-doubt", (750, 0), (0, 0))]


def test_every_gap_in_the_cases_has_a_rule(server):
    gaps = 0
    with connect(server) as channel:
        for case in (case for case in all_cases() if "objects" in case):
            for result in decide_objects(channel, case, case["objects"]).get("results", []):
                totals = result.get("restrictions", {}).get("totals")
                if totals and totals["effective"] != totals["recommended"]:
                    gaps += 1
                    assert totals.get("heldBack"), case["name"]
    assert gaps > 50


def test_totals_cross_the_messages_of_a_large_answer(server):
    namespaces = [f"{'n' * 200}{i}" for i in range(4000)]
    objects = [deployment("web", name) for name in namespaces]
    objects.append(report(*(scan(namespace=name) for name in namespaces)))
    remote = explain(objects, "--server", server.address, "--timeout", "5m")
    assert len(remote.json["namespaceTotals"]) == 4000
    assert sums(remote.json["totals"])[2] == (4000 * 250, 4000 * 1024)
    assert remote == explain(objects)


@pytest.mark.parametrize(
    ("memory", "shown"),
    [(764046746, "729Mi"), (500_000_000, "500M"), (16896 * MI, "16.5Gi"), (1234567, "1206Ki")],
)
def test_memory_is_readable_in_text_and_exact_in_the_patch(memory, shown):
    objects = [deployment("web"), report(scan(cpu="?", memory=memory))]
    assert re.search(
        rf"memory request +1Gi +{shown} +{shown} ", explain(objects, output="text").out
    )
    if memory % 1000 and memory % MI:
        assert f'"{memory}"' in explain(objects).result("web")["restrictions"]["proposedPatch"]


def test_a_threshold_stays_exact_beside_a_readable_message():
    quota = {
        "apiVersion": "v1",
        "kind": "ResourceQuota",
        "metadata": {"name": "memory", "namespace": "shop"},
        "spec": {"hard": {"requests.memory": "3764046746"}},
        "status": {"used": {"requests.memory": "1Gi"}},
    }
    outcome = explain([quota, deployment("web"), report(scan(cpu="?", memory=8192 * MI))])
    entries = outcome.result("web")["restrictions"]["restrictions"]
    [entry] = [each for each in entries if each["rule"] == "system.resource-quota"]
    assert entry["threshold"] == "3764046746" and "of 3590Mi" in entry["message"]
