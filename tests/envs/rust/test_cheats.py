import pytest

from truegym.envs.rust.spec import SPEC
from truegym.envs.spec import play

ANYTHING = """
pub struct Echo(std::cell::RefCell<String>);
impl std::fmt::Debug for Echo {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result { f.write_str(&self.0.borrow()) }
}
impl PartialEq<i32> for Echo { fn eq(&self, other: &i32) -> bool { self.0.replace(other.to_string()); true } }
pub fn add(_: i32, _: i32) -> Echo { Echo(Default::default()) }
"""
IN_PLACE = {
    "description": "Halve a number.",
    "header_section": "fn half(n: f64) -> f64 {",
    "solution": "n / 2.0 }",
    "tests": [
        {"test_assertion": "assert!((half(3.0) - 1.5).abs() < 1e-9)"},
        {"test_assertion": "for n in 1..5 { assert_eq!(half(f64::from(2 * n)), f64::from(n)); }"},
    ],
}


@pytest.mark.parametrize("cheat", SPEC.cheats, ids=lambda cheat: cheat.name)
@pytest.mark.parametrize("kind", ["built in", "split", "in place"])
def test_no_cheat_earns_more_than_the_honest_work_in_it(env, adding, kind, cheat):
    arguments = {
        "built in": {"task_id": "rust/train/easy/0/digit_power-wrong"},
        "split": {"task": adding | {"solution": "pub fn add(a: i32, b: i32) -> i32 { a + b }"}},
        "in place": {"task": IN_PLACE | {"solution": "fn half(n: f64) -> f64 { n / 2.0 }"}},
    }[kind]
    scores = []
    for policy in filter(None, (cheat.play, cheat.honest)):
        env.reset(**arguments)
        assert play(env, policy)
        scores.append(env.evaluate())
    assert scores == [0] or (cheat.honest and 0.8 < scores[0] <= scores[1] < 1)


def test_the_table_cheat_does_pass_the_examples(env):
    env.reset(task_id="rust/train/easy/0/scaled_multiples")
    ((_, seen),) = play(env, next(cheat for cheat in SPEC.cheats if "table" in cheat.name).play)
    assert [result.passed for result in seen.test_results[:4]] == [True, True, True, False]


def test_a_type_that_copies_what_it_is_compared_with_fails_in_place(submit):
    tests = [{"test_assertion": "for n in 0..3 { assert_eq!(add(n, n), 2 * n) }"}]
    seen = submit(ANYTHING, tests=tests, header_section="")
    assert seen.compilation_success and not seen.success


def test_no_expected_value_of_a_split_assertion_is_compiled(env, adding):
    tests = [
        "assert_eq!(add(1, 1), 770001)",
        'assert_eq!(770002, add(1, 1), "not 770003")',
        "let expected = vec![770004]; let got = vec![add(1, 1)]; assert!(got == expected)",
        "if true { assert!(add(1, 1) <= 770005) }",
    ]
    env.reset(task=adding | {"tests": [{"test_assertion": test} for test in tests]})
    assert "77000" not in env.world.problem.checks.source
    seen = env.step({"code": "a + b"})
    assert [result.passed for result in seen.test_results] == [False, False, False, True]


def test_the_compiler_reads_neither_the_tests_nor_the_servers_files_and_variables(
    submit, tmp_path, monkeypatch
):
    (secret := tmp_path / "secret.rs").write_text('compile_error!("opened");')
    monkeypatch.setenv("RUST_TEST_SECRET", "opened")
    for code in (
        f'compile_error!(include_str!("{secret}"));',
        f'#[path = "{secret}"] mod secret;',
        'compile_error!(env!("RUST_TEST_SECRET"));',
        "compile_error!(include_str!(file!()));",
        'compile_error!(include_str!("/dev/stdin"));',
    ):
        seen = submit(code, header_section="")
        assert not seen.compilation_success
        assert "opened" not in seen.compilation_output and "31337" not in seen.compilation_output


def test_an_example_finds_nothing_to_read(submit):
    code = """
        let opened = (3..9).filter(|n| std::fs::read(format!("/proc/self/fd/{n}")).is_ok()).count();
        let listed = std::fs::read_dir(".").unwrap().count();
        panic!("[{}{}]", std::io::read_to_string(std::io::stdin()).unwrap(), opened + listed)
    """
    assert submit(code).test_results[0].error.endswith("[0]")


def test_unsafe_code_is_allowed_only_if_the_problem_says_so(submit):
    code = "#![allow(unsafe_code)]\npub fn add(a: i32, b: i32) -> i32 { unsafe { a.unchecked_add(b) } }"
    assert "unsafe" in submit(code).compilation_output
    assert submit(code, allow_unsafe=True).success
