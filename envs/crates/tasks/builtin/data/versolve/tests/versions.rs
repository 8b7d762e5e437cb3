use versolve::*;

fn version(text: &str) -> Version {
    text.parse().unwrap()
}

fn bounds(text: &str) -> String {
    text.parse::<Requirement>().unwrap().to_string()
}

fn accepts(requirement: &str, text: &str) -> bool {
    requirement
        .parse::<Requirement>()
        .unwrap()
        .matches(&version(text))
}

fn sorted(texts: &[&str]) -> String {
    let mut versions: Vec<Version> = texts.iter().map(|text| version(text)).collect();
    versions.sort();
    format!("{versions:?}")
}

/// A small seeded generator, so that every run sees the same cases.
struct Rng(u64);

impl Rng {
    /// Returns a number in `0..bound`.
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self
            .0
            .wrapping_mul(6364136223846793005)
            .wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % bound
    }
}

#[test]
fn stable_versions_are_read() {
    assert_eq!(version("10.0.27"), Version::new(10, 0, 27));
    assert_eq!(version("10.0.27").numbers(), [10, 0, 27]);
}

#[test]
fn tags_have_words_and_numbers() {
    assert_eq!(
        version("1.0.0-rc-x.12.0a").pre,
        [
            Identifier::Word("rc-x".into()),
            Identifier::Number(12),
            Identifier::Word("0a".into())
        ]
    );
}

#[test]
fn versions_are_written_as_read() {
    for text in ["0.1.2", "3.2.1-beta", "1.0.0-0.a.7"] {
        assert_eq!(version(text).to_string(), text);
    }
}

#[test]
fn versions_need_three_plain_numbers() {
    for text in ["1.2", "1.2.3.4", "1.02.3", "1..3", "v1.2.3"] {
        assert_eq!(
            text.parse::<Version>(),
            Err(ParseError::Version(text.into()))
        );
    }
}

#[test]
fn bad_tags_are_refused() {
    for text in ["1.2.3-", "1.2.3-a..b", "1.2.3-01", "1.2.3-a_b"] {
        assert_eq!(
            text.parse::<Version>().unwrap_err().to_string(),
            format!("invalid version \"{text}\"")
        );
    }
}

#[test]
fn numbers_sort_by_value() {
    assert_eq!(
        sorted(&["1.10.0", "1.9.9", "2.0.0", "1.9.10"]),
        "[1.9.9, 1.9.10, 1.10.0, 2.0.0]"
    );
}

#[test]
fn prereleases_sort_before_their_release() {
    assert_eq!(
        sorted(&["1.0.0", "1.0.1-a", "1.0.0-z", "0.9.0"]),
        "[0.9.0, 1.0.0-z, 1.0.0, 1.0.1-a]"
    );
}

#[test]
fn tags_sort_piece_by_piece() {
    assert_eq!(
        sorted(&["1.0.0-a.b", "1.0.0-a.10", "1.0.0-a", "1.0.0-a.9"]),
        "[1.0.0-a, 1.0.0-a.9, 1.0.0-a.10, 1.0.0-a.b]"
    );
}

#[test]
fn the_major_number_decides_compatibility() {
    assert_eq!(
        ["1.9.0", "2.2.3", "0.2.3"].map(|text| version("1.2.3").is_compatible_with(&version(text))),
        [true, false, false]
    );
}

#[test]
fn leading_zeros_narrow_compatibility() {
    assert_eq!(
        [
            ("0.2.1", "0.2.9"),
            ("0.2.1", "0.3.1"),
            ("0.0.1", "0.0.2"),
            ("0.0.0", "0.0.1")
        ]
        .map(|(a, b)| version(a).is_compatible_with(&version(b))),
        [true, false, false, false]
    );
}

#[test]
fn between_excludes_its_end() {
    assert_eq!(
        [1, 2, 4, 5].map(|value| Range::between(2, 5).contains(&value)),
        [false, true, true, false]
    );
}

#[test]
fn reversed_bounds_are_empty() {
    assert_eq!(
        [(3, 3), (4, 3), (3, 4)].map(|(low, high)| Range::between(low, high).is_empty()),
        [true, true, false]
    );
}

#[test]
fn touching_intervals_merge() {
    assert_eq!(
        Range::between(3, 5)
            .union(&Range::between(1, 3))
            .union(&Range::exactly(5))
            .to_string(),
        ">=1, <=5"
    );
}

#[test]
fn nested_intervals_merge() {
    assert_eq!(
        Range::between(1, 9).union(&Range::between(2, 4)),
        Range::between(1, 9)
    );
}

#[test]
fn a_complement_leaves_a_hole() {
    assert_eq!(Range::exactly(7).complement().to_string(), "<7 || >7");
}

#[test]
fn empty_and_full_are_complements() {
    assert_eq!(Range::<u8>::empty().complement().to_string(), "*");
    assert_eq!(Range::<u8>::full().complement().to_string(), "none");
}

#[test]
fn closed_bounds_meet_in_a_point() {
    assert_eq!(
        Range::at_most(4)
            .intersection(&Range::at_least(4))
            .to_string(),
        "=4"
    );
}

#[test]
fn subsets_may_share_bounds() {
    assert_eq!(
        [Range::between(2, 6), Range::exactly(6), Range::empty()]
            .map(|range| range.is_subset_of(&Range::between(2, 6))),
        [true, false, true]
    );
}

#[test]
fn a_wider_range_is_no_subset() {
    assert_eq!(
        [
            Range::at_least(1).is_subset_of(&Range::at_least(2)),
            Range::at_least(2).is_subset_of(&Range::at_least(1))
        ],
        [false, true]
    );
}

#[test]
fn set_operations_agree_with_a_table() {
    let mut rng = Rng(7);
    for _ in 0..60 {
        let (mut range, mut table) = (Range::empty(), [false; 12]);
        for _ in 0..6 {
            let (low, high) = (rng.below(12), rng.below(12));
            let other = Range::between(low, high);
            let operation = rng.below(3);
            range = match operation {
                0 => range.union(&other),
                1 => range.intersection(&other.complement()),
                _ => range.complement(),
            };
            for (value, inside) in table.iter_mut().enumerate() {
                let hit = (low..high).contains(&value);
                *inside = [*inside || hit, *inside && !hit, !*inside][operation];
                assert_eq!(range.contains(&value), *inside, "{value} in {range}");
            }
        }
    }
}

#[test]
fn caret_keeps_the_first_nonzero_number() {
    assert_eq!(
        ["^1.2.3", "^0.2.3", "^0.0.3"].map(bounds),
        [">=1.2.3, <2.0.0", ">=0.2.3, <0.3.0", ">=0.0.3, <0.0.4"]
    );
}

#[test]
fn caret_with_only_zeros() {
    assert_eq!(
        ["^0", "^0.0", "^0.0.0"].map(bounds),
        [">=0.0.0, <1.0.0", ">=0.0.0, <0.1.0", ">=0.0.0, <0.0.1"]
    );
}

#[test]
fn no_operator_means_caret() {
    assert_eq!(
        ["4.1", "0.7", "0.0"].map(bounds),
        [">=4.1.0, <5.0.0", ">=0.7.0, <0.8.0", ">=0.0.0, <0.1.0"]
    );
}

#[test]
fn tilde_keeps_the_minor_number() {
    assert_eq!(
        ["~1.2.3", "~1.2"].map(bounds),
        [">=1.2.3, <1.3.0", ">=1.2.0, <1.3.0"]
    );
}

#[test]
fn tilde_with_one_number_keeps_the_major() {
    assert_eq!(
        ["~3", "~ 0.0.4"].map(bounds),
        [">=3.0.0, <4.0.0", ">=0.0.4, <0.1.0"]
    );
}

#[test]
fn comparisons_with_full_versions() {
    assert_eq!(
        [">1.2.3", ">=1.2.3", "<1.2.3", "<=1.2.3", "=1.2.3"].map(bounds),
        [">1.2.3", ">=1.2.3", "<1.2.3", "<=1.2.3", "=1.2.3"]
    );
}

#[test]
fn comparisons_with_a_series() {
    assert_eq!(
        [">1.2", ">=1.2", "<1.2", "<=1.2", "=1"].map(bounds),
        [">=1.3.0", ">=1.2.0", "<1.2.0", "<1.3.0", ">=1.0.0, <2.0.0"]
    );
}

#[test]
fn commas_intersect() {
    assert_eq!(
        bounds(" >= 1 , <3, != 2.1 "),
        ">=1.0.0, <2.1.0 || >=2.2.0, <3.0.0"
    );
    assert_eq!(bounds("1, 2"), "none");
}

#[test]
fn bars_unite() {
    assert_eq!(bounds("=5.0.0 || 2 || 1"), ">=1.0.0, <3.0.0 || =5.0.0");
}

#[test]
fn an_excluded_version_is_refused() {
    assert_eq!(
        ["1.4.1", "1.4.2", "1.4.3"].map(|text| accepts("*, !=1.4.2", text)),
        [true, false, true]
    );
}

#[test]
fn prereleases_are_refused_by_default() {
    assert_eq!(
        ["*", "^1", ">=1.5.0"].map(|text| accepts(text, "1.6.0-rc.1")),
        [false; 3]
    );
    assert!("^1"
        .parse::<Requirement>()
        .unwrap()
        .range()
        .contains(&version("1.6.0-rc.1")));
}

#[test]
fn a_named_prerelease_admits_its_siblings() {
    assert_eq!(
        ["2.0.0-a", "2.0.0-c", "2.0.1-c", "2.0.1"].map(|text| accepts("^2.0.0-b", text)),
        [false, true, false, true]
    );
}

#[test]
fn a_stable_bound_admits_no_prerelease() {
    assert_eq!(
        ["<2.0.0", "<2.0.0-rc"].map(|text| accepts(text, "2.0.0-beta")),
        [false, true]
    );
}

#[test]
fn the_bad_comparator_is_named() {
    assert_eq!(
        "1.0, >x , ?".parse::<Requirement>(),
        Err(ParseError::Comparator(">x".into()))
    );
}

#[test]
fn empty_comparators_are_refused() {
    for text in ["", "1 ||", "1,,2"] {
        assert_eq!(
            text.parse::<Requirement>().unwrap_err().to_string(),
            "invalid comparator \"\""
        );
    }
}
