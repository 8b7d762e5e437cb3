"""Write the examples in a crate's docs as one file of tests, which builds far faster than with rustdoc."""

import re
from collections.abc import Iterator
from itertools import groupby
from textwrap import dedent, indent

from truegym.envs.crates.build.crate import Crate
from truegym.envs.rust_common.syntax.tokens import try_parse

_DOC_LINE = re.compile(r"\s*//[/!](?!/) ?(.*)")
_FENCED = re.compile(r"^ *```([^\n`]*)\n(.*?)^ *``` *$", re.MULTILINE | re.DOTALL)
_RUNS = re.compile(r"(rust|edition\d+|[, ])*")
_CRATE_LEVEL = re.compile(r"^\s*(?:#!\[.*\]|#\[macro_use.*?\]|extern crate \w+;)[ \t]*", re.MULTILINE)
_HEADER = "// The examples in the documentation, as tests.\n"


def write_doc_tests(crate: Crate) -> str:
    """Return the file, or "" if there are no examples to run."""
    name = crate.package.library_name
    tests = []
    for path in crate.sources:
        stem = re.sub(r"\W", "_", path.removeprefix("src/").removesuffix(".rs"), flags=re.ASCII)
        for number, code in enumerate(_find_examples(crate.files[path]), 1):
            code += "\nmain()" if re.search(r"\bfn main\(", code) else ""
            signature = f"fn example_{number}_in_{stem}() -> impl ::std::process::Termination"
            tests.append(f"\n#[test]\n{signature} {{\n{indent(code, '    ')}\n}}\n")
    has_macros = any("#[macro_export" in crate.files[path] for path in crate.sources)
    needs_import = has_macros or crate.package.edition == "2015"
    return "".join([_HEADER, f"#[macro_use]\nextern crate {name};\n" * needs_import, *tests]) if tests else ""


def _find_examples(source: str) -> Iterator[str]:
    for is_doc, lines in groupby(map(_DOC_LINE.fullmatch, source.split("\n")), bool):
        text = "\n".join(line[1] for line in lines if line) if is_doc else ""
        for tags, block in _FENCED.findall(text):
            code = re.sub(r"^( *)#(?: |$)", r"\1", dedent(block), flags=re.MULTILINE)
            code = _CRATE_LEVEL.sub("", _CRATE_LEVEL.sub("", code)).strip()
            if _RUNS.fullmatch(tags) and try_parse(code):
                yield code
