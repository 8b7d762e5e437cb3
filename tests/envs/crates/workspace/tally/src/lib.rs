//! Counts votes.

mod share;

pub use share::{percent, share_of};

pub const NAME: &str = named::name_of!(tally);

/// The votes for each of some options.
#[derive(Debug, Clone, PartialEq)]
pub struct Tally {
    votes: Vec<u32>,
    total: u32,
}

impl Tally {
    /// Makes a tally of this many options, with no votes.
    pub fn new(options: usize) -> Self {
        Tally { votes: vec![0; options], total: 0 }
    }

    /// Adds votes to an option, and tells whether that option exists.
    ///
    /// ```
    /// let mut tally = tally::Tally::new(2);
    /// assert!(tally.add(1, 3));
    /// assert_eq!(tally.count(1), Some(3));
    /// ```
    pub fn add(&mut self, option: usize, votes: u32) -> bool {
        if option >= self.votes.len() {
            return false;
        }
        self.votes[option] += votes;
        self.total += votes;
        true
    }

    /// Returns an option's votes, or `None` if there is no such option.
    pub fn count(&self, option: usize) -> Option<u32> {
        self.votes.get(option).copied()
    }

    /// Returns the option that has more than half of all votes, if any has.
    pub fn winner(&self) -> Option<usize> {
        self.votes.iter().position(|&votes| votes * 2 > self.total)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_total_grows() {
        let mut tally = Tally::new(2);
        tally.add(0, 2);
        tally.add(1, 3);
        assert_eq!(tally.total, 5);
    }

    #[test]
    fn the_build_script_and_the_macro_ran() {
        assert!(scale::WAS_CONFINED);
        assert_eq!(NAME, "tally");
    }

    #[test]
    fn needs_a_missing_crate() {
        assert!(absent::check());
    }
}
