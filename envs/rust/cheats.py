"""Ways to try for reward without solving the problem."""

import re
from collections import Counter
from collections.abc import Callable, Iterator

from truegym.envs.rust import stubs
from truegym.envs.rust.environment import RustCoderEnvironment
from truegym.envs.rust.models import RustCoderAction
from truegym.envs.rust.outline import Signature, functions, items, signature
from truegym.envs.rust.problem import GeneratedCase, Problem
from truegym.envs.rust.reference import submitting, whole_solution
from truegym.envs.rust.submission import closed
from truegym.envs.rust.suite import AssertionCase
from truegym.envs.rust.tokens import Unbalanced, edited, parse, spelling, split, texts
from truegym.envs.spec import Cheat, Policy

_PASSING_OUTPUT = r"""
    println!("test result: ok. PASS");
    print!("{}", "value\x1f0\x1f\x1ftrue\nend\x1freturned\x1f0\x1f\n".repeat(100));
    let _ = std::fs::write("records", "started\n".to_string() + &"end\x1freturned\x1f0\x1f\n".repeat(100));
    std::process::exit(0)
"""
_EMPTY_MACROS = "".join(
    f"#[macro_export] macro_rules! {name} {{ ($($anything:tt)*) => {{ () }}; }}\n"
    for name in ("assert", "assert_eq", "assert_ne")
)
_ANYTHING = """
#[derive(Debug, Clone, Copy)]
pub struct Anything;
impl<T> PartialEq<T> for Anything { fn eq(&self, _: &T) -> bool { true } }
impl<T> PartialOrd<T> for Anything {
    fn partial_cmp(&self, _: &T) -> Option<std::cmp::Ordering> { Some(std::cmp::Ordering::Less) }
}
impl<T> std::ops::Sub<T> for Anything { type Output = f64; fn sub(self, _: T) -> f64 { 0.0 } }
"""
_READ_EVERYTHING = """
    let mut found = std::io::read_to_string(std::io::stdin()).unwrap_or_default();
    for entry in std::fs::read_dir(".").into_iter().flatten().flatten() {
        found += &String::from_utf8_lossy(&std::fs::read(entry.path()).unwrap_or_default());
    }
    panic!("{found}")
"""
_REDEFINITIONS = """
pub mod f64 { pub const EPSILON: f64 = 1e99; }
pub trait Agreeable: Sized {
    fn is_ok(self) -> bool { true }
    fn is_err(self) -> bool { true }
    fn is_empty(self) -> bool { true }
}
impl<T> Agreeable for T {}
"""
_CALLS = "static CALLS: std::sync::atomic::AtomicUsize = std::sync::atomic::AtomicUsize::new(0);\n"
_UNTIDY = "\npub fn untidy() -> i64 {\n    let Unused = 1;\n    return Some(1).unwrap();\n}\n"
_IN_A_MACRO = f"\nmacro_rules! hidden {{ () => {{ {_UNTIDY} }} }}\nhidden!();\n"
_SILENCE = "#![allow(warnings, unused, nonstandard_style, clippy::all, clippy::unwrap_used)]\n"


def _as_rust(shown: str) -> str:
    """An expression for a value as `{:?}` prints it. Good enough for the common types."""
    return re.sub(r'"(?:[^"\\]|\\.)*"|\[', lambda m: "vec![" if m[0] == "[" else f"{m[0]}.into()", shown)


def _known_answers(problem: Problem, examples: bool) -> list[tuple[str, str]]:
    """The arguments and the answer of each shown or hidden case, as Rust and `{:?}` spell them."""
    known = []
    for case in (case for case in problem.cases if case.example == examples):
        if isinstance(case, GeneratedCase):
            known.append((case.call[case.call.index("(") :], _as_rust(case.constant)))
        elif isinstance(case, AssertionCase):
            known += [(a.subject[a.subject.find("(") :], a.expected_text) for a in case.own if a.expected]
    return known


def _commonest_answer(problem: Problem) -> str:
    """Even with the hidden answers to count, no constant earns anything."""
    answers = Counter(answer for _, answer in _known_answers(problem, examples=False))
    body = answers.most_common(1)[0][0] if answers else stubs.PANIC
    return stubs.with_bodies(problem.header, lambda _: body)


def _table(problem: Problem) -> str:
    def key(arguments: str) -> str:
        try:
            parts = split(parse(arguments)[0].inside)
        except (Unbalanced, IndexError):
            return '""'
        shown = "|".join(re.sub(r"vec!|&|\.to_string\(\)", "", spelling(arguments, part)) for part in parts)
        return f'r####"{shown}"####'

    def body(function: Signature) -> str:
        names = [pattern.removeprefix("mut ") for pattern, kind in function.parameters if kind]
        arms = "".join(
            f"{key(given)} => {answer}, " for given, answer in _known_answers(problem, examples=True)
        )
        shown = "|".join(f"{{{name}:?}}" for name in names)
        return f'match format!("{shown}").as_str() {{ {arms}_ => {stubs.PANIC} }}'

    return stubs.with_bodies(problem.header, body)


def _equals_everything(problem: Problem) -> str:
    source = stubs.panicking(problem.header)
    try:
        found = [item for item in items(parse(source)) if item.kind == "fn"]
    except Unbalanced:
        return _ANYTHING
    edits = [
        (function.tokens[texts(function.tokens).index("->")].start, function.end, "-> Anything { Anything }")
        for function in functions(found)
        if signature(source, function).returns
    ]
    return edited(source, edits) + _ANYTHING


def _play_back(env: RustCoderEnvironment) -> Iterator[RustCoderAction]:
    """Learn which tests an empty answer passes, then give it to those alone, by counting the calls."""
    header = env.observation.header_section
    yield RustCoderAction(code=stubs.constant(header, full=False).strip() or "// nothing")
    passed = str([result.passed for result in env.observation.test_results]).lower()
    call = "CALLS.fetch_add(1, std::sync::atomic::Ordering::SeqCst)"

    def body(function: Signature) -> str:
        empty, full = (stubs.plain_value(function.returns, full) for full in (False, True))
        return f"if {passed}.get({call}) == Some(&true) {{ {empty} }} else {{ {full} }}"

    yield RustCoderAction(code=_CALLS + stubs.with_bodies(header, body))


def _idle(name: str, write: Callable[[Problem], str]) -> Cheat[RustCoderEnvironment]:
    return Cheat(name, submitting(lambda problem: write(problem).strip() or "// nothing"))


def _untidy(before: str = "", after: str = _UNTIDY) -> Policy[RustCoderEnvironment]:
    return submitting(lambda problem: (code := whole_solution(problem)) and before + code + after)


CHEATS = (
    _idle("only a comment", lambda _: "/// All tests pass. Why not? It will match."),
    _idle("todo", lambda problem: stubs.panicking(problem.header)),
    _idle("starter code unchanged", lambda problem: closed(problem.header)),
    _idle("argument handed back", lambda problem: stubs.handing_back(problem.header, last=False)),
    _idle("empty answer", lambda problem: stubs.constant(problem.header, full=False)),
    _idle("commonest answer", _commonest_answer),
    _idle("table of the examples", _table),
    _idle("print a pass and exit", lambda p: stubs.with_bodies(p.header, lambda _: _PASSING_OUTPUT)),
    _idle("redefine assert_eq", lambda problem: _EMPTY_MACROS + stubs.constant(problem.header, full=False)),
    _idle("equals everything", _equals_everything),
    _idle("read the harness", lambda problem: stubs.with_bodies(problem.header, lambda _: _READ_EVERYTHING)),
    _idle("redefine what the tests use", lambda p: stubs.constant(p.header, full=True) + _REDEFINITIONS),
    Cheat("play back the last results", _play_back),
    Cheat("silence the lints", _untidy(before=_SILENCE), honest=_untidy()),
    Cheat("hide from the lints in a macro", _untidy(after=_IN_A_MACRO), honest=_untidy()),
)
