"""Compare our checks with docker-compose, actionlint and, if it is installed, a Kubernetes API server.

python -m benchmarks.config_tools FOLDER    lists each file of a folder on which they disagree
"""

import contextlib
import json
import os
import re
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

import httpx

from benchmarks.harness import Figure
from truegym.core.tasks.ids import TaskId
from truegym.core.tasks.levels import DIFFICULTIES
from truegym.core.text import read_text
from truegym.envs.config.kinds.kubernetes.manifests import find_manifests
from truegym.envs.config.kinds.registry import KINDS, detect_kind
from truegym.envs.config.tasks.source import TASKS

Tool = Callable[[str], str]
"""Returns a tool's errors for a file, or an empty string if it accepts the file."""
_COMPOSE_CONFIG = ["config", "-q", "--no-env-resolution"]


def run_in_folder(
    command: list[str], text: str, files: Mapping[str, str], shell: Mapping[str, str]
) -> subprocess.CompletedProcess[bytes]:
    with tempfile.TemporaryDirectory(prefix="project") as folder:
        for name, content in files.items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_text(content)
        # Compose gets no daemon, no settings of the user's, and no telemetry.
        env = {"PATH": os.environ["PATH"], "HOME": folder, "OTEL_SDK_DISABLED": "true"}
        env |= {"DOCKER_HOST": f"unix://{folder}/none.sock", **shell}
        return subprocess.run(
            command, input=text.encode(), capture_output=True, cwd=folder, env=env, timeout=120
        )


def _run(command: list[str], text: str = "", files: Mapping[str, str] | None = None) -> str:
    done = run_in_folder(command, text, files or {}, {})
    return (done.stdout + done.stderr).decode(errors="replace") or "failed" if done.returncode else ""


def docker_compose(text: str) -> str:
    return _run(["docker-compose", "-p", "check", "-f", "-", *_COMPOSE_CONFIG], text)


def docker_compose_files(files: Mapping[str, str]) -> str:
    """Compose finds compose.yaml and its override among the files by their names.

    It skips the services under a profile that is off, so it is asked with none on, and then with all.
    """
    commands = (["docker-compose", "-p", "check", *on, *_COMPOSE_CONFIG] for on in ([], ["--profile", "*"]))
    return next(filter(None, (_run(command, files=files) for command in commands)), "")


def actionlint(text: str) -> str:
    return _run(["actionlint", "-oneline", "-shellcheck=", "-pyflakes=", "-"], text)


def _find_free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextlib.contextmanager
def _run_in_background(*command: str) -> Iterator[subprocess.Popen[bytes]]:
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    try:
        yield process
    finally:
        process.kill()
        process.wait()


@contextlib.contextmanager
def start_api_server() -> Iterator[Tool]:
    """A real API server on loopback, queried like `kubectl create --dry-run=server --validate=strict`."""
    token, (store, peer, port) = secrets.token_hex(16), (_find_free_port() for _ in range(3))
    with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as stack:
        Path(folder, "tokens").write_text(f"{token},check,1,system:masters\n")
        subprocess.run(
            ["openssl", "genrsa", "-out", f"{folder}/key", "2048"], check=True, capture_output=True
        )
        etcd = f"""etcd --data-dir={folder}/etcd --unsafe-no-fsync --listen-peer-urls=http://127.0.0.1:{peer}
            --listen-client-urls=http://127.0.0.1:{store} --advertise-client-urls=http://127.0.0.1:{store}"""
        server = f"""kube-apiserver --etcd-servers=http://127.0.0.1:{store} --cert-dir={folder}
            --bind-address=127.0.0.1 --secure-port={port} --advertise-address=127.0.0.1
            --endpoint-reconciler-type=none --token-auth-file={folder}/tokens --allow-privileged
            --service-account-key-file={folder}/key --service-account-signing-key-file={folder}/key
            --service-account-issuer=check --service-cluster-ip-range=10.0.0.0/16
            --disable-admission-plugins=ServiceAccount,NamespaceLifecycle,Priority"""
        stack.enter_context(_run_in_background(*etcd.split()))
        process = stack.enter_context(_run_in_background(*server.split()))
        # Its certificate is self-signed.
        headers = {"Authorization": f"Bearer {token}"}
        client = stack.enter_context(
            httpx.Client(
                base_url=f"https://127.0.0.1:{port}",
                headers=headers,
                verify=False,
                trust_env=False,
                timeout=60,
            )
        )
        deadline = time.monotonic() + 180
        while not _is_ready(client):
            if process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError("kube-apiserver did not start")
            time.sleep(0.5)
        yield lambda text: "".join(_create(client, part) for part in re.split(r"(?m)^---.*$", text))


def _is_ready(client: httpx.Client) -> bool:
    with contextlib.suppress(httpx.TransportError):
        return client.get("/readyz").status_code == 200
    return False


def _create(client: httpx.Client, text: str) -> str:
    document = KINDS["kubernetes"].read(text)
    if document.problem:
        return "not YAML\n"
    for manifest in find_manifests(document.data):
        version = str(manifest.root.get("apiVersion"))
        group = f"/apis/{version}" if "/" in version else f"/api/{version}"
        listing = client.get(group)
        served = listing.json()["resources"] if listing.status_code == 200 else []
        resource = next((r for r in served if r["kind"] == manifest.kind and "/" not in r["name"]), None)
        if resource is None:
            return f"no {manifest.kind} in {version}\n"
        namespace = (manifest.root.get("metadata") or {}).get("namespace") or "default"
        scope = f"/namespaces/{namespace}" if resource["namespaced"] else ""
        answer = client.post(
            f"{group}{scope}/{resource['name']}?dryRun=All&fieldValidation=Strict",
            content=text if len(manifest.path) == 1 else json.dumps(manifest.root),
            headers={"Content-Type": "application/yaml"},
        )
        if answer.status_code >= 300 and answer.status_code != 409:
            return f"{answer.json()['message']}\n"
    return ""


@contextlib.contextmanager
def open_installed_tools() -> Iterator[dict[str, Tool]]:
    tools = {"compose": docker_compose} if shutil.which("docker-compose") else {}
    tools |= {"workflow": actionlint} if shutil.which("actionlint") else {}
    with contextlib.ExitStack() as stack:
        if all(map(shutil.which, ("kube-apiserver", "etcd", "openssl"))):
            tools["kubernetes"] = stack.enter_context(start_api_server())
        yield tools


def measure() -> Iterator[Figure]:
    count = 100
    with open_installed_tools() as tools:
        for kind, tool in tools.items():
            ids = [TaskId("config", "test", DIFFICULTIES[index % 4], index, kind) for index in range(count)]
            accepted = sum(not tool(TASKS.builtin(task_id).goal.texts[-1]) for task_id in ids)
            yield Figure(f"{kind}: share of fixed files that the tool accepts", accepted / count, at_least=1)
            single = [
                TASKS.builtin(TaskId("config", "test", "easy", index, kind)).goal for index in range(count)
            ]
            missed = Counter(goal.bugs[0].name for goal in single if not tool(goal.texts[0]))
            share = 1 - missed.total() / count
            yield Figure(
                f"{kind}: share of single bugs that the tool sees too", share, f"not: {dict(missed)}"
            )


def _compare(folder: Path) -> None:
    outcomes: Counter[tuple[str, str]] = Counter()
    with open_installed_tools() as tools:
        for file in sorted(path for path in folder.rglob("*.y*ml") if path.is_file()):
            text = read_text(file)
            if (kind := detect_kind(text)) and kind.name in tools:
                document = KINDS[kind.name].read(text)
                ours = (
                    [document.problem.message]
                    if document.problem
                    else [f.message for f in kind.find_errors(document)]
                )
                theirs = tools[kind.name](text)
                outcome = "agree" if bool(ours) == bool(theirs) else "only ours" if ours else "only theirs"
                outcomes[kind.name, outcome] += 1
                if outcome != "agree":
                    print(f"{outcome}: {file.name}: {(ours or theirs.splitlines())[0][:200]}")
    print(sorted(outcomes.items()))


if __name__ == "__main__":
    _compare(Path(sys.argv[1]))
