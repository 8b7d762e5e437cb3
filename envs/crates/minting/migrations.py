"""Write the migrations of one declaration: its new form, and what each of its uses has to become."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from truegym.envs.crates.build.crate import Crate
from truegym.envs.crates.minting.uses import Declaration, Use
from truegym.envs.crates.source.items import (
    find_parameters,
    find_return_type,
    find_type,
    read_outline,
    takes_self,
)
from truegym.envs.crates.tasks.survey import Migration
from truegym.envs.crates.tasks.task import Change
from truegym.envs.rust_common.syntax.tokens import Edit, Token, Tokens, get_source, split, to_texts

_FLOATS = {"f32", "f64"}
_PLAIN_TYPES = {
    "bool",
    "char",
    *_FLOATS,
    *(f"{sign}{size}" for sign in "iu" for size in (8, 16, 32, 64, "size")),
}
_MAX_LIBRARY_USES = 25
_FUNCTION_KINDS = ("rename", "reorder", "parameter", "result", "option", "flag")


class _Unsuitable(Exception):
    """This kind of migration doesn't apply to the declaration, or to one of its uses."""


@dataclass(frozen=True)
class _Plan:
    description: str
    declaration: Sequence[Edit]
    # From a use, and the path of the crate's root as seen from there, to its edits.
    rewrite: Callable[[Use, str], Sequence[Edit]]
    body: Sequence[Edit] = ()
    # The definition of each type that it adds, by name.
    types: dict[str, str] = field(default_factory=dict)
    new_title: str = ""
    is_silent: bool = False


def list_migrations(crate: Crate, declaration: Declaration, uses: Sequence[Use]) -> Iterator[Migration]:
    """None has been compiled yet, and some won't."""
    own = [use for use in uses if not use.is_test_code and not use.is_import]
    if not 0 < len(own) <= _MAX_LIBRARY_USES or any(use.is_fixed for use in uses):
        return
    planner = _Planner(crate, declaration)
    for kind in ("field",) if declaration.item.kind == "field" else _FUNCTION_KINDS:
        try:
            yield _write_migration(crate, declaration, uses, kind, getattr(planner, f"plan_{kind}")())
        except _Unsuitable:
            continue


def _write_migration(
    crate: Crate, declaration: Declaration, uses: Sequence[Use], kind: str, plan: _Plan
) -> Migration:
    new_names = [*plan.types, *filter(None, [plan.new_title])]
    if any(name.rpartition("::")[2] in text for name in new_names for text in crate.files.values()):
        raise _Unsuitable
    given = [Change(declaration.path, *edit) for edit in plan.declaration]
    repair = [Change(declaration.path, *edit) for edit in plan.body]
    root = crate.package.library_path
    items = [one for one in read_outline(crate.files[root]).items if not one.parents and not one.is_test_code]
    given += [
        Change(root, items[-1].item.end, items[-1].item.end, f"\n\n{text}") for text in plan.types.values()
    ]
    uses = [use for use in uses if kind == "rename" or not use.is_import]
    outside_root = "::" * (crate.package.edition == "2015") + crate.package.library_name
    for use in uses:
        is_outside = use.path.startswith("tests/") or use.path in crate.test_targets.values()
        edits = plan.rewrite(use, outside_root if is_outside else "crate")
        (given if use.is_test_code else repair).extend(Change(use.path, *edit) for edit in edits)
    # Where two insertions meet, the bracket closes around the other.
    given, repair = (sorted(changes, key=lambda one: one.text == ")") for changes in (given, repair))
    return Migration.model_validate(
        {
            "kind": kind,
            "description": plan.description,
            "names": (declaration.title, *new_names),
            "given": given,
            "repair": repair,
            "uses": sum(not use.is_test_code for use in uses),
            "is_silent": plan.is_silent,
        }
    )


def _to_type_name(*names: str) -> str:
    return "".join(
        word[:1].upper() + word[1:] for name in names for word in name.replace("::", "_").split("_")
    )


def _replace(tokens: Tokens, text: str) -> Edit:
    return tokens[0].start, tokens[-1].end, text


def _wrap(tokens: Tokens, name: str) -> list[Edit]:
    return [(tokens[0].start, tokens[0].start, f"{name}("), (tokens[-1].end, tokens[-1].end, ")")]


def _define_wrapper(name: str, inner: str, what: str) -> dict[str, str]:
    traits = "Debug, Clone, Copy, Default, PartialEq, PartialOrd" + ", Eq, Ord, Hash" * (inner not in _FLOATS)
    return {name: f"/// {what}.\n#[derive({traits})]\npub struct {name}(pub {inner});"}


class _Planner:
    """Each `plan_` method is one kind of migration, and raises `_Unsuitable` where it doesn't apply."""

    def __init__(self, crate: Crate, declaration: Declaration) -> None:
        self._crate, self._item, self._title = crate, declaration.item, declaration.title
        self._source = crate.files[declaration.path]
        self._label = f"`{declaration.title}`, in `{declaration.path}`,"
        is_function = self._item.kind == "fn"
        group = find_parameters(self._item) if is_function else None
        self._parameters = split(group.inside, types=True)[takes_self(self._item) :] if group else []
        self._returns = find_return_type(self._item) if is_function else ()

    def plan_rename(self) -> _Plan:
        old, returns = self._item.name, to_texts(self._returns[:1])
        prefix = "try" if returns in (["Option"], ["Result"]) else "check" if returns == ["bool"] else ""
        new = f"{prefix or ('compute' if returns else 'run')}_{old}"
        name = self._item.tokens[to_texts(self._item.tokens).index("fn") + 1]
        return _Plan(
            f"{self._label} is now called `{new}`.",
            [_replace([name], new)],
            lambda use, _: [_replace(self._find_name(use)[:1], new)],
            new_title=self._title.removesuffix(old) + new,
        )

    def plan_reorder(self) -> _Plan:
        if len(self._parameters) < 2:
            raise _Unsuitable
        first, last = self._parameters[0], self._parameters[-1]

        def swap(source: str, parts: Sequence[Tokens]) -> list[Edit]:
            return [
                _replace(a, get_source(source, b)) for a, b in ((parts[0], parts[-1]), (parts[-1], parts[0]))
            ]

        types = [to_texts(find_type(one)) for one in (first, last)]
        names = [get_source(self._source, split(one, ":")[0]).removeprefix("mut ") for one in (first, last)]
        return _Plan(
            f"{self._label} has swapped its parameters `{names[0]}` and `{names[1]}`.",
            swap(self._source, self._parameters),
            lambda use, _: swap(self._crate.files[use.path], self._find_arguments(use)),
            # Numbers and references of different types may well fit each other's places too.
            is_silent=types[0] == types[1]
            or not any(kind[0][0].isupper() and len(kind[0]) > 1 for kind in types),
        )

    def plan_parameter(self) -> _Plan:
        plain = [
            at for at, one in enumerate(self._parameters) if len(one) == 3 and one[2].text in _PLAIN_TYPES
        ]
        if not plain:
            raise _Unsuitable
        name, _, inner = self._parameters[plain[-1]]
        new, brace = _to_type_name(self._item.name, name.text), self._item.tokens[-1].start + 1
        return _Plan(
            f"{self._label} now takes `{name.text}` as `{new}`, which wraps the `{inner.text}`.",
            [_replace([inner], f"crate::{new}")],
            lambda use, root: _wrap(self._find_arguments(use)[plain[-1]], f"{root}::{new}"),
            [(brace, brace, f"\n{self._find_indent()}    let {name.text} = {name.text}.0;")],
            _define_wrapper(new, inner.text, f"The `{name.text}` that `{self._title}` takes"),
        )

    def plan_result(self) -> _Plan:
        if (inner := get_source(self._source, self._returns)) not in _PLAIN_TYPES - {"bool"}:
            raise _Unsuitable
        new = _to_type_name(self._title, "value")
        return _Plan(
            f"{self._label} now returns `{new}`, which wraps the `{inner}`.",
            [_replace(self._returns, f"crate::{new}")],
            self._append_to_call(".0"),
            self._convert_result(f"crate::{new}(result)"),
            _define_wrapper(new, inner, f"What `{self._title}` returns"),
        )

    def plan_option(self) -> _Plan:
        if to_texts(self._returns[:2]) != ["Option", "<"]:
            raise _Unsuitable
        new, inner = _to_type_name(self._title, "error"), get_source(self._source, self._returns[2:-1])
        definition = f"/// `{self._title}` has no result.\n#[derive(Debug, Clone, Copy, PartialEq, Eq)]\n"
        return _Plan(
            f"{self._label} now returns a `Result`, with `Err({new})` in place of `None`.",
            [_replace(self._returns, f"Result<{inner}, crate::{new}>")],
            self._append_to_call(".ok()"),
            self._convert_result(f"result.ok_or(crate::{new})"),
            {new: f"{definition}pub struct {new};"},
        )

    def plan_flag(self) -> _Plan:
        if to_texts(self._returns) != ["bool"]:
            raise _Unsuitable
        new = _to_type_name(self._title, "answer")
        definition = f"/// What `{self._title}` returns.\n#[derive(Debug, Clone, Copy, PartialEq, Eq)]\n"
        return _Plan(
            f"{self._label} now returns `{new}::Yes` for `true` and `{new}::No` for `false`.",
            [_replace(self._returns, f"crate::{new}")],
            self._append_to_call(f".eq(&ROOT::{new}::Yes)"),
            self._convert_result(f"if result {{ crate::{new}::Yes }} else {{ crate::{new}::No }}"),
            {new: f"{definition}pub enum {new} {{\n    Yes,\n    No,\n}}"},
        )

    def plan_field(self) -> _Plan:
        kind, name, new = find_type(self._item.tokens), self._item.name, _to_type_name(self._title)
        if (inner := get_source(self._source, kind)) not in _PLAIN_TYPES:
            raise _Unsuitable

        def rewrite(use: Use, root: str) -> list[Edit]:
            level = _find_level(read_outline(self._crate.files[use.path]).tokens, use.start, use.end)
            tokens = [token for token in level if use.start <= token.start and token.end <= use.end]
            texts = to_texts(tokens)
            # The same text builds a struct and takes one apart.
            if texts == [name]:
                return [_replace(tokens, f"{name}: {root}::{new}({name})")]
            if texts[:2] == [name, ":"] and tokens[2:]:
                return _wrap(tokens[2:], f"{root}::{new}")
            if texts[-2:] == [".", name]:
                return [(use.end, use.end, ".0")]
            raise _Unsuitable

        return _Plan(
            f"The field {self._label} now has the type `{new}`, which wraps the `{inner}`.",
            [_replace(kind, f"crate::{new}")],
            rewrite,
            types=_define_wrapper(new, inner, f"The type of `{self._title}`"),
        )

    def _find_name(self, use: Use) -> Tokens:
        """Return the function's name at a use, and the tokens after it."""
        level = _find_level(read_outline(self._crate.files[use.path]).tokens, use.end - 1, use.end)
        for index, token in enumerate(level):
            if token.end == use.end and token.text == self._item.name:
                return level[index:]
        raise _Unsuitable

    def _find_call(self, use: Use) -> Token:
        if to_texts(after := self._find_name(use)[1:2]) != ["("]:
            raise _Unsuitable
        return after[0]

    def _find_arguments(self, use: Use) -> list[Tokens]:
        """Return one for each parameter but `self`, which a call by path passes first."""
        arguments = split(self._find_call(use).inside)
        if len(arguments) - len(self._parameters) not in (0, takes_self(self._item)):
            raise _Unsuitable
        return arguments[-len(self._parameters) :]

    def _append_to_call(self, text: str) -> Callable[[Use, str], list[Edit]]:
        return lambda use, root: [(end := self._find_call(use).end, end, text.replace("ROOT::", f"{root}::"))]

    def _convert_result(self, conversion: str) -> list[Edit]:
        """Run the old body as a closure, so that `return` and `?` in it keep their meaning."""
        body, indent = self._item.tokens[-1], self._find_indent()
        opening = f"\n{indent}    let result = (move || -> {get_source(self._source, self._returns)} {{"
        closing = f"    }})();\n{indent}    {conversion}\n{indent}"
        return [(body.start + 1, body.start + 1, opening), (body.end - 1, body.end - 1, closing)]

    def _find_indent(self) -> str:
        start = self._item.tokens[0].start
        line = self._source[self._source.rfind("\n", 0, start) + 1 : start]
        return line if line.isspace() else ""


def _find_level(tokens: Tokens, start: int, end: int) -> Tokens:
    """Find the inside of the innermost group around a span."""
    while group := next((one for one in tokens if one.inside and one.start < start and end < one.end), None):
        tokens = group.inside
    return tokens
