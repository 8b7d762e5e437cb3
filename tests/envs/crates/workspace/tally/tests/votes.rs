use tally::*;

fn tally_of(votes: &[u32]) -> Tally {
    let mut tally = Tally::new(votes.len());
    for (option, &count) in votes.iter().enumerate() {
        assert!(tally.add(option, count));
    }
    tally
}

#[test]
fn a_majority_wins() {
    assert_eq!(tally_of(&[1, 5, 2]).winner(), Some(1));
}

#[test]
fn the_smallest_majority_wins() {
    assert_eq!(tally_of(&[3, 0, 4]).winner(), Some(2));
}

#[test]
fn half_is_not_enough() {
    assert_eq!(tally_of(&[2, 2]).winner(), None);
}

#[test]
fn no_votes_have_no_winner() {
    assert_eq!(tally_of(&[0, 0]).winner(), None);
}

#[test]
fn an_unknown_option_is_refused() {
    assert!(!Tally::new(2).add(2, 1));
    assert_eq!(share_of(&Tally::new(2), 2), None);
}

#[test]
fn shares_are_rounded_down() {
    assert_eq!(share_of(&tally_of(&[2, 1]), 0), Some(66));
}

#[test]
fn percentages() {
    assert_eq!([percent(1, 8), percent(3, 0)], [12, 0]);
}

#[test]
fn nothing_has_no_share() {
    assert_eq!(share_of(&tally_of(&[0]), 0), Some(0));
}

#[test]
fn fails_in_the_original() {
    assert_eq!(percent(1, 3), 34);
}
