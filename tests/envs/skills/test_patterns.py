"""The built-in patterns and the chains that are made of them."""

import os
import subprocess
import sys
import warnings
from random import Random

import pandas as pd
import pytest

import truegym
from tests.support import ROOT
from truegym.core.tasks.ids import TaskId
from truegym.core.tasks.levels import DIFFICULTIES
from truegym.envs.skills.agents import reference
from truegym.envs.skills.child.encoding import encode
from truegym.envs.skills.child.frames import take_rows, to_frame
from truegym.envs.skills.child.running import compile_program
from truegym.envs.skills.costs import compute_par
from truegym.envs.skills.grading.comparison import is_same
from truegym.envs.skills.grading.grader import grade
from truegym.envs.skills.grading.values import decode
from truegym.envs.skills.tasks.builtin import chains
from truegym.envs.skills.tasks.builtin.catalog import load_catalog
from truegym.envs.skills.tasks.builtin.posing import pose_question
from truegym.envs.skills.tasks.builtin.tables import ROLES
from truegym.envs.skills.tasks.source import TASKS
from truegym.envs.skills.templates import list_parameters
from truegym.envs.spec import play

CATALOG = load_catalog()
every_pattern = pytest.mark.parametrize("pattern", CATALOG.patterns.values(), ids=CATALOG.patterns)


def value(code, table):
    return decode(encode(compile_program(code).run(to_frame(table))))


def test_there_are_at_least_forty_patterns_and_eight_domains():
    assert len({pattern.template for pattern in CATALOG.patterns.values()}) >= 40
    assert len(CATALOG.domains) >= 8


def test_no_column_is_hidden_by_an_attribute_of_data_frames():
    domains = CATALOG.domains.values()
    names = {name for domain in domains for role in ROLES.values() for name in role.list_names(domain)}
    assert not names & set(dir(pd.DataFrame))


@every_pattern
def test_every_wording_names_every_parameter(pattern):
    for text in (*pattern.wordings, pattern.template):
        assert set(list_parameters(text)) == set(pattern.params)


@every_pattern
@pytest.mark.slow
def test_answers_in_other_words_pass_in_the_sandbox(pattern):
    question = pose_question(Random(0), pattern, CATALOG.levels[pattern.level])
    answers = question.right_answers
    assert len(set(answers)) >= 3
    assert [(code, g.output) for code in answers if not (g := grade(code, question)).correct] == []


@every_pattern
def test_each_near_miss_gives_a_wrong_value_on_a_hidden_frame(pattern):
    question = pose_question(Random(1), pattern, CATALOG.levels[pattern.level])
    for name, code in question.near_misses:
        right = [is_same(c.answer, value(code, c.table), ordered=question.ordered) for c in question.hidden]
        assert not all(right), name


@every_pattern
def test_the_example_answers_the_first_five_rows_and_no_graded_frame(pattern):
    question = pose_question(Random(2), pattern, CATALOG.levels[pattern.level])
    example = value(question.example, question.visible.table)
    assert is_same(example, value(question.solution, take_rows(question.visible.table, 5)))
    assert not any(is_same(case.answer, example, ordered=question.ordered) for case in question.cases)


@pytest.mark.parametrize("difficulty", DIFFICULTIES)
def test_par_is_clearly_below_the_shortest_answers_without_skills(difficulty):
    chain = chains.generate_chain(TaskId("skills", "train", difficulty, 0))
    assert 4 <= len(chain) == len({question.solution for question in chain}) <= 20
    assert compute_par(chain) <= 0.8 * sum(len(question.shortest_answer) for question in chain)


@pytest.mark.parametrize("difficulty", DIFFICULTIES)
def test_only_the_test_split_shows_held_out_patterns(difficulty):
    def held_out(split):
        ids = [TaskId("skills", split, difficulty, index) for index in range(3 if split == "demo" else 200)]
        return [any(p.held_out for p in chains.choose_patterns(id.random(), id)) for id in ids]

    assert not any(held_out("train") + held_out("validation") + held_out("demo"))
    assert all(held_out("test")[::2])


@every_pattern
@pytest.mark.slow
def test_each_pattern_is_a_family_whose_chain_the_reference_solves(pattern):
    env, split = truegym.make("skills"), "test" if pattern.held_out else "train"
    seen = env.reset(seed=3, family=pattern.name)
    assert seen.task_id == f"skills/{split}/{pattern.level}/3/{pattern.name}"
    used = {question.call.name for question in env.world.questions}
    assert pattern.name in used and len(used) == CATALOG.levels[pattern.level].patterns
    last = play(env, reference)[-1][1]
    assert last.success and last.score >= 0.99


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ({"family": "top", "difficulty": "hard"}, "the family top is normal, not hard"),
        ({"family": "mode", "split": "train"}, "the family mode has tasks in test, not in train"),
        ({"task_id": "skills/demo/normal/0/mode"}, "the family mode has tasks in test, not in demo"),
    ],
)
def test_a_family_has_only_its_patterns_level_and_a_held_out_one_only_the_test_split(arguments, reason):
    with pytest.raises(truegym.BadInput, match=reason):
        truegym.make("skills").reset(**arguments)


def test_the_family_of_an_id_that_names_none_is_its_first_pattern():
    task_id = TaskId("skills", "train", "easy", 0)
    assert {question.call.name for question in TASKS.builtin(task_id)} == {TASKS.family_of(task_id)} == {"zs"}


def test_the_manual_lists_every_family():
    page = (ROOT / "docs" / "envs" / "skills.md").read_text()
    assert [name for name in TASKS.families if f"`{name}`" not in page] == []


def test_a_chain_is_the_same_under_another_hash_seed():
    script = (
        "from truegym.core.tasks.ids import TaskId\n"
        "from truegym.envs.skills.tasks.builtin.chains import generate_chain\n"
        "print(generate_chain(TaskId('skills', 'train', 'hard', 0)))"
    )
    env = {**os.environ, "PYTHONHASHSEED": "7"}
    printed = subprocess.run([sys.executable, "-c", script], env=env, capture_output=True, text=True).stdout
    assert printed.strip() == repr(chains.generate_chain(TaskId("skills", "train", "hard", 0)))


def test_a_held_out_family_warns_unless_its_split_is_named():
    env = truegym.make("skills")
    with pytest.warns(UserWarning, match="jump is held out: this is a test task"):
        task_id = env.reset(family="jump", seed=1).task_id
    with warnings.catch_warnings(action="error"):
        assert env.reset(family="jump", seed=1, split="test").task_id == task_id
