//! What tells one world's handles from another's.
//!
//! A handle's 64 bits are, from the lowest: 24 of index, 20 of generation, 4 of kind and 16 of *tag*. No two live
//! worlds share a tag. One that is given a used tag counts its generations from past those of the worlds before it, so
//! their handles stay dead too.

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::parallel::lock;
use core::sync::atomic::AtomicU16;
use core::sync::atomic::Ordering::Relaxed;
use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

pub(super) const INDEX_BITS: u32 = 24;
pub(super) const GENERATIONS: u32 = 1 << 20;
pub(super) const KIND_SHIFT: u32 = INDEX_BITS + GENERATIONS.ilog2();
pub(super) const TAG_SHIFT: u32 = KIND_SHIFT + 4;
/// A world's first generation is a whole number of these, so the lowest bits of a handle's are alike in every world.
pub(super) const ERA: u32 = 256;

/// The last tag given out, and those in use.
static TAGS: Mutex<(u16, BTreeSet<u16>)> = Mutex::new((0, BTreeSet::new()));
/// For each tag, the era in which its world began, and that in which the next may.
static ERAS: [[AtomicU16; 2]; 1 << 16] = [const { [const { AtomicU16::new(0) }; 2] }; 1 << 16];

/// A freed tag is the last to be used again. Zero is no world's: it marks stored handles.
#[derive(Clone, Debug)]
pub(crate) struct WorldTag(Arc<Claim>);

#[derive(Debug)]
struct Claim(u16);

impl WorldTag {
    pub fn new() -> Result<Self> {
        let (last, used) = &mut *lock(&TAGS);
        let mut later = (0..=u16::MAX).map(|i| last.wrapping_add(1).wrapping_add(i));
        let free = later.find(|&tag| tag != 0 && used.insert(tag));
        *last = free.ok_or_else(|| Error::new(ErrorKind::LimitExceeded, "65535 worlds exist, which is the limit"))?;
        let [first, next] = &ERAS[usize::from(*last)];
        // Half of the generations are kept for the world itself.
        let era = Some(next.load(Relaxed)).filter(|&era| u32::from(era) * ERA < GENERATIONS / 2).unwrap_or(0);
        first.store(era, Relaxed);
        next.store(era + 1, Relaxed);
        Ok(Self(Arc::new(Claim(*last))))
    }

    pub fn value(&self) -> u16 {
        self.0.0
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        let (_, used) = &mut *lock(&TAGS);
        used.remove(&self.0);
        if used.is_empty() {
            // Frees the set's last node, so that unloading the library leaks nothing.
            *used = BTreeSet::new();
        }
    }
}

pub(super) fn first_generation(tag: u16) -> u32 {
    u32::from(ERAS[usize::from(tag)][0].load(Relaxed)) * ERA
}

/// Keeps later worlds with this tag past a generation, counted from its world's first.
pub(super) fn use_up(tag: u16, generation: u32) {
    ERAS[usize::from(tag)][1].fetch_max(((first_generation(tag) + generation) / ERA + 1) as u16, Relaxed);
}

pub(super) fn generation_of(bits: u64) -> u32 {
    (bits >> INDEX_BITS) as u32 % GENERATIONS
}

/// The bits of a stored handle, or of a live world's, as they are in the world with this tag.
pub(crate) fn with_tag(bits: u64, tag: u16) -> u64 {
    let own = generation_of(bits).wrapping_sub(first_generation((bits >> TAG_SHIFT) as u16));
    let generation = own.wrapping_add(first_generation(tag)) % GENERATIONS;
    let slot = bits & (15 << KIND_SHIFT | ((1 << INDEX_BITS) - 1));
    if slot == 0 { 0 } else { slot | u64::from(generation) << INDEX_BITS | u64::from(tag) << TAG_SHIFT }
}
