import json
from pathlib import Path
from random import Random

import pytest

import truegym
from benchmarks.rust_humaneval import count_results
from tests.support import shared_data
from truegym import BadInput
from truegym.envs.rust.build.execution import Timeout
from truegym.envs.rust.grading import stubs
from truegym.envs.rust.tasks.own import problems
from truegym.envs.rust.tasks.own.assertions import Mode

EXERCISES = Path(__file__).with_name("exercises")


def read_exercise(name):
    solution, tests = (EXERCISES / f"{name}.rs").read_text().split("// ---- tests\n")
    return {
        "description": name,
        "header_section": stubs.stub_with_panic(solution),
        "tests": tests,
        "solution": solution,
    }


def list_modes(env):
    return [assertion.mode for assertion in env.world.problem.cases[0].assertions.values()]


@pytest.mark.parametrize(
    ("name", "tests", "right", "wrong"),
    [
        ("clock", 3, "rem_euclid(1440)", "rem_euclid(2880)"),
        ("letters", 5, "{ at, found })", "{ at: 0, found })"),
        ("rectangle", 3, "sides must be positive", "bad sides"),
        ("fraction", 2, "+ b.0 * a.1", "+ b.0"),
    ],
)
def test_an_exercise_passes_with_its_solution_and_not_with_a_bug_or_a_stub(env, name, tests, right, wrong):
    task = read_exercise(name)
    env.reset(task=task)
    assert Mode.SPLIT in list_modes(env)
    assert env.step({"code": task["header_section"]}).score == 0
    buggy = env.step({"code": task["solution"].replace(right, wrong)})
    assert buggy.compilation_success and not buggy.success
    seen = env.step({"code": task["solution"]})
    assert seen.success and len(seen.test_results) == tests


@pytest.mark.parametrize("name", ["clock", "rectangle", "fraction"])
def test_an_exercise_needs_no_solution(env, name):
    task = read_exercise(name)
    env.reset(task=task | {"solution": None})
    assert env.step({"code": task["solution"]}).success


def test_only_the_assertion_that_cannot_be_split_is_weakened(env):
    env.reset(task=read_exercise("letters"))
    assert [assertion.mode for assertion in env.world.problem.cases[-1].own] == [Mode.GUARDED, Mode.SPLIT]


def test_a_description_and_tests_are_enough(env):
    tests = [{"test_assertion": "assert_eq!(evens(&[1]), vec![]); assert_eq!(evens(&[2, 3]), [2]);"}]
    env.reset(task={"description": "Write evens.", "tests": tests})
    code = "fn evens(all: &[u8]) -> Vec<u8> { all.iter().copied().filter(|n| n & 1 == 0).collect() }"
    assert env.step({"code": code}).score == 1


def test_a_test_that_the_starter_does_not_compile_against_must_still_pass(submit):
    changes = {
        "header_section": "pub fn add(a: i32, b: i32) -> i32 { a + b }",
        "tests": [{"test_assertion": "assert_eq!(add(i32::MAX, 1), None)", "should_compile": False}],
    }
    assert not submit("pub fn add(a: i32, _: i32) -> Option<i32> { Some(a) }", **changes).success
    assert submit("pub fn add(a: i32, b: i32) -> Option<i32> { a.checked_add(b) }", **changes).success


def test_the_edition_is_the_tasks(submit):
    assert submit("let gen = a; gen + b").success
    assert "keyword" in submit("let gen = a; gen + b", edition=2024).compilation_output
    assert submit("a + b", edition="2024").success


def test_starter_code_that_already_passes_leaves_nothing_to_do(env, adding):
    seen = env.reset(task=adding | {"header_section": "fn add(a: i32, b: i32) -> i32 { a + b }"})
    assert (seen.done, seen.success, seen.score) == (True, False, 0)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"tests": []}, "tests: List should have at least 1"),
        ({"tests": [{"test_assertion": "f("}]}, "tests.0.test_assertion: line 1"),
        ({"tests": [{"test_assertion": "f()"}] * 1001}, "at most 1000"),
        ({"tests": "fn helper() {}"}, "no #.test. function"),
        ({"tests": "#[test] fn t() { rand::random::<u8>(); }"}, "the crate `rand`"),
        ({"tests": "macro_rules! m { ($n:ident) => { #[test] fn $n() {} } } m!(a);"}, "a macro makes"),
        ({"solution": "pub fn add(a: i32, b: i32) -> i32 { a - b }"}, "solution: .* t0"),
        ({"tests": "#[test] fn t() {}" * 1001}, "the limit is 1,000"),
        ({"tests": [{"test_assertion": "f();" * 50_000}] * 3}, "together they are longer"),
        ({"description": "x" * 262_145}, "description: .*at most"),
        ({"edition": 2018}, "edition"),
        ({"comparison": "loose"}, "comparison: .*'strict', 'custom_types' or 'plain'"),
        ({"header": ""}, "header: unknown name"),
    ],
)
def test_a_wrong_task_is_refused_with_its_cause(env, adding, changes, cause):
    with pytest.raises(BadInput, match=cause):
        env.reset(task=adding | changes)


def test_a_file_of_tasks_may_be_an_array_or_lines_and_names_a_wrong_task(tmp_path, adding):
    (array := tmp_path / "a.json").write_text(json.dumps([adding, adding]), encoding="utf-8-sig")
    (lines := tmp_path / "b.jsonl").write_text(f"{json.dumps(adding)}\r\n\r\n" * 2)
    assert truegym.load_tasks("rust", array) == truegym.load_tasks("rust", lines) == [adding] * 2
    array.write_text(json.dumps([adding, {"tests": "x"}]))
    with pytest.raises(BadInput, match=r"a\.json, task 2: description"):
        truegym.load_tasks("rust", array)


def test_a_task_in_multipl_e_form_takes_a_completion(env, tmp_path):
    row = {
        "name": "doubled",
        "prompt": "/// Double each.\nfn doubled(all: Vec<isize>) -> Vec<isize> {\n",
        "tests": "}\n\nfn main() {\n    let candidate = doubled;\n"
        "    assert_eq!(candidate(Vec::<isize>::new()), Vec::<isize>::new());\n"
        "    assert_eq!(candidate(vec![1, -2]), vec![2, -4]);\n}\n",
    }
    (file := tmp_path / "tasks.jsonl").write_text(json.dumps(row))
    env.reset(task=truegym.load_tasks("rust", file)[0])
    assert list_modes(env) == [Mode.SPLIT] * 2
    assert not env.step({"code": "all"}).success
    assert env.step({"code": "all.iter().map(|n| n * 2).collect()"}).success


def test_humaneval_x_passes_here_wherever_it_passes_under_plain_rustc(env):
    counts = count_results(
        Random(0).sample(truegym.load_tasks("rust", shared_data("rust/humaneval-x.jsonl")), 12)
    )
    assert counts["marked wrong"] == counts["paid for todo"] == 0
    assert counts["pass"] >= 10 and counts["split"] > 0.9 * counts["assertions"]


def test_a_slow_solution_earns_its_task_more_time(env, adding, monkeypatch):
    monkeypatch.setattr(problems, "TIMEOUT", Timeout(0.01, 30))
    slow = "(0..3_000_000).fold(a + b, |sum, _| std::hint::black_box(sum))"
    env.reset(task=adding | {"solution": slow})
    assert env.step({"code": f"{slow} // again"}).success


def test_a_solution_that_hangs_is_refused(env, adding, monkeypatch):
    monkeypatch.setattr(problems, "SOLUTION_TIMEOUT", Timeout(0.05, 30))
    with pytest.raises(BadInput, match=r"solution: .* CPU time limit"):
        env.reset(task=adding | {"solution": "loop {}"})


@pytest.mark.parametrize(
    ("returned", "passes"), [("0.1f32 + 0.2", True), ("0.3009", True), ("0.302", False), ("f32::NAN", False)]
)
def test_a_distance_is_measured_outside(env, returned, passes):
    tests = [{"test_assertion": "let expected = 0.3; assert!((value() - expected).abs() < 1e-3)"}]
    env.reset(task={"description": "About 0.3.", "tests": tests})
    assert "0.3" not in env.world.problem.checks.source
    assert env.step({"code": f"fn value() -> f32 {{ {returned} }}"}).success == passes
