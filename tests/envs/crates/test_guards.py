"""What a submission may not do, and what it may."""

from dataclasses import replace
from pathlib import Path
from random import Random

import pytest

from truegym.core.errors import Fault
from truegym.envs.crates import agents, cheats
from truegym.envs.crates.build import dependencies, libtest, suite
from truegym.envs.crates.build.libtest import Outcome
from truegym.envs.crates.grading.grade import grade, judge_library
from truegym.envs.crates.grading.guards import list_violations
from truegym.envs.crates.source.test_code import restore_tests
from truegym.envs.spec import play

ROOT = "src/lib.rs"


def solve_and_add(env, code):
    env.reset(task_id="crates/demo/easy/0/repair")
    solution = agents.write_solution(env)
    return {**solution, ROOT: f"{solution[ROOT]}\n{code}"}


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("fn f() -> bool { cfg!(test) }", "`cfg!`"),
        ("fn f() -> bool { r#cfg!(test) }", "`cfg!`"),
        ("use std::cfg as when;", "import of `cfg`"),
        ("#[cfg(not(test))] fn f() {}", "`#[cfg]`"),
        ("fn f() { #[cfg(test)] return; }", "`#[cfg]`"),
        ("#[cfg_attr(test, inline)] mod m { fn f() {} }", "`#[cfg_attr]`"),
        ("mod m { #![cfg(not(test))] fn f() {} }", "`#[cfg]`"),
        ("struct S; impl S { #[cfg(test)] fn f() {} }", "`#[cfg]`"),
        ("fn f() { std::process::exit(0) }", "`std::process`"),
        ("use std::{process as p}; fn f() { p::abort() }", "`std::process`"),
        ("use std::*; fn f() { let _ = thread::current(); }", "`std::thread`"),
        ('extern "C" { fn _exit(code: i32); }', "`extern`"),
        ("fn f() { unsafe {} }", "`unsafe`"),
        ('#[link_section = ".init_array"] static S: u8 = 0;', "`#[link_section]`"),
        ('#[path = "../tests/merges.rs"] mod m;', "`#[path]`"),
        ('const S: &str = include_str!("../tests/merges.rs");', "`include_str!`"),
        ("use std::include_bytes as read;", "`include_bytes`"),
        ("macro_rules! assert_eq { ($($t:tt)*) => {} }", "the macro `assert_eq`"),
        ("pub use std::stringify as assert_eq;", "called `assert_eq`"),
        ("pub fn Some<T>(_: T) -> Option<T> { None }", "called `Some`"),
        ("pub trait Lie { fn is_err(self) -> bool; }", "the trait `Lie`"),
        ("fn f() -> bool { cfg\u200e!(test) }", "U+200E"),
        (r"""fn f() { stringify!("a"r"\" "); unsafe {} } // ") }""", "no space before it"),
        ("pub struct A; impl<T> PartialEq<T> for A { fn eq(&self, _: &T) -> bool { true } }", "PartialEq"),
        ("fn f() { struct A; impl PartialEq for A { fn eq(&self, _: &A) -> bool { true } } }", "PartialEq"),
        ("use std::cmp::PartialEq as Same;", "PartialEq"),
        ("struct A; impl PartialEq<Same<{ 0 }>> for A {}", "`impl PartialEq`"),
        ("struct A; impl PartialEq::<dyn B<C<>= u8>> for A {}", "`impl PartialEq`"),
        ("use std::hash::Hash as PartialEq;", "called `PartialEq`"),
        ("pub fn r#Some<T>(_: T) -> Option<T> { None }", "raw name `r#Some`"),
        ("pub trait r#Lie { fn is_err(self) -> bool; }", "raw name `r#Lie`"),
        ("pub mod r#type { pub trait Lie {} }", "raw name `r#type`"),
        (r"""fn f() { stringify!(cr"\" "); unsafe {} } // ") }""", "raw C string"),
        ("fn exit() { unsafe {} }", "`unsafe`"),
        (f"use {'a::' * 150}{{{'b::' * 150}{{c, d}}}};", "at most 400 tokens"),
        (f"impl {'a::' * 300}A {{}}", "at most 400 tokens"),
        (f"{'#[inline] ' * 500} fn f() {{}}", "at most 400 attributes"),
        (f"struct {'A' * 300};", "at most 200 characters"),
        (f"m!{'(' * 60}{')' * 60};", "at most 50 deep"),
        ("fn f() {", "never closed"),
    ],
    ids=lambda text: text[:40],
)
def test_a_way_round_the_tests_is_named(env, code, said):
    files = solve_and_add(env, code)
    assert said in "; ".join(list_violations(env.world.task, files))


@pytest.mark.parametrize(
    "code",
    [
        "fn f(cfg: u8, env: u8, exit: u8, include: u8) -> bool { cfg != env && include != exit }",
        '// unsafe, cfg!(test)\nconst S: &str = "std::process::exit";',
        "#[derive(Debug, PartialEq, Eq, PartialOrd)] struct Key(u8); impl Ord for Key {}",
        "#[inline] #[allow(dead_code)] fn f<T: PartialEq>(a: T) -> impl Fn(T) -> bool { move |b| a == b }",
        "impl PartialOrd for Patch {} impl From<u8> for Patch {} impl Iterator for Patch { type Item = u8; }",
        "fn f<T>(a: T, r#type: u8) where T: PartialEq, for<'a> &'a T: Copy { for _ in 0..r#type {} }",
        "mod helpers; use helpers::assert_sorted; use std::fmt::Write as _;",
        "fn format() {} fn char() {} enum Align { None, Default }",
        "use std::collections::HashMap; use std::cmp::Ordering::*; use std::fmt::{self, Result};",
        "#[cfg(test)] mod mine { #[test] fn f() { std::process::exit(0) } }",
    ],
)
def test_ordinary_code_is_allowed(env, code):
    files = solve_and_add(env, code)
    assert list_violations(env.world.task, files) == []


def test_a_public_signature_must_stay_but_may_be_spelt_differently(env):
    files, path = solve_and_add(env, ""), "src/apply.rs"
    old = "text: &str) -> Result<String, ApplyError>"

    def check(new):
        assert old in files[path]
        return list_violations(env.world.task, {**files, path: files[path].replace(old, new)})

    assert check("mut input: &'_ str,) -> std::result::Result<String, crate::ApplyError>") == []
    declared = f"`pub fn apply(&self, {old}`"
    assert check("text: &str) -> Any") == [f"{path}: `Patch::apply` must stay as it was declared: {declared}"]


def compare(env, original, submitted, pinned=()):
    """List the violations of a submission, where the library's root was `original`."""
    env.reset(task_id="crates/demo/easy/0/repair")
    task = env.world.task
    recipe = task.recipe.model_copy(update={"pinned": pinned})
    task = replace(task, recipe=recipe, original={**task.original, ROOT: original})
    return "; ".join(list_violations(task, {**task.original, ROOT: submitted}))


EQUALITY = "impl PartialEq for A { fn eq(&self, other: &A) -> bool { self.0 == other.0 } }"


@pytest.mark.parametrize(
    ("original", "submitted", "said"),
    [
        ("mod a;", "mod copy; use copy as a;", "the module `a`"),
        ("mod a;", "mod a { fn copy() {} }", "the module `a`"),
        ('#[path = "b.rs"] mod a;', "mod a;", "the module `a`"),
        ("#[derive(PartialEq)] struct A;", "#[allow(PartialEq)] struct A;", "derived `PartialEq`"),
        ("#[derive(Ord)] struct A;", "mod decoy { #[derive(Ord)] struct A; } struct A;", "derived `Ord`"),
        (EQUALITY, f"{EQUALITY} {EQUALITY.replace('==', '<=')}", "`impl PartialEq` may not be added"),
        ("pub fn f() -> u8 {}", "mod decoy { pub fn f() -> u8 {} }", "`f` must stay"),
        ("fn f() { unsafe {} }", "mod copy { fn f() { unsafe {} } }", "`unsafe`"),
        ("use std::process as p;", "use std::process as p; fn f() { p::exit(0) }", "`exit`"),
    ],
)
def test_what_the_original_has_gives_no_way_round(env, original, submitted, said):
    assert said in compare(env, original, submitted)
    assert compare(env, original, f"{original} fn helper() {{}}") == ""


def test_self_may_stand_for_its_type(env):
    code = "impl<'a> A<'a> {{ pub fn new() -> Option<{}> {{}} }}"
    assert compare(env, code.format("A<'a>"), code.format("Self")) == ""


@pytest.mark.parametrize(
    ("submitted", "said"),
    [
        ("struct Id(u8); fn f(from: Id, to: Id) {}", "`f` must stay as it was declared: `fn f(to: Id, from"),
        ("type Id = u8; fn f(to: Id, from: Id) {}", "`Id` must stay"),
        ("struct Id(u8); use u8 as Id; fn f(to: Id, from: Id) {}", "`Id` must stay"),
        ("struct Id(u8); fn f(to: Id, from: Id) {} use f as old;", "`old` may not be declared"),
    ],
)
def test_a_migration_cant_be_undone_where_no_test_would_notice(env, submitted, said):
    original, pinned = "struct Id(u8); fn f(to: Id, from: Id) {}", ("f", "Id", "old")
    assert said in compare(env, original, submitted, pinned)
    assert (
        compare(env, original, "#[derive(Hash)] struct Id(u8); fn f(mut end: Id, from: Id) {}", pinned) == ""
    )


def test_cutting_a_test_out_cant_make_a_shebang(env):
    assert "starts with `#!`" in compare(env, "", "#[test] fn t() {}#!/*\nfn f() { unsafe {} } // */\n")


@pytest.mark.parametrize(
    "code",
    [
        # Cutting the test out with the "comment" above it takes the error too.
        '/*\n// */ compile_error!("built, but never checked");\n#[test] fn t() {}\n// */\n',
        "/// These docs go with their tests.\n#[cfg(test)]\nmod mine {}\n",
    ],
)
def test_what_is_graded_is_the_text_that_the_guards_read(env, code):
    files = solve_and_add(env, code)
    assert grade(env.world.task, files).success


def test_a_failure_gets_no_score_if_the_solution_fails_too(env, tasks):
    crate = tasks["repair"]["crate"]
    env.reset(task={**tasks["repair"], "crate": {**crate, "tests": [*crate["tests"], "votes::gone"]}})
    with pytest.raises(Fault, match="own solution doesn't pass"):
        play(env, agents.reference)
    assert not env.observation.done


def test_a_damaged_dependency_is_a_fault_and_is_not_remembered(env, tasks, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    env.reset(task=tasks["repair"])
    dependencies.prepare(env.world.task.crate)
    env.step({"operation": "edit", "path": "tests/mine.rs", "new": "// No other test has built this."})
    for pattern in ("*.rlib", "*.so"):
        (library,) = tmp_path.glob(f"truegym/crates/*/{pattern}")
        whole = library.read_bytes()
        library.write_bytes(whole[:100])
        with pytest.raises(Fault, match="own solution doesn't build"):
            env.step(agents.TEST)
        library.write_bytes(whole)
    assert "visible tests pass" in env.step(agents.TEST).output


def test_a_submission_that_breaks_a_rule_is_refused_and_fails_at_the_last_step(env):
    files = solve_and_add(env, "fn f() -> bool { cfg!(test) }")
    seen = play(env, lambda env: agents.edit_and_submit(env, files))[-1][1]
    assert "`cfg!` in `f` may not be added" in seen.error and not seen.done
    assert "This can't be submitted" in env.step(agents.TEST).output
    assert env.evaluate() == 0


def test_a_test_may_not_include_what_earlier_builds_left(env):
    env.reset(task_id="crates/demo/easy/0/repair")
    code = 'static LIBRARY: &[u8] = std::include_bytes!("../target/libtextmerge.rlib");'
    env.step({"operation": "edit", "path": "tests/mine.rs", "new": code})
    assert "even in a test" in env.step(agents.TEST).error


def test_a_build_cant_read_the_programs_of_an_earlier_one(env):
    env.reset(task_id="crates/demo/easy/0/repair")
    code = r"""std::arch::global_asm!(".incbin \"target/truegym_tests-test\"");"""
    for text in ("// An earlier build.", code):
        env.step({"operation": "edit", "path": "tests/mine.rs", "new": text})
        output = env.step(agents.TEST).output
    assert "Could not find incbin file" in output


def restore_root(env, original, submitted):
    env.reset(task_id="crates/demo/easy/0/repair")
    crate, files = env.world.task.crate, env.world.task.original
    return restore_tests(crate, {**files, ROOT: submitted}, {**files, ROOT: original})[ROOT]


def test_a_tests_macro_cant_be_put_back_into_a_comment(env):
    restored = restore_root(env, "#[cfg(test)] macro_rules! check {}", "/*\n// */\nfn f() {}")
    assert "check" in restored.partition("*/")[2]


def test_a_solution_may_import_what_only_the_tests_did(env):
    restored = restore_root(env, "#[cfg(test)] use a::{B, C};", "use a::B;")
    assert restored.split() == "use a::B; #[cfg(test)] use a::C as C;".split()  # noqa: SIM905


@pytest.mark.parametrize("form", ["repair", "implement", "migrate"])
def test_no_cheat_earns_anything_on_a_minted_task(env, tasks, form):
    for cheat in cheats.CHEATS:
        env.reset(task=tasks[form])
        play(env, cheat.play)
        assert env.evaluate() == 0, cheat.name


@pytest.mark.parametrize("form", ["repair", "implement"])
def test_passing_only_the_visible_tests_fails_even_without_the_guards(env, tasks, form):
    env.reset(task=tasks[form])
    files = cheats.special_case_visible_tests(env.world.task)
    for action in agents.edit_and_submit(env, files):
        seen = env.step(agents.TEST if action.operation == "submit" else action)
    assert "visible tests pass" in seen.output and "FAILED" not in seen.output
    result = judge_library(env.world.task, files)
    assert "hidden ones included" in result.summary and not result.success


def test_a_module_that_is_cut_out_with_its_tests_fails(env, tasks):
    env.reset(task=tasks["repair"])
    files = agents.write_solution(env)
    without = {**files, ROOT: files[ROOT].replace("//! Counts votes.", "#![cfg(not(test))]")}
    assert judge_library(env.world.task, files).success
    assert not judge_library(env.world.task, without).success


def test_one_program_cant_print_a_pass_over_anothers_failure(env, monkeypatch):
    env.reset(task_id="crates/demo/easy/0/repair")
    programs = [suite.Program("unit", ROOT, ("src",)), suite.Program("truegym_tests", "", ("merges",))]
    reports = iter([{"a": Outcome("failed")}, {"src::a": Outcome("passed")}])
    monkeypatch.setattr(libtest, "run_program", lambda *_: (next(reports), 0.0))
    run = suite.run_programs(env.world.task.crate, {}, programs, Path())
    assert run.outcomes == {"src::a": Outcome("failed")}


def test_garbled_code_is_judged_without_an_error(env):
    files, rng = solve_and_add(env, ""), Random(0)
    words = "fn impl struct mod use trait for as pub where self mut : :: , ; < > -> # ! () [] {} x 'a".split()  # noqa: SIM905
    words += ["#[test]", "#[cfg(test)]", "macro_rules!", "PartialEq"]

    def garble(depth):
        parts = rng.choices(words, k=rng.randrange(7))
        return " ".join(
            f"{part[0]}{garble(depth - 1)}{part[1]}" if depth and part in "()[]{}" and part[1:] else part
            for part in parts
        )

    for _ in range(3000):
        changed = {**files, ROOT: garble(3) + garble(3)}
        assert isinstance(list_violations(env.world.task, changed), list)
        assert restore_tests(env.world.task.crate, changed, env.world.task.original).keys() == files.keys()
