"""Draw clauses that the handbook doesn't state, and a ledger of sums from which they can be inferred."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations, product
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from truegym.envs.skills.tasks.builtin.warehouse.books import Books
from truegym.envs.skills.tasks.builtin.warehouse.parts import Level, Part, Phrase, load_parts
from truegym.envs.skills.tasks.builtin.warehouse.sparse_search import (
    NARROW_WIDTH,
    Beam,
    Floats,
    compute_whitening,
    search_from_pairs,
)
from truegym.envs.skills.tasks.builtin.warehouse.terms import Clause, Edition, Term

# The text of `adjusted_value` promises these four. The rates give every clause about the same weight,
# so that none can be found first for being the largest.
FACTS = 12
FACTS_PER_CLAUSE = 3
RATES = {"once": range(300, 901), "items": range(160, 481), "tens": range(20, 61)}
MIN_SALES = 10

_MIN_SHARE = 0.25
_PRIME = 2**31 - 1
_SPARE_COLUMNS = 2
# On a few tables almost no draw is fit, and new tables are then the quicker way.
_MAX_DRAWS, _MAX_SEARCHES = 10_000, 100

# The sum of the adjustments of each batch of sales, by its highest order number.
Ledger = dict[int, int]
Matrix = NDArray[np.int64]


def draw_lost_term(rng: Random, part: Part, edition: Edition, books: Books, level: Level) -> Term | None:
    """`books` are the visible tables under `edition`, whose last term is the value to adjust.

    Return None if no clauses fit these tables.
    """
    *_, base = edition.values()
    flags = {
        name: Phrase(f"it is {term.part.title}", f"{name}(sale)")
        for name, term in edition.items()
        if term.part.group == "sale_flags"
    }
    known = flags | load_parts().facts

    def is_lopsided(name: str) -> bool:
        code = known[name].code.replace("{base}", base.name)
        marks = books.evaluate(f"[bool({code}) for sale in sales()]")
        return not _MIN_SHARE <= sum(marks) / len(marks) <= 1 - _MIN_SHARE

    facts = tuple(sorted(rng.sample(list(known), len(known)), key=is_lopsided)[:FACTS])
    listed = Phrase(
        "; ".join(f"({number}) {known[name].text}" for number, name in enumerate(facts, 1)),
        ", ".join(known[name].code for name in facts),
    )
    links = {"base": base.phrase, "facts": listed, "count": Phrase(str(level.lost_clauses), "")}
    term = Term(part, links, {}, {}, facts=facts)
    books = books.under({term.name: term})
    shapes, sums = list_candidates(books, list(compute_ledger(books, level)))
    clauses = _draw_clauses(rng, shapes, sums, level)
    return replace(term, clauses=clauses) if clauses else None


def _draw_clauses(rng: Random, shapes: Sequence[Clause], sums: Matrix, level: Level) -> tuple[Clause, ...]:
    """Draw until a search that sees only the ledger finds the clauses, and a cheaper one doesn't."""
    columns = weigh_candidates(shapes, sums)
    whitening = compute_whitening(columns)
    columns = whitening @ columns
    searches = 0
    for _ in range(_MAX_DRAWS):
        chosen = rng.sample(range(len(shapes)), level.lost_clauses)
        rates = [rng.choice(RATES[shapes[at].size]) * rng.choice((1, -1)) for at in chosen]
        ledger = sums[:, chosen] @ rates
        # An entry of 0 rules out every clause that applies to one of its sales.
        if level.failing_width and not ledger.all():
            continue
        root = Beam.start(columns, whitening @ ledger)
        if _is_in_reach(root, frozenset(chosen), level.failing_width) and is_determined(sums, chosen):
            return tuple(shapes[at]._replace(rate=rate) for at, rate in zip(chosen, rates, strict=True))
        if (searches := searches + 1) == _MAX_SEARCHES:
            break
    return ()


def _is_in_reach(root: Beam, chosen: frozenset[int], failing_width: int) -> bool:
    if not search_from_pairs(root, len(chosen), chosen) >= chosen:
        return False
    # The narrow search is only a quicker way to refuse most of what the wide one would.
    widths = sorted({min(NARROW_WIDTH, failing_width), failing_width} - {0})
    return not any(root.search(len(chosen) + _SPARE_COLUMNS, width) for width in widths)


def weigh_candidates(shapes: Sequence[Clause], sums: Matrix) -> Floats:
    """Return the columns at each clause's lowest rate, so that the three sizes weigh alike."""
    return (sums * [RATES[shape.size].start for shape in shapes]).astype(np.float64)


def compute_ledger(books: Books, level: Level) -> Ledger:
    """Cut the sales, by order number, into batches of nearly equal length."""
    sales, count = _list_sales(books), level.ledger_lines
    batches = [sales[at * len(sales) // count : (at + 1) * len(sales) // count] for at in range(count)]
    return {batch[-1].id: sum(map(books.names["adjustment"], batch)) for batch in batches if batch}


def list_candidates(books: Books, ends: Sequence[int]) -> tuple[list[Clause], Matrix]:
    """Return every clause that the handbook allows, at a rate of 1, and a column of batch sums for each."""
    sales = _list_sales(books)
    facts, sizes = (np.array(list(map(books.names[name], sales))) for name in ("facts", "sizes"))
    conditions = [
        tuple(zip(places, truths, strict=True))
        for places in combinations(range(FACTS), FACTS_PER_CLAUSE)
        for truths in product((False, True), repeat=FACTS_PER_CLAUSE)
    ]
    places, truths = np.array(conditions).transpose(2, 0, 1)
    amounts = np.hstack([(facts[:, places] == truths).all(axis=2) * size[:, None] for size in sizes.T])
    shapes = [Clause(condition, size, 1) for size in RATES for condition in conditions]
    allowed = np.flatnonzero(np.count_nonzero(amounts, axis=0) >= MIN_SALES)
    starts = np.searchsorted([sale.id for sale in sales], [-1, *ends[:-1]], side="right")
    return [shapes[at] for at in allowed], np.add.reduceat(amounts[:, allowed], starts).astype(np.int64)


def is_determined(sums: Matrix, chosen: Sequence[int]) -> bool:
    """Whether the chosen columns are independent, and no other is a combination of them.

    Then as few other clauses can meet the ledger only by a coincidence of rates. Elimination modulo a
    prime is the same on every machine, and can only err towards refusing.
    """
    rest = sums % _PRIME
    for column in chosen:
        if not len(rows := np.flatnonzero(rest[:, column])):
            return False
        pivot = rest[rows[0]]
        rest = (rest * pivot[column] - np.outer(rest[:, column], pivot)) % _PRIME
    return int(np.count_nonzero(~rest.any(axis=0))) == len(chosen)


def _list_sales(books: Books) -> list[Any]:
    return sorted(books.names["sales"](), key=lambda sale: sale.id)
