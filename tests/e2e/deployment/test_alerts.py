"""The alert rules pass their tests, lead to the manual, and are what the chart installs."""

import json
import re

import pytest
import yaml

from chart import render
from processes import run, tool
from support.binary import ROOT

FILES = [ROOT / f"deploy/prometheus/{name}.yaml" for name in ("alerts", "fleet-alerts")]
PAGE = "docs/troubleshooting.md"


def groups(*files):
    return [group for file in files for group in yaml.safe_load(file.read_text())["groups"]]


def rules(*files):
    return [rule for group in groups(*files) for rule in group["rules"]]


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.name)
def test_every_alert_fires_in_a_passing_rule_test(file):
    tests = file.with_stem(f"{file.stem}_test")
    run(tool("promtool"), "check", "rules", "--lint-fatal", file)
    run(tool("promtool"), "test", "rules", tests)
    fired = {
        check["alertname"]
        for test in yaml.safe_load(tests.read_text())["tests"]
        for check in test["alert_rule_test"]
        if check.get("exp_alerts")
    }
    assert fired == {rule["alert"] for rule in rules(file)}


def test_every_alert_links_to_a_section_of_its_own():
    page = (ROOT / PAGE).read_text()
    sections = dict(re.findall(r"^### (Kverdict\w+)\n\n([^#\n].*)", page, re.M))
    assert set(sections) == {rule["alert"] for rule in rules(*FILES)}
    for rule in rules(*FILES):
        assert rule["annotations"]["runbook_url"] == f"{PAGE}#{rule['alert'].lower()}"
        assert f"`{rule['alert']}`" in (ROOT / "docs/deploying.md").read_text()


def test_the_rules_that_alerts_and_their_sections_name_exist(binary):
    known = set(re.findall(r'"id": "([^"]+)"', run(binary, "rules", "-o", "json")))
    families = "|".join({name.split(".")[0] for name in known})
    named = set(re.findall(rf"`((?:{families})\.[a-z-]+)`", (ROOT / PAGE).read_text()))
    for rule in rules(*FILES):
        for pattern in re.findall(r'rule[=!]~?"([^"]+)"', rule["expr"]):
            named |= set(pattern.split("|"))
    assert named and named <= known


@pytest.mark.parametrize("exporter", [False, True])
def test_the_chart_installs_the_same_rules_and_dashboards(exporter):
    values = {"prometheusRule": {"enabled": True}, "dashboards": {"enabled": True}}
    objects = render(values | {"exporter": {"enabled": exporter}})
    assert objects["PrometheusRule/kverdict"]["spec"]["groups"] == groups(*FILES[: 1 + exporter])
    installed = objects["ConfigMap/kverdict-dashboards"]["data"].values()
    shipped = sorted(ROOT.glob("deploy/grafana/*.json"))[: 1 + exporter]
    assert list(map(json.loads, installed)) == [json.loads(path.read_text()) for path in shipped]


def test_the_chart_points_the_links_at_your_copy_of_the_page():
    url = "https://git.example.com/kverdict/troubleshooting.md"
    values = {"prometheusRule": {"enabled": True, "runbookUrl": url}, "exporter": {"enabled": True}}
    installed = render(values)["PrometheusRule/kverdict"]["spec"]["groups"]
    links = [rule["annotations"]["runbook_url"] for group in installed for rule in group["rules"]]
    assert links == [f"{url}#{rule['alert'].lower()}" for rule in rules(*FILES)]
