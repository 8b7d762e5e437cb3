"""Draw small tables that are rich in edge cases: ties, boundaries, gaps, tiny groups and empty months.

A column has gaps or dirty text only if its pattern says how to treat them. No amount or count is negative.
"""

import datetime
from collections.abc import Callable, Sequence
from itertools import cycle
from random import Random
from typing import Any

from truegym.envs.skills.tasks.builtin.checks import load_checks
from truegym.envs.skills.tasks.builtin.drafts import Draft
from truegym.envs.skills.tasks.builtin.edges import LABELS, EdgeTable
from truegym.envs.skills.tasks.builtin.tables import ColumnSpec, Drawer

MIN_ROWS, MAX_ROWS = 6, 40
_SIZES = (MIN_ROWS, 7, 8, 10, 12, 16, 21, 28, MAX_ROWS)
_GAP_SHARES = (0, 0.15, 0.3, 0.3, 0.55)
_SPELLINGS: tuple[Callable[[str], str], ...] = (
    str.upper,
    str.lower,
    str.title,
    lambda text: f" {text}",
    lambda text: f"{text} ",
    lambda text: f"  {text.lower()}  ",
    lambda text: text.replace(" ", "  "),
    lambda text: text.upper().replace(" ", "   "),
    lambda text: text.replace(";", " ;"),
)


def draw_candidate(rng: Random, draft: Draft, rows: int | None = None) -> EdgeTable:
    drawer = _EdgeDrawer(rng, draft, rows or rng.choice(_SIZES))
    specs = {spec.name: spec for spec in draft.columns}
    columns = {param: drawer.draw(specs[str(draft.params[param])]) for param in draft.pattern.columns}
    return {"id": drawer.ids, **columns}


def vary_candidate(rng: Random, draft: Draft, table: EdgeTable) -> EdgeTable:
    """Replace, add or remove a few rows, or move a few cells of one column."""
    rows = len(table["id"])
    chosen = rng.sample(range(rows), rng.choice((1, 1, 2, 3, 5)))
    kept = [row for row in range(rows) if row not in chosen]
    fresh = draw_candidate(rng, draft)
    if rng.random() < 0.4:
        name = rng.choice(list(draft.pattern.columns))
        options = rng.choice((table, fresh))[name]
        return {
            **table,
            name: [x if row in kept else rng.choice(options) for row, x in enumerate(table[name])],
        }
    kept = rng.choice((kept, list(range(rows))))
    added = [row for row, new_id in enumerate(fresh["id"]) if new_id not in table["id"]]
    added = added[: rng.choice((0, 1, 2, 4, 8))]
    varied = {name: [*(table[name][r] for r in kept), *(fresh[name][r] for r in added)] for name in table}
    return varied if MIN_ROWS <= len(varied["id"]) <= MAX_ROWS else fresh


class _EdgeDrawer(Drawer):
    """Each method first draws a style for the whole column, since edge cases are rare in an average one."""

    def __init__(self, rng: Random, draft: Draft, rows: int) -> None:
        super().__init__(rng, draft.domain, rows)
        self.draft = draft
        # The first day is in the last weeks of a year, so most tables reach into the next.
        start = datetime.date(rng.randint(2021, 2023), 12, 31).toordinal() - rng.randrange(100)
        weeks = [7 * week + day for week in range(7) for day in (0, 0, 0, 1, 6)]
        spells = [first + day for first in (0, *rng.sample((31, 62, 93, 124, 365), 2)) for day in range(20)]
        offsets = rng.choice((range(9), range(45), range(150), weeks, spells, spells))
        self.days = [start + offset for offset in self.choose(offsets)]

    def draw(self, spec: ColumnSpec) -> list[Any]:
        cells: list[Any] = getattr(self, f"draw_{spec.role}")(spec)
        odd_cells = load_checks()[self.draft.pattern.name].odd_cells
        if "dirty" in spec.flaws:
            cells = self._change_some(cells, 0.6, lambda cell: self.rng.choice(_SPELLINGS)(cell))
        if odd_cells:
            in_turn = cycle(self.rng.sample(odd_cells, len(odd_cells)))
            cells = self._change_some(cells, 0.6, lambda _: next(in_turn))
        if "gaps" in spec.flaws:
            cells = self._change_some(cells, self.rng.choice(_GAP_SHARES), lambda _: None)
        return cells

    def _change_some(self, cells: Sequence[Any], share: float, change: Callable[[Any], Any]) -> list[Any]:
        return [change(cell) if self.rng.random() < share else cell for cell in cells]

    def draw_flag(self, spec: ColumnSpec) -> list[bool]:
        return self.choose((True, False), (self.rng.randint(1, 3), self.rng.randint(1, 3)))

    def draw_category(self, spec: ColumnSpec) -> list[str]:
        labels = self.rng.sample(LABELS[:4], self.rng.choice((2, 3, 4, 4)))
        return self.choose([label.title() for label in labels], [self.rng.choice((1, 4, 4)) for _ in labels])

    def draw_amount(self, spec: ColumnSpec) -> list[float]:
        if spec.threshold is not None:
            distances = (-9999.0, -8.5, -1.0, -0.25, 0.0, 0.25, 1.0, 11.75)
            return self.choose(self.rng.choice((distances, distances, distances[:4], distances[4:])))
        width = 4 * int(self.draft.params.get("n", 1))
        near_multiples = [
            width * k + step for k in range(self.rng.choice((2, 4, 6))) for step in (0, 1, width - 1)
        ]
        styles = (
            self.choose(near_multiples),
            self.choose([0, *self.rng.sample(range(1, 600), self.rows // 2)]),
            self.rng.sample(range(self.rows + self.rng.choice((0, 2, self.rows))), self.rows),
            self.rng.sample(range(self.rng.choice((100, 600, 6000))), self.rows),
        )
        # Sixty-fourths add up as exactly as quarters, but rounding to cents changes them.
        parts = self.rng.choice((4, 4, 64))
        return [count / parts for count in self.rng.choice(styles)]

    def draw_count(self, spec: ColumnSpec) -> list[int]:
        if spec.threshold is not None:
            return self.choose(self.rng.choice((range(-2, 5), range(-12, 16), (-12, -1, 0, 2, 3, 14, 250))))
        return self.choose(range(self.rng.choice((2, 3, 5, 13, 25))))

    def draw_later_date(self, spec: ColumnSpec) -> list[str]:
        waits = self.choose(self.rng.choice((range(2), range(5), range(45), (0, 0, 0, 1, 30, 31))))
        return [datetime.date.fromordinal(d + w).isoformat() for d, w in zip(self.days, waits, strict=True)]

    def draw_person(self, spec: ColumnSpec) -> list[str]:
        """Names share their first or last word, and have one to three words."""
        given, family = (self.rng.sample(self.names[part], 3) for part in ("given", "family"))
        names = [f"{first} {last}" for first in given for last in family]
        return self.choose([*self.rng.sample(names, 5), given[0], f"{given[1]} {given[2]} {family[0]}"])

    def draw_tags(self, spec: ColumnSpec) -> list[str]:
        separators = self.choose((";", "; "))
        return [separator.join(self.rng.sample(LABELS, self.rng.randint(1, 5))) for separator in separators]

    def draw_money(self, spec: ColumnSpec) -> list[str]:
        texts = (f"${self.rng.randrange(limit) / 4:,.2f}" for limit in self.choose((4, 400, 40_000, 10**7)))
        return self._change_some(list(texts), 0.4, lambda text: f"({text})")

    def draw_parent(self, spec: ColumnSpec) -> list[int | None]:
        """A row may point to an earlier row, to a later one or to none that exists, but never in a cycle."""
        order = self.rng.sample(self.ids, self.rows)
        absent = self.rng.choice(([], [min(set(range(500, 1000)) - set(order))]))
        return [self.rng.choice([None, *absent, *order[: order.index(own)][-5:]]) for own in self.ids]
