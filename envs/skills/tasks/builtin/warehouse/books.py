"""Evaluate a handbook on a warehouse's rows. The code is our own, so it needs no sandbox."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from types import CodeType
from typing import Any, NamedTuple

from truegym.envs.skills.tasks.builtin.warehouse.records import MONTHS, Rows
from truegym.envs.skills.tasks.builtin.warehouse.terms import Edition, Term

_DEFINED = re.compile(r"^(?:def )?(\w+)(?:\(| = )", re.MULTILINE)


class _Compiled(NamedTuple):
    program: CodeType
    defines: frozenset[str]
    words: frozenset[str]


@dataclass(frozen=True, slots=True)
class Books:
    """The functions of an edition, bound to one warehouse. They cache their values."""

    names: dict[str, Any]
    sources: Mapping[str, str]

    @classmethod
    def open(cls, rows: Rows) -> "Books":
        return cls(dict(rows), {})

    def under(self, edition: Edition) -> "Books":
        """Define again only the terms that differ and those that use them. The others keep their values.

        Given only some terms, the result is right for those alone.
        """
        names, stale = dict(self.names), set[str]()
        sources = {name: term.code for name, term in edition.items()}
        for name, source in sources.items():
            compiled = _compile(source)
            if source != self.sources.get(name) or not stale.isdisjoint(compiled.words):
                exec(compiled.program, names)
                stale |= compiled.defines
        # In the sandbox, this makes rows of a data frame. Here, the tables are rows already.
        names["rows"] = iter
        return Books(names, sources)

    def list_values(self, term: Term) -> list[Any]:
        """Return the term's value for each sale, or for each customer and month."""
        function = self.names[term.name]
        if term.part.is_monthly:
            return [function(one, month + 1) for one in self.names["everyone"]() for month in range(MONTHS)]
        return list(map(function, self.names["sales"]()))

    def evaluate(self, code: str) -> Any:
        """Return the value of the code's last line."""
        names = dict(self.names)
        exec(_compile_query(code), names)
        return names["result"]


@lru_cache(maxsize=1024)
def _compile(source: str) -> _Compiled:
    defines, words = _DEFINED.findall(source), re.findall(r"\w+", source)
    return _Compiled(compile(source, "<handbook>", "exec"), frozenset(defines), frozenset(words))


@lru_cache(maxsize=256)
def _compile_query(code: str) -> CodeType:
    statements, _, last = code.rpartition("\n")
    return compile(f"{statements}\nresult = {last}", "<question>", "exec")
