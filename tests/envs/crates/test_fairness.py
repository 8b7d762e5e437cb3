"""What an `implement` task must show, and which bodies it may remove."""

import pytest

from truegym.envs.crates.minting import baseline, cargo
from truegym.envs.crates.minting.surveying import survey_crate
from truegym.envs.crates.tasks.fairness import find_telling_tests

CODE = """
/// Lists the two ends of a span.
fn ends(length: u8) -> [u8; 2] { [0, length] }
/// Adds the two ends of a span.
pub fn total(length: u8) -> u8 { ends(length).iter().sum() }
/// Takes a small share of the amount.
pub fn share(amount: f64) -> f64 { amount * 0.125 }
/// Takes 0.25 of the given amount.
pub fn quarter(amount: f64) -> f64 { amount * 0.25 }

#[cfg(test)]
mod tests {
    use super::*;
    #[test] fn zero_comes_first() { assert_eq!(ends(3), [0, 3]) }
    #[test] fn test_total() { assert_eq!(total(3), 3) }
    #[test] fn a_long_span() { assert_eq!(total(9), 9) }
    #[test] fn shares() { assert_eq!(share(8.0) + quarter(8.0), 3.0) }
}
"""


@pytest.fixture(scope="module")
def surveyed(spec, tmp_path_factory):
    folder = tmp_path_factory.mktemp("spans")
    (folder / "src").mkdir()
    (folder / "Cargo.toml").write_text('[package]\nname = "spans"\nversion = "0.1.0"\n')
    (folder / "src" / "lib.rs").write_text(CODE)
    crate = baseline.establish(cargo.find_members(folder)[0]).crate
    return crate, survey_crate(crate, {"implement"})


@pytest.mark.parametrize(("title", "test"), [("ends", "zero_comes_first"), ("total", "test_total")])
def test_a_test_of_a_private_function_or_with_a_functions_name_stays_visible(surveyed, title, test):
    crate, survey = surveyed
    removed = [function for function in survey.functions if function.title == title]
    assert [survey.tests[index] for index in find_telling_tests(crate, survey, removed)] == [test]


def test_a_body_with_a_fraction_that_the_docs_leave_out_is_kept(surveyed):
    assert [function.title for function in surveyed[1].functions if not function.is_specified] == ["share"]
