use boxflow::*;

fn node(style: &str, content: Content) -> Node {
    Node {
        style: style.parse().unwrap(),
        content,
    }
}

fn text(style: &str, text: &str) -> Node {
    node(style, Content::Text(text.to_string()))
}

/// A box with no content, which is not even one line high.
fn blank(style: &str) -> Node {
    column(style, &[])
}

fn row(style: &str, children: &[Node]) -> Node {
    node(style, Content::Row(children.to_vec()))
}

fn column(style: &str, children: &[Node]) -> Node {
    node(style, Content::Column(children.to_vec()))
}

fn grid(style: &str, children: &[Node]) -> Node {
    node(style, Content::Grid(children.to_vec()))
}

/// Lists the root's box, and then those of its flow.
fn boxes(root: &Node, width: usize, height: Option<usize>) -> String {
    let layout = Layout::new(root, width, height);
    let children: Vec<String> = layout
        .children
        .iter()
        .map(|child| child.rect.to_string())
        .collect();
    format!("{} [{}]", layout.rect, children.join(" "))
}

fn picture(root: &Node, width: usize, height: Option<usize>) -> Vec<String> {
    render(root, width, height)
        .lines()
        .map(String::from)
        .collect()
}

fn widths(min: usize, max: usize) -> Widths {
    Widths { min, max }
}

const EVERYWHERE: Rect = Rect {
    x: 0,
    y: 0,
    width: 99,
    height: 99,
};

#[test]
fn the_flow_is_sorted_and_leaves_out_the_hidden() {
    let root = row(
        "",
        &[
            blank("order: 1"),
            blank(""),
            blank("hidden"),
            blank("order: -1"),
            blank(""),
        ],
    );
    assert_eq!(root.flow_indices(), [3, 1, 4, 0]);
    assert_eq!(root.flow()[0].style.order, -1);
    assert_eq!(root.children().len(), 5);
    assert!(text("", "a").children().is_empty());
}

#[test]
fn a_box_is_never_smaller_than_its_frame() {
    let root = blank("width: 1; max-height: 1; padding: 1 2; border");
    assert_eq!(
        root.style.limits(Axis::Vertical, None),
        Limits {
            min: 4,
            max: Some(1)
        }
    );
    assert_eq!(boxes(&root, 20, None), "6x4+0+0 []");
}

#[test]
fn natural_widths_ignore_the_nodes_own_size() {
    let node = text(
        "width: 30; max-width: 2; padding: 0 1; border; margin: 0 3",
        "ab cde",
    );
    assert_eq!(natural_widths(&node), widths(7, 10));
}

#[test]
fn outer_widths_obey_the_style_but_not_its_percentages() {
    assert_eq!(
        outer_widths(&text("width: 9; margin: 5 1", "ab cde")),
        widths(11, 11)
    );
    assert_eq!(
        outer_widths(&text("min-width: 4; max-width: 5", "ab cde")),
        widths(4, 5)
    );
    assert_eq!(
        outer_widths(&text("width: 50%; max-width: 10%", "ab cde")),
        widths(3, 6)
    );
    assert_eq!(
        outer_widths(&text("width: 9; max-width: 7", "")),
        widths(7, 7)
    );
}

#[test]
fn a_row_adds_widths_up_and_a_column_takes_the_widest() {
    let children = [
        text("margin: 0 1", "ab cd"),
        text("hidden", "long"),
        text("", "e f g h i"),
    ];
    assert_eq!(natural_widths(&row("gap: 9 2", &children)), widths(7, 18));
    assert_eq!(
        natural_widths(&row("gap: 9 2; wrap", &children)),
        widths(4, 18)
    );
    assert_eq!(natural_widths(&column("gap: 2", &children)), widths(4, 9));
}

#[test]
fn a_grid_is_as_wide_as_its_columns() {
    let children = [text("", "ab cd"), text("", "long text"), text("", "efg")];
    assert_eq!(
        natural_widths(&grid("columns: auto 2; gap: 5 1", &children)),
        widths(6, 8)
    );
    assert_eq!(natural_widths(&grid("gap: 1", &children)), widths(4, 9));
}

#[test]
fn an_unstretched_box_fits_its_content() {
    let node = text("margin: 0 1", "abc def");
    assert_eq!(
        [20, 7, 2].map(|room| box_width(&node, room, Align::Center)),
        [7, 5, 3]
    );
    assert_eq!(
        [20, 7, 1].map(|room| box_width(&node, room, Align::Stretch)),
        [18, 5, 0]
    );
}

#[test]
fn a_percentage_is_of_the_room_with_the_margin() {
    assert_eq!(
        box_width(&blank("width: 50%; margin: 2"), 20, Align::Stretch),
        10
    );
    assert_eq!(
        box_width(&blank("max-width: 25%; margin: 2"), 20, Align::Stretch),
        5
    );
}

#[test]
fn a_height_is_given_stretched_or_measured() {
    assert_eq!(box_height(&text("border", "ab cd ef"), 7, None, None), 4);
    assert_eq!(
        box_height(&text("margin: 1 5", "a b c d"), 1, None, Some(4)),
        2
    );
    assert_eq!(
        box_height(&text("height: 50%", "a"), 5, Some(8), Some(6)),
        4
    );
    assert_eq!(box_height(&text("height: 50%", "a"), 5, None, Some(6)), 6);
    assert_eq!(
        box_height(&text("max-height: 25%", "a b c"), 1, Some(8), None),
        2
    );
}

#[test]
fn the_root_is_stretched_inside_its_margin() {
    let root = text("margin: 1 2 3 4; padding: 1; hidden", "ab cd");
    assert_eq!(boxes(&root, 12, None), "6x4+4+1 []");
    assert_eq!(boxes(&root, 20, Some(10)), "14x6+4+1 []");
    assert_eq!(
        Layout::new(&root, 20, Some(10)).content,
        Rect::new(5, 2, 12, 4)
    );
}

#[test]
fn the_screen_is_the_basis_of_the_root() {
    assert_eq!(
        boxes(&text("width: 50%; height: 30%", "abc def"), 10, Some(10)),
        "5x3+0+0 []"
    );
    assert_eq!(
        boxes(&text("width: 50%; height: 30%", "abc def"), 10, None),
        "5x2+0+0 []"
    );
}

#[test]
fn empty_containers_have_no_height() {
    assert_eq!(
        boxes(&row("gap: 2", &[blank("hidden")]), 5, None),
        "5x0+0+0 []"
    );
    assert_eq!(boxes(&column("gap: 2", &[]), 5, None), "5x0+0+0 []");
    assert_eq!(boxes(&grid("gap: 2", &[]), 5, None), "5x0+0+0 []");
}

#[test]
fn a_row_puts_margins_and_gaps_between_its_children() {
    let root = row(
        "gap: 9 2; padding: 1",
        &[
            text("margin: 0 1 0 3", "ab"),
            text("hidden", "x"),
            text("grow: 1", "c"),
        ],
    );
    assert_eq!(boxes(&root, 20, None), "20x3+0+0 [2x1+4+1 10x1+9+1]");
}

#[test]
fn shrunken_text_makes_its_row_higher() {
    let root = row("", &[text("", "aa bb cc dd"), text("shrink: 0", "e f")]);
    assert_eq!(boxes(&root, 8, None), "8x2+0+0 [5x2+0+0 3x2+5+0]");
}

#[test]
fn a_child_of_a_row_shrinks_by_one_unless_it_says_otherwise() {
    let root = row("", &[blank("width: 10"), blank("width: 10; shrink: 3")]);
    assert_eq!(boxes(&root, 12, Some(1)), "12x1+0+0 [8x1+0+0 4x1+8+0]");
}

#[test]
fn a_child_of_a_column_shrinks_by_one_unless_it_says_otherwise() {
    let root = column("", &[blank("height: 6; shrink: 2"), blank("height: 6")]);
    assert_eq!(boxes(&root, 1, Some(6)), "1x6+0+0 [1x2+0+0 1x4+0+2]");
}

#[test]
fn a_child_of_a_row_keeps_its_longest_word() {
    let root = row("", &[text("", "abcdef"), text("", "g h i")]);
    assert_eq!(boxes(&root, 7, None), "7x3+0+0 [6x3+0+0 1x3+6+0]");
}

#[test]
fn a_min_width_lets_a_child_shrink_into_its_content() {
    assert_eq!(
        boxes(&row("", &[text("min-width: 0", "abcdef")]), 3, None),
        "3x2+0+0 [3x2+0+0]"
    );
    assert_eq!(
        boxes(&row("", &[text("min-width: 10%", "abcdef")]), 3, None),
        "3x2+0+0 [3x2+0+0]"
    );
    assert_eq!(
        boxes(&row("", &[text("min-width: auto", "abcdef")]), 3, None),
        "3x1+0+0 [6x1+0+0]"
    );
}

#[test]
fn a_width_or_a_maximum_caps_the_content_minimum() {
    let root = row(
        "",
        &[
            text("width: 4", "abcdef"),
            text("max-width: 3", "abcdef"),
            text("width: 9", "ab"),
        ],
    );
    assert_eq!(boxes(&root, 5, None), "5x2+0+0 [4x2+0+0 3x2+4+0 2x2+7+0]");
}

#[test]
fn percentages_in_a_row_are_of_its_content() {
    let root = row(
        "border; gap: 1",
        &[
            blank("width: 25%; height: 50%"),
            blank("grow: 1; max-width: 50%"),
        ],
    );
    assert_eq!(boxes(&root, 22, Some(8)), "22x8+0+0 [5x3+1+1 10x6+7+1]");
}

#[test]
fn a_row_justifies_slots_and_not_boxes() {
    let children = [text("margin: 0 2 0 0", "a"), text("", "bb")];
    assert_eq!(
        boxes(&row("justify: end", &children), 10, None),
        "10x1+0+0 [1x1+5+0 2x1+8+0]"
    );
    assert_eq!(
        boxes(&row("justify: center", &children), 10, None),
        "10x1+0+0 [1x1+2+0 2x1+5+0]"
    );
    assert_eq!(
        boxes(&row("justify: around", &children), 13, None),
        "13x1+0+0 [1x1+2+0 2x1+9+0]"
    );
}

#[test]
fn a_reversed_row_keeps_margins_on_their_sides() {
    let root = row(
        "reverse; gap: 1",
        &[text("margin: 0 2 0 0", "a"), text("", "bb")],
    );
    assert_eq!(boxes(&root, 10, None), "10x1+0+0 [1x1+7+0 2x1+4+0]");
}

#[test]
fn a_reversed_row_overflows_to_the_right() {
    let root = row("reverse; gap: 1", &[text("", "abcd"), text("", "efg")]);
    assert_eq!(boxes(&root, 5, None), "5x1+0+0 [4x1+4+0 3x1+0+0]");
}

#[test]
fn reversing_mirrors_the_odd_cell_too() {
    assert_eq!(
        boxes(&row("reverse; justify: center", &[text("", "ab")]), 7, None),
        "7x1+0+0 [2x1+3+0]"
    );
}

#[test]
fn children_are_aligned_across_their_row() {
    let children = [
        blank("width: 1; height: 6"),
        text("", "a"),
        text("align-self: end; margin: 0 0 1", "b"),
        text("align-self: start", "c"),
        text("align-self: stretch; margin: 1 0", "d"),
    ];
    assert_eq!(
        boxes(&row("align: center", &children), 5, None),
        "5x6+0+0 [1x6+0+0 1x1+1+2 1x1+2+4 1x1+3+0 1x4+4+1]"
    );
}

#[test]
fn stretching_respects_heights_and_limits() {
    let root = row(
        "",
        &[
            text("height: 2", "a"),
            text("max-height: 3", "b"),
            text("min-height: 7", "c"),
        ],
    );
    assert_eq!(
        boxes(&root, 3, Some(5)),
        "3x5+0+0 [1x2+0+0 1x3+1+0 1x7+2+0]"
    );
}

#[test]
fn a_child_is_measured_without_its_margin() {
    assert_eq!(
        boxes(&row("", &[text("margin: 1 2", "ab cd")]), 7, None),
        "7x4+0+0 [3x2+2+1]"
    );
}

#[test]
fn each_line_of_a_wrapping_row_flexes_alone() {
    let children = [
        text("grow: 1", "aaa"),
        text("", "b\nb"),
        text("grow: 1", "cccc"),
        text("", "dd"),
    ];
    assert_eq!(
        boxes(&row("wrap; gap: 1 2", &children), 8, None),
        "8x4+0+0 [5x2+0+0 1x2+7+0 4x1+0+3 2x1+6+3]"
    );
}

#[test]
fn wrapping_counts_margins_and_limits() {
    let children = [
        text("margin: 0 1", "aa"),
        text("min-width: 3", "b"),
        text("max-width: 3", "c c c"),
    ];
    assert_eq!(
        boxes(&row("wrap", &children), 6, None),
        "6x3+0+0 [2x1+1+0 3x2+0+1 3x2+3+1]"
    );
}

#[test]
fn a_wrapping_row_does_not_stretch_its_only_line() {
    let children = [text("", "a"), text("height: 40%", "b")];
    assert_eq!(
        boxes(&row("wrap", &children), 4, Some(5)),
        "4x5+0+0 [1x2+0+0 1x2+1+0]"
    );
    assert_eq!(
        boxes(&row("", &children), 4, Some(5)),
        "4x5+0+0 [1x5+0+0 1x2+1+0]"
    );
}

#[test]
fn reversed_lines_still_run_from_the_top() {
    let children = [
        text("", "aaa"),
        text("", "bb"),
        text("", "cccc"),
        text("", "ddddd"),
    ];
    assert_eq!(
        boxes(&row("wrap; reverse; gap: 2 0", &children), 5, None),
        "5x7+0+0 [3x1+2+0 2x1+0+0 4x1+1+3 5x1+0+6]"
    );
}

#[test]
fn a_column_stacks_margins_and_gaps() {
    let root = column(
        "gap: 1 9",
        &[
            text("margin: 1 2", "ab cd"),
            text("min-height: 2; margin: 2 0 0", "e"),
        ],
    );
    assert_eq!(boxes(&root, 8, None), "8x9+0+0 [4x2+2+1 8x2+0+7]");
}

#[test]
fn children_are_aligned_across_their_column() {
    let children = [
        text("", "ab"),
        text("align-self: end; margin: 0 1", "c"),
        text("", "abcdefghi"),
        text("align-self: stretch", "d"),
    ];
    assert_eq!(
        boxes(&column("align: center", &children), 7, None),
        "7x4+0+0 [2x1+2+0 1x1+5+1 9x1+0+2 7x1+0+3]"
    );
}

#[test]
fn a_column_grows_into_a_known_height() {
    let root = column(
        "gap: 1",
        &[
            text("", "a"),
            text("grow: 2", "b"),
            text("grow: 1; height: 20%", "c"),
        ],
    );
    assert_eq!(
        boxes(&root, 3, Some(15)),
        "3x15+0+0 [3x1+0+0 3x6+0+2 3x6+0+9]"
    );
}

#[test]
fn a_column_shrinks_children_into_their_content() {
    let root = column("", &[text("", "a\nb\nc\nd"), text("border", "e\nf")]);
    assert_eq!(boxes(&root, 3, Some(6)), "3x6+0+0 [3x3+0+0 3x3+0+3]");
    assert_eq!(boxes(&root, 3, Some(2)), "3x2+0+0 [3x0+0+0 3x2+0+0]");
}

#[test]
fn a_reversed_column_starts_at_the_bottom() {
    let children = [text("margin: 0 0 1", "a"), text("", "b\nc")];
    assert_eq!(
        boxes(&column("reverse", &children), 2, Some(7)),
        "2x7+0+0 [2x1+0+5 2x2+0+3]"
    );
    assert_eq!(
        boxes(
            &column("reverse; justify: between; wrap", &children),
            2,
            Some(7)
        ),
        "2x7+0+0 [2x1+0+5 2x2+0+0]"
    );
}

#[test]
fn a_measured_height_becomes_the_basis_of_percentages() {
    let root = column("", &[text("height: 25%", "a\nb\nc"), text("", "d")]);
    assert_eq!(boxes(&root, 2, None), "2x4+0+0 [2x1+0+0 2x1+0+1]");
}

#[test]
fn a_minimum_height_gives_a_column_room_to_grow() {
    let root = column("min-height: 6", &[text("grow: 1", "a"), text("", "b")]);
    assert_eq!(boxes(&root, 2, None), "2x6+0+0 [2x5+0+0 2x1+0+5]");
}

#[test]
fn a_grid_sizes_columns_and_then_rows() {
    let children = [
        text("", "ab"),
        text("", "c d e f"),
        text("", "ghi"),
        text("", "j"),
    ];
    let root = grid("columns: auto 1fr; gap: 1 2", &children);
    assert_eq!(
        boxes(&root, 9, None),
        "9x4+0+0 [3x2+0+0 4x2+5+0 3x1+0+3 4x1+5+3]"
    );
}

#[test]
fn a_grid_without_columns_has_one_auto_column() {
    assert_eq!(
        boxes(
            &grid("", &[text("margin: 0 1", "abc"), text("order: -1", "d")]),
            9,
            None
        ),
        "9x2+0+0 [5x1+0+0 3x1+1+1]"
    );
}

#[test]
fn a_span_covers_the_gaps_inside_it() {
    let children = [
        text("column: span 2", "a"),
        text("row: span 2", "b\nb\nb\nb\nb\nb"),
        text("", "c"),
    ];
    assert_eq!(
        boxes(&grid("columns: 2 3 1; gap: 1", &children), 9, None),
        "9x6+0+0 [6x2+0+0 1x6+7+0 2x3+0+3]"
    );
}

#[test]
fn justified_columns_widen_a_span() {
    let children = [text("", "a"), text("", "b"), text("column: 1-2", "c")];
    assert_eq!(
        boxes(
            &grid("columns: 2 2; justify: evenly", &children),
            10,
            Some(6)
        ),
        "10x6+0+0 [2x1+2+0 2x1+6+0 6x1+2+1]"
    );
}

#[test]
fn empty_rows_keep_their_sizes_and_gaps() {
    assert_eq!(
        boxes(&grid("rows: 2 auto 3; gap: 1", &[text("", "a")]), 3, None),
        "3x7+0+0 [1x2+0+0]"
    );
    assert_eq!(
        boxes(&grid("gap: 1", &[text("row: 3", "a")]), 3, None),
        "3x3+0+0 [1x1+0+2]"
    );
}

#[test]
fn fraction_rows_share_a_known_height() {
    let root = grid(
        "columns: 1fr; rows: 1fr auto 2fr",
        &[text("", "a"), text("", "b"), text("", "c")],
    );
    assert_eq!(
        boxes(&root, 2, Some(10)),
        "2x10+0+0 [2x3+0+0 2x1+0+3 2x6+0+4]"
    );
    assert_eq!(boxes(&root, 2, None), "2x3+0+0 [2x1+0+0 2x1+0+1 2x1+0+2]");
}

#[test]
fn a_child_is_aligned_in_its_cell_both_ways() {
    let children = [
        text("", "ab"),
        text("align-self: end; margin: 1", "c"),
        text("align-self: stretch; margin: 1", "d"),
    ];
    let root = grid("columns: 3*5; rows: 4; align: center", &children);
    assert_eq!(
        boxes(&root, 15, None),
        "15x4+0+0 [2x1+1+1 1x1+8+2 3x2+11+1]"
    );
}

#[test]
fn a_cell_is_the_basis_of_its_childs_percentages() {
    let root = grid(
        "columns: 2 8; rows: 1 6; align: end",
        &[blank("column: 2; row: 2; width: 25%; height: 50%")],
    );
    assert_eq!(boxes(&root, 20, None), "20x7+0+0 [2x3+8+4]");
}

#[test]
fn a_row_of_a_grid_is_measured_at_the_childs_own_width() {
    assert_eq!(
        boxes(
            &grid("columns: 8", &[text("width: 50%; margin: 1 0", "ab cd")]),
            9,
            None
        ),
        "9x4+0+0 [4x2+0+1]"
    );
    assert_eq!(
        boxes(
            &grid("columns: 3; align: start", &[text("", "abcde")]),
            9,
            None
        ),
        "9x1+0+0 [5x1+0+0]"
    );
    assert_eq!(
        boxes(&grid("columns: 3", &[text("", "abcde")]), 9, None),
        "9x2+0+0 [3x2+0+0]"
    );
}

#[test]
fn a_dense_grid_is_lower() {
    let children = [text("column: 2", "a"), text("", "b")];
    assert_eq!(
        picture(&grid("columns: 1 1", &children), 2, None),
        [" a", "b"]
    );
    assert_eq!(
        picture(&grid("columns: 1 1; dense", &children), 2, None),
        ["ba"]
    );
}

#[test]
fn a_path_counts_children_as_they_were_given() {
    let inner = row(
        "padding: 0 1",
        &[text("hidden", "x"), text("order: 1", "ab"), text("", "c")],
    );
    let root = column("border", &[text("", "title"), inner]);
    let layout = Layout::new(&root, 10, None);
    let rect = |path: &[usize]| layout.descend(path).map(|found| found.rect);
    assert_eq!(rect(&[]), Some(Rect::new(0, 0, 10, 4)));
    assert_eq!(rect(&[1, 1]), Some(Rect::new(3, 2, 2, 1)));
    assert_eq!([rect(&[1, 0]), rect(&[2]), rect(&[0, 0])], [None; 3]);
}

#[test]
fn a_hit_finds_the_deepest_box() {
    let inner = row(
        "padding: 0 1",
        &[text("hidden", "x"), text("order: 1", "ab"), text("", "c")],
    );
    let root = column("border", &[text("margin: 0 1", "title"), inner]);
    let layout = Layout::new(&root, 10, None);
    assert_eq!(layout.hit(4, 2), Some(vec![1, 1]));
    assert_eq!(layout.descend(&[1, 2]).unwrap().rect, Rect::new(2, 2, 1, 1));
    assert_eq!(
        [layout.hit(1, 2), layout.hit(7, 2)],
        [Some(vec![1]), Some(vec![1])]
    );
    assert_eq!(
        [layout.hit(0, 0), layout.hit(1, 1)],
        [Some(vec![]), Some(vec![])]
    );
    assert_eq!(layout.hit(10, 0), None);
}

#[test]
fn what_overflows_cannot_be_hit() {
    let root = row("width: 5; border", &[text("", "abcdefgh")]);
    let layout = Layout::new(&root, 20, None);
    assert_eq!(
        [3, 4, 5].map(|x| layout.hit(x, 1)),
        [Some(vec![0]), Some(vec![]), None]
    );
}

#[test]
fn the_later_child_is_on_top() {
    let root = grid(
        "",
        &[
            text("row: 1; column: 1; order: 1", "a c"),
            text("row: 1; column: 1", "xyz"),
        ],
    );
    assert_eq!(Layout::new(&root, 3, None).hit(1, 0), Some(vec![0]));
    assert_eq!(picture(&root, 3, None), ["ayc"]);
}

#[test]
fn writing_is_clipped_and_spaces_are_clear() {
    let mut canvas = Canvas::new(5, 3);
    canvas.write(1, 0, "äbcdef", EVERYWHERE);
    canvas.write(0, 0, "12 45", Rect::new(1, 0, 3, 1));
    canvas.write(0, 2, "x\u{a0}", EVERYWHERE);
    canvas.write(0, 3, "lost", EVERYWHERE);
    assert_eq!(canvas.to_string(), " 2b4d\n\nx\u{a0}\n");
}

#[test]
fn outlines_join_where_they_cross() {
    let mut canvas = Canvas::new(6, 4);
    canvas.outline(Rect::new(0, 0, 4, 3), EVERYWHERE);
    canvas.outline(Rect::new(2, 1, 4, 3), EVERYWHERE);
    assert_eq!(canvas.to_string(), "┌──┐\n│ ┌┼─┐\n└─┼┘ │\n  └──┘\n");
}

#[test]
fn a_thin_outline_is_a_line() {
    let mut canvas = Canvas::new(5, 3);
    canvas.outline(Rect::new(0, 1, 3, 1), EVERYWHERE);
    canvas.outline(Rect::new(4, 0, 1, 3), EVERYWHERE);
    assert_eq!(canvas.to_string(), "    ╷\n╶─╴ │\n    ╵\n");
}

#[test]
fn an_outline_replaces_text_only_where_it_has_arms() {
    let mut canvas = Canvas::new(5, 3);
    canvas.write(0, 1, "abcde", EVERYWHERE);
    canvas.outline(Rect::new(0, 0, 3, 3), Rect::new(0, 0, 9, 2));
    canvas.outline(Rect::new(4, 1, 1, 1), EVERYWHERE);
    canvas.outline(Rect::new(3, 0, 0, 3), EVERYWHERE);
    assert_eq!(canvas.to_string(), "┌─┐\n│b│de\n\n");
}

#[test]
fn an_outline_joins_written_lines_but_not_letters() {
    let mut canvas = Canvas::new(4, 1);
    canvas.write(0, 0, "a│bc", EVERYWHERE);
    canvas.outline(Rect::new(0, 0, 3, 1), EVERYWHERE);
    assert_eq!(canvas.to_string(), "╶┼╴c\n");
}

#[test]
fn a_later_border_covers_earlier_text() {
    let root = grid(
        "",
        &[
            text("row: 1; column: 1", "abc\ndef\nghi"),
            blank("row: 1; column: 1; border"),
        ],
    );
    assert_eq!(picture(&root, 3, None), ["┌─┐", "│e│", "└─┘"]);
}

#[test]
fn a_rendering_ends_with_the_roots_margin() {
    let root = text(
        "border; margin: 1 0 2 1; padding: 0 1; text-align: right",
        "ab cde",
    );
    assert_eq!(
        render(&root, 9, None),
        "\n ┌──────┐\n │   ab │\n │  cde │\n └──────┘\n\n\n"
    );
}

#[test]
fn a_rendering_has_the_size_of_the_screen() {
    assert_eq!(
        render(&text("border; height: 3; width: 9", "a"), 4, Some(4)),
        "┌───\n│a\n└───\n\n"
    );
}

#[test]
fn text_is_clipped_to_its_content() {
    assert_eq!(
        picture(&text("border", "ab cd ef"), 4, Some(4)),
        ["┌──┐", "│ab│", "│cd│", "└──┘"]
    );
    assert_eq!(
        picture(&text("border", "ab"), 2, None),
        ["┌┐", "││", "││", "└┘"]
    );
}

#[test]
fn children_are_clipped_by_every_ancestor() {
    let inner = row("width: 9; border", &[text("", "abcdefg")]);
    let root = column("border; width: 6", &[inner]);
    assert_eq!(
        picture(&root, 12, None),
        ["┌────┐", "│┌───│", "││abc│", "│└───│", "└────┘"]
    );
}

#[test]
fn rules_join_the_border_of_a_table() {
    let children = [
        text("column: span 2", "head"),
        text("row: span 2", "x"),
        text("", "a"),
        text("margin: 0 1", "b"),
    ];
    let root = grid("columns: 3*auto; gap: 1; border; rules", &children);
    assert_eq!(
        picture(&root, 9, None),
        [
            "┌─────┬─┐",
            "│head │x│",
            "├─┬───┤ │",
            "│a│ b │ │",
            "└─┴───┴─┘"
        ]
    );
}

#[test]
fn rules_stay_inside_their_box() {
    let root = row("gap: 1; rules; margin: 1", &[text("", "a"), text("", "b")]);
    assert_eq!(picture(&root, 5, None), ["", " a│b", ""]);
}

#[test]
fn rules_are_clipped_like_the_rest() {
    let inner = row("padding: 1; rules; width: 8", &[text("", "abcd")]);
    assert_eq!(
        picture(&column("width: 3", &[inner]), 9, None),
        ["┌──", "│ab", "└──"]
    );
}

#[test]
fn a_page_combines_rows_columns_and_grids() {
    let menu = column(
        "border; justify: between",
        &[text("", "top"), text("", "end")],
    );
    let prices = [
        text("", "tea"),
        text("text-align: right", "3"),
        text("", "oat-milk"),
        text("text-align: right", "12"),
    ];
    let body = column(
        "grow: 1; gap: 1",
        &[
            text("breaking: never", "Prices"),
            grid("columns: 1fr auto; gap: 0 1", &prices),
        ],
    );
    assert_eq!(
        picture(&row("gap: 1", &[menu, body]), 14, None),
        [
            "┌───┐ Prices",
            "│top│",
            "│   │ tea    3",
            "│end│ oat-  12",
            "└───┘ milk"
        ]
    );
}
