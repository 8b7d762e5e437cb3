"""Find a few fair tables for each pattern on which all its wrong programs fail, and store them.

Run `python -m truegym.envs.skills.tasks.builtin.edge_search [PATTERN…]` after changing a pattern, its checks
or the mutator. Tables that still do their job stay as they are. It prints the wrong programs that no table
caught: each is equivalent, or needs a new kind of table.
"""

import json
import sys
import warnings
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from random import Random

from truegym.core.tasks.ids import make_rng
from truegym.envs.skills.tasks.builtin.catalog import Pattern, load_catalog
from truegym.envs.skills.tasks.builtin.checks import list_mutants, load_checks
from truegym.envs.skills.tasks.builtin.drafts import Draft, make_draft
from truegym.envs.skills.tasks.builtin.edge_candidates import draw_candidate, vary_candidate
from truegym.envs.skills.tasks.builtin.edges import EDGES_FILE, EdgeTable, fit_case, get_key, load_edge_tables
from truegym.envs.skills.tasks.builtin.fairness import is_fair
from truegym.envs.skills.tasks.builtin.mutation import mutate
from truegym.envs.skills.tasks.questions import Case

# Each table adds to the cost of every step. Only required targets get tables beyond the first number.
USUAL_TABLES, MAX_TABLES = 2, 4
# How many candidates are tried on an optional and on a required target, and how many variations of a table.
_OPTIONAL_TRIES, _REQUIRED_TRIES, _VARIATIONS = 50, 300, 120
# A target that fails on this many ordinary candidates in a row needs no table of its own.
_EASY_KILLS = 3
_WITNESSES = 2
_REQUIRED_WEIGHT = 10

# Careless first lines, which reward tables with many edges. These lose a row or the last rows.
_ROW_SLIPS = ("df=df[1:]", "df=df[:-1]", "df=df[:34]", "df=df[df.id>df.id.min()]", "df=df[df.id<df.id.max()]")
# These go by the role of the column that `{x}` stands for.
_COLUMN_SLIPS = {
    "any": ("df=df.drop_duplicates('{x}')", "df=df.dropna(subset='{x}')", "df=df.sort_values('{x}')"),
    "amount": ("df=df[df.{x}!=0]", "df['{x}']=df.{x}.fillna(0)", "df['{x}']=df.{x}.round()"),
    "count": ("df=df[df.{x}!=0]", "df['{x}']=df.{x}.fillna(0)", "df['{x}']=df.{x}.clip(upper=9)"),
    "category": ("df=df[df.duplicated('{x}',keep=False)]",),
    "date": ("df=df[df.{x}.dt.year==df.{x}.dt.year.max()]", "df=df[df.{x}.dt.day>1]"),
}


@dataclass(frozen=True)
class _Target:
    """A wrong program, with the position of the draft whose parameters it gets."""

    name: str
    template: str
    draft: int
    # Optional ones only break ties between tables. Nobody has checked that they are wrong.
    required: bool


def find_tables(drafts: Sequence[Draft], stored: list[EdgeTable]) -> tuple[list[EdgeTable], set[str]]:
    """Return the tables, and the names of the required targets that pass on all of them."""
    search = _Search(make_rng("edge search", get_key(drafts[0])), drafts)
    alive = set(_list_targets(drafts))
    stored = [table for table in stored if search.is_fair(search.fit(table))]
    missed = {target for target in alive if target.required}
    for table in stored:
        missed -= search.kill(missed, search.fit(table))
    if not missed:
        return stored, set()
    pool, hard = search.explore(alive)
    pool += [(table, search.kill(hard, search.fit(table))) for table in stored]
    killable = {target for _, killed in pool for target in killed}
    left = hard & killable
    tables: list[EdgeTable] = []
    while not tables or any(len(tables) < (MAX_TABLES if t.required else USUAL_TABLES) for t in left):
        # A target that few tables kill counts for more, so that it isn't left for a table of its own.
        counts = {target: sum(target in killed for _, killed in pool) for target in left}
        weights = {t: (_REQUIRED_WEIGHT if t.required else 1) / count for t, count in counts.items()}
        tables.append(search.improve(pool, weights))
        alive -= search.kill(alive, search.fit(tables[-1]))
        left = alive & killable
    return tables, {target.name for target in alive if target.required}


def group_drafts(pattern: Pattern) -> dict[str, list[Draft]]:
    """For each set of tables, choose a draft, or those with the lowest and the highest threshold."""
    rng, groups = make_rng("edge drafts", pattern.name), defaultdict(list)
    for _ in range(300):
        draft = make_draft(rng, pattern, load_catalog().levels[pattern.level])
        groups[get_key(draft)].append(draft)
    for drafts in groups.values():
        drafts.sort(key=_get_threshold)
    return {key: [d[0], d[-1]] if _get_threshold(d[0]) else d[:1] for key, d in groups.items()}


def _get_threshold(draft: Draft) -> int:
    return max(spec.threshold or 0 for spec in draft.columns)


def _list_targets(drafts: Sequence[Draft]) -> Iterator[_Target]:
    pattern = drafts[0].pattern
    checks = load_checks()[pattern.name]
    required = {mutant.template: mutant.name for mutant in list_mutants(pattern.name)}
    required |= {code: code for code in (*pattern.near_misses.values(), *checks.wrong_programs)}
    optional = [
        m.template for code in (*pattern.also_right, *checks.right) for m in mutate(code, pattern.numbers)
    ]
    optional += [f"{slip}\n{pattern.template}" for slip in _ROW_SLIPS]
    for param, (role, *_) in pattern.columns.items():
        slips = (*_COLUMN_SLIPS["any"], *_COLUMN_SLIPS.get(role, ()))
        optional += [f"{slip.replace('{x}', f'{{{param}}}')}\n{pattern.template}" for slip in slips]
    for at in range(len(drafts)):
        yield from (_Target(name, code, at, True) for code, name in required.items())
    yield from (_Target(code, code, 0, False) for code in dict.fromkeys(optional) if code not in required)


_Pool = list[tuple[EdgeTable, set[_Target]]]


@dataclass(frozen=True)
class _Search:
    rng: Random
    drafts: Sequence[Draft]

    def explore(self, targets: set[_Target]) -> tuple[_Pool, set[_Target]]:
        """Return fair candidates with the targets that each kills, and the targets that are not easy."""
        hard: set[_Target] = set()
        found = []
        for table, cases in islice(self._draw_fair(), _EASY_KILLS):
            hard = targets - self.kill(targets - hard, cases)
            found.append((table, cases))
        pool = [(table, self.kill(hard, cases) | (targets - hard)) for table, cases in found]
        kills = Counter(target for _, killed in pool for target in killed)
        for number in range(_REQUIRED_TRIES):
            rare = [t for t in hard if kills[t] < _WITNESSES and (t.required or number < _OPTIONAL_TRIES)]
            if not rare:
                break
            cases = self.fit(table := draw_candidate(self.rng, self.drafts[0]))
            if self.kill(rare, cases) and self.is_fair(cases):
                killed = self.kill([t for t in hard if kills[t] or t.required or t in rare], cases)
                pool.append((table, killed))
                kills.update(killed)
        return pool, hard

    def improve(self, pool: _Pool, weights: dict[_Target, float]) -> EdgeTable:
        """Take the pool's best table, and keep each small change to it that kills more."""

        def weigh(targets: Collection[_Target]) -> float:
            return round(sum(weights.get(target, 0) for target in targets), 6)

        best, killed = max(pool, key=lambda entry: weigh(entry[1]))
        killed = killed & set(weights)
        for _ in range(_VARIATIONS):
            if not (missed := set(weights) - killed):
                break
            cases = self.fit(table := vary_candidate(self.rng, self.drafts[0], best))
            if gained := self.kill(missed, cases):
                gained |= self.kill(killed, cases)
                if weigh(gained) > weigh(killed) and self.is_fair(cases):
                    best, killed = table, gained
        return best

    def _draw_fair(self) -> Iterator[tuple[EdgeTable, list[Case]]]:
        while True:
            if self.is_fair(cases := self.fit(table := draw_candidate(self.rng, self.drafts[0]))):
                yield table, cases

    def fit(self, table: EdgeTable) -> list[Case]:
        return [fit_case(self.rng, draft, table) for draft in self.drafts]

    def is_fair(self, cases: Sequence[Case]) -> bool:
        return all(map(is_fair, self.drafts, cases))

    def kill(self, targets: Collection[_Target], cases: Sequence[Case]) -> set[_Target]:
        if any(case.answer is None for case in cases):
            return set()
        return {t for t in targets if not self.drafts[t.draft].passes(t.template, cases[t.draft])}


def _save(tables: dict[str, list[EdgeTable]]) -> None:
    """Write one table per line, so that a diff shows which changed."""
    rows = {key: ",\n  ".join(json.dumps(table) for table in tables[key]) for key in sorted(tables)}
    EDGES_FILE.write_text(
        "{\n" + ",\n".join(f'"{key}": [\n  {text}\n]' for key, text in rows.items()) + "\n}\n"
    )


def main(names: Sequence[str]) -> None:
    patterns, stored = load_catalog().patterns, dict(load_edge_tables())
    for name in names or patterns:
        for key, drafts in group_drafts(patterns[name]).items():
            stored[key], survivors = find_tables(drafts, stored.get(key, []))
            print(
                f"{key}: {len(stored[key])} tables", *sorted(map(repr, survivors)), sep="\n    ", flush=True
            )
        _save(stored)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    main(sys.argv[1:])
