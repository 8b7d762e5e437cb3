use std::ops::Range;

use textmerge::*;

/// A text with one line for each character.
fn text(letters: &str) -> String {
    letters
        .chars()
        .map(|letter| format!("{letter}\n"))
        .collect()
}

fn patch(old: &str, new: &str, context: usize) -> Patch {
    Patch::between(&text(old), &text(new), context)
}

fn change(old: Range<usize>, new: Range<usize>) -> Change {
    Change { old, new }
}

fn shifted(
    patch: &Patch,
    letters: &str,
    max_shift: usize,
) -> Result<(String, Vec<isize>), ApplyError> {
    let options = ApplyOptions {
        max_shift,
        ..ApplyOptions::default()
    };
    patch
        .apply_with(&text(letters), options)
        .map(|applied| (applied.text.replace('\n', ""), applied.offsets))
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

impl Rng {
    fn text(&mut self) -> String {
        let mut text: String = (0..self.below(10))
            .map(|_| ["a\n", "b\n", "-c\n", "\n"][self.below(4)])
            .collect();
        if self.below(3) == 0 {
            text.push('z');
        }
        text
    }
}

#[test]
fn lines_keep_their_newlines() {
    assert_eq!(lines("a\n\nb"), ["a\n", "\n", "b"]);
    assert_eq!(lines("").len(), 0);
}

#[test]
fn equal_sequences_have_no_changes() {
    assert_eq!(diff(b"same", b"same"), []);
}

#[test]
fn a_replacement_is_one_change() {
    assert_eq!(diff(b"abcd", b"axyzd"), [change(1..3, 1..4)]);
}

#[test]
fn changes_at_both_ends() {
    assert_eq!(
        diff(b"abc", b"bcd"),
        [change(0..1, 0..0), change(3..3, 2..3)]
    );
}

#[test]
fn a_swap_removes_first() {
    assert_eq!(
        diff(&[1, 2], &[2, 1]),
        [change(0..1, 0..0), change(2..2, 1..2)]
    );
}

#[test]
fn the_longest_subsequence_is_kept() {
    assert_eq!(
        diff(b"abcx", b"xabc"),
        [change(0..0, 0..1), change(3..4, 4..4)]
    );
}

#[test]
fn indices_move_past_an_insertion() {
    let changes = diff(b"abc", b"axxbc");
    assert_eq!(
        [0, 1, 2].map(|index| map_index(&changes, index)),
        [Some(0), Some(3), Some(4)]
    );
}

#[test]
fn removed_items_have_no_index() {
    let changes = diff(b"abcdef", b"cdf");
    assert_eq!(
        [0, 1, 2, 4, 5].map(|index| map_index(&changes, index)),
        [None, None, Some(0), None, Some(2)]
    );
}

#[test]
fn similarity_rounds_down() {
    assert_eq!(similarity(b"abc", b"abd"), 66);
    assert_eq!(similarity(b"a", b"abc"), 50);
}

#[test]
fn similarity_of_empty_sequences() {
    assert_eq!(
        [
            similarity(b"", b""),
            similarity(b"", b"a"),
            similarity(b"ab", b"ab")
        ],
        [100, 0, 100]
    );
}

#[test]
fn trailing_whitespace_can_be_ignored() {
    assert_eq!(
        ["a b", "a b \r\n", " a b\n"].map(|line| Whitespace::IgnoreTrailing.same("a b\n", line)),
        [true, true, false]
    );
}

#[test]
fn whitespace_can_be_collapsed_or_dropped() {
    assert_eq!(
        [" a \t b", "ab"].map(|line| Whitespace::Collapse.same("a b", line)),
        [true, false]
    );
    assert_eq!(
        Whitespace::IgnoreAll.diff_lines("a b\nc\n", "ab\nd\n"),
        [change(1..2, 1..2)]
    );
}

#[test]
fn a_hunk_has_context_on_both_sides() {
    assert_eq!(
        patch("abcde", "abXde", 1).to_string(),
        "@@ -2,3 +2,3 @@\n b\n-c\n+X\n d\n"
    );
}

#[test]
fn context_stops_at_the_ends() {
    assert_eq!(
        patch("abc", "ac", 5).to_string(),
        "@@ -1,3 +1,2 @@\n a\n-b\n c\n"
    );
}

#[test]
fn touching_hunks_are_joined() {
    assert_eq!(
        patch("abcd", "XbcY", 1).to_string(),
        "@@ -1,4 +1,4 @@\n-a\n+X\n b\n c\n-d\n+Y\n"
    );
}

#[test]
fn distant_hunks_stay_apart() {
    assert_eq!(
        patch("abcde", "bcdY", 1).to_string(),
        "@@ -1,2 +1 @@\n-a\n b\n@@ -4,2 +3,2 @@\n d\n-e\n+Y\n"
    );
}

#[test]
fn more_context_joins_more() {
    assert_eq!(
        [2, 3].map(|context| patch("a123456b", "X123456Y", context).hunks.len()),
        [2, 1]
    );
}

#[test]
fn an_insertion_names_the_line_before() {
    assert_eq!(patch("ab", "abc", 0).to_string(), "@@ -2,0 +3 @@\n+c\n");
    assert_eq!(patch("ab", "", 3).to_string(), "@@ -1,2 +0,0 @@\n-a\n-b\n");
}

#[test]
fn a_missing_newline_is_marked() {
    assert_eq!(
        Patch::between("a", "a\n", 3).to_string(),
        "@@ -1 +1 @@\n-a\n\\ No newline at end of file\n+a\n"
    );
}

#[test]
fn a_hunk_knows_both_sides() {
    let hunk = &patch("abc", "aXc", 1).hunks[0];
    assert_eq!(hunk.old_lines(), ["a\n", "b\n", "c\n"]);
    assert_eq!(hunk.new_lines(), ["a\n", "X\n", "c\n"]);
}

#[test]
fn stats_count_added_then_removed() {
    assert_eq!(patch("abcdef", "XYbcdeZ", 1).stats(), (3, 2));
    assert_eq!(patch("ab", "ab", 1).stats(), (0, 0));
}

#[test]
fn reversing_keeps_removals_first() {
    assert_eq!(
        patch("abc", "XYbZ", 0).reversed().to_string(),
        "@@ -1,2 +1 @@\n-X\n-Y\n+a\n@@ -4 +3 @@\n-Z\n+c\n"
    );
}

#[test]
fn reversing_keeps_context_in_place() {
    assert_eq!(patch("abc", "XbYZ", 1).reversed(), patch("XbYZ", "abc", 1));
    assert_eq!(patch("abc", "XbYZ", 1).reversed().stats(), (2, 3));
}

#[test]
fn file_names_and_headings_are_skipped() {
    assert_eq!(
        "--- old\n+++ new\n@@ -2,1 +2 @@ fn main\n-b\n+X\n".parse(),
        Ok(patch("ab", "aX", 0))
    );
}

#[test]
fn the_newline_marker_is_read() {
    assert_eq!(
        "@@ -0,0 +1 @@\n+a\n\\ none\n"
            .parse::<Patch>()
            .unwrap()
            .hunks[0]
            .lines,
        [Line::Added("a".into())]
    );
}

#[test]
fn bad_headers_are_reported() {
    assert_eq!(
        ["hello\n", "--- a\n@@ -1 @@\n", "@@ -1 +1 @@\n a\n b\n"]
            .map(|text| text.parse::<Patch>().unwrap_err()),
        [1, 2, 3].map(ParseError::Header)
    );
}

#[test]
fn bad_bodies_are_reported() {
    assert_eq!(
        [
            "@@ -1 +1 @@\n?a\n",
            "@@ -1 +1 @@\n-a\n-b\n",
            "@@ -1,2 +1 @@\n-a\n+b\n c\n"
        ]
        .map(|text| text.parse::<Patch>().unwrap_err()),
        [2, 3, 4].map(ParseError::Body)
    );
}

#[test]
fn parse_errors_have_messages() {
    assert_eq!(
        ["@@ -0 +1 @@\n", "@@ -1 +1 @@\n\n", "@@ -1 +1 @@\n-a\n"]
            .map(|text| text.parse::<Patch>().unwrap_err().to_string()),
        [
            "line 1: expected a hunk header",
            "line 2: unexpected in this hunk",
            "the last hunk is incomplete"
        ]
    );
}

#[test]
fn other_lines_are_left_alone() {
    assert_eq!(
        patch("abcde", "abXde", 1).apply(&text("1bcd23")),
        Ok(text("1bXd23"))
    );
}

#[test]
fn the_failing_hunk_is_named() {
    let error = patch("abcde", "XbcdY", 0)
        .apply(&text("abcdz"))
        .unwrap_err();
    assert_eq!(error, ApplyError { hunk: 1 });
    assert_eq!(error.to_string(), "hunk 2 does not apply");
}

#[test]
fn a_shift_has_a_limit() {
    let patch = patch("ab", "aX", 1);
    assert_eq!(shifted(&patch, "12ab", 2), Ok(("12aX".into(), vec![2])));
    assert_eq!(shifted(&patch, "12ab", 1), Err(ApplyError { hunk: 0 }));
}

#[test]
fn the_earlier_of_two_places_wins() {
    assert_eq!(
        shifted(&patch("12a", "12X", 0), "aa.aa", 9),
        Ok(("aX.aa".into(), vec![-1]))
    );
}

#[test]
fn an_offset_carries_over() {
    assert_eq!(
        shifted(&patch("abcd", "XbcY", 0), "1abc2d", 1),
        Ok(("1Xbc2Y".into(), vec![1, 2]))
    );
}

#[test]
fn hunks_do_not_share_lines() {
    assert_eq!(
        shifted(&patch("a.a", "X.Y", 0), "a", 5),
        Err(ApplyError { hunk: 1 })
    );
}

#[test]
fn context_comes_from_the_text() {
    let options = ApplyOptions {
        max_shift: 0,
        whitespace: Whitespace::Collapse,
    };
    assert_eq!(
        patch("abc", "aXc", 1)
            .apply_with("  a\n b\nc \n", options)
            .unwrap()
            .text,
        "  a\nX\nc \n"
    );
}

#[test]
fn random_patches_apply_both_ways() {
    let mut rng = Rng(5);
    for _ in 0..150 {
        let (old, new) = (rng.text(), rng.text());
        let patch = Patch::between(&old, &new, rng.below(3));
        assert_eq!(patch.apply(&old), Ok(new.clone()));
        assert_eq!(patch.reversed().apply(&new), Ok(old));
    }
}

#[test]
fn random_patches_are_read_as_written() {
    let mut rng = Rng(6);
    for _ in 0..150 {
        let patch = Patch::between(&rng.text(), &rng.text(), rng.below(3));
        assert_eq!(patch.to_string().parse(), Ok(patch));
    }
}
