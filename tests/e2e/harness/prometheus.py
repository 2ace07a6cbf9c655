"""A real Prometheus on loopback, which scrapes and evaluates twice a second."""

import contextlib
import json
import math

import requests

from processes import Process, free_ports, tool


class Prometheus(Process):
    """`targets` has an address for each job."""

    def __init__(self, directory, targets, rule_files):
        config = {
            "global": {"scrape_interval": "500ms", "evaluation_interval": "500ms"},
            "rule_files": [str(path) for path in rule_files],
            "scrape_configs": [
                {"job_name": job, "static_configs": [{"targets": [target]}]}
                for job, target in targets.items()
            ],
        }
        (directory / "prometheus.yaml").write_text(json.dumps(config))
        self._address = f"127.0.0.1:{free_ports(1)[0]}"
        command = [
            tool("prometheus"),
            f"--config.file={directory / 'prometheus.yaml'}",
            f"--storage.tsdb.path={directory / 'data'}",
            f"--web.listen-address={self._address}",
        ]
        super().__init__(command, directory / "prometheus.log")

    def get(self, path, **params):
        with requests.Session() as session:
            session.trust_env = False
            return session.get(f"http://{self._address}{path}", params=params, timeout=60)

    def ready(self):
        with contextlib.suppress(requests.ConnectionError):
            return self.get("/-/ready").ok
        return False

    def query(self, query):
        response = self.get("/api/v1/query", query=query)
        assert response.ok, f"{query}: {response.text}"
        return response.json()["data"]["result"]

    def has_data(self, query):
        return any(math.isfinite(float(sample["value"][1])) for sample in self.query(query))

    def alerts(self, name):
        """The pending and firing alerts of that name, with `state`, `labels` and `annotations`."""
        alerts = self.get("/api/v1/alerts").json()["data"]["alerts"]
        return [alert for alert in alerts if alert["labels"]["alertname"] == name]
