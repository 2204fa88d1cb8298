use super::tag::{ERA, GENERATIONS, INDEX_BITS, KIND_SHIFT, TAG_SHIFT, first_generation, generation_of, use_up};
use super::{BitSet, Handle, Journaled, WorldTag, with_tag};
use crate::base::error::{Error, ErrorKind, Result, check};
use crate::base::memory::Footprint;
use crate::base::simd::prefetch_whole;
use core::marker::PhantomData;
use core::ops::{Index, IndexMut};

/// A slot that reaches it is not used again, so that no stale handle comes back to life.
const RETIRED: u32 = GENERATIONS - 1;
/// What the tables and trees that grow beside an arena may take for each of its items.
const SIDE_BYTES: usize = 512;

/// The most items of one kind in a world.
const MAX_ITEMS: usize = 1 << INDEX_BITS;

/// The slot that a handle names, or once named.
#[inline]
pub(crate) fn index_of(handle: impl Handle) -> u32 {
    handle.bits() as u32 & (MAX_ITEMS as u32 - 1)
}

/// Items at indices that never change. The engine uses indices; the host gets handles, which are checked.
///
/// The lowest free slot is used first, which keeps the items together.
#[derive(Debug)]
pub(crate) struct Arena<H, T> {
    /// A free slot holds a default item, or is past the end.
    items: Journaled<T>,
    /// For every slot that has been used, from zero.
    generations: Journaled<u32>,
    live: BitSet,
    free: BitSet,
    len: usize,
    /// The bits that all of this arena's handles share, and what they add to a generation.
    prefix: u64,
    first_generation: u32,
    handle: PhantomData<H>,
}

impl<H: Handle, T: Default> Arena<H, T> {
    pub fn new(world: &WorldTag) -> Self {
        let prefix = u64::from(world.value()) << TAG_SHIFT | H::KIND << KIND_SHIFT;
        let ((items, generations, live, free), first_generation) =
            (Default::default(), first_generation(world.value()));
        Self { items, generations, live, free, len: 0, prefix, first_generation, handle: PhantomData }
    }

    /// The most bytes that reserving for `additional` adds.
    pub fn growth(&self, additional: usize) -> usize {
        let (slots, capacity) = (self.generations.len().saturating_add(additional), self.items.capacity());
        let added = if slots <= capacity { 0 } else { slots.max(2 * capacity) - capacity };
        added.saturating_mul(size_of::<T>() + SIDE_BYTES)
    }

    /// Makes sure that `additional` inserts will succeed.
    pub fn reserve(&mut self, additional: usize) -> Result<()> {
        let is_roomy = |slots: usize| slots <= self.items.capacity().min(MAX_ITEMS);
        if is_roomy(self.generations.len().saturating_add(additional)) {
            return Ok(self.generations.try_reserve(additional)?);
        }
        let (reused, last) = self.free.iter().take(additional).fold((0, 0), |(count, _), slot| (count + 1, slot));
        let slots = if reused == additional {
            last as usize + 1
        } else {
            self.generations.len().saturating_add(additional - reused)
        };
        if !is_roomy(slots) {
            check::count(&format!("the {} count", H::NOUN), slots, MAX_ITEMS)?;
            check::room(slots.max(2 * self.items.capacity()).saturating_mul(size_of::<T>() + SIDE_BYTES))?;
        }
        self.items.try_reserve(slots.saturating_sub(self.items.len()))?;
        Ok(self.generations.try_reserve(additional - reused)?)
    }

    /// Adds an item for which there is room: see [`Arena::reserve`].
    pub fn insert(&mut self, item: T) -> u32 {
        let index = self.claim();
        match self.items.get_mut(index as usize) {
            Some(slot) => *slot = item,
            None => self.items.push(item),
        }
        index
    }

    /// The same for a copy, which is made in place. It asks for the memory of those that are likely to follow.
    #[inline(always)]
    pub fn insert_copy(&mut self, item: &T) -> u32
    where
        T: Clone,
    {
        const AHEAD: usize = 6;
        let index = self.claim();
        prefetch_whole(core::ptr::from_ref(item).wrapping_add(AHEAD));
        prefetch_whole(self.items.as_ptr().wrapping_add(index as usize + AHEAD));
        match self.items.get_mut(index as usize) {
            Some(slot) => slot.clone_from(item),
            None => self.items.push(item.clone()),
        }
        index
    }

    /// The lowest free slot, which is among the items or just past them.
    #[inline]
    fn claim(&mut self) -> u32 {
        let index = self.free.pop_first().unwrap_or_else(|| {
            self.generations.push(0);
            self.generations.len() as u32 - 1
        });
        if self.items.len() < index as usize {
            self.items.resize_with(index as usize, T::default);
        }
        self.live.insert(index);
        self.len += 1;
        index
    }

    /// Has the system give it the pages of `count` items now, and not one by one as they are first used.
    pub fn touch(&mut self, count: usize) {
        let length = self.items.len();
        self.items.resize_with(count.max(length), T::default);
        self.items.resize_with(length, T::default);
    }

    /// Adds a slot as it was saved, for which there is room.
    pub fn push_slot(&mut self, generation: u32, item: Option<T>) -> Result<()> {
        let index = self.items.len() as u32;
        self.generations.push(check::between("generation", generation, 0, RETIRED - u32::from(item.is_some()))?);
        use_up(self.tag(), generation);
        self.len += usize::from(item.is_some() && self.live.insert(index));
        if item.is_none() && generation != RETIRED {
            self.free.insert(index);
        }
        self.items.push(item.unwrap_or_default());
        Ok(())
    }

    pub fn remove(&mut self, index: u32) -> T {
        debug_assert!(self.live.contains(index));
        self.live.remove(index);
        self.len -= 1;
        let generation = self.generations[index as usize] + 1;
        self.generations[index as usize] = generation;
        if generation.is_multiple_of(ERA) {
            use_up(self.tag(), generation);
        }
        if generation != RETIRED {
            self.free.insert(index);
        }
        core::mem::take(&mut self.items[index as usize])
    }

    /// Gives back the memory of the free slots past the last item. Returns how many slots are left.
    pub fn trim(&mut self) -> usize {
        self.items.trim(self.live.end());
        self.items.len()
    }
}

impl<H: Handle, T> Arena<H, T> {
    #[inline]
    pub fn handle(&self, index: u32) -> H {
        let generation = (self.generations[index as usize] + self.first_generation) % GENERATIONS;
        H::with_bits(self.prefix | u64::from(generation) << INDEX_BITS | u64::from(index))
    }

    fn tag(&self) -> u16 {
        (self.prefix >> TAG_SHIFT) as u16
    }

    /// Its handle for what these bits named in the world that it was loaded from, if they are of its kind.
    pub fn adopt(&self, bits: u64) -> Option<u64> {
        let index = index_of(H::with_bits(bits));
        let (given, own) = (generation_of(bits), self.generations.get(index as usize).copied().unwrap_or(0));
        // A later one than the slot has reached was counted from another first generation.
        let generation =
            if given <= own { given } else { own.wrapping_sub(own.wrapping_sub(given) % ERA) % GENERATIONS };
        let stored = H::KIND << KIND_SHIFT | u64::from(generation) << INDEX_BITS | u64::from(index);
        (bits >> KIND_SHIFT & 15 == H::KIND).then(|| with_tag(stored, self.tag()))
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
            _ if (bits >> TAG_SHIFT) as u16 != self.tag() || generation_of(bits) < self.first_generation => {
                "belongs to another world"
            }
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

    pub fn live(&self) -> &BitSet {
        &self.live
    }

    /// The live items, by rising index.
    pub fn iter(&self) -> impl Iterator<Item = (u32, &T)> {
        self.live.iter().map(|index| (index, &self[index]))
    }

    /// Of every slot that has been used.
    pub fn generations(&self) -> &[u32] {
        &self.generations
    }

    /// Every slot up to the last item, and perhaps more.
    pub fn slots(&self) -> &[T] {
        &self.items
    }

    /// For a caller that will write only these.
    pub fn slots_mut(&mut self, written: &[u32]) -> &mut [T] {
        self.items.write_some(written.iter().copied())
    }
}

impl<H, T> Footprint for Arena<H, T> {
    fn bytes(&self) -> usize {
        self.items.bytes() + self.generations.bytes() + self.live.bytes() + self.free.bytes()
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
        (self.len, self.prefix, self.first_generation) = (source.len, source.prefix, source.first_generation);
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
