use boxflow::*;

fn style(text: &str) -> Style {
    text.parse().unwrap()
}

fn error(text: &str) -> String {
    text.parse::<Style>().unwrap_err().to_string()
}

fn assert_bad(name: &str, values: &[&str]) {
    for value in values {
        assert_eq!(
            format!("{name}: {value}").parse::<Style>().err(),
            Some(StyleError::BadValue(name.to_string())),
            "{value}"
        );
    }
}

/// Lists pieces, with `+` before each that doesn't start a word.
fn show(pieces: &[Piece]) -> Vec<String> {
    pieces
        .iter()
        .map(|piece| format!("{}{}", if piece.starts_word { "" } else { "+" }, piece.text))
        .collect()
}

fn typeset(declarations: &str, text: &str, width: usize) -> Vec<String> {
    style(declarations).text.typeset(text, width)
}

#[test]
fn words_are_separated_by_ascii_whitespace() {
    assert_eq!(
        show(&split_pieces("  one\ttwo \r 3\u{a0}kg ")),
        ["one", "two", "3\u{a0}kg"]
    );
    assert_eq!(split_pieces(" \t"), []);
}

#[test]
fn a_word_breaks_after_a_hyphen_between_letters() {
    assert_eq!(
        show(&split_pieces("up-to-date déjà-vu")),
        ["up-", "+to-", "+date", "déjà-", "+vu"]
    );
}

#[test]
fn a_hyphen_needs_two_letters_on_each_side() {
    for word in [
        "e-mail", "plan-b", "10-20", "ab--cd", "-ab", "ab-", "a1-bc", "ab-c1", "1a-bc", "ab-1c",
        "ab+cd",
    ] {
        assert_eq!(show(&split_pieces(word)), [word]);
    }
}

#[test]
fn a_wide_piece_is_chopped_by_characters() {
    let pieces = split_pieces("größer ab-cdefg");
    assert_eq!(pieces[0].width(), 6);
    assert_eq!(
        show(&chop(&pieces, 4)),
        ["größ", "+er", "ab-", "+cdef", "+g"]
    );
    assert_eq!(show(&chop(&split_pieces("ab"), 0)), ["a", "+b"]);
}

#[test]
fn joined_pieces_have_spaces_only_between_words() {
    let pieces = split_pieces(" a  well-made box ");
    assert_eq!(join_pieces(&pieces), "a well-made box");
    assert_eq!(join_pieces(&pieces[2..]), "made box");
    assert_eq!(join_pieces(&[]), "");
}

#[test]
fn a_greedy_line_takes_all_that_fits() {
    assert_eq!(
        Breaking::Greedy.lines("aaa bb cc ddddd", 6),
        ["aaa bb", "cc", "ddddd"]
    );
    assert_eq!(Breaking::Greedy.lines("é é é", 3), ["é é", "é"]);
}

#[test]
fn a_line_may_end_in_a_hyphen() {
    assert_eq!(
        Breaking::Greedy.lines("a well-made box", 8),
        ["a well-", "made box"]
    );
    assert_eq!(
        Breaking::Greedy.lines("well-made box", 9),
        ["well-made", "box"]
    );
}

#[test]
fn a_long_word_starts_on_a_line_of_its_own() {
    assert_eq!(
        Breaking::Greedy.lines("a bcdefgh i", 5),
        ["a", "bcdef", "gh i"]
    );
    assert_eq!(Breaking::Balanced.lines("ab c", 0), ["a", "b", "c"]);
}

#[test]
fn a_paragraph_without_words_is_one_empty_line() {
    for breaking in [Breaking::Greedy, Breaking::Balanced, Breaking::Never] {
        assert_eq!(breaking.lines("  ", 4), [""]);
    }
}

#[test]
fn an_unbroken_line_still_loses_its_extra_spaces() {
    assert_eq!(Breaking::Never.lines(" abcdef   gh ", 3), ["abcdef gh"]);
}

#[test]
fn balanced_lines_avoid_one_large_hole() {
    assert_eq!(
        Breaking::Balanced.lines("aaa bb cc ddddd", 6),
        ["aaa", "bb cc", "ddddd"]
    );
    assert_eq!(
        Breaking::Balanced.lines("aaaa b cc dddddd e", 6),
        ["aaaa", "b cc", "dddddd", "e"]
    );
}

#[test]
fn a_last_line_of_two_pieces_is_free() {
    assert_eq!(
        Breaking::Balanced.lines("aaa bbb cc d e", 10),
        ["aaa bbb cc", "d e"]
    );
    assert_eq!(Breaking::Balanced.lines("a b", 30), ["a b"]);
}

#[test]
fn a_lone_last_piece_is_given_company() {
    assert_eq!(
        Breaking::Balanced.lines("aaa bbb cc d", 10),
        ["aaa bbb", "cc d"]
    );
    assert_eq!(
        Breaking::Balanced.lines("aaaaaa bb-cc", 10),
        ["aaaaaa", "bb-cc"]
    );
}

#[test]
fn only_the_last_line_can_be_free() {
    assert_eq!(Breaking::Balanced.lines("a bb c", 5), ["a", "bb c"]);
    assert_eq!(
        Breaking::Balanced.lines("aaa bb cc dddd eee ff ggg", 7),
        ["aaa bb", "cc dddd", "eee", "ff ggg"]
    );
}

#[test]
fn a_free_line_can_decide_a_close_race() {
    assert_eq!(
        Breaking::Balanced.lines("aaaaa b cccccc d eeeeee", 9),
        ["aaaaa b", "cccccc", "d eeeeee"]
    );
    assert_eq!(
        Breaking::Balanced.lines("aaa bbb ccccccc ddd e fff", 7),
        ["aaa bbb", "ccccccc", "ddd", "e fff"]
    );
}

#[test]
fn empty_cells_cost_their_square() {
    assert_eq!(
        Breaking::Balanced.lines("aaa b c ddd ee", 6),
        ["aaa b", "c ddd", "ee"]
    );
}

#[test]
fn one_large_hole_may_cost_less_than_two_smaller_ones() {
    assert_eq!(
        Breaking::Balanced.lines("aaaaaaaaa bbb cc dddd", 10),
        ["aaaaaaaaa", "bbb", "cc dddd"]
    );
}

#[test]
fn equal_costs_favour_a_full_first_line() {
    assert_eq!(
        Breaking::Balanced.lines("aaa b ccc ddddd", 5),
        ["aaa b", "ccc", "ddddd"]
    );
}

#[test]
fn equal_costs_favour_a_full_second_line() {
    assert_eq!(
        Breaking::Balanced.lines("zzzzzz aaa b ccc dddddd", 6),
        ["zzzzzz", "aaa b", "ccc", "dddddd"]
    );
}

#[test]
fn an_ellipsis_takes_the_last_cell() {
    assert_eq!(ellipsize("abcdef", 4), "abc…");
    assert_eq!(ellipsize("ab cd", 4), "ab…");
    assert_eq!(ellipsize("äb", 9), "äb…");
    assert_eq!(ellipsize("ab", 0), "…");
}

#[test]
fn an_ellipsis_drops_only_plain_spaces_before_it() {
    assert_eq!(ellipsize(" a  b", 5), " a…");
    assert_eq!(ellipsize("a\u{a0}bc", 3), "a\u{a0}…");
}

#[test]
fn text_is_between_its_widest_piece_and_its_widest_paragraph() {
    assert_eq!(
        style("").text.widths("ä   b c d e\nwell-made"),
        Widths { min: 5, max: 9 }
    );
    assert_eq!(
        style("max-lines: 1").text.widths("a\nbb cc"),
        Widths { min: 2, max: 5 }
    );
    assert_eq!(style("").text.widths(""), Widths { min: 0, max: 0 });
}

#[test]
fn unbroken_text_has_one_width() {
    assert_eq!(
        style("breaking: never").text.widths("ab cd\ne"),
        Widths { min: 5, max: 5 }
    );
}

#[test]
fn every_newline_starts_a_paragraph() {
    assert_eq!(typeset("", "ab cd\n\ne\n", 3), ["ab", "cd", "", "e", ""]);
    assert_eq!(typeset("", "", 3), [""]);
}

#[test]
fn lines_are_aligned_by_spaces_before_them() {
    assert_eq!(
        typeset("text-align: right", "äb\n\ncde", 5),
        ["   äb", "", "  cde"]
    );
    assert_eq!(
        typeset("text-align: center", "ab\n\ncde", 7),
        ["  ab", "", "  cde"]
    );
}

#[test]
fn justified_lines_take_turns_with_their_wide_spaces() {
    assert_eq!(
        typeset("text-align: justify", "a b cc dd e f ggg h", 7),
        ["a  b cc", "dd e  f", "ggg h"]
    );
}

#[test]
fn the_turns_go_on_through_paragraphs() {
    let lines = typeset("text-align: justify", "x y\na b c dddd eeeee", 8);
    assert_eq!(lines, ["x y", "a  b   c", "dddd", "eeeee"]);
}

#[test]
fn every_second_line_is_spread_from_the_right() {
    let lines = typeset("text-align: justify", &"aa bb cc ".repeat(5), 9);
    assert_eq!(
        lines,
        [
            "aa  bb cc",
            "aa bb  cc",
            "aa  bb cc",
            "aa bb  cc",
            "aa bb cc"
        ]
    );
}

#[test]
fn an_empty_line_has_its_turn_too() {
    let lines = typeset("text-align: justify", "\n\n\na b c ddd", 6);
    assert_eq!(lines, ["", "", "", "a b  c", "ddd"]);
}

#[test]
fn a_no_break_space_is_not_spread() {
    assert_eq!(
        typeset("text-align: justify", "1\u{a0}m b cccc", 8),
        ["1\u{a0}m    b", "cccc"]
    );
}

#[test]
fn dropped_lines_leave_an_ellipsis() {
    assert_eq!(
        typeset("max-lines: 2", "aa bb cc dd ee", 5),
        ["aa bb", "cc d…"]
    );
    assert_eq!(
        typeset("max-lines: 3", "aa bb cc dd ee", 5),
        ["aa bb", "cc dd", "ee"]
    );
    assert_eq!(
        typeset("max-lines: 2; text-align: right", "a\n\nb", 3),
        ["  a", "  …"]
    );
}

#[test]
fn a_line_before_dropped_ones_is_not_spread() {
    assert_eq!(
        typeset("max-lines: 2; text-align: justify", "aaa bb c d eeeee", 7),
        ["aaa  bb", "c d…"]
    );
}

#[test]
fn an_unbroken_line_is_cut_once() {
    assert_eq!(
        typeset("breaking: never", "abcdef\nabcd\nab", 4),
        ["abc…", "abcd", "ab"]
    );
    assert_eq!(
        typeset("breaking: never; max-lines: 1", "ab cdef\nx", 4),
        ["ab…"]
    );
}

#[test]
fn text_always_has_one_cell_of_width() {
    assert_eq!(typeset("text-align: right", "ab", 0), ["a", "b"]);
    assert_eq!(typeset("breaking: never", "a\nbc", 0), ["a", "…"]);
}

#[test]
fn a_limit_of_no_lines_shows_nothing() {
    let none = TextStyle {
        max_lines: Some(0),
        ..TextStyle::default()
    };
    assert!(none.typeset("ab", 5).is_empty());
}

#[test]
fn blank_declarations_are_skipped() {
    assert_eq!(style(" ; ;"), Style::default());
    assert_eq!(
        style("; GROW :  2 ;"),
        Style {
            grow: 2,
            ..Style::default()
        }
    );
}

#[test]
fn each_flag_sets_its_own_field() {
    let flags = |s: Style| [s.border, s.hidden, s.wrap, s.reverse, s.dense, s.rules];
    for (index, name) in ["border", "hidden", "wrap", "reverse", "dense", "rules"]
        .into_iter()
        .enumerate()
    {
        let mut expected = [false; 6];
        expected[index] = true;
        assert_eq!(flags(style(name)), expected);
    }
}

#[test]
fn a_flag_takes_no_value_and_the_rest_need_one() {
    assert_bad("border", &["true", ""]);
    for name in ["width", "margin", "gap", "columns", "row", "align", "order"] {
        assert_eq!(error(name), format!("bad value for {name}"));
    }
}

#[test]
fn lengths_are_cells_percentages_or_auto() {
    let read = style(
        "width: 1; min-width: 2%; max-width: 3; height: auto; min-height: 0005; max-height: 120%",
    );
    assert_eq!(
        read.width,
        Extent {
            size: Length::Cells(1),
            min: Length::Percent(2),
            max: Length::Cells(3)
        }
    );
    assert_eq!(
        read.height,
        Extent {
            size: Length::Auto,
            min: Length::Cells(5),
            max: Length::Percent(120)
        }
    );
    assert_bad("height", &["%", "5 %", "5%%", "Auto", "-1", "%5", "tall"]);
}

#[test]
fn a_number_has_at_most_four_digits_and_no_sign() {
    assert_eq!(style("grow: 9999").grow, 9999);
    assert_eq!(style("shrink: 0").shrink, Some(0));
    assert_bad("grow", &["10000", "00001", "+1", "1 2", "1.5", "٣"]);
}

#[test]
fn signs_and_long_numbers_are_refused_inside_other_values() {
    assert_bad("margin", &["1 +2", "12345"]);
    assert_bad("width", &["+5%", "00100%"]);
    assert_bad("columns", &["+1fr", "+2*auto"]);
}

#[test]
fn only_an_order_may_be_negative() {
    assert_eq!(
        ["order: -12", "order: 7", "order: -0"].map(|text| style(text).order),
        [-12, 7, 0]
    );
    assert_bad("order", &["--1", "- 1", "-", "+1", "1-"]);
}

#[test]
fn edges_are_read_as_shorthands() {
    let read = style("margin: 1  2\t3; padding: 4");
    assert_eq!(
        (read.margin, read.padding),
        (Edges::new(1, 2, 3, 2), Edges::new(4, 4, 4, 4))
    );
    assert_bad("padding", &["1 2 3 4 5", "1 x"]);
}

#[test]
fn the_row_gap_comes_first() {
    let gaps = |text| (style(text).row_gap, style(text).column_gap);
    assert_eq!(["gap: 1 \t 2", "gap: 3"].map(gaps), [(1, 2), (3, 3)]);
    assert_bad("gap", &["1 2 3", "1 x"]);
}

#[test]
fn tracks_can_be_repeated() {
    let read = style("columns: 2*auto 0 3fr; rows: 2*1fr");
    assert_eq!(
        read.columns,
        [
            Track::Auto,
            Track::Auto,
            Track::Fixed(0),
            Track::Fraction(3)
        ]
    );
    assert_eq!(read.rows, [Track::Fraction(1); 2]);
    assert_bad(
        "rows",
        &[
            "0fr", "fr", "0*auto 1", "2*2*1", "2 * 1", "*1", "50%", "wide",
        ],
    );
}

#[test]
fn places_are_counted_from_one() {
    let column = |text| (style(text).cell.column, style(text).cell.column_span);
    assert_eq!(column("column: 3"), (Some(2), 1));
    assert_eq!(column("column: 2-5"), (Some(1), 4));
    assert_eq!(column("column: 2-2"), (Some(1), 1));
    assert_eq!(column("column: span  3"), (None, 3));
    assert_eq!(column("column: 4 span 2"), (Some(3), 2));
}

#[test]
fn a_place_must_cover_a_track() {
    assert_bad(
        "row",
        &[
            "0",
            "3-2",
            "0-1",
            "span 0",
            "0 span 1",
            "1 span 0",
            "span",
            "1 - 2",
            "1-2-3",
            "1-2 span 2",
            "1 2",
        ],
    );
}

#[test]
fn keywords_are_in_lower_case() {
    let read = style(
        "justify: evenly; align: end; align-self: stretch; text-align: left; breaking: balanced",
    );
    assert_eq!(
        (read.justify, read.align, read.align_self),
        (Justify::Evenly, Align::End, Some(Align::Stretch))
    );
    assert_eq!(
        (read.text.align, read.text.breaking),
        (TextAlign::Left, Breaking::Balanced)
    );
    assert_eq!(style("justify: start; breaking: greedy"), Style::default());
    assert_bad("justify", &["Start", "stretch"]);
    assert_bad("align-self", &["auto"]);
    assert_bad("text-align", &["end"]);
    assert_bad("breaking", &["none"]);
    assert_bad("max-lines", &["0"]);
}

#[test]
fn the_first_fault_is_reported() {
    assert_eq!(
        error("grow: 1; Colour: red; width: x"),
        "unknown property colour"
    );
    assert_eq!(error("width: 1: 2; colour"), "bad value for width");
    assert_eq!(error("shiny"), "unknown property shiny");
}

#[test]
fn a_property_is_set_only_once() {
    assert_eq!(error("width: 1; wrap; WIDTH: x"), "width is set twice");
    assert_eq!(error("wrap; wrap"), "wrap is set twice");
}

#[test]
fn errors_name_the_property_in_lower_case() {
    assert_eq!(error("Gap: 1; gap: 1"), "gap is set twice");
    assert_eq!(error("Wrap:"), "bad value for wrap");
    assert_eq!(error("ÜBER: 1"), "unknown property Über");
}
