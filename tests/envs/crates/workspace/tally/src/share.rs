use crate::Tally;

/// Returns `part` in percent of `whole`, rounded down. Of nothing, it is 0.
pub fn percent(part: u32, whole: u32) -> u32 {
    if whole == 0 {
        return 0;
    }
    part * scale::FULL / whole
}

/// Returns an option's percentage of all votes, or `None` if there is no such option.
pub fn share_of(tally: &Tally, option: usize) -> Option<u32> {
    Some(percent(tally.count(option)?, tally.total))
}
