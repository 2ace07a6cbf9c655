"""A real `kverdict serve` on free loopback ports."""

import json
import os
import signal
import subprocess
import tempfile
import time
import urllib.request
from pathlib import Path

# The pool's threads give way to all others. On a busy machine and with sanitizers, what takes them
# ten seconds alone can take two minutes.
PATIENCE_SECONDS = 300


class Server:
    """Starts at once. `address` and `metrics_address` come from its start-up line."""

    def __init__(self, binary, *flags, env=None):
        command = [str(binary), "serve", *map(str, flags)]
        for flag in ("--listen", "--metrics-listen"):
            if not any(word.split("=")[0] == flag for word in command):
                command += [flag, "127.0.0.1:0"]
        self._directory = tempfile.TemporaryDirectory()
        self._log_file = Path(self._directory.name, "stderr")
        with self._log_file.open("w") as log:
            self.process = subprocess.Popen(command, stderr=log, env={**os.environ, **(env or {})})
        try:
            self.started = self.wait_for_log("serving")
        except BaseException:
            self.process.kill()
            self.process.wait()
            raise
        self.address = self.started["listen"]
        self.metrics_address = self.started["metrics_listen"]

    def __enter__(self):
        return self

    def __exit__(self, error_type, *_):
        running = self.process.poll() is None
        status, log = self.stop(), self.log()
        self._directory.cleanup()
        assert error_type or not running or status == 0, f"exit {status}:\n{log}"
        assert error_type or "Sanitizer" not in log, log

    def log(self):
        return self._log_file.read_text(errors="replace")

    def wait_for_log(self, message):
        """The first JSON line of stderr with this message."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while True:
            alive = self.process.poll() is None
            for line in self.log().split("\n")[:-1]:
                if line.startswith("{") and (entry := json.loads(line)).get("message") == message:
                    return entry
            assert alive and time.monotonic() < deadline, f"no {message!r} in:\n{self.log()}"
            time.sleep(0.01)

    def metrics_text(self):
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        url = f"http://{self.metrics_address}/metrics"
        with opener.open(url, timeout=PATIENCE_SECONDS) as response:
            return response.read().decode()

    def metric(self, name, **labels):
        """The sum of the series that have these labels. There must be one."""
        wanted = [f'{key}="{value}"' for key, value in labels.items()]
        values = [
            float(line.rsplit(" ", 1)[1])
            for line in self.metrics_text().splitlines()
            if line.startswith((name + "{", name + " ")) and all(w in line for w in wanted)
        ]
        assert values, f"no series {name} with {labels}"
        return sum(values)

    def stop(self, how=signal.SIGTERM):
        """Returns the exit status."""
        self.process.send_signal(how)
        try:
            return self.process.wait(PATIENCE_SECONDS)
        finally:
            self.process.kill()
