"""A throwaway CA and the certificates that it signs, laid out like a TLS Secret."""

from processes import run, tool


def _new_certificate(directory, name, *options):
    directory.mkdir(parents=True)
    run(
        *(tool("openssl"), "req", "-x509", "-days", "2", "-subj", f"/CN={name}", "-nodes"),
        *("-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256"),
        *("-keyout", directory / "tls.key", "-out", directory / "tls.crt", *options),
    )


def issue(directory):
    """Makes `server/` and `client/` in the directory, each with tls.crt, tls.key and ca.crt."""
    ca = directory / "ca"
    _new_certificate(ca, "test CA")
    for side in ("server", "client"):
        _new_certificate(
            *(directory / side, side, "-CA", ca / "tls.crt", "-CAkey", ca / "tls.key"),
            *("-addext", "basicConstraints=CA:FALSE"),
            *("-addext", "subjectAltName=DNS:kverdict.test,IP:127.0.0.1"),
        )
        (directory / side / "ca.crt").write_bytes((ca / "tls.crt").read_bytes())
    return directory / "server", directory / "client"


def server_flags(files):
    return [
        f"--tls-cert={files / 'tls.crt'}",
        f"--tls-key={files / 'tls.key'}",
        f"--tls-client-ca={files / 'ca.crt'}",
    ]


def client_files(files):
    """Returns the arguments of `kverdict.Tls`."""
    return {
        "ca_file": files / "ca.crt",
        "cert_file": files / "tls.crt",
        "key_file": files / "tls.key",
    }
