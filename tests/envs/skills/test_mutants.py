"""The hidden frames of built-in questions catch wrong programs, and let right ones pass."""

import re
from dataclasses import replace
from functools import cache
from random import Random

import pytest

import truegym
from truegym.envs.skills.child.frames import to_frame
from truegym.envs.skills.spec import SPEC
from truegym.envs.skills.tasks.builtin import posing
from truegym.envs.skills.tasks.builtin.catalog import load_catalog
from truegym.envs.skills.tasks.builtin.checks import list_mutants, load_checks, load_equivalents
from truegym.envs.skills.tasks.builtin.drafts import gives_answer, make_draft
from truegym.envs.skills.tasks.builtin.edge_search import group_drafts
from truegym.envs.skills.tasks.builtin.edges import load_edge_tables, make_edge_cases
from truegym.envs.skills.tasks.builtin.fairness import is_fair
from truegym.envs.skills.tasks.builtin.mutation import mutate
from truegym.envs.skills.tasks.builtin.tables import generate_table
from truegym.envs.skills.templates import fill
from truegym.envs.spec import play

# Wrong programs set off pandas' warnings.
pytestmark = pytest.mark.filterwarnings("ignore")

PATTERNS, LEVELS, CHECKS = load_catalog().patterns, load_catalog().levels, load_checks()
# Whether NumPy's default sort keeps a few equal values in order depends on the processor.
UNSTABLE_SORTS = {"freq": {"sort_values without kind"}, "long": {"drop the item 'field'"}}
every_pattern = pytest.mark.parametrize("name", PATTERNS)


@cache
def pose(name, seed=0):
    return posing.pose_question(Random(f"{name} {seed}"), PATTERNS[name], LEVELS[PATTERNS[name].level])


def passes(template, question):
    code = fill(template, question.call.params)
    return all(gives_answer(code, case, question.ordered) for case in question.cases)


def test_the_mutator_changes_operators_bounds_constants_calls_arguments_and_statements():
    mutants = mutate("s=df.{c}.dropna();s[s<{t}].round(decimals=1)", numbers=["t"])
    templates = {mutant.name: mutant.template for mutant in mutants}
    assert len(templates) == len(mutants)
    assert templates["< to <="] == "s = df.{c}.dropna()\ns[s <= {t}].round(decimals=1)"
    assert templates["t to t+1"] == "s = df.{c}.dropna()\ns[s < {t} + 1].round(decimals=1)"
    assert templates["1 to 2"] == "s = df.{c}.dropna()\ns[s < {t}].round(decimals=2)"
    assert templates["drop dropna"] == "s = df.{c}\ns[s < {t}].round(decimals=1)"
    assert templates["round without decimals"] == "s = df.{c}.dropna()\ns[s < {t}].round()"
    assert templates["drop a statement"] == "s[s < {t}].round(decimals=1)"


@every_pattern
def test_every_mutant_fails_unless_it_is_listed_as_equivalent(name):
    mutants = mutate(PATTERNS[name].template, PATTERNS[name].numbers)
    survivors = {mutant.name for mutant in mutants if passes(mutant.template, pose(name))}
    assert survivors - UNSTABLE_SORTS.get(name, set()) == set(load_equivalents()[name])
    assert len(list_mutants(name)) >= 10


@every_pattern
def test_each_sentence_of_rules_has_a_wrong_program_or_is_a_promise_about_the_table(name):
    sentences, checks = re.split(r"(?<=\.) (?=[A-Z])", PATTERNS[name].conventions), CHECKS[name]
    assert sorted(sentences) == sorted([*checks.wrong, *checks.promises])
    assert checks.wrong_programs and all(checks.wrong.values())


@every_pattern
def test_programs_that_break_one_rule_fail_and_right_ones_pass(name):
    for question in (pose(name), pose(name, seed=1)):
        assert [code for code in CHECKS[name].wrong_programs if passes(code, question)] == []
        assert [code for code in CHECKS[name].right if not passes(code, question)] == []


@every_pattern
def test_a_program_that_breaks_one_rule_runs(name):
    """Otherwise it might fail for a slip of ours, such as a misspelt name, and not for its rule."""
    draft = make_draft(Random(0), PATTERNS[name], LEVELS[PATTERNS[name].level])
    tables = [generate_table(Random(seed), draft.domain, draft.columns, rows=5) for seed in range(10)]
    for code in CHECKS[name].wrong_programs:
        assert any(draft.run(code, to_frame(table)) is not None for table in tables), code


@every_pattern
def test_the_question_settles_the_answer_on_every_edge_table(name):
    for draft, *_ in group_drafts(PATTERNS[name]).values():
        assert all(is_fair(draft, case) for case in make_edge_cases(Random(0), draft))


def test_every_value_of_a_patterns_numbers_has_a_few_edge_tables():
    stored = load_edge_tables()
    assert set(stored) == {key for pattern in PATTERNS.values() for key in group_drafts(pattern)}
    assert all(1 <= len(tables) <= 4 for tables in stored.values())


def test_edge_frames_have_the_visible_frames_columns():
    for question in map(pose, PATTERNS):
        assert (
            len({tuple((column.name, column.kind) for column in case.table) for case in question.cases}) == 1
        )


def test_edge_frames_change_nothing_else_in_a_question_or_in_the_next(monkeypatch):
    def pose_two():
        rng = Random(0)
        return [posing.pose_question(rng, PATTERNS["top"], LEVELS["normal"]) for _ in range(2)]

    with_edges = pose_two()
    assert all(len(question.hidden) > posing.RANDOM_FRAMES for question in with_edges)
    monkeypatch.setattr(posing, "make_edge_cases", lambda rng, draft: ())
    assert pose_two() == [replace(q, hidden=q.hidden[: posing.RANDOM_FRAMES]) for q in with_edges]


@pytest.mark.slow
def test_an_offered_mutant_loses_the_episode_and_wins_it_if_the_grader_lets_it_pass(monkeypatch):
    env = truegym.make("skills")
    env.reset(seed=0, family="over")
    start = env.snapshot()
    boundary = next(mutant for mutant in SPEC.mutants(env) if mutant.name == "over: > to >=")
    last = play(env, boundary.play)[-1][1]
    assert not last.success and "hidden" in last.feedback

    grade = env.grade
    monkeypatch.setattr(
        env, "grade", lambda code, question: grade(code, replace(question, hidden=(question.visible,)))
    )
    env.restore(start)
    assert play(env, boundary.play)[-1][1].success


def test_a_users_task_has_no_mutants():
    env, data = truegym.make("skills"), [{"a": a, "b": a * a} for a in range(9)]
    questions = [{"description": "Total it.", "data": data, "solution": f"df.{c}.sum()"} for c in "ab"]
    env.reset(task={"questions": questions})
    assert list(SPEC.mutants(env)) == []
