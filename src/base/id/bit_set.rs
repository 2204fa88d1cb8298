use crate::base::memory::footprint;
use crate::base::sift::{extend_by_bits, places_of};

/// A set of indices that lists them in rising order. A second level of bits lets it skip empty stretches.
#[derive(Debug, Default)]
pub(crate) struct BitSet {
    words: Vec<u64>,
    /// One bit for each word that is not zero.
    occupied: Vec<u64>,
}

impl BitSet {
    #[inline]
    pub fn contains(&self, index: u32) -> bool {
        self.words.get(index as usize / 64).is_some_and(|word| word >> (index % 64) & 1 != 0)
    }

    /// Returns whether the index is new.
    #[inline(always)]
    pub fn insert(&mut self, index: u32) -> bool {
        let (word, is_new) = (index as usize / 64, !self.contains(index));
        if word >= self.words.len() {
            self.grow(word);
        }
        self.words[word] |= 1 << (index % 64);
        self.occupied[word / 64] |= 1 << (word % 64);
        is_new
    }

    #[cold]
    fn grow(&mut self, word: usize) {
        self.words.resize(word + 1, 0);
        self.occupied.resize(word / 64 + 1, 0);
    }

    /// Returns whether the index was there.
    #[inline]
    pub fn remove(&mut self, index: u32) -> bool {
        let (word, was_there) = (index as usize / 64, self.contains(index));
        if was_there {
            self.words[word] &= !(1 << (index % 64));
            if self.words[word] == 0 {
                self.occupied[word / 64] &= !(1 << (word % 64));
            }
        }
        was_there
    }

    pub fn clear(&mut self) {
        for (block, occupied) in self.occupied.iter_mut().enumerate() {
            for word in bits_of(core::mem::take(occupied), block) {
                self.words[word] = 0;
            }
        }
    }

    #[inline]
    pub fn pop_first(&mut self) -> Option<u32> {
        let block = self.occupied.iter().position(|&occupied| occupied != 0)?;
        let word = 64 * block + self.occupied[block].trailing_zeros() as usize;
        Some(64 * word as u32 + self.words[word].trailing_zeros()).inspect(|&first| _ = self.remove(first))
    }

    /// One more than the greatest index, or zero.
    pub fn end(&self) -> usize {
        let last = self.words.iter().rposition(|&word| word != 0);
        last.map_or(0, |word| 64 * word + self.words[word].ilog2() as usize + 1)
    }

    pub fn count(&self) -> usize {
        self.used_words().map(|word| self.words[word].count_ones() as usize).sum()
    }

    /// Every `stride`th index, without looking at those between.
    pub fn step_by(&self, stride: usize) -> impl Iterator<Item = u32> {
        let mut due = 0;
        self.used_words().flat_map(move |word| {
            let (first, count) = (due, self.words[word].count_ones() as usize);
            due = if first >= count { first - count } else { (stride - (count - first) % stride) % stride };
            bits_of(if first < count { self.words[word] } else { 0 }, word)
                .skip(first)
                .step_by(stride)
                .map(|it| it as u32)
        })
    }

    #[inline]
    fn used_words(&self) -> impl Iterator<Item = usize> {
        self.occupied.iter().enumerate().flat_map(|(block, &occupied)| bits_of(occupied, block))
    }

    /// The words that are not zero, each after its first index.
    pub(super) fn words(&self) -> impl Iterator<Item = (u32, u64)> {
        self.used_words().map(|word| (64 * word as u32, self.words[word]))
    }

    /// The word that holds an index.
    #[inline(always)]
    pub(super) fn word_at(&self, index: u32) -> u64 {
        self.words.get(index as usize / 64).copied().unwrap_or(0)
    }

    /// It has never held an index as great as this.
    pub(super) fn capacity(&self) -> usize {
        64 * self.words.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = u32> {
        self.used_words().flat_map(|word| bits_of(self.words[word], word)).map(|index| index as u32)
    }

    /// Replaces the contents of `list` with this set's.
    pub fn list_into(&self, list: &mut Vec<u32>) {
        list.clear();
        for word in self.used_words() {
            extend_by_bits(list, self.words[word], |place| (64 * word + place) as u32);
        }
    }
}

/// The numbers of the set bits of the word at `position`.
#[inline]
fn bits_of(word: u64, position: usize) -> impl Iterator<Item = usize> {
    places_of(word).map(move |place| 64 * position + place)
}

footprint!(BitSet { words, occupied });

impl Clone for BitSet {
    fn clone(&self) -> Self {
        Self { words: self.words.clone(), occupied: self.occupied.clone() }
    }

    fn clone_from(&mut self, source: &Self) {
        self.words.clone_from(&source.words);
        self.occupied.clone_from(&source.occupied);
    }
}
