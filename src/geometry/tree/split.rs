//! Divides boxes in two by the surface area heuristic, evaluated on bins (Wald, 2007).

use crate::base::math::{Aabb, Vec3};
use wide::f32x4;

const BINS: usize = 16;
/// After x, y and z, boxes can be divided by size. That parts a floor from what stands on it.
const SIZE_AXIS: usize = 3;
/// That is tried when sizes differ by more than this share of the spread of the keys.
const GIANT_SHARE: f32 = 0.25;
/// In metres. Added to every side, so that boxes along a line still differ in area.
const LEAST_SIDE: f32 = 1e-6;

/// A box to be placed in a tree, or the union of several.
#[derive(Clone, Copy)]
pub(super) struct Item {
    /// The fourth number is the length of the longest side.
    min: f32x4,
    /// The fourth number holds the bits of the id.
    max: f32x4,
}

impl Item {
    const EMPTY: Item =
        Item { min: f32x4::from_array([f32::INFINITY; 4]), max: f32x4::from_array([f32::NEG_INFINITY; 4]) };

    #[inline(always)]
    pub fn new(id: u32, Aabb { min, max }: Aabb) -> Item {
        let size = (max - min).greatest();
        Item {
            min: f32x4::from_array([min.x, min.y, min.z, size]),
            max: f32x4::from_array([max.x, max.y, max.z, f32::from_bits(id)]),
        }
    }

    #[inline(always)]
    pub fn id(&self) -> u32 {
        self.max.to_array()[3].to_bits()
    }

    #[inline(always)]
    pub fn bounds(&self) -> Aabb {
        let ([a, b, c, _], [x, y, z, _]) = (self.min.to_array(), self.max.to_array());
        Aabb::new(Vec3::new(a, b, c), Vec3::new(x, y, z))
    }

    #[inline(always)]
    pub fn enclosing(items: &[Item]) -> Item {
        items.iter().fold(Item::EMPTY, |union, item| union.union(item))
    }

    #[inline(always)]
    pub fn union(&self, other: &Item) -> Item {
        Item { min: self.min.fast_min(other.min), max: self.max.fast_max(other.max) }
    }

    #[inline(always)]
    pub fn area(&self) -> f32 {
        let [x, y, z, _] = (self.max_without_id() - self.min + f32x4::splat(LEAST_SIDE)).to_array();
        x * (y + z) + y * z
    }

    /// The place along each axis: twice the centre, then the size.
    #[inline(always)]
    fn key(&self) -> f32x4 {
        self.min + self.max_without_id()
    }

    #[inline(always)]
    fn key_along(&self, axis: usize) -> f32 {
        let min = self.min.as_array()[axis];
        if axis == SIZE_AXIS { min } else { min + self.max.as_array()[axis] }
    }

    #[inline(always)]
    fn max_without_id(&self) -> f32x4 {
        self.max & bytemuck::cast::<[u32; 4], f32x4>([!0, !0, !0, 0])
    }
}

/// How hard a build looks for good cuts.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum BuildQuality {
    /// Along every axis.
    #[default]
    Thorough,
    /// Along the longest axis. It takes half the time, for a tree that will not last.
    Quick,
    /// Along a curve, wherever there is one to follow. It takes a third of that, for a tree that lasts a step.
    Hasty,
}

/// Maps an item to its bin along one axis.
#[derive(Clone, Copy)]
struct Ruler {
    axis: usize,
    low: f32,
    scale: f32,
}

impl Ruler {
    #[inline(always)]
    fn new(keys: &Item, axis: usize) -> Ruler {
        let (low, high) = (keys.min.as_array()[axis], keys.max.as_array()[axis]);
        Ruler { axis, low, scale: (BINS as f32 - 0.01) / (high - low + LEAST_SIDE) }
    }

    #[inline(always)]
    fn bin(&self, item: &Item) -> usize {
        // Adding 2²³ rounds to a whole number and leaves it in the low bits. The half and the one make that a floor.
        let place = (item.key_along(self.axis) - self.low) * self.scale + 0.501;
        (place + (1 << 23) as f32).to_bits().wrapping_sub(1) as usize % BINS
    }

    /// The cost of the cheapest cut, and the first bin above it. Items are paid for by whole groups.
    #[inline(always)]
    fn best_cut(&self, items: &[Item], group: usize) -> (f32, usize) {
        let (mut bins, mut counts) = ([Item::EMPTY; BINS], [0; BINS]);
        for item in items {
            let bin = self.bin(item);
            (bins[bin], counts[bin]) = (bins[bin].union(item), counts[bin] + 1);
        }
        let (per_group, round_up) = ((1u64 << 32).div_ceil(group as u64), group as u64 - 1);
        let cost = |bounds: &Item, count: u64| bounds.area() * (((count + round_up) * per_group) >> 32) as u32 as f32;
        let (mut below, mut above, mut costs) = ((Item::EMPTY, 0), (Item::EMPTY, 0), [0.0; BINS]);
        for cut in 1..BINS {
            below = (below.0.union(&bins[cut - 1]), below.1 + counts[cut - 1]);
            above = (above.0.union(&bins[BINS - cut]), above.1 + counts[BINS - cut]);
            costs[cut] += cost(&below.0, below.1);
            costs[BINS - cut] += cost(&above.0, above.1);
        }
        // An empty side costs infinity times zero, which is never less than the best.
        (1..BINS).fold((f32::INFINITY, 0), |best, cut| if costs[cut] < best.0 { (costs[cut], cut) } else { best })
    }
}

/// The range of the items' keys.
fn key_range(items: &[Item]) -> Item {
    items.iter().fold(Item::EMPTY, |keys, item| keys.union(&Item { min: item.key(), max: item.key() }))
}

/// Reorders two or more items into two parts that fill groups of `group` well. Returns the length of the first.
pub(super) fn by_area(items: &mut [Item], group: usize, effort: BuildQuality) -> usize {
    let keys = key_range(items);
    let [x, y, z, size] = (keys.max - keys.min).to_array();
    let span = Vec3::new(x, y, z);
    let is_worth_trying = |&axis: &usize| match axis {
        SIZE_AXIS => size > GIANT_SHARE * span.greatest(),
        _ => effort == BuildQuality::Thorough || axis == span.greatest_axis(),
    };
    let (mut least, mut best) = (f32::INFINITY, None);
    for axis in (0..=SIZE_AXIS).rev().filter(is_worth_trying) {
        let ruler = Ruler::new(&keys, axis);
        let (cost, cut) = ruler.best_cut(items, group);
        if cost < least {
            (least, best) = (cost, Some((ruler, cut)));
        }
    }
    match best {
        Some((ruler, cut)) => partition(items, |item| ruler.bin(item) < cut),
        None => in_half(items, group),
    }
}

/// As [`by_area`], but gives each part half of the groups.
pub(super) fn in_half(items: &mut [Item], group: usize) -> usize {
    let axis = key_range(items).bounds().half_extents().greatest_axis();
    let key = |item: &Item| item.key_along(axis) + 0.0;
    items.sort_unstable_by(|a, b| key(a).total_cmp(&key(b)).then(a.id().cmp(&b.id())));
    items.len().div_ceil(group) / 2 * group
}

/// Swaps every item, since a branch here would be mispredicted half the time.
#[inline(always)]
fn partition(items: &mut [Item], goes_first: impl Fn(&Item) -> bool) -> usize {
    let mut first = 0;
    for index in 0..items.len() {
        let (item, advance) = (items[index], goes_first(&items[index]));
        items[index] = items[first];
        items[first] = item;
        first += usize::from(advance);
    }
    first
}
