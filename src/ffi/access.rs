//! The table of worlds, and the rules by which calls on several threads share one.
//!
//! Many calls may read a world, or one may write it. A writer keeps new readers out, and waits for the others to
//! finish. A world that is *shared* also has a view, which each step brings up to date and then lets queries read.
//!
//! A call from a callback never waits, since the call that it would wait for may be the one that it is in.

use super::status::{KeelStatus, boundary};
use super::types::KeelWorld;
use crate::base::error::{Error, ErrorKind, Result};
use crate::world::{View, World};
use core::cell::Cell;
use core::ptr::null_mut;
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release, SeqCst};
use core::sync::atomic::{AtomicPtr, AtomicU32, AtomicU64};
use core::time::Duration;

const INDEX_BITS: u32 = 12;
const MAX_WORLDS: usize = 1 << INDEX_BITS;
/// A handle is this mark, a generation and a slot. The mark is a kind that no handle within a world has.
const MARK: u64 = 15 << 44;

// A slot's state has its generation in the high half, and these in the low half.
const LIVE: u64 = 1 << 31;
const BROKEN: u64 = 1 << 30;
const SHARED: u64 = 1 << 29;
/// A writer has its turn; it has shut out new readers; the last reader has left; and queries go to the view.
const CLAIMED: u64 = 1 << 28;
const CLOSED: u64 = 1 << 27;
const ENTERED: u64 = 1 << 26;
const DIVERTED: u64 = 1 << 25;
const WRITER: u64 = CLAIMED | CLOSED | ENTERED | DIVERTED;
const READERS: u64 = DIVERTED - 1;

/// A wait spins this many times, and then naps. Yielding would give a thread that never pauses a whole time slice.
const SPINS: u32 = 1024;
const NAP: Duration = Duration::from_micros(50);

/// One exchange on `state` checks a handle and takes the world, so a call never races a destroy.
#[repr(align(64))]
struct WorldSlot {
    state: AtomicU64,
    world: AtomicPtr<World>,
    view: AtomicPtr<View>,
    viewers: AtomicU32,
    /// Readers that wait for an edit. They go before the next writer.
    queued: AtomicU32,
}

static SLOTS: [WorldSlot; MAX_WORLDS] = [const {
    let (world, view) = (AtomicPtr::new(null_mut()), AtomicPtr::new(null_mut()));
    WorldSlot { state: AtomicU64::new(0), world, view, viewers: AtomicU32::new(0), queued: AtomicU32::new(0) }
}; MAX_WORLDS];

thread_local!(static IS_IN_CALLBACK: Cell<bool> = const { Cell::new(false) });

/// Every call to the host that may call back goes through this.
#[inline]
pub(super) fn call_host<R>(callback: impl FnOnce() -> R) -> R {
    let outer = IS_IN_CALLBACK.replace(true);
    let result = callback();
    IS_IN_CALLBACK.set(outer);
    result
}

/// Returns false at once if that would take waiting in a callback.
fn wait_until(mut condition: impl FnMut() -> bool) -> bool {
    let mut tries = 0;
    while !condition() {
        match tries {
            0 if IS_IN_CALLBACK.get() => return false,
            0..SPINS => core::hint::spin_loop(),
            _ => std::thread::sleep(NAP),
        }
        tries = SPINS.min(tries + 1);
    }
    true
}

fn handle_of(state: u64, index: usize) -> KeelWorld {
    MARK | state >> 32 << INDEX_BITS | index as u64
}

#[inline]
fn slot_of(handle: KeelWorld) -> &'static WorldSlot {
    &SLOTS[handle as usize % MAX_WORLDS]
}

#[inline]
fn names(handle: KeelWorld, state: u64) -> bool {
    state & LIVE != 0 && handle_of(state, handle as usize % MAX_WORLDS) == handle
}

/// Adds `share` to a world's state, unless that has any of `conflicts`. A refusal gives the state.
#[inline]
fn take(handle: KeelWorld, share: u64, conflicts: u64) -> Result<u64, u64> {
    let taken = |state: u64| (names(handle, state) && state & conflicts == 0).then_some(state + share);
    slot_of(handle).state.fetch_update(Acquire, Relaxed, taken)
}

#[cold]
fn refusal(handle: KeelWorld, state: u64) -> Error {
    let (kind, cause) = match state {
        _ if handle == 0 => (ErrorKind::InvalidHandle, "is null"),
        _ if !names(handle, state) => (ErrorKind::InvalidHandle, "has been destroyed, or is a handle of another kind"),
        _ if state & BROKEN != 0 => (ErrorKind::Internal, "has met a fault in Keel, and can only be destroyed"),
        _ if state & CLAIMED != 0 => (ErrorKind::Busy, "is being stepped or changed by another call"),
        _ => (ErrorKind::Busy, "is being read, and a call from a callback cannot wait"),
    };
    Error::new(kind, format!("world {handle:#x} {cause}"))
}

pub(super) fn register(world: World) -> Result<KeelWorld> {
    for (index, slot) in SLOTS.iter().enumerate() {
        if let Ok(free) =
            slot.state.fetch_update(Acquire, Relaxed, |state| (state as u32 == 0).then_some(state | CLAIMED))
        {
            slot.world.store(Box::into_raw(Box::new(world)), Relaxed);
            slot.state.store(free | LIVE, Release);
            return Ok(handle_of(free, index));
        }
    }
    Err(Error::new(ErrorKind::LimitExceeded, format!("{MAX_WORLDS} worlds exist, which is the limit")))
}

pub(super) fn unregister(handle: KeelWorld) -> Result<()> {
    let mut turn = Turn::take(handle, CLOSED, CLAIMED)?;
    let (slot, world) = (turn.slot, core::ptr::from_mut(turn.enter()?));
    turn.set_view(None)?;
    core::mem::forget(turn);
    slot.state.store((slot.state.load(Relaxed) | u64::from(u32::MAX)).wrapping_add(1), Release);
    // SAFETY: the pointer came from a box, and no call can reach it any more.
    drop(unsafe { Box::from_raw(world) });
    Ok(())
}

/// Gives a world a view, or takes it away.
pub(super) fn share(handle: KeelWorld, is_shared: bool) -> Result<()> {
    let mut turn = Turn::take(handle, CLOSED, CLAIMED | BROKEN)?;
    let world = turn.enter()?;
    let view = is_shared.then(|| world.view()).transpose()?;
    turn.set_view(view)
}

/// A reader's hold on a world, or on its view.
struct ReadHold {
    slot: &'static WorldSlot,
    is_to_view: bool,
}

impl ReadHold {
    #[inline]
    fn begin(handle: KeelWorld, may_view: bool) -> Result<Self> {
        match take(handle, 1, CLOSED | BROKEN) {
            Ok(_) => Ok(Self { slot: slot_of(handle), is_to_view: false }),
            Err(_) => Self::beside_writer(handle, may_view),
        }
    }

    #[cold]
    fn beside_writer(handle: KeelWorld, may_view: bool) -> Result<Self> {
        // A writer that has not entered may be waiting for the very call that this one is in.
        let (slot, mut outcome) = (slot_of(handle), Err(0));
        let conflicts = BROKEN | if IS_IN_CALLBACK.get() { ENTERED } else { CLOSED };
        slot.queued.fetch_add(1, Relaxed);
        wait_until(|| {
            outcome = take(handle, 1, conflicts).map(|_| Self { slot, is_to_view: false });
            let Err(state) = outcome else { return true };
            if names(handle, state) && state & DIVERTED != 0 && may_view {
                // The next step either sees this count, or has hidden the view before the load.
                slot.viewers.fetch_add(1, SeqCst);
                let (hold, state) = (Self { slot, is_to_view: true }, slot.state.load(SeqCst));
                outcome = if names(handle, state) && state & DIVERTED != 0 { Ok(hold) } else { Err(state) };
                return outcome.is_ok();
            }
            !names(handle, state) || state & (SHARED | BROKEN | DIVERTED) != SHARED
        });
        slot.queued.fetch_sub(1, Relaxed);
        outcome.map_err(|state| refusal(handle, state | CLAIMED))
    }

    #[inline]
    fn world(&self) -> &World {
        // SAFETY: a live slot points to a world, and a diverted one to a view. The hold keeps writers away from it.
        unsafe { if self.is_to_view { &(*self.slot.view.load(Relaxed)).0 } else { &*self.slot.world.load(Relaxed) } }
    }
}

impl Drop for ReadHold {
    #[inline]
    fn drop(&mut self) {
        if self.is_to_view {
            self.slot.viewers.fetch_sub(1, Release);
        } else {
            self.slot.state.fetch_sub(1, Release);
        }
    }
}

/// A writer's hold.
struct Turn {
    handle: KeelWorld,
    slot: &'static WorldSlot,
    /// As it was found, and whether the last reader has left.
    state: u64,
    has_entered: bool,
}

impl Turn {
    /// Out of line, since most functions of the interface begin with it.
    #[inline(never)]
    fn edit(handle: KeelWorld) -> Result<Self> {
        let mut turn = Self::take(handle, CLOSED, CLAIMED | BROKEN)?;
        // A query that began during the last step may hand its callback a body that this edit destroys.
        turn.wait(|| turn.slot.viewers.load(SeqCst) == 0)?;
        turn.enter()?;
        Ok(turn)
    }

    /// `share` is `CLOSED`, or nothing while readers may still come.
    #[inline]
    fn take(handle: KeelWorld, share: u64, conflicts: u64) -> Result<Self> {
        let slot = slot_of(handle);
        wait_until(|| slot.queued.load(Relaxed) == 0);
        if let Ok(state) = take(handle, CLAIMED | CLOSED | ENTERED, conflicts | READERS | SHARED) {
            return Ok(Self { handle, slot, state, has_entered: true });
        }
        let conflicts = conflicts | if IS_IN_CALLBACK.get() { READERS } else { 0 };
        let state = take(handle, CLAIMED | share, conflicts).map_err(|state| refusal(handle, state))?;
        Ok(Self { handle, slot, state, has_entered: false })
    }

    fn wait(&self, condition: impl FnMut() -> bool) -> Result<()> {
        if wait_until(condition) { Ok(()) } else { Err(refusal(self.handle, self.state)) }
    }

    /// Waits for the readers to leave.
    #[inline]
    fn enter(&mut self) -> Result<&mut World> {
        if !self.has_entered {
            self.slot.state.fetch_or(CLOSED, Relaxed);
            let entered = |state: u64| (state & READERS == 0).then_some(state | ENTERED);
            self.wait(|| self.slot.state.fetch_update(Acquire, Relaxed, entered).is_ok())?;
            self.has_entered = true;
        }
        Ok(self.world())
    }

    #[inline]
    fn world(&mut self) -> &mut World {
        assert!(self.has_entered);
        // SAFETY: a live slot points to a world, and the turn keeps every other call out.
        unsafe { &mut *self.slot.world.load(Relaxed) }
    }

    /// Brings the view up to date while readers still have the world, and then sends queries to it.
    fn divert(&self) -> Result<()> {
        self.wait(|| self.slot.viewers.load(SeqCst) == 0)?;
        // SAFETY: a shared slot has both. No other call writes the world, and none reads the view.
        unsafe { (*self.slot.world.load(Relaxed)).update_view(&mut *self.slot.view.load(Relaxed)) }?;
        self.slot.state.fetch_or(DIVERTED | CLOSED, SeqCst);
        Ok(())
    }

    fn set_view(&self, view: Option<View>) -> Result<()> {
        self.wait(|| self.slot.viewers.load(SeqCst) == 0)?;
        self.slot.state.fetch_xor(self.state & SHARED ^ if view.is_some() { SHARED } else { 0 }, Relaxed);
        let old = self.slot.view.swap(view.map_or(null_mut(), |view| Box::into_raw(Box::new(view))), Relaxed);
        // SAFETY: it came from a box, and no call reads it.
        drop((!old.is_null()).then(|| unsafe { Box::from_raw(old) }));
        Ok(())
    }
}

impl Drop for Turn {
    #[inline]
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.slot.state.fetch_or(BROKEN, Relaxed);
        }
        self.slot.state.fetch_and(!WRITER, SeqCst);
    }
}

/// The body of every function that only reads a world.
#[inline]
pub(super) fn reading(handle: KeelWorld, body: impl FnOnce(&World) -> Result<()>) -> KeelStatus {
    boundary(|| body(ReadHold::begin(handle, false)?.world()))
}

/// The same, for one that needs no more than a [`View`] has.
#[inline]
pub(super) fn querying(handle: KeelWorld, body: impl FnOnce(&World) -> Result<()>) -> KeelStatus {
    boundary(|| body(ReadHold::begin(handle, true)?.world()))
}

/// The body of every function that changes a world.
#[inline]
pub(super) fn writing(handle: KeelWorld, body: impl FnOnce(&mut World) -> Result<()>) -> KeelStatus {
    boundary(|| body(Turn::edit(handle)?.world()))
}

/// The same, for one that takes too long for queries to wait.
pub(super) fn stepping(handle: KeelWorld, body: impl FnOnce(&mut World) -> Result<()>) -> KeelStatus {
    boundary(|| {
        let mut turn = Turn::take(handle, 0, CLAIMED | BROKEN)?;
        if turn.state & SHARED != 0 {
            turn.divert()?;
        }
        body(turn.enter()?)
    })
}
