//! Sorts constraints into colours, within which no two share a dynamic body, and cuts the colours into bundles.

use crate::base::memory::footprint;
use crate::base::simd::LANES;
use crate::dynamics::island::End;
use core::hint::select_unpredictable;
use core::num::NonZero;
use core::ops::Range;

const COLORS: usize = u64::BITS as usize;
/// Within a colour, constraints of a kind are kept together, so that a bundle's lanes do like amounts of work.
const KINDS: usize = 4;
/// For a constraint on a body that has used every colour. Each of these is a colour by itself.
const OVERFLOW: usize = COLORS * KINDS;

/// The earlier or the later colours.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Half {
    BetweenBodies,
    WithScenery,
}

#[derive(Default)]
pub(super) struct Coloring {
    /// For each slot, a bit for each colour that it is in.
    used: Vec<u64>,
    keys: Vec<u16>,
    /// The constraints, by colour and then by kind.
    order: Vec<u32>,
    /// Within `order`.
    bundles: Vec<Range<u32>>,
    /// Within `bundles`.
    colors: Vec<Range<usize>>,
    /// How many of them come before those of the scenery.
    between_bodies: usize,
}

footprint!(Coloring { used, keys, order, bundles, colors });

impl Coloring {
    /// Colours constraints, each given by its ends and a kind below 4, among `bodies` dynamic bodies.
    pub fn paint(&mut self, bodies: usize, constraints: impl Iterator<Item = ([End; 2], u8)>) {
        self.used.clear();
        self.used.resize(bodies + 1, 0);
        self.keys.clear();
        let (used, mut in_use) = (&mut self.used[..], 0);
        self.keys.extend(constraints.map(|(ends, kind)| {
            let color = choose(used, ends);
            in_use |= color.map_or(0, |color| 1 << color);
            color.map_or(OVERFLOW, |color| color * KINDS + usize::from(kind)) as u16
        }));
        let mut starts = [0; OVERFLOW + 1];
        self.keys.iter().for_each(|&key| starts[usize::from(key)] += 1);
        self.cut(&mut starts, in_use);
        self.order.resize(self.keys.len(), 0);
        let order = &mut self.order[..];
        for (constraint, &key) in (0..).zip(&self.keys) {
            let place = starts[usize::from(key)];
            (starts[usize::from(key)], order[place as usize]) = (place + 1, constraint);
        }
    }

    /// Turns the count of each key into its start, for the colours that have a bit `in_use`.
    fn cut(&mut self, counts: &mut [u32; OVERFLOW + 1], mut in_use: u64) {
        self.bundles.clear();
        self.colors.clear();
        let mut end = core::mem::take(&mut counts[OVERFLOW]);
        (0..end).for_each(|alone| self.add_color(alone..alone + 1));
        self.between_bodies = self.colors.len() + (in_use as u32).count_ones() as usize;
        while in_use != 0 {
            let (color, start) = (in_use.trailing_zeros() as usize, end);
            for count in &mut counts[color * KINDS..][..KINDS] {
                (*count, end) = (end, end + *count);
            }
            self.add_color(start..end);
            in_use &= in_use - 1;
        }
    }

    fn add_color(&mut self, Range { start, end }: Range<u32>) {
        let first = self.bundles.len();
        self.bundles.extend((start..end).step_by(LANES).map(|start| start..end.min(start + LANES as u32)));
        self.colors.push(first..self.bundles.len());
    }

    /// Whether any constraint is on the body in a slot.
    pub fn has(&self, slot: u32) -> bool {
        self.used.get(slot as usize).is_some_and(|&colors| colors != 0)
    }

    /// Each bundle's constraints.
    pub fn bundles(&self) -> impl ExactSizeIterator<Item = &[u32]> {
        self.bundles_from(0)
    }

    #[inline]
    pub fn bundles_from(&self, first: usize) -> impl ExactSizeIterator<Item = &[u32]> {
        self.bundles[first..].iter().map(|range| &self.order[range.start as usize..range.end as usize])
    }

    /// Each colour's bundles, in the order in which they are solved.
    pub fn colors(&self) -> &[Range<usize>] {
        &self.colors
    }

    pub fn colors_in(&self, half: Half) -> &[Range<usize>] {
        let (between_bodies, with_scenery) = self.colors.split_at(self.between_bodies);
        if half == Half::BetweenBodies { between_bodies } else { with_scenery }
    }
}

/// Constraints to bodies that cannot be pushed take the last colours, so that they have the last word.
#[inline(always)]
fn choose(used: &mut [u64], ends: [End; 2]) -> Option<usize> {
    let [a, b] = ends.map(|end| end.slot().unwrap_or(0) as usize);
    let (of_a, of_b) = (used[a], used[b]);
    let free = NonZero::new(!(of_a | of_b))?;
    let color = select_unpredictable((a == 0) | (b == 0), free.ilog2(), free.trailing_zeros());
    (used[a], used[b]) = (of_a | u64::from(a != 0) << color, of_b | u64::from(b != 0) << color);
    Some(color as usize)
}
