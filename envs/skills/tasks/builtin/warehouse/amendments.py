"""Amend a handbook between questions, each time in a way that changes the next answer."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from itertools import chain
from random import Random
from typing import NamedTuple

from truegym.envs.skills.tasks.builtin.warehouse.books import Books
from truegym.envs.skills.tasks.builtin.warehouse.parts import Level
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
    rng: Random, edition: Edition, questions: Sequence[Term], books: Books, calendar: Calendar, level: Level
) -> list[Amendment]:
    amendments: list[Amendment] = []
    count = level.amendments
    has_withdrawal = count >= _MIN_FOR_WITHDRAWAL
    local_numbers = rng.sample(range(count - has_withdrawal), level.local_amendments)
    for number in range(count):
        position = len(questions) - 1 - (count - 1 - number) * (len(questions) - 1) // count
        books = books.under(edition)
        if number == count - 1 and has_withdrawal and amendments:
            # A copy, so that a misreading can tell it from the term before the amendment.
            restored = replace(amendments[0].before)
            amendments.append(Amendment(position, amendments[0].after, restored, is_withdrawal=True))
            break
        amended = {term.name for one in amendments for term in (one.after, one.after.local) if term}
        query, free = questions[position].code, {n: t for n, t in edition.items() if n not in amended}
        answer = books.evaluate(query)
        local = _propose_local(rng, free) if number in local_numbers else ()
        for term in chain(local, _propose(rng, list(free.values()), books, calendar)):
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


def _propose_local(rng: Random, terms: Edition) -> Iterator[Term]:
    """Change a flag for one of its users, so that the agent's code needs both versions of it."""
    flags = [term for term in terms.values() if term.part.group.endswith("flags")]
    pairs = [(user, flag) for user in terms.values() for flag in flags if flag.phrase in user.links.values()]
    for user, flag in rng.sample(pairs, len(pairs)):
        closed = [slot for slot in flag.options if slot not in flag.open_points]
        changes = [(slot, one) for slot in closed for one in flag.options[slot] if one != flag.chosen[slot]]
        if changes:
            yield replace(user, local=flag.choose(*rng.choice(changes)))


def _list_affected_days(books: Books, before: Term, after: Term) -> list[date]:
    """A cutover on one of these days decides the value of a sale that was placed on that very day."""
    old, new = books.names[before.name], books.under({after.name: after}).names[after.name]
    return [sale.placed for sale in books.names["sales"]() if old(sale) != new(sale)]
