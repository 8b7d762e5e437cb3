"""A finding is one error in a file. Its category says how to fix it, and which other fixes count."""

import json
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from truegym.core.text import clip
from truegym.envs.config.kinds import allowances, fixes
from truegym.envs.config.yaml_text import editing
from truegym.envs.config.yaml_text.document import Document
from truegym.envs.config.yaml_text.paths import Path, is_within

if TYPE_CHECKING:
    from truegym.envs.config.kinds.kind import Kind

FindingKey = tuple[str, Path, str]


@dataclass(frozen=True, slots=True)
class Finding:
    """One error. An agent is only ever shown `path` and `message`."""

    path: Path
    category: "Category"
    message: str
    # The wrong word, and the words that would be valid in its place.
    subject: str = ""
    options: Collection[str] = ()
    # Other places where a change may fix the error.
    related: tuple[Path, ...] = ()
    # Whether deleting the entry at `path` is a fix.
    extra: bool = False
    from_schema: bool = False
    # The places to which aliases and merge keys copy the error.
    copies: tuple[Path, ...] = ()

    @property
    def key(self) -> FindingKey:
        """Identifies the same error in another version of the file."""
        return self.category.name, self.path, self.subject

    def propose_fixes(self, kind: "Kind", document: Document) -> Iterator[Document]:
        """Yield the fixes that the file itself makes evident, likeliest first."""
        if self.category.fix:
            yield from self.category.fix(kind, document, self)

    def propose_guesses(self, kind: "Kind", document: Document) -> Iterator[Document]:
        """Yield fixes that would count when the file does not show what its author meant."""
        if self.extra:
            yield editing.delete(document, self.path)
        elif self.category.guess:
            yield from self.category.guess(kind, document, self)


@dataclass(frozen=True, slots=True)
class Reference:
    """A use of a name that should be declared elsewhere in the file. It is in the value or key at `path`."""

    path: Path
    noun: str
    name: str
    declared: Collection[str]
    # Where the name would be declared, if declaring it is a fix.
    home: Path | None = None


def _find_new_errors(fixed: Finding, before: list[Finding], after: list[Finding]) -> list[Finding]:
    known = {finding.key for finding in before}
    return [finding for finding in after if finding.key not in known and is_within(finding.path, fixed.path)]


def _has_new_error(fixed: Finding, is_section: bool, before: list[Finding], after: list[Finding]) -> bool:
    """Fixing a mapping or list may reveal errors inside it, but a fixed scalar must be valid."""
    return not is_section and bool(_find_new_errors(fixed, before, after))


def _has_wrong_shape(fixed: Finding, is_section: bool, before: list[Finding], after: list[Finding]) -> bool:
    new = _find_new_errors(fixed, before, after)
    return any(not is_section or error.category.is_structural or error.path == fixed.path for error in new)


def _has_lost_keys(fixed: Finding, is_section: bool, before: list[Finding], after: list[Finding]) -> bool:
    return sum(f.category is MISSING_KEY for f in after) > sum(f.category is MISSING_KEY for f in before)


@dataclass(frozen=True, eq=False)
class Category:
    """A sort of error. Its functions run only when a user's file is diagnosed, never to check a step.

    The categories below are shared. A kind defines its own beside the checks that report them.
    """

    name: str
    fix: fixes.Fix | None = None
    guess: fixes.Fix | None = None
    # Which changes count as a fix when none is evident.
    allow: allowances.Allower = allowances.allow_valid_value
    # Whether a candidate fix must be rejected, given the file's findings before and after it.
    is_bad_fix: Callable[[Finding, bool, list[Finding], list[Finding]], bool] = _has_new_error
    # Lower is fixed earlier. Fixes that move entries go first, so that later fixes' paths stay valid.
    order: int = 6
    # The fix may move everything below the error's path, so errors down there have to wait.
    moves_children: bool = False
    # The error suggests that entries are in the wrong place, rather than that a value is wrong.
    is_structural: bool = False
    # The error is a `Reference` to a name that is not declared.
    is_reference: bool = False
    # The error can't be seen in the file's values, because one copy of an entry hides another.
    hides_copy: bool = False


DUPLICATE_KEY = Category(
    "duplicate-key",
    fixes.merge_duplicates,
    fixes.keep_last_duplicate,
    allowances.allow_either_duplicate,
    _has_lost_keys,
    order=0,
    is_structural=True,
    hides_copy=True,
)
CONFLICT = Category("conflict", fixes.split_step, fixes.copy_related, allowances.allow_either_side, order=1)
LISTED_TWICE = Category("listed-twice", fixes.delete_entry, order=2)
UNKNOWN_KEY = Category(
    "unknown-key",
    fixes.move_or_rename_key,
    allow=allowances.allow_moved_key,
    is_bad_fix=lambda *_: False,
    order=4,
    moves_children=True,
    is_structural=True,
)
WRONG_TYPE = Category(
    "type",
    fixes.convert_value,
    allow=allowances.allow_moved_content,
    is_bad_fix=_has_wrong_shape,
    order=5,
    moves_children=True,
    is_structural=True,
)
MISSING_KEY = Category("missing", fixes.restore_key, fixes.guess_key, is_structural=True)
UNKNOWN_NAME = Category("reference", fixes.respell, allow=allowances.allow_declaration, is_reference=True)
MALFORMED_KEY = Category("key-form", allow=allowances.allow_new_key)
MALFORMED = Category("form", fixes.repair_value)
WRONG_CHOICE = Category("choice", fixes.respell)
RELATIVE_PATH = Category("mount-target", fixes.make_absolute)
TOO_LARGE = Category("maximum", fixes.repair_value)
TOO_SMALL = Category("minimum")
USED_TWICE = Category("repeat")
CYCLE = Category("cycle")


def quote(value: Any, limit: int = 60) -> str:
    """A value as an error message shows it."""
    if isinstance(value, dict | list):
        return "a mapping" if isinstance(value, dict) else "a list"
    return json.dumps(clip(value, limit) if isinstance(value, str) else value, ensure_ascii=False)
