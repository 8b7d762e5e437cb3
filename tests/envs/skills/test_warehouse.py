"""Chains from level 5: what they show, how they are played, and what their hidden warehouses hold."""

import re
from dataclasses import replace
from itertools import pairwise
from random import Random

import pytest

import truegym
from truegym.core.tasks.ids import TaskId
from truegym.envs.skills import agents
from truegym.envs.skills.agents import create_skill, inspect, send_code
from truegym.envs.skills.child.frames import to_frames
from truegym.envs.skills.library import MAX_SKILLS, MAX_TEMPLATE_LENGTH
from truegym.envs.skills.tasks.builtin.warehouse.chains import draw_plan
from truegym.envs.skills.tasks.builtin.warehouse.composing import choose_parts
from truegym.envs.skills.tasks.builtin.warehouse.open_points import list_checked
from truegym.envs.skills.tasks.builtin.warehouse.parts import load_parts
from truegym.envs.skills.tasks.source import TASKS
from truegym.envs.spec import play


def start(level, seed=0, **arguments):
    env = truegym.make("skills")
    env.reset(seed=seed, difficulty=level, **arguments)
    return env


@pytest.mark.parametrize("level", [5, 8, 20])
def test_the_reference_scores_one_and_no_text_has_a_gap(level):
    env = start(level)
    assert len(env.observation.render()) < 30_000
    for question in env.world.questions:
        assert not re.search("[{}]", question.handbook + question.description)
        assert max(map(len, question.composition.functions.values())) <= MAX_TEMPLATE_LENGTH
    play(env, agents.reference)
    assert (env.observation.success, env.observation.score) == (True, 1.0)


def test_the_reference_copes_with_a_full_library_and_with_another_handbooks_functions():
    env = start(8, skills={f"old{n}": "def key(text): return 0" for n in range(MAX_SKILLS)})
    for level in (5, 8):
        play(env, agents.reference)
        assert env.observation.score == 1.0
        env.reset(seed=0, difficulty=level)


def test_inspect_sees_the_whole_of_each_table():
    seen = start(5).step(inspect("orders.id.str.extract(r'(\\d+)')[0].astype(int).nunique()"))
    assert seen.result_output == "96"


def test_an_amendment_appears_at_its_question_and_the_old_functions_then_fail():
    env = start(5)
    first, *_, last = env.world.questions
    assert "Amendment" not in first.handbook
    assert env.observation.expected_output is None
    for question in env.world.questions[:-1]:
        seen = env.step(send_code(question.solution))
    assert seen.handbook.startswith(first.handbook + "\n\n# Amendment 1, from question 3 on")
    stale = dict(last.near_misses)["amendment 1: it is ignored"]
    assert not env.step(send_code(stale)).result_correct
    assert env.step(send_code(last.solution)).success


def test_a_later_observation_repeats_none_of_the_handbook_in_its_changes():
    env = start(8)
    before = env.observation
    assert len(env.step(inspect("1")).render_changes(before)) < len(before.render()) / 5


def test_an_answer_without_a_value_never_takes_the_only_try_and_its_error_takes_a_look():
    env = start(8)
    assert env.step(send_code("df")).context == "Question 1 of 4, try 1 of 1; 0 solved. Looks left: 7."
    printed = env.step(send_code("print(6 * 7)"))
    assert (printed.context[-14:], printed.result_output) == ("Looks left: 7.", "")
    for _ in range(7):
        env.step(inspect("1"))
    assert env.step(inspect("1")).error == "there are no looks left"
    seen = env.step(send_code("raise ValueError(len(orders))"))
    assert (seen.context[:15], seen.result_output) == ("Question 1 of 4", "")
    assert env.step(send_code("{}")).context.startswith("Question 2 of 4")


def test_a_local_amendment_leaves_a_flags_other_users_as_they_were():
    plan = draw_plan(TaskId("skills", "train", 8, 0))
    [(position, _, user, _)] = [one for one in plan.amendments if one.after.local]
    edition, books = plan.stages[position].edition, plan.coverage.hidden[0].books[position]
    everywhere = books.under({**edition, user.local.name: user.local, user.name: replace(user, local=None)})
    assert books.list_values(user.local) != everywhere.list_values(user.local)
    assert books.list_values(user) != books.under({user.name: replace(user, local=None)}).list_values(user)


def test_open_points_lie_under_the_totals_and_implicit_steps_above_them():
    plan = draw_plan(TaskId("skills", "train", 10, 0))
    checked = list_checked(plan.edition, plan.level)
    assert sum(len(term.open_points) for term in checked.values()) == plan.level.open_points
    implicit = [name for name, term in plan.edition.items() if term.part.is_implicit]
    assert len(implicit) == plan.level.implicit_steps
    assert checked.keys().isdisjoint(implicit)


def test_a_skill_that_is_not_only_definitions_is_said_to_be_a_template():
    assert "It is a template" in start(5).step(create_skill("f", "def f(): pass\nprint(1)")).feedback


def test_each_caught_misreading_fails_in_the_sandbox():
    env = start(5, seed=1)
    for question in env.world.questions:
        assert [name for name, code in question.near_misses if env.grade(code, question).correct] == []
    assert sum(len(question.near_misses) for question in env.world.questions) > 40


def test_nearly_all_misreadings_are_caught():
    plans = [draw_plan(TaskId("skills", "train", 8, index)) for index in range(5)]
    places = [place for plan in plans for _, place in plan.coverage.verdicts]
    assert places.count(None) <= 0.03 * len(places)


def test_every_slip_names_code_that_its_part_has():
    parts = load_parts().parts.values()
    assert [(p.name, name) for p in parts for name, (old, _) in p.slips.items() if old not in p.code] == []


def test_the_text_states_every_choice_that_the_code_makes():
    for part in load_parts().parts.values():
        texts = [part.text, *(next(iter(options.values())).text for options in part.slots.values())]
        for slot in [*part.slots, *part.numbers, *part.thresholds]:
            assert f"{{{slot}}}" in " ".join(texts), (part.name, slot)


def test_only_test_handbooks_have_a_held_out_pair_and_all_of_them_do():
    catalog, rng = load_parts(), Random(0)
    for level in catalog.levels.values():
        for is_test in (True, False) * 10:
            steps = [part.name for part in choose_parts(rng, level, is_test) if part.group == "sale_values"]
            assert bool(catalog.held_out & set(pairwise(steps))) == is_test


def test_every_warehouse_keeps_the_handbooks_promises_and_its_column_types():
    def number(keys):
        return keys.dropna().str.extract(r"(\d+)")[0].astype(int)

    warehouses = [to_frames(case.table) for case in TASKS.builtin(TaskId("skills", "train", 20, 0))[0].cases]
    for frames in warehouses:
        customers, orders, prices = frames["customers"], frames["orders"], frames["prices"]
        assert all(number(frames[name].id).is_unique for name in ("customers", "products", "vouchers"))
        assert {*number(customers.merged_into), *number(customers.referrer)} <= set(number(customers.id))
        assert set(number(frames["lines"].product_id)) <= set(number(prices.product_id))
        assert not prices.assign(n=number(prices.product_id)).duplicated(["n", "since"]).any()
        assert frames["moves"].since.is_unique
        orders = orders.assign(n=number(orders.id), who=number(orders.customer_id))
        assert not orders.duplicated(["n", "revision"]).any()
        assert (orders.groupby("n")[["who", "placed"]].nunique() == 1).all(axis=None)
        assert not (orders.shipped < orders.placed).any()
        for name, frame in frames.items():
            assert frame.dtypes.equals(warehouses[0][name].dtypes)
            note = load_parts().tables[name].note
            assert all(f"`{column}`" in note for column in frame.columns[frame.isna().any()])
