"""Amend a handbook between questions, each time in a way that changes the next answer."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from random import Random
from typing import NamedTuple

from truegym.envs.skills.tasks.builtin.warehouse.books import Books
from truegym.envs.skills.tasks.builtin.warehouse.records import Calendar
from truegym.envs.skills.tasks.builtin.warehouse.terms import Cutover, Edition, Term

# Of this many amendments or more, the last withdraws the first.
_MIN_FOR_WITHDRAWAL = 3
_DATED_SHARE = 0.7


class Amendment(NamedTuple):
    # The first question to which it applies, counted from 0.
    position: int
    before: Term
    after: Term
    is_withdrawal: bool = False


def draw_amendments(
    rng: Random, edition: Edition, questions: Sequence[Term], books: Books, calendar: Calendar, count: int
) -> list[Amendment]:
    amendments: list[Amendment] = []
    for number in range(count):
        position = len(questions) - 1 - (count - 1 - number) * (len(questions) - 1) // count
        books = books.under(edition)
        if number == count - 1 and count >= _MIN_FOR_WITHDRAWAL and amendments:
            # A copy, so that a misreading can tell it from the term before the amendment.
            restored = replace(amendments[0].before)
            amendments.append(Amendment(position, amendments[0].after, restored, is_withdrawal=True))
            break
        query, amended = questions[position].code, {one.after.name for one in amendments}
        answer = books.evaluate(query)
        for term in _propose(rng, [t for t in edition.values() if t.name not in amended], books, calendar):
            if books.under(revised := {**edition, term.name: term}).evaluate(query) != answer:
                amendments.append(Amendment(position, edition[term.name], term))
                edition = revised
                break
    return amendments


def apply_amendments(edition: Edition, amendments: Sequence[Amendment], position: int) -> Edition:
    return {**edition, **{one.after.name: one.after for one in amendments if one.position <= position}}


def _propose(rng: Random, terms: Sequence[Term], books: Books, calendar: Calendar) -> Iterator[Term]:
    """An open point is never amended: the amendment would tell what it was not."""
    slots = [(term, slot) for term in terms for slot in term.options if slot not in term.open_points]
    for term, slot in rng.sample(slots, len(slots)):
        older = term.chosen[slot]
        if not (others := [option for option in term.options[slot] if option != older]):
            continue
        after = term.choose(slot, rng.choice(others))
        if slot not in term.part.datable or rng.random() > _DATED_SHARE:
            yield after
        elif term.part.is_monthly:
            yield replace(after, cutover=Cutover(slot, older, calendar.first_day(rng.randint(3, 4))))
        elif days := _list_affected_days(books, term, after):
            yield replace(after, cutover=Cutover(slot, older, days[len(days) // 2]))


def _list_affected_days(books: Books, before: Term, after: Term) -> list[date]:
    """A cutover on one of these days decides the value of a sale that was placed on that very day."""
    old, new = books.names[before.name], books.under({after.name: after}).names[after.name]
    return [sale.placed for sale in books.names["sales"]() if old(sale) != new(sale)]
