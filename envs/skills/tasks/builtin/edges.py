"""Fit a pattern's edge tables, on which its mutants fail, to the columns of one question.

`edge_search.py` finds the tables and checks that they are fair. Fitting keeps all that either depends on: the
order of the ids and of the labels, and each value's distance from a threshold.
"""

import json
import re
from collections.abc import Mapping, Sequence
from functools import cache
from random import Random
from typing import Any

from truegym.core.errors import Fault
from truegym.envs.skills.child.frames import Column, Table, to_frame
from truegym.envs.skills.tasks.builtin.catalog import DATA, Domain
from truegym.envs.skills.tasks.builtin.drafts import Draft
from truegym.envs.skills.tasks.builtin.tables import ROLES, ColumnSpec, generate_table
from truegym.envs.skills.tasks.questions import Case

# The cells of `id` and of each parameter's column. A column that has a threshold holds distances from it.
EdgeTable = Mapping[str, Sequence[Any]]

EDGES_FILE = DATA / "edge_tables.json"
# These stand for a column's categories or tags, in alphabetical order.
LABELS = ("alpha", "bravo", "charlie", "delta", "echo", "foxtrot")
_LABEL = re.compile("|".join(LABELS), re.IGNORECASE)


def make_edge_cases(rng: Random, draft: Draft) -> tuple[Case, ...]:
    cases = [fit_case(rng, draft, edge) for edge in load_edge_tables()[get_key(draft)]]
    if any(case.answer is None for case in cases):
        raise Fault(f"an edge table of the pattern {draft.pattern.name} has no answer")
    return tuple(cases)


def get_key(draft: Draft) -> str:
    """A number such as a window's length moves the edges, so each of its values has tables of its own."""
    ranges = [param for param, kind in draft.pattern.params.items() if ".." in kind]
    return " ".join([draft.pattern.name, *(f"{param}={draft.params[param]}" for param in ranges)])


@cache
def load_edge_tables() -> dict[str, list[EdgeTable]]:
    tables: dict[str, list[EdgeTable]] = json.loads(EDGES_FILE.read_bytes())
    return tables


def fit_case(rng: Random, draft: Draft, edge: EdgeTable) -> Case:
    table = _fit_table(rng, draft, edge)
    return Case(table, draft.find_new_answer(to_frame(table), []))


def _fit_table(rng: Random, draft: Draft, edge: EdgeTable) -> Table:
    stored = {draft.params[param]: edge[param] for param in draft.pattern.columns}
    parents = [cell for spec in draft.columns if spec.role == "parent" for cell in stored[spec.name]]
    old_ids = sorted({*edge["id"], *parents} - {None})
    ids = dict(zip(old_ids, sorted(rng.sample(range(100, 1000), len(old_ids))), strict=True))
    others = [spec for spec in draft.columns if spec.name not in stored]
    drawn = {name: cells for name, _, cells in generate_table(rng, draft.domain, others, len(edge["id"]))}
    has_gaps = any("gaps" in kind for kind in draft.pattern.columns.values())
    columns = [Column("id", "int", [ids[cell] for cell in edge["id"]])]
    for spec in draft.columns:
        if spec.name in stored:
            cells = [None if c is None else _fit_cell(c, spec, draft.domain, ids) for c in stored[spec.name]]
        elif has_gaps and spec.role != "flag":
            # Most rows get a gap, so that dropping the rows with a gap in any column changes the answer.
            cells = [None if row % 3 else cell for row, cell in enumerate(drawn[spec.name])]
        else:
            cells = list(drawn[spec.name])
        columns.append(Column(spec.name, ROLES[spec.role].kind, cells))
    return tuple(columns)


def _fit_cell(cell: Any, spec: ColumnSpec, domain: Domain, ids: Mapping[int, int]) -> Any:
    if spec.role == "parent":
        return ids[cell]
    if spec.role in ("category", "tags"):
        words = sorted((domain.categories | domain.tags)[spec.name])
        return _LABEL.sub(lambda label: _match_case(words[LABELS.index(label[0].lower())], label[0]), cell)
    return cell if spec.threshold is None else type(cell)(max(cell + spec.threshold, 0))


def _match_case(word: str, model: str) -> str:
    return word.upper() if model.isupper() else word.lower() if model.islower() else word.title()
