import re
from pathlib import Path
from random import Random

import pytest

from truegym.core.tasks.ids import DIFFICULTIES, SPLIT_SIZES
from truegym.envs.rust import tasks
from truegym.envs.rust.execution import Deadline, run_cases
from truegym.envs.rust.family import families, instantiate
from truegym.envs.rust.grading import grade

ANSWERS = Path(__file__).with_name("answers")


def problem_of(name, setting=0):
    family = families()[name]
    return tasks.generate(instantiate(family, family.settings()[setting]), "write", Random(0))


def with_parameters(file, problem):
    return "".join(re.findall(r"^const .*\n", problem.solution, re.MULTILINE)) + file.read_text()


def answers(kind):
    return pytest.mark.parametrize("file", sorted((ANSWERS / kind).glob("*.rs")), ids=lambda file: file.stem)


def test_sixty_families_cover_every_split_at_every_difficulty():
    assert sum(family.split != "demo" for family in families().values()) >= 60
    places = {(family.split, family.difficulty) for family in families().values()}
    assert places == {(split, difficulty) for split in SPLIT_SIZES for difficulty in DIFFICULTIES}
    assert {families()[name].split for name, _ in tasks.COURSE} == {"train"}


def test_every_parameter_is_in_the_description_and_no_signature_gives_a_body_away():
    for family in families().values():
        instances = [instantiate(family, setting) for setting in family.settings()]
        assert len({instance.description for instance in instances}) == len(instances) > 1, family.name
        assert not re.search(r"\{[A-Z_]+\}", instances[0].description), family.name
        assert "todo!()" in instances[0].write and " let " not in instances[0].write, family.name


@pytest.mark.parametrize("name", families())
def test_the_reference_earns_full_marks_and_each_starter_has_its_fault(env, name):
    problem = problem_of(name)
    result = grade(problem, problem.solution)
    assert (result.success, result.output, result.efficiency) == (True, "", 1)
    assert len(problem.cases) == tasks.EXAMPLES + tasks.HIDDEN
    mistaken = problem.run(problem.near_miss)
    assert mistaken.outcomes and mistaken.hidden_passed < tasks.HIDDEN
    family = families()[name]
    assert problem.compile(instantiate(family, family.settings()[0]).broken).compiled.library is None


@pytest.mark.parametrize("name", ["parse_port", "relay", "order_book"])
def test_the_solution_under_other_parameters_fails(env, name):
    assert not grade(problem_of(name, setting=-1), problem_of(name).solution).success


def test_every_theme_has_a_second_answer():
    covered = {families()[file.stem].theme for file in (ANSWERS / "second").glob("*.rs")}
    assert covered == {family.theme for family in families().values()}


@answers("second")
def test_a_differently_written_answer_earns_full_marks(env, file):
    problem = problem_of(file.stem)
    result = grade(problem, with_parameters(file, problem))
    assert (result.success, result.output, result.efficiency) == (True, "", 1)


@answers("slow")
def test_the_wrong_complexity_passes_but_takes_twenty_times_the_yardstick(env, file):
    problem = problem_of(file.stem)
    code = with_parameters(file, problem)
    result = grade(problem, code)
    assert (result.success, result.efficiency) == (True, 0)
    yardstick = problem.yardstick()
    deadline = Deadline(20 * yardstick.seconds + 0.1, 60)
    (outcome,) = run_cases(problem.compile(code).compiled.library, [yardstick.large.line], deadline)
    assert outcome.ending in ("cpu", "memory") or outcome.seconds >= 20 * yardstick.seconds


def test_skipping_the_large_input_earns_no_efficiency(env):
    problem = problem_of("pair_count")
    result = grade(
        problem,
        problem.solution.replace("let mut pairs", "if numbers.len() > 99 { return 0; } let mut pairs"),
    )
    assert (result.success, result.efficiency) == (True, 0)
