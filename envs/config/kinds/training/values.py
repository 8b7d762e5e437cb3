"""The value types of training settings. No schema is published, so they are built from settings.yaml."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from truegym.core.tasks.spelling import correct_spelling
from truegym.envs.config import datafiles
from truegym.envs.config.kinds import report
from truegym.envs.config.kinds.findings import TOO_LARGE, TOO_SMALL, Finding, quote
from truegym.envs.config.kinds.kind import Kind
from truegym.envs.config.kinds.values import ValueType, ignore_order
from truegym.envs.config.yaml_text import editing, reshaping
from truegym.envs.config.yaml_text.document import Document
from truegym.envs.config.yaml_text.paths import ABSENT, Path, get

DATA = datafiles.load("kinds/training/settings.yaml")
_TYPES = {"integer": (int,), "number": (int, float), "boolean": (bool,), "string": (str,)}


@dataclass(frozen=True, slots=True)
class Group:
    """Settings that take the same values. settings.yaml explains the fields."""

    keys: str
    type: str | None = None
    minimum: float | None = None
    maximum: float | None = None
    choices: Sequence[str] = ()
    words: Sequence[str] = ()
    open: bool = False

    def check(self, path: Path, value: Any) -> Iterator[Finding]:
        is_placeholder = isinstance(value, str) and (value in ("auto", "???", *self.words) or "${" in value)
        # A mapping is another tool's section, which happens to have the name of a setting.
        if value is None or is_placeholder or isinstance(value, dict):
            return
        if self.choices:
            is_other_word = isinstance(value, str) and value.lower() not in self.choices
            is_typo = is_other_word and correct_spelling(value, self.choices, max_typos=1)
            # Transformers itself rejects an unquoted `no`.
            if isinstance(value, bool) and "no" in self.choices and not self.open:
                yield report.wrong_type(path, value, ["string"])
            elif is_typo or not (self.open or value in self.choices):
                yield report.wrong_choice(path, value, self.choices)
        elif self.type and type(value) not in _TYPES[self.type]:
            yield report.wrong_type(path, value, [self.type])
        elif self.minimum is not None and value < self.minimum:
            yield Finding(path, TOO_SMALL, f"{quote(value)} is too small")
        elif self.maximum is not None and value > self.maximum:
            yield Finding(path, _TOO_LARGE, f"{quote(value)} is too large")


def _scale_down(kind: Kind, document: Document, finding: Finding) -> Iterator[Document]:
    """A number that is too large may have the wrong sign in its exponent, or be a percentage."""
    path, value = finding.path, get(document.data, finding.path)
    if "e+" in (spelling := document.get_spelling(path) or ""):
        yield reshaping.rewrite(document, path, spelling.replace("e+", "e-"))
    elif type(value) is int and re.search("ratio|dropout|top_p|utilization", str(path[-1])):
        yield editing.set_value(document, path, value / 100)


def _is_still_off(path: Path, bad: Any, intended: list[Any], value: Any) -> bool:
    return all(setting is False or setting is ABSENT for setting in (get(intended, path), value))


_TOO_LARGE = replace(TOO_LARGE, fix=_scale_down)
GROUPS = {key: Group(**group) for group in DATA["groups"] for key in group["keys"].split()}
VALUE_TYPES = {key: ValueType(group.check) for key, group in GROUPS.items()} | {
    "report_to": ValueType(GROUPS["report_to"].check, ignore_order()),
    **{
        switch: ValueType(GROUPS[switch].check, is_other_fix=_is_still_off)
        for switch in ("bf16", "fp16", "load_in_4bit", "load_in_8bit")
    },
}
