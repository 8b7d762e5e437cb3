"""Parse a file's values, and the position of each, in one pass over libyaml's events."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import yaml
from yaml.cyaml import CParser  # type: ignore[attr-defined]

from truegym.envs.config.yaml_text.dialects import CORE, KUBECTL, MAY_BE_TYPED, Dialect
from truegym.envs.config.yaml_text.paths import ABSENT, MAX_DEPTH, Path, get, is_identical

MAX_BYTES = 1024 * 1024
MAX_ALIASED = 1_000_000
"""How many characters aliases may add to a file. Each value counts as at least `_MIN_VALUE_LENGTH`."""
_MIN_VALUE_LENGTH = 20
_TOO_DEEP = f"the file is nested more than {MAX_DEPTH} levels deep"
_TYPED_TAGS: dict[str, tuple[type, ...]] = {
    "tag:yaml.org,2002:int": (int,),
    "tag:yaml.org,2002:float": (int, float),
    "tag:yaml.org,2002:bool": (bool,),
    "tag:yaml.org,2002:null": (type(None),),
}

Node = Any
"""A `Branch`, or libyaml's own event for a scalar or an alias: wrapping those would double a step's time."""


class LimitExceeded(Exception):
    """The text is too large, is nested too deeply, or has aliases that expand too far."""


class Branch:
    """A list or a mapping. A mapping's children alternate between keys and values."""

    __slots__ = ("children", "closing", "is_mapping", "opening", "start_mark")

    def __init__(self, opening: Any, is_mapping: bool) -> None:
        self.opening = opening
        self.start_mark = opening.start_mark
        self.is_mapping = is_mapping
        self.children: list[Node] = []
        self.closing: Any = None

    @property
    def keys(self) -> list[str]:
        """A mapping's keys as they are written, including repeated ones."""
        return [key.value for key in self.children[::2]]

    def find_positions(self, key: str | int) -> list[int]:
        """The positions of `key`'s value among the children. There are several if the key is repeated."""
        nodes = self.children
        if self.is_mapping:
            return [at + 1 for at in range(0, len(nodes), 2) if getattr(nodes[at], "value", None) == key]
        return [key] if isinstance(key, int) and key < len(nodes) else []

    def trace(self, path: Path) -> list[tuple["Branch", int]]:
        """List each parent along `path` with its child's position. Stops at an alias or a missing key."""
        steps = []
        node: Node = self
        for key in path:
            if not isinstance(node, Branch) or not (positions := node.find_positions(key)):
                break
            steps.append((node, positions[-1]))
            node = node.children[positions[-1]]
        return steps

    def find(self, path: Path) -> Node | None:
        """The node written at `path`, or None if it is absent or comes from an alias."""
        steps = self.trace(path)
        return steps[-1][0].children[steps[-1][1]] if steps and len(steps) == len(path) else None


# The branches that are still open during a parse, each with the values read so far.
_Stack = list[tuple[Branch, list[Any]]]


@dataclass(frozen=True, slots=True)
class SyntaxProblem:
    message: str
    line: int


class Patch(NamedTuple):
    """A one-line scalar that replaces another. `start` and `end` index the text that was last parsed."""

    start: int
    end: int
    written: str
    spelling: str


@dataclass(frozen=True)
class Document:
    """A text and, if it parses, its values. Neither may be modified, because documents share them."""

    text: str
    dialect: Dialect
    # One value for each of the file's YAML documents that is not empty.
    data: list[Any]
    # The nodes of the text that was last parsed. Their structure and line numbers hold after a patch.
    outline: Branch
    duplicates: tuple[Path, ...] = ()
    problem: SyntaxProblem | None = None
    # How many characters the aliases add.
    aliased: int = 0
    # The path of each alias's anchor, keyed by the alias's position in the text.
    anchors: Mapping[int, Path] = field(default_factory=dict)
    parsed_text: str = ""
    patches: Mapping[Path, Patch] = field(default_factory=dict)

    @cached_property
    def root(self) -> Branch:
        """The nodes with their exact positions in `text`. If they are stale or dropped, this parses again."""
        is_dropped = self.data and not self.outline.children
        return self.reread(self.text).outline if self.patches or is_dropped else self.outline

    def trace(self, path: Path) -> list[tuple[Branch, int]]:
        return self.root.trace(path)

    def find_node(self, path: Path) -> Node | None:
        return self.root.find(path)

    def find_line(self, path: Path) -> int:
        steps = self.outline.trace(path)
        if not steps:
            return 1
        parent, position = steps[-1]
        return int(parent.children[position - parent.is_mapping].start_mark.line) + 1

    def find_source(self, path: Path) -> Path:
        """Where the value at `path` is written, which is elsewhere if it comes from an alias or a merge."""
        source = self._follow_aliases(path) if self.aliased else path
        is_same = source is path or is_identical(get(self.data, source), get(self.data, path))
        return source if is_same else path

    def _follow_aliases(self, path: Path) -> Path:
        for _ in range(MAX_DEPTH):
            steps = self.outline.trace(path)
            node, rest = steps[-1][0].children[steps[-1][1]] if steps else None, path[len(steps) :]
            if isinstance(node, Branch) and rest and (merges := node.find_positions("<<")):
                merged = node.children[merges[-1]]
                aliases = merged.children if isinstance(merged, Branch) else [merged]
                homes = (self._find_anchor(alias) for alias in aliases)
                home = next((at for at in homes if at and get(self.data, (*at, rest[0])) is not ABSENT), None)
            else:
                # If a whole section is in the wrong place, the error belongs to the alias, not the anchor.
                is_section = not rest and isinstance(get(self.data, path), dict | list)
                home = None if is_section else self._find_anchor(node)
            if home is None:
                break
            path = (*home, *rest)
        return path

    def _find_anchor(self, node: Node) -> Path | None:
        is_alias = isinstance(node, yaml.AliasEvent)
        return self.anchors[node.start_mark.index] if is_alias else None

    def find_path_at(self, line: int) -> Path:
        """The outermost entry that starts on that line, or else the innermost one that spans it."""
        path: Path = ()
        node: Node = self.outline
        while isinstance(node, Branch):
            heads = node.children[:: 1 + node.is_mapping]
            at = bisect_left(heads, line, key=lambda head: head.start_mark.line) - 1
            if at < 0:
                break
            path += (heads[at].value if node.is_mapping else at,)
            if len(path) > 1 and heads[at].start_mark.line == line - 1:
                break
            node = node.children[2 * at + 1 if node.is_mapping else at]
        return path

    def get_spelling(self, path: Path) -> str | None:
        """A scalar's characters as they are written, such as `3.10` where the value is 3.1."""
        patch = self.patches.get(path)
        return patch.spelling if patch else getattr(self.outline.find(path), "value", None)

    def apply_patch(self, path: Path, patch: Patch, data: list[Any]) -> "Document":
        """Make the most common edit without parsing again, which would take most of the step's time."""
        parsed, patches = self.parsed_text or self.text, {**self.patches, path: patch}
        pieces: list[str] = []
        done = 0
        for start, end, written, _ in sorted(patches.values()):
            pieces += parsed[done:start], written
            done = end
        text = _check_size("".join(pieces) + parsed[done:])
        return Document(text, self.dialect, data, self.outline, self.duplicates, None, 0, {}, parsed, patches)

    def reread(self, text: str) -> "Document":
        return parse(text, self.dialect)


def _check_size(text: str) -> str:
    if len(text) > MAX_BYTES or (not text.isascii() and len(text.encode(errors="replace")) > MAX_BYTES):
        raise LimitExceeded("the file is larger than 1 MB")
    return text


def parse(text: str, dialect: Dialect) -> Document:
    """Parse a text. Invalid YAML gives a document with a `problem`, and only `LimitExceeded` is raised."""
    try:
        return _read(_check_size(text), dialect)
    except yaml.MarkedYAMLError as error:
        # libyaml reads ahead, so it may hit its own nesting limit before we hit ours.
        if "maximum nesting" in f"{error.problem} {error.context}":
            raise LimitExceeded(_TOO_DEEP) from None
        problem = _describe_error(error)
    except (yaml.YAMLError, UnicodeEncodeError):
        unprintable = yaml.reader.Reader.NON_PRINTABLE.search(text)
        line = text.count("\n", 0, unprintable.start() if unprintable else 0) + 1
        problem = SyntaxProblem("a control character, which YAML does not allow", line)
    return Document(text, dialect, [], Branch(yaml.StreamStartEvent(), False), problem=problem)


def _make_error(problem: str, node: Node) -> yaml.MarkedYAMLError:
    return yaml.MarkedYAMLError(problem=problem, problem_mark=node.start_mark)


def _describe_error(error: yaml.MarkedYAMLError) -> SyntaxProblem:
    line = error.problem_mark.line + 1 if error.problem_mark else 1
    message = str(error.problem)
    if error.context and error.context_mark:
        message += f", {error.context} that starts on line {error.context_mark.line + 1}"
    return SyntaxProblem(message, line)


def _read(text: str, dialect: Dialect) -> Document:
    # This is a step's hot loop, so it uses locals. It doesn't recurse, so nesting can't overflow the stack.
    scalar, alias = yaml.ScalarEvent, yaml.AliasEvent
    mapping_start, list_start = yaml.MappingStartEvent, yaml.SequenceStartEvent
    mapping_end, list_end = yaml.MappingEndEvent, yaml.SequenceEndEvent
    branch = root = Branch(yaml.StreamStartEvent(), False)
    children = branch.children
    values: list[Any] = []
    stack: _Stack = []
    anchors = _Anchors()
    duplicates: list[Path] = []
    events: Iterator[Node] = iter(CParser(text).get_event, None)
    for event in events:
        kind = type(event)
        if kind is scalar:
            value = event.value
            if event.tag is not None:
                value = _read_tagged(event)
            elif not event.style and value[:1] in MAY_BE_TYPED:
                value = dialect(value)
            if event.anchor is not None:
                anchors.values[event.anchor] = value, _get_current_path([*stack, (branch, values)])
            if stack or value is not None:
                children.append(event)
                values.append(value)
        elif kind is mapping_start or kind is list_start:
            stack.append((branch, values))
            if len(stack) > MAX_DEPTH:
                raise LimitExceeded(_TOO_DEEP)
            branch = Branch(event, kind is mapping_start)
            children.append(branch)
            children, values = branch.children, []
        elif kind is mapping_end or kind is list_end:
            branch.closing = event
            value = _build_mapping(branch, values, stack, duplicates) if kind is mapping_end else values
            if branch.opening.anchor is not None:
                anchors.values[branch.opening.anchor] = value, _get_current_path(stack)
            branch, values = stack.pop()
            children = branch.children
            values.append(value)
        elif kind is alias:
            children.append(event)
            values.append(anchors.expand(event, len(stack)))
    return Document(text, dialect, values, root, tuple(duplicates), None, anchors.aliased, anchors.places)


def _read_tagged(scalar: Any) -> Any:
    """Read a scalar that has a tag. With a tag that is not YAML's own, it stays text."""
    if scalar.tag not in _TYPED_TAGS:
        return CORE(scalar.value) if scalar.tag == "!reset" else scalar.value
    value = KUBECTL(scalar.value)
    if type(value) not in _TYPED_TAGS[scalar.tag]:
        raise _make_error(f"the value does not fit its tag !!{scalar.tag.rpartition(':')[2]}", scalar)
    return value


def _get_current_path(stack: _Stack) -> Path:
    """The path of the value that is being read."""
    return tuple(
        getattr(parent.children[len(done) - 1], "value", "")
        if parent.is_mapping and len(done) % 2
        else len(done)
        for parent, done in stack
    )


def _build_mapping(
    branch: Branch, values: list[Any], stack: _Stack, duplicates: list[Path]
) -> dict[str, Any]:
    """Keys are kept as they are written, so `on` and `8080` are text."""
    try:
        keys = [key.value for key in branch.children[::2]]
    except AttributeError:
        message = "a key must be plain text (a value that starts with { or [ may need quotes)"
        raise _make_error(message, branch) from None
    mapping = dict(zip(keys, values[1::2], strict=True))
    if len(mapping) < len(keys):
        path = _get_current_path(stack)
        seen: set[str] = set()
        for key in keys:
            if key in seen:
                duplicates.append((*path, key))
            seen.add(key)
    if "<<" in mapping:
        merged = mapping.pop("<<")
        for source in merged if isinstance(merged, list) else [merged]:
            if not isinstance(source, dict):
                raise _make_error("<< can only merge mappings", branch)
            for key, value in source.items():
                mapping.setdefault(key, value)
    return mapping


class _Anchors:
    """The anchors read so far, and a count of the characters that their aliases add."""

    def __init__(self) -> None:
        self.values: dict[str, tuple[Any, Path]] = {}
        self.places: dict[int, Path] = {}
        self.aliased = 0

    def expand(self, alias: Any, depth: int) -> Any:
        if alias.anchor not in self.values:
            raise _make_error(f"the alias *{alias.anchor[:60]} has no anchor before it", alias)
        anchored, self.places[alias.start_mark.index] = self.values[alias.anchor]
        level = [anchored]
        while level:
            self.aliased += sum(max(_MIN_VALUE_LENGTH, len(v) if isinstance(v, str) else 0) for v in level)
            if self.aliased > MAX_ALIASED:
                raise LimitExceeded("the file's aliases expand to more than 1 MB")
            if depth > MAX_DEPTH:
                raise LimitExceeded(f"the file's aliases nest it more than {MAX_DEPTH} levels deep")
            depth += 1
            level = [
                child
                for value in level
                if isinstance(value, dict | list)
                for child in ((*value, *value.values()) if isinstance(value, dict) else value)
            ]
        return anchored
