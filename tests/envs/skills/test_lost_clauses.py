"""Clauses that a handbook doesn't state: its promises about them, and that its ledger gives them away."""

import re
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from truegym.core.tasks.ids import TaskId
from truegym.envs.skills.grading.grader import grade
from truegym.envs.skills.tasks.builtin.warehouse import lost_clauses
from truegym.envs.skills.tasks.builtin.warehouse.books import Books
from truegym.envs.skills.tasks.builtin.warehouse.chains import draw_plan, write_chain
from truegym.envs.skills.tasks.builtin.warehouse.open_points import get_controlled, list_checked
from truegym.envs.skills.tasks.builtin.warehouse.sparse_search import (
    Beam,
    compute_whitening,
    search_from_pairs,
)

NAME = "adjusted_value"


@cache
def plan_for(level):
    return draw_plan(TaskId("skills", "train", level, 0))


def pose(plan):
    """Return the candidates, their sums and the ledger, from the printed handbook and without the clauses."""
    section = write_chain(plan)[0].handbook.partition("# Ledger")[2].partition("# Months")[0]
    ends, totals = np.array(re.findall(r"(\d+): (-?\d+)", section), int).T
    blank = {**plan.edition, NAME: replace(plan.edition[NAME], clauses=())}
    return *lost_clauses.list_candidates(Books.open(plan.visible.rows).under(blank), ends), totals


def start_beam(shapes, sums, ledger):
    columns = lost_clauses.weigh_candidates(shapes, sums)
    whitening = compute_whitening(columns)
    return Beam.start(whitening @ columns, whitening @ ledger)


@pytest.mark.parametrize("level", [9, 12])
def test_the_clauses_keep_the_handbooks_promises(level):
    plan = plan_for(level)
    term, books = plan.edition[NAME], Books.open(plan.visible.rows).under(plan.edition)
    rates = [range(int(low), int(high) + 1) for low, high in re.findall(r"rate of (\d+) to (\d+)", term.text)]
    assert rates == list(lost_clauses.RATES.values())
    assert f"exactly {len(term.clauses)} clauses" in term.text
    assert re.findall(r"\((\d+)\) ", term.text) == [str(n + 1) for n in range(len(set(term.facts)))]
    fewest = int(re.search(r"at least (\d+) of the sales", term.text)[1])
    for clause in term.clauses:
        assert len(dict(clause.condition)) == 3
        assert abs(clause.rate) in lost_clauses.RATES[clause.size]
        alone = books.under({NAME: replace(term, clauses=(clause,))})
        assert alone.evaluate("sum(adjustment(sale) != 0 for sale in sales())") >= fewest


@pytest.mark.parametrize("level", [9, 12])
def test_a_search_that_sees_only_the_ledger_finds_every_clause_and_its_rate(level):
    plan = plan_for(level)
    shapes, sums, ledger = pose(plan)
    found = list(search_from_pairs(start_beam(shapes, sums, ledger), plan.level.lost_clauses))
    rates = np.linalg.lstsq(sums[:, found], ledger, rcond=None)[0].round()
    clauses = {shapes[at]._replace(rate=rate) for at, rate in zip(found, rates, strict=True) if rate}
    assert clauses == set(plan.edition[NAME].clauses)


def test_at_level_12_a_cheaper_search_fails_and_no_entry_is_zero():
    shapes, sums, ledger = pose(plan := plan_for(12))
    assert ledger.all()
    for width in (1, plan.level.failing_width):
        assert not start_beam(shapes, sums, ledger).search(plan.level.lost_clauses + 2, width)


@pytest.mark.parametrize(
    ("chosen", "expected"), [([0, 3], True), ([0, 1], False), ([0, 1, 2], False), ([4], False)]
)
def test_columns_are_determined_unless_another_is_a_combination_of_them(chosen, expected):
    columns = [[1, 0, 0, 0], [0, 1, 0, 0], [2, -3, 0, 0], [0, 0, 5, 0], [0, 0, 1, 1], [0, 0, 2, 2]]
    assert lost_clauses.is_determined(np.array(columns).T, chosen) == expected


def test_the_control_totals_cover_all_that_the_clauses_read():
    term, level = (plan := plan_for(12)).edition[NAME], plan.level
    assert term.links["base"] == get_controlled(plan.edition, level).phrase
    assert set(term.facts) & set(plan.edition) <= set(list_checked(plan.edition, level))


def test_an_answer_that_lacks_any_one_clause_is_wrong():
    plan = plan_for(9)
    wrong = [(q, code) for q in write_chain(plan) for name, code in q.near_misses if "is left out" in name]
    assert [grade(code, question).correct for question, code in wrong] == [False] * plan.level.lost_clauses


def test_level_8_has_no_ledger():
    assert "Ledger" not in write_chain(plan_for(8))[0].handbook


def test_tables_on_which_no_clauses_fit_are_drawn_again(monkeypatch):
    draw, fitted = lost_clauses._draw_clauses, []

    def refuse_the_first_tables(*arguments):
        with monkeypatch.context() as patch:
            if not fitted:
                patch.setattr(lost_clauses, "_is_in_reach", lambda *_: False)
            fitted.append(draw(*arguments))
        return fitted[-1]

    monkeypatch.setattr(lost_clauses, "_draw_clauses", refuse_the_first_tables)
    plan = draw_plan(TaskId("skills", "train", 9, 0))
    assert fitted[0] == () and plan.edition[NAME].clauses == fitted[-1] != ()
