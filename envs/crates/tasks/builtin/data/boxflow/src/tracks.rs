//! Sizing the columns or the rows of a grid.

use std::ops::Range;

use crate::{
    apportion, apportion_capped, level_up, resolve_flex, total_with_gaps, FlexItem, Limits,
};

/// A column or a row.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Track {
    /// This many cells, whatever is in it.
    Fixed(usize),
    /// As large as its content.
    Auto,
    /// A share of the space that the others leave, by this weight, which is above 0.
    Fraction(usize),
}

impl Track {
    /// Returns the weight of a fraction, and 0 for any other track.
    fn fraction(self) -> usize {
        match self {
            Track::Fraction(weight) => weight,
            _ => 0,
        }
    }
}

/// The room that one child needs of some neighbouring tracks, with the gaps between.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Demand {
    /// The indices of the tracks. There is at least one, and all of them exist.
    pub tracks: Range<usize>,
    pub min: usize,
    pub max: usize,
}

/// Enlarges `sizes`, which has an entry for each of `tracks`, so that together with
/// the gaps between them they reach `need`. If any of the tracks is a fraction, the
/// shortfall is apportioned among the fractions by weight and added. Otherwise the
/// auto tracks take it, by [`level_up`]. Fixed tracks never grow, and none shrinks.
fn enlarge(tracks: &[Track], sizes: &mut [usize], need: usize, gap: usize) {
    let shortfall = need.saturating_sub(total_with_gaps(sizes, gap));
    let weights: Vec<usize> = tracks.iter().map(|track| track.fraction()).collect();
    if weights.iter().any(|&weight| weight > 0) {
        for (size, part) in sizes.iter_mut().zip(apportion(shortfall, &weights)) {
            *size += part;
        }
        return;
    }
    let autos: Vec<usize> = (0..tracks.len())
        .filter(|&index| tracks[index] == Track::Auto)
        .collect();
    let before: Vec<usize> = autos.iter().map(|&index| sizes[index]).collect();
    for (index, size) in autos.into_iter().zip(level_up(&before, shortfall)) {
        sizes[index] = size;
    }
}

/// Returns the least size of each track, and then the most that each can use.
///
/// For the least sizes, a fixed track starts at its size and the others at 0. Each
/// demand then enlarges its tracks to its `min`: those that cover fewer tracks first,
/// and otherwise in the given order. The most sizes start from the finished least
/// ones, and are enlarged to each `max` in that same order.
pub fn track_bounds(tracks: &[Track], demands: &[Demand], gap: usize) -> (Vec<usize>, Vec<usize>) {
    let mut ordered = demands.to_vec();
    ordered.sort_by_key(|demand| demand.tracks.len());
    let meet = |mut sizes: Vec<usize>, need: fn(&Demand) -> usize| {
        for demand in &ordered {
            let span = demand.tracks.clone();
            enlarge(&tracks[span.clone()], &mut sizes[span], need(demand), gap);
        }
        sizes
    };
    let start = tracks.iter().map(|track| match track {
        Track::Fixed(size) => *size,
        _ => 0,
    });
    let least = meet(start.collect(), |demand| demand.min);
    let most = meet(least.clone(), |demand| demand.max);
    (least, most)
}

/// Returns the `least` sizes, with `free` cells shared among the auto tracks by
/// [`apportion_capped`]. Each has weight 1, even if it can't grow, and its cap is what
/// it lacks of its `most`.
fn grow_autos(tracks: &[Track], least: &[usize], most: &[usize], free: usize) -> Vec<usize> {
    let weights: Vec<usize> = tracks
        .iter()
        .map(|&track| usize::from(track == Track::Auto))
        .collect();
    let caps: Vec<usize> = most
        .iter()
        .zip(least)
        .map(|(most, least)| most - least)
        .collect();
    apportion_capped(free, &weights, &caps)
        .iter()
        .zip(least)
        .map(|(part, least)| least + part)
        .collect()
}

/// Returns the size of each track. With no `space`, that is the most it can use.
///
/// Otherwise the tracks start at their least sizes, and the auto tracks grow into what
/// these and the gaps leave of `space`. The fractions then share all that the other
/// tracks and the gaps leave, by [`resolve_flex`]: each grows from a base of 0 by its
/// weight, with its least size as its minimum and no maximum. So the tracks may
/// overflow the space, and without a fraction they may not fill it.
pub fn size_tracks(
    tracks: &[Track],
    demands: &[Demand],
    gap: usize,
    space: Option<usize>,
) -> Vec<usize> {
    let (least, most) = track_bounds(tracks, demands, gap);
    let Some(space) = space else {
        return most;
    };
    let free = space.saturating_sub(total_with_gaps(&least, gap));
    // A track that doesn't grow is held at its size by its minimum.
    let items: Vec<FlexItem> = grow_autos(tracks, &least, &most, free)
        .into_iter()
        .zip(tracks)
        .map(|(min, track)| FlexItem {
            base: 0,
            limits: Limits { min, max: None },
            grow: track.fraction(),
            shrink: 0,
        })
        .collect();
    resolve_flex(&items, least.iter().sum::<usize>() + free)
}
