"""Check the values that the schema lets pass and Compose then fails to read, wherever they are.

`values.py` has the types that are also compared and repaired by their key. These are only checked, by path.
"""

import re
from collections.abc import Callable, Iterator
from typing import Any

from truegym.envs.config.kinds import report
from truegym.envs.config.kinds.compose.values import SERVICE
from truegym.envs.config.kinds.findings import MALFORMED, MALFORMED_KEY, Finding, quote
from truegym.envs.config.kinds.values import Check, check_text
from truegym.envs.config.yaml_text.paths import Path, as_dict

_ACTIONS_WITH_TARGET = ("sync", "sync+restart", "sync+exec")


def _match(pattern: str, wanted: str) -> Check:
    return check_text(re.compile(pattern, re.DOTALL).fullmatch, MALFORMED, wanted)


def _require_target(is_needed: Callable[[dict[str, Any]], bool]) -> Check:
    def check(path: Path, value: Any) -> Iterator[Finding]:
        if isinstance(value, dict) and is_needed(value) and value.get("target", "") == "":
            yield report.missing_key(path, "target")

    return check


def _refuse_text(wanted: str) -> Check:
    """The schema allows a string for a variable's sake, but Compose does not convert one here."""
    return lambda path, value: [report.wrong_type(path, value, [wanted])] if isinstance(value, str) else []


def _check_source(path: Path, value: Any) -> Iterator[Finding]:
    if isinstance(value, dict) and "source" not in value:
        yield report.missing_key(path, "source")


def _check_host_names(path: Path, value: Any) -> Iterator[Finding]:
    for name in as_dict(value):
        if ":" in name or "=" in name:
            yield Finding((*path, name), MALFORMED_KEY, f"{quote(name)} is not a host name", name)


_BOOLEAN, _INTEGER, _SIZE = (SERVICE[key].check for key in ("tty", "cpu_shares", "shm_size"))
_DEVICE_REQUESTS = SERVICE["deploy"].fields["resources"].fields["reservations"].fields["devices"].check
# Paths below a service, separated by spaces. `*` is any key or index, and `#` any index.
_SERVICE_ROWS: tuple[tuple[str, Check], ...] = (
    ("attach build.privileged env_file.*.required depends_on.*.required depends_on.*.restart", _BOOLEAN),
    ("volumes.*.read_only volumes.*.bind.create_host_path volumes.*.volume.nocopy", _BOOLEAN),
    ("post_start.*.privileged pre_stop.*.privileged develop.watch.*.exec.privileged", _BOOLEAN),
    ("pre_start.*.privileged pre_start.*.per_replica", _BOOLEAN),
    ("secrets.* configs.* build.secrets.*", _check_source),
    ("cpu_rt_period cpu_rt_runtime deploy.placement.max_replicas_per_node ports.*.target", _INTEGER),
    ("cpu_percent", SERVICE["cpus"].check),
    ("mem_swappiness blkio_config.*.*.rate", _SIZE),
    ("blkio_config.weight blkio_config.weight_device.*.weight", _refuse_text("integer")),
    ("volumes.*.tmpfs.mode build.ulimits.*", _refuse_text("integer")),
    ("secrets.*.mode configs.*.mode build.secrets.*.mode", _match("[0-7]+", "an octal file mode")),
    ("post_start.*.command pre_stop.*.command develop.watch.*.exec.command", SERVICE["command"].check),
    ("gpus", _DEVICE_REQUESTS),
    ("extra_hosts build.extra_hosts", _check_host_names),
    ("build.extra_hosts", SERVICE["extra_hosts"].check),
    ("devices.*", _match("[^:]*(:[^:]*){0,2}", "SOURCE:TARGET or SOURCE:TARGET:PERMISSIONS")),
    ("devices.*", _require_target(lambda device: "source" in device)),
    ("ports.*", _require_target(lambda port: "published" in port)),
    ("develop.watch.*", _require_target(lambda rule: rule.get("action") in _ACTIONS_WITH_TARGET)),
    ("develop.watch.*.path", _match(".+", "a path")),
    ("build.ssh.#", _match("default|[^=]*=.*", "`default` or ID=PATH")),
    ("build.additional_contexts.#", _match("[^=]*=.*", "NAME=CONTEXT")),
)
_TOP_ROWS: tuple[tuple[str, Check], ...] = (
    ("networks.*.internal networks.*.attachable networks.*.enable_ipv4 networks.*.enable_ipv6", _BOOLEAN),
    ("networks.*.external volumes.*.external secrets.*.external configs.*.external", _BOOLEAN),
)


class _Node:
    """The checks at one path, and the paths that go on from it."""

    def __init__(self) -> None:
        self.checks: list[Check] = []
        self.children: dict[str, _Node] = {}


def _build_tree() -> _Node:
    root = _Node()
    for prefix, rows in (("services.*.", _SERVICE_ROWS), ("", _TOP_ROWS)):
        for paths, check in rows:
            for path in paths.split():
                node = root
                for key in (prefix + path).split("."):
                    node = node.children.setdefault(key, _Node())
                node.checks.append(check)
    return root


_TREE = _build_tree()


def check_forms(path: Path, value: Any, node: _Node = _TREE) -> Iterator[Finding]:
    if not (isinstance(value, str) and "$" in value):
        for check in node.checks:
            yield from check(path, value)
    if not node.children or not isinstance(value, dict | list):
        return
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        for name in ("#" if isinstance(key, int) else key, "*"):
            if child := node.children.get(name):
                yield from check_forms((*path, key), item, child)
