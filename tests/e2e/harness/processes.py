"""Programs that the end-to-end tests start, and waiting for what they do."""

import shutil
import socket
import subprocess
import time
from pathlib import Path


def tool(name):
    """Returns the path of a program that the tests need. A missing one fails the test."""
    path = shutil.which(name)
    if path is None:
        raise FileNotFoundError(f"{name} is not on the PATH; `make e2e` installs it")
    return path


def run(*command, **options):
    """Runs a command that must succeed, and returns its standard output."""
    options.setdefault("timeout", 300)
    done = subprocess.run([str(c) for c in command], capture_output=True, text=True, **options)
    assert done.returncode == 0, f"{command} exited {done.returncode}\n{done.stdout}{done.stderr}"
    return done.stdout


def free_ports(count):
    """Returns distinct loopback ports, for programs that cannot pick their own."""
    return [_reserve_port() for _ in range(count)]


def _reserve_port():
    """Leaves it in TIME_WAIT: for a minute it can be bound by number, and is given to no one."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = listener.getsockname()
        with socket.create_connection(address):
            listener.accept()[0].close()
    return address[1]


def eventually(probe, what, timeout=60.0):
    """Calls `probe` until it returns something true, and returns that."""
    deadline = time.monotonic() + timeout
    while not (value := probe()):
        assert time.monotonic() < deadline, f"waited {timeout:g} s in vain for {what}"
        time.sleep(0.05)
    return value


class Process:
    """A background program that writes to a log file. Leaving a `with` block stops it."""

    def __init__(self, command, log_file, **options):
        self._log_file = Path(log_file)
        with self._log_file.open("wb") as log:
            self._popen = subprocess.Popen(
                [str(c) for c in command], stdout=log, stderr=subprocess.STDOUT, **options
            )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()

    @property
    def log(self):
        return self._log_file.read_text(errors="replace")

    def check(self):
        """Fails, and shows the log, if the program has exited."""
        status = self._popen.poll()
        assert status is None, f"{self._popen.args[0]} exited {status}\n{self.log[-4000:]}"

    def wait_until(self, probe, what, timeout=60.0):
        """As `eventually`, but fails at once if the program exits, and shows its log."""

        def while_running():
            assert self._popen.poll() is None, f"exited {self._popen.returncode} before {what}"
            return probe()

        try:
            return eventually(while_running, what, timeout)
        except AssertionError as error:
            raise AssertionError(f"{self._popen.args[0]}: {error}\n{self.log[-4000:]}") from None

    def stop(self, grace=10.0):
        """Sends SIGTERM, then SIGKILL after `grace` seconds. Returns the exit status."""
        self._popen.terminate()
        try:
            return self._popen.wait(grace)
        except subprocess.TimeoutExpired:
            self._popen.kill()
            return self._popen.wait()
