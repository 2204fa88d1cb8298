//! Loops that keep a processor's loads flowing.
//!
//! A branch on what is unpredictable wastes the work after it. A store whose address comes late is no better: virtual
//! machines often hold back every later load until that is known, to guard against speculative store bypass. So items are
//! first judged or looked up in a batch, which needs neither, and only then acted on.

/// How many items one word of bits covers.
pub(crate) const WORD: usize = u64::BITS as usize;

/// A bit for each of up to [`WORD`] items that passes the test.
#[inline(always)]
pub(crate) fn bits_where<T>(items: impl IntoIterator<Item = T>, mut test: impl FnMut(T) -> bool) -> u64 {
    (0..).zip(items).fold(0, |bits, (place, item): (u32, T)| bits | u64::from(test(item)) << place)
}

/// The places of the set bits, lowest first.
#[inline(always)]
pub(crate) fn places_of(mut bits: u64) -> impl Iterator<Item = usize> + Clone {
    core::iter::from_fn(move || {
        let place = (bits != 0).then_some(bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        place
    })
}

/// Adds an item for each set bit.
#[inline(always)]
pub(crate) fn extend_by_bits<T>(list: &mut Vec<T>, mut bits: u64, mut item: impl FnMut(usize) -> T) {
    // A range has a trusted length, so the list's own stays in a register.
    list.extend((0..bits.count_ones()).map(move |_| {
        let place = bits.trailing_zeros() as usize;
        bits &= bits.wrapping_sub(1);
        item(place)
    }));
}

/// Calls `act` with each item and what `find` makes of it. `find` runs some items ahead.
#[inline(always)]
pub(crate) fn look_up_ahead<T, U: Copy + Default>(items: &[T], find: impl Fn(&T) -> U, mut act: impl FnMut(&T, U)) {
    let mut found = [U::default(); 32];
    for batch in items.chunks(found.len()) {
        found.iter_mut().zip(batch).for_each(|(found, item)| *found = find(item));
        batch.iter().zip(&found).for_each(|(item, &found)| act(item, found));
    }
}
