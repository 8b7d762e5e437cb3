"""Grade a user's task: read a value from the page, and match it against what the task expects."""

import json
import unicodedata
from dataclasses import dataclass
from urllib.parse import urlsplit

from pydantic import BaseModel, ConfigDict, Field

from truegym.core.errors import BadInput
from truegym.envs.gui.browser.chromium import ChromiumScreen
from truegym.envs.gui.browser.sites import Site
from truegym.envs.gui.browser.tab import ScriptError

# The script that reads each type of `result`. `element` is the first match of the result's selector.
READERS = {
    "active_url": "location.href",
    "active_url_from_accessTree": "location.href",
    "element_text": "element && (element.innerText ?? element.textContent).trim()",
    "element_value": "/^(checkbox|radio)$/.test(element?.type) ? String(element.checked) : element?.value",
}


def _normalize(text: str) -> str:
    """Remove what a screen doesn't show: the kind of a space or a line end, and how accents are encoded."""
    return unicodedata.normalize("NFC", text).replace("\xa0", " ").replace("\r\n", "\n")


class StrictModel(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)


class Result(StrictModel):
    type: str
    selector: str | None = Field(default=None, min_length=1)
    # Ignored. OSWorld uses it to complete the URL in an address bar, but we read the whole URL from the page.
    goto_prefix: str | None = None


class ExactMatch(StrictModel):
    expected: str | bool

    def accepts(self, text: str) -> bool:
        expected = self.expected if isinstance(self.expected, str) else json.dumps(self.expected)
        return _normalize(text) == _normalize(expected)


class IncludeExclude(StrictModel):
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()

    def accepts(self, text: str) -> bool:
        present = {part for part in (*self.include, *self.exclude) if _normalize(part) in _normalize(text)}
        return present.issuperset(self.include) and present.isdisjoint(self.exclude)


Matcher = ExactMatch | IncludeExclude
MATCHERS: dict[str, type[Matcher]] = {"exact_match": ExactMatch, "check_include_exclude": IncludeExclude}


@dataclass(frozen=True)
class PageCheck:
    result: Result
    matcher: Matcher

    def validate(self, screen: ChromiumScreen, site: Site) -> None:
        """Refuse a check that can never pass. Only a browser can tell whether a selector is valid."""
        if self.result.type.startswith("active_url") and isinstance(self.matcher, ExactMatch):
            url = str(self.matcher.expected)
            if not (site.contains(url) and urlsplit(url).path):
                raise BadInput(
                    f"task: evaluator: the address can never be {url!r:.80}; it starts with {site.origin}/"
                )
        try:
            self._read(screen)
        except ScriptError:
            raise BadInput(f"task: evaluator: {self.result.selector!r:.80} is not a CSS selector") from None

    def is_met(self, screen: ChromiumScreen) -> bool:
        value = self._read(screen)
        return value is not None and self.matcher.accepts(str(value))

    def _read(self, screen: ChromiumScreen) -> object:
        element = f"document.querySelector({json.dumps(self.result.selector or 'html')})"
        return screen.evaluate(f"(element => {READERS[self.result.type]})({element})")
