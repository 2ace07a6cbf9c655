"""Stands in for every Node's kubelet. Nothing runs: it only reports that all went well."""

import datetime
import json
import threading

from kube import STRATEGIC_MERGE_PATCH

# The Pod has gone or changed since the event, so another event follows.
_OVERTAKEN = (404, 409)


class Kubelet:
    """A scheduled Pod becomes ready, a resize takes effect, and a deleted Pod goes, all at once."""

    def __init__(self, cluster):
        self._url = f"{cluster.url}/api/v1"
        self._session = cluster.new_session()
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._failure = None

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        # The thread ends with its watch, when the API server stops.
        self._stopping.set()

    def check(self):
        if self._failure:
            raise AssertionError("the kubelet's stand-in failed") from self._failure

    def _run(self):
        try:
            # A watch begins with every Pod, so none is lost when the server ends one.
            while not self._stopping.is_set():
                self._watch()
        except Exception as error:
            self._failure = error
        finally:
            self._session.close()

    def _watch(self):
        query = {"watch": "true", "fieldSelector": "spec.nodeName!="}
        with self._session.get(f"{self._url}/pods", params=query, stream=True) as events:
            events.raise_for_status()
            for line in filter(None, events.iter_lines(chunk_size=None)):
                event = json.loads(line)
                if event["type"] in ("ADDED", "MODIFIED"):
                    self._sync(event["object"])

    def _sync(self, pod):
        meta = pod["metadata"]
        url = f"{self._url}/namespaces/{meta['namespace']}/pods/{meta['name']}"
        if meta.get("deletionGracePeriodSeconds"):
            options = {"gracePeriodSeconds": 0, "preconditions": {"uid": meta["uid"]}}
            response = self._session.delete(url, json=options, timeout=60)
        elif "deletionTimestamp" not in meta and not _is_reported(pod):
            patch = {
                "metadata": {"resourceVersion": meta["resourceVersion"]},
                "status": _ready(pod),
            }
            headers = {"Content-Type": STRATEGIC_MERGE_PATCH}
            response = self._session.patch(f"{url}/status", json=patch, headers=headers, timeout=60)
        else:
            return
        assert response.ok or response.status_code in _OVERTAKEN, response.text


def _is_reported(pod):
    """A test may go on to write a status of its own, such as a Pod that is no longer ready."""
    in_force = [each.get("resources") for each in pod["status"].get("containerStatuses", [])]
    return in_force == [each["resources"] for each in pod["spec"]["containers"]]


def _ready(pod):
    now = datetime.datetime.now(datetime.timezone.utc).strftime("%Y-%m-%dT%H:%M:%SZ")

    def report(container, runs):
        ended = {"terminated": {"exitCode": 0, "reason": "Completed"}}
        return {
            **{key: container[key] for key in ("name", "image", "resources")},
            "ready": True,
            "started": runs,
            "state": {"running": {"startedAt": now}} if runs else ended,
        }

    return {
        "phase": "Running",
        "startTime": pod["status"].get("startTime", now),
        "conditions": [
            {"type": condition, "status": "True", "lastTransitionTime": now}
            for condition in ("Initialized", "ContainersReady", "Ready")
        ],
        "containerStatuses": [report(each, runs=True) for each in pod["spec"]["containers"]],
        "initContainerStatuses": [
            report(each, runs=each.get("restartPolicy") == "Always")
            for each in pod["spec"].get("initContainers", [])
        ],
    }
