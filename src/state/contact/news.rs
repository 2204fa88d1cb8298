//! What the threads that collide pairs leave for the one that steps. They sort it out, so that it looks at few pairs.

use super::{Contact, ContactHeader, FastPair, PairFlags};
use crate::base::memory::footprint;
use crate::base::parallel::Window;
use crate::base::sift::{WORD, bits_where, extend_by_bits, places_of};
use crate::state::body::Bodies;

/// Why a pair that had expired needs more than new manifolds.
#[derive(Clone, Copy)]
pub(crate) enum PairNews {
    /// Its boxes no longer overlap.
    Parted,
    /// A convex shape may work its way through a mesh unseen.
    MaySink,
    /// It has manifolds for the host to modify.
    Modified,
    /// It pushes, and has a dynamic body that sleeps.
    Disturbs,
}

/// That of up to [`WORD`] pairs.
#[derive(Default)]
pub(super) struct ChunkNews {
    /// For each kind of [`PairNews`], a bit for each pair.
    pub pairs: [u64; 4],
    /// Each pair that pushes against the scenery, with its dynamic collider.
    pub standing: Vec<(u32, u32)>,
    /// By rising index.
    pub fast: Vec<FastPair>,
    /// Whether any of those has a dynamic body that sleeps.
    pub nears_sleeper: bool,
}

footprint!(ChunkNews { standing, fast });

impl ChunkNews {
    /// Takes in what their new headers tell of some pairs. `near` has a bit for each that has not parted.
    #[inline(always)]
    pub fn sort_out(
        &mut self,
        own: &[u32],
        (contacts, headers): (&Window<Contact>, &Window<ContactHeader>),
        near: u64,
        bodies: &Bodies,
    ) {
        let [mut modified, mut disturbing, mut standing] = [0; 3];
        for place in places_of(near & bits_where(own, |&pair| headers[pair].manifolds > 0)) {
            let header = &headers[own[place]];
            modified |= u64::from(header.flags.contains(PairFlags::MODIFY)) << place;
            disturbing |= u64::from(header.pushes() & header.has_sleeper(bodies)) << place;
            standing |= u64::from(header.standing_side().is_some()) << place;
        }
        self.pairs[PairNews::Parted as usize] = !near & bits_where(own, |_| true);
        self.pairs[PairNews::Modified as usize] = modified;
        self.pairs[PairNews::Disturbs as usize] = disturbing;
        self.standing.clear();
        self.standing.reserve(WORD);
        extend_by_bits(&mut self.standing, standing, |place| {
            (own[place], contacts[own[place]].colliders[headers[own[place]].standing_side().unwrap_or(0)])
        });
    }
}

#[derive(Clone, Copy)]
pub(crate) struct News<'a> {
    expired: &'a [u32],
    chunks: &'a [ChunkNews],
}

impl<'a> News<'a> {
    pub(super) fn new(expired: &'a [u32], chunks: &'a [ChunkNews]) -> Self {
        Self { expired, chunks: &chunks[..expired.len().div_ceil(WORD)] }
    }

    /// By rising index.
    pub fn of(self, kind: PairNews) -> impl Iterator<Item = u32> + Clone {
        let chunks = self.expired.chunks(WORD).zip(self.chunks);
        chunks.flat_map(move |(pairs, news)| places_of(news.pairs[kind as usize]).map(|place| pairs[place]))
    }

    /// Each pair that pushes against the scenery, with its dynamic collider.
    pub fn standing(self) -> impl Iterator<Item = (u32, u32)> {
        self.chunks.iter().flat_map(|news| &news.standing).copied()
    }

    /// Every fast pair has a number below this.
    pub fn fast_end(self) -> usize {
        self.chunks.len() * WORD
    }

    /// The fast pairs with their numbers, from one multiple of [`WORD`] up to another.
    pub fn fast_within(self, numbers: core::ops::Range<usize>) -> impl Iterator<Item = (u32, &'a FastPair)> {
        let chunks = numbers.start / WORD..self.chunks.len().min(numbers.end / WORD);
        chunks.flat_map(move |chunk| ((chunk * WORD) as u32..).zip(&self.chunks[chunk].fast))
    }

    #[inline(always)]
    pub fn fast(self, number: u32) -> &'a FastPair {
        &self.chunks[number as usize / WORD].fast[number as usize % WORD]
    }

    /// The numbers of some fast pairs, among which are all that have a dynamic body that sleeps.
    pub fn near_sleepers(self) -> impl Iterator<Item = u32> {
        let chunks = (0..).step_by(WORD).zip(self.chunks).filter(|(_, news)| news.nears_sleeper);
        chunks.flat_map(|(first, news)| first..first + news.fast.len() as u32)
    }
}
