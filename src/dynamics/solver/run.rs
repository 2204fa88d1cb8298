//! Bundles with their rows, and the runs of them that threads take.

use super::context::SolveContext;
use crate::base::parallel::SharedSlice;
use core::ops::Range;

/// A bundle whose rows follow those of the bundle before it.
pub(super) trait HasRows: Send {
    type Row: Send;
    /// Bundles in one task: a few microseconds of work.
    const CHUNK: usize;
    fn rows(&self) -> &Range<u32>;
}

/// Some consecutive bundles with their rows.
pub(super) struct Run<'a, B: HasRows> {
    pub bundles: &'a mut [B],
    rows: &'a mut [B::Row],
}

impl<'a, B: HasRows> Run<'a, B> {
    #[inline(always)]
    pub fn next(&mut self) -> Option<(&'a mut B, &'a mut [B::Row])> {
        let bundle = self.bundles.split_off_first_mut()?;
        let rows = self.rows.split_off_mut(..bundle.rows().len())?;
        Some((bundle, rows))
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
    let (bundles, rows) = (SharedSlice::new(bundles), SharedSlice::new(rows));
    let run = |range: Range<usize>| {
        // SAFETY: ranges do not overlap, and neither do their bundles' rows.
        job(unsafe {
            let bundles = bundles.range(range);
            let span = bundles[0].rows().start as usize..bundles[bundles.len() - 1].rows().end as usize;
            Run { bundles, rows: rows.range(span) }
        });
    };
    if workers.threads() == 1 {
        run(all);
    } else if writes {
        colors.iter().for_each(|color| workers.for_each_range(color.clone(), B::CHUNK, run));
    } else {
        workers.for_each_range(all, B::CHUNK, run);
    }
}
