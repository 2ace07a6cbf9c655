"""Both programs run from the image's own files, as its user, on a read-only root."""

import hashlib
import json
import os
import shlex
import shutil
import ssl
import tarfile
import urllib.request
from pathlib import Path

import pytest

import certificates
from processes import Process, free_ports, run, tool
from support.binary import ROOT
from support.examples import RPCS
from support.server import Server

VERSION = (ROOT / "VERSION").read_text().strip()
# What a container runtime adds. The loader needs /proc to find a program's libraries.
MOUNTS = """
root=$1 files=$2; shift 2
mount --bind "$root" "$root"
mount -o remount,bind,ro "$root"
mount --rbind /proc "$root/proc"
mount --rbind /dev "$root/dev"
mount --bind "$files" "$root/tmp"
exec "$@"
"""


class Image:
    """An unpacked archive. The directory `files` is the containers' /tmp."""

    def __init__(self, archive, directory):
        self.root, self.files = directory / "root", directory / "files"
        self.root.mkdir()
        self.files.mkdir()
        self._layout = directory / "layout"
        with tarfile.open(archive) as layout:
            layout.extractall(self._layout, filter="data")
        (self.reference,) = json.loads((self._layout / "index.json").read_text())["manifests"]
        manifest = json.loads(self._blob(self.reference).read_text())
        self.config = json.loads(self._blob(manifest["config"]).read_text())["config"]
        for layer in manifest["layers"]:
            run("tar", "-xpf", self._blob(layer), "-C", self.root)

    def _blob(self, descriptor):
        path = self._layout / "blobs" / descriptor["digest"].replace(":", "/")
        assert hashlib.sha256(path.read_bytes()).hexdigest() == path.name
        return path

    def program(self, name):
        """Returns a script that runs that program in the image, with the image's variables."""
        unshare, (user, group) = tool("unshare"), self.config["User"].split(":")
        # Only root can become another user. Anyone else gets that id in a user namespace.
        if os.geteuid() == 0:
            outside, become = [], [f"--setuid={user}", f"--setgid={group}"]
        else:
            outside, become = ["--map-root-user"], [f"--map-user={user}", f"--map-group={group}"]
        command = [unshare, *outside, "--mount", "sh", "-ec", MOUNTS, "sh", self.root, self.files]
        command += ["env", "-i", *self.config["Env"], unshare, f"--root={self.root}", *become, name]
        script = self.root.parent / name
        script.write_text(f'#!/bin/sh\nexec {shlex.join(map(str, command))} "$@"\n')
        script.chmod(0o755)
        return script

    def share(self, directory):
        """Lets the containers read a copy of the directory, and returns their path to it."""
        run("chmod", "-R", "a+rX", shutil.copytree(directory, self.files / directory.name))
        return Path("/tmp", directory.name)


@pytest.fixture(scope="module")
def image(binary, tmp_path_factory):
    directory = tmp_path_factory.mktemp("image")
    # Under the strictest umask, which must not reach the image.
    run(ROOT / "scripts/image-root", binary.parent, directory / "tree", timeout=1800, umask=0o077)
    archive = run(ROOT / "scripts/image", directory / "tree", directory).strip()
    return Image(archive, directory)


@pytest.fixture(scope="module")
def entry_point(image):
    return image.program(*image.config["Entrypoint"])


def test_it_is_labelled_and_not_root(image):
    labels = image.config["Labels"]
    assert labels["org.opencontainers.image.title"] == "kverdict"
    assert labels["org.opencontainers.image.version"] == VERSION
    head = run("git", "-C", ROOT, "rev-parse", "HEAD").strip()
    assert labels["org.opencontainers.image.revision"].removesuffix("-dirty") == head
    name = image.reference["annotations"]["org.opencontainers.image.ref.name"]
    assert name == f"localhost/kverdict:{VERSION}"
    assert image.config["User"] == "65532:65532"


def test_it_answers_the_four_rpcs_over_tls(image, entry_point, tmp_path):
    served, calling = map(image.share, certificates.issue(tmp_path))
    tls = [f"--tls-ca={calling}/ca.crt", f"--tls-cert={calling}/tls.crt"]
    tls += [f"--tls-key={calling}/tls.key", "--tls-server-name=kverdict.test"]
    with Server(entry_point, *certificates.server_flags(served)) as server:
        assert os.geteuid() != 0 or os.stat(f"/proc/{server.process.pid}").st_uid == 65532
        for example, rpc in RPCS.items():
            request = f"/opt/kverdict/share/kverdict/examples/{example}/request.yaml"
            answer = run(entry_point, "call", rpc, "-f", request, "--server", server.address, *tls)
            assert json.loads(answer)["evaluateTime"]
        assert server.metric("kverdict_decisions_total") == len(RPCS)


def test_the_default_command_wants_a_choice_of_security(image, entry_point):
    with pytest.raises(AssertionError, match=r"(?s)exited 2.*--insecure"):
        run(entry_point, *image.config["Cmd"], timeout=30)


def test_the_exporter_reaches_a_cluster_and_the_server(image, entry_point, cluster, tmp_path):
    exporter = image.program("kverdict-exporter")
    assert run(exporter, "--version") == f"kverdict-exporter {VERSION}\n"

    (tmp_path / "kubeconfig").write_text(cluster.kubectl("config", "view", "--flatten"))
    address = f"127.0.0.1:{free_ports(1)[0]}"
    flags = [f"--kubeconfig={image.share(tmp_path)}/kubeconfig", f"--metrics-listen={address}"]
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def is_up(peer):
        metrics = opener.open(f"http://{address}/metrics", timeout=60).read().decode()
        return f'kverdict_exporter_up{{peer="{peer}"}} 1' in metrics

    with (
        Server(entry_point) as server,
        Process([exporter, f"--server={server.address}", *flags], tmp_path / "log") as process,
    ):
        process.wait_until(lambda: '"serving"' in process.log, "the exporter to serve")
        process.wait_until(lambda: is_up("kverdict") and is_up("api_server"), "both peers")
        assert process.stop() == 0


def test_it_holds_public_ca_roots_and_the_licences(image):
    roots = ssl.create_default_context(cafile=image.root / "etc/ssl/certs/ca-certificates.crt")
    assert roots.cert_store_stats()["x509_ca"] > 100
    licences = image.root / "opt/kverdict/share/doc/kverdict/licences"
    assert (licences / "glibc").is_file() and (licences / "go/k8s.io/client-go/LICENSE").is_file()
