use textmerge::*;

/// A text with one line for each character.
fn text(letters: &str) -> String {
    letters
        .chars()
        .map(|letter| format!("{letter}\n"))
        .collect()
}

fn merged(base: &str, ours: &str, theirs: &str) -> Merge {
    merge(&text(base), &text(ours), &text(theirs))
}

fn clean(letters: &str) -> Region {
    Region::Clean(text(letters))
}

fn conflict(base: &str, ours: &str, theirs: &str) -> Region {
    Region::Conflict {
        base: text(base),
        ours: text(ours),
        theirs: text(theirs),
    }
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
fn separate_edits_combine() {
    assert_eq!(merged("abc", "Xbc", "abYZ").regions, [clean("XbYZ")]);
}

#[test]
fn a_deletion_and_an_insertion_combine() {
    assert_eq!(merged("abcd", "abXcd", "bcd").regions, [clean("bXcd")]);
}

#[test]
fn the_same_edit_is_taken_once() {
    assert_eq!(merged("abc", "aXc", "aXc").regions, [clean("aXc")]);
}

#[test]
fn deleting_everything_leaves_no_region() {
    assert_eq!(merged("ab", "", "ab").regions, []);
}

#[test]
fn different_edits_conflict() {
    assert_eq!(
        merged("abc", "aXc", "aYc").regions,
        [clean("a"), conflict("b", "X", "Y"), clean("c")]
    );
}

#[test]
fn neighbouring_edits_conflict() {
    assert_eq!(
        merged("ab", "Xb", "aY").regions,
        [conflict("ab", "Xb", "aY")]
    );
}

#[test]
fn insertions_at_one_place_conflict() {
    assert_eq!(
        merged("a", "aX", "aY").regions,
        [clean("a"), conflict("", "X", "Y")]
    );
}

#[test]
fn an_insertion_touches_an_edit() {
    assert_eq!(
        merged("abc", "aXbc", "ac").regions,
        [clean("a"), conflict("b", "Xb", ""), clean("c")]
    );
}

#[test]
fn a_wide_edit_swallows_smaller_ones() {
    assert_eq!(
        merged("abcdef", "Xf", "aYcZef").regions,
        [conflict("abcde", "X", "aYcZe"), clean("f")]
    );
}

#[test]
fn conflicts_are_counted() {
    assert_eq!(
        [
            merged("abc", "1b2", "3b4").conflicts(),
            merged("abc", "1bc", "ab4").conflicts()
        ],
        [2, 0]
    );
}

#[test]
fn resolving_keeps_clean_edits() {
    let merge = merged("abcde", "1b2de", "3bcd4");
    assert_eq!(merge.resolve(Side::Ours), text("1b2d4"));
    assert_eq!(merge.resolve(Side::Theirs), text("3b2d4"));
}

#[test]
fn default_markers() {
    assert_eq!(
        merged("abc", "aXc", "aYc").render(&Markers::default()),
        "a\n<<<<<<< ours\nX\n=======\nY\n>>>>>>> theirs\nc\n"
    );
}

#[test]
fn the_base_can_be_shown() {
    let markers = Markers {
        width: 2,
        ours: "mine".into(),
        theirs: String::new(),
        base: Some("old".into()),
    };
    assert_eq!(
        merged("a", "SX", "SY").render(&markers),
        "<< mine\nS\nX\n|| old\na\n==\nS\nY\n>>\n"
    );
}

#[test]
fn shared_lines_move_outside_the_markers() {
    assert_eq!(
        merged("a", "SXEF", "SYZEF").render(&Markers {
            width: 1,
            ..Markers::default()
        }),
        "S\n< ours\nX\n=\nY\nZ\n> theirs\nE\nF\n"
    );
}

#[test]
fn a_shared_line_is_moved_only_once() {
    assert_eq!(
        merged("a", "S", "SS").render(&Markers {
            width: 3,
            ..Markers::default()
        }),
        "S\n<<< ours\n===\nS\n>>> theirs\n"
    );
}

#[test]
fn markers_start_on_their_own_line() {
    assert_eq!(
        merge("a", "x", "y").render(&Markers::default()),
        "<<<<<<< ours\nx\n=======\ny\n>>>>>>> theirs\n"
    );
}

#[test]
fn random_merges_are_symmetric() {
    let mut rng = Rng(11);
    for _ in 0..150 {
        let [base, a, b] = [0; 3].map(|_| {
            (0..rng.below(8))
                .map(|_| ["a\n", "b\n", "c\n"][rng.below(3)])
                .collect::<String>()
        });
        assert_eq!(
            merge(&base, &a, &b).resolve(Side::Ours),
            merge(&base, &b, &a).resolve(Side::Theirs)
        );
        assert_eq!(merge(&base, &base, &b).render(&Markers::default()), b);
    }
}

#[test]
fn spaced_edits_agree_with_editing_in_place() {
    let mut rng = Rng(12);
    for _ in 0..60 {
        let base: Vec<String> = (0..9).map(|line| format!("{line}\n")).collect();
        let (mut sides, mut expected) = ([base.clone(), base.clone()], base.clone());
        for line in [0, 2, 4, 6, 8] {
            expected[line] = format!("new {line}\n").repeat(rng.below(3));
            sides[rng.below(2)][line] = expected[line].clone();
        }
        assert_eq!(
            merge(&base.concat(), &sides[0].concat(), &sides[1].concat()).regions,
            [Region::Clean(expected.concat())]
        );
    }
}

#[test]
fn symbols_are_single_tokens() {
    assert_eq!(
        tokens("a_1 += f();"),
        ["a_1", " ", "+", "=", " ", "f", "(", ")", ";"]
    );
}

#[test]
fn tokens_can_be_any_script() {
    assert_eq!(tokens("größe \t→→x"), ["größe", " \t", "→", "→", "x"]);
}

#[test]
fn a_replaced_word_is_marked() {
    assert_eq!(
        word_diff("the red fox", "the brown fox"),
        "the [-red-]{+brown+} fox"
    );
}

#[test]
fn added_and_removed_words_are_marked() {
    assert_eq!(word_diff("f(a, b)", "f(a);"), "f(a[-, b-]){+;+}");
}

#[test]
fn blame_follows_moved_down_lines() {
    let mut history = History::new(Whitespace::Exact);
    history.commit(1, "a\nb\n");
    history.commit(2, "x\na\nb\n");
    history.commit(3, "x\nb\ny");
    assert_eq!(history.blame(), [(2, "x\n"), (1, "b\n"), (3, "y")]);
}

#[test]
fn blame_can_ignore_indentation() {
    let mut history = History::new(Whitespace::Collapse);
    history.commit("ann", "a\n");
    history.commit("bo", "{\n  a\n");
    assert_eq!(history.blame(), [("bo", "{\n"), ("ann", "  a\n")]);
}

#[test]
fn shares_put_the_largest_first() {
    let mut history = History::new(Whitespace::Exact);
    history.commit('p', &text("ab"));
    history.commit('q', &text("aXYZb"));
    assert_eq!(history.shares(), [('q', 3), ('p', 2)]);
}

#[test]
fn equal_shares_follow_the_text() {
    let mut history = History::new(Whitespace::Exact);
    for (revision, letters) in [(1, "z"), (2, "b"), (3, "ab"), (4, "abc")] {
        history.commit(revision, &text(letters));
    }
    assert_eq!(history.shares(), [(3, 1), (2, 1), (4, 1)]);
}
