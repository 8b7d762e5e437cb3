"""Write a handbook as the agent reads it."""

from collections.abc import Iterator, Sequence

from truegym.envs.skills.tasks.builtin.warehouse.amendments import Amendment
from truegym.envs.skills.tasks.builtin.warehouse.lost_clauses import Ledger
from truegym.envs.skills.tasks.builtin.warehouse.open_points import Totals, get_controlled
from truegym.envs.skills.tasks.builtin.warehouse.parts import Level, load_parts
from truegym.envs.skills.tasks.builtin.warehouse.records import MONTHS, Calendar
from truegym.envs.skills.tasks.builtin.warehouse.terms import Edition, Term

_OPEN_POINTS = """\
Where the handbook says [open N: … | …], exactly one of the options is the firm's rule, in every warehouse, \
and which one was not written down. The control totals were computed from your tables with the firm's \
rules, before any amendment."""

_LEDGER = """\
# Ledger
All the sales in your tables, whenever booked, were posted in batches by order number, before any amendment. \
Each entry is a batch's highest order number, and the exact sum of the adjustments of its sales. A batch has \
the sales above the number of the entry before it, up to and including its own."""

ANSWER_FORM = (
    "Answer with a dict or Series from group to whole cents, in any order, without groups that have nothing "
    "kept. A pair is a tuple, and labels are in lower case."
)


def write_handbook(
    edition: Edition, tables: Sequence[str], totals: Totals, ledger: Ledger, calendar: Calendar, level: Level
) -> str:
    books = f"The books are the {MONTHS} calendar months from {calendar.name(1)} to {calendar.name(MONTHS)}."
    notes = [f"- `{name}`: {load_parts().tables[name].note}" for name in tables]
    sections = [
        "\n".join(
            [
                "# Tables",
                f"{books} Dates have no time of day. A cell is missing, or a number negative, only where this"
                " says so.",
                *notes,
            ]
        ),
        f"# Sales\n{_OPEN_POINTS}" if any(term.open_points for term in edition.values()) else "# Sales",
        *(_define(term) for term in edition.values() if not term.part.is_monthly),
        "\n".join(["# Control totals", *_list_totals(get_controlled(edition, level), totals, calendar)]),
        *([_write_ledger(ledger)] if ledger else []),
        "# Months\nEach of these is defined for every customer in every month of the books, with or without"
        " sales. Before the books there are no sales or amounts, and nothing holds of any customer.",
        *(_define(term) for term in edition.values() if term.part.is_monthly),
    ]
    return "\n\n".join(sections)


def write_amendments(amendments: Sequence[Amendment], position: int) -> list[str]:
    """Return a section for each amendment that is known at that question."""
    return [
        f"# Amendment {number}, from question {one.position + 1} on\n{_describe(one)}"
        for number, one in enumerate(amendments, 1)
        if one.position <= position
    ]


def _define(term: Term) -> str:
    return f"{term.part.title.capitalize()}. {term.text}"


def _list_totals(term: Term, totals: Totals, calendar: Calendar) -> Iterator[str]:
    yield f"The sum of the {term.part.title} of the sales booked in each month:"
    for month in range(1, MONTHS + 1):
        cells = [f"{channel} {total}".strip() for (at, channel), total in totals.items() if at == month]
        yield f"- {calendar.name(month)}: {', '.join(cells)}"


def _write_ledger(ledger: Ledger) -> str:
    return _LEDGER + "\n" + ", ".join(f"{end}: {total}" for end, total in ledger.items())


def _describe(amendment: Amendment) -> str:
    term = amendment.after
    if amendment.is_withdrawal:
        return "Amendment 1 is withdrawn, as if it had never been made."
    if term.local:
        return (
            f'Within the definition of "{term.part.title}" alone, "{term.local.part.title}" now has the'
            " meaning below, for all of the books. If that text refers to itself, it means the new version."
            f" Everywhere else, questions included, the words keep their meaning.\n{_define(term.local)}"
        )
    if term.cutover is None:
        scope = "This replaces the definition of the same name, for all of the books."
    elif term.part.is_monthly:
        scope = (
            f"This replaces the definition of the same name for {term.cutover.day:%Y-%m} and later months."
        )
        scope += " Earlier months keep the old one, also where a later month refers to them."
    else:
        scope = (
            f"This replaces the definition of the same name for sales placed on or after {term.cutover.day}."
        )
        scope += " Other sales keep the old one, also where another sale refers to them."
    return f"{scope}\n{_define(term)}"
