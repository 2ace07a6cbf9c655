"""The tarball works where neither the build tree nor the dependency environment can be reached."""

import json
import os
import re
import shlex
from pathlib import Path

import pytest

from processes import run, tool
from support.binary import ROOT
from support.examples import RPCS
from support.server import Server

VERSION = (ROOT / "VERSION").read_text().strip()


@pytest.fixture(scope="module")
def unpacked(binary, tmp_path_factory):
    out = tmp_path_factory.mktemp("package")
    made = run(ROOT / "scripts/in-stack", ROOT / "scripts/package", binary.parent, out)
    run("tar", "-xzf", made.splitlines()[0], "-C", out)
    (top,) = (path for path in out.iterdir() if path.is_dir())
    return top.rename(out / "moved elsewhere")


@pytest.fixture(scope="module")
def isolated(binary, unpacked):
    """A command that runs the unpacked binary with those two directories hidden."""
    hidden = [binary.parent, Path(os.environ.get("KVERDICT_DEPS", ROOT / ".deps"))]
    hide = " && ".join(f"mount -t tmpfs none {shlex.quote(str(path))}" for path in hidden)
    unshare = [tool("unshare"), "--map-root-user", "--mount", "sh", "-c"]
    unshare += [f'{hide} && exec env -i "$@"', "sh", str(unpacked / "bin/kverdict")]
    wrapper = unpacked.parent / "kverdict"
    wrapper.write_text(f'#!/bin/sh\nexec {shlex.join(unshare)} "$@"\n')
    wrapper.chmod(0o755)
    return wrapper


def test_serves_the_four_rpcs(isolated, unpacked):
    with Server(isolated) as server:
        for example, rpc in RPCS.items():
            request = unpacked / "share/kverdict/examples" / example / "request.yaml"
            answer = run(isolated, "call", rpc, "-f", request, "--server", server.address)
            assert json.loads(answer)["evaluateTime"]
        assert server.metric("kverdict_decisions_total") == len(RPCS)
        assert server.metric("kverdict_build_info", version=VERSION) == 1
    assert VERSION in run(isolated, "version")


def test_takes_only_the_c_library_from_the_system(unpacked):
    loaded = re.findall(r"=> (.+) \(0x", run("ldd", unpacked / "bin/kverdict"))
    foreign = {Path(path).name.split(".")[0] for path in loaded if str(unpacked) not in path}
    assert foreign <= {"libc", "libm", "libdl", "librt", "libpthread", "libresolv"}


def test_holds_the_plugin_and_the_protos(unpacked):
    assert "--workload-kubeconfig" in run(unpacked / "bin/kubectl-kverdict", "--help")
    assert (unpacked / "share/kverdict/proto/kverdict/v1/service.proto").is_file()
