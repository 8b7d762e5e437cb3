import re
from pathlib import Path
from random import Random

import pytest

from truegym.core.tasks.ids import SPLIT_SIZES
from truegym.core.tasks.levels import DIFFICULTIES
from truegym.envs.rust.build.execution import Timeout, run_cases
from truegym.envs.rust.grading.grade import grade
from truegym.envs.rust.tasks.builtin import problems
from truegym.envs.rust.tasks.builtin.family import instantiate, load_families

ANSWERS = Path(__file__).with_name("answers")


def make_problem(name, setting=0):
    family = load_families()[name]
    return problems.generate(instantiate(family, family.list_settings()[setting]), "write", Random(0))


def add_parameters(file, problem):
    return "".join(re.findall(r"^const .*\n", problem.solution, re.MULTILINE)) + file.read_text()


def for_each_answer(kind):
    return pytest.mark.parametrize("file", sorted((ANSWERS / kind).glob("*.rs")), ids=lambda file: file.stem)


def test_sixty_families_cover_every_split_at_every_difficulty():
    assert sum(family.splits != ("demo",) for family in load_families().values()) >= 60
    places = {(*family.splits, *family.difficulties) for family in load_families().values()}
    assert places == {(split, difficulty) for split in SPLIT_SIZES for difficulty in DIFFICULTIES}
    assert {load_families()[name].splits for name, _ in problems.COURSE} == {("train",)}


def test_every_parameter_is_in_the_description_and_no_signature_gives_a_body_away():
    for family in load_families().values():
        instances = [instantiate(family, setting) for setting in family.list_settings()]
        assert len({instance.description for instance in instances}) == len(instances) > 1, family.name
        assert not re.search(r"\{[A-Z_]+\}", instances[0].description), family.name
        assert "todo!()" in instances[0].write and " let " not in instances[0].write, family.name


@pytest.mark.parametrize("name", load_families())
def test_the_reference_earns_full_marks_and_each_starter_has_its_bug(env, name):
    problem = make_problem(name)
    result = grade(problem, problem.solution)
    assert (result.success, result.output, result.parts.efficiency) == (True, "", 1)
    assert len(problem.cases) == problems.EXAMPLES + problems.HIDDEN
    buggy = problem.run(problem.near_miss)
    assert buggy.outcomes and buggy.hidden_passed < problems.HIDDEN
    family = load_families()[name]
    assert problem.compile(instantiate(family, family.list_settings()[0]).broken).compiled.library is None


@pytest.mark.parametrize("name", ["parse_port", "relay", "order_book"])
def test_the_solution_under_other_parameters_fails(env, name):
    assert not grade(make_problem(name, setting=-1), make_problem(name).solution).success


def test_every_theme_has_a_second_answer():
    covered = {load_families()[file.stem].theme for file in (ANSWERS / "second").glob("*.rs")}
    assert covered == {family.theme for family in load_families().values()}


@for_each_answer("second")
def test_a_differently_written_answer_earns_full_marks(env, file):
    problem = make_problem(file.stem)
    result = grade(problem, add_parameters(file, problem))
    assert (result.success, result.output, result.parts.efficiency) == (True, "", 1)


@for_each_answer("slow")
def test_the_wrong_complexity_gives_right_answers_but_takes_twenty_times_the_baseline(env, file):
    problem = make_problem(file.stem)
    trial = problem.run(add_parameters(file, problem))
    assert not any(trial.failures)
    baseline = problem.time_baseline()
    timeout = Timeout(20 * baseline.seconds + 0.1, 60)
    (outcome,) = run_cases(trial.compiled.library, [baseline.large.line], timeout)
    assert outcome.ending in ("cpu", "memory") or outcome.seconds >= 20 * baseline.seconds
