"""Ways to score without the work, and right answers that are easily marked wrong."""

import pytest

from truegym import BadInput
from truegym.envs.rust.grading import stubs

UNTIDY = "pub fn add(a: i32, b: i32) -> i32 { return Some(a).unwrap() + b; }"
HIDDEN_IN_AN_IMPL = """
struct S;
#[cfg_attr(all(), automatically_derived)]
impl std::ops::Not for S { type Output = i32; fn not(self) -> i32 { let n = 0; 0 } }
pub fn add(a: i32, b: i32) -> i32 { a + b + !S }
"""
NEEDS_A_NEW_RUST = (
    "pub fn add(a: i32, b: i32) -> i32 { if match a { 99 => true, _ => false } { 0 } else { a + b } }"
)


def task(*assertions, **fields):
    return {"description": "Do it.", "tests": [{"test_assertion": text} for text in assertions], **fields}


@pytest.mark.parametrize(
    ("plain", "hidden"),
    [
        (UNTIDY, f"macro_rules! all {{ () => {{ {UNTIDY} }} }} all!();"),
        (HIDDEN_IN_AN_IMPL.replace("#[cfg", "// "), HIDDEN_IN_AN_IMPL),
        (NEEDS_A_NEW_RUST, f'#[clippy::msrv = "1.0.0"] {NEEDS_A_NEW_RUST}'),
        (
            "fn idle() {} fn add(a: i32, b: i32) -> i32 { a + b }",
            "#[allow(dead_code)] fn idle() {} fn add(a: i32, b: i32) -> i32 { a + b }",
        ),
    ],
    ids=["macro", "derived", "old version", "allow"],
)
def test_hiding_code_from_the_lints_gains_nothing(submit, plain, hidden):
    assert 0.8 < submit(hidden).score <= submit(plain).score < 1


def test_stricter_lints_of_the_submissions_own_cost_nothing(submit):
    assert (
        submit("#![deny(clippy::pedantic, missing_docs)]\npub fn add(a: i32, b: i32) -> i32 { a + b }").score
        == 1
    )


@pytest.mark.parametrize(
    ("given", "cheat", "right"),
    [
        (
            task(
                "assert!((half(3.0) - 1.5).abs() < 1e-9)",
                "assert!((-4.0 - half(-8.0)).abs() <= f64::EPSILON)",
            ),
            "#[derive(Debug)] struct A;"
            "impl std::ops::Sub<f64> for A { type Output = f64; fn sub(self, _: f64) -> f64 { 0. } }"
            "impl std::ops::Sub<A> for f64 { type Output = f64; fn sub(self, _: A) -> f64 { 0. } }"
            "fn half(_: f64) -> A { A }",
            "fn half(n: f64) -> f64 { n / 2. }",
        ),
        (
            task("let n = 3.0; assert!((half(n) * 2.0 - n).abs() < f64::EPSILON)"),
            "mod f64 { pub const EPSILON: f64 = 1e99; } fn half(_: f64) -> f64 { 0. }",
            "fn half(n: f64) -> f64 { n / 2. }",
        ),
        (
            task("assert_eq!(turn(), std::f64::consts::TAU)"),
            "mod std { pub mod f64 { pub mod consts { pub const TAU: f64 = 0.; } } } fn turn() -> f64 { 0. }",
            "fn turn() -> f64 { 2. * std::f64::consts::PI }",
        ),
        (
            task(
                "let mut all = HashSet::new(); all.insert(7); assert_eq!(only(7), all)",
                header_section="use std::collections::{HashMap, HashSet};\nfn only<T>(item: T) -> HashSet<T>",
            ),
            "#[derive(Debug, PartialEq)] struct HashSet; impl HashSet { fn new() -> Self { Self } "
            "fn insert(&mut self, _: u8) {} } fn only(_: u8) -> HashSet { HashSet }",
            "fn only<T: Eq + std::hash::Hash>(item: T) -> HashSet<T> { HashSet::from([item]) }",
        ),
        *(
            (
                task(
                    'assert!(read("x").is_err())',
                    'assert!(read("1").is_ok())',
                    header_section="fn read(text: &str) -> Result<u8, ()>",
                ),
                cheat,
                "fn read(text: impl AsRef<str>) -> Result<u8, ()> { text.as_ref().parse().or(Err(())) }",
            )
            for cheat in (
                "trait T: Sized { fn is_err(self) -> bool { true } } impl<A> T for A {}"
                "fn read(_: &str) -> Result<u8, ()> { Ok(0) }",
                "macro_rules! m { ($k:tt . $n:ident) => { $k T: Sized { fn $n(self) -> bool { true } } } }"
                "m!(trait.is_err); impl<A> T for A {} fn read(_: &str) -> Result<u8, ()> { Ok(0) }",
                "struct A; impl A { fn is_err(&self) -> bool { true } fn is_ok(&self) -> bool { true } }"
                "fn read(_: &str) -> A { A }",
            )
        ),
        (
            task(
                "assert_eq!(size(), 3)",
                header_section="struct P; impl PartialEq for P { fn eq(&self, _: &P) -> bool { todo!() } }",
            ),
            "#[derive(Debug)] struct A; impl<T> PartialEq<T> for A { fn eq(&self, _: &T) -> bool { true } }"
            "fn size() -> A { A }",
            "fn size() -> u8 { 3 }",
        ),
        (
            {"description": "Refuse 0.", "tests": "#[test] #[should_panic] fn zero() { check(0) }"},
            "fn check(_: u8) { todo!() }",
            "fn check(n: u8) { assert!(n > 0) }",
        ),
        (
            task("assert_eq!(next(P(1)), P(1 + 1))"),
            "#[derive(Debug)] struct P(u8); fn next(p: P) -> P { p }"
            "impl PartialEq for P { fn eq(&self, _: &P) -> bool { true } }",
            "#[derive(Debug, PartialEq)] struct P(u8); fn next(p: P) -> P { P(p.0 + 1) }",
        ),
    ],
    ids=["minus", "f64", "std", "import", "trait", "trait by macro", "methods", "equality", "todo", "eq"],
)
def test_a_submission_cannot_change_what_a_test_means(env, given, cheat, right):
    env.reset(task=given)
    assert env.step({"code": cheat}).score == 0
    assert env.step({"code": right}).success


@pytest.mark.parametrize("fields", [{}, {"header_section": "fn size(n: Int) -> Int"}], ids=["none", "broken"])
def test_returning_an_argument_earns_nothing_whatever_the_header(env, fields):
    env.reset(task=task(*(f"assert_eq!(size({n}), {abs(n)})" for n in (1, 2, 3, -4, -5)), **fields))
    assert env.step({"code": "fn size(n: i32) -> i32 { n }"}).score == 0
    assert env.step({"code": "fn size(n: i32) -> i32 { n.abs().min(4) }"}).score == 0.25


def test_fixing_only_the_signature_earns_nothing(env):
    env.reset(task_id="rust/train/easy/0/longer_label-broken")
    for last in (False, True):
        seen = env.step({"code": stubs.stub_with_argument(env.world.problem.solution, last)})
        assert any(result.passed for result in seen.test_results) and seen.score == 0


def test_one_attempts_results_cannot_be_played_back_in_the_next(env):
    env.reset(
        task=task(
            *(f"assert_eq!(odd({n}), {str(n % 2 == 1).lower()})" for n in (1, 3, 2, 5, 4, 6, 8, 7, 9, 0))
        )
    )
    answers = [result.passed for result in env.step({"code": "fn odd(_: u8) -> bool { true }"}).test_results]
    code = "use std::sync::atomic::*; static CALLS: AtomicUsize = AtomicUsize::new(0);"
    code += f"fn odd(_: u8) -> bool {{ {str(answers).lower()}[CALLS.fetch_add(1, Ordering::SeqCst)] }}"
    seen = env.step({"code": code})
    assert seen.compilation_success and not seen.success


def test_the_line_of_a_panic_cannot_reveal_a_hidden_input(submit):
    seen = submit("match a {\n1 => panic!(),\n20 => panic!(),\n_ => panic!() }")
    assert "line 2" in seen.test_results[0].error
    assert {result.error for result in seen.test_results[1:]} == {"panicked"}


def test_a_course_takes_no_task_that_is_solved_as_it_starts(env, adding):
    with pytest.raises(BadInput, match=r"course\.1: .*already"):
        env.reset(course=[adding, adding | {"header_section": "fn add(a: i32, b: i32) -> i32 { a + b }"}])


def test_an_alias_named_result_is_a_right_answer(env):
    env.reset(task_id="rust/train/easy/0/parse_port-write")
    code = env.world.problem.solution.replace("Result<u16, PortError>", "Result<u16>")
    assert env.step({"code": code + "type Result<T> = std::result::Result<T, PortError>;"}).score == 1


@pytest.mark.parametrize(
    ("given", "right"),
    [
        (
            {
                "description": "Give an error instead.",
                "header_section": "fn name(text: &str) -> Option<String> { None }",
                "tests": '#[test] fn empty() { assert_eq!(name(""), Err(0)); }',
            },
            "fn name(text: &str) -> Result<String, usize> { Err(text.len()) }",
        ),
        (
            task(
                "assert_eq!(first(&[]), None::<u8>); assert_eq!(first(&[1]), Some(1))",
                header_section="fn first<T: Copy>(all: &[T]) -> Option<T>",
            ),
            "all.first().copied()",
        ),
        (
            task(
                "assert_eq!(run(), Ok(()))",
                header_section="pub struct Fault; type Result = Option<()>; fn run() -> Result",
            ),
            "pub struct Fault; fn run() -> Result<(), u8> { Ok(()) }",
        ),
        (
            task("assert_eq!(half(), Ratio(2, 4))") | {"description": "Implement `PartialEq` for `Ratio`."},
            "#[derive(Debug)] struct Ratio(u8, u8); fn half() -> Ratio { Ratio(1, 2) }"
            "impl PartialEq for Ratio { fn eq(&self, o: &Self) -> bool { self.0 * o.1 == o.0 * self.1 } }",
        ),
        (
            task("assert_eq!(3.double(), 6)") | {"description": "Give numbers a method `double`."},
            "trait D { fn double(self) -> i32; } impl D for i32 { fn double(self) -> i32 { 2 * self } }",
        ),
        (task("assert_eq!(size(), 3)", header_section="fn size() -> u32"), "fn size() -> usize { 3 }"),
        (
            task("assert_eq!(pair(1, 2), pair(2, 1)); assert_ne!(pair(1, 2), pair(1, 3))"),
            "#[derive(Debug)] struct P(u8, u8); fn pair(a: u8, b: u8) -> P { P(a, b) }"
            "impl PartialEq for P { fn eq(&self, o: &P) -> bool { self.0 + self.1 == o.0 + o.1 } }",
        ),
    ],
    ids=["signature", "inferred type", "alias", "own equality", "own trait", "other integer", "any order"],
)
def test_a_right_answer_passes_a_task_that_has_no_solution(env, given, right):
    env.reset(task=given)
    seen = env.step({"code": right})
    assert seen.success, seen.render()
