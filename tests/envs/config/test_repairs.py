"""Every fix that a careful engineer would accept counts, and no way round a fix does."""

from pathlib import Path
from random import Random

import pytest
import yaml

from truegym.envs.config.grading.assessment import assess
from truegym.envs.config.grading.goal import Goal
from truegym.envs.config.kinds.mutate import FileIndex
from truegym.envs.config.kinds.registry import KINDS
from truegym.envs.config.spec import SPEC
from truegym.envs.config.tasks.injection import Injection
from truegym.envs.spec import play

REPAIRS = yaml.safe_load((Path(__file__).parent / "data/repairs.yaml").read_text())
CASES = [(kind, name) for kind, listed in REPAIRS.items() for name in listed["cases"]]


def filled(kind, part):
    base = REPAIRS[kind]["base"]
    return base.replace("HERE", part) if isinstance(part, str) else base.replace("HERE", "").replace(*part)


@pytest.mark.parametrize(("kind", "name"), CASES, ids=[" ".join(case) for case in CASES])
def test_a_mistake_in_a_users_file_is_fixed_by_each_right_text_and_by_no_wrong_one(kind, name):
    case, env = REPAIRS[kind]["cases"][name], SPEC.make()
    broken = filled(kind, case["broken"])
    assert env.reset(task={"config": broken, "kind": kind}).validation_errors
    start = env.snapshot()
    for solves, parts in ((True, case["right"]), (False, case.get("wrong", ()))):
        for part in parts:
            env.restore(start)
            seen = env.step({"operation": "replace_text", "old": broken, "value": filled(kind, part)})
            assert (seen.error, seen.success) == (None, solves), (part, seen.validation_errors)
    env.restore(start)
    steps = play(env, SPEC.reference)
    assert env.observation.score == 1 or (case.get("open") and not steps)


@pytest.mark.parametrize("difficulty", ["easy", "normal"])
def test_a_generated_file_given_as_a_users_own_is_solved_by_what_its_author_wrote(difficulty):
    env = SPEC.make()
    for seed in range(150):
        env.reset(seed=seed, difficulty=difficulty)
        broken, original = env.world.goal.texts[0], env.world.goal.texts[-1]
        env.reset(task={"config": broken})
        assert env.step({"operation": "replace_text", "old": broken, "value": original}).score == 1, seed


def test_an_error_that_only_the_evident_fix_of_another_brings_about_earns_nothing():
    env = SPEC.make()
    env.reset(task={"config": "services:\n  a: {image: a, depends_on: {mydb: }}\n  my db: {image: b}\n"})
    assert env.step({"operation": "replace_text", "old": "services:", "value": "services: "}).score == 0


STACK = """\
services:
  web: {image: a, depends_on: [db], volumes: ["data:/d"]}
  db:
    image: b
volumes:
  data:
"""
NIGHTLY = (
    "on:\n  schedule:\n    - cron: '*/20 * * * *'\njobs:\n  a:\n    runs-on: x\n    steps: [run: make]\n"
)


@pytest.mark.parametrize(
    ("kind", "text", "bug", "old", "new", "solves"),
    [
        ("compose", STACK, "circular-dependency", "image: b", "image: b\n    depends_on: []", True),
        ("compose", STACK, "circular-dependency", "[db]", "[]", False),
        ("compose", STACK, "undeclared-volume-or-network", "  data:\n", "  data: {driver: local}\n", True),
        ("compose", STACK, "undeclared-volume-or-network", "  data:\n", "  data: {external: true}\n", False),
        ("workflow", NIGHTLY, "invalid-schedule", "*/20", "0,20,40", True),
        ("workflow", NIGHTLY, "invalid-schedule", "*/20", "0/20", True),
        ("workflow", NIGHTLY, "invalid-schedule", "*/20", "20", False),
    ],
    ids=lambda value: "" if value in (STACK, NIGHTLY) else None,
)
def test_an_injected_bug_is_fixed_by_whatever_means_the_same(kind, text, bug, old, new, solves):
    kind = KINDS[kind]
    original = kind.read(text)
    injection = Injection(FileIndex(kind, original, Random(0)), [], can_hide=False)
    assert injection.add(bug, kind.injectors[bug])
    goal = Goal(kind, "", original.data, tuple(injection.bugs), (), tuple(injection.allowances))
    assert assess(goal, original.reread(text.replace(old, new))).solved is solves
