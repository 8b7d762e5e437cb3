"""The fix that a finding's own text makes evident, found from the file alone."""

import base64
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import Any

from truegym.core.errors import Refusal
from truegym.core.tasks.spelling import correct_spelling
from truegym.envs.config import meaning
from truegym.envs.config.faults.slips import respelt, retyped
from truegym.envs.config.rules.findings import Finding, items, mapping
from truegym.envs.config.rules.kinds import COMPOSE, KUBERNETES, TRAINING, Kind
from truegym.envs.config.rules.kubernetes_schema import served
from truegym.envs.config.yaml_text import editing, reshaping, spans
from truegym.envs.config.yaml_text.dialects import CORE, KUBECTL
from truegym.envs.config.yaml_text.document import Document
from truegym.envs.config.yaml_text.paths import ABSENT, Path, get, identical, within

Repair = Callable[[Kind, Document, Finding], Iterator[Document]]
"""Candidates, likeliest first. The caller keeps the first that settles the finding."""

_SYNONYMS = {
    **dict.fromkeys(("readonly", "read-only"), ("ro", "read")),
    **dict.fromkeys(("read-write", "read/write", "readwrite"), ("rw", "write")),
    "never": ("no",),
}
_STEP_OPENERS = ("name", "id", "if")
# For a string that breaks one of these rules: a pattern, and what its author meant by it.
_REWRITES: dict[str, tuple[tuple[str, Any], ...]] = {
    "duration": (
        (r"^(\d+)$", r"\1s"),
        (r"(?i)\s*(s)ec(?:ond)?s?\b|\s*(m)in(?:ute)?s?\b|\s*(h)(?:ou)?rs?\b|\s+", r"\1\2\3"),
    ),
    "size": ((r"(?i)([kmg])i$", r"\1"),),
    "port": ((r"^(\d+)\s*(?:->|=>|[-;=,:])\s*(\d+)$", r"\1:\2"),),
    "image": ((r"^[^:]+", lambda found: found[0].lower()), (r"\s+", "")),
    "variable": ((r"^([\w.]+)(?:\s+=\s*|: )", r"\1="),),
    "interpolation": ((r"(\$\{[^}]*)$", r"\1}"),),
    "condition": ((r"\$\{\{\s*|\s*\}\}", ""),),
    "expression": (
        (r"(\$\{\{[^{}]*)\}(?!\})", r"\1}}"),
        (r"(?<![=!<>]) = ", " == "),
        (r'(?<=[=(,] )"([^"\']*)"|(?<=\()"([^"\']*)"', r"'\1\2'"),
    ),
}
_KUBERNETES_FORMS: dict[str, tuple[tuple[str, Any], ...]] = {
    **dict.fromkeys(
        ("memory", "storage", "ephemeral-storage", "sizeLimit"),
        ((r"(?i)^([\d.]+) ?([kmgt])i?b?$", lambda found: f"{found[1]}{found[2].upper()}i"),),
    ),
    "cpu": ((r"(?i)^(\d+) ?m(?:i|c|cpu|illicores?)?$", r"\1m"), (r"^([\d.]+) ?(?:cores?|cpus?)$", r"\1")),
    **dict.fromkeys(("name", "namespace"), ((r".+", lambda found: re.sub("[_ ]", "-", found[0].lower())),)),
    "host": ((r"^https?://|/$", ""),),
}


def _rewritten(kind: Kind, document: Document, finding: Finding) -> Iterator[Document]:
    path, value = finding.path, get(document.data, finding.path)
    if not isinstance(value, str):
        return
    is_kubernetes_form = kind is KUBERNETES and finding.rule == "form"
    rewrites = (
        _KUBERNETES_FORMS.get(str(path[-1]), ()) if is_kubernetes_form else _REWRITES.get(finding.rule, ())
    )
    for pattern, replacement in rewrites:
        if re.search(pattern, value[:4000]):
            yield retyped(document, path, lambda text: re.sub(pattern, replacement, text))  # noqa: B023
    if is_kubernetes_form and path[1:-1] == ("data",):
        yield editing.set_value(document, path, base64.b64encode(value.encode()).decode())


def _nearest(kind: Kind, document: Document, finding: Finding) -> Iterator[Document]:
    synonyms = [word for word in _SYNONYMS.get(finding.subject.lower(), ()) if word in finding.options]
    if word := correct_spelling(finding.subject, finding.options) or next(iter(synonyms), None):
        yield respelt(document, finding.path, finding.subject, word)


def _reference(kind: Kind, document: Document, finding: Finding) -> Iterator[Document]:
    data, name, home = document.data, finding.subject, next(iter(finding.related), None)
    if kind is COMPOSE and home and home[1] == "services":
        for service, settings in mapping(get(data, (0, "services"))).items():
            if name in (mapping(settings).get("container_name"), mapping(settings).get("hostname")):
                yield respelt(document, finding.path, name, service)
    if home and home[-1] == "needs" and name in mapping(get(data, home[:-2])):
        needs = get(data, home)
        yield editing.set_value(
            document, home, name if needs is ABSENT else [*(items(needs) or [needs]), name]
        )
    yield from _nearest(kind, document, finding)


def _moved(document: Document, path: Path, homes: list[Path]) -> Iterator[Document]:
    """To the home that other indentation alone would give it, or else to its only one."""
    if not homes:
        return
    keys, value = list(get(document.data, path[:-1])), get(document.data, path)
    above = (*path[:-1], keys[max(0, keys.index(path[-1]) - 1)])
    for home in homes:
        if within(path, home) or within(home, above):
            with suppress(Refusal):
                column = reshaping.indentation(document, path[:-1])
                is_blank = get(document.data, home) is None
                columns = 2 if is_blank else reshaping.indentation(document, home) - column
                shifted = reshaping.shifted(document, path, columns)
                if identical(get(shifted.data, (*home, path[-1])), value):
                    yield shifted
    if len(homes) == 1:
        yield editing.delete(editing.set_value(document, (*homes[0], path[-1]), value), path)


def _outdented(kind: Kind, document: Document, finding: Finding) -> Iterator[Document]:
    """A setting that is indented as if it were a service or a job."""
    entry = finding.path[:3]
    is_member = len(entry) == 3 and entry[1] in ("services", "jobs") and isinstance(entry[2], str)
    # A job may well be called `container`.
    if is_member and not mapping(get(document.data, entry)).keys() & {"image", "build", "runs-on", "steps"}:
        homes: list[Path] = [home for home in kind.homes(document.data, entry) if len(home) == 3]
        yield from _moved(document, entry, homes)


def _unknown_key(kind: Kind, document: Document, finding: Finding) -> Iterator[Document]:
    path = finding.path
    yield from _outdented(kind, document, finding)
    if homes := kind.homes(document.data, path):
        yield from _moved(document, path, homes)
    elif key := correct_spelling(finding.subject, finding.options):
        yield reshaping.renamed(document, path, key)
    else:
        yield from _moved(document, path, kind.sections(document.data, path))


def _missing(kind: Kind, document: Document, finding: Finding) -> Iterator[Document]:
    path, item = finding.path, mapping(get(document.data, finding.path))
    yield from _outdented(kind, document, finding)
    if finding.subject == "apiVersion" and (versions := served().get(str(item.get("kind")))):
        yield editing.set_value(document, (*path, "apiVersion"), _newest(versions))
    if len(path) > 1 and isinstance(at := path[-1], int):
        # A dash too many has cut an item in two. A name belongs to what follows it.
        for other in (at + 1, at - 1) if "name" in item else (at - 1, at + 1):
            half = get(document.data, (*path[:-1], other)) if other >= 0 else None
            if isinstance(half, dict) and not half.keys() & item.keys():
                yield reshaping.joined_item(document, (*path[:-1], max(at, other)))


def _readings(kind: Kind, document: Document, finding: Finding) -> Iterator[Any]:
    """The value in each type that it might have been meant to have."""
    value, wanted, key = get(document.data, finding.path), finding.options, finding.path[-1]
    spelling = document.spelling(finding.path)
    if kind is KUBERNETES and key == "env" and isinstance(value, dict) and "name" not in value:
        yield [{"name": name, "value": meaning.text_of(item)} for name, item in value.items()]
    if kind is KUBERNETES and finding.path[-2:-1] == ("env",) and isinstance(value, str) and "=" in value:
        yield dict(zip(("name", "value"), value.split("=", 1), strict=True))
    if (
        "array" in wanted
        and value is not None
        and not (isinstance(value, str) and "=" in value and "object" in wanted)
    ):
        yield [value]
    if isinstance(value, str):
        number = re.sub(r"^0,", "0.", value.strip()).replace(",", "")
        read = KUBECTL(number.lower()) if "boolean" in wanted else CORE(number)
        yield int(read) if "integer" in wanted and isinstance(read, float) and read.is_integer() else read
        if scaled := re.fullmatch(r"(\d{1,9})(k|%|m)", value):
            count = int(scaled[1])
            amounts = {"k": count * 1000, "%": count / 100, "m": count / 1000 if key == "cpus" else value}
            yield amounts[scaled[2]]
        if "object" in wanted and (pair := re.fullmatch(r"([\w./-]+)[:=](\S+)", value)):
            yield {pair[1]: pair[2]}
    elif isinstance(value, int | float) and "string" in wanted:
        yield spelling or meaning.text_of(value)
        yield from [f"{value}s"] * (kind is COMPOSE)
    elif isinstance(value, float) and value.is_integer():
        yield int(value)
    elif isinstance(value, dict) and len(value) == 1 and "string" in wanted:
        ((name, item),) = value.items()
        sign = "=" if finding.path[-2:-1] in (("environment",), ("labels",), ("args",)) else ":"
        yield f"{name}{sign}{meaning.text_of(item)}"
    elif isinstance(value, list) and "object" in wanted and all(isinstance(item, dict) for item in value):
        yield {name: inner for item in value for name, inner in item.items()}


def _type(kind: Kind, document: Document, finding: Finding) -> Iterator[Document]:
    yield from _outdented(kind, document, finding)
    for value in _readings(kind, document, finding):
        if value is not None:
            yield editing.set_value(document, finding.path, value)


def _duplicate(kind: Kind, document: Document, finding: Finding) -> Iterator[Document]:
    path = finding.path
    parent, position = reshaping.entry(document, path)
    without_last = editing.delete(document, path)
    first, last = get(without_last.data, path), get(document.data, path)
    are_sections = isinstance(first, dict | list) and type(first) is type(last)
    if len(path) > 2 and isinstance(path[-2], int) and not identical(first, last) and not are_sections:
        keys = [getattr(key, "value", None) for key in parent.children[::2]]
        yield _split(
            document, path[:-1], next(key for at, key in enumerate(keys) if key in keys[:at]), repeat=True
        )
    elif identical(first, last):
        yield without_last
    elif are_sections and (isinstance(first, list) or identical(first | last, last | first)):
        both = first + last if isinstance(first, list) else first | last
        if spans.is_block(parent.children[position]) and parent.positions(path[-1])[-2] == position - 2:
            start, _ = reshaping.own_lines(document, path)
            joined = reshaping.spliced(document, start, spans.next_line(document.text, start), "")
            yield from [joined] * identical(get(joined.data, path), both)
        yield editing.set_value(document, path, both)


def _split(document: Document, item: Any, key: Any, repeat: bool = False) -> Document:
    """Give back the dash that a list item lost, at `key` or at the step's own earlier keys."""
    node = document.node(item)
    keys = [getattr(child, "value", None) for child in node.children[::2]] if node else []
    at = [at for at, other in enumerate(keys) if other == key][repeat]
    actions = [place for place, other in enumerate(keys) if other in ("uses", "run")]
    if "steps" in item and len(actions) > 1:
        at = min(at, actions[1])
        while keys[at - 1] in _STEP_OPENERS and at - 1 > actions[0]:
            at -= 1
    return reshaping.split_item(document, item, 2 * at + 1)


def _conflict(kind: Kind, document: Document, finding: Finding) -> Iterator[Document]:
    keys = [key for key in mapping(get(document.data, finding.path)) if key in ("uses", "run")]
    if len(keys) == 2 and isinstance(finding.path[-1], int) and document.node(finding.path):
        yield _split(document, finding.path, keys[1])


def _out_of_range(kind: Kind, document: Document, finding: Finding) -> Iterator[Document]:
    value, spelling = get(document.data, finding.path), document.spelling(finding.path) or ""
    if kind is TRAINING and "e+" in spelling:
        yield reshaping.rewritten(document, finding.path, spelling.replace("e+", "e-"))
    elif (
        kind is TRAINING
        and type(value) is int
        and re.search("ratio|dropout|top_p|utilization", str(finding.path[-1]))
    ):
        yield editing.set_value(document, finding.path, value / 100)


def _value(make: Callable[[Any, Finding], Any]) -> Repair:
    def repair(kind: Kind, document: Document, finding: Finding) -> Iterator[Document]:
        yield editing.set_value(document, finding.path, make(get(document.data, finding.path), finding))

    return repair


def _absolute(value: str, finding: Finding) -> str:
    source, colon, rest = value.partition(":") if value != finding.subject else ("", "", value)
    return f"{source}{colon}/{rest.removeprefix('./')}"


def _health_test(test: list[Any], finding: Finding) -> list[Any]:
    if word := correct_spelling(finding.subject, finding.options):
        return [word, *test[1:]]
    return ["CMD" if len(test) > 1 else "CMD-SHELL", *test]


def _newest(versions: Iterable[str]) -> str:
    return max(versions, key=lambda version: (not re.search("alpha|beta", version), version))


EVIDENT: dict[str, Repair] = {
    **dict.fromkeys((*_REWRITES, "form"), _rewritten),
    **dict.fromkeys(("choice", "mount-mode"), _nearest),
    "reference": _reference,
    "unknown-key": _unknown_key,
    "missing": _missing,
    "type": _type,
    "duplicate-key": _duplicate,
    "conflict": _conflict,
    "maximum": _out_of_range,
    "version": _value(lambda value, finding: finding.subject),
    "mount-target": _value(_absolute),
    "health-test": _value(_health_test),
    "api-version": _value(lambda value, finding: _newest(finding.options)),
    "restart-policy": _value(lambda value, finding: next(iter(finding.options))),
    "listed-twice": lambda kind, document, finding: iter([editing.delete(document, finding.path)]),
}


def plausible(kind: Kind, document: Document, finding: Finding) -> Iterator[Document]:
    """Where the intent is not evident: one of the fixes that would count, if the file suggests any."""
    path, home = finding.path, next(iter(finding.related), None)
    if finding.rule in ("selector", "target-port") and len(finding.options) == 1:
        (option,) = finding.options
        yield editing.set_value(document, path, CORE(option) if finding.rule == "target-port" else option)
    elif finding.rule == "reference" and kind is COMPOSE and home and home[1] in ("volumes", "networks"):
        yield editing.set_value(document, home, None)
    elif finding.rule == "missing" and finding.subject in ("restartPolicy", "pathType"):
        value = "OnFailure" if finding.subject == "restartPolicy" else "Prefix"
        yield editing.set_value(document, (*path, finding.subject), value)
    elif finding.rule == "missing" and finding.subject == "selector":
        labels = mapping(get(document.data, (*path, "template", "metadata", "labels")))
        yield editing.set_value(document, (*path, "selector"), {"matchLabels": labels})
    elif finding.rule == "duplicate-key":
        yield editing.set_value(document, path, get(document.data, path))
    elif finding.extra:
        yield editing.delete(document, path)
    elif finding.rule == "conflict" and home and get(document.data, home) is not ABSENT:
        yield editing.set_value(document, path, get(document.data, home))
