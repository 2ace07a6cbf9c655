"""The package installs and works from a folder outside the checkout."""

import os
import shutil
import sys

import pytest

from processes import run, tool
from support.binary import ROOT

PROGRAM = """
import importlib.metadata, importlib.resources, sys
import kverdict

assert kverdict.__file__.startswith(sys.prefix), kverdict.__file__
files = importlib.resources.files("kverdict")
assert (files / "py.typed").is_file() and (files / "v1" / "mcm_pb2.pyi").is_file()
with kverdict.Client(sys.argv[1]) as client:
    (result,) = client.batch_decide([kverdict.v1.ComputeMcmReplicasRequest(deleting=True)]).results
assert kverdict.__version__ == importlib.metadata.version("kverdict")
print(kverdict.__version__, result.mcm_replicas.decided_by)
"""


@pytest.fixture
def check_install(server, tmp_path):
    def check(*requirements):
        environment = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}
        outside = {"cwd": tmp_path, "env": environment}
        python = tmp_path / "venv/bin/python"
        run(sys.executable, "-m", "venv", "--without-pip", "venv", **outside)
        pip = [sys.executable, "-m", "pip", "--python", python]
        run(*pip, "install", "--no-compile", *requirements, **outside)
        version = (ROOT / "VERSION").read_text().strip()
        assert run(python, "-c", PROGRAM, server.address, **outside) == f"{version} mcm.deleting\n"

    return check


def test_a_wheel_with_the_oldest_protobuf(check_install, tmp_path):
    # This builds the wheel from a source distribution, so that is tested too.
    run(sys.executable, "-m", "build", "--outdir", tmp_path / "dist", ROOT / "clients/python")
    (wheel,) = (tmp_path / "dist").glob("*.whl")
    check_install(wheel, "protobuf==4.25.*")


def test_a_git_url(check_install, tmp_path):
    # A repository of its own holds uncommitted changes too, and needs no .git here.
    repository = tmp_path / "repository"
    shutil.copytree(ROOT / "clients/python", repository / "clients/python")
    shutil.copy(ROOT / ".gitignore", repository)
    git = [tool("git"), "-C", repository, "-c", "user.name=test", "-c", "user.email=test@invalid"]
    run(*git, "init")
    run(*git, "add", ".")
    run(*git, "commit", "--no-gpg-sign", "--message", "The client")
    check_install(f"git+file://{repository}#subdirectory=clients/python")
