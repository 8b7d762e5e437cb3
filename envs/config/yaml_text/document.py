"""One pass over libyaml's events gives a file's values and where each of them is written."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import yaml
from yaml.cyaml import CParser  # type: ignore[attr-defined]

from truegym.envs.config.yaml_text.dialects import CORE, KUBECTL, MAY_BE_TYPED, Dialect
from truegym.envs.config.yaml_text.paths import ABSENT, MAX_DEPTH, Path, get, identical

MAX_BYTES = 1024 * 1024
MAX_ALIASED = 1_000_000
"""What aliases may add to a file, in characters; a value counts as 20 at least."""
_VALUE_WEIGHT = 20
_TOO_DEEP = f"the file is nested more than {MAX_DEPTH} levels deep"
_TYPED_TAGS: dict[str, tuple[type, ...]] = {
    "tag:yaml.org,2002:int": (int,),
    "tag:yaml.org,2002:float": (int, float),
    "tag:yaml.org,2002:bool": (bool,),
    "tag:yaml.org,2002:null": (type(None),),
}

Node = Any
"""A `Branch`, or libyaml's own event for a scalar or an alias: wrapping those would double a step's time."""


class PastLimit(Exception):
    """The text is too large, too deep, or expands too far."""


class Branch:
    """A mapping, whose children are its keys and values in turn, or a list."""

    __slots__ = ("children", "closing", "is_mapping", "opening", "start_mark")

    def __init__(self, opening: Any, is_mapping: bool) -> None:
        self.opening = opening
        self.start_mark = opening.start_mark
        self.is_mapping = is_mapping
        self.children: list[Node] = []
        self.closing: Any = None

    def positions(self, key: str | int) -> list[int]:
        """Where among the children the value for `key` is: nowhere, once, or more if the key repeats."""
        children = self.children
        if self.is_mapping:
            return [
                at + 1 for at in range(0, len(children), 2) if getattr(children[at], "value", None) == key
            ]
        return [key] if isinstance(key, int) and key < len(children) else []

    def trail(self, path: Path) -> list[tuple["Branch", int]]:
        """Each parent along `path` with the child's position in it, as far as the path is written out."""
        steps = []
        node: Node = self
        for key in path:
            if not isinstance(node, Branch) or not (positions := node.positions(key)):
                break
            steps.append((node, positions[-1]))
            node = node.children[positions[-1]]
        return steps

    def find(self, path: Path) -> Node | None:
        """The node written at `path`; None if it is absent or arrives through an alias."""
        steps = self.trail(path)
        return steps[-1][0].children[steps[-1][1]] if steps and len(steps) == len(path) else None


@dataclass(frozen=True, slots=True)
class SyntaxProblem:
    message: str
    line: int


class Patch(NamedTuple):
    """A scalar on one line, written over another. Its span is in the text that was last parsed."""

    start: int
    end: int
    written: str
    spelling: str


@dataclass(frozen=True)
class Document:
    """A text and, if it parses, its values. Nothing here is changed once it is made."""

    text: str
    dialect: Dialect
    data: list[Any]
    """One value for each document of the file that is not empty."""
    # The nodes of the text that was last parsed. Patches leave its structure and its line numbers true.
    outline: Branch
    duplicates: tuple[Path, ...] = ()
    problem: SyntaxProblem | None = None
    aliased: int = 0
    parsed_text: str = ""
    patches: Mapping[Path, Patch] = field(default_factory=dict)
    # Where each alias's anchor is, by the alias's position in the text.
    anchors: Mapping[int, Path] = field(default_factory=dict)

    @cached_property
    def root(self) -> Branch:
        """The nodes, with their exact places in `text`."""
        return self.reread(self.text).outline if self.patches else self.outline

    def trail(self, path: Path) -> list[tuple[Branch, int]]:
        return self.root.trail(path)

    def node(self, path: Path) -> Node | None:
        return self.root.find(path)

    def line(self, path: Path) -> int:
        steps = self.outline.trail(path)
        if not steps:
            return 1
        parent, position = steps[-1]
        return int(parent.children[position - parent.is_mapping].start_mark.line) + 1

    def source(self, path: Path) -> Path:
        """Where a value that arrives through aliases or merge keys is written. Any other is at `path`."""
        source = self._written(path) if self.aliased else path
        return source if source is path or identical(get(self.data, source), get(self.data, path)) else path

    def _written(self, path: Path) -> Path:
        for _ in range(MAX_DEPTH):
            steps = self.outline.trail(path)
            node, rest = steps[-1][0].children[steps[-1][1]] if steps else None, path[len(steps) :]
            if isinstance(node, Branch) and rest and (merges := node.positions("<<")):
                merged = node.children[merges[-1]]
                aliases = merged.children if isinstance(merged, Branch) else [merged]
                homes = (self._anchor(alias) for alias in aliases)
                home = next((at for at in homes if at and get(self.data, (*at, rest[0])) is not ABSENT), None)
            else:
                # A whole section in the wrong place is the alias's mistake, not the anchor's.
                home = (
                    self._anchor(node) if rest or not isinstance(get(self.data, path), dict | list) else None
                )
            if home is None:
                break
            path = (*home, *rest)
        return path

    def _anchor(self, node: Node) -> Path | None:
        is_alias = isinstance(node, yaml.AliasEvent)
        return self.anchors[node.start_mark.index] if is_alias else None

    def path_on(self, line: int) -> Path:
        """The outermost entry that starts on that line, or else the innermost that runs over it."""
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

    def spelling(self, path: Path) -> str | None:
        """A scalar's characters, whatever they were read as: `3.10` where the value is 3.1."""
        patch = self.patches.get(path)
        return patch.spelling if patch else getattr(self.outline.find(path), "value", None)

    def patched(self, path: Path, patch: Patch, data: list[Any]) -> "Document":
        """The commonest edit, without parsing again, which would be most of its step's time."""
        parsed, patches = self.parsed_text or self.text, {**self.patches, path: patch}
        pieces: list[str] = []
        done = 0
        for start, end, written, _ in sorted(patches.values()):
            pieces += parsed[done:start], written
            done = end
        text = _within_limit("".join(pieces) + parsed[done:])
        return Document(text, self.dialect, data, self.outline, self.duplicates, None, 0, parsed, patches)

    def reread(self, text: str) -> "Document":
        return parse(text, self.dialect)


def _within_limit(text: str) -> str:
    if len(text) > MAX_BYTES or (not text.isascii() and len(text.encode(errors="replace")) > MAX_BYTES):
        raise PastLimit("the file is larger than 1 MB")
    return text


def parse(text: str, dialect: Dialect) -> Document:
    """Never raises for bad YAML, which is a document with a `problem`; only for `PastLimit`."""
    try:
        return _read(_within_limit(text), dialect)
    except yaml.MarkedYAMLError as error:
        # libyaml reads ahead, and so may meet a limit of its own first.
        if re.search("maximum nesting", f"{error.problem} {error.context}"):
            raise PastLimit(_TOO_DEEP) from None
        problem = _described(error)
    except (yaml.YAMLError, UnicodeEncodeError):
        unprintable = yaml.reader.Reader.NON_PRINTABLE.search(text)
        line = text.count("\n", 0, unprintable.start() if unprintable else 0) + 1
        problem = SyntaxProblem("a control character, which YAML does not allow", line)
    return Document(text, dialect, [], Branch(yaml.StreamStartEvent(), False), problem=problem)


def _described(error: yaml.MarkedYAMLError) -> SyntaxProblem:
    line = error.problem_mark.line + 1 if error.problem_mark else 1
    message = str(error.problem)
    if error.context and error.context_mark:
        message += f", {error.context} that starts on line {error.context_mark.line + 1}"
    return SyntaxProblem(message, line)


def _read(text: str, dialect: Dialect) -> Document:
    # The hot loop of every step, hence its locals. It does not recurse, so no nesting can overflow a stack.
    scalar, alias = yaml.ScalarEvent, yaml.AliasEvent
    mapping_start, list_start = yaml.MappingStartEvent, yaml.SequenceStartEvent
    mapping_end, list_end = yaml.MappingEndEvent, yaml.SequenceEndEvent
    branch = root = Branch(yaml.StreamStartEvent(), False)
    children = branch.children
    values: list[Any] = []
    stack: list[tuple[Branch, list[Any]]] = []
    anchors = _Anchors()
    duplicates: list[Path] = []
    events: Iterator[Node] = iter(CParser(text).get_event, None)
    for event in events:
        kind = type(event)
        if kind is scalar:
            value = event.value
            if event.tag is not None:
                value = _tagged(event)
            elif not event.style and value[:1] in MAY_BE_TYPED:
                value = dialect(value)
            if event.anchor is not None:
                anchors.values[event.anchor] = value, _path([*stack, (branch, values)])
            if stack or value is not None:
                children.append(event)
                values.append(value)
        elif kind is mapping_start or kind is list_start:
            stack.append((branch, values))
            if len(stack) > MAX_DEPTH:
                raise PastLimit(_TOO_DEEP)
            branch = Branch(event, kind is mapping_start)
            children.append(branch)
            children, values = branch.children, []
        elif kind is mapping_end or kind is list_end:
            branch.closing = event
            value = _mapping(branch, values, stack, duplicates) if kind is mapping_end else values
            if branch.opening.anchor is not None:
                anchors.values[branch.opening.anchor] = value, _path(stack)
            branch, values = stack.pop()
            children = branch.children
            values.append(value)
        elif kind is alias:
            children.append(event)
            values.append(anchors.expand(event, len(stack)))
    return Document(
        text, dialect, values, root, tuple(duplicates), None, anchors.aliased, anchors=anchors.places
    )


def _tagged(scalar: Any) -> Any:
    """A tag of some tool's own leaves its scalar as text."""
    if scalar.tag not in _TYPED_TAGS:
        return CORE(scalar.value) if scalar.tag == "!reset" else scalar.value
    value = KUBECTL(scalar.value)
    if type(value) not in _TYPED_TAGS[scalar.tag]:
        problem = f"the value does not fit its tag !!{scalar.tag.rpartition(':')[2]}"
        raise yaml.MarkedYAMLError(problem=problem, problem_mark=scalar.start_mark)
    return value


def _path(stack: list[tuple[Branch, list[Any]]]) -> Path:
    """The path of the value that is being read."""
    return tuple(
        getattr(parent.children[len(done) - 1], "value", "")
        if parent.is_mapping and len(done) % 2
        else len(done)
        for parent, done in stack
    )


def _mapping(
    branch: Branch, values: list[Any], stack: list[tuple[Branch, list[Any]]], duplicates: list[Path]
) -> dict[str, Any]:
    """Keys are kept as they are spelt, so `on` and `8080` are text."""
    try:
        keys = [key.value for key in branch.children[::2]]
    except AttributeError:
        message = "a key must be plain text (a value that starts with { or [ may need quotes)"
        raise yaml.MarkedYAMLError(problem=message, problem_mark=branch.start_mark) from None
    mapping = dict(zip(keys, values[1::2], strict=True))
    if len(mapping) < len(keys):
        path = _path(stack)
        seen: set[str] = set()
        for key in keys:
            if key in seen:
                duplicates.append((*path, key))
            seen.add(key)
    if "<<" in mapping:
        merged = mapping.pop("<<")
        for source in merged if isinstance(merged, list) else [merged]:
            if not isinstance(source, dict):
                raise yaml.MarkedYAMLError(
                    problem="<< can only merge mappings", problem_mark=branch.start_mark
                )
            for key, value in source.items():
                mapping.setdefault(key, value)
    return mapping


class _Anchors:
    """The anchors met so far, and an account of how much their aliases add."""

    def __init__(self) -> None:
        self.values: dict[str, tuple[Any, Path]] = {}
        self.places: dict[int, Path] = {}
        self.aliased = 0

    def expand(self, alias: Any, depth: int) -> Any:
        if alias.anchor not in self.values:
            problem = f"the alias *{alias.anchor[:60]} has no anchor before it"
            raise yaml.MarkedYAMLError(problem=problem, problem_mark=alias.start_mark)
        anchored, self.places[alias.start_mark.index] = self.values[alias.anchor]
        level = [anchored]
        while level:
            self.aliased += sum(max(_VALUE_WEIGHT, len(v) if isinstance(v, str) else 0) for v in level)
            if self.aliased > MAX_ALIASED:
                raise PastLimit("the file's aliases expand to more than 1 MB")
            if depth > MAX_DEPTH:
                raise PastLimit(f"the file's aliases nest it more than {MAX_DEPTH} levels deep")
            depth += 1
            level = [
                child
                for value in level
                if isinstance(value, dict | list)
                for child in ((*value, *value.values()) if isinstance(value, dict) else value)
            ]
        return anchored
