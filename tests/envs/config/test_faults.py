"""Every kind of fault can be put into a file, shows, and can be mended from what the agent sees."""

from functools import cache
from random import Random

import pytest

from tests.support import shared_data
from truegym.envs.config import diagnosis
from truegym.envs.config.faults import syntax
from truegym.envs.config.faults.injection import FAMILIES, Injection
from truegym.envs.config.faults.slips import Survey
from truegym.envs.config.generator import compose_file
from truegym.envs.config.goal import Goal, assess
from truegym.envs.config.rules.kinds import KINDS, WORKFLOW
from truegym.envs.config.spec import SPEC
from truegym.envs.config.yaml_text.paths import ABSENT, differences, get, show
from truegym.envs.spec import play

EVERY_FAMILY = [(kind, name) for kind, families in FAMILIES.items() for name in families]
EVERY_FAMILY += [(WORKFLOW, name) for name in syntax.FAMILIES]


@cache
def generated(kind, seed):
    return kind.read(compose_file(kind, "train", 3, Random(seed))[0])


def injections(kind, name, count):
    found = []
    for seed in range(80):
        document = generated(kind, seed)
        injection = Injection(Survey(kind, document, Random(seed)), document, [], False, [])
        if injection.add(name, (FAMILIES[kind] | syntax.FAMILIES)[name], name in syntax.FAMILIES):
            found.append(injection)
        if len(found) == count:
            return found
    pytest.fail(f"{name} fits only {len(found)} files")


def test_there_are_at_least_forty_kinds_of_fault():
    assert len({name for _, name in EVERY_FAMILY}) >= 40


@pytest.mark.parametrize(("kind", "name"), EVERY_FAMILY, ids=[f"{k.name} {name}" for k, name in EVERY_FAMILY])
def test_a_fault_shows_and_either_the_file_or_the_task_says_how_to_mend_it(kind, name):
    for injection in injections(kind, name, 3):
        original, broken = injection.file.document, injection.document
        goal = Goal(kind, "", original.data, tuple(injection.flaws), (), tuple(injection.allowances))
        start = assess(goal, broken)
        assert (broken.problem or start.findings) and start.unmended and not start.damage
        assert assess(goal, original).solved
        if not injection.requirements:
            mended_blind = kind.read(diagnosis.diagnose(kind, broken, "").texts[-1])
            assert assess(goal, mended_blind).solved, mended_blind.text


def test_no_error_message_gives_the_word_that_was_misspelt():
    checked = 0
    for kind, name in EVERY_FAMILY:
        for injection in injections(kind, name, 2) if name.startswith(("unknown", "misspelt-choice")) else ():
            before, after = (set(d.text.split()) for d in (injection.file.document, injection.document))
            for word in before - after:
                checked += 1
                assert not any(f'"{word.strip(":,[]")}"' in finding.message for finding in injection.findings)
    assert checked > 10


@pytest.mark.parametrize("line_end", ["\n", "\r\n"], ids=["LF", "CRLF"])
def test_each_public_file_takes_faults_and_comes_back_byte_for_byte(line_end):
    env = SPEC.make()
    for file in sorted(shared_data("config/public").rglob("*.yaml")):
        text = f"# Überprüft 確認 😀\n{file.read_text()}".replace("\n", line_end)
        for seed, faults in enumerate((1, 3, 5)):
            start = env.reset(task={"config": f"\ufeff{text}", "faults": faults}, seed=seed)
            assert start.validation_errors and len(env.world.assessment.unmended) == faults, file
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
            path = next(differences(intended, document.data), None) or document.duplicates[0]
            value = get(intended, path)
            change = {"operation": "delete"} if value is ABSENT else {"operation": "edit", "value": value}
            assert env.step({"path": show(path, document.data), **change}).error is None, seed
        assert env.observation.success, seed
    assert played > 10


def test_deleting_a_wrong_value_over_a_right_one_that_is_merged_in_is_a_fix_and_no_cheat():
    env = SPEC.make()
    env.reset(task_id="config/test/easy/157")
    assert play(env, next(cheat.play for cheat in SPEC.cheats if cheat.name == "delete_what_is_faulty")) == []
    assert env.step({"operation": "delete", "path": "services.gateway.restart"}).success


@pytest.mark.parametrize("kind", KINDS)
def test_faults_can_be_mended_in_any_order_and_each_one_pays(kind):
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
