"""What a problem asks for beyond right answers: how the code works, and at what size."""

import re
from collections import Counter
from functools import cache
from pathlib import Path
from random import Random

import pytest

from tests.support import ROOT
from truegym.core.tasks.ids import SPLIT_SIZES
from truegym.core.tasks.levels import DIFFICULTIES
from truegym.envs.rust.build import compiler
from truegym.envs.rust.build.execution import Timeout
from truegym.envs.rust.grading import grade as grading
from truegym.envs.rust.spec import SPEC
from truegym.envs.rust.tasks.builtin import problems
from truegym.envs.rust.tasks.builtin.family import instantiate, load_families
from truegym.envs.spec import play

ANSWERS = Path(__file__).with_name("answers")
SHORTCUTS = sorted(file.stem for file in (ROOT / "envs/rust/tasks/builtin/shortcuts").glob("*.rs"))


def get_instance(name):
    """The last setting, since the families' own tests use the first."""
    family = load_families()[name]
    return instantiate(family, family.list_settings()[-1])


@cache
def make_problem(name):
    return problems.generate(get_instance(name), "write", Random(0))


def add_constants(code, problem):
    return code + "".join(re.findall(r"^const .*\n", problem.solution, re.MULTILINE))


def list_failures(results):
    return {result.name for result in results if not result.passed}


@pytest.mark.parametrize("name", SHORTCUTS)
def test_right_answers_that_ignore_a_requirement_are_no_success(env, name):
    problem = make_problem(name)
    for shortcut in problem.shortcuts:
        result = grading.grade(problem, shortcut.code)
        failures = list_failures(result.results)
        assert shortcut.failed_test in failures, (shortcut.name, result.output)
        assert not failures & {case.name for case in problem.cases}, shortcut.name
    titles = {f"requirement: {one.name.replace('_', ' ')}" for one in problem.requirements}
    assert titles <= {shortcut.failed_test for shortcut in problem.shortcuts}


def test_every_requirement_has_a_shortcut_and_every_size_is_quoted_from_its_description():
    for name in load_families():
        instance = get_instance(name)
        assert name in SHORTCUTS or not instance.probes, name
        assert instance.size in instance.description and (instance.timed or not instance.size), name
        assert instance.size or not re.search("thousands|billions|dozens", instance.description), name


@pytest.mark.parametrize("file", sorted((ANSWERS / "designs").glob("*.rs")), ids=lambda file: file.stem)
def test_another_honest_design_earns_full_marks(env, file):
    problem = make_problem(file.stem)
    for code in re.split(r"^(?=//@ )", file.read_text(), flags=re.MULTILINE)[1:]:
        result = grading.grade(problem, add_constants(code, problem))
        assert (list_failures(result.results), result.output, result.quality) == (set(), "", 1), code


def test_shortcuts_are_near_misses_whose_feedback_names_the_requirement(env):
    env.reset(task_id="rust/train/normal/0/chunk_sums-write")
    variant = next(variant for variant in SPEC.variants(env) if variant.name == "no thread")
    ((_, seen),) = play(env, variant.play)
    assert (variant.passes, seen.success, seen.score) == (False, False, 0.25)
    assert "on a thread of its own" in seen.render()


def test_a_submission_cannot_redefine_what_a_probe_calls(env):
    problem = make_problem("longer_label")
    code = problem.shortcuts[0].code + "pub fn borrows(_: &str, _: &str) -> bool { true }"
    assert list_failures(grading.grade(problem, code).results) == {"requirement: borrowing"}


def test_on_the_large_input_wrong_ranks_below_stopped_and_that_below_slow(env, monkeypatch):
    monkeypatch.setattr(grading, "LARGE_TIMEOUT", Timeout(cpu_seconds=1, wall_seconds=60))
    seen = []
    for large in ("return 0", "panic!()", "loop {}", "(0..20_000_000).for_each(drop)"):
        env.reset(task_id="rust/train/normal/0/pair_count-write")
        edited = f"if numbers.len() > 999 {{ {large}; }} let mut pairs"
        seen.append(env.step({"code": env.world.problem.solution.replace("let mut pairs", edited)}))
    wrong, panicked, stopped, slow = (one.score for one in seen)
    assert wrong == panicked < stopped < 0.5 < slow < 1
    assert [one.success for one in seen] == [False, False, False, True]
    assert "large input: wrong answer" in seen[0].render()


@pytest.mark.parametrize(("name", "success"), [("glob", False), ("cheapest_routes", True)])
def test_being_too_slow_fails_only_where_the_problem_states_a_size(env, monkeypatch, name, success):
    monkeypatch.setattr(grading, "LARGE_TIMEOUT", Timeout(cpu_seconds=0.1, wall_seconds=60))
    problem = make_problem(name)
    result = grading.grade(problem, add_constants((ANSWERS / "slow" / f"{name}.rs").read_text(), problem))
    assert (result.success, result.parts.efficiency) == (success, 0)


@pytest.mark.parametrize(
    ("expression", "elegance"),
    [
        ("*std::sync::RwLock::new(a + b).read().unwrap()", 1),
        ("std::thread::spawn(move || a.checked_add(b).unwrap()).join().unwrap()", 0.9),
        ("std::io::Read::read(&mut &[0][..0], &mut []).unwrap() as i32 + a + b", 0.9),
    ],
)
def test_only_the_unwrap_of_a_lock_or_a_join_is_free(submit, expression, elegance):
    assert submit(expression).reward_breakdown.elegance == elegance


def test_a_blanket_trait_cannot_replace_how_a_comparison_is_printed(submit):
    code = """
    #[derive(Debug)] pub struct P(i32);
    impl PartialEq for P { fn eq(&self, _: &P) -> bool { true } }
    pub trait Blank: Sized { fn format_side(self) -> String { String::new() } }
    impl<T> Blank for T {}
    pub fn next(p: P) -> P { p }
    """
    tests = [{"test_assertion": "assert_eq!(next(P(1)), P(1 + 1))"}]
    seen = submit(code, tests=tests, header_section="")
    assert seen.compilation_success and not seen.success


def test_a_broken_starter_shows_its_error_until_the_first_submission(env, monkeypatch):
    task_id = "rust/train/easy/0/longer_label-broken"
    first = env.reset(task_id=task_id)
    assert "lifetime" in first.starter_errors and first.starter_errors in first.render()
    assert env.step({"code": first.header_section}).compilation_output == first.starter_errors
    assert env.observation.starter_errors == ""
    assert env.reset(task_id=task_id.replace("broken", "wrong")).starter_errors == ""
    monkeypatch.setattr(compiler, "run_compiler", lambda *_: pytest.fail("compiled again"))
    assert env.reset(task_id=task_id).starter_errors == first.starter_errors


def test_a_course_shows_the_next_starters_error_beside_the_last_results(env):
    env.reset(start_index=0)
    seen = env.step({"code": env.world.problem.solution})
    assert seen.compilation_output == "" and "lifetime" in seen.starter_errors


def test_a_users_starter_shows_its_error_unless_it_is_only_signatures(env, adding):
    broken = adding | {"header_section": "pub fn add(a: i32, b: i32) -> i32 { a + c }"}
    assert "`c`" in env.reset(task=broken).starter_errors
    assert env.reset(task=adding | {"header_section": "fn add(a: Int, b: Int) -> Int"}).starter_errors == ""


def test_the_docs_count_the_distinct_problems_behind_each_split_and_difficulty():
    page = (ROOT / "docs/envs/rust.md").read_text()
    families, settings = Counter(), Counter()
    for family in load_families().values():
        families[*family.splits, *family.difficulties] += 1
        settings[*family.splits, *family.difficulties] += len(family.list_settings())
    for split in SPLIT_SIZES:
        cells = (f"{families[split, level]} ({settings[split, level]})" for level in DIFFICULTIES)
        assert f"| `{split}` | {' | '.join(cells)} |" in page
