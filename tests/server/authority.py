"""Certificates for the tests, made by the openssl command."""

import subprocess
import time
from dataclasses import dataclass

DAY = 86400
CONFIG = """
[ca]
default_ca = tests
[tests]
database = index
serial = serial
new_certs_dir = .
default_md = sha256
policy = any
unique_subject = no
[any]
commonName = supplied
[authority]
basicConstraints = critical, CA:true
[server]
subjectAltName = IP:127.0.0.1, DNS:localhost
[client]
subjectAltName = URI:spiffe://tests/controller
"""


@dataclass
class Pair:
    cert: bytes
    key: bytes
    expiry: int


class Authority:
    """A CA that keeps its files in a new directory."""

    def __init__(self, directory, days=90):
        self._directory = directory
        directory.mkdir()
        for name, text in {"config": CONFIG, "index": "", "serial": "01"}.items():
            (directory / name).write_text(text)
        own = self._sign("authority", directory.name, days, "-selfsign -keyfile new.key")
        (directory / "ca.crt").write_bytes(own.cert)
        (directory / "ca.key").write_bytes(own.key)
        self.cert, self.expiry = own.cert, own.expiry

    def issue(self, role, days=30):
        """A "server" or "client" pair that expires in so many days, and lasts for a hundred."""
        return self._sign(role, role, days, "-cert ca.crt -keyfile ca.key")

    def encrypt(self, key):
        (self._directory / "plain.key").write_bytes(key)
        return self._openssl("pkey -in plain.key -aes128 -passout pass:secret")

    def _sign(self, role, name, days, signer):
        expiry = int(time.time()) + days * DAY
        start, end = (
            time.strftime("%y%m%d%H%M%SZ", time.gmtime(expiry - d * DAY)) for d in (100, 0)
        )
        self._openssl(
            "req -new -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout new.key"
            f" -out new.csr -subj /CN={name}"
        )
        cert = self._openssl(
            f"ca -batch -notext -config config -in new.csr -extensions {role} {signer}"
            f" -startdate {start} -enddate {end}"
        )
        return Pair(cert, (self._directory / "new.key").read_bytes(), expiry)

    def _openssl(self, arguments):
        command = ["openssl", *arguments.split()]
        done = subprocess.run(command, cwd=self._directory, capture_output=True)
        assert done.returncode == 0, done.stderr.decode()
        return done.stdout
