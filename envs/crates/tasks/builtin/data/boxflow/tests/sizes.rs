use boxflow::*;

fn limits(min: usize, max: Option<usize>) -> Limits {
    Limits { min, max }
}

/// An item that grows by `grow`, and shrinks by 1.
fn grower(base: usize, grow: usize, min: usize, max: Option<usize>) -> FlexItem {
    FlexItem {
        base,
        limits: limits(min, max),
        grow,
        shrink: 1,
    }
}

/// An item that shrinks by `shrink`, and doesn't grow.
fn shrinker(base: usize, shrink: usize, min: usize, max: Option<usize>) -> FlexItem {
    FlexItem {
        base,
        limits: limits(min, max),
        grow: 0,
        shrink,
    }
}

fn tracks(text: &str) -> Vec<Track> {
    format!("columns: {text}").parse::<Style>().unwrap().columns
}

/// Demands written as the first track, the number of tracks, `min` and `max`.
fn demands(all: &[(usize, usize, usize, usize)]) -> Vec<Demand> {
    all.iter()
        .map(|&(first, count, min, max)| Demand {
            tracks: first..first + count,
            min,
            max,
        })
        .collect()
}

/// Places requests that are written as styles, and lists their areas.
fn place(styles: &[&str], columns: usize, dense: bool) -> String {
    let requests: Vec<CellRequest> = styles
        .iter()
        .map(|text| text.parse::<Style>().unwrap().cell)
        .collect();
    let areas: Vec<String> = place_cells(&requests, columns, dense)
        .iter()
        .map(Area::to_string)
        .collect();
    areas.join(" ")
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
fn shorthands_fill_in_the_missing_sides() {
    assert_eq!(Edges::from_shorthand(&[1]), Some(Edges::new(1, 1, 1, 1)));
    assert_eq!(Edges::from_shorthand(&[1, 2]), Some(Edges::new(1, 2, 1, 2)));
    assert_eq!(
        Edges::from_shorthand(&[1, 2, 3]),
        Some(Edges::new(1, 2, 3, 2))
    );
    assert_eq!(
        Edges::from_shorthand(&[1, 2, 3, 4]),
        Some(Edges {
            top: 1,
            right: 2,
            bottom: 3,
            left: 4
        })
    );
    assert_eq!(Edges::from_shorthand(&[]), None);
    assert_eq!(Edges::from_shorthand(&[1; 5]), None);
}

#[test]
fn edges_add_up_along_an_axis() {
    let edges = Edges::new(1, 2, 4, 8).thickened(2);
    assert_eq!(edges, Edges::new(3, 4, 6, 10));
    assert_eq!(
        (edges.along(Axis::Horizontal), edges.along(Axis::Vertical)),
        (14, 9)
    );
}

#[test]
fn a_rectangle_ends_before_its_right_and_bottom() {
    let rect = Rect::new(1, 1, 3, 2).shifted(1, 4);
    assert_eq!(rect.to_string(), "3x2+2+5");
    assert!(rect.contains(2, 5) && rect.contains(4, 6));
    for (x, y) in [(1, 5), (5, 5), (2, 4), (2, 7)] {
        assert!(!rect.contains(x, y));
    }
}

#[test]
fn an_inset_never_passes_the_far_side() {
    let rect = Rect::new(2, 3, 6, 5);
    assert_eq!(rect.inset(Edges::new(1, 2, 0, 3)), Rect::new(5, 4, 1, 4));
    assert_eq!(rect.inset(Edges::new(9, 0, 0, 9)), Rect::new(8, 8, 0, 0));
    assert_eq!(rect.inset(Edges::new(1, 9, 9, 2)), Rect::new(4, 4, 0, 0));
}

#[test]
fn an_outset_stops_at_the_origin() {
    assert_eq!(
        Rect::new(5, 6, 2, 1).outset(Edges::new(1, 2, 3, 4)),
        Rect::new(1, 5, 8, 5)
    );
    assert_eq!(
        Rect::new(1, 0, 2, 2).outset(Edges::new(3, 1, 2, 3)),
        Rect::new(0, 0, 4, 4)
    );
}

#[test]
fn rectangles_that_only_touch_have_nothing_in_common() {
    let rect = Rect::new(2, 2, 4, 4);
    assert_eq!(rect.intersect(Rect::new(4, 1, 9, 4)), Rect::new(4, 2, 2, 3));
    assert_eq!(rect.intersect(Rect::new(6, 2, 2, 2)), Rect::default());
    assert_eq!(rect.intersect(Rect::new(2, 6, 2, 2)), Rect::default());
}

#[test]
fn an_empty_rectangle_intersects_nothing() {
    let rect = Rect::new(2, 2, 4, 4);
    assert_eq!(rect.intersect(Rect::new(3, 3, 0, 2)), Rect::default());
    assert_eq!(Rect::new(3, 3, 2, 0).intersect(rect), Rect::default());
}

#[test]
fn half_a_cell_is_rounded_down() {
    assert_eq!(Length::Percent(50).resolve(Some(7)), Some(3));
    assert_eq!(Length::Percent(51).resolve(Some(1)), Some(1));
    assert_eq!(Length::Percent(150).resolve(Some(101)), Some(151));
    assert_eq!(Length::Percent(33).resolve(Some(20)), Some(7));
}

#[test]
fn only_cells_resolve_without_a_basis() {
    assert_eq!(Length::Cells(4).resolve(None), Some(4));
    assert_eq!(Length::Percent(0).resolve(None), None);
    assert_eq!(Length::Auto.resolve(Some(4)), None);
    let extent = Extent {
        size: Length::Auto,
        min: Length::Percent(10),
        max: Length::Percent(50),
    };
    assert_eq!(extent.limits(None), limits(0, None));
    assert_eq!(extent.limits(Some(20)), limits(2, Some(10)));
}

#[test]
fn a_minimum_wins_over_a_maximum() {
    assert_eq!(
        [0, 4, 9].map(|size| limits(2, Some(6)).clamp(size)),
        [2, 4, 6]
    );
    assert_eq!(limits(5, Some(3)).clamp(9), 5);
    assert_eq!(limits(1, Some(3)).at_least(4), limits(4, Some(3)));
    assert_eq!(limits(5, None).at_least(4), limits(5, None));
}

#[test]
fn the_widest_widths_may_come_from_different_things() {
    let all = [Widths { min: 5, max: 6 }, Widths { min: 2, max: 9 }];
    assert_eq!(Widths::widest(&all).widened(2), Widths { min: 7, max: 11 });
    assert_eq!(Widths::widest(&[]), Widths { min: 0, max: 0 });
}

#[test]
fn an_even_split_puts_the_larger_parts_first() {
    assert_eq!(split_evenly(11, 4), [3, 3, 3, 2]);
    assert_eq!(split_evenly(1, 3), [1, 0, 0]);
    assert_eq!(split_evenly(5, 0), []);
}

#[test]
fn remaining_cells_go_to_the_largest_fractions() {
    assert_eq!(apportion(10, &[1, 2, 4]), [1, 3, 6]);
    assert_eq!(apportion(7, &[5, 0, 3, 2]), [4, 0, 2, 1]);
    assert_eq!(apportion(3, &[4, 1]), [2, 1]);
}

#[test]
fn equal_fractions_favour_the_larger_weight() {
    assert_eq!(apportion(2, &[1, 3]), [0, 2]);
    assert_eq!(apportion(4, &[1, 1, 4]), [1, 0, 3]);
}

#[test]
fn equal_weights_favour_the_earlier_part() {
    assert_eq!(apportion(5, &[2, 2, 2]), [2, 2, 1]);
    assert_eq!(apportion(5, &[0, 0]), [0, 0]);
    assert_eq!(apportion(5, &[]), []);
}

#[test]
fn what_a_cap_refuses_goes_to_the_others() {
    assert_eq!(apportion_capped(12, &[1, 1, 1], &[1, 5, 9]), [1, 5, 6]);
    assert_eq!(apportion_capped(12, &[1, 1, 1], &[1, 3, 9]), [1, 3, 8]);
    assert_eq!(apportion_capped(12, &[1, 0, 1], &[2, 9, 3]), [2, 0, 3]);
}

#[test]
fn a_part_that_just_reaches_its_cap_stays_open() {
    assert_eq!(apportion_capped(3, &[4, 1, 1], &[2, 9, 9]), [2, 1, 0]);
    // Closing the last part would leave 2 for the weights 1 and 3, which is 0 and 2.
    assert_eq!(apportion_capped(3, &[1, 3, 3], &[9, 9, 1]), [1, 1, 1]);
}

#[test]
fn each_round_apportions_afresh() {
    assert_eq!(apportion_capped(4, &[1, 3, 3], &[9, 9, 1]), [1, 2, 1]);
    assert_eq!(apportion_capped(4, &[1, 3, 3], &[0, 9, 9]), [0, 2, 2]);
}

#[test]
fn a_cap_of_nothing_closes_no_part_that_gets_nothing() {
    assert_eq!(apportion_capped(2, &[1, 3, 1], &[9, 9, 0]), [1, 1, 0]);
}

#[test]
fn levelling_fills_the_smallest_first() {
    assert_eq!(level_up(&[5, 1, 3], 2), [5, 3, 3]);
    assert_eq!(level_up(&[5, 1, 3], 8), [5, 6, 6]);
    assert_eq!(level_up(&[0, 0], 1), [0, 1]);
    assert_eq!(level_up(&[], 3), []);
}

#[test]
fn gaps_lie_only_between_neighbours() {
    assert_eq!(total_with_gaps(&[2, 0, 3], 4), 13);
    assert_eq!(total_with_gaps(&[2], 4), 2);
    assert_eq!(total_with_gaps(&[], 4), 0);
}

#[test]
fn each_justification_shares_the_free_cells_its_own_way() {
    assert_eq!(Justify::Start.spaces(7, 3), [0, 0, 0]);
    assert_eq!(Justify::End.spaces(7, 3), [7, 0, 0]);
    assert_eq!(Justify::Center.spaces(7, 3), [3, 0, 0]);
    assert_eq!(Justify::Between.spaces(7, 3), [0, 4, 3]);
    assert_eq!(Justify::Around.spaces(7, 3), [1, 3, 2]);
    assert_eq!(Justify::Evenly.spaces(7, 3), [2, 2, 2]);
}

#[test]
fn one_box_or_none_can_be_justified() {
    let all = [
        Justify::Start,
        Justify::End,
        Justify::Center,
        Justify::Between,
        Justify::Around,
        Justify::Evenly,
    ];
    assert_eq!(
        all.map(|justify| justify.spaces(5, 1)),
        [[0], [5], [2], [0], [3], [3]]
    );
    assert!(all.iter().all(|justify| justify.spaces(5, 0).is_empty()));
}

#[test]
fn free_cells_come_on_top_of_the_gaps() {
    assert_eq!(Justify::Between.positions(&[2, 3, 1], 13, 1), [0, 6, 12]);
    assert_eq!(Justify::Around.positions(&[2, 3], 19, 2), [3, 13]);
    assert_eq!(Justify::End.positions(&[4, 4], 6, 1), [0, 5]);
}

#[test]
fn a_box_that_does_not_fit_is_at_the_start() {
    let all = [Align::Stretch, Align::Start, Align::Center, Align::End];
    assert_eq!(all.map(|align| align.offset(2, 7)), [0, 0, 2, 5]);
    assert_eq!(all.map(|align| align.offset(9, 7)), [0; 4]);
}

#[test]
fn items_grow_from_their_bases_by_weight() {
    let items = [
        grower(4, 1, 0, None),
        grower(2, 2, 0, None),
        grower(3, 0, 0, None),
    ];
    assert_eq!(resolve_flex(&items, 19), [7, 9, 3]);
    assert_eq!(resolve_flex(&items, 9), [4, 2, 3]);
    assert_eq!(resolve_flex(&[], 9), []);
}

#[test]
fn larger_items_shrink_more() {
    assert_eq!(
        resolve_flex(&[shrinker(20, 1, 0, None), shrinker(10, 1, 0, None)], 21),
        [14, 7]
    );
    let items = [
        shrinker(10, 3, 0, None),
        shrinker(10, 1, 0, None),
        shrinker(5, 0, 0, None),
    ];
    assert_eq!(resolve_flex(&items, 17), [4, 8, 5]);
}

#[test]
fn an_item_at_its_maximum_leaves_the_rest_to_others() {
    let items = [
        grower(0, 1, 0, Some(2)),
        grower(0, 1, 0, Some(7)),
        grower(0, 1, 0, None),
    ];
    assert_eq!(resolve_flex(&items, 18), [2, 7, 9]);
    assert_eq!(resolve_flex(&items[..2], 18), [2, 7]);
}

#[test]
fn an_item_at_its_minimum_makes_others_shrink_more() {
    let items = [shrinker(10, 1, 9, None), shrinker(10, 1, 2, None)];
    assert_eq!(resolve_flex(&items, 12), [9, 3]);
    assert_eq!(resolve_flex(&items, 5), [9, 2]);
}

#[test]
fn growth_starts_at_the_base_and_not_at_the_minimum() {
    let items = [grower(0, 1, 6, None), grower(0, 1, 0, None)];
    assert_eq!(resolve_flex(&items, 20), [10, 10]);
    assert_eq!(resolve_flex(&items, 8), [6, 2]);
}

#[test]
fn shrinking_starts_at_the_base_and_not_at_the_maximum() {
    let items = [shrinker(20, 1, 0, Some(12)), shrinker(20, 1, 0, None)];
    assert_eq!(resolve_flex(&items, 20), [10, 10]);
    assert_eq!(resolve_flex(&items, 30), [12, 18]);
}

#[test]
fn minimums_are_frozen_first_if_they_weigh_more() {
    let items = [
        grower(0, 1, 18, None),
        grower(0, 1, 0, Some(8)),
        grower(0, 1, 0, None),
    ];
    assert_eq!(resolve_flex(&items, 30), [18, 6, 6]);
}

#[test]
fn maximums_are_frozen_first_if_they_weigh_more() {
    let items = [
        grower(0, 1, 11, None),
        grower(0, 1, 0, Some(2)),
        grower(0, 1, 0, None),
    ];
    assert_eq!(resolve_flex(&items, 30), [14, 2, 14]);
}

#[test]
fn corrections_that_cancel_freeze_everything() {
    let items = [
        grower(0, 1, 12, None),
        grower(0, 1, 0, Some(8)),
        grower(0, 1, 0, None),
    ];
    assert_eq!(resolve_flex(&items, 30), [12, 8, 10]);
}

#[test]
fn a_negative_proposal_passes_its_debt_on() {
    assert_eq!(
        resolve_flex(&[shrinker(2, 20, 0, None), shrinker(10, 1, 0, None)], 4),
        [0, 4]
    );
    assert_eq!(
        resolve_flex(&[shrinker(9, 1, 0, None), shrinker(3, 30, 1, None)], 6),
        [5, 1]
    );
}

#[test]
fn resting_sizes_decide_whether_a_line_grows() {
    // The bases overflow, but the first is cut to its maximum.
    assert_eq!(
        resolve_flex(&[grower(30, 1, 0, Some(4)), grower(2, 1, 0, None)], 10),
        [4, 6]
    );
    // The bases fit, but the first is raised to its minimum.
    assert_eq!(
        resolve_flex(&[grower(1, 1, 8, None), grower(5, 1, 0, None)], 10),
        [8, 2]
    );
}

#[test]
fn unlimited_items_fill_their_line_exactly() {
    let mut rng = Rng(1);
    for _ in 0..30 {
        let items: Vec<FlexItem> = (0..4)
            .map(|_| grower(1 + rng.below(9), 1 + rng.below(3), 0, None))
            .collect();
        let space = rng.below(40);
        assert_eq!(resolve_flex(&items, space).iter().sum::<usize>(), space);
    }
}

#[test]
fn a_line_takes_what_fits_with_its_gaps() {
    assert_eq!(break_into_lines(&[3, 3, 3, 2, 1], 7, 1), [0..2, 2..4, 4..5]);
    assert_eq!(break_into_lines(&[], 7, 1), []);
}

#[test]
fn an_overfull_line_takes_nothing_more() {
    assert_eq!(break_into_lines(&[2, 9, 0, 5, 0], 5, 0), [0..1, 1..2, 2..5]);
}

#[test]
fn cells_are_placed_in_reading_order() {
    assert_eq!(place(&["", "", ""], 2, false), "1x1+0+0 1x1+1+0 1x1+0+1");
    assert_eq!(place(&["", ""], 0, false), "1x1+0+0 1x1+0+1");
}

#[test]
fn only_a_dense_grid_fills_its_holes() {
    let styles = ["column: span 2", "column: span 2", "", ""];
    assert_eq!(place(&styles, 3, false), "2x1+0+0 2x1+0+1 1x1+2+1 1x1+0+2");
    assert_eq!(place(&styles, 3, true), "2x1+0+0 2x1+0+1 1x1+2+0 1x1+2+1");
}

#[test]
fn later_cells_go_around_a_tall_one() {
    assert_eq!(
        place(&["", "row: span 2", "", "", ""], 3, false),
        "1x1+0+0 1x2+1+0 1x1+2+0 1x1+0+1 1x1+2+1"
    );
}

#[test]
fn a_column_behind_the_cursor_starts_a_new_row() {
    let styles = ["column: 3", "column: 1", ""];
    assert_eq!(place(&styles, 3, false), "1x1+2+0 1x1+0+1 1x1+1+1");
    assert_eq!(place(&styles, 3, true), "1x1+2+0 1x1+0+0 1x1+1+0");
}

#[test]
fn a_named_column_is_kept_when_it_is_taken() {
    assert_eq!(
        place(&["column: 2", "column: 2"], 4, true),
        "1x1+1+0 1x1+1+1"
    );
}

#[test]
fn an_area_that_sticks_out_is_moved_left() {
    assert_eq!(
        place(
            &["column: 3 span 2", "column: span 9", "column: 7"],
            3,
            false
        ),
        "2x1+1+0 3x1+0+1 1x1+2+2"
    );
    assert_eq!(place(&["column: 9-10; row: 2"], 4, false), "2x1+2+1");
}

#[test]
fn fixed_cells_come_first_and_may_overlap() {
    let styles = ["", "row: 1", "row: 1; column: 1", "row: 1-2; column: 1"];
    assert_eq!(place(&styles, 3, false), "1x1+2+0 1x1+1+0 1x1+0+0 1x2+0+0");
}

#[test]
fn a_full_row_sends_a_cell_further_down() {
    assert_eq!(
        place(
            &["row: 2; column: span 2", "row: 2; column: 2", ""],
            3,
            false
        ),
        "2x1+0+2 1x1+1+1 1x1+0+0"
    );
}

#[test]
fn cells_with_a_row_leave_the_cursor_alone() {
    assert_eq!(
        place(&["row: 3", "", "row: 3", ""], 2, false),
        "1x1+0+2 1x1+0+0 1x1+1+2 1x1+1+0"
    );
}

#[test]
fn a_track_is_as_large_as_its_largest_demand() {
    let all = demands(&[(0, 1, 9, 9), (1, 1, 2, 8), (1, 1, 4, 5), (2, 1, 1, 3)]);
    assert_eq!(
        track_bounds(&tracks("3 auto 1fr auto"), &all, 1),
        (vec![3, 4, 1, 0], vec![3, 8, 3, 0])
    );
}

#[test]
fn a_span_levels_its_auto_tracks() {
    let all = demands(&[(0, 3, 12, 17), (0, 1, 5, 5)]);
    assert_eq!(
        track_bounds(&tracks("auto 2 auto"), &all, 1),
        (vec![5, 2, 3], vec![6, 2, 7])
    );
}

#[test]
fn a_span_with_fractions_enlarges_only_those() {
    let all = demands(&[(0, 3, 11, 14), (1, 1, 2, 2)]);
    assert_eq!(
        track_bounds(&tracks("auto 1fr 2fr"), &all, 0),
        (vec![0, 5, 6], vec![0, 6, 8])
    );
}

#[test]
fn spans_of_one_length_keep_their_order() {
    let columns = tracks("3*auto");
    assert_eq!(
        track_bounds(&columns, &demands(&[(0, 2, 4, 4), (1, 2, 8, 8)]), 0).0,
        [2, 4, 4]
    );
    assert_eq!(
        track_bounds(&columns, &demands(&[(1, 2, 8, 8), (0, 2, 4, 4)]), 0).0,
        [0, 4, 4]
    );
}

#[test]
fn the_most_sizes_start_from_the_least() {
    let all = demands(&[(0, 1, 0, 9), (0, 2, 8, 8)]);
    assert_eq!(
        track_bounds(&tracks("auto auto"), &all, 0),
        (vec![4, 4], vec![9, 4])
    );
}

#[test]
fn auto_tracks_grow_equally_up_to_their_most() {
    let (columns, all) = (
        tracks("auto 2 auto"),
        demands(&[(0, 1, 1, 4), (2, 1, 3, 12)]),
    );
    let sized = |space| size_tracks(&columns, &all, 1, space);
    assert_eq!(sized(Some(5)), [1, 2, 3]);
    assert_eq!(sized(Some(11)), [3, 2, 4]);
    assert_eq!(sized(Some(17)), [4, 2, 9]);
    assert_eq!(sized(Some(40)), [4, 2, 12]);
    assert_eq!(sized(None), [4, 2, 12]);
}

#[test]
fn fractions_share_what_the_other_tracks_leave() {
    let all = demands(&[(1, 1, 2, 5)]);
    assert_eq!(
        size_tracks(&tracks("1fr auto 3fr 4"), &all, 2, Some(27)),
        [3, 5, 9, 4]
    );
    assert_eq!(
        size_tracks(&tracks("1fr auto 3fr 4"), &all, 2, Some(14)),
        [0, 4, 0, 4]
    );
}

#[test]
fn a_fraction_keeps_its_least_size() {
    let (columns, all) = (tracks("1fr 1fr"), demands(&[(0, 1, 7, 30)]));
    assert_eq!(size_tracks(&columns, &all, 0, Some(20)), [10, 10]);
    assert_eq!(size_tracks(&columns, &all, 0, Some(10)), [7, 3]);
    assert_eq!(size_tracks(&columns, &all, 0, Some(4)), [7, 0]);
    assert_eq!(size_tracks(&columns, &all, 0, None), [30, 0]);
}
