"""A C++ program outside the checkout makes decisions through kverdict::kverdict."""

import shutil

from processes import run, tool
from support.binary import ROOT

IN_STACK = ROOT / "scripts/in-stack"


def build_and_run(directory, *options):
    shutil.copytree(ROOT / "tests/e2e/library_user", directory)
    cmake = [IN_STACK, "env", f"CCACHE_BASEDIR={directory}", "cmake"]
    # Prebuilt Abseil needs NDEBUG, and gRPC must not be needed at all.
    common = ["-GNinja", "-DCMAKE_CXX_FLAGS=-DNDEBUG", "-DCMAKE_DISABLE_FIND_PACKAGE_gRPC=ON"]
    run(*cmake, "-S", directory, "-B", directory / "build", *common, *options)
    run(*cmake, "--build", directory / "build", timeout=1800)
    program = directory / "build/library_user"
    assert run(program) == "1 mcm.machines-exist\ndev: mcm.workerless\n"
    assert "grpc" not in run("ldd", program)


def test_through_find_package(binary, tmp_path):
    prefix = tmp_path / "prefix"
    run(IN_STACK, "cmake", "--install", binary.parent, "--prefix", prefix)
    assert not [path for path in prefix.glob("include/**/*") if "grpc" in path.name]
    build_and_run(tmp_path / "user", f"-DCMAKE_PREFIX_PATH={prefix}")


def commit_working_tree(repository):
    """A repository of its own holds uncommitted changes too. Returns its commit."""
    git = [tool("git"), "-c", "user.name=test", "-c", "user.email=test@invalid"]
    run(*git, "init", repository)
    git += [f"--git-dir={repository / '.git'}", f"--work-tree={ROOT}"]
    run(*git, "add", "--all", cwd=ROOT)
    run(*git, "commit", "--no-gpg-sign", "--message", "The working tree")
    return run(*git, "rev-parse", "HEAD").strip()


def test_through_fetch_content(tmp_path):
    commit = commit_working_tree(tmp_path / "repository")
    build_and_run(
        tmp_path / "user",
        f"-DKVERDICT_GIT_URL={(tmp_path / 'repository').as_uri()}",
        f"-DKVERDICT_GIT_TAG={commit}",
        "-DKVERDICT_PRECOMPILE=ON",
        "-DKVERDICT_JOIN_SOURCES=ON",
        "-DCMAKE_CXX_COMPILER_LAUNCHER=ccache",
    )
