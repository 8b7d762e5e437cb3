"""The value types of GitHub Actions workflows."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from truegym.envs.config.kinds import fixes, report, units, values
from truegym.envs.config.kinds.findings import Category, Finding, quote
from truegym.envs.config.kinds.values import ValueType
from truegym.envs.config.kinds.workflow.names import load_built_ins
from truegym.envs.config.yaml_text.document import Document
from truegym.envs.config.yaml_text.paths import Path, to_text, walk

# 3.10 is read as 3.1, another version. 3.0 is read as 3, the same version.
_LOSES_ZERO = re.compile(r"\d+\.\d*[1-9]0+")
_AMOUNT = re.compile(r"rate|ratio|threshold|factor|weight|scale|percent|prob|dropout|^lr$")
_MAX_VERSIONS = 500
_BAD_VERSION = Category("version", fixes.compute(lambda value, finding: finding.subject))
_BAD_CONDITION = Category("condition", fixes.substitute((r"\$\{\{\s*|\s*\}\}", "")))


def is_version(path: Path) -> bool:
    key = next((key for key in reversed(path) if isinstance(key, str)), "").lower()
    return "version" in key or key == "toolchain" or ("matrix" in path and not _AMOUNT.search(key))


def check_versions(document: Document) -> Iterator[Finding]:
    """A version has no fixed key, so this check looks at the whole file."""
    versions = ((at, value) for at, value in walk(document.data) if type(value) is float and is_version(at))
    for path, value in islice(versions, _MAX_VERSIONS):
        if _LOSES_ZERO.fullmatch(written := document.get_spelling(path) or ""):
            yield Finding(path, _BAD_VERSION, f"this version is read as the number {value}", written)


def normalize_expressions(value: Any) -> Any:
    """Spaces between an expression's tokens mean nothing."""

    def squeeze(found: re.Match[str]) -> str:
        return re.sub(r"('[^']*')|\s+", r"\1", found[0])

    return re.sub(r"(?s)\$\{\{.{0,1000}?\}\}", squeeze, value) if isinstance(value, str) else to_text(value)


def _check_condition(path: Path, value: Any) -> Iterator[Finding]:
    if isinstance(value, str) and "${{" in value and "}}" in value:
        whole = value.strip()
        if not (whole.startswith("${{") and whole.endswith("}}") and whole.count("${{") == 1):
            yield Finding(path, _BAD_CONDITION, "text outside ${{ }} makes this condition always true")


def _normalize_condition(value: Any) -> Any:
    if not isinstance(text := to_text(value), str):
        return None
    return normalize_expressions(text.strip() if "${{" in text else f"${{{{ {text} }}}}")


def _check_shell(path: Path, value: Any) -> Iterator[Finding]:
    if isinstance(value, str) and value.lower() not in load_built_ins()["shells"] and "{" not in value:
        yield report.wrong_choice(path, value, load_built_ins()["shells"])


def _check_port(path: Path, value: str) -> Iterator[Finding]:
    port = units.parse_port(value)
    if "$" not in value and (port is None or max([*port.host[-1:], port.target[-1]]) > 65535):
        yield Finding(path, values.BAD_PORT, f"{quote(value)} is not HOST:CONTAINER with valid ports")


_ROWS = {
    "if": ValueType(_check_condition, _normalize_condition),
    "cron": values.make_schedule(),
    "shell": ValueType(_check_shell),
    "ports.*": ValueType(_check_port, values.normalize_port),
    "on": ValueType(normalize=values.apply_defaults()),
    "needs runs-on types": values.UNORDERED,
    "branches tags paths": ValueType(normalize=lambda value: [value] if isinstance(value, str) else value),
}
VALUE_TYPES = values.make_table(_ROWS)


def check_key(path: Path, parent: dict[str, Any], key: str) -> Iterable[Finding]:
    return VALUE_TYPES[key].check((*path, key), parent[key]) if key in parent else ()
