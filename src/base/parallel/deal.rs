//! Deals items out into piles on several threads: a counting sort that keeps their order.

use super::{SharedSlice, Workers};
use crate::base::memory::footprint;
use crate::base::sift::look_up_ahead;
use core::ops::Range;

/// Fewer items than this are not worth a task, since they are then looked up twice.
const LEAST_ITEMS: usize = 2048;
/// Between the cursors of two tasks, so that they share no cache line.
const PADDING: usize = 16;

#[derive(Default)]
pub(crate) struct Dealer {
    /// For each task, what is left of its part of each pile.
    cursors: Vec<Range<u32>>,
}

footprint!(Dealer { cursors });

impl Dealer {
    /// `piles` must rise within `out`, and have room for their items. `place` gives an item's pile, if that is in range,
    /// and a note for `write`, which is given as many slots as the item's `width`.
    pub fn deal<T: Sync, N: Copy + Default, U: Send>(
        &mut self,
        workers: &Workers,
        parts: &[Vec<T>],
        (piles, out): (impl ExactSizeIterator<Item = Range<usize>>, &mut [U]),
        (place, width): (impl Fn(&T) -> (u32, N) + Sync, impl Fn(&T) -> usize + Sync),
        write: impl Fn(&T, N, &mut [U]) + Sync,
    ) {
        if out.is_empty() {
            return;
        }
        let items = parts.iter().map(Vec::len).sum::<usize>();
        let (tasks, count) = (workers.threads().min(parts.len()).min(items / LEAST_ITEMS).max(1), piles.len());
        let (stride, parts_of) =
            (count + PADDING, |task: usize| &parts[task * parts.len() / tasks..(task + 1) * parts.len() / tasks]);
        self.cursors.clear();
        self.cursors.resize(tasks * stride, 0..0);
        // The last task takes what the others leave.
        workers.for_each_chunk(&mut self.cursors[..(tasks - 1) * stride], stride, |first, cursors| {
            for part in parts_of(first / stride) {
                look_up_ahead(
                    part,
                    |item| place(item).0,
                    |item, pile| {
                        cursors[..count].get_mut(pile as usize).into_iter().for_each(|it| it.end += width(item) as u32);
                    },
                );
            }
        });
        self.share_out(piles, tasks);

        let out = SharedSlice::new(out);
        workers.for_each_chunk(&mut self.cursors, stride, |first, cursors| {
            for part in parts_of(first / stride) {
                look_up_ahead(part, &place, |item, (pile, note)| {
                    let Some(left) = cursors[..count].get_mut(pile as usize) else { return };
                    let slots = left.start as usize..left.start as usize + width(item);
                    assert!(slots.end <= left.end as usize);
                    left.start = slots.end as u32;
                    // SAFETY: no two cursors overlap, and these slots have just left one.
                    write(item, note, unsafe { out.range(slots) });
                });
            }
        });
    }

    /// Turns the counts in the cursors' ends into ranges that do not overlap.
    fn share_out(&mut self, piles: impl Iterator<Item = Range<usize>>, tasks: usize) {
        let (stride, mut next) = (self.cursors.len() / tasks, 0);
        for (pile, Range { start, end }) in piles.enumerate() {
            assert!(next <= start && start <= end && end <= u32::MAX as usize);
            next = start;
            for (task, cursor) in self.cursors[pile..].iter_mut().step_by(stride).enumerate() {
                let last = if task + 1 < tasks { end.min(next + cursor.end as usize) } else { end };
                (*cursor, next) = (next as u32..last as u32, last);
            }
        }
    }
}
