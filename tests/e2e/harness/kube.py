"""A real kube-apiserver and etcd on loopback, and plain REST calls to them.

No controller runs: workloads make no Pods, nothing fills a status, and namespaces never go away.
control_plane.py adds controllers.
"""

import contextlib
import itertools
import json
import secrets

import requests

from processes import Process, eventually, free_ports, run, tool

MERGE_PATCH = "application/merge-patch+json"
STRATEGIC_MERGE_PATCH = "application/strategic-merge-patch+json"
JSON_PATCH = "application/json-patch+json"


class ApiError(Exception):
    """The API server refused a request."""

    def __init__(self, response):
        super().__init__(f"{response.request.method} {response.url}: {response.text}")
        self.status = response.status_code


def manifest(api_version, kind, name, namespace=None, metadata=None, **fields):
    """Returns an object with these top-level fields. With none, it serves as a reference."""
    meta = {"name": name, **({"namespace": namespace} if namespace else {}), **(metadata or {})}
    return {"apiVersion": api_version, "kind": kind, "metadata": meta, **fields}


class Cluster:
    """Objects are dicts. Those that only name an object need its type, namespace and name.

    `kubeconfig` is the administrator's. The user `limited` has no rights until a test binds some;
    `limited_kubeconfig` is that user's.
    """

    def __init__(self, directory, crds):
        self._directory = directory
        self._crds = crds
        self._tokens = {user: secrets.token_hex(16) for user in ("admin", "limited")}
        self._ca_file = directory / "certs" / "apiserver.crt"
        self._resources = {}
        self._cluster_scoped = []
        self._serial = itertools.count(1)
        self._ports = free_ports(3)
        self.url = f"https://127.0.0.1:{self._ports[2]}"
        self.kubeconfig = self._write_kubeconfig("admin")
        self.limited_kubeconfig = self._write_kubeconfig("limited")
        self._session = self.new_session()

    def __enter__(self):
        with contextlib.ExitStack() as stack:
            stack.enter_context(self._start_etcd())
            api_server = self._start_api_server()
            # Its data is thrown away, so there is no graceful shutdown to wait for.
            stack.callback(api_server.stop, grace=0)
            stack.enter_context(self._session)
            api_server.wait_until(self._ready, "the API server to be ready", timeout=180)
            self.install(self._crds)
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_):
        self._stack.close()

    def new_session(self):
        """Returns a connection of the administrator's, for a thread that needs its own."""
        session = requests.Session()
        session.trust_env = False
        session.verify = str(self._ca_file)
        session.headers["Authorization"] = f"Bearer {self._tokens['admin']}"
        return session

    def install(self, crds):
        """Creates CustomResourceDefinitions for good, and waits until they are served."""
        for crd in crds:
            self.request("POST", self._collection(crd), crd)
        for spec in (crd["spec"] for crd in crds):
            for version in spec["versions"]:
                key = f"{spec['group']}/{version['name']}", spec["names"]["kind"]
                eventually(lambda key=key: self._discover(*key), f"{key} to be served")

    def new_namespace(self, labels=None):
        name = f"test-{next(self._serial)}"
        namespace = manifest("v1", "Namespace", name, metadata={"labels": labels or {}})
        self.request("POST", self._collection(namespace), namespace)
        return name

    def create(self, obj, dry_run=False):
        """Creates the object, then writes its `status` if it has one. Returns what is stored."""
        query = {"fieldValidation": "Strict", **({"dryRun": "All"} if dry_run else {})}
        created = self.request("POST", self._collection(obj), obj, params=query)
        if dry_run:
            return created
        if "namespace" not in created["metadata"]:
            self._cluster_scoped.append(created)
        return self.set_status(created, obj["status"]) if "status" in obj else created

    def get(self, obj):
        return self.request("GET", self._path(obj))

    def list(self, api_version, kind, namespace=None):
        """Returns the objects of a kind, each with its `apiVersion` and `kind`."""
        found = self.request("GET", self._collection(manifest(api_version, kind, "", namespace)))
        return [{"apiVersion": api_version, "kind": kind, **item} for item in found["items"]]

    def patch(self, obj, patch, content_type=MERGE_PATCH):
        return self.request("PATCH", self._path(obj), patch, content_type)

    def set_status(self, obj, status):
        """Merges into the status: None removes a key, and a list replaces a list."""
        return self.request("PATCH", f"{self._path(obj)}/status", {"status": status}, MERGE_PATCH)

    def delete(self, obj):
        return self.request("DELETE", self._path(obj))

    def evict(self, pod, dry_run=False):
        """Asks for an eviction, as a drain does. A disruption budget refuses with status 429."""
        meta = pod["metadata"]
        eviction = manifest("policy/v1", "Eviction", meta["name"], meta["namespace"])
        query = {"dryRun": "All"} if dry_run else {}
        return self.request("POST", f"{self._path(pod)}/eviction", eviction, params=query)

    def resize(self, pod, patch):
        return self.request("PATCH", f"{self._path(pod)}/resize", patch, STRATEGIC_MERGE_PATCH)

    def remove_cluster_scoped(self):
        """Deletes the Nodes and the like that `create` made, which no namespace isolates."""
        while self._cluster_scoped:
            obj = self._cluster_scoped.pop()
            try:
                self.patch(obj, {"metadata": {"finalizers": None}})
                self.delete(obj)
            except ApiError as error:
                if error.status != 404:
                    raise

    @contextlib.contextmanager
    def acting_as(self, user):
        """Makes requests under another name, with the administrator's rights."""
        headers = {"Impersonate-User": user, "Impersonate-Group": "system:masters"}
        self._session.headers.update(headers)
        try:
            yield
        finally:
            for header in headers:
                del self._session.headers[header]

    def kubectl(self, *arguments, **options):
        """Runs kubectl as the administrator and returns its output. It must succeed."""
        flags = ["--kubeconfig", self.kubeconfig, "--cache-dir", self._directory / "kubectl"]
        return run(tool("kubectl"), *flags, *arguments, **options)

    def request(self, method, path, body=None, content_type="application/json", params=None):
        response = self._session.request(
            method,
            self.url + path,
            data=None if body is None else json.dumps(body),
            headers={"Content-Type": content_type},
            params=params,
            timeout=60,
        )
        if not response.ok:
            raise ApiError(response)
        return response.json()

    def _path(self, obj):
        return f"{self._collection(obj)}/{obj['metadata']['name']}"

    def _collection(self, obj):
        resource = self._discover(obj["apiVersion"], obj["kind"])
        assert resource, f"the cluster does not serve {obj['apiVersion']} {obj['kind']}"
        namespace = resource["namespaced"] and obj["metadata"].get("namespace")
        scope = f"/namespaces/{namespace}" if namespace else ""
        return f"{_prefix(obj['apiVersion'])}{scope}/{resource['name']}"

    def _discover(self, api_version, kind):
        if (api_version, kind) not in self._resources:
            with contextlib.suppress(ApiError):
                for resource in self.request("GET", _prefix(api_version))["resources"]:
                    if "/" not in resource["name"]:
                        self._resources[api_version, resource["kind"]] = resource
        return self._resources.get((api_version, kind))

    def _ready(self):
        # OSError covers a refused connection and a certificate that is not written yet.
        with contextlib.suppress(OSError):
            return self._session.get(f"{self.url}/readyz", timeout=10).ok
        return False

    def _start_etcd(self):
        clients, peers = (f"http://127.0.0.1:{port}" for port in self._ports[:2])
        command = [
            tool("etcd"),
            f"--data-dir={self._directory / 'etcd'}",
            f"--listen-client-urls={clients}",
            f"--advertise-client-urls={clients}",
            f"--listen-peer-urls={peers}",
            f"--initial-advertise-peer-urls={peers}",
            f"--initial-cluster=default={peers}",
            "--unsafe-no-fsync",
        ]
        return Process(command, self._directory / "etcd.log")

    def _start_api_server(self):
        run(tool("openssl"), "genrsa", "-out", self._directory / "sa.key", "2048")
        (self._directory / "tokens.csv").write_text(
            f"{self._tokens['admin']},admin,admin,system:masters\n"
            f"{self._tokens['limited']},limited,limited\n"
        )
        command = [
            tool("kube-apiserver"),
            f"--etcd-servers=http://127.0.0.1:{self._ports[0]}",
            "--bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1",
            f"--secure-port={self._ports[2]}",
            "--endpoint-reconciler-type=none",
            "--cert-dir=certs",
            "--token-auth-file=tokens.csv",
            "--authorization-mode=RBAC",
            "--service-cluster-ip-range=10.0.0.0/24",
            f"--service-account-issuer={self.url}",
            "--service-account-key-file=sa.key",
            "--service-account-signing-key-file=sa.key",
            # Without controllers, a namespace gets no default ServiceAccount.
            "--disable-admission-plugins=ServiceAccount",
        ]
        return Process(command, self._directory / "kube-apiserver.log", cwd=self._directory)

    def _write_kubeconfig(self, user):
        cluster = {"server": self.url, "certificate-authority": str(self._ca_file)}
        config = {
            "apiVersion": "v1",
            "kind": "Config",
            "clusters": [{"name": "e2e", "cluster": cluster}],
            "users": [{"name": user, "user": {"token": self._tokens[user]}}],
            "contexts": [{"name": "e2e", "context": {"cluster": "e2e", "user": user}}],
            "current-context": "e2e",
        }
        path = self._directory / f"{user}.kubeconfig"
        path.write_text(json.dumps(config))
        return path


def _prefix(api_version):
    return f"/apis/{api_version}" if "/" in api_version else f"/api/{api_version}"
