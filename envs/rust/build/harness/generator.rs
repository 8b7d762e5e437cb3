//! Seeded random inputs, for the `input` and `large` functions of the families.

use std::ops::Range;

/// SplitMix64: a seed gives the same numbers on every machine and toolchain.
pub struct Gen(u64);

impl Gen {
    pub fn new(seed: u64) -> Self {
        Gen(seed)
    }

    fn below(&mut self, bound: u64) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        (mixed ^ (mixed >> 31)) % bound
    }

    pub fn int(&mut self, range: Range<i64>) -> i64 {
        range.start + self.below((range.end - range.start) as u64) as i64
    }

    pub fn size(&mut self, range: Range<usize>) -> usize {
        range.start + self.below((range.end - range.start) as u64) as usize
    }

    pub fn one_in(&mut self, odds: u64) -> bool {
        self.below(odds) == 0
    }

    /// Picks one of the options, which are separated by `|`.
    pub fn pick(&mut self, options: &str) -> String {
        let options: Vec<&str> = options.split('|').collect();
        options[self.size(0..options.len())].to_string()
    }

    pub fn list<T>(&mut self, length: Range<usize>, mut item: impl FnMut(&mut Gen) -> T) -> Vec<T> {
        let mut items = Vec::new();
        for _ in 0..self.size(length) {
            items.push(item(self));
        }
        items
    }

    pub fn ints(&mut self, length: Range<usize>, range: Range<i64>) -> Vec<i64> {
        self.list(length, |g| g.int(range.clone()))
    }

    pub fn text(&mut self, length: Range<usize>, alphabet: &str) -> String {
        let letters: Vec<char> = alphabet.chars().collect();
        self.list(length, |g| letters[g.size(0..letters.len())]).into_iter().collect()
    }

    pub fn words(&mut self, count: Range<usize>, length: Range<usize>, alphabet: &str) -> Vec<String> {
        self.list(count, |g| g.text(length.clone(), alphabet))
    }

    pub fn picks(&mut self, count: Range<usize>, options: &str) -> Vec<String> {
        self.list(count, |g| g.pick(options))
    }
}
