"""Run etcd, kube-apiserver and kube-scheduler on loopback, with nodes that are only API objects."""

import json
import os
import secrets
import socket
import ssl
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import httpx
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec

PROGRAMS = ("etcd", "kube-apiserver", "kube-scheduler")
_LOOPBACK = "127.0.0.1"
_TIMEOUT_S = 180


def wait_for(condition: Callable[[], Any], what: str, pause: float = 0.005) -> Any:
    deadline = time.monotonic() + _TIMEOUT_S
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {_TIMEOUT_S} s for {what}")
        time.sleep(pause)
    return result


def _find_free_ports(count: int) -> list[int]:
    with ExitStack() as stack:
        probes = [stack.enter_context(socket.create_server((_LOOPBACK, 0))) for _ in range(count)]
        return [probe.getsockname()[1] for probe in probes]


@contextmanager
def _run(folder: Path, program: str, **flags: object) -> Iterator[Callable[[], None]]:
    """Yields a function that raises, with the program's log, if it has ended."""
    command = [program, *(f"--{name.replace('_', '-')}={value}" for name, value in flags.items())]
    log = folder / f"{program}.log"
    with log.open("wb") as output:
        # Go collects garbage less often with this, which saves CPU.
        env = os.environ | {"GOGC": "400"}
        process = subprocess.Popen(command, stdout=output, stderr=output, cwd=folder, env=env)

    def check() -> None:
        if process.poll() is not None:
            raise RuntimeError(f"{program} ended: {log.read_text()[-2000:]}")

    try:
        yield check
    finally:
        process.kill()
        process.wait()


def _write_credentials(folder: Path, url: str, token: str) -> None:
    key = ec.generate_private_key(ec.SECP256R1())
    form = serialization.Encoding.PEM, serialization.PrivateFormat.TraditionalOpenSSL
    (folder / "accounts.key").write_bytes(key.private_bytes(*form, serialization.NoEncryption()))
    (folder / "tokens.csv").write_text(f"{token},admin,admin,system:masters\n")
    config = {
        "clusters": [{"name": "it", "cluster": {"server": url, "certificate-authority": "apiserver.crt"}}],
        "users": [{"name": "it", "user": {"token": token}}],
        "contexts": [{"name": "it", "context": {"cluster": "it", "user": "it"}}],
        "current-context": "it",
    }
    (folder / "kubeconfig").write_text(json.dumps(config))


@contextmanager
def run_control_plane() -> Iterator[httpx.Client]:
    """Yields an administrator's client. There is no controller manager, so pods are created by the caller."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        store_port, peer_port, port = _find_free_ports(3)
        store, peer = (f"http://{_LOOPBACK}:{one}" for one in (store_port, peer_port))
        url, token = f"https://{_LOOPBACK}:{port}", secrets.token_hex()
        _write_credentials(folder, url, token)
        etcd = _run(
            folder,
            "etcd",
            data_dir="etcd",
            listen_client_urls=store,
            advertise_client_urls=store,
            listen_peer_urls=peer,
            initial_advertise_peer_urls=peer,
            initial_cluster=f"default={peer}",
            unsafe_no_fsync="true",
        )
        server = _run(
            folder,
            "kube-apiserver",
            etcd_servers=store,
            bind_address=_LOOPBACK,
            advertise_address=_LOOPBACK,
            external_hostname=_LOOPBACK,
            secure_port=port,
            cert_dir=folder,
            endpoint_reconciler_type="none",
            enable_priority_and_fairness="false",
            authorization_mode="RBAC",
            token_auth_file="tokens.csv",
            service_account_issuer=url,
            service_account_key_file="accounts.key",
            service_account_signing_key_file="accounts.key",
            service_cluster_ip_range="10.96.0.0/16",
            # It would taint each node until a kubelet reports.
            disable_admission_plugins="TaintNodesByCondition",
        )
        checks = [stack.enter_context(etcd), stack.enter_context(server)]

        def connect() -> httpx.Client | None:
            for check in checks:
                check()
            with suppress(OSError, httpx.TransportError), ExitStack() as attempt:
                trust = ssl.create_default_context(cafile=folder / "apiserver.crt")
                headers = {"Authorization": f"Bearer {token}"}
                client = httpx.Client(
                    base_url=url, verify=trust, headers=headers, trust_env=False, timeout=60
                )
                if attempt.enter_context(client).get("/readyz").is_success:
                    stack.enter_context(attempt.pop_all())
                    return client
            return None

        client = wait_for(connect, "the API server", pause=0.25)
        scheduler = _run(
            folder,
            "kube-scheduler",
            kubeconfig="kubeconfig",
            secure_port=0,
            leader_elect="false",
            kube_api_qps=1000,
        )
        stack.enter_context(scheduler)
        yield client
