"""Build many integration tests as the modules of one program, which saves starting the compiler for each."""

import re
from collections.abc import Collection, Mapping

from truegym.envs.crates.build.crate import Crate, Files

MERGED = "truegym_tests"
# What means something else, or nothing, in a module than at the root of a crate.
_NEEDS_ROOT = re.compile(
    r"\bcrate\s*::|\bextern\s+crate\b|#\[(?:macro_use|macro_export|global_allocator|(?:unsafe\()?no_mangle)"
    r"|#!\[(?!allow|warn|deny|cfg\()|\bmod\s+\w+\s*;|\binclude!|module_path!|type_name"
)
_EXTERN = re.compile(r"^((?:#\[[^\]]*\]\s*)*)extern crate (\w+);", re.MULTILINE)
_MACRO_USE = "#[macro_use]"
# The first name of each path that the 2015 edition reads from the root.
_FROM_ROOT = re.compile(r"(?:\buse\s+(?=\{|\w+\s*(?:::|;|as\b))|(?<![\w>:])::)(\{|\w+)")
_KEYWORDS = ("self", "super", "crate", "Self", "_")


def can_merge(crate: Crate, target: str, source: str) -> bool:
    externs = {crate.package.library_name, *crate.package.externs, *crate.test_externs}
    if not target.isidentifier() or target in (*_KEYWORDS, "std", *externs):
        return False
    rest = _EXTERN.sub(lambda line: "" if _can_move(line, externs) else line[0], source)
    from_root = _FROM_ROOT.findall(rest) if crate.package.edition == "2015" else ()
    return not _NEEDS_ROOT.search(rest) and {"std", "self", "super", *externs}.issuperset(from_root)


def _can_move(line: re.Match[str], externs: Collection[str]) -> bool:
    return line[1].strip() in ("", _MACRO_USE) and line[2] in externs


def merge(files: Files, paths: Mapping[str, str]) -> Files:
    """Add the program's root, for the targets in `paths`. Only a root may import a crate's macros."""
    found = [line for path in paths.values() for line in _EXTERN.finditer(files[path])]
    with_macros = {line[2] for line in found if line[1]}
    root = [
        f"{_MACRO_USE * (name in with_macros)} extern crate {name};\n"
        for name in sorted({line[2] for line in found})
    ]
    root += [f'#[path = "{path}"] mod r#{target};\n' for target, path in paths.items()]
    # Spaces keep the places that errors point at.
    blank = " " * len(_MACRO_USE)
    modules = {
        path: _EXTERN.sub(lambda line: line[0].replace(_MACRO_USE, blank), files[path])
        for path in paths.values()
    }
    return {**files, **modules, f"{MERGED}.rs": "".join(root)}
