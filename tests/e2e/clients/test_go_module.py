"""The Go modules join a controller without moving it to another Kubernetes."""

import pytest

from golang import CLIENT, go

MODULE = "kverdict.dev/clients/go"
MODULES = {MODULE: CLIENT, f"{MODULE}/act": CLIENT / "act"}
PACKAGES = [f"{MODULE}/{name}" for name in ("kverdict", "kverdicttest", "act")]
# Only whether it compiles matters, and this halves the time for that.
QUICKLY = "-gcflags=all=-N -l -dwarf=false"


def versions_with(directory, *packages):
    imports = "".join(f'import _ "{package}"\n' for package in packages)
    (directory / "controller.go").write_text(f"package controller\n{imports}")
    go(directory, "mod", "tidy")
    listed = (line.split() for line in go(directory, "list", "-m", "go", "all").splitlines())
    ours = ("k8s.io/", "sigs.k8s.io/")
    return {name: rest for name, *rest in listed if name == "go" or name.startswith(ours)}


@pytest.mark.parametrize(
    ("release", "language"), [("v0.22.0", "1.24.0"), ("v0.23.0", "1.25.0"), ("v0.24.0", "1.26.0")]
)
def test_no_kubernetes_version_is_raised(tmp_path, release, language):
    runtime = "sigs.k8s.io/controller-runtime"
    manifest = f"module example.com/controller\ngo {language}\nrequire {runtime} {release}\n"
    (tmp_path / "go.mod").write_text(manifest)
    before = versions_with(tmp_path, f"{runtime}/pkg/reconcile")
    assert before["go"] == [language] and before[runtime] == [release]

    for name, directory in MODULES.items():
        go(tmp_path, "mod", "edit", f"-require={name}@v0.0.0", f"-replace={name}={directory}")
    after = versions_with(tmp_path, f"{runtime}/pkg/reconcile", *PACKAGES)
    assert {name: after[name] for name in before} == before
    go(tmp_path, "build", QUICKLY, ".")
