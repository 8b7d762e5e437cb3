"""The built-in patterns and the chains that are made of them."""

import os
import subprocess
import sys
from random import Random

import pandas as pd
import pytest

from truegym.core.tasks.ids import DIFFICULTIES, TaskId
from truegym.envs.skills.child.encoding import encode
from truegym.envs.skills.child.frames import first_rows, to_frame
from truegym.envs.skills.child.running import compile_program
from truegym.envs.skills.costs import par
from truegym.envs.skills.grading.comparison import same
from truegym.envs.skills.grading.grader import grade
from truegym.envs.skills.grading.values import decode
from truegym.envs.skills.tasks.builtin import chains
from truegym.envs.skills.tasks.builtin.catalog import domains, patterns
from truegym.envs.skills.tasks.builtin.posing import pose
from truegym.envs.skills.tasks.builtin.tables import ROLES
from truegym.envs.skills.templates import parameters

every_pattern = pytest.mark.parametrize("pattern", patterns().values(), ids=patterns())


def value(code, table):
    return decode(encode(compile_program(code).run(to_frame(table))))


def test_there_are_at_least_forty_patterns_and_eight_domains():
    assert len({pattern.template for pattern in patterns().values()}) >= 40
    assert len(domains()) >= 8


def test_no_column_is_hidden_by_an_attribute_of_data_frames():
    names = {name for domain in domains() for role in ROLES.values() for name in role.names(domain)}
    assert not names & set(dir(pd.DataFrame))


@every_pattern
def test_every_wording_names_every_parameter(pattern):
    for text in (*pattern.wordings, pattern.template):
        assert set(parameters(text)) == set(pattern.params)


@every_pattern
def test_answers_in_other_words_pass_in_the_sandbox(pattern):
    question = pose(Random(0), pattern, pattern.level)
    answers = chains.right_answers(question)
    assert len(set(answers)) >= 3
    assert [(code, g.output) for code in answers if not (g := grade(code, question)).correct] == []


@every_pattern
def test_each_near_miss_gives_a_wrong_value_on_a_hidden_frame(pattern):
    question = pose(Random(1), pattern, pattern.level)
    for name, code in chains.near_misses(question).items():
        right = [same(c.answer, value(code, c.table), ordered=question.ordered) for c in question.hidden]
        assert not all(right), name


@every_pattern
def test_the_example_answers_the_first_five_rows_and_no_graded_frame(pattern):
    question = pose(Random(2), pattern, pattern.level)
    example = value(question.example, question.visible.table)
    assert same(example, value(question.solution, first_rows(question.visible.table, 5)))
    assert not any(same(case.answer, example, ordered=question.ordered) for case in question.cases)


@pytest.mark.parametrize("difficulty", DIFFICULTIES)
def test_par_is_clearly_below_the_tersest_plain_answers(difficulty):
    chain = chains.draw_chain(TaskId("skills", "train", difficulty, 0))
    assert 4 <= len(chain) == len({question.solution for question in chain}) <= 20
    assert par(chain) <= 0.8 * sum(len(chains.tersest(question)) for question in chain)


@pytest.mark.parametrize("difficulty", DIFFICULTIES)
def test_only_the_test_split_shows_held_out_patterns(difficulty):
    def held_out(split):
        ids = [TaskId("skills", split, difficulty, index) for index in range(3 if split == "demo" else 200)]
        return [any(p.held_out for p in chains.choose_patterns(id.random(), id)) for id in ids]

    assert not any(held_out("train") + held_out("validation") + held_out("demo"))
    assert all(held_out("test")[::2])


def test_a_chain_is_the_same_under_another_hash_seed():
    script = (
        "from truegym.core.tasks.ids import TaskId; from truegym.envs.skills.tasks.builtin.chains import draw_chain\n"
        "print(draw_chain(TaskId('skills', 'train', 'hard', 0)))"
    )
    env = {**os.environ, "PYTHONHASHSEED": "7"}
    printed = subprocess.run([sys.executable, "-c", script], env=env, capture_output=True, text=True).stdout
    assert printed.strip() == repr(chains.draw_chain(TaskId("skills", "train", "hard", 0)))
