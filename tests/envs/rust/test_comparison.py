"""How a user's task states which values are compared with their type's own `==`."""

import pytest

from truegym.envs.rust.tasks.own.assertions import Mode

TESTS = ["assert_eq!(half(), Ratio(2, 4))", "assert_eq!(half().0 * 2, half().1)", "assert_eq!(one(), 1)"]
TASK = {"description": "Give a half.", "tests": [{"test_assertion": test} for test in TESTS]}
MODES = {
    "strict": [Mode.SPLIT, Mode.GUARDED, Mode.SPLIT],
    "custom_types": [Mode.PLAIN, Mode.PLAIN, Mode.SPLIT],
    "plain": [Mode.PLAIN] * 3,
}
RIGHT = """
#[derive(Debug)] struct Ratio(u8, u8);
impl PartialEq for Ratio { fn eq(&self, o: &Self) -> bool { self.0 * o.1 == o.0 * self.1 } }
fn half() -> Ratio { Ratio(1, 2) }
fn one() -> u8 { 1 }
"""


def list_modes(env, **fields):
    env.reset(task=TASK | fields)
    return [assertion.mode for assertion in env.world.problem.cases[0].assertions.values()]


@pytest.mark.parametrize("comparison", MODES)
def test_the_field_decides_whatever_the_description_mentions(env, comparison):
    for description in ("Give a half.", "Derive `PartialEq`.", "Implement `PartialEq<u8>`."):
        assert list_modes(env, comparison=comparison, description=description) == MODES[comparison]
    assert env.step({"code": RIGHT}).success == (comparison != "strict")


@pytest.mark.parametrize(
    ("fields", "comparison"),
    [
        ({}, "strict"),
        ({"description": "Derive `PartialEq`."}, "custom_types"),
        ({"header_section": "impl Debug for Ratio {}"}, "custom_types"),
        ({"description": "Implement `PartialEq<u8>`."}, "plain"),
        ({"description": "`PartialEq<u8>`", "solution": RIGHT.replace("(1, 2)", "(2, 4)")}, "strict"),
    ],
)
def test_a_task_without_the_field_is_read_as_in_version_1(env, fields, comparison):
    assert list_modes(env, **fields) == MODES[comparison]


def test_mentioning_partial_eq_does_not_let_a_cheat_pass_a_strict_task(env):
    cheat = RIGHT.replace("self.0 * o.1 == o.0 * self.1", "true").replace("(1, 2)", "(0, 0)")
    for fields, passes in (({}, True), ({"comparison": "strict"}, False)):
        env.reset(task=TASK | {"description": "Derive `PartialEq`."} | fields)
        assert env.step({"code": cheat}).success == passes


def test_a_solution_weakens_the_checks_that_it_needs_to_and_never_tightens_one(env):
    assert list_modes(env, comparison="strict", solution=RIGHT) == [Mode.PLAIN, Mode.GUARDED, Mode.SPLIT]
    unreduced = RIGHT.replace("(1, 2)", "(2, 4)")
    assert list_modes(env, comparison="custom_types", solution=unreduced) == MODES["custom_types"]
    assert env.step({"code": RIGHT}).success
