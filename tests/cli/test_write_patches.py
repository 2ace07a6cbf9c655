"""`--write-patches`. tests/e2e/test_patch_files.py gives the files to kustomize."""

import json

import pytest
import yaml

from support.command_line import deployment, explain, limit_range, recommendation, write_files
from support.krr import KILL_SWITCH, SAMPLE, automation, report, scan

WEB = "shop_deployment_web.yaml"
OBJECTS = [deployment("web"), recommendation("web")]
AUTOMATED = [KILL_SWITCH, automation(automationMode="Enabled")]


def contents(folder):
    return {path.name: path.read_text() for path in folder.iterdir()}


def listed(folder):
    patches = yaml.safe_load((folder / "kustomization.yaml").read_text())["patches"]
    return [patch["path"] for patch in patches]


@pytest.mark.parametrize(("config", "key"), [([], "proposedPatch"), (AUTOMATED, "patch")])
def test_a_file_names_its_workload_and_what_was_held(tmp_path, config, key):
    outcome = explain([*OBJECTS, limit_range(), *config], "--write-patches", tmp_path / "a/b")
    text = (tmp_path / "a/b" / WEB).read_text()
    assert yaml.safe_load(text) == {
        "apiVersion": "apps/v1",
        "kind": "Deployment",
        "metadata": {"name": "web", "namespace": "shop"},
        **json.loads(outcome.result("web")["restrictions"][key]),
    }
    assert "# Held back:\n#   system.limit-range: " in text
    assert ("ADVICE" in text) == (key == "proposedPatch")
    assert listed(tmp_path / "a/b") == [WEB]


def test_an_automated_workload_never_gets_its_proposed_patch(tmp_path):
    doubt = {"apiVersion": "kverdict.dev/v1", "kind": "Doubt", "spec": {"kind": "LimitRange"}}
    outcome = explain([*OBJECTS, *AUTOMATED, doubt], "--write-patches", tmp_path)
    assert outcome.result("web")["restrictions"]["proposedPatch"]
    assert list(contents(tmp_path)) == ["kustomization.yaml"]
    assert "shop/web: held back by input.in-doubt" in contents(tmp_path)["kustomization.yaml"]


def test_the_same_input_writes_the_same_bytes(server, tmp_path):
    explain(SAMPLE, "--write-patches", tmp_path / "a")
    flags = ["--server", server.address, "--write-patches", tmp_path / "b"]
    explain(SAMPLE, *flags, now=None, output="text")
    assert len(contents(tmp_path / "a")) == 5
    assert contents(tmp_path / "a") == contents(tmp_path / "b")


def test_a_folder_inside_the_input_is_not_read_back(tmp_path):
    write_files(tmp_path, {"all.json": OBJECTS})
    first = explain(tmp_path, "--write-patches", tmp_path / "patches")
    written = contents(tmp_path / "patches")
    assert explain(tmp_path, "--write-patches", tmp_path / "patches") == first
    assert contents(tmp_path / "patches") == written


def test_names_stay_inside_the_folder_and_out_of_the_yaml(tmp_path):
    names = ["../../up", "/etc/x", "a\nkind: Secret", "a\u2028b: c\x85", "A", "a", "true", "1e3"]
    names += ["w" * 252 + "1", "w" * 252 + "2"]
    objects = [deployment(name, "..") for name in names]
    objects.append(report(*(scan(name, namespace="..") for name in names)))
    folder = tmp_path / "deep/er/out"
    assert explain(objects, "--write-patches", folder).status == 0
    assert {path.parent for path in tmp_path.rglob("*") if path.is_file()} == {folder}
    patches = [yaml.safe_load((folder / file).read_text()) for file in listed(folder)]
    assert sorted(patch["metadata"]["name"] for patch in patches) == sorted(names)
    assert all(list(patch) == ["apiVersion", "kind", "metadata", "spec"] for patch in patches)
    assert len({file.lower() for file in listed(folder)}) == len(names)


@pytest.mark.parametrize("name", [WEB, "kustomization.yaml", "kustomization.yml"])
@pytest.mark.parametrize("obstacle", ["file", "link", "dangling link"])
def test_what_is_in_the_way_stops_all_writing(tmp_path, name, obstacle):
    explain(OBJECTS, "--write-patches", tmp_path / "other")
    before = contents(tmp_path / "other")
    path = write_files(tmp_path / "out", {"notes.txt": "mine"}) / name
    if obstacle == "file":
        path.write_text("mine")
    else:
        path.symlink_to(tmp_path / "other" / (WEB if obstacle == "link" else "absent"))
    outcome = explain([*OBJECTS, limit_range()], "--write-patches", path.parent)
    assert outcome.status == 2 and str(path) in outcome.err
    assert sorted(each.name for each in path.parent.iterdir()) == sorted([name, "notes.txt"])
    assert path.is_symlink() or path.read_text() == "mine"
    assert contents(tmp_path / "other") == before


def test_an_edited_file_is_kept(tmp_path):
    explain(OBJECTS, "--write-patches", tmp_path)
    edited = (tmp_path / WEB).read_text().replace("250m", "300m")
    (tmp_path / WEB).write_text(edited)
    assert explain(OBJECTS, "--write-patches", tmp_path).status == 2
    assert (tmp_path / WEB).read_text() == edited


def test_a_later_run_removes_only_its_own_files_and_says_so(tmp_path):
    explain(OBJECTS, "--write-patches", tmp_path)
    own = (tmp_path / WEB).read_bytes()
    write_files(tmp_path, {"copy.yaml": own, WEB: own.replace(b"\n", b"\r\n")})
    outcome = explain([deployment("api"), recommendation("api")], "--write-patches", tmp_path)
    assert set(contents(tmp_path)) == {"copy.yaml", "kustomization.yaml", *listed(tmp_path)}
    assert listed(tmp_path) == ["shop_deployment_api.yaml"]
    assert "removed 1 earlier file" in " ".join(outcome.err.split())


def test_input_without_a_workload_leaves_the_folder_alone(tmp_path):
    explain(OBJECTS, "--write-patches", tmp_path)
    before = contents(tmp_path)
    assert explain([limit_range()], "--write-patches", tmp_path).status == 1
    assert contents(tmp_path) == before


def test_a_file_in_place_of_the_folder(tmp_path):
    outcome = explain(OBJECTS, "--write-patches", write_files(tmp_path, {"f": "mine"}) / "f")
    assert outcome.status == 2 and "--write-patches: " in outcome.err
