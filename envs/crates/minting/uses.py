"""Find exactly where functions and fields are used: mark them as deprecated, and read the warnings."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from truegym.envs.crates.build.crate import Crate, count_characters
from truegym.envs.crates.build.rustc import parse_warnings
from truegym.envs.crates.build.suite import check
from truegym.envs.crates.source.items import is_comparison, list_fields, read_impl, read_outline
from truegym.envs.crates.tasks.task import Change, apply_changes
from truegym.envs.rust_common.syntax.outline import Item

_MARK = '#[deprecated(note = "truegym {:06}")] '
_MARKED = re.compile(r"truegym (\d{6})$")


@dataclass(frozen=True, slots=True)
class Declaration:
    """A field, or a function that belongs to no trait."""

    path: str
    title: str
    item: Item


@dataclass(frozen=True, slots=True, order=True)
class Use:
    path: str
    start: int
    end: int
    is_test_code: bool
    is_import: bool
    # Whether it is in a macro's definition or a comparison, which a submission may not change.
    is_fixed: bool


def find_uses(crate: Crate) -> list[tuple[Declaration, list[Use]]]:
    """Raises `BuildFailed`."""
    declarations = list(_list_declarations(crate))
    marks = [
        Change(one.path, one.item.start, one.item.start, _MARK.format(n))
        for n, one in enumerate(declarations)
    ]
    files = apply_changes(crate.files, marks)

    def locate(path: str, byte: int) -> int:
        offset = count_characters(files[path], byte)
        return offset - len(_MARK.format(0)) * files[path].count(_MARK.partition("{")[0], 0, offset)

    found: defaultdict[int, set[Use]] = defaultdict(set)
    for message, path, start, end in set(parse_warnings(check(crate, files, "--force-warn=deprecated"))):
        if (marked := _MARKED.search(message)) and path in files:
            use, own = (
                _describe_use(crate, path, locate(path, start), locate(path, end)),
                declarations[int(marked[1])],
            )
            # What `derive` writes points at the field itself.
            if not (
                own.item.kind == "field" and path == own.path and own.item.start <= use.start < own.item.end
            ):
                found[int(marked[1])].add(use)
    return [(declarations[number], sorted(found[number])) for number in sorted(found)]


def _list_declarations(crate: Crate) -> Iterator[Declaration]:
    for path in crate.sources:
        outline = read_outline(crate.files[path])
        found = [
            Declaration(path, one.title, one.item)
            for one in outline.list_functions()
            if not one.owner or (one.owner.kind == "impl" and not read_impl(one.owner)[0])
        ]
        found += [
            Declaration(path, f"{one.title}::{field.name}", field)
            for one in outline.items
            if not one.is_test_code
            for field in list_fields(one.item)
        ]
        yield from (
            one for one in found if "deprecated" not in crate.files[path][one.item.start : one.item.end]
        )


def _describe_use(crate: Crate, path: str, start: int, end: int) -> Use:
    around = [one for one in read_outline(crate.files[path]).items if one.item.start <= start < one.item.end]
    is_test_code = path not in crate.sources or any(one.is_test_code for one in around)
    line = crate.files[path][crate.files[path].rfind("\n", 0, start) + 1 : start]
    is_import = any(one.item.kind == "use" for one in around) or line.lstrip().startswith("use ")
    is_fixed = any(one.item.kind == "macro_rules" or is_comparison(one.item) for one in around)
    return Use(path, start, end, is_test_code, is_import, is_fixed and not is_test_code)
