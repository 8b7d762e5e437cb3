"""Find a crate's tests in its files, hide some of them, and put them all back."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from truegym.core.tasks.cache import MIB, cache_by_bytes
from truegym.envs.crates.build.crate import Crate, Files
from truegym.envs.crates.source.items import Outline, Placed, cut_item, read_outline
from truegym.envs.rust_common.syntax.outline import Item, find_imports, parse_items
from truegym.envs.rust_common.syntax.tokens import Edit, Tokens, Unbalanced, apply_edits, to_texts

# The examples of the documentation, as tests. They can't be hidden.
DOC_TARGET = "doc_examples"
DOC_PATH = f"tests/{DOC_TARGET}.rs"


@dataclass(frozen=True, slots=True)
class Definition:
    """A test function, or the call of a macro that writes one."""

    path: str
    item: Item


def get_leaf(test: str) -> str:
    """Return a test's name without its modules. Tests that share one are hidden together."""
    return test.rpartition("::")[2].removeprefix("r#")


def walk_test_code(crate: Crate, files: Files) -> Iterator[tuple[str, Placed]]:
    """Yield the test items of the library's files, and all the items of the other Rust files."""
    for path, source in files.items():
        if path.endswith(".rs") and path != crate.package.build_script:
            try:
                items = read_outline(source).items
            except Unbalanced:  # It is no part of the build.
                continue
            yield from ((path, one) for one in items if one.is_test_code or path not in crate.sources)


@cache_by_bytes(64 * MIB, key=lambda crate: crate.digest)
def index_tests(crate: Crate) -> dict[str, list[Definition]]:
    """Find where tests are defined, by their leaf names. Some that macros write can't be found."""
    leaves = {get_leaf(test) for test in (*crate.tests, *crate.skipped_tests)}
    found = defaultdict(list)
    for path, placed in walk_test_code(crate, crate.files):
        if not placed.owner and (name := _find_test_name(placed.item, leaves)):
            found[name].append(Definition(path, placed.item))
    return dict(found)


def list_hideable(crate: Crate) -> set[str]:
    """List the leaf names of the passing tests that can be taken out of the files."""
    index = index_tests(crate)
    return {leaf for leaf in map(get_leaf, crate.tests) if leaf in index and index[leaf][0].path != DOC_PATH}


def list_expecting_panics(crate: Crate) -> set[str]:
    """List the leaf names of the `should_panic` tests."""
    return {
        leaf
        for leaf, definitions in index_tests(crate).items()
        if any(one.item.find_attribute("should_panic") for one in definitions)
    }


def _find_test_name(item: Item, leaves: Collection[str]) -> str | None:
    if item.kind == "fn":
        is_test = any("test" in to_texts(group.inside) for group in item.attributes)
        return item.name.removeprefix("r#") if is_test and item.name.removeprefix("r#") in leaves else None
    if item.kind == "" and to_texts(item.tokens[1:2]) == ["!"] and len(item.tokens) > 2:
        first, *others = to_texts(item.tokens[2].inside) or [""]
        return first if first in leaves and not any(text in leaves for text in others) else None
    return None


def list_hiding_edits(crate: Crate, leaves: Collection[str]) -> dict[str, list[Edit]]:
    """List the edits to each of the original files that remove these tests."""
    edits, index = defaultdict(list), index_tests(crate)
    for definition in (definition for leaf in leaves for definition in index.get(leaf, ())):
        edits[definition.path].append(cut_item(crate.files[definition.path], definition.item))
    return edits


def restore_tests(crate: Crate, files: Files, original: Files) -> Files:
    """Combine the library in `files` with the tests in `original`, and with its other files."""
    added = {path: text for path, text in files.items() if path not in original and is_library(crate, path)}
    restored = {path: _restore_file(files[path], original[path]) for path in crate.sources}
    return {**original, **{path: strip_tests(text) for path, text in added.items()}, **restored}


def is_library(crate: Crate, path: str) -> bool:
    """Whether a change to this file, which may be a new one, is part of a submission."""
    return path in crate.sources or (path not in crate.files and not path.startswith("tests/"))


def strip_tests(source: str) -> str:
    return apply_edits(source, (cut_item(source, one.item) for one in read_outline(source).list_test_roots()))


def _restore_file(source: str, original: str) -> str:
    if source == original or strip_tests(source) == strip_tests(original):
        return original
    ours, theirs = read_outline(original), read_outline(source)
    edits: list[Edit] = [(one.item.start, one.item.end, "") for one in theirs.list_test_roots()]
    roots = ours.list_test_roots()
    for modules in dict.fromkeys(root.modules for root in roots):
        tokens, end = _find_module(theirs, modules, len(source))
        items = parse_items(tokens)
        here = [root.item for root in roots if root.modules == modules]
        # A macro has to come before its uses, and a test after the macros that it uses.
        early = [item for item in here if item.kind == "macro_rules" or item.find_attribute("macro_use")]
        uses = [item for item in items if item.kind == "use" and not item.attributes]
        present = {one for item in uses for one in find_imports(item.tokens)}
        late = [_write_test_item(original, item, present) for item in here if item not in early]
        late += _list_dropped_imports(_find_module(ours, modules, 0)[0], tokens)
        start = items[0].start if items else end
        edits.append((start, start, "".join(f"{item.get_source(original)}\n" for item in early)))
        edits.append((end, end, "".join(f"\n{text}\n" for text in late)))
    return apply_edits(source, edits)


def _write_test_item(original: str, item: Item, present: set[tuple[str, tuple[str, ...]]]) -> str:
    """Leave out the imports that a solution now has too, since a name can't be imported twice."""
    imports = list(find_imports(item.tokens)) if item.kind == "use" else []
    if present.isdisjoint(imports):
        return item.get_source(original)
    return "\n".join(_write_test_import(*one) for one in imports if one not in present)


def _write_test_import(name: str, path: tuple[str, ...]) -> str:
    return f"#[cfg(test)] use {'::'.join(path)} as {name};"


def _find_module(outline: Outline, modules: tuple[str, ...], length: int) -> tuple[Tokens, int]:
    """Return an inline module's tokens, and the offset of its closing brace."""
    for one in outline.items:
        if one.item.kind == "mod" and (*one.modules, one.item.name) == modules and (body := one.item.body):
            return body.inside, body.end - 1
    return outline.tokens, length


def _list_dropped_imports(original: Tokens, changed: Tokens) -> list[str]:
    """List the imports that a solution did without. Tests may still need them, through `use super::*`."""

    def list_imports(tokens: Tokens, unconditional: bool) -> dict[str, tuple[str, ...]]:
        uses = [item for item in parse_items(tokens) if item.kind == "use"]
        uses = [item for item in uses if not (unconditional and item.attributes)]
        return {name: path for item in uses for name, path in find_imports(item.tokens)}

    taken = {"_", *list_imports(changed, False), *(item.name for item in parse_items(changed))}
    dropped = {name: path for name, path in list_imports(original, True).items() if name not in taken}
    return [_write_test_import(name, path) for name, path in dropped.items()]
