"""Leave some of a handbook's choices open, and publish control totals from which they can be inferred."""

from dataclasses import replace
from itertools import product
from random import Random

from truegym.envs.skills.tasks.builtin.warehouse.books import Books
from truegym.envs.skills.tasks.builtin.warehouse.composing import list_values
from truegym.envs.skills.tasks.builtin.warehouse.parts import Level
from truegym.envs.skills.tasks.builtin.warehouse.records import CHANNELS, MONTHS
from truegym.envs.skills.tasks.builtin.warehouse.terms import Edition, OpenPoint, Term

# An option that moves only one or two totals may touch a single sale, where another option could undo it.
_MIN_CHANGED_MONTHS = 3

# By month, and by channel or "".
Totals = dict[tuple[int, str], int]


def list_checked(edition: Edition, level: Level) -> Edition:
    """The terms up to the value that the totals sum. No total checks those above it."""
    names = list(edition)
    last = names.index(list_values(edition)[level.checked_steps].name)
    return {name: edition[name] for name in names[: last + 1]}


def get_controlled(edition: Edition, level: Level) -> Term:
    return list_values(edition)[level.checked_steps]


def compute_totals(books: Books, edition: Edition, level: Level) -> Totals:
    names, by_channel = books.under(list_checked(edition, level)).names, level.controls == "channel"
    value = names[get_controlled(edition, level).name]
    totals = {(m, channel): 0 for m in range(1, MONTHS + 1) for channel in (CHANNELS if by_channel else [""])}
    for sale in names["sales"]():
        if sale.month <= MONTHS:
            totals[sale.month, sale.channel if by_channel else ""] += value(sale)
    return totals


def open_points(rng: Random, edition: Edition, books: Books, level: Level) -> Edition:
    """Open slots of the terms under the totals, showing only rivals that the totals tell from the truth."""
    books = books.under(edition)
    totals = compute_totals(books, edition, level)
    opened: dict[tuple[str, str], tuple[str, ...]] = {}

    def count_changed_months(term: Term) -> int:
        others = compute_totals(books, {**edition, term.name: term}, level)
        return len({cell[0] for cell in totals if totals[cell] != others[cell]})

    def is_told_apart(term: Term) -> bool:
        """Wrong options of one term can cancel out, such as one more day allowed and Saturdays counted."""
        others = {slot: options for (name, slot), options in opened.items() if name == term.name}
        choices = (
            dict(term.chosen) | dict(zip(others, one, strict=True)) for one in product(*others.values())
        )
        return count_changed_months(term) >= _MIN_CHANGED_MONTHS and all(
            count_changed_months(replace(term, chosen=chosen)) for chosen in choices if chosen != term.chosen
        )

    slots = [(name, slot) for name, term in list_checked(edition, level).items() for slot in term.options]
    for name, slot in rng.sample(slots, len(slots)):
        if len(opened) == level.open_points:
            break
        term = edition[name]
        shown = [
            o for o in term.options[slot] if o == term.chosen[slot] or is_told_apart(term.choose(slot, o))
        ]
        if len(shown) > 1:
            opened[name, slot] = tuple(shown)
    terms, places = dict(edition), {name: at for at, name in enumerate(edition)}
    in_reading_order = sorted(
        opened, key=lambda at: (places[at[0]], edition[at[0]].part.text.find(f"{{{at[1]}}}"))
    )
    for number, (name, slot) in enumerate(in_reading_order, 1):
        points = {**terms[name].open_points, slot: OpenPoint(number, opened[name, slot])}
        terms[name] = replace(terms[name], open_points=points)
    return terms
