"""Make candidates for hidden tables from several of a user's, keeping their keys and what they refer to."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import compress, permutations
from random import Random
from typing import Any, NamedTuple

from truegym.envs.skills.child.frames import Column, Database, Table
from truegym.envs.skills.tasks.own.perturbation import MAX_SAMPLE_ROWS, perturb_in_batches

# The search is quadratic in the number of columns, so it stops at this many of each table.
_MAX_SEARCHED_COLUMNS = 24
_KEY_NAME = re.compile(r"(?i:(^|[\W_])(id|key|code|no))$|[a-z]I[Dd]$")
_SORTS = {"int": "number", "float": "number", "text": "text", "date": "date"}


class _Key(NamedTuple):
    """One or more columns of a table."""

    table: str
    columns: tuple[str, ...]

    def list_values(self, tables: Mapping[str, Table]) -> list[tuple[Any, ...]]:
        cells = {column.name: column.cells for column in tables[self.table]}
        return list(zip(*(cells[name] for name in self.columns), strict=True))

    def is_unique(self, tables: Mapping[str, Table]) -> bool:
        values = self.list_values(tables)
        return len(set(values)) == len(values)


def perturb_database(
    database: Database, rng: Random, description: str, solution: str, keeps_structure: bool
) -> Iterator[list[Database]]:
    """Yield batches as `perturb_in_batches` does. Keys and indexes stay with their rows, and never change."""
    tables = {name: table.columns for name, table in database.items()}
    joins = _find_joins(database, solution)
    fixed = {name: list(table.index_columns) for name, table in database.items()}
    for key in (key for join in joins for key in join):
        fixed[key.table] += key.columns
    keys = [_Key(name, tuple(dict.fromkeys(columns))) for name, columns in fixed.items() if columns]
    keys += [
        _Key(name, tuple(table.index_columns)) for name, table in database.items() if table.index_columns
    ]
    unique = [key for key in (*keys, *(key for join in joins for key in join)) if key.is_unique(tables)]
    references = [(a, b) for a, b in joins if keeps_structure and all(_mark_resolved(a, b, tables))]
    referred_to = {b.table for a, b in joins if b in unique and a not in unique}
    is_aligned = not joins and len({len(table[0].cells) for table in tables.values()}) == 1
    streams = [
        perturb_in_batches(
            table,
            rng,
            description,
            solution,
            keeps_structure,
            fixed[name],
            bool(database[name].index_columns),
        )
        for name, table in tables.items()
    ]
    whole: dict[str, Table] = {}
    for batches in zip(*streams, strict=False):
        # The first draw of a table has all its rows, unless it is long.
        whole = whole or {
            name: batch[0] if len(table[0].cells) <= MAX_SAMPLE_ROWS else table
            for (name, table), batch in zip(tables.items(), batches, strict=True)
        }
        candidates: list[Database] = []
        for draws in zip(*batches, strict=True):
            drawn = dict(zip(tables, draws, strict=True))
            # Without most of a table that others refer to, few of their rows would be left.
            drawn |= {
                n: whole[n] for n in referred_to if 2 * len(drawn[n][0].cells) < len(tables[n][0].cells)
            }
            drawn = _restore(drawn, unique, references)
            if length := min(len(table[0].cells) for table in drawn.values()):
                if is_aligned:
                    drawn = {name: _keep_rows(table, [True] * length) for name, table in drawn.items()}
                candidates.append({name: one._replace(columns=drawn[name]) for name, one in database.items()})
        yield candidates


def _find_joins(database: Database, solution: str) -> list[tuple[_Key, _Key]]:
    """Return each two keys that a solution could join on, in both orders."""
    columns = [
        (name, column, set(column.cells) - {None})
        for name, table in database.items()
        for column in table.columns[:_MAX_SEARCHED_COLUMNS]
        if column.kind in _SORTS
    ]

    def is_named(table: str, column: Column) -> bool:
        return column.name in database[table].index_columns or column.name in solution

    found: dict[tuple[_Key, _Key], None] = {}
    for (here, a, values), (there, b, targets) in permutations(columns, 2):
        if _SORTS[a.kind] != _SORTS[b.kind] or values.isdisjoint(targets):
            continue
        # Small numbers overlap by chance, so they need a name that says more.
        is_key = a.kind == "text" or bool(_KEY_NAME.search(a.name))
        is_key = is_key or (here != there and is_named(here, a) and is_named(there, b))
        refers = is_key and len(targets) == len(b.cells) and 2 * len(values & targets) >= len(values)
        if refers or a.name == b.name:
            one, other = _Key(here, (a.name,)), _Key(there, (b.name,))
            found |= {(one, other): None, (other, one): None}
    for here, there in permutations(database, 2):
        pairs = [(a, b) for a, b in found if (a.table, b.table) == (here, there) and a.columns == b.columns]
        if len(shared := tuple(sorted(a.columns[0] for a, _ in pairs))) > 1:
            found[_Key(here, shared), _Key(there, shared)] = None
    return list(found)


def _mark_resolved(source: _Key, target: _Key, tables: Mapping[str, Table]) -> list[bool]:
    """Mark each row whose key is missing or occurs in the target."""
    known = set(target.list_values(tables))
    return [value in known or None in value for value in source.list_values(tables)]


def _restore(
    tables: dict[str, Table], unique: Collection[_Key], references: Sequence[tuple[_Key, _Key]]
) -> dict[str, Table]:
    """Drop rows until the keys that were unique are so again, and every reference that held holds."""
    for key in unique:
        values = key.list_values(tables)
        first = {value: at for at, value in reversed(list(enumerate(values)))}
        tables[key.table] = _keep_rows(tables[key.table], [first[v] == at for at, v in enumerate(values)])
    while broken := [(a, b) for a, b in references if not all(_mark_resolved(a, b, tables))]:
        source, target = broken[0]
        tables[source.table] = _keep_rows(tables[source.table], _mark_resolved(source, target, tables))
    return tables


def _keep_rows(table: Table, marks: Sequence[bool]) -> Table:
    return tuple(column._replace(cells=list(compress(column.cells, marks))) for column in table)
