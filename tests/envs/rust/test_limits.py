from dataclasses import replace

import pytest

from truegym.envs.rust.build import compiler
from truegym.envs.rust.build.execution import Timeout, run_cases

TASK = "rust/train/easy/0/digit_power-write"
BOMBS = {
    "loop {}": "CPU time limit",
    "fn deeper(n: u64) -> u64 { deeper(n + 1) + 1 } deeper(0);": "stack overflow",
    "std::hint::black_box(vec![1u8; 1 << 40]);": "memory limit",
    'loop { println!("{}", "flood".repeat(9999)); }': "output limit",
    "loop { std::thread::spawn(|| loop { std::thread::park() }); }": "limit on threads",
    "std::process::exit(0);": "ended the process",
    "std::process::abort();": "crashed",
}


def add_bomb(problem, bomb, condition):
    return problem.solution.replace("let mut sum", f"if {condition} {{ {bomb} }} let mut sum")


@pytest.mark.parametrize("bomb", BOMBS)
def test_a_case_that_exceeds_a_limit_names_it_and_fails_alone(env, bomb):
    env.reset(task_id=TASK)
    problem = env.world.problem
    seen = env.step({"code": add_bomb(problem, bomb, f"number == {problem.cases[9].line}")})
    (failed,) = [result for result in seen.test_results if not result.passed]
    assert (failed.name, failed.ran) == (problem.cases[9].name, False)
    assert BOMBS[bomb] in failed.error and BOMBS[bomb] in seen.render()
    assert env.step({"code": problem.solution}).success


def test_code_that_always_hangs_gets_less_time_after_two_cases(env):
    env.reset(task_id=TASK)
    seen = env.step({"code": add_bomb(env.world.problem, "loop {}", "true")})
    errors = [result.error for result in seen.test_results]
    assert all("(0.4 s)" in error for error in errors[:2])
    assert all("(0.025 s)" in error for error in errors[2:])


def test_all_the_cases_together_have_a_time_limit(env):
    env.reset(task_id=TASK)
    problem = env.world.problem
    library = problem.compile(add_bomb(problem, "loop {}", "number == 0")).compiled.library
    first, *_, last = run_cases(library, ["5", *["0"] * 999, "5"], Timeout(0.05, 60))
    assert first.answer and "all the tests together (0.6 s of CPU" in last.message


def test_printing_that_adds_up_over_the_cases_fails_none(env):
    env.reset(task_id=TASK)
    assert env.step(
        {"code": add_bomb(env.world.problem, 'print!("{}", "x".repeat(60_000));', "true")}
    ).success


@pytest.mark.parametrize(
    ("bomb", "message"),
    [
        ("#![allow(long_running_const_eval)]\nconst N: u8 = loop {};", "CPU time limit"),
        ("pub static BIG: [u8; 1 << 32] = [1; 1 << 32];", "memory limit"),
        ("macro_rules! twice { ($($t:tt)*) => { twice!{$($t)* $($t)*} } } twice!{x}", "limit"),
        ("pub fn f() -> i8 {" + "(" * 30_000 + "1" + ")" * 30_000 + "}", "nested too deeply"),
    ],
    ids=["endless constant", "huge static", "doubling macro", "deep nesting"],
)
def test_a_compile_time_bomb_ends_at_a_limit_and_the_next_step_works(env, submit, monkeypatch, bomb, message):
    monkeypatch.setattr(compiler, "LIMITS", replace(compiler.LIMITS, cpu_seconds=2))
    seen = submit(bomb + "\npub fn add(a: i32, b: i32) -> i32 { a + b }")
    assert not seen.compilation_success and message in seen.compilation_output
    assert env.step({"code": "a + b"}).success
