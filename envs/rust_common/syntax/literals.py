"""Parse a Rust literal, or what `{:?}` printed, into a value that Python can compare.

The two notations are nearly the same, so one parser reads both. An assertion's expected value can
therefore stay outside the sandbox: it is never compiled.
"""

import re
import struct
from typing import Any, NamedTuple

from truegym.envs.rust_common.syntax.tokens import Token, Tokens, skip_generics, split, to_texts, try_parse

_MAX_REPEAT = 100_000
_INTEGER = re.compile(r"(0x[0-9a-fA-F]+|0o[0-7]+|0b[01]+|[0-9]+)(?:[iu](?:8|16|32|64|128|size))?")
_ESCAPE = re.compile(r"\\(?:u\{([0-9a-fA-F_]+)\}|x([0-9a-fA-F]{2})|\n\s*|(.))")
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t", "0": "\0", None: ""}
# Methods that change a literal's type but not how it prints.
_CONVERSIONS = {"to_string": {"str"}, "into": {"str"}, "to_owned": {"str", "list"}, "to_vec": {"list"}}
_CONTAINERS = {"String": "str", "Vec": "list", "VecDeque": "list"}
_CONTAINERS |= dict.fromkeys(("HashMap", "BTreeMap", "HashSet", "BTreeSet"), "unordered")
_STANDARD_NAMES = {"Some", "None", "Ok", "Err"}


class Value(NamedTuple):
    """`kind` is int, float, bool, char, str, list, tuple, unordered, or the name of a variant or struct."""

    kind: str
    content: Any


class _NotALiteral(ValueError):
    pass


def parse_literal(tokens: Tokens) -> Value | None:
    """Return the value of an expression, or None if it would have to be computed."""
    try:
        return _parse_value(tokens)
    except (ValueError, RecursionError, OverflowError):
        return None


def parse_debug(text: str) -> Value:
    """Parse what `{:?}` printed. Text in no known notation is equal only to the same text."""
    return parse_literal(try_parse(text) or ()) or Value("text", text)


def is_standard(value: Value) -> bool:
    """Whether the value consists only of standard library types, all of which implement `Debug`."""
    if value.kind[0].isupper() and value.kind not in _STANDARD_NAMES:
        return False
    return not isinstance(value.content, tuple | frozenset) or all(map(is_standard, value.content))


def as_f32(value: Value) -> Value:
    """Round each float in the value to single precision."""
    if value.kind == "float" and abs(value.content) < 3.4e38:
        return Value("float", struct.unpack("f", struct.pack("f", value.content))[0])
    if isinstance(value.content, tuple | frozenset):
        return Value(value.kind, type(value.content)(map(as_f32, value.content)))
    return value


def _parse_value(tokens: Tokens) -> Value:
    match to_texts(tokens):
        case ["&" | "&&", _, *_]:
            return _parse_value(tokens[1:])
        case [_, *_, ".", method, "("] if method in _CONVERSIONS and not tokens[-1].inside:
            return _require_kind(_parse_value(tokens[:-3]), _CONVERSIONS[method])
        case ["-", _] if tokens[1].kind == "number":
            number = _parse_number(tokens[1])
            return Value(number.kind, -number.content)
        case ["vec", "!", "[" | "("]:
            return _parse_list(tokens[2])
        case ["true" | "false" as word]:
            return Value("bool", word == "true")
        case [_] if tokens[0].kind in _PARSERS:
            return _PARSERS[tokens[0].kind](tokens[0])
    return _parse_named(tokens)


def _require_kind(value: Value, kinds: set[str]) -> Value:
    if value.kind not in kinds:
        raise _NotALiteral
    return value


def _parse_number(token: Token) -> Value:
    digits = token.text.replace("_", "")
    if integer := _INTEGER.fullmatch(digits):
        return Value("int", int(integer[1], 10 if integer[1].isdecimal() else 0))
    return Value("float", float(digits.removesuffix("f32").removesuffix("f64")))


def _unescape(text: str) -> str:
    def to_character(escape: re.Match[str]) -> str:
        code = escape[1] or escape[2]
        return chr(int(code.replace("_", ""), 16)) if code else _ESCAPED.get(escape[3], escape[3])

    return _ESCAPE.sub(to_character, text)


def _parse_string(token: Token) -> Value:
    prefix = token.text[: token.text.index('"')]
    text = token.text[len(prefix) + 1 : token.text.rindex('"')]
    text = text if "r" in prefix else _unescape(text)
    if "b" in prefix:
        return Value("list", tuple(Value("int", ord(byte)) for byte in text))
    return Value("str", text)


def _parse_char(token: Token) -> Value:
    character = _unescape(token.text.removeprefix("b")[1:-1])
    return Value("int", ord(character)) if token.text[0] == "b" else Value("char", character)


def _parse_list(group: Token) -> Value:
    item, *count = split(group.inside, ";") or [()]
    if not count:
        return Value("list", tuple(map(_parse_value, split(group.inside))))
    if (times := _require_kind(_parse_value(count[0]), {"int"}).content) > _MAX_REPEAT:
        raise _NotALiteral
    return Value("list", (_parse_value(item),) * times)


def _parse_group(group: Token) -> Value:
    if group.text == "[":
        return _parse_list(group)
    parts = split(group.inside)
    if group.text == "{":
        entries = [tuple(map(_parse_value, split(part, ":"))) for part in parts]
        return Value("unordered", frozenset(e[0] if len(e) == 1 else Value("tuple", e) for e in entries))
    if len(parts) == 1 and group.inside[-1].text != ",":
        return _parse_value(parts[0])
    return Value("tuple", tuple(map(_parse_value, parts)))


def _parse_named(tokens: Tokens) -> Value:
    """Parse an enum variant, a struct, or a call of a standard container's constructor."""
    group = tokens[-1] if tokens and tokens[-1].kind == "group" else None
    path = [token for _, token in skip_generics(tokens[:-1] if group else tokens) if token.text != "::"]
    separators = to_texts(tokens).count("::")
    if not path or any(token.kind != "word" for token in path) or separators < len(path) - 1:
        raise _NotALiteral
    *owners, name = to_texts(path)
    parts = split(group.inside) if group else []
    if owners and group and group.text == "(" and name in ("new", "from") and len(parts) <= 1:
        return _construct(owners[-1], _parse_value(parts[0]) if parts else None)
    # A name in capitals is a constant, whose value only the compiler knows.
    if not name[0].isupper() or name.isupper() or (group and group.text == "["):
        raise _NotALiteral
    if not group or group.text == "(":
        return Value(name, tuple(map(_parse_value, parts)))
    if any(to_texts(part[1:2]) != [":"] for part in parts):
        raise _NotALiteral
    return Value(name, frozenset(Value("." + part[0].text, (_parse_value(part[2:]),)) for part in parts))


def _construct(owner: str, argument: Value | None) -> Value:
    if owner in ("Box", "Rc", "Arc") and argument:
        return argument
    kind = _CONTAINERS.get(owner)
    if kind == "str":
        return _require_kind(argument or Value("str", ""), {"str"})
    if kind is None:
        raise _NotALiteral
    content = _require_kind(argument, {"list"}).content if argument else ()
    return Value(kind, content if kind == "list" else frozenset(content))


_PARSERS = {"number": _parse_number, "string": _parse_string, "char": _parse_char, "group": _parse_group}
