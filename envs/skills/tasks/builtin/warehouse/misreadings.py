"""List the plausible misreadings of a handbook, and find hidden warehouses on which they go wrong."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import timedelta
from functools import partial
from typing import NamedTuple

from truegym.envs.skills.tasks.builtin.warehouse.amendments import Amendment
from truegym.envs.skills.tasks.builtin.warehouse.books import Books
from truegym.envs.skills.tasks.builtin.warehouse.records import Rows
from truegym.envs.skills.tasks.builtin.warehouse.terms import Edition, Term

# Each hidden warehouse adds to the cost of every right answer's step.
MAX_HIDDEN = 4


class Stage(NamedTuple):
    """A question, under the edition that is in force for it."""

    edition: Edition
    question: Term
    # The terms that its answer depends on.
    uses: Collection[str]


class Misreading(NamedTuple):
    name: str
    term: str
    change: Callable[[Term], Term]

    def apply(self, stage: Stage) -> Stage:
        if self.term not in stage.uses:
            return stage
        return stage._replace(edition={**stage.edition, self.term: self.change(stage.edition[self.term])})


class Trial:
    """One warehouse, with the right answer to each question."""

    def __init__(self, rows: Rows, stages: Sequence[Stage], books: Books | None = None) -> None:
        self.rows, self.stages, self.books = rows, stages, list[Books]()
        for stage in stages:
            self.books.append(books := (books or Books.open(rows)).under(stage.edition))
        self.answers = [one.evaluate(s.question.code) for one, s in zip(self.books, stages, strict=True)]

    def find_failure(self, misreading: Misreading) -> int | None:
        """Return the place of the first question that the misreading gets wrong."""
        books = None
        for at, stage in enumerate(self.stages):
            if misreading.term not in stage.uses:
                continue
            books = (books or self.books[at]).under(misreading.apply(stage).edition)
            term = stage.edition[misreading.term]
            try:
                # Others use such a term only through its values, which cost far less than an answer.
                if term.part.group != "foundations" and books.list_values(term) == self.books[at].list_values(
                    term
                ):
                    continue
                if books.evaluate(stage.question.code) != self.answers[at]:
                    return at
            except (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError):
                return at
        return None


class Coverage(NamedTuple):
    hidden: list[Trial]
    # Each misreading, with the place of a question that catches it, or None.
    verdicts: list[tuple[Misreading, int | None]]


def list_misreadings(
    edition: Edition, amendments: Sequence[Amendment], used: Collection[str], extremes: Collection[str]
) -> list[Misreading]:
    present = {*edition, *extremes}
    found = [one for name, term in edition.items() if name in used for one in _misread_term(term, present)]
    for number, amendment in enumerate(amendments, 1):
        for name, wrong in _misread_amendment(amendment):
            change = partial(_swap, amendment.after, wrong)
            found.append(Misreading(f"amendment {number}: {name}", wrong.name, change))
    return found


def cover(misreadings: Sequence[Misreading], visible: Trial, candidates: Iterable[Trial]) -> Coverage:
    """Keep the first candidate, and each later one that catches a misreading that is still at large."""
    hidden: list[Trial] = []
    places: list[int | None] = [None] * len(misreadings)

    def catch(trial: Trial) -> bool:
        at_large = [at for at, place in enumerate(places) if place is None]
        for at in at_large:
            places[at] = trial.find_failure(misreadings[at])
        return places.count(None) < len(at_large)

    for trial in candidates:
        if catch(trial) or not hidden:
            hidden.append(trial)
        if trial is hidden[0]:
            catch(visible)
        if None not in places or len(hidden) == MAX_HIDDEN:
            break
    return Coverage(hidden, list(zip(misreadings, places, strict=True)))


def _misread_term(term: Term, present: Collection[str]) -> Iterator[Misreading]:
    part = term.part
    for slot, options in term.options.items():
        # A number that the handbook states is not misread as a quite different one.
        is_number = slot in part.numbers or slot in part.thresholds
        point = term.open_points.get(slot)
        for option in options if not is_number else point.options if point else ():
            if option != term.chosen[slot]:
                change = partial(Term.choose, slot=slot, option=option)
                yield Misreading(f"{term.name}: {slot} is {option}", term.name, change)
    for at in range(len(term.clauses)):
        change = partial(replace, clauses=term.clauses[:at] + term.clauses[at + 1 :])
        yield Misreading(f"{term.name}: clause {at + 1} is left out", term.name, change)
    for name, slip in part.slips.items():
        if part.slips_with.get(name, term.name) in present:
            yield Misreading(f"{term.name}: {name}", term.name, partial(replace, slip=slip))


def _misread_amendment(amendment: Amendment) -> Iterator[tuple[str, Term]]:
    after = amendment.after
    yield "it is ignored", amendment.before
    if cutover := after.cutover:
        yield "it has no date", replace(after, cutover=None)
        yield "it starts late", replace(after, cutover=cutover._replace(day=cutover.day + timedelta(1)))


def _swap(right: Term, wrong: Term, term: Term) -> Term:
    return wrong if term is right else term
