import pytest

from tests.scripted_endpoint import says, scripted_endpoint
from truegym import BadInput
from truegym.envs.rust.build import compiler
from truegym.envs.rust.spec import SPEC
from truegym.envs.spec import play

RIGHT = "pub fn add(a: i32, b: i32) -> i32 { a + b }"
EASY = "rust/train/easy/0/scaled_multiples"


@pytest.mark.parametrize(
    "code",
    [
        f"Sure!\n```rust\n{RIGHT}\n```\nRun it with\n```sh\ncargo run\n```",
        f"```rust\n{RIGHT}",
        f"```{RIGHT}```",
        f'{RIGHT}\nfn main() {{ println!("{{}}", add(1, 2)); }}',
        f"\ufeff#![deny(warnings)]\r\n{RIGHT.removeprefix('pub ')}\r\n#[cfg(test)] mod tests {{ }} // end",
        f"/*\n```\nnot this\n```\n*/\n{RIGHT}",
        "a + b",
        "    let sum = a + b;\n    sum + a - a\n}\n",
    ],
)
def test_a_right_answer_is_accepted_however_it_is_wrapped(submit, code):
    seen = submit(code)
    assert (seen.score, seen.compilation_output) == (1, "")


def test_the_headers_types_and_imports_may_be_left_out(submit):
    header = "use std::collections::HashMap;\n#[derive(Debug, PartialEq)]\npub struct Sum(i32);\n"
    header += "impl Sum { fn of(n: i32) -> Sum { Sum(n) } }\npub fn add(a: i32, b: i32) -> Sum"
    code = "pub fn add(a: i32, b: i32) -> Sum { Sum::of(HashMap::from([(0, a)])[&0] + b) }"
    tests = [{"test_assertion": "assert_eq!(add(1, 2), Sum(3));"}]
    assert submit(code, header_section=header, tests=tests).score == 1


def test_a_compile_error_has_the_submissions_line_and_none_of_our_paths(submit):
    seen = submit("pub fn add(a: i32, b: i32) -> i32 {\n    let idle = 1;\n    vec![a].push(b, b)\n}")
    assert not seen.compilation_success and seen.compilation_output.startswith("error")
    assert "solution.rs:3" in seen.compilation_output
    assert " /" not in seen.compilation_output
    assert not any(result.ran for result in seen.test_results)


def test_the_compilers_output_is_capped(submit):
    seen = submit("pub fn add() {" + "".join(f"missing{n}();\n" for n in range(60)) + "}")
    assert len(seen.compilation_output) == 2000


@pytest.mark.parametrize(
    "code",
    [
        "pub fn add(a: i32) -> i32 { a }",
        "pub fn add(a: u8, b: u8) -> u8 { a + b }",
        "pub fn add() { (",
        'fn f() { "',
    ],
)
def test_an_error_in_calling_the_code_does_not_quote_hidden_tests(submit, code):
    seen = submit(code)
    assert "error" in seen.compilation_output
    assert "31337" not in seen.model_dump_json()


def test_only_an_example_shows_its_values_and_what_was_printed(submit):
    seen = submit('pub fn add(a: i32, b: i32) -> i32 { println!("saw {a}"); assert!(a < 99, "{a}"); a * b }')
    example, *hidden = seen.test_results
    assert example.error == "add(1, 2) should be 3, but is 2\nIt printed: saw 1"
    assert [result.error for result in hidden] == [
        *["wrong answer"] * 2,
        "panicked",
        "wrong answer",
    ]


def test_a_failed_built_in_example_shows_its_input_and_both_values(env):
    env.reset(task_id=f"{EASY}-wrong")
    seen = env.step({"code": env.observation.header_section})
    case = env.world.problem.cases[0]
    assert seen.test_results[0].error.startswith(f"{case.call} should give {case.constant}, but gave [")
    assert seen.score == 0 and not seen.done


def test_progress_counts_hidden_cases_beyond_those_that_returning_an_argument_passes(submit):
    # `a` alone passes one of the four hidden tests, and this passes three.
    assert submit("if a < 0 { 0 } else { a + b }").score == pytest.approx(0.5 * 2 / 3)


def test_there_are_three_attempts_and_each_earlier_one_costs_a_little(env, submit):
    assert not submit("a - b").done
    assert not env.step({"code": "a * b"}).done
    assert env.step({"code": RIGHT}).score == pytest.approx(0.96)
    submit("a - b")
    assert [env.step({"code": "a - b"}).done for _ in range(2)] == [False, True]


def test_elegance_comes_from_lints_and_not_from_the_text(submit):
    assert submit(f"// .unwrap() unsafe\n{RIGHT}").reward_breakdown.elegance == 1
    seen = submit(
        '#![allow(warnings)]\nfn add(a: i32, b: i32) -> i32 { let x = "0".parse::<i32>(); return a + b; }'
    )
    assert seen.success and seen.reward_breakdown.elegance == pytest.approx(0.8)
    assert submit('a + b + "0".parse::<i32>().unwrap()').reward_breakdown.elegance == pytest.approx(0.9)


def test_the_users_baseline_is_what_efficiency_is_measured_against(submit):
    slow = "(0..400_000).fold(a + b, |sum, _| std::hint::black_box(sum))"
    assert submit(slow, performance_baseline_ms=0.01).reward_breakdown.efficiency == 0
    assert submit(slow, performance_baseline_ms=1000).reward_breakdown.efficiency == 1


def test_the_classic_formula_pays_for_todo(submit):
    seen = submit("pub fn add(_a: i32, _b: i32) -> i32 { todo!() }", rubric="classic")
    assert (seen.reward, seen.score) == (pytest.approx(0.8), 0)
    assert submit("pub fn add(", rubric="classic").reward == 0
    warned = submit("fn add(a: i32, b: i32) -> i32 { let x = 1; Some(a).unwrap() + b }", rubric="classic")
    assert warned.reward == pytest.approx(0.4 * 0.95 + 0.2 + 0.2 + 0.1 * 0.83 + 0.1 * 0.98)


def test_a_step_is_one_compiler_call_and_a_repeat_is_none(env, monkeypatch):
    env.reset(task_id=EASY)
    calls, real = [], compiler.run_compiler
    monkeypatch.setattr(compiler, "run_compiler", lambda *given: calls.append(1) or real(*given))
    for _ in range(2):
        env.reset(task_id=EASY)
        assert env.step({"code": env.world.problem.solution + "// counted"}).success
    assert len(calls) == 1


def test_the_course_is_ten_problems_with_one_submission_each(env):
    first = env.reset(start_index=0)
    seen = [observation for _, observation in play(env, SPEC.reference)]
    assert first.problem_description.startswith("Problem 1 of 10")
    assert seen[0].problem_description.startswith("Problem 2 of 10") and seen[0].test_results[0].passed
    assert [observation.done for observation in seen] == [False] * 9 + [True]
    assert seen[-1].success and seen[-1].score >= 0.99


def test_empty_code_does_not_advance_the_course_and_a_failure_does(env):
    first = env.reset(start_index=8)
    empty = env.step({"code": "```rust\n```"})
    assert "empty" in empty.error and empty.problem_description == first.problem_description
    env.step({"code": "fn"})
    env.reset(snapshot=env.state.snapshot)
    last = env.step({"code": env.world.problem.solution})
    assert (last.done, last.success, last.score) == (True, False, 0.25)


def test_the_users_tasks_can_make_up_the_course(env, adding):
    env.reset(course=[adding] * 3, start_index=1)
    assert not env.step({"code": RIGHT}).done
    env.reset(snapshot=env.state.snapshot)
    assert env.step({"code": RIGHT}).score == 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"start_index": 10}, "problems 0 to 9"),
        ({"start_index": 0, "split": "test"}, "give one"),
        ({"course": [{}] * 501}, "at most 500"),
        ({"course": [{"description": "x"}]}, "course.0: task: tests"),
        ({"task_id": "rust/test/easy/0/scaled_multiples"}, "has tasks in train, not in test"),
        ({"task_id": f"{EASY}-parse_port"}, "more than one family or form"),
        ({"task_id": f"{EASY}-write-wrong"}, "more than one family or form"),
        ({"task_id": "rust/train/easy/0/wrong-scaled_multiples", "family": "parse_port"}, "not parse_port"),
        ({"family": "parse_port", "difficulty": "hard"}, "is easy, not hard"),
        ({"family": "parse_port", "start_index": 0}, "of no family"),
        ({"family": "parse_port", "course": [{}]}, "of no family"),
    ],
)
def test_a_wrong_choice_of_problems_is_refused(env, arguments, cause):
    with pytest.raises(BadInput, match=cause):
        env.reset(**arguments)


@pytest.mark.parametrize("variant", ["parse_port-wrong", "wrong-parse_port", "-wrong-wrong-parse_port"])
def test_an_id_names_a_family_and_a_form_in_any_order(env, variant):
    seen = env.reset(task_id=f"rust/train/easy/0/{variant}", family="parse_port")
    assert "# Parse a port" in seen.problem_description and "wrong answers" in seen.problem_description


def test_a_family_brings_its_own_split_and_difficulty(env):
    family = next(one for one in env.task_source.families.values() if one.splits == ("test",))
    seen = env.reset(family=family.name, seed=5)
    assert seen.task_id == f"rust/test/{family.difficulties[0]}/5/{family.name}"


def test_a_submission_that_the_configured_model_wrote_earns_nothing(env, submit, monkeypatch):
    with scripted_endpoint(says(f"```rust\n{RIGHT}\n```")) as endpoint:
        for name, value in {"MODEL_NAME": "m", "API_BASE_URL": endpoint.url, "API_KEY": "k"}.items():
            monkeypatch.setenv(name, value)
        assert "empty" in submit("").error and not endpoint.requests
        monkeypatch.setenv("AUTO_LLM_ON_EMPTY_STEP", "1")
        assert submit("", rubric="classic").reward == 1
        seen = submit("")
        assert "Add two numbers." in endpoint.requests[0].messages[-1]["content"]
    assert seen.assisted and all(result.passed for result in seen.test_results)
    assert (seen.reward, seen.success, seen.done) == (0, False, True)
    replayed = env.reset(snapshot=env.state.snapshot)
    assert (replayed.assisted, replayed.score) == (True, 0)
