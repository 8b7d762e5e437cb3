"""The checks of a user's task: what is read from the page, and the rule that it must meet."""

import json
import unicodedata
from dataclasses import dataclass
from typing import Any, Literal
from urllib.parse import urlsplit

from pydantic import BaseModel, ConfigDict, Field

from truegym.core.errors import BadInput
from truegym.core.validation import validate
from truegym.envs.gui.chromium import ChromiumScreen
from truegym.envs.gui.sites import Site
from truegym.envs.gui.tab import ScriptError

# Each `result` type as a script. `element` is the first match of its selector.
_READERS = {
    "active_url": "location.href",
    "active_url_from_accessTree": "location.href",
    "element_text": "element && (element.innerText ?? element.textContent).trim()",
    "element_value": "/^(checkbox|radio)$/.test(element?.type) ? String(element.checked) : element?.value",
}


def _as_seen(text: str) -> str:
    """Without what a screen doesn't show: the kind of a space or a line end, or how an accent is encoded."""
    return unicodedata.normalize("NFC", text).replace("\xa0", " ").replace("\r\n", "\n")


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)


class _Result(_Strict):
    type: str
    selector: str | None = Field(default=None, min_length=1)
    # OSWorld needs it to mend what an address bar shows. The page's own URL is whole.
    goto_prefix: str | None = None


class _Expected(_Strict):
    type: Literal["rule"]
    rules: dict[str, Any]


class _ExactMatch(_Strict):
    expected: str | bool

    def met_by(self, found: str) -> bool:
        wanted = self.expected if isinstance(self.expected, str) else json.dumps(self.expected)
        return _as_seen(found) == _as_seen(wanted)


class _IncludeExclude(_Strict):
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()

    def met_by(self, found: str) -> bool:
        present = {part for part in (*self.include, *self.exclude) if _as_seen(part) in _as_seen(found)}
        return present.issuperset(self.include) and present.isdisjoint(self.exclude)


_RULES: dict[str, type[_ExactMatch | _IncludeExclude]] = {
    "exact_match": _ExactMatch,
    "check_include_exclude": _IncludeExclude,
}


@dataclass(frozen=True)
class Check:
    result: _Result
    rule: _ExactMatch | _IncludeExclude

    def verify(self, screen: ChromiumScreen, site: Site) -> None:
        """Refuse a check that no work could meet. Only a browser can tell if a selector is well-formed."""
        if self.result.type.startswith("active_url") and isinstance(self.rule, _ExactMatch):
            wanted = str(self.rule.expected)
            if not (site.holds(wanted) and urlsplit(wanted).path):
                raise BadInput(
                    f"task: evaluator: the address can never be {wanted!r:.80}; it starts with {site.origin}/"
                )
        try:
            self._read(screen)
        except ScriptError:
            raise BadInput(f"task: evaluator: {self.result.selector!r:.80} is not a CSS selector") from None

    def holds(self, screen: ChromiumScreen) -> bool:
        found = self._read(screen)
        return found is not None and self.rule.met_by(str(found))

    def _read(self, screen: ChromiumScreen) -> object:
        element = f"document.querySelector({json.dumps(self.result.selector or 'html')})"
        return screen.evaluate(f"(element => {_READERS[self.result.type]})({element})")


def read_check(func: str, result: object, expected: object, where: str) -> Check:
    if func not in _RULES:
        raise BadInput(
            f"{where}: func {func!r:.60} is not supported; use {', '.join(_RULES)}, or infeasible alone"
        )
    for name, part, known in (("result", result, list(_READERS)), ("expected", expected, ["rule"])):
        if isinstance(part, dict) and part.get("type") not in known:
            raise BadInput(
                f"{where}: {name} type {part.get('type')!r:.60} is not supported; use {', '.join(known)}"
            )
    source = validate(_Result, result, f"{where}: result")
    if source.type.startswith("element") and source.selector is None:
        raise BadInput(f"{where}: result type {source.type} needs a `selector`")
    rules = validate(_Expected, expected, f"{where}: expected").rules
    rule = validate(_RULES[func], rules, f"{where}: expected.rules")
    if rule == _IncludeExclude():
        raise BadInput(f"{where}: expected.rules lists nothing to include or exclude, so anything would pass")
    return Check(source, rule)
