"""What the plugin hands to kubectl, seen by a stand-in. tests/e2e runs it with the real one."""

import json
import sys

import pytest

from support.command_line import OPENSHIFT, as_list, health_check, run

RECORDER = """#!{python}
import json, sys
with open({log!r}, "a") as log:
    print(json.dumps(sys.argv), file=log)
if sys.argv[1] == "api-resources":
    print("nodes no v1 false Node")
    print("machinehealthchecks mhc {api} true MachineHealthCheck")
elif sys.argv[1] == "get":
    print({nodes!r} if sys.argv[2] == "nodes" else {checks!r})
"""


@pytest.fixture
def plugin(binary, tmp_path):
    """Runs it with only `programs` on the PATH, and gives the calls that they got."""
    log = tmp_path / "calls"

    def start(programs, *flags):
        for name in programs:
            (tmp_path / name).write_text(
                RECORDER.format(
                    python=sys.executable,
                    log=str(log),
                    api=OPENSHIFT,
                    nodes=json.dumps(as_list([])),
                    checks=json.dumps(as_list([health_check()])),
                )
            )
            (tmp_path / name).chmod(0o755)
        command = [binary.parent / "kubectl-kverdict", "-n=pool", "-o=json", *flags]
        assert run(command, env={"PATH": str(tmp_path)}).names == ["check"]
        return [json.loads(line) for line in log.read_text().splitlines()]

    return start


def test_identity_flags_reach_only_the_first_cluster(plugin):
    flags = ["--as=jo", "--as-group=cn=a,o=b", "--as-group=ops", "--user=u", "--cluster=c"]
    calls = plugin(["kubectl"], *flags, "--insecure-skip-tls-verify", "--workload-kubeconfig", "w")
    passed = {*flags, "--insecure-skip-tls-verify=true"}
    workload = [call for call in calls if "--kubeconfig=w" in call]
    own = [call for call in calls if call not in workload]
    assert own and all(passed <= set(call) for call in own)
    assert workload and not any(passed & set(call) for call in workload)


@pytest.mark.parametrize("flags", [[], ["--insecure-skip-tls-verify=false"]])
def test_certificates_are_verified_unless_asked(plugin, flags):
    assert not any("insecure" in word for call in plugin(["kubectl"], *flags) for word in call[1:])


@pytest.mark.parametrize(("programs", "used"), [(["oc"], "oc"), (["oc", "kubectl"], "kubectl")])
def test_oc_stands_in_for_a_missing_kubectl(plugin, tmp_path, programs, used):
    assert {call[0] for call in plugin(programs)} == {str(tmp_path / used)}
