//! Bundles with their rows, and the runs of them that threads take.

use super::color::Coloring;
use super::context::SolveContext;
use super::records::{SharedRecords, Slots};
use crate::base::parallel::{SharedSlice, Workers, first_n};
use crate::base::simd::{LANES, prefetch_bytes};
use crate::dynamics::island::End;
use core::ops::Range;
use core::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// Bundles that take fewer bytes than this stay in a core's own cache from pass to pass.
const CACHED_BYTES: usize = 512 << 10;

/// A bundle whose rows follow those of the bundle before it.
pub(super) trait HasRows: Send {
    type Row: Send;
    /// The most bundles in one task: a microsecond or two of work.
    const CHUNK: usize;
    fn rows(&self) -> &Range<u32>;
    fn rows_mut(&mut self) -> &mut Range<u32>;
    fn slots(&self) -> &[Slots; 2];
    fn slots_mut(&mut self) -> &mut [Slots; 2];
}

/// Gives each coloured constraint a lane, and each bundle its rows. Returns how many rows there are.
///
/// `fill` is given a bundle's constraints, and returns its count of rows. `slot_of` is asked only about kinematic ends.
pub(super) fn fill_bundles<B: HasRows + Default>(
    (bundles, coloring): (&mut Vec<B>, &Coloring),
    workers: &Workers,
    (ends_of, mut slot_of): (impl Fn(u32) -> [End; 2] + Sync, impl FnMut(End) -> u32),
    fill: impl Fn(&mut B, &[u32]) -> u32 + Sync,
) -> usize {
    let (bundles, has_kinematic) = (first_n(bundles, coloring.bundles().len()), AtomicBool::new(false));
    workers.for_each_chunk(bundles, 8 * B::CHUNK, |first, bundles| {
        let mut is_kinematic = false;
        for (bundle, members) in bundles.iter_mut().zip(coloring.bundles_from(first)) {
            let mut slots = [[0; LANES]; 2];
            for (lane, &member) in members.iter().enumerate().take(LANES) {
                let [a, b] = ends_of(member);
                (slots[0][lane], slots[1][lane]) = (a.slot().unwrap_or(0), b.slot().unwrap_or(0));
                is_kinematic |= a.is_kinematic() | b.is_kinematic();
            }
            *bundle.slots_mut() = slots;
            *bundle.rows_mut() = 0..fill(bundle, members);
        }
        if is_kinematic {
            has_kinematic.store(true, Relaxed);
        }
    });
    if has_kinematic.into_inner() {
        for (bundle, members) in bundles.iter_mut().zip(coloring.bundles()) {
            for (lane, &member) in members.iter().enumerate() {
                for (side, end) in ends_of(member).into_iter().enumerate().filter(|(_, end)| end.is_kinematic()) {
                    bundle.slots_mut()[side][lane] = slot_of(end);
                }
            }
        }
    }
    bundles.iter_mut().map(B::rows_mut).fold(0, |start, rows| {
        *rows = start..start + rows.end;
        rows.end
    }) as usize
}

/// Some consecutive bundles with their rows.
pub(super) struct Run<'a, B: HasRows> {
    pub bundles: &'a mut [B],
    rows: &'a mut [B::Row],
    is_cached: bool,
}

impl<'a, B: HasRows> Run<'a, B> {
    #[inline(always)]
    pub fn next(&mut self) -> Option<(&'a mut B, &'a mut [B::Row])> {
        let bundle = self.bundles.split_off_first_mut()?;
        let rows = self.rows.split_off_mut(..bundle.rows().len())?;
        Some((bundle, rows))
    }

    /// Asks for the next bundle's bodies, and for the first `bytes` of the bundle after, with as many rows.
    #[inline(always)]
    pub fn prefetch(&self, bytes: usize, bodies: &SharedRecords) {
        if let [next, later, ..] = &self.bundles[..]
            && !self.is_cached
        {
            next.slots().as_flattened().iter().for_each(|&slot| bodies.prefetch(slot));
            prefetch_bytes(later, bytes);
            let (rows, count) = (self.rows.as_ptr(), next.rows().len());
            (count..2 * count).for_each(|row| prefetch_bytes(rows.wrapping_add(row), size_of::<B::Row>()));
        }
    }
}

/// What a pass returns: nothing, or whether it found what it looks for.
pub(super) trait Finding {
    fn is_found(&self) -> bool;
}

impl Finding for () {
    #[inline(always)]
    fn is_found(&self) -> bool {
        false
    }
}

impl Finding for bool {
    #[inline(always)]
    fn is_found(&self) -> bool {
        *self
    }
}

/// Runs `job` on every bundle of `colors`: colour by colour if it `writes` to bodies, and otherwise all at once.
pub(super) fn for_each_run<B: HasRows>(
    (bundles, rows): (&mut [B], &mut [B::Row]),
    colors: &[Range<usize>],
    SolveContext { workers, .. }: &SolveContext,
    writes: bool,
    job: impl Fn(Run<B>) + Sync,
) {
    let Some(all) = colors.first().zip(colors.last()).map(|(first, last)| first.start..last.end) else { return };
    let is_cached = all.end * size_of::<B>() < CACHED_BYTES;
    let (bundles, rows) = (SharedSlice::new(bundles), SharedSlice::new(rows));
    let run = |range: Range<usize>| {
        // SAFETY: ranges do not overlap, and neither do their bundles' rows.
        job(unsafe {
            let bundles = bundles.range(range);
            let span = bundles[0].rows().start as usize..bundles[bundles.len() - 1].rows().end as usize;
            Run { bundles, rows: rows.range(span), is_cached }
        });
    };
    if workers.threads() == 1 {
        return run(all);
    }
    for color in if writes { colors } else { core::slice::from_ref(&all) } {
        // Every thread waits for the last, so each gets as many runs, and they are of one length.
        let runs = color.len().div_ceil(B::CHUNK).next_multiple_of(workers.threads());
        workers.for_each_range(color.clone(), color.len().div_ceil(runs).max(B::CHUNK / 2), run);
    }
}
