"""Rendering the Helm chart, and running a container's command as the kubelet would."""

import json

import yaml

from processes import run, tool
from support.binary import ROOT

CHART = ROOT / "deploy/helm/kverdict"
EXPORTER = "kverdict-exporter"


def render(values, namespace="default", chart=CHART, release="kverdict"):
    """Returns the objects by `KIND/NAME`, or by `KIND/NAMESPACE/NAME` for another namespace's."""
    command = [tool("helm"), "template", release, chart, "--namespace", namespace, "--values=-"]
    objects = {}
    for obj in filter(None, yaml.safe_load_all(run(*command, input=json.dumps(values)))):
        own = obj["metadata"].get("namespace", namespace)
        key = [obj["kind"], *([own] if own != namespace else []), obj["metadata"]["name"]]
        assert "/".join(key) not in objects
        objects["/".join(key)] = obj
    return objects


def pod_spec(objects, name="kverdict"):
    return objects[f"Deployment/{name}"]["spec"]["template"]["spec"]


def mounted_arguments(spec, secrets, root):
    """Mounts Secrets, given as directories by name, under `root`, and points the flags there."""
    (container,) = spec["containers"]
    volumes = {volume["name"]: volume for volume in spec.get("volumes", [])}
    for mount in container.get("volumeMounts", []):
        directory = root / mount["mountPath"].lstrip("/")
        directory.mkdir(parents=True)
        if source := volumes[mount["name"]].get("secret"):
            secret = secrets[source["secretName"]]
            every_key = [{"key": file.name, "path": file.name} for file in secret.iterdir()]
            for item in source.get("items", every_key):
                (directory / item["path"]).symlink_to(secret / item["key"])
    return [argument.replace("=/", f"={root}/") for argument in container["args"]]


def install_exporter_rights(cluster, objects, directory):
    """Creates the exporter's account and RBAC. Returns a kubeconfig with that account's token."""
    kinds = {"ServiceAccount", "ClusterRole", "ClusterRoleBinding", "Role", "RoleBinding"}
    for obj in objects.values():
        if obj["kind"] in kinds:
            cluster.create(obj)
    account = pod_spec(objects, EXPORTER)["serviceAccountName"]
    namespace = objects[f"Deployment/{EXPORTER}"]["metadata"]["namespace"]
    path = f"/api/v1/namespaces/{namespace}/serviceaccounts/{account}/token"
    config = json.loads(cluster.kubeconfig.read_text())
    config["users"][0]["user"] = {"token": cluster.request("POST", path, {})["status"]["token"]}
    (directory / "exporter.kubeconfig").write_text(json.dumps(config))
    return directory / "exporter.kubeconfig"
