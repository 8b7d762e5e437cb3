"""The warehouse's answers and control totals, computed a second time in SQL."""

import itertools
from dataclasses import replace
from random import Random

import pytest

from tests import warehouse_sql
from truegym.core.tasks.ids import TaskId
from truegym.envs.skills.tasks.builtin.warehouse.books import Books
from truegym.envs.skills.tasks.builtin.warehouse.chains import draw_plan
from truegym.envs.skills.tasks.builtin.warehouse.open_points import compute_totals, list_checked
from truegym.envs.skills.tasks.builtin.warehouse.parts import load_parts
from truegym.envs.skills.tasks.builtin.warehouse.records import to_database
from truegym.envs.skills.tasks.builtin.warehouse.terms import Cutover


def plan_for(level, index, split="train"):
    return draw_plan(TaskId("skills", split, level, index))


@pytest.mark.parametrize(("level", "index"), [(5, 0), (5, 1), (6, 0), (8, 0), (8, 1), (9, 0), (10, 0)])
def test_every_answer_on_every_warehouse_is_what_sql_gives(level, index):
    assert warehouse_sql.list_disagreements(plan_for(level, index)) == []


def test_every_option_of_every_part_means_the_same_in_sql_with_and_without_a_date():
    plan = plan_for(20, 0)
    rows, month = plan.coverage.hidden[0].rows, plan.calendar.name(1)
    questions = {stage.question.name: stage.question for stage in plan.stages}
    assert {*plan.edition, *questions} == set(load_parts().parts)
    rng, tables, day = Random(0), to_database(rows), plan.calendar.first_day(3)

    def vary(term, turn):
        for slot, options in term.options.items():
            term = term.choose(slot, list(options)[turn % len(options)])
        if datable := term.part.datable[turn : turn + 1]:
            older = rng.choice([one for one in term.options[datable[0]] if one != term.chosen[datable[0]]])
            return replace(term, cutover=Cutover(datable[0], older, day))
        return term

    # No slot has more than eight options, and no part more than four slots that take a date.
    for turn in range(8):
        edition = {name: vary(term, turn) for name, term in plan.edition.items()}
        books = Books.open(rows).under(edition)
        for question in (vary(one, turn) for one in questions.values()):
            assert warehouse_sql.answer(tables, month, edition, question) == books.evaluate(question.code)


def test_every_fact_means_the_same_in_sql():
    plan, facts = plan_for(12, 0), load_parts().facts
    term, rows = plan.edition["adjusted_value"], plan.coverage.hidden[0].rows
    edition = {**list_checked(plan.edition, plan.level), term.name: replace(term, facts=tuple(facts))}
    query = "SELECT v FROM fact JOIN sale USING (id) ORDER BY placed, id, place"
    found = warehouse_sql.answer(to_database(rows), plan.calendar.name(1), edition, query=query)
    codes = ", ".join(fact.code for fact in facts.values()).replace("{base}", term.links["base"].code)
    marks = Books.open(rows).under(plan.edition).evaluate(f"[x for sale in sales() for x in ({codes})]")
    assert [mark for (mark,) in found] == list(map(bool, marks))


# In the last, "3 days without weekends" and "4 days without Sundays" make the same visible sales rush sales.
@pytest.mark.parametrize("task", [(7, 0), (7, 1), (7, 2), (8, 0, "test")])
def test_only_the_true_options_meet_the_control_totals(task):
    plan = plan_for(*task)
    terms = {name: term for name, term in plan.edition.items() if not term.part.is_monthly}
    points = [
        (name, slot, point.options) for name, t in terms.items() for slot, point in t.open_points.items()
    ]
    books, matches = Books.open(plan.visible.rows), []
    for guess in itertools.product(*(options for _, _, options in points)):
        for (name, slot, _), option in zip(points, guess, strict=True):
            terms[name] = terms[name].choose(slot, option)
        books = books.under(terms)
        if compute_totals(books, terms, plan.level) == plan.totals:
            matches.append(guess)
    assert len(points) == plan.level.open_points
    assert matches == [tuple(plan.edition[name].chosen[slot] for name, slot, _ in points)]
