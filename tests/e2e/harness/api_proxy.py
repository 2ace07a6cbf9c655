"""An example's own rights, and a proxy on loopback that uses them and shows what is asked."""

import contextlib
import http.server
import json
import re
import threading
import urllib.parse
from typing import NamedTuple

import requests
import yaml

from kube import manifest
from processes import eventually
from support.binary import ROOT

HEALTHCHECK_RBAC = ROOT / "clients/go/examples/healthcheck/rbac.yaml"
RIGHTSIZER_RBAC = ROOT / "clients/python/examples/rightsizer-rbac.yaml"


def grant(cluster, rbac_file, namespace):
    """Applies the manifests for this namespace, and returns a token of their ServiceAccount."""
    text = rbac_file.read_text().replace("namespace: default", f"namespace: {namespace}")
    # A name of its own keeps the authorizer from mistaking an earlier test's ClusterRole for it.
    objects = list(yaml.safe_load_all(text.replace("name: kverdict-", f"name: {namespace}-")))
    for obj in objects:
        cluster.create(obj)
    account = objects[0]["metadata"]["name"]

    for rule in (obj["rules"][0] for obj in objects if "rules" in obj):
        wish = {"group": rule["apiGroups"][0], "resource": rule["resources"][0], "verb": "list"}
        spec = {
            "user": f"system:serviceaccount:{namespace}:{account}",
            "resourceAttributes": {**wish, "namespace": namespace},
        }
        review = manifest("authorization.k8s.io/v1", "SubjectAccessReview", "", spec=spec)
        eventually(lambda r=review: cluster.create(r, dry_run=True)["status"]["allowed"], "rights")
    path = f"/api/v1/namespaces/{namespace}/serviceaccounts/{account}/token"
    return cluster.request("POST", path, {"spec": {}})["status"]["token"]


def refusal(code, reason):
    """An answer for `ApiProxy.before`."""
    status = {"apiVersion": "v1", "kind": "Status", "status": "Failure"}
    return Refusal({**status, "code": code, "reason": reason, "message": f"{reason}, in a test"})


class Refusal(dict):
    pass


class Request(NamedTuple):
    method: str
    path: str
    query: dict


class ApiProxy:
    """Passes plain HTTP on to the API server with a token. `seen` has every request.

    Attributes:
        page_size: Replaces the `limit` of a list, so that a few objects make many pages.
        node_events: While it is clear, watches of Nodes lag behind.
    """

    def __init__(self, cluster, token, directory):
        self.seen, self.page_size, self.node_events = [], None, threading.Event()
        self.node_events.set()
        self._cluster, self._token, self._hooks, self._watches = cluster, token, [], []
        methods = {f"do_{m}": lambda h: self._handle(h) for m in ("GET", "POST", "PATCH", "DELETE")}
        settings = {"log_message": lambda *_: None, "disable_nagle_algorithm": True}
        handler = type("Handler", (http.server.BaseHTTPRequestHandler,), methods | settings)
        self._server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler)
        self._session = cluster.new_session()
        self.url = "http://{}:{}".format(*self._server.server_address)
        self.kubeconfig = directory / f"proxy-{self._server.server_address[1]}.kubeconfig"
        config = json.loads(cluster.kubeconfig.read_text())
        config["clusters"][0]["cluster"], config["users"][0]["user"] = {"server": self.url}, {}
        self.kubeconfig.write_text(json.dumps(config))

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.node_events.set()
        self._server.shutdown()
        self._server.server_close()
        for watch in self._watches:
            with contextlib.suppress(OSError, RuntimeError, ValueError):  # It has ended by itself.
                watch.raw.shutdown()
        self._session.close()

    def before(self, pattern, meanwhile, times=1):
        """Calls `meanwhile` before passing on a request whose "METHOD PATH?QUERY" has the pattern.

        If it returns a `refusal`, that is the answer.
        """
        self._hooks += [(pattern, meanwhile)] * times

    def forget_hooks(self):
        self._hooks = []

    def writes(self):
        return [request for request in self.seen if request.method != "GET"]

    def lists(self, resource):
        found = (r for r in self.seen if r.method == "GET" and r.path.endswith(f"/{resource}"))
        return [request for request in found if "watch" not in request.query]

    def _handle(self, handler):
        url = urllib.parse.urlsplit(handler.path)
        query = dict(urllib.parse.parse_qsl(url.query))
        body = handler.rfile.read(int(handler.headers.get("Content-Length", 0)))
        self.seen.append(Request(handler.command, url.path, dict(query)))
        line = f"{handler.command} {handler.path}"
        if hook := next((hook for hook in self._hooks if re.search(hook[0], line)), None):
            self._hooks.remove(hook)
            if isinstance(answer := hook[1](), Refusal):
                self._answer(
                    handler, answer["code"], "application/json", [json.dumps(answer).encode()]
                )
                return
        if self.page_size and "limit" in query:
            query["limit"] = self.page_size
        headers = {k: handler.headers[k] for k in ("Accept", "Content-Type")}
        headers["Authorization"] = f"Bearer {self._token}"
        with (
            contextlib.suppress(OSError, requests.RequestException),  # Either end has hung up.
            self._session.request(
                handler.command, self._cluster.url + url.path, query, body, headers, stream=True
            ) as response,
        ):
            chunks = response.iter_content(None)
            if "watch" in query:
                self._watches.append(response)
                if url.path.endswith("/nodes"):
                    chunks = (chunk for chunk in chunks if self.node_events.wait())
            self._answer(handler, response.status_code, response.headers["Content-Type"], chunks)

    def _answer(self, handler, code, content_type, chunks):
        handler.send_response(code)
        handler.send_header("Content-Type", content_type)
        handler.end_headers()
        for chunk in chunks:
            handler.wfile.write(chunk)
