"""Write a handbook as the agent reads it."""

from collections.abc import Iterator, Sequence

from truegym.envs.skills.grading.grader import LIMITS
from truegym.envs.skills.library import MAX_TEMPLATE_LENGTH
from truegym.envs.skills.tasks.builtin.warehouse.amendments import Amendment
from truegym.envs.skills.tasks.builtin.warehouse.misreadings import MAX_HIDDEN
from truegym.envs.skills.tasks.builtin.warehouse.open_points import Totals, get_controlled
from truegym.envs.skills.tasks.builtin.warehouse.parts import Level, load_parts
from truegym.envs.skills.tasks.builtin.warehouse.records import MONTHS, Calendar
from truegym.envs.skills.tasks.builtin.warehouse.terms import Edition, Term

_RULES = """\
# How this chain is played
- There is no `df` and no example answer. Code sees each table below as a DataFrame of that name.
- An answer must also be right on up to {hidden} hidden warehouses of about the same size. They have the \
same handbook and months, and are made to hold rare and extreme cases that your tables lack. Rely on what \
the handbook promises, and on nothing that your tables merely happen to show.
- You have {tries} a question, and {looks} looks for the whole chain. To look, send the action `inspect` as \
JSON: a bare block of Python is an answer. An answer that gives no value on your tables is never a try. If \
it raises an error, seeing that error takes a look.
- A look has {seconds:g} s of CPU. An answer has that much for each warehouse. Code that \
runs out of time, or raises, shows only its error.
- A skill may be a set of Python definitions: `def`s, with any imports and plain assignments, in up to \
{length} characters. All your code and your other skills can then use its names, as if it stood above them. \
It is paid for once.
- The handbook may be amended between questions. To repair a skill, send all of it again under the same \
`skill_name`: that replaces it, and costs only the statements that are new or changed. Shadowing costs \
more: if an answer or another skill redefines a name that a skill uses, whether yours or one of Python's, \
the definitions that use it are charged again, as waste, with each answer."""

_OPEN_POINTS = """\
Where the handbook says [open N: … | …], exactly one of the options is the firm's rule, in every warehouse, \
and which one was not written down. The control totals were computed from your tables with the firm's \
rules, before any amendment."""

ANSWER_FORM = (
    "Answer with a dict or Series from group to whole cents, in any order, without groups that have nothing "
    "kept. A pair is a tuple, and labels are in lower case."
)


def write_handbook(
    edition: Edition, tables: Sequence[str], totals: Totals, calendar: Calendar, level: Level
) -> str:
    tries = "one try" if level.tries == 1 else f"{level.tries} tries"
    rules = _RULES.format(
        hidden=MAX_HIDDEN,
        tries=tries,
        looks=level.looks,
        seconds=LIMITS.cpu_seconds,
        length=MAX_TEMPLATE_LENGTH,
    )
    books = f"The books are the {MONTHS} calendar months from {calendar.name(1)} to {calendar.name(MONTHS)}."
    notes = [f"- `{name}`: {load_parts().tables[name].note}" for name in tables]
    sections = [
        rules,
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
