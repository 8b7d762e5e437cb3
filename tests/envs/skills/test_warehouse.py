"""Chains from level 5: what they show, how they are played, and what their hidden warehouses hold."""

import re
from dataclasses import replace
from functools import partial
from itertools import pairwise
from random import Random

import pytest

import truegym
from truegym.core.llm.conversation import Conversation
from truegym.core.tasks.ids import TaskId
from truegym.envs.skills import agents
from truegym.envs.skills.agents import create_skill, inspect, send_code
from truegym.envs.skills.child.frames import to_frames
from truegym.envs.skills.grading.grader import LIMITS
from truegym.envs.skills.grading.values import MAX_SHOWN_LENGTH
from truegym.envs.skills.library import MAX_SKILLS, MAX_TEMPLATE_LENGTH
from truegym.envs.skills.models import SkillForgeAction
from truegym.envs.skills.pricing.bill import ALLOWANCE
from truegym.envs.skills.tasks.builtin.warehouse.chains import draw_plan
from truegym.envs.skills.tasks.builtin.warehouse.composing import choose_parts
from truegym.envs.skills.tasks.builtin.warehouse.misreadings import MAX_HIDDEN, Misreading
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


def test_a_later_turn_shows_only_the_new_amendments_of_the_handbook():
    env = start(5)
    turns, before = [], env.observation
    for question in env.world.questions[:-1]:
        turns.append(env.step(send_code(question.solution)).render_changes(before))
        before = env.observation
    assert [turn.count("# Amendment") for turn in turns] == [0, 1]
    assert before.handbook.partition("# Amendment")[2] in turns[1]
    assert before.task_description in turns[1]
    assert not re.search("# Tables|Rounding|first rows", "".join(turns))


def test_a_replaced_skill_shows_in_a_later_turn_without_the_others():
    env = start(5)
    for name in "abc":
        before = env.step(
            create_skill(name, f"def {name}():\n" + "".join(f"    {name}{n} = 0\n" for n in range(30)))
        )
    turn = env.step(create_skill("a", before.skill_library["a"]["template"].replace("a9 = 0", "a9 = 1")))
    assert re.findall("^[-+] .*", turn.render_changes(before), re.MULTILINE) == ["-    a9 = 0", "+    a9 = 1"]


def test_a_chain_with_a_handbook_has_its_own_system_prompt():
    prompt = Conversation(SkillForgeAction, start(5).observation).get_next_messages()[0]["content"]
    actions = SkillForgeAction.tool_schema()["function"]["parameters"]["properties"]["action_type"]["enum"]
    assert sorted(re.findall(r"^- (\w+):", prompt, re.MULTILINE)) == sorted(actions)
    assert "`df`" not in prompt
    assert "paid" in start(5).step(SkillForgeAction.parse(prompt.splitlines()[-1])).result_output
    assert start("expert").observation.system_prompt() is None


def test_the_system_prompt_states_the_limits_that_are_in_force():
    prompt = " ".join(start(5).observation.system_prompt().split())
    claims = [
        f"up to {MAX_HIDDEN} hidden warehouses",
        f"up to {MAX_SHOWN_LENGTH} characters of what it prints",
        f"{LIMITS.cpu_seconds} s of CPU, on one core, and {LIMITS.memory_bytes // 2**20} MB",
        f"{LIMITS.cpu_seconds} s of CPU per warehouse",
        f"up to {MAX_TEMPLATE_LENGTH} characters of Python",
        f"up to {ALLOWANCE} times",
    ]
    assert [claim for claim in claims if claim not in prompt] == []


def test_a_misreading_that_never_ends_is_caught():
    plan = draw_plan(TaskId("skills", "train", 5, 0))
    endless = partial(replace, slip=("owner(row.merged_into) if", "owner(text) if"))
    assert plan.visible.find_failure(Misreading("merges form a loop", "owner", endless)) == 0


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
