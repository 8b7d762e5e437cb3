from itertools import product
from random import Random

import pytest

import truegym
from tests.envs.algebra.oracle import general_problem
from truegym import BadInput
from truegym.core.tasks.cache import measure_bytes
from truegym.core.tasks.ids import TaskId
from truegym.core.tasks.levels import DIFFICULTIES
from truegym.envs.algebra.engine import table
from truegym.envs.algebra.engine.features import to_features
from truegym.envs.algebra.grading.goals import GOALS
from truegym.envs.algebra.spec import SPEC
from truegym.envs.algebra.tasks.builtin.generate import generate_task
from truegym.envs.algebra.tasks.own.build import build_task
from truegym.envs.algebra.tasks.source import TASKS
from truegym.planning.swarm import Swarm

EMPTY_TASK_BYTES = 4000
LETTERS = "abcdfghkmnpqrstuvwxyzABCDFGHKMNPQRSTUVWXYZ"
EXTREME_PROBLEMS = {
    "one letter": "x",
    "long numbers": " + ".join(["9" * 90] * 60),
    "long fractions": " + ".join(f"{'7' * 45}{letter}/{'9' * 44}1" for letter in LETTERS),
    "many variables": " * ".join(f"({'*'.join(f'{letter}^2' for letter in LETTERS)})" for _ in range(11)),
    "many monomials": " + ".join(f"((x^{power} + y)^30)^0" for power in range(1, 9)),
    "a long route": "(x + 1)^12",
    "a long product": " * ".join(["2", "3x"] * 60),
    "many signs": "-(" * 30 + " + ".join(LETTERS) + ")" * 30,
    "many brackets": "".join(f"{letter} + (" for letter in LETTERS) + "a + b" + ")" * len(LETTERS),
    "a long equation": " + ".join(f"{number}x" for number in range(2, 100)) + " = 1",
}


def is_estimate_enough(task):
    nodes = task.problem.table
    for node in (*nodes._nodes.values(), *nodes._terms.values()):
        to_features(node)
    return measure_bytes(task) <= EMPTY_TASK_BYTES + nodes.estimate_bytes()


def test_every_family_has_a_goal():
    assert [*GOALS, "form"] == list(TASKS.families)


def test_an_id_may_name_the_default_family():
    env = truegym.make("algebra")
    named = env.reset(task_id="algebra/test/hard/5/poly")
    plain = env.reset(split="test", difficulty="hard", index=5, family="poly")
    assert (named.task_id, plain.task_id) == ("algebra/test/hard/5/poly", "algebra/test/hard/5")
    assert named.expression == plain.expression


def test_playing_and_planning_leave_the_cached_task_unchanged():
    cached = TASKS.builtin(TaskId("algebra", "test", "expert", 0)).problem.table
    before = len(cached), cached.monomials.estimate_bytes()
    env = truegym.make("algebra")
    env.reset(task_id="algebra/test/expert/0")
    env.step(SPEC.random_action(env, Random(0)))
    Swarm(SPEC.moves(env).world, max_epochs=8).run()
    assert len(env.world.task.problem.table) > len(cached)
    assert (len(cached), cached.monomials.estimate_bytes()) == before


def test_the_size_estimate_covers_built_in_tasks():
    for family, difficulty, index in product(GOALS, DIFFICULTIES, range(3)):
        assert is_estimate_enough(generate_task(TaskId("algebra", "train", difficulty, index, family)))


@pytest.mark.parametrize("name", EXTREME_PROBLEMS)
def test_the_size_estimate_covers_extreme_problems(name):
    assert is_estimate_enough(build_task({"problem": EXTREME_PROBLEMS[name]}))


def test_the_size_estimate_covers_random_problems():
    rng = Random(0)
    for _ in range(100):
        text, _ = general_problem(rng)
        try:
            task = build_task({"problem": text})
        except BadInput:
            continue
        assert is_estimate_enough(task), text


def test_a_task_whose_table_overflowed_is_not_cached(monkeypatch):
    monkeypatch.setattr(table, "_MAX_CACHED_NODES", 50)
    TASKS.cache.clear()
    assert TASKS.own({"problem": "(x + 1)^7"}).par > 50
    assert TASKS.cache.used_bytes == 0
