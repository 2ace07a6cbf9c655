"""What a person reads."""

import contextlib
import json
import os
import pty
import re
import select
import subprocess

import pytest

from support.command_line import (
    NOW,
    as_list,
    deployment,
    environment,
    explain,
    health_check,
    limit_range,
    machine,
    node,
    recommendation,
    shoot,
)

HEALTHY = [health_check(), machine("a"), node("a")]


def text(objects, *flags):
    return explain(objects, *flags, output="text")


def tables(output):
    """Without the causes that lead the report."""
    return output[re.search(r"^(NAMESPACE/)?NAME ", output, re.MULTILINE).start() :]


def row(output, name):
    [line] = [line for line in tables(output).splitlines() if line.startswith(name + " ")]
    return re.split(r"\s{2,}", line)[1:]


def flowed(output):
    return " ".join(output.split())


def test_a_healthy_pool_takes_a_line_a_subject():
    outcome = text(HEALTHY)
    assert outcome.err == ""
    assert outcome.out.splitlines() == [
        f"As of {NOW} (--now): 1 Machine, 1 MachineHealthCheck, 1 Node",
        "",
        "Health checks in pool: 1 fine",
        "NAME   REMEDIATION  MACHINES  HEALTHY  HEADROOM  WHY",
        "check  allowed      1         1        1         within-limit",
        "",
        "Machines in pool: 1 fine",
        "NAME  PHASE    TYPE        REGION     ZONE        AGE  WAITING FOR",
        "a     Running  m6i.xlarge  eu-west-1  eu-west-1a  3d   -",
    ]


def test_verbose_shows_the_findings_of_healthy_subjects():
    output = text(HEALTHY, "-v").out
    assert "\n  machine.running: " in output
    assert "\n  a is healthy (remediation.healthy): " in output


def test_problems_come_first_with_every_finding_and_remedy():
    invalid = {**machine("c"), "status": {"phase": "Sleeping"}}
    objects = [machine("a"), node("a"), machine("b", joined=False), invalid]
    output = text(objects).out
    assert "Machines in pool: 1 without an answer, 1 to look at, 1 fine" in output
    assert re.findall(r"^([abc]) ", tables(output), re.MULTILINE) == ["c", "b", "a"]
    assert row(output, "b")[-1] == "node (stuck 3d)"
    answer = explain(objects)
    assert f"Invalid: {answer.result('c')['error']['message']}" in flowed(output)
    assert output.index("b has waited 3d for its Node: ") < output.index("NAME")
    output = text(objects, "-v").out
    for finding in answer.result("b")["machinePhase"]["findings"]:
        expected = f"{finding['rule']}: {finding['message']} Remedy: {finding['remedy']}"
        assert expected in flowed(output.replace("\\\n", ""))


def test_a_health_check_lists_the_machines_that_are_not_healthy():
    names = [f"m{i:02}" for i in range(13)]
    objects = [*HEALTHY, *map(machine, names), *(node(name, "False") for name in names)]
    output = text(objects, "--decision", "remediation").out
    assert re.findall(r"(\w+) is unhealthy", output) == names[:10]
    assert "Action: delete the Machine." in flowed(output)
    assert "and 3 more; -v lists all" in output
    assert re.findall(r"(\w+) is unhealthy", tables(text(objects, "-v").out)) == names


def test_a_closed_gate_and_a_paused_check():
    paused = health_check("paused")
    paused["metadata"]["annotations"] = {"cluster.x-k8s.io/paused": ""}
    output = text([health_check(max_unhealthy=0), paused, machine("a"), node("a", "False")]).out
    assert row(output, "check") == ["blocked", "1", "0", "0", "too-many-unhealthy"]
    assert row(output, "paused") == ["paused", "-", "-", "-", "paused"]


def test_subjects_of_several_namespaces_show_theirs():
    output = text([shoot("a", "garden-x"), shoot("b", "garden-y", hibernating=True)]).out
    assert "Shoots: 2 fine\nNAMESPACE/NAME " in output
    assert row(output, "garden-y/b") == ["1", "hibernating", "reconcile", "unknown", "hibernating"]


def test_workloads_show_current_recommended_and_effective_values():
    objects = [deployment("web"), recommendation("web"), limit_range()]
    output = text(objects).out
    assert row(output, "Deployment/web") == ["app", "cpu request", "1", "250m", "1", "advice only"]
    assert "app memory request 1Gi 512Mi 512Mi system.limit-range: " in flowed(output)
    patch = explain(objects).result("web")["restrictions"]["proposedPatch"]
    assert patch not in output
    assert patch in text(objects, "-v").out


def test_missing_evidence_is_listed_once_with_its_commands():
    output = text([health_check("x"), health_check("y"), machine("a"), recommendation("web")]).out
    assert output.count("Missing evidence:") == 3
    commands = output.split("To fetch the missing evidence")[1].splitlines()[1:]
    assert [command.split()[:2] for command in commands] == [["kubectl", "get"]] * 2
    assert "  kubectl get nodes -o yaml" in commands


def test_without_a_subject_it_says_what_was_found_and_what_is_needed():
    cluster_class = {"apiVersion": "cluster.x-k8s.io/v1beta2", "kind": "ClusterClass"}
    outcome = text([node("a"), {**cluster_class, "metadata": {"name": "c"}}])
    assert outcome.status == 1
    for part in ["Found: 1 Node", "ClusterClass.cluster.x-k8s.io", "needs: a MachineHealthCheck"]:
        assert part in outcome.err
    assert "inside a ClusterClass are not evaluated" in outcome.err
    assert "only by the name: b" in text(HEALTHY, "--name", "b").err


def test_warnings_go_to_standard_error():
    outcome = text([machine("${NAME}")])
    assert "Warning input.template: " in outcome.err
    assert "input.template" not in outcome.out


@pytest.mark.parametrize("length", [20, 45, 50, 63, 90])
def test_long_names_stay_whole_within_100_columns(length):
    name = "n" * length
    objects = [health_check(name), machine(name, joined=False), machine("a"), node("a")]
    output = text([*objects, deployment("w" * 40), recommendation("w" * 40)]).out
    assert max(map(len, output.splitlines())) <= 100
    assert len(re.findall(rf"^{name}\b", tables(output), re.MULTILINE)) == 2
    assert "node (stuck 3d)" in output


def test_control_characters_are_escaped_everywhere():
    odd = "é\x1b[2J\r\n\x7f\x9b\u202e"
    other_kind = {"apiVersion": "x/v1", "kind": odd, "metadata": {"name": "x"}}
    objects = [health_check(odd, odd), machine(odd, odd, zone=odd), machine(odd + "${X}", odd)]
    for outcome in text(objects, "-v"), text([other_kind]):
        output = outcome.out + outcome.err
        assert "é\\x1b[2J\\r\\n\\x7f\\u009b\\u202e" in output
        assert output.replace("\n", "").isprintable()


@contextlib.contextmanager
def on_a_terminal(binary, variables):
    """Yields `explain`, which waits for its input, and a function that reads what it shows."""
    screen, terminal = pty.openpty()
    command = [binary, "explain", "-f", "-", "--now", NOW]
    streams = {"stdin": subprocess.PIPE, "stdout": terminal, "stderr": terminal}

    def read(until=None):
        shown = b""
        with contextlib.suppress(OSError):  # The terminal's end.
            while (not until or until not in shown) and select.select([screen], [], [], 60)[0]:
                shown += os.read(screen, 4096)
        return shown.decode()

    with subprocess.Popen(command, env=environment(variables), **streams) as process:
        os.close(terminal)
        yield process, read
    os.close(screen)


@pytest.mark.parametrize(
    ("variables", "coloured"),
    [
        ({"TERM": "xterm"}, True),
        ({"TERM": "xterm", "NO_COLOR": "1"}, False),
        ({"TERM": "dumb"}, False),
    ],
)
def test_colour_on_a_terminal(binary, variables, coloured):
    with on_a_terminal(binary, variables) as (process, read):
        process.communicate(json.dumps(as_list(HEALTHY)).encode())
        shown = read()
    assert ("\x1b[" in shown) == coloured
    assert re.sub(r"\x1b\[\d+m", "", shown).replace("\r\n", "\n").endswith(text(HEALTHY).out)


def test_a_long_load_shows_progress_and_then_erases_it(binary):
    with on_a_terminal(binary, {"NO_COLOR": "1"}) as (process, read):
        assert "reading standard input" in read(until=b"standard input")
        process.communicate(json.dumps(as_list(HEALTHY)).encode())
        assert re.search(r"\r {30,}\rAs of ", read())
