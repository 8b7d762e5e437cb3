"""List small mechanical changes to Rust source: operators, bounds, constants, calls and statements.

The source should be formatted, because the spaces around `<` or `-` are what tell an operator from a
generic's bracket or a sign. Types are not known here, so some mutants don't compile.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from truegym.core.text import clip
from truegym.envs.rust_common.syntax.outline import Item, find_functions, parse_items
from truegym.envs.rust_common.syntax.tokens import (
    Edit,
    Token,
    Tokens,
    get_source,
    parse,
    split,
    to_texts,
    walk,
)

_OPERATORS = {
    "+": "-",
    "-": "+",
    "*": "+ /",
    "/": "* %",
    "%": "/",
    "&": "|",
    "<<": ">>",
    ">>": "<<",
    "+=": "-= =",
    "-=": "+= =",
    "*=": "+= =",
    "/=": "%=",
    "&=": "|=",
    ">>=": "<<=",
    "<": "<= >",
    "<=": "< ==",
    ">": ">= <",
    ">=": "> ==",
    "==": "!= <= >=",
    "!=": "== < >",
    "&&": "||",
    "||": "&&",
}
# Each word of a group is easily written for the others.
_CONFUSABLE = """
    true false, break continue, min max, first last, first_mut last_mut, first_entry last_entry, front back,
    push_front push_back, pop_front pop_back, pop_first pop_last, any all, take skip, take_while skip_while,
    is_some is_none, is_ok is_err, find rfind, position rposition, split_once rsplit_once,
    strip_prefix strip_suffix, contains starts_with ends_with, trim trim_start trim_end,
    trim_matches trim_start_matches trim_end_matches, to_ascii_uppercase to_ascii_lowercase, sum product,
    chunks chunks_exact windows, rem_euclid wrapping_rem, div_euclid wrapping_div,
    wrapping_add wrapping_sub, saturating_add saturating_sub, checked_add checked_sub,
    checked_div checked_rem, Less Greater
"""
_GROUPS = [group.split() for group in _CONFUSABLE.split(",")]
# The code around these calls needs the type that they return.
_CONVERSIONS = re.compile(
    r"(to|into|as|is|ok|unwrap|borrow|checked)(_.*)?|iter.*|len|count|collect|chars|next|get.*|parse|sum|"
    r"entry|expect|enumerate|zip|lock|contains|(push|pop|split|strip).*|last|first|insert|extend|then_some"
)
_KEYWORDS = {"if", "in", "let", "match", "move", "mut", "return", "while", "else", "break"}
_BLOCK_STATEMENTS = ("if", "for", "while", "match", "loop")
_INTEGER_TYPE = re.compile(r"[iu](8|16|32|64|128|size)")
_MAX_QUOTED = 32


class Mutation(NamedTuple):
    """One change. Its name, such as `12:19 < ~> <=`, gives the line and column, the old text and the new."""

    name: str
    edit: Edit

    def apply(self, source: str) -> str:
        start, end, text = self.edit
        return source[:start] + text + source[end:]


def list_mutations(source: str) -> list[Mutation]:
    """List the changes to the bodies of functions and to constants. No two give the same program."""
    items = parse_items(parse(source))
    constants = [item for top in items for item in (top, *top.members) if item.kind == "const"]
    values = [value for item in constants for value in split(item.tokens[:-1], "=")[1:]]
    bodies = [(function.body,) for function in find_functions(items) if function.body]
    levels = [level for body in bodies for level in walk(body)]
    levels += [level for value in values for level in list(walk(value))[1:]]
    edits = [edit for level in levels for change in _CHANGES for edit in change(source, level)]
    edits += [edit for level in levels for token in level for edit in _drop_statements(token)]
    found = [Mutation(_write_name(source, edit), edit) for edit in edits]
    found += [mutation for item in constants for mutation in _shift_constant(source, item, levels)]
    found.sort(key=lambda mutation: mutation.edit)
    return list({mutation.apply(source): mutation for mutation in found}.values())


def list_slips(source: str) -> list[Mutation]:
    """List only the changes of one operator or one word for another."""
    bodies = [(function.body,) for function in find_functions(parse_items(parse(source))) if function.body]
    levels = [level for body in bodies for level in walk(body)]
    edits = [
        edit for level in levels for swap in (_swap_operators, _swap_words) for edit in swap(source, level)
    ]
    return [Mutation(_write_name(source, edit), edit) for edit in edits]


def _write_name(source: str, edit: Edit) -> str:
    start, end, text = edit
    line, column = source.count("\n", 0, start) + 1, start - source.rfind("\n", 0, start)
    old, new = (clip(" ".join(part.split()), _MAX_QUOTED) for part in (source[start:end], text))
    return f"{line}:{column} {old} ~> {new}".strip()


def _follows_operand(level: Tokens, index: int) -> bool:
    if index == 0:
        return False
    before = level[index - 1]
    return before.text == "?" or (before.kind != "sign" and before.text not in {*_KEYWORDS, "{"})


def _swap_operators(source: str, level: Tokens) -> Iterator[Edit]:
    for index, token in enumerate(level):
        if token.kind == "sign" and source[token.start - 1].isspace() and _follows_operand(level, index):
            # The tokenizer leaves an operator such as `+=` in two parts.
            operator = source[token.start : token.start + 4].split()[0]
            for other in _OPERATORS.get(operator, "").split():
                yield token.start, token.start + len(operator), other


def _move_bounds(source: str, level: Tokens) -> Iterator[Edit]:
    for token, after in pairwise(level):
        if token.text in ("..", "..=") and token.end == after.start and after.text != ",":
            yield token.start, token.end, "..=" if token.text == ".." else ".."


def _change_literals(source: str, level: Tokens) -> Iterator[Edit]:
    for index, token in enumerate(level):
        if token.kind == "number" and token.text.isdecimal():
            number, is_field = int(token.text), index and level[index - 1].text == "."
            others = [abs(number - 1)] if is_field or not number else [number - 1, number + 1]
            yield from ((token.start, token.end, str(other)) for other in others)
        elif token.kind == "char" and token.text[0] == "'":
            yield token.start, token.end, "'§'"
        elif token.kind == "string" and not source.endswith("expect(", 0, token.start):
            yield token.start, token.end, token.text.replace('"', '"§', 1)


def _swap_words(source: str, level: Tokens) -> Iterator[Edit]:
    """Replace a method by its counterpart, `true` by `false`, and the like."""
    for index, token in enumerate(level):
        is_named = index and level[index - 1].text in (".", "::")
        if is_named or token.text in ("true", "false", "break", "continue"):
            others = (word for group in _GROUPS if token.text in group for word in group)
            yield from ((token.start, token.end, other) for other in others if other != token.text)


def _drop_signs(source: str, level: Tokens) -> Iterator[Edit]:
    for index, token in enumerate(level):
        if token.text in ("!", "-") and not _follows_operand(level, index):
            yield token.start, token.end, ""


def _drop_calls(source: str, level: Tokens) -> Iterator[Edit]:
    for dot, name, arguments in zip(level, level[1:], level[2:], strict=False):
        if dot.text == "." and arguments.text == "(" and not _CONVERSIONS.fullmatch(name.text):
            yield dot.start, arguments.end, ""


def _force_conditions(source: str, level: Tokens) -> Iterator[Edit]:
    """Make the condition of an `if` or a guard constant, and drop each part of one that has several."""
    texts = to_texts(level)
    for index, keyword in enumerate(texts):
        if keyword not in ("if", "while") or texts[index + 1 : index + 2] == ["let"]:
            continue
        end = next((at for at in range(index + 2, len(level)) if texts[at] in ("{", "=>")), index)
        if not (condition := level[index + 1 : end]):
            continue
        for value in ("true", "false") if keyword == "if" else ():
            yield condition[0].start, condition[-1].end, value
        operator, neutral = ("||", "false") if "||" in to_texts(condition) else ("&&", "true")
        if len(parts := split(condition, operator)) > 1:
            yield from ((part[0].start, part[-1].end, neutral) for part in parts if part)


def _drop_statements(block: Token) -> Iterator[Edit]:
    """A `let` stays, since the code after it needs its names."""
    tokens, start = block.inside, 0
    if block.text != "{" or "=>" in to_texts(tokens):
        return
    for index, token in enumerate(tokens):
        first, is_last = tokens[start].text, index + 1 == len(tokens)
        goes_on = not is_last and tokens[index + 1].text in ("else", "=", ".", ";")
        if token.text == ";" or (token.text == "{" and first in _BLOCK_STATEMENTS and not goes_on):
            if first not in ("let", "use"):
                yield tokens[start].start, token.end, ""
            start = index + 1


def _shift_constant(source: str, item: Item, levels: list[Tokens]) -> Iterator[Mutation]:
    """Move an integer constant by one: everywhere, and at each use if it has several."""
    texts = to_texts(item.tokens)
    if "=" not in texts or not _INTEGER_TYPE.fullmatch(kind := texts[texts.index("=") - 1]):
        return
    value = get_source(source, item.tokens[texts.index("=") + 1 : -1])
    uses = [token for level in levels for token in level if token.text == item.name]
    for shift in (" + 1",) if kind[0] == "u" and value == "0" else (" + 1", " - 1"):
        end = item.tokens[-1].start
        yield Mutation(f"const {item.name}{shift}", (end, end, shift))
        for use in uses if len(uses) > 1 else ():
            edit = (use.start, use.end, f"({item.name}{shift})")
            yield Mutation(_write_name(source, edit), edit)


_CHANGES = (
    _swap_operators,
    _move_bounds,
    _change_literals,
    _swap_words,
    _drop_signs,
    _drop_calls,
    _force_conditions,
)
