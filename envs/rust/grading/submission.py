"""Turn a model's reply into a crate: extract its code, and add the parts of the header that it left out."""

import re

from truegym.core.llm.fences import split_blocks, unwrap
from truegym.core.tasks.cache import MIB, cache_by_bytes
from truegym.envs.rust.build import lints
from truegym.envs.rust.build.compiler import Submission
from truegym.envs.rust_common.syntax.outline import TYPE_KINDS, Item, find_functions, parse_items
from truegym.envs.rust_common.syntax.tokens import (
    Unbalanced,
    get_source,
    list_words,
    parse,
    to_texts,
    try_parse,
)

_STARTS_AS_CODE = re.compile(r"\s*(/[/*]|#!?\[|(pub|fn|use|const|struct|enum|impl) )")
# A deeper fence is more likely part of a string in the program.
_MAX_FENCE_INDENT = 8
_PLACEHOLDERS = {"todo", "unimplemented"}


def extract_code(text: str) -> str:
    """Return the longest Rust block in `text`, or else the longest unlabelled one, or else all of it."""
    text = text.removeprefix("\ufeff")
    if "\n" not in text.strip() and (code := unwrap(text, ("rust", "rs"))) is not None:
        return code
    blocks = list(split_blocks(text, _MAX_FENCE_INDENT))
    languages = [block.language and re.split(r"\W", block.language)[0] for block in blocks]
    rust = [index for index, language in enumerate(languages) if language in ("rust", "rs", "")]
    before = "\n".join(block.text for block in blocks[: min(rust, default=0)])
    # A fence inside a program's comment or string is part of the program.
    if not rust or (_STARTS_AS_CODE.match(blocks[0].text) and try_parse(before) is None):
        return text.replace("\r\n", "\n")
    return blocks[max(rust, key=lambda index: (bool(languages[index]), len(blocks[index].text)))].text


@cache_by_bytes(4 * MIB)
def complete_header(header: str) -> str:
    """Give `todo!()` to each signature that lacks a body, so that the header consists of whole items."""
    try:
        found = parse_items(parse(header))
    except Unbalanced as error:
        return f"{header.rstrip()}\n    todo!()\n{error.missing}\n" if error.missing else header
    for item in reversed(found):
        if item.kind == "fn" and not item.body:
            end = item.tokens[-2].end if item.tokens[-1].text == ";" else item.end
            header = f"{header[:end]} {{\n    todo!()\n}}{header[item.end :]}"
    return header


@cache_by_bytes(16 * MIB)
def _parse_header(header: str) -> list[Item]:
    return parse_items(try_parse(header) or ())


def assemble(text: str, header: str, test_names: frozenset[str] = frozenset()) -> Submission:
    """Make a submission of `text`. `test_names` holds the names that the tests use."""
    header = complete_header(header)
    given = _parse_header(header)
    code = _wrap_body(extract_code(text), given, header)
    if code.startswith("#!") and not code.startswith("#!["):
        code = " " + code  # rustc would skip a shebang line, and our tokenizer doesn't.
    if (tokens := try_parse(code)) is None:
        return Submission(code, balanced=False)
    own = parse_items(tokens)
    mentioned = set(list_words(tokens))
    return Submission(
        lints.blank_lint_attributes(code, tokens),
        _build_supplement(own, given, header, mentioned | test_names),
        has_main=any(item.kind == "fn" and item.name == "main" for item in own),
        has_impl="impl" in mentioned,
        macro_warnings=lints.count_macro_warnings(tokens),
    )


def _wrap_body(code: str, given: list[Item], header: str) -> str:
    """If `code` is only the body of the header's last unwritten function, put the signature around it."""
    unwritten = [item for item in given if item.kind == "fn" and _is_unwritten(item)]
    if not unwritten or re.search(rf"\bfn\s+{unwritten[-1].name}\b", re.sub(r"//.*", "", code)):
        return code
    head = get_source(header, unwritten[-1].tokens[:-1])
    head = " ".join(re.sub(r"//.*", "", head).split())
    if (tokens := try_parse(code)) is None:
        # A completion model continues from the open brace, and closes it.
        completed = f"{head} {{ {code}"
        return completed if try_parse(completed) else code
    is_body = any(not item.kind and to_texts(item.tokens) != [";"] for item in parse_items(tokens))
    return f"{head} {{ {code}\n}}" if is_body else code


def is_only_signatures(header: str) -> bool:
    """Whether the header has functions, none of which is written."""
    functions = list(find_functions(_parse_header(complete_header(header))))
    return bool(functions) and all(
        function.body and set(list_words(function.body.inside)) <= _PLACEHOLDERS for function in functions
    )


def _is_unwritten(item: Item) -> bool:
    bodies = [function.body.inside for function in find_functions([item]) if function.body]
    return any(not body or _PLACEHOLDERS.intersection(list_words(body)) for body in bodies)


def _get_impl_names(block: Item) -> frozenset[str]:
    """Return the names of the trait and the type in the head of an `impl` block."""
    return frozenset(word for word in list_words(block.tokens[:-1]) if word[0].isupper() and len(word) > 1)


def _build_supplement(own: list[Item], given: list[Item], header: str, needed: set[str]) -> str:
    """Return the header's items that are `needed`, directly or by each other, and that the code lacks."""
    defined = {item.name for item in own}
    implemented = {_get_impl_names(item) for item in own if item.kind == "impl"}
    imported = {word for item in own if item.kind == "use" for word in list_words(item.tokens)}
    # Code that repeats the header's types but not its `Result` alias means the standard `Result`.
    if any(item.kind in TYPE_KINDS and item.name in defined for item in given):
        imported.add("Result")
    spare = [
        item
        for item in given
        if (_get_impl_names(item) not in implemented if item.kind == "impl" else item.name)
        and item.name not in defined | imported | {"main"}
        and not _is_unwritten(item)
    ]
    added: list[Item] = []
    while True:
        types = {item.name for item in added if item.kind in TYPE_KINDS}
        wanted = [
            item
            for item in spare
            if (_get_impl_names(item) & types and not _get_impl_names(item) & defined) or item.name in needed
        ]
        if not wanted:
            break
        added += wanted
        spare = [item for item in spare if item not in wanted]
        needed.update(word for item in wanted for word in list_words(item.tokens))
    return "\n".join([*(item.get_source(header) for item in added), _build_imports(own, given, header)])


def _build_imports(own: list[Item], given: list[Item], header: str) -> str:
    """Re-export the header's imports through a glob, so that the submission's own names take priority."""
    have = [list_words(item.tokens) for item in own if item.kind == "use"]
    wanted = [item.tokens for item in given if item.kind == "use" and list_words(item.tokens) not in have]
    standard = [tokens for tokens in wanted if {"std", "core"} & {*list_words(tokens)}]
    lines = ["pub(crate) " + get_source(header, use[to_texts(use).index("use") :]) for use in standard]
    return f"mod header_imports {{ {' '.join(lines)} }}\nuse header_imports::*;" if lines else ""
