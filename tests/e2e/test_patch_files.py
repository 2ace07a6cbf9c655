"""The files of `--write-patches` under real kustomize, and the guide that leads to a commit."""

import json
import os
import re
import shutil
import subprocess

import pytest
import yaml

import workloads
from kube import manifest
from processes import run
from support.binary import ROOT
from support.command_line import explain, write_files
from support.krr import SAMPLE, report, scan

GUIDE = (ROOT / "docs/right-sizing-to-a-commit.md").read_text()


def blocks(heading, language):
    section = GUIDE.split(f"\n## {heading}\n")[1].split("\n## ")[0]
    return re.findall(rf"^```{language}\n(.*?)^```", section, re.M | re.S)


@pytest.mark.parametrize("kind", workloads.API_VERSIONS)
def test_kustomize_makes_what_the_patch_would(cluster, namespace, tmp_path, kind):
    def container(name):
        return workloads.container(name, requests={"cpu": "1"}, limits={"cpu": "2"})

    pod = {
        "initContainers": [container("first"), container("second")],
        "containers": [container("app"), container("proxy"), container("log")],
    }
    web = workloads.workload(kind, "web", namespace, pod)
    web.pop("status", None)
    changes = [
        {"name": "second", "requests": {"cpu": "500m"}},
        {"name": "proxy", "requests": {"memory": "764046746"}, "removeCpuLimit": True},
    ]
    objects = [cluster.create(web), workloads.recommendation(web, changes)]
    answer = explain(objects, "--write-patches", tmp_path / "sizes").result("web")["restrictions"]
    kustomization = {"resources": ["web.json"], "components": ["sizes"]}
    write_files(tmp_path, {"web.json": web, "kustomization.yaml": kustomization})

    built = workloads.template_of(yaml.safe_load(cluster.kubectl("kustomize", tmp_path)))["spec"]
    pod["initContainers"][1]["resources"]["requests"]["cpu"] = "500m"
    proxy = pod["containers"][1]["resources"]
    proxy["requests"]["memory"] = "764046746"
    del proxy["limits"]["cpu"]
    assert {key: built[key] for key in pod} == pod

    tried = cluster.kubectl("replace", "-k", tmp_path, "--dry-run=server", "-o", "json")
    media = media_type(answer)
    patched = cluster.patch(web, json.loads(answer["proposedPatch"]), media)
    for key in pod:
        sizes = [
            [(c["name"], c["resources"]) for c in workloads.template_of(obj)["spec"][key]]
            for obj in (json.loads(tried), patched)
        ]
        assert sizes[0] == sizes[1]


def media_type(answer):
    strategic = answer["patchType"] == "PATCH_TYPE_STRATEGIC_MERGE"
    return f"application/{'strategic-merge' if strategic else 'json'}-patch+json"


def test_a_component_without_patches_changes_nothing(cluster, tmp_path):
    web = workloads.workload("Deployment", "web", "shop", {"containers": [{"name": "app"}]})
    explain([web, report(scan(container="gone"))], "--write-patches", tmp_path / "sizes")
    kustomization = {"resources": ["web.json"], "components": ["sizes"]}
    write_files(tmp_path, {"web.json": web, "kustomization.yaml": kustomization})
    assert yaml.safe_load(cluster.kubectl("kustomize", tmp_path)) == web


@pytest.fixture
def shop(cluster, tmp_path):
    """A repository with the sample's workloads, which the cluster runs."""
    repository = tmp_path / "repository"
    objects = [
        obj
        for obj in yaml.safe_load_all((SAMPLE / "workloads.yaml").read_text())
        if obj["kind"] != "Node"
    ]
    objects.insert(0, manifest("v1", "Namespace", "shop"))
    base = {"workloads.yaml": yaml.dump_all(objects)}
    write_files(repository, {**base, "kustomization.yaml": "resources: [workloads.yaml]\n"})
    cluster.kubectl("apply", "-k", repository)
    git = ["git", "-C", repository]
    run(*git, "init", "-q")
    run(*git, "config", "user.name", "test")
    run(*git, "config", "user.email", "test@example.com")
    run(*git, "add", ".")
    run(*git, "commit", "-qm", "Add the workloads")
    (repository / "kustomization.yaml").write_text(blocks("Before you start", "yaml")[0])
    return repository


@pytest.mark.parametrize(("source", "cpu"), [("KRR", "143m"), ("VPA", "120m")])
def test_the_guide_leads_to_a_commit(cluster, binary, shop, tmp_path, source, cpu):
    if source == "KRR":
        shutil.copy(SAMPLE / "report.json", tmp_path / "krr.json")
    else:
        target = {"apiVersion": "apps/v1", "kind": "Deployment", "name": "web"}
        values = [{"containerName": "app", "target": {"cpu": cpu}}]
        cluster.create(
            manifest(
                "autoscaling.k8s.io/v1",
                "VerticalPodAutoscaler",
                "web",
                "shop",
                spec={"targetRef": target, "updatePolicy": {"updateMode": "Off"}},
                status={"recommendation": {"containerRecommendations": values}},
            )
        )
    with_krr, with_vpa, review, commit = blocks("The three commands", "sh")
    variables = {
        "PATH": f"{binary.parent}{os.pathsep}{os.environ['PATH']}",
        "KUBECONFIG": str(cluster.kubeconfig),
        "HOME": str(tmp_path),
    }

    def shell(command, status=0):
        done = subprocess.run(
            ["bash", "-ec", command], cwd=shop, env=variables, capture_output=True, text=True
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout

    assert "Deployment/web" in shell(with_krr if source == "KRR" else with_vpa)
    assert re.search(rf"^- +cpu: 500m$.*^\+ +cpu: {cpu}$", shell(review, status=1), re.M | re.S)
    shell(commit)
    assert shell("git status --porcelain") == ""
    assert f'cpu: "{cpu}"' in shell("git show HEAD:sizes-1/shop_deployment_web.yaml")
    shell("kubectl apply -k . --dry-run=server")
