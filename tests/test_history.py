"""A caller that stores the history of each patch, and nothing else, never passes a limit."""

import collections
import copy
import datetime
import itertools
import json
import random

import pytest

from support.answers import connect, decide_objects
from support.binary import ROOT
from support.cases import checker, load_yaml
from support.command_line import NOW, deployment, explain, recommendation

START = datetime.datetime(2026, 3, 1, tzinfo=datetime.timezone.utc)
HOUR = datetime.timedelta(hours=1)
FIELDS = {
    "cpuRequest": ("requests", "cpu"),
    "cpuLimit": ("limits", "cpu"),
    "memoryRequest": ("requests", "memory"),
    "memoryLimit": ("limits", "memory"),
}
ORIGINAL = {"requests": {"cpu": "2", "memory": "2Gi"}, "limits": {"cpu": "4", "memory": "4Gi"}}
INTERVALS = {"Decrease": 5 * HOUR, "Increase": 2 * HOUR}
CAPS = {"cpuRequest": {"daily": 2, "weekly": 4}, "memoryLimit": {"daily": 1, "weekly": 5}}
NODE = {
    "apiVersion": "v1",
    "kind": "Node",
    "metadata": {"name": "a"},
    "status": {"allocatable": {"cpu": "64", "memory": "256Gi"}},
}
# Increases stay disabled, so a value may come back up to its original and no further.
CONFIG = load_yaml(f"""
apiVersion: perfectscale.io/v1
kind: ClusterAutomationConfig
metadata: {{name: cluster}}
spec:
  automation:
    workloadTypes: {{Deployment: {{operational: {{automationMode: Enabled}}}}}}
    operational:
      timeConstraints: {{wasteMaxAutomationFrequency: 5h, fixResiliencyMaxAutomationFrequency: 2h}}
      restrictions:
        cpuManagement:
          limit: {{keepLimit: false}}
          request:
            cpuRunawayDetection: {{maxCpuRequestIncreaseIterations: {CAPS["cpuRequest"]}}}
        memoryManagement:
          limit:
            decreaseEnabled: true
            memoryLeakDetection: {{maxMemoryIncreaseIterations: {CAPS["memoryLimit"]}}}
""")

Change = collections.namedtuple("Change", "time field direction level")


def level(resources, field):
    side, resource = FIELDS[field]
    text = resources[side].get(resource)
    return checker.quantity(text) if text else float("inf")


def wish(rng, hours):
    """Values wander around the originals. From the tenth day the CPU limit is to go."""
    memory = rng.randrange(256, 3072)
    return {
        "requests": {"cpu": f"{rng.randrange(100, 3000)}m", "memory": f"{memory}Mi"},
        "limits": {"memory": f"{2 * memory}Mi"},
        "removeCpuLimit": hours > 240,
    }


def run_a_month(channel, seed, remembers=True):
    """Returns the changes as the workload saw them, the rules that fired, and the most stored."""
    rng = random.Random(seed)
    workload, stored = deployment("web"), recommendation("web")
    resources = copy.deepcopy(ORIGINAL)
    workload["spec"]["template"]["spec"]["containers"][0]["resources"] = resources
    changes, fired, most_stored = [], set(), 0
    now = START
    while now < START + 31 * 24 * HOUR:
        now += rng.choice([HOUR / 100, HOUR, 2 * HOUR, 3 * HOUR]) * rng.uniform(0.5, 1)
        stored["spec"]["containers"][0].update(wish(rng, (now - START) / HOUR))
        objects = [workload, stored, CONFIG, NODE]
        [result] = decide_objects(channel, {"now": now.isoformat()}, objects)["results"]
        answer = result["restrictions"]
        fired |= {each["rule"] for each in answer.get("restrictions", [])}
        assert ("history" in answer) == ("patch" in answer)
        if "patch" not in answer:
            continue
        if remembers:
            stored = json.loads(answer["history"]["recommendation"])
            most_stored = max(most_stored, len(stored["spec"]["observed"]["changes"]))
        before = copy.deepcopy(resources)
        [patched] = json.loads(answer["patch"])["spec"]["template"]["spec"]["containers"]
        for side, values in patched["resources"].items():
            resources[side] = {k: v for k, v in (resources[side] | values).items() if v}
        for field in FIELDS:
            old, new = level(before, field), level(resources, field)
            if old != new:
                changes.append(Change(now, field, "Increase" if new > old else "Decrease", new))
    return changes, fired, most_stored


def limits_passed(changes):
    for direction, interval in INTERVALS.items():
        times = sorted({change.time for change in changes if change.direction == direction})
        if any(later - earlier < interval for earlier, later in itertools.pairwise(times)):
            yield f"{direction} frequency"
    for field, caps in CAPS.items():
        times = [c.time for c in changes if (c.field, c.direction) == (field, "Increase")]
        days = collections.Counter(time.date() for time in times)
        weeks = collections.Counter(time.isocalendar().week for time in times)
        for period, counts in (("daily", days), ("weekly", weeks)):
            if any(count > caps[period] for count in counts.values()):
                yield f"{field} {period}"
    for change in changes:
        if change.field != "cpuLimit" and change.level > level(ORIGINAL, change.field):
            yield f"{change.field} above its original"
    [removal] = [change.time for change in changes if change.field == "cpuLimit"]
    if any(c.direction == "Decrease" and removal <= c.time < removal + 24 * HOUR for c in changes):
        yield "the wait after the CPU limit's removal"


@pytest.mark.parametrize("seed", range(2))
def test_a_month_passes_no_limit(server, seed):
    with connect(server) as channel:
        changes, fired, most_stored = run_a_month(channel, seed)
    assert list(limits_passed(changes)) == []
    assert fired >= {
        "user.decrease-frequency",
        "user.increase-frequency",
        "user.cpu-request-daily-increases",
        "user.cpu-request-weekly-increases",
        "user.memory-limit-daily-increases",
        "user.memory-limit-weekly-increases",
        "user.cpu-request-increase-disabled",
        "system.recent-cpu-limit-removal-holds-memory",
    }
    # What shrank may grow back, as often as the cap allows.
    assert sum((c.field, c.direction) == ("cpuRequest", "Increase") for c in changes) >= 16
    assert most_stored <= CAPS["cpuRequest"]["weekly"] + CAPS["memoryLimit"]["weekly"] + len(FIELDS)


def test_a_month_without_the_history_passes_limits(server):
    with connect(server) as channel:
        changes, _, _ = run_a_month(channel, seed=0, remembers=False)
    assert "Decrease frequency" in limits_passed(changes)


def stored_after(objects):
    answer = explain([*objects, CONFIG, NODE]).result("web")["restrictions"]
    return json.loads(answer["history"]["recommendation"])


def test_the_rest_of_a_recommendation_stays():
    text = (ROOT / "tests/interface/stored-v1-recommendation.yaml").read_text()
    given, workload = map(load_yaml, text.split("\n---\n"))
    given["metadata"]["resourceVersion"] = "7"
    given["spec"]["containers"].append({"name": "gone", "requests": {"cpu": 0.5}})
    expected = copy.deepcopy(given)
    app = expected["spec"]["containers"][0]
    app["original"]["limits"]["cpu"] = "2"
    app["observed"]["cpuLimitRemovedAt"] = NOW
    expected["spec"]["observed"]["changes"].append(
        {"time": NOW, "container": "app", "resource": "cpuLimit", "direction": "Increase"}
    )
    assert stored_after([given, workload]) == expected


def test_pruning_keeps_what_a_rule_can_count():
    def change(time, resource, direction):
        return {"time": time, "container": "app", "resource": resource, "direction": direction}

    counted = [
        change("2026-03-09T00:00:00Z", "memoryLimit", "Increase"),
        change("2026-03-09T08:00:00.25Z", "memoryRequest", "Increase"),
    ]
    given = recommendation("web")
    given["spec"]["observed"] = {
        "changes": [
            *reversed(counted),
            change("2026-03-08T23:59:59Z", "memoryLimit", "Increase"),
            change("2026-03-09T07:00:00Z", "memoryRequest", "Increase"),
            change("2026-03-09T09:00:00Z", "cpuRequest", "Decrease"),
        ]
    }
    own = [change(NOW, field, "Decrease") for field in ("cpuRequest", "memoryRequest")]
    assert stored_after([given, deployment("web")])["spec"]["observed"]["changes"] == counted + own


def test_a_workload_with_only_a_vpa_gets_a_recommendation_of_its_own():
    target = {"containerName": "app", "target": {"cpu": "250m"}}
    vpa = {
        "apiVersion": "autoscaling.k8s.io/v1",
        "kind": "VerticalPodAutoscaler",
        "metadata": {"name": "web", "namespace": "shop"},
        "spec": {"targetRef": {"kind": "Deployment", "name": "web"}},
        "status": {"recommendation": {"containerRecommendations": [target]}},
    }
    stored = stored_after([vpa, deployment("web")])
    assert stored["metadata"] == {"name": "web.deployment", "namespace": "shop"}
    assert stored["spec"]["containers"] == [{"name": "app", "original": {"requests": {"cpu": "1"}}}]

    again = explain([vpa, deployment("web"), stored, CONFIG]).result("web")["restrictions"]
    assert again["recommendationOrigin"] == "VerticalPodAutoscaler/web"
    assert again["status"] == "AUTOMATION_STATUS_DELAYED"

    namesake = recommendation("web.deployment")
    assert (
        stored_after([vpa, deployment("web"), namesake])["metadata"]["name"] == "web.deployment-2"
    )
