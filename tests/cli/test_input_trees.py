"""Directories and archives."""

import gzip
import io
import os
import tarfile
import zipfile

import pytest

from support.command_line import (
    as_bytes,
    explain,
    health_check,
    kverdict,
    machine,
    node,
    without_kind,
    write_files,
)

TREE = {
    "gather/checks/check.YAML": health_check(),
    "gather/machines/a.yml": machine("a"),
    "gather/nodes.jsonl": node("a"),
    "gather/broken.json": "{\n]",
    "gather/kubelet.log": "not: [yaml",
    "gather/core.bin": b"\0\1\2",
    "gather/._nodes.yaml": b"\0\5\26\7",
    "gather/values.yaml": "replicas: 3\n",
    "gather/health.json": [{"endpoint": "etcd-0", "health": True}],
    "gather/empty.yaml": "",
}


def pack(path, files):
    if path.suffix == ".zip":
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in files.items():
                archive.writestr(name, as_bytes(content))
        return path
    with tarfile.open(path, "w:" + path.suffix[1:].replace("tar", "")) as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(as_bytes(content))
            archive.addfile(member, io.BytesIO(as_bytes(content)))
    return path


@pytest.fixture(params=["directory", "d.tar", "d.tar.gz", "d.tar.xz", "d.tar.bz2", "d.zip"])
def make_tree(request, tmp_path):
    if request.param == "directory":
        return lambda files: write_files(tmp_path, files)
    return lambda files: pack(tmp_path / request.param, files)


def test_other_files_are_skipped_quietly_and_a_broken_one_is_named(make_tree):
    outcome = explain(make_tree(TREE))
    assert (outcome.status, outcome.names) == (0, ["a", "check"])
    assert outcome.result("check")["remediation"]["status"]["currentHealthy"] == 1
    [(_, message)] = outcome.warnings
    assert "/gather/broken.json: line 2: " in message


def test_an_insights_archive_gives_the_kind_by_place(make_tree):
    files = {
        "config/machinehealthchecks/pool/check.json": without_kind(health_check()),
        "config/machines/pool/a.json": without_kind(machine("a")),
        "config/node/a.json": without_kind(node("a")),
        "elsewhere/node/b.json": without_kind(node("b")),
    }
    outcome = explain(make_tree(files))
    assert outcome.result("check")["remediation"]["status"]["currentHealthy"] == 1
    [(rule, message)] = outcome.warnings
    assert rule == "input.kind-missing"
    assert "elsewhere/node/b.json" in message


def test_a_must_gather_is_judged_as_of_its_end(make_tree):
    files = {
        "timestamp": "2026-03-10 12:58:00.5 +0100 CET m=+1.6\n"
        "2026-03-10 13:00:07.9 +0100 CET m=+129.1\n",
        "image/timestamp": "2026-03-10 11:59:00.1 +0000 UTC m=+0.3\n",
        "image/other/timestamp": "no time at all\n",
        "image/a.yaml": machine("a"),
    }
    tree = make_tree(files)
    outcome = explain(tree, now=None)
    assert (outcome.json["evaluateTime"], outcome.warnings) == ("2026-03-10T12:00:07Z", [])
    assert explain(tree, now="+10m").json["evaluateTime"] == "2026-03-10T12:10:07Z"


def test_an_archive_can_be_piped_and_leaves_nothing_on_disk(tmp_path):
    archive = pack(
        tmp_path / "d.tar.gz", {"../escaped.yaml": machine("a"), "/b.yaml": machine("b")}
    )
    work = tmp_path / "work"
    work.mkdir()
    assert explain(archive.read_bytes(), cwd=work, env={"TMPDIR": str(work)}).names == ["a", "b"]
    assert sorted(tmp_path.rglob("*")) == [archive, work]


@pytest.mark.parametrize("name", ["d.tar.gz", "d.tar.xz", "d.zip"])
def test_an_archive_that_was_cut_off_gives_no_answer(tmp_path, name):
    archive = pack(tmp_path / name, {"a.yaml": machine("a"), "noise.log": os.urandom(300_000)})
    archive.write_bytes(archive.read_bytes()[:200_000])
    outcome = explain(archive)
    assert (outcome.status, outcome.out) == (2, "")
    assert f"{name}: the archive is damaged" in outcome.err


@pytest.mark.parametrize("member_name", ["huge.yaml", "huge.log"])
def test_an_archive_past_the_size_limit_is_refused_unread(tmp_path, member_name):
    member = tarfile.TarInfo(member_name)
    member.size = 2**31 + 1
    write_files(tmp_path, {"d.tar.gz": gzip.compress(member.tobuf() + b" " * 4096)})
    outcome = explain(tmp_path / "d.tar.gz")
    assert outcome.status == 2
    assert "input size limit of 2 GiB" in outcome.err


def test_a_file_past_the_size_limit_is_refused_also_in_a_directory(tmp_path):
    write_files(tmp_path, {"a.yaml": machine("a"), "huge.yaml": "a: 1\n"})
    os.truncate(tmp_path / "huge.yaml", 2**31 + 1)
    outcome = explain(tmp_path)
    assert (outcome.status, outcome.out) == (2, "")
    assert "huge.yaml: exceeds the input size limit of 2 GiB" in outcome.err


def test_files_are_read_in_name_order_and_paths_as_given(tmp_path):
    names = ["m/1.json", "z.json", "a.json", "m/0.json"]
    write_files(tmp_path, {name: machine("a", zone=name) for name in names})

    def winner(*more):
        outcome = explain(tmp_path, *more)
        assert set(outcome.warning_rules) == {"input.duplicate-object"}
        return outcome.result("a")["machinePhase"]["zone"]

    assert winner() == "z.json"
    assert winner("-f", tmp_path / "m") == "m/1.json"
    assert winner("-f", tmp_path / "m", tmp_path / "a.json") == "a.json"


def test_links_are_followed_once_and_special_files_are_left_alone(tmp_path):
    write_files(tmp_path, {"outside/b.yaml": machine("b"), "dump/a.yaml": machine("a")})
    dump = tmp_path / "dump"
    (dump / "loop").symlink_to(dump)
    (dump / "self").symlink_to("self")
    (dump / "linked").symlink_to(tmp_path / "outside")
    (dump / "dangling.yaml").symlink_to("gone")
    os.mkfifo(dump / "pipe.yaml")
    outcome = explain(dump)
    assert outcome.names == ["a", "b"]
    [(_, message)] = outcome.warnings
    assert "dangling.yaml: No such file" in message


def test_a_pipe_is_read_when_it_is_named():
    reading, writing = os.pipe()
    os.write(writing, as_bytes(machine("a")))
    os.close(writing)
    outcome = kverdict("explain", "-f", f"/dev/fd/{reading}", "-o", "json", pass_fds=[reading])
    os.close(reading)
    assert outcome.names == ["a"]


def test_a_missing_path_fails(tmp_path):
    outcome = explain(tmp_path / "gone")
    assert outcome.status == 2
    assert "gone: No such file or directory" in outcome.err


def test_a_warning_keeps_the_end_of_a_long_or_odd_path(tmp_path):
    name = os.fsdecode(b"/".join([b"d" * 200, b"e" * 200, b"caf\xe9\x1b.yaml"]))
    [(_, message)] = explain(write_files(tmp_path, {name: "a: ["})).warnings
    assert "/caf\\xe9\\x1b.yaml: line" in message


POOL = {"pool.json": [health_check(), machine("a"), machine("b"), node("a")]}


def test_nodes_complete_condemns_a_machine_whose_node_is_absent(tmp_path):
    outcome = explain(write_files(tmp_path, POOL), "--nodes-complete")
    assert outcome.actions("check") == {"a": "NONE", "b": "DELETE_MACHINE"}


@pytest.mark.parametrize(
    "skipped", [as_bytes(node("b"))[:-9], without_kind(node("b"))], ids=["broken", "kindless"]
)
def test_nodes_complete_is_disregarded_when_a_node_may_have_been_skipped(tmp_path, skipped):
    outcome = explain(write_files(tmp_path, {**POOL, "b.json": skipped}), "--nodes-complete")
    assert outcome.result("check")["error"]["code"] == 9
    assert "input.nodes-incomplete" in outcome.warning_rules


def test_a_compressed_file_is_missed_unless_it_is_there_unpacked(make_tree):
    files = {**POOL, "b.json.gz": gzip.compress(as_bytes(node("b")))}
    outcome = explain(make_tree(files), "--nodes-complete")
    assert outcome.result("check")["error"]["code"] == 9
    assert "b.json.gz: it is compressed" in dict(outcome.warnings)["input.unreadable-file"]
    outcome = explain(make_tree({**files, "b.json": node("b")}), "--nodes-complete")
    assert (outcome.actions("check"), outcome.warnings) == ({"a": "NONE", "b": "NONE"}, [])


def test_a_compressed_file_is_not_missed_if_it_is_named_too(tmp_path):
    write_files(tmp_path, {**POOL, "b.json.gz": gzip.compress(as_bytes(node("b")))})
    outcome = explain(tmp_path, "-f", str(tmp_path / "b.json.gz"), "--nodes-complete")
    assert (outcome.actions("check"), outcome.warnings) == ({"a": "NONE", "b": "NONE"}, [])


@pytest.mark.parametrize("kind", [tarfile.SYMTYPE, tarfile.LNKTYPE], ids=["symbolic", "hard"])
@pytest.mark.parametrize("target", ["pool.json", "b.txt", "../b.json", "/b.json"])
def test_a_link_in_an_archive_is_missed_unless_its_target_is_read(tmp_path, kind, target):
    path = pack(tmp_path / "d.tar", {**POOL, "b.txt": node("b")})
    link = tarfile.TarInfo("b.json")
    link.type, link.linkname = kind, target
    with tarfile.open(path, "a") as archive:
        archive.addfile(link)
    outcome = explain(path, "--nodes-complete")
    if target == "pool.json":
        assert (outcome.actions("check")["b"], outcome.warnings) == ("DELETE_MACHINE", [])
    else:
        assert outcome.result("check")["error"]["code"] == 9
        assert "b.json: it links to no file" in dict(outcome.warnings)["input.unreadable-file"]


@pytest.mark.parametrize(
    ("root", "name", "content", "is_missed"),
    [
        ("dump", "config/network/b.json", without_kind(node("b")), False),
        ("config/network/dump", "b.json", without_kind(node("b")), True),
        ("dump", "config/network/b.json", as_bytes(node("b"))[:-9], True),
        ("dump", "config/configmaps/ns/name/b.yaml", "a: [", False),
    ],
    ids=["unread place", "above the dump", "broken", "a ConfigMap's value"],
)
def test_only_an_insights_archives_own_places_hold_no_node(
    tmp_path, root, name, content, is_missed
):
    outcome = explain(write_files(tmp_path / root, {**POOL, name: content}), "--nodes-complete")
    assert ("error" in outcome.result("check")) == is_missed
