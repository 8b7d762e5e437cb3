"""Turn what a model sent into a crate: no fence, and with the parts of the header that it left out."""

import re
from dataclasses import dataclass
from functools import lru_cache

from truegym.envs.rust import lints
from truegym.envs.rust.outline import TYPE_KINDS, Item, functions, items
from truegym.envs.rust.tokens import Unbalanced, parse, spelling, texts, words

_FENCED = re.compile(
    r"^ {0,8}(`{3,9}+|~{3,9}+)[ \t]*+(\w*+)[^\n`]*+\n(.*?)(?:^ {0,8}\1|\1\s*+\Z|\Z)", re.M | re.S
)
_ONE_LINE_FENCE = re.compile(r"```(?:rust\b|rs\b)?(.*)```")
_PLACEHOLDERS = {"todo", "unimplemented"}


@dataclass(frozen=True, slots=True)
class Submission:
    """`code` starts the crate, so the compiler's line numbers are the model's own."""

    code: str
    # The header's items that the code relies on and doesn't have.
    supplement: str = ""
    # Nothing is appended to code whose brackets or quotes are open: it would swallow the tests.
    balanced: bool = True
    has_main: bool = False
    has_impl: bool = False
    # The warnings that its macros count as.
    unread: int = 0


def unfenced(text: str) -> str:
    """The code in `text`, which may be a Markdown fence among prose."""
    text = text.removeprefix("\ufeff").replace("\r\n", "\n")
    if one_line := _ONE_LINE_FENCE.fullmatch(text.strip()):
        return one_line[1]
    blocks = [block for block in _FENCED.finditer(text) if block[2].lower() in ("rust", "rs", "")]
    if not blocks or _inside_code(text[: blocks[0].start()]):
        return text
    return max(blocks, key=lambda block: (bool(block[2]), len(block[3])))[3]


def _inside_code(before: str) -> bool:
    """Whether a fence after this text is part of a program: in one of its comments or strings."""
    try:
        parse(before)
    except Unbalanced:
        return bool(re.match(r"\s*(/[/*]|#!?\[|(pub|fn|use|const|struct|enum|impl) )", before))
    return False


@lru_cache(maxsize=256)
def closed(header: str) -> str:
    """The header as whole items: a signature that lacks its body gets `todo!()`."""
    try:
        found = items(parse(header))
    except Unbalanced as error:
        return f"{header.rstrip()}\n    todo!()\n{error.missing}\n" if error.missing else header
    for item in reversed(found):
        if item.kind == "fn" and not item.body:
            end = item.tokens[-2].end if item.tokens[-1].text == ";" else item.end
            header = f"{header[:end]} {{\n    todo!()\n}}{header[item.end :]}"
    return header


@lru_cache(maxsize=256)
def _header_items(header: str) -> list[Item]:
    try:
        return items(parse(header))
    except Unbalanced:
        return []


def assemble(text: str, header: str, called: frozenset[str]) -> Submission:
    """`text` as a crate. `called` holds the names that the tests use."""
    header = closed(header)
    code = _as_items(unfenced(text), header)
    if code.startswith("#!") and not code.startswith("#!["):
        code = " " + code  # rustc would skip a shebang line that our own reading counts
    try:
        tokens = parse(code)
    except Unbalanced:
        return Submission(code, balanced=False)
    own = items(tokens)
    mentioned = set(words(tokens))
    return Submission(
        lints.without_steering(code, tokens),
        _supplement(own, mentioned | called, header),
        has_main=any(item.kind == "fn" and item.name == "main" for item in own),
        has_impl="impl" in mentioned,
        unread=lints.unread(tokens),
    )


def _as_items(code: str, header: str) -> str:
    """`code`, under the header's last signature if it is only that function's body."""
    unwritten = [item for item in _header_items(header) if item.kind == "fn" and _is_unwritten(item)]
    if not unwritten or re.search(rf"\bfn\s+{unwritten[-1].name}\b", re.sub(r"//.*", "", code)):
        return code
    head = spelling(header, unwritten[-1].tokens[:-1])
    head = " ".join(re.sub(r"//.*", "", head).split())
    try:
        own = items(parse(code))
    except Unbalanced:
        # A completion model goes on from the open brace, and closes it.
        completed = f"{head} {{ {code}"
        try:
            parse(completed)
        except Unbalanced:
            return code
        return completed
    is_body = any(not item.kind and texts(item.tokens) != [";"] for item in own)
    return f"{head} {{ {code}\n}}" if is_body else code


def _is_unwritten(item: Item) -> bool:
    bodies = [function.body.inside for function in functions([item]) if function.body]
    return any(not body or _PLACEHOLDERS.intersection(words(body)) for body in bodies)


def _subjects(block: Item) -> frozenset[str]:
    """The trait and the type that an `impl` block is about."""
    return frozenset(word for word in words(block.tokens[:-1]) if word[0].isupper() and len(word) > 1)


def _supplement(own: list[Item], needed: set[str], header: str) -> str:
    given = _header_items(header)
    defined = {item.name for item in own}
    implemented = {_subjects(item) for item in own if item.kind == "impl"}
    imported = {word for item in own if item.kind == "use" for word in words(item.tokens)}
    # Code that brings the header's types along, but not its `Result`, means the standard one.
    if any(item.kind in TYPE_KINDS and item.name in defined for item in given):
        imported.add("Result")
    spare = [
        item
        for item in given
        if (_subjects(item) not in implemented if item.kind == "impl" else item.name)
        and item.name not in defined | imported | {"main"}
        and not _is_unwritten(item)
    ]
    added: list[Item] = []
    while True:
        types = {item.name for item in added if item.kind in TYPE_KINDS}
        wanted = [
            item
            for item in spare
            if (_subjects(item) & types and not _subjects(item) & defined) or item.name in needed
        ]
        if not wanted:
            break
        added += wanted
        spare = [item for item in spare if item not in wanted]
        needed.update(word for item in wanted for word in words(item.tokens))
    return "\n".join([*(item.text(header) for item in added), _imports(own, given, header)])


def _imports(own: list[Item], given: list[Item], header: str) -> str:
    """The header's imports, behind a glob so that they yield to the submission's own."""
    have = [words(item.tokens) for item in own if item.kind == "use"]
    lines = [
        "pub(crate) " + spelling(header, item.tokens[texts(item.tokens).index("use") :])
        for item in given
        if item.kind == "use" and words(item.tokens) not in have and {"std", "core"} & {*words(item.tokens)}
    ]
    return f"mod header_imports {{ {' '.join(lines)} }}\nuse header_imports::*;" if lines else ""
