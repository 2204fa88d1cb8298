//! Orders boxes along a Morton curve, whose digits then say where to divide them (Lauterbach et al., 2009).

use super::split::Item;
use crate::base::math::Aabb;
use crate::base::memory::footprint;
use crate::base::simd::Real;
use crate::geometry::kernel::sweep::sort_keys;
use core::ops::Range;

/// Along each axis. Finer cells would seldom part the boxes of one node.
const CELLS: f32 = 128.0;
const GIANT: u32 = 1 << 21;
/// Boxes longer than this share of the space get a subtree of their own, so that they do not stretch the others' nodes.
const GIANT_SHARE: f32 = 0.25;

#[derive(Default)]
pub(super) struct MortonOrder {
    /// Each item's place on the curve, above its old index.
    keys: Vec<u64>,
    spare_keys: Vec<u64>,
    spare_items: Vec<Item>,
}

footprint!(MortonOrder { keys, spare_keys, spare_items });

impl MortonOrder {
    pub fn sort(&mut self, items: &mut [Item]) {
        let space = Item::enclosing(items).bounds();
        let side = (space.max - space.min).greatest();
        let scale = (CELLS - 0.01) * side.recip_or_zero();
        let place = |bounds: Aabb| {
            let [x, y, z] = ((bounds.center() - space.min) * scale).to_array().map(|cell| spread(cell as u32));
            let is_giant = (bounds.max - bounds.min).greatest() > GIANT_SHARE * side;
            x | y << 1 | z << 2 | (GIANT * u32::from(is_giant))
        };
        self.keys.clear();
        self.keys.extend(items.iter().zip(0..).map(|(item, index)| u64::from(place(item.bounds())) << 32 | index));
        sort_keys(&mut self.keys, &mut self.spare_keys);
        self.spare_items.clear();
        self.spare_items.extend_from_slice(items);
        items.iter_mut().zip(&self.keys).for_each(|(item, &key)| *item = self.spare_items[key as u32 as usize]);
    }

    /// How many of these sorted items lie before the greatest jump among them, unless all are in one cell.
    pub fn cut(&self, range: Range<usize>) -> Option<usize> {
        let keys = &self.keys[range];
        let digit = 32 + ((keys[0] ^ keys[keys.len() - 1]) >> 32).checked_ilog2()?;
        Some(keys.partition_point(|key| key >> digit & 1 == 0))
    }

    pub fn reserve(&mut self, count: usize) {
        self.keys.reserve(count.saturating_sub(self.keys.len()));
        self.spare_keys.reserve(count.saturating_sub(self.spare_keys.len()));
        self.spare_items.reserve(count.saturating_sub(self.spare_items.len()));
    }
}

/// Puts two zeros between each two of the lowest seven bits.
#[inline(always)]
fn spread(bits: u32) -> u32 {
    let bits = bits & 0x7F;
    let bits = (bits | bits << 8) & 0x700F;
    let bits = (bits | bits << 4) & 0x4_30C3;
    (bits | bits << 2) & 0x4_9249
}
