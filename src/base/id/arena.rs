use super::Journaled;
use super::{BitSet, Handle, WorldTag};
use crate::base::error::{Error, ErrorKind, Result, check};
use core::marker::PhantomData;
use core::ops::{Index, IndexMut};

const INDEX_BITS: u32 = 24;
const GENERATION_BITS: u32 = 20;
const KIND_SHIFT: u32 = INDEX_BITS + GENERATION_BITS;
const WORLD_SHIFT: u32 = KIND_SHIFT + 4;
const LAST_GENERATION: u32 = (1 << GENERATION_BITS) - 1;
/// What the tables and trees that grow beside an arena may take for each of its items.
const SIDE_BYTES: usize = 512;

/// The most items of one kind in a world.
const MAX_ITEMS: usize = 1 << INDEX_BITS;

/// A handle's bits, as they are in the world with this tag.
pub(crate) fn with_tag(bits: u64, tag: u16) -> u64 {
    let own = bits & ((1 << WORLD_SHIFT) - 1);
    if own == 0 { 0 } else { own | u64::from(tag) << WORLD_SHIFT }
}

/// The slot that a handle names, or once named.
#[inline]
pub(crate) fn index_of(handle: impl Handle) -> u32 {
    handle.bits() as u32 & (MAX_ITEMS as u32 - 1)
}

/// Items at indices that never change. The engine uses indices; the host gets handles, which are checked.
#[derive(Debug)]
pub(crate) struct Arena<H, T> {
    /// A free slot holds a default item.
    items: Journaled<T>,
    generations: Journaled<u32>,
    live: BitSet,
    free: Vec<u32>,
    len: usize,
    /// The bits that all of this arena's handles share.
    prefix: u64,
    handle: PhantomData<H>,
}

impl<H: Handle, T: Default> Arena<H, T> {
    pub fn new(world: &WorldTag) -> Self {
        let prefix = u64::from(world.value()) << WORLD_SHIFT | H::KIND << KIND_SHIFT;
        let (items, generations, live, free) = Default::default();
        Self { items, generations, live, free, len: 0, prefix, handle: PhantomData }
    }

    /// Makes sure that `additional` inserts will succeed.
    pub fn reserve(&mut self, additional: usize) -> Result<()> {
        let fresh = additional.saturating_sub(self.free.len());
        if self.items.len().saturating_add(fresh) > MAX_ITEMS {
            check::count(&format!("the {} count", H::NOUN), self.items.len().saturating_add(fresh), MAX_ITEMS)?;
        }
        if self.items.capacity() - self.items.len() < fresh {
            let capacity = (self.items.len() + fresh).max(2 * self.items.capacity());
            check::room(capacity.saturating_mul(size_of::<T>() + SIDE_BYTES))?;
        }
        self.items.try_reserve(fresh)?;
        Ok(self.generations.try_reserve(fresh)?)
    }

    /// Adds an item for which there is room: see [`Arena::reserve`].
    pub fn insert(&mut self, item: T) -> u32 {
        let index = self.free.pop().unwrap_or_else(|| {
            self.items.push(T::default());
            self.generations.push(0);
            self.items.len() as u32 - 1
        });
        self.items[index as usize] = item;
        self.live.insert(index);
        self.len += 1;
        index
    }

    /// Adds a slot as it was saved, for which there is room.
    pub fn push_slot(&mut self, generation: u32, item: Option<T>) -> Result<()> {
        self.generations.push(check::between("generation", generation, 0, LAST_GENERATION)?);
        self.len += usize::from(item.is_some() && self.live.insert(self.items.len() as u32));
        self.items.push(item.unwrap_or_default());
        Ok(())
    }

    /// Takes what [`Arena::free_slots`] gave.
    pub fn set_free_slots(&mut self, free: Vec<u32>) -> Result<()> {
        let mut seen = BitSet::default();
        if !free
            .iter()
            .all(|&slot| (slot as usize) < self.items.len() && !self.live.contains(slot) && seen.insert(slot))
        {
            return Err(Error::invalid("it has a slot that is not free"));
        }
        self.free = free;
        Ok(())
    }

    pub fn remove(&mut self, index: u32) -> T {
        debug_assert!(self.live.contains(index));
        self.live.remove(index);
        self.len -= 1;
        // A slot that has used every generation retires, so that no stale handle comes back to life.
        let generation = &mut self.generations[index as usize];
        if *generation < LAST_GENERATION {
            *generation += 1;
            self.free.push(index);
        }
        core::mem::take(&mut self.items[index as usize])
    }
}

impl<H: Handle, T> Arena<H, T> {
    #[inline]
    pub fn handle(&self, index: u32) -> H {
        H::with_bits(self.prefix | u64::from(self.generations[index as usize]) << INDEX_BITS | u64::from(index))
    }

    /// The index that `handle` names, if it is live.
    #[inline]
    pub fn find(&self, handle: H) -> Option<u32> {
        let index = index_of(handle);
        (self.live.contains(index) && self.handle(index).bits() == handle.bits()).then_some(index)
    }

    /// The index that `handle` names, or an error that says why it names none.
    #[inline]
    pub fn resolve(&self, handle: H) -> Result<u32> {
        self.find(handle).ok_or_else(|| self.refusal(handle.bits()))
    }

    #[cold]
    fn refusal(&self, bits: u64) -> Error {
        let cause = match bits {
            0 => "is null",
            _ if bits >> KIND_SHIFT & 15 != H::KIND => "is a handle of another kind",
            _ if bits >> WORLD_SHIFT != self.prefix >> WORLD_SHIFT => "belongs to another world",
            _ => "has been destroyed",
        };
        Error::new(ErrorKind::InvalidHandle, format!("{} {bits:#x} {cause}", H::NOUN))
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn contains(&self, index: u32) -> bool {
        self.live.contains(index)
    }

    /// The live items, by rising index.
    pub fn iter(&self) -> impl Iterator<Item = (u32, &T)> {
        self.live.iter().map(|index| (index, &self[index]))
    }

    pub fn generation(&self, index: u32) -> u32 {
        self.generations[index as usize]
    }

    /// With the next to be used last.
    pub fn free_slots(&self) -> &[u32] {
        &self.free
    }

    /// Every slot, free ones included.
    pub fn slots(&self) -> &[T] {
        &self.items
    }

    /// For a caller that will write only these.
    pub fn slots_mut(&mut self, written: &[u32]) -> &mut [T] {
        self.items.write_some(written.iter().copied())
    }

    pub fn bytes(&self) -> usize {
        self.items.capacity() * size_of::<T>() + (self.generations.capacity() + self.free.capacity()) * size_of::<u32>()
    }
}

impl<H, T: Clone + Default> Clone for Arena<H, T> {
    fn clone(&self) -> Self {
        let (items, generations) = (self.items.clone(), self.generations.clone());
        Self { items, generations, live: self.live.clone(), free: self.free.clone(), ..*self }
    }

    fn clone_from(&mut self, source: &Self) {
        self.items.clone_from(&source.items);
        self.generations.clone_from(&source.generations);
        self.live.clone_from(&source.live);
        self.free.clone_from(&source.free);
        (self.len, self.prefix) = (source.len, source.prefix);
    }
}

impl<H, T> Index<u32> for Arena<H, T> {
    type Output = T;
    #[inline(always)]
    fn index(&self, index: u32) -> &T {
        &self.items[index as usize]
    }
}

impl<H, T> IndexMut<u32> for Arena<H, T> {
    #[inline(always)]
    fn index_mut(&mut self, index: u32) -> &mut T {
        &mut self.items[index as usize]
    }
}
