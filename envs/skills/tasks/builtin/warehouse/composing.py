"""Compose a handbook's terms and its questions from parts."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from random import Random

from truegym.envs.skills.tasks.builtin.warehouse.books import Books
from truegym.envs.skills.tasks.builtin.warehouse.lost_clauses import draw_lost_term
from truegym.envs.skills.tasks.builtin.warehouse.parts import Group, Level, Part, Phrase, load_parts
from truegym.envs.skills.tasks.builtin.warehouse.records import Calendar
from truegym.envs.skills.tasks.builtin.warehouse.terms import Edition, Term

_MAX_DRAWS = 6
_MIN_SHARE = 0.15
_LOPSIDED_WEIGHT = 3
_THRESHOLD_OPTIONS = 3
# For a warehouse in which a threshold's expression gives too few values.
_SPARE_THRESHOLDS = (12_000, 16_000, 21_000)
_SALE_SUBJECT = {"subject": Phrase("", "sale"), "is": Phrase("the sale is", "")}
_MONTH_SUBJECT = {
    "subject": Phrase("", "customer, month"),
    "is": Phrase("in that month the customer is", ""),
}


def choose_parts(rng: Random, level: Level, is_test: bool) -> list[Part]:
    """Return the parts in order of definition: each step after a flag for it to use, while flags last."""
    catalog = load_parts()
    revenue, *monthly = (part for part in catalog.list_parts("month_values") if not part.is_implicit)
    by_sale = [p for p in catalog.list_parts("sale_values") if not p.is_implicit and not p.has_lost_clauses]
    lost = [part for part in catalog.parts.values() if part.has_lost_clauses and level.lost_clauses]
    implicit = [part for part in catalog.parts.values() if part.is_implicit]
    while True:
        sale_steps = rng.sample(by_sale, level.sale_steps)
        month_steps = rng.sample(monthly, level.month_steps)
        # Under the control totals, an implicit step would make the search for open points too slow.
        for part in rng.sample(implicit, level.implicit_steps):
            steps, lowest = (month_steps, 0) if part.is_monthly else (sale_steps, level.checked_steps)
            steps.insert(rng.randint(lowest, len(steps)), part)
        # Directly above the totals, which check all that the clauses read.
        sale_steps[level.checked_steps : level.checked_steps] = lost
        if is_test != catalog.held_out.isdisjoint(pairwise(part.name for part in sale_steps)):
            break

    def add_flags(steps: Sequence[Part], group: Group) -> Iterator[Part]:
        flags = catalog.list_parts(group)
        rng.shuffle(flags)
        for step in steps:
            if flags and not step.has_lost_clauses:
                yield flags.pop(0)
            yield step

    return [
        *catalog.list_parts("foundations"),
        *add_flags(sale_steps, "sale_flags"),
        revenue,
        *add_flags(month_steps, "month_flags"),
    ]


def compose_edition(
    rng: Random, parts: Sequence[Part], level: Level, calendar: Calendar, books: Books, shown: Books
) -> Edition | None:
    """Link each part to the terms before it. A step and its flag are drawn again while they do too little.

    `books` are those of a hidden warehouse, and `shown` those of the visible one. Return None if the
    visible one suits no lost clauses.
    """
    edition: Edition = {}
    block: list[Part] = []
    for part in parts:
        if part.has_lost_clauses:
            if not (term := draw_lost_term(rng, part, edition, shown.under(edition), level)):
                return None
            edition = {**edition, part.name: term}
            continue
        block.append(part)
        if "{when}" not in part.code:
            continue
        drafts = []
        for _ in range(_MAX_DRAWS):
            draft = edition
            for one in block:
                draft = {**draft, one.name: _draw_term(rng, one, draft, level, calendar, books)}
            books = books.under(draft)
            terms = [draft[one.name] for one in block[-2:]]
            drafts.append((_count_idle_rules(terms, list_values(draft)[-2], books), draft))
            if drafts[-1][0] == 0:
                break
        edition, block = min(drafts, key=lambda scored: scored[0])[1], []
        books = books.under(edition)
    return edition


def compose_questions(rng: Random, edition: Edition, count: int) -> list[Term]:
    """Every third question is about sales, from the first on. The last is about months in any case."""
    questions = []
    for at in range(count):
        part = load_parts().parts["about_sales" if at % 3 == 0 and at < count - 1 else "about_months"]
        *lower, top = [term for term in list_values(edition) if term.part.is_monthly == part.is_monthly]
        links = {"base": top.phrase, "prior": rng.choice(lower).phrase}
        flag = rng.choice(_list_flags(edition, part.is_monthly))
        questions.append(_make_term(rng, part, links, {}, [flag]))
    return questions


def list_values(edition: Edition) -> list[Term]:
    """The terms that are sums of money, each built on the one before."""
    return [term for name, term in edition.items() if name == "goods_value" or "values" in term.part.group]


def _list_flags(edition: Edition, is_monthly: bool) -> list[Term]:
    group = "month_flags" if is_monthly else "sale_flags"
    return [term for term in edition.values() if term.part.group == group]


def _draw_term(
    rng: Random, part: Part, edition: Edition, level: Level, calendar: Calendar, books: Books
) -> Term:
    links = {"month_zero": Phrase("", str(calendar.month_zero))}
    if values := list_values(edition):
        links["base"] = values[-1].phrase
    if part.group == "month_flags":
        links["flag"] = rng.choice(_list_flags(edition, is_monthly=False)).phrase
    numbers: dict[str, Sequence[int]] = dict(part.numbers)
    for slot, expression in part.thresholds.items():
        found = books.under(edition).evaluate(expression.replace("{base}", links["base"].code))
        numbers[slot] = _choose_thresholds(rng, found)
    flags = []
    if "{when}" in part.code:
        # A flag just before this step has no other user yet.
        among = _list_flags(edition, part.is_monthly)
        flags = [among.pop()] if among[-1].name == list(edition)[-1] else []
        flags += rng.sample(among, min(rng.randint(2, level.flags) - len(flags), len(among)))
    return _make_term(rng, part, links, numbers, flags)


def _count_idle_rules(terms: Sequence[Term], base: Term, books: Books) -> int:
    """Count narrow rules that decide no value of the last term, lopsided flags, and a step that does nothing.

    Only thresholds and monthly or implicit rules are tried: the others act on so many sales that some do.
    """
    values = books.list_values(terms[-1])
    idle = _LOPSIDED_WEIGHT * (values == books.list_values(base))
    for term in terms:
        if term.part.group.endswith("flags"):
            marks = books.list_values(term)
            idle += _LOPSIDED_WEIGHT * (
                not _MIN_SHARE <= sum(map(bool, marks)) / len(marks) <= 1 - _MIN_SHARE
            )
        if term.part.thresholds or term.part.is_monthly or term.part.is_implicit:
            for slip in (s for name, s in term.part.slips.items() if name not in term.part.slips_with):
                slipped = {one.name: replace(one, slip=slip) if one is term else one for one in terms}
                idle += books.under(slipped).list_values(terms[-1]) == values
    return idle


def _make_term(
    rng: Random,
    part: Part,
    links: Mapping[str, Phrase],
    numbers: Mapping[str, Sequence[int]],
    flags: Sequence[Term],
) -> Term:
    options = {slot: {str(n): Phrase(str(n), str(n)) for n in values} for slot, values in numbers.items()}
    options |= part.slots
    if flags:
        options["when"] = load_parts().conditions[len(flags)]
        named = {name: flag.phrase for name, flag in zip("abc", flags, strict=False)}
        links = {**links, **named, **(_MONTH_SUBJECT if part.is_monthly else _SALE_SUBJECT)}
    return Term(part, links, options, {slot: rng.choice(list(among)) for slot, among in options.items()})


def _choose_thresholds(rng: Random, values: Sequence[int]) -> Sequence[int]:
    """Choose from the middle, so that a good share of the rows is on each side."""
    distinct = sorted(set(values) - {0})
    middle = distinct[len(distinct) // 4 : len(distinct) - len(distinct) // 4]
    return sorted(rng.sample(middle, min(len(middle), _THRESHOLD_OPTIONS))) or _SPARE_THRESHOLDS
