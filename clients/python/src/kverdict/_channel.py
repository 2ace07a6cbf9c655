"""How both clients connect."""

import dataclasses
import json
import os
import ssl
from collections.abc import Mapping, Sequence
from pathlib import Path

import grpc

CALL_SECONDS = 10.0
DUMP_SECONDS = 60.0
ATTEMPTS = 5
FIRST_PAUSE_SECONDS = 0.25
# A stopping server cancels calls that cross its goodbye. A caller's own cancellation is final.
RETRIED = (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.CANCELLED)

Metadata = Sequence[tuple[str, str]]
ChannelOptions = Mapping[str, str | int]
Arguments = list[tuple[str, str | int]]

_SERVICE_CONFIG = {
    "loadBalancingConfig": [{"round_robin": {}}],
    "methodConfig": [
        {
            "name": [{"service": "kverdict.v1.DecisionService"}],
            "retryPolicy": {
                "maxAttempts": ATTEMPTS,
                "initialBackoff": f"{FIRST_PAUSE_SECONDS}s",
                "maxBackoff": "2s",
                "backoffMultiplier": 2,
                "retryableStatusCodes": [code.name for code in RETRIED],
            },
        }
    ],
}

_DEFAULT_OPTIONS: ChannelOptions = {
    "grpc.service_config": json.dumps(_SERVICE_CONFIG),
    # gRPC stops retrying a call that has sent more than this, by default 256 KiB.
    "grpc.per_rpc_retry_buffer_size": 64 << 20,
    # An answer gives its reasons, so it can be much larger than its request.
    "grpc.max_receive_message_length": 256 << 20,
    # A server that is back, or at a new address, must be found within one call's retries. By
    # default gRPC waits up to 120 s to reconnect, and 30 s to look a name up again.
    "grpc.initial_reconnect_backoff_ms": 100,
    "grpc.max_reconnect_backoff_ms": 1000,
    "grpc.dns_min_time_between_resolutions_ms": 1000,
    # Notices a server whose node has vanished without closing the connection.
    "grpc.keepalive_time_ms": 30_000,
    "grpc.keepalive_timeout_ms": 10_000,
}


@dataclasses.dataclass(frozen=True, kw_only=True)
class Tls:
    """TLS, and with `cert_file` and `key_file` mutual TLS.

    A client reads the PEM files again when they change. After a bad rotation it keeps the last good
    ones, and logs a warning.

    Attributes:
        ca_file: The CAs that may vouch for the server. None: gRPC's default roots.
        cert_file: The client's certificate chain.
        key_file: The client's private key.
        server_name: The name to expect in the server's certificate. None: the target's host.
    """

    ca_file: str | os.PathLike[str] | None = None
    cert_file: str | os.PathLike[str] | None = None
    key_file: str | os.PathLike[str] | None = None
    server_name: str | None = None

    def __post_init__(self) -> None:
        if (self.cert_file is None) != (self.key_file is None):
            raise ValueError("cert_file and key_file must be given together")


def connect(target: str, tls: grpc.ChannelCredentials | None, options: Arguments) -> grpc.Channel:
    if tls is None:
        return grpc.insecure_channel(target, options)
    return grpc.secure_channel(target, tls, options)


def connect_async(
    target: str, tls: grpc.ChannelCredentials | None, options: Arguments
) -> grpc.aio.Channel:
    if tls is None:
        return grpc.aio.insecure_channel(target, options)
    return grpc.aio.secure_channel(target, tls, options)


def seconds(of_call: float | None, of_client: float | None, default: float) -> float:
    return next(value for value in (of_call, of_client, default) if value is not None)


def stamp(tls: Tls | None) -> list[object]:
    """Changes when a file does, also by the swap of a link that the kubelet makes."""
    return (
        [_stamp(path) for path in (tls.ca_file, tls.cert_file, tls.key_file) if path] if tls else []
    )


def _stamp(path: str | os.PathLike[str]) -> object:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def check(tls: Tls) -> None:
    """Raises for files that are half written or do not match. gRPC would only fail to connect."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    try:
        if tls.ca_file:
            context.load_verify_locations(tls.ca_file)
        if tls.cert_file:
            context.load_cert_chain(tls.cert_file, tls.key_file, password="")
    except OSError as error:
        files = (str(path) for path in (tls.ca_file, tls.cert_file, tls.key_file) if path)
        raise ValueError(f"{', '.join(files)}: {error}") from error


def credentials(tls: Tls) -> grpc.ChannelCredentials:
    return grpc.ssl_channel_credentials(
        root_certificates=_read_pem(tls.ca_file),
        private_key=_read_pem(tls.key_file),
        certificate_chain=_read_pem(tls.cert_file),
    )


def arguments(tls: Tls | None, overrides: ChannelOptions | None) -> Arguments:
    options = dict(_DEFAULT_OPTIONS)
    if tls and tls.server_name:
        options["grpc.ssl_target_name_override"] = tls.server_name
    options.update(overrides or {})
    return list(options.items())


def _read_pem(path: str | os.PathLike[str] | None) -> bytes | None:
    if path is None:
        return None
    pem = Path(path).read_bytes()
    # gRPC would take an empty CA file to mean the default roots.
    if b"-----BEGIN " not in pem:
        raise ValueError(f"{path}: not a PEM file")
    return pem
