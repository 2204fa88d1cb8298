//! The table of worlds, and the rule that lets many calls read one or a single call write it.

use super::status::{KeelStatus, boundary};
use super::types::KeelWorld;
use crate::base::error::{Error, ErrorKind, Result};
use crate::world::World;
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use core::sync::atomic::{AtomicPtr, AtomicU64};

const INDEX_BITS: u32 = 12;
const MAX_WORLDS: usize = 1 << INDEX_BITS;
/// A handle is this mark, a generation and a slot. The mark is a kind that no handle within a world has.
const MARK: u64 = 15 << 44;

// A slot's state has its generation in the high half, and these in the low half.
const LIVE: u64 = 1 << 31;
const WRITER: u64 = 1 << 30;
const BROKEN: u64 = 1 << 29;
const READERS: u64 = BROKEN - 1;

/// One exchange on `state` checks a handle and takes the world, so a call never waits and never races a destroy.
#[repr(align(64))]
struct WorldSlot {
    state: AtomicU64,
    world: AtomicPtr<World>,
}

static SLOTS: [WorldSlot; MAX_WORLDS] =
    [const { WorldSlot { state: AtomicU64::new(0), world: AtomicPtr::new(core::ptr::null_mut()) } }; MAX_WORLDS];

fn handle_of(state: u64, index: usize) -> KeelWorld {
    MARK | state >> 32 << INDEX_BITS | index as u64
}

pub(super) fn register(world: World) -> Result<KeelWorld> {
    for (index, slot) in SLOTS.iter().enumerate() {
        if let Ok(free) =
            slot.state.fetch_update(Acquire, Relaxed, |state| (state as u32 == 0).then_some(state | WRITER))
        {
            slot.world.store(Box::into_raw(Box::new(world)), Relaxed);
            slot.state.store(free | LIVE, Release);
            return Ok(handle_of(free, index));
        }
    }
    Err(Error::new(ErrorKind::LimitExceeded, format!("{MAX_WORLDS} worlds exist, which is the limit")))
}

pub(super) fn unregister(handle: KeelWorld) -> Result<()> {
    let hold = Hold::take(handle, WRITER, WRITER | READERS)?;
    // SAFETY: the pointer came from a box, and the writer's hold keeps every other call away from it.
    let world = unsafe { Box::from_raw(hold.slot.world.load(Relaxed)) };
    let next_generation = (hold.slot.state.load(Relaxed) | u64::from(u32::MAX)).wrapping_add(1);
    hold.slot.state.store(next_generation, Release);
    core::mem::forget(hold);
    drop(world);
    Ok(())
}

/// A reader's or the writer's share of a slot.
struct Hold {
    slot: &'static WorldSlot,
    share: u64,
}

impl Hold {
    #[inline]
    fn take(handle: KeelWorld, share: u64, conflicts: u64) -> Result<Self> {
        let index = handle as usize % MAX_WORLDS;
        let is_named = |state: u64| state & LIVE != 0 && handle_of(state, index) == handle;
        let taken = |state: u64| (is_named(state) && state & conflicts == 0).then_some(state + share);
        match SLOTS[index].state.fetch_update(Acquire, Relaxed, taken) {
            Ok(_) => Ok(Self { slot: &SLOTS[index], share }),
            Err(state) => Err(refusal(handle, is_named(state).then_some(state & conflicts))),
        }
    }
}

impl Drop for Hold {
    #[inline]
    fn drop(&mut self) {
        if self.share == WRITER && std::thread::panicking() {
            self.slot.state.fetch_or(BROKEN, Relaxed);
        }
        self.slot.state.fetch_sub(self.share, Release);
    }
}

#[cold]
fn refusal(handle: KeelWorld, conflicts: Option<u64>) -> Error {
    let (kind, cause) = match conflicts {
        None if handle == 0 => (ErrorKind::InvalidHandle, "is null"),
        None => (ErrorKind::InvalidHandle, "has been destroyed, or is a handle of another kind"),
        Some(state) if state & BROKEN != 0 => {
            (ErrorKind::Internal, "has met a fault in Keel, and can only be destroyed")
        }
        Some(state) if state & WRITER != 0 => (ErrorKind::Busy, "is being stepped or changed by another call"),
        Some(_) => (ErrorKind::Busy, "is being read by another call, so it cannot be changed now"),
    };
    Error::new(kind, format!("world {handle:#x} {cause}"))
}

/// The body of every function that only reads a world.
#[inline]
pub(super) fn reading(handle: KeelWorld, body: impl FnOnce(&World) -> Result<()>) -> KeelStatus {
    boundary(|| {
        let hold = Hold::take(handle, 1, WRITER | BROKEN)?;
        // SAFETY: a live slot points to a world, and the hold keeps writers out.
        body(unsafe { &*hold.slot.world.load(Relaxed) })
    })
}

/// The body of every function that changes a world.
#[inline]
pub(super) fn writing(handle: KeelWorld, body: impl FnOnce(&mut World) -> Result<()>) -> KeelStatus {
    boundary(|| {
        let hold = Hold::take(handle, WRITER, WRITER | READERS | BROKEN)?;
        // SAFETY: a live slot points to a world, and the hold keeps every other call out.
        body(unsafe { &mut *hold.slot.world.load(Relaxed) })
    })
}

/// Checks every item of a batch, and only then applies each, so that a refused batch changes nothing.
#[inline]
pub(super) fn all_or_nothing(
    world: &mut World,
    (name, count): (&str, usize),
    check: impl Fn(&World, usize) -> Result<()>,
    mut apply: impl FnMut(&mut World, usize) -> Result<()>,
) -> Result<()> {
    (0..count).try_for_each(|index| check(world, index).map_err(|error| error.at(name, index)))?;
    (0..count).try_for_each(|index| apply(world, index))
}

/// Refuses a batch that would destroy something twice.
pub(super) fn distinct(name: &str, handles: super::memory::Input<u64>) -> Result<()> {
    let mut sorted = handles.collect(name, Ok)?;
    sorted.sort_unstable();
    let Some(&[twice, _]) = sorted.windows(2).find(|pair| pair[0] == pair[1]) else { return Ok(()) };
    let index = handles.iter().enumerate().filter(|item| item.1 == twice).nth(1).map_or(0, |item| item.0);
    Err(Error::new(ErrorKind::InvalidHandle, format!("{twice:#x} is listed twice")).at(name, index))
}
