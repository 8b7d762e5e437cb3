"""Every sort of bug can be put into a file, shows, and can be fixed from what the agent sees."""

from functools import cache
from random import Random

import pytest

from tests.support import shared_data
from truegym.envs.config.grading.assessment import assess
from truegym.envs.config.grading.goal import Goal
from truegym.envs.config.kinds.mutate import FileIndex
from truegym.envs.config.kinds.registry import KINDS
from truegym.envs.config.kinds.syntax_bugs import SYNTAX_BUGS
from truegym.envs.config.spec import SPEC
from truegym.envs.config.tasks.builtin.generator import render_file
from truegym.envs.config.tasks.injection import Injection
from truegym.envs.config.tasks.own import diagnosis
from truegym.envs.config.yaml_text.paths import ABSENT, diff, get, show
from truegym.envs.spec import play

EVERY_BUG = [(kind, name) for kind in KINDS.values() for name in kind.injectors]
EVERY_BUG += [(KINDS["workflow"], name) for name in SYNTAX_BUGS]


@cache
def generated(kind, seed):
    return kind.read(render_file(kind, "train", 3, Random(seed))[0])


def injections(kind, name, count):
    found = []
    for seed in range(80):
        document = generated(kind, seed)
        injection = Injection(FileIndex(kind, document, Random(seed)), [], can_hide=False)
        if injection.add(name, (kind.injectors | SYNTAX_BUGS)[name], name in SYNTAX_BUGS):
            found.append(injection)
        if len(found) == count:
            return found
    pytest.fail(f"{name} fits only {len(found)} files")


def test_there_are_at_least_forty_sorts_of_bug():
    assert len({name for _, name in EVERY_BUG}) >= 40


@pytest.mark.parametrize(("kind", "name"), EVERY_BUG, ids=[f"{k.name} {name}" for k, name in EVERY_BUG])
def test_a_bug_shows_and_either_the_file_or_the_task_says_how_to_fix_it(kind, name):
    for injection in injections(kind, name, 3):
        original, broken = injection.file.document, injection.document
        goal = Goal(kind, "", original.data, tuple(injection.bugs), (), tuple(injection.allowances))
        start = assess(goal, broken)
        assert (broken.problem or start.findings) and start.unfixed and not start.damage
        assert assess(goal, original).solved
        if not injection.requirements:
            fixed_blind = kind.read(diagnosis.diagnose(kind, broken, "").texts[-1])
            assert assess(goal, fixed_blind).solved, fixed_blind.text


def test_no_error_message_gives_the_word_that_was_misspelt():
    checked = 0
    for kind, name in EVERY_BUG:
        for injection in injections(kind, name, 2) if name.startswith(("unknown", "misspelt-choice")) else ():
            before, after = (set(d.text.split()) for d in (injection.file.document, injection.document))
            for word in before - after:
                checked += 1
                assert not any(f'"{word.strip(":,[]")}"' in finding.message for finding in injection.findings)
    assert checked > 10


@pytest.mark.parametrize("line_end", ["\n", "\r\n"], ids=["LF", "CRLF"])
def test_each_public_file_takes_bugs_and_comes_back_byte_for_byte(line_end):
    env = SPEC.make()
    for file in sorted(shared_data("config/public").rglob("*.yaml")):
        text = f"# Überprüft 確認 😀\n{file.read_text()}".replace("\n", line_end)
        for seed, faults in enumerate((1, 3, 5)):
            start = env.reset(task={"config": f"\ufeff{text}", "faults": faults}, seed=seed)
            assert start.validation_errors and len(env.world.assessment.unfixed) == faults, file
            play(env, SPEC.reference)
            assert (env.observation.score, env.observation.current_config) == (1, text), file


@pytest.mark.parametrize("difficulty", ["easy", "normal", "hard", "expert"])
def test_every_task_that_parses_can_be_solved_by_paths_alone_without_replace_text(difficulty):
    env, played = SPEC.make(), 0
    for seed in range(60):
        if not env.reset(seed=seed, difficulty=difficulty, max_steps=100).syntax_valid:
            continue
        played, intended = played + 1, env.world.goal.intended
        while not env.observation.done:
            document = env.world.document
            path = next(diff(intended, document.data), None) or document.duplicates[0]
            value = get(intended, path)
            change = {"operation": "delete"} if value is ABSENT else {"operation": "edit", "value": value}
            assert env.step({"path": show(path, document.data), **change}).error is None, seed
        assert env.observation.success, seed
    assert played > 10


def test_deleting_a_wrong_value_over_a_right_one_that_is_merged_in_is_a_fix_and_no_cheat():
    env = SPEC.make()
    env.reset(task_id="config/test/easy/157")
    assert play(env, next(cheat.play for cheat in SPEC.cheats if cheat.name == "delete_what_is_wrong")) == []
    assert env.step({"operation": "delete", "path": "services.gateway.restart"}).success


@pytest.mark.parametrize("kind", KINDS)
def test_bugs_can_be_fixed_in_any_order_and_each_one_pays(kind):
    env = SPEC.make()
    played = 0
    for seed in range(25):
        env.reset(seed=seed, kind=kind)
        start = env.snapshot()
        actions = [action for action, _ in play(env, SPEC.reference)]
        if all(action.operation == "edit" for action in actions):
            env.restore(start)
            steps = [env.step(action) for action in reversed(actions)]
            assert steps[-1].score == 1 and all(step.reward > 0 for step in steps)
            played += 1
    assert played
